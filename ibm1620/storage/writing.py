"""Writing the user's files, so that a failure leaves the old one whole."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cards import formats
from cards.archives import is_archive
from cards.deck_files import as_deck
from cards.errors import MediaError
from cards.media import Deck, DiskPack, Medium, Paper, Tape
from cards.text import decode_text
from ibm1620.storage.reading import (
    FileName,
    file_errors,
    is_source_name,
    read_as,
    read_deck,
    read_raw_bytes,
)


def write_deck(path: FileName, cards: Iterable[str], format: str = "cards") -> None:
    """Write cards as "cards" (text), "binary-cards" or "column-binary"."""
    deck = Deck(as_deck(cards))
    write_bytes(path, formats.encode(deck, os.fspath(path), format))


def write_tape(path: FileName, tape: bytes, format: str = "tape") -> None:
    """Write frames as "tape" (binary) or "ascii-tape"."""
    if not isinstance(tape, bytes | bytearray):
        raise MediaError(os.fspath(path), "a tape must be bytes, one for each frame")
    write_bytes(path, formats.encode(Tape(tape), os.fspath(path), format))


def write_pack(path: FileName, pack: DiskPack, format: str | None = None) -> None:
    """Write a disk pack as "pack", "zipped-pack" or "simh-pack"; by default, as its name asks."""
    if not isinstance(pack, DiskPack):
        raise TypeError("a pack is a DiskPack, such as one of machine.disk.packs")
    name = os.fspath(path)
    write_bytes(path, formats.encode(pack, name, format) if format else encode_for(pack, name))


def encode_for(medium: Medium, name: str) -> bytes:
    """A medium in the format that a file's name asks for; failing that, in the file's old one."""
    suitable = formats.formats_of(type(medium))
    form = formats.format_by_name(name, "", suitable)
    if not form and os.path.isfile(name):  # noqa: PTH113 (it never raises)
        with suppress(MediaError):
            form = formats.detect_format(read_raw_bytes(name), name, type(medium))
    return formats.encode(medium, name, form if form in suitable else suitable[0])


def check_writable(path: FileName) -> None:
    """Raise the error that replacing a file would, so that a long run does not end in it."""
    with suppress(_Discard), replacing(path):
        raise _Discard


class _Discard(Exception):
    """Ends a `replacing` block without replacing the file."""


def write_bytes(path: FileName, data: bytes) -> None:
    """Replace a file with these bytes, whole or not at all."""
    write_all({os.fspath(path): data})


def write_all(contents: Mapping[str, bytes]) -> None:
    """Replace several files, given by name. None is replaced until all have been written."""
    with ExitStack() as drafts:
        for name, data in contents.items():
            file = drafts.enter_context(replacing(name))
            with file_errors(name, "written"):
                file.write(data)
                file.flush()


def write_into(file: BinaryIO, path: FileName, data: bytes) -> None:
    """Write to an open file. A failure names `path`."""
    with file_errors(path, "written"):
        file.write(data)


@contextmanager
def replacing(path: FileName) -> Iterator[BinaryIO]:
    """Open a new file that takes the place of `path` only if the block ends without an error."""
    with file_errors(path, "written"):
        is_stream = Path(path).exists() and not Path(path).is_file()  # A pipe or a device.
        target = Path(path) if is_stream else Path(path).resolve()
        if target.is_file() and not os.access(target, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        draft = target if is_stream else target.with_name(f".ibm1620-{os.urandom(6).hex()}.tmp")
        file = draft.open("wb")
    try:
        yield file
        with file_errors(path, "written"):
            file.flush()
            if not is_stream:
                os.fsync(file.fileno())
                file.close()
                if target.exists():
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                draft.replace(target)
    finally:
        with suppress(OSError):
            file.close()
        if not is_stream:
            draft.unlink(missing_ok=True)


def append_bytes(path: FileName, data: bytes, *, durably: bool = False) -> None:
    """Add all of `data` or none, in one write, so that two programs can share a file."""
    with file_errors(path, "written"), Path(path).open("ab", buffering=0) as file:
        written = file.write(data)
        if written < len(data):
            file.truncate(file.tell() - written)
            raise OSError(0, "the disk is full")
        if durably and Path(path).is_file():
            os.fsync(file.fileno())


class GrowingFile:
    """A file that a device's output is added to, in the format that the file already has."""

    def __init__(self, path: FileName, kind: type[Medium]) -> None:
        self.path, self.name = Path(path), os.fspath(path)
        self.format = formats.format_for(kind, self.name)
        append_bytes(path, b"")
        if kind is not Paper and self.path.is_file() and (data := read_raw_bytes(path)):
            if is_archive(data):
                raise MediaError(self.name, "nothing can be added to an archive; unpack it first")
            read_as(kind, path)  # Never add to what could not be read back.
            self.format = formats.detect_format(data, self.name, kind)
            if self.format in ("cards", "ascii-tape"):
                self._prepare_text(data)

    def _prepare_text(self, data: bytes) -> None:
        """Make a text file fit to add to: in ASCII or UTF-8, with no Ctrl-Z and no unended card."""
        text = decode_text(data, self.name)
        if b"\0" in data or b"\x1a" in data:
            write_bytes(self.path, text.encode())
        if self.format == "cards" and text and not text.endswith("\n"):
            append_bytes(self.path, b"\n")

    def add(self, medium: Medium, *, durably: bool = False) -> None:
        """Add to the end of the file. If `durably`, it is on the disk when this returns."""
        if self.format == "column-binary" and isinstance(medium, Deck):  # It has a trailer.
            write_deck(self.path, read_deck(self.path) + medium.cards, self.format)
        else:
            append_bytes(self.path, formats.encode(medium, self.name, self.format), durably=durably)


def refuse_overwriting(
    outputs: Iterable[FileName | None], inputs: Iterable[FileName | None], are_sources: bool = False
) -> None:
    """Refuse an output that is an input or another output under any name, or is an SPS source."""
    used = {_identity(path): "an input" for path in inputs if path}
    for path in filter(None, outputs):
        identity = _identity(path)
        if identity and identity in used:
            raise MediaError(os.fspath(path), f"this is also {used[identity]}; choose another name")
        if isinstance(identity, tuple) and is_source_name(os.fspath(path)) and not are_sources:
            raise MediaError(os.fspath(path), "this is a source; choose another name, or delete it")
        used[identity] = "another output"


def _identity(path: FileName) -> object:
    """A value that all names of one file share; None for a device, which many may use."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return os.path.abspath(path)  # noqa: PTH100 (resolve can fail as stat did)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
