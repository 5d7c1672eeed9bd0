"""A patch is filed into the source by sequence number."""

import pytest

from assembler import assemble
from tests.assembler.helpers import errors

SOURCE = """\
01010GO    RCTY
01020      SPTY
           TBTY
02000      H
02010      DENDGO
"""


def patched(patch):
    return assemble(SOURCE, patch=patch, name="a.sps", patch_name="fix.sps")


@pytest.mark.parametrize(
    ("patch", "operations"),
    [
        ("", "RCTY SPTY TBTY H DEND"),
        ("01020      NOP", "RCTY NOP TBTY H DEND"),
        ("01020* GONE", "RCTY TBTY H DEND"),
        ("00005      NOP", "NOP RCTY SPTY TBTY H DEND"),
        ("01995      NOP\n01021      BB", "RCTY SPTY BB TBTY NOP H DEND"),
        ("     * WHY\n\n01012      BB\n01011      nop", "RCTY NOP BB SPTY TBTY H DEND"),
    ],
)
def test_merge(patch, operations):
    assert " ".join(s.operation for s in patched(patch).statements) == operations


def test_statements_and_the_listing_say_where_a_card_came_from():
    program = patched("     * WHY\n01015NEW   B   GO")
    places = [(s.file, s.line) for s in program.statements[:3]]
    assert places == [("a.sps", 1), ("fix.sps", 2), ("a.sps", 2)]
    assert "   +2  00414  49 00402 00000" in program.listing()


def test_an_error_names_its_own_file():
    (error,) = errors(SOURCE, patch="01015GO    H", name="a.sps", patch_name="fix.sps")
    assert (error.file, error.line) == ("fix.sps", 1)
    assert error.message.endswith("line 1 of a.sps")


@pytest.mark.parametrize(
    ("source", "patch", "code"),
    [
        (SOURCE, "           NOP", "unnumbered-patch"),
        (SOURCE, "01015      NOP\n01015      H", "ambiguous-patch"),
        (SOURCE.replace("01020", "01010"), "01010      NOP", "ambiguous-patch"),
        (SOURCE.replace("01020", "01000"), "01005      NOP", "ambiguous-patch"),
        (SOURCE, "02020      NOP", "patch-after-end"),
        ("go h\n dend go", "01010      NOP", "unnumbered-source"),
    ],
)
def test_a_card_with_no_one_place(source, patch, code):
    assert [(error.file, error.code) for error in errors(source, patch=patch)] == [
        ("<patch>", code)
    ]
