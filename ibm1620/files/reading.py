"""Reading a file's bytes. Each failure names the file and the cause."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from cards.errors import MediaError, UserError
from cards.text import LARGEST_FILE

FileName: TypeAlias = str | os.PathLike[str]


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


def typed_path(text: str) -> str:
    """The path for a name from the prompt or a script, which may be in quotes or with ~."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    return os.path.expanduser(text)  # noqa: PTH111 (which raises for an unknown user)
