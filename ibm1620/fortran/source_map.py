"""Where the lines and the variables of a compiled FORTRAN program are in core."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from assembler.disasm.decoding import number, spelled
from cards.code import FLAG
from cards.errors import UserError
from ibm1620.debug.locations import NoValueError
from ibm1620.debug.source_map import Field, first_line_from
from ibm1620.debug.values import number_at
from ibm1620.fortran.statements import Statement
from ibm1620.fortran.unit import Lengths, Unit, element_index, is_integer_name, with_subscripts
from simulator.isa import INSTRUCTION_LENGTH
from simulator.machine import Machine

_PLACE = re.compile(r"(?:(?P<unit>[A-Z]\w*)\.)?(?P<name>[A-Z]\w*)(?:\((?P<subscripts>.*)\))?")
_TERM = re.compile(r"([-+]?)(?:(\d{1,9})\*)?(\d{1,9}|[A-Z][\w.]*)")


class FortranLine(NamedTuple):
    """A statement's first line, and the instructions that were made of the statement."""

    file: str
    line: int
    text: str
    address: int
    length: int
    statement: Statement
    unit: Unit

    @property
    def is_statement_function(self) -> bool:
        """Whether it defines a function, as F(X) = X + 1. does."""
        return self.statement in self.unit.statement_functions.values()


class LoadedUnit(NamedTuple):
    """A unit in core."""

    unit: Unit
    lines: Sequence[FortranLine]
    #: The last digit of each variable, or of an array's first element. For an argument or a
    #: subprogram, it is that of five digits which hold the address.
    symbols: Mapping[str, int]
    #: For a subprogram, the last of five digits that hold an address in its latest call.
    return_cell: int | None


class FortranMap:
    """The source map of a main program and its subprograms. The main program comes first."""

    def __init__(self, machine: Machine, units: Sequence[LoadedUnit], lengths: Lengths) -> None:
        self.machine, self.lengths = machine, lengths
        self.units = {loaded.unit: loaded for loaded in units}
        lines = (line for loaded in units for line in loaded.lines if line.length)
        self._by_address = sorted(lines, key=lambda line: line.address)
        self._addresses = [line.address for line in self._by_address]

    @property
    def lines(self) -> list[FortranLine]:
        """The lines that a run can stop at. A statement function starts with a branch round it."""
        lines = []
        for line in self._by_address:
            if line.is_statement_function:
                skip = INSTRUCTION_LENGTH
                lines.append(line._replace(address=line.address + skip, length=line.length - skip))
            elif line.statement.kind not in ("format", "subroutine", "function"):
                lines.append(line)
        return lines

    @property
    def main_file(self) -> str:
        """The file that has the main program."""
        return next(iter(self.units)).first_line.file

    def line_at(self, address: int) -> FortranLine | None:
        """Return the line that the digit at an address came from, if any did."""
        line = self._by_address[bisect_right(self._addresses, address) - 1]
        return line if 0 <= address - line.address < line.length else None

    def address_of(self, line: int, file: str = "") -> int:
        """Return the address of the first instruction on a line, or after it."""
        return first_line_from(self.lines, line, file or self.main_file).address

    def routine_of(self, address: int) -> str:
        """Return what the unit that has an address is called."""
        return line.unit.title if (line := self.line_at(address)) else ""

    def open_lines(self, address: int) -> list[FortranLine]:
        """Return the line that the machine is working for at an address, and then its callers.

        Nothing in FORTRAN II can call itself, so each routine has one place for its return.
        """
        lines: list[FortranLine] = []
        line = self.line_at(address) or self.line_at(self.machine.watch.caller)
        while line and line not in lines:
            lines.append(line)
            cell = self.units[line.unit].return_cell
            if line.is_statement_function and address != line.address:
                cell = line.address + INSTRUCTION_LENGTH - 1
            returns_to = None if cell is None else self._address_in(cell)
            line = None if returns_to is None else self._call_before(returns_to, line)
        return lines

    def _call_before(self, address: int, called: FortranLine) -> FortranLine | None:
        """The line that called a routine. With too few arguments, its return is past that line."""
        is_function = called.is_statement_function
        name = called.statement.references[0].name if is_function else called.unit.name
        end = bisect_right(self._addresses, address - 2) if self.line_at(address - 2) else 0
        earlier = (self._by_address[index] for index in reversed(range(end)))
        return next((one for one in earlier if one.statement.uses(name)), None)

    def open_calls(self, address: int) -> list[int]:
        """Return the address of each of the `open_lines`."""
        return [line.address for line in self.open_lines(address)]

    def _address_in(self, cell: int) -> int | None:
        address = number_at(self.machine, cell)
        return address if address and address < self.machine.memory else None

    def _open_units(self) -> list[Unit]:
        return [line.unit for line in self.open_lines(self.machine.ic)] or [next(iter(self.units))]

    def field_names(self) -> list[str]:
        """Return the variables of the routine that is running, and then those of the others."""
        here = self._open_units()[0]
        others = (unit for unit in self.units if unit is not here)
        names = [f"{unit.debugger_name}.{name}" for unit in others for name in self.variables(unit)]
        return [*self.variables(here), *names]

    def variables(self, unit: Unit) -> Iterator[str]:
        """Yield the names in a unit that hold numbers."""
        called = {call.name for _, call in unit.calls()} | {"" if unit.is_function else unit.name}
        return (name for name in sorted(self.units[unit].symbols) if name not in called)

    def field(self, name: str) -> Field:
        """Return a variable, an element such as `X(I+1)`, or the start of a subprogram.

        `FIT.X` is the X of FIT, and `MAIN.X` that of the main program.
        """
        if not (place := _PLACE.fullmatch(name.replace(" ", ""))):
            raise UserError(f"expected a variable such as X, X(3) or FIT.X, not {name[:40]}")
        called = next((one for one in self.units if one.name == name), None)
        if called and name not in self.variables(self._open_units()[0]):
            first = next(line for line in self.lines if line.statement in called.executed)
            return Field(name, first.address, INSTRUCTION_LENGTH, "instruction")
        unit, variable = self._unit_with(place["name"], place["unit"]), place["name"]
        length, sizes = self.lengths.digits_of(variable), unit.arrays.get(variable, ())
        first_digit = self.units_digit(unit, variable) + 1 - length
        form, count = "number" if is_integer_name(variable) else "float", math.prod(sizes)
        if place["subscripts"] is not None:
            first_digit += length * self._element(unit, variable, place["subscripts"])
            count = 1
        count = min(count, (self.machine.memory - first_digit) // length)
        if count < 1 or first_digit < 0:
            raise NoValueError(f"{name} is not in core")
        return Field(name, first_digit, length * count, form, count)

    def units_digit(self, unit: Unit, name: str) -> int:
        """Return the last digit of a variable or of an array's first element, as of now."""
        address = self.units[unit].symbols[name]
        if name not in unit.parameters:
            return address
        if (given := self._address_in(address)) is None:
            raise NoValueError(
                f"{name} is an argument of {unit.name}, which has not been called yet"
            )
        return given

    def _unit_with(self, name: str, unit_name: str | None) -> Unit:
        """The nearest of the open units that has a variable; or else the only one that does."""
        named = [one for one in self.units if unit_name in (None, one.debugger_name)]
        if not named:
            raise UserError(f"the program has no routine {unit_name}")
        having = [unit for unit in named if name in self.variables(unit)]
        if not having:
            close = get_close_matches(name, [n for unit in named for n in self.variables(unit)], 1)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise UserError(f"{unit_name or 'the program'} has no variable {name}{hint}")
        nearest = [unit for unit in self._open_units() if unit in having] or having
        if nearest is having and len(having) > 1:
            choices = " or ".join(f"{unit.debugger_name}.{name}" for unit in having)
            raise NoValueError(f"several routines have a {name}; write {choices}")
        return nearest[0]

    def _element(self, unit: Unit, name: str, subscripts: str) -> int:
        """The index of the element that has these subscripts, as the user typed them."""
        if name not in unit.arrays:
            raise UserError(f"{name} has no DIMENSION in {unit.title}, so it takes no subscript")
        sizes, values = unit.arrays[name], [*map(self._subscript, subscripts.split(","))]
        declared = with_subscripts(name, sizes)
        if len(values) != len(sizes):
            raise UserError(f"{declared} takes one subscript for each of its sizes")
        if not all(
            1 <= v <= most for v, most in zip(values, unit.checked_sizes(name), strict=True)
        ):
            raise NoValueError(f"{with_subscripts(name, values)} is outside {declared}")
        return element_index(values, sizes)

    def _subscript(self, text: str) -> int:
        if not text or _TERM.sub("", text):
            raise UserError(f"a subscript is a sum such as 3, I or 2*I+1, not {text[:40]!r}")
        return sum(
            int(sign + (factor or "1")) * (int(term) if term.isdigit() else self._integer(term))
            for sign, factor, term in _TERM.findall(text)
        )

    def _integer(self, name: str) -> int:
        field = self.field(name)
        if field.form != "number" or field.size > 1:
            raise UserError(f"{name} is not an integer, so it cannot be a subscript")
        return self.integer_at(field.first + field.length - 1, name)

    def integer_at(self, units: int, name: str) -> int:
        """Return the value of the integer variable that ends at an address."""
        digits = self.machine.core.read(units + 1 - self.lengths.integer, self.lengths.integer)
        if (value := number(digits)) is None:
            raise NoValueError(f"{name} holds {spelled(digits)}, which is no subscript")
        return -value if digits[-1] & FLAG else value
