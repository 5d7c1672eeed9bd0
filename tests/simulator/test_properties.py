"""Arithmetic against Python's integers, and every way of running a program against the others."""

import random
import re
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.isa import OPERATIONS, TABLES
from tests.machines import build, digits, field, holds, prepared, ran, state_of
from tests.support import needs_simh

HP, EZ, OVER, EXP = 11, 12, 14, 15
models = st.sampled_from([1, 2])
builds = st.fixed_dictionaries({"model": models, "shortcuts": st.booleans()})
seeds = st.integers(0, 2**32)
fewer = settings(max_examples=settings().max_examples // 4)


def numbers(longest):
    """A value, and the length of its field."""
    return st.integers(2, longest).flatmap(
        lambda length: st.tuples(st.integers(1 - 10**length, 10**length - 1), st.just(length))
    )


def operands(p, q):
    """Fields that end at 01999 and 02999."""
    return {2000 - len(digits(p)): p, 3000 - len(digits(q)): q}


def lights(value):
    return [EZ] if value == 0 else [HP] if value > 0 else []


@given(numbers(40), numbers(40), st.sampled_from([21, 22]), builds)
def test_add_and_subtract(p, q, op, how):
    (a, length), (b, q_length) = p, q
    machine = ran(f"{op} 01999 02999", operands(field(*p), field(*q)), **how)
    total = a + abs(b) % 10**length * (-1 if (b < 0) != (op == 22) else 1)
    kept, negative = abs(total) % 10**length, total < 0 or (total == 0 and a < 0)
    holds(machine, 2000 - length, field(kept, length, negative))
    lost = q_length > length or kept != abs(total)
    assert machine.indicators.on() == lights(-kept if negative else kept) + [OVER] * lost


@given(numbers(40), numbers(40), st.sampled_from([None, 0, 1, -1]), builds)
def test_compare(p, q, nearly, how):
    a, b, length = p[0], q[0] if nearly is None else p[0] + nearly, max(p[1], q[1]) + 1
    fields = operands(field(a, length), field(b, q[1]))
    assert ran("24 01999 02999", fields, **how).indicators.on() == lights(a - b)


@given(numbers(45), numbers(45), builds)
def test_multiply(p, q, how):
    machine = ran("23 01999 02999", operands(field(*p), field(*q)), **how)
    length = p[1] + q[1]
    holds(machine, 100 - length, field(p[0] * q[0], length, (p[0] < 0) != (q[0] < 0)))
    assert machine.indicators.on() == lights(p[0] * q[0])


@given(numbers(45), numbers(45).filter(lambda q: q[0]), builds)
def test_divide(p, q, how):
    code = f"28 00099 01999 29 {100 - p[1]:05d} 02999"
    machine = ran(code, operands(field(*p), field(*q)), **how)
    (quotient, rest), negative = divmod(abs(p[0]), abs(q[0])), (p[0] < 0) != (q[0] < 0)
    holds(machine, 100 - p[1] - q[1], field(quotient, p[1], negative) + field(rest, q[1], p[0] < 0))
    assert machine.indicators.on() == lights(-quotient if negative else quotient)


def cut(value, divisor):
    return abs(value) // abs(divisor) * (-1 if (value < 0) != (divisor < 0) else 1)


@settings(max_examples=settings().max_examples * 2)
@given(st.data(), st.integers(2, 45), st.sampled_from([1, 2, 3, 9]), builds)
def test_floating_point(data, length, op, how):
    mantissas = st.integers(10 ** (length - 1), 10**length - 1)
    a, b = (data.draw(mantissas) * data.draw(st.sampled_from([1, -1])) for _ in "pq")
    e = data.draw(st.integers(-99, 99))
    f = data.draw(st.integers(-99, 99) | st.integers(max(e - 2, -99), min(e + 2, 99)))
    fields = operands(field(a, length) + field(e, 2), field(b, length) + field(f, 2))
    machine = ran(f"0{op} 01999 02999", fields, **how)
    if op == 3:
        value, exponent = a * b, e + f - length
    elif op == 9:
        value, exponent = cut(a * 10**length, b), e - f
    else:
        exponent = max(e, f)
        value = cut(a, 10 ** (exponent - e)) + cut(b if op == 1 else -b, 10 ** (exponent - f))
    surplus = len(str(abs(value))) - length
    value, exponent = cut(value * 10**length, 10 ** (length + surplus)), exponent + surplus
    checked = value != 0 and abs(exponent) > 99
    if checked and exponent > 0:
        value, exponent = cut(value, abs(value)) * (10**length - 1), 99
    elif checked or value == 0:
        value, exponent = 0, -99
    holds(machine, 1998 - length, field(value, length) + (field(exponent, 2) if exponent else "~0"))
    assert machine.indicators.on() == lights(value) + [EXP] * checked


# Random programs. Hypothesis picks only the seed, since they take thousands of choices.

WITH_SHORTCUTS = [3, 6, 7, 9, *range(10, 30), 21, 22, 23, 24, 26, 29, 1, 2]
COMPUTING = [code for code in OPERATIONS if not 34 <= code <= 39]
CODE = 5000


def random_fields(rng, count):
    """Fields of all lengths, some of them full of zeros or nines, and a few with non-digits."""
    run, same = bytearray(), rng.choice([None, None, 2, 8, 11])
    while len(run) < count:
        length = same or rng.choice([2, 2, 3, 5, 7, 8, 9, 10, 16, 17, 19, 24, 33])
        one = rng.choices(rng.choice([range(10)] * 4 + [[0], [9], [0, 0, 0, 1]]), k=length)
        if rng.random() < 0.04:
            one[rng.randrange(length)] = rng.randrange(10, 16)
        one[0] |= 0x10
        one[-1] |= rng.choice([0, 0, 0x10])
        run += bytes(one) + (digits(field(rng.randint(-9, 9), 2)) if same else b"")
    return run[:count]


def random_case(rng, ops, count):
    """Core with `count` instructions at CODE, whose operands crowd the awkward places."""
    core = bytearray(b"\x10" * 20000)  # No field runs far.
    for first, length in ((0, 100), (400, 60), (1000, 200), (19940, 60)):
        core[first : first + length] = random_fields(rng, length)
    if rng.random() < 0.6:
        core[30:80] = rng.choices([0, 0, 0, 0x10], k=50)
    core[100:400], core[1300] = TABLES, 0x0A
    ends = [at - 1 for at in range(1001, 1200) if core[at] & 0x10]
    places = [ends] * 8 + [range(1000, 1200), range(20), range(70, 110), range(100, 430)]
    places.append(range(19980, 20000))
    for at in range(CODE, CODE + 12 * count, 12):
        op, p, q = rng.choice(ops), rng.choice(rng.choice(places)), rng.choice(rng.choice(places))
        if rng.random() < 0.25:
            q = (p + rng.randint(-10, 10)) % 20000
        if op in (18, 19, 28, 29) and rng.random() < 0.8:
            p = rng.randint(75, 99)
        if op in (7, 10, 17, 20, 27) or 43 <= op <= 67:
            p = at + 12
        core[at : at + 12] = digits(f"{op:02d}{p:05d}{q:05d}")
        if 10 <= op <= 19 or 61 <= op <= 67:
            core[at + rng.randint(7, 10)] |= 0x10
            core[at + 11] |= rng.choice([0, 0x10])
    return core


def loaded(core, model, ic=CODE, **how):
    machine = build(model, **how)
    machine.core[:] = core
    machine.ic = ic
    return machine


@given(seeds, models)
def test_shortcuts_change_nothing(seed, model):
    rng = random.Random(seed)
    for count in (1, 1, 2, 4, 8, 8):
        core = random_case(rng, WITH_SHORTCUTS, count)
        quick, slow = loaded(core, model), loaded(core, model, shortcuts=False)
        assert quick.run(limit=count) == slow.run(limit=count)
        assert state_of(quick) == state_of(slow)


@pytest.mark.parametrize("model", [1, 2])
@pytest.mark.parametrize(
    "change",
    [
        "15 00323 00009",
        "15 00126 00009",
        "32 00323 00000",
        "26 00130 01003",
        "26 00403 01027",
        "31 00095 01030",
        "11 00127 000~11",
        "36 00050 00500",
        "36 00300 00500",
        "28 00130 01003",
        "73 00131 01003",
    ],
)
def test_shortcuts_notice_a_table_that_changes_in_mid_run(model, change):
    work = "26 02001 01001 21 02001 01003 24 01001 01003 23 01001 01003 26 02013 00099 "
    work += "28 00099 01003 29 00098 01027 26 02023 00097 "
    data = {1000: "~22~33", 1010: "~1" + "1" * 17, 1030: "1" * 40 + "|"}
    states = []
    for shortcuts in (True, False):
        machine = prepared(work + change + work, data, model=model, shortcuts=shortcuts)
        machine.add_cards(["1" * 80])
        states.append((machine.run(limit=100), state_of(machine)))
    assert states[0] == states[1]


@fewer
@given(seeds, models, st.booleans())
def test_every_changed_digit_trips_a_watchpoint(seed, model, shortcuts):
    rng = random.Random(seed)
    machine = build(model, shortcuts=shortcuts)
    machine.core.write(0, digits("60 00000 00001"))
    machine.run(limit=model - 1)  # Select a band.
    fresh = machine.snapshot()
    for _ in range(15):
        machine.restore(fresh)
        machine.core[:] = before = random_case(rng, COMPUTING, 1)
        machine.ic, machine.watch.watchpoints = CODE, ()
        start = machine.snapshot()
        if machine.run(limit=1).reason == "check":
            continue
        after = bytes(machine.core)
        blocks = [
            at for at in range(0, 20000, 100) if before[at : at + 100] != after[at : at + 100]
        ]
        changed = [at for b in blocks for at in range(b, b + 100) if before[at] != after[at]]
        for address in changed if len(changed) < 200 else rng.sample(changed, 5):
            machine.restore(start)
            machine.watch.watchpoints = [address]
            assert machine.run(limit=1).watched == address, before[CODE : CODE + 12].hex()


@pytest.mark.parametrize("code", ["36 01000 00500", "37 01001 00500", "37 01001 00300"])
@pytest.mark.parametrize("address", [1000, 1001, 1003])
def test_a_read_trips_a_watchpoint(code, address):
    machine = prepared(code)
    machine.add_cards(["12"])
    machine.tape_reader.mount(b"\x01\x80")
    machine.watch.watchpoints = [address]
    assert machine.run(limit=9).watched == address


def wild_machine(seed, model, **how):
    """Random digits throughout core, shaped enough like instructions that some of them run."""
    rng = random.Random(seed)
    table = bytes(rng.choices([*range(10)] * 12 + [*range(16, 26)] * 3 + [*range(32)], k=256))
    core = bytearray(rng.randbytes(20000).translate(table))
    if rng.random() < 0.7:
        core[100:400] = TABLES
    start = rng.choice([0, 5000, 19900])
    machine = loaded(core, model, start, **how)
    for at in range(start, start + 12 * 30, 12):
        op = rng.choice([*OPERATIONS, *range(34, 40)])
        q = f"00{rng.choice('1123459')}0{rng.choice('0128')}" if 34 <= op <= 39 else None
        p = f"{rng.randrange(20000):05d}" if op != 35 else f"199{rng.randrange(10, 99)}"
        if rng.random() < 0.9:
            machine.core.write(at, digits(f"{op:02d}{p}{q or f'{rng.randrange(20000):05d}'}"))
    machine.add_cards(["12JK|", "ABC"])
    machine.tape_reader.mount(rng.randbytes(20) + b"\x80\x01")
    return machine, [at % 20000 for at in range(start, start + 12 * 30, 12)]


@fewer
@given(seeds, models)
def test_random_core_gives_the_same_typed_stops_compiled_and_interpreted(seed, model):
    (one, starts), (other, _) = (wild_machine(seed, model, interpreted=i) for i in (False, True))
    for start in starts:
        for machine in (one, other):
            machine.press_reset()
            machine.ic = start
        stop = one.run(limit=3)
        assert stop == other.run(limit=3)
        assert stop.reason in ("halt", "check", "typewriter", "no-feed", "limit")
        assert state_of(one) == state_of(other)
        assert len(bytes(one.core).translate(None, bytes(range(32)))) == 0


TOUR = (
    "36 01000 00500 37 01101 00300 36 01200 00100 17 03000 00~123 38 01200 00100 34 00000 00962 "
    "38 01200 00900 46 00584 03500 38 01000 00400 39 01101 00200 34 00000 00102 37 01301 00100 "
    "39 01301 00100 31 00005 00003"
)


def tour(model, limits, between=lambda machine: machine):
    """Use every device, each of which has to wait, and end in a move that never does."""
    machine = prepared(TOUR, {3000: "13 02999 000~12 42"}, model=model)
    tapes, keys = [b"\x61\x62", b"\x73\x80"], ["1~", "2|", None, "AB", "|", None]
    while machine.steps < 4500:
        stop = machine.run(limit=min(next(limits), 4500 - machine.steps))
        machine = between(machine)
        if stop.device == "card reader":
            machine.add_cards(["123", "456"])
        elif stop.device == "tape reader":
            machine.tape_reader.mount(tapes.pop(0))
        elif stop.reason == "typewriter":
            machine.type(some) if (some := keys.pop(0)) else machine.press_release()
        else:
            assert stop.reason == "limit"
    assert (machine.paper, machine.stop.address) == ("12\u0305‡12\u0305\nAB‡AB", 668)
    return state_of(machine)


@fewer
@given(seeds, models)
def test_slices_and_snapshots_change_nothing(seed, model):
    rng = random.Random(seed)
    limits = iter(lambda: rng.choice([1, 1, 1, 2, 3, 40, 700]), None)

    def transplanted(machine):
        snapshot, other = machine.snapshot(), build(model)
        machine.press_release()
        machine.run(limit=3)  # What happens next must not show in the snapshot.
        other.restore(snapshot)
        return other

    whole = tour(model, iter(lambda: 4500, None))
    assert tour(model, limits) == whole
    assert tour(model, limits, transplanted) == whole


def trusted_program(rng, model):
    """A program that keeps clear of SIMH 3.8.1's faults, built by running it as it grows."""
    machine = prepared("", model=model)
    ends = range(1019, 1200, 20)
    for end in ends:
        length = rng.randint(2, 9)
        machine.core.write(end + 1 - length, digits(field(rng.randint(1, 10**length - 1), length)))
    machine.core.write(1200, digits("".join(f"{end:05d}" for end in ends)))
    start, code = machine.snapshot(), b""
    while len(code) < 12 * 30:
        op = rng.choice([11, 12, 13, 21, 22, 22, 23, 24, 25, 26, 29, 32, 33, 43, 44, 46, 47, 71])
        p, q = rng.choice(ends), rng.choice(ends)
        if op == 24 and (machine.core[p] ^ machine.core[q]) & 0x10:
            continue
        pointer = f"{1204 + ends.index(p) * 5:05d}"
        p = rng.choice([f"{p:05d}", f"{pointer[:4]}~{pointer[4]}"])
        text = f"{op} {p} {q:05d}"
        if op < 20:
            text = f"{op} {p} 000{field(rng.randint(-99, 99), 2)}"
        elif op == 29:
            text = f"28 00099 {q:05d} 19 00091 000{field(rng.randint(1, 99), 2)}"
        elif op in (43, 44, 46, 47):
            test = f"{q:05d}" if op < 46 else f"0{rng.randint(11, 14)}00"
            text = f"{op} {524 + len(code):05d} {test} 11 {p} 000~01"
        code += digits(text)
        machine.core.write(500, code + digits("48"))
        machine.ic = 500 + len(code) - len(digits(text))
        assert machine.run(limit=9).reason == "halt"
    machine.restore(start)
    machine.core.write(500, code + digits("48"))
    return machine


@needs_simh
@pytest.mark.parametrize("model", [1, 2])
def test_random_programs_against_simh(model, tmp_path):
    rng, expected = random.Random(model), []
    script = [f"set cpu mod{model}", "set cpu 20k", "d arstop 0"]
    script += [f"d {at} {digit:x}" for at, digit in enumerate(TABLES, 100)]
    for _ in range(40):
        machine = trusted_program(rng, model)
        script += ["reset", "d 0-99 0", "d 500-1249 0", "d hp 0", "d ez 0", "d ovf 0", "d pc 500"]
        script += [f"d {at} {d:x}" for at, d in enumerate(machine.core[500:1250], 500) if d]
        script += ["step 100", "e 80-99", "e 1000-1199", "e hp", "e ez", "e ovf"]
        assert machine.run(limit=100).reason == "halt"
        lit = bytes(machine.indicators[number] for number in (HP, EZ, OVER))
        expected.append(machine.core[80:100] + machine.core[1000:1200] + lit)
    (tmp_path / "script").write_text("\n".join([*script, "quit\n"]))
    output = subprocess.check_output(
        ["i1620", "script"], cwd=tmp_path, stdin=subprocess.DEVNULL, text=True, timeout=60
    )
    found = bytes(int(value, 16) for value in re.findall(r"^\w+:\t(\w+)$", output, re.MULTILINE))
    assert [found[at : at + 223] for at in range(0, len(found), 223)] == expected
