"""Moving digits and flags. Trigger 26 reads a digit, and trigger 27 stores it."""

from cards.code import FLAG, VALUE, is_mark
from simulator.cycles.hardware import Check, Hardware, Steps, characters


def _move_digit(m: Hardware, step: int, remark: str = "", mask: int = FLAG | VALUE) -> Steps:
    """Finish trigger 26, which has read a digit, and store that at P."""
    digit = m.mdr & mask
    yield m.cycle(26, f"Read a digit at Q: {m.found}.{remark}")
    m.read("OR-2", step)
    m.store(digit)
    m.gates.first = False
    yield m.cycle(27, f"Store {m.found}.")


def transmit_digit(m: Hardware) -> Steps:
    """TD."""
    m.read("OR-1")
    yield from _move_digit(m, 0)


def transmit_field(m: Hardware, *, keeps_sign: bool = True, is_first: bool = True) -> Steps:
    """TF, from right to left. Without `keeps_sign`, the first flag goes to the `sign` gate."""
    gates = m.gates
    gates.first = is_first
    while not gates.fm1:
        m.read("OR-1", -1)
        gates.fm1 = m.is_flagged and not gates.first
        if gates.first and not keeps_sign:
            gates.sign = m.is_flagged
            yield from _move_digit(m, -1, mask=VALUE)
        else:
            yield from _move_digit(m, -1, " The flag ends the field." * gates.fm1)


def transmit_record(m: Hardware) -> Steps:
    """TR, from left to right."""
    while not m.gates.record_mark:
        m.gates.record_mark = is_mark(m.read("OR-1", +1))
        yield from _move_digit(m, +1, " That ends the record." * m.gates.record_mark)


def change_flag(m: Hardware, *, flag: bool, register: str = "OR-2") -> Steps:
    """SF and CF."""
    m.read(register)
    yield m.cycle(28, f"Read the digit: {m.found}.")
    m.store(m.read(register) & VALUE | FLAG * flag)
    yield m.cycle(29, f"Store it {'with' if flag else 'without'} a flag.")


def move_flag(m: Hardware) -> Steps:
    """MF. The `fm1` gate carries the flag."""
    m.read("OR-1")
    m.gates.fm1 = m.is_flagged
    yield from change_flag(m, flag=False, register="OR-1")
    yield from change_flag(m, flag=m.gates.fm1)


def strip(m: Hardware) -> Steps:
    """TNS fills the field at Q with the digits of the characters at P."""
    gates = m.gates
    gates.first = True
    while not gates.fm1:
        m.read("OR-1")
        gates.fm1 = m.is_flagged and not gates.first
        yield m.cycle(26, f"Look for the end of Q: {m.found}.")
        digit = m.read("OR-2", -1)
        if m.mar % 2 == 0:
            raise Check("a character must be at an odd address")
        pair = characters(*m.mbr)
        gates.fm2 |= gates.first and (pair[0] in "15" or pair == "20")
        yield m.cycle(27, f"Read the character {pair} at {m.mar:05}.")
        m.read("OR-1", -1)
        m.store(digit | FLAG * (gates.fm1 or (gates.first and gates.fm2)))
        yield m.cycle(26, f"Store its digit: {m.found}.")
        m.read("OR-2", -1)
        gates.first = False
        yield m.cycle(27, "Pass its zone.")


def fill(m: Hardware) -> Steps:
    """TNF spreads the field at Q into characters at P."""
    gates = m.gates
    gates.first = True
    while not gates.fm1:
        digit = m.read("OR-1", -1)
        gates.fm1 = m.is_flagged and not gates.first
        yield m.cycle(26, f"Read a digit at Q: {m.found}.")
        m.read("OR-2", -1)
        m.store(digit & VALUE)
        gates.fm2 = gates.first and bool(digit & FLAG)
        yield m.cycle(27, f"Store it without its flag: {m.found}.")
        yield m.cycle(26, "Wait.")
        m.read("OR-2", -1)
        m.store(5 if gates.fm2 else 7)
        gates.fm2 = gates.first = False
        yield m.cycle(27, f"Store its zone: {m.found}.")
