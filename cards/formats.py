"""The table of file formats: detecting a file's format, and reading or writing any of them."""

import re
from collections.abc import Callable, Container
from pathlib import PurePath
from typing import Any, Final, NamedTuple

from cards import deck_files, image_files, tape_files
from cards.errors import MediaError
from cards.media import CoreImage, Deck, Medium, Paper, Tape
from cards.text import decode_text, is_wide_text

SPELLINGS: Final = tuple(deck_files.CARD_SPELLINGS | tape_files.TAPE_SPELLINGS)
TEXT_LEADER: Final = "________"


class Format(NamedTuple):
    """One way of keeping a medium in a file."""

    medium: type[Medium]
    #: The ends of file names that choose it for a new file. An old file is known by its content.
    extensions: tuple[str, ...]
    #: Given a file's bytes, its name and a spelling, this returns the medium.
    read: Callable[[bytes, str, str], Medium]
    #: Given the medium, a file's name and a spelling, this returns the bytes.
    write: Callable[[Any, str, str], bytes]
    spellings: Container[str] = SPELLINGS


#: Every format by its name. The first for each medium is the one that a new file gets by default.
FORMATS: Final = {
    "cards": Format(
        Deck,
        (),
        lambda data, name, spelling: Deck(
            deck_files.read_text_deck(decode_text(data, name), name, spelling)
        ),
        lambda deck, name, spelling: deck_files.write_text_deck(
            deck.cards, name, spelling
        ).encode(),
        deck_files.CARD_SPELLINGS,
    ),
    "binary-cards": Format(
        Deck,
        (".crd",),
        lambda data, name, _: Deck(deck_files.read_binary_deck(data, name)),
        lambda deck, *_: deck_files.write_binary_deck(deck.cards),
    ),
    "column-binary": Format(
        Deck,
        (".cb",),
        lambda data, name, _: Deck(deck_files.read_column_binary(decode_text(data, name), name)),
        lambda deck, *_: deck_files.write_column_binary(deck.cards).encode(),
    ),
    "tape": Format(
        Tape,
        (".pt",),
        lambda data, *_: Tape(tape_files.read_binary_tape(data)),
        lambda tape, *_: tape.frames,
    ),
    "ascii-tape": Format(
        Tape,
        (".pt.txt",),
        lambda data, name, spelling: Tape(
            tape_files.read_text_tape(decode_text(data, name), name, spelling)
        ),
        lambda tape, name, spelling: tape_files.write_text_tape(
            tape.frames, name, spelling
        ).encode(),
        tape_files.TAPE_SPELLINGS,
    ),
    "core": Format(
        CoreImage,
        (".cmem",),
        lambda data, name, _: image_files.read_core_image(decode_text(data, name), name),
        lambda image, *_: image_files.write_core_image(image).encode(),
    ),
    "text": Format(
        Paper,
        (),
        lambda data, name, _: Paper(decode_text(data, name)),
        lambda paper, *_: paper.text.encode(),
    ),
}


def formats_of(*media: type[Medium]) -> tuple[str, ...]:
    """The names of the formats that can hold any of these kinds of medium."""
    return tuple(name for name, form in FORMATS.items() if form.medium in media)


#: The formats that can hold a program.
PROGRAM_FORMATS: Final = formats_of(Deck, Tape, CoreImage)

_PLAIN_TEXT_FORMATS: dict[type[Medium], str] = {Deck: "cards", Tape: "ascii-tape", Paper: "text"}


def format_by_name(name: str, default: str = "cards") -> str:
    """The format that a file's name asks for; `default` if it asks for none."""
    lower = PurePath(name).name.lower()
    return next((key for key, form in FORMATS.items() if lower.endswith(form.extensions)), default)


def format_for(medium: type[Medium], name: str) -> str:
    """The format for a new file of this medium: as its name asks, if that format can hold it."""
    named, suitable = format_by_name(name, ""), formats_of(medium)
    return named if named in suitable else suitable[0]


def detect_format(data: bytes, name: str, text_is: type[Medium] | None = None) -> str:
    """The name of a file's format, detected from its content.

    Plain text could be cards or tape. It is `text_is`, if that is given. Otherwise it is tape only
    if the file's name or a leader says so.
    """
    could_be_cards = not is_wide_text(data)
    if could_be_cards and deck_files.is_binary_deck(data):
        return "binary-cards"
    if tape_files.is_binary_tape(data):
        return "tape"
    if could_be_cards and deck_files.is_binary_deck(data[: deck_files.BINARY_CARD]):
        return "binary-cards"  # Cut short or damaged, as reading it will say.
    text = decode_text(data, name)
    if re.search(r"^\$COLUMN_BINARY", text, re.MULTILINE):
        return "column-binary"
    if image_files.DATA_LINE.search(text):
        return "core"
    if text_is in _PLAIN_TEXT_FORMATS:
        return _PLAIN_TEXT_FORMATS[text_is]
    is_tape = format_by_name(name) in formats_of(Tape) or text.startswith(TEXT_LEADER)
    return "ascii-tape" if is_tape else "cards"


def read(
    data: bytes, name: str, spelling: str = "standard", text_is: type[Medium] | None = None
) -> Medium:
    """The medium in a file of any format. `name` is for error messages."""
    return FORMATS[detect_format(data, name, text_is)].read(data, name, spelling)


def encode(medium: Medium, name: str, format_name: str, spelling: str = "standard") -> bytes:
    """The bytes of a file that holds this medium in this format."""
    form = FORMATS.get(format_name)
    if form and isinstance(medium, form.medium) and spelling in form.spellings:
        return form.write(medium, name, spelling)
    how = format_name if spelling == "standard" else f"{format_name} in the spelling {spelling}"
    raise MediaError(name, f"{medium.description} cannot be written as {how}")
