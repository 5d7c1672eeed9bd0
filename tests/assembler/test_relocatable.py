"""SPS II-D: control cards, relocatable assembly and Monitor's macros, against IBM's own answers."""

import hashlib
import json

import pytest

from assembler import analyze, assemble
from assembler.listings.check import check_listing
from assembler.listings.source import listing_source
from assembler.parse.control_cards import ControlCards
from assembler.resolve.relocation import moved_fields, relocated
from cards.object_decks import read_object_deck
from simulator.machine import Machine
from tests.assembler.helpers import cards, errors, spelled
from tests.commandline import ibm1620
from tests.support import DATA, corpus_file

RELOCATABLE = "*ASSEMBLE RELOCATABLE\n"


def recorded(name):
    cases = json.loads((DATA / "corpus" / name).read_text())
    return [pytest.param(case, id=case["name"]) for case in cases]


def relocatable(*statements):
    return RELOCATABLE + cards("S NOP", "R NOP", *statements, " DEND S")


def summary(digits, start=0):
    """The ranges and the hash of some digits, as the manifests record them."""
    ranges = []
    for address in sorted(digits):
        if ranges and ranges[-1][1] == address - start - 1:
            ranges[-1][1] += 1
        else:
            ranges.append([address - start, address - start])
    return ranges, hashlib.sha256(bytes(digits[a] for a in sorted(digits))).hexdigest()


@pytest.mark.parametrize("case", recorded("relocatable-sources.json"))
def test_surviving_sources(case):
    program = assemble(corpus_file(case["repo"], case["path"], case["sha256"]).read_text("latin-1"))
    assert summary(program.digits) == (case["ranges"], case["core_sha256"])
    assert (program.entry, program.end, program.warnings) == (case["entry"], case["end"], ())
    for segment, want in zip(program.segments, case.get("segments", ()), strict=False):
        assert summary(segment.digits) == (want["ranges"], want["core_sha256"])
        assert segment.entry == want["entry"]
    if case["relocatable"]:
        header = b"".join(s.digits for s in program.statements if s.address < 0)
        assert spelled(header) == case["header"]["digits"]
        assert sum(len(moved_fields(s)) for s in program.statements) == case["relocated_fields"]
        at = case["loaded"]["at"]
        loaded = {a: digit for a, digit in relocated(program, at).digits.items() if a >= at}
        assert summary(loaded, at) == (case["ranges"], case["loaded"]["core_sha256"])


@pytest.mark.parametrize("case", recorded("monitor-cases.json"))
def test_small_jobs_load_as_ibms_decks_do(case):
    text = "\n".join(case["source"])
    if "error_line" in case:
        assert [(e.code, e.line) for e in errors(text)] == [("bad-relocation", case["error_line"])]
        return
    program = assemble(text).as_loaded
    loads = read_object_deck(case["cards"], "deck").loads()
    for segment, (digits, address) in zip(program.segments, loads, strict=True):
        short = [s for s in segment.statements if s.is_instruction and s.length < 12]
        padding = {a for s in short for a in range(s.address + s.length, s.address + 12)}
        kept = {a: d for a, d in digits.items() if a in segment.digits or a not in padding}
        assert segment.digits == kept
        assert address == (program.end if segment is program.segments[-1] else segment.entry)


def test_control_cards():
    job = (
        "||SPS\n**TITLE\n* MANTISSA LENGTH 12\n*NOISEDIGIT 7\n*SUBROUTINE SET 03\n*NO SUBROUTINES\n"
    )
    assert assemble(job + " DEND").control == ControlCards(True, False, 12, 7, 3, True)
    assert assemble("*mantissa length 20\n H\n*NOISE DIGIT 5\n DEND").control == ControlCards(
        mantissa_length=20
    )
    comments = "*MANTISSA LENGTH IS 8\n*ASSEMBLE RELOCATABLE SOME DAY\n"
    assert assemble(comments + " DEND").control == ControlCards()


@pytest.mark.parametrize("card", ["MANTISSA LENGTH 46", "NOISE DIGIT", "SUBROUTINE SET X"])
def test_a_bad_control_card_is_an_error(card):
    (error,) = errors(f"||SPS\n*{card}\n H\n DEND")
    assert (error.code, error.line) == ("out-of-range", 2)


@pytest.mark.parametrize(
    ("statement", "digits"),
    [
        (" TF -R+12,R-12", "KO0000]00000"),
        (" RCTY R,R", "LM0001200112"),
        (" TFM R,500,11", "J6000120050]"),
        (" GET 500", "1O00565]00474900566]0500"),
        (" PUT -R,RBC,REMARK", "1O00565]00474R00520]001K"),
        (" CALL LINK,17,-R", "1O00565]00434900716LK0]017]001K|"),
        (" DDW ,R,,REMARK", "00]0012|"),
        (" DC 2,,,", "]0"),
        (" DSC 2,,", "00"),
    ],
)
def test_digits_are_those_that_ibms_assembler_gives(statement, digits):
    assert spelled(assemble(relocatable(statement)).statements[2].digits) == digits


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (" TF -S", "must be negative"),
        (" DSA -R-R", "subtracts 2"),
        (" DS 2*R", "R is relocatable"),
        (" DS 5,*-500", "before the program's start"),
        (" DVLC ,5,R+R", "adds 2"),
    ],
)
def test_what_the_loader_could_not_move_is_an_error(statement, words):
    (error,) = errors(relocatable(statement))
    assert error.code == "bad-relocation"
    assert words in error.message


@pytest.mark.parametrize("statement", [" TFM R,R,10", " B R(1)", " DSA S,R(4)"])
def test_a_flag_inside_a_relocated_address_gets_a_warning(statement):
    (warning,) = assemble(relocatable(statement)).warnings
    assert (warning.code, warning.line) == ("flag-in-relocated-address", 4)


def test_symbols_have_a_kind_and_no_sign():
    program = assemble(relocatable("N DS ,-R", "K DS ,R-S", "M DS ,-5"))
    assert program.symbols == {"S": 0, "R": 12, "N": 12, "K": 12, "M": 5}
    assert "N        00012R" in program.listing()
    assert "K        00012 " in program.listing()


def test_the_address_before_the_first_is_99999():
    program = assemble(RELOCATABLE + cards("X DS ,*", "Y DS ,*+1", "H DS ,*+101", " DEND"))
    assert program.symbols == {"X": 99999, "Y": 0, "H": 100}


def test_the_end_is_the_highest_address_and_any_tcd_moves():
    program = assemble(relocatable(" TCD 500", " DC 3,1", " DORG R"))
    assert (program.end, program.as_loaded.segments[0].entry) == (28, 2902)


def test_the_operands_of_monitors_macros_are_uses_of_symbols():
    analysis = analyze("A PUT D,RBC\n CALL LOAD,170,A\nD DTN ,A\n DEND")
    assert [o.name for o in analysis.occurrences if not o.is_definition] == ["D", "A", "A"]


def test_a_relocatable_program_runs_at_02402(tmp_path):
    text = RELOCATABLE + "P DSA T\nGO TF W+6,P\nW WATY 0\n H\nT DAC 3,OK@\n DEND GO"
    program = assemble(text)
    assert (program.entry, program.as_loaded.entry) == (6, 2408)
    (machine := Machine()).load(program)
    assert machine.ic == 2408
    (source := tmp_path / "ok.sps").write_text(text)
    assert "OK" in ibm1620("run", source, "--limit", "100").stdout


def test_a_relocatable_program_can_call_subroutines():
    text = "GO FM A,B\n H\nA DFC 1.5\nB DFC -4\n DEND GO"
    program = assemble(RELOCATABLE + text)
    (machine := Machine()).load(program)
    machine.run(10_000)
    end = program.as_loaded.symbols["A"] + 1
    assert (spelled(machine.core[end - 10 : end]), program.warnings) == ("O000000]]1", ())


@pytest.mark.parametrize("start", [RELOCATABLE, "||SPS\n"])
def test_a_listing_gives_back_its_program_and_shows_a_lost_flag(start):
    program = assemble(start + cards("S TF N,500", " TRA", "N DC 2,,,", " DEND S"))
    listing = program.listing()
    assert assemble(listing_source(listing).text).digits == program.digits
    assert not check_listing(listing).slips
    assert len(check_listing(listing.replace("2K", "22").replace("K6", "26")).slips) >= 1
