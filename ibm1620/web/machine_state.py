"""Questions that the console asks about a machine, to decide what to keep and what to say."""

from assembler.disasm.decoding import Instruction
from simulator.isa import INSTRUCTION_LENGTH, MULTIPLY_TABLE, TABLES_END
from simulator.machine import Machine
from simulator.stops import Cause

_MULTIPLYING = ("M", "MM")
_ADDING = ("A", "AM", "S", "SM", "C", "CM", "D", "DM")  # A Model 2 needs no table for these.


def is_as_new(machine: Machine) -> bool:
    """Whether a machine has nothing in core, nor in any device but the disk."""
    new = Machine(machine.model, machine.memory).snapshot()
    now = machine.snapshot()
    return now.core == new.core and all(
        state == new.devices[name]
        for name, state in now.devices.items()
        if name != machine.disk.name
    )


def has_output(machine: Machine) -> bool:
    """Whether a machine has typed, punched, printed or drawn anything."""
    return bool(machine.typewriter.log.end) or any(unit.log.end for unit in machine.devices.outputs)


def is_unused(machine: Machine) -> bool:
    """Whether a machine has at most been given cards or tape."""
    is_idle = machine.stop.cause is Cause.NOT_STARTED and not machine.steps
    return is_idle and not any(bytes(machine.core))


def lacks_tables(machine: Machine) -> bool:
    """Whether a program that was typed in at 00000 does arithmetic with no tables in core."""
    core = machine.core
    if any(core[MULTIPLY_TABLE:TABLES_END]):
        return False
    needing = _MULTIPLYING + (_ADDING if machine.model == 1 else ())
    addresses = range(0, MULTIPLY_TABLE, INSTRUCTION_LENGTH)
    operations = (Instruction(core.read(at, INSTRUCTION_LENGTH)).operation for at in addresses)
    return any(operation and operation.mnemonic in needing for operation in operations)
