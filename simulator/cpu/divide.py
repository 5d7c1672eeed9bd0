"""Divide, by repeated subtraction in the product area."""

from simulator.cpu.c_types import Digits, Number
from simulator.cpu.moves import SIGN, copy_field
from simulator.cpu.multiply import accumulate, clear_product_area, destroy_save
from simulator.cpu.numbers import (
    NATIVE_DIGITS,
    all_digits,
    compare_magnitudes,
    read_native,
    read_number,
    store_native,
    store_number,
)
from simulator.cpu.packed_digits import shortcut_length, tables_are_standard
from simulator.cpu.state import (
    Cpu,
    above,
    below,
    check_finished,
    field_length,
    is_flagged,
    offset,
    operand_digit,
    put,
    put_flag,
    set_high_and_equal,
    signal_overflow,
    spend_time,
    wrote,
)
from simulator.isa import PRODUCT_END, Indicator


def load_dividend(cpu: Cpu, p: int, q: int) -> None:
    """LD 28, LDM 18: put Q in the cleared product area, ending at P, with its sign at 00099."""
    clear_product_area(cpu)
    if cpu.model == 1:
        destroy_save(cpu)
    spend_time(cpu, 400, 175)
    copy_field(cpu, p, q, SIGN)
    check_finished(cpu)
    if is_flagged(cpu, p):
        put_flag(cpu, p, flag=False)
        put_flag(cpu, PRODUCT_END, flag=True)


def divide(cpu: Cpu, p: int, q: int) -> bool:
    """D 29, DM 19: divide the product area by Q, starting at P. Return False on an overflow.

    The remainder ends at 00099 and is as long as the divisor. The quotient is just left of it.
    """
    length, places = field_length(cpu, q), 100 - p % 100
    sign_at = PRODUCT_END
    if cpu.model == 1:  # It ends at an address of the form 0xx99, and finds the sign there.
        destroy_save(cpu)
        if p >= 10_000:
            places = cpu.size - p + 100
        sign_at = offset(cpu, p, places - 1)
    last = offset(cpu, p, places - 1)
    dividend_negative = is_flagged(cpu, sign_at)
    negative = dividend_negative != is_flagged(cpu, q)
    spend_time(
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
    put_flag(cpu, first, flag=True)
    if negative:
        put_flag(cpu, below(cpu, address), flag=True)
    put_flag(cpu, address, flag=True)
    put_flag(cpu, last, dividend_negative)
    set_high_and_equal(cpu, zero, negative)
    return True


def divide_by_digits(cpu: Cpu, p: int, q: int, length: int, places: int) -> bool:
    """Divide as the hardware does, one quotient digit at a time. Return False on an overflow."""
    zero = True
    for place in range(places):
        units = offset(cpu, p, place)
        has_met_minus = place == places - 1 and is_flagged(cpu, units)
        count = count_subtractions(cpu, units, q, length, base=10)
        if count == 10:
            if units != p:
                put_flag(cpu, offset(cpu, p, -length), flag=True)
            if cpu.model == 1:  # Both were turned on at the start, and nothing has settled them.
                cpu.indicators[Indicator.HIGH] = not has_met_minus
                cpu.indicators[Indicator.EQUAL] = zero
            return False
        zero = zero and count == 0
        put(cpu, offset(cpu, units, -length), count)
    return True


def count_subtractions(cpu: Cpu, units: int, q: int, length: int, base: int) -> int:
    """Return one digit of a quotient, found by repeated subtraction; or `base` on an overflow."""
    for count in range(base):
        if not add_divisor(cpu, units, q, length, complement=True):
            add_divisor(cpu, units, q, length, complement=False)
            return count
    signal_overflow(cpu)
    set_high_and_equal(cpu, zero=True, negative=False)
    return base


def add_divisor(cpu: Cpu, units: int, q: int, length: int, complement: bool) -> bool:
    """Add or subtract the divisor, extended by a leading zero. Return the carry out."""
    carry = complement
    for done in range(length + 1):
        value = operand_digit(cpu, q) if done < length else 0
        carry = accumulate(cpu, units, value, complement, carry)
        units, q = below(cpu, units), below(cpu, q)
    return carry


def divide_as_numbers(cpu: Cpu, p: int, q: int) -> bool:
    """Store the quotient and the remainder, without flags, by dividing binary integers.

    Return False, with nothing done, if that is not safe.
    """
    core: Digits = cpu.core
    length = shortcut_length(core, q)
    places = PRODUCT_END + 1 - p
    if not (cpu.shortcuts and length and p <= PRODUCT_END <= q - length):
        return False
    if not (all_digits(core, PRODUCT_END, length + places) and tables_are_standard(cpu)):
        return False
    if compare_magnitudes(core, p - 1, q, length, length) >= 0:
        return False  # The first digit of the quotient would be more than 9.
    if length + places <= NATIVE_DIGITS:
        dividend = read_native(core, PRODUCT_END, length + places)
        divisor = read_native(core, q, length)
        store_native(core, PRODUCT_END - length, places, dividend // divisor)
        store_native(core, PRODUCT_END, length, dividend % divisor)
    else:
        long_dividend: Number = read_number(core, PRODUCT_END, length + places)
        parts: tuple[Number, Number] = divmod(long_dividend, read_number(core, q, length))
        store_number(core, PRODUCT_END - length, places, parts[0])
        store_number(core, PRODUCT_END, length, parts[1])
    wrote(cpu, PRODUCT_END, length + places)
    return True
