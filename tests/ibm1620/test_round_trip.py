"""disasm and then asm give a program that behaves as the original does."""

import re
from pathlib import Path

import pytest

from cards.code import BY_TEXT, END_OF_LINE
from cards.media import Deck, Tape
from ibm1620 import AssemblyError, assemble, read_deck, write_deck, write_tape
from ibm1620.debug.startup import Build
from ibm1620.recovery.extraction import load_up_to
from tests.commandline import ibm1620

ECHO = "GO RNCD 1000\n WNTY 1000\n BNLC GO\n H\n DEND GO"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def round_trip(name, *options):
    """Return the name of a copy of a file, made by way of copy.sps with no warning."""
    result = ibm1620("disasm", name, "-o", "copy.sps", *options)
    assert (result.exit_code, result.stderr) == (0, "")
    assert ibm1620("asm", "copy.sps", "-o", "copy-" + name).exit_code == 0
    return "copy-" + name


def typed(name, starts=1):
    return ibm1620("run", name, "--limit", 10_000, input="\n" * starts).stdout


def test_a_program_that_types_digits_of_its_loader():
    write_deck("a.txt", ["360100000500" + "4901000" + "1234" * 14 + "|", "380001900100" + "48"])
    assert typed(round_trip("a.txt"), 0) == typed("copy.sps", 0) == typed("a.txt", 0)
    assert "1234" * 14 in typed("a.txt", 0)


def test_a_tape_of_ones_own_with_data():
    records = [
        "0" * 12 + "360100000300" + "4901000",
        "380002400100360200000300380200000100" + "48",
        "77",
    ]
    frames = ([*(BY_TEXT[c].frame for c in record), END_OF_LINE] for record in records)
    write_tape("a.pt", b"".join(map(bytes, frames)))
    assert typed(round_trip("a.pt"), 0) == typed("copy.sps", 0) == typed("a.pt", 0)
    assert "490100077" in typed("a.pt", 0)


def test_data_cards_are_kept_even_if_blank():
    data = ["12|", "||SPS", "", "34|", ""]
    write_deck("a.txt", [*assemble(ECHO).deck(), *data])
    assert read_deck(round_trip("a.txt")) == read_deck("a.txt")
    assert typed("copy.sps", 0).startswith("12")
    assert "punch the program as cards" in ibm1620("asm", "copy.sps", "-o", "a.pt").stderr


@pytest.mark.parametrize("name", ["a.txt", "a.pt"])
def test_overlays_that_type(name):
    first = "A WATY M\n TRA\nM DAC 2,A@\n TCD A\n"
    Path("a.sps").write_text(first + " DORG A\nB WATY N\n H\nN DAC 2,B@\n DEND B")
    ibm1620("asm", "a.sps", "-o", name)
    assert typed(round_trip(name)) == typed(name)
    assert re.match(r"A\s*B", typed(name))


def test_the_core_that_the_loader_needs_is_kept():
    write_deck("a.txt", ["153000000000" + "360100000500" + "4901000", "48"])
    round_trip("a.txt")
    assert assemble(Path("copy.sps").read_text()).memory == 40_000


def test_an_indicator_that_the_loader_sets_is_named():
    program = "460102401200" + "480000000000" + "340000000102" + "48"
    write_deck(
        "a.txt", ["360100000500" + "140005100000" + "4901000".ljust(26, "0") + "]0", program]
    )
    result = ibm1620("disasm", "a.txt")
    assert "the loader leaves Equal/Zero on" in result.stderr
    assert "NOT AS THE ORIGINAL" in result.stdout


@pytest.mark.parametrize("entry", [0, 12, 24, 72, 104, 200, 402, 19_990])
@pytest.mark.parametrize("kind", [Deck, Tape])
def test_an_exact_load_leaves_nothing_of_the_loader(entry, kind):
    low = " DORG 0\n DSC 50,123456789\n DSC 50,987654321\n DSC 1,@,900\n"
    program = assemble(f"{low} DEND {entry}\n*IBM1620 EXACT")
    machine = load_up_to(kind(program.deck() if kind is Deck else program.tape()), Build(), 0)
    expected = assemble(f"{low} DEND 0\n*IBM1620 EXACT").image()
    assert (bytes(machine.core), machine.ic) == (expected, entry)


def test_only_directives_are_read_after_dend():
    plain = assemble(ECHO).deck()
    assert assemble(f"*IBM1620 CARD 1\n{ECHO}\n123\n*DATA\n*IBM1620 CARDS").deck() == plain
    assert assemble(f"{ECHO}\n*IBM1620 CARD  7").deck() == [*plain, " 7".ljust(80)]
    with pytest.raises(AssemblyError, match="CORE takes 20000, 40000 or 60000"):
        assemble(f"{ECHO}\n*IBM1620 CORE 5")


def test_a_first_card_that_types_stays_in_front_of_the_disassembled_program():
    greeting = "380002000100" + "4900040" + "077|".ljust(21, "0") + "3600080005004900080"
    relay = "3600000005004900000"
    program = assemble("GO WATY M\n H\nM DAC 3,HI@\n DEND GO")
    write_deck("a.txt", [greeting, relay, *program.deck()])
    assert typed(round_trip("a.txt")) == typed("copy.sps") == typed("a.txt")
    assert "DAC  3,HI@" in Path("copy.sps").read_text()
