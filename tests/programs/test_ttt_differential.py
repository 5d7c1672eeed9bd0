"""The SPS learner against its port and the recordings, and proof that a fault would show."""

from collections import Counter

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from assembler import assemble
from programs.game import LONGEST_ANSWER, SOURCES
from programs.ttt.driver import TicTacToe
from programs.ttt.lab.search import free_keys, wins
from programs.ttt.lessons import shipped_deck
from programs.ttt.port import Lesson
from tests.programs.ttt_helpers import RECORDINGS, Lockstep, replay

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
    def __init__(self, seen, **options):
        super().__init__()
        self.seen, self.options = seen, options

    @initialize(deck=st.just([]) | decks)
    def load(self, deck):
        self.deck, self.all = deck, Lockstep(deck, **self.options)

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


def changed(statement):
    return assemble((SOURCES / "ttt.sps").read_text(), patch=statement + "\n")


def operate(program):
    once = settings(SHORT, max_examples=200, phases=[Phase.generate], report_multiple_bugs=False)
    run_state_machine_as_test(
        lambda: Operator(Counter(), media=[False], program=program), settings=once
    )


def replay_all(program):
    for run in RECORDINGS:
        replay(TicTacToe(run["cards"], program=program), run)


FAULTS = {
    "brainwash leaves no blank line": (operate, "01245      NOP"),
    "a second key is ignored": (operate, "01540      NOP"),
    "a taken square is accepted": (operate, "01560      NOP"),
    "no loss is early": (operate, "02110EARLY NOP"),
    "cards read are not counted": (operate, "05120      NOP"),
    "a lesson is punched but not kept": (replay_all, "02150      NOP"),
    "play 6 is never forbidden": (replay_all, "04200      BE  SCAN"),
    "a late lesson forbids play 4": (replay_all, "04220      NOP"),
    "a win is missed": (replay_all, "07290      DSA 260+FREE,IWIN"),
    "another random number": (replay_all, "07480SEED  DC  4,563"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_one_changed_statement_is_caught(fault):
    check, statement = FAULTS[fault]
    program = changed(statement)
    with pytest.raises(AssertionError):
        check(program)
