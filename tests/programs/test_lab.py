"""The laboratory: its figures and its opponents."""

from collections import Counter
from itertools import islice

import pytest

from programs.ttt import port
from programs.ttt.driver import TicTacToe
from programs.ttt.lab import explaining, search, training
from programs.ttt.lab.rules import SHIPPED_RULES, to_typed
from programs.ttt.lessons import shipped_deck

UNBEATABLE = shipped_deck("unbeatable")


def losses(cards):
    return len(SHIPPED_RULES.ways_to_win(cards))


def test_the_ways_to_win_and_the_mistakes():
    assert Counter(map(len, SHIPPED_RULES.ways_to_win())) == {7: 70, 9: 96}
    lessons = map(port.Lesson.from_card, explaining.lessons_needed())
    assert Counter(lesson.early for lesson in lessons) == {True: 68, False: 32}


@pytest.mark.parametrize("count", [0, 10, 45, 87])
def test_what_is_left_to_learn_is_enough(count):
    cards = shipped_deck("trained")[:count]
    assert losses(cards) > 0
    assert losses(cards + explaining.lessons_needed(cards)) == 0


def test_the_unbeatable_deck_never_loses_and_needs_every_card():
    needed = map(port.Lesson.from_card, explaining.lessons_needed())
    assert [lesson.card(number) for number, lesson in enumerate(needed, 1)] == UNBEATABLE
    assert (len(UNBEATABLE), losses(UNBEATABLE)) == (100, 0)
    for left_out in range(100):
        assert losses(UNBEATABLE[:left_out] + UNBEATABLE[left_out + 1 :])


def test_the_1620_punches_each_unbeatable_card_when_it_is_led_into_that_mistake():
    game, ways = TicTacToe(), SHIPPED_RULES.ways_to_win()
    for card in UNBEATABLE:
        lesson = port.Lesson.from_card(card)
        plays = lesson.plays
        others = port.SQUARES - {plays[3]}, port.SQUARES - {plays[5]}
        forcing = [port.Lesson((*plays[:3], square, 0, 0), True) for square in others[0]]
        forcing += [port.Lesson((*plays[:5], square), False) for square in others[1]]
        game.brainwash(each.card(0) for each in forcing)
        length = 7 if lesson.early else 9
        win = next(w for w in ways if w[:6] == plays and len(w) == length)
        *_, turn = map(game.play, to_typed(win)[::2])
        assert turn.punched[0][:7] == card[:7]


def test_playing_reaches_every_state_that_a_draw_can_end_in():
    after_a_draw = {561 * 2**draws % 100 for draws in range(1, 200)}
    possible = {61} | {state for state in after_a_draw if state // 10 not in (0, 5)}
    for cards in [], UNBEATABLE:
        ahead = search.states_ahead(port.TicTacToe(cards))
        assert {game.generator_state for _, game in ahead} == possible


def test_explaining_marks_repeats_and_idle_cards():
    explained = explaining.explain_cards(["Q5246J", "Q5243J", "J2345O", "Q52461", "Q51962"])
    assert [("".join(lesson.marks), lesson.remark) for lesson in explained] == [
        ("9513", ""),
        ("9513", "repeats 1"),
        ("8163", "cannot happen"),
        ("951378", "had no choice"),
        ("958271", "had no choice"),
    ]


def test_which_card_forbids_which_square():
    cards = ["J5246J", "Q5246J", "Q52617", "Q5276J", "Q5243J"]
    assert explaining.forbidding_cards(cards, "951") == {"3": 2, "4": 4}
    assert explaining.forbidding_cards(cards, "95") == {}


def test_the_random_opponent_is_repeatable():
    first, again, other = (
        list(islice(training.Trainer().play_at_random(s), 50)) for s in (1, 1, 2)
    )
    assert first == again != other
    assert all(bool(game.punched) == (game.result == "YOU WIN") for game in first)
