"""The arithmetic and move macros give what the hardware gives, on a machine that lacks it."""

import json
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assembler import assemble
from assembler.assembled import as_columns
from cards.code import FLAG
from simulator.isa import Indicator
from simulator.machine import Machine

CASES = json.loads((Path(__file__).parents[1] / "data/corpus/subroutine-cases.json").read_text())
INSTRUCTIONS = {"FA": "FADD", "FS": "FSUB", "FM": "FMUL", "FD": "FDIV", "TFLS": "TFL"}
A, B = 10099, 10199


@cache
def program(statements, length=8, noise=0, job=False):
    cards = f"*MANTISSA LENGTH {length:02}\n*NOISE DIGIT {noise}\n"
    source = f"A DS ,{A}\nB DS ,{B}\nGO {statements}\n H\n DEND GO\n"
    return assemble(("||SPS\n" if job else "") + cards + source)


def field(text):
    digits = bytearray(map(int, text[1:]))
    digits[0] |= FLAG
    if text[0] == "-":
        digits[-1] |= FLAG
    return bytes(digits)


def number(text):
    return b"".join(map(field, text.split("E")))


def loaded(code, a, b, without=()):
    machine = Machine(without=without)
    machine.load(code)
    for address, digits in ((A, a), (B, b)):
        machine.core.write(address + 1 - len(digits), digits)
    return machine


def by_macro(statements, a, b, length=8, noise=0, job=False, digit_401=1):
    without = ["floating", "additional", *([] if job else ["indirect"])]
    machine = loaded(program(statements, length, noise, job), a, b, without)
    machine.core[:100] = [FLAG | 7] * 100  # The routines must not count on a clear product area.
    machine.core[401] = digit_401
    assert machine.run(100_000).reason == "halt"
    return machine


def by_hardware(statements, a, b):
    machine = loaded(program(statements), a, b)
    machine.core[:100] = bytes(100)
    assert machine.run(100).reason == "halt"
    return machine


def operands(machine):
    return as_columns(machine.core[A - 99 : B + 1])


def indicators(machine):
    return machine.indicators[Indicator.HIGH], machine.indicators[Indicator.EQUAL]


def has_finished(machine, code):
    return code.statement_at(machine.ic - 1).is_subroutine is False


@st.composite
def pairs(draw):
    """Two normalized numbers, often with close exponents or the same first digits."""
    length = draw(st.sampled_from([2, 3, 8, 10, 11, 21, 45]))
    low, high = 10 ** (length - 1), 10**length - 1
    mantissas = st.integers(low, high) | st.sampled_from([low, high, 0])
    first = draw(mantissas)
    near = st.integers(-99, 99).map(lambda step: min(max(first + step, low), high))
    exponent = draw(st.integers(-99, 99) | st.sampled_from([-99, -1, 0, 1, 99]))
    close = st.integers(-1, 1) | st.integers(-length - 1, length + 1)
    other = draw(close.map(lambda step: exponent + step) | st.sampled_from([-exponent, 0, 1, 50]))
    signs = st.sampled_from("+-")

    def written(mantissa, power):
        if not mantissa:
            return f"+{'0' * length}E-99"
        power = f"{max(min(power, 99), -99):+03}" if power else draw(signs) + "00"
        return f"{draw(signs)}{mantissa}E{power}"

    return length, written(first, exponent), written(draw(mantissas | near), other)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(pairs(), st.booleans())
def test_arithmetic_equals_the_hardware_digit_for_digit(pair, job):
    length, a, b = pair[0], number(pair[1]), number(pair[2])
    for macro, instruction in INSTRUCTIONS.items():
        if macro == "FD" and b[0] == FLAG and not job:
            continue  # Outside a job, a zero divisor is not treated as FDIV treats it.
        ours = by_macro(f"{macro} A,B", a, b, length, job=job)
        hardware = by_hardware(f"{instruction} A,B", a, b)
        assert operands(ours) == operands(hardware), macro
        assert macro == "TFLS" or indicators(ours) == indicators(hardware), macro
        assert not ours.indicators[Indicator.OVERFLOW]


@pytest.mark.parametrize("job", [False, True])
def test_recorded_cases(job):
    cases = [case for case in CASES if case["op"] in INSTRUCTIONS]
    assert len(cases) > 30
    for case in cases:
        a, b, want = number(case["a"]), number(case["b"]), number(case["want"])
        machine = by_macro(f"{case['op']} A,B", a, b, case["length"], case["noise"], job)
        assert as_columns(machine.core[401:402]) == (case["status"] if job else "1"), case
        if job and case["status"] == "]":
            continue  # The recorded answer for a zero divisor is the card routine's.
        assert machine.core[A + 1 - len(want) : A + 1] == want, case
        if "hp" in case:
            assert indicators(machine) == (case["hp"], case["ez"]), case


@pytest.mark.parametrize("sign", "+-")
@pytest.mark.parametrize(
    ("macro", "instruction"),
    [(f"FSRS A-2,A-{n}", f"FSR A-2,A-{n}") for n in (2, 3, 8)]
    + [(f"FSLS A-{n},A-2", f"FSL A-{n},A-2") for n in (9, 10, 13, 30)]
    + [(f"{name} A,A", f"{INSTRUCTIONS[name]} A,A") for name in INSTRUCTIONS],
)
def test_shifts_and_one_field_as_both_operands(macro, instruction, sign):
    a = number(f"{sign}12345678E-02")
    assert operands(by_macro(macro, a, b"")) == operands(by_hardware(instruction, a, b""))


def test_btfs_passes_a_number_and_bb_survives_other_macros():
    calls = "BTFS SUB,B\n FA A,B\n H\n DS 10\nSUB FM SUB-1,B\n TFLS A,SUB-1\n BB"
    machine = by_macro(calls, number("+00000000E-99"), number("-30000000E+01"))
    assert machine.core[A - 9 : A + 1] == number("+60000000E+01")


@pytest.mark.parametrize(
    ("a", "b"), [("+4906", "+23"), ("-4906", "+23"), ("+0006", "-23"), ("+4906", "+00")]
)
def test_div_is_load_dividend_and_divide(a, b):
    ours = by_macro("DIV A,B,99,97", field(a), field(b))
    hardware = by_hardware("LD 99,A\n D 97,B", field(a), field(b))
    assert ours.core[80:100] == hardware.core[80:100]
    assert ours.indicators.on() == hardware.indicators.on()


def test_a_chain_of_indirect_operands_is_followed():
    calls = f"FA -P,-R\n H\nP DSA -Q\nQ DSA A\n DSC 4,{B // 10}\nR DSC 1,{B % 10}"
    machine = by_macro(calls, number("+10000000E+01"), number("+20000000E+01"))
    assert machine.core[A - 9 : A + 1] == number("+30000000E+01")


@pytest.mark.parametrize(
    ("digit_401", "halts_on"), [(0, "135"), (1, ""), (16, "123456"), (17, "246")]
)
@pytest.mark.parametrize(
    ("macro", "a", "b", "code"),
    [
        ("FA", "+90E+99", "+90E+99", "1"),
        ("FS", "+11E-99", "+10E-99", "2"),
        ("FM", "+90E+99", "+90E+02", "3"),
        ("FM", "+90E-99", "+90E-02", "4"),
        ("FD", "+90E+99", "+90E-02", "5"),
        ("FD", "+90E-99", "+90E+02", "6"),
    ],
)
def test_card_errors_are_typed_and_halt_as_00401_says(macro, a, b, code, digit_401, halts_on):
    machine = by_macro(f"{macro} A,B", number(a), number(b), 2, digit_401=digit_401)
    assert machine.paper.replace("\u0305", "~") == f"\n0~0432000~{code}"
    assembled = program(f"{macro} A,B", 2)
    if code in halts_on:
        assert not has_finished(machine, assembled)
        machine.run(1000)
    assert has_finished(machine, assembled)


def test_a_zero_divisor_halts_for_good_outside_a_job():
    machine = by_macro("FD A,B", number("+50E+01"), number("+00E-99"), 2)
    assert machine.run(1000).reason == "halt"
    assert not has_finished(machine, program("FD A,B", 2))
    assert machine.paper.replace("\u0305", "~") == "\n0~0432000~7"
