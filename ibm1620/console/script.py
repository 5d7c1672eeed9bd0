"""A script: the operator's actions, one to a line."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from cards.errors import MediaError, UserError
from ibm1620.console.commands import Commands


class Script:
    """Actions that are still to be done. A wrong line is refused before any has been done."""

    def __init__(self, lines: Iterable[str], name: str, commands: Commands) -> None:
        self._name, self._line_number = name, 0
        #: Each action's line, with its number.
        self.actions = deque(
            (number, line)
            for number, line in enumerate(lines, 1)
            if line.strip() and not line.lstrip().startswith("#")
        )
        for number, line in self.actions:
            self._line_number = number
            with self.placing_errors():
                commands.parse(line)

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        if not self.actions:
            raise StopIteration
        self._line_number, line = self.actions.popleft()
        return line

    @contextmanager
    def placing_errors(self) -> Iterator[None]:
        """Give an error in this block the place of the line that was last taken."""
        try:
            yield
        except UserError as error:
            placed = MediaError(self._name, str(error), f"line {self._line_number}")
            raise placed.with_remedy(error.remedy) from None
