"""A script: the operator's actions, one to a line."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from cards.errors import MediaError, UserError
from ibm1620.console.commands import Commands


class Script:
    """Actions that are still to be done. A wrong line is refused before any has been done."""

    def __init__(self, lines: Iterable[str], name: str, commands: Commands) -> None:
        self._name, self._commands = name, commands
        self._actions = deque(
            (number, line)
            for number, line in enumerate(lines, 1)
            if line.strip() and not line.lstrip().startswith("#")
        )
        self.files_read: list[str] = []
        for number, line in self._actions:
            with self._errors_at(number):
                command, argument = commands.parse(line)
            if file_name := commands.files.file_read_by(command.name, argument):
                self.files_read.append(file_name)

    @property
    def is_used_up(self) -> bool:
        """Whether every action has been done."""
        return not self._actions

    def do_next(self) -> tuple[str, str]:
        """Do the next action. Return its line, and its reply."""
        number, line = self._actions.popleft()
        with self._errors_at(number):
            return line, self._commands.execute(line)

    @contextmanager
    def _errors_at(self, line_number: int) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            raise MediaError(self._name, str(error), f"line {line_number}") from None
