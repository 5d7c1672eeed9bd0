"""The SPS learner: its limits, its published addresses and patch, and its driver."""

from itertools import pairwise

import pytest

from programs.game import LONGEST_ANSWER, SOURCES
from programs.ttt.driver import TicTacToe, Turn, ttt_program
from programs.ttt.port import CAPACITY, SQUARES, Lesson
from tests.programs.ttt_helpers import RECORDINGS, TRAP, Lockstep, replay, wins

both_versions = pytest.mark.parametrize("tape", [False, True], ids=["cards", "tape"])

REFUSED = "ILLEGAL,TRY AGAIN\nYOUR PLAY "
PADDING = "J23456"  # No game begins so: the reply to 1 is the centre.
TRAP_LESSON = "Q5246J"


def type_at_length(both, keys):
    """Type directly on each machine, to get past the driver's limit on an answer's length."""
    both.port.type(keys)
    for game in both.games:
        game.machine.type(keys)
        game.machine.press_release()
        assert game.machine.run(game.instruction_limit).reason == "typewriter"
    both.compare()


@both_versions
@pytest.mark.parametrize("answer", ["", "23", "2 ", "2‡", "2" * LONGEST_ANSWER])
def test_nothing_or_too_much_is_refused(tape, answer):
    game = TicTacToe(tape=tape)
    game.type("2")
    game.new_game()  # Square 2 is free again, and its digit is left in core.
    assert game.type(answer).replace("\n", "") == answer + REFUSED.replace("\n", "")
    assert game.play("2").moves == "25"


@pytest.mark.parametrize("keys", ["7" * 500, "R|9Z" * 100], ids=["digits", "marks"])
def test_hundreds_of_keys_harm_nothing(keys):
    both = Lockstep()
    both.play(TRAP + "9")
    type_at_length(both, keys)
    both.play("174" + TRAP * 10)


@pytest.mark.parametrize(("start", "keys"), [((8, 5, 2), "91"), ((5, 2, 8, 4, 9), "592")])
def test_it_plays_on_when_lessons_forbid_every_square(start, keys):
    """At play 6 the lessons are late ones, which leave play 4 alone."""
    deck = [Lesson((*start, square, 0, 0)[:6], len(start) == 3).card(1) for square in SQUARES]
    both = Lockstep(deck)
    both.play(keys)
    assert both.port.plays[:-1] == start


def times_full(both):
    return {game.paper.count("\nMEMORY FULL\n") for game in both.games}


def test_a_loss_fills_memory_and_the_next_does_not_fit():
    both = Lockstep([PADDING] * (CAPACITY - 1))
    both.play(TRAP)
    assert times_full(both) == {0}
    type_at_length(both, "Z" * 180)
    for _ in range(5):  # The last lesson is used, and the rest are punched but not kept.
        both.do("new_game")
        both.play(next(wins(both.port), "91"))
    assert times_full(both) == {len(both.port.punched) - 1} != {0}


@pytest.mark.parametrize(("extra", "kept"), [(0, True), (1, False)])
def test_a_deck_at_and_over_capacity(extra, kept):
    both = Lockstep([PADDING] * (CAPACITY - 1 + extra) + [TRAP_LESSON])
    assert times_full(both) == {not kept}
    both.play(TRAP)
    assert bool(both.port.punched) != kept
    both.do("brainwash", [TRAP_LESSON])
    assert all(game.paper.endswith("START\nNEW GAME\nYOUR PLAY ") for game in both.games)


def branch(machine, address):
    machine.press_reset()
    machine.press_insert()
    machine.type(f"49{address}")
    machine.press_release()
    return machine.run(10_000).reason


@both_versions
def test_01446_abandons_the_game_and_keeps_the_lessons(tape):
    game, undisturbed = TicTacToe([TRAP_LESSON], tape=tape), TicTacToe([TRAP_LESSON])
    game.type("9")
    assert branch(game.machine, "01446") == "typewriter"
    assert game.paper.endswith("4901446\nNEW GAME\nYOUR PLAY ")
    assert [game.type(key) for key in TRAP] == [undisturbed.type(key) for key in TRAP]


@both_versions
def test_01302_forgets_and_halts_for_another_deck(tape):
    game = TicTacToe([TRAP_LESSON], tape=tape)
    assert branch(game.machine, "01302") == "halt"
    assert game.paper.endswith("4901302\n\nSW 1 ON FOR DATA,PUSH START")
    game.machine.indicators[1] = False
    assert game.machine.run(10_000).reason == "typewriter"
    assert [game.play(key).result for key in TRAP][-1] == "YOU WIN"


def test_the_tape_patch_is_the_published_one():
    assert (SOURCES / "ttt-tape.sps").read_text().splitlines() == [
        "02195      TD  OUTPUT+1,RECMK",
        "02200      WNPTOUTPUT-5",
        "05100      RNPT",
        "05130      BC1 READ",
        "05135      SM  COUNT,6",
    ]
    cards, tape = ({s.text[:5]: s for s in ttt_program(t).statements} for t in (False, True))
    assert tape.keys() - cards.keys() == {"02195", "05135"}
    replaced = [cards[n].operation for n in cards if cards[n].text != tape[n].text]
    assert replaced == ["WNCD", "RNCD", "BNLC"]


@both_versions
def test_it_fits_the_smallest_machine_without_overlaps(tape):
    program = ttt_program(tape)
    assert (program.model, program.memory, program.warnings) == (1, 20_000, ())
    spans = sorted((s.address, s.address + s.length) for s in program.statements if s.length)
    assert spans[0][0] > 400 and spans[-1][1] <= 20_000
    assert [(low, high) for low, high in pairwise(spans) if low[1] > high[0]] == []


@both_versions
def test_it_runs_with_overflow_at_stop(tape):
    run = next(run for run in RECORDINGS if run["cards"] and run["punched"])
    game = TicTacToe(tape=tape)
    game.machine.stop_on_overflow = True
    game.brainwash(run["cards"])
    for answer in "", "0", "|", "ZZ", "99":
        assert game.type(answer).endswith(REFUSED)
    replay(game, run)


def test_the_driver_is_not_misled_by_keys_that_store_nothing():
    game = TicTacToe()
    assert game.play("~") == Turn(REFUSED, "", "", [])
    assert game.play("\t5").moves == "51"
    assert game.play("\t" * 9 + "0").moves == "51"


def test_the_driver_refuses_an_overlong_answer_before_typing_it():
    game = TicTacToe()
    paper = game.paper
    with pytest.raises(ValueError, match=f"may have {LONGEST_ANSWER} characters"):
        game.type("1" * (LONGEST_ANSWER + 1))
    assert game.paper == paper
