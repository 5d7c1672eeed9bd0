"""The debugger, through its Python interface and its commands."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ibm1620
from cards.errors import UserError
from ibm1620.console.commands import Commands
from ibm1620.console.plan import Plan
from ibm1620.console.run_files import RunFiles
from ibm1620.console.runner import Runner
from ibm1620.debug import history
from ibm1620.debug.reports import stop_report
from ibm1620.files.user_files import UserFiles
from tests import commandline
from tests.sources import BUSY, HELLO, SPIN, saved


def operator_of(source, interval=10_000):
    program, machine = ibm1620.assemble(source, name="p.sps"), ibm1620.Machine()
    machine.load(program)
    return ibm1620.Operator(machine, program, interval=interval)


@pytest.fixture
def spin():
    return operator_of(SPIN).debugger


@pytest.mark.parametrize("place", ["COPY", "copy", "line 8", ":7", "p.sps:8", 480, "BACK-12"])
def test_a_breakpoint_stops_before_its_instruction_each_time(spin, place):
    spin.add_breakpoint(place)
    for round in 1, 2, 3:
        assert (spin.resume(100).reason, spin.machine.ic) == ("breakpoint", 480)
        assert (spin.get("N"), spin.get("LAST")) == (round, round - 1)
    spin.remove_breakpoint("COPY")
    assert spin.resume(100).reason == "limit"


def test_a_watch_stops_after_a_store(spin):
    spin.add_watch("LAST")
    assert spin.resume(100).watched is not None
    assert (spin.machine.ic, spin.get("LAST")) == (spin.program.symbols["BACK"], 1)


def test_step_enters_a_subroutine_and_step_over_does_not(spin):
    spin.step(2)
    assert spin.machine.ic == spin.program.symbols["COPY"]
    spin.step_back()
    spin.step_over(100)
    assert (spin.machine.ic, spin.machine.instructions, spin.breakpoints) == (426, 4, [])


def test_running_back_to_breakpoints_and_writes_far_behind(spin):
    spin.step(60_001)
    assert spin.run_back_to_write("LAST") and spin.machine.ic == 480
    assert (spin.get("N"), spin.get("LAST")) == (10_000, 9_999)
    assert not spin.run_back_to_write("TEXT") and spin.get("N") == 10_000
    assert not spin.run_back()
    spin.add_breakpoint("COPY")
    assert spin.run_back() and spin.get("N") == 9_999
    assert not spin.step_back(10**9) and spin.machine.instructions == 0


COUNTS = {
    "step": lambda d, n: d.step(n),
    "step_back": lambda d, n: d.step_back(n),
    "run_loader": lambda d, n: d.run_loader(n),
    "set_run_target": lambda d, n: d.set_run_target(steps=n),
    "branches": lambda d, n: d.branches(n),
    "interval": lambda d, n: ibm1620.Debugger(d.machine, interval=n).step(3),
    "length of get": lambda d, n: d.get("N", length=n),
    "length of add_watch": lambda d, n: d.add_watch("N", n),
}
LIMITS = {
    "resume": lambda d, n: d.resume(n),
    "step_over": lambda d, n: d.step_over(n),
    "advance": lambda d, n: d.advance(n),
    "microseconds": lambda d, n: d.advance(microseconds=n),
}
PLACES = {
    "add_breakpoint": lambda d, n: d.add_breakpoint(n),
    "remove_breakpoint": lambda d, n: (d.add_breakpoint(480), d.remove_breakpoint(n)),
    "add_watch": lambda d, n: d.add_watch(n),
    "remove_watch": lambda d, n: (d.add_watch(480), d.remove_watch(n)),
    "get": lambda d, n: d.get(n),
    "set": lambda d, n: d.set(n, "H"),
    "run_back_to_write": lambda d, n: d.run_back_to_write(n),
}
NUMBERS = {
    **COUNTS,
    **LIMITS,
    **PLACES,
    "value of set": lambda d, n: d.set("N", n),
    "breakpoints": lambda d, n: setattr(d.machine.watch, "breakpoints", [n]),
    "watchpoints": lambda d, n: setattr(d.machine.watch, "watchpoints", [n]),
}


@pytest.mark.parametrize("call", NUMBERS)
def test_a_number_that_is_not_whole_is_refused_and_nothing_runs(spin, call):
    spin.step(7)
    before = spin.machine.snapshot()
    for wrong in 2.5, True, math.nan:
        with pytest.raises(UserError, match=f"must be a whole number.*, not {wrong}$"):
            NUMBERS[call](spin, wrong)
    assert spin.machine.snapshot() == before and not spin.running


@pytest.mark.parametrize("call", [*COUNTS, *PLACES])
def test_a_negative_or_infinite_count_or_place_is_refused(spin, call):
    for wrong in -3, math.inf:
        with pytest.raises(UserError, match=f"must be a whole number.*, not {wrong}$"):
            NUMBERS[call](spin, wrong)
    assert spin.machine.steps == 0


@pytest.mark.parametrize("call", ["interval", "length of get", "length of add_watch"])
def test_an_interval_or_a_length_cannot_be_zero(spin, call):
    with pytest.raises(UserError, match=r"(of 1 or more|from 1 to 10,000), not 0"):
        NUMBERS[call](spin, 0)


@pytest.mark.parametrize("call", NUMBERS)
def test_a_whole_float_does_what_its_int_does(call):
    def outcome(number):
        debugger = operator_of(SPIN).debugger
        debugger.step(600)
        result = NUMBERS[call](debugger, number)
        return repr(result), state(debugger.machine), debugger.breakpoints, debugger.watches

    assert outcome(4.8e2) == outcome(480)


@pytest.mark.parametrize("call", LIMITS)
def test_a_negative_limit_runs_nothing_and_an_infinite_one_is_no_limit(spin, call):
    spin.add_breakpoint("BACK")
    spin.step()
    spin.set_run_target()
    assert (LIMITS[call](spin, -3).reason, spin.machine.steps) == ("limit", 1)
    assert LIMITS[call](spin, math.inf).reason == "breakpoint"


def test_the_operator_checks_its_limit():
    operator = operator_of(SPIN)
    operator.start()
    with pytest.raises(UserError, match="a limit of steps must be a whole number"):
        operator.run(2.5)
    assert (operator.run(1e3).reason, operator.machine.steps) == ("limit", 1000)


def check_report(source, tables=True, **build):
    program, machine = ibm1620.assemble(source), ibm1620.Machine(**build)
    machine.load(program)
    if not tables:
        machine.core[100:400] = bytes(300)
    debugger = ibm1620.Debugger(machine, program)
    assert debugger.resume(100_000).reason == "check"
    return stop_report(debugger)


@pytest.mark.parametrize(("memory", "hinted"), [(20_000, True), (40_000, True), (60_000, False)])
def test_an_address_beyond_core_suggests_more_memory_if_there_can_be_more(memory, hinted):
    report = check_report("GO TD 70000,GO\n DEND GO", memory=memory)
    assert ("give it more memory" in report) == hinted


@pytest.mark.parametrize("tables", [True, False])
def test_a_check_in_arithmetic_says_whether_the_tables_are_missing(tables):
    report = check_report("GO A N+1,N\nN DC 2,1\n DC 1,@\n DEND GO", tables)
    assert ("tables at 00100-00399 are missing" in report) == (not tables)


def test_a_check_with_another_cause_gets_neither_hint():
    report = check_report("GO BB\n DEND GO", tables=False)
    assert "memory" not in report and "tables" not in report


def state(machine):
    outputs = machine.paper, machine.punch.stacker, machine.reader.hopper
    return bytes(machine.core), machine.ic, machine.indicators.on(), machine.microseconds, outputs


@given(st.lists(st.integers(-40, 40), min_size=5, max_size=25), st.sampled_from([3, 16, 10_000]))
def test_going_back_finds_the_machine_as_it_was_across_typing_cards_and_halts(moves, interval):
    operator = operator_of(BUSY, interval)
    machine, debugger = operator.machine, operator.debugger
    past = {}
    for number, move in enumerate(moves):
        for _ in range(move):
            if machine.stop.reason == "typewriter":
                operator.type(f"{number:02d}")
            elif machine.stop.reason == "no-feed":
                operator.cards([f"{move:02d}", "11"])
            operator.switch(2, machine.steps % 5 == 0)
            past[machine.steps] = state(machine)
            debugger.step()
        if move < 0 and machine.steps + move in past:
            assert debugger.step_back(-move)
            assert state(machine) == past[machine.steps]


def test_the_last_write_may_be_typing_or_a_card():
    operator = operator_of(BUSY)
    debugger, symbols = operator.debugger, operator.debugger.program.symbols
    operator.cards(["42"])
    debugger.resume(1000)
    operator.type("05")
    assert operator.run(1000).reason == "halt" and debugger.get("SUM") == 77
    assert debugger.run_back_to_write("CARD+5") and operator.machine.ic == symbols["READ"] + 12
    assert debugger.run_back_to_write("CARD") and operator.machine.ic == symbols["READ"]
    assert len(operator.machine.reader.hopper) == 1
    debugger.step_back()
    assert debugger.run_back_to_write("N") and operator.machine.ic == symbols["START"]
    assert operator.machine.paper == ""


def test_history_is_bounded_and_still_reaches_the_start(monkeypatch):
    monkeypatch.setattr(history, "MOMENTS_KEPT", 40)
    debugger = operator_of(SPIN, interval=5).debugger
    debugger.step(6000)
    assert len(debugger._history._moments) <= 40
    assert debugger.step_back(5994) and debugger.get("N") == 1


def test_a_step_back_after_days_of_typing_runs_little_of_it_again(monkeypatch):
    debugger = operator_of("GO DNTY 0\n B GO\n DEND GO").debugger
    while debugger.machine.steps < 200:
        debugger.advance(4)
    limits, run = [], debugger.machine.run
    monkeypatch.setattr(debugger.machine, "run", lambda limit: limits.append(limit) or run(limit))
    assert debugger.step_back() and limits == [3]


def test_the_profile_adds_up_to_the_clock_and_ignores_reruns(spin):
    spin.profiling = True
    spin.step(600)
    clock = spin.machine.microseconds
    spin.run_back_to_write("N")
    costs = spin.profile()
    assert sum(cost.microseconds for cost in costs) == clock
    assert (costs[0].statement.line, costs[0].instructions) == (1, 100)


def test_recent_branches_are_known_even_if_nothing_was_watching(spin):
    spin.step(30_003)
    assert spin.branches(3) == [(492, 426), (438, 402), (414, 480)]
    spin.step_back(2)
    assert spin.branches(1) == [(438, 402)]


@pytest.mark.parametrize(
    ("lines", "reply"),
    [
        (["show N"], "N = 0   (~000000000 at 00504-00512)"),
        (["set N -42", "p n"], "N = -42   (~00000004~2 at 00504-00512)"),
        (["show TEXT"], 'TEXT = "DONE|"   (00522-00531)'),
        (['set TEXT "hi"', "show TEXT as digits"], "TEXT = ~484955450|   (00522-00531)"),
        (["show 523 text 2"], '523 = "DO"   (00522-00525)'),
        (["set 1000 digits ~12~3", "show 1002"], "1002 = -123   (~12~3 at 01000-01002)"),
        (["show START+6 number 5"], "START+6 = 512   (00512 at 00404-00408)"),
        (["set BACK B DONE"], "B DONE   (changed since it was assembled)\np.sps:9 | BACK  BB"),
        (["jump COPY", "where"], "Q: N = 0"),
        (["b COPY", "watch N", "break"], "TF LAST,N\nWatching N"),
        (["b COPY", "watch N", "delete", "break"], "no breakpoints"),
        (["b line 2", "list"], " > 00402    1 | START AM N,1,10\n*  00414    2"),
        (["help back"], "undo one instruction"),
        (["switch 3 on", "overflow stop", "status"], "3:on 4:off; overflow stop"),
    ],
)
def test_commands(lines, reply):
    commands = Commands(operator_of(SPIN))
    assert reply in [commands.execute(line) for line in lines][-1]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("show LSAT", "did you mean LAST?"),
        ("break 403", "odd"),
        ("break 20000", "not an address"),
        ("break line 99", "no instruction at line 99"),
        ("set N 1234567890", "does not fit in the 9 digits"),
        ('set TEXT "TOO LONG"', "has 10 digits"),
        ("set BACK JMP 0", "JMP"),
        ("show N as colour", "not as colour"),
        ("delete START", "no breakpoint"),
        ("step many", "expected a number"),
    ],
)
def test_wrong_commands(line, complaint):
    with pytest.raises(ValueError, match=complaint):
        Commands(operator_of(SPIN)).execute(line)


def test_completion():
    RunFiles(runner := Runner(Plan(program=operator_of(SPIN).debugger.program)), UserFiles())
    complete = runner.commands.complete
    assert complete("br") == ["break", "branches"]
    assert (complete("b co"), complete("show N t")) == (["COPY"], ["text"])
    assert (complete("switch 1 of"), complete("cards " + saved("deck", "")[:2])) == (
        ["off"],
        ["deck"],
    )


ARGUMENTS = 'N TEXT START BACK+1 line :3 0 19999 7 -1 as text digits number instruction on " ~| ² B'
WORDS = st.sampled_from([*Commands(operator_of(SPIN)).table, *ARGUMENTS.split(), "9" * 30])


@given(st.lists(st.lists(WORDS | st.text(max_size=4), max_size=4).map(" ".join), max_size=30))
def test_any_commands_give_a_reply_or_a_plain_refusal(lines):
    operator = operator_of(SPIN)
    commands = Commands(operator)
    for line in lines:
        commands.complete(line)
        try:
            assert isinstance(commands.execute(line), str)
        except ValueError as refusal:
            assert isinstance(refusal, UserError) and str(refusal)
        assert operator.run(50).address in range(20_000)


@pytest.mark.parametrize("name", ["hello.sps", "hello.txt", "hello.pt"])
def test_debug_stops_at_the_entry(name):
    commandline.ibm1620("asm", saved("hello.sps", HELLO), "-o", name)
    result = commandline.ibm1620("debug", name, input="step\n")
    assert result.stderr.startswith("00402  39 00427 00100") and result.stdout == "HELLO"


def test_a_card_punched_again_after_going_back_is_not_written_twice():
    script = "c\n05\nback 4\nc\nlast-write I\nset CARD 99\nc\n"
    commandline.ibm1620(
        "debug", saved("p.sps", BUSY), saved("in", "42"), "--punch", "out", input=script
    )
    assert [card[:2] for card in ibm1620.read_deck("out")] == ["M2", "99"]


def test_going_back_in_a_thinned_past_does_not_stop_at_every_store(monkeypatch):
    program = ibm1620.assemble("GO AM N,1\n CM N,9000\n BL GO\nIDLE B IDLE\nN DC 5,0\n DEND GO")
    machine = ibm1620.Machine()
    machine.load(program)
    debugger = ibm1620.Debugger(machine, program, interval=10)
    debugger.step(60_000)
    runs, run = [], machine.run
    monkeypatch.setattr(machine, "run", lambda *how: runs.append(machine.steps) or run(*how))
    assert debugger.run_back_to_write("N")
    assert (machine.steps, debugger.get("N")) == (3 * 8999, 8999)
    assert len(runs) < 3000
    assert debugger.step_back()
    assert machine.steps - runs[-1] < 50
