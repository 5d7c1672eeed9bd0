"""JOTTO at the terminal: how to play, and the coach's commands."""

from collections.abc import Sequence

from assembler.program import Program
from ibm1620.cli.games.screen import GameScreen
from ibm1620.cli.terminal import Terminal
from ibm1620.games.word_file import read_vocabulary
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
    """The screen of JOTTO. No command has five letters, so none can be mistaken for a guess."""

    help = f"{_RULES}\n{_COMMANDS}"

    def __init__(
        self,
        terminal: Terminal,
        seed: str | None,
        words: str | None,
        add_words: Sequence[str],
        strategy: str,
        program: Program | None = None,
    ) -> None:
        vocabulary = read_vocabulary(words, add_words, terminal.notice)
        self.coach = Coach(Jotto(vocabulary, seed=seed, strategy=strategy, program=program))
        super().__init__(terminal, self.coach.game)
        self.commands |= {"mine": self.remember_word, "know": self.look_up}
        terminal.notice(self.help)

    def remember_word(self, text: str) -> None:
        """Tell the coach the player's hidden word, so that it can work out the replies."""
        self.terminal.notice(self.coach.remember_word(text))
        self.show_aid()

    def look_up(self, text: str) -> None:
        """Say whether the 1620 knows a word."""
        self.terminal.notice(self.coach.look_up(text))

    def answer(self, keys: str) -> None:
        """Type a line on the 1620, unless the coach warns against it."""
        if warning := self.coach.type(keys):
            self.terminal.notice(warning)

    def show_aid(self) -> None:
        """Show the coach's hint, if a reply is asked for and it has one."""
        if hint := self.coach.reply_hint():
            self.terminal.notice(f"  {hint}")
