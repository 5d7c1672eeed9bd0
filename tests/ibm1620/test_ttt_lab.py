"""ibm1620 ttt train, explain and verify."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import ibm1620 as api
from tests.commandline import ibm1620, in_a_process
from tests.sources import HELLO, saved
from tests.support import ROOT, corpus_file


def verify(*arguments):
    done = in_a_process("ttt", "verify", *arguments)
    return done.returncode, done.stdout.decode() + done.stderr.decode()


def test_training_writes_the_cards_and_the_curve():
    result = ibm1620("ttt", "train", "--lessons", "novice", "--games", 5, "-o", "d", "--svg", "c")
    assert "In 5 games it won 0, tied 0 and lost 5." in result.stdout
    deck = api.read_lessons("d")
    assert (deck[:10], len(deck)) == (api.read_lessons("novice"), 15)
    assert "15 lessons" in "".join(ElementTree.parse("c").getroot().itertext())


def test_a_vast_number_of_games_is_no_limit_to_the_hunter():
    result = ibm1620("ttt", "train", "--lessons", "trained", "--games", 10**30, "-o", "d")
    assert (result.exit_code, len(api.read_lessons("d"))) == (0, 87)


def test_the_random_opponent():
    result = ibm1620("ttt", "train", "--opponent", "random", "--seed", 1, "-o", "d")
    lost = re.search(r"In 1,?000 games .* lost (\d+)", result.stdout)
    assert len(api.read_lessons("d")) == int(lost[1]) > 0


def test_training_never_replaces_the_deck_that_it_starts_from():
    deck = saved("d", "Q5246J|\n")
    assert ibm1620("ttt", "train", "--lessons", deck, "-o", deck).exit_code == 2


def test_explain():
    text = ibm1620("ttt", "explain", saved("d", "Q5246J|\n\nq5246j|")).stdout
    assert " X  . [O]        X  . [O]\n" in text and "repeats 1" in text
    assert "2 cards: 1 useful, 1 repeated" in text and "99 of its 100 mistakes" in text
    assert "it cannot be beaten" in ibm1620("ttt", "explain", "unbeatable").stdout


def test_verify_agrees_and_gives_a_win_that_works():
    status, text = verify("half-trained")
    assert status == 0 and "from 18 states" in text
    game = api.TicTacToe(api.read_lessons("half-trained"))
    *_, turn = map(game.play, re.findall(r"\d", text.partition("After loading")[2]))
    assert turn.result == "YOU WIN"


@pytest.mark.parametrize(
    ("old", "new", "length"),
    [("TFM SQUARE,2,10", "TFM SQUARE,4,10", 1), ("EARLY SF ", "EARLY NOP", 4)],
)
def test_verify_prints_the_shortest_differing_game(old, new, length):
    source = (ROOT / "programs" / "ttt.sps").read_text()
    Path("changed.sps").write_text(source.replace(old, new))
    status, text = verify("--against", "changed.sps")
    assert status == 1 and len(re.search("DIFFER.* play (.*)", text)[1].split()) == length


def test_verify_against_a_program_that_is_no_game():
    status, text = verify("--against", saved("hello.sps", HELLO))
    assert status == 1 and "DIFFER before the first move" in text


@pytest.mark.parametrize(
    "copy",
    [("mdoege/Py1620", "tic.txt"), ("mdoege/IBM1620-Baseball", "1620_11.0.013_tic_tac_toe.crd")],
)
def test_verify_against_the_library(copy):
    status, text = verify("half-trained", "--against", corpus_file(*copy))
    assert status == 0 and "the same moves and cards" in text
