"""The library's own deck on our simulator, and our deck on SIMH."""

import re

import pytest

from ibm1620 import read_deck
from ibm1620.debug.startup import without_title
from programs.ttt import port
from programs.ttt.driver import NEW_GAME, TicTacToe, ttt_program
from programs.ttt.lab.rules import SHIPPED_RULES
from programs.ttt.lab.search import plan_to_win
from programs.ttt.lessons import shipped_deck
from tests.programs.ttt_helpers import RECORDINGS, replay
from tests.simh import simh
from tests.support import corpus_file, needs_simh

COPIES = {
    "text": (
        "mdoege/Py1620",
        "tic.txt",
        "f92d40c419f45fad8af4c0b2ebbc81691ba2ed32c8779fe763eacdd5c8eaf889",
    ),
    "binary": (
        "mdoege/IBM1620-Baseball",
        "1620_11.0.013_tic_tac_toe.crd",
        "30a789a7e2db630bb05afefa9297349807f3f084ec110be7d433049b9d83f3da",
    ),
}
HUNTER = next(run for run in RECORDINGS if run["name"] == "hunter")


@pytest.fixture(params=COPIES)
def copy(request):
    return request.param


@pytest.fixture
def library(copy):
    return without_title(read_deck(corpus_file(*COPIES[copy])))


def test_the_library_deck_types_and_punches_what_ours_does(copy, library):
    theirs, ours = TicTacToe(deck=library), TicTacToe()
    guide = port.TicTacToe()

    def do(action, *arguments):
        for game in theirs, ours, guide:
            getattr(game, action)(*arguments)

    for deck in [], shipped_deck("half-trained"), []:
        for key in "5501|":
            do("type", key)
        do("new_game")
        for _ in range(10):
            for key in "".join(plan_to_win(guide, SHIPPED_RULES.ways_to_win())):
                do("type", key)
        do("type", "5")
        do("brainwash", deck)
    assert theirs.paper == ours.paper
    assert len(ours.punched) == 30
    filler = "0" if copy == "text" else " "  # The text copy is slightly damaged.
    assert theirs.punched == [card.replace(" ", filler) for card in ours.punched]


def test_lessons_pass_both_ways(library):
    run = next(run for run in RECORDINGS if run["cards"] and run["punched"])
    first = TicTacToe(deck=library), TicTacToe()
    for game in first:
        for moves, _ in HUNTER["games"]:
            if len(game.punched) < len(run["cards"]):
                for key in moves[::2]:
                    game.type(key)
    their_cards, our_cards = (game.punched for game in first)
    theirs, ours = TicTacToe(our_cards, deck=library), TicTacToe(their_cards)
    for game in theirs, ours:
        replay(game, {"games": run["games"][:60]})
    assert theirs.paper == ours.paper


@needs_simh
def test_our_deck_loses_and_learns_on_simh(tmp_path):
    game, keys = TicTacToe(), ""
    for moves, _ in HUNTER["games"][:8]:
        keys += moves[::2]
    for key in keys:
        game.type(key)
    games = ["cont"] * game.paper.count("NEW GAME")
    commands = ["attach cdp punched", "cont", f"break {NEW_GAME}", *games]
    output = simh(tmp_path, ttt_program(), "deck", *commands, keys="\r".join(keys) + "\r")
    output = re.sub(r">(\d)\n", r"\1", output)  # SIMH's own prompt and new line.
    lines = re.compile("YOUR PLAY .+")
    assert lines.findall(output) == lines.findall(game.paper)
    assert read_deck(tmp_path / "punched") == game.punched != []
