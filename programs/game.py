"""What every driver does: assemble a game, load it as an operator would, and work the keys."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Final

from assembler import assemble
from assembler.program import Program
from cards.errors import UserError
from simulator.log import Bookmark
from simulator.machine import Machine
from simulator.stops import Reason

SOURCES: Final = Path(__file__).parent
GAMES: Final = ("ttt", "fortyfour", "jotto")  # Each has a NAME.sps there.
LONGEST_ANSWER: Final = 60  # Keys. Each game leaves room in core for this many.


class GameError(UserError):
    """The program on the 1620 did not do what its driver must wait for."""


@cache
def shipped_program(source: str, patch: str | None = None) -> Program:
    def read(name: str) -> str:
        return (SOURCES / name).read_text(encoding="ascii")

    if patch is None:
        return assemble(read(source), name=source)
    return assemble(read(source), patch=read(patch), name=source, patch_name=patch)


class Game:
    """Between calls, the program on `machine` is waiting for the player to type."""

    patience = 2_000_000  # The instructions that a program may take over one answer.

    def __init__(self, machine: Machine, program: Program | None) -> None:
        self.machine = machine
        self.program = program

    @property
    def paper(self) -> str:
        """All that has been typed, by either side."""
        return self.machine.paper

    def type(self, keys: str) -> str:
        """Type an answer, and press RELEASE and START. Return what that put on the paper."""
        if not isinstance(keys, str):
            raise TypeError(f"keys are text, such as '5', not {keys!r}")
        if len(keys) > LONGEST_ANSWER:
            raise UserError(f"an answer may have {LONGEST_ANSWER} characters, not {len(keys)}")
        paper = Bookmark(self.machine.typewriter)
        self.machine.type(keys)
        self.machine.press_release()
        self._start("typewriter")
        return paper.new_text()

    def _load(self, deck: Sequence[str]) -> None:
        """Run a self-loading deck through the card reader, as far as the loader's halt."""
        self.machine.add_cards(deck)
        self.machine.press_load()
        self._start("halt")

    def _insert(self, digits: str) -> None:
        self.machine.press_reset()
        self.machine.press_insert()
        self.machine.type(digits)
        self.machine.press_release()

    def _start(self, expected: Reason) -> None:
        """Press START, and let the program run to the stop that must come next."""
        stop = self.machine.run(self.patience)
        if stop.reason == "limit":
            raise GameError(f"the program ran {self.patience:,} instructions without stopping")
        if stop.reason != expected:
            raise GameError(f"the game cannot go on: {stop}")
