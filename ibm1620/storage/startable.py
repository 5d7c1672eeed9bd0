"""Reading a file that is to be started: a source, a deck, a tape, an image or a saved machine."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, TypeAlias

from cards import formats
from cards.errors import MediaError
from cards.media import Medium
from cards.text import decode_text
from ibm1620.storage.reading import FileName, is_source_name, read_bytes
from ibm1620.storage.saved_machine import SavedMachine, is_saved_machine
from ibm1620.storage.sources import assemble_file

if TYPE_CHECKING:
    from assembler.program import Program

Startable: TypeAlias = "Program | SavedMachine | Medium"

_DEND = re.compile(r"^([0-9 ]{5}.{6}|\S*[ \t]+)DEND", re.MULTILINE | re.IGNORECASE)


def read_startable(path: FileName, spelling: str = "standard") -> Startable:
    """What a file holds. A source is assembled."""
    name = os.fspath(path)
    if is_source_name(name):
        return assemble_file(path)
    return object_in(read_bytes(path), name, spelling)


def object_in(data: bytes, name: str, spelling: str = "standard") -> Medium | SavedMachine:
    """The deck, tape, core image or saved machine in a file that is to be started."""
    if is_saved_machine(data):
        from ibm1620.storage.machine_file import machine_in

        return machine_in(data, name)
    if formats.detect_format(data, name) == "cards" and _is_source(decode_text(data, name)):
        cause = "this is SPS source, not an object deck: give it a name that ends in .sps"
        raise MediaError(name, cause, "line 1")
    medium = formats.read(data, name, spelling)
    if medium.is_empty:
        raise MediaError(name, "the file is empty")
    return medium


def program_of(item: Startable | None) -> Program | None:
    """The assembled source of something that is to be started, if it has one."""
    if isinstance(item, SavedMachine):
        return item.program
    return None if isinstance(item, Medium) else item


def _is_source(text: str) -> bool:
    """Whether text is SPS. An object deck that has a source behind it, as its data, is not."""
    starts_with_instruction = re.match(r"[0-9J-R\]-]{7}", text)
    return not starts_with_instruction and bool(_DEND.search(text))
