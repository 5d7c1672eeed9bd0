"""Has a JOTTO program guess a list of hidden words: in batch, or against a referee.

In batch the program is told each word, and is trusted not to look. The referee tells it only the
replies, as a person would, and holds it to the rules.
"""

import random
import re
from collections.abc import Iterator, Sequence

from assembler.program import Program
from cards.errors import UserError
from programs.jotto.driver import Jotto, JottoBatch
from programs.jotto.port import LAST_MOVE, common


class Foul(Exception):
    """A program has broken a rule, or has stopped. The message says where and how."""


class _LuckyGuess(Exception):
    """The referee has hit the program's word, which ends the game too soon to score it."""


def play_in_batch(
    program: Program, strategy: str, words: list[str], seed: int, hidden: Sequence[str]
) -> Iterator[int | Foul | None]:
    """Yield the number of guesses for each hidden word, or None if it is not found."""
    return map(JottoBatch(words, seed=seed, strategy=strategy, program=program).guesses, hidden)


def play_refereed(
    program: Program, strategy: str, words: list[str], seed: int, hidden: Sequence[str]
) -> Iterator[int | Foul | None]:
    """Yield as `play_in_batch` does, but end with a `Foul` if there is one."""
    place = "at the start"
    try:
        referee = _Referee(Jotto(words, seed=seed, strategy=strategy, program=program), seed)
        for number, secret in enumerate(hidden, 1):
            place = f"in game {number}, whose secret was {secret}"
            yield referee.score(secret)
    except (Foul, UserError) as error:
        yield Foul(f"{place}: {error}")


class _Referee:
    """Plays the person's side. It makes one guess all through a game, so as not to end it."""

    def __init__(self, game: Jotto, seed: int) -> None:
        self._game, self._words = game, frozenset(game.words)
        self._chance = random.Random(f"referee {seed}")
        self._typed = game.paper

    def score(self, secret: str) -> int | None:
        """Play one game. Return the move in which the program found the word, or None."""
        machine, typed = self._game.machine, self._typed
        start, first = machine.snapshot(), self._chance.choice(self._game.words)
        try:
            return self._play(secret, first)
        except _LuckyGuess:  # Going back leaves the program no memory of that game.
            machine.restore(start)
            self._typed = typed
        other = next((word for word in self._game.words if common(word, first) < 5), first)
        try:
            return self._play(secret, other)
        except _LuckyGuess:
            raise Foul(f"it hid both {first} and {other}, whichever was guessed") from None

    def _play(self, secret: str, own_guess: str) -> int | None:
        self._answer("YOU FIRST (Y/N)", "N")
        move, reply, its_replies = 0, 0, list[int]()
        while reply < 5 and 5 not in its_replies and move < LAST_MOVE:
            move += 1
            guess = self._word_after("MY GUESS IS", f"guess in move {move}")
            reply = common(guess, secret)
            self._answer("HOW MANY IN COMMON", str(reply))
            self._answer("YOUR GUESS", own_guess)
            its_replies.append(int(self._one_of(r"IN COMMON (\d+)", f"reply in move {move}")))
        its_word = self._word_after("MY WORD WAS", "hidden word")
        for number, its_reply in enumerate(its_replies, 1):
            if its_reply != (right := common(own_guess, its_word)):
                raise Foul(
                    f"in move {number} it replied {its_reply} to {own_guess}, "
                    f"but its word {its_word} has {right} in common"
                )
        self._answer("YOUR WORD", secret)
        winner = "I WIN" if reply == 5 else "YOU WIN"
        due = "A DRAW" if (reply == 5) == (5 in its_replies) else winner
        if (claimed := self._one_of("(I WIN|YOU WIN|A DRAW)", "result")) != due:
            raise Foul(f"it typed {claimed}, and by the rules that is {due}")
        if 5 in its_replies and reply < 5:
            raise _LuckyGuess
        return move if reply == 5 else None

    def _answer(self, question: str, keys: str) -> None:
        """Type the answer to a question, provided that it is the one that is being asked."""
        if (asked := self._typed.rpartition("\n")[2].strip()) != question:
            raise Foul(f"it asked {asked!r} when it should have asked {question!r}")
        self._typed = self._game.type(keys).removeprefix(keys)

    def _one_of(self, pattern: str, what: str) -> str:
        found: list[str] = re.findall(pattern, self._typed)
        if len(found) != 1:
            raise Foul(f"it typed {'more than one' if found else 'no'} {what}")
        return found[0]

    def _word_after(self, words: str, what: str) -> str:
        if (word := self._one_of(rf"{words} ([^.\n]*)", what).strip()) not in self._words:
            raise Foul(f"its {what}, {word!r}, is not in the vocabulary")
        return word
