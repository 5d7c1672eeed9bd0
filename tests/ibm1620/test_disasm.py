"""ibm1620 disasm"""

import pytest

from ibm1620 import assemble, write_deck
from tests.commandline import ibm1620
from tests.support import ROOT, corpus_file

TTT = ROOT / "programs" / "ttt.sps"
HELLO = assemble("GO WATY M\n H\nM DAC 6,HELLO@\n DEND GO")


def disassembled(file, *options):
    result = ibm1620("disasm", file, *options)
    assert result.exit_code == 0, result.stderr
    return result.stdout


@pytest.fixture
def deck(tmp_path):
    def written(cards):
        write_deck(tmp_path / "deck.txt", cards)
        return tmp_path / "deck.txt"

    return written


@pytest.mark.parametrize("name", ["ttt.txt", "ttt.crd", "ttt.pt"])
def test_exactly_the_program_comes_out_of_a_deck_or_tape(name, tmp_path):
    ibm1620("asm", TTT, "-o", tmp_path / name)
    copy, original = assemble(disassembled(tmp_path / name)), assemble(TTT.read_text())
    assert (copy.digits, copy.entry) == (original.digits, original.entry)


def test_a_core_image(tmp_path):
    ibm1620("asm", TTT, "-o", tmp_path / "ttt.cmem")
    assert disassembled(tmp_path / "ttt.cmem", "-o", tmp_path / "copy.sps") == ""
    source = (tmp_path / "copy.sps").read_text()
    assert assemble(source).image() == assemble(TTT.read_text()).image()
    assert "ZEROS ARE LEFT OUT" in source
    assert "01302START" in disassembled(tmp_path / "ttt.cmem", "--entry", 1302)


def test_a_title_card_in_front_and_data_behind(deck):
    source = disassembled(deck(["  TITLE", *HELLO.deck(), "DATA"]))
    assert assemble(source).digits == HELLO.digits
    assert "LEFT 1 OF THE CARDS" in source


def test_a_loader_of_ones_own_that_starts_the_program(deck):
    source = disassembled(deck(["360100000500" + "4901000", "340000000102" + "48"]))
    copy = assemble(source)
    assert (copy.entry, [at for at in copy.digits if at > 400]) == (1000, list(range(1000, 1080)))
    assert "START RCTY" in source


def test_core_grows_to_fit(deck):
    program = assemble(" DORG 45000\nGO H\n DEND GO")
    assert assemble(disassembled(deck(program.deck()))).digits == program.digits


def test_digits_below_the_tables_and_a_changed_table_are_kept(deck):
    program = assemble("GO H\n DC 3,123,50\n DSC 1,9,300\n DEND GO")
    assert assemble(disassembled(deck(program.deck()))).image() == program.image()


def test_overlays(deck):
    program = assemble("A RCTY\n TRA\n TCD A\n DORG A\nB SPTY\n H\n DEND B")
    source = disassembled(deck(program.deck()), "--last-overlay")
    assert "AN OVERLAY" in source
    assert "NOT AS THE ORIGINAL" in source
    assert assemble(source).digits.items() >= program.digits.items()


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        (HELLO.deck()[:4], "card 4: the deck ends while its loader is still reading"),
        (HELLO.deck()[:-1], "the deck ends while its loader is still reading"),
        (["JUST WORDS"], "with no loader; it is not a program"),
        (["", "00"], "2 lines with no loader"),
        (["340003200701", "1"], "needs the 1311 disk"),
        ([], "empty"),
    ],
)
def test_what_does_not_load(cards, message, deck):
    result = ibm1620("disasm", deck(cards))
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_wrong_files(deck):
    file = deck(HELLO.deck())
    assert "also an input" in ibm1620("disasm", file, "-o", file).stderr
    assert "source already" in ibm1620("disasm", TTT).stderr
    assert "cannot be read" in ibm1620("disasm", file.with_name("absent")).stderr


@pytest.mark.parametrize(
    ("deck", "source"),
    [("hello.txt", "hello.sps"), ("rosetta_code/fizz.txt", "rosetta_code/fizzbuzz.sps")],
)
def test_ibms_decks_give_the_digits_of_their_sources(deck, source):
    copy = assemble(disassembled(corpus_file("mdoege/Py1620", deck)))
    original = assemble(corpus_file("mdoege/Py1620", source).read_text())
    assert (copy.digits, copy.entry) == (original.digits, original.entry)


@pytest.mark.parametrize("path", ["APP_Power_Of_2.cmem", "beer.txt", "rosetta_code/fibo.crd"])
def test_surviving_programs_type_the_same_after_disassembly(path, tmp_path):
    file = corpus_file("mdoege/Py1620", path)
    disassembled(file, "-o", tmp_path / "copy.sps")
    original, copy = (
        ibm1620("run", name, "--limit", 200_000, input="\n").stdout
        for name in (file, tmp_path / "copy.sps")
    )
    assert original.strip()
    assert copy.startswith(original)
