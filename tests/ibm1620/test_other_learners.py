"""Training, explaining, playing and comparing learners that are not the shipped one."""

import csv
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import ibm1620 as api
from tests.commandline import ibm1620
from tests.learners import change, learner

pytestmark = pytest.mark.slow

NEVER_REMEMBER = "02150      AM  COUNT,6,10\n", ""


def train(*options):
    result = ibm1620("ttt", "train", "-o", "deck.txt", *options)
    assert result.exit_code == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("opponent", [(), ("--opponent", "random", "--seed", 1)])
def test_a_lesson_that_cannot_be_learned_is_named_and_kept_once(opponent):
    text = train(*learner("fork"), *opponent)
    assert "again and again" in text and "cannot learn it" in text and "hidden" not in text
    lessons = [card[:6] for card in api.read_lessons("deck.txt")]
    assert 0 < len(lessons) == len(set(lessons)) <= 4
    game, keys = (
        api.TicTacToe(lessons, program="fork/ttt.sps"),
        re.search(r"keys: (.*?)\)", text)[1],
    )
    assert [game.play(key) for key in keys.split() * 2][-1].result == "YOU WIN"


def test_python_warns_of_it():
    learner("fork")
    with pytest.warns(UserWarning, match="cannot learn it"):
        assert len(api.train_ttt(program="fork/ttt.sps", oracle="fork/port.py")) == 4


def test_a_port_whose_functions_promise_more_than_it_does_is_not_believed():
    options = learner("mine")
    change("mine/ttt.sps", "04140      BNE SCAN", "04140      B   SCAN")
    change("mine/port.py", "choices(self._mistakes,", "choices(frozenset(),")
    text = train(*options, "--games", 60)
    assert "cannot learn it" in text and "hidden" not in text


def test_a_full_memory_is_not_taken_for_safety():
    options = learner("mine")
    change("mine/ttt.sps", "6*2800", "6*5")
    change("mine/port.py", "CAPACITY = 2800", "CAPACITY = 5")
    text = train(*options)
    assert "has 5 cards" in text and "memory is full" in text and "hidden" not in text


def test_no_ways_are_counted_by_a_port_that_plays_otherwise():
    learner("opens")
    result = ibm1620(
        *[
            "ttt",
            "train",
            "-o",
            "d",
            "--opponent",
            "random",
            "--games",
            "9",
            "--source",
            "opens/ttt.sps",
        ]
    )
    assert result.exit_code == 0 and "to beat it" not in result.stdout
    assert "The ways to beat it are not counted" in result.stderr


def test_explain_uses_the_rules_that_it_is_given_and_says_whose():
    train(*learner("views"))
    ours = ibm1620("ttt", "explain", "deck.txt").stdout
    assert "shipped learner's rules" in ours and "86 of its 100" in ours
    theirs = ibm1620("ttt", "explain", "deck.txt", "--oracle", "views/port.py").stdout
    assert "rules of views/port.py" in theirs and "0 of its 14 mistakes" in theirs
    mirrored = ibm1620("ttt", "explain", "trained", "--oracle", "views/port.py").stdout
    assert re.search(r"87 cards: 1\d useful, 7\d repeated", mirrored)


def test_explain_lists_the_games_that_cannot_be_learned():
    learner("fork")
    text = ibm1620("ttt", "explain", "trained", "--oracle", "fork/port.py").stdout
    assert "cannot learn to avoid 4 games" in text and "cannot be beaten" not in text


def test_a_learner_that_opens_is_trained_and_explained():
    assert "has 8 cards" in train(*learner("opens"))
    text = ibm1620("ttt", "explain", "deck.txt", "--oracle", "opens/port.py").stdout
    assert re.search(r"1: 52468 .*\n \.  X  \. .*\n O  O  X .*\n \. \[O\] \. ", text)


def test_the_opening_play_is_the_machines():
    learner("opens")
    game = api.TicTacToe(program="opens/ttt.sps")
    assert game.marks == {"5": "O"} == game.play("5").marks
    assert list(game.play("1").marks.items())[:2] == [("5", "O"), ("1", "X")]
    while not (turn := game.play(min(set("123456789") - set(game.moves)))).result:
        pass
    assert (turn.marks["5"], turn.marks["1"], game.marks) == ("O", "X", {"5": "O"})
    game.play("1")
    game.new_game()
    assert game.moves == "5"


def test_play_promises_only_what_it_knows():
    learner("fork")
    news = ibm1620("play", "--source", "fork/ttt.sps", input="1\n9\n3\n6\n" * 2).stderr
    assert "will remember" not in news and news.count("has not learned from it") == 1


def table_of(text):
    rows = text.partition("1620 time\n")[2].splitlines()
    return {cells[0]: cells[1:] for row in rows if len(cells := re.split("  +", row)) > 1}


def test_compare_shows_the_table_and_the_curves_three_ways():
    learner("views")
    learner("fork")
    Path("fork").rename("=1+<b>")
    result = ibm1620(
        *["ttt", "compare", "shipped", "views", "=1+<b>", "--svg", "c.svg", "--csv", "c.csv"]
    )
    table = table_of(result.stdout)
    assert table["shipped"] == ["87", "87", "16", "2,477", "20.5 min"]
    assert (table["views"][:3], table["=1+<b>"][:3]) == (["14", "14", "0"], ["never", "4", "4"])
    assert "o shipped   * views   x =1+<b>" in result.stdout
    labels = "".join(ElementTree.parse("c.svg").getroot().itertext())
    assert "views: 14 lost, 0 left" in labels and "=1+<b>" in labels
    with Path("c.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["learner"] for row in rows] == ["shipped"] * 101 + ["views"] * 16 + ["'=1+<b>"] * 8
    assert [rows[100][key] for key in ("defeats", "cards", "ways_left")] == ["87", "87", "16"]


def test_each_learner_meets_the_seeds_that_train_would_use():
    learner("mine")
    news = []
    comparison = api.compare_ttt(
        ["shipped", "mine"], opponent="random", games=200, seed=5, seeds=2, progress=news.append
    )
    shipped, mine = comparison.standings
    assert shipped[1:] == mine[1:] and len(mine.curve) == 201 and not mine.safe_runs
    decks = [api.train_ttt(opponent="random", games=200, seed=seed) for seed in (5, 6)]
    assert mine.cards == sum(map(len, decks)) / 2
    assert news[-1].startswith("Run 4 of 4, mine") and "not by" in str(comparison)


@pytest.mark.parametrize("opponent", ["hunter", "random"])
def test_a_learner_whose_port_does_not_match_is_not_compared(opponent):
    learner("mine")
    change("mine/ttt.sps", *NEVER_REMEMBER)
    result = ibm1620("ttt", "compare", "shipped", "mine", "--opponent", opponent, "--seed", 1)
    assert result.exit_code == 2 and "mine cannot be compared" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("nobody", "a learner is shipped, or a folder"),
        ("mine/ttt.sps", "a learner is shipped, or a folder"),
        (".", "ttt.sps: it cannot be read"),
        ("mine --svg mine/port.py", "also an input"),
        ("mine --csv nowhere/c.csv", "nowhere"),
    ],
)
def test_a_wrong_call_of_compare(arguments, said):
    learner("mine")
    result = ibm1620("ttt", "compare", *arguments.split())
    assert result.exit_code == 2 and said in result.stderr
