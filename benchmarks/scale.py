"""Time and memory at the usual size and at ten times that: python benchmarks/scale.py

Each is a whole command, on the clock, and the best of three counts.
"""

import random
import tempfile
from contextlib import chdir
from pathlib import Path

from measuring import environment_in, once

ROUNDS = 3

COPY = "GO RACD CARD\n WACD CARD\n BNLC GO\n H\nCARD DAS 80\n DEND GO\n"
COUNT = "GO AM N,1\n B GO\nN DC 12,0\n DEND GO\n"
FLOOD = "GO DNTY 19000\n B GO\n DEND GO\n"


def copying(size):
    Path("p.sps").write_text(COPY)
    with Path("deck.txt").open("w") as deck:  # A child's peak memory is at least its parent's.
        deck.writelines(f"CARD {n:075}\n" for n in range(size))
    Path("copy.txt").unlink(missing_ok=True)
    return ["run", "p.sps", "deck.txt", "--punch", "copy.txt"], ""


def converting(size):
    copying(size)
    return ["cards", "convert", "deck.txt", "deck.crd"], ""


def debugging(size):
    Path("p.sps").write_text(COUNT)
    return ["debug", "p.sps"], f"step {size}\nback {size // 2}\nlast-write N\n"


def typing(size):
    Path("p.sps").write_text(FLOOD)
    return ["debug", "p.sps"], f"step {size // 500}\n"


def training(size):
    return ["ttt", "train", "--opponent", "random", "--seed", "1", f"--games={size}", "-o", "d"], ""


def playing(size):
    Path("lessons.txt").unlink(missing_ok=True)
    keys = random.Random(1).choices("123456789", k=size)
    return ["play", "--lessons", "lessons.txt"], "\n".join(keys)


WORKLOADS = (
    ("run: read and punch", copying, 2000, "cards"),
    ("cards convert", converting, 2000, "cards"),
    ("debug: step, and half way back", debugging, 10_000_000, "instructions"),
    ("debug: type", typing, 10_000_000, "characters"),
    ("ttt train, at random", training, 1000, "games"),
    ("play, at random", playing, 7000, "keys"),
)


def measure(prepare, size, environment):
    arguments, typed = prepare(size)
    Path("keys").write_text(typed)
    with Path("keys").open() as keys:
        return once(arguments, environment, keys=keys)[1:]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for title, prepare, usual, unit in WORKLOADS:
            for size in usual, 10 * usual:
                rounds = [measure(prepare, size, environment_in(scratch)) for _ in range(ROUNDS)]
                seconds, megabytes = map(min, zip(*rounds, strict=True))
                print(f"{title:32} {size:12,} {unit:12} {seconds:6.2f} s {megabytes:5.0f} MB")
