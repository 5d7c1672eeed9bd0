"""Reading the user's files. Each failure names the file and the cause."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

from assembler import assemble
from cards import formats
from cards.errors import MediaError
from cards.formats import Deck, Medium, Tape
from cards.text import LARGEST_FILE, decode_text

if TYPE_CHECKING:
    from assembler.program import Program

FileName: TypeAlias = str | os.PathLike[str]


@contextmanager
def explained(path: FileName, doing: str) -> Iterator[None]:
    """Turn the system's refusal into an error that names the file and the cause."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        if isinstance(error, MediaError):
            raise
        cause = (getattr(error, "strerror", None) or str(error)).lower()
        if isinstance(error, OSError) and os.path.isdir(path):  # noqa: PTH112 (it never raises)
            cause = "it is a folder"
        raise MediaError(os.fspath(path), f"cannot be {doing}: {cause}") from None


def read_bytes(path: FileName) -> bytes:
    with explained(path, "read"), Path(path).open("rb") as file:
        data = b"".join(_blocks(file))
    if len(data) > LARGEST_FILE:
        raise MediaError(os.fspath(path), f"a file may have at most {LARGEST_FILE:,} bytes")
    return data


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    """Stops a little past the limit, so that even a file with no end is refused at once."""
    for _ in range(LARGEST_FILE // 65536 + 1):
        if not (block := file.read(65536)):
            return
        yield block


def read_text(path: FileName) -> str:
    return decode_text(read_bytes(path), os.fspath(path))


def is_source_name(name: str) -> bool:
    return re.search(r"\.sps\w?$", name, re.IGNORECASE) is not None


def assemble_file(
    path: FileName,
    *,
    origin: int | None = None,
    patch: FileName | None = None,
    model: int | None = None,
    memory: int | None = None,
) -> Program:
    """`assemble`, for a source and a patch that are in files."""
    return assemble(
        read_text(path),
        origin=origin,
        patch=None if patch is None else read_text(patch),
        model=model,
        memory=memory,
        name=os.fspath(path),
        patch_name=os.fspath(patch or ""),
    )


def read_medium(
    path: FileName, spelling: str = "standard", text_format: str | None = None
) -> Medium:
    """A deck, a tape or a core image, whichever the file holds."""
    return formats.read(read_bytes(path), os.fspath(path), spelling, text_format)


def read_deck(path: FileName, spelling: str = "standard") -> Deck:
    """The cards of a file in any card format, each a string of 80 columns."""
    medium = read_medium(path, spelling, "cards")
    if not isinstance(medium, list):
        raise MediaError(os.fspath(path), f"this is {formats.describe(medium)}, not cards")
    return medium


def read_tape(path: FileName, spelling: str = "standard") -> Tape:
    """The frames of a binary or text tape."""
    medium = read_medium(path, spelling, "ascii-tape")
    if not isinstance(medium, bytes):
        raise MediaError(os.fspath(path), f"this is {formats.describe(medium)}, not paper tape")
    return medium


def typed_path(text: str) -> str:
    """A file name as it is typed at a prompt or in a script: perhaps in quotes, or under ~."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    return os.path.expanduser(text)  # noqa: PTH111 (which raises for an unknown user)
