"""Files that other simulators read, though they are untidy, damaged or in an archive."""

import gzip
import io
import tarfile
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ibm1620 as api
from cards import archives, formats
from cards.media import Deck, Tape
from tests.commandline import ibm1620
from tests.support import DATA

DECK = (DATA / "stored" / "program-1.txt").read_bytes()
KEPT = "KEPT 6\u030520\u0305"


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred(name, data):
    content, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(data)
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


ARCHIVES = {
    "gz": gzip.compress(DECK),
    "tar.gz": tarred("deck", DECK),
    "zip": zipped({"a/": "", "a/deck": DECK, "a/README.txt": "Hi", "__MACOSX/a/._deck": "?"}),
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_an_archive_with_one_usable_file_is_opened(kind):
    Path("unnamed").write_bytes(ARCHIVES[kind])
    assert ibm1620("run", "unnamed", input="\n").stdout == KEPT


def test_a_source_in_an_archive_is_assembled():
    Path("hi.sps.gz").write_bytes(gzip.compress(b"GO WATY T\n H\nT DAC 3,HI@\n DEND GO"))
    assert ibm1620("run", "hi.sps.gz").stdout == "HI"


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (zipped({"a": DECK, "b": DECK}), r"holds 2 files \('a', 'b'\)"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "office document"),
        (ARCHIVES["gz"][:-20], "archive is damaged"),
        (gzip.compress(bytes(33_000_000), 1), "at most 32,000,000 bytes"),
    ],
    ids=["two", "office", "cut", "vast"],
)
def test_an_archive_that_will_not_do_is_refused_with_the_cause(data, complaint):
    Path("x").write_bytes(data)
    with pytest.raises(api.MediaError, match=complaint):
        api.read_deck("x")


@pytest.mark.parametrize("arguments", [["run", "deck", "--punch"], ["play", "--lessons"]])
def test_nothing_is_added_to_an_archive(arguments):
    Path("deck").write_bytes(DECK)
    Path("cards.gz").write_bytes(old := gzip.compress(b"Q5246J|\n"))
    result = ibm1620(*arguments, "cards.gz")
    assert result.exit_code == 2 and "archive" in result.stderr
    assert Path("cards.gz").read_bytes() == old


@settings(max_examples=100)
@given(st.sampled_from(list(ARCHIVES.values())), st.integers(0, 700), st.binary(max_size=2))
def test_a_damaged_archive_gives_bytes_or_a_media_error(data, at, patch):
    with suppress(api.MediaError):
        assert isinstance(archives.unpacked(data[:at] + patch + data[at + 1 :], "x"), bytes)


@pytest.mark.parametrize(
    "frames",
    [b"\x01\x03\x02\x80", b"\x01\x02\x13\x04", b"\x01" * 30 + b"\xff" + b"\x02" * 30 + b"\x80"],
)
def test_a_binary_tape_with_a_bad_frame_or_no_end_of_line(frames):
    assert formats.read(bytes(3) + frames, "unnamed") == Tape(frames)


def test_text_whose_bytes_could_be_frames_is_still_cards():
    assert formats.read(b"1 2 4 7 8 1 2 4 7 8 1 2 4\n", "x") == Deck(
        ["1 2 4 7 8 1 2 4 7 8 1 2 4".ljust(80)]
    )


@pytest.mark.parametrize("text", ["A\fB\n", "A\n\fB\n\f", "A\f\nB", "\fA\r\n\f\r\nB"])
def test_a_form_feed_ends_a_card_and_adds_none(text):
    assert formats.read(text.encode(), "x") == Deck(["A".ljust(80), "B".ljust(80)])


def test_a_no_break_space_is_a_blank_column():
    assert formats.read("A\xa0B".encode(), "x") == Deck(["A B".ljust(80)])


def test_text_may_come_before_column_binary():
    text = "Recovered in 1999.\n$COLUMN_BINARY\n" + "@@" * 80 + "\n$END_OF FILE\nThe end.\n"
    assert formats.read(text.encode(), "x") == Deck([" " * 80])


def test_a_core_image_may_have_other_comments_and_settings():
    image = formats.read(b"/ a note\n* model 2\n*tabs: 5; 9\n00000: 04 18 / halt\n", "x")
    assert (image.digits[:3], image.tabs) == (b"\x04\x18\0", (5, 9))


@pytest.mark.parametrize("text", ["10: 20", "10: 15", "TIMES\n12: 10\nEND"])
def test_data_cards_with_colons_are_not_a_core_image(text):
    assert formats.detect_format(text.encode(), "data") == "cards"


def test_a_card_with_a_colon_is_refused_as_a_card():
    Path("echo.sps").write_text("GO RACD 601\n H\n DEND GO")
    Path("data").write_text("10: 20\n")
    assert (
        "card 1, column 3: ':' is not a 1620 character" in ibm1620("run", "echo.sps", "data").stderr
    )


def test_debug_gives_a_deck_the_names_of_its_source():
    source = "GO AM N,1,10\nDONE H\nN DC 2,41\n DEND GO"
    Path("p.sps").write_text(source)
    api.write_deck("p.txt", api.assemble(source).deck())
    result = ibm1620("debug", "p.txt", "--symbols", "p.sps", input="break DONE\nc\nshow N\n")
    assert "p.sps:2 | DONE H" in result.stderr and "N = 42" in result.stderr
    assert "differ" not in result.stderr

    Path("other.sps").write_text(source.replace("GO AM", "GO NOP\n AM"))
    warned = ibm1620("debug", "p.txt", "--symbols", "other.sps").stderr
    assert "other.sps: warning: 3 of its 3 instructions differ" in warned and "line 1" in warned
