"""Making programs that share a file take turns at it."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ibm1620.files.reading import FileName, file_errors, read_raw_bytes

_PAST_THE_END = 2**31 - 2  # Windows lets no one else read a locked byte, so lock one with no data.


@contextmanager
def locked(file: BinaryIO) -> Iterator[None]:
    """Wait until no other program has locked an open file. Close the file after the block.

    Where the system has no locks, the block runs without one.
    """
    with file:
        with suppress(OSError, ImportError):
            if sys.platform == "win32":
                import msvcrt

                os.lseek(file.fileno(), _PAST_THE_END, os.SEEK_SET)
                msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def folder_locked(folder: Path) -> Iterator[None]:
    """Wait for a turn at replacing files in a folder. Where folders have no locks, go ahead."""
    with ExitStack() as stack:
        with suppress(OSError, ImportError):
            if sys.platform != "win32":
                import fcntl

                stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def read_shared(path: FileName) -> bytes:
    """All of a file, read at a moment when no other program is part-way through changing it."""
    with file_errors(path, "read"), locked(Path(path).open("rb")):
        return read_raw_bytes(path)
