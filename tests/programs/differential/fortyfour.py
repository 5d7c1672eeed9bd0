"""Forty-Four against its port. The quickest scripts come first."""

import random
from functools import cache

from programs.fortyfour import port
from programs.game import LONGEST_ANSWER
from tests.programs.differential.scripts import CLEAR, FLAGGED_ONES, MARKS, NINES, Script, slips

RECALLS = [f"R{digit}" for digit in range(10)]
KEYS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ .)+$*-/,(=@|}"
# 997 times each of these has 3, 2, 1 or no whole digits, or is at the edge of rounding up.
SEEDS = [".1234567891", ".0123456789", ".0012345678", ".0001234567", ".20000005", ".5005015045"]
WEAK_SEEDS = [".5", ".0000625", ".00003125", ".1000000000", ".0000000001", ".9999999999"]


def check(program):
    """Raise AssertionError or GameError unless the program types just what the port does."""
    for script in scripts():
        script.replay(program)
    check_the_longest_game(program)


@cache
def scripts():
    return [
        *map(every_command, (MARKS, CLEAR, NINES, FLAGGED_ONES)),
        bad_answers(),
        random_digits(),
        random_games(),
    ]


def new_script(core=MARKS):
    return Script(port.FortyFour(), limit=2_000, core=core)


def every_command(core):
    script = new_script(core).type("", "0.5284163", *RECALLS, "C", "1234", "0258", "R1", "R2", "")
    script.type("8520", "R3", "A", "8766", "R2", "6666", "B", "D", ".5", "5555", *RECALLS)
    return script.type(*(f"{number:04}" for number in range(11)), *RECALLS, "B", "1234", *RECALLS)


def bad_answers():
    """Each key in each place of a good answer, and good answers of every wrong length."""
    script = new_script().type(".7058031", "1234")
    longest = [key * LONGEST_ANSWER for key in "9|"]
    for keys in [*longest, *KEYS, *slips("R1", KEYS), *slips("1234", " Z|}")]:
        script.type(keys)
        if script.model.wants_seed:
            script.type(".7058031")
    seeds = [*slips("0.5", KEYS), *slips("0.1234567891", " Z0|"), *slips(".1234567891", " Z0|")]
    for keys in [*longest, "0", ".", ".0", ".0000000000", *seeds]:
        script.type(*([] if script.model.wants_seed else ["C", "D"]), keys)
    return script


def random_digits():
    script, draw = new_script().type(".1"), random.Random(44).randrange
    drawn = [f".{draw(1, 10 ** draw(5, 11)):010}" for _ in range(60)]
    for seed in [*SEEDS, *WEAK_SEEDS, *drawn]:
        script.type("D", seed, "C", script.model.target)
    return script


def random_games():
    script, chance = new_script(CLEAR).type(".5284163"), random.Random(44)
    for guesses in [101, *range(12)]:
        target = script.model.target
        for _ in range(guesses):
            guess = "".join(chance.choices(target + "0123456789", [4] * 4 + [1] * 10, k=4))
            script.type(guess if guess != target else f"{(int(target) + 1) % 10_000:04}")
        script.type(target, chance.choice(RECALLS))
    return script


def check_the_longest_game(program):
    """Guesses are numbered up to nine digits. That is too many to type, so NUMBER is set."""
    game = new_script().type(".7058031").replay(program)
    game.machine.core.write(program.symbols["NUMBER"] - 8, bytes([9] * 8 + [8]))
    assert game.type("1234").endswith("\nGUESS 999999999 = ")
