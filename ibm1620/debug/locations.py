"""What finding a place gives: a location, or an error that says why it has none just now."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from cards.errors import UserError
from ibm1620.debug.source_map import Field


class Location(NamedTuple):
    """An address, and what is known of the field that is there."""

    address: int
    like: str = ""  # A label whose declaration gives the field its form and length.
    length: int | None = None  # The length of a number that has no declaration.
    field: Field | None = None  # The variable of another language that it is.


#: Finds a place. A pointer or a subscript can make the answer differ from one call to the next.
Locator: TypeAlias = Callable[[], Location]


class NoValueError(UserError):
    """A place or a condition is well written, but what is now in core gives it no value."""
