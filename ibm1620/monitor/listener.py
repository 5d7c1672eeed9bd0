"""Telling who is using the typewriter and the printer: Monitor, FORTRAN's library or the program.

That is decided by which instruction writes, so no program can pass for Monitor by its words.
"""

import copy
import re
from dataclasses import dataclass, field
from functools import reduce
from itertools import zip_longest
from typing import Final, Literal, NamedTuple

from ibm1620.console.supervisor import Supervisor
from ibm1620.monitor import release
from ibm1620.monitor.fortran_watch import FortranWatch, WatchedProgram
from ibm1620.monitor.mapping import map_of
from ibm1620.monitor.outcome import Outcome
from ibm1620.monitor.program_output import ProgramOutput, new_log
from simulator.devices.device import Device
from simulator.devices.printer import Printer
from simulator.devices.typewriter import Typewriter
from simulator.log import Log
from simulator.machine import Machine

LONGEST_LOADING: Final = 200_000  # Instructions.

_CODE_COMPARED = 12  # Digits. So many show that an address still holds Monitor's instructions.
_RUN_TIME_ERROR = re.compile(r"ER ([A-Z]\d)\b *(.*)")

#: What is running: the supervisor, a translator or the Disk Utility Program; FORTRAN's loader;
#: a FORTRAN program; or any other program.
Phase = Literal["monitor", "loader", "fortran", "program"]


class Piece(NamedTuple):
    """Some text, and the name of the device that wrote it."""

    device: str
    text: str


@dataclass(kw_only=True)
class Listener(Supervisor):
    """Sorts a machine's output as it is written, into the program's text and Monitor's lines."""

    outcome: Outcome
    program_output: ProgramOutput = field(default_factory=ProgramOutput)
    monitors_printout: Log = field(default_factory=new_log)
    phase: Phase = "monitor"
    phase_began_at: int = 0  # A step.
    has_run_program: bool = False
    fortran: FortranWatch = field(default_factory=FortranWatch)
    #: The index of the control card that started the latest FORTRAN program, if one has.
    fortran_card: int | None = None
    has_printed_stop: bool = False  # Whether that was the last thing that a FORTRAN program did.
    pieces_typed: int = 0  # So many have been heard.
    pieces_printed: int = 0
    typed_line: str = ""  # Monitor's unfinished lines.
    printed_line: str = ""
    held: tuple[Piece, ...] = ()  # Pieces that may turn out to belong to a message.
    expects_error: bool = False
    supervisor_code: str = ""  # What was first found at two of Monitor's addresses.
    resident_code: str = ""
    _program = None  # This is worked out when first needed, and is not saved.

    def program(self, machine: Machine) -> WatchedProgram:
        """What is known of the latest FORTRAN program."""
        if self._program is None:
            card, job = self.fortran_card, self.outcome.job
            self._program = WatchedProgram(
                map_of(machine, job, card) if card and card < len(job.cards) else None
            )
        return self._program

    @property
    def is_program_running(self) -> bool:
        """Whether the user's program has the machine."""
        return self.phase in ("fortran", "program")

    def output(self, machine: Machine) -> Log:
        """What the job's programs have typed and printed, without Monitor's lines."""
        return self.program_output.page

    def sheets(self, machine: Machine) -> tuple[Log, Log]:
        """What the job's programs have typed, and what they have printed."""
        return self.program_output.typed, self.program_output.printed

    def listing(self) -> str:
        """All that Monitor has printed, with a blank line in place of each skip to a new page."""
        lines = "".join(self.monitors_printout.since()).split("\n")
        text = "\n".join(reduce(_overprinted, line.split("\r")) for line in lines)
        return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"

    def take_keys(self, machine: Machine) -> None:
        """Take what the operator has typed since the machine last ran."""
        if (keys := self._new_text(machine, Typewriter.name)) and self.echoes_keys:
            self._show(Typewriter.name, keys)
        elif keys:
            self.program_output.drop_line_feed(Typewriter.name)
        if keys.startswith("‡‡") and self.phase == "monitor":
            self.outcome.read_typed(keys)

    def _new_text(self, machine: Machine, device: str) -> str:
        if device == Typewriter.name:
            start, self.pieces_typed = self.pieces_typed, machine.typewriter.log.end
            return "".join(machine.typewriter.log.since(start))
        start, self.pieces_printed = self.pieces_printed, machine.printer.log.end
        return "".join(machine.printer.log.since(start))

    def hear(self, machine: Machine, device: str, address: int) -> None:
        """Take what the instruction at an address has just typed or printed."""
        text, is_typed = self._new_text(machine, device), device == Typewriter.name
        if is_typed and address == release.SUPERVISOR_START and self._is_supervisor(machine):
            self._enter(machine, "monitor")
            self.outcome.note_supervisor()
        elif self.is_program_running and not is_typed and address == release.LOADER_START:
            self._enter(machine, "loader")
        elif self.phase == "loader" and is_typed and address == release.LOADER_END:
            self.outcome.sought_names = ()
            self._enter(machine, "fortran")
        elif not self.is_program_running:
            self._hear_monitor(machine, device, text)
        elif self._is_resident_message(machine, address):
            self._hear_resident(machine, text)
        elif self.phase == "fortran" and _is_loaders_complaint(address, text):
            self.held = ()
            self._enter(machine, "loader")
            self._hear_monitor(machine, device, text)
        elif self.phase == "fortran":
            self._hear_fortran(machine, device, address, text)
        else:
            self._show(device, text)

    def flush(self, machine: Machine) -> None:
        """Deal with Monitor's unfinished lines, and with any of the program's text that is held."""
        self._end_monitor_line(machine, Typewriter.name)
        self._end_monitor_line(machine, Printer.name)
        self._release_held()

    def end_page(self, machine: Machine) -> None:
        """End the program's last line."""
        self.flush(machine)
        self.program_output.end_line()

    def _enter(self, machine: Machine, phase: Phase) -> None:
        self.end_page(machine)
        self.phase, self.phase_began_at = phase, machine.steps
        self.program_output.has_line = ()
        self.has_run_program |= self.is_program_running and not self.outcome.is_preparing
        self.has_printed_stop, machine.watch.caller = False, 0
        if phase != "monitor":
            self.fortran_card = self.outcome.control_card if phase == "fortran" else None
            self._program = None
            self.outcome.awaits_program = phase == "loader"

    def _is_supervisor(self, machine: Machine) -> bool:
        """Whether core has Monitor's supervisor, as it did when this was first asked."""
        code = _code_at(machine, release.SUPERVISOR_START)
        self.supervisor_code = self.supervisor_code or code
        self.resident_code = self.resident_code or _code_at(machine, release.RESIDENT_LANDMARK)
        return code == self.supervisor_code

    def _is_resident_message(self, machine: Machine, address: int) -> bool:
        is_resident = address < release.RESIDENT_END and address != release.SHARED_TRANSFER
        return is_resident and _code_at(machine, release.RESIDENT_LANDMARK) == self.resident_code

    def _hear_resident(self, machine: Machine, text: str) -> None:
        if text == "TRP ERR":
            self.note_end_of_data(machine)
        elif text.strip():
            self.outcome.fail("stopped", f"Monitor's input and output routine typed {text.strip()}")

    def note_end_of_data(self, machine: Machine) -> None:
        """Say that the program has tried to read a card after its last."""
        self.end_page(machine)
        places = self.program(machine).places(machine.ic) if self.phase == "fortran" else ""
        self.notify(machine, f"The program read past the end of its data, and so ended.{places}")

    def _hear_monitor(self, machine: Machine, device: str, text: str) -> None:
        is_typed = device == Typewriter.name
        if not (is_typed or self.outcome.is_preparing):
            self.monitors_printout = self.monitors_printout.plus(text)
        for piece in re.findall(r"\n+|\r?[^\n\r]+", text):
            if piece[0] == "\n":
                self._end_monitor_line(machine, device)
            elif is_typed:
                self.typed_line += piece
            elif piece[0] == "\r":
                self.printed_line = _overprinted(self.printed_line, piece[1:])
            else:
                self.printed_line += piece

    def _end_monitor_line(self, machine: Machine, device: str) -> None:
        if is_typed := device == Typewriter.name:
            line, self.typed_line = self.typed_line.rstrip(), ""
        else:
            line, self.printed_line = self.printed_line.rstrip(), ""
        if not line:
            return
        self.notify(machine, line, kind="detail")
        if not is_typed:
            self.outcome.read_printed(line)
        elif line == "EXECUTION":
            self._enter(machine, "loader" if _is_fortran_loader_next(machine) else "program")
        else:
            self.outcome.read_typed(line)

    def _hear_fortran(self, machine: Machine, device: str, address: int, text: str) -> None:
        """Show a FORTRAN program's text, but not STOP, nor the library's reports of errors."""
        is_printed = device == Printer.name
        is_from_library = address != release.SHARED_TRANSFER or self.expects_error
        error = _RUN_TIME_ERROR.match(text)
        self.expects_error = is_printed and address == release.FORMAT_ERROR
        self.has_printed_stop = is_from_library and text.strip() == "STOP"
        if self.expects_error:  # What is held, if it was typed, is a copy of the message to come.
            self.held = tuple(piece for piece in self.held if piece.device == device)
        elif self.has_printed_stop or (error and is_from_library):
            self.held = self.held[:-1]  # The line feed that came before it.
            if error:
                program = self.program(machine)
                self._tell(
                    machine, self.fortran.error(error[1], error[2].strip(), program, machine)
                )
        else:
            self._release_held()
            if text == "\n" if is_printed else error:
                self.held = (Piece(device, text),)
            else:
                self._show(device, text)

    def _tell(self, machine: Machine, problem: str) -> None:
        if problem:
            self.notify(machine, problem, kind="problem")

    def _release_held(self) -> None:
        for piece in self.held:
            self._show(*piece)
        self.held = ()

    def _show(self, device: str, text: str) -> None:
        if text and not self.outcome.is_preparing:
            self.program_output.add(device, text)


def _is_loaders_complaint(address: int, text: str) -> bool:
    """Whether FORTRAN's loader, which CALL LINK brings back unannounced, cannot load a program."""
    is_monitors = release.RESIDENT_END <= address < release.LOWEST_FORTRAN_ORIGIN
    return is_monitors and text.strip() in ("LOAD", "OVERLAP")


def _code_at(machine: Machine, address: int) -> str:
    return bytes(machine.core.read(address, _CODE_COMPARED)).hex()


def _is_fortran_loader_next(machine: Machine) -> bool:
    """Whether a copy of the machine comes to FORTRAN's loader before it types or prints."""
    trial, writers = copy.copy(machine), []
    if trial.watch.breakpoints or trial.watch.watchpoints:
        trial.watch.breakpoints = trial.watch.watchpoints = frozenset()

    def note_writer(device: Device, address: int) -> bool:
        if device is not trial.disk:
            writers.append(address)
        return bool(writers)

    trial.watch.after_transfer = note_writer
    trial.run(LONGEST_LOADING)
    return writers == [release.LOADER_START]


def _overprinted(line: str, more: str) -> str:
    """A line after more is printed on it. Monitor prints a number, and then words beside it."""
    return "".join(
        old if new == " " else new for old, new in zip_longest(line, more, fillvalue=" ")
    )
