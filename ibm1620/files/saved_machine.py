"""What a saved machine is, apart from the slower-to-import code that reads and writes one."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from simulator.machine import Machine

if TYPE_CHECKING:
    from assembler.program import Program


class SavedMachine(NamedTuple):
    """A machine from a file, with its program if it was saved with a source."""

    machine: Machine
    program: Program | None
