"""Single operations of the 1311, against answers recorded from retro-1620 and SIMH."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cards.media import DiskPack
from simulator.devices.disk import Drive
from tests.machines import build
from tests.support import DATA

CASES = json.loads((DATA / "disk-cases.json").read_text())
SPELLING = '0123456789|=@??}]JKLMNOPQR!$-??"'


def digits(text):
    return bytes(map(SPELLING.index, text))


def set_core(core, changes):
    for address, text in changes.items():
        for at, digit in enumerate(digits(text), int(address)):
            core[at % len(core)] = digit


def set_sectors(packs, changes):
    for place, text in changes.items():
        drive, position = map(int, place.split(":"))
        packs[drive][position * 105 : (position + 1) * 105] = digits(text)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
@pytest.mark.parametrize("interpreted", [False, True])
def test_recorded_operation(case, interpreted):
    machine, after = build(2, interpreted=interpreted, shortcuts=not interpreted), case["after"]
    core, packs = bytearray(20_000), [bytearray(DiskPack().digits) for _ in case["arms"]]
    set_core(core, {0: case["instruction"] + "48", **case["core"]})
    set_sectors(packs, case["sectors"])
    machine.core, disk = core, machine.disk
    disk.drives = tuple(
        Drive(DiskPack.from_digits(bytes(pack)), arm)
        for pack, arm in zip(packs, case["arms"], strict=True)
    )
    disk.write_address = case.get("write_address", False)
    disk.compare_disable = case.get("compare_disable", False)
    for number in case.get("on", ()):
        machine.indicators[number] = True

    assert machine.run(10).reason == after["stop"].replace("wait", "no-feed")
    set_core(core, after.get("core", {}))
    set_sectors(packs, after.get("sectors", {}))
    assert machine.indicators.on() == after.get("indicators", [])
    assert [drive.cylinder for drive in disk.drives] == after.get("arms", case["arms"])
    is_core_right = bytes(machine.core) == core  # pytest would be slow to compare these itself.
    are_packs_right = [pack.digits for pack in disk.packs] == packs
    assert is_core_right and are_packs_right


OPERATION = st.tuples(
    st.sampled_from(["34 1", "36 0", "36 2", "36 2", "36 3", "36 6", "36 8", "38 0", "38 2"]),
    st.sampled_from([0, 1, 198, 200, 19_999]),
    st.sampled_from([0, 1, 3]),
    st.sampled_from([2000, 2100, 19_950]),
)


@given(st.lists(OPERATION, min_size=1, max_size=8))
def test_the_processors_shortcuts_change_nothing(operations):
    machines = build(2, shortcuts=True), build(2, shortcuts=False)
    for machine in machines:
        machine.disk.mount(DiskPack())
        machine.core.write(2000, digits("J23" * 40 + "}"))
        for n, (operation, sector, count, address) in enumerate(operations):
            op, function = operation.split()
            machine.core.write(12 * n, digits(f"{op}{500 + 20 * n:05}0070{function}48"))
            machine.core.write(500 + 20 * n, digits(f"1{sector:05}{count:03}{address:05}"))
        machine.run(20)
    is_same = machines[0].snapshot() == machines[1].snapshot()
    assert is_same
