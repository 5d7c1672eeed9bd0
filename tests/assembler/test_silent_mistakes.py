"""Cut operands, overlaid code and pasted text are read rightly, or the cause is named."""

import os
import textwrap
from pathlib import Path

import pytest

from assembler import analyze, assemble
from assembler.diagnostics import AssemblyError
from cards.text import decode_text
from ibm1620.files.input_file import InputFile
from ibm1620.files.source_lines import lines_of
from ibm1620.fortran.layout import Layout
from tests.assembler.helpers import build, cards, errors
from tests.assembler.test_source import SOURCE
from tests.sources import BUSY
from tests.support import ROOT, corpus_file

END = cards("AGAIN H", " DEND 402")


def across(operation, kept, lost):
    """A card on which `kept` ends in column 75."""
    return f"01010{'':6}{operation:4}{kept:>60}{lost}\n"


@pytest.mark.parametrize(
    ("operation", "operands"),
    [
        ("DSA", "AGAIN,12345, AGAIN+12"),
        ("TFM", "AGAIN,12345,10"),
        ("TF", "AGAIN-1,*+24"),
        ("DC", "12,-12345678901@"),
        ("DAC", "12,HELLO, YOU @"),
        ("DAC", "3,A,B,15001"),
        ("DS", "120"),
    ],
)
def test_operands_cut_anywhere_give_one_error(operation, operands):
    for cut in range(1, len(operands)):
        card = across(operation, operands[:cut], operands[cut:])
        for found in (
            errors(card + END),
            errors(card[:16] + card[16:].replace(" " * 8, "\t", 1) + END),
            errors("01010      H\n" + END, patch=card),
        ):
            assert [(e.code, e.column) for e in found] == [("past-column-75", 76)], card
            assert "column 75" in found[0].message


@pytest.mark.parametrize(
    "text",
    [
        across("B", "AGAIN", "00010"),
        across("B", "AGAIN" + " " * 30, "PI-1"),
        across("B", "AGAIN,,,A REMARK THAT", " RUNS ON, AND ON"),
        across("B", "AGAIN", ",,,A REMARK"),
        across("DAC", "3,A,B,,A REM", "ARK"),
        across("RCTY", ",  ", "00010"),
        across("H", "", "00010") + across("DC", "4,1234", "00020"),
        "01010\tH".expandtabs().ljust(75).replace("   ", "\t", 1) + "00010\n",
    ],
)
def test_identification_and_remarks_may_follow_column_75(text):
    program = assemble(text + END)
    clean = "".join(row.expandtabs()[:75] + "\n" for row in text.splitlines())
    clean = clean.replace("01010   H", "01010\tH")
    assert (program.digits, program.warnings) == (assemble(clean + END).digits, ())


def test_code_that_outgrows_its_room_names_both_lines():
    text = (ROOT / "programs" / "ttt.sps").read_text()
    (warning,) = assemble(
        text, patch="".join(f"0124{n}      NOP\n" for n in (1, 2, 3, 4, 6, 7, 8))
    ).warnings
    victim = next(n for n, row in enumerate(text.splitlines(), 1) if row.startswith("01270"))
    assert (warning.code, warning.source) == ("overlaid", "01310      DORG1446")
    assert f"the BC1 on line {victim}" in warning.message


@pytest.mark.parametrize(
    ("statements", "line"),
    [
        ((" TF 900,910", " H", " DORG 402", " B 500", " B 600"), 3),
        ((" TF 900,910", " DORG *-3", " H"), 2),
        ((" DC 5,0", " DORG 404", " H"), 2),
        ((" DAC 3,ABC", " DORG 404", " DC 2,99"), 2),
        ((" TF 900,910", " DC 2,77,408"), 2),
        ((" DC 2,77,408", " TF 900,910"), 1),
        ((" DC 1,@,*+1", " H"), 1),
        (("GO H", " DC 2,77,GO+1"), 2),
        ((" DS 100", " DORG 450", " H"), 2),
        ((" H", " DORG 402", " DS 80"), 2),
        ((" H", " H", " DSS 80,410"), 3),
    ],
)
def test_an_overlap_by_mistake(statements, line):
    assert [(w.code, w.line) for w in build(*statements).warnings] == [("overlaid", line)]


@pytest.mark.parametrize(
    "statements",
    [
        (" B 500", " DORG *-3", " H"),
        (" BB", " DORG *-9", " H"),
        (" B7 500", " H"),
        (" H", " DC 5,12345,413"),
        (" TDM 900,1", " DC 1,@,*"),
        (" DAC 3,ABC", " DC 1,@,*"),
        (" DS 100", " DC 2,12,450"),
        ("GO TF 900,910", " H", "Q DS 5,GO+11", " DORG GO", " DS 80"),
        (" TF 900,910", " TCD 402", " DORG 402", " H"),
        (" DORG 0", " TF 900,910", " DORG 0", " H"),
    ],
)
def test_an_overlap_that_is_meant(statements):
    assert not build(*statements).warnings


@pytest.mark.parametrize("whose", ["ours", "corpus"])
def test_sound_sources_are_not_faulted(whose):
    folders = [ROOT / "programs", ROOT / "ibm1620", ROOT / "examples"]
    if whose == "corpus":
        corpus_file("mdoege/Py1620", "hello.sps")
        folders = [Path(os.environ["IBM1620_CORPUS"])]
    paths = [path for folder in folders for path in folder.rglob("*.sps")]
    assert paths
    for path in paths:
        found = analyze(decode_text(path.read_bytes(), path.name)).diagnostics
        assert not {d.code for d in found} & {"overlaid", "past-column-75", "shifted-source"}, path


@pytest.mark.parametrize(
    "clean", [SOURCE.replace("COUNT,1", "COUNT,-1"), BUSY], ids=["fixed", "free"]
)
@pytest.mark.parametrize(
    "paste",
    [
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace(" ", "\u2007").replace("-", "\u2013"),
        lambda text: text.replace(" ", "&nbsp;").replace("-", "\u2212"),
        lambda text: "\u200b" + text.replace("\n", "\u200e\n\ufeff").replace("T", "T\xad"),
        lambda text: text.replace("\n", "\n\f"),
        lambda text: f"Try this:\n\n```sps\n{text}```\nIt halts.\n",
        lambda text: f"<pre><code>\n{text}</code></pre>\n",
    ],
)
def test_pasted_text_is_the_same_program(clean, paste):
    program = assemble(paste(clean))
    assert (program.digits, program.warnings) == (assemble(clean).digits, ())


def test_an_editor_gets_places_in_the_text_as_typed():
    analysis = analyze("\u200b\u200b B\xa0NONE\n DEND")
    assert analysis.character_range(analysis.diagnostics[0]) == (5, 9)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        *((textwrap.indent(SOURCE, " " * n), f"shifted {n} col") for n in (1, 2, 4, 8, 20)),
        *((textwrap.indent(textwrap.dedent(SOURCE), " " * n), "the left") for n in range(5)),
        (textwrap.indent(SOURCE.replace("\n     ", "\n01010"), "> "), "2 columns to the right"),
        (textwrap.indent(BUSY, "    "), "4 columns to the right"),
        (textwrap.indent(BUSY, "\t"), "8 columns to the right"),
        ("\n".join(" ".join(row.split()) for row in SOURCE.splitlines()), "blanks"),
    ],
    ids=range(14),
)
def test_a_shifted_source_gets_one_message(text, says):
    (error,) = analyze(text).diagnostics
    assert error.code == "shifted-source"
    assert says in error.message


def test_only_the_first_errors_are_shown_and_warnings_do_not_crowd_them_out():
    with pytest.raises(AssemblyError) as raised:
        build(*[" DAC 5,A"] * 30, *[" B NONE"] * 21)
    assert len(raised.value.diagnostics) == 51
    assert str(raised.value).count("error[undefined-symbol]") == 20
    assert str(raised.value).endswith("\n... and 1 more error and 30 more warnings")


def test_an_empty_source_is_called_empty():
    (error,) = errors("\n")
    assert "is empty" in error.message


def test_pasted_fortran_has_the_same_statements():
    def statements(text):
        return [
            (s.number, s.text) for s in Layout(lines_of(InputFile.of_text("x.f", text))).statements
        ]

    pasted = "```fortran\n\u200b   10 X = A \u2013 B\n\f      END\n```\n".replace(" ", "\xa0")
    assert statements(pasted) == [(10, "X = A - B"), (0, "END")]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("M DAC HELLO THERE", "DAC has no length; write DAC 11,HELLO THERE"),
        (" FD X,2.0", "define the number with DFC"),
        ("; my program", "a remark starts with *"),
        ("  // B GO", "a remark starts with *"),
        (" WTAY X", "did you mean WATY?"),
    ],
)
def test_a_habit_from_another_language_gets_the_right_advice(line, words):
    [error] = analyze(f"GO H\n{line}\nX DS 10\n DEND GO\n").diagnostics
    assert words in error.advice


def test_a_word_that_is_like_no_operation_gets_no_guess():
    [error] = analyze("GO SET GO\n DEND GO\n").diagnostics
    assert error.advice == "SET is not an operation"


@pytest.mark.parametrize(
    ("length", "back", "codes"), [(5, "RET", ["padded-argument"]), (6, "RET", []), (5, "SUB+1", [])]
)
def test_padding_between_a_return_address_and_its_routine_is_pointed_out(length, back, codes):
    source = f"GO BTM SUB,*+12\n H\nRET DC {length},0\nSUB B -{back}\n DEND GO\n"
    assert [one.code for one in analyze(source).diagnostics] == codes
