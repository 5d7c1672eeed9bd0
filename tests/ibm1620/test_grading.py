"""`ibm1620 test`, `grade` and `run --json`."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ibm1620 import UserError, assemble, grade, write_deck
from tests.commandline import ibm1620

DOUBLER = "START RNTY N-1\n SF N-1\nWORK {}\n WNTY N-1\n H\nN DC 2,0\n DC 1,@\n DEND START\n"
RIGHT = DOUBLER.format("A N,N")
CASE = '[[case]]\nname = "doubles"\nscript = ["type 21"]\n'
COPIER = """\
START RACD CARD
      BC1  END
      WACD CARD
      PRA  NAME
END   H
CARD  DAS  80
NAME  DAC  4,ANN@
      DC   8,14142136
ROOT  DC   2,1
      DEND START
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def results(cases, source):
    return grade(write("cases.toml", cases), write("p.sps", source)).results


@pytest.mark.parametrize(
    ("work", "outcome", "line"),
    [
        ("A N,N", "pass", 5),
        ("S N,N", "fail", 5),
        ("B WORK", "limit", 3),
        ("TR 1001,1000", "limit", 3),
        ("A N,25000", "check", 3),
        ("A N,NOWHERE", "error", None),
    ],
)
def test_each_outcome_and_its_line(work, outcome, line):
    (result,) = results(CASE + 'typed = "42"\nminutes = 0.2\nlimit = 9999', DOUBLER.format(work))
    assert (result.outcome, result.line) == (outcome, line)


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ('punched = "hello"\nprinted = "ANN"\npaper = ""\nends = "halt"', None),
        ('fields = { NAME = "ann", ROOT = 1.414214 }', None),
        ('switches = "1000"\npunched = []', None),
        ("fields = { ROOT = 1.41 }\ntolerance = 0.01", None),
        ("fields = { ROOT = 1.41 }", "ROOT is 1.4142136; expected 1.41"),
        ("fields = { SUM = 1 }", "the field SUM cannot be read: SUM is not defined"),
        ("punched = []", "punched card 1 is 'HELLO'; expected no more"),
        ('paper = "X"', "paper line 1 is missing; expected 'X'"),
        ('printed = ["NN", "A"]', "the printout lacks 'A' after 'NN'"),
        ('cards = []\nends = "halt"', 'it ends with "no-feed"; expected "halt"'),
        ('script = "type 1"\nends = "halt"', "script, line 1: the typewriter is not reading"),
    ],
)
def test_checks(keys, problem):
    (result,) = results(f'[defaults]\ncards = ["HELLO"]\n[[case]]\n{keys}', COPIER)
    if problem:
        assert len(result.problems) == 1 and result.problems[0].startswith(problem)
    else:
        assert result.passed, result.explanation


def test_endless_typing_reaches_the_limit_of_time():
    (result,) = results(CASE + 'typed = "21"', DOUBLER.format("WNTY N-1\n B WORK"))
    assert result.problems == ["it was still running at the limit of 10 minutes of 1620 time"]


def test_cases_share_no_state():
    write("data.txt", "HELLO\n")
    cases = '[defaults]\nfiles = "data.txt"\npunched = "HELLO"\nfields = { NAME = "ANN" }\n'
    cases += "[[case]]\nscript = 'set NAME \"BOB\"'\n[[case]]"
    assert [result.outcome for result in results(cases, COPIER)] == ["fail", "pass"]


def test_a_report_cannot_replace_the_data_of_a_case():
    cases = write("cases.toml", CASE + 'files = "data.txt"\ntyped = "42"')
    done = ibm1620("test", cases, write("p.sps", RIGHT), "--csv", write("data.txt", "1\n"))
    assert (done.exit_code, Path("data.txt").read_text()) == (2, "1\n")


def test_a_tape_and_a_core_image_can_be_tested():
    source, objects = write("p.sps", RIGHT), ["p.pt", "p.cmem"]
    for name in objects:
        ibm1620("asm", source, "-o", name)
    report = grade(write("cases.toml", CASE + 'paper = "2142"'), objects)
    assert report.passed, str(report)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("", "checks nothing"),
        ('typd = "1"', "did you mean typed?"),
        ("typed = 42", "typed: expected some text in quotes, not 42"),
        ('typed = ""', "typed: expected some text"),
        ('ends = "halted"', "did you mean halt?"),
        ('script = ["tipe 1"]', "line 1: 'tipe' is not a command; did you mean type?"),
        ('script = ["start", "switch 9 on"]', "line 2: the program switches are 1 to 4"),
        ('script = ["type 1?"]', "not on the 1620's keyboard"),
        ('script = ["save out.json"]', "a case cannot use save"),
        ("limit = true", "limit: expected a whole number"),
        ("fields = { N = nan }", "a number or text for N"),
        ('model = 3\nends = "halt"', "no Model 3"),
        (f'cards = ["{"1" * 81}"]', "card 1: a card has 80 columns"),
    ],
)
def test_a_mistake_names_the_case_and_the_cause(keys, cause):
    with pytest.raises(UserError) as raised:
        results(f'[[case]]\nends = "halt"\n[[case]]\nname = "two"\n{keys}', RIGHT)
    assert 'case 2 ("two")' in str(raised.value) and cause in str(raised.value)


def test_a_class_with_its_table_and_files():
    write_deck("deck.txt", assemble(RIGHT).deck())
    long_name = f"{'b' * 70}/p.sps"
    programs = [write("a/p.sps", RIGHT), write(long_name, DOUBLER.format("NOP")), "deck.txt", "no"]
    cases = write("cases.toml", CASE + 'typed = "42"')
    done = ibm1620("test", cases, *programs, "--junit", "-", "--csv", "marks.csv")
    assert done.exit_code == 1
    assert ElementTree.fromstring(done.stdout).attrib == {
        "tests": "4",
        "failures": "1",
        "errors": "1",
    }
    rows = csv.DictReader(Path("marks.csv").read_text().splitlines())
    assert [(row["program"], row["outcome"]) for row in rows] == list(
        zip(programs, ["pass", "fail", "pass", "error"], strict=True)
    )
    table = grade(cases, programs).table()
    assert table in done.stderr and long_name in table and max(map(len, table.split("\n"))) <= 80
    assert ibm1620("test", cases, "a/p.sps").exit_code == 0
    assert ibm1620("test", cases, "a/p.sps", "--csv", cases).exit_code == 2


@pytest.mark.parametrize(
    ("work", "status", "reason", "line"),
    [("A N,N", 0, "halt", 5), ("A N,25000", 3, "check", 3), ("B WORK", 4, "limit", 3)],
)
def test_run_writes_json_however_it_ends(work, status, reason, line):
    source = write("p.sps", DOUBLER.format(work))
    done = ibm1620("run", source, "--json", "-", "--limit", 99, input="21\n")
    paper, last_line = done.stdout.splitlines()
    outcome = json.loads(last_line)
    assert (done.exit_code, outcome["reason"], outcome["line"]) == (status, reason, line)
    assert (outcome["paper"], outcome["address"]) == (paper, 402 + 12 * (line - 1))


def test_json_has_the_cards_and_the_printout():
    files = write("p.sps", COPIER), write("data.txt", "HELLO\n")
    ibm1620("run", *files, "--json", "run.json", "--printer", "print.txt", "--punch", "out.txt")
    outcome = json.loads(Path("run.json").read_text())
    assert (outcome["punched"], outcome["printed"].strip()) == (["HELLO"], "ANN")
    assert ibm1620("run", *files, "--json", "data.txt").exit_code == 2
