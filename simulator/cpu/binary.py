"""The Model 2's binary feature: tests of bits, and logic and conversion of octal fields."""

from cards.code import FLAG, RECORD_MARK, VALUE
from simulator.cpu.addressing import ENDLESS, checked, jump, resolve
from simulator.cpu.c_types import CheckStop
from simulator.cpu.divide import count_subtractions
from simulator.cpu.multiply import add_multiple, clear_product_area, finish_product
from simulator.cpu.state import (
    Cpu,
    above,
    below,
    check_end,
    field_length,
    is_flagged,
    offset,
    put,
    put_flag,
    put_value,
    set_result,
    spend,
)
from simulator.isa import PRODUCT_END, Indicator
from simulator.stops import Cause


def branch_on_bits(cpu: Cpu, p: int, exact: bool) -> bool:
    """BBT 90, BMK 91: test the digit at Q8-Q11 with the mask in Q7. False if its address loops."""
    q = resolve(cpu, cpu.current + 11, 4)
    if q == ENDLESS:
        return False
    mask, digit = cpu.core[cpu.current + 7], cpu.core[checked(cpu, q, "Q")]
    spend(cpu, 0, 70)
    if digit & (mask | VALUE) == mask if exact else digit & mask != 0:
        jump(cpu, p)
    return True


def combine_fields(cpu: Cpu, op: int, p: int, q: int) -> None:
    """ORF 92, ANDF 93, CPLF 94, EORF 95: three bits a digit, through the first flag in Q."""
    length, zero, ended = 0, True, False
    while not ended:
        digit = cpu.core[q]
        ended = digit & FLAG != 0
        match op:
            case 92:
                put_value(cpu, p, (cpu.core[p] | digit) & 7)
            case 93:
                put_value(cpu, p, cpu.core[p] & digit & 7)
            case 94:
                put(cpu, p, ~digit & 7 | digit & FLAG)
            case _:
                put_value(cpu, p, (cpu.core[p] ^ digit) & 7)
        zero = zero and cpu.core[p] & VALUE == 0
        p, q, length = below(cpu, p), below(cpu, q), length + 1
        check_end(cpu, length)
    set_result(cpu, zero, not cpu.indicators[Indicator.HIGH])
    spend(cpu, 0, 60 + 20 * length)


def check_table(cpu: Cpu, length: int) -> None:
    if length > cpu.size:
        raise CheckStop(Cause.TABLE_WITHOUT_END, "the table of powers of eight goes all round core")


def octal_to_decimal(cpu: Cpu, p: int, q: int) -> None:
    """OTD 96: sum each digit of Q times a power of eight, from the table that ends at P."""
    clear_product_area(cpu)
    negative, length, width = is_flagged(cpu, q), field_length(cpu, q), 0
    table = 0
    for _ in range(length):
        width = add_multiple(cpu, p, cpu.core[q] & VALUE, PRODUCT_END)
        table += width
        check_table(cpu, table)
        p, q = offset(cpu, p, -width), below(cpu, q)
    finish_product(cpu, width + 1, negative)
    spend(cpu, 0, 280 + 10 * length * (2 * length - 1))


def decimal_to_octal(cpu: Cpu, p: int, q: int) -> None:
    """DTO 97: divide the product area by each power of eight from Q rightward, to a record mark."""
    negative = is_flagged(cpu, PRODUCT_END)
    zero, count, table = True, 0, 0
    while True:
        length = field_length(cpu, q)
        digit = count_subtractions(cpu, PRODUCT_END, q, length, 8)
        if digit == 8:
            break
        put(cpu, p, digit | (0 if count else FLAG))
        zero, count, table = zero and digit == 0, count + 1, table + length
        check_table(cpu, table)
        q = above(cpu, q)
        if cpu.core[q] & RECORD_MARK == RECORD_MARK:
            if negative:
                put_flag(cpu, p, True)
            put_flag(cpu, offset(cpu, PRODUCT_END, 1 - length), True)
            put_flag(cpu, PRODUCT_END, negative)
            set_result(cpu, zero, negative)
            break
        p, q = above(cpu, p), end_of_entry(cpu, q)
    spend(cpu, 0, 310 + 10 * count + 165 * count * (count + 1) // 4)


def end_of_entry(cpu: Cpu, first: int) -> int:
    """The units digit of the table entry that starts here: the next has a flag, or is the mark."""
    length = 1
    while True:
        digit = cpu.core[above(cpu, first)]
        if digit & FLAG or digit & RECORD_MARK == RECORD_MARK:
            return first
        first, length = above(cpu, first), length + 1
        check_end(cpu, length)
