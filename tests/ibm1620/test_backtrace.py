"""The calls that led to a stop, the user's line behind a macro, and another source map."""

from pathlib import Path
from typing import NamedTuple

from ibm1620 import Debugger, Machine, assemble
from ibm1620.debug import reports
from ibm1620.debug.source_map import Field
from tests.commandline import ibm1620

SOURCE = """\
GO BTM DONE,0
 BTM OUTER,0
 H
 DS 5
DONE BB
 DS 5
OUTER FA X,ONE
 FS X,-WILD
 BB
X DFC 2
ONE DFC 1
WILD DC 5,55000
 DEND GO
"""


def replies(*lines):
    Path("p.sps").write_text(SOURCE)
    return ibm1620("debug", "p.sps", input="".join(f"{line}\n" for line in lines)).stderr


def test_backtrace_lists_the_open_calls_and_no_others():
    rows = [row for row in replies("continue", "bt").splitlines() if row.startswith("#")]
    assert [row.partition(" | ")[2] for row in rows[1:]] == ["FS X,-WILD", "BTM OUTER,0"]
    assert "No call in the history is still open." in replies("backtrace")


def test_a_stop_in_a_macro_names_the_users_line():
    report = replies("continue")
    assert "p.sps:8 | FS X,-WILD" in report
    assert "subroutines/" not in report and "more memory" not in report
    assert '"line": 8' in ibm1620("run", "p.sps", "--json", "-").stdout


def test_the_last_write_the_profile_and_the_branches_are_the_users_too():
    assert "called from p.sps:7 | OUTER FA X,ONE" in replies("continue", "last-write X")
    table = replies("continue", "profile 99").partition("count  line\n")[2]
    assert {int(row.split("|")[0].split()[-1]) for row in table.splitlines()} == {1, 2, 5, 7, 8}
    branches = [
        row for row in replies("continue", "branches 99").splitlines() if "from line" in row
    ]
    assert [int(row.split()[-1]) for row in branches] == [1, 5, 2, 7, 8]


class Line(NamedTuple):
    file: str
    line: int
    text: str


class TwoLines:
    """The map of a language whose two lines each became one instruction."""

    def line_at(self, address):
        return {402: Line("t", 1, "count up"), 414: Line("t", 2, "rest")}.get(address)

    def address_of(self, line):
        return 390 + 12 * line

    def field(self, name):
        return Field(name, 426, 2, "number") if name == "COUNT" else None


def test_the_debugger_knows_another_language_by_its_source_map():
    machine = Machine()
    machine.load(assemble(" AM 427,1,10\n H\n DC 2,6\n DEND 402"))
    debugger = Debugger(machine, source=TwoLines())
    debugger.add_breakpoint("line 2")
    debugger.resume()
    assert (debugger.get("count"), "t:2 | rest" in reports.stop_report(debugger)) == (7, True)
