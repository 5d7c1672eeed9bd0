"""Finding the signed numbers in what a program typed, printed or punched."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from cards.text import upper
from simulator.devices.typewriter import OVERBAR

# A flagged digit is written here as one of these small letters, so that it takes one place.
_FLAGGED = "abcdefghij"
_DIGITS = str.maketrans(_FLAGGED, "0123456789")
_FROM_CARD = str.maketrans("]JKLMNOPQR", _FLAGGED)
_NUMBER = re.compile(
    r"(?:(?<![A-Z])(?P<sign>-)|(?<![A-Z\d]))"
    r"(?P<digits>[\da-j]*\.[\da-j]+|[\da-j]+\.?)(?P<exponent>E[-+ ]\d\d(?![\d.])|E\d\d?\b)?"
)
_FIELD = re.compile(r".\d*[a-j]|.\d*")  # From the right: a units digit, and on to a flag.


class Number(NamedTuple):
    """A number, and where its digits are in the text without its flags."""

    value: Decimal
    start: int
    end: int


def numbers_in(text: str) -> Iterator[Number]:
    """Yield each number. A flag on its last digit is a minus sign, and X2 is a name."""
    flagged = rf"~(\d)|(\d){OVERBAR}"
    text = re.sub(flagged, lambda digit: _FLAGGED[int(digit[1] or digit[2])], upper(text))
    return _numbers(text.replace(OVERBAR, "").replace("~", ""))


def numbers_on(card: str) -> Iterator[Number]:
    """Yield each number on a card. If it has no other letters, J to R are flagged digits."""
    is_numeric = re.fullmatch(r"[\dJ-R\]| ]*", card) and re.search(r"\d", card)
    return _numbers(card.translate(_FROM_CARD)) if is_numeric else numbers_in(card)


def _numbers(text: str) -> Iterator[Number]:
    for found in _NUMBER.finditer(text):
        sign, digits, start = found["sign"], found["digits"], found.start("digits")
        is_several = "." not in digits and not found["exponent"]
        backward = _FIELD.findall(digits[::-1]) if is_several else [digits[::-1]]
        for field in (one[::-1] for one in reversed(backward)):
            is_negative = sign or field.rstrip(".")[-1] in _FLAGGED
            exponent = (found["exponent"] or "").replace(" ", "+")
            value = Decimal(f"{'-' if is_negative else ''}{field.translate(_DIGITS)}{exponent}")
            yield Number(value, start, start + len(field))
            sign, start = "", start + len(field)
