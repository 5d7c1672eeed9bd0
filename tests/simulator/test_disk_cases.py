"""Single operations of the 1311, against answers recorded from retro-1620 and SIMH."""

import json

import pytest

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
