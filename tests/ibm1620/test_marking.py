"""Marks that a teacher can trust: `numbers`, `points`, the sheet and the feedback."""

import csv
from decimal import Decimal
from pathlib import Path

import pytest

from ibm1620 import grade
from ibm1620.grading.numbers import numbers_in, numbers_on
from tests.commandline import ibm1620
from tests.ibm1620.fortran.support import FIT, POINTS
from tests.ibm1620.test_grading import DOUBLER, RIGHT, write
from tests.support import corpus_file

NEGATER = DOUBLER.format("A N,N\n SF N")
THREE_CASES = "".join(
    f'[[case]]\nname = "{n}"\nscript = ["type {n}"]\nnumbers = [{2 * n}]\npoints = {n - 10}\n'
    for n in (11, 12, 13)
)


def report_on(checks, source):
    return grade(
        write("c.toml", f'[[case]]\nscript = ["type 21"]\n{checks}'), write("p.sps", source)
    )


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("X2 = -42, R= 1.94.", "-42 1.94"),
        (" 1-2  -.5 12.", "1 -2 -0.5 12"),
        ("14.1E-01 .5E 02 2E3", "1.41 50 2000"),
        ("0\u0305042\u0305", "-42"),
        ("~0042~001~3", "42 -13"),
        ("FORTY-4 A1B2", "4"),
    ],
)
def test_numbers_are_found_with_their_signs(text, numbers):
    assert [one.value for one in numbers_in(text)] == [*map(Decimal, numbers.split())]


def test_flags_are_letters_only_on_a_card_of_digits():
    found = [[one.value for one in numbers_on(card)] for card in ("]04K", "SUM 12 OK")]
    assert found == [[-42], [12]]


@pytest.mark.parametrize(
    ("checks", "source", "problem"),
    [
        ("numbers = [42]", RIGHT, None),
        ("numbers = [-42]", NEGATER, None),
        ("numbers = [42]", NEGATER, "number 1 is -42; expected 42, so its sign is wrong"),
        ("numbers = [21, 42]", RIGHT, "it put out 1 number (42); expected 2 (21, 42)"),
        ("numbers = []", RIGHT, "it put out 1 number (42); expected 0"),
        ("numbers = [41.9]\ntolerance = 0.01", RIGHT, None),
        ("numbers = [41.9]", RIGHT, "number 1 is 42; expected 41.9"),
    ],
)
def test_numbers_are_the_programs_own_and_signed(checks, source, problem):
    assert report_on(checks, source).results[0].problems == [problem] * bool(problem)


@pytest.mark.parametrize("checks", ['typed = "42"', 'paper = "2142"', 'fields = { N = "42" }'])
def test_a_pass_that_ignores_a_minus_is_pointed_out(checks):
    wrong, right = report_on(checks, NEGATER), report_on(checks, RIGHT)
    assert (wrong.passed, right.passed, right.remarks) == (True, True, [])
    assert "ignores the sign" in str(wrong) and "ignores the sign" in wrong.sheet()


def test_an_endless_write_is_placed_at_the_write():
    source = "START WNTY N\n H\nN DC 2,0\n DEND START"
    (result,) = grade(write("c.toml", '[[case]]\nends = "halt"'), write("p.sps", source)).results
    assert (result.outcome, result.line) == ("limit", 1)


@pytest.mark.parametrize("work", ["S N,N", "A N,25000", "B WORK"])
def test_one_mistake_is_said_once(work):
    text = str(grade(write("c.toml", THREE_CASES), write("p.sps", DOUBLER.format(work))))
    assert (text.count("last stop"), "it fails 2 and 3 in the same way" in text) == (1, True)


def test_a_mistake_that_every_program_meets_is_said_once():
    programs = [write(f"s{number}.sps", RIGHT) for number in range(30)]
    text = str(grade(write("c.toml", "[[case]]\nfields = { SUMM = 1 }"), programs))
    assert text.count("SUMM cannot be read") == 1
    assert text.startswith("Each of s0.sps, s1.sps, s2.sps, s3.sps and 26 more fails 1")


def test_the_sheet_and_the_feedback():
    names = [write("class/José.sps", RIGHT), write("class/=2+3.sps", NEGATER), "class/007"]
    arguments = "test", write("c.toml", THREE_CASES), *names, "--sheet", "s.csv", "--feedback", "to"
    for _ in range(2):
        assert ibm1620(*arguments).exit_code == 1
    assert Path("s.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(Path("s.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:6] for row in rows] == [
        ["student", "'11", "'12", "'13", "total", "out of"],
        ["José.sps", "1", "2", "3", "6", "6"],
        ["'=2+3.sps", "0", "0", "0", "0", "6"],
        ["'007", "0", "0", "0", "0", "6"],
    ]
    files = sorted(path.name for path in Path("to").iterdir())
    assert (files, [*Path().glob("*.old*")]) == (["007.txt", "=2+3.sps.txt", "José.sps.txt"], [])
    letter = Path("to/=2+3.sps.txt").read_text("utf-8")
    assert "0 of 6 points" in letter and "its sign is wrong" in letter and "José" not in letter


def test_a_name_stays_text_in_the_csv_too():
    text = grade(write("c.toml", THREE_CASES), write("=2+3.sps", " X\n")).csv()
    cells = [cell for row in csv.reader(text.splitlines(keepends=True)) for cell in row]
    assert (text[:7], [cell for cell in cells if cell.startswith("=")]) == ("program", [])


def test_two_students_with_one_file_name_get_their_own_feedback():
    names = [write(name, RIGHT) for name in ("a/b-c.sps", "a-b/c.sps")]
    ibm1620("test", write("c.toml", THREE_CASES), *names, "--feedback", "to")
    assert sorted(one.name for one in Path("to").iterdir()) == [
        "a%2Fb-c.sps.txt",
        "a-b%2Fc.sps.txt",
    ]


@pytest.mark.parametrize(
    ("line", "place"),
    [
        (f"typed = {'[' * 5000}{']' * 5000}", "line 3"),
        (f"fields = {'{a=' * 5000}1{'}' * 5000}", "line 3"),
        (f"fields.{'a.' * 2000}a = 1", "fields"),
        ("tolerance = 1e99999999999999999999", "tolerance"),
        ("numbers = [1e999999]", "numbers"),
        (f"limit = 0x{'f' * 5000}", "limit"),
        (f"name = 0x{'f' * 5000}", "name"),
        (f"points = {'9' * 5000}", "line 3"),
        ("points = -1", "points"),
    ],
    ids=lambda value: value[:20],
)
def test_a_monstrous_cases_file_is_refused_at_its_place(line, place):
    result = ibm1620("test", write("c.toml", f'[[case]]\nends = "halt"\n{line}'), "p.sps")
    assert (result.exit_code, place in result.stderr, len(result.stderr) < 300) == (2, True, True)


def test_fortran_is_marked_by_its_numbers_and_variables_and_its_slips_are_remarked():
    corpus_file("pkimpel/retro-1620", "software/monitor/1620-Monitor-I-Image.zip")
    checks = 'numbers = [1.94, 1.15]\nfields = { A = 1.94, N = 4, "X(2)" = 2 }'
    cases = write("c.toml", f'[[case]]\ncards = """\n{POINTS}"""\n{checks}')
    report = grade(cases, [write("a.f", FIT), write("b.f", FIT.replace("sxx = 0.", ""))])
    assert [result.outcome for result in report.results] == ["pass", "fail"]
    assert "b.f:22:9: warning[never-set]" in report.feedback()["b.f"]
