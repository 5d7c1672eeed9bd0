"""JOTTO: each side hides a five-letter word, and a guess is told its letters in common.

>>> common("EERIE", "LEVEE")
3
>>> game = Jotto(["SNARK"], seed=1)
>>> game.type("N")
>>> game.paper.splitlines()[-2]
'MY GUESS IS SNARK. MOVES I EXPECT AFTER THIS 0'

docs/jotto.md has the rules. The dialogue, the random numbers and the arithmetic are defined here.
"""

import re
from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

from programs.jotto.vocabulary import shipped_words

T = TypeVar("T")
Dialogue: TypeAlias = Generator[None, str, T]  # It pauses at each question, and is sent the keys.

CAPACITY = 4000
LAST_MOVE = 20
SAMPLE, CANDIDATES, POSSIBLE_PAIRS, WIDER_PAIRS = 200, 60, 720, 30_000
FULL_SEARCH = 50  # With at most so many possible words, the book strategy tries every word.
BOOK_FILE = Path(__file__).with_name("book.txt")  # Each line is a guess, and the replies before it.
ONE = 2**14  # Estimates are in units of 1 / ONE.


class AnswerFormat(NamedTuple):
    """The pattern that an answer must match, and the advice that is typed when it does not."""

    pattern: str
    advice: str


SEED = AnswerFormat("[0-9]{1,9}", "TYPE 1 TO 9 DIGITS")
YES_OR_NO = AnswerFormat("Y|YES|N|NO", "TYPE Y OR N")
WORD = AnswerFormat("[A-Z]{5}", "TYPE FIVE LETTERS")
REPLY = AnswerFormat("[0-5]", "TYPE A DIGIT FROM 0 TO 5")


@cache
def recoded(word: str) -> frozenset[str]:
    """The letters of a word as a set, with repeats kept apart: EERIE has E, EE, EEE, R and I."""
    return frozenset(letter * word[:end].count(letter) for end, letter in enumerate(word, 1))


def common(one: str, other: str) -> int:
    """The number of letters that two words share, with repeats matched one for one."""
    return len(recoded(one) & recoded(other))


@cache
def log4(number: int) -> int:
    """The logarithm to base 4, in units of 1 / ONE. Each squaring gives one more binary place."""
    logarithm, rest = 0, number * 10**6
    for _ in range(ONE.bit_length()):
        logarithm *= 2
        while rest >= 4 * 10**6:
            logarithm, rest = logarithm + 1, rest // 4
        rest = rest**2 // 10**6
    return logarithm


def score(candidate: str, sample: Sequence[str], remaining: int, squared: bool = False) -> int:
    """Plum and Weinberg's estimate of the moves left after a guess, times ONE and the sample size.

    With `squared`, the moves are squared, so a large group of words with one reply costs more.
    """
    parts = Counter(common(candidate, word) for word in sample)
    base = ONE + log4(remaining) - log4(len(sample))
    moves = [(size, base + log4(size)) for reply, size in parts.items() if reply < 5]
    return sum(size * (each**2 // 10**4 if squared else each) for size, each in moves)


def prediction(total: int, size: int, squared: bool) -> int:
    """Convert a `score` to the nearest whole number of moves."""
    if squared:  # These are the squares of 1/2, 3/2, 5/2 and so on, in the units of the score.
        return next(n for n in count() if total < size * (6711 + 53687 * n * (n + 1) // 2))
    return (total + size * ONE // 2) // (size * ONE)


@cache
def opening_book() -> dict[str, str]:
    """Map the replies so far, such as "213", to the next guess."""
    return {line[6:]: line[:5] for line in BOOK_FILE.read_text("ascii").splitlines()}


def book_applies(words: Sequence[str]) -> bool:
    """Whether a vocabulary starts with the shipped words, in any order."""
    shipped = shipped_words()
    return sorted(words[: len(shipped)]) == sorted(shipped)


class Guesser:
    """The machine's way of guessing. Its first `remaining` words fit every reply so far."""

    def __init__(self, words: Iterable[str], seed: int, strategy: str) -> None:
        self.words, self.state, self.strategy = list(words), seed, strategy
        self.book = opening_book() if strategy == "book" and book_applies(self.words) else {}
        self.start_game()

    def start_game(self) -> None:
        """Forget the replies, so that every word is possible."""
        self.remaining, self.replies = len(self.words), ""

    def draw(self, choices: int) -> int:
        """Advance the random generator, and return a number from 0 to `choices` - 1."""
        self.state = (3141592621 * self.state + 2113248651) % 10**10
        return self.state * choices // 10**10

    def any_word(self) -> str:
        """Draw a word at random from the whole vocabulary."""
        return self.words[self.draw(len(self.words))]

    def sieve(self, guess: str, reply: int) -> None:
        """Keep as possible only the words that would give this reply to this guess."""
        kept = 0
        for place in range(self.remaining):
            if common(guess, self.words[place]) == reply:
                self._exchange(kept, place)
                kept += 1
        self.remaining = kept
        self.replies += str(reply)

    def guess(self) -> tuple[str, int | None]:
        """Choose a guess. Return it with the moves expected after it, or None for no estimate."""
        if not self.remaining:
            return self.any_word(), None
        if self.strategy == "sieve":
            return self.words[self.draw(self.remaining)], None
        sample, squared = self._sample(), self.strategy != "paper"
        scores = {
            word: score(word, sample, self.remaining, squared) for word in self._candidates(sample)
        }
        guess = min(sorted(scores) if self.strategy == "book" else scores, key=scores.__getitem__)
        return guess, prediction(scores[guess], len(sample), squared)

    def _sample(self) -> list[str]:
        size = min(SAMPLE, self.remaining)
        for place in range(size):
            self._exchange(place, place + self.draw(self.remaining - place))
        return self.words[:size]

    def _candidates(self, sample: list[str]) -> list[str]:
        if self.strategy == "paper":
            possible = sample[: POSSIBLE_PAIRS // len(sample)]
            return possible + [self.any_word() for _ in range(CANDIDATES - len(possible))]
        if self.replies in self.book:
            return [self.book[self.replies]]
        if self.remaining <= 2:
            return sample
        start = self.draw(len(self.words))
        if self.strategy == "book" and self.remaining <= FULL_SEARCH:
            return self.words
        return sample + (self.words[start:] + self.words[:start])[: WIDER_PAIRS // len(sample)]

    def _exchange(self, one: int, other: int) -> None:
        self.words[one], self.words[other] = self.words[other], self.words[one]


class Jotto:
    """The JOTTO program in Python. If `seed` is given, it is typed as the first answer."""

    def __init__(
        self,
        words: Sequence[str],
        *,
        seed: int | None = None,
        strategy: str = "paper",
        batch: bool = False,
    ) -> None:
        if not 0 < len(words) <= CAPACITY:
            raise ValueError(f"the vocabulary must have 1 to {CAPACITY} words, not {len(words)}")
        self.paper = ""
        self.guesser = Guesser(words, 0, strategy)
        self._dialogue = self._session(batch)
        next(self._dialogue)
        if seed is not None:
            self.type(str(seed))

    def type(self, keys: str) -> None:
        """Act as if the person typed `keys`, then pressed RELEASE and START."""
        self._dialogue.send(keys.upper())

    def _say(self, *lines: str) -> None:
        self.paper += "".join(f"\n{line}" for line in lines)

    def _ask(self, question: str, answer: AnswerFormat) -> Dialogue[str]:
        while True:
            self._say(f"{question} ")
            keys = yield
            self.paper += keys
            if re.fullmatch(answer.pattern, keys):
                return keys
            self._say(answer.advice)

    def _session(self, batch: bool) -> Dialogue[None]:
        self._say(f"JOTTO. WORDS KNOWN {len(self.guesser.words)}")
        self.guesser.state = int((yield from self._ask("SEED", SEED)))
        while True:
            self.guesser.start_game()
            self._say("")
            yield from self._batch_game() if batch else self._game()

    def _game(self) -> Dialogue[None]:
        hidden = self.guesser.any_word()
        self._say("I HAVE HIDDEN A WORD. HIDE YOURS.")
        person_opens = (yield from self._ask("YOU FIRST (Y/N)", YES_OR_NO)).startswith("Y")
        guesses: list[str] = []
        replies: list[tuple[str, int]] = []
        for move in range(1, LAST_MOVE + 1):
            self._say("", f"MOVE {move}")
            if person_opens:
                guesses.append((yield from self._persons_turn(hidden)))
            replies.append((yield from self._machines_turn()))
            if not person_opens:
                guesses.append((yield from self._persons_turn(hidden)))
            person_found, machine_found = common(guesses[-1], hidden) == 5, replies[-1][1] == 5
            if person_found or machine_found:
                break
        self._say("", f"GAME OVER. MY WORD WAS {hidden}")
        word = yield from self._ask("YOUR WORD", WORD)
        if breach := self._audit(word, guesses, replies):
            self._say(breach, "I WIN")
        else:
            winner = "YOU WIN" if person_found else "I WIN"
            result = "A DRAW" if person_found == machine_found else winner
            self._say("THE AUDIT FINDS NOTHING WRONG", result)

    def _batch_game(self) -> Dialogue[None]:
        word = yield from self._ask("YOUR WORD", WORD)
        for move in range(1, LAST_MOVE + 1):
            self._say("", f"MOVE {move}")
            guess = self._guess()
            reply = common(guess, word)
            self._say(f"HOW MANY IN COMMON {reply}")
            self._sieve(guess, reply)
            if reply == 5:
                self._say(f"FOUND IN MOVE {move}")
                return
        self._say(f"NOT FOUND BY MOVE {LAST_MOVE}")

    def _persons_turn(self, hidden: str) -> Dialogue[str]:
        guess = yield from self._ask("YOUR GUESS", WORD)
        self.paper += f"   IN COMMON {common(guess, hidden)}"
        return guess

    def _machines_turn(self) -> Dialogue[tuple[str, int]]:
        guess = self._guess()
        reply = int((yield from self._ask("HOW MANY IN COMMON", REPLY)))
        self._sieve(guess, reply)
        return guess, reply

    def _guess(self) -> str:
        guess, moves = self.guesser.guess()
        self._say(f"MY GUESS IS {guess}")
        if moves is not None:
            self.paper += f". MOVES I EXPECT AFTER THIS {moves}"
        return guess

    def _sieve(self, guess: str, reply: int) -> None:
        self.guesser.sieve(guess, reply)
        left = self.guesser.remaining
        self._say(f"POSSIBLE WORDS LEFT {left}" if left else "YOUR REPLIES ARE FISHY")

    def _audit(self, word: str, guesses: list[str], replies: list[tuple[str, int]]) -> str | None:
        """The message for the first rule that the person broke, or None if they broke none."""
        if word not in self.guesser.words:
            return f"YOUR WORD {word} IS NOT IN THE VOCABULARY"
        for move, guess in enumerate(guesses, 1):
            if guess not in self.guesser.words:
                return f"IN MOVE {move} YOUR GUESS {guess} IS NOT IN THE VOCABULARY"
        for move, (guess, reply) in enumerate(replies, 1):
            if reply != (right := common(guess, word)):
                return f"IN MOVE {move} YOUR REPLY TO {guess} WAS {reply} BUT SHOULD BE {right}"
        return None
