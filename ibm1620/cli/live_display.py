"""Showing a machine while it runs: its paper at the chosen speed, progress, and the switch keys."""

import re
import time
from collections.abc import Callable

from ibm1620.cli.advice import words_for
from ibm1620.cli.keyboard import SWITCH_KEYS_HINT, Keyboard
from ibm1620.cli.terminal import Terminal
from ibm1620.console.output_files import OutputFiles
from ibm1620.console.pacing import TICK
from ibm1620.console.runner import Runner
from ibm1620.debug import reports
from simulator.devices.typewriter import OVERBAR

_QUIET = 2.0  # Seconds without typing before progress is shown.


class LiveDisplay:
    """Ticks a runner, and shows on the terminal what it types.

    After a long silence, it shows a progress line, which the next output replaces.
    """

    def __init__(
        self, runner: Runner, outputs: OutputFiles, terminal: Terminal, verbose: bool
    ) -> None:
        self._outputs, self._verbose = outputs, verbose
        self._runner, self._machine, self._terminal = runner, runner.machine, terminal
        outputs.is_watched = terminal.interactive
        self._keyboard = Keyboard(terminal)
        self.seconds_running = 0.0
        self._quiet_since = self._progress_shown_at = 0.0

    def run_until_stopped(self) -> bool:
        """Run until the machine stops, or the limit. Return False if Ctrl-C came first."""
        runner, keyboard = self._runner, self._keyboard
        began = self._quiet_since = time.monotonic()
        self.show_output()  # What a person has just typed is not paced.
        with keyboard.listening():
            while runner.busy and not keyboard.stop_pressed:
                runner.tick()
                self._outputs.flush(is_running=runner.debugger.running)
                self.show_new(self._show_paced)
                self._wait_until(runner.pace.due)
        self._terminal.status("")
        self.seconds_running += time.monotonic() - began
        was_interrupted = keyboard.stop_pressed and runner.debugger.running
        if keyboard.stop_pressed:
            runner.pause()
        return not was_interrupted

    def show_output(self) -> None:
        """Show the new paper, and bring the output files up to date."""
        self._outputs.flush()
        self.show_new(self._terminal.paper)

    def show_new(self, show_paper: Callable[[str], None]) -> None:
        """Show the new notices, and give the new paper to a function that shows it."""
        for piece in self._runner.new_output():
            if isinstance(piece, str):
                show_paper(piece)
            elif self._verbose or piece.kind != "detail":
                self._terminal.notice(f"{piece.text} {words_for(piece.remedy)}".rstrip())

    def _show_paced(self, text: str) -> None:
        """Show each character at the moment when it would have been typed."""
        pace = self._runner.pace
        if text:
            self._quiet_since = pace.due if pace.keystroke else time.monotonic()
        if pace.keystroke < TICK / 10:
            self._terminal.paper(text)
            return
        characters = re.findall(f"(?s).{OVERBAR}?", text)
        for done, character in enumerate(characters):
            self._wait_until(pace.due - (len(characters) - done) * pace.keystroke)
            self._terminal.paper(character)

    def _wait_until(self, due: float) -> None:
        while not self._keyboard.stop_pressed:
            self._flip_switches()
            now = time.monotonic()
            self._show_progress(now)
            if now >= due:
                return
            time.sleep(min(due - now, TICK))

    def _flip_switches(self) -> None:
        for number in self._keyboard.flipped_switches():
            on = self._machine.indicators[number] = not self._machine.indicators[number]
            self._terminal.notice(f"Switch {number} is {'on' if on else 'off'}.")

    def _show_progress(self, now: float) -> None:
        if now > self._quiet_since + _QUIET and now > self._progress_shown_at + 0.25:
            self._progress_shown_at = now
            self._terminal.status(
                f"{reports.progress(self._machine)}. Ctrl-C stops; {SWITCH_KEYS_HINT}."
            )
