"""Add, subtract and compare. A Model 1 has no adder: it looks each sum up in core."""

from cards.code import FLAG, RECORD_MARK, VALUE
from simulator.cpu.c_types import EMPTY, Digits, Number, never_inlined
from simulator.cpu.model_2_sums import COMPLEMENTS, DIFFERENCES, SUMS
from simulator.cpu.moves import fetch_source
from simulator.cpu.numbers import compare_magnitudes, field_word
from simulator.cpu.packed_digits import (
    CARRY,
    DECIMAL_BIAS,
    NINES,
    VALUES,
    WORD,
    add_words,
    count_digits,
    load_word,
    low_digits_mask,
    short_field_mask,
    shortcut_length,
    store_word,
    tables_are_standard,
    without_bias,
)
from simulator.cpu.state import (
    Cpu,
    below,
    check_field_ends,
    is_flagged,
    operand_digit,
    put_flag,
    put_value,
    refuse_non_digit,
    set_high_and_equal,
    signal_overflow,
    spend_time,
    wrote,
)
from simulator.isa import ADD_TABLE, MULTIPLY_TABLE, TABLES_END


def add_digits(cpu: Cpu, p: int, q: int, complement: bool, carry: bool) -> int:
    """Return one column of P plus Q, or of P plus the nines complement of Q.

    As in the add table, a flag on the result is the carry out.
    """
    if p > 9 or q > 9:  # A Model 1 has stopped before this.
        return add_non_digits(p, q, complement, carry)
    q = (9 - q if complement else q) + carry
    carried = FLAG if q > 9 else 0
    if carried:
        q -= 10
    if cpu.model == 1:
        return cpu.core[ADD_TABLE + 10 * p + q] | carried
    return (p + q) % 10 | (FLAG if p + q > 9 else carried)


@never_inlined
def add_non_digits(p: int, q: int, complement: bool, carry: bool) -> int:
    """Return one column of a sum on a Model 2, where P or Q is a mark or a blank."""
    total: Number = (DIFFERENCES if complement else SUMS)[32 * p + 16 * carry + q]
    return int(total)


@never_inlined
def complement_non_digit(p: int, carry: bool) -> int:
    """Return one column of a recomplement on a Model 2, where P is a mark or a blank."""
    total: Number = COMPLEMENTS[16 * carry + p]
    return int(total)


def addend(cpu: Cpu, address: int, digit: int) -> int:
    """Return the value of a Q digit in a sum. A Model 1 takes a record mark there as zero."""
    value = digit & VALUE
    if value > 9 and cpu.model == 1:
        if value & RECORD_MARK != RECORD_MARK:
            refuse_non_digit(address, value)
        return 0
    return value


def add(cpu: Cpu, p: int, q: int, subtract: bool) -> None:
    """A 21, AM 11, S 22, SM 12: replace the P field by P + Q or P - Q."""
    complement = (is_flagged(cpu, p) != is_flagged(cpu, q)) != subtract
    if add_short_fields(cpu, p, q, complement) or add_long_fields(cpu, p, q, complement):
        return
    if add_by_digits(cpu, p, q, complement, store=True, q_limit=0):
        signal_overflow(cpu)


def compare(cpu: Cpu, p: int, q: int) -> None:
    """C 24, CM 14: set the indicators as P - Q would."""
    if is_flagged(cpu, p) != is_flagged(cpu, q):
        compare_unlike_signs(cpu, p, q)
    elif not (compare_short_fields(cpu, p, q) or compare_long_fields(cpu, p, q)):
        add_by_digits(cpu, p, q, complement=True, store=False, q_limit=0)


@never_inlined
def add_by_digits(cpu: Cpu, p: int, q: int, complement: bool, store: bool, q_limit: int) -> bool:
    """Add as the hardware does. Return whether a true add lost a carry.

    The Q field ends at its flag or, if `q_limit` is not 0, after exactly that many digits.
    """
    units, negative = p, is_flagged(cpu, p)
    carry, zero, p_ended, q_ended = complement, True, False, False
    p_length = q_length = 0
    cpu.held = EMPTY
    while not p_ended:
        value = 0
        if not q_ended:
            digit = fetch_source(cpu, q, leftward=True)
            value = addend(cpu, q, digit)
            q_length += 1
            q_ended = q_length == q_limit or (q_limit == 0 and digit & FLAG != 0 and q_length > 1)
            q = below(cpu, q)
        p_length += 1
        check_field_ends(cpu, p_length)
        p_ended = is_flagged(cpu, p) and p_length > 1
        total = add_digits(cpu, operand_digit(cpu, p), value, complement, carry)
        carry, zero = total & FLAG != 0, zero and total & VALUE == 0
        if store:
            put_value(cpu, p, total & VALUE)
        p = below(cpu, p)
    spend_sum_time(cpu, p_length, q_length)
    if not q_ended:
        signal_overflow(cpu)
    if complement and not carry:
        negative = not negative
        if store:
            recomplement(cpu, units, p_length)
            put_flag(cpu, units, negative)
    set_high_and_equal(cpu, zero, negative)
    return carry and not complement


@never_inlined
def recomplement(cpu: Cpu, p: int, length: int) -> None:
    """Turn the tens complement that a subtraction left at P into its magnitude."""
    carry = True
    for _ in range(length):
        value = operand_digit(cpu, p)
        if value > 9:
            total = complement_non_digit(value, carry)
        else:
            total = add_digits(cpu, 0, value, complement=True, carry=carry)
        carry = total & FLAG != 0
        put_value(cpu, p, total & VALUE)
        p = below(cpu, p)
    spend_time(cpu, 80 * length, 10 * length)


def compare_unlike_signs(cpu: Cpu, p: int, q: int) -> None:
    """Compare fields of opposite sign. No digit is read after the first that is not zero."""
    negative = is_flagged(cpu, p)
    zero, p_ended, q_ended, length = True, False, False, 0
    carry, sums_are_zero = False, True
    while zero and not p_ended:
        length += 1
        check_field_ends(cpu, length)
        zero = cpu.core[p] & VALUE == 0 and (q_ended or cpu.core[q] & VALUE == 0)
        if cpu.model == 1 and (zero or length == 1):  # It looks these up, though it stores nothing.
            value = 0 if zero else addend(cpu, q, cpu.core[q])
            total = add_digits(cpu, operand_digit(cpu, p), value, complement=False, carry=carry)
            carry, sums_are_zero = total & FLAG != 0, sums_are_zero and total & VALUE == 0
        p_ended = is_flagged(cpu, p) and length > 1
        q_ended = q_ended or (is_flagged(cpu, q) and length > 1)
        p, q = below(cpu, p), below(cpu, q)
    if zero and not q_ended:
        signal_overflow(cpu)
    set_high_and_equal(cpu, zero and sums_are_zero, negative)
    spend_time(cpu, 200 + 80 * length, 80 + 15 * length)


def spend_sum_time(cpu: Cpu, p_length: int, q_length: int) -> None:
    """Advance the clock for an add, subtract or compare of fields of these lengths."""
    spend_time(cpu, 160 + 80 * p_length, 65 + 5 * q_length + 10 * p_length)


def sums_are_standard(cpu: Cpu) -> bool:
    """Return whether shortcuts are on and the machine's sums are those of ordinary arithmetic."""
    return cpu.shortcuts and (cpu.model == 2 or tables_are_standard(cpu))


def can_add_at_once(cpu: Cpu, p: int, q: int, p_length: int, q_length: int) -> bool:
    """Return whether adding a word at a time gives the same result as adding digit by digit."""
    overlapping = p != q and p - p_length < q and q - q_length < p
    in_tables = p - p_length < TABLES_END - 1 and p >= MULTIPLY_TABLE
    return 0 < q_length <= p_length and not (overlapping or in_tables) and sums_are_standard(cpu)


def add_short_fields(cpu: Cpu, p: int, q: int, complement: bool) -> bool:
    """Add fields that fit in a word. Return False, with nothing done, if that is not safe."""
    if min(p, q) < WORD:
        return False
    old, other = load_word(cpu.core, p), load_word(cpu.core, q)
    mask, q_mask = short_field_mask(old), short_field_mask(other)
    p_length, q_length = count_digits(mask), count_digits(q_mask)
    if not can_add_at_once(cpu, p, q, p_length, q_length):
        return False
    total = add_words(old, other & q_mask, mask, complement, carry=complement)
    store_word(cpu.core, p, old & ~mask | total & mask)
    finish_sum(
        cpu, p, p_length, q_length, complement, carry=total & CARRY != 0, zero=total & mask == 0
    )
    return True


@never_inlined
def add_long_fields(cpu: Cpu, p: int, q: int, complement: bool) -> bool:
    """Add fields a word at a time. Return False, with nothing done, if that is not safe."""
    core: Digits = cpu.core
    p_length, q_length = shortcut_length(core, p), shortcut_length(core, q)
    if not can_add_at_once(cpu, p, q, p_length, q_length):
        return False
    carry, nonzero, done = 1 if complement else 0, 0, 0
    while done < p_length:
        old, mask = load_word(core, p - done), low_digits_mask(p_length - done) & VALUES
        total = add_words(old, field_word(core, q, q_length, done), mask, complement, carry)
        store_word(core, p - done, old & ~mask | total & mask)
        carry, nonzero, done = total >> 60, nonzero | total & mask, done + WORD
        # Between a field's ends there are no flags to mind. Inverting a word's bits negates it.
        inverse = -1 if complement else 0
        bias = NINES + DECIMAL_BIAS + 1 if complement else DECIMAL_BIAS
        while done + WORD < q_length:
            total = load_word(core, p - done) + (load_word(core, q - done) ^ inverse) + bias + carry
            carry, total = total >> 60, without_bias(total)
            store_word(core, p - done, total)
            nonzero, done = nonzero | total, done + WORD
    finish_sum(cpu, p, p_length, q_length, complement, carry=carry != 0, zero=nonzero == 0)
    return True


def finish_sum(
    cpu: Cpu, p: int, p_length: int, q_length: int, complement: bool, carry: bool, zero: bool
) -> None:
    """Set the sign, the indicators and the clock after a shortcut has stored a sum."""
    wrote(cpu, p, p_length)
    spend_sum_time(cpu, p_length, q_length)
    if complement and not carry:
        recomplement(cpu, p, p_length)
        cpu.core[p] ^= FLAG
    elif carry and not complement:
        signal_overflow(cpu)
    set_high_and_equal(cpu, zero, is_flagged(cpu, p))


def compare_short_fields(cpu: Cpu, p: int, q: int) -> bool:
    """Compare fields of like sign that fit in a word. Return False if that is not safe."""
    if min(p, q) < WORD:
        return False
    word, other = load_word(cpu.core, p), load_word(cpu.core, q)
    mask, q_mask = short_field_mask(word), short_field_mask(other)
    if not (0 < q_mask <= mask and sums_are_standard(cpu)):
        return False
    finish_compare(
        cpu, p, count_digits(mask), count_digits(q_mask), (word & mask) - (other & q_mask)
    )
    return True


@never_inlined
def compare_long_fields(cpu: Cpu, p: int, q: int) -> bool:
    """Compare fields of like sign a word at a time. Return False if that is not safe."""
    core: Digits = cpu.core
    p_length, q_length = shortcut_length(core, p), shortcut_length(core, q)
    if not (0 < q_length <= p_length and sums_are_standard(cpu)):
        return False
    finish_compare(cpu, p, p_length, q_length, compare_magnitudes(core, p, q, p_length, q_length))
    return True


def finish_compare(cpu: Cpu, p: int, p_length: int, q_length: int, difference: int) -> None:
    """Set the indicators and the clock after a shortcut has compared two magnitudes."""
    set_high_and_equal(cpu, zero=difference == 0, negative=(difference < 0) != is_flagged(cpu, p))
    spend_sum_time(cpu, p_length, q_length)
