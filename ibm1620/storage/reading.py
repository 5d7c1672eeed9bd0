"""Reading the user's files. Each failure names the file and the cause."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias, TypeVar

from cards import formats
from cards.archives import unpacked
from cards.errors import MediaError, UserError
from cards.media import Deck, DiskPack, Medium, Tape
from cards.text import LARGEST_FILE, decode_text
from ibm1620.identification import kinds
from ibm1620.identification.advice import naming_wrong_file

FileName: TypeAlias = str | os.PathLike[str]
Kind = TypeVar("Kind", bound=Medium)

#: This name stands for a new disk pack, not for a file.
BLANK_PACK = "blank"


@contextmanager
def file_errors(path: FileName, doing: str) -> Iterator[None]:
    """Turn the system's refusal into a MediaError: "PATH: cannot be DOING: the cause"."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        if isinstance(error, UserError):
            raise
        cause = (getattr(error, "strerror", None) or str(error)).lower()
        if isinstance(error, OSError) and os.path.isdir(path):  # noqa: PTH112 (it never raises)
            cause = "it is a folder"
        elif isinstance(error, PermissionError) and error.filename2 and sys.platform == "win32":
            cause = "it may be open in another program"  # Windows renames no file that is open.
        raise MediaError(os.fspath(path), f"cannot be {doing}: {cause}") from None


def read_bytes(path: FileName) -> bytes:
    """All of a file; or, if it is an archive, of the one usable file in it."""
    return unpacked(read_raw_bytes(path), os.fspath(path))


def read_raw_bytes(path: FileName) -> bytes:
    """All of a file as it is on the disk. It must not pass the limit on size."""
    with file_errors(path, "read"), Path(path).open("rb") as file:
        data = b"".join(_blocks(file))
    if len(data) > LARGEST_FILE:
        raise MediaError(os.fspath(path), f"a file may have at most {LARGEST_FILE:,} bytes")
    return data


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    """A file's bytes, to a little past the limit, so that one with no end is refused at once."""
    for _ in range(LARGEST_FILE // 65536 + 1):
        if not (block := file.read(65536)):
            return
        yield block


def read_text(path: FileName) -> str:
    """All of a text file, however an editor saved it."""
    return decode_text(read_bytes(path), os.fspath(path))


def is_source_name(name: str) -> bool:
    """Whether a file's name says that it is SPS source."""
    return re.search(r"\.sps\w?(\.gz|\.zip)?$", name, re.IGNORECASE) is not None


def read_medium(
    path: FileName, spelling: str = "standard", text_is: type[Medium] | None = None
) -> Medium:
    """Whatever medium a file holds. `text_is` says what to take plain text for."""
    return medium_in(read_bytes(path), os.fspath(path), spelling, text_is)


def medium_in(
    data: bytes, name: str, spelling: str = "standard", text_is: type[Medium] | None = None
) -> Medium:
    """The medium in a file's bytes. If it is a listing, prose or the like, the error says so."""
    wanted = text_is.material if text_is else "cards, a tape or a pack"
    with naming_wrong_file(data, name, wanted, kinds.PUNCHABLE):
        return formats.read(data, name, spelling, text_is)


def read_as(kind: type[Kind], path: FileName, spelling: str = "standard") -> Kind:
    """The medium in a file, which must be of this kind."""
    if issubclass(kind, DiskPack) and path == BLANK_PACK:
        return kind()
    data, name = read_bytes(path), os.fspath(path)
    right_kinds = [kinds.Kind.PACK] if kind is DiskPack else kinds.PUNCHABLE
    with naming_wrong_file(data, name, kind.material, right_kinds):
        medium = formats.read(data, name, spelling, kind)
        if not isinstance(medium, kind):
            raise MediaError(name, f"this is {medium.description}, not {kind.material}")
    return medium


def read_deck(path: FileName, spelling: str = "standard") -> list[str]:
    """The cards of a file in any card format, each a string of 80 columns."""
    return read_as(Deck, path, spelling).cards


def read_tape(path: FileName, spelling: str = "standard") -> bytes:
    """The frames of a binary or text tape."""
    return read_as(Tape, path, spelling).frames


def read_pack(path: FileName) -> DiskPack:
    """The disk pack in a file of retro-1620's or SIMH's."""
    return read_as(DiskPack, path)


def typed_path(text: str) -> str:
    """The path for a name from the prompt or a script, which may be in quotes or with ~."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    return os.path.expanduser(text)  # noqa: PTH111 (which raises for an unknown user)
