"""Running the machine in slices: at the chosen speed, showing its output, and heeding the keys."""

import re
import time
from collections.abc import Callable

from ibm1620.cli.keyboard import Keyboard
from ibm1620.cli.outputs import Outputs
from ibm1620.cli.terminal import Terminal
from ibm1620.console.pacing import TICK, Pace
from ibm1620.debug import reports
from ibm1620.debug.debugger import Debugger
from simulator.devices.typewriter import OVERBAR

_QUIET = 2.0  # Seconds without typing before progress is shown.


class Driver:
    def __init__(self, debugger: Debugger, terminal: Terminal, outputs: Outputs) -> None:
        self.debugger, self.machine = debugger, debugger.machine
        self.terminal, self.outputs = terminal, outputs
        self.keyboard = Keyboard(terminal)
        self.pace = Pace(self.machine)
        self.last_step: int | None = None
        self.trace: Callable[[str], None] | None = None
        self.seconds = 0.0  # Spent running.
        self._shown = 0  # How much of the paper.
        self._quiet_since = self._progress_at = 0.0

    @property
    def out_of_steps(self) -> bool:
        return self.last_step is not None and self.machine.steps >= self.last_step

    def drive(self) -> bool:
        """Run until the debugger stops, or the limit. Return False if Ctrl-C came first."""
        began = self._quiet_since = time.monotonic()
        self.pace.restart()
        self.show_output()  # What a person has just typed is not paced.
        with self.keyboard.listening():
            while self.debugger.running and not self.keyboard.stop_pressed:
                self._advance()
                self.outputs.flush()
                self._show_paced(self._new_paper())
                self._wait_until(self.pace.due)
                if self.out_of_steps:
                    break
        self.terminal.status("")
        self.seconds += time.monotonic() - began
        return not (self.keyboard.stop_pressed and self.debugger.running)

    def _advance(self) -> None:
        machine = self.machine
        limit = None if self.last_step is None else self.last_step - machine.steps
        if not self.trace:
            self.debugger.advance(limit, microseconds=self.pace.slice)
            return
        line, before = reports.instruction_line(self.debugger, machine.ic), machine.instructions
        self.debugger.advance(1 if limit is None else min(limit, 1))
        if machine.instructions > before:
            self.trace(f"{machine.instructions:9} {line}\n")

    def show_output(self) -> None:
        self.outputs.flush()
        self.terminal.paper(self._new_paper())

    def _new_paper(self) -> str:
        typewriter = self.machine.typewriter
        text, self._shown = typewriter.paper_since(self._shown), typewriter.log.end
        return text

    def _show_paced(self, text: str) -> None:
        """Each character appears when it would have been struck."""
        each = self.pace.keystroke
        if text:
            self._quiet_since = self.pace.due if each else time.monotonic()
        if each < TICK / 10:
            self.terminal.paper(text)
            return
        characters = re.findall(f"(?s).{OVERBAR}?", text)
        for done, character in enumerate(characters):
            self._wait_until(self.pace.due - (len(characters) - done) * each)
            self.terminal.paper(character)

    def _wait_until(self, due: float) -> None:
        while not self.keyboard.stop_pressed:
            self._flip_switches()
            now = time.monotonic()
            self._show_progress(now)
            if now >= due:
                return
            time.sleep(min(due - now, TICK))

    def _flip_switches(self) -> None:
        for number in self.keyboard.flipped_switches():
            on = self.machine.indicators[number] = not self.machine.indicators[number]
            self.terminal.notice(f"Switch {number} is {'on' if on else 'off'}.")

    def _show_progress(self, now: float) -> None:
        if now > self._quiet_since + _QUIET and now > self._progress_at + 0.25:
            self._progress_at = now
            self.terminal.status(
                f"{reports.progress(self.machine)}. Ctrl-C stops; Alt-1 to 4 flip switches."
            )
