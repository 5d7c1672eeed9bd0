"""`analyze` finds symbols and their places, whatever is wrong with the source."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assembler import analyze, assemble
from assembler.analysis import Symbol
from assembler.diagnostics import AssemblyError
from assembler.resolve.occurrences import Span
from cards.errors import UserError
from tests.assembler.helpers import cards
from tests.support import ROOT


def codes(analysis):
    return [diagnostic.code for diagnostic in analysis.diagnostics]


def marked(text, **options):
    """The text with <> around each label and [] around each use."""
    analysis, lines = analyze(text, **options), text.split("\n")
    for occurrence in reversed(analysis.occurrences):
        start, end = analysis.character_range(occurrence.span)
        left, right = "<>" if occurrence.is_definition else "[]"
        line = lines[occurrence.span.line - 1]
        lines[occurrence.span.line - 1] = line[:start] + left + line[start:end] + right + line[end:]
    return "\n".join(lines)


def unmarked(text):
    return re.sub(r"[<>\[\]]", "", text)


def test_a_good_source_gives_its_program_and_its_symbols():
    text = cards("GO AM SUM,1", " B GO", "SUM DS 5", " DEND GO")
    analysis = analyze(text, name="a.sps")
    assert analysis.program == assemble(text, name="a.sps")
    assert analysis.statements == analysis.program.statements
    assert analysis.in_columns and not analysis.diagnostics
    uses = (Span("a.sps", 1, 16, 3),)
    assert analysis.symbols["SUM"] == Symbol("SUM", 430, 5, Span("a.sps", 3, 6, 3), uses)


def test_a_faulty_source_keeps_its_statements_and_values():
    analysis = analyze("GO AM SUM,NONE\nBAD DS -1\nODD ADD 1\nSUM DS 5\n DEND GO")
    assert analysis.program is None and not analysis.in_columns
    assert codes(analysis) == ["undefined-symbol", "out-of-range", "unknown-operation"]
    assert [statement.line for statement in analysis.statements] == [1, 4, 5]
    values = {name: symbol.value for name, symbol in analysis.symbols.items()}
    assert values == {"GO": 402, "BAD": None, "ODD": None, "SUM": 418}


@pytest.mark.parametrize(
    "line",
    [
        "<GO> TF [X]+2*[N],-[X],10,X IS A REMARK",
        "<go>\ttf\t[x],\t[n]",
        " TF [X] + 1 0,[A 1](A1)",
        " B [$X]",
        " BBT [X],[N],[N],7,X",
        " DC [N],J,[X],X",
        " DAC [N],X,,[X],X",
        " DAC 1,X,,X",
        " DSA [X],,[N],[1X]",
        " DDA [X],[N],[N],[N],[X],X",
        " CALL X",
        " TRA X",
        "X SEND X",
        "* X",
        # Lines with errors.
        " A [NONE],[X]",
        " A [X]++[N],[X]",
        " A ([X]+1),[N]",
        " A [X]?,[N],X",
        " B [X]  GO BACK",
        " B [X] ; X AGAIN",
        " DS [NONE],[X]",
        " DS [X](1)",
        " DC 1,123,[X]",
        " DAC [NONE],X,X@,[X]",
        " DAC 9,X@,[X]",
        " SKIP [X],[NONE]",
        "<GO> ADD [X],NONE",
        " FA [X],[N]",
        "TOOLONG A [X],[N]",
        "<X> B [X]",
        "B [X]",
        "  <GO> B [X]",
    ],
)
def test_symbols_are_found_in_free_form(line):
    text = f"<N> DS ,2\n<X> DS 5\n<A1> DS 5\n{line}\n DEND [X]\n B X"
    assert marked(unmarked(text)) == text


@pytest.mark.parametrize(
    "line",
    [
        "01010<GO>    WATY[X]",
        "     <GO>     WATY[X]",
        "     <GO>   TD  [X],[X]",
        "           B [X]",
        "01010<GO>\tB\t[X]",
        "           B   [X]" + " " * 59 + "+X",
    ],
)
def test_symbols_are_found_in_and_out_of_their_columns(line):
    text = f"     <X>     DS  5\n{line}\n           DEND[X]"
    assert marked(unmarked(text)) == text


def test_a_name_includes_its_region():
    lines = ["GO H", " HEAD A", "GO B GO,$GO", "GLOBAL A GO+,B$GO", " HEAD", " B A$GO,GLOBAL"]
    analysis = analyze("\n".join(lines))
    names = [occurrence.name for occurrence in analysis.occurrences]
    assert names == ["GO", "A$GO", "A$GO", "GO", "GLOBAL", "A$GO", "B$GO", "A$GO", "GLOBAL"]
    assert [use.line for use in analysis.symbols["A$GO"].uses] == [3, 4, 6]


def test_the_definition_is_the_label_that_gave_the_value():
    analysis = analyze("X ADD 1\nX H\nX H\n DEND")
    assert (analysis.symbols["X"].definition.line, analysis.symbols["X"].value) == (2, 402)
    assert [occurrence.span.line for occurrence in analysis.occurrences] == [1, 2, 3]


def test_columns_expand_tabs_and_character_ranges_do_not():
    analysis = analyze("GO\tB\tGONE\n\tDEND\tGO")
    found = [analysis.occurrence_at(1, column) for column in (16, 17, 20, 21)]
    assert [occurrence and occurrence.name for occurrence in found] == [None, "GONE", "GONE", None]
    assert analysis.character_range(analysis.diagnostics[0]) == (5, 9)


def test_a_long_line_is_a_diagnostic_and_hides_no_symbol():
    analysis = analyze("GO B END,,," + "X" * 10_000 + "\nEND H\n DEND GO")
    assert (analysis.program, codes(analysis)) == (None, ["long-line"])
    assert analysis.symbols["END"].value == 414
    assert analysis.symbols["END"].uses == (Span("<source>", 1, 6, 3),)


@pytest.mark.parametrize(
    ("card", "expected"),
    [("", []), ("           H", ["unnumbered-patch"]), ("*" * 10_001, ["long-line"])],
    ids=["good", "unnumbered", "long"],
)
def test_a_patch_has_its_own_spans_and_errors(card, expected):
    text = "01010GO    H\n01020      DENDGO"
    analysis = analyze(text, patch=f"01015      B   GO\n{card}", patch_name="fix")
    assert codes(analysis) == expected and (analysis.program is None) == bool(expected)
    assert analysis.symbols["GO"].uses == (Span("fix", 1, 16, 2), Span("<source>", 2, 16, 2))
    assert analysis.occurrence_at(1, 16, "fix") and not analysis.occurrence_at(1, 16)


def test_a_wrong_argument_still_raises():
    with pytest.raises(UserError, match="model must be"):
        analyze("", model=3)
    with pytest.raises(TypeError, match="text of a source"):
        analyze(Path("a.sps"))


def assert_agrees_with_the_passes(analysis):
    program = analysis.program
    assert {name: symbol.value for name, symbol in analysis.symbols.items()} == program.symbols
    found = [(o.name, o.span.line) for o in analysis.occurrences if not o.is_definition]
    used = [(name, line.number) for name, lines in program.lines_using.items() for line in lines]
    assert sorted(found) == sorted(used)


@pytest.mark.parametrize("game", ["ttt", "jotto", "fortyfour"])
def test_the_uses_in_a_game_are_those_that_were_assembled(game):
    assert_agrees_with_the_passes(analyze((ROOT / "programs" / f"{game}.sps").read_text()))


LABELS = st.sampled_from(["", "", "X", "go", "B", "GLOBAL", "TOOLONG", "1"])
MNEMONICS = "A B TFM BBT DS DC DAC DSA DORG HEAD TCD WATY ADD FA DEND"
OPERATIONS = st.sampled_from(MNEMONICS.split())
PIECES = ["X", "G O", "go", "A$X", "$", "GLOBAL", "A", "2", "(A1)", *",,,+-*@( \t;ß"]
OPERANDS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
LAYOUTS = ["{} {} {}", "{}\t{}\t{}", "     {:6}{:4}{}", "01010{:7}{:4}{}", "    {:6}{:4}{}"]
LINES = st.builds(str.format, st.sampled_from(LAYOUTS), LABELS, OPERATIONS, OPERANDS)
SOURCES = st.lists(LINES, max_size=6).map(lambda lines: "\n".join([*lines, " " * 11 + "DEND"]))


@given(SOURCES)
def test_each_span_covers_the_text_of_its_symbol(text):
    analysis, lines = analyze(text), text.split("\n")
    for occurrence in analysis.occurrences:
        span = occurrence.span
        line = lines[span.line - 1]
        covered = line.expandtabs()[span.column - 1 :][: span.width]
        for written in (covered, line[slice(*analysis.character_range(span))]):
            assert written == written.strip()
            word = "".join(written.split()).upper()
            assert occurrence.name in (word, word.removeprefix("$"), occurrence.name[:2] + word)
        assert analysis.occurrence_at(span.line, span.column) == occurrence
    labels = {o.name for o in analysis.occurrences if o.is_definition}
    assert analysis.symbols.keys() == labels
    if analysis.program:
        assert_agrees_with_the_passes(analysis)


@given(SOURCES | st.text(), st.none() | SOURCES)
def test_assemble_raises_just_what_analyze_reports(text, patch):
    analysis = analyze(text, patch=patch)
    if any(diagnostic.severity == "error" for diagnostic in analysis.diagnostics):
        with pytest.raises(AssemblyError) as raised:
            assemble(text, patch=patch)
        assert (raised.value.diagnostics, analysis.program) == (analysis.diagnostics, None)
    else:
        assert assemble(text, patch=patch).warnings == analysis.diagnostics
