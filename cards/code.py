"""The character code: what each character is in core, on a card and on paper tape.

A core position is one byte: four value bits, and `FLAG`. A card is a string of 80 characters
in the standard spelling, which is the first column of `CHARACTERS`. A tape has a byte per frame.
"""

from typing import Final, NamedTuple

FLAG: Final = 0x10
VALUE: Final = 0x0F
RECORD_MARK: Final = 0x0A
NUMERIC_BLANK: Final = 0x0C
GROUP_MARK: Final = 0x0F

COLUMNS: Final = 80
ROWS: Final = (12, 11, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)  # Top to bottom; row 12 is the high bit.

END_OF_LINE: Final = 0x80
TAPE_FEED: Final = 0x7F
_CHECK_CHANNEL = 0x10

# A column whose holes are no 1620 character is kept as the private-use character whose code is
# this number plus the holes.
_UNKNOWN_HOLES = 0xE000


class Character(NamedTuple):
    """One 1620 character: its text, its digits in core, its card holes and its tape frame."""

    text: str
    pair: int  # What an alphameric read stores: 0x41 is the digits 4 and 1.
    digit: int  # What a numeric read stores.
    holes: int
    frame: int


def is_mark(digit: int) -> bool:
    """Return whether a digit ends a record. The 1620 looks only at the 8 and 2 bits."""
    return digit & RECORD_MARK == RECORD_MARK


def _holes(*rows: int) -> int:
    return sum(0x800 >> ROWS.index(row) for row in rows)


def _frame(channels: int) -> int:
    """Add the check channel where it is needed to make the count of holes odd."""
    return channels if channels.bit_count() % 2 else channels | _CHECK_CHANNEL


def _series(
    texts: str, first_pair: int, flag: int, zone_rows: tuple[int, ...], zone_channels: int
) -> list[Character]:
    """Return a run of characters that share a zone and have consecutive digits, such as A to I."""
    first = first_pair & VALUE
    return [
        Character(
            text, first_pair - first + n, flag | n, _holes(*zone_rows, n), _frame(zone_channels | n)
        )
        for n, text in enumerate(texts, first)
    ]


CHARACTERS: Final = (
    Character(" ", 0x00, 0x00, _holes(), 0x10),
    Character(".", 0x03, 0x0B, _holes(12, 3, 8), 0x6B),
    Character(")", 0x04, 0x0C, _holes(12, 4, 8), 0x7C),
    Character("+", 0x10, 0x00, _holes(12), 0x70),
    Character("$", 0x13, 0x1B, _holes(11, 3, 8), 0x5B),
    Character("*", 0x14, 0x1C, _holes(11, 4, 8), 0x4C),
    Character("-", 0x20, 0x10, _holes(11), 0x40),
    Character("/", 0x21, 0x01, _holes(0, 1), 0x31),
    Character(",", 0x23, 0x0B, _holes(0, 3, 8), 0x3B),
    Character("(", 0x24, 0x0C, _holes(0, 4, 8), 0x2C),
    Character("=", 0x33, 0x0B, _holes(3, 8), 0x0B),
    Character("@", 0x34, 0x0C, _holes(4, 8), 0x1C),
    *_series("ABCDEFGHI", 0x41, 0, (12,), 0x60),
    Character("]", 0x50, 0x10, _holes(11, 0), 0x40),  # On tape, a flagged zero is a minus sign.
    *_series("JKLMNOPQR", 0x51, FLAG, (11,), 0x40),
    *_series("STUVWXYZ", 0x62, 0, (0,), 0x20),
    Character("0", 0x70, 0x00, _holes(0), 0x20),
    *_series("123456789", 0x71, 0, (), 0x00),
    Character("|", 0x0A, 0x0A, _holes(0, 2, 8), 0x2A),
    Character("!", 0x5A, 0x1A, _holes(11, 2, 8), 0x4A),
    Character("}", 0x0F, 0x0F, _holes(0, 7, 8), 0x2F),
    Character('"', 0x5F, 0x1F, _holes(12, 7, 8), 0x4F),
)
BY_TEXT: Final = {character.text: character for character in CHARACTERS}
BY_PAIR: Final = {character.pair: character for character in CHARACTERS}
_BY_HOLES = {character.holes: character for character in CHARACTERS}

#: The character that the card reader reads from each column. It also accepts three patterns of
#: holes that the punch never makes.
BY_COLUMN: Final = BY_TEXT | {
    chr(_UNKNOWN_HOLES + _holes(*rows)): BY_TEXT[text]
    for rows, text in (((12, 0), "0"), ((12, 2, 8), "!"), ((11, 7, 8), '"'))
}

#: The character that the tape reader reads from each frame. Unlike on cards, + is a flagged 0.
BY_FRAME: Final = {character.frame: character for character in CHARACTERS} | {
    0x40: BY_TEXT["-"],
    0x5D: BY_TEXT["]"],
    0x7A: BY_TEXT["!"],
    0x70: BY_TEXT["+"]._replace(digit=FLAG),
    0x3E: Character("^", 0x26, 0x0E, 0, 0x3E),
}

#: The character that a numeric read turns into each digit. No card holds D or E.
BY_DIGIT: Final = {BY_TEXT[text].digit: BY_TEXT[text] for text in '0123456789]JKLMNOPQR|!=$@*}"'}


def holes_of(column: str) -> int:
    """Return the holes of one card column as twelve bits, with row 12 highest."""
    return BY_TEXT[column].holes if column in BY_TEXT else ord(column) - _UNKNOWN_HOLES


def column_of(holes: int) -> str:
    """Return the character that stands for a column with these holes, even if they are invalid."""
    return _BY_HOLES[holes].text if holes in _BY_HOLES else chr(_UNKNOWN_HOLES + holes)


def is_column(text: str) -> bool:
    """Return whether a character stands for a card column, valid or not."""
    return text in BY_TEXT or 0 <= ord(text) - _UNKNOWN_HOLES < 0x1000


def rows_of(column: str) -> list[int]:
    """Return the rows that are punched in one card column, from the top."""
    return [row for row in ROWS if holes_of(column) & _holes(row)]
