"""`ibm1620 play jotto`, `ibm1620 jotto compare`, and the player's own word list."""

import itertools
import random
import re
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibm1620.cli.jotto import summary_row
from ibm1620.games.word_file import read_words
from programs.jotto import port
from programs.jotto.coach import shared_letters
from tests.commandline import ibm1620

FEW = ["SNARK", "BLAST", "GLYPH", "RAINS", "EERIE", "QUIET", "REEKS", "LEVEE"]
five_letters = st.text("ABCD", min_size=5, max_size=5)


@pytest.fixture
def words(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("\n".join(FEW))
    return path


def play(words, *lines):
    result = ibm1620("play", "jotto", "--seed", 3, "--words", words, input="\n".join(lines))
    assert result.exit_code == 0
    return result


def test_standard_output_is_the_paper_and_the_help_never_reaches_it(words):
    result = play(words, "mine eerie", "know zebra", "know snark", "n", "seven", "help", "1")
    model = port.Jotto(FEW, seed=3)
    for keys in "n", "seven", "1":
        model.type(keys)
    assert result.stdout == model.paper + "\n"
    assert result.stderr.startswith("Think of a five-letter word.")
    assert "does not know ZEBRA" in result.stderr
    assert "knows SNARK" in result.stderr
    guess = re.search(r"MY GUESS IS (\w+)", model.paper)[1]
    assert re.search(f"{guess} and your EERIE .* {port.common(guess, 'EERIE')}\n", result.stderr)


def test_an_unknown_guess_is_played_only_when_typed_twice(words):
    assert "ZEBRA" not in play(words, "y", "zebra").stdout
    assert "YOUR GUESS ZEBRA   IN COMMON" in play(words, "y", "zebra", "zebra").stdout


@pytest.mark.parametrize(
    ("line", "said"),
    [("mine", "needs a word"), ("mine zebra", "would lose"), ("a" * 61, "60 characters")],
)
def test_a_slip_is_explained_and_play_goes_on(words, line, said):
    result = play(words, line, "y")
    assert said in result.stderr
    assert result.stdout.endswith("YOUR GUESS \n")


@given(five_letters, five_letters)
def test_the_counting_help_is_right(guess, word):
    assert len(shared_letters(guess, word)) == port.common(guess, word)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_from_any_editor(words, encoding):
    words.write_bytes("snark\r\n\r\n Blast \r\nSNARK\r\ncat\r\ncan't\r\ncafés\r\n".encode(encoding))
    assert read_words(words, print) == ["SNARK", "BLAST"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("cat\nbl4st\n", "line 2: .*4.* is not a letter"),
        ("snark blast\n", "line 1: a line may have only one word"),
        ("cat\n", "no words of five letters"),
    ],
)
@pytest.mark.parametrize("command", [("play", "jotto"), ("jotto", "compare")])
def test_a_bad_list_is_refused(words, command, text, said):
    words.write_text(text)
    result = ibm1620(*command, "--words", words)
    assert result.exit_code == 2
    assert re.search(said, result.stderr)


@pytest.mark.parametrize("command", [("play", "jotto"), ("jotto", "compare", "--games", 1)])
def test_a_line_that_is_no_word_is_skipped_with_a_notice(words, command):
    words.write_text("snark\n3D\nblast\n")
    result = ibm1620(*command, "--words", words)
    assert result.exit_code == 0
    assert "line 2: '3' is not a letter. Skipped 1 such line." in result.stderr


def test_compare_reports_what_the_port_plays(words):
    result = ibm1620("jotto", "compare", "--games", 9, "--seed", 7, "--words", words)
    rows = [line.split() for line in result.stdout.splitlines()[2:]]
    assert [row[0] for row in rows] == ["paper", "sieve", "best", "book"]
    for strategy, games, mean, *_ in rows:
        model = port.Jotto(FEW, seed=7, strategy=strategy, batch=True)
        for word in random.Random(7).choices(FEW, k=9):
            model.type(word)
        moves = map(int, re.findall(r"FOUND IN MOVE (\d+)", model.paper))
        assert (games, mean) == ("9", f"{statistics.fmean(moves):.2f}")


def test_the_summary():
    assert summary_row("sieve", [10, None]).split() == ["sieve", "2", "15.00", "5.00", "20", "1"]
    assert summary_row("best", [4]).split() == ["best", "1", "4.00", "-", "4", "0"]


@pytest.mark.parametrize("as_file", [False, True])
def test_added_words_pass_the_audit_and_the_rest_stay(tmp_path, as_file):
    (tmp_path / "more.txt").write_text("snark\nGlyph\nfichu\ncrane\n")
    added = tmp_path / "more.txt" if as_file else "snark, Glyph,fichu,crane"
    result = ibm1620("play", "jotto", "--add-words", added, input="know fichu\ny\nglyph\n")
    assert "WORDS KNOWN 3429" in result.stdout
    assert "knows FICHU" in result.output
    assert "GLYPH   IN COMMON" in result.stdout


def test_a_word_that_cannot_be_added_is_named():
    result = ibm1620("jotto", "compare", "--add-words", "snark,boojum")
    assert (result.exit_code, "cannot add 'boojum'" in result.output) == (2, True)


def test_more_words_than_fit_are_refused():
    many = ["ZZ" + "".join(letters) for letters in itertools.product("ABCDEFGHI", repeat=3)]
    result = ibm1620("play", "jotto", "--add-words", ",".join(many))
    assert "cannot add 729 words: the 1620 has room for 574 more" in result.output
