"""Saved machines."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ibm1620
from ibm1620.files.machine_file import decode_machine
from tests import commandline
from tests.sources import BUSY, saved
from tests.support import DATA

SAMPLE = DATA / "stored" / "machine-1.json"  # Stored files must open in every later release.


def test_a_machine_saved_in_mid_read_goes_on_as_the_original_does():
    machine = ibm1620.Machine(2, 40_000, without=["binary"])
    machine.load(ibm1620.assemble(BUSY))
    machine.add_cards(["42", "11"])
    machine.tape_reader.mount(b"\x01\x80")
    machine.run(100)
    machine.type("1~")
    ibm1620.save_machine("m", machine)
    copy, program = ibm1620.open_machine("m")
    for each in machine, copy:
        each.type("2")
        each.press_release()
        each.run(1000)
    assert copy.snapshot() == machine.snapshot() and program is None
    assert copy.paper == "12̅0̅0042̅"


def test_the_save_command_keeps_the_symbols_and_may_renew_its_file():
    commandline.ibm1620("run", saved("p.sps", BUSY), saved("in", "42\n"), input="05\nsave m\n")
    assert commandline.ibm1620("run", "m", input="set SUM 5\nsave m\n").exit_code == 0
    assert "SUM = 5" in commandline.ibm1620("debug", "m", input="show SUM\n").stderr
    assert "also an input" in commandline.ibm1620("debug", "p.sps", input="save p.sps").stderr


@pytest.mark.parametrize("version", [1, 2])
def test_each_format_version_opens(version):
    machine, program = ibm1620.open_machine(DATA / "stored" / f"machine-{version}.json")
    assert machine.stop.cause is ibm1620.Cause.TYPING_NEEDED
    assert (machine.stop.reason, machine.paper, program.name) == ("typewriter", "050̅0077", "p.sps")
    assert [card[:2] for card in machine.punch.stacker + machine.reader.hopper] == ["M2", "11"]
    machine.type("01")
    machine.press_release()
    assert machine.run(1000).reason == "halt" and machine.paper.endswith("0095")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"version": 1', '"version": 4', "format version 4, and needs a later"),
        ('"ic": 414', '"ic": 20000', "m, registers.ic: this saved machine is damaged"),
        ('"model": 1,', "", "model is missing"),
        ('"source"', "", "not a whole saved machine"),
    ],
)
def test_damage_is_named(old, new, complaint):
    with pytest.raises(ibm1620.MediaError, match=complaint):
        decode_machine(SAMPLE.read_text().replace(old, new), "m")


@pytest.mark.parametrize(
    ("old", "new"), [('"card punch": {', '"teleporter": {'), ('"version": 1', '"version": 9')]
)
def test_a_device_of_a_later_release_is_not_dropped_in_silence(old, new):
    text = (DATA / "stored" / "machine-2.json").read_text().replace(old, new)
    with pytest.raises(ibm1620.MediaError, match=r"device of version ., and needs a later"):
        decode_machine(text, "m")


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


JUNK = st.sampled_from(
    [None, True, -3, -1, 0, 1, 3, 37, 19_999, 2**70, 1.5, "", "é", "\ud800", [], [0], {}]
)


@pytest.mark.parametrize(
    "sample", sorted(SAMPLE.parent.glob("machine-*.json")), ids=lambda s: s.name
)
@given(st.lists(st.tuples(st.integers(0, 1000), JUNK), min_size=1, max_size=2))
def test_any_damage_is_refused_or_leaves_a_machine_that_runs(sample, changes):
    document = json.loads(sample.read_text())
    every = list(places(document))
    for number, junk in changes:
        holder, key = every[number % len(every)]
        holder[key] = junk
    try:
        machine, _ = decode_machine(json.dumps(document), "m")
    except ibm1620.MediaError as error:
        assert str(error).startswith("m")
    else:
        machine.run(100)
        machine.press_release()
        assert machine.run(100).address in range(machine.memory)
