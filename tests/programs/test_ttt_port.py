"""The tic-tac-toe port, against recordings of the library's program and the game's figures."""

import doctest
import json
from collections import Counter

import pytest

from programs.ttt import port as ttt
from programs.ttt.port import CAPACITY, INSIDE, SQUARES, Lesson, TicTacToe, Verdict
from tests.support import DATA

RECORDINGS = json.loads((DATA / "ttt-recordings.json").read_text())
HEADING = "\nSQUARES NUMBERED AS FOLLOWS\n\n1  2  3\n\n4  5  6\n\n7  8  9"
SWITCH = "\n\nSW 1 ON FOR DATA,PUSH START"
NEW_GAME = "\nNEW GAME\nYOUR PLAY "

# From a fresh load these keys win at play 7, and teach this lesson.
TRAP = "9174"
LESSON = Lesson((8, 5, 2, 4, 6, 1), early=True)
CARD = "Q5246J|" + " " * 68 + "]0001"


def play(game, keys):
    """Type each key in turn, and return what that adds to the paper."""
    start = len(game.paper)
    for key in keys:
        game.type(key)
    return game.paper[start:]


def games(mistakes, plays=()):
    """Every (plays, verdict) that ends a game, over both sides' choices."""
    for square in SQUARES.difference(plays):
        position = (*plays, square)
        verdict, answer = ttt.reply(position)
        if verdict is Verdict.FORCED:
            yield from games(mistakes, (*position, answer))
        elif verdict is Verdict.FREE:
            for choice in ttt.choices(mistakes, position):
                yield from games(mistakes, (*position, choice))
        else:
            yield position, verdict


def losses(lessons):
    return [
        plays
        for plays, verdict in games(ttt.mistakes_taught_by(lessons))
        if verdict is Verdict.LOST
    ]


def tally(lessons):
    return Counter(verdict for _, verdict in games(ttt.mistakes_taught_by(lessons)))


@pytest.fixture(scope="module")
def education():
    """One lesson for each mistake at play 4, then one for each that remains at play 6."""
    early = {plays[:4]: Lesson(plays[:6], True) for plays in losses([]) if len(plays) == 7}
    late = {Lesson(plays[:6], False) for plays in losses(early.values())}
    return {*early.values(), *late}


def test_the_example_in_the_docstring():
    assert doctest.testmod(ttt) == (0, 3)


@pytest.mark.parametrize("run", RECORDINGS, ids=lambda run: run["name"])
def test_replays_the_library_program(run):
    game = TicTacToe(run["cards"])
    for moves, result in run["games"]:
        turns = [moves[i : i + 2] for i in range(0, len(moves), 2)]
        lines = "\nYOUR PLAY ".join("   MY PLAY IS ".join(turn) for turn in turns)
        assert play(game, moves[::2]) == f"{lines} {result}{NEW_GAME}"
    # The recorded copy of the program punches 0s where the sound one leaves blanks.
    assert [card.replace(" ", "0") for card in game.punched] == run["punched"]


def test_figures_without_lessons():
    assert tally([]) == {Verdict.WIN: 1864, Verdict.TIE: 1098, Verdict.LOST: 166}
    assert Counter(map(len, losses([]))) == {7: 70, 9: 96}


def test_a_hundred_lessons_make_it_unbeatable(education):
    assert Counter(lesson.early for lesson in education) == {True: 68, False: 32}
    assert tally(education) == {Verdict.WIN: 1118, Verdict.TIE: 572}


def test_no_lesson_can_be_left_out(education):
    for lesson in education:
        rest = games(ttt.mistakes_taught_by(education - {lesson}), lesson.plays[:2])
        assert any(verdict is Verdict.LOST for _, verdict in rest)


def test_only_an_early_lesson_forbids_play_4():
    early, late = (
        ttt.mistakes_taught_by([LESSON]),
        ttt.mistakes_taught_by([LESSON._replace(early=False)]),
    )
    assert ttt.forbidden(early, (8, 5, 2)) == {4}
    assert ttt.forbidden(late, (8, 5, 2)) == set()
    assert ttt.forbidden(early, (8, 5, 2, 4, 6)) == ttt.forbidden(late, (8, 5, 2, 4, 6)) == {1}


def test_lessons_that_forbid_every_free_square_are_ignored():
    cards = [Lesson((8, 5, 2, square, 0, 0), True).card(1) for square in SQUARES]
    taught, fresh = TicTacToe(cards), TicTacToe()
    assert play(taught, "91") == play(fresh, "91")
    assert taught.random == fresh.random


@pytest.mark.parametrize(
    ("card", "lesson"),
    [
        (CARD, LESSON),
        ("Q52461", LESSON._replace(early=False)),
        ("", Lesson((0,) * 6, False)),
        ("]5 46-", Lesson((0, 5, 0, 4, 6, 0), True)),
    ],
)
def test_reading_a_card(card, lesson):
    assert Lesson.from_card(card) == lesson


def test_a_card_of_text_is_refused():
    with pytest.raises(ValueError, match="columns 1-6"):
        Lesson.from_card("HELLO")


@pytest.mark.parametrize(("sequence", "end"), [(1, "]0001"), (99_999, "R9999"), (100_000, "]0000")])
def test_sequence_numbers(sequence, end):
    assert LESSON.card(sequence) == CARD[:75] + end


def test_the_opening_dialogue():
    assert TicTacToe().paper == HEADING + SWITCH + NEW_GAME


@pytest.mark.parametrize("text", ["", "0", "|", "5", "1", "23", "2 ", "K"])
def test_illegal_plays_change_nothing(text):
    game = TicTacToe()
    game.type("5")
    assert play(game, [text]) == text + "ILLEGAL,TRY AGAIN\nYOUR PLAY "
    assert (game.plays, game.random) == ((INSIDE["5"], INSIDE["1"]), 561)


@pytest.mark.parametrize(("tape", "record"), [(False, CARD), (True, "Q5246J")])
def test_a_loss_is_punched_and_kept(tape, record):
    game = TicTacToe(tape=tape)
    assert play(game, TRAP).endswith(" YOU WIN" + NEW_GAME)
    assert (game.punched, game.lessons) == ([record], [LESSON])


def test_new_game_abandons_only_the_game():
    game = TicTacToe([CARD])
    play(game, "91")
    paper, random = game.paper, game.random
    game.new_game()
    assert game.paper == paper + "4901446" + NEW_GAME
    assert (game.plays, game.lessons, game.random) == ((), [LESSON], random)


def test_brainwash_forgets_lessons_but_goes_on_counting():
    game = TicTacToe([CARD])
    game.type("5")
    paper = game.paper
    game.brainwash(["", ""])
    assert game.paper == paper + "4901302" + SWITCH + NEW_GAME
    play(game, TRAP)
    assert game.punched == [LESSON.card(4)]
    random = game.random
    game.brainwash()
    assert (game.lessons, game.random) == ([], random)


def test_the_last_lesson_that_fits_is_kept_in_silence():
    game = TicTacToe([""] * (CAPACITY - 1))
    play(game, TRAP)
    assert game.lessons[-1] == LESSON
    assert "MEMORY FULL" not in game.paper + TicTacToe([""] * CAPACITY).paper


def test_full_memory_keeps_what_it_has():
    game = TicTacToe([""] * CAPACITY + [CARD, CARD])
    assert game.paper == HEADING + SWITCH + "\nMEMORY FULL" + NEW_GAME
    assert play(game, TRAP).endswith(" YOU WIN\nMEMORY FULL" + NEW_GAME)
    assert game.punched == [LESSON.card(CAPACITY + 3)]
    assert game.lessons == [Lesson.from_card("")] * CAPACITY


def test_a_copy_goes_its_own_way():
    game = TicTacToe()
    twin = game.copy()
    assert play(twin, TRAP) == play(game, TRAP)
    assert (game.punched, game.lessons) == (twin.punched, twin.lessons) == ([CARD], [LESSON])


def test_a_random_number_that_would_stick_is_refused():
    with pytest.raises(ValueError, match="never draw"):
        TicTacToe(random=500)
