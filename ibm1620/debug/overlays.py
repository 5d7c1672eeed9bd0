"""Tells which of a program's overlays is in core at an address, by looking at the digits there."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assembler.program import Program, Statement
    from simulator.machine import Machine

_DIGITS_COMPARED = 25  # On each side of an address.


class Overlays:
    """The overlays of a program, numbered from 0. Several may have a statement at one address.

    Nothing is remembered about loading, so the answers hold after going back, too.
    """

    def __init__(self, machine: Machine, program: Program) -> None:
        self._machine = machine
        self._parts = [replace(program, statements=one.statements) for one in program.segments]
        self._numbers = {s: n for n, part in enumerate(self._parts) for s in part.statements}
        self._differences: dict[tuple[int, int], list[int]] = {}

    def number_of(self, statement: Statement) -> int | None:
        """Return the number of the overlay that a statement is in."""
        return self._numbers.get(statement)

    def statement_in(self, number: int, address: int) -> Statement | None:
        """Return the statement that one overlay has at an address, if any."""
        return self._parts[number].statement_at(address)

    def statement_at(self, address: int) -> Statement | None:
        """Return the statement at an address, from the overlay that is in core there."""
        found, found_in = None, 0
        for number, part in enumerate(self._parts):
            statement = part.statement_at(address)
            if not statement or (found and found.digits and not statement.digits):
                continue  # An area loads nothing, so it leaves earlier digits in place.
            if not found or self._has_replaced(found_in, number, address):
                found, found_in = statement, number
        return found

    def is_covered(self, statement: Statement) -> bool:
        """Return whether another overlay is in core where this statement belongs."""
        found = self.statement_at(statement.address) if statement.length else None
        return found is not None and self.number_of(found) != self.number_of(statement)

    def _has_replaced(self, earlier: int, later: int, address: int) -> bool:
        """Return whether core near an address is more like the later of two overlays.

        Programs change their own digits, so the nearest digits in which the two differ take a vote.
        """
        old, new = self._parts[earlier].loaded_digits, self._parts[later].loaded_digits
        if (earlier, later) not in self._differences:
            in_core = range(self._machine.memory)
            self._differences[earlier, later] = sorted(
                at for at, digit in new.items() if at in in_core and digit != old.get(at, 0)
            )
        differences, core = self._differences[earlier, later], self._machine.core
        middle = bisect_left(differences, address)
        near = differences[max(middle - _DIGITS_COMPARED, 0) : middle + _DIGITS_COMPARED]
        like_new = sum(core[at] == new[at] for at in near)
        return like_new > sum(core[at] == old.get(at, 0) for at in near)
