"""Multiply. Both models look up the product of each pair of digits in a table in core."""

from typing import Final

from cards.code import FLAG, VALUE
from simulator.cpu.adder import add_digits
from simulator.cpu.c_types import (
    DESTROYED,
    EMPTY,
    MULTIPLYING,
    NOT_MOVING,
    Digits,
    Number,
    never_inlined,
)
from simulator.cpu.numbers import (
    NATIVE_DIGITS,
    WORD_LIMIT,
    is_zero,
    read_native,
    read_number,
    store_native,
    store_number,
    value_of_word,
    word_of_value,
)
from simulator.cpu.packed_digits import (
    FLAGS,
    VALUES,
    WORD,
    count_digits,
    load_word,
    short_field_mask,
    shortcut_length,
    store_word,
    tables_are_standard,
)
from simulator.cpu.state import (
    Cpu,
    below,
    check_field_ends,
    is_flagged,
    offset,
    operand_digit,
    put,
    put_flag,
    set_high_and_equal,
    spend_time,
    wrote,
)
from simulator.isa import MULTIPLY_TABLE, PRODUCT_END, PRODUCT_START, Indicator

# The pairs of digits that one step may multiply. It is enough for two fields of 500 digits.
PRODUCTS_PER_STEP: Final = 250_000


def clear_product_area(cpu: Cpu) -> None:
    """Fill 00080-00099 with zeros."""
    core: Digits = cpu.core
    for address in range(PRODUCT_START, PRODUCT_END + 1):
        core[address] = 0
    wrote(cpu, PRODUCT_END, PRODUCT_END + 1 - PRODUCT_START)


def destroy_save(cpu: Cpu) -> None:
    """Note that PR-1 is being used, so that it no longer has any address that the SAVE key kept."""
    if cpu.saved != EMPTY:
        cpu.saved = DESTROYED


def multiply(cpu: Cpu, p: int, q: int) -> None:
    """M 23, MM 13: put P times Q in the product area, with its units at 00099."""
    clear_product_area(cpu)
    destroy_save(cpu)
    spend_time(cpu, 560, 160)
    if not (multiply_short_fields(cpu, p, q) or multiply_as_numbers(cpu, p, q)):
        cpu.p, cpu.q, cpu.done, cpu.moving = p, q, 0, MULTIPLYING
        cpu.held = FLAG if is_flagged(cpu, p) != is_flagged(cpu, q) else 0
        cpu.indicators[Indicator.EQUAL] = True
        multiply_by_digits(cpu)


@never_inlined
def multiply_by_digits(cpu: Cpu) -> None:
    """Go on with a multiply, one digit of the multiplier at a time.

    Fields that have lost their flags can make a multiply that takes days on a 1620. So this returns
    after `PRODUCTS_PER_STEP` products, still multiplying, and the run loop comes back to it.
    """
    work = 0
    while work < PRODUCTS_PER_STEP:
        multiplier = operand_digit(cpu, cpu.q)
        check_field_ends(cpu, cpu.done + 1)
        ended = is_flagged(cpu, cpu.q) and cpu.done > 0
        length = add_multiple(cpu, cpu.p, multiplier, offset(cpu, PRODUCT_END, -cpu.done), ended)
        spend_multiply_time(cpu, length, q_length=1, zeros=multiplier == 0)
        cpu.q, cpu.done, work = below(cpu, cpu.q), cpu.done + 1, work + length
        if ended:
            cpu.moving = NOT_MOVING
            finish_product(cpu, length + cpu.done, negative=cpu.held != 0)
            return


def add_multiple(cpu: Cpu, p: int, multiplier: int, place: int, is_last: bool) -> int:
    """Add the field at P, times one digit, into the digits ending at `place`. Return its length.

    After the last digit, a Model 1 flags each place that a carry runs on to.
    """
    row = MULTIPLY_TABLE + 100 * (multiplier // 5) + 2 * (multiplier % 5)
    length, ended = 0, False
    while not ended:
        entry = row + 10 * operand_digit(cpu, p)
        length += 1
        check_field_ends(cpu, length)
        ended = is_flagged(cpu, p) and length > 1
        units, tens = operand_digit(cpu, entry), operand_digit(cpu, entry + 1)
        carry = add_to_product(cpu, place, units, carry=False)
        p, place = below(cpu, p), below(cpu, place)
        carry = add_to_product(cpu, place, tens, carry)
        reached, distance = place, 0
        while carry:
            reached, distance = below(cpu, reached), distance + 1
            check_field_ends(cpu, distance)
            carry = add_to_product(cpu, reached, 0, carry=True)
            if is_last and ended and cpu.model == 1:
                put_flag(cpu, reached, flag=True)
    return length


def add_to_product(cpu: Cpu, address: int, value: int, carry: bool) -> bool:
    """Add one digit into a product, and return the carry out. Any digit but 0 turns Equal off."""
    carry = accumulate(cpu, address, value, complement=False, carry=carry)
    if cpu.core[address]:
        cpu.indicators[Indicator.EQUAL] = False
    return carry


def accumulate(cpu: Cpu, address: int, value: int, complement: bool, carry: bool) -> bool:
    """Add a digit or its complement into core, dropping any flag there. Return the carry out."""
    total = add_digits(cpu, operand_digit(cpu, address), value, complement, carry)
    put(cpu, address, total & VALUE)
    return total & FLAG != 0


def finish_product(cpu: Cpu, length: int, negative: bool) -> None:
    """Flag the first digit of a product, give it its sign, and set the indicators."""
    address, zero = PRODUCT_END, True
    for _ in range(length):
        zero = zero and cpu.core[address] & VALUE == 0
        address = below(cpu, address)
    put_flag(cpu, offset(cpu, PRODUCT_END, 1 - length), flag=True)
    put_flag(cpu, PRODUCT_END, negative)
    if cpu.model == 1:  # It has noted each digit as it went. With altered tables, that may differ.
        zero = cpu.indicators[Indicator.EQUAL] != 0
    set_high_and_equal(cpu, zero, negative)


def spend_multiply_time(cpu: Cpu, p_length: int, q_length: int, zeros: int) -> None:
    """Advance the clock for `q_length` digits of a multiplier, of which `zeros` are 0."""
    spend_time(
        cpu,
        40 * q_length + 168 * p_length * q_length,
        10 * q_length + 40 * zeros + 40 * p_length * (q_length - zeros),
    )


def multiply_short_fields(cpu: Cpu, p: int, q: int) -> bool:
    """Multiply fields that fit in a word. Return False, with nothing done, if that is not safe."""
    core: Digits = cpu.core
    if min(p, q) < PRODUCT_END + WORD:
        return False
    word, other = load_word(core, p), load_word(core, q)
    mask, q_mask = short_field_mask(word), short_field_mask(other)
    if not (mask and q_mask and cpu.shortcuts and tables_are_standard(cpu)):
        return False
    product = value_of_word(word & mask) * value_of_word(other & q_mask)
    sign, p_length, q_length = (word ^ other) & FLAG, count_digits(mask), count_digits(q_mask)
    if product >= WORD_LIMIT:
        store_word(core, PRODUCT_END - WORD, word_of_value(product // WORD_LIMIT))
    store_word(core, PRODUCT_END, word_of_value(product % WORD_LIMIT) | sign)
    core[PRODUCT_END + 1 - p_length - q_length] |= FLAG
    set_high_and_equal(cpu, zero=product == 0, negative=sign != 0)
    flags_of_nonzero = (other & q_mask) + VALUES & FLAGS
    spend_multiply_time(cpu, p_length, q_length, q_length - count_digits(flags_of_nonzero >> 4))
    return True


@never_inlined
def multiply_as_numbers(cpu: Cpu, p: int, q: int) -> bool:
    """Multiply as binary integers. Return False, with nothing done, if that is not safe."""
    core: Digits = cpu.core
    p_length, q_length = shortcut_length(core, p), shortcut_length(core, q)
    length = p_length + q_length
    first = PRODUCT_END + 1 - length
    if not (cpu.shortcuts and p_length and q_length and first > WORD and tables_are_standard(cpu)):
        return False
    if min(p - p_length, q - q_length) < PRODUCT_END:
        return False
    if length <= NATIVE_DIGITS:
        product = read_native(core, p, p_length) * read_native(core, q, q_length)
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
    set_high_and_equal(cpu, zero, negative)
    zeros = 0
    for address in range(q - q_length + 1, q + 1):
        zeros += core[address] & VALUE == 0
    spend_multiply_time(cpu, p_length, q_length, zeros)
    return True
