"""The shipped lesson decks, and the checks on anyone else's."""

import pytest

from cards.errors import MediaError
from programs.ttt import port
from programs.ttt.lab.training import Trainer
from programs.ttt.lessons import SHIPPED_DECKS, check_lessons, shipped_deck, without_repeats
from tests.programs.ttt_helpers import wins


def test_the_decks_are_what_the_program_punches_as_it_is_trained():
    cards = [card for game in Trainer().hunt() for card in game.punched]
    for name, size in ("novice", 10), ("half-trained", 45), ("trained", None):
        assert shipped_deck(name) == cards[:size]
    assert without_repeats(check_lessons(cards, "trained")) == cards


@pytest.mark.parametrize("name", SHIPPED_DECKS)
def test_only_the_trained_decks_are_safe_whatever_the_random_number(name):
    first = port.TicTacToe().random
    states = {first * 2**draws % 100 for draws in range(100)}  # The hundreds never affect a draw.
    games = (port.TicTacToe(shipped_deck(name), random=state) for state in states)
    assert any(any(wins(game)) for game in games) == (name in ("novice", "half-trained"))


def test_an_unknown_deck():
    with pytest.raises(ValueError, match="novice, half-trained, trained, unbeatable, not expert"):
        shipped_deck("expert")


@pytest.mark.parametrize(
    ("card", "column", "cause"),
    [
        ("85246J", 1, "with a flag"),
        ("QN246J", 2, "1 to 9"),
        ("Q5046J", 3, "1 to 9"),
        ("Q524", 5, "not a blank"),
        ("Q5246|", 6, "or J to R"),
        ("Q5246Q", 6, "square 8 was already played in column 1"),
    ],
)
def test_a_damaged_card(card, column, cause):
    with pytest.raises(MediaError, match=f"class.txt.*card 3, column {column}.*{cause}"):
        check_lessons(["Q5246J", "", card], "class.txt")
