"""The checks of whole numbers and of limits."""

import math

import pytest

from cards.errors import UserError
from simulator.arguments import step_limit, whole_number


def test_a_float_with_no_fraction_becomes_an_int():
    number = whole_number(1e6, "a count")
    assert (number, type(number)) == (1_000_000, int)


@pytest.mark.parametrize("value", [2.5, -3, True, "4", None, math.inf, math.nan, [1]])
def test_anything_but_a_whole_number_is_refused_by_name(value):
    with pytest.raises(UserError) as error:
        whole_number(value, "a count")
    assert str(error.value) == f"a count must be a whole number of 0 or more, not {value!r}"


@pytest.mark.parametrize(
    ("least", "most", "value", "bounds"),
    [(1, 9, 0, " from 1 to 9"), (1, 9, 10, " from 1 to 9"), (None, 9, 10, " of 9 or less")],
)
def test_the_bounds_are_inclusive_and_are_named(least, most, value, bounds):
    assert [whole_number(n, "it", least, most) for n in (1, 9)] == [1, 9]
    with pytest.raises(UserError, match=f"^it must be a whole number{bounds}, not {value}$"):
        whole_number(value, "it", least, most)


def test_a_limit_may_be_absent_infinite_or_negative():
    limits = [None, math.inf, -math.inf, -3, 0, 1e6]
    assert [step_limit(limit) for limit in limits] == [None, None, 0, 0, 0, 1_000_000]
    with pytest.raises(UserError, match=r"a limit of steps must be a whole number, not 2\.5"):
        step_limit(2.5)
