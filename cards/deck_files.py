"""Reads and writes card decks: as text, bitsavers' binary, or the museum's column binary."""

import re
import struct
from collections.abc import Iterable, Sequence
from typing import Final

from cards.code import BY_COLUMN, BY_TEXT, COLUMNS, column_of, holes_of, is_column, rows_of
from cards.errors import MediaError, Remedy, UserError
from cards.text import show_character, split_lines, upper

BINARY_CARD: Final = 2 * COLUMNS  # The bytes that one card takes in either binary format.

COLUMN_BINARY: Final = re.compile(r"^\$COLUMN_BINARY", re.MULTILINE)

# A form feed ends a card, but one that is at the start of a line makes no blank card.
_FORM_FEEDS = re.compile(r"(^|.)\f+\n?", re.MULTILINE)

_STANDARD = {text: text for text in BY_TEXT} | {"‡": "|", "≢": "}", "\t": " ", "\xa0": " "}

#: For each spelling of text decks, a map from its characters to those of the standard spelling.
CARD_SPELLINGS: Final = {
    "standard": _STANDARD,
    "simh381": _STANDARD | dict(zip("\"}_'?^#%&~", '}""@!|=(+0', strict=True)),
    "simh381-wacd": {text: text for text in BY_TEXT if text not in "|!]"}
    | dict(zip("\"}_'?", '}"]|!', strict=True)),
}


def as_card(text: str) -> str:
    """Return text as an 80-column card, or raise an error that says why it cannot be punched."""
    card = upper(text).rstrip(" ").ljust(COLUMNS)
    if len(card) > COLUMNS:
        raise UserError(f"a card has {COLUMNS} columns, and this has {len(card)}")
    if not BY_TEXT.keys() >= set(card):
        for number, column in enumerate(card, 1):
            if not is_column(column):
                raise UserError(f"column {number}: {show_character(column)} cannot be punched")
    return card


def as_deck(cards: Iterable[str]) -> list[str]:
    """Return lines of text as a list of 80-column cards, checking each as `as_card` does."""
    if isinstance(cards, str | bytes):
        raise TypeError("a deck is a list of cards, not one string")
    return list(map(as_card, cards))


def read_text_deck(text: str, name: str, spelling: str = "standard") -> list[str]:
    """Parse a deck that has a line for each card. `name` is the file's name, for errors."""
    if spelling not in CARD_SPELLINGS:
        raise MediaError(
            name, f"cards have no spelling {spelling}: use {', '.join(CARD_SPELLINGS)}"
        )
    known = CARD_SPELLINGS[spelling]
    translation = str.maketrans(known)
    unknown_character = re.compile(f"[^{re.escape(''.join(known))}]")
    if "\f" in text:
        text = _FORM_FEEDS.sub(lambda found: found[1].strip("\f") and found[1] + "\n", text)
    deck = []
    for number, line in enumerate(split_lines(upper(text)), 1):
        if found := unknown_character.search(line, 0, COLUMNS):
            cause = f"{show_character(found[0])} is not a 1620 character"
            error = MediaError(name, cause, f"card {number}, column {found.end()}")
            if found[0] in "_'?" and spelling == "standard":
                error.remedy = Remedy("give-spelling", "simh381-wacd")
            raise error
        if surplus := line[COLUMNS:].strip():
            place = f"card {number}, column {line.index(surplus[0], COLUMNS) + 1}"
            raise MediaError(name, f"a card has only {COLUMNS} columns", place)
        deck.append(line[:COLUMNS].translate(translation).ljust(COLUMNS))
    return deck


def write_text_deck(deck: Iterable[str], name: str = "deck", spelling: str = "standard") -> str:
    """Return a deck as text, with a line for each card and no trailing blanks."""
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
    """Return whether a file's bytes look like whole cards in bitsavers' binary format."""
    return len(data) % BINARY_CARD == 0 and 0 in data and not any(b & 0x0F for b in set(data[::2]))


def read_binary_deck(data: bytes, name: str) -> list[str]:
    """Parse a deck in bitsavers' format: a little-endian word per column, holes in its top bits."""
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
    """Return a deck in bitsavers' binary format."""
    return b"".join(struct.pack(f"<{COLUMNS}H", *(holes_of(c) << 4 for c in card)) for card in deck)


def read_column_binary(text: str, name: str) -> list[str]:
    """Parse a deck in the Computer History Museum's format: two characters for each column."""
    deck, is_among_cards = [], False
    for number, line in enumerate(split_lines(text), 1):
        line = line.rstrip(" \t")
        if line.startswith(("$COLUMN_BINARY", "$END_OF")):  # Notes may come before and after.
            is_among_cards = line.startswith("$COLUMN_BINARY")
        is_card = is_among_cards or re.fullmatch(f"[\x40-\x7f]{{{BINARY_CARD}}}", line)
        if not (line and is_card) or line.startswith("$"):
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
    """Return a deck in the Computer History Museum's column-binary format."""
    return "$COLUMN_BINARY\n" + continue_column_binary(deck, 0)


def continue_column_binary(deck: Sequence[str], cards_before: int) -> str:
    """Return the end of a column-binary file: these cards, and a trailer that counts all."""
    lines = (
        "".join(chr(0x40 | half) for column in card for half in divmod(holes_of(column), 64))
        for card in deck
    )
    return "\n".join([*lines, f"$NUMBER_OF_CARDS {cards_before + len(deck)}", "$END_OF FILE\n"])
