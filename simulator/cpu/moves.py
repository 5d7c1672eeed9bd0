"""The operations that move digits, flags, fields and records. None changes an indicator."""

from typing import Final

from cards.code import FLAG, RECORD_MARK, VALUE
from simulator.cpu.addressing import jump
from simulator.cpu.c_types import (
    EMPTY,
    FIELD_MOVE,
    NOT_MOVING,
    RECORD_MOVE,
    CheckStop,
    Digits,
)
from simulator.cpu.packed_digits import (
    FLAGS,
    WORD,
    count_digits,
    load_word,
    low_digits,
    store_word,
    through_first_flag,
)
from simulator.cpu.state import (
    Cpu,
    above,
    below,
    check_end,
    is_flagged,
    offset,
    put,
    put_flag,
    spend,
    wrote,
)
from simulator.stops import Cause

# How many digits at the right of a field may have flags that do not end it.
SIGN: Final = 1
EXPONENT_AND_SIGN: Final = 3
ADDRESS_FLAGS: Final = 4

STRETCH: Final = 100  # The digits that an endless move covers in each step after its first lap.


def transmit_digit(cpu: Cpu, p: int, q: int) -> None:
    """TD 25, TDM 15: copy one digit, with its flag."""
    put(cpu, p, cpu.core[q])
    spend(cpu, 200, 80)


def change_flag(cpu: Cpu, p: int, flag: bool) -> None:
    """SF 32, CF 33: set or clear the flag at P."""
    put_flag(cpu, p, flag)
    spend(cpu, 200, 70)


def move_flag(cpu: Cpu, p: int, q: int) -> None:
    """MF 71: move the flag at Q, or its absence, to P."""
    flag = is_flagged(cpu, q)
    put_flag(cpu, q, False)
    put_flag(cpu, p, flag)
    spend(cpu, 240, 80)


def transmit_field(cpu: Cpu, p: int, q: int) -> None:
    """TF 26, TFM 16: copy the field at Q to P, right to left, through its flag."""
    spend(cpu, 160, 65)
    copy_field(cpu, p, q, SIGN)


def transmit_floating(cpu: Cpu, p: int, q: int) -> None:
    """TFL 06: copy an exponent and its mantissa."""
    spend(cpu, 240 - 2 * 40, 95 - 2 * 15)  # IBM's figure takes in the exponent.
    copy_field(cpu, p, q, EXPONENT_AND_SIGN)


def branch_and_transmit(cpu: Cpu, p: int, q: int, passed: int) -> None:
    """BT 27, BTM 17, BTFL 07, BTA 20, BTAM 10: put the Q field just below P, and call P."""
    link = cpu.ic
    jump(cpu, p)
    cpu.link = link
    if passed == EXPONENT_AND_SIGN:
        transmit_floating(cpu, below(cpu, p), q)
    else:
        spend(cpu, 200, 75)
        copy_field(cpu, below(cpu, p), q, passed)


def transmit_record(cpu: Cpu, p: int, q: int, kind: int) -> None:
    """TR 31, TRNM 30: copy the record at Q to P, left to right, with or without its mark."""
    spend(cpu, 160, 65)
    begin_move(cpu, p, q, kind, 0)


def copy_field(cpu: Cpu, p: int, q: int, passed: int) -> None:
    length = copy_words(cpu.core, p, q, passed) if cpu.shortcuts else 0
    if length:
        wrote(cpu, p, length)
        spend(cpu, 40 * length, 15 * length)
    else:
        begin_move(cpu, p, q, FIELD_MOVE, passed)


def copy_words(core: Digits, p: int, q: int, passed: int) -> int:
    """Copy a field a word at a time, and return its length; or do nothing, and return 0."""
    room, whole = min(p, q) - WORD, 0
    if room < 0:
        return 0
    word = load_word(core, q)
    flags = word & FLAGS & ~low_digits(passed)
    while flags == 0:
        whole += WORD
        if whole > room:
            return 0
        word = load_word(core, q - whole)
        flags = word & FLAGS
    mask = through_first_flag(flags)
    length = whole + count_digits(mask)
    if q - length < p < q:
        return 0
    for done in range(0, whole, WORD):
        store_word(core, p - done, load_word(core, q - done))
    store_word(core, p - whole, load_word(core, p - whole) & ~mask | word & mask)
    return length


def fetch_source(cpu: Cpu, q: int, leftward: bool) -> int:
    """The next digit of a source. A Model 2 reads an even-odd pair before it stores either."""
    digit = cpu.held
    if digit != EMPTY:
        cpu.held = EMPTY
        return digit
    if cpu.model == 2 and q & 1 == leftward:
        cpu.held = cpu.core[q ^ 1]
    return cpu.core[q]


def begin_move(cpu: Cpu, p: int, q: int, kind: int, passed: int) -> None:
    cpu.p, cpu.q, cpu.moving, cpu.held = p, q, kind, EMPTY
    move_digits(cpu, cpu.size, passed)


def move_digits(cpu: Cpu, most: int, passed: int) -> None:
    """Go on with a move, one digit at a time, because source and target may overlap.

    A move that erases its own end circles core until the operator stops it, which is how core is
    cleared. So it returns after `most` digits, still moving, and the run loop comes back to it.
    """
    p, q, kind = cpu.p, cpu.q, cpu.moving
    for count in range(most):
        digit = fetch_source(cpu, q, kind == FIELD_MOVE)
        spend(cpu, 40, 15)
        if kind == FIELD_MOVE:
            ended = digit & FLAG != 0 and count >= passed
            put(cpu, p, digit)
            p, q = below(cpu, p), below(cpu, q)
        else:
            ended = digit & RECORD_MARK == RECORD_MARK
            if kind == RECORD_MOVE or not ended:
                put(cpu, p, digit)
            p, q = above(cpu, p), above(cpu, q)
        if ended:
            cpu.moving = NOT_MOVING
            break
    cpu.p, cpu.q = p, q


def check_odd(p: int) -> None:
    """What the hardware does with an even address is not known, except that it is wrong."""
    if p & 1 == 0:
        raise CheckStop(
            Cause.EVEN_ALPHAMERIC_ADDRESS,
            f"alphameric data needs an odd P address, and {p:05d} is even",
        )


def transfer_numeric_strip(cpu: Cpu, p: int, q: int) -> None:
    """TNS 72: fill the field at Q with the digits of the characters at P."""
    check_odd(p)
    zone, units = cpu.core[p - 1] & VALUE, cpu.core[p]
    negative = zone == 1 or zone == 5 or (zone == 2 and units & VALUE == 0)
    put(cpu, q, units | (FLAG if negative else 0))
    length, ended = 1, False
    while not ended:
        p, q = offset(cpu, p, -2), below(cpu, q)
        ended = is_flagged(cpu, q)
        put(cpu, q, cpu.core[p] | (FLAG if ended else 0))
        length += 1
        check_end(cpu, length)
    spend(cpu, 160 + 80 * length, 60 + 20 * length)


def transfer_numeric_fill(cpu: Cpu, p: int, q: int) -> None:
    """TNF 73: spread the field at Q into characters at P."""
    check_odd(p)
    length, ended = 0, False
    while not ended:
        digit = cpu.core[q]
        ended = digit & FLAG != 0 and length > 0
        put(cpu, p, digit & VALUE)
        put(cpu, p - 1, 5 if digit & FLAG and length == 0 else 7)
        p, q = offset(cpu, p, -2), below(cpu, q)
        length += 1
        check_end(cpu, length)
    spend(cpu, 160 + 80 * length, 60 + 20 * length)
