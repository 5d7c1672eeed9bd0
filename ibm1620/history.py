"""Running backward, which is restoring an earlier snapshot and running forward again.

A snapshot is taken at intervals, and whenever something other than running has changed the machine:
typing, a switch, more cards, a field set by hand. So a rerun never has to repeat what a person did.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from simulator.machine import Machine
from simulator.snapshot import Snapshot
from simulator.stops import Stop

MOMENTS_KEPT: Final = 1000


class Moment(NamedTuple):
    step: int
    snapshot: Snapshot
    by_hand: bool  # Running from the moment before does not lead here.


class History:
    def __init__(self, machine: Machine, interval: int) -> None:
        self._machine = machine
        self._interval = interval
        self._seen = machine.snapshot()
        self._moments = [Moment(machine.steps, self._seen, True)]

    @property
    def first_step(self) -> int:
        return self._moments[0].step

    def run(self, limit: int | None, microseconds: int | None) -> Stop:
        """`Machine.run`, remembering the way."""
        machine = self._machine
        self._notice_changes()
        last_step = None if limit is None else machine.steps + limit
        deadline = None if microseconds is None else machine.microseconds + microseconds
        try:
            while True:
                if machine.steps >= self._moments[-1].step + self._interval:
                    self._keep(machine.snapshot(), by_hand=False)
                due = self._moments[-1].step + self._interval
                stop = machine.run(
                    (due if last_step is None else min(due, last_step)) - machine.steps,
                    microseconds=None if deadline is None else deadline - machine.microseconds,
                )
                if stop.reason != "limit" or machine.steps < due or machine.steps == last_step:
                    return stop
        finally:
            self._seen = machine.snapshot()

    def go_to(self, step: int) -> None:
        """Go back to a step, or as near as is remembered. What came after it is forgotten."""
        self._notice_changes()
        del self._moments[self._index(step) + 1 :]
        for _ in self._rerun(len(self._moments) - 1, step, (), ()):
            pass
        self._seen = self._machine.snapshot()

    def retrace(self, steps: int) -> None:
        """Run the latest steps again, so that the machine's watch sees their branches."""
        self._notice_changes()
        now = self._seen
        for index in range(self._index(now.steps - steps), len(self._moments)):
            for _ in self._rerun(index, self._end_of(index, now.steps), (), ()):
                pass
        self._machine.restore(now)

    def latest_stop(self, breakpoints: Iterable[int], watchpoints: Iterable[int]) -> int | None:
        """The last earlier step at a breakpoint, or just before a store into a watched digit."""
        self._notice_changes()
        now, breakpoints, watchpoints = self._seen, set(breakpoints), set(watchpoints)
        try:
            for index in reversed(range(len(self._moments))):
                end = self._end_of(index, now.steps)
                found = max(self._rerun(index, end, breakpoints, watchpoints), default=None)
                if self._typed_into(index, watchpoints):
                    return end - 1
                if found is not None:
                    return found
            return None
        finally:
            self._machine.restore(now)

    def _typed_into(self, index: int, addresses: set[int]) -> bool:
        """Whether the machine, just rerun to a typewriter read, was then typed into there."""
        machine = self._machine
        if machine.stop.reason != "typewriter" or index + 1 == len(self._moments):
            return False
        typed = self._moments[index + 1].snapshot.core
        return any(typed[address] != machine.core[address] for address in addresses)

    def _index(self, step: int) -> int:
        return max(bisect_right(self._moments, step, key=lambda moment: moment.step) - 1, 0)

    def _end_of(self, index: int, now: int) -> int:
        return self._moments[index + 1].step if index + 1 < len(self._moments) else now

    def _rerun(
        self, index: int, end: int, breakpoints: Iterable[int], watchpoints: Iterable[int]
    ) -> Iterator[int]:
        """Run from a moment to a step, pressing START at each halt. Yield the steps of any hits."""
        machine, snapshot = self._machine, self._moments[index].snapshot
        with machine.watch.only(breakpoints, watchpoints):
            machine.restore(snapshot)
            if (
                machine.ic in machine.watch.breakpoints
                and machine.steps < end
                and snapshot.is_between
            ):
                yield machine.steps
            while machine.steps < end:
                before, stop = machine.steps, machine.run(end - machine.steps)
                if stop.reason == "breakpoint":
                    yield machine.steps - (stop.watched is not None)
                elif machine.steps == before:
                    break

    def _notice_changes(self) -> None:
        now = self._machine.snapshot()
        if now != self._seen:
            if now.steps != self._seen.steps:  # It was run or restored behind our back.
                self._moments.clear()
            self._keep(now, by_hand=True)
            self._seen = now

    def _keep(self, snapshot: Snapshot, by_hand: bool) -> None:
        moments = self._moments
        if moments and moments[-1].snapshot.output_dropped != snapshot.output_dropped:
            kept = moments[-1].snapshot.output_dropped  # Older moments would hold on to old paper.
            moments[:] = [moment for moment in moments if moment.snapshot.output_dropped == kept]
        moments.append(Moment(snapshot.steps, snapshot, by_hand))
        if len(moments) > MOMENTS_KEPT:  # Thin out the older half; failing that, drop the oldest.
            half = MOMENTS_KEPT // 2
            older = [m for n, m in enumerate(moments[:half]) if m.by_hand or n % 2 == 0]
            moments[:half] = older[-(half * 9 // 10) :]
