"""ibm1620 cards show, and ibm1620 cards convert"""

from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cards import formats
from cards.media import CoreImage, Deck, Tape
from ibm1620 import Machine, assemble, read_deck, write_deck
from ibm1620.debug.startup import start
from ibm1620.files.input_file import InputFile
from tests.commandline import ibm1620

HELLO = assemble("GO WATY M\n H\nM DAC 6,HELLO@\n DEND GO")
NAMES = {
    "cards": "x.txt",
    "binary-cards": "x.crd",
    "column-binary": "x.cb",
    "tape": "x.pt",
    "ascii-tape": "x.pt.txt",
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cards(*arguments):
    result = ibm1620("cards", *arguments)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def refusal(*arguments):
    result = ibm1620("cards", *arguments)
    assert result.exit_code == 2
    return result.stderr


def save(name, content):
    wrap = {list: Deck, bytes: Tape}.get(type(content))
    medium = wrap(content) if wrap else content
    Path(name).write_bytes(formats.encode(medium, name, formats.format_by_name(name)))


def test_show():
    write_deck("x.txt", ["ONE", "TWO]|", "THREE"])
    assert cards("show", "x.txt") == "ONE\nTWO]|\nTHREE\n"
    assert cards("show", "x.txt", "--only", "2-3") == "TWO]|\nTHREE\n"
    assert cards("show", "x.txt", "--only", "1", "--holes").count("█") == 6
    cards("show", "x.txt", "-o", "x.svg")
    assert ElementTree.parse("x.svg").getroot().tag.endswith("svg")
    assert "the cards are 1 to 3" in refusal("show", "x.txt", "--only", "4")


def test_show_a_core_image():
    save("x.cmem", CoreImage(HELLO.image()))
    assert "00000: 04 08 00" in cards("show", "x.cmem")
    assert "no cards or holes" in refusal("show", "x.cmem", "--holes")


@pytest.mark.parametrize(("source", "target"), list(product(NAMES, NAMES)))
def test_data_goes_from_any_format_to_any_other(source, target):
    write_deck("data", ["A = B+1.", "", " ]12J|", "9" * 80])
    cards("convert", "data", NAMES[source])
    cards("convert", NAMES[source], "-o", "y" + NAMES[target])
    assert formats.detect_format(Path("y" + NAMES[target]).read_bytes(), NAMES[target]) == target
    zero = "-" if "tape" in source + target else "]"
    assert cards("show", "y" + NAMES[target]) == f"A = B+1.\n\n {zero}12J|\n{'9' * 80}\n"


@pytest.mark.parametrize("form", NAMES)
def test_a_program_goes_to_a_core_image_and_back(form):
    save(NAMES[form], HELLO.tape() if "tape" in form else HELLO.deck())
    cards("convert", NAMES[form], "x.cmem")
    assert InputFile.read("x.cmem").medium().digits == HELLO.image()
    cards("convert", "x.cmem", "y" + NAMES[form])
    machine = Machine()
    machine.core[:] = bytes([3]) * 20_000
    start(machine, InputFile.read("y" + NAMES[form]).medium())
    assert machine.run(100_000).reason == "halt"
    assert bytes(machine.core) == HELLO.image()


@pytest.mark.parametrize("name", ["x.txt", "x.pt"])
def test_an_image_that_fills_low_core_still_loads(name):
    low = bytes([4, 8]) + bytes([0x15]) * 400
    save("x.cmem", CoreImage(low.ljust(20_000, b"\0")))
    cards("convert", "x.cmem", name)
    machine = Machine()
    start(machine, InputFile.read(name).medium())
    stop = machine.run(100_000)
    assert (stop.reason, stop.address, machine.core[:402]) == ("halt", 0, low)


def test_the_image_of_a_deck_that_starts_itself_does_too():
    write_deck("x.txt", ["360100000500" + "4901000", "380102400100" + "480000000000" + "1620|"])
    cards("convert", "x.txt", "x.cmem")
    assert ibm1620("run", "x.cmem").stdout.strip() == "1620"


def test_what_an_overlay_types_is_not_lost_in_silence():
    write_deck("x.txt", assemble("A RCTY\n TRA\n TCD A\nB H\n DEND B").deck())
    assert "writes while it loads" in ibm1620("cards", "convert", "x.txt", "x.cmem").stderr


@pytest.mark.parametrize(
    ("name", "medium", "target", "message"),
    [
        ("x.pt", b"\1\x80" + b"\1" * 81 + b"\x80", "y.crd", "record 2: it has 81 characters"),
        ("x.pt", b"\1\x3e\x80", "y.crd", "record 1, frame 2: the holes 3E"),
        ("x.crd", ["A\uefff".ljust(80)], "y.pt", "card 1, column 2"),
        ("x.cmem", CoreImage(bytes([0, 13]) * 10_000), "y.txt", "address 00001: no card"),
        ("x.cmem", CoreImage(bytes([1]) * 20_000), "y.txt", "spare digits"),
        ("x.txt", ["WORDS".ljust(80)], "y.cmem", "card 1: this deck does not load itself"),
        ("x.txt", [], "y.cmem", "no card or record"),
        (
            "x.txt",
            [*assemble("GO RNCD 1000\n H\n DEND GO").deck(), "1" * 80],
            "y.cmem",
            "goes on to read the data",
        ),
    ],
)
def test_what_cannot_be_converted(name, medium, target, message, tmp_path):
    save(name, medium)
    assert message in refusal("convert", name, target)
    assert not (tmp_path / target).exists()


def test_wrong_calls():
    write_deck("x.txt", ["A"])
    assert "also an input" in refusal("convert", "x.txt", "x.txt")
    assert "one file to write" in refusal("convert", "x.txt")
    assert "cannot be read" in refusal("convert", "absent", "x.txt")
    assert read_deck("x.txt") == ["A".ljust(80)]


@pytest.mark.parametrize(
    ("name", "text", "spelling"), [("d.txt", "A_", "simh381-wacd"), ("t.pt.txt", "#", "pt2ascii")]
)
def test_a_foreign_character_suggests_the_spelling_that_has_it(name, text, spelling):
    Path(name).write_text(text)
    assert f"--spelling {spelling}" in ibm1620("cards", "show", name).stderr
    assert ibm1620("cards", "show", name, "--spelling", spelling).exit_code == 0
