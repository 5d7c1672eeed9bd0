"""The oracle: the Python port that says what the SPS program should do. A user may change it."""

import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from types import ModuleType
from typing import Final

from cards.errors import MediaError, UserError
from programs.game import FileName, read_file
from programs.ttt import port
from programs.ttt.lab import analysis

# What the laboratory uses: of the module, and of one of its games.
_NAMES: Final = "TicTacToe Lesson Verdict CAPACITY reply choices mistakes_taught_by"
_NAMES_IN_GAME: Final = "type copy paper punched plays generator_state"


@dataclass(frozen=True)
class Oracle:
    """The shipped port, or a changed one. It holds the file's text, so any process can run it."""

    name: str = "the shipped port"
    code: bytes | None = field(default=None, repr=False)

    @property
    def is_changed(self) -> bool:
        """Whether it comes from a user's file."""
        return self.code is not None

    @property
    def module(self) -> ModuleType:
        """The port, imported."""
        return port if self.code is None else _imported(self.name, self.code)

    def new_game(self, lessons: Iterable[str] = ()) -> port.TicTacToe:
        """A freshly started game on the port, which has been fed these cards."""
        game: port.TicTacToe = self.module.TicTacToe(lessons)
        return game

    def ways_to_win(self, lessons: Iterable[str] = ()) -> list[port.Plays]:
        """The games that the person can still win, by the port's rules, after these cards."""
        if not self.is_changed:
            return analysis.ways_to_win(analysis.mistakes_of(lessons))
        with self.reporting_errors():
            rules = self.module
            mistakes = rules.mistakes_taught_by([rules.Lesson.from_card(card) for card in lessons])
            games = analysis.games(mistakes, rules=rules)
            return [plays for plays, verdict in games if verdict is rules.Verdict.LOST]

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """Turn an exception that a changed port causes into a `MediaError` that names its line."""
        try:
            yield
        except (Exception, SystemExit) as error:
            if isinstance(error, UserError) or not self.is_changed:
                raise
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == self.name]
            cause = f"{type(error).__name__}: {error}".removesuffix(": ")
            if isinstance(error, SyntaxError) and error.filename == self.name:
                lines, cause = [error.lineno], f"{type(error).__name__}: {error.msg}"
            if not lines:
                cause = f"it cannot be used as the shipped port is ({cause})"
            raise MediaError(self.name, cause, f"line {lines[-1]}" if lines else "") from None


SHIPPED: Final = Oracle()


def read_oracle(path: FileName | None) -> Oracle:
    """Import a changed port, and check that it has every name needed. None is the shipped port."""
    if path is None:
        return SHIPPED
    oracle = Oracle(os.fspath(path), read_file(path))
    with oracle.reporting_errors():
        missing = [name for name in _NAMES.split() if not hasattr(oracle.module, name)]
        if not missing:
            game = oracle.new_game()
            missing = [f"TicTacToe.{n}" for n in _NAMES_IN_GAME.split() if not hasattr(game, n)]
    if missing:
        advice = "Start from the port.py that ibm1620 ttt copy writes"
        raise MediaError(oracle.name, f"it does not define {', '.join(missing)}. {advice}")
    return oracle


@lru_cache(maxsize=4)
def _imported(name: str, code: bytes) -> ModuleType:
    module = ModuleType("changed_ttt_port")
    module.__file__ = name
    sys.modules[module.__name__] = module  # A dataclass looks for its module there.
    exec(compile(code, name, "exec"), vars(module))
    return module
