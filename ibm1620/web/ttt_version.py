"""A visitor's own version of tic-tac-toe, which may do anything, and so is run with care."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from cards.errors import UserError
from programs.ttt.driver import TicTacToe
from simulator.snapshot import Snapshot
from simulator.stops import Stop

LONGEST_WAIT: Final = 2.0  # Seconds.
_SLICE: Final = 50  # Instructions between looks at the clock. One of them can type all of core.


class ChangedTicTacToe(TicTacToe):
    """A changed program. It is stopped by the clock too, since a loop that types is very slow."""

    def _run(self) -> Stop:
        start = self.machine.snapshot()
        deadline = time.monotonic() + LONGEST_WAIT
        for _ in range(self.instruction_limit // _SLICE):
            if (stop := self.machine.run(_SLICE)).reason != "limit":
                break
            if time.monotonic() > deadline:
                raise self._error_at(stop, "the program ran for too long without stopping")
        if stop.reason == "check" and not self._is_in_program(stop.address):
            raise self._error_at(self._last_in_program(start), f"after this line, {stop}")
        return stop

    def _is_in_program(self, address: int) -> bool:
        statement = self.program and self.program.statement_at(address)
        return bool(statement and statement.is_instruction)

    def _last_in_program(self, start: Snapshot) -> Stop:
        """Run again from `start`, to find the instruction that branched out of the program."""
        self.machine.restore(start)
        last = stop = self.machine.run(1)
        while stop.reason == "limit":
            if self._is_in_program(stop.address):
                last = stop
            stop = self.machine.run(1)
        return last


@contextmanager
def undoing_failure(game: TicTacToe) -> Iterator[None]:
    """If the program fails in this block, put its machine back, so that play can go on."""
    snapshot = game.machine.snapshot()
    try:
        yield
    except UserError:
        game.machine.restore(snapshot)
        raise
