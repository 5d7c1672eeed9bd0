"""The workshop's requests, with no browser."""

import pytest

from ibm1620.web.workshop_room import shipped_sources
from tests.ibm1620.test_overlays import THREE
from tests.ibm1620.web.test_tab import FIRST, Page


@pytest.fixture
def page():
    return Page()


def command(page, line):
    assert not page.ask("command", line=line)
    return page.latest["reply"]["text"]


def hover(page, text, line, column):
    assert not page.ask("hover", text=text, line=line, column=column)
    return page.latest["hover"]["text"]


def test_a_watch_keeps_its_length(page):
    source = "GO TDM SUM,1\n TDM SUM+1,2\n H\nSUM DC 2,0\n DC 2,0\n DEND GO"
    page.run(source, run=False)
    command(page, "watch SUM+1 1")
    page.run("* NEW\n" + source)
    assert "SUM+1 = 2 " in page.latest["console"]["report"]


def test_a_condition_is_kept_and_an_unwanted_breakpoint_is_not(page):
    page.run(FIRST, run=False, breakpoints=[7])
    command(page, "break line 14 if N > 5")
    page.run("     *\n" + FIRST, breakpoints=[15])
    assert page.latest["console"]["breakpoints"] == [15]
    assert command(page, "show N").startswith("N = 6 ")


def test_a_breakpoint_is_in_its_own_overlay(page):
    page.run(THREE, breakpoints=[6])
    assert [page.latest["console"][key] for key in ("halt_line", "breakpoints")] == [2, [6]]
    page.ask("key", name="start")
    assert [page.latest["console"][key] for key in ("halt_line", "line")] == [None, 6]


@pytest.mark.parametrize(
    ("instruction", "remedies"),
    [("H", ["start"]), ("B 30000", ["reset", "memory"]), ("RNCD 1000", ["file"]), ("RNTY 99", [])],
)
def test_a_stop_names_the_controls_that_it_advises(page, instruction, remedies):
    page.run(f"GO {instruction}\n DEND GO")
    assert page.latest["console"]["remedies"] == remedies


def test_hover_gives_a_value_only_for_the_loaded_source(page):
    assert "Now" not in hover(page, FIRST, 13, 16)
    page.run(FIRST)
    assert "Now N = 13 " in hover(page, FIRST, 13, 16)
    assert "Now" not in hover(page, FIRST + "\n", 13, 16)
    assert "add" in hover(page, FIRST, 13, 12).lower()
    assert hover(page, "GO\tB\tGO\n DEND GO", 1, 17).startswith("GO: address 00402")
    for line, column in (0, 1), (1, 20), (999, 1), (13, -5), (13, 999):
        assert hover(page, FIRST, line, column) == ""


def test_only_a_changed_tic_tac_toe_is_playable(page):
    game = shipped_sources()["ttt.sps"]
    for text, playable in (game, False), (FIRST, False), (game.replace("I WIN", "I WON"), True):
        page.ask("check", name="mine.sps", text=text)
        assert page.latest["checked"]["playable"] is playable
