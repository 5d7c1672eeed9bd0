"""Breakpoints, watchpoints, the profile and recent branches. None changes what a program does."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from cards.errors import UserError
from simulator import cpu as processor
from simulator.arguments import whole_number
from simulator.cpu.c_types import ALARM, AT_BREAKPOINT, EMPTY, NO_EVENT
from simulator.devices.device import Device
from simulator.isa import TABLES_END
from simulator.stops import Stop

_TALLY_SIZE = 0x10000  # The length that each `Tally` of the probe must have.


class Branch(NamedTuple):
    """A branch that was taken: the address of the instruction, and the address that it went to."""

    source: int
    target: int


class Cost(NamedTuple):
    """How many times an instruction was run, and the 1620 time that those runs took."""

    instructions: int
    microseconds: int


class Limit(NamedTuple):
    """The range that the number in a field should be in. `Limit()` is never met."""

    units: int = 0
    length: int = 0
    #: Whether `units` is not the field's address, but that of five digits which hold it.
    is_indirect: bool = False
    least: int = 1
    most: int = 0


class Lookout(NamedTuple):
    """How to follow a compiled program from outside, at nearly full speed."""

    #: The program's own instructions. All others count as routines that it has called.
    code: Sequence[range]
    #: The limits to test before the instruction at each of some addresses.
    limits: Mapping[int, Sequence[Limit]]


class Watch:
    """A machine's breakpoints, watchpoints, profile and record of recent branches.

    Until one of these is first used, the machine runs a faster loop that checks none of them.
    """

    def __init__(self, cpu: processor.Cpu) -> None:
        self._cpu = cpu
        self._probe_in_use: processor.Probe | None = None  # Made on first use.
        self._breakpoints: frozenset[int] = frozenset()
        self._watchpoints: frozenset[int] = frozenset()
        self._passed_step = EMPTY  # The step at which a breakpoint last stopped the machine.
        #: If this is set, it is called after each input or output, with the device and the address
        #: of the instruction. If it returns True, the machine pauses.
        self.after_transfer: Callable[[Device, int], bool] | None = None
        #: If this is set, it gives the lookout to keep now, if any. `on_alarm` is then called
        #: before each instruction whose limits are not met, with its address.
        self.find_lookout: Callable[[], Lookout | None] | None = None
        self.on_alarm: Callable[[int], None] = lambda _: None
        self._lookout: Lookout | None = None
        #: While there is a lookout, the latest of the program's own instructions to have run.
        self.caller = 0

    @property
    def _probe(self) -> processor.Probe:
        self._probe_in_use = self._probe_in_use or processor.Probe()
        return self._probe_in_use

    @property
    def breakpoints(self) -> frozenset[int]:
        """The machine stops before an instruction at any of these addresses."""
        return self._breakpoints

    @breakpoints.setter
    def breakpoints(self, addresses: Iterable[int]) -> None:
        self._breakpoints = self._set_marks(
            self._probe.breakpoint_bytes, self._breakpoints, addresses
        )

    @property
    def watchpoints(self) -> frozenset[int]:
        """The machine stops after a store into any of these addresses, even of the same digit."""
        return self._watchpoints

    @watchpoints.setter
    def watchpoints(self, addresses: Iterable[int]) -> None:
        self._watchpoints = self._set_marks(self._cpu.watched_bytes, self._watchpoints, addresses)
        # Reading `_probe` makes one, and so selects the loop that stops after a watched store.
        self._cpu.guard = self._cpu.size if self._watchpoints and self._probe else TABLES_END

    def _set_marks(
        self, marks: bytearray, old: frozenset[int], new: Iterable[int]
    ) -> frozenset[int]:
        """Check the new addresses, mark them in place of the old ones, and return them."""
        addresses = frozenset(whole_number(address, "an address", least=None) for address in new)
        if outside := [address for address in addresses if not 0 <= address < self._cpu.size]:
            raise UserError(
                f"{min(outside)} is not an address in {self._cpu.size:,} digits of core"
            )
        for address in old ^ addresses:
            marks[address] = address in addresses
        return addresses

    @property
    def profiling(self) -> bool:
        """Whether the cost of each instruction is being added to the profile."""
        return self._probe_in_use is not None and self._probe_in_use.profiling

    @profiling.setter
    def profiling(self, on: bool) -> None:
        self._probe.profiling = on

    def fold_routines(self, addresses: Iterable[int]) -> None:
        """Count the instructions here as part of their caller, and leave out their branches."""
        marks = self._probe.routine_bytes
        marks[:] = bytes(len(marks))
        for address in addresses:
            marks[address] = True

    def profile(self) -> dict[int, Cost]:
        """Return what the instruction at each address has cost while `profiling` was on."""
        costs = zip(self._probe.counts, self._probe.times, strict=True)
        return {address: Cost(*cost) for address, cost in enumerate(costs) if any(cost)}

    def jumps(self) -> dict[int, int]:
        """Return how often the instruction at each address branched while `profiling` was on."""
        return {address: count for address, count in enumerate(self._probe.jumps) if count}

    def clear_profile(self) -> None:
        """Set every cost in the profile back to zero."""
        self._probe.counts = [0] * _TALLY_SIZE
        self._probe.times = [0] * _TALLY_SIZE
        self._probe.jumps = [0] * _TALLY_SIZE

    def branches(self) -> list[Branch]:
        """Return the latest branches that were taken, oldest first."""
        probe = self._probe
        ring = zip(probe.branch_steps, probe.branch_sources, probe.branch_targets, strict=True)
        return [Branch(source, target) for step, source, target in sorted(ring) if step]

    @contextmanager
    def only(self, breakpoints: Iterable[int], watchpoints: Iterable[int]) -> Iterator[None]:
        """Within a `with` block, use only these breakpoints and watchpoints, and do not profile."""
        settings = self.breakpoints, self.watchpoints, self.profiling
        self.breakpoints, self.watchpoints, self.profiling = breakpoints, watchpoints, False
        try:
            yield
        finally:
            self.breakpoints, self.watchpoints, self.profiling = settings

    def pass_breakpoint(self) -> None:
        """Let the next instruction run even if it has a breakpoint."""
        self._passed_step = self._cpu.steps

    # Only `Machine` calls the methods below.

    def run(self, last_step: int, deadline: int) -> None:
        """Run the processor to a step or a time, in the faster loop if nothing is being watched."""
        if self.find_lookout and (lookout := self.find_lookout()) is not self._lookout:
            self._set_lookout(lookout)
        cpu, probe = self._cpu, self._probe_in_use
        if probe is None:
            processor.run(cpu, last_step, deadline)
            return
        probe.alarm_step = EMPTY
        if self._lookout:
            probe.caller = self.caller
        while True:
            try:
                processor.run_probed(cpu, probe, last_step, deadline, self._passed_step)
            finally:
                self.caller = probe.caller if self._lookout else 0
            if cpu.event != ALARM:
                break
            cpu.event, probe.alarm_step = NO_EVENT, cpu.steps
            self.on_alarm(cpu.ic)
        if cpu.event == AT_BREAKPOINT:
            self.pass_breakpoint()

    def _set_lookout(self, lookout: Lookout | None) -> None:
        """Put a lookout's marks and limits in the probe, in place of those of the last."""
        self._lookout, marks = lookout, self._probe.routine_bytes
        marks[:] = bytes([lookout is not None]) * len(marks)
        for span in lookout.code if lookout else ():
            marks[span.start : span.stop] = bytes(len(span))
        first_limit, rows = [0] * _TALLY_SIZE, [0]
        for address, limits in lookout.limits.items() if lookout else ():
            for limit in limits:
                row, first_limit[address] = (*limit, first_limit[address]), len(rows)
                rows += row
        self._probe.first_limit = first_limit
        self._probe.limits = rows + [0] * (_TALLY_SIZE - len(rows))

    def charge(self, microseconds: int) -> None:
        """Add a device's time to the profile of the current instruction."""
        if self._probe_in_use:
            self._probe_in_use.charge(self._cpu.current, 0, microseconds)

    def after_restore(self, stop: Stop) -> None:
        """Bring the watch into line with a machine that has just been restored to this stop."""
        at_breakpoint = stop.reason == "breakpoint" and stop.watched is None
        self._cpu.touched = EMPTY
        self._passed_step = self._cpu.steps if at_breakpoint else EMPTY
        if self._probe_in_use:
            self._probe_in_use.forget_branches_after(self._cpu.steps)
