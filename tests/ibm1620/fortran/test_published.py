"""Programs in the forms in which they were published."""

import math
from pathlib import Path

import pytest

from ibm1620 import run_fortran
from tests.commandline import ibm1620
from tests.ibm1620.fortran.support import cards_of, run, source_of
from tests.support import corpus_file

ECHO = "      READ 1, N\n      TYPE 1, N\n    1 FORMAT (I4)\n      END\n"


@pytest.mark.parametrize("marks", ["ZZ", "##", "≠≠", "‡‡", "||"])
def test_job_cards_are_taken_as_books_print_them(pack, marks):
    Path("job.txt").write_text(f"{marks}JOB 5\n{marks}FORX5\n{ECHO}  12\n{marks * 2}\n", "utf-8")
    result = ibm1620("run", "job.txt")
    assert (result.exit_code, result.stdout.strip(), result.stderr) == (0, "12", "")


def test_data_may_follow_end_and_comes_before_a_file_of_data(pack):
    result = run("2 read 1,n;type 1,n;go to 2;1 format(i4);end;  12", data="  34\n")
    assert result.stdout.split() == ["12", "34"]
    assert "my.f:6:3: note[adapted]: the lines from here on" in result.stderr


def test_each_adaptation_is_told():
    text = "frequency 1(2,1,1);read input tape 5,2,n;2 format(i5);1 x=floatf(n+20000)"
    notes = [(one.line, one.message) for one in source_of(text).diagnostics]
    assert [line for line, _ in notes] == [1, 2, 4, 4, 4]
    for words in ("FREQUENCY", "run as READ", "no END", "FLOATF", "five digits"):
        assert any(words in message for _, message in notes)
    assert cards_of(text)[-2:] == ["    1 X=FLT704(N+20000)", "      END"]


def test_a_function_that_the_program_defines_is_left_alone():
    text = "x=floatf(2);end;function floatf(i);floatf=i;return;end"
    assert (source_of(text).diagnostics, cards_of(text)[0]) == ([], "      X=FLOATF(2)")


VALUES = {
    "xmodf(-7,3)": -1,
    "modf(7.5,2.)": 1.5,
    "floatf(3)": 3,
    "xfixf(-2.7)": -2,
    "xintf(2.7)": 2,
    "intf(-2.7)": -2,
    "intf(123456.7)": 123456,
    "xabsf(-3)": 3,
    "signf(2.,-1.)": -2,
    "xsignf(-2,1)": 2,
    "dimf(5.,3.)": 2,
    "xdimf(3,5)": 0,
    "tanhf(.5)": math.tanh(0.5),
    "tanhf(-.01)": math.tanh(-0.01),
    "max0f(1,2)": 2,
    "max1f(1.,3.,2.)": 3,
    "xmax0f(-9000,9000)": 9000,
    "xmax1f(1.5,2.5)": 2,
    "min0f(4,-2)": -2,
    "min1f(1.,.5)": 0.5,
    "xmin0f(4,-2,9)": -2,
    "xmin1f(1.5,2.5)": 1,
}


def test_the_functions_of_the_704_have_their_values(pack):
    text = "".join(f"x={call}\ntype 1,x\n" for call in VALUES) + "1 format(e16.7)\nend"
    found = [float(word) for word in run_fortran(text).output.split()]
    assert found == pytest.approx(list(VALUES.values()), rel=1e-6)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("pdq-fortran", f"j=1;k={'j+' * 34}j;print 1,k;1 format(i5)", "35"),
        (
            "pdq-fortran",
            "      READ 1,K;C=K;      PRINT 1,K;    1 FORMAT(I5);      END;   12",
            "12",
        ),
        ("pdq-fortran", f"k=7;print 1,k;1 format({'1x,' * 25}i5)", "7"),
        ("gotran", "c=2. ! two;print,&; c", "2.0000000"),
        ("gotran", "read,a;print,a;end;3.5", "3.5000000"),
    ],
)
def test_the_card_compilers_have_the_same_reader(name, text, words):
    corpus_file("mdoege/Py1620", "pdq.txt")
    Path("my.f").write_text(text.replace(";", "\n"))
    result = ibm1620("library", "run", name, "my.f")
    assert (result.exit_code, words in result.stdout.split()) == (0, True), result.stderr


def test_a_statement_too_long_for_a_card_compiler_is_refused():
    corpus_file("mdoege/Py1620", "pdq.txt")
    Path("my.f").write_text(f"j=1\nk={'j+' * 40}j\n")
    assert "my.f:2:1: error[too-long]" in ibm1620("library", "run", "pdq-fortran", "my.f").stderr
