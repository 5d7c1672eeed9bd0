"""Replacing a file or adding to it, so that a failure leaves the old one whole."""

import itertools
import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from cards import formats
from cards.archives import is_archive
from cards.deck_files import continue_column_binary, write_column_binary
from cards.errors import MediaError
from cards.media import Deck, Medium, Paper
from cards.text import decode_text
from ibm1620.files import streams
from ibm1620.files.input_file import read_deck
from ibm1620.files.locking import locked, read_shared
from ibm1620.files.reading import FileName, file_errors, read_raw_bytes

_TRAILER = re.compile(rb"^\$NUMBER_OF_CARDS (\d{1,9})\s+\$END_OF.FILE\s*\Z", re.MULTILINE)
_LONGEST_TRAILER = 200  # Bytes at the end of a column-binary file.


def encode_for(medium: Medium, name: str) -> bytes:
    """A medium in the format that a file's name asks for; failing that, in the file's old one."""
    suitable = formats.formats_of(type(medium))
    form = formats.format_by_name(name, "", suitable)
    if not form and is_ordinary_file(name):
        with suppress(MediaError):
            form = formats.detect_format(read_raw_bytes(name), name, type(medium))
    return formats.encode(medium, name, form if form in suitable else suitable[0])


def is_ordinary_file(path: FileName) -> bool:
    """Whether a name stands for an existing file, and not for a stream, a pipe or a device."""
    return os.path.isfile(path) and not streams.is_stream(path)  # noqa: PTH113 (it never raises)


def check_writable(path: FileName) -> None:
    """Raise the error that replacing a file would, so that a long run does not end in it."""
    with file_errors(path, "written"):
        if Path(path).is_fifo():  # Its reader would take the closing for the end.
            return
    with suppress(_Discard), replacing(path):
        raise _Discard


class _Discard(Exception):
    """Ends a `replacing` block without replacing the file."""


def make_folder(folder: FileName) -> None:
    """Make a folder and those above it, unless it is there already."""
    with file_errors(folder, "made"):
        Path(folder).mkdir(parents=True, exist_ok=True)


def write_bytes(path: FileName, data: bytes) -> None:
    """Replace a file of our own, such as one in the cache. The user's go through `UserFiles`."""
    with replacing(path) as write:
        write(data)


@contextmanager
def replacing(
    path: FileName, replace: Callable[[Path, Path], object] = Path.replace
) -> Iterator[Callable[[bytes], None]]:
    """Give a function that writes a draft. If the block has no error, `replace` puts it at `path`.

    A stream, a pipe or a device is not replaced, but written to.
    """
    if (descriptor := streams.descriptor_of(path)) is not None:
        _write_stream(descriptor, path, b"")
        yield partial(_write_stream, descriptor, path)
        return
    with file_errors(path, "written"):
        is_device = Path(path).exists() and not Path(path).is_file()
        target = Path(path) if is_device else Path(path).resolve()
        if target.is_file() and not os.access(target, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        draft = target if is_device else target.with_name(f".ibm1620-{os.urandom(6).hex()}.tmp")

    def write(data: bytes) -> None:
        with file_errors(path, "written"):
            file.write(data)
            if is_device or file.tell() == len(data):  # A full disk must show before any replacing.
                file.flush()

    with ExitStack() as tidying:
        if not is_device:
            tidying.callback(_try, draft.unlink)
        with file_errors(path, "written"):
            file = draft.open("wb")
        tidying.callback(_try, file.close)
        yield write
        with file_errors(path, "written"):
            file.flush()
            if not is_device:
                os.fsync(file.fileno())
                file.close()
                if target.exists():
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                replace(draft, target)


def set_aside(path: Path) -> Path:
    """Give a file a second name, which keeps even a card that another program is adding now."""
    for number in itertools.count(1):
        aside = path.with_name(f"{path.stem}.old{number}{path.suffix}")
        with suppress(FileExistsError):
            try:
                aside.hardlink_to(path)
            except OSError:  # The name is taken, or this file system has no links.
                with aside.open("xb") as copy:
                    copy.write(path.read_bytes())
            break
    return aside


def _try(action: Callable[[], None]) -> None:
    with suppress(OSError, ValueError):
        action()


def _write_stream(descriptor: int, path: FileName, data: bytes) -> None:
    with file_errors("standard output" if path == "-" else path, "written"):
        streams.write_stream(descriptor, data)


def append_bytes(path: FileName, data: bytes, *, durably: bool = False) -> None:
    """Add all of `data` or none, in one write, so that two programs can share a file."""
    if (descriptor := streams.descriptor_of(path)) is not None:
        _write_stream(descriptor, path, data)
        return
    with file_errors(path, "written"), Path(path).open("ab", buffering=0) as file:
        written = file.write(data)
        if written < len(data):
            file.truncate(file.tell() - written)
            raise OSError(0, "the disk is full")
        if durably and Path(path).is_file():
            os.fsync(file.fileno())


def _append_column_binary(path: FileName, cards: list[str], *, durably: bool) -> None:
    """Add all of the cards or none, by writing them and a new trailer over the file's old one."""
    with file_errors(path, "written"), locked(file := Path(path).open("r+b", buffering=0)):
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - _LONGEST_TRAILER, 0))
        tail = file.read()
        if found := _TRAILER.search(tail):
            old_trailer, count = found[0], int(found[1])
        else:
            old_trailer, count = b"", len(read_deck(path))
        text = continue_column_binary(cards, count) if size else write_column_binary(cards)
        start = file.seek(size - len(old_trailer))
        if file.write(text.encode()) < len(text):
            file.seek(start)
            file.write(old_trailer)
            file.truncate()
            raise OSError(0, "the disk is full")
        file.truncate()
        if durably:
            os.fsync(file.fileno())


class GrowingFile:
    """A file that a device's output is added to, in the format that the file already has."""

    def __init__(self, path: FileName, kind: type[Medium]) -> None:
        self.path, self.name = path, os.fspath(path)
        self.format = formats.format_for(kind, self.name)
        append_bytes(path, b"")
        if kind is not Paper and is_ordinary_file(path) and (data := read_shared(path)):
            if is_archive(data):
                raise MediaError(self.name, "nothing can be added to an archive; unpack it first")
            old = formats.read(data, self.name, text_is=kind)
            if not isinstance(old, kind):  # Never add to what could not be read back.
                raise MediaError(self.name, f"this is {old.description}, not {kind.material}")
            self.format = formats.detect_format(data, self.name, kind)
            if self.format in ("cards", "column-binary", "ascii-tape"):
                self._prepare_text(data)

    def _prepare_text(self, data: bytes) -> None:
        """Make a text file fit to add to: in ASCII or UTF-8, with no Ctrl-Z and no unended card."""
        text = decode_text(data, self.name)
        if b"\0" in data or b"\x1a" in data:
            write_bytes(self.path, text.encode())
        if self.format != "ascii-tape" and text and not text.endswith("\n"):
            append_bytes(self.path, b"\n")

    def add(self, medium: Medium, *, durably: bool = False) -> None:
        """Add to the end of the file. If `durably`, it is on the disk when this returns."""
        has_trailer = self.format == "column-binary" and is_ordinary_file(self.path)
        if has_trailer and isinstance(medium, Deck):
            _append_column_binary(self.path, medium.cards, durably=durably)
        else:
            append_bytes(self.path, formats.encode(medium, self.name, self.format), durably=durably)
