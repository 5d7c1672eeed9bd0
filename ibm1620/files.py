"""Reading the user's files, and writing them so that a failure leaves the old one whole."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

from assembler import assemble
from cards import formats
from cards.decks import as_card
from cards.formats import Deck, Medium, Tape
from cards.text import LARGEST_FILE, MediaError, decode_text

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


def write_deck(path: FileName, cards: Iterable[str], format: str = "cards") -> None:
    """Write cards as "cards" (text), "binary-cards" or "column-binary"."""
    deck = list(map(as_card, cards))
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
    outputs: Iterable[FileName | None], inputs: Iterable[FileName | None]
) -> None:
    """No output may be an input, or another output, under any name."""
    used = {_identity(path): "an input" for path in inputs if path}
    for path in filter(None, outputs):
        identity = _identity(path)
        if identity and identity in used:
            raise MediaError(os.fspath(path), f"this is also {used[identity]}; choose another name")
        used[identity] = "another output"


def _identity(path: FileName) -> object:
    """The same for all names of one file; None for a device, which anything may share."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return os.path.abspath(path)  # noqa: PTH100 (resolve can fail as stat did)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def typed_path(text: str) -> str:
    """A file name as it is typed at a prompt or in a script: perhaps in quotes, or under ~."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    return os.path.expanduser(text)  # noqa: PTH111 (which raises for an unknown user)
