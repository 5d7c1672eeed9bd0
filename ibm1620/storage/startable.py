"""Reading a file that is to be started: a source, a deck, a tape, an image or a saved machine."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, TypeAlias

from cards import formats
from cards.code import COLUMNS
from cards.errors import MediaError
from cards.media import Deck, Medium
from ibm1620.identification import Kind, Recognition, recognise
from ibm1620.identification.advice import wrong_file
from ibm1620.identification.decks import (
    cards_before_loader,
    is_loader_card,
    starts_with_instruction,
)
from ibm1620.storage.reading import FileName, is_source_name, read_bytes
from ibm1620.storage.saved_machine import SavedMachine, is_saved_machine
from ibm1620.storage.sources import assemble_data

if TYPE_CHECKING:
    from assembler.program import Program

Startable: TypeAlias = "Program | SavedMachine | Medium"

_WANTED = "a program that can be started here"
_OBJECT_KINDS = (Kind.SELF_LOADING_DECK, Kind.TAPE, Kind.CORE_IMAGE, Kind.SAVED_MACHINE)


def read_startable(path: FileName, spelling: str = "standard") -> Startable:
    """What a file holds, whatever its name. A source is assembled."""
    name, data = os.fspath(path), read_bytes(path)
    if is_sps(data, name):
        return assemble_data(data, name)
    return object_in(data, name, spelling)


def is_sps(data: bytes, name: str) -> bool:
    """Whether a file that is to be started should be assembled.

    The usual cases are settled at a glance, so that a right file costs no time.
    """
    has_end = b"DEND" in data.upper().replace(b"\0", b"")
    if re.match(rb"[\dJ-R\]-]{12}", data) or not has_end:
        return is_source_name(name) and recognise(data, name).kind not in _OBJECT_KINDS
    if is_source_name(name) and not is_saved_machine(data):
        return True
    return recognise(data, name).kind is Kind.SPS


def object_in(data: bytes, name: str, spelling: str = "standard") -> Medium | SavedMachine:
    """The deck, tape, core image or saved machine in a file that is to be started.

    The error for any other file says what it is, and what to do with it.
    """
    if is_saved_machine(data):
        from ibm1620.storage.machine_file import machine_in

        return machine_in(data, name)
    is_deck = is_loader_card(data[:COLUMNS].decode("ascii", "replace"))
    try:
        medium = formats.read(data, name, spelling, Deck if is_deck else None)
    except MediaError:
        found = recognise(data, name)
        if found.kind in _OBJECT_KINDS and found.medium and spelling == "standard":
            return found.medium  # Its name misled.
        if found.is_sure and found.kind not in (*_OBJECT_KINDS, Kind.DATA):
            raise wrong_file(found, name, _WANTED) from None
        raise
    if medium.is_empty:
        raise MediaError(name, "the file is empty")
    if not isinstance(medium, Deck) or cards_before_loader(medium.cards) is not None:
        return medium
    return _without_loader(medium, recognise(data, name), name)


def _without_loader(deck: Deck, found: Recognition, name: str) -> Medium:
    """What can be started from a deck that has no loader on top."""
    if found.kind in _OBJECT_KINDS:
        return found.medium or deck
    # A cold-start card, or a card of any other instructions, is a program too.
    may_be_code = found.kind in (Kind.JOB_DECK, Kind.DATA, Kind.PLOT)
    if may_be_code and any(map(starts_with_instruction, deck.cards[:2])):
        return deck
    raise wrong_file(found, name, _WANTED)


def program_of(item: Startable | None) -> Program | None:
    """The assembled source of something that is to be started, if any, as it is in core."""
    if isinstance(item, SavedMachine):
        return item.program and item.program.as_loaded
    return None if item is None or isinstance(item, Medium) else item.as_loaded
