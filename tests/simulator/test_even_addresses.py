"""The two kinds of check stop for alphameric data at an even address, as the manual gives them."""

from itertools import product

import pytest

from simulator.isa import Indicator
from tests.machines import prepared, ran

RA, WA, TNS, TNF = 37, 39, 72, 73


@pytest.mark.parametrize("model", [1, 2])
@pytest.mark.parametrize(("op", "device"), [(RA, "05"), (WA, "04")])
def test_ra_and_wa_turn_on_16_and_start_continues_with_no_data_moved(model, op, device):
    machine = prepared(f"{op} 01000 0{device}00", model=model)
    machine.add_cards(["ABC"])
    core = bytes(machine.core)
    assert machine.run(limit=5).reason == "check" and not machine.needs_reset
    assert machine.indicators.on() == [16] and machine.indicators[Indicator.ANY_CHECK]
    stop = machine.run(limit=5)
    assert (stop.reason, stop.address) == ("halt", 512)
    assert (bytes(machine.core), machine.reader.waiting) == (core, 1)
    assert not machine.punch.stacker


@pytest.mark.parametrize(("model", "op"), [(1, TNS), (2, TNS), (2, TNF)])
def test_tns_and_tnf_turn_on_no_indicator_and_need_reset(model, op):
    machine = ran(f"{op} 01000 01010", {1009: "~12"}, "check", model=model)
    assert machine.indicators.on() == [] and machine.needs_reset
    assert machine.run(limit=5).reason == "check"
    machine.press_reset()
    assert machine.run(limit=5).reason == "halt"


def test_without_a_pack_no_input_or_output_sets_17_or_a_disk_indicator():
    for op, device, p in product(range(34, 40), range(10), (19990, 19991)):
        machine = prepared(f"{op} {p} 00{device}01", {19994: "||"})
        machine.add_cards(["ABC"])
        machine.run(limit=5)
        assert not any(machine.indicators[n] for n in (17, 36, 37, 38, 39)), (op, device, p)
