"""Debugging FORTRAN by its source, at the prompt and by the page's protocol."""

import pytest

from ibm1620.notebook.magic import CellError, run_cell
from ibm1620.web.workshop_room import shipped_sources
from tests.ibm1620.fortran.support import FIT, POINTS, run
from tests.ibm1620.web.test_jobs import wait
from tests.ibm1620.web.test_tab import Page

pytestmark = pytest.mark.usefixtures("pack")


def debug(commands, text=FIT):
    result = run(text, data=POINTS, command="debug", input=commands.replace(";", "\n") + "\n")
    return result.stderr + result.stdout


def lines_stopped_at(commands):
    rows = debug(commands).splitlines()
    return [int(row.split()[0][5:]) for row in rows if row.startswith("my.f:")]


def test_variables_elements_and_arguments_are_shown_and_set():
    told = debug("break line 25;c;show sx;show x(n-1);show x;show main.i;show a;set sx 0;c")
    for words in ("SX = 10 ", "X(N-1) = 3 ", "X = 1, 2, 3, 4, unset (46 times)", "MAIN.I = 5 "):
        assert words in told
    assert "A = nothing yet" in told
    assert told.split()[-2:] == ["2.3233", "6.0000"]


def test_common_and_arrays_of_several_sizes():
    text = "dimension m(2,3);common k,m;k=7;call s;pause;end;"
    text += "subroutine s;dimension n(2,3);common j,n;n(2,3)=j;return;end"
    told = debug("c;show m(2, 3);set k -4;show s.j", text)
    assert "M(2,3) = 7 " in told and "S.J = -4 " in told
    assert "M(3,1) is outside M(2,3)" in debug("show m(3,1)", text)
    assert "has no variable Q" in debug("show q", text)


@pytest.mark.parametrize(
    ("commands", "lines"),
    [
        ("step line;step line;step line", [3, 5, 6, 6]),
        ("until line 8;step line;finish", [3, 8, 15, 9]),
        ("until line 8;next line", [3, 8, 9]),
        ("until line 24;back line;back line", [3, 24, 23, 22]),
        ("until line 25;last-write sx", [3, 25, 20]),
        ("break line 20 if i = 3;c;watch b;c", [3, 20, 26]),
        ("until fit", [3, 15]),
    ],
)
def test_moving_by_lines(commands, lines):
    assert lines_stopped_at(commands) == lines


def test_backtrace_and_profile():
    told = debug("until line 21;bt;c;profile")
    assert "#0  at my.f:21, in FIT" in told and "#1  called from my.f:8, in the main" in told
    assert " 6 | 10 read 2" in told.split("1620 time")[1].splitlines()[1]


def test_a_fault_is_told_again_after_going_back():
    told = debug("until line 4;back line;until line 4", "dimension a(2);i=3;a(i)=1.;stop;end")
    assert told.count("A(I) is A(3) here") == 2


def test_the_workshop_stops_at_a_breakpoint_and_shows_the_variables():
    page = Page()
    page.ask("data-cards", text=POINTS)
    assert not page.run(FIT, name="fit.f", breakpoints=[25, 99])
    wait(page)
    console, program = page.latest["console"], page.latest["program"]
    assert (console["line"], console["breakpoints"], program["text"]) == (25, [25], FIT)
    values = {name: value for name, _, value, _ in page.latest["fields"]["fields"]}
    assert (values["SX"], values["A"], values["MAIN.N"]) == ("10", "not set", "4")
    page.ask("hover", name="fit.f", text=FIT, line=25, column=16)
    assert page.latest["hover"]["text"].startswith("SX: a real, in FIT\nNow FIT.SX = 10 ")
    page.ask("command", line="step line")
    assert page.latest["console"]["line"] == 26
    assert not page.ask("breakpoint", line=25, on=False)
    page.ask("command", line="continue")
    assert wait(page) == "ended"


def test_the_workshop_can_compile_and_wait_at_the_first_statement():
    page = Page()
    page.run(FIT, name="fit.f", run=False)
    assert (wait(page), page.latest["console"]["line"]) == ("running", 3)


def test_a_cell_runs_fortran_and_shows_its_plot():
    kept = {"points": POINTS.splitlines()}
    assert "1.9400" in repr(run_cell("--cards points", FIT, kept, "fortran"))
    flower = run_cell("--type 5", shipped_sources()["flower.f"], {}, "fortran")
    assert "image/svg+xml" in flower._repr_html_()
    with pytest.raises(CellError, match="cell:2:9: error"):
        run_cell("", "x = 1. +*2.\nend", {}, "fortran")
