"""ibm1620 ttt train and explain."""

import re
from xml.etree import ElementTree

import ibm1620 as api
from tests.commandline import ibm1620
from tests.sources import saved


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
