"""A saved machine's file: JSON with a format version, checked value by value when it is read.

Version 1 listed every device by its number. Version 2 lists them by name, each with a version of
its own, and leaves out those that are as new. So a new device needs no new version of the file.
Version 3 adds the supervisor of a job, a stop within an instruction, and the PARITY switch. A
machine that needs none of those is still written as version 2.
"""

from __future__ import annotations

import json
from copy import copy
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Final, get_args

from assembler import assemble
from assembler.diagnostics import AssemblyError
from assembler.disasm.decoding import parse_digits, spelled
from cards.errors import MediaError
from cards.text import LARGEST_FILE, decode_text
from ibm1620.files.recognition.kinds import SAVED_MACHINE
from ibm1620.files.saved_machine import SavedMachine
from ibm1620.version import __version__
from simulator.cpu.c_types import DESTROYED, EMPTY, MULTIPLYING
from simulator.isa import FEATURES, MEMORY_SIZES
from simulator.machine import Machine
from simulator.saved_state import COUNTS, SavedValue, saved_form
from simulator.snapshot import REGISTERS
from simulator.stops import Cause, Reason, Stop

if TYPE_CHECKING:
    from assembler.program import Program

VERSION: Final = 3

_CYCLES = range(1, 100_000)  # Each took one press of a key.
_ROW = 100  # Digits of core to a line.

_VERSION_1_DEVICES = {
    "typewriter": "1",
    "tape punch": "2",
    "tape reader": "3",
    "card punch": "4",
    "card reader": "5",
    "printer": "9",
}

# Version 1 kept only a stop's message. These are words from each message that it could hold.
_VERSION_1_CAUSES = {
    "I/O CHECK": Cause.DEVICE_CHECK,
    "is stopped": Cause.NOT_STARTED,
    "has halted": Cause.HALT_INSTRUCTION,
    "is paused": Cause.PAUSED,
    "breakpoint": Cause.BREAKPOINT,
    "stored into": Cause.WATCHPOINT,
    "is waiting for": Cause.TYPING_NEEDED,
    "NO FEED": Cause.DEVICE_NOT_READY,
    "no paper": Cause.DEVICE_NOT_READY,
    "no hole": Cause.DEVICE_NOT_READY,
    "no device": Cause.NO_SUCH_DEVICE,
    " cannot ": Cause.NO_SUCH_DEVICE,
    "1311": Cause.NO_SUCH_DEVICE,
    "op code": Cause.BAD_OP_CODE,
    "an even address": Cause.ODD_INSTRUCTION_ADDRESS,
    "an odd P": Cause.EVEN_ALPHAMERIC_ADDRESS,
    "is beyond the": Cause.ADDRESS_BEYOND_CORE,
    "address holds": Cause.NON_DIGIT_IN_ADDRESS,
    "arithmetic met": Cause.NON_DIGIT_IN_ARITHMETIC,
    "no flag": Cause.FIELD_WITHOUT_FLAG,
    "powers of eight": Cause.TABLE_WITHOUT_END,
    "go back to": Cause.NO_RETURN_ADDRESS,
    "SAVE key": Cause.NO_RETURN_ADDRESS,
    "no band": Cause.NO_INDEX_BAND,
    "mantissa": Cause.BAD_MANTISSA_LENGTH,
    "result overflowed": Cause.OVERFLOW,
    "exponent overflowed": Cause.EXPONENT_OVERFLOW,
}


def machine_in(data: bytes, name: str) -> SavedMachine:
    """The saved machine in a file's bytes. Only its size is limited, not its number of lines."""
    return decode_machine(decode_text(data, name, most_lines=LARGEST_FILE), name)


def encode_machine(machine: Machine, program: Program | None, name: str = "machine.json") -> str:
    """A machine, and perhaps its source, as the text of a file."""
    if within := machine.within:  # It is saved as it was before those cycles, with their count.
        (machine := copy(machine)).undo_cycles()
    snapshot = machine.snapshot()
    document = {
        "format": SAVED_MACHINE,
        "version": 2,
        "written_by": f"ibm1620 {__version__}",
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
            device.name: {"version": device.state_version} | device.save_state()
            for device in machine.devices
            if device.snapshot() != type(device)().snapshot()
        },
        "core": {
            f"{at:05d}": spelled(row)
            for at in range(0, machine.memory, _ROW)
            if any(row := snapshot.core[at : at + _ROW])
        },
        "source": dict(program.recipe) if program else None,
    }
    if isinstance(supervisor := machine.supervisor, SavedValue):  # It has not been run since.
        document |= {"version": VERSION, "supervisor": supervisor.value}
    elif supervisor and (kind := supervisor.saved_name()):
        document |= {"version": VERSION, "supervisor": {"kind": kind} | saved_form(supervisor)}
    if machine.watch.caller:
        document["caller"] = machine.watch.caller
    if within:
        document |= {"version": VERSION, "cycles": within.cycles}
    if not machine.stop_on_parity_check:
        document |= {"version": VERSION, "stop_on_parity_check": False}
    if len(text := json.dumps(document, indent=1) + "\n") > LARGEST_FILE:
        raise MediaError(name, "the machine holds more cards and paper than a file may")
    return text


def decode_machine(text: str, name: str) -> SavedMachine:
    """The saved machine in a file's text. `name` is for error messages."""
    try:
        root = SavedValue(json.loads(text), name, "")
    except json.JSONDecodeError as error:
        raise MediaError(
            name, f"this is not a whole saved machine: {error.msg}", f"line {error.lineno}"
        ) from None
    except (ValueError, RecursionError):
        raise MediaError(name, "this is not a saved machine") from None
    root["format"].of_type(str, [SAVED_MACHINE])
    if (version := root["version"].of_type(int, range(1, 1000))) > VERSION:
        raise root.needs_later_release(f"format version {version}")
    model = root["model"].of_type(int, FEATURES)
    without = set(FEATURES[model]) - set(root["features"].list_of(str, FEATURES[model]))
    machine: Machine = root["memory"].checked(Machine, model, root["memory"].of_type(int), without)
    for number in root["indicators"].list_of(int):
        root["indicators"].checked(machine.indicators.__setitem__, number, True)
    for at in root["core"].of_type(dict):
        row = root["core"][at]
        digits, first = row.checked(parse_digits, row.of_type(str)), row.checked(int, at)
        row.checked(machine.core.__setitem__, slice(abs(first), abs(first) + len(digits)), digits)
    _load_devices(root["devices"], machine, version)
    addresses, transfer, check = range(machine.memory), root["transfer"], root["check"]
    machine.restore(
        machine.snapshot()._replace(
            registers=_registers(root["registers"], machine),
            stop_on_io_check=root["stop_on_io_check"].of_type(bool),
            transfer=None if transfer.value is None else _transfer(transfer, addresses),
            latched=None if check.value is None else _stop(check, addresses, version),
            stop=_stop(root["stop"], addresses, version),
        )
    )
    if "supervisor" in root.value:  # Whoever runs it knows the supervisors, and reads this.
        machine.supervisor = root["supervisor"]
    if "caller" in root.value:
        machine.watch.caller = root["caller"].number(addresses)
    if "stop_on_parity_check" in root.value:
        machine.stop_on_parity_check = root["stop_on_parity_check"].of_type(bool)
    if "cycles" in root.value and not machine.run_cycles(root["cycles"].number(_CYCLES)):
        raise root["cycles"].damaged("the instruction has fewer cycles than that")
    return SavedMachine(machine, None if root["source"].value is None else _program(root["source"]))


def _load_devices(saved: SavedValue, machine: Machine, file_version: int) -> None:
    """Give each device its state. One that the file does not list stays as new."""
    keys = _VERSION_1_DEVICES if file_version == 1 else {name: name for name in saved.of_type(dict)}
    for name, key in keys.items():
        state, device = saved[key], machine.devices.named(name)
        version = 1 if file_version == 1 else state["version"].number(range(1, 1000))
        if device is None or version > device.state_version:
            raise state.needs_later_release(f"a {name[:40]!a} device of version {version}")
        device.load_state(state, version)


def _registers(saved: SavedValue, machine: Machine) -> tuple[int, ...]:
    address = range(machine.memory)
    ranges = {
        "link": range(EMPTY, machine.memory),
        "saved": range(DESTROYED, machine.memory),
        "band": range(3 if "index" in machine.features else 1),
        "moving": range(MULTIPLYING + 1),
        "done": range(machine.memory + 1),
        "held": range(EMPTY, 32),
        "p": address if saved["moving"].value else COUNTS,
    } | dict.fromkeys(("ic", "current", "q"), address)
    return tuple(
        saved[name].of_type(bool)
        if name in ("indirect", "stop_on_overflow")
        else saved[name].of_type(int, ranges.get(name, COUNTS))
        for name in REGISTERS
    )


def _stop(saved: SavedValue, addresses: range, version: int) -> Stop:
    message = "".join(filter(str.isprintable, saved["message"].of_type(str))) or "stopped"
    if version == 1:
        causes = (cause for words, cause in _VERSION_1_CAUSES.items() if words in message)
        cause = next(causes, Cause.UNKNOWN)
    else:
        cause = Cause(saved["cause"].of_type(str, list(Cause)))
    return Stop(
        saved["reason"].of_type(str, get_args(Reason)),
        saved["address"].of_type(int, addresses),
        message,
        saved["device"].optional(str),
        saved["watched"].optional(int, addresses),
        cause,
    )


def _transfer(saved: SavedValue, addresses: range) -> dict[str, Any]:
    op = saved["op"].of_type(int, range(34, 40))
    return {
        "op": op,
        "device": saved["device"].of_type(int, range(166)),
        "modifier": saved["modifier"].of_type(int, range(256)),
        "address": saved["address"].of_type(int, addresses[:: 2 if op in (37, 39) else 1]),
        "inserting": saved["inserting"].of_type(bool),
        "check": saved["check"].of_type(str),
    }


def _program(saved: SavedValue) -> Program:
    try:
        return assemble(
            saved["text"].of_type(str),
            origin=saved["origin"].optional(int, range(MEMORY_SIZES[-1])),
            patch=saved["patch"].optional(str),
            name=saved["name"].of_type(str),
            patch_name=saved["patch_name"].of_type(str),
        )
    except AssemblyError as error:
        raise saved.damaged(error.diagnostics[0].message) from None
