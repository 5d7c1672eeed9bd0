"""The debugger, with no user interface: the command line and the browser both drive this one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import MutableSet
from typing import TYPE_CHECKING, NamedTuple

from cards.errors import UserError
from ibm1620.debug.history import History
from ibm1620.debug.places import Field, Names
from simulator.isa import CALLS, INSTRUCTION_LENGTH, TABLES_END
from simulator.machine import Machine
from simulator.stops import Stop
from simulator.watch import Branch

if TYPE_CHECKING:
    from assembler.program import Program, Statement


class LineCost(NamedTuple):
    """One row of a profile. Without a source, each address has a row of its own."""

    address: int
    statement: Statement | None
    instructions: int
    microseconds: int


class Debugger:
    """Runs a machine forward and backward. A place is a label, `LABEL+12`, an address or `line 12`.

    It takes a snapshot every `interval` steps, and notices by itself whatever else is done to the
    machine between its calls.
    """

    def __init__(
        self, machine: Machine, program: Program | None = None, *, interval: int = 10_000
    ) -> None:
        self.machine, self.program = machine, program
        self.names = Names(machine, program)
        self._history = History(machine, interval)
        self._breakpoints: MutableSet[int] = set()
        self._watches: dict[str, Field] = {}

        #: Whether `advance` has somewhere still to go.
        self.running = False
        self._last_step: int | None = None
        self._return_to: int | None = None

    @property
    def address(self) -> int:
        """Of the instruction that is under way or has failed, or else of the next."""
        machine = self.machine
        if machine.stop.reason == "check":
            return machine.stop.address
        return machine.ic if machine.unfinished is None else machine.unfinished

    @property
    def breakpoints(self) -> list[int]:
        return sorted(self._breakpoints)

    @property
    def watches(self) -> list[str]:
        return list(self._watches)

    def add_breakpoint(self, place: str | int) -> int:
        address = self.names.address(place)
        if address % 2:
            raise UserError(f"{address:05d} is odd, so no instruction can start there")
        self._breakpoints.add(address)
        self._arm()
        return address

    def remove_breakpoint(self, place: str | int) -> None:
        if (address := self.names.address(place)) not in self._breakpoints:
            raise UserError(f"there is no breakpoint at {address:05d}")
        self._breakpoints.remove(address)
        self._arm()

    def add_watch(self, place: str | int, length: int | None = None) -> None:
        """Stop after any instruction that stores into a field."""
        field = self.names.field(place, length=length)
        self._watches[field.name] = field
        self._arm()

    def remove_watch(self, place: str | int) -> None:
        if not self._watches.pop(str(place).strip().upper(), None):
            raise UserError(f"{place} is not being watched")
        self._arm()

    def watches_at(self, address: int) -> list[Field]:
        return [field for field in self._watches.values() if address in self._addresses(field)]

    def _addresses(self, *fields: Field) -> frozenset[int]:
        return frozenset(
            (f.first + n) % self.machine.memory for f in fields for n in range(f.length)
        )

    def _arm(self) -> None:
        temporary = () if self._return_to is None else (self._return_to,)
        self.machine.watch.breakpoints = {*self._breakpoints, *temporary}
        self.machine.watch.watchpoints = self._addresses(*self._watches.values())

    def get(
        self, place: str | int, form: str | None = None, length: int | None = None
    ) -> int | str:
        """A field as it was declared, or as "number", "text", "digits" or "instruction"."""
        return self.names.value(self.names.field(place, form, length))

    def set(self, place: str | int, value: int | str, form: str | None = None) -> None:
        field = self.names.field(place, form)
        self.machine.core.write(field.first, self.names.encode(field, value))

    def step(self, count: int = 1) -> Stop:
        self.set_run_target(steps=count)
        return self.advance()

    def step_over(self, limit: int | None = None) -> Stop:
        """One instruction; or, from a BT or its kin, on to the instruction after it."""
        self.set_run_target(steps=1, over=True)
        return self.advance(limit)

    def resume(self, limit: int | None = None) -> Stop:
        self.set_run_target()
        return self.advance(limit)

    def set_run_target(self, *, steps: int | None = None, over: bool = False) -> None:
        """Say how far to go. A host that must stay responsive then calls `advance` in slices."""
        machine, old = self.machine, self._return_to
        self._last_step = None if steps is None else machine.steps + steps
        self._return_to = None
        if over and self.names.instruction_text(machine.ic).partition(" ")[0] in CALLS:
            self._last_step = None
            self._return_to = (machine.ic + INSTRUCTION_LENGTH) % machine.memory
        if self._return_to != old:
            self._arm()
        if steps is not None or not machine.stop.needs_operator:
            machine.watch.pass_breakpoint()
        self.running = True

    def advance(self, limit: int | None = None, *, microseconds: int | None = None) -> Stop:
        machine = self.machine
        if self._last_step is not None:
            left = max(self._last_step - machine.steps, 0)
            limit = left if limit is None else min(left, limit)
        stop = self._history.run(limit, microseconds)
        arrived = self._last_step is not None and machine.steps >= self._last_step
        self.running = stop.reason == "limit" and not arrived
        return stop

    def run_loader(self, limit: int = 1_000_000) -> Stop:
        """Run a loader, which works below the arithmetic tables, to the program's entry."""
        machine, last_step = self.machine, self.machine.steps + limit
        with machine.watch.only(range(TABLES_END, machine.memory), ()):
            machine.run(limit)
            while machine.stop.reason == "halt" and machine.steps < last_step:
                machine.run(last_step - machine.steps)
        if machine.stop.reason == "breakpoint":
            machine.run(0)
        self._history.go_to(machine.steps)
        return machine.stop

    def step_back(self, count: int = 1) -> bool:
        """False if that is further than is remembered; the machine then goes to the start."""
        step = self.machine.steps - count
        self._go_to(step)
        return self.machine.steps == step

    def run_back(self) -> bool:
        """Go back to the last breakpoint, or store into a watched field. False if there is none."""
        watched = self._addresses(*self._watches.values())
        return self._go_to(self._history.latest_stop(self._breakpoints, watched))

    def run_back_to_write(self, place: str | int) -> bool:
        """Go back to just before the last store into a field. False if there is none."""
        field = self.names.field(place)
        return self._go_to(self._history.latest_stop((), self._addresses(field)))

    def _go_to(self, step: int | None) -> bool:
        if step is not None:
            self._history.go_to(step)
            self.running = False
            self.machine.watch.pass_breakpoint()
        return step is not None

    def branches(self, count: int = 10) -> list[Branch]:
        """The latest branches that were taken, oldest first."""
        self._history.retrace(10_000)
        return self.machine.watch.branches()[-count:] if count > 0 else []

    @property
    def profiling(self) -> bool:
        return self.machine.watch.profiling

    @profiling.setter
    def profiling(self, on: bool) -> None:
        self.machine.watch.profiling = on

    def profile(self) -> list[LineCost]:
        """Where the 1620's time has gone while `profiling` was on, the dearest line first."""
        rows: dict[int, list[int]] = defaultdict(lambda: [0, 0])
        for address, cost in self.machine.watch.profile().items():
            statement = self.statement_at(address)
            row = rows[statement.address if statement else address]
            row[0] += cost.instructions
            row[1] += cost.microseconds
        costs = (LineCost(at, self.statement_at(at), *row) for at, row in rows.items())
        return sorted(costs, key=lambda cost: -cost.microseconds)

    def statement_at(self, address: int) -> Statement | None:
        return self.program.statement_at(address) if self.program else None
