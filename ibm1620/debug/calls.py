"""Finds the subroutine calls that have not yet returned. The 1620 has no stack to read."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from cards.code import VALUE
from simulator.isa import CALLS, INSTRUCTION_LENGTH, OPERATIONS

if TYPE_CHECKING:
    from assembler.program import Program
    from ibm1620.debug.history import History
    from simulator.machine import Machine

_CALL_CODES = {divmod(code, 10) for code, op in OPERATIONS.items() if op.mnemonic in CALLS}


class Call(NamedTuple):
    """The address of a call or a macro, and the address that it is to come back to."""

    address: int
    returns_to: int


def open_calls(machine: Machine, program: Program | None, history: History) -> Iterator[Call]:
    """Yield each call that has not come back to the address after it, the latest first."""
    returns = _returns_by_call(machine, program)
    reached_since = {machine.ic if machine.unfinished is None else machine.unfinished}
    for address in history.visits_backward({*returns, *returns.values()}):
        if address in returns and returns[address] not in reached_since:
            yield Call(address, returns[address])
            reached_since.add(returns[address])
        reached_since.add(address)


def _returns_by_call(machine: Machine, program: Program | None) -> dict[int, int]:
    """Map each macro, and all that looks like a call, to its return. Data is never run anyway."""
    core = bytes(machine.core)
    lengths = {
        at: INSTRUCTION_LENGTH
        for at in range(0, machine.memory, 2)
        if (core[at] & VALUE, core[at + 1] & VALUE) in _CALL_CODES
    }
    macros = [s for s in program.statements if s.is_macro] if program else []
    lengths |= {macro.address: macro.length + macro.length % 2 for macro in macros}
    return {at: (at + length) % machine.memory for at, length in lengths.items()}
