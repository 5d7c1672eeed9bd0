"""Running backward, which is restoring an earlier snapshot and running forward again.

A snapshot is taken at intervals, and whenever something other than running has changed the machine:
typing, a switch, more cards, a field set by hand. So a rerun never has to repeat what a person did.
"""

from bisect import bisect_right
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import islice
from typing import Final, NamedTuple

from simulator.machine import Machine
from simulator.snapshot import Snapshot
from simulator.stops import Stop

MOMENTS_KEPT: Final = 1000
_HITS_VISITED = 50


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
        distance = step - self._moments[-1].step
        while (distance := distance // 2) > self._interval:  # So that the next step back is quick.
            self._replay(self._moments[-1].snapshot, step - distance)
            self._keep(self._machine.snapshot(), by_hand=False)
        self._replay(self._moments[-1].snapshot, step)
        self._seen = self._machine.snapshot()

    def retrace(self, steps: int) -> None:
        """Run the latest steps again, so that the machine's watch sees their branches."""
        self._notice_changes()
        now = self._seen
        for index in range(self._index(now.steps - steps), len(self._moments)):
            self._replay(self._moments[index].snapshot, self._end_of(index, now.steps))
        self._machine.restore(now)

    def latest_stop(self, breakpoints: Iterable[int], watchpoints: Iterable[int]) -> int | None:
        """The last earlier step at a breakpoint, or just before a store into a watched digit."""
        self._notice_changes()
        now, breakpoints, watchpoints = self._seen, set(breakpoints), set(watchpoints)
        try:
            for index in reversed(range(len(self._moments))):
                end = self._end_of(index, now.steps)
                if watchpoints and self._typed_into(index, watchpoints):
                    return end - 1
                found = self._last_hit(self._moments[index].snapshot, end, breakpoints, watchpoints)
                if found is not None:
                    return found
            return None
        finally:
            self._machine.restore(now)

    def _last_hit(
        self, start: Snapshot, end: int, breakpoints: set[int], watchpoints: set[int]
    ) -> int | None:
        """Where hits are too many to stop at each, it tries the later half first."""
        with closing(self._rerun(start, end, breakpoints, watchpoints)) as rerun:
            hits = list(islice(rerun, _HITS_VISITED))
        if len(hits) < _HITS_VISITED:
            return max(hits, default=None)
        middle = (start.steps + end) // 2
        self._replay(start, middle)
        later = self._last_hit(self._machine.snapshot(), end, breakpoints, watchpoints)
        return self._last_hit(start, middle, breakpoints, watchpoints) if later is None else later

    def _typed_into(self, index: int, addresses: set[int]) -> bool:
        """Whether the moment after this one came of typing into any of these digits."""
        machine, following = self._machine, self._moments[index + 1 : index + 2]
        if not (following and following[0].by_hand):
            return False
        self._replay(self._moments[index].snapshot, following[0].step)
        typed = following[0].snapshot.core
        return machine.stop.reason == "typewriter" and any(
            typed[address] != machine.core[address] for address in addresses
        )

    def _index(self, step: int) -> int:
        return max(bisect_right(self._moments, step, key=lambda moment: moment.step) - 1, 0)

    def _end_of(self, index: int, now: int) -> int:
        return self._moments[index + 1].step if index + 1 < len(self._moments) else now

    def _replay(self, snapshot: Snapshot, end: int) -> None:
        for _ in self._rerun(snapshot, end, (), ()):
            pass

    def _rerun(
        self, snapshot: Snapshot, end: int, breakpoints: Iterable[int], watchpoints: Iterable[int]
    ) -> Generator[int, None, None]:
        """Run from a snapshot to a step, pressing START at each halt. Yield each hit's step."""
        machine = self._machine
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
