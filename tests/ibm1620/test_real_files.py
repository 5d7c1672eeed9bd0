"""Every kind of text file, through the command that reads it: as people save it, and as garbage."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ibm1620 as api
from cards.deck_files import write_text_deck
from cards.text import LARGEST_FILE
from tests.commandline import ibm1620
from tests.support import DATA

ECHO = """\
     GO    RATYTEXT
           WATYTEXT
           H
           B   GO
     TEXT  DAC 6,.....@
           DENDGO
"""

# For each kind: its extension, its text, the command that reads it, and what is typed.
KINDS = {
    "source": ("sps", ECHO, "run {} --limit 2000", "hello\n"),
    "deck": ("txt", write_text_deck(api.assemble(ECHO).deck()), "run {} --limit 2000", "\nhello\n"),
    "core": ("cmem", (DATA / "stored/program-1.cmem").read_text(), "run {} --limit 2000", "\n"),
    "script": (
        "txt",
        "# Say it.\ntype HELLO\nstart\n",
        "run echo.sps --limit 2000 --script {}",
        "",
    ),
    "lessons": ("txt", "Q5246J|\nK56983|\n", "play --lessons {}", "9\n1\n1\n8\n"),
    "words": ("txt", "SNARK\nBLAST\nEERIE\n", "play jotto --seed 1 --words {}", "n\n1\n"),
}

WAYS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, unmarked": lambda text: text.encode("utf-16-be"),
    "lower case": lambda text: text.lower().encode(),
    "Ctrl-Z": lambda text: text.encode() + b"\x1a",
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "trailing blanks": lambda text: text.replace("\n", "   \n").encode(),
}


def use(kind, content, name=None):
    extension, _, command, keys = KINDS[kind]
    Path("echo.sps").write_text(ECHO)
    path = Path(name or f"plain.{extension}")
    path.write_bytes(content)
    return ibm1620(*(path if word == "{}" else word for word in command.split()), input=keys)


@pytest.mark.parametrize("kind", KINDS)
def test_each_way_of_saving_gives_the_same_paper(kind):
    extension, text, *_ = KINDS[kind]
    plain = use(kind, text.encode())
    assert (plain.exit_code, len(plain.stdout) >= 10) == (0, True)
    for way, save in WAYS.items():
        result = use(kind, save(text), f"mon café 1.{extension.upper()}")
        assert (result.exit_code, result.stdout) == (0, plain.stdout), way


@pytest.mark.parametrize("way", WAYS)
def test_a_lesson_can_be_added_however_the_file_was_saved(way):
    Path("lessons.txt").write_bytes(WAYS[way]("K56983|\n"))
    ibm1620("play", "--lessons", "lessons.txt", input="9\n1\n7\n4\n")
    assert [card[:6] for card in api.read_lessons("lessons.txt")] == ["K56983", "Q5246J"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_wrong_thing_is_named(kind):
    extension, _, command, _ = KINDS[kind]
    assert "this is a PDF document" in use(kind, b"%PDF-1.7\n\x93\x00").stderr
    assert "at most 400,000 lines" in use(kind, b"\n" * 400_001).stderr
    Path(f"folder.{extension}").mkdir()
    result = ibm1620(*command.format(f"folder.{extension}").split())
    assert f"folder.{extension}: cannot be read: it is a folder" in result.stderr
    with Path(f"vast.{extension}").open("wb") as vast:
        vast.truncate(LARGEST_FILE + 1)
    result = ibm1620(*command.format(f"vast.{extension}").split())
    assert (result.exit_code, "at most 32,000,000 bytes" in result.stderr) == (2, True)


def test_a_curly_quote_is_placed():
    result = use("source", ECHO.replace(".....", "IT’S.").encode())
    assert "plain.sps:5:20: error[bad-character]: '’' (U+2019" in result.stderr


PIECES = st.binary(max_size=3) | st.sampled_from(
    [b"\n", b" ", b"|", b"9" * 90, b"\x80", b"\0", b"~", b"-1", b"\nstep 9\n", b"\ninsert 3\n"]
)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=settings().max_examples // 4)
@given(st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 3), PIECES), min_size=1, max_size=4))
def test_any_damage_gives_a_result_or_a_message_that_names_the_file(kind, edits):
    content = bytearray(KINDS[kind][1].encode())
    for at, length, piece in edits:
        first = at % (len(content) + 1)
        content[first : first + length] = piece
    result = use(kind, bytes(content))
    assert result.exit_code in range(5)
    if result.exit_code in (1, 2):
        assert "plain." in result.stderr or "standard input, line" in result.stderr


def test_a_vast_line_or_picture_is_refused_briefly():
    result = use("source", b"GO H\n" + b"X" * 10_001)
    assert "plain.sps:2:1: error[long-line]" in result.stderr
    assert len(result.stderr) < 300
    Path("deck.txt").write_text("\n" * 2001)
    assert "choose some with --only" in ibm1620("cards", "show", "deck.txt", "-o", "p.svg").stderr
