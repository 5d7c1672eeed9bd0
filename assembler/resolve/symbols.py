"""The symbol table, with the regions that HEAD divides it into."""

from functools import cached_property
from typing import NamedTuple

from assembler.parse.card_checks import SYMBOL_LENGTH
from assembler.parse.source import Line
from assembler.parse.spelling import Speller


class Definition(NamedTuple):
    """A symbol's entry in the table: its value, the length of its field, and its line."""

    value: int | None  # None if its statement has an error. Its uses then report nothing.
    length: int
    line: Line
    is_relocatable: bool = False


def full_name(name: str, region: str) -> str:
    """Return the name in the table, such as A$GO, of a symbol as it is written in a region."""
    if "$" in name:
        return name.removeprefix("$")
    return f"{region}${name}" if region and len(name) < SYMBOL_LENGTH else name


def fault(name: str) -> tuple[str, str] | None:
    """Return the error code and message for a word that cannot be a symbol, or None."""
    region, dollar, rest = name.rpartition("$")
    if len(rest) > SYMBOL_LENGTH:
        return "long-symbol", f"{name} has more than six characters"
    if dollar and len(rest) == SYMBOL_LENGTH:
        return "bad-symbol", f"{rest} has six characters, so it belongs to no region and takes no $"
    if dollar and (len(region) > 1 or not rest or (region and not region.isalnum())):
        return "bad-symbol", f"the $ in {name} must come between a region's character and a symbol"
    return None


class SymbolTable:
    """The symbols that are defined so far, by full name, and the lines that use each."""

    def __init__(self) -> None:
        self.defined: dict[str, Definition] = {}
        self.possible_labels: set[str] = set()  # Of cards that could not be read.
        self.uses: dict[str, list[Line]] = {}

    def nearest(self, name: str) -> str | None:
        """Return the symbol that an undefined name was probably meant to be.

        Call this only after all symbols are defined, because it caches them.
        """
        return self._by_short_name.get(name.rpartition("$")[2]) or self._speller.nearest(name)

    @cached_property
    def _by_short_name(self) -> dict[str, str]:
        return {name.rpartition("$")[2]: name for name in self.defined}

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.defined)
