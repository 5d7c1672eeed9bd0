"""Decks, tapes and images; SIMH shows that the first two load themselves."""

import re

import pytest

from assembler import assemble
from assembler.diagnostics import AssemblyError
from simulator.isa import TABLES
from tests.assembler.helpers import build, cards, spelled
from tests.simh import FILLER, simh
from tests.support import DATA, needs_simh

ROUTINES = [" H", " DORG 0", " B 12", " DORG *-4", " DS 500", " H", " DORG 0", " NOP"]
PROGRAMS = {
    "nothing": [" DS 5"],
    "gaps": [" B7 1", " BB2", " DS 3", " DC 1,5", " DNB 3", " DC 3,-1@", " DSC 1,@", " DSA 1,-2"],
    "long": [" DAC 50," + "AB" * 25, *[" TFM 1,-2"] * 7, " DC 2,42,*", " DOT 13"],
    "low": [" DC 3,123,99", " DSC 1,@,150", " DC 2,45,80", " DC 2,67,30", " H"],
    "across 00400": [" DORG 390", " TFM 12345,67890", " H"],
    "top of core": [" DC 5,12345,19999"],
    "routines": ROUTINES,
}


def case(name):
    return assemble((DATA / "sps" / f"{name}.sps").read_text())


def test_the_layout_of_a_deck():
    deck = case("first").deck()
    assert [len(card) for card in deck] == [80] * 11
    assert deck[2:4] == [
        "340000000102390043900100480000000000|0000000000000000000000000]1]0402]04380]0002",
        "M7565644004441680|00000000000000000000000000000000000000000001]1]0438]04560]0003",
    ]


def test_numeric_blanks_have_a_card_of_their_own():
    card = build(" DC 1,1", " DNB 3", " DC 1,1").deck()[3]
    assert (card[6:10], card[62:74]) == ("@@@|", "]7]0403]0406")


def test_image():
    image = case("first").image()
    assert len(image) == 20000
    assert spelled(image[:19]) == "4800000000004900402"
    assert image[100:400] == TABLES
    assert spelled(image[400:414]) == "|0340000000102"


def test_relocatable_routines_are_punched_but_not_loaded():
    program = build(*ROUTINES)
    assert [card[64:75] for card in program.deck()[2:-7]] == [
        "]0402]04140",
        "]0000]00121",
        "]0508]05201",
        "]0000]00121",
    ]
    assert program.image() == build(" H").image()


@pytest.mark.parametrize("form", ["deck", "tape"])
@pytest.mark.parametrize(
    ("statements", "where"),
    [
        ([" DC 1,1,18"], "00000-00018"),
        ([" DC 1,1,72"], "00072-00078"),
        ([" DC 1,1,79", " DC 1,1,400"], "00079"),
    ],
)
def test_what_cannot_be_loaded(form, statements, where):
    with pytest.raises(AssemblyError, match=rf":1:12: error\[not-loadable\]: .* {where} "):
        getattr(build(*statements), form)()


@needs_simh
@pytest.mark.parametrize("model", [1, 2])
@pytest.mark.parametrize("medium", ["deck", "tape"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_loading_leaves_the_image_and_touches_nothing_else(tmp_path, name, medium, model):
    program = build(*PROGRAMS[name])
    output = simh(tmp_path, program, medium, "e 0-19999", model=model)
    assert re.search(r"HALT instruction, PC: 0*12 ", output)
    core = bytes(int(digit, 16) for digit in re.findall(r"(?m)^\d+:\t(\w+)$", output))
    defined = build(" H").digits if name == "routines" else program.digits
    image = enumerate(program.image())
    assert core == bytes(d if a <= 400 or a in defined else FILLER for a, d in image)


@needs_simh
@pytest.mark.parametrize("medium", ["deck", "tape"])
def test_overlays_load_and_run_in_turn(tmp_path, medium):
    program = case("overlay")
    assert re.findall("ONE|TWO", simh(tmp_path, program, medium)) == ["ONE"]
    assert re.findall("ONE|TWO", simh(tmp_path, program, medium, "cont")) == ["ONE", "TWO"]


@needs_simh
@pytest.mark.parametrize("medium", ["deck", "tape"])
def test_low_digits_outlast_the_next_segments_loader(tmp_path, medium):
    text = cards("LOW DAC 4,LOW@,41", "GO TRA", " TCD GO", "NEXT WATY LOW", " H", " DEND NEXT")
    assert "LOW" in simh(tmp_path, assemble(text), medium, "cont")


@needs_simh
@pytest.mark.parametrize("medium", ["deck", "tape"])
def test_a_program_at_00000_starts_by_itself(tmp_path, medium):
    program = assemble(cards(" DORG 0", " WATY TEXT", " H", "TEXT DAC 5,ZERO@", " DEND"))
    assert re.findall("ZERO|HALT", simh(tmp_path, program, medium)) == ["ZERO", "HALT"]


@pytest.mark.parametrize("form", ["deck", "tape"])
def test_a_digit_that_is_no_character_cannot_be_punched(form):
    program = assemble(" H\n DSC 1,D\n DEND 402")
    assert program.image()[414] == 0x0D
    with pytest.raises(AssemblyError, match=r"2:2: error.*no card or tape can hold"):
        getattr(program, form)()
