"""Multiply: the product of each pair of digits is looked up, and added into the product area."""

from cards.code import VALUE
from simulator.cycles.hardware import Hardware, Steps, characters, require_digits
from simulator.isa import MULTIPLY_TABLE, PRODUCT_END, PRODUCT_START


def clear_product_area(m: Hardware) -> Steps:
    """Trigger 32, ten times. It leaves PR-1 at 00099."""
    m.registers["PR-1"] = f"{PRODUCT_START:05}"
    for address in range(PRODUCT_START, PRODUCT_END, 2):
        m.address("PR-1", min(2, PRODUCT_END - address))
        m.store_pair(0, 0)
        yield m.cycle(32, f"Clear {address:05} and {address + 1:05}, in the product area.")


def multiply(m: Hardware) -> Steps:
    """M. Q is the multiplier, and P the multiplicand."""
    gates = m.gates
    m.begin_arithmetic()
    yield from clear_product_area(m)
    while not gates.fm1:
        m.multiplier, gates.fm2 = m.read("OR-1", -1) & VALUE, False
        if m.is_flagged and gates.first:
            m.is_plus = False
        elif m.is_flagged:
            gates.fm1 = True
        yield m.cycle(33, f"Read a digit of the multiplier: {m.found}.")
        yield from _add_one_product(m, is_new=True)
        while not gates.fm2:
            yield from _add_one_product(m, is_new=False)
        if gates.fm1:
            m.end_arithmetic()
        yield m.cycle(
            19, f"{'The product' if gates.fm1 else 'This digit of the multiplier'} is finished."
        )


def _add_one_product(m: Hardware, *, is_new: bool) -> Steps:
    """Triggers 34 to 41. `is_new` is for the first time with each digit of the multiplier."""
    gates = m.gates
    digit = m.read("OR-2" if is_new else "OR-3") & VALUE
    m.load("OR-3", -1)
    if m.is_flagged and gates.first:
        m.is_plus = not m.is_plus
    gates.fm2 = m.is_flagged and not is_new
    yield m.cycle(34, f"Read a digit of the multiplicand: {m.found}.")

    require_digits(digit, m.multiplier)
    half, column = divmod(m.multiplier, 5)
    m.look_up(MULTIPLY_TABLE + 100 * half + 10 * digit + 2 * column)
    m.dr = m.mbr[1] & VALUE, m.mbr[0] & VALUE  # The table has each product backward.
    gates.carry_in = gates.carry_out = False
    yield m.cycle(35, f"Look up {digit} \u00d7 {m.multiplier} at {m.mar:05}: {characters(*m.dr)}.")

    m.read("PR-1" if is_new else "PR-2", -1 if is_new else 0)
    m.load("PR-2")
    yield m.cycle(36, f"Read the product so far: {m.found}.")
    words, m.dr = m.look_up_sum(m.mdr & VALUE, m.dr[1]), (0, m.dr[0])
    m.note_digit(m.mdr)
    yield m.cycle(37, f"Add the units. {words}")
    words = m.put_sum("PR-2", -1, flag=gates.first and not m.is_plus)
    m.registers["PR-3"] = m.registers["PR-2"]
    yield m.cycle(38, f"{words}.")

    what = "tens"
    while what:
        m.read("PR-3")
        gates.first = gates.carry_out = False
        yield m.cycle(39, f"Read the next digit to the left: {m.found}.")
        words, m.dr = m.look_up_sum(m.mdr & VALUE, m.dr[1]), (0, 0)
        m.note_digit(m.mdr)
        yield m.cycle(40, f"Add the {what}. {words}")
        yield m.cycle(41, f"{m.put_sum('PR-3', -1, flag=gates.fm1 and gates.fm2)}.")
        what = "carry" if gates.carry_out else ""
