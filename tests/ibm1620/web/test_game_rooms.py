"""What the games' rooms say is true, and a changed tic-tac-toe can do no harm."""

import re
from pathlib import Path

import pytest

from ibm1620 import FortyFour, read_lessons
from ibm1620.web import ttt_version
from programs.game import SOURCES
from programs.jotto.coach import shared_letters
from tests.ibm1620.web.test_tab import Page
from tests.learners import learner
from tests.support import ROOT

SOURCE = (SOURCES / "ttt.sps").read_text()
CORNER_FIRST = SOURCE.replace("03310      TFM SQUARE,5,10", "03310      TFM SQUARE,4,10")


@pytest.fixture
def page():
    return Page()


def play(page, keys):
    for key in keys:
        assert not page.ask("square", keys=key)
    return page.latest["board"]


def follow_hints(page):
    """Play one game as the hints say, and return its last board."""
    while True:
        page.ask("hint")
        hint = page.latest["hint"]
        if (board := play(page, hint["square"] or hint["detour"]))["result"]:
            return board


def keys_to_play(board):
    return "".join(re.findall(r"\d", board["say"]))


def test_the_squares_to_repeat_show_the_new_card_at_work(page):
    assert keys_to_play(play(page, "9174")) == "91"
    assert play(page, "91")["forbidden"] == {"3": 1}
    page.ask("new-game")
    for _ in range(12):
        board = follow_hints(page)
        if keys := keys_to_play(board):
            bad_square = page.latest["punched"]["lesson"]["meaning"][-2]
            assert bad_square in play(page, keys)["forbidden"]
            page.ask("new-game")


def test_a_card_is_explained(page):
    play(page, "9174")
    lesson = page.latest["punched"]["lesson"]
    assert (
        " ".join(lesson["meaning"].split()) == "After your 9, its 5 and your 1, it must not play 3."
    )
    assert re.findall(r"\w*\d\w*", lesson["code"]) == ["Q5246J", *"951378", "852461"]


@pytest.mark.parametrize("games", [0, 1, 2, 7])
def test_after_a_brainwash_it_loses_as_is_promised(page, games):
    boards = [follow_hints(page) for _ in range(games)]
    page.ask("brainwash")
    board = play(page, keys_to_play(page.latest["board"]))
    assert board["result"] == "YOU WIN"
    if games in (1, 2):
        assert board["marks"] == boards[-1]["marks"]


def test_a_second_win_with_the_same_squares_is_told_apart(page):
    for _ in range(40):
        first = follow_hints(page)
        keys = "".join(first["marks"])[::2]
        for key in keys:
            if (board := play(page, key))["result"] or key not in board["marks"]:
                break
        if first["result"] == board["result"] == "YOU WIN" and "".join(board["marks"])[::2] == keys:
            break
        page.ask("new-game")
    assert "squares were the same, but its mistake was new" in board["say"]


def test_hints_go_round_a_game_that_cannot_be_won(page):
    page.ask("brainwash", deck="half-trained")
    results = "".join("W" if follow_hints(page)["result"] == "YOU WIN" else "-" for _ in range(16))
    assert "-W" in results


def test_the_ways_that_cannot_be_reached_are_explained(page):
    page.ask("brainwash", deck="trained")
    page.ask("hint")
    assert "still allow 16 ways to win, but its random number" in page.latest["hint"]["say"]


def test_a_key_that_clears_a_result_says_what_it_was(page):
    assert play(page, "9127")["say"].startswith("It won that game")


def test_a_version_plays_unexplained_and_the_original_comes_back(page):
    page.ask("brainwash", deck="novice")
    assert not page.ask("ttt-source", name="mine.sps", text=CORNER_FIRST)
    assert page.latest["version"]["name"] == "mine.sps"
    assert (page.latest["lessons"]["lessons"], page.latest["lessons"]["ways"]) == ([], None)
    assert play(page, "1")["say"] == "It played 3. Your move."
    assert "only the original" in page.ask("train", on=True)
    page.ask("ttt-source", name="mine.sps", text=SOURCE)
    assert play(page, "9174")["say"] == "You win!"
    assert page.latest["punched"]["lesson"]["meaning"] == ""
    page.ask("ttt-original")
    assert page.latest["version"]["name"] is None
    cards = [lesson["card"] for lesson in page.latest["lessons"]["lessons"]]
    assert cards == read_lessons("novice")


def test_a_version_that_opens_has_its_own_mark(page):
    learner("opens")
    page.ask("ttt-source", name="opens.sps", text=Path("opens/ttt.sps").read_text())
    assert page.latest["board"]["marks"] == {"5": "O"}
    end = play(page, "12")
    assert end["marks"] == {"5": "O", "1": "X", "3": "O", "2": "X", "7": "O"}
    assert end["say"] == "It played 7. It wins. It has opened the next game with 5."


def test_a_version_with_errors_changes_nothing(page):
    play(page, "9")
    refusal = page.ask("ttt-source", name="mine.sps", text=" B NOWHERE\n DEND")
    assert re.match(r"mine.sps\D+1\b", refusal)
    assert "version" not in page.latest
    assert len(play(page, "1")["marks"]) == 4


@pytest.mark.parametrize("fault", ["B   *", "B   1", "WATYAGAIN+1", "DNTY0\n           B   *-12"])
def test_a_version_that_fails_in_play_names_its_line_and_plays_on(page, monkeypatch, fault):
    text = SOURCE.replace("03310      TFM SQUARE,5,10", f"03310      {fault}")
    assert not page.ask("ttt-source", name="mine.sps", text=text)
    monkeypatch.setattr(ttt_version, "LONGEST_WAIT", 0.2)
    line = text[: text.index("03310")].count("\n") + 1
    assert re.match(f"mine.sps, line ({line}|{line + 1}): ", page.ask("square", keys="1"))
    assert play(page, "5")["marks"] == {"5": "X", "1": "O"}


@pytest.mark.parametrize(
    ("name", "ending"), [("A", ".7058031\n\nNEW TARGET\n"), ("B", "NEW TARGET\n"), ("C", "DIGIT")]
)
def test_forty_fours_keys_work_at_the_seed_prompt(page, name, ending):
    page.ask("fortyfour")
    page.ask("answer", game="fortyfour", keys="D")
    page.ask("fortyfour-key", name=name)
    assert ending in page.latest["typed"]["text"]
    assert page.latest["typed"]["text"].endswith("GUESS 1 = ")


def test_forty_fours_example_is_right_and_gives_nothing_away():
    html = (ROOT / "ibm1620" / "web" / "static" / "index.html").read_text(encoding="utf-8")
    target = re.search(r"If it had hidden (\d+)", html)[1]
    rows = re.findall(r'"row">(\d{4})</th><td>(\d\d)', html)
    assert len(rows) == 4
    for guess, count in rows:
        in_place = sum(a == b for a, b in zip(guess, target, strict=True))
        assert count == f"{len(shared_letters(guess, target))}{in_place}"
    assert "COUNT 44" not in FortyFour(".7058031").type(target)


def test_jotto_warns_of_a_last_word_that_would_lose(page):
    page.ask("jotto", seed="1620", word="apple")
    page.ask("answer", game="jotto", keys="n")
    while not (paper := page.latest["typed"]["text"]).endswith("YOUR WORD "):
        keys = "crane" if paper.endswith("YOUR GUESS ") else page.latest["advice"]["text"][-1]
        page.ask("answer", game="jotto", keys=keys)
    for word, warning in ("applr", "does not know APPLR"), ("apply", "does not fit your reply"):
        page.ask("answer", game="jotto", keys=word)
        assert warning in page.latest["advice"]["text"]
        assert page.latest["typed"]["text"] == ""
    page.ask("answer", game="jotto", keys="apple")
    assert "NOTHING WRONG" in page.latest["typed"]["text"]
