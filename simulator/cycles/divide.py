"""Divide: subtract the divisor until it will not go, add it back once, and move one place right."""

from cards.code import FLAG, VALUE
from simulator.cycles.hardware import Hardware, Steps
from simulator.cycles.moves import transmit_field
from simulator.cycles.multiply import clear_product_area
from simulator.isa import Indicator


def load_dividend(m: Hardware) -> Steps:
    """LD. The dividend's sign goes to 00099, wherever its last digit is."""
    yield from clear_product_area(m)
    yield from transmit_field(m, keeps_sign=False)
    m.read("PR-1")
    m.load("OR-2")
    yield m.cycle(28, f"Read the last digit of the product area: {m.found}.")
    m.store(m.read("OR-2") | FLAG * m.gates.sign)
    yield m.cycle(29, f"Store it with the dividend's sign: {m.found}.")


def divide(m: Hardware) -> Steps:
    """D. The multiplier register counts the subtractions, which give a digit of the quotient."""
    gates = m.gates
    m.begin_arithmetic()
    gates.div1, gates.last = True, _is_last_place(m.registers["OR-2"])
    while True:
        yield from _one_pass(m)
        if gates.add:
            m.read("OR-2")
            m.store(m.multiplier | FLAG * (gates.div1 or (gates.last and not m.is_plus)))
            m.note_digit(m.multiplier)
            yield m.cycle(42, f"Store a digit of the quotient: {m.found}.")
            m.address("OR-3", +1)
            m.multiplier, gates.div1 = 0, False
            if gates.last:
                m.end_arithmetic()
                yield m.cycle(43, "The quotient is finished. The remainder is to its right.")
                return
            yield m.cycle(43, "Move one place right.")

        m.address("OR-3")
        m.load("OR-2")
        gates.last = _is_last_place(m.registers["OR-2"])
        gates.add = not (gates.add or gates.carry_out)
        why = "That was once too many, so add it back. " * gates.add
        yield m.cycle(44, f"{why}Go back to the dividend, at {m.mar:05}.")
        m.address("PR-1")
        m.load("OR-1")
        gates.fm1, gates.fm2, gates.first = False, False, True
        if m.multiplier == 10:
            m.set_indicator(Indicator.OVERFLOW, True)
            yield m.cycle(45, "The divisor has gone ten times, which is no digit: overflow.")
            return
        yield m.cycle(45, f"Go back to the divisor, at {m.mar:05}.")


def _is_last_place(address: str) -> bool:
    """The machine looks only at three digits of the address, for 0xx99."""
    return address[0] == "0" and address[3:] == "99"


def _one_pass(m: Hardware) -> Steps:
    """Triggers 11 to 14 subtract the divisor once, or add it back."""
    gates = m.gates
    while not gates.fm2:
        gates.carry_out = False
        if gates.fm1:
            gates.fm2 = True
            yield m.cycle(21, "The divisor has ended, so use one zero.")
        else:
            m.dr, gates.true = (0, m.read("OR-1", -1) & VALUE), gates.add
            gates.fm1 = m.is_flagged and not gates.first
            if m.is_flagged and gates.first and gates.add and gates.last:
                m.is_plus = not m.is_plus
            yield m.cycle(11, f"Read a digit of the divisor: {m.found}.")

        m.read("OR-2")
        gates.fm2 |= gates.add and gates.fm1
        if gates.first and not gates.add:
            gates.carry_in = True
            if m.is_flagged and gates.last:
                gates.sign, m.is_plus = True, False
        yield m.cycle(12, f"Read a digit of the dividend: {m.found}.")
        words, m.dr = m.look_up_sum(m.mdr & VALUE, m.dr[1]), (0, 0)
        yield m.cycle(13, words)
        is_remainder = gates.add and gates.last
        flag = is_remainder and (gates.fm2 or (gates.first and gates.sign))
        words, gates.first = f"{m.put_sum('OR-2', -1, flag=flag)}.", False
        if gates.fm2 and gates.carry_out and not gates.add:
            m.multiplier += 1
            words += f" The divisor went, which makes {m.multiplier}."
        yield m.cycle(14, words)
