"""Forty-Four, L. D. Colton's game of deduction, with the HP-67's random digits.

`count` and `step` are the rules. `FortyFour` adds the typewriter:

>>> game = FortyFour()
>>> game.type(".7058031")
>>> game.type("5678")
>>> game.paper.splitlines()[-2]
'GUESS 1 = 5678   COUNT 33'
"""

import re
from collections import Counter
from decimal import ROUND_HALF_UP, Context, Decimal

CALCULATOR = Context(prec=10, rounding=ROUND_HALF_UP)
PUBLISHED_SEED = Decimal(".7058031")
MARKS = str.maketrans("|}", "‡≢")  # As the typewriter shows them.


def count(target: str, guess: str) -> str:
    """Score a guess as two digits: how many are in common, one for one, and how many in place."""
    common = (Counter(target) & Counter(guess)).total()
    placed = sum(hidden == guessed for hidden, guessed in zip(target, guess, strict=True))
    return f"{common}{placed}"


def step(seed: Decimal) -> Decimal:
    """The next seed. Its first decimal is the random digit."""
    return CALCULATOR.multiply(seed, 997) % 1


def is_weak(seed: Decimal) -> bool:
    """Whether the random digits from this seed must repeat within 800 steps."""
    return seed * 16_000 % 1 == 0


class FortyFour:
    """The Forty-Four program in Python. It starts by asking for a seed.

    `paper` is everything typed, by either side. `history` holds each guess and its count, keyed by
    the last digit of the guess's number.
    """

    def __init__(self) -> None:
        self.seed = Decimal(0)
        self.target = ""
        self.number = 1  # The number of the next guess.
        self.history: dict[int, tuple[str, str]] = {}
        self.wants_seed = True
        self.paper = "\nFORTY-FOUR\nSEED "

    def type(self, text: str) -> None:
        """Act as if the person typed `text`, then pressed RELEASE and START.

        Only keys that print are modelled.
        """
        keys = text.upper()
        self.paper += keys.translate(MARKS)
        if self.wants_seed:
            self._take_seed(keys)
        else:
            self._take_guess_or_command(keys)
        self.paper += "\nSEED " if self.wants_seed else f"\nGUESS {self.number} = "

    def _take_seed(self, keys: str) -> None:
        if re.fullmatch(r"0?\.[0-9]{1,10}", keys) and Decimal(keys):
            self.seed, self.wants_seed = Decimal(keys), False
            self._hide_target()
        else:
            self.paper += "\nTYPE A FRACTION LIKE .7058031, UP TO TEN DECIMALS"

    def _take_guess_or_command(self, keys: str) -> None:
        match keys:
            case "A":
                self.seed = PUBLISHED_SEED
                self._hide_target()
            case "B":
                self._hide_target()
            case "C":
                self.paper += f"   RANDOM DIGIT {self._draw_digit()}"
            case "D":
                self.wants_seed = True
            case _ if re.fullmatch("R[0-9]", keys):
                self._recall(int(keys[1]))
            case _ if re.fullmatch("[0-9]{4}", keys):
                self._score_guess(keys)
            case _:
                self.paper += "\nTYPE FOUR DIGITS, OR A, B, C, D, OR R0 TO R9"

    def _draw_digit(self) -> str:
        self.seed = step(self.seed)
        return str(int(self.seed * 10))

    def _hide_target(self) -> None:
        self.target = "".join(self._draw_digit() for _ in range(4))
        self.number = 1
        self.paper += "\n\nNEW TARGET"
        if is_weak(self.seed):
            self.paper += "\nWEAK SEED, TARGETS WILL REPEAT. D CHANGES IT"

    def _recall(self, digit: int) -> None:
        if digit in self.history:
            guess, result = self.history[digit]
            self.paper += f"   WAS {guess}   COUNT {result}"
        else:
            self.paper += "   NO SUCH GUESS"

    def _score_guess(self, guess: str) -> None:
        if self.number == 1:
            self.history.clear()
        self._draw_digit()
        result = count(self.target, guess)
        self.history[self.number % 10] = guess, result
        self.paper += f"   COUNT {result}"
        if result == "44":
            self.paper += f"\nYOU WIN ON GUESS {self.number}"
            self._hide_target()
        else:
            self.number += 1
