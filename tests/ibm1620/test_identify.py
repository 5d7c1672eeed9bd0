"""Naming a file by its content, and giving the same advice wherever a wrong file is given."""

import shlex
import shutil
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assembler import assemble
from cards import formats
from cards.media import CoreImage, Deck, Tape
from ibm1620 import identify
from ibm1620.files.recognition import Kind, recognise
from tests.commandline import ibm1620
from tests.support import corpus_file

SOURCE = """\
     GO    WATYTEXT
           H
           B   GO
     TEXT  DAC 6,HELLO@
           DORG3000
           DC  50,1
           DC  50,2
           DC  50,3
           DC  50,4
           DC  50,5
           DENDGO
"""
PROGRAM = assemble(SOURCE)
CARDS = PROGRAM.deck()
FORTRAN = "      X=1.\n      PRINT 1,X\n    1 FORMAT(F5.1)\n      END\n"
OBJECT_DECK = ["]2402KJ2480000000000!".ljust(75, "0") + "]0001", "R9999|".ljust(75, "0") + "]0002"]


def text_of(cards):
    return "".join(f"{card}\n" for card in cards).encode()


FILES = {
    "source": (SOURCE.encode(), Kind.SPS),
    "free-form source": (b"go waty text\n h\ntext dac 6,HELLO@\n dend go\n", Kind.SPS),
    "deck": (text_of(CARDS), Kind.SELF_LOADING_DECK),
    "titled deck": (text_of(["1620 Hello", "by us", *CARDS]), Kind.SELF_LOADING_DECK),
    "spaced deck": (text_of(f"{card}\n" for card in CARDS), Kind.SELF_LOADING_DECK),
    "binary deck": (formats.encode(Deck(CARDS), "", "binary-cards"), Kind.SELF_LOADING_DECK),
    "tape": (PROGRAM.tape(), Kind.TAPE),
    "text tape": (formats.encode(Tape(PROGRAM.tape()), "", "ascii-tape"), Kind.TAPE),
    "image": (formats.encode(CoreImage(PROGRAM.image()), "", "core"), Kind.CORE_IMAGE),
    "listing": (PROGRAM.listing().encode(), Kind.LISTING),
    "fortran": (FORTRAN.encode(), Kind.FORTRAN),
    "job": (f"||JOB 5\n||FORX5\n{FORTRAN}||||\n".encode(), Kind.JOB_DECK),
    "object deck": (text_of(OBJECT_DECK), Kind.OBJECT_DECK),
    "lessons": (b"Q5246J|\nR5132M|\n", Kind.LESSONS),
    "data": (b"  1.5  2.5\n  3.5  4.5\n", Kind.DATA),
    "script": (b"# go\nstart\ntype 12\n", Kind.SCRIPT),
    "carriage tape": (b'{"formLength": 66, "channelSpecs": {"1": 1}}', Kind.CARRIAGE_TAPE),
    "prose": (b"A note to myself.\nThe deck is in the blue box, I think.\n", Kind.TEXT),
    "pdf": (b"%PDF-1.4\n", Kind.FOREIGN),
    "empty": (b"", Kind.EMPTY),
}
RUNNABLE = list(FILES)[:9]


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(data, name="unknown"):
        (tmp_path / name).write_bytes(data)
        return name

    return write


@pytest.mark.parametrize("which", FILES)
def test_the_kind_comes_from_the_content(which):
    data, kind = FILES[which]
    assert {recognise(data, name).kind for name in ("x", "x.sps", "x.f", "x.pack")} == {kind}
    assert recognise(data).is_source == (kind in (Kind.SPS, Kind.FORTRAN, Kind.JOB_DECK))


@pytest.mark.parametrize("name", ["my file", "-x.sps", "x.f", "x.pt", "x.pack"])
@pytest.mark.parametrize("which", RUNNABLE)
def test_the_command_runs_the_file_whatever_its_name(file, which, name):
    found = identify(file(FILES[which][0], name))
    assert (found.faults, found.needs.model, found.needs.devices) == ((), 1, ("typewriter",))
    assert "HELLO" in ibm1620(*shlex.split(found.command)[1:], input="\n").stdout


@pytest.mark.parametrize(
    ("cards", "fault"),
    [
        (CARDS[:2] + CARDS, "its loader cards are doubled: take out cards 3 to 4"),
        (CARDS[:4], "the deck ends while its loader is still reading"),
        ([*CARDS[:3], CARDS[4], CARDS[3], *CARDS[5:]], "out of order: card 4 is numbered 0004"),
        (CARDS[:4] + CARDS[5:], "1 card may be missing"),
        ([*CARDS[:3], ";" + CARDS[3][1:], *CARDS[4:]], "card 4, column 1: ';' is not a 1620"),
        (OBJECT_DECK[:1], "it is cut short"),
        (SOURCE.replace("B   GO", "B   OG").splitlines(), "line 3: "),
    ],
)
def test_faults_are_named(file, cards, fault):
    assert fault in " ".join(identify(file(text_of(cards))).faults)


def test_the_machine_is_the_smallest_that_runs_it(file):
    source = (
        "go bsba *+12\n fadd 30000,30000\n wncd 500\n h\n dorg 29990\n dc 8,1\n dc 2,1\n dend go\n"
    )
    found = identify(file(text_of(assemble(source).deck())))
    assert found.command == "ibm1620 run unknown --model 2 --memory 40000"
    assert "floating" in found.needs.features
    assert found.needs.devices == ("card punch",)


@pytest.mark.parametrize(
    "call",
    [
        "asm FILE",
        "run FILE",
        "debug FILE",
        "disasm FILE",
        "cards show FILE",
        "play ttt --lessons FILE",
        "run --disk FILE",
        "run --tape FILE",
    ],
)
def test_a_listing_gets_the_same_advice_everywhere(file, call):
    name = file(FILES["listing"][0])
    result = ibm1620(*call.replace("FILE", name).split())
    assert result.exit_code == 2
    assert "this is a listing of an SPS program, not " in result.stderr
    assert result.stderr.endswith("ibm1620 listing source unknown -o unknown.sps\n")


@pytest.mark.parametrize("which", ["deck", "prose", "fortran", "tape", "object deck"])
def test_asm_says_in_one_line_what_it_was_given(file, which):
    result = ibm1620("asm", file(FILES[which][0], "x.sps"))
    assert result.stderr.count("\n") == 1
    assert recognise(FILES[which][0]).words in result.stderr


def test_one_unreadable_file_does_not_stop_the_rest(file):
    result = ibm1620("identify", "missing", file(FILES["deck"][0]))
    assert (result.exit_code, result.stderr[:15]) == (2, "error: missing:")
    assert "this assembler's loader" in result.stdout


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(list(FILES)), st.integers(0, 400), st.integers(0, 90), st.binary(max_size=4))
def test_any_damaged_file_gets_a_report(tmp_path_factory, which, at, lost, noise):
    data = FILES[which][0]
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data[:at] + noise + data[at + lost :])
    assert str(identify(path)).startswith(f"{path}: ")


RETRO = "pkimpel/retro-1620"
# What each ending may stand for in the corpus. The recogniser is not shown the name.
ENDINGS = {
    ".card": {Kind.SELF_LOADING_DECK, Kind.JOB_DECK, Kind.OBJECT_DECK, Kind.DATA},
    ".sps": {Kind.SPS, Kind.JOB_DECK},
    ".lst": {Kind.LISTING, Kind.PRINTOUT},
    ".spt": {Kind.LISTING},
    ".sp2": {Kind.LISTING},
    ".sps2": {Kind.SPS},
    ".crd": {Kind.SELF_LOADING_DECK},
    ".text": {Kind.SELF_LOADING_DECK},
    ".cmem": {Kind.CORE_IMAGE},
    ".pt": {Kind.TAPE},
    ".f": {Kind.FORTRAN},
    ".ipl": {Kind.IPL_V},
    ".json": {Kind.CARRIAGE_TAPE},
    ".svg": {Kind.PLOT},
    ".zip": {Kind.PACK, Kind.FOREIGN},
}


def test_every_file_of_the_corpus_is_named():
    root = corpus_file(RETRO, "LICENSE").parents[2]
    texts, faulty = Counter(), []
    for owner in ("IBM-1620", "mdoege", "pkimpel", "srtlg"):
        for path in (root / owner).rglob("*"):
            if path.is_file() and ".git" not in path.parts:
                found = recognise(path.read_bytes())
                faulty += [path.name] if found.faults else []
                if path.suffix == ".txt":
                    texts[found.kind] += 1
                else:
                    assert found.kind in ENDINGS.get(path.suffix, {Kind.TEXT, Kind.FOREIGN}), path
    assert (texts[Kind.SELF_LOADING_DECK], texts[Kind.LISTING], texts[Kind.TAPE]) == (25, 8, 1)
    assert set(faulty) == {"Winter-Pi-Object-Full.card", "tic3d.txt", "cal.txt"}  # Two swaps.


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("diagnostics/CU03-1311_Indirect_Addressing.pt", "3600096003004900828"),
        ("demos/Winter-Pi/Winter-Pi-SPS-IID-Object.card", "--entry"),
        ("demos/Winter-Pi/Winter-Pi-Object-Full.card", "its loader cards are doubled"),
    ],
)
def test_run_and_identify_agree_on_real_files(path, advice):
    path = corpus_file(RETRO, f"software/{path}")
    assert advice in ibm1620("run", path, "--limit", 1000).stderr
    assert advice in str(identify(path))


def test_a_library_file_is_known_by_its_hash(tmp_path):
    path = corpus_file(RETRO, "software/demos/Winter-Pi/Winter-Pi-Object.card")
    found = identify(shutil.copy(path, tmp_path / "x"))
    assert (found.library_entry, found.needs.model) == ("pi", 2)


def test_nothing_is_tried_beyond_the_last_halt(file):
    deck = assemble("go rcty\n h\n dend go\n").deck()
    assert identify(file(text_of(deck))).needs.model == 1
