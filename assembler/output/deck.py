"""Writing a program as a self-loading deck, with data cards in IBM's condensed layout."""

from dataclasses import dataclass
from typing import Final

from assembler.assembled import AssembledCode, Segment, as_columns
from assembler.output import exact
from assembler.output.loader import (
    LOW_CORE,
    assembled_loader,
    low_cores,
    refuse_data,
    require_punchable,
)
from cards.code import COLUMNS, FLAG, RECORD_MARK, is_mark
from simulator.isa import TABLES_END

CARD_DIGITS: Final = 60  # The most digits that one data card loads.

_NUMBERED_COLUMNS = 75  # The columns before a card's sequence number.
_BLANKS_COLUMN = 7  # Where the digits of a DNB start.
_KINDS_APART = ("DNB", "DSA")  # Constants that share no card with other kinds.
_PIECE = 50  # A longer constant is punched in pieces of this size. A DSA is cut at each address.


@dataclass
class _DataCard:
    """The digits that one data card loads, and where they go."""

    address: int
    digits: bytes
    kind: str  # "instructions", "constants", or one of _KINDS_APART.
    is_loaded_by_program: bool = False

    def has_room_for(self, other: "_DataCard") -> bool:
        """Return whether the other card's digits can follow these on the same card."""
        return (
            self.address + len(self.digits) == other.address
            and (self.kind, self.is_loaded_by_program) == (other.kind, other.is_loaded_by_program)
            and self.kind != "DNB"
            and not is_mark(self.digits[-1])
            and len(self.digits) + len(other.digits) <= CARD_DIGITS
        )


def make_deck(program: AssembledCode) -> list[str]:
    """Return the deck, as a line of text for each card.

    Each segment has two loader cards, its data cards in source order, and seven closing cards.
    """
    require_punchable(program)
    refuse_data(program, program.data_tape, "paper tape")
    segments, lows = program.segments, low_cores(program, program.segments)
    repairs: tuple[bytes, ...] = ()
    if program.loads_exactly:
        segment, low, repairs = exact.plan(program, exact.CARD_READER)
        segments, lows = (segment,), iter([low])
    loader, cards = assembled_loader(), list[str]()

    def add_numbered(columns: str) -> None:
        number = as_columns(_field(len(cards) % 10_000, 5))
        cards.append(columns.ljust(_NUMBERED_COLUMNS, "0") + number)

    for segment, low in zip(segments, lows, strict=True):
        second, again = loader.symbols["SECOND"], loader.symbols["AGAIN"]
        add_numbered(as_columns(loader.card_loop[:second]))
        add_numbered(as_columns(loader.card_loop[second:]))
        for card in (
            *_data_cards(segment),
            _DataCard(again, loader.end_of_loop[again:], "instructions"),
        ):
            add_numbered(_columns_of(card, program.core_size))
        add_numbered(as_columns(loader.card_closing[: loader.symbols["AT400"]] + low[TABLES_END:]))
        for start in (*range(COLUMNS, TABLES_END, COLUMNS), 0):
            cards.append(as_columns(low[start : start + COLUMNS]))
    return [*program.front_cards, *cards, *map(as_columns, repairs), *program.data_cards]


def data_card(address: int, digit: int, core_size: int) -> str:
    """Return a card in IBM's condensed layout that loads one digit. Its sequence number is 0."""
    card = _DataCard(address, bytes([digit]), "constants")
    return _columns_of(card, core_size) + as_columns(_field(0, 5))


def _data_cards(segment: Segment) -> list[_DataCard]:
    """Divide a segment's digits among data cards, as IBM's processor does."""
    cards: list[_DataCard] = []
    for statement in segment.statements:
        kind = "instructions" if statement.is_instruction else "constants"
        kind = statement.operation if statement.operation in _KINDS_APART else kind
        skipped = 0 if statement.is_loaded_by_program else max(LOW_CORE - statement.address, 0)
        piece = 5 if kind == "DSA" else _PIECE
        for start in range(skipped, len(statement.digits), piece):
            digits = statement.digits[start : start + piece]
            card = _DataCard(
                statement.address + start, digits, kind, statement.is_loaded_by_program
            )
            if cards and cards[-1].has_room_for(card):
                cards[-1].digits += digits
            else:
                cards.append(card)
    return cards


def _columns_of(card: _DataCard, core_size: int) -> str:
    """Return columns 1-75 of a data card.

    IBM leaves column 75 unused. Our loader skips a card that has a 1 there.
    """
    column = _BLANKS_COLUMN if card.kind == "DNB" else 1
    record = card.digits if is_mark(card.digits[-1]) else card.digits + bytes([RECORD_MARK])
    return as_columns(
        (bytes(column - 1) + record).ljust(CARD_DIGITS + 1, b"\0")
        + bytes([card.kind != "instructions"])
        + _field(column, 2)
        + _field(card.address, 5)
        + _field((card.address + len(card.digits)) % core_size, 5)
        + bytes([card.is_loaded_by_program])
    )


def _field(number: int, length: int) -> bytes:
    first, *rest = map(int, f"{number:0{length}}")
    return bytes([first | FLAG, *rest])
