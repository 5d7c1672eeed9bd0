"""`ibm1620 jotto copy`, and the tournament of `jotto compare --source`."""

from pathlib import Path

import pytest

from programs.jotto.vocabulary import shipped_words
from tests.commandline import ibm1620
from tests.learners import change

pytestmark = pytest.mark.slow

SOURCE = "mine/jotto.sps"


@pytest.fixture(autouse=True)
def copy():
    assert ibm1620("jotto", "copy", "mine").exit_code == 0


def tournament(words=None, games=12):
    Path("words.txt").write_text("\n".join(words or shipped_words()[::60]))
    options = "--words", "words.txt", "--games", games, "--seed", 1, "--strategy", "sieve"
    result = ibm1620("jotto", "compare", "--source", SOURCE, *options)
    shipped, mine = (row.split()[2:] for row in result.stdout.splitlines()[2:4])
    return result, shipped, mine


def test_a_second_copy_replaces_nothing():
    Path(SOURCE).write_text("mine")
    assert ibm1620("jotto", "copy", "mine").exit_code == 2 and Path(SOURCE).read_text() == "mine"


@pytest.mark.parametrize(
    "words", [None, ["SNARK"], ["SNARK", "RANKS", "GLYPH"]], ids=["many", "one", "lucky guesses"]
)
def test_an_unchanged_copy_ties_with_the_shipped_program(words):
    result, shipped, mine = tournament(words)
    assert (result.exit_code, mine, mine[0], mine[-1]) == (0, shipped, "12", "0")


def test_a_poor_strategy_is_no_foul():
    change(SOURCE, "PLAIN BT  DRAW,LEFT", "PLAIN BT  DRAW,KNOWN")
    result, shipped, mine = tournament()
    assert result.exit_code == 0 and float(mine[1]) > float(shipped[1]) and int(mine[-1]) > 0


@pytest.mark.parametrize(
    ("old", "new", "foul"),
    [
        ("SIMPLETF  GUESS,-PICK", "SIMPLETF  GUESS,THEIRS", "game 1, whose secret"),
        ("BC3 BATCH", "B   BATCH", "asked 'YOUR WORD' when it should have asked 'YOU FIRST"),
        ("SIMPLETF  GUESS,-PICK", "SIMPLETF  GUESS,-PICK\n           TDM GUESS,1", "vocabulary"),
        ("TF  GOT,SHARED", "TFM GOT,0,10", "it replied 0 to"),
        ("03460      BL  PLAY", "03460      NOP PLAY", "no guess in move 2"),
        ("03770      BE  IWIN", "03770      NOP IWIN", "it typed A DRAW"),
        ("BT  RECODE,HIDDEN", "TF  HIDDEN,YOURS\n           BT  RECODE,HIDDEN", "it hid both"),
        ("PLAIN BT  DRAW,LEFT", "PLAIN H", "the program has halted"),
    ],
)
def test_a_program_that_breaks_a_rule_is_disqualified_and_the_rest_play_on(old, new, foul):
    change(SOURCE, old, new)
    result, shipped, mine = tournament()
    assert (result.exit_code, shipped[0], mine) == (1, "12", ["disqualified"])
    assert foul in result.stdout
