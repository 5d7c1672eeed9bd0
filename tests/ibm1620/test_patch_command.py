"""ibm1620 patch"""

from pathlib import Path

import pytest

from ibm1620 import Machine, assemble, patch_file, read_deck, write_deck
from tests.commandline import ibm1620
from tests.support import corpus_file

SOURCE = "GO WATY M\nSTOP H\nM DAC 6,HELLO@\n HEAD A\nN DS 5\n DEND $GO"
HELLO = assemble(SOURCE)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hello.sps").write_text(SOURCE)
    write_deck("deck.txt", ["  TITLE", *HELLO.deck(), "DATA"])


def patch(file, text, *options, output="new"):
    Path("fix.sps").write_text(text)
    return ibm1620("patch", file, "fix.sps", "-o", output, *options)


def core_after_loading(cards):
    machine = Machine()
    machine.add_cards(cards)
    machine.press_load()
    assert machine.run(1_000_000).reason == "halt"
    return bytes(machine.core)


def test_only_the_card_that_carries_the_digit_changes():
    changed, caution = patch("deck.txt", " DORG 426\n DAC 1,J").stdout.splitlines()
    assert changed == "card 5: changed 00426-00427"
    assert "if they are an overlay" in caution
    old, new = read_deck("deck.txt"), read_deck("new")
    assert new == [*old[:4], "N1" + old[4][2:], *old[5:]]


@pytest.mark.parametrize("name", ["a.txt", "a.crd", "a.cb", "a.pt", "a.pt.txt", "a.cmem"])
def test_every_format_with_symbols_and_digits_that_nothing_loads(name):
    ibm1620("asm", "hello.sps", "-o", name)
    text = " DORG STOP\n B MORE\n DORG A$N+500\nMORE WATY M+6\n H\n DEND"
    result = patch(name, text, "--symbols", "hello.sps", output="new" + name[1:])
    assert result.exit_code == 0, result.stderr
    assert ibm1620("run", "new" + name[1:], input="\n").stdout.startswith("HELLOLO")


def test_the_format_is_kept_when_the_name_asks_for_none(tmp_path):
    ibm1620("asm", "hello.sps", "-o", "a.crd")
    assert "already loads" in patch("a.crd", " DORG 426\n DAC 1,H").stdout
    assert (tmp_path / "new").read_bytes() == (tmp_path / "a.crd").read_bytes()


def test_added_cards_go_behind_the_title_and_leave_no_trace(tmp_path):
    (tmp_path / "fix.sps").write_text(" DSC 2,9@,5000\n DSC 1,7,301")
    report = patch_file("deck.txt", "fix.sps", "new")
    assert report[1] == "added 3 cards before card 2, for 05000-05001"
    old, new = (core_after_loading(read_deck(name)[1:]) for name in ("deck.txt", "new"))
    assert {at: new[at] for at in range(20_000) if new[at] != old[at]} == {
        301: 7,
        5000: 9,
        5001: 10,
    }


def test_a_digit_that_the_loader_computes_is_refused(tmp_path):
    write_deck("own.txt", ["360100000500" + "250200001002" + "4901000", "48"])
    result = patch("own.txt", " DSC 1,5,2000")
    assert result.exit_code == 2
    assert "02000 cannot be patched" in result.stderr
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("deck.txt", " H", "line 1: a DORG must come first"),
        ("deck.txt", " DORG 500", "defines no digits"),
        ("deck.txt", " DORG 500\n B GO", "fix.sps:2:4: error[undefined-symbol]"),
        ("deck.txt", " DSC 1,D,500", "address 00500: no card or tape can hold"),
        ("hello.sps", " DSC 1,1,500", "use asm --patch"),
    ],
)
def test_mistakes(file, text, message):
    assert message in patch(file, text).stderr


def test_the_original_is_not_replaced():
    assert "also an input" in patch("deck.txt", " DSC 1,1,500", output="deck.txt").stderr


def test_a_deck_with_ibms_loader():
    deck = corpus_file("mdoege/Py1620", "hello.txt")
    assert patch(deck, " DORG 402\n B 9000\n DORG 9000\n WATY 9025\n H\n DAC 3,OK@").exit_code == 0
    assert ibm1620("run", "new", input="\n").stdout.startswith("OK")


@pytest.mark.parametrize(("address", "text", "digit"), [(425, "1", 1), (418, "@", 10)])
def test_a_record_mark_can_be_made_or_unmade(address, text, digit):
    old = assemble("GO WATY T\nT DAC 6,A,B.*@\n DC 24,-101\n DEND GO\n").deck()
    write_deck("old.txt", old)
    assert patch("old.txt", f" DSC 1,{text},{address}").exit_code == 0
    wanted = bytearray(core_after_loading(old))
    wanted[address] = digit
    assert core_after_loading(read_deck("new")) == wanted
