"""The Model 1's lamps and keys, and "Watch it add", by the protocol and at the prompt."""

from pathlib import Path

import pytest

from tests.commandline import ibm1620
from tests.ibm1620.web.test_tab import Page
from tests.support import DATA

ADDER = "GO A X,Y\n WNTY X-2\n H 4444,2222\nX DC 3,185\n DC 1,@\nY DC 2,48\n DEND GO"


def within(cycles, source=ADDER):
    page = Page()
    assert not page.run(source, run=False)
    for _ in range(cycles):
        assert not page.ask("key", name="sce")
    return page


def x_in(page):
    return page.latest["fields"]["fields"][0][2]


def test_after_sce_the_next_trigger_is_lit_and_the_registers_show_the_cycle_just_done():
    lamps = within(11).latest["lamps"]
    assert {"14", "CARRY OUT", "T/C 1", "E TIME", "AUTOMATIC", "MANUAL"} <= {*lamps["lit"]}
    assert (lamps["digits"]["MAR"], lamps["digits"]["MDR"]) == ([0, 0, 3, 5, 8], [0x13])
    assert (
        lamps["words"].endswith("Look up 5 + 8 at 00358: 3, carry 1.") and not lamps["is_between"]
    )


def test_after_a_halt_the_registers_are_as_ibms_diagnostic_says():
    (page := within(0)).ask("key", name="start")
    lamps = page.latest["lamps"]
    assert [lamps["digits"][name] for name in ("OP", "MBR", "DR")] == [[4, 8], [2, 2], [2, 2]]
    assert [lamps["addresses"][f"OR-{n}"] for n in (1, 2, 3)] == ["02222", "04444", "04444"]
    assert {"I-1", "MANUAL", "H/P"} <= {*lamps["lit"]} and "AUTOMATIC" not in lamps["lit"]


def test_the_last_cycle_finishes_the_instruction():
    page = within(20)
    assert (x_in(page), page.latest["console"]["address"]) == ("233", 414)
    assert page.latest["console"]["progress"] == "1 instruction, 0.40 ms"


def test_a_machine_within_an_instruction_runs_on_is_saved_and_steps_back():
    page = within(12)
    assert x_in(page) == "183"
    assert "within an instruction" in page.ask("command", line="set X 1")
    other = Page()
    other.upload("machine.json", page.download("machine"))
    assert (x_in(other), other.latest["lamps"]["words"]) == ("183", page.latest["lamps"]["words"])
    other.ask("key", name="start")
    assert x_in(other) == "233"
    page.ask("command", line="back")
    assert (x_in(page), page.latest["lamps"]["is_between"]) == ("185", True)
    page.ask("key", name="sce")
    page.ask("key", name="sie")
    page.ask("command", line="back")
    assert (x_in(page), page.latest["lamps"]["is_between"]) == ("185", True)


def test_a_stored_machine_that_was_within_an_instruction_runs_on():
    result = ibm1620("run", DATA / "stored" / "machine-3-within.json")
    assert result.stdout.replace("\u0305", "").strip() == "233"


def test_reset_abandons_the_instruction_and_leaves_core_and_the_registers():
    (page := within(12)).ask("key", name="reset")
    lamps = page.latest["lamps"]
    assert (x_in(page), lamps["addresses"]["IR-1"], lamps["addresses"]["OR-2"]) == (
        "183",
        "00414",
        "00439",
    )
    assert {"CARRY IN", "H/P", "AUTOMATIC"}.isdisjoint(lamps["lit"])


def test_save_and_insert_work_only_between_instructions():
    assert all(within(3).ask("key", name=name) for name in ("save", "insert"))
    (page := within(0)).ask("key", name="save")
    lamps = page.latest["lamps"]
    assert ("SAVE" in lamps["lit"], lamps["addresses"]["PR-1"]) == (True, "00402")
    page.ask("key", name="insert")
    assert "INSERT" in page.latest["lamps"]["lit"]


@pytest.mark.parametrize(("setting", "reason"), [("stop", "check"), ("program", "halt")])
def test_the_parity_switch(setting, reason):
    page = within(0, "GO WATY 1000\n H\n DEND GO")
    page.ask("command", line=f"parity-check {setting}")
    page.ask("key", name="start")
    assert (page.latest["console"]["reason"], "MBR-E" in page.latest["lamps"]["lit"]) == (
        reason,
        True,
    )


def test_instant_stop_halts_a_move_that_circles_core_and_sce_goes_on_with_it():
    page = within(0, "GO TFM 8,9,7\n DEND GO")
    page.ask("command", line="insert 260000800009")
    page.ask("key", name="sce")
    assert {"AUTOMATIC", "MANUAL"} <= {*page.latest["lamps"]["lit"]}
    page.ask("key", name="sce")
    assert "Read a digit at Q" in page.latest["lamps"]["words"]


def test_a_model_2_has_no_single_cycles():
    (page := Page()).ask("build", model=2, memory=20_000)
    assert "only a Model 1" in page.ask("key", name="sce")
    page.ask("watch-instruction")
    assert (page.latest["cycles"]["cycles"], "Model 1" in page.latest["cycles"]["verdict"]) == (
        [],
        True,
    )


@pytest.mark.parametrize(
    ("first", "operation", "second", "changes", "verdict"),
    [
        ("99,999", "add", "1", [], "is 100000."),
        ("7", "subtract", "52", [], "is -45."),
        ("-12", "multiply", "34", [], "is -408."),
        ("4906", "divide", "23", [], "is 213, with 7 left over."),
        ("-7", "divide", "99999", [], "is 0, with -7 left over."),
        ("5", "divide", "0", [], "gives up: overflow."),
        ("2", "add", "2", [[322, 5]], "is 5. The right answer is 4, but it believes its table."),
        (
            "2",
            "multiply",
            "3",
            [[126, 7]],
            "is 7. The right answer is 6, but it believes its table.",
        ),
    ],
)
def test_a_visitors_sum(first, operation, second, changes, verdict):
    page = Page()
    assert not page.ask("sum", first=first, operation=operation, second=second, changes=changes)
    shown = page.latest["cycles"]
    assert (shown["verdict"][-len(verdict) :], shown["is_right"]) == (
        verdict,
        "right" not in verdict,
    )
    in_view = {start + n for _, start, digits in shown["rows"] for n in range(len(digits))}
    stores = [one for one in shown["cycles"] if one["trigger"] != "32"]
    assert {address for one in stores for address, _ in one["stored"]} <= in_view


@pytest.mark.parametrize("first", ["", "1.5", "123456", "two"])
def test_what_is_no_number_is_refused(first):
    assert "whole numbers" in Page().ask(
        "sum", first=first, operation="add", second="1", changes=[]
    )


@pytest.mark.parametrize(
    ("work", "words"), [("A X,Y", "check-stops: a record mark"), ("RNTY X", "waits for typing")]
)
def test_the_instruction_that_stopped_the_machine_can_be_watched(work, words):
    (page := Page()).run(f"GO {work}\n H\nX DC 2,@\nY DC 2,1\n DEND GO")
    before = page.latest["console"]
    page.ask("watch-instruction")
    assert (page.latest["cycles"]["title"], words in page.latest["cycles"]["verdict"]) == (
        f"GO {work}",
        True,
    )
    assert page.latest["console"] is before


def test_at_the_prompt_cycles_moves_nothing_and_sce_moves_one():
    Path("p.sps").write_text(ADDER)
    told = ibm1620("debug", "p.sps", input="cycles 11\nshow x\nsce\nsce\ncycles 1\n").stderr
    assert " 13  00358  Look up 5 + 8 at 00358: 3, carry 1.\nMore cycles follow.\nX = 185" in told
    assert told.rstrip().endswith("I-3  00406  Read the next two: 44.\nMore cycles follow.")
