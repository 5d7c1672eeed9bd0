"""DFC, the declarative for a decimal floating constant."""

import pytest

from assembler import analyze, assemble
from tests.assembler.helpers import errors, spelled


@pytest.mark.parametrize(
    ("length", "operands", "expected"),
    [
        (8, "0.5", "N0000000]0"),
        (8, "-1.5e-3", "J500000]]K"),
        (8, "0", "]0000000RR"),
        (8, "-0.0", "]0000000RR"),
        (8, "", "]0000000RR"),
        (8, ",,A REMARK, WITH A COMMA", "]0000000RR"),
        (8, "+3.,,THREE (3)", "L0000000]1"),
        (8, "1 000 000", "J0000000]7"),
        (8, "3.14159265", "L1415927]1"),
        (2, ".995", "J0]1"),
        (2, "1E-100", "J0RR"),
        (45, "0." + "6" * 50, "O" + "6" * 43 + "7]0"),
    ],
)
def test_digits_and_label(length, operands, expected):
    program = assemble(f"*MANTISSA LENGTH {length:02}\nX DFC {operands}\n DEND 402")
    digits = program.loaded_digits
    last = program.symbols["X"]
    assert last == 402 + length + 1
    assert spelled(digits[at] for at in range(402, last + 1)) == expected


def test_a_given_address_is_an_expression_and_the_number_is_not():
    analysis = analyze("AT DS ,900\nX DFC 1.E5,AT+9\n DEND 402")
    assert analysis.symbols["X"].value == 909
    assert [place.name for place in analysis.occurrences] == ["AT", "X", "AT"]


@pytest.mark.parametrize(
    ("operands", "message", "hint"),
    [
        ("PI", "expected a number such as 2, -0.5 or 6.02E23, not PI", ""),
        ("1/2", "not 1/2", ""),
        ("1.2.3", "not 1.2.3", ""),
        ("0.5  HALF", "not 0.5HALF", "if this is a remark, put ,, before it"),
        ("1E99", "too large", ""),
        ("9.999999999E98", "too large", ""),
        ("9E-101", "too small", ""),
    ],
)
def test_errors(operands, message, hint):
    (error,) = errors(f"X DFC {operands}\n TF X,X\n DEND 402")
    assert (error.code, error.line, error.column, error.hint) == ("bad-constant", 1, 7, hint)
    assert message in error.message
