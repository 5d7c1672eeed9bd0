"""The oracle: the Python port that says what the SPS program should do. A user may change it."""

import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from types import ModuleType
from typing import Any, Final, NamedTuple, TypeVar

from cards.errors import MediaError, UserError
from programs.game import FileName, read_file
from programs.ttt.lab.rules import SHIPPED_RULES, Rules
from programs.workers import Job

T = TypeVar("T")

# What the laboratory uses: of the module, and of one of its games.
_NAMES: Final = "TicTacToe Lesson Verdict CAPACITY reply choices mistakes_taught_by"
_NAMES_IN_GAME: Final = "type copy paper punched plays generator_state"


class Oracle(NamedTuple):
    """The file of a changed port; without one, the shipped port. Only a worker runs the file."""

    name: str = ""
    code: bytes = b""

    def job(self, function: Callable[..., Iterable[T]], *arguments: Any) -> Job[T]:
        """A job that calls `function` with this port's `Rules`, and then these arguments."""
        return Job(partial(_call_with_rules, self, function, arguments), self.name)


def read_oracle(path: FileName | None) -> Oracle:
    """Read a changed port, without running it. None is the shipped port."""
    return Oracle() if path is None else Oracle(os.fspath(path), read_file(path))


def _call_with_rules(
    oracle: Oracle, function: Callable[..., Iterable[T]], arguments: tuple[Any, ...]
) -> Iterator[T]:
    if not oracle.name:
        yield from function(SHIPPED_RULES, *arguments)
        return
    with _report_errors(oracle.name):
        yield from function(_import_port(oracle), *arguments)


@contextmanager
def _report_errors(name: str) -> Iterator[None]:
    """Turn an exception that a changed port causes into a `MediaError` that names its line."""
    try:
        yield
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == name]
        if isinstance(error, UserError) and not lines:
            raise
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
        if isinstance(error, SyntaxError) and error.filename == name:
            lines, cause = [error.lineno], f"{type(error).__name__}: {error.msg}"
        if not lines:
            cause = f"it cannot be used as the shipped port is ({cause})"
        raise MediaError(name, cause, f"line {lines[-1]}" if lines else "") from None


@lru_cache(maxsize=1)
def _import_port(oracle: Oracle) -> Rules:
    """Run a changed port's file, and check that it has every name that is needed."""
    module = ModuleType("changed_ttt_port")
    module.__file__ = oracle.name
    sys.modules[module.__name__] = module  # A dataclass looks for its module there.
    exec(compile(oracle.code, oracle.name, "exec"), vars(module))
    missing = [name for name in _NAMES.split() if not hasattr(module, name)]
    if not missing:
        game = module.TicTacToe(())
        missing = [f"TicTacToe.{n}" for n in _NAMES_IN_GAME.split() if not hasattr(game, n)]
    if missing:
        advice = "Start from the port.py that ibm1620 ttt copy writes"
        raise MediaError(oracle.name, f"it does not define {', '.join(missing)}. {advice}")
    return Rules(module, oracle.name)
