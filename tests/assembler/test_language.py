"""Rules of SPS that the recorded cases leave out, and what a Program tells of itself."""

import subprocess
import sys

import pytest

from assembler import assemble
from tests.assembler.helpers import build, cards, spelled
from tests.support import ROOT


@pytest.mark.parametrize(
    ("statement", "digits"),
    [
        ("B 5-5,-0", "490000000000"),
        ("B -5+5", "490000]00000"),
        ("B +7,99999*99999-99999*99998", "490000799999"),
        ("NOP ,,1 0", "MJ0000000000"),
        ("NOP ,,87", "4100000]]000"),
        ("TFM 500,1, ,KEEPS ITS FLAG", "1600500]0001"),
        ("TFM 500,-600,8", "16005000]60]"),
        ("TF 500(1),600( A 7 )", "26005]00]O]0"),
        ("BXM 500,600(2)", "620050000O00"),
        ("BBT 500,1234,7,0", "R00050071234"),
        ("RBPT 501", "370050103300"),
        ("CALL EXIT", "4900796"),
        ("DSA -402", "]040K"),
        ("DSC 3,1]2", "1]2"),
        ("DC 3,+12", "]12"),
        ("DC 2,001", "]1"),
        ("DC 2,@", "]|"),
        ("DC 3,1K3", "JK3"),
        ("DAC 2,]@  ,,A REMARK", "N00|"),
        ("DAC 4,AB@", "M142000|"),
        ("DVLC ,2,12345,10,99999*99999,3,*", "M5R999800001M01"),
        ("DDA ,1,X,3,X", "1]0416]03]0416"),
        ("DOT 3", "N12O4]8]1|"),
    ],
)
def test_digits(statement, digits):
    assert spelled(build(f" {statement}", "X DSS 1").digits.values()) == digits


def test_a_label_on_a_control_statement_but_dorg_defines_nothing():
    program = assemble(cards("A DORG 500", "B HEAD", "C SEND", "D TCD", "E DEND"))
    assert program.symbols == {"A": 500}
    assert [segment.entry for segment in program.segments] == [0, 0]


def test_tcd_may_refer_forward():
    assert build(" TCD GO", "GO H").segments[0].entry == 402


def test_an_equated_symbol_may_be_negative_or_beyond_core():
    program = build("LOW DS ,-5", "HIGH DS 5,99999", " B LOW")
    assert (program.symbols, program.memory) == ({"LOW": -5, "HIGH": 99999}, 20000)


@pytest.mark.parametrize(
    ("statement", "memory"),
    [(" DS 19598", 20000), (" DS 19599", 40000), (" DAS 80,40001", 60000), (" DS ,50000", 20000)],
)
def test_memory_is_the_smallest_that_holds_the_areas_too(statement, memory):
    assert build(statement).memory == build(statement, memory=60000).memory == memory


def test_origin():
    assert build("A H", origin=1001).symbols == {"A": 1002}


@pytest.mark.parametrize("options", [{"origin": -1}, {"model": 3}, {"memory": 30000}])
def test_impossible_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        build(" H", **options)


def test_lengths_are_those_of_the_fields_named():
    program = build("I H", "T DAC 2,A@", "L DSA 1,2", "G DSB 3,9", "V DVLC ,2,0,4,0", "E DS ,7")
    assert program.lengths == {"I": 12, "T": 4, "L": 5, "G": 3, "V": 2, "E": 0}


def test_statements():
    program = build(" DC 1,5", "GO H", "IN DC 2,42,*", "SUM DS 5", name="a.sps")
    go, total = program.definition("GO"), program.definition("SUM")
    assert (go.file, go.line, go.text, go.operation) == ("a.sps", 2, "     GO    H", "H")
    assert (go.address, go.length, go.is_instruction) == (404, 12, True)
    assert (total.label, total.address, total.length, total.is_instruction) == (
        "SUM",
        416,
        5,
        False,
    )
    owners = [program.statement_at(address) for address in (-1, 403, 404, 415, 416, 421, 20000)]
    assert owners == [None, None, go, go, total, None, None]


def test_results_can_be_imported_without_the_parser():
    code = "import sys, assembler.program, assembler.diagnostics; sys.exit('lark' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True, timeout=60)


def test_listing():
    text = "     * TYPE\n" + cards(
        "GO WATY TEXT", " B7 GO", "TEXT DAC 11,HELLO THERE", " DSA GO,-N", "N DS 3", " DEND GO"
    )
    assert assemble(text, name="a.sps").listing().splitlines() == [
        "a.sps: entry 00402, Model 1, 20000 digits",
        "",
        " LINE   ADDR  DIGITS                SOURCE",
        "    1                                    * TYPE",
        "    2  00402  39 00423 00100             GO    WATYTEXT",
        "    3  00414  49 00402                         B7  GO",
        "    4  00422  M8455353560063484559       TEXT  DAC 11,HELLO THERE",
        "       00442  45",
        "    5  00444  ]0402                            DSA GO,-N",
        "       00449  ]045O",
        "    6  00454  (3)                        N     DS  3",
        "    7  00402                                   DENDGO",
        "",
        "SYMBOL   VALUE LENGTH   LINE  USED ON",
        "GO       00402     12      2  3 5 7",
        "N        00456      3      6  5",
        "TEXT     00423     22      4  2",
    ]


def test_a_fixed_units_digit_takes_no_sign():
    digits = [spelled(s.digits) for s in build(" RCTY ,-5", " WATY 1,-5").statements[:2]]
    assert digits == ["340000000102", "39000010010N"]
