"""Core images (.cmem): lines of an address and the digits from there on, in hex."""

import re
from typing import Final

from cards.code import VALUE
from cards.errors import MediaError
from cards.media import CoreImage
from cards.text import split_lines

LARGEST_CORE: Final = 60_000
_MODULE = 20_000
_LINE = 20

_DATA_LINE = re.compile(r"^[ \t]*(\d{1,5})[ \t]*:([ \t]*[0-9A-Fa-f].*)", re.MULTILINE | re.ASCII)
_NON_CHARACTERS = {0x0B, 0x0D, 0x0E}


def is_core_image(text: str, is_expected: bool) -> bool:
    """Whether text has a line of an image. A data card such as `10: 20` is too little to go by."""
    return any(
        is_expected or len(line[1]) == 5 or re.match(r"(\s*[01]?[0-9A-Fa-f]\b){4}", line[2])
        for line in _DATA_LINE.finditer(text)
    )


def read_core_image(text: str, name: str) -> CoreImage:
    """The core image in a file's text. Its size is that of the smallest core that holds it."""
    core = bytearray(LARGEST_CORE)
    tabs: tuple[int, ...] = ()
    address = top = 0
    for number, whole in enumerate(split_lines(text), 1):
        line, place = whole.partition("/")[0].strip(), f"line {number}"
        if line.startswith("*"):
            tabs = _tab_stops(line[1:].strip().lower(), name, place) or tabs
        elif line:
            start, colon, values = line.partition(":")
            if not colon or not re.fullmatch("[0-9]{0,5}", start.strip()):
                raise MediaError(
                    name, "expected an address of up to five digits and a colon", place
                )
            address = int(start) if start.strip() else address
            for value in values.split():
                if not re.fullmatch("[01]?[0-9A-Fa-f]", value):
                    cause = f"{value[:20]!r} is not a digit of core, which is 00 to 1F in hex"
                    raise MediaError(name, cause, place)
                if address >= LARGEST_CORE:
                    raise MediaError(name, f"no 1620 has an address {address}", place)
                core[address] = int(value, 16)
                address += 1
                top = max(top, address)
    modules = max(1, -(-top // _MODULE))
    return CoreImage(bytes(core[: modules * _MODULE]), tabs)


def _tab_stops(words: str, name: str, place: str) -> tuple[int, ...]:
    """The stops that a `* tabs` line sets. Any other `*` line, such as `* invalid`, is ignored."""
    if not words.startswith("tabs"):
        return ()
    if not re.fullmatch(r"tabs([\s,;:=]*[0-9]{1,3}\b)+[\s,;.]*", words):
        raise MediaError(name, "expected a list of columns after '* tabs'", place)
    return tuple(sorted(map(int, re.findall("[0-9]+", words))))


def write_core_image(image: CoreImage) -> str:
    """A core image as text. Lines of zeros are left out, except the last, which gives the size."""
    digits = image.digits
    lines = [f"// IBM 1620 core, {len(digits)} digits"]
    if image.tabs:
        lines.append(f"* tabs {','.join(map(str, image.tabs))}")
    if any(digit & VALUE in _NON_CHARACTERS for digit in set(digits)):
        lines.append("* invalid")
    for address in range(0, len(digits), _LINE):
        run = digits[address : address + _LINE]
        if any(run) or address + _LINE >= len(digits):
            lines.append(f"{address:05d}: {run.hex(' ').upper()}")
    return "\n".join(lines) + "\n"
