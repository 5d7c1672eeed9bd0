"""Decks of cards: as text, as bitsavers' binary, and as the museum's column binary."""

import re
import struct
from collections.abc import Iterable, Sequence
from typing import Final

from cards.code import BY_COLUMN, BY_TEXT, COLUMNS, column_of, holes_of, is_column, rows_of
from cards.errors import MediaError, UserError
from cards.text import show_character, split_lines, upper

BINARY_CARD: Final = 2 * COLUMNS

_STANDARD = {text: text for text in BY_TEXT} | {"‡": "|", "≢": "}", "\t": " "}

#: For each way of spelling cards, what its characters are in the standard one.
CARD_SPELLINGS: Final = {
    "standard": _STANDARD,
    "simh381": _STANDARD | dict(zip("\"}_'?^#%&~", '}""@!|=(+0', strict=True)),
    "simh381-wacd": {text: text for text in BY_TEXT if text not in "|!]"}
    | dict(zip("\"}_'?", '}"]|!', strict=True)),
}


def as_card(text: str) -> str:
    """Pad text to a card, or say which column cannot be punched."""
    card = upper(text).rstrip(" ").ljust(COLUMNS)
    if len(card) > COLUMNS:
        raise UserError(f"a card has {COLUMNS} columns, and this has {len(card)}")
    if not BY_TEXT.keys() >= set(card):
        for number, column in enumerate(card, 1):
            if not is_column(column):
                raise UserError(f"column {number}: {show_character(column)} cannot be punched")
    return card


def as_deck(cards: Iterable[str]) -> list[str]:
    if isinstance(cards, str | bytes):
        raise TypeError("a deck is a list of cards, not one string")
    return list(map(as_card, cards))


def read_text_deck(text: str, name: str, spelling: str = "standard") -> list[str]:
    if spelling not in CARD_SPELLINGS:
        raise MediaError(
            name, f"cards have no spelling {spelling}: use {', '.join(CARD_SPELLINGS)}"
        )
    known = CARD_SPELLINGS[spelling]
    translation = str.maketrans(known)
    stranger = re.compile(f"[^{re.escape(''.join(known))}]")
    deck = []
    for number, line in enumerate(split_lines(upper(text)), 1):
        if found := stranger.search(line, 0, COLUMNS):
            cause = f"{show_character(found[0])} is not a 1620 character"
            if found[0] in "_'?" and spelling == "standard":
                cause += " (if SIMH 3.8.1 punched this deck, use --spelling simh381-wacd)"
            raise MediaError(name, cause, f"card {number}, column {found.end()}")
        if surplus := line[COLUMNS:].strip():
            place = f"card {number}, column {line.index(surplus[0], COLUMNS) + 1}"
            raise MediaError(name, f"a card has only {COLUMNS} columns", place)
        deck.append(line[:COLUMNS].translate(translation).ljust(COLUMNS))
    return deck


def write_text_deck(deck: Iterable[str], name: str = "deck", spelling: str = "standard") -> str:
    spelled = {standard: text for text, standard in reversed(CARD_SPELLINGS[spelling].items())}
    lines = []
    for number, card in enumerate(deck, 1):
        for position, column in enumerate(card, 1):
            if column not in BY_COLUMN:
                holes = "-".join(map(str, rows_of(column)))
                cause = f"the holes {holes} have no character; only a binary format can keep them"
                raise MediaError(name, cause, f"card {number}, column {position}")
        lines.append("".join(spelled[BY_COLUMN[column].text] for column in card).rstrip() + "\n")
    return "".join(lines)


def is_binary_deck(data: bytes) -> bool:
    return len(data) % BINARY_CARD == 0 and 0 in data and not any(b & 0x0F for b in set(data[::2]))


def read_binary_deck(data: bytes, name: str) -> list[str]:
    if len(data) % BINARY_CARD:
        cause = f"a binary card has {BINARY_CARD} bytes, and this has {len(data) % BINARY_CARD}"
        raise MediaError(name, cause, f"card {len(data) // BINARY_CARD + 1}")
    if stray := [byte for byte in set(data[::2]) if byte & 0x0F]:
        card, column = divmod(min(map(data[::2].index, stray)), COLUMNS)
        cause = "a bit is set that stands for no row, so this is damaged or is not binary cards"
        raise MediaError(name, cause, f"card {card + 1}, column {column + 1}")
    cards = struct.iter_unpack(f"<{COLUMNS}H", data)
    return ["".join([column_of(word >> 4) for word in card]) for card in cards]


def write_binary_deck(deck: Iterable[str]) -> bytes:
    return b"".join(struct.pack(f"<{COLUMNS}H", *(holes_of(c) << 4 for c in card)) for card in deck)


def read_column_binary(text: str, name: str) -> list[str]:
    deck = []
    for number, line in enumerate(split_lines(text), 1):
        line = line.rstrip(" \t")
        if not line or line.startswith("$"):
            continue
        if found := re.search("[^\x40-\x7f]", line):
            cause = f"{show_character(found[0])} is not column binary"
            raise MediaError(name, cause, f"line {number}, column {found.end()}")
        if len(line) != BINARY_CARD:
            cause = f"a card takes {BINARY_CARD} characters, and this has {len(line)}"
            raise MediaError(name, cause, f"line {number}")
        halves = [ord(character) & 0x3F for character in line]
        columns = zip(halves[::2], halves[1::2], strict=True)
        deck.append("".join(column_of(top << 6 | bottom) for top, bottom in columns))
    return deck


def write_column_binary(deck: Sequence[str]) -> str:
    lines = (
        "".join(chr(0x40 | half) for column in card for half in divmod(holes_of(column), 64))
        for card in deck
    )
    return "\n".join(["$COLUMN_BINARY", *lines, f"$NUMBER_OF_CARDS {len(deck)}", "$END_OF FILE\n"])
