"""Breakpoints, watchpoints, the profile and recent branches. None changes what a program does."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cards.errors import UserError
from simulator import cpu as processor
from simulator.cpu.c_types import AT_BREAKPOINT, EMPTY
from simulator.isa import TABLES_END
from simulator.stops import Stop


class Branch(NamedTuple):
    source: int
    target: int


class Cost(NamedTuple):
    instructions: int
    microseconds: int


class Watch:
    """Until one of its settings is used, the machine runs a faster loop, which looks at none."""

    def __init__(self, cpu: processor.Cpu) -> None:
        self._cpu = cpu
        self._made: processor.Probe | None = None
        self._breakpoints: frozenset[int] = frozenset()
        self._watchpoints: frozenset[int] = frozenset()
        self._passed = EMPTY  # The step at which a breakpoint last stopped the machine.

    @property
    def _probe(self) -> processor.Probe:
        self._made = self._made or processor.Probe()
        return self._made

    @property
    def breakpoints(self) -> frozenset[int]:
        """The machine stops before an instruction at any of these addresses."""
        return self._breakpoints

    @breakpoints.setter
    def breakpoints(self, addresses: Iterable[int]) -> None:
        self._breakpoints = self._mark(self._probe.breakpoint_bytes, self._breakpoints, addresses)

    @property
    def watchpoints(self) -> frozenset[int]:
        """The machine stops after a store into any of these, even of the digit that was there."""
        return self._watchpoints

    @watchpoints.setter
    def watchpoints(self, addresses: Iterable[int]) -> None:
        self._watchpoints = self._mark(self._cpu.watched_bytes, self._watchpoints, addresses)
        self._cpu.guard = self._cpu.size if self._watchpoints and self._probe else TABLES_END

    def _mark(self, marks: bytearray, old: frozenset[int], new: Iterable[int]) -> frozenset[int]:
        addresses = frozenset(new)
        if outside := [address for address in addresses if not 0 <= address < self._cpu.size]:
            raise UserError(
                f"{min(outside)} is not an address in {self._cpu.size:,} digits of core"
            )
        for address in old ^ addresses:
            marks[address] = address in addresses
        return addresses

    @property
    def profiling(self) -> bool:
        return self._made is not None and self._made.profiling

    @profiling.setter
    def profiling(self, on: bool) -> None:
        self._probe.profiling = on

    def profile(self) -> dict[int, Cost]:
        """What the instruction at each address has cost while `profiling` was on."""
        costs = zip(self._probe.counts, self._probe.times, strict=True)
        return {address: Cost(*cost) for address, cost in enumerate(costs) if any(cost)}

    def clear_profile(self) -> None:
        self._probe.counts = [0] * 0x10000
        self._probe.times = [0] * 0x10000

    def branches(self) -> list[Branch]:
        """The latest branches that were taken, oldest first."""
        probe = self._probe
        ring = zip(probe.branch_steps, probe.branch_sources, probe.branch_targets, strict=True)
        return [Branch(source, target) for step, source, target in sorted(ring) if step]

    @contextmanager
    def only(self, breakpoints: Iterable[int], watchpoints: Iterable[int]) -> Iterator[None]:
        """For running the past again: stop at these alone, and leave the profile as it is."""
        settings = self.breakpoints, self.watchpoints, self.profiling
        self.breakpoints, self.watchpoints, self.profiling = breakpoints, watchpoints, False
        try:
            yield
        finally:
            self.breakpoints, self.watchpoints, self.profiling = settings

    def pass_breakpoint(self) -> None:
        """Let the next instruction run even if it has a breakpoint."""
        self._passed = self._cpu.steps

    # The rest is for the machine.

    def run(self, last_step: int, deadline: int) -> None:
        if self._made is None:
            processor.run(self._cpu, last_step, deadline)
        else:
            processor.run_probed(self._cpu, self._made, last_step, deadline, self._passed)
            if self._cpu.event == AT_BREAKPOINT:
                self.pass_breakpoint()

    def charge(self, microseconds: int) -> None:
        if self._made:
            self._made.charge(self._cpu.current, 0, microseconds)

    def restored(self, stop: Stop) -> None:
        at_breakpoint = stop.reason == "breakpoint" and stop.watched is None
        self._cpu.touched = EMPTY
        self._passed = self._cpu.steps if at_breakpoint else EMPTY
        if self._made:
            self._made.forget_branches_after(self._cpu.steps)
