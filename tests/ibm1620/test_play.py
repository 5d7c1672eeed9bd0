"""`ibm1620 play`, as a user runs it with piped input."""

import os
import subprocess
import sys

import pytest

from ibm1620 import read_deck, write_deck
from programs.ttt.lessons import shipped_deck
from programs.ttt.port import TicTacToe
from tests.programs.ttt_helpers import TRAP, on_paper, wins
from tests.support import ROOT

CARD = "Q5246J|".ljust(75) + "]0001"


@pytest.fixture
def lessons(tmp_path):
    return tmp_path / "lessons.txt"


@pytest.fixture
def play(tmp_path, lessons):
    def run(*lines, options=("--lessons", lessons), status=0):
        done = subprocess.run(
            [sys.executable, "-m", "ibm1620", "play", *options],
            input="".join(f"{line}\n" for line in lines),
            env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"},
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )
        assert done.returncode == status, done.stderr
        return done

    return run


def paper(cards, *steps):
    """All of standard output, by the port. A step is keys to type, or a deck to brainwash with."""
    game = TicTacToe(cards)
    for step in steps:
        if isinstance(step, list):
            game.brainwash(step)
        else:
            for key in step:
                game.type(key)
    return on_paper(game.paper) + "\n"


def test_it_remembers_a_trap_in_the_data_folder_across_a_restart(play, tmp_path):
    first = play(*TRAP, options=[])
    assert first.stdout == paper([], TRAP)
    assert "YOU WIN" in first.stdout and "Q5246J on a card" in first.stderr
    second = play(*TRAP, options=[])
    assert second.stdout == paper([CARD], TRAP)
    assert "YOU WIN" not in second.stdout and "It knows 1 lesson." in second.stderr
    [kept] = tmp_path.rglob("data/ttt-lessons.txt")
    assert read_deck(kept) == [CARD] and str(kept) in first.stderr


def test_brainwash_forgets_and_sets_the_old_file_aside(play, lessons, tmp_path):
    write_deck(lessons, [CARD])
    (tmp_path / "lessons.old1.txt").write_text("older\n")
    done = play("brainwash", *TRAP)
    assert done.stdout == paper([CARD], [], TRAP)
    assert "YOU WIN" in done.stdout and "lessons.old2.txt" in done.stderr
    assert read_deck(lessons) == [CARD[:-1] + "2"]
    assert read_deck(tmp_path / "lessons.old2.txt") == [CARD]
    assert (tmp_path / "lessons.old1.txt").read_text() == "older\n"


def test_a_deck_fed_by_name_or_from_a_file_survives_a_restart(play, lessons, tmp_path):
    trained, novice = shipped_deck("trained"), shipped_deck("novice")
    write_deck(tmp_path / "my class.crd", novice, "binary-cards")
    done = play("brainwash trained", *TRAP, "brainwash my class.crd")
    assert done.stdout == paper([], trained, TRAP, novice)
    assert read_deck(tmp_path / "lessons.old1.txt") == trained
    assert read_deck(lessons) == novice
    keys = next(wins(TicTacToe()))  # The game that taught the first lesson.
    assert play(*keys).stdout == paper(novice, keys) != paper([], keys)


def test_bad_decks_and_keys_change_nothing_and_stay_off_the_paper(play, lessons, tmp_path):
    write_deck(lessons, [CARD])
    write_deck(tmp_path / "torn.txt", [CARD, "Q52"])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    notices = {
        "brainwash expert": "no such file",
        "brainwash torn.txt": "card 2, column 4",
        "brainwash .": "it is a folder",
        "?": "not on the 1620's keyboard",
        "1" * 100: "not 100",
        "help": "brainwash DECK",
    }
    done = play("9", *notices, "9", "", "1", "new", "quit", "5")
    game = TicTacToe([CARD])
    for keys in "9", "9", "", "1":
        game.type(keys)
    game.new_game()
    assert done.stdout == game.paper + "\n"
    assert [notice for notice in notices.values() if notice not in done.stderr] == []
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_tape_version_reads_and_adds_to_the_same_file(play, lessons):
    write_deck(lessons, ["N2849J"])
    done = play(*TRAP, options=["--tape", "--lessons", lessons])
    assert done.stdout == paper([], TRAP)
    assert "Q5246J on the tape" in done.stderr
    assert [card.rstrip() for card in read_deck(lessons)] == ["N2849J", CARD[:7]]


def test_a_damaged_card_is_refused(play, lessons):
    lessons.write_text(text := f"{CARD}\nQ52X6J\n")
    done = play(*TRAP, status=2)
    assert done.stdout == ""
    assert str(lessons) in done.stderr and "card 2, column 4" in done.stderr
    assert lessons.read_text() == text


def test_blank_and_repeated_cards_are_not_fed(play, lessons):
    lessons.write_text(text := "\nN2849J\n   \nN2849J|\n\n")
    assert "It knows 1 lesson." in play(*TRAP).stderr
    assert lessons.read_text() == f"{text}{CARD[:-1]}2\n"  # One card read, and one punched.


def test_lessons_that_are_on_tape_stay_on_tape(play, tmp_path):
    tape = tmp_path / "lessons.pt"
    play(*TRAP, options=("--tape", "--lessons", tape))
    assert len(tape.read_bytes()) == 7
    assert play(*TRAP, options=("--lessons", tape)).stdout == paper([CARD], TRAP)
