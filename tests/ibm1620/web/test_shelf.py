"""The library's shelves and its files, with no browser."""

import hashlib
import re
from base64 import b64encode

import pytest

import ibm1620
from ibm1620.headless import run_library
from ibm1620.library import catalogue
from ibm1620.web.tab import Tab
from tests.ibm1620.web.test_tab import Page as WholePage
from tests.support import corpus_file

SOURCE = """\
start rnty digit
      rcty
      waty text
      h
digit ds 5
text  dac 6,HELLO@
      dend start
"""
DECK = "\n".join(ibm1620.assemble(SOURCE).deck()).encode() + b"\n"
CATALOGUE = f"""
commits."us/ours" = "abc"
[hello]
shelf = "Ours"
summary = "A greeting"
credit = "Us"
how = "Watch."
repository = "us/ours"
files.program = {{ path = "hello.txt", sha256 = "{hashlib.sha256(DECK).hexdigest()}" }}
machine.memory = 40000
steps = ["start", "type 1"]
ends_at_halt = true
[monitor-i]
like = "hello"
repository = "us/ours"
files.sample = {{ path = "sample", sha256 = "0" }}
files.no-floating-point-pack = {{ path = "pack", sha256 = "0" }}
"""
PICK = {"type": "pick", "entry": "hello"}


def ask(tab, **request):
    """The last reply of each type, once the machine has stopped. `paper` is all that was typed."""
    replies = tab.receive(request)
    while tab.delay is not None:
        replies += tab.tick()
    paper = "".join(one["text"] for one in replies if one.get("sheet") == "typewriter")
    return {reply["type"]: reply for reply in replies} | {"paper": paper}


def encoded(content):
    return b64encode(content).decode()


def needs_files_of(name):
    for file in catalogue.find_entry(name).files.values():
        corpus_file(file.repository, file.path)


@pytest.fixture
def tab(monkeypatch, tmp_path):
    """A tab with an empty cache and a catalogue of our own."""
    monkeypatch.setattr(catalogue, "_entries", lambda: catalogue.read_catalogue(CATALOGUE))
    monkeypatch.setenv("IBM1620_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("IBM1620_MIRROR", "http://mirror.invalid")
    monkeypatch.delenv("IBM1620_NO_DOWNLOADS")
    return Tab()


@pytest.fixture
def address(tab):
    return ask(tab, **PICK)["wanted"]["files"][0]["address"]


def test_a_lacking_file_is_wanted_and_the_repeated_request_runs_the_steps(tab):
    listed = ask(tab, type="shelf")["shelf"]["entries"][0]["downloads"]
    replies = ask(tab, **PICK)
    assert "picked" not in replies
    assert replies["wanted"] == {"type": "wanted", "files": listed, "request": PICK}
    assert listed[0]["address"] == "http://mirror.invalid/us/ours/abc/hello.txt"
    ask(tab, type="fetched", address=listed[0]["address"], data=encoded(DECK))
    replies = ask(tab, **PICK)
    assert "HELLO" in replies["paper"]
    assert replies["console"]["memory"] == 40_000
    assert replies["guide"]["notes"] == ["The program has ended."]
    assert ask(tab, type="shelf")["shelf"]["entries"][0]["downloads"] == []
    assert ask(tab, type="build", model=1, memory=20_000)["guide"]["title"] == ""


def test_a_wrong_file_or_address_is_not_kept(tab, address, tmp_path):
    wrong = ask(tab, type="fetched", address=address, data=encoded(DECK + b" "))
    assert "wrong SHA-256" in wrong["refused"]["text"]
    unknown = ask(tab, type="fetched", address=f"{address}2", data=encoded(DECK))
    assert "has no file at" in unknown["refused"]["text"]
    assert not list(tmp_path.iterdir())


def test_a_picked_program_has_no_commands_that_name_files(tab, address, tmp_path):
    ask(tab, type="fetched", address=address, data=encoded(DECK))
    ask(tab, **PICK)
    refusal = ask(tab, type="command", line=f"punch {tmp_path / 'cards'}")["refused"]
    assert "cannot name a file" in refusal["text"]


def test_downloads_can_be_forbidden(tab, monkeypatch):
    monkeypatch.setenv("IBM1620_NO_DOWNLOADS", "1")
    assert "forbids downloads" in ask(tab, **PICK)["refused"]["text"]


def test_no_guide_speaks_of_the_command_line():
    entries = ask(Tab(), type="shelf")["shelf"]["entries"]
    assert len(entries) == len(catalogue.library_entries())
    assert [one["name"] for one in entries if "--" in one["how"] or "FILE" in one["how"]] == []


@pytest.mark.parametrize("name", ["pi", "io02", "dt0022", "leibniz-pi"])
@pytest.mark.slow
def test_an_entry_types_what_it_does_at_the_command_line(name):
    needs_files_of(name)
    assert ask(Tab(), type="pick", entry=name)["paper"] == run_library(name).paper


@pytest.mark.parametrize("language", ["pdq-fortran", "monitor-i"])
def test_a_language_takes_a_source_and_data_and_names_the_place_of_an_error(language):
    needs_files_of(language)

    def pick(statement):
        source = f"      READ 1,I\n      {statement}\n      TYPE 1,K\n    1 FORMAT(I5)\n      END\n"
        data = [encoded(source.encode()), encoded(b"   21\n")]
        return ask(Tab(), type="pick", entry=language, names=["my.f", "data.txt"], data=data)

    assert " 42" in pick("K=I*2")["paper"]
    wrong = pick("K=I*2.")
    texts = [wrong["refused"]["text"]] if "refused" in wrong else wrong["guide"]["notes"]
    assert re.match(r"my\.f:2:\d+: error", texts[-1])


@pytest.mark.parametrize(("statement", "ending"), [("I = 4", "finished"), ("I = X + 1", "failed")])
def test_stop_interrupts_a_card_compiler(statement, ending, monkeypatch):
    for file in catalogue.find_entry("pdq-fortran").files.values():
        corpus_file(file.repository, file.path)
    monkeypatch.setattr("ibm1620.web.console_room.PATIENCE", 0)
    page, source = (
        WholePage(),
        f"      {statement}\n      PRINT 1, I\n    1 FORMAT (I4)\n      END\n",
    )
    page.ask(
        "pick",
        entry="pdq-fortran",
        names=["a.f"],
        data=[b64encode(source.encode()).decode()],
        ticks=0,
    )
    page.ask("key", name="stop")
    assert page.tab.delay is None
    assert "once it has been translated" in page.ask("download", what="machine")
    page.ask("key", name="start", ticks=999)
    assert page.latest["console"]["ending"] == ending
    assert "4" in page.paper.split() or "a.f:1:7: error" in page.latest["guide"]["notes"][-1]
