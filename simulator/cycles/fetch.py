"""The I cycle, which reads an instruction into the registers."""

from collections.abc import Generator
from typing import Final

from cards.code import VALUE
from simulator.cycles.hardware import Check, Cycle, Hardware, Steps, characters
from simulator.isa import Indicator, Op, Operation, Use

_P, _Q = ("OR-2", "OR-3"), ("OR-1",)
_USES_SENSE = (Op.BI, Op.BNI, *range(Op.K, Op.WA + 1))
_DISK_CHECKS: Final = {36, 37, 38}
# The indicators that are on if any of some others is. A test leaves those as they are.
_ANY_OF: Final = {13: {11, 12}, 19: {6, 7, 16, 17, 25, *_DISK_CHECKS}, 39: _DISK_CHECKS}
_KEPT_BY_A_TEST = (1, 2, 3, 4, Indicator.HIGH, Indicator.EQUAL, Indicator.PRINTER_BUSY)


def fetch_op_code(m: Hardware) -> Steps:
    """Trigger 1."""
    if int(m.registers["IR-1"]) % 2:
        raise Check("an instruction must start at an even address")
    m.read("IR-1", +2)
    m.op = m.mbr[0] & VALUE, m.mbr[1] & VALUE
    m.registers |= dict.fromkeys((*_P, *_Q), "00000")
    yield m.cycle(1, f"Read the op code at {m.mar:05}: {characters(*m.op)}.")


def fetch_operands(m: Hardware, operation: Operation | None, has_indirect: bool) -> Steps:
    """Triggers 2 to 8. `operation` is None if this machine has no such op code."""
    code, p_use, q_use = (
        (operation.code, operation.p, operation.q) if operation else (0, Use.NONE, Use.NONE)
    )
    is_immediate = m.op[0] == 1
    q_registers = () if is_immediate else _Q

    m.read("IR-1", +2)
    yield m.cycle(2, f"Read the first two digits of P: {_take(m, _P, 0, *m.mbr)}.")
    m.read("IR-1", +2)
    yield m.cycle(3, f"Read the next two: {_take(m, _P, 2, *m.mbr)}.")
    m.read("IR-1", +1)
    m.gates.indirect = has_indirect and m.is_flagged and p_use is not Use.NONE
    yield m.cycle(4, f"Read the last: {_take(m, _P, 4, m.mdr)}. P is {m.registers['OR-2']}.")
    while m.gates.indirect:
        yield m.cycle(46, "A flag on its last digit makes P indirect.")
        yield from _read_address(m, _P)

    m.read("IR-1", +2)
    q = _take(m, q_registers, 0, m.mdr)
    yield m.cycle(5, f"Read the first digit of Q: {q}.")
    m.read("IR-1", +2)
    q += _take(m, q_registers, 1, *m.mbr)
    if code in _USES_SENSE:
        m.sense = m.dr
    yield m.cycle(6, f"Read the next two: {q[1:]}.")
    m.read("IR-1", +1)
    q += _take(m, q_registers, 3, *m.mbr)
    is_address = q_use not in (Use.NONE, Use.CODE, Use.IMMEDIATE)
    m.gates.indirect = has_indirect and m.is_flagged and is_address
    tested = _test_indicator(m) if code in (Op.BI, Op.BNI) else ""
    yield m.cycle(7, f"Read the last two: {q[3:]}. Q is {q}.{tested}")
    while m.gates.indirect:
        m.gates.indirect = yield from _read_address(m, _Q)
        yield m.cycle(46, f"That was an indirect address. Q is now {m.registers['OR-1']}.")

    if is_immediate:
        m.load("OR-1")
    if code in (Op.D, Op.DM):
        m.registers["PR-1"] = m.registers["OR-1"]
    what = operation.name if operation else "there is no such operation"
    yield m.cycle(8, f"Choose what to do: {what}.{' Q is itself the data.' * is_immediate}")


def _take(m: Hardware, registers: tuple[str, ...], place: int, *digits: int) -> str:
    """Pass one digit or two through DR, into a place in some registers."""
    tens, units = (0, *digits)[-2:]
    m.dr, text = (tens & VALUE, units & VALUE), characters(*digits)
    for name in registers:
        old = m.registers[name]
        m.registers[name] = old[:place] + text + old[place + len(text) :]
    return text


def _read_address(m: Hardware, registers: tuple[str, ...]) -> Generator[Cycle, None, bool]:
    """Triggers 47 to 49 replace an address by the one at it. Return whether that has a flag."""
    m.read(registers[0])
    m.load("PR-3", -2)
    is_odd, is_flagged = m.mar % 2, m.is_flagged
    low = _take(m, registers, 3, *m.mbr) if is_odd else _take(m, registers, 4, m.mdr)
    yield m.cycle(47, f"Read the low digits of the address that ends at {m.mar:05}: {low}.")
    m.read("PR-3", -2)
    yield m.cycle(48, f"Read its middle digits: {_take(m, registers, 2 - is_odd, *m.mbr)}.")
    m.read("PR-3")
    high = _take(m, registers, 0, m.mdr) if is_odd else _take(m, registers, 0, *m.mbr)
    if registers is _P:  # For Q, trigger 46 is still to come.
        m.gates.indirect = is_flagged
    yield m.cycle(49, f"Read its high digits: {high}. It is {m.registers[registers[0]]}.")
    return is_flagged


def _test_indicator(m: Hardware) -> str:
    number = int(text) if (text := characters(*m.sense)).isdigit() else 0
    m.gates.branch = not m.indicators.isdisjoint(_ANY_OF.get(number, {number}))
    if number not in _KEPT_BY_A_TEST:
        m.set_indicator(number, False)
    return f" Indicator {text} is {'on' if m.gates.branch else 'off'}."
