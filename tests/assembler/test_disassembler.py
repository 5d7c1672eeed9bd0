"""Disassembly gives back the same digits, and reads as a programmer would have written it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibm1620 import AssemblyError, assemble, disassemble
from simulator.isa import MNEMONICS, OPERATIONS
from tests.support import ROOT

#: These are true of the digits, however they are spelled.
TRAPS = {"overwrites-tables", "even-address", "no-record-mark"}


def round_trip(digits, entry):
    source = disassemble(digits, entry)
    program = assemble(source)
    assert (program.digits, program.entry) == (digits, entry), source
    assert {warning.code for warning in program.warnings} <= TRAPS, source
    assert max(map(len, source.splitlines())) <= 75
    return source


def again(*lines):
    """Each statement of the disassembly of a free-form source, with single blanks."""
    program = assemble("\n".join([*lines, " DEND 402"]))
    cards = round_trip(program.digits, program.entry).splitlines()
    return [" ".join(f"{card[5:11]} {card[11:]}".split()) for card in cards if card[5] != "*"][1:-1]


addresses = st.integers(402, 480) | st.sampled_from([0, 102, 971, 1200, 99_999])
instructions = st.builds(
    lambda code, p, q, length: list(map(int, f"{code:02}{p:05}{q:05}"))[:length],
    st.sampled_from([*OPERATIONS, *[16, 39, 42, 46, 49] * 5]),
    addresses,
    addresses,
    st.sampled_from([12, 12, 12, 8, 2]),
)


@given(
    st.lists(instructions | st.lists(st.integers(0, 31), max_size=8), min_size=3, max_size=10),
    st.sets(st.integers(0, 80)),
    st.dictionaries(st.integers(0, 80), st.none() | st.integers(0, 31), max_size=4),
)
def test_anything_like_a_program_comes_back(pieces, flagged, damage):
    plain = enumerate(digit for piece in pieces for digit in piece)
    digits = {n: digit | 16 * (n in flagged) for n, digit in plain} | damage
    round_trip({402 + n: digit for n, digit in digits.items() if digit is not None}, 402)


@given(st.lists(st.integers(0, 31), max_size=150), st.sampled_from([0, 95, 403, 59_850]))
def test_any_digits_come_back(digits, first):
    round_trip(dict(enumerate(digits, first)), first)


@pytest.mark.parametrize("position", range(12))
def test_any_digit_anywhere_in_an_instruction(position):
    for digit in range(32):
        digits = [1, 6, 0, 0, 5, 0, 0, 0, 0, 0, 0, 1]
        digits[position] = digit
        round_trip(dict(enumerate(digits, 402)), 402)


def test_bytes_are_core_from_zero():
    assert assemble(disassemble(bytes([4, 2, 0x1A]))).digits == {0: 4, 1: 2, 2: 0x1A}


def test_every_mnemonic_keeps_its_meaning():
    synonyms = {"BP": "BH", "BNP": "BNH", "BZ": "BE", "BNZ": "BNE", "BNN": "BNL", "BN": "BL"}
    for name in MNEMONICS:
        operands = "0,5" if name == "BS" else "0"  # BS with no Q is BSNX.
        assert again(f" {name} {operands}")[0].split()[1] == synonyms.get(name, name)


def test_text_is_not_taken_for_the_instructions_that_it_resembles():
    assert again(" BB", " DAC 9,NEW GAME@")[1:] == ["DAC 9,NEW GAME@"]


def test_all_of_the_learners_instructions_are_found():
    program = assemble((ROOT / "programs" / "ttt.sps").read_text())
    copy = assemble(round_trip(program.digits, program.entry))
    found, written = (
        {s.address for s in p.statements if s.is_instruction} for p in (copy, program)
    )
    assert (found, copy.warnings) == (written, ())


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            [" WATY M", " H", "M DAC 6,HI, J@"],
            ["START WATY T427,,, HI, J", "H", "T427 DAC 6,HI, J@"],
        ),
        (
            [" TF X+11,N", "X A SUM,*-*", " BB2", "N DC 3,-12", "SUM DS 4"],
            ["START TF L414+11,D430", "L414 A D434,*-*", "BB2", "D430 DC 3,-12", "D434 DS 4"],
        ),
        (
            [" B X", " DORG *-3", "X SKIP ,10", " BB"],
            ["START B L410", "DORG *-3", "L410 SKIP ,10", "BB"],
        ),
        (
            [" B -P", "P DSA X", "X H"],
            ["START B -D418", "D418 DSA L420", "L420 H"],
        ),
        (
            [" TFM J+6,X", "J B7 *-*", "X H"],
            ["START TFM L414+6,L422", "L414 B7 *-*", "L422 H"],
        ),
        (
            [" BTM S,M", " H", " DS 6", "S WATY -S+1", " BB2", "M DAC 2,1@"],
            ["START BTM S432,T447", "H", "DORG 432", "S432 WATY -S432+1", "BB2", "T447 DAC 2,1@"],
        ),
        (
            [" TDM 99", " DC 1,@,*", " BB2", " DNB 3", " DGM", " DSC 1,!"],
            ["START TDM 99,0", "DSC 1,@,*", "BB2", "DNB 3", "DGM", "DSC 1,!"],
        ),
        ([" BXM *+12,-5(3)", " BB2"], ["START BXM L414,-5(3)", "L414 BB2"]),
    ],
    ids=["text", "modified", "overlaid", "indirect", "planted", "argument", "marks", "index"],
)
def test_how_it_reads(source, expected):
    assert again(*source) == expected


@pytest.mark.parametrize(
    ("digits", "entry", "message"),
    [({60_000: 1}, 0, "address 60000"), ({7: 32}, 0, "0x20 .at 00007"), ({}, -1, "address -1")],
)
def test_what_no_core_could_hold(digits, entry, message):
    with pytest.raises(ValueError, match=message):
        disassemble(digits, entry)


def test_dsc_spells_the_odd_digits():
    source = "".join(
        f" DSC 1,{text}\n" for text in ["!", "}", '"', "=", "$", "*", "D", "E", "-D", "-E"]
    )
    digits = assemble(source + " DEND").digits
    assert bytes(digits.values()).hex(" ") == "1a 0f 1f 0b 1b 1c 0d 0e 1d 1e"


@pytest.mark.parametrize("statement", ["DC 1,E", "DSC 5,*"])
def test_an_odd_digit_is_not_taken_for_a_mistaken_address(statement):
    with pytest.raises(AssemblyError, match="only as DSC 1,"):
        assemble(f" {statement}\n DEND")
