"""The loop that all games share in the terminal: read a line, act on it, and show the paper."""

from collections.abc import Callable

from cards.errors import UserError
from ibm1620.cli.terminal import Terminal
from programs.game import Game, GameError
from simulator.cpu import COMPILED
from simulator.log import Bookmark


class GameScreen:
    """A game in the terminal. Each line is typed on the 1620, unless it is one of `commands`.

    A subclass adds its game's help, commands and pictures.
    """

    help = ""

    def __init__(self, terminal: Terminal, game: Game) -> None:
        self.terminal, self.game = terminal, game
        self.commands: dict[str, Callable[[str], None]] = {"help": self.show_help}
        self.paper = Bookmark(game.machine.typewriter, at_start=True)

    def play(self) -> None:
        """Play until the person quits, presses Ctrl-C or ends the input."""
        if not COMPILED:
            self.terminal.notice("The processor is interpreted, so the 1620 will think slowly.")
        self.show_paper()
        while (line := self._read()) is not None:
            word, _, argument = line.strip().partition(" ")
            if word.lower() in ("quit", "exit"):
                break
            try:
                if command := self.commands.get(word.lower()):
                    command(argument.strip())
                else:
                    self.answer(line.strip())
            except GameError:
                self.terminal.leave_line()
                raise
            except UserError as error:
                self.terminal.notice(f"{error}. Type help for help.")
            self.show_paper()
        self.terminal.paper("\n")

    def _read(self) -> str | None:
        try:
            return self.terminal.read_keys(self.complete)
        except KeyboardInterrupt:
            return None

    def complete(self, line: str) -> list[str]:
        """The words that Tab can complete this line with."""
        return [word for word in (*self.commands, "quit") if word.startswith(line)]

    def answer(self, keys: str) -> None:
        """Type a line that is not a command on the 1620."""
        self.game.type(keys)

    def show_help(self, _: str) -> None:
        """Show the game's help."""
        self.terminal.notice(self.help)

    def show_paper(self) -> None:
        """Show what has been typed since the paper was last shown."""
        self.show_text(self.paper.new_text())

    def show_text(self, text: str) -> None:
        """Show text from the paper, with the game's aid just above the last line, its prompt."""
        before, newline, prompt = text.rpartition("\n")
        self.terminal.paper(before)
        if newline:
            self.show_aid()
        self.terminal.paper(newline + prompt)

    def show_aid(self) -> None:
        """Show what helps the player to answer, such as a board. By default there is nothing."""
