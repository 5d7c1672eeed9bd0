"""JOTTO at the terminal: how to play, and the coach's commands."""

from ibm1620.cli.games.screen import GameScreen
from ibm1620.cli.terminal import Terminal
from ibm1620.storage.word_file import read_words
from programs.jotto.coach import Coach
from programs.jotto.driver import Jotto

_RULES = """\
Think of a five-letter word. The 1620 hides one too, and you guess in turn.
The reply to a guess is how many letters it shares with the word, in any order,
each used once: if you hid EERIE, LEVEE gets 3. The first to get a 5 wins.
At the end it checks you: a wrong reply, or a word it does not know, loses."""

_COMMANDS = """\
  mine WORD    have your replies counted for you; the 1620 is not told
  know WORD    see whether the 1620 knows a word
  help, quit"""


class JottoScreen(GameScreen):
    """No command has five letters, so none can be mistaken for a guess."""

    help = f"{_RULES}\n{_COMMANDS}"

    def __init__(
        self, terminal: Terminal, seed: str | None, words: str | None, strategy: str
    ) -> None:
        self.coach = Coach(Jotto(read_words(words), seed=seed, strategy=strategy))
        super().__init__(terminal, self.coach.game)
        self.commands |= {"mine": self.keep_word, "know": self.look_up}
        terminal.notice(self.help)

    def keep_word(self, text: str) -> None:
        self.terminal.notice(self.coach.keep(text))
        self._show_count()

    def look_up(self, text: str) -> None:
        self.terminal.notice(self.coach.look_up(text))

    def answer(self, keys: str) -> None:
        if warning := self.coach.type(keys):
            self.terminal.notice(warning)

    def show_paper(self) -> None:
        """The count goes just above the line that asks for it."""
        before, newline, prompt = self.paper.new_text().rpartition("\n")
        self.terminal.paper(before)
        if newline:
            self._show_count()
        self.terminal.paper(newline + prompt)

    def _show_count(self) -> None:
        if count := self.coach.count():
            self.terminal.notice(f"  {count}")
