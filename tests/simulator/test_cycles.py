"""The Model 1's memory cycles: recorded cases, and agreement with the fast processor."""

import json
from collections import deque
from copy import copy
from itertools import islice

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ibm1620 import TicTacToe
from ibm1620.library.catalogue import find_entry
from simulator.isa import OPERATIONS, TABLES, Use
from simulator.machine import Machine
from tests.machines import build, digits, holds, prepared, state_of
from tests.simulator.test_vectors import lay, vectors
from tests.support import DATA, corpus_file

CASES = json.loads((DATA / "cycles-cases.json").read_text())["cases"]
COVERED = [o for o in OPERATIONS.values() if o.model_1 not in (None, "floating")]


def machine_for(case):
    machine = Machine()
    machine.core[100:400] = TABLES
    for address, text in case["core"].items():
        machine.core.write(int(address), digits(text))
    for register in ("link", "saved"):
        if case[register] is not None:
            setattr(machine._cpu, register, case[register])
    for number in case["indicators"]:
        machine.indicators[number] = True
    machine.ic = case["ic"]
    return machine


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_recorded_case(case):
    machine = machine_for(case)
    before, cycles = machine.snapshot(), machine.cycles()
    found = [(one.trigger, one.mar, bytes(one.stored)) for one in cycles]
    assert found == [
        (trigger, mar, digits(stored or "")) for trigger, mar, stored in case["cycles"]
    ]
    assert (cycles.ending, machine.snapshot()) == (case["stop"] or "done", before)
    if final := case["final"]:
        hardware = cycles.hardware
        assert int(hardware.registers["IR-1"]) == final["ic"]
        assert sorted(hardware.indicators) == final["indicators"]
    assert agrees(machine)


def agrees(machine, keys=None, most=30_000):
    """Run one instruction on both processors, and compare them. False if it cannot be shown."""
    cycles, at = machine.cycles(keys), machine.ic
    deque(islice(cycles, most), maxlen=0)
    stop, hardware = machine.run(1), cycles.hardware
    if keys is not None and stop.reason == "typewriter":
        machine.type(keys)
        machine.press_release()
    if cycles.ending in ("", "unknown"):
        return False
    assert (cycles.ending == "check") == (stop.reason == "check"), (at, cycles.remark, stop)
    if cycles.ending != "check":
        assert (cycles.ending == "halt") == (stop.reason == "halt")
        if bytes(machine.core) != hardware.core:
            pairs = enumerate(zip(hardware.core, machine.core, strict=True))
            pytest.fail(f"at {at}, (cycles, fast): { {a: p for a, p in pairs if p[0] != p[1]} }")
        assert sorted(hardware.indicators) == machine.indicators.on(), at
        assert int(hardware.registers["IR-1"]) == machine.ic
        assert int(hardware.registers["IR-2"] or -1) == machine._cpu.link
    return True


@pytest.mark.parametrize("name", [o.mnemonic for o in COVERED if not 34 <= o.code <= 39] + ["STOP"])
def test_both_processors_agree_on_the_vectors(name):
    compared = 0
    for vector in (one for one in vectors()[name] if one["model"] == 1):
        machine, core = build(1, vector["memory"]), bytearray(vector["memory"])
        core[100:400] = TABLES
        machine.core[:], machine.ic = lay(core, vector["core"]), vector["ic"]
        for number in vector["indicators"]:
            machine.indicators[number] = True
        for _ in range(vector["steps"]):
            compared += agrees(machine)  # A few begin with BTFL.
            if machine.stop.reason == "check":
                break
    assert compared >= 20


def test_both_processors_agree_on_whole_games():
    machine, moves, compared = copy(TicTacToe().machine), deque("9174" * 2 + "5283"), 0
    machine.type(moves.popleft())
    machine.press_release()
    while moves:
        is_read = bytes(machine.core.read(machine.ic, 2)) in (b"\3\6", b"\3\7")
        assert agrees(machine, moves.popleft() if is_read else None)
        compared += 1
    assert (compared > 500, machine.punch.stacked >= 1) == (True, True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cu01", "cu03", "cu05"])
def test_both_processors_agree_on_ibms_diagnostics(name):
    from ibm1620.console.runner import Runner
    from ibm1620.launch import Choices, plan
    from ibm1620.library.fetching import Library

    entry = find_entry(name)
    for file in entry.files.values():
        corpus_file(file.repository, file.path)
    runner, compared = Runner(plan([], Choices(), Library(print), entry)), 0
    while compared < 15_000 and runner.machine.steps < 20_000:
        compared += agrees(runner.machine)
        while runner.machine.stop.needs_operator:
            if not (action := runner.supervisor.at_stop(runner.machine)):
                assert compared > 1000
                return
            runner.execute(action)
            runner.machine.run(0)
    assert compared == 15_000


DIGITS = st.sampled_from([*range(10), 0, 0, 9] * 4 + [16, 17, 21, 25] * 3 + [10, 12, 15, 26])
PLACES = st.sampled_from([*range(1004, 1040), *range(88, 100), 1099, 19_999, 0, 511, 358])
CHANGES = st.dictionaries(
    st.integers(100, 399), st.integers(0, 9) | st.integers(16, 25), max_size=60
)


@settings(max_examples=300)
@given(
    st.sampled_from([o for o in COVERED if o.q is not Use.CODE or o.code > 39]),
    st.tuples(PLACES, PLACES),
    st.sets(st.sampled_from([6, 7, 8, 9, 10, 11, 11])),
    st.lists(DIGITS, min_size=60, max_size=60),
    st.just({}) | CHANGES,
    st.sets(st.sampled_from([1, 9, 11, 12, 14])),
)
def test_both_processors_agree_on_any_instruction(operation, places, flags, data, changes, lit):
    divisor = places[1] if operation.code == 29 else 511  # It must not be in its own dividend.
    assume(operation.code not in (19, 29) or not places[0] - 40 < divisor < places[0] + 140)
    machine = prepared(f"{operation.code:02}{places[0]:05}{places[1]:05}")
    machine.core[1000:1040], machine.core[80:100] = data[:40], data[40:]
    for address in (998, 78, 1090, 19_990, 500):
        machine.core[address] |= 16
    machine.core[1042] = 10
    for position in flags:
        machine.core[500 + position] |= 16
    for address, digit in changes.items():
        machine.core[address] = digit
    for number in lit:
        machine.indicators[number] = True
    agrees(machine, most=4000)


@pytest.mark.parametrize(
    ("code", "keys", "cycles"),
    [
        ("36 01000 00100", "1~2|", [31, 30] * 3),
        ("37 01001 00100", "AB", [31, 30] * 2),
        ("36 01000 00500", None, [31, 30] * 80),
        ("37 01001 00500", None, [31, 30] * 80),
        ("38 01000 00100", None, [30, 31, 30, 31, 30, 31, 30]),
        ("39 01001 00100", None, [30, 31, 30]),
        ("39 01001 00400", None, [30] * 80),
        ("35 19998 00100", None, [30, 31, 30]),
        ("35 19900 00400", None, [30] * 160),
        ("34 00000 00102", None, []),
    ],
)
def test_the_typewriter_and_cards(code, keys, cycles):
    machine = prepared(code, {1000: "~410|"})
    machine.add_cards(["HELLO 12"])
    assert [one.trigger for one in machine.cycles(keys)][8:] == cycles
    assert agrees(machine, keys)


@pytest.mark.parametrize(
    ("code", "model", "shown", "words"),
    [
        ("01 01009 01009", 1, 8, "Only the fetch is shown, since the cycles of floating point"),
        ("39 01001 00900", 1, 8, "Only the fetch is shown, since this device's"),
        ("36 01000 00100", 1, 8, "waits for typing"),
        ("36 01000 00500", 1, 8, "waits for a card"),
        ("21 01009 01009", 2, 0, "only the Model 1's are known"),
    ],
)
def test_no_cycle_is_invented(code, model, shown, words):
    cycles = prepared(code, model=model).cycles()
    assert (len([*cycles]), cycles.ending, words in cycles.remark) == (shown, "unknown", True)


def test_an_endless_instruction_yields_lazily():
    machine = prepared("26 00008 00009")
    assert len([*islice(machine.cycles(), 50_000)]) == 50_000
    assert str(machine.cycles()).endswith("More cycles follow.")


def test_the_words_and_the_registers():
    cycles = [*prepared("21 01001 01003", {1000: "~05~08"}).cycles()]
    assert str(cycles[10]) == "Look up 5 + 8 at 00358: 3, carry 1."
    assert cycles[10].gates == {"true", "first", "carry_out"}
    *_, halt = prepared("48 04444 02222").cycles()
    assert (halt.mar, halt.mbr, halt.mdr, halt.dr, halt.op) == (511, (2, 2), 2, (2, 2), (4, 8))
    assert [halt.registers[f"OR-{n}"] for n in (1, 2, 3)] == ["02222", "04444", "04444"]
    assert "<td" in prepared("48").cycles()._repr_html_()


@pytest.mark.parametrize("case", CASES[::3], ids=lambda case: case["name"])
def test_a_machine_that_is_stopped_within_an_instruction_runs_on_as_if_it_had_not_been(case):
    whole, machine = machine_for(case), machine_for(case)
    whole.run(1)
    for done in range(1, min(len(case["cycles"]), 40)):
        assert machine.run_cycles()
        assert machine.cycle_position().latest.mar == case["cycles"][done - 1][1]
        assert len([*machine.cycles()]) == len(case["cycles"]) - done
    machine.run(1)
    assert (state_of(machine), machine.within) == (state_of(whole), None)


def test_reset_abandons_an_instruction_and_keeps_what_it_has_stored():
    machine = prepared("21 01001 01003", {1000: "~15~28"})
    assert machine.run_cycles(12) and not machine.run_cycles(4)
    holds(machine, 1000, "~13~28")
    machine.press_reset()
    holds(machine, 1000, "~13~28")
    assert (machine.ic, machine.unfinished, machine.indicators.on()) == (512, None, [])
