"""The warnings before a run, and the errors that are foreseen. None of this needs Monitor."""

from pathlib import Path

import pytest

from ibm1620.files.input_file import InputFile
from ibm1620.files.recognition import Kind
from ibm1620.fortran import compile_errors
from ibm1620.fortran.source import Checks
from ibm1620.monitor.job import fortran_units
from ibm1620.monitor.job_deck import read_job_deck
from tests.ibm1620.fortran.support import FIT, found_in, source_of

SUB = ";end;subroutine s(a,n);dimension a(3,3);a(1,1)=n;return;end"


@pytest.mark.parametrize(
    ("text", "line", "code", "words"),
    [
        (FIT.replace("sxx = 0.", ""), 22, "never-set", "SXX is used before"),
        ("total=1.;x=totl;end", 2, "never-set", "did you mean TOTAL?"),
        ("dimension a(3);x=a(2);end", 2, "never-set", "A is never set"),
        ("x=f(1.);end;function f(y);z=y;return;end", 5, "never-set", "the function F returns"),
        (FIT.replace("call fit(x, y, n,", "call fit(x, y,"), 8, "argument-count", "takes 5"),
        ("x=sqrtf(4);end", 1, "argument-type", "must be a real"),
        ("dimension b(3,3);call s(b,2.)" + SUB, 2, "argument-type", "must be an integer"),
        ("call s(b,2)" + SUB, 1, "argument-type", "takes the array A"),
        ("dimension b(4,4);call s(b,2)" + SUB, 2, "argument-shape", "A(3,3)"),
        ("call plot(1.,2.);end", 1, "argument-count", "1 or 3 or 9 arguments"),
        ("f(x)=x;y=f(1.,2.);end", 2, "argument-count", "takes 1 argument,"),
        ("dimension a(3);a(4)=1.;end", 2, "subscript", "4 is outside A(3)"),
        ("dimension a(100,100);a(1,1)=1.;end", 1, "array-too-large", "100,000 digits"),
        ("print 1;1 format(4hgood);end", 2, "first-letter", "lose this G"),
        ("print 1;1 format(2h a/1hb);end", 2, "first-letter", "lose this B"),
        ("common a,n;a=1.;n=1;end;subroutine s;common n,a;return;end", 6, "common-order", "'s A"),
        ("call s(1.);end;subroutine s(a);a=5.;return;end", 1, "constant-changed", "S sets A"),
        ("y=9.;x=y**(1/2);end", 2, "lost-fraction", "write 1./2."),
        ("length=2.5;end", 1, "lost-fraction", "it will be 2"),
        ("do 10 i = 1. 3;10 continue;end", 1, "not-a-loop", "DO10I"),
        ("x=1.;x+=1.;end", 2, "later-fortran", "S = S + X"),
        ("# hello;x=1.;end", 1, "later-fortran", "with !"),
        ("s(1.);end", 1, "later-fortran", "put CALL"),
        ("function f(x);return x*x;end", 2, "later-fortran", "then RETURN"),
        ("do 1 i=0,3;1 continue;end", 1, "fortran-25", "cannot start at 0"),
        ("x=1.;y=x+1;end", 2, "mixed-mode", "mixed"),
        ("go to 7;end", 1, "fortran-59", "number 7"),
        ("x=(1.+2.;end", 1, "fortran-39", "parentheses"),
        ("format(i4);end", 1, "fortran-1", "no number"),
        ("assign 1 to k;1 stop;end", 1, "704-fortran", "ASSIGN"),
        ("read tape 3, a;end", 1, "704-fortran", "magnetic tape"),
    ],
)
def test_a_slip_is_told_once_at_its_line(text, line, code, words):
    (found,) = source_of(text).for_editor()
    assert (found.line, found.code) == (line, code)
    assert words in f"{found.message} {found.hint}"


def test_a_missing_dimension_is_told_once_for_each_array():
    text = FIT.replace("b)\ndimension x(50), y(50)", "b)\n")
    messages = [one.message for one in source_of(text).for_editor()]
    assert messages == ["X has no DIMENSION in FIT", "Y has no DIMENSION in FIT"]


@pytest.mark.parametrize(
    "text",
    [
        FIT,
        "common a;call s;x=a;end;subroutine s;common b;b=1.;return;end",
        "equivalence (a,b);a=1.;x=b;end",
        "call s(x);y=x;end;subroutine s(a);a=1.;return;end",
        "call other(x);y=x;end",
        "k=1;1 go to (2,3),k;2 x=1.;k=2;go to 1;3 y=x;end",
        "dimension a(9);read 1,n,(a(i),i=1,n);x=a(n);1 format(i2,9f4.0);end",
        "dimension b(9);call s(b);end;subroutine s(a);dimension a(1);a(5)=1.;return;end",
        "type 1;print 2;1 format(4hgood);2 format(1h0,4hgood);end",
        "i=1;j=absf(i);end",
    ],
)
def test_a_sound_program_gets_no_warning(text):
    assert found_in(text) == []


def test_the_surviving_programs_get_no_warning(pack):
    folder = pack.parents[2]
    units = 0
    for path in filter(Path.is_file, folder.rglob("*")):
        if b"||FOR" in path.read_bytes() and (file := InputFile.read(path)).kind is Kind.JOB_DECK:
            found = [*fortran_units(read_job_deck([file])).values()]
            checks, units = Checks(found, ()), units + len(found)
            assert (checks.warnings, checks.refusals) == ([], []), path
    assert units >= 15


@pytest.mark.parametrize(
    ("message", "before", "line"),
    [("0000 + 0001 ERROR 38", "", 2), ("0005 + 0001 MIXED MODE", "", 7), ("ERROR 59", "0009", 8)],
)
def test_a_compilers_error_finds_its_line(message, before, line):
    ((_, cards),) = source_of("program p;x = 9;;5 format(i4,&; i4);! no;y = i;go to 9;end").cards()
    assert compile_errors.fortran_error(message, before, cards).line == line
