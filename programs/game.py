"""What every game's driver does: assemble the program, load it, and work the console's keys."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Final, TypeAlias

from assembler import assemble
from assembler.keeping import kept
from assembler.program import Program
from cards.errors import MediaError, UserError
from cards.text import decode_text
from simulator.log import Bookmark
from simulator.machine import Machine
from simulator.snapshot import Snapshot
from simulator.stops import Reason, Stop

SOURCES: Final = Path(__file__).parent
GAMES: Final = ("ttt", "fortyfour", "jotto")  # Each has its NAME.sps in SOURCES.
LONGEST_ANSWER: Final = 60  # Every game leaves room in core for this many keys.
_LONGEST_OUTPUT: Final = 100_000  # Characters that one answer may type, punch or print.
_STARTS_KEPT: Final = 50
_SLICE: Final = 1_000_000_000  # Microseconds of 1620 time between looks at the output.

FileName: TypeAlias = str | os.PathLike[str]


class GameError(UserError):
    """The game cannot go on: for example, its program stopped unexpectedly or ran too long."""


def shipped_text(name: str) -> str:
    """The text of one of the games' source files or patches."""
    return (SOURCES / name).read_text(encoding="ascii")


@cache
def shipped_program(source: str, patch: str | None = None) -> Program:
    """Assemble one of the games' source files, with an optional patch. The result is cached."""
    text, patch_text = shipped_text(source), patch and shipped_text(patch)

    def make() -> Program:
        program = assemble(text, patch=patch_text, name=source, patch_name=patch or "<patch>")
        if patch is None:  # The only patch makes a version that loads from tape.
            program.deck()  # A program remembers its deck, so that is kept too.
        return program

    return kept(Path(patch or source).stem, f"{text}{patch_text}", make)


def read_file(path: FileName) -> bytes:
    """The bytes of a user's file. Raise `MediaError` if it cannot be read."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise MediaError(os.fspath(path), f"it cannot be read ({error.strerror})") from None


def program_to_play(
    changed: Program | FileName | None, source: str, patch: str | None = None
) -> Program:
    """A user's changed program or source file, or else the shipped `source`.

    The shipped `patch` is applied to either source.
    """
    if changed is None:
        return shipped_program(source, patch)
    if isinstance(changed, Program):
        return changed
    name = os.fspath(changed)
    text = decode_text(read_file(changed), name)
    if patch is None:
        return assemble(text, name=name)
    return assemble(text, patch=shipped_text(patch), name=name, patch_name=patch)


def machine_for(program: Program, least_memory: int = 20_000) -> Machine:
    """A new machine of the model that a program needs, with enough core."""
    return Machine(model=program.model, memory=max(program.memory, least_memory))


class Game:
    """A game running on a simulated 1620. Each game's driver is a subclass.

    Between calls, the program on `machine` is waiting for the player to type.
    """

    instruction_limit = 2_000_000  # The most instructions that one answer may take.

    def __init__(self, machine: Machine, program: Program | None) -> None:
        self.machine = machine
        self.program = program
        self._starts: list[Snapshot] = []

    def __repr__(self) -> str:
        last_line = self.paper.rstrip().rpartition("\n")[2].strip()
        return f"<{type(self).__name__}: its paper ends {last_line!r}>"

    def _repr_html_(self) -> str:
        from cards import markup

        return markup.paper(self.paper, most_lines=12)

    @property
    def paper(self) -> str:
        """Everything that the player and the program have typed."""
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
        self._run_until("typewriter")
        return paper.new_text()

    def earlier_starts(self) -> list[Snapshot]:
        """The machine as it was at each of the latest presses of START, for a debugger."""
        while self._starts and self._starts[-1].steps >= self.machine.steps:
            self._starts.pop()  # The machine has been taken back since.
        return self._starts

    def address_of(self, label: str) -> int:
        """The address of a label in the program. Raise `MediaError` if it has no such label."""
        assert self.program
        if label not in self.program.symbols:
            cause = f"it has no label {label}, to which the operator must branch"
            raise MediaError(self.program.name, cause)
        return self.program.as_loaded.symbols[label]

    def _load(self, deck: Sequence[str]) -> None:
        """Run a self-loading deck through the card reader, as far as the loader's halt."""
        self.machine.add_cards(deck)
        self.machine.press_load()
        self._run_until("halt")

    def _insert_instruction(self, digits: str) -> None:
        self.machine.press_reset()
        self.machine.press_insert()
        self.machine.type(digits)
        self.machine.press_release()

    def _run_until(self, expected: Reason) -> None:
        """Press START and run. Raise `GameError` unless it stops for the expected reason."""
        self._starts = [*self.earlier_starts()[-_STARTS_KEPT:], self.machine.snapshot()]
        stop = self._run()
        if stop.reason == expected:
            return
        cause = f"the game cannot go on: {stop}"
        if stop.reason == "limit":
            cause = f"the program ran {self.instruction_limit:,} instructions without stopping"
        elif stop.reason == "typewriter":
            cause += ". It should have halted first"
        raise self._error_at(stop, cause)

    def _run(self) -> Stop:
        """Run to the next stop or the limit. A loop that writes is slow, so it is ended sooner."""
        machine, last_step = self.machine, self.machine.steps + self.instruction_limit
        written_before = None
        while True:
            stop = machine.run(last_step - machine.steps, microseconds=_SLICE)
            if stop.reason != "limit" or machine.steps >= last_step:
                return stop
            written = machine.typewriter.log.size + sum(d.log.size for d in machine.devices.outputs)
            written_before = written if written_before is None else written_before
            if abs(written - written_before) > _LONGEST_OUTPUT:  # A full log drops its older half.
                cause = f"the program wrote over {_LONGEST_OUTPUT:,} characters without stopping"
                raise self._error_at(stop, cause)

    def _error_at(self, stop: Stop, cause: str) -> GameError:
        statement = self.program.statement_at(stop.address) if self.program else None
        return GameError(
            f"{statement.file}, line {statement.line}: {cause}" if statement else cause
        )
