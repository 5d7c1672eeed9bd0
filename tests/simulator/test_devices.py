"""The typewriter, the card unit, paper tape and the printer."""

import re
from unittest import mock

import pytest

from cards import formats
from cards.carriage import read_carriage_tape
from cards.code import column_of
from cards.errors import OperatorError
from cards.tape_files import read_text_tape
from simulator.devices.transfer import Transfer
from tests.machines import build, holds, prepared, ran, state_of
from tests.support import corpus_file

BAR = "\u0305"
SPACE, RETURN, BACK, INDEX, TAB = (f"34 00000 0010{n} " for n in (1, 2, 3, 4, 8))
TYPE = "38 01000 00100 "
PRINT = "38 01000 00900 "
SKIP_CODES = [*(f"7{n}" for n in "1234567890"), "33", "34"]  # Now, to channels 1 to 12.
SKIP_CODES += [*(f"4{n}" for n in "1234567890"), "03", "04"]  # After the next line.


def finish(machine, reason="halt"):
    assert machine.run(limit=1000).reason == reason, machine.stop
    return machine


@pytest.mark.parametrize(
    ("model", "code", "data", "paper"),
    [
        (1, TYPE, {1000: "1~2@~@|3"}, f"12{BAR}@@{BAR}"),
        *((1, TYPE, {1000: f"1{end}2|"}, "1") for end in ("~|", "}", "~}", "B", "E")),
        (1, "39 01001 00100", {1000: "~41~50 20 00 03 71 5|"}, "A-- .1"),
        (1, "35 19990 00100", {19990: "0123|~56789"}, f"0123‡5{BAR}6789"),
        (2, "35 19996 00100", {19996: "~|}~}@"}, f"‡{BAR}≢≢{BAR}@"),
        (1, "38 19999 00100", {19999: "12|"}, "12"),
        (1, "35 19800 00100", {}, "\n".join(["0" * 80, "0" * 80, "0" * 40])),
        (1, TYPE + RETURN + TYPE, {1000: "~1" * 80 + "|"}, "\n".join([f"1{BAR}" * 80] * 2)),
        (1, TYPE + SPACE + TYPE + TAB + TAB + TYPE, {1000: "1|"}, "1 1".ljust(16) + "1"),
        (1, TAB * 11 + TYPE, {1000: "1|"}, " " * 80 + "\n1"),
        (2, BACK + TYPE + BACK + INDEX + TYPE, {1000: "12|"}, "12\b\n 12"),
        (1, TYPE + BACK + INDEX + TYPE, {1000: "12|"}, "1212"),
    ],
)
def test_typing(model, code, data, paper):
    machine = ran(code, data, model=model)
    assert (machine.paper, machine.indicators.on()) == (paper, [])


def test_a_dump_ends_with_its_module():
    assert ran("35 39998 00100", {39998: "123"}, memory=60000).paper == "12"


def test_the_tab_case_of_dx03():
    machine = prepared(TAB + TAB + TYPE, {1000: "0123456789|"})
    machine.typewriter.tabs = (45, 75)
    assert finish(machine).paper == " " * 74 + "012345\n6789"


@pytest.mark.parametrize(("model", "sign"), [(1, "Ж"), (2, "▮")])
def test_an_invalid_code_stops_only_when_the_write_is_over(model, sign):
    machine = prepared("39 01001 00100", {1000: "4101420|"}, model=model)
    machine.stop_on_io_check = True
    assert (finish(machine, "check").paper, machine.indicators.on()) == (f"A{sign}B", [7])


@pytest.mark.parametrize(
    ("op", "keys", "core", "paper"),
    [
        (36, [], "~9~9~9", ""),
        (36, ["1~2 @|}"], "~91~20@|}~9", f"12{BAR} @‡≢"),
        (36, ["1~", "2", f"3{BAR}`4‡"], "~91~2~3~4|~9", f"12{BAR}3{BAR}4{BAR}‡"),
        (36, ["1\n\t2"], "~912~9", "1\n" + " " * 8 + "2"),
        (36, ["12\b3"], "~913~9", "12\u03363"),
        (36, ["12\b"], "~912~9", "12\u0336"),
        (37, ["a~1|"], "~4~1~7~1~0~|~9", "A1‡"),
        (37, ["AB\bC"], "~4~1~4~3~9", "AB\u0336C"),
    ],
)
def test_keys(op, keys, core, paper):
    machine = ran(f"{op} 01001 00100", {1000: "~9" * 10}, "typewriter", model=2)
    for some in keys:
        machine.type(some)
        finish(machine, "typewriter")  # A pause in mid-read loses nothing.
    machine.press_release()
    holds(finish(machine), 1000, core)
    assert machine.paper == paper


@pytest.mark.parametrize(
    ("op", "key"), [(36, "-"), (36, "A"), (36, "\b"), *((37, key) for key in ']!"^é')]
)
def test_a_wrong_key_types_nothing(op, key):
    machine = ran(f"{op} 01001 00100", {}, "typewriter")
    with pytest.raises(OperatorError, match="key"):
        machine.type("1" + key)
    assert (machine.paper, machine.core[1001]) == ("", 0)


def test_a_flag_key_does_not_outlast_its_read():
    machine = ran("36 01000 00100 36 01000 00100", {}, "typewriter")
    machine.type("~")
    machine.press_release()
    finish(machine, "typewriter").type("1")
    holds(machine, 1000, "1")


def test_last_card():
    machine = prepared("36 01000 00500 " * 3)
    machine.add_cards(["1", "2"])
    assert [machine.run(limit=1) and machine.indicators[9] for _ in range(2)] == [False, True]
    machine.add_cards(["3", "4"])
    assert not finish(machine).indicators[9]


@pytest.mark.parametrize(("cards", "core", "lit"), [(["12"], "120", [9]), (None, "777", [])])
def test_an_empty_hopper_waits_for_cards_or_release(cards, core, lit):
    machine = ran("36 01000 00500", {1000: "777"}, "no-feed")
    assert "READER NO FEED" in finish(machine, "no-feed").stop.message
    machine.add_cards(cards) if cards else machine.press_release()
    holds(finish(machine), 1000, core)
    assert machine.indicators.on() == lit


@pytest.mark.parametrize(
    ("holes", "core", "lit"),
    [(0xA00, "70", [9]), (0x882, "5|", [9]), (0x406, "5}", [9]), (0x1C0, "00", [6, 9])],
)
def test_unusual_punchings(holes, core, lit):
    machine = prepared("37 01001 00500", {1000: "9999"})
    machine.add_cards([column_of(holes) + "A"])
    holds(finish(machine), 1000, core + "41")
    assert machine.indicators.on() == lit


@pytest.mark.parametrize(
    ("code", "data", "cards"),
    [
        ("38 01000 00400", {1000: "1~0~1|~|}~}@~@B~B"}, ['1]J|!}"  =$'.ljust(80, "0")]),
        ("39 01001 00400", {1000: "~41 50 20 0| 5} 71"}, ['A]-|"1'.ljust(80)]),
        ("35 19920 00400", {19920: "~0|"}, ["-|".ljust(80, "0")]),
        ("35 19919 00400", {19999: "12"}, ["0" * 80, "12".ljust(80, "0")]),
        ("38 01000 00400", {1079: "D"}, []),
        ("39 01001 00400", {1000: "01"}, []),
    ],
)
def test_punching_cards(code, data, cards):
    machine = ran(code, data)
    assert (machine.punch.take(), machine.indicators[7]) == (cards, not cards)
    assert machine.punch.stacker == []


@pytest.mark.parametrize(("device", "number"), [("punch", 4), ("tape_punch", 2), ("printer", 9)])
def test_a_device_that_is_not_ready_is_named_and_can_be_made_ready(device, number):
    machine = prepared(f"39 01001 00{number}00", {1000: "410|"})
    unit = getattr(machine, device)
    unit.ready = False
    assert unit.name in finish(machine, "no-feed").stop.message
    unit.ready = True
    finish(machine)
    assert "".join(unit.log.since()).strip() == {2: "\x61\x80", 4: "A|", 9: "A"}[number]


@pytest.mark.parametrize(
    ("code", "data", "frames", "lit"),
    [
        ("38 01000 00200", {1000: "0~0~1@~@~}"}, "20 40 51 1c 4c 80", []),
        ("35 19996 00200", {19996: "|~|}~}"}, "2a 4a 2f 4f 80", []),
        ("39 01001 00200", {1000: "41 50 26 00 0|"}, "61 40 3e 10 80", []),
        ("35 19998 00200", {19998: "B1"}, "01 80", [7]),
        ("39 01001 03200", {1000: "00 77 41 12 0|"}, "10 7f 51 1a 80", []),
    ],
)
def test_punching_tape(code, data, frames, lit):
    machine = ran(code, data, model=2)
    assert (machine.tape_punch.tape.hex(" "), machine.indicators.on()) == (frames, lit)


@pytest.mark.parametrize(
    ("code", "frames", "core", "lit"),
    [
        ("36 01000 00300", "7f 70 2a 7f 5d 7a 3e 80", "~0|~0~|E|~9", []),
        ("37 01001 00300", "5d 3e 80", "~5~0~2~6~0~|~9", []),
        ("36 01000 00300", "01 03 00 02 80", "1002|~9", [6]),
        ("37 01001 03300", "7f 51 1a 80", "~7~7~4~1~1~2~0~|~9", []),
        ("37 01001 03300", "03 80", "~0~0~0~|~9", [6]),
    ],
)
def test_reading_tape(code, frames, core, lit):
    machine = prepared(code, {1000: "~9" * 12}, model=2)
    machine.tape_reader.mount(bytes.fromhex(frames))
    holds(finish(machine), 1000, core)
    assert machine.indicators.on() == lit


def test_a_tape_runs_out_in_the_same_way_each_time_and_the_read_goes_on():
    machine, stops = prepared("36 01000 00300 49 00500 00000"), []
    for _ in range(2):
        machine.tape_reader.mount(read_text_tape("1\n23", "tape"))
        stops.append(finish(machine, "no-feed").stop)
    assert (stops[0], "out of tape" in stops[0].message) == (stops[1], True)
    holds(machine, 1000, "231|")


@pytest.mark.parametrize(
    ("code", "data", "paper"),
    [
        (PRINT, {1000: "1~0~1@~@2|"}, "1-J  2\n"),
        ("35 19992 00900", {19992: "~0|~|}~}@~@12"}, "-‡WGX@*12".ljust(120, "0") + "\n"),
        ("39 01001 00900", {1000: "41 22 50 0|"}, "A‡-\n"),
        (PRINT, {1000: "1" * 300}, "1" * 120 + "\n"),
        ("35 10000 00900", {}, "0" * 120 + "\n"),
        ("38 01000 00901" + PRINT, {1000: "1|"}, "1\r1\n"),
        ("34 00000 00953" + PRINT, {1000: "1|"}, "\n\n\n1\n"),
        ("34 00000 00962" + PRINT * 2, {1000: "1|"}, "1\n\n1\n"),
        ("34 00000 00941" + PRINT * 2, {1000: "1|"}, "1" + "\n" * 66 + "1\n"),
        (PRINT + "34 00000 00971" + PRINT, {1000: "1|"}, "1" + "\n" * 66 + "1\n"),
    ],
)
def test_printing(code, data, paper):
    machine = ran(code, data)
    assert (machine.printer.paper, machine.indicators[19]) == (paper, False)


def test_each_channel_of_the_carriage_tape():
    for number, code in enumerate(SKIP_CODES):
        channel, after = number % 12 + 1, number >= 12
        machine = prepared(f"34 00000 009{code}" + PRINT * after, {1000: "|"})
        machine.printer.carriage_tape = (0, *(1 << bit for bit in range(12)))
        assert finish(machine).printer.paper == "\n" * channel
        assert (machine.indicators[33], machine.indicators[34]) == (channel >= 9, channel == 12)


def test_channel_1_turns_off_channels_9_and_12():
    machine = prepared("34 00000 00971")
    machine.printer.carriage_tape = (1, 0x100, 0x800)
    assert not {33, 34} & set(finish(machine).indicators.on())


def test_with_the_standard_tape_every_skip_goes_to_the_top_of_the_form():
    for code in SKIP_CODES:
        machine = ran(PRINT + f"34 00000 009{code}" + PRINT * 2, {1000: "1|"})
        before, after = (2, 1) if code[0] in "40" else (1, 2)
        assert machine.printer.paper == ("1\n" * before).ljust(66 + before, "\n") + "1\n" * after
        assert not {7, 25, 33, 34} & set(machine.indicators.on())


@pytest.mark.parametrize("code", ["75", "45"])
def test_with_another_tape_a_skip_to_a_channel_without_a_hole_waits(code):
    machine = prepared(f"34 00000 009{code}")
    machine.printer.carriage_tape = (1, 0, 2)
    assert "no hole in channel 5" in finish(machine, "no-feed").stop.message


def test_a_bad_carriage_code_is_a_printer_check_and_moves_nothing():
    good = {*SKIP_CODES, "51", "52", "53", "21", "62", "63"}
    for code in [f"{number:02d}" for number in range(100)] + ["7|", "@1"]:
        machine = ran(f"34 00000 009{code}")
        assert machine.indicators[25] == machine.indicators[7] == (code not in good), code
        assert code in good or machine.printer.paper == ""


def test_a_bad_carriage_code_stops_at_io_check_and_keeps_the_pending_order():
    machine = prepared("34 00000 00963 34 00000 00954" + PRINT, {1000: "1|"})
    machine.stop_on_io_check = True
    assert "no carriage code 54" in finish(machine, "check").stop.message
    assert finish(machine).printer.paper == "1\n\n\n"


@pytest.mark.parametrize("length", [196, 197, 198])
def test_the_printer_takes_a_record_that_wraps_only_as_far_as_its_buffer(length):
    machine = prepared("38 19990 00900")
    machine.core.write(19990, b"\x01" * length + b"\x0a")
    machine.printer.width = 200
    assert finish(machine).printer.paper == "1" * min(length, 197) + "\n"


def endless_write(op, device):
    """A machine that writes core without end, and a function that counts the characters."""
    code = f"{op} 05555 00{1 if device == 'typewriter' else 2}00"
    machine = prepared(code, {1000: "|"} if op == 39 else {})  # A mark in a zone ends nothing.
    machine.core[:400] = bytes(400)
    machine.core[5000:] = b"\x07" * 15_000
    if device == "plotter":
        machine.plotter.connect()
    return machine, lambda: len(
        "".join(machine.devices.named(device).log.since()).replace("\n", "")
    )


@pytest.mark.parametrize("op", [38, 39])
@pytest.mark.parametrize("device", ["typewriter", "tape punch", "plotter"])
def test_a_write_without_a_mark_goes_by_steps_until_a_mark_is_stored(op, device):
    machine, written = endless_write(op, device)
    assert (machine.run(limit=3).reason, machine.steps, written()) == ("limit", 3, 240)
    snapshot = machine.snapshot()
    machine.run(limit=4)
    later = state_of(machine)
    machine.restore(snapshot)
    for _ in range(4):
        machine.run(limit=1)
    assert (state_of(machine), written()) == (later, 560)
    machine.core[5555 + 1000 * (2 if op == 39 else 1)] = 0x0A
    assert machine.run(limit=2).reason == "halt"
    assert written() == (1001 if device == "tape punch" else 1000)  # Tape has an end-of-line.


def test_a_write_without_a_mark_searches_core_once():
    machine, _ = endless_write(39, "typewriter")
    with mock.patch.object(
        Transfer, "record_length", autospec=True, side_effect=Transfer.record_length
    ) as search:
        machine.run(limit=300)
    assert (search.call_count, machine.steps) == (1, 300)


def test_the_printer_is_busy_for_its_cycle():
    machine = prepared(PRINT + "46 00512 03500", {1000: "|"})
    assert machine.run(limit=5000).reason == "halt"
    assert machine.microseconds == pytest.approx(400_000, abs=1000)


@pytest.mark.parametrize(
    ("code", "model_1", "model_2"),
    [
        (TYPE, 10 / 10, 10 / 15.5),
        ("38 01000 00200", 11 / 15, 11 / 15),
        ("36 02000 00300", 11 / 150, 11 / 150),
        ("36 02000 00500", 60 / 250, 60 / 500),
        ("38 01000 00400", 60 / 125, 60 / 250),
        (PRINT, 60 / 150, 60 / 240),
        ("34 00000 00953", 0.065, 0.065),
        (SPACE, 0.1, 0.056),
        (INDEX, 0.1, 0.124),
    ],
)
def test_seconds_for_each_operation_in_a_steady_stream(code, model_1, model_2):
    for model, seconds in ((1, model_1), (2, model_2)):
        machine = prepared(code * 3, {1000: "0123456789|"}, model=model)
        machine.add_cards([""] * 3)
        machine.tape_reader.mount((b"\x01" * 10 + b"\x80") * 3)
        machine.run(limit=2)
        before = machine.microseconds
        machine.run(limit=1)
        assert machine.microseconds - before == pytest.approx(seconds * 1e6, abs=200)


@pytest.mark.parametrize(
    ("code", "model_1", "model_2"),
    [("36 02000 00500", 3400, 1700), ("38 01000 00400", 3400, 1700), (PRINT, 8060, 2100)],
)
def test_an_idle_buffer_costs_only_its_transfer(code, model_1, model_2):
    for model, time, fetch in ((1, model_1, 160), (2, model_2, 60)):
        machine = prepared(code, model=model)
        machine.add_cards([""])
        machine.run(limit=1)
        assert machine.microseconds == fetch + time


def test_a_full_carriage_return_on_the_model_2():
    machine = prepared(TYPE + RETURN + "38 01080 00100", {1080: "|"}, model=2)
    machine.run(limit=1)
    before = machine.microseconds
    machine.run(limit=2)
    assert machine.microseconds - before == pytest.approx(800_000, abs=200)


def test_ibms_printer_diagnostic_prints_what_retro_1620_recorded():
    def file(name):
        return corpus_file("pkimpel/retro-1620", f"software/diagnostics/DT0043/DT0043-{name}")

    def parts(paper):
        """Its lines before, in and after the test of overprinting."""
        lines = re.sub(r" +$", "", paper.replace("\r", "\n"), flags=re.MULTILINE)
        # For a code that is no character retro-1620 prints a tilde, where we print nothing.
        lines = re.sub(r"\n +~$", "", lines.replace("‡", "|"), flags=re.MULTILINE)
        before, overprinted, after = re.split("SPACE SUPPRESSION|FORCE ERRORS", lines)
        return before, [line for line in overprinted.split("\n") if line], after.rstrip()

    machine = build(2, 40000)
    tape = read_carriage_tape(file("Carriage-Control.json").read_text(), "tape")
    machine.printer.carriage_tape = tape
    machine.supply(formats.read(file("1443-Printer-Test-Object.card").read_bytes(), "deck"))
    machine.press_load()
    for reason in ("halt", "typewriter"):
        assert machine.run(limit=10_000).reason == reason
    machine.type("}")
    machine.press_release()
    finish(machine)
    # It reads a card to an even address, to make digits of bad parity, which are not simulated.
    if machine.run(limit=2).reason == "check":
        machine.press_reset()
    assert machine.run(limit=2_000_000).reason == "halt"
    assert "TEST  COMPLETED" in machine.paper
    assert machine.paper.count("\u03054986 FORCE ER") == machine.paper.count(BAR) == 8
    paper = machine.printer.paper
    assert parts(paper) == parts(file("1443-Printer-Test-Output.txt").read_text())
    assert tape[paper.count("\n", 0, paper.index("FORCE ERRORS")) % len(tape)] == 2


def test_a_record_of_tape_that_goes_round_core_yields_to_the_limit():
    machine = prepared("36 01000 00300")
    machine.tape_reader.mount(b"\x01" * 100_000 + b"\x80")
    assert (machine.run(limit=1).reason, machine.unfinished) == ("limit", 500)
    machine.run(limit=1)
    assert (machine.unfinished, machine.core[1000], machine.instructions) == (None, 0x0A, 1)
