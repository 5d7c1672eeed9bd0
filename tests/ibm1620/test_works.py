"""A piece of work from the Workshop, as a file or a link, at the command line."""

import gzip
import json
from base64 import urlsafe_b64encode
from textwrap import wrap
from urllib.parse import quote

import pytest

from ibm1620 import UserError, grade
from ibm1620.files.input_file import InputFile
from ibm1620.files.work import Work, work_in
from tests.commandline import ibm1620
from tests.support import DATA

DOUBLE = """\
START RNCD 1000
      SF   1000
      TF   N,1001
      A    N,N
      WNTY N-1
      H
N     DC   2,0
      DC   1,@
      DEND START
"""
WRONG = DOUBLE.replace("A    N,N", "AM   N,21,10")
CASES = '[[case]]\ncards = "21"\nnumbers = [42]\n[[case]]\ncards = "08"\nnumbers = [16]\n'
STORED = Work(
    "double.sps", DOUBLE, "21\n", "0100", [6], "Read a number, and type its double.", CASES
)


def work_text(**members):
    return json.dumps({"format": "ibm1620-work", "version": 1, "name": "double.sps"} | members)


def link(text, kind="2/work"):
    data = urlsafe_b64encode(gzip.compress(text.encode())).decode().rstrip("=")
    return f"https://museum.example/1620/#share/{kind}/double.sps/{data}"


ASSIGNMENT = link(work_text(text="", cases=CASES))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["work-1.json", "link-2.txt"])
def test_what_was_stored_opens_whole_and_runs_with_its_cards(name):
    assert work_in(InputFile.read(DATA / "stored" / name)) == STORED
    assert "4̅2" in ibm1620("run", DATA / "stored" / name).stdout


def test_a_works_switches_are_set_unless_others_are_chosen(tmp_path):
    source = "GO BC2 ON\n H\nON WNTY N\n H\nN DSC 2,7@\n DEND GO\n"
    (tmp_path / "w.json").write_text(work_text(text=source, switches="0100"))
    assert "7" in ibm1620("run", "w.json").stdout
    assert "7" not in ibm1620("run", "w.json", "--switches", "0000").stdout


def test_a_class_is_marked_by_the_teachers_cases_whatever_its_own_say(tmp_path):
    easy = "[[case]]\nends = 'halt'"
    filtered = quote(link(work_text(text=DOUBLE, student="E")), safe="")
    lines = [
        f"Here it is: {link(work_text(text=DOUBLE, student='A'))}.",
        link(work_text(text=WRONG, student="B", cases=easy)),
        "Thanks",
        link(work_text(text=WRONG, student="A")),
        link(work_text(text=DOUBLE, student="C"))[:-12],
        f"{link(DOUBLE, '1/source')} https://mail.example/?url={filtered}&data=05",
        *wrap(link(work_text(text=DOUBLE, student="F")), 70, subsequent_indent="> "),
        "https://museum.example/",
    ]
    (tmp_path / "all").write_text("\r\n".join(lines), encoding="utf-16")
    (tmp_path / "d.json").write_text(work_text(text=DOUBLE, student="D"), encoding="utf-8-sig")
    result = ibm1620("test", ASSIGNMENT, "all", "d.json", "--feedback", "out", "--sheet", "s")
    rows = [line.rsplit(None, 3) for line in result.stdout.splitlines() if line.endswith("/2")]
    assert {name: score for name, *_, score in rows} == {
        "A (link 1 of all)": "2/2",
        "B": "1/2",
        "A (link 3 of all)": "1/2",
        "link 4 of all": "0/2",
        "link 5 of all": "2/2",
        "E": "2/2",
        "F": "2/2",
        "link 8 of all": "0/2",
        "D": "2/2",
    }
    assert "link 4 of all: it is damaged or cut short" in result.stdout
    assert "number 1 is 29; expected 16" in (tmp_path / "out" / "B.txt").read_text()


def test_a_link_in_a_remark_or_a_comment_is_only_that(tmp_path):
    (tmp_path / "cases.toml").write_text(f"# {link(work_text(text=''))}\n{CASES}")
    (tmp_path / "answer").write_text(f"* {link(work_text(text=WRONG))}\n{DOUBLE}")
    assert grade("cases.toml", "answer").passed


@pytest.mark.parametrize(
    ("cases", "words"),
    [
        (link(work_text(text="", cases="[[case]]\nfiles = 'x'")), "cannot name files"),
        (link(work_text(text="")), "there are no cases"),
        (link(work_text(text=5)), "its text cannot be 5"),
        (link(work_text(text="", switches="2")), "its switches cannot be '2'"),
        (link(work_text(text="", version=2)), "newer version"),
        (link("[]"), "not a piece of work"),
        (link("Q5246J|", "1/lessons"), "lessons for tic-tac-toe"),
        (link(" " * 2_000_000), "more than the page can open"),
        (ASSIGNMENT[:-8], "damaged or cut short"),
    ],
    ids=range(9),
)
def test_a_bad_assignment_is_refused(cases, words):
    with pytest.raises(UserError, match=words):
        grade(cases, link(work_text(text=DOUBLE)))
