"""What came of one case on one program."""

from collections.abc import Sequence
from typing import NamedTuple


class Result(NamedTuple):
    """How one program did in one case."""

    program: str
    case: str
    #: "pass", "fail", "check", "limit", or "error" if the program could not be started.
    outcome: str
    problems: Sequence[str]
    #: Why and where the machine last stopped.
    stop: str = ""
    line: int | None = None
    instructions: int = 0
    microseconds: int = 0

    @property
    def passed(self) -> bool:
        """Whether the program did all that the case expects."""
        return self.outcome == "pass"

    @property
    def explanation(self) -> str:
        """What differed and where the machine stopped, in lines; nothing if the case passed."""
        stop = [f"last stop: {self.stop}"] if self.stop and not self.passed else []
        return "\n".join([*self.problems, *stop])


class Remark(NamedTuple):
    """Something that a teacher should know of a run, and that has not changed its result."""

    program: str
    case: str
    text: str
