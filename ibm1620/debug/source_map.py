"""What the debugger knows of a language: where each line and each named field is in core."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from cards.errors import UserError
from ibm1620.debug.overlays import Overlays

if TYPE_CHECKING:
    from assembler.program import Program, Statement
    from simulator.machine import Machine

# For each declarative: the form of its data, and which digit of the data its label addresses.
_LEFT, _SECOND, _RIGHT = 0, 1, -1
_LAYOUTS = {
    "DAC": ("text", _SECOND),
    "DAS": ("text", _SECOND),
    "DSAC": ("text", _RIGHT),
    "DSS": ("digits", _LEFT),
    "DSC": ("digits", _LEFT),
    "DDA": ("digits", _LEFT),
    "DNB": ("digits", _RIGHT),
    "DFC": ("float", _RIGHT),
}


class Field(NamedTuple):
    """A named run of digits in core. `first` is its lowest address, and `form` is in `FORMS`."""

    name: str
    first: int
    length: int
    form: str
    #: For an array, the number of its elements. They share its length.
    size: int = 1

    def elements(self) -> Iterator[Field]:
        """Yield a field for each element."""
        step = self.length // self.size
        return (Field(self.name, self.first + n * step, step, self.form) for n in range(self.size))


class Line(Protocol):
    """A line of a source."""

    @property
    def file(self) -> str:
        """The name of its file."""

    @property
    def line(self) -> int:
        """Its number, from 1."""

    @property
    def text(self) -> str:
        """The line as it was typed."""

    @property
    def address(self) -> int:
        """The address of its first digit."""

    @property
    def length(self) -> int:
        """The number of its digits."""


SomeLine = TypeVar("SomeLine", bound=Line)


class SourceMap(Protocol):
    """Translates between a source, in any language, and the core that it was loaded into."""

    @property
    def lines(self) -> Sequence[Line]:
        """The user's own lines that a run can stop at."""

    def line_at(self, address: int) -> Line | None:
        """Return the line that the digit at an address came from, if any did."""

    def address_of(self, line: int, file: str = "") -> int:
        """Return the address of the first instruction on a line, or after it."""

    def field(self, name: str) -> Field | None:
        """Return the field that a name declares, if it declares one."""

    def field_names(self) -> list[str]:
        """Return the names of the fields that hold data."""

    def routine_of(self, address: int) -> str:
        """Return the name of the routine that has an address, if the language has routines."""

    def open_calls(self, address: int) -> list[int]:
        """Return where the line that an address is working for starts, and each of its callers.

        Return nothing if core does not show that, and only the history can.
        """


def first_line_from(lines: Sequence[SomeLine], number: int, file: str) -> SomeLine:
    """Return the first of a file's lines that has this number or a higher one.

    The file may be named in any case, and without its folder.
    """
    files = [
        name
        for name in {one.file for one in lines}
        if file.upper() in (name.upper(), PurePath(name).name.upper())
    ]
    if lines and not files:
        raise UserError(f"the program has no instructions from a file {file}")
    later = (one for one in lines if one.line >= number and one.file in files)
    if (found := min(later, key=lambda one: one.line, default=None)) is None:
        raise UserError(f"there is no instruction at line {number} or after it")
    return found


class SpsMap:
    """The source map of an SPS program, or of none."""

    def __init__(self, machine: Machine, program: Program | None) -> None:
        self._machine, self._program = machine, program
        #: This says whether the program is in core. Under Monitor it is there only while it runs.
        self.is_loaded: Callable[[], bool] = lambda: True

    @cached_property
    def overlays(self) -> Overlays | None:
        """The program's overlays, if it has any."""
        program = self._program
        return Overlays(self._machine, program) if program and len(program.segments) > 1 else None

    def line_at(self, address: int, overlay: int | None = None) -> Statement | None:
        """Return the statement at an address: that of the overlay in core, or of the one given."""
        if not (self._program and self.is_loaded()):
            return None
        if not self.overlays:
            return self._program.statement_at(address)
        if overlay is None:
            return self.overlays.statement_at(address)
        return self.overlays.statement_in(overlay, address)

    @property
    def lines(self) -> list[Statement]:
        """The instructions and macros, without those of the macros' routines."""
        statements = self._program.statements if self._program else ()
        return [one for one in statements if one.is_instruction and not one.is_subroutine]

    def address_of(self, line: int, file: str = "") -> int:
        """Return the address of the first instruction on a line of the source, or after it."""
        return self.instruction_from(line).address

    def instruction_from(self, line: int) -> Statement:
        """Return the first instruction on a line, or after it."""
        if not self._program:
            raise UserError("a line number needs the program's source, and none is loaded")
        own = [one for one in self.lines if one.file == self._program.name]
        return first_line_from(own, line, self._program.name)

    def field_names(self) -> list[str]:
        """Return the labels of the constants and areas."""
        statements = self._program.statements if self._program else ()
        return [
            one.label for one in statements if one.label and one.length and not one.is_instruction
        ]

    def routine_of(self, address: int) -> str:
        """Return nothing, since SPS does not mark where a routine ends."""
        return ""

    def open_calls(self, address: int) -> list[int]:
        """Return nothing, since each SPS routine keeps its return in its own way."""
        return []

    def field(self, name: str, address: int | None = None) -> Field | None:
        """Return the field that a label declares; or one like it at another address."""
        if not (self._program and (length := self._program.lengths.get(name))):
            return None
        statement = self._program.definition(name)
        address = self._program.symbols[name] if address is None else address
        if statement.is_instruction:
            return Field(name, address, statement.length, "instruction")
        form, end = layout_of(statement.operation)
        first = address - (length - 1 if end == _RIGHT else end)
        return Field(name, first % self._machine.memory, length, form)


def layout_of(operation: str) -> tuple[str, int]:
    """Return the form of a declarative's data, and which of its digits the label addresses."""
    return _LAYOUTS.get(operation, ("number", _RIGHT))
