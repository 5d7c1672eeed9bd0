"""Outputs that are streams which the program already has open, such as standard output.

Opening such a stream again by its name would empty or replace the file that it is redirected to.
"""

import os
import sys
from pathlib import Path
from typing import IO, Any, Final, TextIO

from ibm1620.files.reading import FileName

_STANDARD_NAMES: Final = {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}
_DESCRIPTOR_FOLDERS: Final = ("/dev/fd", "/proc/self/fd", "/proc/thread-self/fd")
_MOST_LINKS: Final = 40

_unfinished: list[TextIO] = []  # Standard output, while the last line of its text has no end.


def descriptor_of(path: FileName) -> int | None:
    """The number of the open stream that a name stands for, or None if it stands for none."""
    if path in _STANDARD_NAMES:
        return _STANDARD_NAMES[os.fspath(path)]
    try:
        if (number := _numbered_descriptor(Path(path))) is not None:
            return number
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    standard = {1: sys.stdout, 2: sys.stderr}
    return next((n for n, stream in standard.items() if _writes_to(stream, status)), None)


def is_stream(path: FileName) -> bool:
    """Whether a name stands for an open stream: as -, as /dev/fd/3, or as its redirected file."""
    return descriptor_of(path) is not None


def _numbered_descriptor(path: Path) -> int | None:
    """The N of /dev/fd/N, if a path is that or is a link that leads to it."""
    folders = [os.path.realpath(folder) for folder in _DESCRIPTOR_FOLDERS]
    for _ in range(_MOST_LINKS):
        is_number = path.name.isdecimal() and len(path.name) < 10
        if is_number and os.path.realpath(path.parent) in folders:
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _writes_to(stream: IO[Any], file: os.stat_result) -> bool:
    try:  # Windows gives all its pipes and devices the number 0.
        return file.st_ino != 0 and os.path.samestat(os.fstat(stream.fileno()), file)
    except (OSError, ValueError, AttributeError):
        return False


def joins_standard_output(stream: IO[Any]) -> bool:
    """Whether a stream goes to the same file, pipe or screen as standard output does."""
    try:
        return _writes_to(sys.stdout, os.fstat(stream.fileno()))
    except (OSError, ValueError):
        return False


def note_text(text: str) -> None:
    """Note that text was written to standard output, so that `end_line` knows how it ended."""
    if text:
        _unfinished[:] = [] if text.endswith("\n") else [sys.stdout]


def end_line() -> None:
    """End the last line of the text on standard output, if it has no end yet."""
    if sys.stdout in _unfinished:
        _unfinished.clear()
        sys.stdout.write("\n")
        sys.stdout.flush()


def write_stream(descriptor: int, data: bytes) -> None:
    """Write to an open stream at once. Among the typewriter's paper, the data starts a line."""
    if standard := {1: sys.stdout, 2: sys.stderr}.get(descriptor):
        if data and (descriptor == 1 or joins_standard_output(standard)):
            end_line()
        standard.flush()
        standard.buffer.write(data)
        standard.buffer.flush()
    else:
        os.write(descriptor, b"")  # This fails if the stream is not open for writing.
        with open(descriptor, "wb", closefd=False) as stream:
            if data and joins_standard_output(stream):
                end_line()
            stream.write(data)
