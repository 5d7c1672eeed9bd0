"""Conditions, counts, places with pointers and subscripts, looking through core, and reload."""

import pytest

from cards.errors import UserError
from ibm1620 import Debugger, Machine, Operator, assemble
from ibm1620.console.plan import Plan
from ibm1620.console.run_files import RunFiles
from ibm1620.console.runner import Runner
from ibm1620.files.user_files import UserFiles
from tests.commandline import ibm1620

SOURCE = """\
START TFM N,0,8
LOOP  AM N,1,10
      BTM OUTER,*+12
BACK  CM N,9,8
      BL LOOP
DONE  H
      DS 6
OUTER BTM INNER,0
MID   NOP
      B OUTER-1,,6
      DS 6
INNER NOP
      BB
N     DC 4,0
I     DC 2,2
TWO   DS ,2
ROW   DC 3,11
      DC 3,22
      DC 3,-33
NAME  DAC 3,ANN
TABLE DSB 4,3
PTR   DSA I,N
      DSA ROW
      DEND START
"""


def debugger_for(source=SOURCE, model=1, interval=7):
    machine, program = Machine(model), assemble(source)
    machine.load(program)
    return Debugger(machine, program, interval=interval)


def runner_for(name=""):
    program = assemble(SOURCE)
    return Runner(Plan(program, name, program=program))


@pytest.mark.parametrize(
    ("condition", "after", "stops"),
    [
        ("N > 5", 0, [6, 7, 8]),
        (None, 3, [3, 4, 5, 6, 7, 8]),
        ("n>=2 and N != 4", 3, [6, 7, 8]),
        ('N = 1 || N == TWO && NAME == "ANN"', 0, [1, 2]),
        ("ROW(3) < -32.5 and N < *PTR", 0, [0, 1]),
    ],
)
def test_a_breakpoint_stops_at_the_same_arrivals_in_both_directions(condition, after, stops):
    debugger = debugger_for()
    debugger.add_breakpoint("LOOP", condition, after)
    for _ in range(2):
        forward, backward = [], []
        while debugger.resume().reason == "breakpoint":
            forward.append(debugger.get("N"))
        while debugger.run_back():
            backward.append(debugger.get("N"))
        assert forward == backward[::-1] == stops
        debugger.step_back(1000)


def test_stepping_over_a_breakpoint_counts_as_an_arrival():
    debugger = debugger_for()
    debugger.add_breakpoint("LOOP", after=2)
    debugger.step()
    debugger.step()
    debugger.resume()
    assert debugger.get("N") == 2


def test_a_false_condition_gives_the_host_its_turn_and_spares_the_history():
    debugger = debugger_for("LOOP B LOOP\nN DC 2,0\n DEND LOOP", interval=10_000)
    debugger.add_breakpoint("LOOP", "N > 0")
    debugger.set_run_target()
    assert debugger.advance(microseconds=10**9).reason == "limit"
    assert debugger.running
    assert debugger.machine.steps <= 1000
    debugger.advance(3000)
    assert debugger.step_back(debugger.machine.steps)


def test_finish_leaves_one_call_at_a_time():
    debugger = debugger_for()
    debugger.run_until("INNER")
    assert debugger.finish().address == debugger.symbols()["MID"]
    assert debugger.finish().address == debugger.symbols()["BACK"]
    with pytest.raises(UserError, match="not in a subroutine"):
        debugger.finish()


def test_pointers_subscripts_and_sums():
    debugger = debugger_for()
    places = "*PTR", "-PTR", "ROW(1)", "ROW(I)", "row(i + 1)", "ROW(TWO)", "ROW(*PTR)", "N+TWO"
    assert [debugger.get(place) for place in places] == [2, 2, 11, 22, -33, 22, 22, 2]
    assert debugger.get("*PTR(3)") == 11
    debugger.set("TABLE(3)", 1234)
    assert debugger.get("TABLE+8") == 1234
    for place in "ROW(4)", "ROW(0)", "TABLE(4)", "LOOP(1)", "ROW(", "*", "N)", "$X1", "ROW(Z)":
        with pytest.raises(UserError):
            debugger.get(place)


def test_index_registers_are_those_that_the_machine_uses():
    debugger = debugger_for(SOURCE.replace("TFM N,0,8", "BSBB *+12\n BLXM *+12,3(2)"), model=2)
    debugger.step(2)
    assert [debugger.get(place) for place in ("$X2", "$B2", "ROW($X2)")] == [3, 3, 22]


def test_find_dump_and_symbols():
    debugger = debugger_for()
    at = debugger.symbols()
    assert debugger.find("ann", "text") == [at["NAME"]]
    assert debugger.find("011022") == debugger.find("~011~022") == [at["ROW"] - 2]
    assert debugger.find("0~11022") == []
    assert debugger.dump("ROW", 9) == f"       _  _  _ _\n{at['ROW'] - 2:05d}  011022033"
    assert [*debugger.symbols("er")] == ["INNER", "OUTER"]
    assert [*debugger.symbols("T*")] == ["TABLE", "TWO"]


def test_displays_follow_every_stop_and_a_condition_that_fails_says_why():
    runner = runner_for()
    assert "has no value: ROW has elements 1 to 3, not 0" in runner.execute("display ROW(N)")
    runner.debugger.run_until("BACK")
    assert "ROW(N) = 11" in runner.execute("back")
    runner.execute("undisplay row(n)")
    assert "ROW(N)" not in runner.execute("back")
    assert runner.commands.complete("break LOOP if ROW(TW") == ["ROW(TWO"]
    for line in "reload", "break LOOP if", "break LOOP if Z > 1", "break LOOP after x", "display Z":
        with pytest.raises(UserError):
            runner.execute(line)


def test_the_prompt_and_the_trace(tmp_path):
    (source := tmp_path / "a.sps").write_text(SOURCE)
    lines = "display N\nbreak BACK if ROW(N) == 0\nc\nreload\nc\n"
    result = ibm1620("debug", source, "--trace", tmp_path / "t", "--trace-values", input=lines)
    assert result.stderr.count("tested: ROW has elements 1 to 3, not 4") >= 2
    assert "N = 4 " in result.stderr
    assert "N = 0 -> 1\n" in (tmp_path / "t").read_text()


def test_reload_keeps_what_was_set_and_returns_the_cards():
    old = "START RNCD AREA\nAGAIN RNCD AREA\n NOP\n H\nAREA DSS 80\nOLD DS 2\n DEND START"
    machine, program = Machine(), assemble(old)
    machine.load(program)
    operator = Operator(machine, program)
    debugger = operator.debugger
    operator.cards(["1"])
    debugger.resume()
    operator.cards(["2"])
    operator.run()
    debugger.add_breakpoint("AGAIN", after=1)
    debugger.add_breakpoint("line 4")
    debugger.add_watch("OLD")
    debugger.add_display("AREA")
    for _ in range(2):
        new = assemble(old.replace("START RNCD", "START NOP\n RNCD").replace("OLD DS 2\n", ""))
        dropped = debugger.reload(new)
        assert [card.strip() for card in machine.reader.hopper] == ["1", "2"]
        assert debugger.breakpoints == [new.entry + 24, new.entry + 48]
        assert (machine.steps, len(debugger.displays), debugger.watches) == (0, 1, [])
        assert debugger.resume().address == new.entry + 48
    assert dropped == []


def test_reload_of_a_source_with_errors_loses_nothing(tmp_path):
    (source := tmp_path / "a.sps").write_text(SOURCE.replace("BL LOOP", "BL NOWHER"))
    RunFiles(runner := runner_for(str(source)), UserFiles())
    runner.debugger.step(5)
    before = runner.machine.snapshot()
    with pytest.raises(UserError, match="NOWHER"):
        runner.execute("reload")
    assert runner.machine.snapshot() == before
    assert runner.debugger.step_back(5)
