"""The debugger that the command line and the browser page share. It has no user interface."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from typing import TYPE_CHECKING, Literal, NamedTuple

from cards.errors import UserError
from ibm1620.debug.breakpoints import Breakpoint
from ibm1620.debug.history import History
from ibm1620.debug.locations import NoValueError
from ibm1620.debug.places import Names, place_text
from ibm1620.debug.source_map import Field, Line
from ibm1620.debug.startup import LONGEST_LOADER, has_only_a_loader
from ibm1620.debug.values import Values
from simulator.arguments import step_limit, whole_number
from simulator.isa import CALLS, INSTRUCTION_LENGTH, TABLES_END
from simulator.machine import Machine
from simulator.snapshot import Snapshot
from simulator.stops import Stop
from simulator.watch import Branch

if TYPE_CHECKING:
    from decimal import Decimal

    from assembler.program import Program, Statement
    from cards.media import Medium
    from ibm1620.debug.calls import Call


class LineCost(NamedTuple):
    """The cost of one source line in a profile, or of one address if there is no source."""

    address: int
    statement: Line | None
    instructions: int
    microseconds: int


class Display(NamedTuple):
    """A field to show at every stop, with any form and length that were asked for."""

    place: str
    form: str | None
    length: int | None


class Debugger:
    """Runs a machine forward and backward, and reads and sets its fields by name.

    A place is a label, `LABEL+12`, an address, `*PTR`, `TABLE(I)` or `line 12`. To be able to go
    back, the debugger takes a snapshot every `interval` steps, and whenever it finds that the
    machine was changed between its calls.
    """

    def __init__(
        self, machine: Machine, program: Program | None = None, *, interval: int = 10_000
    ) -> None:
        self.machine = machine
        self._interval = whole_number(interval, "a snapshot interval", least=1)
        self._begin(program and program.as_loaded)

    def _begin(self, program: Program | None) -> None:
        """Start with this program, no history, and no breakpoints, watches or displays."""
        self.program = program
        self.names = Names(self.machine, program)
        self.values = Values(self.names)
        self._history = History(self.machine, self._interval)
        self._breakpoints: list[Breakpoint] = []
        self._watches: dict[str, Field] = {}
        self._watch_lengths: dict[str, int | None] = {}  # As they were asked for.
        self._displays: dict[str, Display] = {}
        # What `reload` goes back to: the machine before its first step, and what it got later.
        self._start = self.machine.snapshot()
        self._supplied: list[tuple[int, Medium]] = []

        #: Whether a run has been asked for and has not yet stopped or reached its target.
        self.running = False
        self._last_step: int | None = None
        self._targets: frozenset[int] = frozenset()
        self._target_overlay: int | None = None

    def __repr__(self) -> str:
        return f"<Debugger at {self.address:05d} of {self.machine!r}>"

    @property
    def address(self) -> int:
        """The address of the current instruction.

        That is the instruction that is under way or has failed, if there is one, or else the next.
        """
        machine = self.machine
        if machine.stop.reason == "check":
            return machine.stop.address
        return machine.ic if machine.unfinished is None else machine.unfinished

    @property
    def breakpoints(self) -> list[int]:
        """The addresses of the breakpoints, in ascending order."""
        return sorted({one.address for one in self._breakpoints})

    @property
    def breakpoint_statements(self) -> list[Statement]:
        """The statements that have breakpoints, whether or not their overlays are in core."""
        return [statement for one in self._breakpoints if (statement := one.statement)]

    @property
    def breakpoint_lines(self) -> list[Line]:
        """The lines that have breakpoints, in any language."""
        lines = (
            one.statement or self.names.source.line_at(one.address) for one in self._breakpoints
        )
        return [line for line in lines if line]

    @property
    def watches(self) -> list[str]:
        """The names of the watched fields, in the order in which they were added."""
        return list(self._watches)

    @property
    def displays(self) -> list[Display]:
        """The fields that are shown at every stop, in the order in which they were added."""
        return list(self._displays.values())

    def add_breakpoint(self, place: str | int, condition: str | None = None, after: int = 0) -> int:
        """Make runs stop before the instruction at a place, and return its address.

        With a condition, such as `N > 5`, they stop only if it holds. The next `after` arrivals
        that would have stopped are let pass. This replaces any breakpoint that is there.
        One at a line or a label stops only while the overlay that has it is in core.
        """
        address, after = self._instruction_address(place), whole_number(after, "a count of passes")
        new = Breakpoint(self.names, place_text(place), condition, after)
        self._breakpoints = [*self._breakpoints_not_at(place), new]
        self._update_watch()
        return address

    def _breakpoints_not_at(self, place: str | int) -> list[Breakpoint]:
        address, overlay = self.names.address(place), self.names.overlay_of(place)
        return [one for one in self._breakpoints if not one.is_at(address, overlay)]

    def _instruction_address(self, place: str | int) -> int:
        address = self.names.address(place)
        if address % 2:
            raise UserError(f"{address:05d} is odd, so no instruction can start there")
        return address

    def breakpoint_at(self, address: int) -> Breakpoint | None:
        """Return the breakpoint at an address, if there is one. One that is in core comes first."""
        found = (one for one in self._breakpoints if one.address == address)
        return max(found, key=lambda one: one.is_in_core, default=None)

    def remove_breakpoint(self, place: str | int) -> None:
        """Remove the breakpoint at a place. It is an error if there is none."""
        if (others := self._breakpoints_not_at(place)) == self._breakpoints:
            raise UserError(f"there is no breakpoint at {self.names.address(place):05d}")
        self._breakpoints = others
        self._update_watch()

    def add_watch(self, place: str | int, length: int | None = None) -> None:
        """Make runs stop after any instruction that stores into a field."""
        field = self.names.field(place, length=length)
        self._watches[field.name], self._watch_lengths[field.name] = field, length
        self._update_watch()

    def remove_watch(self, place: str | int) -> None:
        """Stop watching a field. Name it as it was named to `add_watch`."""
        if not self._watches.pop(place_text(place), None):
            raise UserError(f"{place} is not being watched")
        self._update_watch()

    def add_display(
        self, place: str | int, form: str | None = None, length: int | None = None
    ) -> None:
        """Show a field in the report of every stop. A pointer or subscript is read each time."""
        with suppress(NoValueError):  # It may well have a value by the next stop.
            self.names.field(place, form, length)
        self._displays[place_text(place)] = Display(place_text(place), form, length)

    def remove_display(self, place: str | int) -> None:
        """Stop showing a field. Name it as it was named to `add_display`."""
        if not self._displays.pop(place_text(place), None):
            raise UserError(f"{place} is not being displayed")

    def watches_at(self, address: int) -> list[Field]:
        """Return the watched fields that include an address."""
        return [field for field in self._watches.values() if address in self._addresses_of(field)]

    def _addresses_of(self, *fields: Field) -> frozenset[int]:
        return frozenset(
            (f.first + n) % self.machine.memory for f in fields for n in range(f.length)
        )

    def _update_watch(self) -> None:
        """Give the machine our breakpoints and watches, and the addresses that end the run."""
        self.machine.watch.breakpoints = {*self.breakpoints, *self._targets}
        self.machine.watch.watchpoints = self._addresses_of(*self._watches.values())

    def get(
        self, place: str | int, form: str | None = None, length: int | None = None
    ) -> int | Decimal | str:
        """Return the value of a field, in the form in which it was declared.

        `form` may instead ask for "number", "float", "text", "digits" or "instruction".
        A floating number is a `Decimal`.
        """
        if form is None and self.names.is_exponent(place):
            form = "number"
        return self.values.value(self.names.field(place, form, length))

    def set(self, place: str | int, value: float | Decimal | str, form: str | None = None) -> None:
        """Store a value in a field. `form` is as for `get`."""
        if form is None and self.sets_only_the_exponent(place, value):
            form = "number"
        if self.machine.within:
            raise UserError("the machine is within an instruction; step to its end, or go back")
        field = self.names.field(place, form)
        self.machine.core.write(field.first, self.values.encode(field, value))

    def sets_only_the_exponent(self, place: str | int, value: object) -> bool:
        """Return whether `set` would take a value as the exponent of a floating number.

        It does if the exponent has a declaration of its own, and the value has no decimal point.
        """
        is_whole = not isinstance(value, float) and re.fullmatch("[-+]?[0-9~]+", str(value))
        return bool(is_whole) and self.names.is_exponent(place)

    def symbols(self, pattern: str = "") -> dict[str, int]:
        """Return the address of each symbol that contains a text, or matches `R*`."""
        from ibm1620.debug.browsing import matching

        symbols = self.names.symbols
        return {name: symbols[name] for name in matching(sorted(symbols), pattern)}

    def find(self, value: str | int, form: str = "digits") -> list[int]:
        """Return each address where these digits start, or with the form "text" a text."""
        from ibm1620.debug.browsing import find

        return find(self.machine, str(value), form)

    def dump(self, place: str | int, length: int = 100) -> str:
        """Return rows of core, from an address or from the first digit of a declared field."""
        from ibm1620.debug.browsing import dump

        length = whole_number(length, "a length", least=1, most=self.machine.memory)
        location = self.names.locator(place)()
        is_declared = self.names.size_of(location.like) or location.length
        first = self.names.field(place).first if is_declared else location.address
        return dump(self.machine, first, length)

    def step(self, count: int = 1) -> Stop:
        """Run `count` steps, or fewer if the machine stops first."""
        self.set_run_target(steps=whole_number(count, "a count of steps"))
        return self.advance()

    def step_over(self, limit: int | None = None) -> Stop:
        """Run one instruction. If it is a call, such as BT, or a macro, run until it returns."""
        limit = step_limit(limit)
        self.set_run_target(steps=1, over=True)
        return self.advance(limit)

    def resume(self, limit: int | None = None) -> Stop:
        """Run until the machine stops, or for at most `limit` steps."""
        limit = step_limit(limit)
        self.set_run_target()
        return self.advance(limit)

    def run_until(self, place: str | int, limit: int | None = None) -> Stop:
        """Run until the machine comes to a place or stops, or for at most `limit` steps."""
        limit = step_limit(limit)
        self.set_run_target(until=place)
        return self.advance(limit)

    def finish(self, limit: int | None = None) -> Stop:
        """Run until the current subroutine returns, as `run_until` runs to a place."""
        return self.run_until(self.return_address(), limit)

    def return_address(self) -> int:
        """Return the address after the latest call or macro that has not yet returned."""
        if (call := next(self.calls(), None)) is None:
            raise UserError("the machine is not in a subroutine: every call so far has returned")
        return call.returns_to

    def calls(self) -> Iterator[Call]:
        """Yield the calls and macros that have not yet returned, the latest first."""
        from ibm1620.debug.calls import open_calls

        return open_calls(self.machine, self.program, self._history)

    def macro_being_served(self, address: int) -> Statement | None:
        """If the machine has stopped here in a macro's routine, return the user's macro."""
        here = self.statement_at(address)
        if not (self.program and here and here.is_subroutine):
            return None
        if address not in (self.address, self.machine.stop.address):
            return None
        macros = {s.address for s in self.program.statements if s.is_macro and not s.is_subroutine}
        latest = next(self._history.visits_backward(macros), None)
        return None if latest is None else self.statement_at(latest)

    def line_at(self, address: int) -> Line | None:
        """Return the user's own line for an address. A stop in a routine has the line it serves."""
        source, is_here = self.names.source, address in (self.address, self.machine.stop.address)
        calls = source.open_calls(address) if is_here else []
        return self.macro_being_served(address) or source.line_at(calls[0] if calls else address)

    def set_run_target(
        self, *, steps: int | None = None, over: bool = False, until: str | int | None = None
    ) -> None:
        """Set how far `advance` is to run: `steps` steps, or with None until the machine stops.

        With `over`, a call instruction is run until its subroutine returns. With `until`, the run
        ends at that place. Nothing runs yet, so a host that must stay responsive can call
        `advance` for a short time again and again.
        """
        if steps is not None:
            steps = whole_number(steps, "a count of steps")
        machine, targets = self.machine, [] if until is None else [self._instruction_address(until)]
        self._target_overlay = None if until is None else self.names.overlay_of(until)
        self._last_step = None if steps is None else machine.steps + steps
        if over and (length := self._length_of_call(machine.ic)):
            self._last_step, targets = None, [(machine.ic + length) % machine.memory]
        self._set_going(targets, must_move=steps is not None)

    def set_line_target(self, leaving: Literal["line", "calls", "routine"] = "line") -> None:
        """Have `advance` run to the start of a line: the next, by default.

        With "calls", it does not stop in any routine that is called. With "routine", it stops only
        in one that has called this one.
        """
        source, calls = self.names.source, self.names.source.open_calls(self.address)
        lines = self._lines()
        if leaving != "line" and calls:
            open_routines = {*map(source.routine_of, calls[leaving == "routine" :])}
            lines = [one for one in lines if source.routine_of(one.address) in open_routines]
            if not lines:
                raise UserError("the machine is not in a subprogram, so continue runs to its end")
        elif leaving == "calls" and self._length_of_call(self.machine.ic):
            return self.set_run_target(steps=1, over=True)
        self._last_step = self._target_overlay = None
        return self._set_going(self._starts_of(lines), must_move=True)

    def _lines(self) -> Sequence[Line]:
        if not (lines := self.names.source.lines):
            raise UserError("stepping by lines needs the program's source, and none is loaded")
        return lines

    def _starts_of(self, lines: Iterable[Line]) -> list[int]:
        return [one.address for one in lines if one.address < self.machine.memory]

    def _set_going(self, targets: Iterable[int], *, must_move: bool) -> None:
        if (targets := frozenset(targets)) != self._targets:
            self._targets = targets
            self._update_watch()
        if must_move or not self.machine.stop.needs_operator:
            self._count_arrival()
            self.machine.watch.pass_breakpoint()
        self.running = True

    def _count_arrival(self) -> None:
        found = self.breakpoint_at(self.machine.ic)
        if self.machine.unfinished is None and found and found.is_in_core:
            found.count_arrival()

    def at_breakpoint(self) -> bool:
        """Return whether the machine is at a breakpoint whose condition and count are met."""
        found = self.breakpoint_at(self.machine.ic)
        return found is not None and found.is_in_core and found.should_stop()

    def _should_stop(self) -> bool:
        self._count_arrival()
        return self._at_target() or self.at_breakpoint()

    def _at_target(self) -> bool:
        at, statement_at = self.machine.ic, self.names.statement_at
        return at in self._targets and statement_at(at, self._target_overlay) is statement_at(at)

    def _length_of_call(self, address: int) -> int:
        """Return how far beyond an address a call or macro there returns, or 0 if it is neither."""
        if macro := self.macro_at(address):
            return macro.length + macro.length % 2
        is_call = self.values.instruction_text(address).partition(" ")[0] in CALLS
        return INSTRUCTION_LENGTH if is_call else 0

    def macro_at(self, address: int) -> Statement | None:
        """Return the macro whose linkage starts at an address, if there is one."""
        found = self.statement_at(address)
        return found if found and found.is_macro and found.address == address else None

    def advance(self, limit: int | None = None, *, microseconds: int | None = None) -> Stop:
        """Run toward the target, for at most `limit` steps and about that much 1620 time."""
        machine, limit = self.machine, step_limit(limit)
        if microseconds is None or microseconds == math.inf:
            microseconds = None
        else:
            microseconds = whole_number(microseconds, "a time in microseconds", least=None)
        if self._last_step is not None:
            left = max(self._last_step - machine.steps, 0)
            limit = left if limit is None else min(left, limit)
        self._remember_start()
        stop = self._history.run(limit, microseconds, self._should_stop)
        arrived = self._last_step is not None and machine.steps >= self._last_step
        self.running = stop.reason == "limit" and not arrived
        return stop

    def run_loader(self, limit: int = LONGEST_LOADER) -> Stop:
        """Run a loader until it reaches the program's entry, passing any halts.

        The entry is taken to be the first instruction that is run above the arithmetic tables.
        """
        limit = whole_number(limit, "a limit of steps")
        machine, last_step = self.machine, self.machine.steps + limit
        self._remember_start()
        with machine.watch.only(range(TABLES_END, machine.memory), ()):
            machine.run(limit)
            while machine.stop.reason == "halt" and machine.steps < last_step:
                machine.run(last_step - machine.steps)
        if machine.stop.reason == "breakpoint":
            machine.run(0)
        self._history.go_to(machine.steps)
        return machine.stop

    def run_to_entry(self) -> None:
        """Run the loader of a machine that has just been started, if it has one."""
        self.run_loader(LONGEST_LOADER if has_only_a_loader(self.machine) else 0)

    def _remember_start(self) -> None:
        if self.machine.steps == self._start.steps:
            self._start, self._supplied = self.machine.snapshot(), []

    def remember_supply(self, medium: Medium) -> None:
        """Note that a reader has just been given a medium, so that `reload` gives it again."""
        self._supplied.append((self.machine.steps, medium))

    def reload(self, program: Program) -> list[str]:
        """Start afresh at the entry of a changed program, with the cards back in the hopper.

        Cards come back only if they were there at the first step, or came from an `Operator`.
        Breakpoints, watches, displays and switches are kept. Return a sentence for each
        breakpoint, watch or display that the new program has no place for.
        """
        from ibm1620.debug import restart

        old, new = self.program, program.as_loaded
        self._remember_start()
        restart.restart(self.machine, self._start, [m for _, m in self._supplied], old, new)
        before = copy(self)
        self._begin(new)
        self._update_watch()
        self.machine.watch.clear_profile()
        self._fold_routines()
        self.run_to_entry()
        return self.keep_from(before)

    def keep_from(self, other: Debugger) -> list[str]:
        """Take the breakpoints, watches and displays of a debugger of this program's old source.

        Return a sentence for each one that this program has no place for.
        """
        from ibm1620.debug.restart import moved_place

        old, new = other.program, self.program
        dropped: list[str] = []
        for kept in other._breakpoints:
            with _noting_failure(f"the breakpoint at {kept.place}", dropped):
                place = moved_place(kept, old, new) if old and new else kept.place
                self.add_breakpoint(place, kept.condition, kept.after)
        for name in other.watches:
            with _noting_failure(f"the watch on {name}", dropped):
                self.add_watch(name, other._watch_lengths[name])
        for display in other.displays:
            with _noting_failure(f"the display of {display.place}", dropped):
                self.add_display(*display)
        return dropped

    def take_history(self, starts: Iterable[Snapshot]) -> None:
        """Let steps back reach the runs before this debugger's, given the start of each."""
        supervisor = self.machine.snapshot().supervisor
        self._history.begin_with(start._replace(supervisor=supervisor) for start in starts)

    def step_back(self, count: int = 1) -> bool:
        """Undo `count` steps, and return whether the history reached that far.

        If it did not, the machine is left at the earliest step in the history.
        """
        count = whole_number(count, "a count of steps")
        step = self.machine.steps - count + bool(count and self.machine.within)
        self._go_to(step)
        return self.machine.steps == step

    def before_last_step(self) -> Machine | None:
        """Return a copy of the machine as it was one step ago, if the history reaches that far."""
        return self._history.copy_at(self.machine.steps - 1)

    def step_back_line(self) -> bool:
        """Go back to where a line was last begun, and return whether there was one."""
        return self._go_to(self._history.latest_stop(self._starts_of(self._lines()), ()))

    def run_back(self) -> bool:
        """Go back to the last breakpoint or watched store, and return whether there was one."""
        watched = self._addresses_of(*self._watches.values())
        return self._go_to(self._history.latest_stop(self.breakpoints, watched, self.at_breakpoint))

    def run_back_to_write(self, place: str | int) -> bool:
        """Go back to just before the last store into a field, and return whether there was one."""
        field = self.names.field(place)
        return self._go_to(self._history.latest_stop((), self._addresses_of(field)))

    def _go_to(self, step: int | None) -> bool:
        if step is not None:
            self._history.go_to(step)
            self.running = False
            self._supplied = [(at, m) for at, m in self._supplied if at <= self.machine.steps]
            for kept in self._breakpoints:
                kept.forget_later_arrivals()
            self.machine.watch.pass_breakpoint()
        return step is not None

    def branches(self, count: int = 10) -> list[Branch]:
        """Return the last `count` branches that were taken, oldest first."""
        count = whole_number(count, "a count of branches")
        self._fold_routines()
        self._history.retrace(10_000)
        return self.machine.watch.branches()[-count:] if count > 0 else []

    @property
    def profiling(self) -> bool:
        """Whether the time of each instruction is being added to the profile."""
        return self.machine.watch.profiling

    @profiling.setter
    def profiling(self, on: bool) -> None:
        self._fold_routines()
        self.machine.watch.profiling = on

    def _fold_routines(self) -> None:
        if not self.program:
            return
        self.machine.watch.fold_routines(
            at
            for one in self.program.statements
            if one.is_subroutine and one.is_instruction
            for at in range(one.address, min(one.address + one.length, self.machine.memory))
        )

    def profile(self) -> list[LineCost]:
        """Return the 1620 time that each line took while `profiling` was on, the most first."""
        rows: dict[int, list[int]] = defaultdict(lambda: [0, 0])
        source = self.names.source
        for address, cost in self.machine.watch.profile().items():
            if not (statement := source.line_at(address)) and source is not self.names.sps:
                continue  # That is the work of the operating system.
            row = rows[statement.address if statement else address]
            row[0] += cost.instructions
            row[1] += cost.microseconds
        costs = (LineCost(at, source.line_at(at), *row) for at, row in rows.items())
        return sorted(costs, key=lambda cost: -cost.microseconds)

    def statement_at(self, address: int) -> Statement | None:
        """Return the source statement that covers an address, or None if there is none."""
        return self.names.statement_at(address)


@contextmanager
def _noting_failure(what: str, notes: list[str]) -> Iterator[None]:
    """Turn a user's error in a `with` block into a note that something was dropped."""
    try:
        yield
    except UserError as error:
        notes.append(f"Dropped {what}: {error}.")
