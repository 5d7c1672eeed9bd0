"""What a saved machine is, apart from the slower-to-import code that reads and writes one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from simulator.machine import Machine

if TYPE_CHECKING:
    from assembler.program import Program

FORMAT: Final = "ibm1620-machine"


class SavedMachine(NamedTuple):
    """A machine from a file, with its program if it was saved with a source."""

    machine: Machine
    program: Program | None


def is_saved_machine(data: bytes) -> bool:
    """Whether a file says that it is a saved machine. It may still be damaged."""
    return f'"{FORMAT}"'.encode() in data.replace(b"\0", b"")
