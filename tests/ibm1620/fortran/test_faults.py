"""Each fault of a running program is placed at its line."""

import re
from pathlib import Path

import pytest

from ibm1620 import run_fortran
from tests.commandline import ibm1620
from tests.ibm1620.fortran.support import FIT, POINTS, run

pytestmark = pytest.mark.usefixtures("pack")

FAULTY = (
    "dimension a(3);common c;f(x)=x/c;c=0.;do 1 i=1,4;1 a(i)=g(2.);y=f(1.);end;"
    "function g(z);g=sqrt(-z);return;end"
)


def places(text):
    return re.findall(r"(at|from) my\.f:(\d+), in ([\w ]+) \|", text)


def test_a_sound_program_is_told_nothing():
    result = run(FIT, data=POINTS)
    assert (result.exit_code, result.stdout.split(), result.stderr) == (0, ["1.9400", "1.1500"], "")


@pytest.mark.parametrize(
    "machine", ["", "--memory 20000", "--model 1 --memory 40000", "--without floating"]
)
def test_an_error_names_the_line_the_routine_and_its_callers(machine):
    assert places(run(FAULTY, *machine.split()).stderr) == [
        *(("at", "10", "G"), ("from", "6", "the main program")),
        ("at", "6", "the main program"),
        *(("at", "3", "the main program"), ("from", "7", "the main program")),
    ]


@pytest.mark.parametrize("start", ["*fandk1206", "define disk (4,10)", "1 format(i4)"])
def test_lines_are_found_however_the_program_starts(start):
    assert places(run(f"{start};k=1;x=1./0.;end").stderr) == [("at", "3", "the main program")]


def test_a_call_with_too_few_arguments_is_still_named_as_the_caller():
    result = run(FIT.replace("call fit(x, y, n,", "call fit(x, y,"), data=POINTS)
    assert (result.exit_code, places(result.stderr)[1]) == (3, ("from", "8", "the main program"))
    assert re.search(r"Check stop .*\n  at my\.f:\d+", result.stderr)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("k=0;m(1,2*k)=1", "M(1,2*K) is M(1,0) here, which is outside its DIMENSION M(2,3)"),
        ("k=3;m(k,1)=1", "M(K,1) is M(3,1)"),
        ("k=0;go to (2,2),k;2 stop", "K is 0 here, and this GO TO has only the choices 1 to 2"),
        ("k=4;type 1,(m(1,j),j=3,k)", "M(1,J) is M(1,4)"),
    ],
)
def test_a_subscript_is_checked_at_its_line(text, words):
    told = run(
        f"dimension m(2,3),n(9);m(1,3)=0;{text};1 format(2i5);end", "--limit", "200000"
    ).stderr
    assert (words in told, places(told)[:1]) == (True, [("at", "4", "the main program")])


def test_a_subscript_is_checked_against_the_array_that_was_passed():
    text = "dimension a(2),b(9);call s(b);call s(a);end;"
    told = run(text + "subroutine s(x);dimension x(1);i=3;x(i)=0.;return;end").stderr
    assert "past the end of the array that was passed, A(2)" in told
    assert places(told) == [("at", "8", "S"), ("from", "3", "the main program")]


def test_checking_changes_nothing_that_the_program_does(monkeypatch):
    text = "dimension a(2),b(2)\nb(1)=1.\ni=3\na(i)=7.\ntype 1,b(1)\n1 format(f4.1)\nend"
    watched = run_fortran(text)
    monkeypatch.setattr("ibm1620.monitor.supervisor.JobSupervisor.lookout", lambda *_: None)
    unwatched = run_fortran(text)
    assert (watched.output.split(), len(watched.notices), unwatched.notices) == (["7.0"], 1, [])
    assert watched.machine.microseconds == unwatched.machine.microseconds
    assert bytes(watched.machine.core) == bytes(unwatched.machine.core)


@pytest.mark.parametrize(
    ("format", "card", "words"),
    [
        ("i4,i4", "   1  7 ", '"  7 ", in columns 5-8, is read by I4 as 70'),
        ("2f8.2", "1 3.1", "in columns 1-8, is read by F8.2 as 103.1"),
        ("i1,e10.0", "15.E-3", "in columns 2-11, is read by E10.0 as 5,"),
        ("2f8.2", "15", "is read by F8.2 as 150000, because blanks count as zeros. Give it a dec"),
        ("i2,i3", " 1 12345", "What is past column 5 is not read"),
        ("2f10.2", "1.5 2.5", 'F10.2 cannot read "1.5 2.5   ", in columns 1-10'),
    ],
)
def test_a_card_that_does_not_fit_is_named_on_whichever_card_it_comes(format, card, words):
    names = {"i4": "i,j", "i2": "i,j", "i1": "i,y"}.get(format[:2], "x,y")
    told = run(f"2 read 1,{names};go to 2;1 format({format});end", data="\n" * 30 + card).stderr
    assert re.search(rf"data\.txt:31: .*{re.escape(words)}.*\n  at my\.f:1,", told), told


def test_a_number_typed_at_an_accept_means_what_was_meant():
    result = run("accept 1,n,x;type 1,n,x;1 format(i4,f10.1);end", input="21 40\n")
    assert (result.stdout.split(), result.stderr) == (["21", "40.0"], "")


def test_a_digit_that_print_takes_for_the_carriage_is_pointed_out():
    result = run("n=1234;print 1,n;1 format(i4);end")
    assert (result.stdout, "PRINT has lost the first" in result.stderr) == ("234\n", True)


def test_a_statement_that_the_compiler_passes_over_is_pointed_out():
    result = run("      I = 1;      -PRINT 1, I;    1 FORMAT (I4);      END")
    assert re.search(r"my\.f:2:7: warning.*\n.*\n.*let it through", result.stderr)


def test_a_unit_too_large_for_core_is_named_at_its_own_line():
    text = "dimension a(4000);call s;end;subroutine s;dimension b(4000);b(1)=1.;return;end"
    assert "my.f:4:1: error[too-large]: S takes" in run(text).stderr


def test_a_saved_job_goes_on_checking():
    run("dimension a(2);pause;i=3;a(i)=1.;end", command="debug", input="c\nsave job.json\n")
    Path("my.f").unlink()
    assert "A(I) is A(3) here" in ibm1620("run", "job.json", input="\n").stderr
