"""Forty-Four at the terminal, with piped input."""

import io
import sys

import pytest

from ibm1620.cli.games.fortyfour import FortyFourScreen
from ibm1620.cli.terminal import Terminal
from programs.fortyfour.port import FortyFour


@pytest.fixture
def play(monkeypatch, capsys):
    def run(*lines, seed=".7058031"):
        keys = "".join(f"{line}\n" for line in lines).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(keys)))
        FortyFourScreen(Terminal(), seed).play()
        return capsys.readouterr()

    return run


def paper(*answers):
    game = FortyFour()
    for keys in ".7058031", *answers:
        game.type(keys)
    return game.paper + "\n"


def test_standard_output_is_the_paper_and_advice_goes_beside_it(play):
    answers = "1234", "oops", "", "6678", "d", "2", ".5284163", "8520"
    shown = play(*answers)
    assert shown.out == paper(*answers)
    assert "44 wins" in shown.err


def test_words_stand_for_keys(play):
    shown = play("1234", "rcl 1", "rcl", "NEW", "quit", "5678")
    assert shown.out == paper("1234", "R1", "R", "B")


def test_what_cannot_be_typed_is_explained(play):
    shown = play("12?4", "1" * 61, "help", "6678")
    assert shown.out == paper("6678")
    for words in "not on the 1620's keyboard", "60 characters", "recall guess 2":
        assert words in shown.err


def test_a_bad_seed_is_refused_before_anything_is_shown(play, capsys):
    with pytest.raises(ValueError, match="between 0 and 1"):
        play(seed="0")
    assert capsys.readouterr() == ("", "")
