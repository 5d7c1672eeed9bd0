"""Machines for tests, and core written the way the manuals write it: ~5 is a flagged 5."""

import re
import zlib
from contextlib import nullcontext
from unittest import mock

from simulator import cpu
from simulator.cpu import cycle, probe, sectors, state
from simulator.isa import TABLES
from simulator.machine import Machine

SPELLING = "0123456789|B@DE}"


class InterpretedMachine(Machine):
    """Runs the processor's Python source, even where the compiled one is installed."""

    def __init__(self, *args):
        with self.sources():
            super().__init__(*args)

    def run(self, *args, **kwargs):
        with self.sources():
            return super().run(*args, **kwargs)

    @staticmethod
    def sources():
        if not cpu.COMPILED:
            return nullcontext()
        plain = {"Cpu": state.Cpu, "run": cycle.run, "Probe": probe.Probe, "wrote": state.wrote}
        return mock.patch.multiple(
            cpu,
            run_probed=probe.run_probed,
            begin_disk_operation=sectors.begin_disk_operation,
            move_sectors=sectors.move_sectors,
            **plain,
        )


def build(model=1, memory=20000, without=(), *, interpreted=False, shortcuts=True):
    machine = (InterpretedMachine if interpreted else Machine)(model, memory, without)
    machine._cpu.shortcuts = shortcuts
    return machine


def digits(text):
    pairs = re.findall(r"(~?)(\S)", text)
    return bytes(SPELLING.index(digit) | (0x10 if flag else 0) for flag, digit in pairs)


def spelled(machine, first, count):
    return "".join("~" * (d >> 4) + SPELLING[d & 15] for d in machine.core.read(first, count))


def prepared(code, data=None, **how):
    """A machine with its tables, `code` and then a halt at 00500, and `data` by first address."""
    machine = build(**how)
    machine.core[100:400] = TABLES
    for address, text in {500: code + " 48", **(data or {})}.items():
        machine.core.write(address, digits(text))
    machine.ic = 500
    return machine


def ran(code, data=None, reason="halt", **how):
    machine = prepared(code, data, **how)
    assert machine.run(limit=1000).reason == reason, machine.stop
    return machine


def holds(machine, first, text):
    """Assert that core from `first` upward is `text`."""
    assert spelled(machine, first, len(digits(text))) == text.replace(" ", "")


def field(value, length, negative=None):
    """A number as a field. Give `negative` to choose the sign of a zero."""
    text = f"{abs(value):0{length}d}"
    return f"~{text[:-1]}{'~' * (value < 0 if negative is None else negative)}{text[-1]}"


def state_of(machine):
    """All that a run leaves for a program or an operator to see."""
    return {
        "core": Digits(bytes(machine.core)),
        "ic": machine.ic,
        "indicators": machine.indicators.on(),
        "microseconds": machine.microseconds,
        "instructions": machine.instructions,
        "typed": machine.paper,
        "printed": machine.printer.paper,
        "punched": (machine.punch.stacker, machine.tape_punch.tape),
        "unread": (machine.reader.hopper, machine.tape_reader.position),
    }


class Digits(bytes):
    """All of core, which a failing test does not print in full."""

    def __repr__(self):
        return f"<core {zlib.crc32(self):08x}>"
