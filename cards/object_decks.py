"""The object decks of Monitor I, which have no loader of their own: reading and punching them.

Columns 1-5 of a card hold an address, 6-75 hold items, and 76-80 hold the card's number. An item is
a code, a length and digits. Its code has a flag if its address is absolute. Between items, a record
mark gives a new address, and a flagged record mark ends the card.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Final

from cards.code import (
    BY_COLUMN,
    BY_DIGIT,
    BY_PAIR,
    COLUMNS,
    FLAG,
    NUMERIC_BLANK,
    RECORD_MARK,
    VALUE,
    is_mark,
)
from cards.errors import MediaError

#: Where Monitor puts a relocatable program, unless it is told otherwise.
LOAD_ADDRESS: Final = 2402
ADDRESS_DIGITS: Final = 5
#: The first digits of a program that needs IBM's SPS subroutines.
SUBROUTINES_HEADER: Final = "514842"

_ITEMS_END = 75  # The number of columns before the card's number.
_ITEM_HEAD = 3  # The code and the length.
_MOST_BLANKS = 50  # In one item that we punch.
_CUT_BRANCHES = (2, 7)  # FORTRAN's compiler may end an item with just these digits of a BB or a B.
_LAST_CARD = "R9999"
_END_OF_CARD = FLAG | RECORD_MARK
_FORTRAN_HEADER = "987898"
_HEADER_DIGITS = 67


class ItemCode(IntEnum):
    """What an item tells the loader to do. The value is the digit on the card."""

    RUN = 0  # Branch to the item's address, as TCD asks.
    INSTRUCTIONS = 1  # A flag on an instruction's digit 0 relocates its P, and on digit 1 its Q.
    DIGITS = 2
    ADDRESSES = 3  # Each is relocated.
    BLANKS = 4
    END = 6  # The item's address is the first one that the program leaves free.


#: The digits of each instruction or address, which must stay together in one item.
UNIT_LENGTHS: Final = {ItemCode.INSTRUCTIONS: 12, ItemCode.ADDRESSES: ADDRESS_DIGITS}


@dataclass(frozen=True)
class Item:
    """Some digits and their address, or an order to the loader."""

    code: ItemCode
    address: int
    is_absolute: bool
    digits: bytes = b""

    @property
    def end(self) -> int:
        """The address after its last digit."""
        return self.address + len(self.digits)

    def units(self) -> Iterator["Item"]:
        """Yield each of its instructions or addresses as an item; any other item stays whole."""
        length = UNIT_LENGTHS.get(self.code)
        if length is None:
            yield self
            return
        for at in range(0, len(self.digits), length):
            yield replace(self, address=self.address + at, digits=self.digits[at : at + length])

    def relocated_fields(self) -> Iterator[int]:
        """Yield the offset of the first digit of each address that the loader relocates."""
        for unit in self.units():
            offset = unit.address - self.address
            if self.code is ItemCode.ADDRESSES:
                yield offset
            elif self.code is ItemCode.INSTRUCTIONS:
                whole = [at for at in (2, 7) if at + ADDRESS_DIGITS <= len(unit.digits)]
                yield from (offset + at for n, at in enumerate(whole) if unit.digits[n] & FLAG)

    def digits_at(self, load_address: int) -> bytes:
        """Its digits once they are relocated."""
        digits = bytearray(self.digits)
        for first in self.relocated_fields():
            add_to_address(digits, first, load_address)
        return bytes(digits)


def add_to_address(digits: bytearray, start: int, amount: int) -> None:
    """Add to an address's magnitude as the loader does: flags stay, and one inside ends the sum."""
    units = start + ADDRESS_DIGITS - 1
    for at in range(units, start - 1, -1):
        amount, value = divmod(amount + (digits[at] & VALUE), 10)
        digits[at] = digits[at] & FLAG | value
        if digits[at] & FLAG and at != units:
            return


@dataclass(frozen=True)
class ObjectDeck:
    """The items of an object deck, in the order in which they load. The last is the END item."""

    items: tuple[Item, ...]

    @property
    def is_relocatable(self) -> bool:
        """Whether Monitor chooses where the program goes."""
        return not self.items[-1].is_absolute

    @property
    def header(self) -> bytes:
        """The digits of a first card that describes the program to Monitor, if there is one."""
        first = self.items[0].digits
        is_marked = _figures(first).startswith((_FORTRAN_HEADER, SUBROUTINES_HEADER))
        return first if is_marked and len(first) == _HEADER_DIGITS else b""

    @property
    def needs_subroutines(self) -> bool:
        """Whether Monitor must load IBM's SPS subroutines with the program."""
        return _figures(self.header).startswith(SUBROUTINES_HEADER)

    @property
    def is_fortran(self) -> bool:
        """Whether it is a FORTRAN program or subprogram, which needs FORTRAN's own routines."""
        return _figures(self.header).startswith(_FORTRAN_HEADER)

    @property
    def subprogram_name(self) -> str:
        """The name that FORTRAN calls it by, if it is a FORTRAN subprogram."""
        if not self.is_fortran:
            return ""
        pairs = bytes.fromhex(_figures(self.header)[6:18])
        return "".join(BY_PAIR[pair].text for pair in pairs if pair in BY_PAIR).strip()

    @property
    def program_items(self) -> list[Item]:
        """The items that hold the program: no header, and nothing absolute if it is relocatable."""
        items = self.items[1:] if self.header else self.items
        return [
            item
            for item in items
            if item.digits and item.address >= 0 and item.is_absolute != self.is_relocatable
        ]

    def loads(self, load_address: int = LOAD_ADDRESS) -> list[tuple[dict[int, int], int]]:
        """For each overlay, its digits by address, and the address of its RUN or END item."""
        loads, digits = [], dict[int, int]()
        for item in self.items:
            address = item.address if item.is_absolute else item.address + load_address
            digits.update(enumerate(item.digits_at(load_address), address))
            if item.code in (ItemCode.RUN, ItemCode.END):
                loads.append((digits, address))
                digits = {}
        return loads

    def cards(self) -> list[str]:
        """The deck, as a line of text for each card."""
        texts = [
            "".join(BY_DIGIT[digit].text for digit in card)
            for card in _punch(_join_adjacent(self.items))
        ]
        return [
            text.ljust(_ITEMS_END, "0") + "".join(BY_DIGIT[d].text for d in _field(number))
            for number, text in enumerate([*texts, _LAST_CARD + "|"], 1)
        ]


# Reading.


def is_object_card(card: str) -> bool:
    """Whether a card has a flagged address, the code of an item, and a flagged card number."""
    pattern = r"[\]J-R-]\d{3}[\dJ-R\]-][0-46K-MO\]-][\]J-P-].{68}[\]-]\d{4}"
    return bool(re.fullmatch(pattern, card))


def object_cards(cards: Sequence[str]) -> range:
    """The indexes of the first object deck among these cards; none if there is no such deck."""
    first = next((n for n, card in enumerate(cards) if is_object_card(card)), len(cards))
    ends = (n + 1 for n in range(first, len(cards)) if cards[n].startswith(_LAST_CARD))
    return range(first, next(ends, len(cards)))


def read_object_deck(cards: Sequence[str], name: str) -> ObjectDeck:
    """Decode the object deck among these cards. Raise MediaError where it is damaged."""
    items: list[Item] = []
    indexes = [index for index in object_cards(cards) if cards[index].strip()]
    for number, index in enumerate(indexes, 1):
        reader = _CardReader(cards[index], name, index + 1)
        reader.check_number(number)
        if not cards[index].startswith(_LAST_CARD):
            items += reader.items()
        elif items and items[-1].code is ItemCode.END:
            return ObjectDeck(tuple(items))
        else:
            raise reader.error(0, "this is the last card, but no item has ended the program")
    raise MediaError(name, "it is cut short: its last card, which begins R9999, is missing")


class _CardReader:
    """Takes the fields of one card, from left to right."""

    def __init__(self, card: str, name: str, number: int) -> None:
        self._name, self._number, self._at = name, number, 0
        for at, column in enumerate(card):
            if column not in BY_COLUMN:
                raise self.error(at, "these holes are no character")
        self._digits = bytes(BY_COLUMN[column].digit for column in card.ljust(COLUMNS))

    def error(self, index: int, cause: str) -> MediaError:
        """The error for a column, whose index counts from 0."""
        return MediaError(self._name, cause, f"card {self._number}, column {index + 1}")

    def check_number(self, wanted: int) -> None:
        """Refuse a card that is out of sequence, as Monitor does."""
        if (found := _figures(self._digits[_ITEMS_END:])) != f"{wanted:05}":
            cause = f"this card is numbered {found}, where {wanted:05} must come"
            raise self.error(_ITEMS_END, f"{cause}: a card is missing, repeated or out of order")

    def items(self) -> Iterator[Item]:
        """Yield the card's items."""
        address = self._address()
        while self._at < _ITEMS_END and (digit := self._take(1)[0]) != _END_OF_CARD:
            if digit == RECORD_MARK:
                address = self._address()
                continue
            if digit & VALUE not in tuple(ItemCode):
                raise self.error(self._at - 1, f"no item has the code {BY_DIGIT[digit].text}")
            code, is_absolute = ItemCode(digit & VALUE), bool(digit & FLAG)
            if code in (ItemCode.RUN, ItemCode.END):
                yield Item(code, self._address() if code is ItemCode.RUN else address, is_absolute)
                return
            item = Item(code, address, is_absolute, self._content(code))
            address = item.end
            yield item

    def _content(self, code: ItemCode) -> bytes:
        start, length = self._at, self._figure(2, "an item's length")
        unit = UNIT_LENGTHS.get(code, 1)
        if length % unit and not (code is ItemCode.INSTRUCTIONS and length % unit in _CUT_BRANCHES):
            cause = f"{code.name.lower()} have {unit} digits each, and this item has {length}"
            raise self.error(start, cause)
        return bytes([NUMERIC_BLANK]) * length if code is ItemCode.BLANKS else self._take(length)

    def _address(self) -> int:
        value = self._figure(ADDRESS_DIGITS, "an address")
        return -value if self._digits[self._at - 1] & FLAG else value

    def _figure(self, length: int, what: str) -> int:
        start, digits = self._at, self._take(length)
        if not (digits[0] & FLAG and _figures(digits).isdigit()):
            raise self.error(start, f"{what} must be here: {length} digits, the first with a flag")
        return int(_figures(digits))

    def _take(self, length: int) -> bytes:
        if self._at + length > _ITEMS_END:
            raise self.error(self._at, f"{length} digits from here would pass column {_ITEMS_END}")
        self._at += length
        return self._digits[self._at - length : self._at]


def _figures(digits: bytes) -> str:
    """Digits as text, without their flags. A mark or a blank is a letter."""
    return "".join(f"{digit & VALUE:X}" for digit in digits)


# Punching.


def _join_adjacent(items: Iterable[Item]) -> list[Item]:
    """The items, with each joined to the one before it if that is of its kind and ends there."""
    joined: list[Item] = []
    for item in items:
        last = joined[-1] if joined else None
        kind = (item.code, item.is_absolute, item.address)
        if last and item.digits and (last.code, last.is_absolute, last.end) == kind:
            joined[-1] = replace(last, digits=last.digits + item.digits)
        else:
            joined.append(item)
    return joined


def _punch(items: Iterable[Item]) -> list[bytearray]:
    """Lay items out on cards, and return the digits of each card as far as it is used."""
    cards: list[bytearray] = []
    next_address: int | None = None  # None if the last card can take no more.

    def end_card() -> None:
        if next_address is not None and len(cards[-1]) < _ITEMS_END:
            cards[-1].append(_END_OF_CARD)

    for item in items:
        code = bytes([item.code | (FLAG if item.is_absolute else 0)])
        if item.code in (ItemCode.RUN, ItemCode.END):
            end_card()
            if item.code is ItemCode.RUN:
                card = _field(0) + code + _field(item.address)
            else:
                card = _field(item.address) + code + _field(0, 2)
            cards.append(bytearray([*card, RECORD_MARK]))
            next_address = None
        address, digits = item.address, item.digits
        while digits:
            move = b"" if address == next_address else bytes([RECORD_MARK]) + _field(address)
            used = _ITEMS_END if next_address is None else len(cards[-1]) + len(move)
            if length := _length_that_fits(item.code, digits, _ITEMS_END - used - _ITEM_HEAD):
                content = b"" if item.code is ItemCode.BLANKS else digits[:length]
                cards[-1] += move + code + _field(length, 2) + content
                address, digits = address + length, digits[length:]
            else:
                end_card()
                cards.append(bytearray(_field(address)))
            next_address = address
    return cards


def _length_that_fits(code: ItemCode, digits: bytes, room: int) -> int:
    """How many of these digits one item can hold in so many columns."""
    if room <= 0:
        return 0
    if code is ItemCode.BLANKS:
        return min(len(digits), _MOST_BLANKS)
    # The loader moves an item as a record, so a mark must be its last digit.
    marks = (n for n, digit in enumerate(digits[:room], 1) if is_mark(digit))
    length = next(marks, room) if code is ItemCode.DIGITS else room - room % UNIT_LENGTHS[code]
    return min(len(digits), length)


def _field(number: int, length: int = ADDRESS_DIGITS) -> bytes:
    digits = bytearray(map(int, f"{abs(number):0{length}}"))
    digits[0] |= FLAG
    if number < 0:
        digits[-1] |= FLAG
    return bytes(digits)
