"""Telling the formats apart by their content, and reading or writing any of them."""

import re
from pathlib import PurePath
from typing import Final, TypeAlias

from cards import deck_files, image_files, tape_files
from cards.errors import MediaError
from cards.image_files import CoreImage
from cards.text import decode_text, is_wide_text

Deck: TypeAlias = list[str]
Tape: TypeAlias = bytes
Medium: TypeAlias = Deck | Tape | CoreImage

DECK_FORMATS: Final = ("cards", "binary-cards", "column-binary")
TAPE_FORMATS: Final = ("tape", "ascii-tape")
FORMATS: Final = (*DECK_FORMATS, *TAPE_FORMATS, "core")
SPELLINGS: Final = tuple(deck_files.CARD_SPELLINGS | tape_files.TAPE_SPELLINGS)

# Only for naming a new file, and for telling text tape from text cards: content decides the rest.
_EXTENSIONS = {
    ".pt.txt": "ascii-tape",
    ".pt": "tape",
    ".cmem": "core",
    ".cb": "column-binary",
    ".crd": "binary-cards",
}
TEXT_LEADER: Final = "________"


def format_by_name(name: str, default: str = "cards") -> str:
    lower = PurePath(name).name.lower()
    return next((form for end, form in _EXTENSIONS.items() if lower.endswith(end)), default)


def detect_format(data: bytes, name: str, text_format: str | None = None) -> str:
    """Plain text is `text_format`; or, with none, tape if its name or a leader says so."""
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
    is_tape = format_by_name(name) in TAPE_FORMATS or text.startswith(TEXT_LEADER)
    return text_format or ("ascii-tape" if is_tape else "cards")


def read(
    data: bytes, name: str, spelling: str = "standard", text_format: str | None = None
) -> Medium:
    match detect_format(data, name, text_format):
        case "binary-cards":
            return deck_files.read_binary_deck(data, name)
        case "tape":
            return tape_files.read_binary_tape(data)
        case "column-binary":
            return deck_files.read_column_binary(decode_text(data, name), name)
        case "core":
            return image_files.read_core_image(decode_text(data, name), name)
        case "ascii-tape":
            return tape_files.read_text_tape(decode_text(data, name), name, spelling)
        case _:
            return deck_files.read_text_deck(decode_text(data, name), name, spelling)


def encode(medium: Medium, name: str, form: str, spelling: str = "standard") -> bytes:
    match medium, form:
        case list(deck), "cards" if spelling in deck_files.CARD_SPELLINGS:
            return deck_files.write_text_deck(deck, name, spelling).encode()
        case list(deck), "binary-cards":
            return deck_files.write_binary_deck(deck)
        case list(deck), "column-binary":
            return deck_files.write_column_binary(deck).encode()
        case bytes(tape), "tape":
            return tape
        case bytes(tape), "ascii-tape" if spelling in tape_files.TAPE_SPELLINGS:
            return tape_files.write_text_tape(tape, name, spelling).encode()
        case CoreImage() as image, "core":
            return image_files.write_core_image(image).encode()
    how = form if spelling == "standard" else f"{form} in the spelling {spelling}"
    raise MediaError(name, f"{describe(medium)} cannot be written as {how}")


def describe(medium: Medium) -> str:
    if isinstance(medium, CoreImage):
        return "a core image"
    return "a paper tape" if isinstance(medium, bytes) else "a deck of cards"
