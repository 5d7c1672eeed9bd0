"""Recomputes the opening book in jotto.sps and book.txt: python -m tools.jotto.book

The book holds the guesses that do better than the program's own search would, and every guess
on the way to those. docs/jotto.md describes the method. The result is always the same.
"""

import heapq
import re
import sys
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

from programs.game import SOURCES
from programs.jotto.port import BOOK_FILE, FULL_SEARCH, ONE, common, log4
from programs.jotto.vocabulary import shipped_words

Words: TypeAlias = tuple[str, ...]

OPENING = "CAPER"
SHORTLIST = 12  # So many guesses with the least estimates are played out.
BEAM = 3  # So many of those get a book of their own.
FIRST_CARD = 12800
COUNT_BITS = 12  # Enough to count 4,000 words. Five such counts fit in 64 bits.


class Plan(NamedTuple):
    """A book for some possible words, and the guesses that it takes to find each of them once."""

    guesses: int
    book: dict[str, str]  # From the replies so far to the next guess.


class Search:
    """The search for a book. A set of anagrams is one word here, with a weight."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        first: dict[str, str] = {}
        self.weight = Counter(first.setdefault("".join(sorted(w)), w) for w in sorted(vocabulary))
        self.words = tuple(self.weight)
        self.tallies = {word: self._tallies(word) for word in self.words}
        self.unaided, self.best_plan = cache(self._unaided), cache(self._best_plan)

    def plan(self, possible: Words, guess: str) -> Plan:
        """The best plan found that starts with this guess."""
        guesses, book = self._size(possible), {"": guess}
        for reply, part in split(possible, guess):
            rest = self.best_plan(part)
            guesses += rest.guesses
            book |= {f"{reply}{replies}": word for replies, word in rest.book.items()}
        return Plan(guesses, book)

    def _best_plan(self, possible: Words) -> Plan:
        """The plan found with the fewest guesses, and of those the one with the shortest book."""
        size = self._size(possible)
        plans = [Plan(self.unaided(possible), {})] if size <= FULL_SEARCH else []
        if len(possible) > 2:
            scores = self._scores(possible)
            shortlist = heapq.nsmallest(SHORTLIST, zip(scores, self.words, strict=True))
            played = sorted((self._play_out(possible, word), word) for _, word in shortlist)
            plans += [
                self.plan(possible, word)
                for _, word in played[:BEAM]
                if possible not in (part for _, part in split(possible, word))
            ]
        return min(plans, key=lambda plan: (plan.guesses, len(plan.book)))

    def _unaided(self, possible: Words) -> int:
        """The guesses that it takes with no book, always choosing the least estimate."""
        if len(possible) <= 2:
            return self._play_out(possible, max(possible, key=self.weight.__getitem__))
        scores = self._scores(possible)
        return self._play_out(possible, self.words[scores.index(min(scores))])

    def _play_out(self, possible: Words, guess: str) -> int:
        return self._size(possible) + sum(self.unaided(part) for _, part in split(possible, guess))

    def _size(self, possible: Words) -> int:
        return sum(self.weight[word] for word in possible)

    def _tallies(self, hidden: str) -> int:
        """One long number, with 64 bits for each guess, that counts this word under its reply.

        Adding such numbers counts the parts for every guess at once.
        """
        steps = [self.weight[hidden] << COUNT_BITS * reply for reply in range(5)] + [0]
        counts = array("Q", [steps[common(guess, hidden)] for guess in self.words])
        return int.from_bytes(counts, sys.byteorder)

    def _scores(self, possible: Words) -> list[int]:
        total = sum(self.tallies[word] for word in possible)
        return list(map(score, array("Q", total.to_bytes(8 * len(self.words), sys.byteorder))))


@lru_cache(maxsize=2**20)
def score(counts: int) -> int:
    """The program's score for a guess, given the sizes of its five parts in one number."""
    sizes = (counts >> COUNT_BITS * reply & 2**COUNT_BITS - 1 for reply in range(5))
    return sum(size * ((ONE + log4(size)) ** 2 // 10**4) for size in sizes)


def split(possible: Words, guess: str) -> list[tuple[int, Words]]:
    """Each reply below 5 that the guess can get, in order, with the words that give it."""
    parts: list[list[str]] = [[] for _ in range(6)]
    for word in possible:
        parts[common(guess, word)].append(word)
    return [(reply, tuple(part)) for reply, part in enumerate(parts[:5]) if part]


def statements(vocabulary: Sequence[str], book: dict[str, str]) -> Iterator[str]:
    """The SPS for a book, without card numbers."""
    codes = {letter: str(41 + n) for n, letter in enumerate("ABCDEFGHI.JKLMNOPQR..STUVWXYZ")}
    squares = sum(int("".join(codes[letter] for letter in word)) ** 2 for word in vocabulary)
    yield f"PROOF DC  24,{squares}"
    for replies, guess in sorted(book.items()):
        entry = f"DAC 7,{guess}{len(replies) + 1}{replies[-1:] or 0}"
        yield f"      {entry},,          AFTER {replies}" if replies else f"BOOK  {entry}"
    yield "FINIS DAC 7,XXXXX00"


def with_book(source: str, vocabulary: Sequence[str], book: dict[str, str]) -> str:
    """The program's source with this book in place of its own."""
    cards = (f"{n}{text}" for n, text in enumerate(statements(vocabulary, book), FIRST_CARD))
    return re.sub(r"(?s)\d{5}PROOF .*?\d{5}FINIS [^\n]*", "\n".join(cards), source)


def main() -> None:
    """Search, write the book for the program and its port, and print how well it plays."""
    vocabulary, path = shipped_words(), SOURCES / "jotto.sps"
    search = Search(vocabulary)
    guesses, book = search.plan(search.words, OPENING)
    path.write_text(with_book(path.read_text(), vocabulary, book))
    lines = (f"{guess} {replies}".rstrip() for replies, guess in sorted(book.items()))
    BOOK_FILE.write_text("".join(f"{line}\n" for line in lines))
    print(f"{len(book)} entries, {guesses} guesses, {guesses / len(vocabulary):.4f} a word")


if __name__ == "__main__":
    main()
