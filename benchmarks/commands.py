"""Measures how long whole commands take: python benchmarks/commands.py [SOURCE]

Times `asm` with a deck and a listing, on SOURCE if there is one and on generated sources of two
sizes; `run` on a small deck; and `play` until it asks for a move. The best of the rounds counts.
"""

import sys
import tempfile
from pathlib import Path

from measuring import environment_in, time_command

ROUNDS = 7
ROUTINES = 330  # Of eight lines each.
FIRST_PROMPT = b"YOUR PLAY"


def card(label, operation, operands=""):
    """Return one line of SPS source, with its fields in their card columns."""
    return f"     {label:6}{operation:4}{operands}\n"


def generated_source(routines):
    """Return a source of this many routines. Each hundred overlay the last, to fit in core."""
    cards = []
    for n in range(routines):
        if n % 100 == 0:
            cards.append(card("", "DORG", "402"))
        cards += (
            f"     * ROUTINE {n}\n",
            card(f"R{n}", "TFM", f"N{n},{n % 97},10,START THE COUNT"),
            card(f"L{n}", "AM", f"N{n},-1,10"),
            card("", "BP", f"L{n},,,UNTIL IT IS ZERO"),
            card("", "WATY", f"T{n}"),
            card("", "H", f"*+{n % 7}*12,R{n * 7 % routines}-1"),
            card(f"N{n}", "DC", f"{2 + n % 9},{n % 89}"),
            card(f"T{n}", "DAC", "5,DONE@"),
        )
    return "".join(cards) + card("", "DEND", "R0")


def main(folder, sources):
    """Time each command, with its files in `folder`, and print the table."""
    environment = environment_in(folder)

    def measure(title, *arguments, prompt=b""):
        rounds = [time_command(arguments, environment, prompt) for _ in range(ROUNDS)]
        cpu, clock, megabytes = map(min, zip(*rounds, strict=True))
        print(f"{title:44} {cpu:6.2f} s {clock:6.2f} s {megabytes:5.0f} MB", flush=True)

    for name, routines in (("small", 3), ("1x", ROUTINES), ("10x", 10 * ROUTINES)):
        (folder / f"{name}.sps").write_text(generated_source(routines))
    deck = folder / "deck.txt"
    print(f"{'':44} {'CPU':>8} {'clock':>8} {'memory':>8}")
    for source in (*sources, folder / "1x.sps", folder / "10x.sps", folder / "small.sps"):
        title = f"asm {source.name}, {len(source.read_bytes().splitlines()):,} lines"
        measure(title, "asm", source, "-o", deck, "--listing", folder / "listing")
    measure("run the deck of small.sps", "run", deck)
    (lessons := folder / "lessons").write_text("Q5246J\n")
    measure("play, with a lesson", "play", "--lessons", lessons, prompt=FIRST_PROMPT)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), map(Path, sys.argv[1:]))
