"""Writing the user's files, so that a failure leaves the old one whole."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cards import formats
from cards.deck_files import as_deck
from cards.errors import MediaError
from cards.formats import Deck, Tape
from cards.text import decode_text
from ibm1620.storage.reading import (
    FileName,
    explained,
    is_source_name,
    read_bytes,
    read_deck,
    read_tape,
)


def write_deck(path: FileName, cards: Iterable[str], format: str = "cards") -> None:
    """Write cards as "cards" (text), "binary-cards" or "column-binary"."""
    deck = as_deck(cards)
    write_bytes(path, formats.encode(deck, os.fspath(path), format))


def write_tape(path: FileName, tape: bytes, format: str = "tape") -> None:
    """Write frames as "tape" (binary) or "ascii-tape"."""
    write_bytes(path, formats.encode(tape, os.fspath(path), format))


def write_bytes(path: FileName, data: bytes) -> None:
    write_all({os.fspath(path): data})


def write_all(contents: Mapping[str, bytes]) -> None:
    """No file is replaced until all have been written."""
    with ExitStack() as drafts:
        for name, data in contents.items():
            file = drafts.enter_context(replacing(name))
            with explained(name, "written"):
                file.write(data)
                file.flush()


def write_into(file: BinaryIO, path: FileName, data: bytes) -> None:
    with explained(path, "written"):
        file.write(data)


@contextmanager
def replacing(path: FileName) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` only if the block ends well."""
    with explained(path, "written"):
        special = Path(path).exists() and not Path(path).is_file()  # A pipe or a device.
        target = Path(path) if special else Path(path).resolve()
        if target.is_file() and not os.access(target, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        draft = target if special else target.with_name(f".ibm1620-{os.urandom(6).hex()}.tmp")
        file = draft.open("wb")
    try:
        yield file
        with explained(path, "written"):
            file.flush()
            if not special:
                os.fsync(file.fileno())
                file.close()
                if target.exists():
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                draft.replace(target)
    finally:
        with suppress(OSError):
            file.close()
        if not special:
            draft.unlink(missing_ok=True)


def append_bytes(path: FileName, data: bytes, *, durably: bool = False) -> None:
    """Add all of `data` or none, in one write, so that two programs can share a file."""
    with explained(path, "written"), Path(path).open("ab", buffering=0) as file:
        written = file.write(data)
        if written < len(data):
            file.truncate(file.tell() - written)
            raise OSError(0, "the disk is full")
        if durably and Path(path).is_file():
            os.fsync(file.fileno())


class GrowingFile:
    """A deck or a tape that a punch adds to, in the format that it already has."""

    def __init__(self, path: FileName, *, tape: bool = False) -> None:
        self.path, self.name = Path(path), os.fspath(path)
        append_bytes(path, b"")
        allowed = formats.TAPE_FORMATS if tape else formats.DECK_FORMATS
        data = read_bytes(path) if self.path.is_file() else b""
        if data:
            (read_tape if tape else read_deck)(path)  # Never add to what could not be read back.
            self.format = formats.detect_format(data, self.name, "ascii-tape" if tape else "cards")
        else:
            named = formats.format_by_name(self.name, allowed[0])
            self.format = named if named in allowed else allowed[0]
        if data and self.format in ("cards", "ascii-tape"):
            self._end_plainly(data)

    def _end_plainly(self, data: bytes) -> None:
        """Text can be added only to ASCII or UTF-8 that has no Ctrl-Z, and after a whole card."""
        text = decode_text(data, self.name)
        if b"\0" in data or b"\x1a" in data:
            write_bytes(self.path, text.encode())
        if self.format == "cards" and text and not text.endswith("\n"):
            append_bytes(self.path, b"\n")

    def add(self, medium: Deck | Tape, *, durably: bool = False) -> None:
        if self.format == "column-binary" and isinstance(medium, list):  # It has a trailer.
            write_deck(self.path, read_deck(self.path) + medium, self.format)
        else:
            append_bytes(self.path, formats.encode(medium, self.name, self.format), durably=durably)


def refuse_overwriting(
    outputs: Iterable[FileName | None], inputs: Iterable[FileName | None], are_sources: bool = False
) -> None:
    """No output may be an input, or another output, under any name; nor spoil a source."""
    used = {_identity(path): "an input" for path in inputs if path}
    for path in filter(None, outputs):
        identity = _identity(path)
        if identity and identity in used:
            raise MediaError(os.fspath(path), f"this is also {used[identity]}; choose another name")
        if isinstance(identity, tuple) and is_source_name(os.fspath(path)) and not are_sources:
            raise MediaError(os.fspath(path), "this is a source; choose another name, or delete it")
        used[identity] = "another output"


def _identity(path: FileName) -> object:
    """The same for all names of one file; None for a device, which anything may share."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return os.path.abspath(path)  # noqa: PTH100 (resolve can fail as stat did)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
