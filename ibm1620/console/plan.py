"""A plan: all that a run starts from, as values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal, NamedTuple

from cards.media import Medium
from ibm1620.console.supervisor import Notice, Supervisor
from ibm1620.debug.startup import Build
from simulator.machine import TAPE_BOOT, Machine

if TYPE_CHECKING:
    from assembler.program import Program
    from ibm1620.files.input_file import Startable


class Setup(NamedTuple):
    """How the switches, the margins and the plotter are set. None leaves one as it is."""

    switches: Sequence[bool] | None = None
    stop_on_overflow: bool | None = None
    stop_on_io_check: bool | None = None
    #: Whether a device's check switch is at STOP, by the switch's name, such as "disk-check".
    device_checks: Mapping[str, bool] = MappingProxyType({})
    typewriter_width: int | None = None
    tabs: Sequence[int] | None = None
    printer_width: int | None = None
    carriage_tape: tuple[int, ...] | None = None
    has_plotter: bool | None = None

    def over(self, other: Setup) -> Setup:
        """These settings, with the other's in place of each that is None."""
        return other._replace(**{k: v for k, v in self._asdict().items() if v is not None})

    def apply(self, machine: Machine) -> None:
        """Give a machine these settings."""
        for number, on in enumerate(self.switches or (), 1):
            machine.indicators[number] = on
        if self.stop_on_overflow is not None:
            machine.stop_on_overflow = self.stop_on_overflow
        if self.stop_on_io_check is not None:
            machine.stop_on_io_check = self.stop_on_io_check
        for device in machine.devices:
            if device.check_switch in self.device_checks:
                device.stop_on_check = self.device_checks[device.check_switch]
        typewriter, printer = machine.typewriter, machine.printer
        typewriter.width = self.typewriter_width or typewriter.width
        typewriter.tabs = self.tabs or typewriter.tabs
        printer.width = self.printer_width or printer.width
        if self.carriage_tape:
            printer.carriage_tape, printer.row = self.carriage_tape, 0
        if self.has_plotter:
            machine.plotter.connect()


def switches_from(digits: str) -> list[bool]:
    """The settings of the program switches that digits such as "1000" stand for."""
    return [digit == "1" for digit in digits]


class Plan(NamedTuple):
    """What to start, on which machine, with what data, and under which supervisor."""

    #: With nothing to start, the machine is empty.
    start: Startable | None = None
    #: What messages call it.
    name: str = ""
    #: A program runs alone, under Monitor I, or as the library's catalogue says.
    route: Literal["machine", "monitor", "library"] = "machine"
    build: Build = Build()
    #: What the readers and the drives are given, in order.
    media: Sequence[Medium] = ()
    setup: Setup = Setup()
    boot: str = TAPE_BOOT
    #: The SPS that gives the debugger its names and lines. The supervisor maps any other language.
    program: Program | None = None
    #: The text of a main program in another language, for an editor to show.
    source_text: str | None = None
    supervisor: Supervisor = Supervisor()
    notices: Sequence[Notice] = ()
    #: The entry of the library that it runs, if any.
    entry_name: str = ""
    #: If it is a compiler's pass, the most steps that it may take.
    pass_limit: int | None = None


@dataclass(kw_only=True)
class PassSupervisor(Supervisor):
    """The supervisor of a compiler's passes, which come before the program's own run."""

    #: The plan of that run. It has something to start once the passes have succeeded.
    program_run: Plan
