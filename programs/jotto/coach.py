"""Help with counting and spelling, for a person who plays JOTTO. The 1620 sees none of it."""

import re

from cards.errors import UserError
from programs.jotto.driver import Jotto

_WORD = re.compile("[A-Za-z]{5}")
_GUESS_AND_REPLY = re.compile(r"MY GUESS IS (\w{5}).*?^HOW MANY IN COMMON ([0-5])$", re.S | re.M)


def shared_letters(guess: str, word: str) -> list[str]:
    """The letters of a guess that can be matched, one for one, in a word."""
    return [
        letter
        for place, letter in enumerate(guess)
        if guess[:place].count(letter) < word.count(letter)
    ]


class Coach:
    """A helper for the JOTTO player. Each method returns a message to show, or "" for none."""

    def __init__(self, game: Jotto) -> None:
        self.game = game
        self.own_word = self._last_guess = ""

    def remember_word(self, text: str) -> str:
        """Remember the player's hidden word until this game ends."""
        word = _five_letters("mine", text)
        if word not in self.game.words:
            return f"The 1620 does not know {word}, so hiding it would lose."
        self.own_word = word
        return f"Your replies will be counted against {word} for this game."

    def look_up(self, text: str) -> str:
        """Say whether a word is in the 1620's vocabulary."""
        word = _five_letters("know", text)
        return f"The 1620 {'knows' if word in self.game.words else 'does not know'} {word}."

    def type(self, keys: str) -> str:
        """Type an answer on the 1620, or return a warning if it is a guess outside the vocabulary.

        Such a guess loses the game, so it is typed only when it is given twice in a row.
        """
        if self.game.paper.endswith("\nYOUR GUESS ") and _WORD.fullmatch(keys):
            guess = keys.upper()
            warned, self._last_guess = self._last_guess == guess, guess
            if guess not in self.game.words and not warned:
                return (
                    f"The 1620 does not know {guess}, so that guess would lose at the "
                    "audit.\nTry another, or type it again to play it anyway."
                )
        if "I HAVE HIDDEN" in self.game.type(keys):
            self.own_word = ""
        return ""

    def doubt_last_word(self, keys: str) -> str:
        """Say why it would lose to show this word at the end of a game, if it is asked for."""
        paper, word = self.game.paper, keys.upper()
        if not (paper.endswith("\nYOUR WORD ") and _WORD.fullmatch(keys)):
            return ""
        if word not in self.game.words:
            return f"The 1620 does not know {word}, so that would lose."
        for guess, reply in _GUESS_AND_REPLY.findall(paper.rpartition("I HAVE HIDDEN")[2]):
            if len(shared_letters(guess, word)) != int(reply):
                return f"{word} does not fit your reply of {reply} to {guess}, so that would lose."
        return ""

    def is_unknown(self, text: str) -> bool:
        """Whether this is a word of five letters that the vocabulary lacks."""
        return bool(_WORD.fullmatch(text)) and text.upper() not in self.game.words

    def reply_hint(self) -> str:
        """Say what to reply to the 1620's guess, if it is asking and the player's word is known."""
        paper = self.game.paper
        if not (self.own_word and paper.endswith("\nHOW MANY IN COMMON ")):
            return ""
        guess = paper.rpartition("\nMY GUESS IS ")[2][:5]
        letters = shared_letters(guess, self.own_word)
        shared = " ".join(letters) or "no letters"
        return f"{guess} and your {self.own_word} share {shared}: reply {len(letters)}"


def _five_letters(command: str, text: str) -> str:
    if not _WORD.fullmatch(text):
        raise UserError(f"{command} needs a word of five letters, as in: {command} apple")
    return text.upper()
