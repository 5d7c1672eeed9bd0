"""Files that a release wrote open whole in every later one. Never change a sample: add another."""

import pytest

import ibm1620 as api
from tests.commandline import ibm1620
from tests.support import DATA

STORED = DATA / "stored"


@pytest.mark.parametrize("kind", ["txt", "crd", "cb", "pt", "pt.txt", "cmem"])
def test_a_program(kind):
    result = ibm1620("run", STORED / f"program-1.{kind}", input="\n")
    assert (result.exit_code, result.stdout) == (0, "KEPT 6\u030520\u0305")


@pytest.mark.parametrize("kind", ["txt", "pt"])
def test_lessons(kind):
    cards = api.read_lessons(STORED / f"lessons-1.{kind}")
    assert [card[:7] for card in cards] == ["Q5246J|", "K5146P|"]
    game = api.TicTacToe(cards)
    assert [game.play(square).moves for square in "91"] != ["95", "9513"]
