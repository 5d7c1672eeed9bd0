"""The console's keys and switches, the indicators, and programs that never end."""

import pytest

from cards.errors import OperatorError
from simulator.log import Log
from tests.machines import build, digits, holds, prepared, ran

TESTING_RESETS = [6, 7, 9, 14, 15, 16, 17, 25, 33, 34, 36, 37, 38]


@pytest.mark.parametrize("op", [46, 47])
@pytest.mark.parametrize("number", [1, 2, 3, 4, 11, 12, *TESTING_RESETS])
def test_testing_an_indicator(op, number):
    machine = prepared(f"{op} 01000 0{number:02d}00")
    machine.indicators[number] = True
    machine.run(limit=1)
    assert machine.ic == (1000 if op == 46 else 512)
    assert machine.indicators[number] == (number not in TESTING_RESETS)


@pytest.mark.parametrize(
    ("derived", "sources"),
    [(13, [11, 12]), (19, [6, 7, 16, 17, 25, 36, 37, 38]), (39, [36, 37, 38])],
)
def test_indicators_that_follow_others(derived, sources):
    for number in [11, 12, *TESTING_RESETS]:
        machine = prepared(f"46 01000 0{derived}00")
        machine.indicators[number] = True
        machine.run(limit=1)
        assert (machine.ic == 1000, machine.indicators.on()) == (number in sources, [number])


@pytest.mark.parametrize(
    ("code", "data", "switch", "number"),
    [
        ("21 01001 01001", {1000: "~50"}, "stop_on_overflow", 14),
        ("19 00098 000~00", {}, "stop_on_overflow", 14),
        ("03 01003 01003", {1000: "~50~60"}, "stop_on_overflow", 15),
        ("38 01000 00100", {1000: "D|"}, "stop_on_io_check", 7),
        ("38 01000 00900", {1000: "D|"}, "stop_on_io_check", 25),
        ("36 01000 00300", {}, "stop_on_io_check", 6),
    ],
)
def test_check_switches(code, data, switch, number):
    for at_stop in (False, True):
        machine = prepared(code, data)
        machine.tape_reader.mount(b"\x03\x80")
        setattr(machine, switch, at_stop)
        if at_stop:
            stop = machine.run(limit=9)
            assert (stop.reason, stop.address, "at STOP" in stop.message) == ("check", 500, True)
        assert machine.run(limit=9).reason == "halt"
        assert machine.indicators[number]


def test_reset_leaves_switches_band_indirect_mode_and_return_address():
    code = "60 00512 00002 60 00524 00008 17 01000 000~00 15 0200~4 00007"
    machine = ran(code, {1000: "48 00000 00000 42"}, model=2)
    for number in [1, 4, 11, 12, *TESTING_RESETS]:
        machine.indicators[number] = True
    machine.press_save()
    machine.press_reset()
    assert (machine.indicators.on(), machine.ic, machine.indicators[32]) == ([1, 4], 1012, True)
    assert machine.run(limit=9).address == 548
    holds(machine, 2004, "7")


def test_save_survives_insert_and_start_and_serves_one_bb():
    machine = ran("48 00000 00000 48 00000 00000 42")
    machine.press_save()
    machine.press_insert()
    machine.type("42")
    machine.press_release()
    assert machine.run(limit=9).address == 512
    assert machine.run(limit=9).reason == "check"


def test_a_multiply_destroys_the_saved_address():
    machine = prepared("13 00511 000~12 42")
    machine.press_save()
    assert "multiply" in machine.run(limit=9).message


def test_insert_and_release_store_no_mark():
    machine = prepared("", {0: "9" * 20})
    machine.press_insert()
    machine.type("49005~00")
    assert machine.run(limit=9).reason == "typewriter"
    machine.press_release()
    holds(machine, 0, "49005~0099")
    assert machine.run(limit=9).address == 500


def test_insert_releases_at_the_hundredth_digit():
    machine = build()
    machine.press_insert()
    machine.type("48" + "1" * 97)
    with pytest.raises(OperatorError, match="100 digits"):
        machine.type("23")
    machine.type("~2")
    holds(machine, 98, "1~20")
    with pytest.raises(OperatorError, match="not waiting"):
        machine.type("3")
    assert machine.run(limit=9).reason == "halt"


@pytest.mark.parametrize("keys", ["\b1", "1\b\b", "1" * 101 + "\b", "1" * 100 + "\b2"])
def test_corrections_keep_insert_within_its_hundred_digits(keys):
    machine = build(model=2)
    machine.press_insert()
    with pytest.raises(OperatorError, match="INSERT"):
        machine.type(keys)
    assert not any(machine.core)


def test_load_reads_one_card_and_clears_nothing():
    machine = prepared("", {78: "777"})
    with pytest.raises(OperatorError, match="NO FEED"):
        machine.press_load()
    machine.add_cards(["48J", "2"])
    machine.press_load()
    holds(machine, 0, "48~10")
    holds(machine, 78, "007")
    assert (machine.run(limit=9).address, len(machine.reader.hopper)) == (0, 1)


@pytest.mark.parametrize("key", ["press_insert", "press_load"])
def test_keys_wait_for_reset_after_a_check(key):
    machine = ran("99", reason="check")
    machine.add_cards(["48"])
    with pytest.raises(OperatorError, match="RESET"):
        getattr(machine, key)()


def test_booting_a_tape_leaves_no_trace():
    machine = build()
    machine.tape_reader.mount(b"\x04\x01" + b"\x20" * 10 + b"\x04\x08\x80")
    machine.boot()
    assert (machine.paper, machine.microseconds) == ("", 0)
    assert (machine.run(limit=9).reason, machine.stop.address) == ("halt", 12)


@pytest.mark.parametrize(
    ("model", "code", "data"),
    [
        (1, "31 00003 00002", {}),
        (2, "31 00003 00002", {}),
        (2, "30 00003 00002", {}),
        (1, "26 01000 01001", {}),
        (2, "27 01000 01001", {}),
        (1, "38 01000 00100", {}),
        (1, "39 01001 00100", {1000: "|0"}),
        (2, "38 01000 00200", {}),
        (1, "49 0100~4 00000", {1000: "0100~4"}),
        (2, "25 01000 0100~4", {1000: "0100~9 0101~4 0100~9"}),
        (2, "90 01000 1100~4", {1000: "0100~4"}),
    ],
)
def test_an_endless_instruction_yields_to_either_limit(model, code, data):
    machine = prepared(code, data, model=model)
    assert (machine.run(limit=300).reason, machine.steps) == ("limit", 300)
    assert machine.instructions <= 1
    assert machine.run(limit=100_000, microseconds=10_000).reason == "limit"
    assert 300 < machine.steps < 10_000


def test_clearing_core():
    machine = prepared("", {7000: "|~5}"})
    machine.boot("310000300002")
    machine.run(limit=3)
    machine.press_reset()
    assert not any(machine.core)
    machine.boot("48")
    assert machine.run(limit=3).reason == "halt"


@pytest.mark.parametrize("code", ["34 00000 00701", "36 01000 00702", "38 01000 00702"])
def test_the_disk_stops_by_name(code):
    machine = ran(code, reason="no-feed")
    assert (machine.stop.device, "1311 disk" in machine.stop.message) == ("disk", True)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("36 01000 00400", "card punch cannot read"),
        ("39 01001 00500", "card reader cannot write"),
        ("38 01000 00300", "tape reader cannot write"),
        ("38 01000 04200", "no device 42"),
    ],
)
def test_a_wrong_device_waits_until_release(code, words):
    machine = ran(code, reason="no-feed")
    assert words in machine.run(limit=9).message
    machine.press_release()
    assert machine.run(limit=9).address == 512


def test_core_wraps_and_takes_only_digits():
    machine = build()
    machine.core.write(19999, digits("1~2"))
    assert machine.core.read(19999, 40002) == (b"\x01\x12" + bytes(19998)) * 2 + b"\x01\x12"
    for where, value in ((0, 0x20), (0, -1), (slice(0, 2), b"\x01")):
        with pytest.raises(ValueError, match=r"digit|range"):
            machine.core[where] = value
    with pytest.raises(ValueError, match="count"):
        machine.core.read(5, -1)


def test_a_log_keeps_at_least_half_its_limit():
    log, whole = Log(100, []), ""
    for number, piece in enumerate(["a" * 45, "b" * 45, *"cdefghijklmnop"] * 5, 1):
        log, whole = log.plus(piece), whole + piece
        kept = "".join(log.since())
        assert whole.endswith(kept)
        assert min(len(whole), 50) <= len(kept) <= 100
        assert (log.end, log.since(number - 1)) == (number, [piece])


def test_logs_that_part_ways_do_not_mix():
    start = Log(100, []).plus("a")
    one, other = start.plus("b"), start.plus("c")
    assert [log.since() for log in (start, one.plus("d"), other)] == [["a"], [*"abd"], [*"ac"]]
