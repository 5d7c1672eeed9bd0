"""Running backward, which is restoring an earlier snapshot and running forward again.

A snapshot is taken at intervals, and whenever something other than running has changed the machine:
typing, a switch, more cards, a field set by hand. So a rerun never has to repeat what a person did.
"""

from bisect import bisect_right
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from copy import copy
from functools import partial
from itertools import islice
from typing import Final, NamedTuple

from simulator.machine import Machine
from simulator.snapshot import Snapshot
from simulator.stops import Cause, Stop

MOMENTS_KEPT: Final = 1000
# Long reads and writes are few steps, but are slow to run again. They take much 1620 time too.
_LONGEST_GAP = 3600 * 10**6  # Microseconds.
_MOST_HITS = 50  # A search that meets this many hits splits its range of steps in two.
_MOST_PASSES = 1000  # A run for a set time pauses after it has passed this many breakpoints.


class Moment(NamedTuple):
    """A snapshot in the history, and the step at which it was taken."""

    step: int
    snapshot: Snapshot
    by_hand: bool  # Whether a person changed the machine, so that no rerun leads to this state.


class History:
    """Keeps snapshots of a machine as it runs, so that it can be taken back to an earlier step."""

    def __init__(self, machine: Machine, interval: int) -> None:
        self._machine = machine
        self._interval = interval
        self._last_seen = machine.snapshot()
        self._moments = [Moment(machine.steps, self._last_seen, True)]

    @property
    def first_step(self) -> int:
        """The earliest step that the machine can be taken back to."""
        return self._moments[0].step

    def begin_with(self, snapshots: Iterable[Snapshot]) -> None:
        """Add what came before the first step: the machine as it was each time it was started."""
        self._moments[:0] = [Moment(snapshot.steps, snapshot, True) for snapshot in snapshots]

    def run(
        self, limit: int | None, microseconds: int | None, should_stop: Callable[[], bool]
    ) -> Stop:
        """Run the machine as `Machine.run` does, and take a snapshot at each interval.

        At each breakpoint, the run goes on unless `should_stop` returns True.
        """
        machine, passes = self._machine, 0
        self._notice_changes()
        last_step = None if limit is None else machine.steps + limit
        deadline = None if microseconds is None else machine.microseconds + microseconds
        try:
            while True:
                if self._is_moment_due():
                    self._add_moment(machine.snapshot(), by_hand=False)
                due = self._moments[-1].step + self._interval
                stop = machine.run(
                    (due if last_step is None else min(due, last_step)) - machine.steps,
                    microseconds=None if deadline is None else deadline - machine.microseconds,
                )
                if stop.cause is Cause.BREAKPOINT and not should_stop():
                    passes += 1
                    if deadline is not None and passes >= _MOST_PASSES:
                        return machine.run(0)  # Tests take real time, and the host needs a turn.
                elif stop.reason != "limit" or machine.steps < due or machine.steps == last_step:
                    return stop
        finally:
            self._last_seen = machine.snapshot()

    def _is_moment_due(self) -> bool:
        machine, latest = self._machine, self._moments[-1]
        steps = machine.steps - latest.step
        is_long_ago = machine.microseconds - latest.snapshot.microseconds >= _LONGEST_GAP
        return steps >= self._interval or (steps > 0 and is_long_ago)

    def go_to(self, step: int) -> None:
        """Go back to a step, or as near as the history reaches, and discard the later history."""
        self._notice_changes()
        del self._moments[self._moment_index(step) + 1 :]
        distance = step - self._moments[-1].step
        # Take snapshots ever closer to the step, so that the next step back is quick.
        while (distance := distance // 2) > self._interval:
            self._replay(self._moments[-1].snapshot, step - distance)
            self._add_moment(self._machine.snapshot(), by_hand=False)
        self._replay(self._moments[-1].snapshot, step)
        self._machine.undo_cycles()
        self._last_seen = self._machine.snapshot()

    def copy_at(self, step: int) -> Machine | None:
        """Return a copy of the machine as it was at an earlier step, if the history has that."""
        self._notice_changes()
        if step < self.first_step:
            return None
        try:
            self._replay(self._moments[self._moment_index(step)].snapshot, step)
            self._machine.undo_cycles()
            return copy(self._machine)
        finally:
            self._machine.restore(self._last_seen)

    def retrace(self, steps: int) -> None:
        """Run the latest steps again, so that the machine's watch sees their branches."""
        self._notice_changes()
        now = self._last_seen
        for index in range(self._moment_index(now.steps - steps), len(self._moments)):
            self._replay(self._moments[index].snapshot, self._end_of(index, now.steps))
        self._machine.restore(now)

    def visits_backward(self, addresses: set[int]) -> Iterator[int]:
        """Yield one of these addresses for each time that it was run, the latest first."""
        self._notice_changes()
        machine, now = self._machine, self._last_seen
        for index in reversed(range(len(self._moments))):
            start, end = self._moments[index].snapshot, self._end_of(index, now.steps)
            try:
                visits = [machine.ic for _ in self._rerun(start, end, addresses, ())]
            finally:
                machine.restore(now)
            yield from reversed(visits)

    def latest_stop(
        self,
        breakpoints: Iterable[int],
        watchpoints: Iterable[int],
        should_stop: Callable[[], bool] = lambda: True,
    ) -> int | None:
        """Return the last earlier step at which a run would have stopped, or None.

        That is a step at one of the breakpoints where `should_stop` returns True, or just before
        a store into one of the watchpoints.
        """
        self._notice_changes()
        now, breakpoints, watchpoints = self._last_seen, set(breakpoints), set(watchpoints)
        search = partial(
            self._rerun, breakpoints=breakpoints, watchpoints=watchpoints, should_stop=should_stop
        )
        try:
            for index in reversed(range(len(self._moments))):
                end = self._end_of(index, now.steps)
                if watchpoints and self._typed_into(index, watchpoints):
                    return end - 1
                found = self._last_hit(self._moments[index].snapshot, end, search)
                if found is not None:
                    return found
            return None
        finally:
            self._machine.restore(now)

    def _last_hit(
        self,
        start: Snapshot,
        end: int,
        search: Callable[[Snapshot, int], Generator[int, None, None]],
    ) -> int | None:
        """Return the last step from `start` to `end` that `search` yields as a hit.

        If there are too many hits to stop at each, the later half of the range is searched first.
        """
        with closing(search(start, end)) as rerun:
            hits = list(islice(rerun, _MOST_HITS))
        if len(hits) < _MOST_HITS:
            return max(hits, default=None)
        middle = (start.steps + end) // 2
        self._replay(start, middle)
        later = self._last_hit(self._machine.snapshot(), end, search)
        return self._last_hit(start, middle, search) if later is None else later

    def _typed_into(self, index: int, addresses: set[int]) -> bool:
        """Return whether typing changed any of these digits just before the next moment."""
        machine, following = self._machine, self._moments[index + 1 : index + 2]
        if not (following and following[0].by_hand):
            return False
        self._replay(self._moments[index].snapshot, following[0].step)
        typed = following[0].snapshot.core
        return machine.stop.reason == "typewriter" and any(
            typed[address] != machine.core[address] for address in addresses
        )

    def _moment_index(self, step: int) -> int:
        """Return the index of the last moment at or before a step, or 0 if there is none."""
        return max(bisect_right(self._moments, step, key=lambda moment: moment.step) - 1, 0)

    def _end_of(self, index: int, now: int) -> int:
        """Return the step of the moment after this one, or `now` if this is the last."""
        return self._moments[index + 1].step if index + 1 < len(self._moments) else now

    def _replay(self, snapshot: Snapshot, end: int) -> None:
        for _ in self._rerun(snapshot, end, (), ()):
            pass

    def _rerun(
        self,
        snapshot: Snapshot,
        end: int,
        breakpoints: Iterable[int],
        watchpoints: Iterable[int],
        should_stop: Callable[[], bool] = lambda: True,
    ) -> Generator[int, None, None]:
        """Run from a snapshot to a step, pressing START at each halt. Yield each hit's step."""
        machine = self._machine
        with machine.watch.only(breakpoints, watchpoints):
            machine.restore(snapshot)
            if (
                machine.ic in machine.watch.breakpoints
                and machine.steps < end
                and snapshot.is_between
                and should_stop()
            ):
                yield machine.steps
            while machine.steps < end:
                before, stop = machine.steps, machine.run(end - machine.steps)
                if stop.watched is not None:
                    yield machine.steps - 1
                elif stop.reason == "breakpoint":
                    if should_stop():
                        yield machine.steps
                elif machine.steps == before:
                    break

    def _notice_changes(self) -> None:
        """Add a moment if the machine has been changed since the history last saw it."""
        now = self._machine.snapshot()
        if now != self._last_seen:
            if now.steps != self._last_seen.steps:  # It was run or restored without the debugger.
                self._moments.clear()
            self._add_moment(now, by_hand=True)
            self._last_seen = now

    def _add_moment(self, snapshot: Snapshot, by_hand: bool) -> None:
        moments = self._moments
        if moments and moments[-1].snapshot.output_dropped != snapshot.output_dropped:
            # The machine has discarded old output, which older snapshots would keep in memory.
            kept = moments[-1].snapshot.output_dropped
            moments[:] = [moment for moment in moments if moment.snapshot.output_dropped == kept]
        moments.append(Moment(snapshot.steps, snapshot, by_hand))
        if len(moments) > MOMENTS_KEPT:  # Thin out the older half; failing that, drop the oldest.
            half = MOMENTS_KEPT // 2
            older = [m for n, m in enumerate(moments[:half]) if m.by_hand or n % 2 == 0]
            moments[:half] = older[-(half * 9 // 10) :]
