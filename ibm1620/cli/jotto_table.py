"""JOTTO at the terminal: how to play, and help with counting. The 1620 sees none of the help."""

import re

from cards.text import upper
from ibm1620.cli.table import Table
from ibm1620.cli.terminal import Terminal
from ibm1620.word_file import read_words
from programs.drivers.jotto import Jotto

_RULES = """\
Think of a five-letter word. The 1620 hides one too, and you guess in turn.
The reply to a guess is how many letters it shares with the word, in any order,
each used once: if you hid EERIE, LEVEE gets 3. The first to get a 5 wins.
At the end it checks you: a wrong reply, or a word it does not know, loses."""

_COMMANDS = """\
  mine WORD    have your replies counted for you; the 1620 is not told
  know WORD    see whether the 1620 knows a word
  help, quit"""


def shared_letters(guess: str, word: str) -> list[str]:
    """The letters of a guess that can be matched, one for one, in a word."""
    return [
        letter
        for place, letter in enumerate(guess)
        if guess[:place].count(letter) < word.count(letter)
    ]


class JottoTable(Table):
    """No command has five letters, so none can be mistaken for a guess."""

    help = f"{_RULES}\n{_COMMANDS}"

    def __init__(
        self, terminal: Terminal, seed: str | None, words: str | None, strategy: str
    ) -> None:
        self.words = read_words(words)
        super().__init__(terminal, Jotto(self.words, seed=seed, strategy=strategy))
        self.commands |= {"mine": self.keep_word, "know": self.look_up}
        self.own_word = self._last_guess = ""
        terminal.notice(self.help)

    def keep_word(self, text: str) -> None:
        word = _five_letters("mine", text)
        if word not in self.words:
            self.terminal.notice(f"The 1620 does not know {word}, so hiding it would lose.")
            return
        self.own_word = word
        self.terminal.notice(f"Your replies will be counted against {word} for this game.")
        self._count_letters()

    def look_up(self, text: str) -> None:
        word = _five_letters("know", text)
        self.terminal.notice(
            f"The 1620 {'knows' if word in self.words else 'does not know'} {word}."
        )

    def show_paper(self) -> None:
        """The count goes just above the line that asks for it."""
        before, newline, prompt = self.take_paper().rpartition("\n")
        self.terminal.paper(before)
        if "I HAVE HIDDEN" in before:
            self.own_word = ""
        if newline:
            self._count_letters()
        self.terminal.paper(newline + prompt)

    def answer(self, keys: str) -> None:
        guessing = self.game.paper.endswith("\nYOUR GUESS ")
        if guessing and re.fullmatch("[A-Za-z]{5}", keys) and self._is_news(upper(keys)):
            self.terminal.notice(
                f"The 1620 does not know {upper(keys)}, so that guess would lose at the audit.\n"
                "Try another, or type it again to play it anyway."
            )
        else:
            super().answer(keys)

    def _is_news(self, guess: str) -> bool:
        """Whether a guess is outside the vocabulary, and the player has not just been told so."""
        warned, self._last_guess = self._last_guess == guess, guess
        return guess not in self.words and not warned

    def _count_letters(self) -> None:
        paper = self.game.paper
        if self.own_word and paper.endswith("\nHOW MANY IN COMMON "):
            guess = paper.rpartition("\nMY GUESS IS ")[2][:5]
            letters = shared_letters(guess, self.own_word)
            shared = " ".join(letters) or "no letters"
            self.terminal.notice(
                f"  {guess} and your {self.own_word} share {shared}: reply {len(letters)}"
            )


def _five_letters(command: str, text: str) -> str:
    if not re.fullmatch("[A-Za-z]{5}", text):
        raise ValueError(f"{command} needs a word of five letters, as in: {command} apple")
    return upper(text)
