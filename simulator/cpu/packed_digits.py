"""Shortcuts that treat eight digits of core as one 64-bit word, the units in its lowest byte.

A shortcut first makes sure that working digit by digit could give no other result: the tables are
standard, the fields hold only digits, and they neither overlap nor wrap round core.
"""

from typing import Final

from cards.code import FLAG, VALUE
from simulator.cpu.c_types import Digits
from simulator.cpu.state import Cpu
from simulator.isa import ADD_TABLE, MULTIPLY_TABLE, TABLES, TABLES_END

WORD: Final = 8
ONES: Final = 0x0101010101010101
VALUES: Final = ONES * VALUE
FLAGS: Final = ONES * FLAG
NINES: Final = ONES * 9
WHOLE: Final = VALUES | FLAGS

# Added to a sum, this makes each byte that passes 9 carry into the next, and the top one to bit 60.
DECIMAL_BIAS: Final = 0x06F6F6F6F6F6F6F6
CARRY: Final = 1 << 60


def load_word(core: Digits, last: int) -> int:
    first = last - 7
    return (
        core[first] << 56
        | core[first + 1] << 48
        | core[first + 2] << 40
        | core[first + 3] << 32
        | core[first + 4] << 24
        | core[first + 5] << 16
        | core[first + 6] << 8
        | core[first + 7]
    )


def store_word(core: Digits, last: int, word: int) -> None:
    first = last - 7
    core[first] = word >> 56 & 0xFF
    core[first + 1] = word >> 48 & 0xFF
    core[first + 2] = word >> 40 & 0xFF
    core[first + 3] = word >> 32 & 0xFF
    core[first + 4] = word >> 24 & 0xFF
    core[first + 5] = word >> 16 & 0xFF
    core[first + 6] = word >> 8 & 0xFF
    core[first + 7] = word & 0xFF


def low_digits(count: int) -> int:
    """A mask for the lowest `count` digits of a word, flags included. The count is 1 or more."""
    return WHOLE >> 8 * max(WORD - count, 0)


def non_digits(word: int) -> int:
    return ((word & VALUES) + ONES * 6) & FLAGS


def through_first_flag(flags: int) -> int:
    """A mask for the digits of a word up to the lowest of these flags."""
    return (flags ^ (flags - 1)) & WHOLE


def count_digits(mask: int) -> int:
    return (mask & ONES) * ONES >> 56 & 0xFF


def short_field(word: int) -> int:
    """A mask for the values of a field that ends within this word and holds only digits; else 0."""
    flags = word & FLAGS & ~FLAG  # The flag on the units digit is the sign.
    mask = through_first_flag(flags) & VALUES
    return 0 if flags == 0 or non_digits(word & mask) else mask


def plain_length(core: Digits, units: int) -> int:
    """The length of a field that holds only digits and is clear of the bottom of core; else 0."""
    if units < WORD:
        return 0
    last, word = units, load_word(core, units) & ~FLAG
    while (word | word + ONES * 6) & FLAGS == 0:  # No flag and no non-digit, in one test.
        last -= WORD
        if last < WORD:
            return 0
        word = load_word(core, last)
    mask = through_first_flag(word & FLAGS)
    return 0 if non_digits(word & mask) else units - last + count_digits(mask)


def add_words(p: int, q: int, mask: int, complement: bool, carry: int) -> int:
    """Add the values that the mask covers. Bit 60 of the result is the carry out."""
    addend = (NINES & mask) - q if complement else q
    total = (p & mask | NINES & ~mask) + addend + DECIMAL_BIAS + carry  # Nines pass a carry on.
    still_biased = (total ^ CARRY) >> 4 & ONES
    return (total & (VALUES | CARRY)) - 6 * still_biased


def tables_are_standard(cpu: Cpu) -> bool:
    if cpu.tables_suspect:
        examine_tables(cpu)
    return cpu.tables_standard


def examine_tables(cpu: Cpu) -> None:
    end = TABLES_END if cpu.model == 1 else ADD_TABLE  # A Model 2 adds without a table.
    cpu.tables_standard = TABLES.startswith(cpu.core_bytes[MULTIPLY_TABLE:end])
    cpu.tables_suspect = False
