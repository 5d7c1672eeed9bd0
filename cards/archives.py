"""Opening a zip, gzip or tar archive that holds one usable file."""

import io
import re
from collections.abc import Sequence
from typing import Final

from cards.errors import MediaError
from cards.text import LARGEST_FILE

ZIP_SIGNATURE: Final = b"PK\x03\x04"
_GZIP_SIGNATURE = b"\x1f\x8b"
_DEEPEST = 3  # Archives within archives.

# What archivers add, and the notes and pictures that come with a program.
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^/.]|Thumbs\.db$)|/$", re.IGNORECASE)
_NOTES = re.compile(
    r"(^|/)(read_?me|licen[cs]e|copying)[^/]*$|\.(md|pdf|docx?|html?|png|jpe?g|gif)$",
    re.IGNORECASE,
)


def is_archive(data: bytes) -> bool:
    """Whether a file is a zip, gzip or tar archive."""
    return data.startswith((ZIP_SIGNATURE, _GZIP_SIGNATURE)) or data[256:262] == b"\0ustar"


def unpacked(data: bytes, name: str) -> bytes:
    """The one usable file in an archive; or the data as it is, if that is no archive."""
    for _ in range(_DEEPEST):
        if not is_archive(data):
            break
        try:
            data = _only_member(data, name, LARGEST_FILE + 1)
        except MediaError:
            raise
        except Exception as error:  # Each kind of damage and of compression has its own exception.
            raise MediaError(name, f"this archive is damaged or locked: {error}") from None
        if len(data) > LARGEST_FILE:
            raise MediaError(name, f"unpacked, a file may have at most {LARGEST_FILE:,} bytes")
    return data


def _only_member(data: bytes, name: str, most_bytes: int) -> bytes:
    file = io.BytesIO(data)
    if data.startswith(_GZIP_SIGNATURE):
        import gzip

        return gzip.GzipFile(fileobj=file).read(most_bytes)
    if data.startswith(ZIP_SIGNATURE):
        import zipfile

        with zipfile.ZipFile(file) as zipped:
            return zipped.open(_usable(zipped.namelist(), name)).read(most_bytes)
    import tarfile

    with tarfile.open(fileobj=file) as tar:
        member = tar.extractfile(_usable([one.name for one in tar if one.isfile()], name))
        return member.read(most_bytes) if member else b""


def _usable(members: Sequence[str], name: str) -> str:
    if "[Content_Types].xml" in members or "mimetype" in members:
        raise MediaError(name, "this is an office document, not plain text")
    files = [member for member in members if not _CLUTTER.search(member)]
    usable = [member for member in files if not _NOTES.search(member)] or files
    if len(usable) == 1:
        return usable[0]
    shown = ", ".join(ascii(member[:60]) for member in usable[:5]) + (", ..." if usable[5:] else "")
    cause = f"this archive holds {len(usable):,} files ({shown}); unpack it, and name one"
    raise MediaError(name, cause if usable else "this archive holds no file")
