"""The console's requests: nothing is lost, and a file is recognised before it replaces anything."""

import pytest

from ibm1620 import assemble
from ibm1620.web import protocol
from ibm1620.web.set_aside import MOST_KEPT
from tests.ibm1620.web.test_tab import FIRST, Page

PUNCHER = "GO WNCD N\n H\nN DSC 3,42@\n DEND GO"
READER = "GO RACD T\n WACD T\n H\nT DAS 80\n DEND GO"
SUM = "1100037000~34380003600100480000000000~12|"


@pytest.fixture
def page():
    return Page()


def deck_of(source):
    return "\n".join(assemble(source).deck()).encode()


def undo(page):
    assert not page.ask("bring-back", number=page.latest["notice"]["undo"])


@pytest.mark.parametrize(
    "replace",
    [
        lambda page: page.ask("build", model=2, memory=20_000),
        lambda page: page.ask("shipped", deck="ttt"),
        lambda page: page.upload("first.sps", FIRST.encode()),
        lambda page: page.ask("look-inside", game="ttt"),
        lambda page: page.run(FIRST),
    ],
)
def test_a_replaced_machine_comes_back_whole(page, replace):
    page.run(PUNCHER, breakpoints=[2])
    before = [page.latest[view] for view in ("console", "media", "core", "program")]
    assert not replace(page)
    assert page.latest["media"]["stacker"] == 0
    undo(page)
    assert [page.latest[view] for view in ("console", "media", "core", "program")] == before


def test_punched_cards_outlast_many_later_machines(page):
    page.run(PUNCHER)
    for _ in range(MOST_KEPT + 2):
        page.run(FIRST, run=False)
    kept = page.latest["bench"]["set_aside"]
    assert len(kept) == MOST_KEPT
    assert kept[-1] == [1, "p.sps, 2 instructions, 1 punched card"]
    assert page.latest["bench"]["has_work"]
    assert "no longer" in page.ask("bring-back", number=2)


def test_an_empty_machine_is_not_set_aside(page):
    page.ask("shipped", deck="ttt")
    assert not page.latest["bench"]["set_aside"]
    assert not page.latest["bench"]["has_work"]


def test_emptying_the_hopper_is_undone(page):
    page.ask("shipped", deck="novice")
    page.ask("command", line="runout")
    undo(page)
    assert page.latest["media"]["hopper"] == 10


def test_what_is_no_program_replaces_nothing(page):
    page.run(FIRST)
    before = page.latest["console"]
    files = {
        b"Dear visitor, this is a note about the machine.\n": "ordinary text",
        page.download("paper"): "printed output",
        b"HELLO\nWORLD\n": "drop it on the hopper",
        b"Q5246J|\n": "tic-tac-toe",
    }
    for content, advice in files.items():
        refusal = page.upload("file.txt", content, to="start")
        assert advice in refusal
        assert "ibm1620 " not in refusal
    assert page.latest["console"] == before


def test_a_source_is_data_for_a_deck_but_replaces_a_source(page):
    page.upload("reader.txt", deck_of(READER))
    page.ask("key", name="start")
    page.upload("p.sps", PUNCHER.encode())
    assert page.download("cards").strip() == b"GO WNCD N"
    page.run(READER)
    page.upload("first.sps", FIRST.encode())
    assert page.latest["program"]["text"] == FIRST


def test_a_large_saved_machine_is_started_while_a_reader_waits(page):
    page.run(PUNCHER)
    punch = page.tab._console.machine.punch
    for _ in range(49_999):
        punch.log = punch.log.plus("1" * 80)
    saved = page.download("machine")
    page.run(READER)
    assert not page.upload("machine.json", saved)
    assert page.latest["media"]["stacker"] == 50_000


def test_an_upload_has_a_limit(page, monkeypatch):
    monkeypatch.setattr(protocol, "LARGEST_UPLOAD", 1000)
    assert "at most 1,000 bytes" in page.upload("deck.txt", b" " * 1001)


def test_added_cards_lose_their_title(page):
    page.upload("deck.txt", b"MY PROGRAM\n" + deck_of(PUNCHER), to="data")
    assert "title card" in page.latest["notice"]["text"]
    page.ask("key", name="load")
    page.ask("key", name="start")
    assert page.latest["media"]["stacker"] == 1


def test_a_chosen_model_applies_at_once_only_to_an_unused_machine(page):
    page.upload("deck.txt", deck_of(PUNCHER), to="data")
    page.ask("build", model=2, memory=40_000, now=False)
    page.ask("key", name="load")
    page.ask("key", name="start")
    page.ask("build", model=1, memory=20_000, now=False)
    assert "stays a Model 2 with 40,000 digits" in page.latest["notice"]["text"]
    assert (page.latest["console"]["model"], page.latest["media"]["stacker"]) == (2, 1)


@pytest.mark.parametrize(("model", "lacks"), [(1, True), (2, False)])
def test_missing_tables_are_reported_only_where_they_matter(page, model, lacks):
    page.ask("build", model=model, memory=20_000)
    page.ask("command", line="insert 48")
    assert not page.latest["bench"]["lacks_tables"]
    page.ask("command", line=f"insert {SUM}")
    assert page.latest["bench"]["lacks_tables"] == lacks


def test_sie_runs_one_instruction_and_a_check_needs_reset(page):
    page.ask("key", name="insert")
    page.ask("key", name="release", keys="41" + "0" * 10 + "41")
    for address in 12, 24:
        page.ask("key", name="sie")
        assert page.latest["console"]["address"] == address
    page.ask("key", name="sie")
    assert "until reset clears" in page.ask("key", name="sie")


@pytest.mark.parametrize("what", ["paper", "cards", "tape", "printout", "plot"])
def test_an_empty_download_is_refused(page, what):
    assert "nothing to download" in page.ask("download", what=what)


def test_a_deck_never_has_the_name_of_its_source(page):
    page.ask("download-object", name="prog.txt", text=PUNCHER, what="deck")
    assert page.latest["file"]["name"] == "prog-deck.txt"
