"""Finds places and fields in core by the names that a programmer uses."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Final

from assembler.disasm.decoding import number, spelled
from cards.code import FLAG, is_mark
from cards.errors import UserError
from ibm1620.debug.locations import Location, Locator, NoValueError
from ibm1620.debug.operands import floating_addresses
from ibm1620.debug.source_map import Field, SourceMap, SpsMap, layout_of
from simulator.arguments import whole_number
from simulator.isa import INSTRUCTION_LENGTH, Use
from simulator.machine import Machine

if TYPE_CHECKING:
    from assembler.program import Program, Statement

FORMS: Final = ("number", "float", "text", "digits", "instruction")
# How far to look for the flag or the mark that ends an undeclared field.
LONGEST_SEARCH: Final = 100
SHORTEST_FLOAT: Final = 4
_USE_OF_FORM: Final = {
    "number": Use.FIELD,
    "float": Use.FLOAT,
    "text": Use.TEXT,
    "digits": Use.RECORD,
}


class Names:
    """Translates between a machine's addresses and the labels and lines of its program, if any."""

    def __init__(self, machine: Machine, program: Program | None) -> None:
        self.machine, self.program = machine, program
        self.sps = SpsMap(machine, program)
        #: This gives the map of a program in another language, while one is in core.
        self.find_source: Callable[[], SourceMap | None] = lambda: None
        self.statement_at = self.sps.line_at
        self.symbols = program.symbols if program else {}
        self._by_address = {value: name for name, value in reversed(self.symbols.items())}

    @property
    def source(self) -> SourceMap:
        """The map of the program that is in core."""
        return self.find_source() or self.sps

    @property
    def is_sps(self) -> bool:
        """Whether names and lines are those of SPS, and not of another language."""
        return self.source is self.sps

    def overlay_of(self, place: str | int) -> int | None:
        """Return the overlay that a line, a label or `LABEL+12` is in, if there are overlays."""
        if not (self.program and self.sps.overlays):
            return None
        text = place_text(place)
        label = re.split("[-+]", text)[0].strip()
        if line := line_number_in(text):
            return self.sps.overlays.number_of(self.sps.instruction_from(int(line)))
        if label in self.symbols and self.program.definition(label).length:
            overlay = self.sps.overlays.number_of(self.program.definition(label))
            return overlay if self.statement_at(self.address(place), overlay) else None
        return None

    def is_covered(self, statement: Statement) -> bool:
        """Return whether another overlay is in core where this statement belongs."""
        return self.sps.overlays is not None and self.sps.overlays.is_covered(statement)

    def address(self, place: str | int) -> int:
        """Return the address of a place, such as `LOOP+12`, `*PTR`, `TABLE(I)` or `line 12`.

        A line number means the first instruction on that line or after it.
        """
        return self.locator(place)().address

    def locator(self, place: str | int) -> Locator:
        """Check a place, and return a function that finds where it is at the time of the call."""
        text = place_text(place)
        if line := line_number_in(text):
            file = re.sub("^LINE +", "", text.rpartition(":")[0])
            found = Location(self.source.address_of(int(line), file))
        elif not self.is_sps and text[:1].isalpha():
            with suppress(NoValueError):
                self._variable(text)
            return lambda: self._variable(text)
        elif text in self.symbols or re.fullmatch("[0-9]{1,9}", text):
            found = self.term(text)
        else:
            from ibm1620.debug.addressing import parse_place

            locate = parse_place(text, self)
            return lambda: self.in_core(locate())
        self.in_core(found)
        return lambda: found

    def _variable(self, name: str) -> Location:
        if not (field := self.source.field(name)):
            raise NoValueError(f"the program that has {name} is no longer in core")
        is_code = field.form == "instruction"
        return Location(field.first + (0 if is_code else field.length - 1), field=field)

    def in_core(self, location: Location) -> Location:
        """Return a location, after checking that the machine has its address."""
        if not 0 <= location.address < self.machine.memory:
            raise NoValueError(
                f"{location.address} is not an address in {self.machine.memory:,} digits of core"
            )
        return location

    def location(self, address: int) -> Location:
        """Return the location of an address, with any label that declares a field there."""
        statement = self.statement_at(address)
        if statement and statement.label and not statement.is_instruction:
            offset, size = address - self.symbols[statement.label], self.size_of(statement.label)
            if size and offset % size == 0:
                return Location(address, statement.label)
        return Location(address)

    def size_of(self, symbol: str) -> int:
        """Return the length of a symbol's field. It is 0 if the symbol only names a number."""
        return self.program.lengths.get(symbol, 0) if self.program else 0

    def element_count(self, label: str) -> int:
        """Count the fields of a table: those of its own statement, and like ones after it."""
        program, size = self.program, self.size_of(label)
        if not (program and size) or program.definition(label).is_instruction:
            raise UserError(f"{label} is not a declared field, so it cannot have a subscript")
        first = program.definition(label)
        end = first.address + first.length
        while (after := self.statement_at(end, self.overlay_of(label))) and after.address == end:
            if first.operation == "DSA":  # A long table of addresses takes several statements.
                is_like = after.operation == "DSA" and (first.length == size or not after.label)
            else:
                is_like = (
                    first.length == after.length == size
                    and not after.is_instruction
                    and layout_of(after.operation) == layout_of(first.operation)
                )
            if not (is_like and after.length):
                break
            end += after.length
        return (end - first.address) // size

    def number_at(self, location: Location) -> int:
        """Return the whole number that is now in the field at a location."""
        field = self.field_at(self.in_core(location), self.name(location.address), "number")
        digits = self.machine.core.read(field.first, field.length)
        if field.length > LONGEST_SEARCH or (value := number(digits)) is None:
            raise NoValueError(f"{field.name} holds {spelled(digits):.40}, which is no subscript")
        return -value if digits[-1] & FLAG else value

    def term(self, term: str) -> Location:
        """Return the location that one label or one number stands for."""
        if re.fullmatch("[0-9]{1,9}", term):
            return Location(int(term))
        if term in self.symbols:
            return Location(self.symbols[term], term)
        if not self.program:
            raise UserError(f"{term} is not an address, and a label needs the program's source")
        from difflib import get_close_matches

        close = get_close_matches(term, self.symbols, 1)
        hint = f"; did you mean {close[0]}?" if close else ""
        raise UserError(f"{term} is not defined{hint}")

    def name(self, address: int) -> str:
        """Return a name for an address: a label, a label with an offset, or else five digits."""
        label, program = self._by_address.get(address, ""), self.program
        if program and self.size_of(label) and not self.is_covered(program.definition(label)):
            return label
        statement = self.statement_at(address)
        if statement and statement.label:
            offset = address - self.symbols[statement.label]
            return statement.label + (f"{offset:+}" if offset else "")
        return f"{address:05d}"

    def field(self, place: str | int, form: str | None = None, length: int | None = None) -> Field:
        """Return the field at a place, with its declared form and length unless others are given.

        An undeclared number runs left to its flag. Undeclared text or digits run right to a mark.
        """
        if form not in (None, *FORMS):
            raise UserError(f"a field can be shown as {', '.join(FORMS)}, but not as {form}")
        if length is not None:
            length = whole_number(length, "a length", least=1, most=self.machine.memory // 2)
        return self.field_at(self.locator(place)(), place_text(place), form, length)

    def field_at(
        self, location: Location, name: str, form: str | None = None, length: int | None = None
    ) -> Field:
        """Return the field at a location, and give it a name. The rest is as for `field`."""
        if location.field and length is None:
            is_same = form in (None, location.field.form)
            return location.field if is_same else Field(*location.field[:3], form or "")
        address, length = location.address, length or location.length
        declared = self._declared_field(name, location)
        if length is None and (form == "float" or (not form and address in self._floats)):
            return self._float_field(address)._replace(name=name)
        if declared and length is None and form != "instruction":
            if form == "text" and declared.length % 2:
                raise UserError(f"{name} has an odd number of digits, so it cannot be text")
            return declared._replace(form=form or declared.form)
        form = form or (declared.form if declared else "number")
        if form == "instruction":
            return Field(name, address, INSTRUCTION_LENGTH, form)
        return self.operand(address, _USE_OF_FORM[form], length)._replace(name=name)

    @cached_property
    def _floats(self) -> frozenset[int]:
        return floating_addresses(self.program.statements) if self.program else frozenset()

    def _float_field(self, address: int) -> Field:
        """Return the floating field that ends at an address.

        Its length is that of the statement that ends there, with the one before if this is only
        the exponent. Failing that, the mantissa runs left to its flag.
        """
        length = self._declared_length(address)
        if length == 2:
            length += self._declared_length(address - 2)
        is_declared = SHORTEST_FLOAT <= length <= LONGEST_SEARCH
        return self.operand(address, Use.FLOAT, length if is_declared else None)

    def _declared_length(self, last: int) -> int:
        """Return the length of the constant or area whose last digit is at an address, or 0."""
        found = self.statement_at(last)
        if found and found.operation in ("DC", "DS", "DFC"):
            return found.length if found.address + found.length - 1 == last else 0
        return 0

    def is_exponent(self, place: str | int) -> bool:
        """Return whether a place is a floating number's exponent that was declared on its own."""
        address = self.address(place) if self._floats else -1
        return address in self._floats and self._declared_length(address) == 2

    def _declared_field(self, name: str, location: Location) -> Field | None:
        if declared := self.sps.field(location.like, location.address):
            return declared._replace(name=name)
        statement = self.statement_at(location.address)
        if statement and statement.is_instruction and statement.address == location.address:
            return Field(name, location.address, statement.length, "instruction")
        return None

    def operand(self, address: int, use: Use, length: int | None = None) -> Field:
        """Return the field that an instruction would use at an address, given the kind of use."""
        core, name = self.machine.core, self.name(address)
        if use is Use.TEXT:
            length = length or _length_to_mark(core.read(address, 2 * LONGEST_SEARCH)[::2])
            return Field(name, (address - 1) % len(core), 2 * length, "text")
        if use is Use.RECORD:
            length = length or _length_to_mark(core.read(address, LONGEST_SEARCH))
            return Field(name, address, length, "digits")
        if use is Use.DIGIT:
            return Field(name, address, 1, "digits")
        shortest = SHORTEST_FLOAT if use is Use.FLOAT else 2
        leftward = enumerate(core.read(address + 1 - LONGEST_SEARCH, LONGEST_SEARCH)[::-1], 1)
        length = length or next(
            (n for n, d in leftward if d & FLAG and n >= shortest), LONGEST_SEARCH
        )
        form = "float" if use is Use.FLOAT else "number"
        return Field(name, (address + 1 - length) % len(core), length, form)


def _length_to_mark(digits: bytes) -> int:
    """Count the digits up to and including the first mark, or all of them if there is none."""
    return next((n for n, digit in enumerate(digits, 1) if is_mark(digit)), LONGEST_SEARCH)


def line_number_in(place: str) -> str:
    """Return the digits of a place such as `LINE 12` or `:12`, or nothing for any other place."""
    line = re.fullmatch(r"(?:LINE *|.*:)([0-9]{1,9})", place)
    return line[1] if line else ""


def place_text(place: str | int) -> str:
    """Return a place as text in capitals. A place that is not text must be a whole number."""
    if isinstance(place, str):
        return place.strip().upper()
    return str(whole_number(place, "an address"))
