"""The report of `ibm1620 ttt verify`, and the command that opens the debugger at a difference."""

import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from typing import Final

from assembler.program import Program
from cards.deck_files import write_text_deck
from cards.folders import cache_folder
from cards.text import count
from ibm1620.files import writing
from programs.ttt.lessons import lesson_tape
from programs.ttt.proof.replay import debugger_script
from programs.ttt.proof.series import Cards, Difference, describe_cards
from programs.ttt.proof.subject import Subject
from programs.ttt.proof.trials import SEED, DeckResult
from programs.ttt.proof.verifying import Finding

_GAMES_SHOWN: Final = 5
_FILES_KEPT: Final = 100


def describe_agreement(subject: Subject, finding: Finding) -> Iterator[str]:
    """Yield the lines that say what was compared in each way, and what was not."""
    for name, result in finding.decks.items():
        states = count(result.states, "state")
        states = f"the nearest {states}" if result.has_more_states else states
        yield (
            f"{name}: the same moves and cards in {result.games:,} games, "
            f"from {states} of the generator."
        )
        yield f"  {_describe_best_win(result)}"
    but = ", apart from what is not compared" if finding.not_compared else ""
    sections = {
        f"They also agree in every one of these cases{but}:": finding.exhaustive,
        f"And in a sample of these, drawn with seed {SEED}:": finding.sampled,
        "Not compared:": finding.not_compared,
        "Never reached, and so not checked:": finding.not_reached,
    }
    for heading, lines in sections.items():
        if lines:
            yield from [heading, *(f"  {line}" for line in lines)]
    if not finding.not_reached:
        is_source = isinstance(subject.program, Program)
        yield (
            "Every instruction ran, and every branch went both ways."
            if is_source
            else "Every branch that ran went both ways."
        )


def _describe_best_win(result: DeckResult) -> str:
    ways = count(result.ways, "way")
    if result.win:
        keys = "; then ".join(" ".join(keys) for keys in result.win)
        left = f"{ways} left" if result.ways else "though the port's functions say not"
        return f"It can be beaten ({left}). After loading, play {keys}"
    if not result.ways:
        return "It cannot be beaten, whatever it draws."
    if result.has_more_states:
        return f"None of those games beats it, but {ways} may be open from other states."
    return f"It cannot be beaten, but only because its random number hides {ways}."


def describe_difference(difference: Difference, decks: Mapping[str, Cards]) -> list[str]:
    """The lines that say what to feed and play, and what each side then does."""
    series = difference.series
    names = (name for name, cards in decks.items() if cards == series.lessons)
    fed = f"fed {describe_cards(series.lessons)}" if series.lessons else "no lessons"
    where = "before the first move"
    if series.games:
        games = "this game" if len(series.games) == 1 else f"the last of {len(series.games)} games"
        where = f"in {games}. After loading, play {difference.steps}"
    return [
        f"{next(names, fed)}{', on tape' if series.tape else ''}: they DIFFER {where}",
        *(
            f"  game {n} ends: {end}"
            for n, end in list(enumerate(difference.endings, 1))[-_GAMES_SHOWN:]
        ),
        f"  the port:    {difference.expected}",
        f"  the program: {difference.found}",
    ]


def debug_command(subject: Subject, file: str, difference: Difference) -> str:
    """Write what the debugger needs to reach a difference, and return the command that uses it."""
    on_tape = difference.series.tape

    def lesson_file(cards: Cards) -> str:
        if on_tape:
            return _write_to_cache("lessons.pt", lesson_tape(cards))
        return _write_to_cache("lessons.txt", write_text_deck(cards).encode())

    program = subject.on_tape if on_tape else subject.program
    if isinstance(program, Program) and (on_tape or not writing.is_ordinary_file(file)):
        file = _write_to_cache(
            "ttt.sps", "".join(f"{line.text}\n" for line in program.lines).encode()
        )
    script = "".join(f"{line}\n" for line in debugger_script(subject, difference, lesson_file))
    words = ["ibm1620", "debug", file, "--script", _write_to_cache("script.txt", script.encode())]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _write_to_cache(name: str, data: bytes) -> str:
    """Write a file in the cache, which keeps only the latest of them, and return its path."""
    folder = cache_folder().absolute() / "differences"
    writing.make_folder(folder)
    writing.write_bytes(path := folder / f"{sha256(data).hexdigest()[:10]}-{name}", data)
    with suppress(OSError):  # Another check may be doing the same.
        for old in sorted(folder.iterdir(), key=lambda each: each.stat().st_mtime)[:-_FILES_KEPT]:
            old.unlink()
    return str(path)
