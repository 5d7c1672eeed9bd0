"""Branches. Trigger 18 changes IR-1, and trigger 19 only takes time."""

from cards.code import GROUP_MARK, VALUE, is_mark
from simulator.cycles.hardware import Hardware, Steps
from simulator.cycles.moves import transmit_field
from simulator.isa import Op


def branch(m: Hardware, register: str = "OR-2") -> Steps:
    """B."""
    m.address(register)
    m.load("IR-1")
    if register == "IR-2":
        m.registers[register] = ""
    yield m.cycle(18, f"Make {m.mar:05} the address of the next instruction.")
    yield m.cycle(19, "The branch is finished.")


def branch_back(m: Hardware) -> Steps:
    """BB goes where the SAVE key said, or else returns from the last BT."""
    register, m.is_saving = "PR-1" if m.is_saving else "IR-2", False
    yield from branch(m, register)


def branch_on_indicator(m: Hardware, *, wanted: bool) -> Steps:
    """BI and BNI. The fetch has already tested the indicator."""
    if m.gates.branch == wanted:
        yield from branch(m)


def branch_on_digit(m: Hardware, code: int) -> Steps:
    """BD, BNF, BNR and BNG."""
    gates, digit = m.gates, m.read("OR-1")
    if code == Op.BD:
        is_taken = gates.digit = digit & VALUE != 0
    elif code == Op.BNF:
        gates.fm1, is_taken = m.is_flagged, not m.is_flagged
    else:
        gates.record_mark = is_mark(digit) if code == Op.BNR else digit & VALUE == GROUP_MARK
        is_taken = not gates.record_mark
    yield m.cycle(28, f"Read the digit to test: {m.found}.")
    yield m.cycle(29, f"Decide: {'branch' if is_taken else 'do not branch'}.")
    if is_taken:
        yield from branch(m)


def branch_and_transmit(m: Hardware) -> Steps:
    """BT puts the field at Q just below P, and goes to P."""
    m.address("IR-1")
    m.load("IR-2")
    yield m.cycle(15, f"Keep the return address, {m.mar:05}.")
    m.address("OR-2", -1)
    m.load("IR-1")
    yield m.cycle(16, f"Branch to {m.mar:05}.")
    yield from transmit_field(m)
