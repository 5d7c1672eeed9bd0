"""A visitor's own version of tic-tac-toe, which may do anything, and so is run with care."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from cards.errors import UserError
from programs.ttt.driver import TicTacToe
from simulator.stops import Stop

LONGEST_WAIT: Final = 2.0  # Seconds.
_SLICE: Final = 50  # Instructions between looks at the clock. One of them can type all of core.


class ChangedTicTacToe(TicTacToe):
    """A changed program. It is stopped by the clock too, since a loop that types is very slow."""

    def _run(self) -> Stop:
        deadline = time.monotonic() + LONGEST_WAIT
        for _ in range(self.instruction_limit // _SLICE):
            if (stop := self.machine.run(_SLICE)).reason != "limit":
                break
            if time.monotonic() > deadline:
                raise self._error_at(stop, "the program ran for too long without stopping")
        return stop


@contextmanager
def undoing_failure(game: TicTacToe) -> Iterator[None]:
    """If the program fails in this block, put its machine back, so that play can go on."""
    snapshot = game.machine.snapshot()
    try:
        yield
    except UserError:
        game.machine.restore(snapshot)
        raise
