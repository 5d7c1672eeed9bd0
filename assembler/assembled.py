"""An assembled program: its digits and symbols, and the statements that they came from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from assembler.diagnostics import Diagnostic
from assembler.parse.operations import INSTRUCTIONS
from assembler.parse.source import Card, Line
from cards.code import BY_DIGIT

_CARD_TEXT = {digit: character.text for digit, character in BY_DIGIT.items()}


@dataclass(frozen=True, slots=True)
class Statement:
    """A line of source that is not a comment, and what became of it."""

    file: str
    line: int
    text: str
    label: str  # As it is spelled in `Program.symbols`; empty if the statement defines none.
    operation: str
    address: int  # Its first digit. If it has no length: its label's value, or its operand's.
    length: int
    digits: bytes  # What it loads; nothing, for an area.
    card: Card = field(repr=False, compare=False)
    moves_counter: bool = field(repr=False, compare=False)
    #: Whether it is in a routine that the program reads and relocates, and our loader passes over.
    is_relocatable: bool = field(repr=False, compare=False)

    @property
    def is_instruction(self) -> bool:
        return self.operation in INSTRUCTIONS


@dataclass(frozen=True)
class Segment:
    """What is loaded, and then run from `entry`, at one TCD or at the DEND."""

    entry: int
    statements: tuple[Statement, ...] = field(repr=False)

    @cached_property
    def digits(self) -> dict[int, int]:
        """Each digit that the segment defines, by address. 0x10 is the flag."""
        return digits_by_address(self.statements)


@dataclass(frozen=True)
class AssembledCode:
    """What `assemble` returns."""

    name: str
    entry: int
    model: int  # The first model that has its mnemonics, and the op codes that it opens with.
    memory: int  # The smallest core with its digits, areas, and the addresses that it opens with.
    symbols: dict[str, int] = field(repr=False)
    lengths: dict[str, int] = field(repr=False)  # Of the field that each symbol names.
    statements: tuple[Statement, ...] = field(repr=False)
    segments: tuple[Segment, ...] = field(repr=False)
    warnings: tuple[Diagnostic, ...] = field(repr=False)
    lines: tuple[Line, ...] = field(repr=False, compare=False)
    lines_using: Mapping[str, list[Line]] = field(repr=False, compare=False)
    core_size: int = field(repr=False, compare=False)  # Where addresses wrap as it loads.

    @cached_property
    def digits(self) -> dict[int, int]:
        """Each digit that the source defines, by address; a later one replaces an earlier."""
        return digits_by_address(self.statements)

    @cached_property
    def loaded_digits(self) -> dict[int, int]:
        """The same, without any routines that the program itself reads and relocates."""
        return digits_by_address(s for s in self.statements if not s.is_relocatable)

    def statement_at(self, address: int) -> Statement | None:
        """The statement that a digit of core belongs to."""
        return self._owners[address] if 0 <= address < self.memory else None

    def definition(self, symbol: str) -> Statement:
        """The statement that a symbol labels. Raises KeyError if there is none."""
        return self._definitions[symbol]

    @cached_property
    def _definitions(self) -> dict[str, Statement]:
        return {statement.label: statement for statement in self.statements if statement.label}

    @cached_property
    def _owners(self) -> list[Statement | None]:
        """Where two overlap, digits outrank an area, and code outranks what is planted in it."""
        owners: list[Statement | None] = [None] * self.memory
        loaded = (s for s in self.statements if s.length and not s.is_relocatable)
        for statement in sorted(loaded, key=lambda s: (bool(s.digits), s.moves_counter)):
            start = max(statement.address, 0)
            end = max(min(statement.address + statement.length, self.memory), start)
            owners[start:end] = [statement] * (end - start)
        return owners


def as_columns(digits: bytes) -> str:
    """Digits as card columns: ] is a flagged 0, J to R a flagged 1 to 9, and | a record mark."""
    return digits.decode("ascii").translate(_CARD_TEXT)


def digits_by_address(statements: Iterable[Statement]) -> dict[int, int]:
    digits: dict[int, int] = {}
    for statement in statements:
        digits.update(enumerate(statement.digits, statement.address))
    return digits
