"""Recorded results for every op code that does no I/O."""

import gzip
import json
from collections import defaultdict
from functools import cache

import pytest

from simulator.isa import OPERATIONS, TABLES
from tests.machines import build
from tests.support import DATA

NAMES = [o.mnemonic for o in OPERATIONS.values() if not 34 <= o.code <= 39] + ["STOP"]


@cache
def vectors():
    by_name = defaultdict(list)
    with gzip.open(DATA / "cpu.jsonl.gz") as lines:
        for vector in map(json.loads, lines):
            by_name[vector["name"].partition("-")[0]].append(vector)
    return by_name


def lay(core, runs):
    for address, digits in runs.items():
        for at, digit in enumerate(bytes.fromhex(digits), int(address)):
            core[at % len(core)] = digit
    return core


def check(vector, **how):
    machine = build(vector["model"], vector["memory"], **how)
    core = bytearray(vector["memory"])
    core[100:400] = TABLES
    machine.core[:] = lay(core, vector["core"])
    machine.ic = vector["ic"]
    for number in vector["indicators"]:
        machine.indicators[number] = True
    stop = machine.run(limit=vector["steps"])
    expected = {None: "limit", "halt": "halt"}.get(vector["stop"], "check")
    assert stop.reason == expected, (vector["name"], stop)
    if final := vector["final"]:
        found, wanted = bytes(machine.core), lay(core, final["core"])
        if found != wanted:
            wrong = {a: (found[a], wanted[a]) for a in range(len(core)) if found[a] != wanted[a]}
            pytest.fail(f"{vector['name']}: address: (found, wanted) {wrong}")
        assert (machine.ic, machine.indicators.on()) == (final["ic"], final["indicators"]), vector


@pytest.mark.parametrize("name", NAMES)
def test_vectors(name):
    assert len(vectors()[name]) == 100
    for vector in vectors()[name]:
        check(vector, shortcuts=True)
        check(vector, shortcuts=False)


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_uncompiled(name):
    for number, vector in enumerate(vectors()[name][::5]):
        check(vector, interpreted=True, shortcuts=number % 2 == 0)
