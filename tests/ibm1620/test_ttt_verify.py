"""ibm1620 ttt verify: what it catches, what it says that it covered, and where it leads."""

import re
import shlex
from pathlib import Path

import pytest

import ibm1620 as api
from cards.folders import cache_folder
from programs.ttt.proof import trials
from tests.commandline import ibm1620
from tests.learners import change, learner
from tests.sources import HELLO, saved
from tests.support import corpus_file

pytestmark = pytest.mark.slow

SOURCE, PORT = "mine/ttt.sps", "mine/port.py"


def verify(*arguments):
    result = ibm1620("ttt", "verify", *arguments)
    return result.exit_code, result.stdout


@pytest.fixture
def only(monkeypatch):
    """Run just some of the trials, to save time."""

    def choose(*names):
        chosen = [trial for trial in trials.TRIALS if trial.run.__name__ in names]
        assert len(chosen) == len(names)
        monkeypatch.setattr(trials, "TRIALS", chosen)

    return choose


def break_program(*changes):
    learner("mine")
    for old, new in changes:
        change(SOURCE, old, new)


def debug_there(text):
    """Run the printed command. Return the paper, and the statement that it stops before."""
    _, *words = shlex.split(text.splitlines()[-1])
    result = ibm1620(*words)
    assert result.exit_code == 0
    return result.stdout, re.findall(r"(?m)^\S+:\d+ \| (.*)", result.stderr)[-1]


def test_the_shipped_program_agrees_and_the_report_says_in_what():
    status, text = verify("half-trained")
    assert status == 0 and "the same moves and cards in 9,082 games, from 18 states" in text
    exhaustive, _, sampled = text.partition("And in a sample")
    assert "and then every next game" in exhaustive and "the tape version" in sampled
    assert "Not compared" not in text and "Every instruction ran" in text
    game = api.TicTacToe(api.read_lessons("half-trained"))
    *_, turn = map(game.play, re.findall(r"\d", re.search("After loading.*", text)[0]))
    assert turn.result == "YOU WIN"


def test_a_learner_that_never_remembers_is_shown_by_the_fewest_games():
    """No second game can draw the bad square again, so one game lies between the two."""
    break_program(("02150      AM  COUNT,6,10\n", ""))
    status, text = verify("--source", SOURCE)
    assert status == 1 and "the same" not in text
    won, between, again = (
        keys.replace(" ", "") for keys in re.search("play (.*)", text)[1].split("; then ")
    )
    assert won.startswith(again) and "game 1 ends: YOU WIN" in text
    shipped, broken = api.TicTacToe(), api.TicTacToe(program=SOURCE)
    alike = [shipped.play(key) == broken.play(key) for key in won + between + again]
    assert all(alike[:-1]) and not alike[-1]
    paper, statement = debug_there(text)
    assert paper.endswith(f"YOUR PLAY {again[-1]}") and "WATYMINE" in statement


KEEP_ONE = "02140      TFM COUNT,TABLE\n02141      TR  -COUNT,OUTPUT-5"
FORGET_ONCE = "01230WASH  TFM COUNT,TABLE\n01231      TFM WASH+1,41,10,"
FAULTS = {
    # The old text and the new; the trial that finds it; the report; where the debugger stops.
    "another opening": ("SQUARE,2,10", "SQUARE,4,10", "first_game", "play 5$", "WATYMINE"),
    "no early loss": ("EARLY SF ", "EARLY NOP", "first_game", r"play( \d){4}$", "WNCD"),
    "zeros for blanks": ("07610      DNB", "07610      DS ", "first_game", "card .*000", "WNCD"),
    "a loop": ("LOST  WATYDEFEAT", "LOST  B   *", "first_game", "without stopping", "B   *"),
    "an empty entry": ("BNE WRONG", "NOP WRONG", "wrong_entries", 'play ""$', "WATYMINE"),
    "a zero": ("BD  WRONG", "NOP WRONG", "wrong_entries", 'play "0"$', "WATY"),
    "cards ignored": ("04220      BNF", "04220      B  ", "fresh_starts", "the card", "WATY"),
    "no forgetting": (
        "01230WASH  TFM COUNT,TABLE,,",
        FORGET_ONCE,
        "fresh_starts",
        "brainwash",
        "WATY",
    ),
    "one lesson only": (
        *(
            "02140      TR  -COUNT,OUTPUT-5",
            KEEP_ONE,
            "many_defeats",
            "last of [345] games",
            "WATY",
        ),
    ),
    "all forbidden": ("04270      TF ", "04270      NOP", "forbidding_decks", "stopping", ""),
    "one lesson short": ("BNH FITS", "BL  FITS", "full_memory", "2,800 cards", "RCTY|WATY"),
    "on tape alone": (
        *("05050READ  BTM TRIM,0", "05050READ  BTM TRIM,0\n05133      B   NEW", "on_tape"),
        *("on tape: they DIFFER", ""),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_kind_of_fault_is_found_and_the_debugger_opens_there(fault, only):
    old, new, trial, said, statement = FAULTS[fault]
    break_program((old, new))
    only(trial)
    status, text = verify(saved("none.txt", ""), "--source", SOURCE)
    assert status == 1 and re.search(said, text, re.MULTILINE), text
    assert re.search(statement, debug_there(text)[1])


def test_a_difference_from_python_can_be_played_again():
    break_program(("04220      BNF", "04220      B  "))
    lessons = api.read_lessons("novice")
    difference = api.verify_ttt(lessons, program=SOURCE).difference
    assert (difference.before, difference.lessons, difference.tape) == ((), lessons, False)
    game = api.TicTacToe(lessons, program=SOURCE)
    *_, last = map(game.type, difference.keys)
    assert last.replace("\n", " / ") == difference.found != difference.expected


def test_an_object_deck_of_ours_gets_none_of_the_librarys_excuses(only):
    break_program(("BNE WRONG", "NOP WRONG"))
    api.write_deck("deck.txt", api.assemble_file(SOURCE).deck())
    only("wrong_entries")
    status, text = verify("--against", "deck.txt")
    assert status == 1 and 'play ""' in text
    assert ibm1620(*shlex.split(text.splitlines()[-1])[1:]).stdout.endswith("YOUR PLAY ")


def test_a_program_that_is_no_game():
    status, text = verify("--against", saved("hello.sps", HELLO))
    assert status == 1 and "DIFFER before the first move" in text


def test_code_that_never_runs_is_listed(only):
    break_program(("01280      B   NEW", "01280      BNC2NEW\n01285      H"))
    only("first_game")
    status, text = verify("novice", "--source", SOURCE)
    assert status == 0 and "Every instruction ran" not in text
    assert re.search(r"never ran +mine/ttt.sps:\d+: 01285 +H", text)
    assert re.search(r"always branched +mine/ttt.sps:\d+: 01270", text)


def test_what_a_learner_lacks_is_named_and_is_no_failure(only):
    break_program(("WASH", "WIPE"), ("02200      WNCD", "           WNCD"))
    change(PORT, "def new_game", "def abandon")
    only("at_the_console", "on_tape")
    status, text = verify("novice", "--source", SOURCE, "--oracle", PORT)
    left_out = text.partition("Not compared:")[2]
    assert status == 0 and "no label WASH" in left_out and "no TicTacToe.new_game" in left_out
    assert "the tape version: its patch replaces card 02200" in left_out


def test_labels_may_move(only):
    break_program(("DORG1302", "DORG1290"), ("DORG1446", "DORG1440"))
    only("at_the_console")
    assert verify("novice", "--source", SOURCE)[0] == 0


def test_a_port_whose_copies_share_their_lessons_is_named(only):
    learner("mine")
    change(PORT, "self._mistakes: Mistakes = frozenset()", "self._mistakes = set()")
    change(PORT, "choices(self._mistakes,", "choices(frozenset(self._mistakes),")
    only("every_state")
    result = ibm1620("ttt", "verify", "novice", "--oracle", PORT)
    assert result.exit_code == 2 and "port.py: it does not always give the same" in result.stderr


def test_a_learner_that_opens_verifies():
    status, text = verify("novice", *learner("opens"))
    assert status == 0 and re.search("never ran .* 02110EARLY", text)


def test_the_cache_keeps_only_the_latest_scripts(monkeypatch, only):
    monkeypatch.setattr("ibm1620.cli.ttt_verify._FILES_KEPT", 1)
    monkeypatch.setenv("IBM1620_CACHE_DIR", "cache")
    break_program(("SQUARE,2,10", "SQUARE,4,10"))
    only("first_game")
    verify("--source", SOURCE)
    change(SOURCE, "SQUARE,5,10", "SQUARE,6,10")
    script = verify("--source", SOURCE)[1].split()[-1]
    assert [path.absolute() for path in cache_folder().glob("*/*")] == [Path(script)]


@pytest.mark.parametrize(
    ("copy", "is_damaged"),
    [
        (("mdoege/Py1620", "tic.txt"), True),
        (("mdoege/IBM1620-Baseball", "1620_11.0.013_tic_tac_toe.crd"), False),
    ],
)
def test_the_library_passes_but_for_the_four_known_differences(copy, is_damaged):
    status, text = verify("half-trained", "--against", corpus_file(*copy))
    assert status == 0 and "the same moves and cards" in text
    excused = re.search(r"Not compared:\n((?:  .*\n)+)", text)[1].splitlines()
    assert sum("known to differ" in line for line in excused) == 4 == len(excused) - is_damaged
    assert ("columns 8 to 75" in text) == is_damaged
