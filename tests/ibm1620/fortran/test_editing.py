"""FORTRAN in an editor, and in Pygments."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibm1620.editing.document import Place
from ibm1620.editing.fortran_document import FortranDocument
from ibm1620.editing.languages import document_of
from ibm1620.notebook.lexer import FortranLexer
from tests.ibm1620.fortran.support import FIT

ANY_TEXT = st.lists(
    st.sampled_from([*"cx1 \t\n&!*(),=é😀\r\f", "end", "call s", "format(", "3h", "     1"])
).map("".join)


@pytest.mark.parametrize(
    ("row", "character", "words"),
    [
        (7, 1, "CALL FIT(X, N) runs"),
        (7, 6, "Line 13: subroutine fit"),
        (7, 9, "X: an array of 50 reals, in the main program"),
        (18, 13, "N: an integer, an argument of FIT"),
        (18, 4, "Line 23: 20 sxy"),
    ],
)
def test_hover(row, character, words):
    assert FortranDocument(FIT).hover(row, character).text.startswith(words)


def test_a_name_is_found_in_its_own_unit_and_a_subprogram_in_all():
    document = FortranDocument(FIT)
    assert {place.row for place, _ in document.uses(8, 9)} == {7, 8}
    assert document.uses(7, 6) == [(Place(7, 5, 8), False), (Place(12, 11, 14), True)]
    assert [heading.name for heading in document.outline()] == ["MAIN", "FIT"]


def test_a_diagnostic_is_placed_in_the_text_as_typed():
    document = FortranDocument("\ufeff\tx = yy\r\n\tend")
    assert [document.place_of(one) for one in document.diagnostics] == [Place(0, 6, 8)]


def test_the_language_is_the_one_that_run_would_take():
    assert isinstance(document_of(FIT, "misnamed.sps"), FortranDocument)
    assert isinstance(document_of("x = ", "new.f"), FortranDocument)
    assert not isinstance(document_of("GO H\n DEND GO", "misnamed.f"), FortranDocument)


def test_colours():
    tokens = FortranLexer().get_tokens("c hi\n10 do10i=1.5 ! so\ndo 10 i=1,2\n1 format(2ha,,i4)")
    assert " ".join(f"{kind[-1]}:{text.strip()}" for kind, text in tokens if text.strip()) == (
        "Comment:c hi Label:10 Name:do10i Operator:= Float:1.5 Comment:! so Keyword:do Label:10 "
        "Name:i Operator:= Integer:1 Punctuation:, Integer:2 Label:1 Keyword:format Punctuation:( "
        "String:2ha, Punctuation:, Type:i4 Punctuation:)"
    )


@given(ANY_TEXT)
def test_any_text_is_coloured_whole_and_can_be_asked_about(text):
    assert "".join(piece for *_, piece in FortranLexer().get_tokens_unprocessed(text)) == text
    document = FortranDocument(text)
    for place in map(document.place_of, document.diagnostics):
        assert 0 <= place.start <= place.end <= len(document.rows[place.row])
        hover = document.hover(place.row, place.start)
        assert hover is None or hover.place.row == place.row
