"""From the lines of a FORTRAN file to its cards, however it is typed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cards.deck_files import as_deck
from ibm1620.files.source_lines import JobError
from ibm1620.fortran.layout import MOST_LINES
from tests.ibm1620.fortran.support import cards_of, found_in, source_of

NAMES = st.sampled_from(["X", "C", "CX", "COS1", "DO10I", "END1", "IF1", "CALL1", "REAL"])
SUMS = st.lists(NAMES | st.sampled_from(["1.", "2.5E3", "SQRT(C)"]), min_size=1, max_size=25)
NUMBERS = st.sampled_from([0, 0, 0, 1, 10, 100, 250, 9990])
STATEMENTS = st.one_of(
    st.builds(lambda name, terms: f"{name} = {' + '.join(terms)}", NAMES, SUMS),
    st.builds(lambda terms: f"CALL S ({', '.join(terms)})", SUMS),
    st.builds(lambda terms: f"IF ({' - '.join(terms)}) 10, 100, 1", SUMS),
    st.sampled_from(["CONTINUE", "COMMON C, X", "DO 100 I = 1, 3", "GO TO 10", "CALL T"]),
    st.sampled_from(["FORMAT (6HA,B=C.,I4)", "PRINT 1, X", "STOP"]),
)
PROGRAMS = st.lists(st.tuples(NUMBERS, STATEMENTS), max_size=8).map(
    lambda middle: [(0, "X = 0."), *middle, (0, "END")]
)


def parts(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


def on_cards(number, text):
    first, *rest = parts(text, 66)
    return [f"{number or '':>5} {first}", *(f"     {n % 9 + 1}{one}" for n, one in enumerate(rest))]


def with_number_at_left(number, text):
    first, *rest = parts(text, 66)
    return [f"{number or '':<5} {first}", *(f"     +{one}" for one in rest)]


def with_tabs(number, text):
    first, *rest = parts(text, 66)
    return [f"{number or ''}\t{first}", *(f"\t1{one}" for one in rest)]


def freely(number, text):
    return [f"{number or ''} {text}".strip()]


def with_ampersands(number, text):
    return f"{number or ''} {text}".strip().replace(" + ", " + &\n   ").split("\n")


def indented(number, text):
    return [f"  {number or ''}  {text}   ! a remark"]


def statements(text):
    return [(one.number, one.code) for unit in source_of(text).units for one in unit.statements]


def squeezed(cards):
    joined = "".join(f"{'' if card[5:6] == '1' else '/'}{card[:5]}{card[6:]}" for card in cards)
    return joined.replace(" ", "")


@given(
    PROGRAMS,
    st.sampled_from([on_cards, with_number_at_left, with_tabs, freely, with_ampersands, indented]),
    st.sampled_from([str.upper, str.lower]),
    st.sampled_from(["\n", "\r\n", "  \n\n", "\nC a comment, with x = 1\n", "\n! another\n"]),
    st.booleans(),
)
def test_every_layout_gives_the_same_cards(program, layout, case, between, is_numbered):
    lines = [line for statement in program for line in layout(*statement)]
    if is_numbered and layout in (on_cards, with_number_at_left):
        lines = [f"{line:72}PROG{number:03}0" for number, line in enumerate(lines)]
    text = between.join(map(case, lines))
    plain = "\n".join(line for statement in program for line in on_cards(*statement))
    assert [number for number, _ in statements(text)] == [number for number, _ in program]
    assert squeezed(cards_of(text)) == squeezed(cards_of(plain))
    assert squeezed(cards_of(text)) == "".join(
        f"/{number or ''}{one}".replace(" ", "") for number, one in program
    )


def error_in(text):
    return next(one for one in source_of(text).diagnostics if one.severity == "error")


def test_a_statement_that_starts_with_c_is_kept_among_lines_that_are_typed_freely():
    assert cards_of("\ti=2\ncall s(i)\nk=1\n\tend")[1] == "      CALL S(I)"


def test_columns_73_to_80_are_dropped_only_if_they_are_no_part_of_the_statement():
    assert cards_of(f"{'      I = 3':72}      10\n      END")[0] == "      I = 3"
    assert "".join(cards_of(f"      K = {'J+' * 33}J\n      END")).count("J") == 34


def test_a_line_with_two_readings_gets_a_warning():
    assert (2, "column-73") in found_in(f"      J = 1\n      K = {'J+' * 30}1000\n      END")


def test_a_number_that_reaches_column_6_keeps_its_zero_unless_only_the_shorter_is_wanted():
    assert statements("      GO TO 100\n   100 STOP\n      END")[1] == (100, "STOP")
    assert statements("      GO TO 10\n   100 STOP\n      END")[1] == (10, "STOP")


def test_a_remark_after_the_lengths_is_not_part_of_them():
    assert source_of("*FANDK0806 for big ones;i=10000;end").lengths_card[0].text == "*FANDK0806"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 format(&\n" + "1x,&\n" * 2000 + "i4)\nend", "at most 330 characters"),
        ("x = 1.\n" * (MOST_LINES + 1), "at most 20,000 lines"),
    ],
    ids=["statement", "file"],
)
def test_input_past_a_limit_is_refused(text, words):
    with pytest.raises(JobError, match=words):
        source_of(text)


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
    among_cards = "call s(x)\nC = LIGHT\n      END"
    assert (cards_of(among_cards), found_in(among_cards)) == (["      END"], [(1, "comment")])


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
        source = source_of(f"{text}\n      end")
    except JobError as error:
        assert "my.f" in str(error)
    else:
        assert all(one.line >= 1 for one in source.for_editor())
        assert source.has_errors or as_deck(cards_of(f"{text}\n      end"))[-1].strip() == "END"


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
    [("x = 1.\n\ty = x?2\nend", 2, 14), ("1 format(3hhi!)\nend", 1, 14), ("x=&\n é\nend", 2, 2)],
)
def test_a_missing_character_has_its_line_and_column(text, line, column):
    error = error_in(text)
    assert (error.code, error.line, error.column) == ("bad-character", line, column)


def test_units_must_differ():
    assert error_in("x = 1.\nend\ny = 1.\nend").line == 3


def test_a_subprogram_that_reaches_its_end_returns():
    assert cards_of("subroutine s\n1 return\n2 x = 1.\nend")[-2:] == ["      RETURN", "      END"]
