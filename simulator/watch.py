"""Breakpoints, watchpoints, the profile and recent branches. None changes what a program does."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cards.errors import UserError
from simulator import cpu as processor
from simulator.arguments import whole_number
from simulator.cpu.c_types import AT_BREAKPOINT, EMPTY
from simulator.devices.device import Device
from simulator.isa import TABLES_END
from simulator.stops import Stop


class Branch(NamedTuple):
    """A branch that was taken: the address of the instruction, and the address that it went to."""

    source: int
    target: int


class Cost(NamedTuple):
    """How many times an instruction was run, and the 1620 time that those runs took."""

    instructions: int
    microseconds: int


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
        self._probe.counts = [0] * 0x10000
        self._probe.times = [0] * 0x10000
        self._probe.jumps = [0] * 0x10000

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
        if self._probe_in_use is None:
            processor.run(self._cpu, last_step, deadline)
        else:
            processor.run_probed(
                self._cpu, self._probe_in_use, last_step, deadline, self._passed_step
            )
            if self._cpu.event == AT_BREAKPOINT:
                self.pass_breakpoint()

    def charge(self, microseconds: int) -> None:
        """Add a device's time to the profile of the current instruction."""
        if self._probe_in_use:
            self._probe_in_use.charge(self._cpu.current, 0, microseconds)

    def restored(self, stop: Stop) -> None:
        """Bring the watch into line with a machine that has just been restored to this stop."""
        at_breakpoint = stop.reason == "breakpoint" and stop.watched is None
        self._cpu.touched = EMPTY
        self._passed_step = self._cpu.steps if at_breakpoint else EMPTY
        if self._probe_in_use:
            self._probe_in_use.forget_branches_after(self._cpu.steps)
