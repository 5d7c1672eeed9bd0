"""Playing, training and verifying a game that the user has changed."""

from pathlib import Path

import pytest

import ibm1620 as api
from cards.folders import data_folder
from programs.game import SOURCES
from tests.commandline import ibm1620
from tests.learners import change

SOURCE, PORT = "my game/ttt.sps", "my game/port.py"
WIN = "9\n1\n7\n4\n"
DEFEAT = "02120LOST  WATYDEFEAT"


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IBM1620_DATA_DIR", str(tmp_path / "data"))
    api.copy_ttt("my game")


def test_copy_writes_nothing_if_either_file_exists():
    Path(SOURCE).unlink()
    Path(PORT).write_text("mine")
    result = ibm1620("ttt", "copy", "my game")
    assert result.exit_code == 2 and "port.py: it exists already" in result.stderr
    assert Path(PORT).read_text() == "mine" and not Path(SOURCE).exists()


@pytest.mark.parametrize("options", [(), ("--lessons", "novice"), ("--tape",)])
def test_a_changed_program_leaves_the_real_lessons_alone(options):
    change(SOURCE, "NEW GAME@", "NEW TURN@")
    result = ibm1620("play", "--source", SOURCE, *options, input=WIN + "brainwash\n")
    assert result.exit_code == 0 and "NEW TURN" in result.stdout
    assert not data_folder().exists()


def test_a_changed_program_keeps_lessons_in_a_named_file():
    ibm1620("play", "--source", SOURCE, "--lessons", "kept.txt", input=WIN)
    assert [card[:6] for card in api.read_lessons("kept.txt")] == ["Q5246J"]


def test_the_driver_follows_a_program_that_has_moved_and_grown():
    change(SOURCE, "DORG1302", "DORG21302")
    change(SOURCE, "DORG1446", "DORG21500")
    game = api.TicTacToe(["Q5246J"], program=SOURCE)
    assert game.new_game().startswith("4921500\nNEW GAME")
    game.brainwash()
    assert [game.play(key).result for key in "9174"][-1] == "YOU WIN"


def test_a_missing_label_is_named_and_no_lesson_is_lost():
    change(SOURCE, "WASH", "WIPE")
    result = ibm1620("play", "--source", SOURCE, "--lessons", "d", input=WIN + "brainwash\n")
    assert "ttt.sps: it has no label WASH" in result.stderr and len(api.read_lessons("d")) == 1


@pytest.mark.parametrize("game", ["fortyfour", "jotto"])
def test_the_other_games_take_a_source(game):
    Path("g.sps").write_text((SOURCES / f"{game}.sps").read_text())
    change("g.sps", "SEED @", "SEAD @")
    assert "SEAD" in ibm1620("play", game, "--source", "g.sps").stdout


@pytest.mark.parametrize(
    ("new", "cause"), [("B   *", "without stopping"), ("BB", "cannot go on"), ("B   NIL", "NIL")]
)
@pytest.mark.parametrize("command", ["play", "ttt train -o d"])
def test_a_broken_source_is_reported_at_its_line(command, new, cause):
    line = Path(SOURCE).read_text().splitlines().index(DEFEAT) + 1
    change(SOURCE, DEFEAT, f"02120LOST  {new}")
    result = ibm1620(*command.split(), "--source", SOURCE, input=WIN)
    assert result.exit_code and cause in result.stderr
    assert f"{SOURCE}, line {line}: " in result.stderr or f"{SOURCE}:{line}:" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("CAPACITY = 2800", "CAPACITY = = 2800", ", line {}: SyntaxError"),
        ("CAPACITY = 2800", "import no_such_thing", ", line {}: ModuleNotFoundError"),
        ("CAPACITY = 2800", "raise SystemExit", ", line {}: SystemExit"),
        ("self.sequence += 1", "1 / 0", ", line {}: ZeroDivisionError"),
        ("def copy(", "def clone(", ": it does not define TicTacToe.copy"),
        ("class TicTacToe", "class Game", ": it does not define TicTacToe."),
    ],
)
@pytest.mark.parametrize("command", ["verify novice", "train -o d", "explain novice"])
@pytest.mark.slow
def test_a_broken_oracle_is_reported_at_its_line(command, old, new, message):
    line = Path(PORT).read_text().partition(old)[0].count("\n") + 1
    change(PORT, old, new)
    result = ibm1620("ttt", *command.split(), "--oracle", PORT)
    assert result.exit_code == 2 and PORT + message.format(line) in result.stderr


def test_the_hunter_stops_if_its_oracle_does_not_match():
    change(SOURCE, "TFM SQUARE,5,10", "TFM SQUARE,8,10")
    with pytest.raises(api.GameError, match="plans with the shipped port"):
        api.train_ttt(program=SOURCE)
    assert api.verify_ttt(program=SOURCE).difference.keys == "1"


def test_unchanged_copies_train_as_the_originals_do():
    assert api.train_ttt(program=SOURCE, oracle=PORT, games=10) == api.read_lessons("novice")
