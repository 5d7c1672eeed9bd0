"""The one run loop, under the command line, the page and anything else that runs a machine.

A front end calls `tick` while the runner is `busy`, waits for `delay` between calls, and shows the
new output. When the runner is not busy, it asks its user or the script what to do.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from ibm1620.console.commands import OPERATING, Commands
from ibm1620.console.operator import Operator
from ibm1620.console.pacing import Pace, parse_speed
from ibm1620.console.script import Script
from ibm1620.debug import reports
from simulator.devices.device import Device
from simulator.log import Bookmark, Log
from simulator.machine import Machine
from simulator.stops import Stop

if TYPE_CHECKING:
    from assembler.program import Program


class Output(NamedTuple):
    """Some text of the paper; or a notice, which is a line for the user about the run."""

    text: str
    is_notice: bool = False


class Runner:
    """Runs a machine in slices, at a chosen speed and under a limit, and writes its output files.

    `interval` is the number of steps between the debugger's snapshots. Without `files`, as for the
    page, no command can name a file or end the run, and all output stays in the machine.
    """

    def __init__(
        self,
        machine: Machine,
        program: Program | None = None,
        *,
        interval: int = 10_000,
        speed: float = math.inf,
        files: bool = True,
    ) -> None:
        self.machine = machine
        self.operator = Operator(machine, program, interval=interval)
        self.debugger = self.operator.debugger
        self.commands = Commands(self.operator, files=files)
        self.outputs = self.commands.files.outputs
        self.outputs.require_files(files)
        self.pace = Pace(machine, speed)
        self.script: Script | None = None
        self._opening: Script | None = None
        #: The step at which the run must end, if it has a limit.
        self.last_step: int | None = None
        #: If this is set, it is given a line for each instruction.
        self.trace: Callable[[str], None] | None = None
        #: Whether each line of the trace also has the values of the instruction's operands.
        self.trace_values = False
        self.limit_reached = self.has_quit = False
        self._paper = Bookmark(machine.typewriter, at_start=True)
        self._is_pacing = False  # Running; or stopped, but sooner than a 1620 of this speed could.
        if files:
            summary = "set the speed; N is times real"
            self.commands.add(OPERATING, "speed full|real|N", summary, self.set_speed)
            end_of_input = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
            self.commands.add(OPERATING, "quit", f"leave (q, or {end_of_input})", self._quit)

    def set_script(self, lines: Iterable[str], name: str = "script") -> Script:
        """Check a script's lines, and take it as the one to follow."""
        self.script = Script(lines, name, self.commands)
        return self.script

    def set_opening(self, actions: Iterable[str]) -> None:
        """Take actions that bring the program to where the user or the script takes over."""
        self._opening = Script(actions, "the opening steps", self.commands)

    @property
    def is_opening(self) -> bool:
        """Whether some of the opening actions are still to be done."""
        return self._opening is not None and not self._opening.is_used_up

    def do_opening_action(self) -> None:
        """Do the next of the opening actions."""
        assert self._opening
        self._opening.do_next()

    def set_speed(self, text: str) -> None:
        """Run at "full" speed, at "real" speed, or at some number of times real speed."""
        self.pace.change_speed(parse_speed(text))

    def _quit(self, _: str) -> None:
        self.has_quit = True

    @property
    def busy(self) -> bool:
        """Whether `tick` has more to do: to run the machine, or to let its time catch up."""
        return self._can_run or self._is_pacing

    @property
    def _can_run(self) -> bool:
        return self.debugger.running and not self.limit_reached

    @property
    def stop_address(self) -> int:
        """The address of the instruction that stopped the machine, or at which it is paused."""
        stop = self.machine.stop
        return stop.address if stop.needs_operator else self.debugger.address

    @property
    def delay(self) -> float:
        """The seconds until a 1620 of the chosen speed would have caught up with this one."""
        return max(self.pace.due - time.monotonic(), 0) if self._is_pacing else 0

    def tick(self, seconds: float = 0) -> None:
        """Run one slice if it is due, and then any more that are due within so many seconds."""
        if not self._is_pacing:
            self.pace.restart()
            self._is_pacing = True
        end = time.monotonic() + seconds
        while self._can_run and not self.delay:
            self._run_slice()
            if time.monotonic() >= end:
                break
        self.outputs.flush(is_running=self._can_run)
        self._is_pacing = self._can_run or self.delay > 0

    def _run_slice(self) -> None:
        machine, debugger = self.machine, self.debugger
        limit = None if self.last_step is None else self.last_step - machine.steps
        if self.trace:
            self._run_one_traced(self.trace, limit)
        elif self.outputs.has_stream:
            self._run_one_transfer(limit)
        else:
            debugger.advance(limit, microseconds=self.pace.slice)
        if self.last_step is not None:
            self.limit_reached = debugger.running and machine.steps >= self.last_step

    def _run_one_traced(self, write: Callable[[str], None], limit: int | None) -> None:
        machine, debugger = self.machine, self.debugger
        line, before = reports.instruction_line(debugger, machine.ic), machine.instructions
        operands = None
        if self.trace_values:
            from ibm1620.debug.tracing import OperandValues

            operands = OperandValues(debugger)
        debugger.advance(1 if limit is None else min(limit, 1))
        if machine.instructions > before:
            if operands and (values := operands.describe()):
                line = f"{line:48}  {values}"
            write(f"{machine.instructions:9} {line}\n")

    def _run_one_transfer(self, limit: int | None) -> None:
        """End the slice at a read or write, so that cards and paper reach a stream in order."""
        watch = self.machine.watch
        listener = watch.after_transfer

        def end_slice(device: Device, address: int) -> bool:
            if listener:
                listener(device, address)
            return True

        watch.after_transfer = end_slice
        try:
            self.debugger.advance(limit, microseconds=self.pace.slice)
        finally:
            watch.after_transfer = listener

    def pause(self) -> None:
        """Stop running at once, as the STOP key does."""
        self.debugger.running = self._is_pacing = False

    def execute(self, line: str) -> str:
        """Do a command, and return its reply."""
        steps, reply = self.machine.steps, self.commands.execute(line)
        if self.machine.steps != steps:  # It went back, so there is no time to catch up with.
            self._is_pacing = False
        return reply

    def new_paper(self) -> str:
        """What has been typed since this was last called."""
        return self._paper.new_text()

    def new_output(self) -> list[Output]:
        """The new paper. A runner that has notices to give puts them among it, in order."""
        return [Output(self.new_paper())]

    def paper_and_printout(self) -> tuple[str, str]:
        """All that has been typed, and all that has been printed."""
        return self.machine.paper, self.machine.printer.paper

    def paper_logs(self) -> dict[str, Log]:
        """The logs of what is to be shown as typed and as printed, by the name of the device."""
        return {one.name: one.log for one in (self.machine.typewriter, self.machine.printer)}

    def run_to_end(self) -> Stop:
        """Run with no one to ask, until the script is used up or the limit is reached."""
        while True:
            while self.busy:
                time.sleep(self.delay)
                self.tick()
            script = self._opening if self.is_opening else self.script
            if self.limit_reached or self.has_quit or not script or script.is_used_up:
                return self.machine.stop
            script.do_next()
