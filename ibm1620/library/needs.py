"""Estimating the machine that a program needs, from its instructions and from a short trial."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from assembler.disasm.decoding import Instruction, values
from assembler.disasm.tracing import NOT_ADDRESSES, Trace
from assembler.program import Program
from cards.code import FLAG
from cards.media import Medium
from ibm1620.console.startup import Build, machine_for, start
from simulator.isa import INSTRUCTION_LENGTH, MEMORY_SIZES, STANDARD
from simulator.machine import TAPE_BOOT

_TRIAL_STEPS = 300_000
_TRIAL_STARTS = 3  # A loader's halt, and a halt or two of the program's own.

_DEVICES = {
    "01": "typewriter",
    "02": "tape punch or plotter",
    "03": "tape reader",
    "04": "card punch",
    "05": "card reader",
    "07": "disk",
    "09": "printer",
}
_FEATURE_WORDS = {
    "indirect": "indirect addressing",
    "divide": "automatic divide",
    "additional": "the additional instructions",
    "floating": "floating point",
    "index": "index registers",
    "binary": "the binary instructions",
}


class Needs(NamedTuple):
    """A model, its digits of core, its special features as `--without` names them, and devices."""

    model: int
    memory: int
    features: tuple[str, ...] = ()
    devices: tuple[str, ...] = ()

    def options(self) -> list[str]:
        """The options of `run` that give this machine."""
        model = ["--model", str(self.model)] if self.model != Build().model else []
        return model + (["--memory", str(self.memory)] if self.memory != Build().memory else [])

    def __str__(self) -> str:
        features = [_FEATURE_WORDS[name] for name in self.features if name in _FEATURE_WORDS]
        machine = f"a Model {self.model} with {self.memory:,} digits"
        return "; ".join(filter(None, [machine, ", ".join(features), ", ".join(self.devices)]))


def of_program(program: Program) -> Needs:
    """What an assembled source needs."""
    statements = (one for one in program.statements if one.is_instruction)
    code = (bytes(one.digits) for one in statements if not one.operation.isdigit())
    return _with_equipment(Build(program.model, program.memory), code)


def of_core(medium: Medium, core: bytes, entry: int, least: Build, boot: str = TAPE_BOOT) -> Needs:
    """What a deck, a tape or an image needs, given the core and the entry that it loads."""
    trace = Trace(dict(enumerate(core.rstrip(b"\0") + bytes(INSTRUCTION_LENGTH))), entry)
    code = [core[at : at + INSTRUCTION_LENGTH] for at in trace.code]
    is_for_model_2 = any(one.operation.model_1 is None for one in trace.code.values())
    least = Build(2 if is_for_model_2 else least.model, max(least.memory, len(core)))
    builds = [Build(*pair) for pair in product(range(least.model, 3), MEMORY_SIZES)]
    working = (one for one in builds if one.memory >= least.memory and _runs(medium, one, boot))
    return _with_equipment(next(working, least), code)


def _runs(medium: Medium, build: Build, boot: str) -> bool:
    """Whether a program gets through its first moments on this machine with no check stop."""
    machine = machine_for(medium, build)
    start(machine, medium, boot)
    for _ in range(_TRIAL_STARTS):
        if (stop := machine.run(_TRIAL_STEPS)).reason != "halt":
            break
    return stop.reason != "check"


def _with_equipment(build: Build, code: Iterable[bytes]) -> Needs:
    """Add the features and the devices that these instructions use."""
    features, devices = set(), set()
    for digits in code:
        instruction = Instruction(digits.ljust(INSTRUCTION_LENGTH, b"\0"))
        if not (operation := instruction.operation):
            continue
        features.add(operation.model_1 if build.model == 1 else operation.model_2)
        if build.model == 1 and operation.p not in NOT_ADDRESSES and instruction.p[-1] >= FLAG:
            features.add("indirect")
        if operation.mnemonic in ("K", "DN", "RN", "RA", "WN", "WA"):
            devices.add(values(instruction.q[1:3]))
    if "07" in devices:
        features.add("disk")
    special = sorted(name for name in features if name and name != STANDARD)
    used = (name for number, name in _DEVICES.items() if number in devices)
    return Needs(build.model, build.memory, tuple(special), tuple(used))
