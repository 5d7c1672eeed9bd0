"""Shortcuts that treat eight digits of core as one 64-bit word, the units in its lowest byte.

A shortcut first makes sure that working digit by digit could give no other result: the tables are
standard, the fields hold only digits, and they neither overlap nor wrap round core.
"""

from typing import Final

from cards.code import FLAG, VALUE
from simulator.cpu.c_types import Digits, never_inlined
from simulator.cpu.state import Cpu
from simulator.isa import ADD_TABLE, MULTIPLY_TABLE, TABLES, TABLES_END

WORD: Final = 8  # The digits in a word.

# Each of these repeats one byte in every place of a word.
ONES: Final = 0x0101010101010101
VALUES: Final = ONES * VALUE
FLAGS: Final = ONES * FLAG
SIXES: Final = ONES * 6
NINES: Final = ONES * 9
VALUES_AND_FLAGS: Final = VALUES | FLAGS

# Added to a sum, this makes each byte that passes 9 carry into the next, and the top one to bit 60.
DECIMAL_BIAS: Final = 0x06F6F6F6F6F6F6F6
CARRY: Final = 1 << 60


def load_word(core: Digits, last: int) -> int:
    """Return the eight digits that end at `last` as a word."""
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


def eight_digits(core: Digits, first: int) -> int:
    """Return the eight digits from `first`, for a test to which their order does not matter."""
    low = core[first] | core[first + 1] << 8 | core[first + 2] << 16 | core[first + 3] << 24
    high = core[first + 4] << 32 | core[first + 5] << 40 | core[first + 6] << 48
    return low | high | core[first + 7] << 56


def store_word(core: Digits, last: int, word: int) -> None:
    """Store a word as the eight digits that end at `last`."""
    first = last - 7
    core[first] = word >> 56 & 0xFF
    core[first + 1] = word >> 48 & 0xFF
    core[first + 2] = word >> 40 & 0xFF
    core[first + 3] = word >> 32 & 0xFF
    core[first + 4] = word >> 24 & 0xFF
    core[first + 5] = word >> 16 & 0xFF
    core[first + 6] = word >> 8 & 0xFF
    core[first + 7] = word & 0xFF


def low_digits_mask(count: int) -> int:
    """Return a mask for the lowest `count` digits of a word, with flags. `count` is 1 or more."""
    return VALUES_AND_FLAGS >> 8 * max(WORD - count, 0)


def non_digits(word: int) -> int:
    """Return a word with a flag in each place where this word has a value above 9."""
    return ((word & VALUES) + SIXES) & FLAGS


def mask_through_first_flag(flags: int) -> int:
    """Return a mask for the digits of a word, up to and including the lowest of these flags."""
    return (flags ^ (flags - 1)) & VALUES_AND_FLAGS


def count_digits(mask: int) -> int:
    """Return the number of digits that a mask covers."""
    return (mask & ONES) * ONES >> 56 & 0xFF


def short_field_mask(word: int) -> int:
    """Return a mask for the values of the field in a word.

    Return 0 if the field goes beyond the word, or holds a non-digit.
    """
    flags = word & FLAGS & ~FLAG  # The flag on the units digit is the sign.
    mask = mask_through_first_flag(flags) & VALUES
    return 0 if flags == 0 or non_digits(word & mask) else mask


def skip_plain_digits(core: Digits, last: int) -> int:
    """Return an address at or below `last`, above which are only digits without flags."""
    while last >= 5 * WORD:
        first, middle = last - 4 * WORD + 1, last - 2 * WORD + 1
        # Adding 6 takes a flag or a non-digit to 16 or more.
        found = eight_digits(core, first) + SIXES | eight_digits(core, first + WORD) + SIXES
        found |= eight_digits(core, middle) + SIXES | eight_digits(core, middle + WORD) + SIXES
        if found & ~VALUES:
            break
        last -= 4 * WORD
    return last


def shortcut_length(core: Digits, units: int) -> int:
    """Return the length of a field, or 0 if it holds a non-digit or is near the bottom of core."""
    if units < WORD:
        return 0
    last, word = units, load_word(core, units) & ~FLAG
    while (word | word + SIXES) & FLAGS == 0:  # No flag and no non-digit, in one test.
        last = skip_plain_digits(core, last - WORD)
        if last < WORD:
            return 0
        word = load_word(core, last)
    mask = mask_through_first_flag(word & FLAGS)
    return 0 if non_digits(word & mask) else units - last + count_digits(mask)


def add_words(p: int, q: int, mask: int, complement: bool, carry: int) -> int:
    """Add the values that the mask covers. Bit 60 of the result is the carry out."""
    addend = (NINES & mask) - q if complement else q
    total = (p & mask | NINES & ~mask) + addend + DECIMAL_BIAS + carry  # Nines pass a carry on.
    return without_bias(total) | total & CARRY


def without_bias(total: int) -> int:
    """Return the digits of a sum that includes `DECIMAL_BIAS`. A place that carried has none."""
    return (total & VALUES) - 6 * ((total ^ CARRY) >> 4 & ONES)


def tables_are_standard(cpu: Cpu) -> bool:
    """Return whether core holds the usual arithmetic tables."""
    if cpu.tables_suspect:
        examine_tables(cpu)
    return cpu.tables_standard


@never_inlined
def examine_tables(cpu: Cpu) -> None:
    """Compare the tables in core with the usual ones, and remember the answer."""
    end = TABLES_END if cpu.model == 1 else ADD_TABLE  # A Model 2 adds without a table.
    cpu.tables_standard = TABLES.startswith(cpu.core_bytes[MULTIPLY_TABLE:end])
    cpu.tables_suspect = False
