"""Checks of the numbers that a caller passes to the machine or the debugger."""

import math
import operator
from typing import SupportsIndex

from cards.errors import UserError


def whole_number(value: object, what: str, least: int | None = 0, most: int | None = None) -> int:
    """Return `value` as an int, or raise a UserError that calls it `what`.

    A float with no fraction, such as 1e6, is a whole number. True and False are not.
    `least` and `most` are the bounds, and None means no bound.
    """
    number = None
    if isinstance(value, float) and value.is_integer():
        number = int(value)
    elif isinstance(value, int | SupportsIndex) and not isinstance(value, bool):
        number = operator.index(value)
    if (
        number is not None
        and (least is None or number >= least)
        and (most is None or number <= most)
    ):
        return number
    if most is None:
        bounds = "" if least is None else f" of {least:,} or more"
    else:
        bounds = f" of {most:,} or less" if least is None else f" from {least:,} to {most:,}"
    raise UserError(f"{what} must be a whole number{bounds}, not {value!r}")


def step_limit(value: object) -> int | None:
    """Return the most steps that a run may take, or None if there is no limit.

    None and math.inf mean no limit. A negative limit allows no steps.
    """
    if value is None or value == math.inf:
        return None
    if value == -math.inf:
        return 0
    return max(whole_number(value, "a limit of steps", least=None), 0)
