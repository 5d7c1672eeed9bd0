"""FORTRAN and Monitor's other jobs, by the protocol."""

from base64 import b64decode

import pytest

from ibm1620.library.catalogue import find_entry
from ibm1620.web.workshop_room import shipped_sources
from tests.ibm1620.web.test_tab import Page
from tests.support import corpus_file

CUBE = "read 1, n\nk = n**3\ntype 1, k\nprint 1, n\n1 format (i4)\nend\n"
NEEDS_MONITOR = "* ASSEMBLE RELOCATABLE\nSTART WATY TEXT\n CALL EXIT\nTEXT DAC 3,HI@\n DEND START\n"
MIXED = "x = 1.\nk = i + x\nend\n"


@pytest.fixture
def pack_file():
    file = find_entry("monitor-i").files["pack"]
    return corpus_file(file.repository, file.path)


@pytest.fixture
def page(pack_file):
    return Page()


def wait(page):
    """Returns the state of the job when the machine has stopped."""
    while page.tab.delay is not None:
        page.take(page.tab.tick())
    return page.latest["job"]["state"]


def lines_with_errors(page):
    return [one["line"] for one in page.latest["checked"]["diagnostics"]]


def test_some_errors_are_found_without_the_compiler():
    page = Page()
    assert "has errors" in page.run("x = 1.\ny = x ^ 2\nend\n", name="a.f")
    assert lines_with_errors(page) == [2]
    page.ask("check", name="flower.f", text=shipped_sources()["flower.f"])
    assert lines_with_errors(page) == []


def test_without_the_pack_the_page_is_asked_for_it(monkeypatch, tmp_path):
    monkeypatch.delenv("IBM1620_CORPUS", raising=False)
    monkeypatch.delenv("IBM1620_NO_DOWNLOADS", raising=False)
    monkeypatch.setattr("ibm1620.library.fetching.cache_folder", lambda: tmp_path)
    page = Page()
    page.upload("cube.f", CUBE.encode())
    assert page.latest["source"]["text"] == CUBE
    assert [file["name"] for file in page.latest["wanted"]["files"]] == ["1620-Monitor-I-Image.zip"]


def test_a_program_reads_its_data_and_only_its_own_output_is_shown(page):
    page.ask("data-cards", text="   3\n")
    assert not page.run(CUBE, name="cube.f")
    assert wait(page) == "ended"
    assert page.paper.split() == ["27"]
    page.ask("build", model=1, memory=20_000)
    assert page.latest["job"]["state"] == "none"


def test_the_compilers_errors_stay_at_their_lines_until_the_text_changes(page):
    page.run(MIXED, name="mixed.f", edition=7)
    assert wait(page) == "failed"
    assert (page.latest["checked"]["edition"], lines_with_errors(page)) == (7, [2])
    page.ask("check", name="mixed.f", text=MIXED)
    assert lines_with_errors(page) == [2]
    page.ask("check", name="mixed.f", text=CUBE)
    assert lines_with_errors(page) == []


def test_a_dropped_job_deck_runs_on_the_visitors_pack(page, pack_file):
    page.upload("mine.zip", pack_file.read_bytes())
    deck = "||JOB 5\n||FORX5\n      TYPE 1\n    1 FORMAT (5HHELLO)\n      END\n||||\n"
    assert not page.upload("job.txt", deck.encode())
    assert wait(page) == "ended"
    assert page.paper.split() == ["HELLO"]
    assert [(one["name"], one["changed"]) for one in page.latest["disks"]["drives"]] == [
        ("mine.zip", True)
    ]


def test_sps_that_needs_monitor_gets_it(page):
    assert not page.run(NEEDS_MONITOR)
    assert wait(page) == "ended"
    assert page.paper.split() == ["HI"]


def test_the_example_takes_typing_and_draws(page):
    assert not page.run(shipped_sources()["flower.f"], name="flower.f")
    assert (wait(page), page.latest["console"]["reason"]) == ("running", "typewriter")
    page.ask("type", keys="5")
    assert wait(page) == "ended"
    assert "5 PETALS" in page.paper
    assert page.latest["plotted"]["strokes"]


def test_a_dropped_object_deck_runs(page):
    page.run("* OUTPUT CARD\n" + NEEDS_MONITOR)
    wait(page)
    page.ask("download", what="cards")
    deck = b64decode(page.latest["file"]["data"])
    page.ask("build", model=1, memory=20_000)
    assert not page.upload("object.txt", deck)
    assert (wait(page), page.paper.split()) == ("ended", ["HI"])
