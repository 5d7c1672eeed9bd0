"""Measures time and memory at the usual size and at ten times that: python benchmarks/scale.py

Each workload is a whole command, and the best elapsed time of three counts. A workload's function
writes its files, and returns the command's arguments and standard input.
"""

import random
import tempfile
from contextlib import chdir
from pathlib import Path

from measuring import environment_in, time_command

ROUNDS = 3

COPY = "GO RACD CARD\n WACD CARD\n BNLC GO\n H\nCARD DAS 80\n DEND GO\n"
COUNT = "GO AM N,1\n B GO\nN DC 12,0\n DEND GO\n"
FLOOD = "GO DNTY 19000\n B GO\n DEND GO\n"
DRAW = "GO WNPT PEN\n H\n B GO\nPEN DSC 10,013579246@\n DEND GO\n"


def copying(size):
    """Prepare a run that reads and punches `size` cards."""
    Path("p.sps").write_text(COPY)
    with Path("deck.txt").open("w") as deck:  # A child's peak memory is at least its parent's.
        deck.writelines(f"CARD {n:075}\n" for n in range(size))
    Path("copy.txt").unlink(missing_ok=True)
    return ["run", "p.sps", "deck.txt", "--punch", "copy.txt"], ""


def converting(size):
    """Prepare a conversion of `size` cards from text to binary."""
    copying(size)
    return ["cards", "convert", "deck.txt", "deck.crd"], ""


def debugging(size):
    """Prepare to step `size` instructions, go half way back, and find the last write."""
    Path("p.sps").write_text(COUNT)
    return ["debug", "p.sps"], f"step {size}\nback {size // 2}\nlast-write N\n"


def typing(size):
    """Prepare a program that types about `size` characters under the debugger."""
    Path("p.sps").write_text(FLOOD)
    return ["debug", "p.sps"], f"step {size // 500}\n"


def plotting(size):
    """Prepare a program that draws and halts `size` times, with its picture saved at each halt."""
    Path("p.sps").write_text(DRAW)
    return ["run", "p.sps", "--plot", "plot.svg"], "\n" * size


def training(size):
    """Prepare to train tic-tac-toe on `size` random games."""
    return ["ttt", "train", "--opponent", "random", "--seed", "1", f"--games={size}", "-o", "d"], ""


def playing(size):
    """Prepare to play tic-tac-toe with `size` random keys."""
    Path("lessons.txt").unlink(missing_ok=True)
    keys = random.Random(1).choices("123456789", k=size)
    return ["play", "--lessons", "lessons.txt"], "\n".join(keys)


WORKLOADS = (
    ("run: read and punch", copying, 2000, "cards"),
    ("cards convert", converting, 2000, "cards"),
    ("debug: step, and half way back", debugging, 10_000_000, "instructions"),
    ("debug: type", typing, 10_000_000, "characters"),
    ("run: plot and halt", plotting, 1000, "halts"),
    ("ttt train, at random", training, 1000, "games"),
    ("play, at random", playing, 7000, "keys"),
)


def measure(prepare, size, environment):
    """Run a workload once, and return its elapsed seconds and its peak megabytes."""
    arguments, typed = prepare(size)
    Path("keys").write_text(typed)
    with Path("keys").open() as keys:
        return time_command(arguments, environment, keys=keys)[1:]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for title, prepare, usual, unit in WORKLOADS:
            for size in usual, 10 * usual:
                rounds = [measure(prepare, size, environment_in(scratch)) for _ in range(ROUNDS)]
                seconds, megabytes = map(min, zip(*rounds, strict=True))
                print(f"{title:32} {size:12,} {unit:12} {seconds:6.2f} s {megabytes:5.0f} MB")
