"""Writing a program as a core image."""

from assembler.assembled import AssembledCode
from assembler.output.loader import (
    LOW_CORE,
    low_cores,
)


def make_image(program: AssembledCode) -> bytes:
    """Return all of core with the program in it.

    No loader runs, so the program may use the digits that hold the loader's last branch.
    """
    core = bytearray(program.memory)
    *_, low = low_cores(program, program.segments, needs_loader=False)
    for address, digit in program.loaded_digits.items():
        core[address] = digit
    core[:LOW_CORE] = low
    return bytes(core)
