"""Telling who is using the typewriter and the printer: Monitor, FORTRAN's library or the program.

That is decided by which instruction writes, so no program can pass for Monitor by its words.
"""

import re
from collections import Counter
from enum import Enum, auto
from functools import reduce
from itertools import zip_longest
from typing import Final

from ibm1620.console.runner import Output
from ibm1620.library.monitor import messages
from ibm1620.library.monitor.job import Job
from ibm1620.library.monitor.outcome import Outcome
from ibm1620.library.monitor.program_output import ProgramOutput
from simulator.devices.device import Device
from simulator.devices.typewriter import PAPER_KEPT
from simulator.log import Bookmark, Log
from simulator.machine import Machine

# The addresses of some of Monitor I's instructions.
RESIDENT_END: Final = 2402  # Monitor's input and output routines stay below this.
_RESIDENT_LANDMARK = 1970  # One of their instructions, which is never changed.
_SHARED_TRANSFER = 1958  # Reads or writes a record, for any caller.
_SUPERVISOR_START = 2902  # Returns the carriage, whenever the supervisor has been read in.
LOADER_START: Final = 7584  # FORTRAN's loader begins by skipping to a new page.
_LOADER_END = 3134  # It ends by returning the carriage.
_FORMAT_ERROR = 7386  # Moves the printer's paper, before a message about input or output.

_CODE_COMPARED = 12  # Digits. So many show that an address still holds Monitor's instructions.
_RUN_TIME_ERROR = re.compile(r"ER ([A-Z]\d)\b *(.*)")


class Phase(Enum):
    """What is running."""

    MONITOR = auto()  # The supervisor, a compiler or the Disk Utility Program.
    LOADER = auto()  # FORTRAN's loader.
    FORTRAN = auto()
    PROGRAM = auto()  # Any other program.


class Listener:
    """Sorts a machine's output as it is written, into the program's text and Monitor's lines."""

    def __init__(self, machine: Machine, job: Job, *, verbose: bool, echo: bool) -> None:
        self._machine, self._verbose, self._echo = machine, verbose, echo
        self.outcome = Outcome(job)
        #: The program's text and the notices that have not yet been taken.
        self.output: list[Output] = []
        self._printed: list[str] = []  # By Monitor.
        self.run_time_errors: Counter[str] = Counter()
        self.has_run_program = False
        #: Whether the last thing that a FORTRAN program did was to print STOP.
        self.has_printed_stop = False
        self._phases = [(0, Phase.MONITOR)]  # Each with the step at which it began.
        self._bookmarks = {one.name: Bookmark(one) for one in (machine.typewriter, machine.printer)}
        #: All of the program's own text, by the name of the device that wrote it.
        self.program_logs = {name: Log(PAPER_KEPT, []) for name in self._bookmarks}
        self._lines = dict.fromkeys(self._bookmarks, "")  # Monitor's unfinished lines.
        self._page = ProgramOutput()
        self._held: list[tuple[str, str]] = []  # Pieces that may turn out to belong to a message.
        self._expects_error = False
        self._monitor_code: dict[int, bytes] = {}

    @property
    def phase(self) -> Phase:
        """What is running now."""
        return self._phases[-1][1]

    @property
    def is_program_running(self) -> bool:
        """Whether the user's program has the machine."""
        return self.phase in (Phase.FORTRAN, Phase.PROGRAM)

    def listing(self) -> str:
        """All that Monitor has printed, with a blank line in place of each skip to a new page."""
        text = "\n".join(
            reduce(_overprinted, line.split("\r")) for line in "".join(self._printed).split("\n")
        )
        return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"

    def notify(self, text: str) -> None:
        """Add a notice to the output."""
        self.output.append(Output(text, is_notice=True))

    def hear(self, device: Device, address: int) -> None:
        """Take what the instruction at an address has just typed or printed."""
        text = self._bookmarks[device.name].new_text()
        is_typed = device is self._machine.typewriter
        if is_typed and address == _SUPERVISOR_START and self._holds_monitor_code(address):
            self._holds_monitor_code(_RESIDENT_LANDMARK)  # The first call records it.
            self._enter(Phase.MONITOR)
            self.outcome.note_supervisor()
        elif self.is_program_running and not is_typed and address == LOADER_START:
            self._enter(Phase.LOADER)
        elif self.phase is Phase.LOADER and is_typed and address == _LOADER_END:
            self.outcome.sought_names.clear()
            self._enter(Phase.FORTRAN)
        elif not self.is_program_running:
            self._hear_monitor(device.name, text)
        elif self._is_resident_message(address):
            self._hear_resident(text)
        elif self.phase is Phase.FORTRAN:
            self._hear_fortran(device.name, address, text)
        else:
            self._show(device.name, text)

    def hear_keys(self) -> None:
        """Take what the operator has typed since the machine last ran."""
        name = self._machine.typewriter.name
        if (keys := self._bookmarks[name].new_text()) and self._echo:
            self._show(name, keys)
        elif keys:
            self._page.leave_out_line(name)
        if keys.startswith("‡‡") and self.phase is Phase.MONITOR:
            self.outcome.read_typed(keys)

    def flush(self) -> None:
        """Deal with Monitor's unfinished lines, and with any of the program's text that is held."""
        for device in self._lines:
            self._end_monitor_line(device)
        self._release_held()

    def end_page(self) -> None:
        """End the program's last line."""
        self.flush()
        self.output.append(Output(self._page.end_line()))

    def go_back(self) -> None:
        """Follow a machine that the debugger has taken back to an earlier step."""
        self._phases[1:] = [one for one in self._phases[1:] if one[0] <= self._machine.steps]
        for bookmark in self._bookmarks.values():
            bookmark.new_pieces()

    def _enter(self, phase: Phase) -> None:
        self.end_page()
        self._phases.append((self._machine.steps, phase))
        self._page.begin_program()
        self.has_run_program |= self.is_program_running and not self.outcome.is_preparing
        self.has_printed_stop = False

    def _holds_monitor_code(self, address: int) -> bool:
        """Whether core has the same instructions here as when this was first asked."""
        code = bytes(self._machine.core.read(address, _CODE_COMPARED))
        return self._monitor_code.setdefault(address, code) == code

    def _is_resident_message(self, address: int) -> bool:
        is_resident = address < RESIDENT_END and address != _SHARED_TRANSFER
        return is_resident and self._holds_monitor_code(_RESIDENT_LANDMARK)

    def _hear_resident(self, text: str) -> None:
        if text == "TRP ERR":
            self.note_end_of_data()
        elif text.strip():
            self.outcome.fail("stopped", f"Monitor's input and output routine typed {text.strip()}")

    def note_end_of_data(self) -> None:
        """Say that the program has tried to read a card after its last."""
        self.end_page()
        self.notify("The program read past the end of its data, and so ended.")

    def _hear_monitor(self, device: str, text: str) -> None:
        if device == self._machine.printer.name and not self.outcome.is_preparing:
            self._printed.append(text)
        for piece in re.findall(r"\n+|\r?[^\n\r]+", text):
            if piece[0] == "\n":
                self._end_monitor_line(device)
            elif piece[0] == "\r":
                self._lines[device] = _overprinted(self._lines[device], piece[1:])
            else:
                self._lines[device] += piece

    def _end_monitor_line(self, device: str) -> None:
        line, self._lines[device] = self._lines[device].rstrip(), ""
        if not line:
            return
        if self._verbose:
            self.notify(line)
        if device == self._machine.printer.name:
            self.outcome.read_printed(line)
        elif line == "EXECUTION":
            self._enter(Phase.PROGRAM)
        else:
            self.outcome.read_typed(line)

    def _hear_fortran(self, device: str, address: int, text: str) -> None:
        """Show a FORTRAN program's text, but not STOP, nor the library's reports of errors."""
        is_printed = device == self._machine.printer.name
        is_from_library = address != _SHARED_TRANSFER or self._expects_error
        error = _RUN_TIME_ERROR.match(text)
        self._expects_error = is_printed and address == _FORMAT_ERROR
        self.has_printed_stop = is_from_library and text.strip() == "STOP"
        if self._expects_error:  # What is held, if it was typed, is a copy of the message to come.
            self._held = [piece for piece in self._held if piece[0] == device]
        elif self.has_printed_stop or (error and is_from_library):
            del self._held[-1:]  # The line feed that came before it.
            if error:
                self._explain(error[1], error[2].strip())
        else:
            self._release_held()
            self._held.append((device, text))
            if not (text == "\n" if is_printed else error):
                self._release_held()

    def _explain(self, code: str, value: str) -> None:
        self.run_time_errors[code] += 1
        if self.run_time_errors[code] == 1:
            cause = messages.RUN_TIME_ERRORS.get(code, "FORTRAN's library found an error")
            value = f" The value is {value}." if value else ""
            self.notify(f"ER {code}: {cause}.{value} The program goes on.")

    def _release_held(self) -> None:
        for device, text in self._held:
            self._show(device, text)
        self._held.clear()

    def _show(self, device: str, text: str) -> None:
        if text and not self.outcome.is_preparing:
            self.program_logs[device] = self.program_logs[device].plus(text)
            self.output.append(Output(self._page.add(device, text)))


def _overprinted(line: str, more: str) -> str:
    """A line after more is printed on it. Monitor prints a number, and then words beside it."""
    return "".join(
        old if new == " " else new for old, new in zip_longest(line, more, fillvalue=" ")
    )
