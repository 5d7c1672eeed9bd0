"""Floating fields as numbers in the debugger, and stepping over macros."""

from decimal import Decimal

import pytest

from ibm1620 import Debugger, Machine, UserError, assemble
from ibm1620.debug import reports

HARDWARE = """
START TFL ROOT,HALF
      FADD ROOT,HALF
      H
      DC 8,50000000
HALF  DC 2,0
ROOT  DS 10
N     DC 4,12
      DEND START
"""
MACROS = """
START FA X,HALF
SECOND FM X,X
LAST  H
X     DFC 1.5
HALF  DFC 0.5
      DEND START
"""


def debugger_for(source):
    program = assemble(source)
    machine = Machine(model=program.model)
    machine.load(program)
    return Debugger(machine, program)


def shown(debugger, place):
    return reports.field_line(debugger, debugger.names.field(place)).split("   ")[0]


def test_fields_that_floating_instructions_address_are_shown_as_numbers():
    debugger = debugger_for(HARDWARE)
    assert shown(debugger, "HALF") == "HALF = 0.5"
    assert shown(debugger, "ROOT") == "ROOT = 0000000000"
    debugger.step()
    lines = reports.operand_lines(debugger, debugger.address)
    assert [line.split("   ")[0] for line in lines] == ["P: ROOT = 0.5", "Q: HALF = 0.5"]
    debugger.step()
    assert debugger.get("ROOT") == 1


@pytest.mark.parametrize("value", [-0.125, "-1.25E-1", Decimal("-.125")])
def test_the_machine_computes_with_a_number_that_was_set(value):
    debugger = debugger_for(HARDWARE)
    debugger.set("HALF", value)
    debugger.resume()
    assert debugger.get("ROOT") == Decimal("-0.25")


def test_an_exponent_declared_on_its_own_is_still_a_whole_number():
    debugger = debugger_for(HARDWARE)
    debugger.set("HALF", 3)
    assert (debugger.get("HALF"), debugger.get("HALF", "float")) == (3, 500)


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [("ROOT", "two", "such as 2"), ("ROOT", "1E200", "too large"), ("N", "1.5", "set N float")],
)
def test_a_value_that_does_not_suit_is_refused(place, value, cause):
    with pytest.raises(UserError, match=cause):
        debugger_for(HARDWARE).set(place, value)


def test_next_steps_over_a_macro_and_where_shows_its_operands():
    debugger = debugger_for(MACROS)
    lines = reports.operand_lines(debugger, debugger.address)
    assert [line.split("   ")[0] for line in lines] == ["A: X = 1.5", "B: HALF = 0.5"]
    debugger.step_over()
    assert (debugger.address, debugger.get("X")) == (debugger.names.address("SECOND"), 2)
    debugger.set("X", 3)
    debugger.step_over()
    assert (debugger.address, debugger.get("X")) == (debugger.names.address("LAST"), 9)


def test_call_exit_with_no_monitor_says_how_to_run_it():
    debugger = debugger_for("START CALL EXIT\n DEND START\n")
    debugger.resume()
    assert reports.remedy_for_stop(debugger).action == "use-monitor"
