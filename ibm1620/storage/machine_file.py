"""A machine in a file: JSON with a format version, checked field by field when it is read."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Container, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Final, get_args

from assembler.disasm.decoding import parse_digits, spelled
from cards.deck_files import as_card
from cards.errors import MediaError
from cards.text import LARGEST_FILE, decode_text
from ibm1620.console.startup import SavedMachine
from ibm1620.storage.reading import FileName, read_bytes
from ibm1620.storage.writing import write_bytes
from simulator.cpu.c_types import DESTROYED, EMPTY, FOREVER, MULTIPLYING
from simulator.isa import FEATURES
from simulator.log import Log
from simulator.machine import CARD_PUNCH, TAPE_PUNCH, Machine
from simulator.snapshot import REGISTERS
from simulator.stops import Reason, Stop

if TYPE_CHECKING:
    from assembler.program import Program

FORMAT: Final = "ibm1620-machine"
VERSION: Final = 1

_ROW = 100  # Digits of core to a line.
_COUNT = range(FOREVER // 2)

# What a device's number may be, where not any count. A list's range is that of its items.
_DEVICE_RANGES = {
    "width": range(1, 1_000_001),
    "column": range(1_000_001),
    "tabs": range(1000),
    "carriage_tape": range(4096),
}


def save_machine(path: FileName, machine: Machine, program: Program | None = None) -> None:
    """Write all of a machine, even in mid-read, with its paper and cards and perhaps its source."""
    data = encode_machine(machine, program).encode()
    if len(data) > LARGEST_FILE:
        raise MediaError(os.fspath(path), "the machine holds more cards and paper than a file may")
    write_bytes(path, data)


def open_machine(path: FileName) -> SavedMachine:
    """The machine that `save_machine` wrote, and its program if it had one."""
    return machine_in(read_bytes(path), os.fspath(path))


def machine_in(data: bytes, name: str) -> SavedMachine:
    """Each piece of its paper takes a line, so only its size is limited."""
    return decode_machine(decode_text(data, name, most_lines=LARGEST_FILE), name)


def encode_machine(machine: Machine, program: Program | None) -> str:
    snapshot = machine.snapshot()
    document = {
        "format": FORMAT,
        "version": VERSION,
        "model": machine.model,
        "memory": machine.memory,
        "features": sorted(machine.features),
        "registers": dict(zip(REGISTERS, snapshot.registers, strict=True)),
        "indicators": machine.indicators.on(),
        "stop_on_io_check": snapshot.stop_on_io_check,
        "stop": asdict(snapshot.stop),
        "check": snapshot.latched and asdict(snapshot.latched),
        "transfer": snapshot.transfer,
        "devices": {
            str(number): {name: _plain(value) for name, value in fields.items()}
            for number, fields in snapshot.devices.items()
        },
        "core": {
            f"{at:05d}": spelled(row)
            for at in range(0, machine.memory, _ROW)
            if any(row := snapshot.core[at : at + _ROW])
        },
        "source": dict(program.recipe) if program else None,
    }
    return json.dumps(document, indent=1) + "\n"


def _plain(value: object) -> object:
    if isinstance(value, Log):
        return {"dropped": value.dropped, "pieces": value.since()}
    return value.hex() if isinstance(value, bytes) else value


class _Part:
    """A piece of the document, which knows where it is, so that an error can say."""

    def __init__(self, value: Any, name: str, place: str) -> None:
        self.value, self.name, self.place = value, name, place

    def wrong(self, cause: str) -> MediaError:
        return MediaError(self.name, f"this saved machine is damaged: {cause}", self.place)

    def __getitem__(self, key: str) -> _Part:
        if key not in self.of(dict):
            raise self.wrong(f"{key} is missing")
        return _Part(self.value[key], self.name, f"{self.place}.{key}".lstrip("."))

    def of(self, kind: type, allowed: Container[object] | None = None) -> Any:
        if type(self.value) is not kind or (allowed is not None and self.value not in allowed):
            raise self.wrong(f"it cannot be {ascii(self.value)[:40]}")
        return self.value

    def each(self, kind: type, allowed: Container[object] | None = None) -> list[Any]:
        return [_Part(item, self.name, self.place).of(kind, allowed) for item in self.of(list)]

    def made(self, make: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return make(*arguments)
        except ValueError as error:
            raise self.wrong(str(error)[:200]) from None

    def optional(self, kind: type, allowed: Container[object] | None = None) -> Any:
        return None if self.value is None else self.of(kind, allowed)


def decode_machine(text: str, name: str) -> SavedMachine:
    try:
        root = _Part(json.loads(text), name, "")
    except json.JSONDecodeError as error:
        raise MediaError(
            name, f"this is not a whole saved machine: {error.msg}", f"line {error.lineno}"
        ) from None
    except (ValueError, RecursionError):
        raise MediaError(name, "this is not a saved machine") from None
    root["format"].of(str, [FORMAT])
    if (version := root["version"].of(int, range(1, 1000))) > VERSION:
        raise MediaError(name, f"it has format version {version}, and needs a later ibm1620")
    model = root["model"].of(int, FEATURES)
    without = set(FEATURES[model]) - set(root["features"].each(str, FEATURES[model]))
    machine: Machine = root["memory"].made(Machine, model, root["memory"].of(int), without)
    for number in root["indicators"].each(int):
        root["indicators"].made(machine.indicators.__setitem__, number, True)
    for at in root["core"].of(dict):
        row = root["core"][at]
        digits, first = row.made(parse_digits, row.of(str)), row.made(int, at)
        row.made(machine.core.__setitem__, slice(abs(first), abs(first) + len(digits)), digits)
    blank, addresses = machine.snapshot(), range(machine.memory)
    stop, transfer = _stop(root["stop"], addresses), root["transfer"]
    machine.restore(
        blank._replace(
            registers=_registers(root["registers"], machine),
            stop_on_io_check=root["stop_on_io_check"].of(bool),
            devices={
                n: _device(root["devices"][str(n)], n, fields)
                for n, fields in blank.devices.items()
            },
            transfer=None if transfer.value is None else _transfer(transfer, addresses),
            latched=None if root["check"].value is None else _stop(root["check"], addresses),
            stop=stop,
        )
    )
    return SavedMachine(machine, None if root["source"].value is None else _program(root["source"]))


def _registers(part: _Part, machine: Machine) -> tuple[int, ...]:
    address = range(machine.memory)
    ranges = {
        "link": range(EMPTY, machine.memory),
        "saved": range(DESTROYED, machine.memory),
        "band": range(3 if "index" in machine.features else 1),
        "moving": range(MULTIPLYING + 1),
        "done": range(machine.memory + 1),
        "held": range(EMPTY, 32),
        "p": address if part["moving"].value else _COUNT,
    } | dict.fromkeys(("ic", "current", "q"), address)
    return tuple(
        part[name].of(bool)
        if name in ("indirect", "stop_on_overflow")
        else part[name].of(int, ranges.get(name, _COUNT))
        for name in REGISTERS
    )


def _stop(part: _Part, addresses: range) -> Stop:
    return Stop(
        part["reason"].of(str, get_args(Reason)),
        part["address"].of(int, addresses),
        "".join(filter(str.isprintable, part["message"].of(str))) or "stopped",
        part["device"].optional(str),
        part["watched"].optional(int, addresses),
    )


def _transfer(part: _Part, addresses: range) -> dict[str, Any]:
    op = part["op"].of(int, range(34, 40))
    return {
        "op": op,
        "device": part["device"].of(int, range(166)),
        "modifier": part["modifier"].of(int, range(256)),
        "address": part["address"].of(int, addresses[:: 2 if op in (37, 39) else 1]),
        "inserting": part["inserting"].of(bool),
        "check": part["check"].of(str),
    }


def _device(part: _Part, number: int, blank: Mapping[str, Any]) -> dict[str, Any]:
    """Each field must be of the same kind as in a new device."""
    fields: dict[str, Any] = {}
    for name, example in blank.items():
        field, allowed = part[name], _DEVICE_RANGES.get(name, _COUNT)
        if isinstance(example, Log):
            pieces = field["pieces"].each(str)
            if number == CARD_PUNCH:
                pieces = [field.made(as_card, card) for card in pieces]
            field.made("".join(pieces).encode, "latin-1" if number == TAPE_PUNCH else "utf-8")
            size, dropped = sum(map(len, pieces)), field["dropped"].of(int, _COUNT)
            fields[name] = Log(example.limit, pieces, len(pieces), size, dropped)
        elif name == "deck":
            fields[name] = tuple(field.made(as_card, card) for card in field.each(str))
        elif isinstance(example, tuple):
            fields[name] = tuple(field.each(int, allowed))
        elif isinstance(example, bytes):
            fields[name] = field.made(bytes.fromhex, field.of(str))
        else:
            fields[name] = field.of(type(example), allowed if type(example) is int else None)
    for cursor, medium in ("position", "deck"), ("position", "tape"), ("row", "carriage_tape"):
        if medium in fields:
            part[cursor].of(int, range(len(fields[medium]) + (cursor == "position")))
    return fields


def _program(part: _Part) -> Program:
    from assembler import assemble
    from assembler.diagnostics import AssemblyError

    try:
        return assemble(
            part["text"].of(str),
            origin=part["origin"].optional(int, range(60_000)),
            patch=part["patch"].optional(str),
            name=part["name"].of(str),
            patch_name=part["patch_name"].of(str),
        )
    except AssemblyError as error:
        raise part.wrong(error.diagnostics[0].message) from None
