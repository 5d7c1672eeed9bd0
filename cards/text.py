"""Decodes text files however an editor saved them, and words characters and counts for messages."""

import re
import string
from functools import lru_cache
from typing import Final

from cards.errors import MediaError

LARGEST_FILE: Final = 32_000_000  # Bytes: 200,000 binary cards, or a hundred boxes.
MOST_LINES: Final = 400_000  # The number of 80-column lines that fit in the largest file.

#: What files that are not text begin with, and what each is.
SIGNATURES: Final = {
    b"%PDF": "a PDF document",
    b"PK\x03\x04": "a zip archive or an office document",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "a rich-text document",
}
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_CAPITALS = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
_UNITS = (("days", 86_400e6, 2), ("h", 3600e6, 2), ("min", 60e6, 2), ("s", 1e6, 1))
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL = re.compile(b"[\x00-\x08\x0e-\x19\x1b-\x1f]")


def decode_text(data: bytes, name: str, most_lines: int = MOST_LINES) -> str:
    """Decode a UTF-8, UTF-16 or Windows text file, and refuse one that is not plain text.

    The result has LF line ends, no byte-order mark and no final Ctrl-Z. UTF-16 with no
    byte-order mark needs a line end and five characters, or it may be refused or come out wrong.
    """
    for signature, kind in SIGNATURES.items():
        if data.startswith(signature):
            raise MediaError(name, f"this is {kind}, not plain text")
    if (text := _decoded(data)) is None:
        raise _not_text(data, name)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > most_lines:
        raise MediaError(name, f"a file may have at most {most_lines:,} lines")
    before, mark, after = text.partition("\x1a")
    if mark and not after.strip("\x1a\n"):
        text = before
    if _CONTROL.search(encoded := text.encode()):
        raise _not_text(encoded, name)
    return text


def _not_text(data: bytes, name: str) -> MediaError:
    if not (control := _CONTROL.search(data)):
        return MediaError(name, "this is not plain text")
    cause = f"the byte {ord(control[0]):02X} (hex) shows that this is not plain text"
    return MediaError(name, cause, f"line {len(data[: control.end()].splitlines())}")


# Detecting a file's format, recognising it and reading it share one decoding.
@lru_cache(maxsize=4)
def _decoded(data: bytes) -> str | None:
    import chardet

    sample = data.replace(b"\x1a", b" ")  # To chardet, a short file with a Ctrl-Z is not text.
    name = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=LARGEST_FILE)["encoding"]
    return name and data.decode(name, "replace").removeprefix("\ufeff")


def is_wide_text(data: bytes) -> bool:
    """Return whether this is UTF-16 text, whose many zero bytes could pass for binary cards."""
    text = b"\0" in data and _decoded(data)
    return bool(text and re.fullmatch("[^\0]*[\r\n][^\0]*", text[:200]))


def split_lines(text: str) -> list[str]:
    """Split text into lines. The last line counts whether or not a newline ends it."""
    return text.removesuffix("\n").split("\n") if text else []


def upper(text: str) -> str:
    """Put ASCII letters in capitals. Other letters could change length, and so shift columns."""
    return text.upper() if text.isascii() else text.translate(_CAPITALS)


def show_character(character: str) -> str:
    """Return a character as a message should show it: quoted, or by its Unicode number."""
    if character == "\t":
        return "a tab"
    if character.isascii() and character.isprintable():
        return f'"{character}"' if character == "'" else f"'{character}'"
    code = f"U+{ord(character):04X}"
    return f"'{character}' ({code})" if character.isprintable() else code


def count(number: int, noun: str) -> str:
    """Return a number with its noun, for a message: 1 digit, 2 digits."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(microseconds: float) -> str:
    """Return a time as text in a suitable unit, from milliseconds to days."""
    for unit, size, least in _UNITS:
        if microseconds >= least * size:
            return f"{microseconds / size:,.1f} {unit}"
    return f"{microseconds / 1000:.2f} ms"


def printable(text: str) -> str:
    """Return text with a ? for each character that XML or UTF-8 cannot hold."""
    return _UNPRINTABLE.sub("?", text)


def spreadsheet_text(text: str) -> str:
    """Return a user's text for a cell of CSV, so that no spreadsheet takes it for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
