"""The SPS learner against its port and the recordings."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from programs.game import LONGEST_ANSWER
from programs.ttt.driver import TicTacToe
from programs.ttt.lab.search import free_keys
from programs.ttt.lessons import shipped_deck
from programs.ttt.port import Lesson
from tests.programs.ttt_helpers import RECORDINGS, Lockstep, replay, wins

TRAINED = shipped_deck("trained")
SHORT = settings(max_examples=settings().max_examples // 10, stateful_step_count=15)


@st.composite
def made_up_cards(draw):
    """A lesson that begins as a real one does, so that games meet it, and ends anyhow."""
    start = Lesson.from_card(draw(st.sampled_from(TRAINED))).plays[: draw(st.sampled_from([3, 5]))]
    rest = draw(st.tuples(*[st.integers(0, 9)] * (6 - len(start))))
    return Lesson(start + rest, draw(st.booleans())).card(draw(st.integers(0, 99_999)))


decks = st.builds(
    lambda start, step, extra: TRAINED[start::step] + extra,
    st.integers(0, len(TRAINED)),
    st.integers(1, 5),
    st.lists(made_up_cards() | st.just(""), max_size=6),
)
squares = st.sampled_from("123456789")
typing = st.one_of(
    st.sampled_from(["", "0", "|", "J", "R", " ", "55", "5 ", " 5", "5|", "|5", "ILLEGAL"]),
    st.text("0123456789ABIJRSZ .)+$*-/,(=@|", max_size=LONGEST_ANSWER),
)


class Operator(RuleBasedStateMachine):
    def __init__(self, seen):
        super().__init__()
        self.seen = seen

    @initialize(deck=st.just([]) | decks)
    def load(self, deck):
        self.deck, self.all = deck, Lockstep(deck)

    @rule(answers=st.lists(squares, max_size=8))
    def play_anything(self, answers):
        self.all.play(answers)

    @rule(places=st.lists(st.integers(0, 8), min_size=1, max_size=6))
    def win_if_possible(self, places):
        for place in places:
            keys = free_keys(self.all.port)
            self.all.play(keys[place % len(keys)])
            if self.all.port.plays and (ways := list(wins(self.all.port))):
                self.all.play(ways[place % len(ways)])
                self.seen["early" if self.all.port.lessons[-1].early else "late"] += 1
            elif self.all.port.plays:
                self.new_game()

    @rule(place=st.integers(0, 8))
    def win_restart_and_try_again(self, place):
        self.win_if_possible([place])
        self.restart()
        self.win_if_possible([place])

    @rule(text=typing)
    def mistype(self, text):
        self.all.play([text])

    @rule()
    def new_game(self):
        self.all.do("new_game")

    @rule(deck=st.just([]) | decks)
    def brainwash(self, deck):
        self.all.do("brainwash", deck)
        self.seen["brainwash"] += 1

    @rule()
    def restart(self):
        self.seen["restart with new lessons"] += bool(self.all.port.punched)
        self.load(self.deck + self.all.port.punched)


def test_any_mix_of_games_mistakes_decks_and_restarts():
    seen = Counter()
    run_state_machine_as_test(lambda: Operator(seen), settings=SHORT)
    assert seen["early"] + seen["late"] >= 15, seen
    assert seen["brainwash"] and seen["restart with new lessons"], seen


@SHORT
@given(decks, st.lists(squares | typing, min_size=20, max_size=60))
def test_any_typing_after_any_deck(deck, answers):
    Lockstep(deck).play(answers)


@pytest.mark.parametrize("tape", [False, True], ids=["cards", "tape"])
@pytest.mark.parametrize("run", RECORDINGS, ids=lambda run: run["name"])
def test_replays_the_library_program(run, tape):
    game = TicTacToe(run["cards"], tape=tape)
    replay(game, run)
    # The recorded copy of the program punches 0s where the sound one leaves blanks.
    punched = [card[:7] if tape else card.replace(" ", "0") for card in game.punched]
    assert punched == [card[:7] if tape else card for card in run["punched"]]
