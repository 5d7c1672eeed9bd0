"""The Model 2's binary feature: tests of bits, and logic and conversion of octal fields."""

from cards.code import FLAG, RECORD_MARK, VALUE
from simulator.cpu.addressing import INDIRECT_LOOP, checked_address, jump, resolve
from simulator.cpu.c_types import CheckStop
from simulator.cpu.divide import count_subtractions
from simulator.cpu.multiply import add_multiple, clear_product_area, finish_product
from simulator.cpu.state import (
    Cpu,
    above,
    below,
    check_field_ends,
    field_length,
    is_flagged,
    offset,
    put,
    put_flag,
    put_value,
    set_high_and_equal,
    spend_time,
)
from simulator.isa import PRODUCT_END, Indicator, Op
from simulator.stops import Cause


def branch_on_bits(cpu: Cpu, p: int, exact: bool) -> bool:
    """BBT 90, BMK 91: go to P if the digit at Q8-Q11 matches the mask in Q7.

    Return False if the indirect addresses of Q form a loop.
    """
    q = resolve(cpu, cpu.current + 11, length=4)
    if q == INDIRECT_LOOP:
        return False
    mask, digit = cpu.core[cpu.current + 7], cpu.core[checked_address(cpu, q, "Q")]
    spend_time(cpu, 0, 70)
    matched = (digit & (mask | VALUE) == mask) if exact else (digit & mask != 0)
    if matched:
        jump(cpu, p)
    return True


def combine_fields(cpu: Cpu, op: int, p: int, q: int) -> None:
    """ORF 92, ANDF 93, CPLF 94, EORF 95: do logic on octal digits, through Q's first flag."""
    length, zero, ended = 0, True, False
    while not ended:
        digit = cpu.core[q]
        ended = digit & FLAG != 0
        match op:
            case Op.ORF:
                put_value(cpu, p, (cpu.core[p] | digit) & 7)
            case Op.ANDF:
                put_value(cpu, p, cpu.core[p] & digit & 7)
            case Op.CPLF:
                put(cpu, p, ~digit & 7 | digit & FLAG)
            case Op.EORF:
                put_value(cpu, p, (cpu.core[p] ^ digit) & 7)
        zero = zero and cpu.core[p] & VALUE == 0
        p, q, length = below(cpu, p), below(cpu, q), length + 1
        check_field_ends(cpu, length)
    set_high_and_equal(cpu, zero, negative=not cpu.indicators[Indicator.HIGH])
    spend_time(cpu, 0, 60 + 20 * length)


def check_table_ends(cpu: Cpu, length: int) -> None:
    """Raise a check stop if the table of powers of eight is longer than core."""
    if length > cpu.size:
        raise CheckStop(Cause.TABLE_WITHOUT_END, "the table of powers of eight goes all round core")


def octal_to_decimal(cpu: Cpu, p: int, q: int) -> None:
    """OTD 96: sum each digit of Q times a power of eight, from the table that ends at P."""
    clear_product_area(cpu)
    negative, length, width = is_flagged(cpu, q), field_length(cpu, q), 0
    table = 0
    for _ in range(length):
        width = add_multiple(cpu, p, cpu.core[q] & VALUE, PRODUCT_END, is_last=False)
        table += width
        check_table_ends(cpu, table)
        p, q = offset(cpu, p, -width), below(cpu, q)
    finish_product(cpu, width + 1, negative)
    spend_time(cpu, 0, 280 + 10 * length * (2 * length - 1))


def decimal_to_octal(cpu: Cpu, p: int, q: int) -> None:
    """DTO 97: divide the product area by each power of eight from Q rightward, to a record mark."""
    negative = is_flagged(cpu, PRODUCT_END)
    zero, count, table = True, 0, 0
    while True:
        length = field_length(cpu, q)
        digit = count_subtractions(cpu, PRODUCT_END, q, length, base=8)
        if digit == 8:
            break
        put(cpu, p, digit | (0 if count else FLAG))
        zero, count, table = zero and digit == 0, count + 1, table + length
        check_table_ends(cpu, table)
        q = above(cpu, q)
        if cpu.core[q] & RECORD_MARK == RECORD_MARK:
            if negative:
                put_flag(cpu, p, flag=True)
            put_flag(cpu, offset(cpu, PRODUCT_END, 1 - length), flag=True)
            put_flag(cpu, PRODUCT_END, negative)
            set_high_and_equal(cpu, zero, negative)
            break
        p, q = above(cpu, p), end_of_entry(cpu, q)
    spend_time(cpu, 0, 310 + 10 * count + 165 * count * (count + 1) // 4)


def end_of_entry(cpu: Cpu, first: int) -> int:
    """Return the address of the units digit of the table entry that starts at `first`.

    The digit after it has a flag, or is the record mark that ends the table.
    """
    length = 1
    while True:
        digit = cpu.core[above(cpu, first)]
        if digit & FLAG or digit & RECORD_MARK == RECORD_MARK:
            return first
        first, length = above(cpu, first), length + 1
        check_field_ends(cpu, length)
