"""A breakpoint, which may have a condition and a count of arrivals to let pass."""

from bisect import bisect_right
from collections.abc import Callable
from typing import TYPE_CHECKING

from ibm1620.debug.locations import NoValueError
from ibm1620.debug.places import Names

if TYPE_CHECKING:
    from assembler.program import Statement


class Breakpoint:
    """Decides whether the machine should stop, now that it has come to a breakpoint's address.

    It remembers the step of each arrival that it has let pass. So its answer for a step is the
    same whether the machine is running forward or the history is being searched. If it has a count,
    `reverse` never stops at an arrival from before the count was set.
    """

    def __init__(self, names: Names, place: str, condition: str | None, after: int) -> None:
        self.place, self.condition, self.after = place, condition, after
        self.address = names.address(place)
        #: The overlay that it is for. With None, it is for whatever is at its address.
        self.overlay = names.overlay_of(place)
        self._names, self._machine = names, names.machine
        self._counted_from = self._machine.steps
        self._passed: list[int] = []
        self._test: Callable[[], bool] | None = None
        if condition is not None:
            from ibm1620.debug.conditions import parse_condition

            self._test = parse_condition(condition, names)

    @property
    def statement(self) -> "Statement | None":
        """The statement that it is on, if the source has one there."""
        return self._names.statement_at(self.address, self.overlay)

    @property
    def is_in_core(self) -> bool:
        """Whether its statement is in core, and not one of another overlay."""
        return self.overlay is None or self.statement is self._names.statement_at(self.address)

    def is_at(self, address: int, overlay: int | None) -> bool:
        """Return whether it is at an address of this overlay, or with None of any overlay."""
        return address == self.address and (overlay is None or self.overlay in (None, overlay))

    @property
    def passes_left(self) -> int:
        """The number of arrivals that are still to be let pass."""
        return self.after - len(self._passed)

    @property
    def _last_counted(self) -> int:
        return self._passed[-1] if self._passed else self._counted_from

    def _condition_holds(self) -> bool:
        try:
            return self._test is None or self._test()
        except NoValueError:
            return True  # It is better to stop and say so than to run past a fault.

    def problem(self) -> str:
        """Return why the condition cannot be tested now, or nothing if it can."""
        try:
            if self._test:
                self._test()
        except NoValueError as error:
            return str(error)
        return ""

    def count_arrival(self) -> None:
        """Count the present step as an arrival, if the condition holds and it is not counted."""
        step = self._machine.steps
        if self.passes_left and step > self._last_counted and self._condition_holds():
            self._passed.append(step)

    def should_stop(self) -> bool:
        """Return whether the count was used up before the present step, and the condition holds."""
        if self.after and (self.passes_left or self._machine.steps <= self._last_counted):
            return False
        return self._condition_holds()

    def forget_later_arrivals(self) -> None:
        """Take back the arrivals after the present step, because the machine has gone back."""
        step = self._machine.steps
        del self._passed[bisect_right(self._passed, step) :]
        self._counted_from = min(self._counted_from, step)
