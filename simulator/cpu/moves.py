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
    never_inlined,
)
from simulator.cpu.packed_digits import (
    FLAGS,
    WORD,
    count_digits,
    load_word,
    low_digits_mask,
    mask_through_first_flag,
    skip_plain_digits,
    store_word,
)
from simulator.cpu.state import (
    Cpu,
    above,
    below,
    check_field_ends,
    is_flagged,
    offset,
    put,
    put_flag,
    spend_time,
    wrote,
)
from simulator.stops import Cause

# Values of `ignored_flags`: how many digits at the right of a field may have flags that do not
# end it.
SIGN: Final = 1
EXPONENT_AND_SIGN: Final = 3
ADDRESS_FLAGS: Final = 4

# The digits that a move copies in each step, once it has been all round core.
DIGITS_PER_STEP: Final = 100


def transmit_digit(cpu: Cpu, p: int, q: int) -> None:
    """TD 25, TDM 15: copy one digit, with its flag."""
    put(cpu, p, cpu.core[q])
    spend_time(cpu, 200, 80)


def change_flag(cpu: Cpu, p: int, flag: bool) -> None:
    """SF 32, CF 33: set or clear the flag at P."""
    put_flag(cpu, p, flag)
    spend_time(cpu, 200, 70)


def move_flag(cpu: Cpu, p: int, q: int) -> None:
    """MF 71: move the flag at Q, or its absence, to P."""
    flag = is_flagged(cpu, q)
    put_flag(cpu, q, flag=False)
    put_flag(cpu, p, flag)
    spend_time(cpu, 240, 80)


def transmit_field(cpu: Cpu, p: int, q: int) -> None:
    """TF 26, TFM 16: copy the field at Q to P, right to left, through its flag."""
    spend_time(cpu, 160, 65)
    copy_field(cpu, p, q, SIGN)


def transmit_floating(cpu: Cpu, p: int, q: int) -> None:
    """TFL 06: copy an exponent and its mantissa."""
    spend_time(cpu, 240 - 2 * 40, 95 - 2 * 15)  # IBM's time includes the exponent.
    copy_field(cpu, p, q, EXPONENT_AND_SIGN)


def branch_and_transmit(cpu: Cpu, p: int, q: int, ignored_flags: int) -> None:
    """BT 27, BTM 17, BTFL 07, BTA 20, BTAM 10: put the Q field just below P, and call P."""
    link = cpu.ic
    jump(cpu, p)
    cpu.link = link
    if ignored_flags == EXPONENT_AND_SIGN:
        transmit_floating(cpu, below(cpu, p), q)
    else:
        spend_time(cpu, 200, 75)
        copy_field(cpu, below(cpu, p), q, ignored_flags)


def transmit_record(cpu: Cpu, p: int, q: int, kind: int) -> None:
    """TR 31, TRNM 30: copy the record at Q to P, left to right, with or without its mark."""
    spend_time(cpu, 160, 65)
    begin_move(cpu, p, q, kind, ignored_flags=0)


def copy_field(cpu: Cpu, p: int, q: int, ignored_flags: int) -> None:
    """Copy the field at Q to P: a word at a time if that is safe, or else digit by digit."""
    length = copy_words(cpu.core, p, q, ignored_flags) if cpu.shortcuts else 0
    if length:
        wrote(cpu, p, length)
        spend_time(cpu, 40 * length, 15 * length)
    else:
        begin_move(cpu, p, q, FIELD_MOVE, ignored_flags)


def copy_words(core: Digits, p: int, q: int, ignored_flags: int) -> int:
    """Copy a field a word at a time, and return its length. Return 0 if that is not safe."""
    room, in_whole_words = min(p, q) - WORD, 0
    if room < 0:
        return 0
    word = load_word(core, q)
    flags = word & FLAGS & ~low_digits_mask(ignored_flags)
    while flags == 0:
        in_whole_words = q - skip_plain_digits(core, q - in_whole_words - WORD)
        if in_whole_words > room:
            return 0
        word = load_word(core, q - in_whole_words)
        flags = word & FLAGS
    mask = mask_through_first_flag(flags)
    length = in_whole_words + count_digits(mask)
    if q - length < p < q:
        return 0
    for done in range(0, in_whole_words, WORD):
        store_word(core, p - done, load_word(core, q - done))
    store_word(core, p - in_whole_words, load_word(core, p - in_whole_words) & ~mask | word & mask)
    return length


def fetch_source(cpu: Cpu, q: int, leftward: bool) -> int:
    """Return the source digit at Q. A Model 2 reads an even-odd pair before it stores either."""
    digit = cpu.held
    if digit != EMPTY:
        cpu.held = EMPTY
        return digit
    if cpu.model == 2 and q & 1 == leftward:
        cpu.held = cpu.core[q ^ 1]
    return cpu.core[q]


def begin_move(cpu: Cpu, p: int, q: int, kind: int, ignored_flags: int) -> None:
    """Start a digit-by-digit move, and take it at most once round core."""
    cpu.p, cpu.q, cpu.moving, cpu.held = p, q, kind, EMPTY
    move_digits(cpu, cpu.size, ignored_flags)


@never_inlined
def move_digits(cpu: Cpu, limit: int, ignored_flags: int) -> None:
    """Go on with a move, one digit at a time, because source and target may overlap.

    A move that erases its own end circles core until the operator stops it, which is how core is
    cleared. So it returns after `limit` digits, still moving, and the run loop comes back to it.
    """
    p, q, kind = cpu.p, cpu.q, cpu.moving
    for count in range(limit):
        digit = fetch_source(cpu, q, leftward=kind == FIELD_MOVE)
        spend_time(cpu, 40, 15)
        if kind == FIELD_MOVE:
            ended = digit & FLAG != 0 and count >= ignored_flags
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
    """Raise a check stop if the P address of alphameric data is even.

    What the hardware does with an even address is not known, except that it is wrong.
    """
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
        check_field_ends(cpu, length)
    spend_time(cpu, 160 + 80 * length, 60 + 20 * length)


def transfer_numeric_fill(cpu: Cpu, p: int, q: int) -> None:
    """TNF 73: spread the field at Q into characters at P. A Model 1 also takes an even P."""
    if cpu.model == 2:
        check_odd(p)
    length, ended = 0, False
    while not ended:
        digit = cpu.core[q]
        ended = digit & FLAG != 0 and length > 0
        put(cpu, p, digit & VALUE)
        put(cpu, below(cpu, p), 5 if digit & FLAG and length == 0 else 7)
        p, q = offset(cpu, p, -2), below(cpu, q)
        length += 1
        check_field_ends(cpu, length)
    spend_time(cpu, 160 + 80 * length, 60 + 20 * length)
