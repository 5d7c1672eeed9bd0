"""The calls that led to a stop, the user's line behind a macro, and another source map."""

import re
from pathlib import Path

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


def test_stepping_by_lines_takes_a_macro_whole_and_next_line_a_call_too():
    source = "GO FA X,X\n BTM SUB,0\n H\n DS 5\nSUB NOP\n BB\n DC 8,10000000\nX DC 2,1\n DEND GO"
    Path("p.sps").write_text(source)
    commands = "step line\nstep line\nback line\nnext line\n"
    told = ibm1620("debug", "p.sps", input=commands).stderr
    assert re.findall(r"^p\.sps:(\d+)", told, re.MULTILINE) == ["1", "2", "5", "2", "3"]
