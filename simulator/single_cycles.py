"""Stopping a Model 1 within an instruction, as the SCE key does.

What the cycles so far have stored is put in core, and what it replaced is kept. To run on, that is
put back, and the fast processor does the whole instruction. So that needs no cycles of its own.
"""

from __future__ import annotations

import re
from collections import deque
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from cards.code import BY_TEXT, FLAG, Character
from cards.errors import UserError
from cards.text import show_character, upper
from simulator.cpu import Cpu, c_types
from simulator.cycles.hardware import Cycle
from simulator.cycles.sequence import Cycles, Start
from simulator.isa import Op
from simulator.snapshot import Within

if TYPE_CHECKING:
    from simulator.machine import Machine

_MOVES = {c_types.FIELD_MOVE: Op.TF, c_types.RECORD_MOVE: Op.TR}


class Position(NamedTuple):
    """The cycle that has just been run, and the next one if that is known."""

    latest: Cycle
    following: Cycle | None


def cycles_of(machine: Machine, cpu: Cpu, keys: str | None, skipped: int) -> Cycles:
    """The cycles of the instruction that is next or under way, after so many of them."""
    core, indicators = bytearray(machine.core), {*machine.indicators.on()}
    if within := machine.within:
        for address, digit in within.replaced:
            core[address] = digit
        indicators ^= {*within.flipped}
    moving = {"OR-1": f"{cpu.q:05}", "OR-2": f"{cpu.p:05}"} if cpu.moving in _MOVES else {}
    start = Start(
        bytes(core),
        machine.held_addresses | moving,
        sorted(indicators),
        machine.features,
        machine.stop_on_parity_check,
        machine.reader.deck[machine.reader.position :][:2],
        None if keys is None else _characters(keys),
        _MOVES.get(cpu.moving, 0),
        _refusal(machine, cpu),
    )
    return Cycles(start, skipped)


def _refusal(machine: Machine, cpu: Cpu) -> str:
    if machine.model != 1:
        return "No cycles are shown, since only the Model 1's are known."
    if machine.needs_reset:
        return "There are no more cycles, since the machine is at a check stop."
    if machine.unfinished is not None and not machine.within and cpu.moving not in _MOVES:
        return "No cycles are shown, since this instruction is already under way."
    return ""


def _characters(keys: str) -> list[Character]:
    found = []
    for flag, key in re.findall("(~?)([^~\n\t])", upper(keys)):
        if key not in BY_TEXT:
            raise UserError(f"{show_character(key)} is not on the 1620's keyboard")
        found.append(BY_TEXT[key]._replace(digit=BY_TEXT[key].digit | FLAG * bool(flag)))
    return found


def position_of(machine: Machine, cpu: Cpu) -> Position | None:
    """Where a machine is within its instruction; or None if it is not within one."""
    if not machine.within:
        return None
    cycles = cycles_of(machine, cpu, None, machine.within.cycles - 1)
    latest = next(cycles, None)
    return latest and Position(latest, next(cycles, None))


def stop_after(machine: Machine, cpu: Cpu, count: int) -> Within | None:
    """Do an instruction's first cycles. If they would finish it, do nothing and return None."""
    cycles, probe = cycles_of(machine, cpu, None, 0), cycles_of(machine, cpu, None, count)
    before, was_on = bytes(cycles.hardware.core), {*cycles.hardware.indicators}
    done = deque(enumerate(islice(cycles, count), 1), maxlen=1)
    is_last = next(probe, None) is None and probe.ending in ("done", "halt")
    if is_last or not done or done[0][0] < count:
        return None
    after = cycles.hardware
    machine.core[:] = after.core
    flipped = was_on ^ after.indicators
    for number in flipped | (was_on ^ {*machine.indicators.on()}):
        machine.indicators[number] = number in after.indicators
    replaced = (
        pair for pair, new in zip(enumerate(before), after.core, strict=True) if pair[1] != new
    )
    return Within(count, tuple(replaced), tuple(sorted(flipped)))
