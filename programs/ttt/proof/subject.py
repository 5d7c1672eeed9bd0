"""The program that is checked, and a driver for it that can start again and keeps a profile."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from typing import Final, NamedTuple

from assembler import assemble
from assembler.diagnostics import AssemblyError
from assembler.program import Program
from cards.code import VALUE
from programs.game import Game, shipped_text
from programs.ttt.driver import TAPE_PATCH, TicTacToe, ttt_program
from programs.ttt.proof.series import NEW_GAME, Cards, Step
from simulator.isa import TABLES_END
from simulator.log import Bookmark
from simulator.snapshot import Snapshot

# The library's own program survives in two copies. These are the SHA-256 of core above the tables,
# once each has loaded.
_SOUND_COPY: Final = "108b04619c7cb214ae356c1111827e39685b2d5475f1dc8e83806704e5d0a464"
_DAMAGED_COPY: Final = "dbe5e565827ee2846974bbb2115c32d4b52f255684828b400cc21a6ed7c94f24"


class Subject(NamedTuple):
    """A program to check."""

    program: Program | Cards  # Assembled, or an object deck.
    on_tape: Program | str  # Its paper tape version; or else, why it has none.


def subject_of(program: Program | Sequence[str], *, tape: bool = True) -> Subject:
    """A program or an object deck, with its tape version if it has one and `tape` is true."""
    if not isinstance(program, Program):
        return Subject(tuple(program), "an object deck has none")
    return Subject(program, _tape_version(program) if tape else "you asked to leave it out")


def _tape_version(program: Program) -> Program | str:
    """Apply the library's patch, if the source still has the statements that it replaces."""
    if program.recipe.get("patch"):
        return "the source has a patch of its own"
    replaced = _statements(ttt_program()) - _statements(ttt_program(tape=True))
    if missing := replaced - _statements(program):
        number, operation, operands = min(missing)
        return f"its patch replaces card {number:05}, which is no longer {operation} {operands}"
    patch = {"patch": shipped_text(TAPE_PATCH), "patch_name": TAPE_PATCH}
    try:
        return assemble(**{**program.recipe, **patch})
    except AssemblyError as error:
        return f"with its patch, {error.diagnostics[0].message}"


def _statements(program: Program) -> set[tuple[int | None, str, str]]:
    """The number, operation and first operand of each statement."""
    cards = (statement.card for statement in program.statements)
    return {(card.line.sequence, card.operation, card.operands.partition(",")[0]) for card in cards}


class ProfiledGame(TicTacToe):
    """A program that is loaded once, and can then be started afresh any number of times."""

    is_library: bool
    is_damaged_copy: bool

    def __init__(self, subject: Subject, tape: bool) -> None:
        program = subject.on_tape if tape else subject.program
        self._loaded: Snapshot | None = None
        if isinstance(program, Program):
            super().__init__(tape=tape, program=program)
        else:
            super().__init__(deck=program)
        assert self._loaded
        fingerprint = sha256(self._loaded.core[TABLES_END:]).hexdigest()
        self.is_library = fingerprint in (_SOUND_COPY, _DAMAGED_COPY)
        self.is_damaged_copy = fingerprint == _DAMAGED_COPY

    def _start(self, lessons: Iterable[str]) -> None:
        """Stay at the loader's halt, until `start_afresh`."""
        self._loaded = self.machine.snapshot()
        self.machine.watch.profiling = True

    def start_afresh(self, lessons: Iterable[str]) -> None:
        """Go back to the loader's halt, start the program, and feed it these cards."""
        assert self._loaded
        self.machine.restore(self._loaded)
        super()._start(lessons)

    def take(self, step: Step) -> None:
        """Type an answer, without following the game; or branch from the console."""
        if isinstance(step, str):
            Game.type(self, step)
        elif step == NEW_GAME:
            self.new_game()
        else:
            self.brainwash(step.cards)

    def bookmark(self, at_start: bool = False) -> Callable[[], tuple[str, list[str]]]:
        """Return a function that gives the text and the cards that are new each time."""
        paper = Bookmark(self.machine.typewriter, at_start=at_start)
        punch = Bookmark(self._punch, at_start=at_start)
        return lambda: (paper.new_text(), self._new_lessons(punch))

    def operation_at(self, address: int) -> int:
        """The op code of the instruction that is in core at an address."""
        tens, units = self.machine.core.read(address, 2)
        return (tens & VALUE) * 10 + (units & VALUE)
