"""Making a job's cards, and reading Monitor's messages. None of this needs Monitor's pack."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cards.deck_files import as_deck
from cards.media import DiskPack
from ibm1620.files.input_file import InputFile
from ibm1620.files.source_lines import JobError
from ibm1620.fortran import compile_errors
from ibm1620.fortran.units import read_units
from ibm1620.launch import Choices, _needs_monitor
from ibm1620.library.fetching import Library
from ibm1620.monitor import input_fields
from ibm1620.monitor.input_fields import InputField
from ibm1620.monitor.job import JobOptions, fortran_job
from ibm1620.monitor.job_deck import read_job_deck
from ibm1620.monitor.program_output import ProgramOutput
from ibm1620.monitor.sps_source import read_sps
from tests.commandline import ibm1620, in_a_process

COLD_START = "3400032007013600032007024902402511963611300102"


def units_of(text):
    return read_units([InputFile.of_text("my.f", text)])[0]


def cards_of(text):
    return [card.text.rstrip() for unit in units_of(text) for card in unit.cards]


def error_in(text):
    with pytest.raises(JobError) as raised:
        units_of(text)
    return raised.value.diagnostics[0]


@pytest.mark.parametrize(
    "text",
    [
        "   10 CALL S(X)\n      END",
        "program p\n\n10 call s(x) ! remark?\nend program p",
        "c it's é\r\n* too\r\n10\tcall s(x)\r\n\tend\r\n",
        "\ufeff        10 call s(x)\n     end",
        "   10 CALL S(X)".ljust(72) + "PROG0010\n" + "      END".ljust(72) + "PROG0020",
        "10 call &\n ! between\n  &s(x)\nend",
        "10\tcall s(\n\t1x)\n\tend",
        " 1 0  CALL S(X)\n     0END",
    ],
)
def test_each_way_of_typing_gives_the_same_statement(text):
    joined = "".join(card[6:] for card in cards_of(text)).replace(" ", "")
    assert (cards_of(text)[0][:6], joined) == ("   10 ", "CALLS(X)END")


def test_a_c_in_column_1_begins_a_statement_only_in_a_freely_typed_file():
    assert cards_of("x=1.\nc=2.\ncall s\nc call it\ncompute more\nend") == [
        f"      {text}" for text in ("X=1.", "C=2.", "CALL S", "END")
    ]
    units, warnings = read_units([InputFile.of_text("my.f", "call s(x)\nC = LIGHT\n      END")])
    assert len(units[0].cards) == 1
    assert [(warning.line, warning.severity) for warning in warnings] == [(1, "warning")]


@given(st.integers(1, 70), st.sampled_from(["", "      ", "\t"]))
def test_no_part_of_a_long_statement_is_lost(terms, indent):
    statement = "X = 1." + " + Y1" * terms
    cards = cards_of(f"{indent}{statement}\n{indent}Z = 2.\n{indent}END")[:-2]
    assert all(len(card) <= 72 for card in cards)
    assert len(cards) <= 5
    assert "".join(card[6:] for card in cards).replace(" ", "") == statement.replace(" ", "")


def test_the_blanks_at_a_cards_end_count_in_a_text_field():
    assert cards_of("    1 FORMAT (57HAB\n     *CD)\n      END")[:2] == [
        "    1 FORMAT (57HAB",
        "     1CD)",
    ]


@given(st.text("ac1 0\t\n&!*(H,='é", max_size=60))
def test_any_text_gives_cards_or_an_error(text):
    try:
        cards = cards_of(f"{text}\n      end")
    except JobError as error:
        assert "my.f" in str(error)
    else:
        assert as_deck(cards)[-1].strip() == "END"


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        ("write(6,10) x", "PRINT 10, X"),
        ("print *, 'hi'", "FORMAT"),
        ("read(5,10) x", "READ 10, X"),
        ("10 format('hello')", "5HHELLO"),
        ("if (x .gt. 1.) y = 2.", "IF (A - B) 10, 20, 30"),
        ("if (x) go to 5", "IF (A - B) 10, 20, 30"),
        ("do i = 1, 5", "DO 10"),
        ("integer count", "I to N"),
        ("real x(10)", "DIMENSION"),
        ("data n /5/", "N = 5"),
    ],
)
def test_a_later_habit_is_told_what_to_use(statement, advice):
    error = error_in(f"x = 1.\n{statement}\nend")
    assert (error.line, error.code) == (2, "later-fortran")
    assert advice in error.hint


@pytest.mark.parametrize(
    "statement",
    ["REAL = 1.", "DATA(1) = A/B", "DOT = F(A,B)", "IF (SENSE SWITCH 1) 1,2", "FORMAT(6HA.EQ.B)"],
)
def test_fortran_ii_is_not_taken_for_a_later_habit(statement):
    assert cards_of(f"      {statement}\n      END")[0] == f"      {statement}"


@pytest.mark.parametrize(
    ("text", "line", "column"),
    [("x = 1.\n\ty = x^2\nend", 2, 14), ("1 format(3hhi!)\nend", 1, 14), ("x=&\n é\nend", 2, 2)],
)
def test_a_missing_character_has_its_line_and_column(text, line, column):
    error = error_in(text)
    assert (error.code, error.line, error.column) == ("bad-character", line, column)


def test_units_must_end_and_differ():
    assert error_in("x = 1.").code == "no-end"
    assert error_in("x = 1.\nend\ny = 1.\nend").line == 3


def test_a_subprogram_that_reaches_its_end_returns():
    assert cards_of("subroutine s\n1 return\n2 x = 1.\nend")[-2:] == ["      RETURN", "      END"]


def test_subprograms_are_compiled_first_and_data_comes_last():
    source = InputFile.of_text("my.f", "*fandk1206\ncall s\nend\nsubroutine s\nreturn\nend")
    job = fortran_job([source], ["12"], JobOptions(Library(print)))
    assert [card.text.strip() for card in job.cards[job.start :]] == [
        *("||JOB 5", "||FOR 5", "*LDISK", "*FANDK1206", "SUBROUTINE S", "RETURN", "END"),
        *("||FORX5", "*FANDK1206", "CALL S", "END", "12"),
    ]


def test_a_job_deck_may_overrun_only_in_a_remark():
    long = "x" * 90
    deck = f"{COLD_START}\n||job 5      {long}\n||forx5\nc {long}?\n      end\n"
    assert [card.text[:5] for card in read_job_deck([InputFile.of_text("j", deck)])] == [
        *("||JOB", "||FOR", "C XXX", "     ")
    ]
    with pytest.raises(JobError, match=r"j:6:81: .* only 80 columns"):
        read_job_deck([InputFile.of_text("j", f"{deck}c{long}")])


def test_free_form_sps_is_put_in_columns():
    _, cards = read_sps(InputFile.of_text("my.sps", "* why?\ngo tf a,b\n\n dend go"))
    assert [card.text for card in cards] == [
        "     * WHY ",
        "     GO    TF  A,B",
        "           DENDGO",
    ]


@pytest.mark.parametrize(
    ("message", "before", "line"),
    [
        ("0000 + 0001 ERROR 38", "", 2),
        ("0005 + 0001 MIXED MODE", "", 7),
        ("ERROR 59", "0009", 8),
    ],
)
def test_a_compilers_error_finds_its_line(message, before, line):
    (unit,) = units_of("program p\nx = 9\n\n5 format(i4,&\n i4)\n! no\ny = i\ngo to 9\nend")
    assert compile_errors.fortran_error(message, before, unit.cards).line == line


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("21", "  21"),
        ("21, 4", "  21    4."),
        ("-3 1e2", "  -3  1.E2"),
        ("  21   125", "  21   125"),
        ("12345", None),
        ("1 2 3", None),
        ("yes", "yes"),
    ],
)
def test_typed_numbers_move_to_their_fields(typed, line):
    assert input_fields.in_columns(typed, [InputField("I", 0, 4), InputField("F", 4, 10)]) == line


def test_typing_and_printing_share_one_page():
    page = ProgramOutput()
    pieces = ["t\n", "tA", "p\n", "pB", "p\n\n", "pC", "t\n", "tD", "p" + "\n" * 60, "pE", "p\r  F"]
    for piece in pieces:
        page.add(piece[0], piece[1:])
    page.end_line()
    assert "".join(page.page.since()) == "A\nB\n\nC\nD\n\nE F\n"


@pytest.mark.parametrize(
    ("name", "text", "has_own_pack", "expected"),
    [
        ("a.FOR", "end", True, True),
        ("a.txt", "||job 5", True, True),
        ("a.txt", COLD_START, False, True),
        ("a.txt", COLD_START, True, False),
        ("a.sps", COLD_START, False, True),
        ("a.sps", f"{COLD_START}\n||JOB\n||SPS\n     GO    H\n           DENDGO\n", False, False),
        ("a.txt", "      PRINT 1\n    1 FORMAT(2HHI)\n      END\n", False, True),
        ("a.txt", "360008000500", False, False),
    ],
)
def test_which_files_go_to_monitor(name, text, has_own_pack, expected):
    choices = Choices(media=[DiskPack()] if has_own_pack else [])
    assert _needs_monitor([InputFile(name, text.encode())], choices) is expected


def test_a_pack_without_monitor_is_refused(tmp_path):
    (tmp_path / "a.f").write_text("end")
    result = ibm1620("run", tmp_path / "a.f", "--disk", "blank")
    assert (result.exit_code, "Monitor I is not on this pack" in result.stderr) == (2, True)


def test_other_runs_import_nothing_of_monitor(tmp_path):
    (tmp_path / "a.sps").write_text("GO H\n DEND GO")
    result = in_a_process("run", tmp_path / "a.sps", env={"PYTHONVERBOSE": "1"})
    assert b"ibm1620.console.runner" in result.stderr
    assert b"ibm1620.monitor" not in result.stderr
