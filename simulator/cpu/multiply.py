"""Multiply. Both models look each pair of digits up in core, and add it into the product area."""

from typing import Final

from cards.code import FLAG, VALUE
from simulator.cpu.adder import add_digits
from simulator.cpu.c_types import DESTROYED, EMPTY, MULTIPLYING, NOT_MOVING, Digits, Number
from simulator.cpu.numbers import (
    NATIVE_DIGITS,
    is_zero,
    native_value,
    read_number,
    store_native,
    store_number,
)
from simulator.cpu.packed_digits import WORD, plain_length, tables_are_standard
from simulator.cpu.state import (
    Cpu,
    below,
    check_end,
    is_flagged,
    offset,
    operand_digit,
    put,
    put_flag,
    set_result,
    spend,
    wrote,
)
from simulator.isa import MULTIPLY_TABLE, PRODUCT_END, PRODUCT_START

MOST_PRODUCTS: Final = 250_000  # Of two digits, in one step: fields of 500 digits each.


def clear_product_area(cpu: Cpu) -> None:
    core: Digits = cpu.core
    for address in range(PRODUCT_START, PRODUCT_END + 1):
        core[address] = 0
    wrote(cpu, PRODUCT_END, PRODUCT_END + 1 - PRODUCT_START)


def multiply(cpu: Cpu, p: int, q: int) -> None:
    """M 23, MM 13: put P times Q in the product area, with its units at 00099."""
    clear_product_area(cpu)
    if cpu.saved != EMPTY:
        cpu.saved = DESTROYED
    spend(cpu, 560, 160)
    if not multiply_as_numbers(cpu, p, q):
        cpu.p, cpu.q, cpu.done, cpu.moving = p, q, 0, MULTIPLYING
        cpu.held = FLAG if is_flagged(cpu, p) != is_flagged(cpu, q) else 0
        multiply_by_digits(cpu)


def multiply_by_digits(cpu: Cpu) -> None:
    """Go on with a multiply. Fields that have lost their flags can make one that takes days on a
    1620, so after a stretch it returns, still multiplying, and the run loop comes back to it."""
    work = 0
    while work < MOST_PRODUCTS:
        multiplier = operand_digit(cpu, cpu.q)
        check_end(cpu, cpu.done + 1)
        ended = is_flagged(cpu, cpu.q) and cpu.done > 0
        length = add_multiple(cpu, cpu.p, multiplier, offset(cpu, PRODUCT_END, -cpu.done))
        spend_on_digits(cpu, length, 1, multiplier == 0)
        cpu.q, cpu.done, work = below(cpu, cpu.q), cpu.done + 1, work + length
        if ended:
            cpu.moving = NOT_MOVING
            finish_product(cpu, length + cpu.done, cpu.held != 0)
            return


def add_multiple(cpu: Cpu, p: int, multiplier: int, place: int) -> int:
    """Add the field at P, times one digit, into the digits ending at `place`. Return its length."""
    row = MULTIPLY_TABLE + 100 * (multiplier // 5) + 2 * (multiplier % 5)
    length, ended = 0, False
    while not ended:
        entry = row + 10 * operand_digit(cpu, p)
        length += 1
        check_end(cpu, length)
        ended = is_flagged(cpu, p) and length > 1
        units, tens = operand_digit(cpu, entry), operand_digit(cpu, entry + 1)
        carry = accumulate(cpu, place, units, False)
        p, place = below(cpu, p), below(cpu, place)
        carry = accumulate(cpu, place, tens, carry)
        reached, distance = place, 0
        while carry:
            reached, distance = below(cpu, reached), distance + 1
            check_end(cpu, distance)
            carry = accumulate(cpu, reached, 0, True)
    return length


def accumulate(cpu: Cpu, address: int, value: int, carry: bool) -> bool:
    """Add one digit into core, dropping any flag there. Return the carry out."""
    total = add_digits(cpu, operand_digit(cpu, address), value, carry)
    put(cpu, address, total & VALUE)
    return total & FLAG != 0


def finish_product(cpu: Cpu, length: int, negative: bool) -> None:
    address, zero = PRODUCT_END, True
    for _ in range(length):
        zero = zero and cpu.core[address] & VALUE == 0
        address = below(cpu, address)
    put_flag(cpu, offset(cpu, PRODUCT_END, 1 - length), True)
    put_flag(cpu, PRODUCT_END, negative)
    set_result(cpu, zero, negative)


def spend_on_digits(cpu: Cpu, p_length: int, q_length: int, zeros: int) -> None:
    """The time for `q_length` digits of a multiplier, of which `zeros` are 0."""
    spend(
        cpu,
        40 * q_length + 168 * p_length * q_length,
        10 * q_length + 40 * zeros + 40 * p_length * (q_length - zeros),
    )


def multiply_as_numbers(cpu: Cpu, p: int, q: int) -> bool:
    """Do the whole multiply, and return True; or do nothing, if the shortcut is not safe."""
    core: Digits = cpu.core
    p_length, q_length = plain_length(core, p), plain_length(core, q)
    length = p_length + q_length
    first = PRODUCT_END + 1 - length
    if not (cpu.shortcuts and p_length and q_length and first > WORD and tables_are_standard(cpu)):
        return False
    if min(p - p_length, q - q_length) < PRODUCT_END:
        return False
    if length <= NATIVE_DIGITS:
        product = native_value(core, p, p_length) * native_value(core, q, q_length)
        store_native(core, PRODUCT_END, length, product)
        zero = product == 0
    elif is_zero(core, PRODUCT_END, length):
        long_product: Number = read_number(core, p, p_length) * read_number(core, q, q_length)
        store_number(core, PRODUCT_END, length, long_product)
        zero = not long_product
    else:
        return False  # A long product adds onto whatever lies below the area that was cleared.
    negative = is_flagged(cpu, p) != is_flagged(cpu, q)
    core[first] |= FLAG
    core[PRODUCT_END] |= FLAG if negative else 0
    wrote(cpu, PRODUCT_END, length)
    set_result(cpu, zero, negative)
    zeros = 0
    for address in range(q - q_length + 1, q + 1):
        zeros += core[address] & VALUE == 0
    spend_on_digits(cpu, p_length, q_length, zeros)
    return True
