"""Estimating the machine that a program needs, from its instructions and from a short trial."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from assembler.disasm.decoding import Instruction, number, values
from assembler.disasm.tracing import NOT_ADDRESSES
from assembler.parse.source import ORIGIN
from assembler.program import Program
from cards.code import FLAG
from cards.media import Medium
from ibm1620.debug.startup import Build, builds_from, machine_for, start
from simulator.isa import CALLS, INSTRUCTION_LENGTH, STANDARD, Use
from simulator.machine import TAPE_BOOT

_TRIAL_STEPS = 100_000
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
    """What a deck, a tape or an image needs, given the core and the entry that it loads.

    The machine is the smallest on which the program's first moments bring no check stop.
    """
    least = Build(least.model, max(least.memory, len(core)))
    trials = ((one, _trial(medium, one, boot)) for one in builds_from(least))
    build, ran = next((trial for trial in trials if trial[1] is not None), (least, None))
    starts = [entry, *(at for at in ran or () if at >= ORIGIN)]  # The loader is below that.
    return _with_equipment(build, _reachable(core, starts))


def _trial(medium: Medium, build: Build, boot: str) -> list[int] | None:
    """The addresses of the instructions that a program begins by running; None after a check."""
    machine = machine_for(medium, build)
    start(machine, medium, boot)
    machine.watch.profiling = True
    for _ in range(_TRIAL_STARTS):
        stop = machine.run(_TRIAL_STEPS)
        if stop.reason != "halt" or not Instruction(machine.core.read(machine.ic, 2)).operation:
            break  # A halt with no instruction after it is the program's end.
    return None if stop.reason == "check" else list(machine.watch.profile())


def _reachable(core: bytes, starts: list[int]) -> Iterator[bytes]:
    """The instructions that direct branches lead to. Data may follow a call, so calls are ends."""
    seen, pending = set(), list(starts)
    while pending:
        at = pending.pop()
        instruction = Instruction(core[at : at + INSTRUCTION_LENGTH])
        operation, p = instruction.operation, number(instruction.p)
        if at in seen or at % 2 or len(instruction.digits) < INSTRUCTION_LENGTH:
            continue
        seen.add(at)
        if not operation or p is None or (operation.p is not Use.NONE and p >= len(core)):
            continue
        yield instruction.digits
        if operation.p is Use.BRANCH and p >= ORIGIN and instruction.p[-1] < FLAG:
            pending.append(p)
        if operation.mnemonic not in (*CALLS, "B", "BB", "BS", "H"):
            pending.append(at + INSTRUCTION_LENGTH)


def _with_equipment(build: Build, instructions: Iterable[bytes]) -> Needs:
    """Add the features and the devices that these instructions use."""
    features, devices = set(), set()
    for digits in instructions:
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
    used = (name for code, name in _DEVICES.items() if code in devices)
    return Needs(build.model, build.memory, tuple(special), tuple(used))
