"""How a person's numbers fit the fields of a FORMAT."""

import pytest

from ibm1620.monitor.input_fields import InputField, fit_to_fields, misfit, read_number

FIELDS = [InputField("I", 0, 4), InputField("F", 4, 10, 1)]


@pytest.mark.parametrize(
    ("typed", "line", "remark"),
    [
        ("21 40", "  21   40.", ""),
        ("21, -.5", "  21   -.5", ""),
        ("-3 1e2", "  -3  100.", ""),
        ("21", "  21", "reads 2 numbers from this line, so it takes 21, 0"),
        ("  21   125", "  21   125", "so it is read as 21, 12.5"),
        ("12345 1", "12345 1", "does not fit I4, F6.1"),
        ("1.5 2", "1.5 2", "does not fit"),
        ("1 2 3", "1 2 3", "does not fit"),
    ],
)
def test_typed_numbers_move_to_their_fields_or_the_person_is_told(typed, line, remark):
    keys, told = fit_to_fields(typed, FIELDS)
    assert (keys, bool(told)) == (line, bool(remark))
    assert remark in told


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("1 3.1   ", "F", "103.1"),
        ("     125", "F", "1.25"),
        ("5.E-3   ", "E", "5"),
        ("    5.-3", "E", "0.005"),
        ("   5.E-3", "F", ""),
        ("7       ", "I", "70000000"),
        ("      1.", "I", ""),
    ],
)
def test_what_fortran_reads(text, kind, value):
    assert read_number(text, InputField(kind, 0, 8, 2 * (kind != "I"))) == value


@pytest.mark.parametrize("card", ["  21", "   0", "    ", "0   ", "0021"])
def test_a_number_that_is_read_rightly_is_no_misfit(card):
    assert misfit(card.ljust(80), FIELDS[0], is_last=True) == ""
