"""FSQR, FEX, FEXT, FLN and FLOG, against exact values from the decimal module."""

import json
from decimal import Context, Decimal
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assembler import assemble
from cards.code import FLAG, RECORD_MARK
from cards.floating import decode_float, encode_float
from simulator.machine import Machine

EXACT = Context(prec=110)
FUNCTIONS = {
    "FSQR": EXACT.sqrt,
    "FEX": EXACT.exp,
    "FEXT": lambda number: EXACT.power(10, number),
    "FLN": EXACT.ln,
    "FLOG": EXACT.log10,
}
STATUSES = {"|": RECORD_MARK, "0": 0, "1": 1, "]": FLAG, "J": FLAG | 1}
RECORDED = Path(__file__).parent.parent / "data" / "corpus" / "subroutine-cases.json"
CASES = [case for case in json.loads(RECORDED.read_text()) if case["op"] in FUNCTIONS]


@cache
def program(macro, length, is_job):
    """Assemble a program that calls the macro in a subroutine, and halts once BB has returned."""
    lines = ["||SPS"] if is_job else []
    lines += [f"*MANTISSA LENGTH {length:02}", "GO BTM SUB,0", "DONE H", " DS 5"]
    lines += [f"SUB {macro} A,B", " BB", f"A DS {length + 2}", "B DFC 0", " DEND GO"]
    return assemble("\n".join(lines))


def call(macro, length, argument, *, is_job=True):
    """Return A and digit 00401 after a macro. Only a job's linkage has indirect addressing."""
    assembled = program(macro, length, is_job)
    machine = Machine(without=["additional", "floating"] + ([] if is_job else ["indirect"]))
    machine.load(assembled)
    machine.core[:100] = bytes([FLAG | 7]) * 100
    a, b = (slice(assembled.symbols[x] - length - 1, assembled.symbols[x] + 1) for x in "AB")
    machine.core[b] = digits = encode_float(argument, length)
    assert machine.run(limit=10_000).reason == "halt"
    assert machine.ic == assembled.symbols["DONE"] + 12
    assert machine.core[b] == digits
    result = decode_float(bytes(machine.core[a]))
    assert machine.core[a] == encode_float(result, length)
    return result, machine.core[401]


def error_in_units(result, exact, length):
    """Return how far a result is from the exact value, in units of its last place."""
    if not exact:
        return Decimal("Infinity") if result else 0
    return abs(EXACT.subtract(result, exact)).scaleb(length - 1 - exact.adjusted())


def check(macro, length, argument):
    """Check a macro's result and status for one argument, and return its error in units."""
    result, status = call(macro, length, argument)
    if macro in ("FEX", "FEXT"):
        exact, wanted = FUNCTIONS[macro](max(-1000, min(argument, 1000))), "|"
    else:
        exact, wanted = FUNCTIONS[macro](argument.copy_abs()), "0" if argument < 0 else "|"
    if exact >= Decimal("1E99"):
        assert (result, status) == (Decimal(f".{'9' * length}E99"), STATUSES["J"])
        return 0
    if 0 < exact <= Decimal("1E-99") and macro in ("FEX", "FEXT"):
        assert (result, status) == (0, STATUSES["1"])
        return 0
    error = error_in_units(result, exact, length)
    assert status == STATUSES[wanted]
    assert error < 1
    return error


def recorded_number(text):
    return Decimal(f"{text[0]}.{text[1:]}")


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['op']} {case['b']}")
def test_recorded_case(case):
    result, status = call(case["op"], case["length"], recorded_number(case["b"]))
    assert status == STATUSES[case["status"]]
    if "want" in case:
        assert result == recorded_number(case["want"])
    else:
        assert error_in_units(result, Decimal(case["true"]), case["length"]) < 1


@st.composite
def arguments(draw):
    """Draw a length and an argument, which is often near 1 or another power of ten."""
    length = draw(st.sampled_from([2, 8, 45]) | st.integers(2, 45))
    low, high = 10 ** (length - 1), 10**length - 1
    near = st.integers(0, 9)
    mantissa = draw(st.integers(low, high) | near.map(low.__add__) | near.map(high.__sub__))
    exponent = draw(st.integers(-1, 4) | st.integers(-99, 99))
    return length, Decimal(f"{draw(st.sampled_from('+-'))}.{mantissa}E{exponent}")


@pytest.mark.parametrize("macro", FUNCTIONS)
@settings(max_examples=30, derandomize=True, deadline=None)
@given(arguments())
def test_result_is_within_one_unit(macro, argument):
    check(macro, *argument)


@pytest.mark.parametrize(
    ("macro", "argument", "result"),
    [
        ("FSQR", "1.5129E-50", "1.23E-25"),
        ("FEX", "0", "1"),
        ("FEXT", "-98", "1E-98"),
        ("FLN", "1", "0"),
        ("FLOG", "1E37", "37"),
    ],
)
def test_exact_result_needs_no_indirect_addressing(macro, argument, result):
    assert call(macro, 8, Decimal(argument), is_job=False)[0] == Decimal(result)
