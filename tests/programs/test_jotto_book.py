"""JOTTO's `book` strategy, and the tool that computes its opening book."""

import re
from functools import cache
from itertools import product

import pytest

from assembler import assemble
from programs.game import SOURCES
from programs.jotto import port
from programs.jotto.driver import Jotto, JottoBatch
from programs.jotto.vocabulary import shipped_words
from simulator.cpu import COMPILED
from tools.jotto.book import OPENING, Search, split, with_book

SOURCE = (SOURCES / "jotto.sps").read_text()
WORDS = shipped_words()
BOOK = port.opening_book()

compiled = pytest.mark.skipif(not COMPILED, reason="millions of instructions")


@cache
def possible_after(replies):
    """The shipped words that give these replies to the book's guesses."""
    if not replies:
        return tuple(WORDS)
    return dict(split(possible_after(replies[:-1]), BOOK[replies[:-1]])).get(int(replies[-1]), ())


def guesses_of_both(vocabulary, hidden):
    """Play on the 1620 and on the port, check that they agree, and return the guesses."""
    game = JottoBatch(vocabulary, seed=1620, strategy="book")
    model = port.Jotto(vocabulary, seed=1620, strategy="book", batch=True)
    for word in hidden:
        game.guesses(word)
        model.type(word)
    assert game.paper == model.paper
    return re.findall(r"MY GUESS IS (\w+)", game.paper)


def test_the_cards_of_the_book_are_as_the_tool_writes_them():
    assert BOOK[""] == OPENING
    assert set(BOOK.values()) <= set(WORDS)
    assert with_book(SOURCE, WORDS, BOOK) == SOURCE


def test_the_book_lasts_until_every_word_can_be_tried():
    ends = {replies + reply for replies in BOOK for reply in "01234"} - set(BOOK)
    assert max(len(possible_after(replies)) for replies in ends) <= port.FULL_SEARCH


@compiled
def test_the_program_follows_the_book_to_its_deepest_and_last_entries():
    deepest, last = max(BOOK, key=len), max(BOOK)
    guesses = guesses_of_both(WORDS, [possible_after(deepest)[0], possible_after(last)[0]])
    assert guesses[: len(deepest) + 1] == [BOOK[deepest[:n]] for n in range(len(deepest) + 1)]
    assert BOOK[last] in guesses


@compiled
@pytest.mark.parametrize(
    ("vocabulary", "applies"),
    [
        ([*reversed(WORDS), "SNARK"], True),
        (["SNARK", *WORDS], False),
        ([word for word in WORDS if word != OPENING], False),
    ],
    ids=["added after", "added before", "opening removed"],
)
def test_the_book_is_only_for_a_deck_that_starts_with_the_shipped_words(vocabulary, applies):
    assert port.book_applies(vocabulary) == applies
    assert (guesses_of_both(vocabulary, [vocabulary[-1]])[0] == OPENING) == applies


@compiled
@pytest.mark.parametrize(("left", "tries_all"), [(50, True), (51, False)])
def test_every_word_is_tried_when_at_most_fifty_are_left(left, tries_all):
    possible = [word for word in WORDS if not set(word) & set("VWXYZ")][:left]
    vocabulary = [*possible, *map("".join, product("VWXYZ", repeat=5))]
    program = assemble(with_book(SOURCE, vocabulary, {"": "VWXYZ"}))
    game = Jotto(vocabulary, seed=1, strategy="book", program=program)
    game.type("N")
    assert f"LEFT {left}\n" in game.type("0")
    before = game.machine.instructions
    game.type("QQQQQ")
    assert (game.machine.instructions - before > 2_000_000) == tries_all


@compiled
def test_a_book_from_the_tool_plays_as_the_tool_says():
    vocabulary = sorted({*WORDS[::40], "LEAST", "STALE", "STEAL"})
    search = Search(vocabulary)
    guesses, book = search.best_plan(search.words)
    program = assemble(with_book(SOURCE, vocabulary, book))
    game = JottoBatch(vocabulary, seed=1, strategy="book", program=program)
    assert sum(map(game.guesses, vocabulary)) == guesses < search.unaided(search.words)
