"""The one place where a machine is started, and the one loop that runs it.

A front end calls `tick` while the runner is `busy`, waits for `delay` between calls, and shows the
new output. When the runner is not busy, it asks its user what to do, and calls `execute`. With no
one to ask, it calls `run_to_end`.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable
from copy import copy
from typing import Literal, NamedTuple, TypeAlias

from assembler.diagnostics import AssemblyError, Diagnostic
from cards.errors import UserError
from ibm1620.console.commands import Commands
from ibm1620.console.operator import Operator
from ibm1620.console.pacing import Pace, parse_speed
from ibm1620.console.plan import PassSupervisor, Plan
from ibm1620.console.script import Script
from ibm1620.console.supervisor import Notice, Supervisor
from ibm1620.debug import reports, startup
from ibm1620.debug.debugger import Debugger
from ibm1620.files.saved_machine import SavedMachine
from ibm1620.files.source_lines import JobError
from simulator.devices.device import Device
from simulator.machine import Machine
from simulator.stops import Cause, Stop

Ending: TypeAlias = Literal["finished", "failed", "waiting", "check", "limit"]


class RunResult(NamedTuple):
    """How a run ended, and what the program wrote."""

    ending: Ending
    stop: Stop
    #: The instruction that stopped the machine, or at which it is paused; and the user's line.
    address: int
    line: int | None
    paper: str
    printed: str
    punched: list[str]
    #: What it typed and, under Monitor, printed, in order, as a terminal shows it.
    output: str
    #: Errors and warnings; and codes such as ER F6, after which the program went on.
    problems: list[Diagnostic | str]
    notices: list[Notice]
    machine: Machine

    def raise_if_failed(self) -> None:
        """Raise JobError, with every reason, if the run has failed."""
        if self.ending == "failed":
            raise JobError(*self.machine.supervisor.problems)


class Runner:
    """Starts what a plan says, and runs it in slices, at a chosen speed and under a limit.

    With `debugging`, it stops at the program's entry with the profile on. `interval` is the number
    of steps between the debugger's snapshots. With `echo`, a job's output has the operator's keys.
    """

    def __init__(
        self,
        plan: Plan,
        *,
        debugging: bool = False,
        interval: int = 1_000_000,
        speed: float = math.inf,
        limit: int | None = None,
        echo: bool = False,
    ) -> None:
        self.plan, self._debugging = plan, debugging
        self.machine = machine = startup.machine_for(plan.start, plan.build)
        #: What was left out or guessed in loading the program.
        self.remarks = [] if plan.start is None else startup.start(machine, plan.start, plan.boot)
        for medium in plan.media:
            if reader := machine.devices.reader_of(medium):
                reader.supply_behind(medium, machine.indicators)
        plan.setup.apply(machine)
        for device in machine.devices.outputs:
            device.ready = True
        machine.supervisor = copy(plan.supervisor)
        self.supervisor.echoes_keys = echo
        if self.supervisor.listens:
            machine.watch.after_transfer = lambda *what: self.supervisor.after_transfer(
                machine, *what
            )
            machine.watch.find_lookout = lambda: self.supervisor.lookout(machine)
            machine.watch.on_alarm = lambda address: self.supervisor.at_alarm(machine, address)

        self.operator = Operator(machine, plan.program, interval=interval)
        self.operator.arrange_keys = lambda keys: self.supervisor.arrange_keys(machine, keys)
        self.debugger = self.operator.debugger
        self.debugger.names.sps.is_loaded = lambda: self.supervisor.is_program_running
        self.debugger.names.find_source = lambda: self.supervisor.source_map(machine)
        self.commands = Commands(self.operator)
        self.pace = Pace(machine, speed)
        self.script: Script | None = None
        self.set_limit(limit if plan.pass_limit is None else plan.pass_limit)
        #: If this is set, it is given a line for each instruction.
        self.trace: Callable[[str], None] | None = None
        #: Whether each line of the trace also has the values of the instruction's operands.
        self.trace_values = False
        #: Whether each read or write ends a slice, so that cards and paper can be shown in order.
        self.pauses_at_transfers = False
        self.has_quit = False
        self._is_pacing = False  # Running; or stopped, but sooner than a 1620 of this speed could.
        self._begin: Callable[[Debugger], None] | None = None
        self._set_going()
        self._pieces_shown = self._notices_shown = 0
        self._key_pieces = set[int]()  # The pieces of output that the operator typed.
        self._not_to_repeat = deque[str]()  # A job's text that was shown before going back.
        if isinstance(plan.start, SavedMachine):
            self._notices_shown = len(plan.supervisor.notices)
        self._first_notices = [*plan.notices, *(Notice(f"{plan.name}: {r}.") for r in self.remarks)]
        self._unshown = self._first_notices

    def _set_going(self) -> None:
        machine, is_resumed = self.machine, isinstance(self.plan.start, SavedMachine)
        if self._debugging:
            self.debugger.profiling = True
        if self.plan.start is None or self.supervisor.is_over:
            return
        if not is_resumed:
            self.debugger.set_run_target()
            self._stop_if_at_entry()
        elif machine.stop.reason in ("halt", "check"):
            self._attend_to_stop()
        elif not self._debugging:
            self.debugger.set_run_target()

    @property
    def supervisor(self) -> Supervisor:
        """The supervisor, as it was at the step that the machine is at."""
        supervisor: Supervisor = self.machine.supervisor
        return supervisor

    @property
    def sequel(self) -> Plan | None:
        """If this run was a compiler's, and has succeeded, the plan that runs what it made."""
        passes = self.supervisor
        return (
            passes.program_run
            if isinstance(passes, PassSupervisor) and passes.program_run.start
            else None
        )

    def set_limit(self, steps: int | None, microseconds: float = math.inf) -> None:
        """End the run after so many more steps, or so much more 1620 time."""
        self._last_step = None if steps is None else self.machine.steps + steps
        self._last_microsecond = self.machine.microseconds + microseconds
        self.limit_reached = False

    def set_speed(self, text: str) -> None:
        """Run at "full" speed, at "real" speed, or at some number of times real speed."""
        self.pace.change_speed(parse_speed(text))

    @property
    def busy(self) -> bool:
        """Whether `tick` has more to do: to run the machine, or to let its time catch up."""
        return self._can_run or self._is_pacing

    @property
    def _can_run(self) -> bool:
        return self.debugger.running and not self.limit_reached

    @property
    def delay(self) -> float:
        """The seconds until a 1620 of the chosen speed would have caught up with this one."""
        return max(self.pace.due - time.monotonic(), 0) if self._is_pacing else 0

    @property
    def is_done(self) -> bool:
        """Whether there is no more to ask of the user. A script may go on past a last halt."""
        if self.has_quit or self.limit_reached:
            return True
        has_more = self.script and self.script.actions and self.machine.stop.reason == "halt"
        is_wanted = (self._debugging or has_more) and not self.supervisor.has_failed
        return self.supervisor.is_over and not (is_wanted or self.busy)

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
        self._is_pacing = self._can_run or self.delay > 0

    def _run_slice(self) -> None:
        machine, debugger = self.machine, self.debugger
        limit = None if self._last_step is None else self._last_step - machine.steps
        self.supervisor.is_over = False
        self.supervisor.take_keys(machine)
        if self.trace:
            self._run_one_traced(self.trace, limit)
        elif self.pauses_at_transfers:
            self._run_one_transfer(limit)
        else:
            debugger.advance(limit, microseconds=self.pace.slice)
        if not (debugger.running or self.supervisor.is_over):
            self._attend_to_stop()
        if self.supervisor.is_over:
            debugger.running = False
        self._stop_if_at_entry()
        is_out_of_steps = self._last_step is not None and machine.steps >= self._last_step
        self.limit_reached = debugger.running and is_out_of_steps
        self.limit_reached |= machine.microseconds > self._last_microsecond
        if self.limit_reached:
            self.supervisor.conclude(machine)

    def _attend_to_stop(self) -> None:
        while not self.debugger.running and (action := self.supervisor.at_stop(self.machine)):
            try:
                self.commands.execute(action)
            except UserError as error:
                self.supervisor.notify(self.machine, f"The step {action} was left out: {error}.")

    def _stop_if_at_entry(self) -> None:
        if (self._debugging or self._begin) and self.supervisor.run_to_entry(self.debugger):
            self.machine.watch.clear_profile()
            self.pause()
            if begin := self._begin:
                self._begin = None
                begin(self.debugger)

    def at_entry(self, begin: Callable[[Debugger], None]) -> None:
        """Stop when a job's program is about to start, and call a function, which may go on."""
        self._begin = begin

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
        steps, output = self.machine.steps, self.supervisor.output(self.machine)
        reply = self.commands.execute(line)
        end = self.supervisor.output(self.machine).end
        self._key_pieces |= {*range(output.end, end)}
        if self.machine.steps != steps:  # It went back, so there is no time to catch up with.
            self._is_pacing = False
            self._key_pieces = {number for number in self._key_pieces if number < end}
            if self.plan.route == "monitor":
                undone = output.since(end)
                self._not_to_repeat.extendleft(reversed(undone))
            self._pieces_shown = min(self._pieces_shown, end)
            self._notices_shown = min(self._notices_shown, len(self.supervisor.notices))
        return reply

    def own_text(self) -> str:
        """All that the program has typed and printed, with blanks for the operator's keys."""
        log = self.supervisor.output(self.machine)
        pieces = enumerate(log.since(), log.dropped)
        text = "".join(" " if number in self._key_pieces else piece for number, piece in pieces)
        printed = [] if self.supervisor.takes_printout else self.machine.printer.log.since()
        return "\n".join([text, "".join(printed)])

    @property
    def notices(self) -> list[Notice]:
        """All the notices so far, without the details."""
        return [n for n in (*self._first_notices, *self.supervisor.notices) if n.kind != "detail"]

    def new_output(self) -> list[str | Notice]:
        """The program's text and the notices, in order, since this was last called."""
        self.supervisor.take_keys(self.machine)
        log, notices = self.supervisor.output(self.machine), self.supervisor.notices
        news: list[str | Notice] = [*self._unshown]
        pieces, position = log.since(self._pieces_shown), max(self._pieces_shown, log.dropped)
        for number, piece in enumerate(pieces[: len(self._not_to_repeat)]):
            if piece != self._not_to_repeat.popleft():
                self._not_to_repeat.clear()
                break
            pieces[number] = ""
        for notice in notices[self._notices_shown :]:
            before = max(notice.position - position, 0)
            news += "".join(pieces[:before]), notice
            pieces, position = pieces[before:], position + before
        self._unshown, self._pieces_shown, self._notices_shown = [], log.end, len(notices)
        return list(filter(None, [*news, "".join(pieces)]))

    def run_to_end(self, script: Iterable[str] = ()) -> RunResult:
        """Run with no one to ask. At each stop, do the script's next action, while it has one."""
        actions = iter(script)
        while True:
            while self.busy:
                time.sleep(self.delay)
                self.tick()
            if self.is_done or (action := next(actions, None)) is None:
                return self.finish()
            self.execute(action)

    @property
    def ending(self) -> Ending:
        """How the run ends if it goes no further."""
        stop, supervisor = self.machine.stop, self.supervisor
        if supervisor.has_failed:
            return "failed"
        if self.limit_reached:
            return "limit"
        if supervisor.is_over:
            return "finished"
        if stop.reason == "halt" and stop.cause is not Cause.NOT_STARTED:
            return "finished" if supervisor.halt_is_end(self.machine) else "waiting"
        return "check" if stop.reason == "check" else "waiting"

    def finish(self) -> RunResult:
        """End the run where it is, and return its result."""
        machine, stop = self.machine, self.machine.stop
        self.supervisor.take_keys(machine)
        self.supervisor.conclude(machine)
        address = stop.address if stop.needs_operator else self.debugger.address
        if machine.microseconds > self._last_microsecond:  # The time may have gone in one write.
            address = machine.latest_address
        line, supervisor = self.debugger.line_at(address), self.supervisor
        paper, printed = ("".join(log.since()) for log in supervisor.sheets(machine))
        notices = self.notices
        return RunResult(
            self.ending,
            stop,
            address,
            line.line if line else None,
            paper,
            printed,
            list(machine.punch.stacker),
            "".join(supervisor.output(machine).since()),
            [*supervisor.problems, *(one.text for one in notices if one.kind == "problem")],
            notices,
            machine,
        )


def after_passes(plan: Plan, seconds: float = math.inf) -> Plan:
    """Run a plan that is a compiler's, and give the one that runs the program.

    Any other plan comes back as it is. So does one whose passes take more than so many seconds.
    """
    if plan.pass_limit is None:
        return plan
    (runner := Runner(plan)).tick(seconds)
    if problems := runner.supervisor.problems:
        raise AssemblyError(one for one in problems if isinstance(one, Diagnostic))
    return after_passes(runner.sequel, seconds) if runner.sequel else plan
