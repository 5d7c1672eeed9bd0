"""Decimal numbers to floating fields, and back."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assembler.disasm.decoding import spelled
from cards.errors import UserError
from cards.floating import decode_float, encode_float, is_float, number_text, parse_number


@pytest.mark.parametrize(
    ("text", "digits", "shown"),
    [
        ("0.5", "~50000000~00", "0.5"),
        ("-120", "~1200000~0~03", "-120"),
        ("1.41421356237", "~14142136~01", "1.4142136"),
        (".001", "~10000000~0~2", "0.001"),
        ("6.02e23", "~60200000~24", "6.02E23"),
        ("9.999999999", "~10000000~02", "10"),
        ("1E-100", "~10000000~9~9", "1E-100"),
        ("-0", "~00000000~9~9", "0"),
    ],
)
def test_a_number_has_these_digits_and_is_shown_so(text, digits, shown):
    field = encode_float(parse_number(text), 8)
    assert spelled(field) == digits
    assert number_text(decode_float(field), 8) == shown


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1E99", "too large"), ("9E-101", "too small"), ("1E999999999", "too large"), ("nan", "nan")],
)
def test_what_no_field_holds_is_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        encode_float(parse_number(text), 8)


@given(st.integers(-(10**45) + 1, 10**45 - 1), st.integers(-90, 50))
def test_a_number_that_fits_comes_back_unchanged(figures, exponent):
    number = Decimal(f"{figures}E{exponent}")
    field = encode_float(number, 45)
    assert is_float(field)
    assert parse_number(number_text(decode_float(field), 45)) == number
