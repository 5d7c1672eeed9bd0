"""Add, subtract and compare. Each column is a digit of Q, a digit of P, a look-up and a store."""

from cards.code import VALUE, is_mark
from simulator.cycles.hardware import Hardware, Steps
from simulator.isa import Indicator


def add(m: Hardware, *, subtract: bool = False, compare: bool = False) -> Steps:
    """A, S and C. A difference that comes out negative is then recomplemented."""
    gates = m.gates
    m.begin_arithmetic()
    gates.true = not subtract
    while not gates.fm2 or (gates.rec and not gates.recomp):
        yield from _next_of_q(m, compare)

        digit = m.read("OR-2") & VALUE
        words = f"Read a digit of P: {m.found}."
        if m.is_flagged and not gates.first:
            gates.fm2, words = True, f"{words} The flag ends P."
        elif m.is_flagged and not gates.recomp:
            gates.true, m.is_plus, words = not gates.true, False, f"{words} The flag is a minus."
        gates.carry_in |= gates.first and not gates.true
        gates.digit |= compare and digit != 0
        if gates.recomp:
            m.dr, digit = (0, digit), 0
        if gates.digit and gates.true and not gates.first:
            m.set_indicator(Indicator.EQUAL, False)
            yield m.cycle(12, f"{words} The signs differ and both are not zero, so that decides.")
            return
        yield m.cycle(12, words)

        words = m.look_up_sum(digit, 0 if is_mark(m.dr[1]) and not gates.recomp else m.dr[1])
        m.dr = (0, 0)
        m.note_digit(m.mdr)
        yield m.cycle(13, words + (_decide(m, compare) if gates.fm2 and not gates.recomp else ""))

        if compare:
            m.address("OR-2", -1)
            gates.carry_in, words = gates.carry_out, "A compare stores nothing"
        else:
            words = m.put_sum("OR-2", -1, flag=gates.fm2 or (gates.first and not m.is_plus))
        gates.first = False
        if gates.fm2 and gates.rec == gates.recomp:
            m.end_arithmetic()
        yield m.cycle(14, f"{words}.")


def _next_of_q(m: Hardware, compare: bool) -> Steps:
    """The first cycle of a column puts what is to be added in DR."""
    gates = m.gates
    gates.carry_out = False
    if gates.recomp:
        yield m.cycle(23, "Go on recomplementing.")
    elif gates.rec:
        m.address("OR-3")
        m.load("OR-2")
        gates.fm1 = gates.fm2 = False
        gates.recomp = gates.first = True
        yield m.cycle(21, f"Go back to {m.mar:05}, to recomplement.")
    elif gates.fm1:
        yield m.cycle(21, "Q has ended, so use zero.")
    else:
        m.dr = (0, m.read("OR-1", -1) & VALUE)
        words = f"Read a digit of Q: {m.found}."
        if m.is_flagged and gates.first:
            gates.true, words = not gates.true, f"{words} The flag is a minus."
        elif m.is_flagged:
            gates.fm1, words = True, f"{words} The flag ends Q."
        gates.digit |= compare and m.dr[1] != 0
        yield m.cycle(11, words)


def _decide(m: Hardware, compare: bool) -> str:
    """At the last digit of P, settle the overflow and the sign."""
    gates, words = m.gates, ""
    if not gates.fm1 or (gates.true and gates.carry_out and not compare):
        m.set_indicator(Indicator.OVERFLOW, True)
        words = f" {'The carry has no room' if gates.fm1 else 'Q is longer than P'}: overflow."
    if not (gates.true or gates.carry_out):
        m.is_plus, gates.rec = not m.is_plus, not compare
        words += " With no carry, Q was the larger, so the sign changes."
    return words
