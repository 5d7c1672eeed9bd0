"""The debugger names the lines of the overlay that is in core."""

from assembler import assemble
from ibm1620.console.plan import Plan
from ibm1620.console.runner import Runner
from ibm1620.debug import reports
from tests.support import corpus_file

THREE = """\
A TFM 19000,111
 H
 TRA
 TCD A
 DORG A
B AM 19000,222
 H
 TRA
 TCD B
 DORG A
C SM 19000,3
 H
 DEND C
"""


def loaded(text):
    program = assemble(text, name="p.sps")
    runner = Runner(Plan(program, program=program))
    runner.debugger.run_loader()
    return runner


def lines_of_stops(debugger, count):
    lines = []
    for _ in range(count):
        stop = debugger.resume(100_000)
        if stop.address < 100:  # The loader halts before the last overlay.
            stop = debugger.resume(100_000)
        lines.append(debugger.statement_at(stop.address).line)
    return lines


def test_each_halt_names_its_own_line_forward_and_back():
    debugger = loaded(THREE).debugger
    start = debugger.machine.steps
    assert lines_of_stops(debugger, 3) == [2, 7, 12]
    assert debugger.names.name(402) == "C"
    debugger.step_back(debugger.machine.steps - start)
    assert "p.sps:1 |" in reports.stop_report(debugger)
    assert debugger.names.name(402) == "A"


def test_a_breakpoint_waits_for_its_overlay_even_after_a_reload():
    runner = loaded(THREE)
    assert "line 11, whose overlay is not in core" in runner.execute("break line 11")
    assert "*  00402   11" in runner.execute("list C")
    runner.debugger.reload(assemble("* NEW\n" + THREE, name="p.sps"))
    assert lines_of_stops(runner.debugger, 4) == [3, 8, 12, 13]


def test_overlays_have_their_own_breakpoints_at_one_address():
    debugger = loaded(THREE).debugger
    for place in "A", "B", "C":
        debugger.add_breakpoint(place)
    debugger.remove_breakpoint("line 11")
    assert lines_of_stops(debugger, 4) == [2, 6, 7, 12]


def test_until_waits_for_its_overlay():
    debugger = loaded(THREE.replace(" H\n", " NOP\n", 2)).debugger
    assert debugger.run_until("C", 100_000).address < 100  # The loader halts.
    debugger.run_until("C", 100_000)
    assert debugger.statement_at(debugger.address).line == 11


def test_every_instruction_of_ipl_v_is_named_from_the_overlay_in_core():
    path = corpus_file("pkimpel/retro-1620", "software/IPL-V/IPL-V-Interpreter.sps")
    debugger = loaded(path.read_text("latin-1")).debugger
    for segment in debugger.program.segments:
        for address, digit in segment.digits.items():
            debugger.machine.core[address] = digit
        own = [s for s in segment.statements if s.is_instruction and s.is_in_place]
        found = [debugger.statement_at(s.address) for s in own]
        assert [s.line for s in found if s not in segment.statements] == []
