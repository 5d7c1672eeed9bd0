"""Hover text, completion, renaming and formatting, without a language server."""

import os
import re
from math import prod
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ibm1620
from assembler.parse.operations import NUMERIC, OPERATIONS, UNSUPPORTED
from cards.code import FLAG
from ibm1620.editing.completion import complete
from ibm1620.editing.document import Document, EditRefused
from ibm1620.editing.formatting import format_rows
from ibm1620.editing.operations import TIMES, describe_operation
from ibm1620.editing.renaming import rename
from tests.support import ROOT


def edited(document, rows):
    return Document("\n".join(rows.get(n, row) for n, row in enumerate(document.rows)))


def formatted(text):
    document = Document(text)
    return edited(document, format_rows(document))


def renamed(text, old, new):
    document = Document(text)
    return edited(document, rename(document, document.analysis.symbols[old], new)).rows


def digits(document):
    program = document.analysis.program
    return program and [(segment.entry, segment.digits) for segment in program.segments]


def test_every_operation_is_described():
    names = OPERATIONS - {*NUMERIC, *UNSUPPORTED}
    assert [name for name in names if not describe_operation(name)] == []
    assert describe_operation("BNZ").startswith("BNZ: branch if the equal/zero indicator is off")
    assert describe_operation("26").startswith("26: transmit field")
    assert describe_operation("04") is None


TIMED = """\
  {} *+12
  BTM GO,0
  DS 6
GO {} {}
  DS 6
P DC 6,333333
Q DC 3,111
  DC 1,@
T DSAC 3,123
  DC 3,333
F DC 2,1
  DC 3,111
G DC 2,1
  DEND 402
"""
#: By mnemonic, the operands and the lengths p and q, where they are not P,Q with 6 and 3.
TIMED_OPERANDS = {
    name: case
    for names, *case in [
        ("AM SM CM MM TDM TFM BTM BTAM BXM BCXM BLXM", "P,11111", 6, 5),
        ("FADD FSUB FMUL FDIV TFL BTFL", "F,G", 3, 3),
        ("BTA", "GO,P", 0, 6),
        ("LDM DM", "96,11111", 0, 5),
        ("LD D", "96,Q", 0, 3),
        ("TNS TNF", "T,Q", 6, 3),
        ("TR TRNM", "P,Q-1", 0, 3),
        ("BI BNI BS", "GO,109", 0, 0),
    ]
    for name in names.split()
}


@pytest.mark.parametrize("name", TIMES)
def test_the_times_are_the_simulators(name):
    operands, p, q = TIMED_OPERANDS.get(name, ("P,Q", 6, 3))
    has_register = name.startswith(("BX", "BCX", "BLX", "BSX"))
    operands += "(1)" if has_register else ""
    for model, formula in enumerate(TIMES[name], 1):
        if formula:
            machine = ibm1620.Machine(model)
            first = "BSBA" if has_register else "B"
            machine.load(ibm1620.assemble(TIMED.format(first, name, operands)))
            if has_register:
                machine.core[305] = FLAG  # The register must be a field.
            machine.run(2)
            start = machine.microseconds
            machine.run(1)
            terms = [
                int(float(factor) * prod({"p": p, "q": q, "n": 4}[letter] for letter in letters))
                for factor, letters in re.findall(r"([\d.]+)([pqn]*)", formula)
            ]
            assert machine.microseconds - start in (terms if "if" in formula else [sum(terms)])


@pytest.mark.parametrize(
    ("typed", "replaced", "offered"),
    [
        (" tf", "tf", "TFM"),
        ("X\t", "", "DAC"),
        (" TF N,g", "g", "GO"),
        (" B A$", "A$", "A$IN"),
        ("GO", None, None),
        (" B GO,,,a remark", None, None),
        (" DAC 5,G", None, None),
        ("* G", None, None),
    ],
)
def test_completion_follows_the_field(typed, replaced, offered):
    found = complete(Document(f"GO H\n{typed}\n HEAD A\nIN H\n DEND $GO"), 1, len(typed))
    assert {typed[c.place.start :] for c in found} == ({replaced} if offered else set())
    assert not offered or offered in [c.word for c in found]


def test_completion_of_an_operand_that_touches_its_operation():
    (found,) = complete(Document("     GO    WATYG\n           DENDGO"), 0, 16)
    assert (found.word, found.place) == ("GO", (0, 15, 16))


REGIONS = "GO    B A$GO\n      HEAD A\nGO    B go\n      B $GO\n      DEND $GO"


def test_renaming_respects_regions():
    assert renamed(REGIONS, "A$GO", "ON")[::2] == ["GO    B A$ON", "ON    B ON", "      DEND $GO"]
    long = renamed(REGIONS, "A$GO", "ONWARD")
    assert long[:3:2] == ["GO    B ONWARD", "ONWARD B ONWARD"]
    assert renamed("\n".join(long), "ONWARD", "GO")[0] == "GO    B A$GO"
    assert renamed(REGIONS, "GO", "X")[3] == "      B $X"


def test_renaming_in_text_pasted_from_a_web_page():
    assert renamed("GO H\n&nbsp;DEND&nbsp;GO", "GO", "ON") == ["ON H", "&nbsp;DEND&nbsp;ON"]


@pytest.mark.parametrize("name", ["", "12", "TOOLONG", "A B", "É", "A$X", "sum"])
def test_a_bad_or_taken_name_is_refused(name):
    with pytest.raises(EditRefused, match=r"the new name|SUM is already defined, on line 2"):
        renamed("GO H\nSUM DS 2\n DEND GO", "GO", name)


def test_renaming_keeps_the_columns():
    def deck(name, gap):
        card = f"01010{name:6}B   {name},,,{gap}" + "é" * 45
        return [card.ljust(75) + "ID010", f"01020      DEND{name}"]

    assert renamed("\n".join(deck("GO", " " * 8)), "GO", "ONWARD") == deck("ONWARD", " " * 6)
    assert renamed("\n".join(deck("GO", " ")), "GO", "G") == deck("G", " ")


@pytest.mark.parametrize("ending", ["", "ID010"])
@pytest.mark.parametrize("other", ["H", "OOPS"])
def test_renaming_never_pushes_operands_past_column_75(ending, other):
    card = ("     N     DSA " + ",".join(["N+100"] * 9)).ljust(75) + ending
    with pytest.raises(EditRefused, match=r"line 1 .* column 75"):
        renamed(f"{card}\n           {other}\n           DEND", "N", "NUMBER")


def test_formatting_free_form_with_an_error():
    text = "*NOISE DIGIT 9\ngo\twaty t,,,café — ok\n* note\n oops t\nt dac 2,a@\n dend go\nafter"
    assert formatted(text).rows == [
        "*NOISE DIGIT 9",
        "     go    watyt,,,café — ok",
        "     * note",
        "           oopst",
        "     t     dac 2,a@",
        "           dendgo",
        "after",
    ]


def test_an_invisible_character_before_a_tab_shifts_no_field():
    assert formatted("\fGO\tH\n DEND GO").rows[0] == "     GO    H"


def test_formatting_puts_misplaced_fields_right():
    text = "01010 GO   H\n01020       B GO\n01030      H\n01040      DENDGO"
    assert formatted(text).rows[:2] == ["01010GO    H", "01020      B   GO"]


@pytest.mark.parametrize("line", ["TOOLONG H", " DSA " + ",".join(["99999-99999"] * 6)])
def test_formatting_refuses_what_does_not_fit_a_card(line):
    with pytest.raises(EditRefused, match="line 2"):
        formatted(f" H\n{line}\n DEND")


STATEMENTS = st.tuples(
    st.sampled_from(["", "L{}", "label{}", "\fL{}"]),
    st.sampled_from([" ", "\t", "    ", "\xa0"]),
    st.sampled_from(
        ["tf go,go+11,,é 😀", "DAC 6,A,  B@", "DAC 4,A", "FA GO,GO", "H", "DS 3", "OOPS GO", "B NO"]
    ),
)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(STATEMENTS, max_size=6), st.sampled_from(["\n", "\r\n"]))
def test_formatting_is_idempotent_and_keeps_the_digits(statements, end):
    lines = [label.format(n) + gap + rest for n, (label, gap, rest) in enumerate(statements)]
    text = end.join(["GO NOP", *lines, "* END", " DEND GO", ""])
    before, after = Document(text), formatted(text)
    assert after.analysis.in_columns
    assert format_rows(after) == {}
    assert digits(after) == digits(before)
    assert [s.digits for s in after.analysis.statements] == [
        s.digits for s in before.analysis.statements
    ]


CORPUS = os.environ.get("IBM1620_CORPUS")
SOURCES = [ROOT / "programs/ttt.sps", *(sorted(Path(CORPUS).rglob("*.sps")) if CORPUS else [])]


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
def test_formatting_a_real_source_keeps_its_digits(path):
    before = Document(path.read_text(encoding="utf-8", errors="replace"))
    if rows := format_rows(before):
        after = edited(before, rows)
        assert format_rows(after) == {}
        assert digits(before) in (None, digits(after))


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
def test_a_real_source_retyped_in_free_form_formats_to_the_same_digits(path):
    original = Document(path.read_text(encoding="utf-8", errors="replace"))
    rows = {row: f"{c.label}\t{c.operation}\t{c.operands}" for row, c in original.cards.items()}
    comments = {row: "*" for row, line in original.lines.items() if line.text[:1] != "*"}
    free = edited(original, comments | rows)
    after = edited(free, format_rows(free))
    assert (free.analysis.in_columns, after.analysis.in_columns) == (False, True)
    assert format_rows(after) == {}
    assert digits(original) in (None, digits(after))
