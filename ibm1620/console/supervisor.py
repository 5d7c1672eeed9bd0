"""A supervisor does for a run what an operator who knew the program would do."""

from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Self

from assembler.diagnostics import Diagnostic
from cards.errors import Remedy
from ibm1620.debug.debugger import Debugger
from ibm1620.debug.source_map import SourceMap
from ibm1620.debug.startup import is_at_loaders_halt
from simulator.devices.device import Device
from simulator.log import Log
from simulator.machine import Machine
from simulator.watch import Lookout


class Notice(NamedTuple):
    """A line for the user about a run."""

    text: str
    remedy: Remedy | None = None
    #: Warnings are about the source. A problem is one that the program goes on after. A detail is
    #: shown only on request.
    kind: Literal["remark", "warnings", "problem", "detail"] = "remark"
    #: The number of pieces of output that came before it.
    position: int = 0


class Notes:
    """A dataclass whose members are other notes, or values that are replaced and never changed.

    So a copy is cheap, and each of the machine's snapshots has one. The names of the members are
    part of the format of saved machines.
    """

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        for name, value in vars(self).items():
            setattr(twin, name, copy(value) if isinstance(value, Notes) else value)
        return twin


@dataclass
class Supervisor(Notes):
    """The supervisor of a program that nothing is known about. It leaves all to the user."""

    notices: tuple[Notice, ...] = ()
    #: Whether the program or the job has come to its end.
    is_over: bool = False
    #: Whether the operator's own keys are part of the output. A plain program's always are.
    echoes_keys: bool = False
    #: Whether the run has got as far as a program of the user's.
    has_run_program: bool = True

    #: Whether the printer works with no file, since the supervisor shows or keeps its lines.
    takes_printout: ClassVar[bool] = False
    #: The address that the program goes to as it ends, if its fields are then overwritten.
    exit_address: ClassVar[int | None] = None

    @property
    def listens(self) -> bool:
        """Whether it needs `after_transfer`, which slows input and output."""
        return type(self).after_transfer is not Supervisor.after_transfer

    @property
    def is_program_running(self) -> bool:
        """Whether the user's program is in core, and not a compiler or an operating system."""
        return True

    @property
    def problems(self) -> tuple[Diagnostic | str, ...]:
        """The errors and warnings that it has found. Text is an error."""
        return ()

    @property
    def has_failed(self) -> bool:
        """Whether any of the problems is worse than a warning."""
        return has_error(self.problems)

    @property
    def shown_devices(self) -> tuple[str, ...]:
        """Which of "punch" and "printer" hold the program's result, which is shown at the end."""
        return ()

    def notify(self, machine: Machine, text: str, **more: Any) -> None:
        """Add a notice after the output so far."""
        self.notices += (Notice(text, position=self.output(machine).end, **more),)

    def output(self, machine: Machine) -> Log:
        """What the program has written, as one text for a terminal."""
        return machine.typewriter.log

    def sheets(self, machine: Machine) -> tuple[Log, Log]:
        """What the program has typed, and what it has printed."""
        return machine.typewriter.log, machine.printer.log

    def listing(self) -> str:
        """What the compiler has listed, if there is one."""
        return ""

    def take_keys(self, machine: Machine) -> None:
        """Take note of what the operator has typed since the machine last ran."""

    def arrange_keys(self, machine: Machine, keys: str) -> str:
        """What to type for a line that the user gives."""
        return keys

    def after_transfer(self, machine: Machine, device: Device, address: int) -> bool:
        """Follow a read or a write by the instruction at an address. Return whether to pause.

        This is called again whenever the debugger reruns that step.
        """
        return False

    def source_map(self, machine: Machine) -> SourceMap | None:
        """The lines and names of the program in core, if its language is not SPS."""
        return None

    def lookout(self, machine: Machine) -> Lookout | None:
        """What the machine is to look out for now. It calls `at_alarm` when it sees that."""
        return None

    def at_alarm(self, machine: Machine, address: int) -> None:
        """Look at the instruction that is about to run. This too is called again in a rerun."""

    def at_stop(self, machine: Machine) -> str:
        """The operator's next action, now that the machine has stopped; or nothing, to wait."""
        return ""

    def run_to_entry(self, debugger: Debugger) -> bool:
        """If the program is about to begin, go to its first instruction and return True."""
        if is_at_start := debugger.machine.steps == 0:
            debugger.run_to_entry()
        return is_at_start

    def halt_is_end(self, machine: Machine) -> bool:
        """Whether the halt that the machine is at is the program's end, as far as is known."""
        return not is_at_loaders_halt(machine)

    def conclude(self, machine: Machine) -> None:
        """Take note that the run is going no further."""

    def may_have_damaged_pack(self, machine: Machine) -> bool:
        """Whether the pack on drive 0 is in no state to be kept."""
        return False

    def stored_names(self) -> list[str]:
        """The programs that the run has stored on the pack, for later use."""
        return []

    def saved_name(self) -> str:
        """What a saved machine calls this kind of supervisor; or nothing, if it is not saved."""
        return ""


def has_error(problems: tuple[Diagnostic | str, ...]) -> bool:
    """Whether any of these problems is worse than a warning."""
    return any(isinstance(one, str) or one.severity == "error" for one in problems)
