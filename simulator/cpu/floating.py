"""Floating point: a mantissa field, then a two-digit exponent field, each with its own sign.

A number is addressed at the last digit of its exponent. Results are truncated, never rounded.

IBM requires mantissas of equal length, but the machine does not check. It lines them up at their
units digits, as it does any two fields, and the result has the length of P's.
"""

from typing import Final

from cards.code import FLAG, VALUE
from simulator.cpu.c_types import EXPONENT_CHECKED, CheckStop, Number
from simulator.cpu.divide import divide, load_dividend
from simulator.cpu.multiply import multiply
from simulator.cpu.numbers import all_digits, read_number, store_number
from simulator.cpu.packed_digits import WORD
from simulator.cpu.state import (
    Cpu,
    above,
    below,
    check_field_ends,
    check_finished,
    field_length,
    is_flagged,
    offset,
    operand_digit,
    put,
    put_flag,
    put_value,
    set_high_and_equal,
    spend_time,
    wrote,
)
from simulator.isa import PRODUCT_END, Indicator
from simulator.stops import Cause

LONGEST_MANTISSA: Final = 100
POWERS_OF_TEN: Final[list[Number]] = [int("1" + "0" * n) for n in range(LONGEST_MANTISSA + 1)]


def mantissa_of(cpu: Cpu, number: int) -> int:
    """Return the address of the units digit of a floating-point number's mantissa."""
    return below(cpu, below(cpu, number))


def mantissa_length(cpu: Cpu, number: int) -> int:
    """Return the length of a floating-point number's mantissa. Too long a one is a check stop."""
    length = field_length(cpu, mantissa_of(cpu, number))
    if length > LONGEST_MANTISSA:
        raise CheckStop(
            Cause.BAD_MANTISSA_LENGTH,
            f"a mantissa may have {LONGEST_MANTISSA} digits, "
            f"and that of the number at {number:05d} has {length}",
        )
    return length


def magnitude(cpu: Cpu, units: int, length: int) -> Number:
    """Return the magnitude of the `length` digits that end at `units`, anywhere in core."""
    if all_digits(cpu.core, units, length):
        return read_number(cpu.core, units, length)
    value: Number = 0
    for distance in range(1 - length, 1):
        value = value * 10 + operand_digit(cpu, offset(cpu, units, distance)) % 10
    return value


def exponent_of(cpu: Cpu, number: int) -> int:
    """Return the signed exponent of the floating-point number at an address."""
    value = 10 * operand_digit(cpu, below(cpu, number)) + operand_digit(cpu, number)
    return -value if is_flagged(cpu, number) else value


def exponent_is_negative(negative: bool, total: int) -> bool:
    """Return whether an exponent that has become `total` is negative. Zero keeps the old sign."""
    return total < 0 or (total == 0 and negative)


def store_field(cpu: Cpu, units: int, length: int, value: Number, negative: bool) -> None:
    """Store a magnitude as a field, with its sign and its high-order flag."""
    if units - length >= WORD:
        store_number(cpu.core, units, length, value)
    else:
        for done in range(length):
            cpu.core[offset(cpu, units, -done)] = value // POWERS_OF_TEN[done] % 10
    wrote(cpu, units, length)
    put_flag(cpu, units, negative)
    put_flag(cpu, offset(cpu, units, 1 - length), flag=True)


def signal_exponent_check(cpu: Cpu) -> None:
    """Turn on Exponent Check, and end the run if the O'FLOW switch is at STOP."""
    cpu.indicators[Indicator.EXPONENT_CHECK] = True
    if cpu.stop_on_overflow:
        cpu.event = EXPONENT_CHECKED


def store_result(
    cpu: Cpu,
    p: int,
    length: int,
    value: Number,
    negative: bool,
    exponent: int,
    exponent_negative: bool,
) -> None:
    """Store a floating-point result at P, and set the indicators.

    An exponent above 99 gives the largest number instead, and one below -99 gives zero.
    `exponent_negative` is the sign that the exponent had before the result was normalized.
    """
    exponent_negative = exponent_is_negative(exponent_negative, exponent)
    if value and abs(exponent) > 99:
        signal_exponent_check(cpu)
        value, exponent = (POWERS_OF_TEN[length] - 1 if exponent > 0 else 0), 99
    if not value:
        negative, exponent, exponent_negative = False, 99, True
    store_field(cpu, mantissa_of(cpu, p), length, value, negative)
    store_field(cpu, p, 2, abs(exponent), exponent_negative)
    set_high_and_equal(cpu, zero=not value, negative=negative)


def floating_add(cpu: Cpu, p: int, q: int, subtract: bool) -> None:
    """FADD 01, FSUB 02: replace P by P + Q or P - Q, normalized."""
    length, q_length = mantissa_length(cpu, p), mantissa_length(cpu, q)
    p_units, q_units = mantissa_of(cpu, p), mantissa_of(cpu, q)
    p_negative, q_negative = is_flagged(cpu, p_units), is_flagged(cpu, q_units) != subtract
    shift = exponent_of(cpu, p) - exponent_of(cpu, q)
    larger = p if shift >= 0 else q
    exponent, exponent_negative = exponent_of(cpu, larger), is_flagged(cpu, larger)
    spend_time(cpu, 400 + 100 * length, 150 + 22 * length)
    if not -length < shift < q_length:  # One is too small to count, even if the other is zero.
        if shift < 0:
            store_field(cpu, p_units, q_length, magnitude(cpu, q_units, q_length), q_negative)
            store_field(cpu, p, 2, abs(exponent), exponent_negative)
        set_high_and_equal(cpu, zero=False, negative=is_flagged(cpu, p_units))
        return
    value: Number = magnitude(cpu, p_units, length) // POWERS_OF_TEN[max(-shift, 0)]
    other: Number = magnitude(cpu, q_units, q_length) // POWERS_OF_TEN[max(shift, 0)]
    if q_length > length:
        other %= POWERS_OF_TEN[length]
    value = value + other if p_negative == q_negative else value - other
    if value < 0:
        value, p_negative = -value, not p_negative
        spend_time(cpu, 80 * length, 10 * length)
    if value >= POWERS_OF_TEN[length]:
        value, exponent = value // 10, exponent + 1
    while value and value < POWERS_OF_TEN[length - 1]:
        value, exponent = value * 10, exponent - 1
    store_result(cpu, p, length, value, p_negative, exponent, exponent_negative)


def floating_multiply(cpu: Cpu, p: int, q: int) -> None:
    """FMUL 03: replace P by P times Q. The whole product is left in the product area."""
    length, q_length, clock = mantissa_length(cpu, p), mantissa_length(cpu, q), cpu.clock
    exponent = exponent_of(cpu, p) + exponent_of(cpu, q)
    exponent_negative = exponent_is_negative(is_flagged(cpu, p), exponent)
    zeros = 0
    for done in range(q_length):
        zeros += cpu.core[offset(cpu, q, -2 - done)] & VALUE == 0
    multiply(cpu, mantissa_of(cpu, p), mantissa_of(cpu, q))
    check_finished(cpu)
    first = offset(cpu, PRODUCT_END, 1 - length - q_length)
    if cpu.core[first] & VALUE == 0 and not cpu.indicators[Indicator.EQUAL]:
        first, exponent = above(cpu, first), exponent - 1
        put_flag(cpu, first, flag=True)
    value: Number = magnitude(cpu, offset(cpu, first, length - 1), length)
    negative = is_flagged(cpu, PRODUCT_END)
    store_result(cpu, p, length, value, negative, exponent, exponent_negative)
    cpu.clock = clock  # IBM's time includes the multiply.
    spend_time(
        cpu,
        1120 + 80 * length + 168 * length * q_length,
        280 + 30 * length + 40 * zeros + 40 * length * (q_length - zeros),
    )


def floating_divide(cpu: Cpu, p: int, q: int) -> None:
    """FDIV 09: replace P by P over Q. A zero divisor changes only the exponent."""
    length, q_length, clock = mantissa_length(cpu, p), mantissa_length(cpu, q), cpu.clock
    p_units, q_units = mantissa_of(cpu, p), mantissa_of(cpu, q)
    negative = is_flagged(cpu, p_units) != is_flagged(cpu, q_units)
    exponent = exponent_of(cpu, p) - exponent_of(cpu, q)
    exponent_negative = exponent_is_negative(is_flagged(cpu, p), exponent)
    larger: bool = magnitude(cpu, p_units, length) >= magnitude(cpu, q_units, min(length, q_length))
    start = offset(cpu, PRODUCT_END, 1 - length)
    load_dividend(cpu, start if larger else below(cpu, start), p_units)
    if divide(cpu, start, q_units):
        exponent += larger
        value: Number = magnitude(cpu, offset(cpu, PRODUCT_END, -q_length), length)
        store_result(cpu, p, length, value, negative, exponent, exponent_negative)
    else:
        set_high_and_equal(cpu, zero=True, negative=False)
        if abs(exponent) > 99:
            signal_exponent_check(cpu)
        store_field(cpu, p, 2, abs(exponent) % 100, exponent_negative)
    cpu.clock = clock  # IBM's time includes the load and the divide.
    spend_time(
        cpu,
        880 + 940 * length + 520 * length * q_length,
        345 + 270 * length + 195 * length * q_length // 2,
    )


def floating_shift_left(cpu: Cpu, p: int, q: int) -> None:
    """FSL 05: lengthen the mantissa that ends at Q with zeros, so that it starts at P."""
    length, is_negative = field_length(cpu, q), is_flagged(cpu, q)
    q = offset(cpu, q, 1 - length)
    put_flag(cpu, q, flag=False)
    for done in range(length):
        put(cpu, p, cpu.core[q] & VALUE | (0 if done else FLAG))
        p, q = above(cpu, p), above(cpu, q)
    added = 0
    while not is_flagged(cpu, p):
        put(cpu, p, 0)
        p, added = above(cpu, p), added + 1
        check_field_ends(cpu, added)
    # That flag may be the old sign, and not the start of the exponent.
    if p == below(cpu, q) or (cpu.model == 1 and is_negative):
        put_value(cpu, p, 0)
        added += 1
    spend_time(cpu, 200 + 40 * (length + added), 70 + 20 * (length + added))


def floating_shift_right(cpu: Cpu, p: int, q: int) -> None:
    """FSR 08: shorten a mantissa, by moving the digits that end at Q to its units at P."""
    put_value(cpu, p, cpu.core[q] & VALUE)
    length, ended = 1, False
    while not ended:
        p, q = below(cpu, p), below(cpu, q)
        ended = is_flagged(cpu, q)
        put(cpu, p, cpu.core[q])
        length += 1
        check_field_ends(cpu, length)
    while p != q:
        p, length = below(cpu, p), length + 1
        ended = is_flagged(cpu, p)
        put(cpu, p, 0)
        if ended:
            break
    spend_time(cpu, 200 + 40 * length, 70 + 20 * length)
