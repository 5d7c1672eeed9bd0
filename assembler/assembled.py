"""What the two passes produce, as plain data: digits, symbols and the statements they came from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from assembler.diagnostics import Diagnostic
from assembler.parse.control_cards import ControlCards
from assembler.parse.macro_table import MACROS
from assembler.parse.operations import INSTRUCTIONS
from assembler.parse.source import Card, Line
from cards.code import BY_DIGIT

_CARD_TEXT = {digit: character.text for digit, character in BY_DIGIT.items()}


class Relocation(Enum):
    """How Monitor's loader changes a statement's digits when it moves a relocatable program."""

    NONE = auto()  # They load as they are.
    INSTRUCTIONS = auto()  # A flag on an instruction's digit 0 moves P, and one on digit 1 moves Q.
    ADDRESSES = auto()  # The statement's `relocated_fields` move.


@dataclass(frozen=True, slots=True)
class Statement:
    """One line of source that is not a comment, with the address and digits that it was given."""

    file: str
    line: int
    text: str
    label: str  # As it is spelled in `Program.symbols`; empty if the statement defines none.
    operation: str
    address: int  # Its first digit. If it has no length: its label's value, or its operand's.
    length: int
    digits: bytes  # What it loads. Empty for an area.
    #: Its fields, and the columns that they start in.
    card: Card = field(repr=False, compare=False)
    #: Whether it takes room in sequence, and is not placed by an address operand.
    moves_counter: bool = field(repr=False, compare=False)
    #: Whether it is in a routine that the loader skips, for the program to read and relocate.
    is_loaded_by_program: bool = field(repr=False, compare=False)
    #: Whether `address` stays where it is when Monitor loads the program. Only a relocatable
    #: assembly has statements that move. For a TCD or the DEND, the address is the entry.
    is_absolute: bool = field(default=True, repr=False, compare=False)
    #: NONE throughout an absolute assembly.
    relocation: Relocation = field(default=Relocation.NONE, repr=False, compare=False)
    #: Where each five-digit address that moves starts in `digits`, apart from any P and Q.
    #: A macro has INSTRUCTIONS in its first 24 digits, and may have such addresses from digit 19.
    relocated_fields: tuple[int, ...] = field(default=(), repr=False, compare=False)
    #: Whether a relocatable program puts it at an absolute address, or at a negative one, as it
    #: does the header of a FORTRAN subroutine. Its digits are then not among the program's.
    is_outside_program: bool = field(default=False, repr=False, compare=False)
    #: Whether it is in one of the routines that the assembler adds for macros to call.
    is_subroutine: bool = field(default=False, repr=False, compare=False)

    @property
    def is_in_place(self) -> bool:
        """Whether `address` is its place among the digits of the program as that is loaded."""
        return not (self.is_loaded_by_program or self.is_outside_program)

    @property
    def is_instruction(self) -> bool:
        """Whether the statement is a machine instruction, or a macro that stands for some."""
        return self.operation in INSTRUCTIONS

    @property
    def is_macro(self) -> bool:
        """Whether the statement calls a subroutine, which returns to the next even address."""
        return self.operation in MACROS


@dataclass(frozen=True)
class Segment:
    """One overlay: the statements up to a TCD or the DEND, which load and then run from `entry`."""

    entry: int
    statements: tuple[Statement, ...] = field(repr=False)

    @cached_property
    def digits(self) -> dict[int, int]:
        """Each digit that the segment defines, by address. 0x10 is the flag."""
        return digits_by_address(self.statements)


@dataclass(frozen=True)
class AssembledCode:
    """The digits, symbols and statements of a source. `Program` adds the ways to write them."""

    name: str
    entry: int
    model: int  # The earliest model that can run it, as far as the source shows.
    memory: int  # The smallest core that it fits in, as far as the source shows.
    symbols: dict[str, int] = field(repr=False)
    lengths: dict[str, int] = field(repr=False)  # Of the field that each symbol names.
    statements: tuple[Statement, ...] = field(repr=False)
    segments: tuple[Segment, ...] = field(repr=False)
    warnings: tuple[Diagnostic, ...] = field(repr=False)
    #: The lines that were read, comments too, with the patch merged in.
    lines: tuple[Line, ...] = field(repr=False, compare=False)
    #: For each symbol, the lines whose operands use it.
    lines_using: Mapping[str, list[Line]] = field(repr=False, compare=False)
    core_size: int = field(repr=False, compare=False)  # Loading wraps around at this address.
    #: What its job card and control cards ask for.
    control: ControlCards = field(default_factory=ControlCards, repr=False)
    relocatable_symbols: frozenset[str] = field(default=frozenset(), repr=False)
    end: int = field(default=0, repr=False)  # The location counter at its highest, made even.
    #: Whether its deck or tape must leave no halt, and no other digit of the loader, in core.
    loads_exactly: bool = field(default=False, repr=False)
    #: Cards that run before the loader, and end by doing what LOAD does.
    front_cards: tuple[str, ...] = field(default=(), repr=False)
    #: The cards, or the frames of tape, that follow the program for it to read.
    data_cards: tuple[str, ...] = field(default=(), repr=False)
    data_tape: bytes = field(default=b"", repr=False)

    @property
    def mantissa_length(self) -> int:
        """The number of digits in the mantissa of each floating number that a macro works on."""
        return self.control.mantissa_length

    @cached_property
    def digits(self) -> dict[int, int]:
        """Each digit that the source defines, by address; a later one replaces an earlier.

        A relocatable program's constants at absolute or negative addresses are left out.
        """
        return digits_by_address(self.statements)

    @cached_property
    def loaded_digits(self) -> dict[int, int]:
        """The digits that the loader stores: all but those of relocatable routines."""
        return digits_by_address(s for s in self.statements if not s.is_loaded_by_program)

    def statement_at(self, address: int) -> Statement | None:
        """Return the statement that a digit of core belongs to, if any."""
        return self._owners[address] if 0 <= address < self.memory else None

    def definition(self, symbol: str) -> Statement:
        """Return the statement that a symbol labels. Raise KeyError if there is none."""
        return self._definitions[symbol]

    @cached_property
    def _definitions(self) -> dict[str, Statement]:
        return {statement.label: statement for statement in self.statements if statement.label}

    @cached_property
    def _owners(self) -> list[Statement | None]:
        """The statement that owns each address.

        Where two overlap, one with digits wins over an area. Then one placed in sequence wins over
        one placed by an address operand.
        """
        owners: list[Statement | None] = [None] * self.memory
        loaded = (s for s in self.statements if s.length and s.is_in_place)
        for statement in sorted(loaded, key=lambda s: (bool(s.digits), s.moves_counter)):
            start = max(statement.address, 0)
            end = max(min(statement.address + statement.length, self.memory), start)
            owners[start:end] = [statement] * (end - start)
        return owners


def as_columns(digits: bytes) -> str:
    """Spell digits as on a card: ] is a flagged 0, J to R a flagged 1 to 9, | a record mark."""
    return digits.decode("ascii").translate(_CARD_TEXT)


def digits_by_address(statements: Iterable[Statement]) -> dict[int, int]:
    """Return the digits of these statements by address. A later digit replaces an earlier one."""
    digits: dict[int, int] = {}
    for statement in statements:
        if not statement.is_outside_program:
            digits.update(enumerate(statement.digits, statement.address))
    return digits
