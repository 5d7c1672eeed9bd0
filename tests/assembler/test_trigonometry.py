"""FSIN, FCOS and FATN come within one unit of the last place of the exact value."""

import json
from decimal import Decimal
from functools import cache

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ibm1620
from cards.code import FLAG, RECORD_MARK
from cards.floating import decode_float, encode_float
from tests.support import DATA

EXACT = {"FSIN": mpmath.sin, "FCOS": mpmath.cos, "FATN": mpmath.atan}
PRECISION = 200  # Decimal digits, for the exact values.
STATUS = {"|": RECORD_MARK, "0": 0, "]": FLAG}
CASES = [
    case
    for case in json.loads((DATA / "corpus" / "subroutine-cases.json").read_text())
    if case["op"] in EXACT
]


@cache
def program_for(length, *, is_job=False):
    """Return a program that calls each macro inside a BT subroutine, at the label of its name."""
    rows = ["||SPS"] if is_job else []
    rows.append(f"*MANTISSA LENGTH {length:02}")
    for name in EXACT:
        rows += [f"{name} BTM {name}2,0", " H", " DS 6", f"{name}2 {name} A,B", " BB"]
    rows += [f"A DS {length + 2}", f"B DS {length + 2}", " DEND FSIN"]
    return ibm1620.assemble("\n".join(rows))


def call(name, length, argument, *, is_job=False):
    """Run a macro on a plain Model 1 with divide, and return its result and digit 00401."""
    program = program_for(length, is_job=is_job)
    indirect = () if is_job else ("indirect",)  # A job's linkage needs it.
    machine = ibm1620.Machine(without=("additional", "floating", *indirect))
    machine.load(program)
    machine.ic = program.symbols[name]
    a, b = (slice(program.symbols[x] - length - 1, program.symbols[x] + 1) for x in "AB")
    machine.core[b] = encode_float(argument, length)
    assert machine.run(limit=100_000).reason == "halt"
    assert machine.core[b] == encode_float(argument, length)
    result = decode_float(bytes(machine.core[a]))
    assert machine.core[a] == encode_float(result, length), "the result is not normalized"
    return result, machine.core[401]


def error_in_last_place(name, length, argument):
    result, _ = call(name, length, argument)
    with mpmath.workdps(PRECISION):
        exact = EXACT[name](mpmath.mpf(str(argument)))
        unit = mpmath.mpf(10) ** (mpmath.floor(mpmath.log10(abs(exact))) + 1 - length)
        return float(abs(mpmath.mpf(str(result)) - exact) / unit)


def nearest_to_a_quarter_turn(length, exponent):
    """Return the number of `length` digits under 10**exponent nearest to a multiple of pi/2.

    Its digits are a denominator from the continued fraction of its last place over pi/2.
    """
    with mpmath.workdps(PRECISION):
        rest = mpmath.mpf(10) ** (exponent - length) / (mpmath.pi / 2)
        best, better = 0, 1
        while better < 10**length:
            rest = 1 / mpmath.frac(rest)
            best, better = better, int(rest) * better + best
    return Decimal(f"{best}E{exponent - length}")


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['op']} {case['b']}")
def test_recorded_case(case):
    def number(text):
        return Decimal(f"{text[0]}.{text[1:]}")

    result, status = call(case["op"], case["length"], number(case["b"]), is_job=True)
    assert status == STATUS[case["status"]]
    true = number(case["want"]) if "want" in case else Decimal(case["true"])
    unit = Decimal(10) ** (true.adjusted() + 1 - case["length"]) if true else 0
    assert abs(result - true) <= unit


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(list(EXACT)), st.sampled_from([2, 8, 20, 45]), st.data())
def test_any_argument(name, length, data):
    highest = 99 if name == "FATN" else length
    exponent = data.draw(st.integers(-2, 2) | st.integers(-99, highest))
    mantissa = data.draw(st.integers(10 ** (length - 1), 10**length - 1))
    argument = Decimal(f"{data.draw(st.sampled_from('+-'))}0.{mantissa}E{exponent}")
    assert error_in_last_place(name, length, argument) < 1


@pytest.mark.parametrize("name", ["FSIN", "FCOS"])
@pytest.mark.parametrize("length", [2, 8, 20, 45])  # No length comes closer than 20 does.
def test_arguments_nearest_to_quarter_turns(name, length):
    for exponent in range(1, length + 1) if length <= 20 else (1, 2, length):
        assert error_in_last_place(name, length, nearest_to_a_quarter_turn(length, exponent)) < 1


@pytest.mark.parametrize("argument", ["1E-100", ".39999999", ".4", ".99999999", "2.5", "-9.9E98"])
def test_arctangent_at_the_ends_of_its_ranges(argument):
    assert error_in_last_place("FATN", 8, Decimal(argument)) < 1


@pytest.mark.parametrize("name", ["FSIN", "FCOS"])
@pytest.mark.parametrize("length", [2, 45])
def test_an_angle_with_more_whole_digits_than_the_mantissa_gives_zero(name, length):
    assert call(name, length, Decimal(f"-1E{length}"), is_job=True) == (0, STATUS["]"])
