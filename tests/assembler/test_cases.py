"""The recorded cases, and real programs, assemble to the digits that IBM's assemblers gave."""

import hashlib
import json

import pytest

from assembler import assemble
from cards.code import BY_TEXT
from tests.assembler.helpers import errors
from tests.support import DATA, corpus_file

CASES = DATA / "sps"
ERRORS = json.loads((CASES / "errors" / "expected.json").read_text())
SOURCES = {s["name"]: s for s in json.loads((DATA / "corpus" / "sources.json").read_text())}


def digits_of(core):
    return {
        address: digit
        for start, run in core.items()
        for address, digit in enumerate(bytes.fromhex(run), int(start))
    }


def assemble_real(name):
    source = SOURCES[name]
    text = corpus_file(source["repo"], source["path"], source["sha256"]).read_bytes().decode()
    return assemble(text, origin=None if "||SPS" in text else source["origin"])


@pytest.mark.parametrize("path", sorted(CASES.glob("*.sps")), ids=lambda path: path.stem)
def test_case(path):
    expected = json.loads(path.with_suffix(".json").read_text())
    program = assemble(path.read_text())
    assert program.digits == digits_of(expected["core"])
    assert program.symbols == expected["symbols"]
    assert (program.entry, program.model) == (expected["entry"], expected["model"])
    assert [(segment.entry, segment.digits) for segment in program.segments] == [
        (segment["entry"], digits_of(segment["core"]))
        for segment in expected.get("segments", [expected])
    ]
    assert not program.warnings


@pytest.mark.parametrize("name", ERRORS)
def test_one_mistake_gives_one_error(name):
    (error,) = errors((CASES / "errors" / name).read_text())
    assert error.line == ERRORS[name]["line"]
    for mention in ERRORS[name]["mentions"]:
        assert mention in error.message


@pytest.mark.parametrize("name", SOURCES)
def test_real_program(name):
    source, program = SOURCES[name], assemble_real(name)
    addresses = [a for first, last in source["ranges"] for a in range(first, last + 1)]
    assert sorted(address for address in program.digits if address >= 402) == addresses
    digits = bytes(program.digits[address] for address in addresses)
    assert hashlib.sha256(digits).hexdigest() == source["core_sha256"]
    assert program.entry == source["entry"]
    # The printer test reads cards to even addresses on purpose, to make invalid characters.
    expected = [(47, "even-address"), (1060, "even-address")] if name == "dt0043" else []
    if name == "bottles-916":  # It has this very fault, and stops after its first two words.
        expected = [(line, "padded-argument") for line in (3, 6, 13)]
    assert [(warning.line, warning.code) for warning in program.warnings] == expected


@pytest.mark.parametrize(
    ("name", "deck"),
    [
        ("fizzbuzz", "rosetta_code/fizz.txt"),
        ("winter-pi", "software/demos/Winter-Pi/Winter-Pi-Object.card"),
        ("ipl-v", "software/IPL-V/IPL-V-Interpreter-Object.card"),
    ],
)
def test_data_cards_are_divided_and_ordered_as_ibms(name, deck):
    def data_cards(cards):
        """Kind, column and addresses of each, but for the card that patches the loader."""
        digits = (bytes(BY_TEXT[column].digit for column in card[61:74]) for card in cards)
        return [
            control
            for card, control in zip(cards, digits, strict=True)
            if card[62:64] == "]1" and card[64:74] != "]0132]0151"
        ]

    ibms = corpus_file(SOURCES[name]["repo"], deck).read_text().splitlines()
    assert data_cards(assemble_real(name).deck()) == data_cards(ibms) != []
