"""Writing a program as a core image."""

from assembler.assembled import AssembledCode
from assembler.output.exact import exact_core
from assembler.output.loader import LOW_CORE, low_cores, refuse_data


def make_image(program: AssembledCode) -> bytes:
    """Return all of core with the program in it.

    No loader runs, so the program may use the digits that hold the loader's last branch.
    """
    refuse_data(program, program.front_cards + program.data_cards, "cards")
    refuse_data(program, program.data_tape, "paper tape")
    if program.loads_exactly and not program.entry:
        return exact_core(program)[: program.memory]
    core = bytearray(program.memory)
    *_, low = low_cores(program, program.segments, needs_loader=False)
    for address, digit in program.loaded_digits.items():
        core[address] = digit
    core[:LOW_CORE] = low
    return bytes(core)
