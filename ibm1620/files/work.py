"""A piece of work from the page's Workshop, as a file or as a link.

The file is JSON. A link ends in `#share/VERSION/KIND/NAME/DATA`, where DATA is a text, gzipped, in
base64url. For the kind `work`, that text is the file.
"""

import json
import re
import zlib
from base64 import urlsafe_b64decode
from collections.abc import Sequence
from typing import Any, Final, NamedTuple
from urllib.parse import unquote

from cards.errors import MediaError
from ibm1620.files.input_file import InputFile
from ibm1620.files.recognition.kinds import WORK, Kind
from ibm1620.files.recognition.links import links_in

VERSION: Final = 1
LARGEST_TEXT: Final = 1_000_000  # Bytes in a link, once they are expanded.

_LINK_VERSIONS = {"source": "1", "lessons": "1", "work": "2"}
_LONGEST_NAME = 300
_DAMAGED = "it is damaged or cut short. Ask for it again, and copy all of it"
_TOO_NEW = "it was made by a newer version of the page, so it cannot be opened here"


class Work(NamedTuple):
    """A source, with all that goes with it. `cases` is the text of a file of test cases."""

    name: str
    text: str
    cards: str = ""
    switches: str = "0000"
    breakpoints: Sequence[int] = ()
    instructions: str = ""
    cases: str = ""
    #: Who handed it in.
    student: str = ""

    def source(self) -> InputFile:
        """Its source, in the language that the Workshop takes it for."""
        return InputFile.of_text(self.name, self.text, Kind.SPS)


class Shared(NamedTuple):
    """What a link holds. `kind` is "source", "lessons" or "work"."""

    kind: str
    name: str
    text: str


def is_link(name: object) -> bool:
    """Whether what stands in the place of a file's name is a link from the page."""
    return isinstance(name, str) and bool(links_in(name))


def read_link(link: str, place: str = "the link") -> Shared:
    """Return what a link holds. `place` is what an error calls it."""
    _, mark, parts = "".join(links_in(link)[:1]).partition("#share/")
    if not mark:
        raise MediaError(place, "this address is not a link from the Workshop")
    version, kind, name, data = [*parts.split("/"), "", "", ""][:4]
    data = "".join(unquote(data).split())
    if re.fullmatch("[3-9]|[1-9][0-9]+", version):
        raise MediaError(place, _TOO_NEW)
    if _LINK_VERSIONS.get(kind) != version or not 0 < len(name := unquote(name)) <= _LONGEST_NAME:
        raise MediaError(place, _DAMAGED)
    gzip = zlib.decompressobj(wbits=31)
    try:
        content = gzip.decompress(
            urlsafe_b64decode(data + "A" * (-len(data) % 4)), LARGEST_TEXT + 1
        )
    except (ValueError, zlib.error):
        raise MediaError(place, _DAMAGED) from None
    if len(content) > LARGEST_TEXT:
        raise MediaError(place, "it holds more than the page can open. Ask for the file instead")
    if not gzip.eof:
        raise MediaError(place, _DAMAGED)
    return Shared(kind, name, content.decode(errors="replace"))


def links_of(file: InputFile) -> list[str]:
    """Return the links in a text. A work's own file has none."""
    return [] if file.plain_text.lstrip().startswith("{") else links_in(file.plain_text)


def work_in_link(link: str, place: str = "the link") -> Work:
    """Return the work that a link holds. One with only a source gives a work with only that."""
    kind, name, text = read_link(link, place)
    if kind == "lessons":
        raise MediaError(place, "it holds lessons for tic-tac-toe, not a program")
    return Work(name, text) if kind == "source" else _parse_work(text, place)


def work_in(file: InputFile) -> Work:
    """Return the work in a file of its own, or in a text that has one link."""
    links = links_of(file)
    if len(links) > 1:
        raise MediaError(file.name, f"it has {len(links)} links, and only one is wanted here")
    for link in links:
        return work_in_link(link, file.name)
    return _parse_work(file.plain_text, file.name)


def _parse_work(text: str, place: str) -> Work:
    try:
        members = json.loads(text)
    except (ValueError, RecursionError):
        raise MediaError(place, "this work is damaged or cut short") from None
    if not isinstance(members, dict) or members.get("format") != WORK:
        raise MediaError(place, "this is not a piece of work from the Workshop")
    if (version := members.get("version")) != VERSION:
        is_newer = isinstance(version, int) and version > VERSION
        raise MediaError(place, _TOO_NEW if is_newer else "this work is damaged: it has no version")
    values: dict[str, Any] = {k: members.get(k, Work._field_defaults.get(k)) for k in Work._fields}
    for key, value in values.items():
        if not _is_valid(key, value):
            raise MediaError(place, f"this work is damaged: its {key} cannot be {value!a:.40}")
    return Work(**values)


def _is_valid(key: str, value: object) -> bool:
    if key == "breakpoints":
        return isinstance(value, list | tuple) and all(type(line) is int for line in value)
    patterns = {"switches": "[01]{4}", "name": f".{{1,{_LONGEST_NAME}}}", "student": ".{0,100}"}
    return isinstance(value, str) and bool(re.fullmatch(patterns.get(key, "(?s).*"), value))
