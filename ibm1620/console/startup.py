"""From the user's files to a machine that is ready to start."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from cards import formats
from cards.code import BY_COLUMN, VALUE
from cards.errors import MediaError
from cards.image_files import CoreImage
from cards.text import decode_text
from ibm1620.storage.reading import FileName, assemble_file, is_source_name, read_bytes
from simulator.isa import OPERATIONS
from simulator.machine import TAPE_BOOT, Machine

if TYPE_CHECKING:
    from assembler.program import Program

Startable: TypeAlias = "Program | SavedMachine | formats.Medium"

_DEND = re.compile(r"^([0-9 ]{5}.{6}|\S*[ \t]+)DEND", re.MULTILINE | re.IGNORECASE)


class Build(NamedTuple):
    """The machine that is asked for. Model and core grow to what a program needs."""

    model: int = 1
    memory: int = 20_000
    without: tuple[str, ...] = ()


class SavedMachine(NamedTuple):
    machine: Machine
    program: Program | None


def read_startable(path: FileName, spelling: str = "standard") -> Startable:
    name = os.fspath(path)
    return (
        assemble_file(path) if is_source_name(name) else object_in(read_bytes(path), name, spelling)
    )


def object_in(data: bytes, name: str, spelling: str = "standard") -> Startable:
    """The deck, tape, core image or saved machine in a file that is to be started."""
    if b'"ibm1620-machine"' in data.replace(b"\0", b""):
        from ibm1620.storage.machine_file import machine_in

        return machine_in(data, name)
    if formats.detect_format(data, name) == "cards" and _is_source(decode_text(data, name)):
        cause = "this is SPS source, not an object deck: give it a name that ends in .sps"
        raise MediaError(name, cause, "line 1")
    medium = formats.read(data, name, spelling)
    if not medium:
        raise MediaError(name, "the file is empty")
    return medium


def _is_source(text: str) -> bool:
    """An object deck starts by reading more of itself, and may have source behind it as data."""
    return not re.match("[0-9J-R]{7}", text.replace("]", "0").replace("-", "0")) and bool(
        _DEND.search(text)
    )


def without_title(deck: Sequence[str]) -> list[str]:
    """The program library put a card that shows its number in holes in front of each deck."""
    is_titled = (
        len(deck) > 1 and not _starts_with_op_code(deck[0]) and _starts_with_op_code(deck[1])
    )
    return list(deck[is_titled:])


def _starts_with_op_code(card: str) -> bool:
    digits = [BY_COLUMN[column].digit & VALUE if column in BY_COLUMN else 15 for column in card[:2]]
    return max(digits) < 10 and 10 * digits[0] + digits[1] in OPERATIONS


def machine_for(item: Startable | None, build: Build) -> Machine:
    model, memory = build.model, build.memory
    if isinstance(item, SavedMachine):
        return item.machine
    if isinstance(item, CoreImage):
        memory = max(memory, len(item.digits))
    elif program := program_of(item):
        model, memory = max(model, program.model), max(memory, program.memory)
    return Machine(model, memory, build.without)


def program_of(item: Startable | None) -> Program | None:
    if isinstance(item, SavedMachine):
        return item.program
    return None if isinstance(item, list | bytes | CoreImage) else item


def start(machine: Machine, item: Startable, boot: str = TAPE_BOOT) -> Iterable[str]:
    """Do what the operator would, up to pressing START. Return anything worth telling the user."""
    if isinstance(item, SavedMachine):
        return []
    if isinstance(item, list):
        deck = without_title(item)
        machine.add_cards(deck)
        machine.press_reset()
        machine.press_load()
        return ["its first card is a title card, and was left out"] if len(deck) < len(item) else []
    if isinstance(item, bytes):
        machine.tape_reader.mount(item)
        machine.boot(boot)
    elif isinstance(item, CoreImage):
        machine.core[: len(item.digits)] = item.digits
        machine.typewriter.tabs = item.tabs or machine.typewriter.tabs
        machine.ic = 0
    elif len(item.segments) == 1:
        machine.load(item)
    else:  # Each overlay is read by the one before, so the whole deck must be in the hopper.
        start(machine, item.deck())
    return []
