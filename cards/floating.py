"""Converts between decimal numbers and the digits of the 1620's floating-point fields.

A field is a mantissa and then a two-digit exponent, and its value is 0.mantissa times ten to the
exponent. Each part has a flag on its first digit, and one on its last if it is negative.
"""

import re
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from typing import Final

from cards.code import FLAG, VALUE
from cards.errors import UserError

EXPONENT_LENGTH: Final = 2
LARGEST_EXPONENT: Final = 99

_NUMBER: Final = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([Ee][-+]?[0-9]{1,9})?")
_MOST_LEADING_ZEROS: Final = 4  # A smaller number is written with an exponent.


def parse_number(text: str) -> Decimal:
    """Return the number in text such as `2`, `-0.5` or `6.02E23`."""
    if not _NUMBER.fullmatch(text.strip()):
        raise UserError(f"expected a number such as 2, -0.5 or 6.02E23, not {text or 'nothing'}")
    return Decimal(text)


def encode_float(number: Decimal, mantissa_length: int) -> bytes:
    """Return the digits of a normalized field that holds a number, rounded to the nearest."""
    if not number:
        return _part("0" * mantissa_length, False) + _part(str(LARGEST_EXPONENT), True)
    rounded = Context(mantissa_length, ROUND_HALF_UP, MIN_EMIN, MAX_EMAX).plus(number)
    exponent = rounded.adjusted() + 1
    if abs(exponent) > LARGEST_EXPONENT:
        size = "large" if exponent > 0 else "small"
        raise UserError(f"{number} is too {size}: a floating number is from 1E-100 to under 1E99")
    mantissa = "".join(map(str, rounded.as_tuple().digits)).ljust(mantissa_length, "0")
    return _part(mantissa, number < 0) + _part(f"{abs(exponent):02}", exponent < 0)


def _part(figures: str, is_negative: bool) -> bytes:
    digits = bytearray(map(int, figures))
    digits[0] |= FLAG
    if is_negative:
        digits[-1] |= FLAG
    return bytes(digits)


def is_float(digits: bytes) -> bool:
    """Return whether digits are a floating field: no marks, and flags that start its two parts."""
    return (
        len(digits) >= 2 + EXPONENT_LENGTH
        and all(digit & VALUE <= 9 for digit in digits)
        and bool(digits[0] & digits[-EXPONENT_LENGTH] & FLAG)
        and not any(digit & FLAG for digit in digits[1 : -EXPONENT_LENGTH - 1])
    )


def decode_float(digits: bytes) -> Decimal:
    """Return the exact value of a floating field, with no trailing zeros."""
    mantissa, (tens, units) = digits[:-EXPONENT_LENGTH], digits[-EXPONENT_LENGTH:]
    exponent = (10 * (tens & VALUE) + (units & VALUE)) * (-1 if units & FLAG else 1)
    figures = "".join(str(digit & VALUE) for digit in mantissa).rstrip("0")
    if not figures:
        return Decimal(0)
    return Decimal(f"{'-' if mantissa[-1] & FLAG else ''}0.{figures}E{exponent}")


def number_text(number: Decimal, mantissa_length: int) -> str:
    """Return a number as people write it: with an exponent only if it is very large or small."""
    if -_MOST_LEADING_ZEROS <= number.adjusted() < mantissa_length:
        return f"{number:f}"
    return f"{number:E}".replace("E+", "E")
