"""Divide, by repeated subtraction in the product area."""

from simulator.cpu.adder import nines_complement
from simulator.cpu.c_types import Digits, Number
from simulator.cpu.moves import SIGN, copy_field
from simulator.cpu.multiply import accumulate, clear_product_area
from simulator.cpu.numbers import (
    NATIVE_DIGITS,
    all_digits,
    difference_of,
    native_value,
    read_number,
    store_native,
    store_number,
)
from simulator.cpu.packed_digits import plain_length, tables_are_standard
from simulator.cpu.state import (
    Cpu,
    above,
    below,
    check_finished,
    field_length,
    is_flagged,
    offset,
    operand_digit,
    overflow,
    put,
    put_flag,
    set_result,
    spend,
    wrote,
)
from simulator.isa import PRODUCT_END


def load_dividend(cpu: Cpu, p: int, q: int) -> None:
    """LD 28, LDM 18: put Q in the cleared product area, ending at P, with its sign at 00099."""
    clear_product_area(cpu)
    spend(cpu, 400, 175)
    copy_field(cpu, p, q, SIGN)
    check_finished(cpu)
    if is_flagged(cpu, p):
        put_flag(cpu, p, False)
        put_flag(cpu, PRODUCT_END, True)


def divide(cpu: Cpu, p: int, q: int) -> bool:
    """D 29, DM 19: divide the product area by Q, starting at P. Return False on an overflow.

    The remainder ends at 00099 and is as long as the divisor. The quotient is just left of it.
    """
    length, places = field_length(cpu, q), 100 - p % 100
    last = p + places - 1
    dividend_negative = is_flagged(cpu, PRODUCT_END)
    negative = dividend_negative != is_flagged(cpu, q)
    spend(
        cpu,
        160 + 520 * length * places + 740 * places,
        60 + 195 * length * places // 2 + 135 * places,
    )
    if not (divide_as_numbers(cpu, p, q) or divide_by_digits(cpu, p, q, length, places)):
        return False
    first = offset(cpu, p, -length)
    zero, address = True, first
    for _ in range(places):
        zero, address = zero and cpu.core[address] == 0, above(cpu, address)
    put_flag(cpu, first, True)
    if negative:
        put_flag(cpu, below(cpu, address), True)
    put_flag(cpu, address, True)
    put_flag(cpu, last, dividend_negative)
    set_result(cpu, zero, negative)
    return True


def divide_by_digits(cpu: Cpu, p: int, q: int, length: int, places: int) -> bool:
    for units in range(p, p + places):
        count = count_subtractions(cpu, units, q, length, 10)
        if count == 10:
            if units != p:
                put_flag(cpu, offset(cpu, p, -length), True)
            return False
        put(cpu, offset(cpu, units, -length), count)
    return True


def count_subtractions(cpu: Cpu, units: int, q: int, length: int, base: int) -> int:
    """Find one digit of a quotient. Reaching `base` is an overflow, and ends the operation."""
    for count in range(base):
        if not add_divisor(cpu, units, q, length, True):
            add_divisor(cpu, units, q, length, False)
            return count
    overflow(cpu)
    set_result(cpu, True, False)
    return base


def add_divisor(cpu: Cpu, units: int, q: int, length: int, complement: bool) -> bool:
    """Add or subtract the divisor, in one digit more than it has. Return the carry out."""
    carry = complement
    for done in range(length + 1):
        value = operand_digit(cpu, q) if done < length else 0
        carry = accumulate(cpu, units, nines_complement(value) if complement else value, carry)
        units, q = below(cpu, units), below(cpu, q)
    return carry


def divide_as_numbers(cpu: Cpu, p: int, q: int) -> bool:
    """Store quotient and remainder, unflagged, and return True; or do nothing, if not safe."""
    core: Digits = cpu.core
    length = plain_length(core, q)
    places = PRODUCT_END + 1 - p
    if not (cpu.shortcuts and length and p <= PRODUCT_END <= q - length):
        return False
    if not (all_digits(core, PRODUCT_END, length + places) and tables_are_standard(cpu)):
        return False
    if difference_of(core, p - 1, q, length, length) >= 0:
        return False  # The first digit of the quotient would pass 9.
    if length + places <= NATIVE_DIGITS:
        dividend = native_value(core, PRODUCT_END, length + places)
        divisor = native_value(core, q, length)
        store_native(core, PRODUCT_END - length, places, dividend // divisor)
        store_native(core, PRODUCT_END, length, dividend % divisor)
    else:
        long_dividend: Number = read_number(core, PRODUCT_END, length + places)
        parts: tuple[Number, Number] = divmod(long_dividend, read_number(core, q, length))
        store_number(core, PRODUCT_END - length, places, parts[0])
        store_number(core, PRODUCT_END, length, parts[1])
    wrote(cpu, PRODUCT_END, length + places)
    return True
