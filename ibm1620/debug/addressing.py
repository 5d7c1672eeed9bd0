"""Parses the places that are more than a label: `A+B`, `*PTR`, `TABLE(I)` and `$X1`."""

import re
from collections import deque
from functools import partial
from typing import Protocol

from cards.errors import UserError
from ibm1620.debug.locations import Location, Locator, NoValueError
from simulator.isa import ADD_TABLE
from simulator.machine import Machine

_REGISTER = re.compile(r"\$([XAB])([0-7])")
_REGISTER_LENGTH = 5
_BAND_LENGTH = 8 * _REGISTER_LENGTH
_MOST_TOKENS = 100


class Scope(Protocol):
    """What the parser needs of `places.Names`."""

    machine: Machine
    symbols: dict[str, int]

    def term(self, term: str) -> Location:
        """Return the location that one label or one number stands for."""

    def location(self, address: int) -> Location:
        """Return the location of an address."""

    def in_core(self, location: Location) -> Location:
        """Return a location, after checking its address."""

    def name(self, address: int) -> str:
        """Return a name for an address."""

    def size_of(self, symbol: str) -> int:
        """Return the length of a symbol's field, or 0."""

    def element_count(self, label: str) -> int:
        """Count the fields of a table."""

    def number_at(self, location: Location) -> int:
        """Return the whole number at a location."""


def parse_place(text: str, names: Scope) -> Locator:
    """Return a function that finds a place. A wrong place is refused now, without reading core."""
    parser = _Parser(text, names)
    locate = parser.sum()
    if parser.tokens:
        raise parser.error()
    return locate


class _Parser:
    """Turns each part of a place into a function that finds it."""

    def __init__(self, text: str, names: Scope) -> None:
        self._text, self._names = text, names
        self.tokens = deque(re.findall(r"[-+*()]|[^-+*()\s]+", text))
        if len(self.tokens) > _MOST_TOKENS:
            raise self.error()

    def error(self) -> UserError:
        """Return the error for a place that cannot be understood."""
        text = self._text[:40] or "nothing"
        return UserError(f"expected a label, an address or 'line N', not {text}")

    def _take(self, *wanted: str) -> str:
        return self.tokens.popleft() if self.tokens and self.tokens[0] in wanted else ""

    def sum(self) -> Locator:
        """Parse terms that are joined by + and -."""
        locate = self._term()
        while sign := self._take("+", "-"):
            locate = partial(_sum, locate, 1 if sign == "+" else -1, self._term())
        return locate

    def _in_parentheses(self) -> Locator:
        locate = self.sum()
        if not self._take(")"):
            raise self.error()
        return locate

    def _term(self) -> Locator:
        names = self._names
        if self._take("*", "-"):
            return partial(_indirect, names, self._term())
        if self._take("("):
            return self._in_parentheses()
        if not self.tokens or self.tokens[0] in ("+", ")"):
            raise self.error()
        word = self.tokens.popleft()
        if _REGISTER.fullmatch(word):
            return _register(names, word)
        base = names.term(word)
        return self._subscripted(word, base) if self._take("(") else lambda: base

    def _subscripted(self, word: str, base: Location) -> Locator:
        """Parse what follows `TABLE(`: an index register, or the number of an element."""
        names = self._names
        if self.tokens and _REGISTER.fullmatch(self.tokens[0]):
            register = self._in_parentheses()
            return lambda: base._replace(address=base.address + names.number_at(register()))
        count = names.element_count(word)
        return partial(_element, names, base, count, self._subscript())

    def _subscript(self) -> list[tuple[int, Locator | int]]:
        """Parse a subscript, as terms with their signs. Each is a number, or a field to read."""
        terms: list[tuple[int, Locator | int]] = []
        sign = "+"
        while sign:
            word = self.tokens[0] if self.tokens else ""
            is_constant = re.fullmatch("[0-9]+", word) or (
                word in self._names.symbols and not self._names.size_of(word)
            )
            locate = self._term()
            terms.append((1 if sign == "+" else -1, locate().address if is_constant else locate))
            sign = self._take("+", "-")
        if not self._take(")"):
            raise self.error()
        return terms


def _sum(left: Locator, sign: int, right: Locator) -> Location:
    return Location(left().address + sign * right().address)


def _indirect(names: Scope, pointer: Locator) -> Location:
    """Follow the five digits at a place, as the machine follows an address."""
    units = names.in_core(pointer()).address
    if (address := names.machine.effective_address(units)) is None:
        raise NoValueError(f"{names.name(units)} does not lead to an address in core")
    return names.location(address)


def _register(names: Scope, word: str) -> Locator:
    """Find `$A1` in band 1, `$B1` in band 2, or `$X1` in the band that is selected."""
    machine = names.machine
    if machine.model == 1:
        raise UserError(f"{word} is an index register, and only a Model 2 has them")

    def locate() -> Location:
        if not (band := {"A": 1, "B": 2, "X": machine.band}[word[1]]):
            raise NoValueError(f"no band is selected, so write $A{word[2]} or $B{word[2]}")
        first = ADD_TABLE + _BAND_LENGTH * (band - 1) + _REGISTER_LENGTH * int(word[2])
        return Location(first + _REGISTER_LENGTH - 1, length=_REGISTER_LENGTH)

    return locate


def _element(
    names: Scope, table: Location, count: int, subscript: list[tuple[int, Locator | int]]
) -> Location:
    number = sum(
        sign * (term if isinstance(term, int) else names.number_at(term()))
        for sign, term in subscript
    )
    if not 1 <= number <= count:
        raise NoValueError(f"{table.like} has elements 1 to {count}, not {number}")
    return table._replace(address=table.address + (number - 1) * names.size_of(table.like))
