"""Convert fields to and from binary integers, for multiply, divide and floating point.

A field must have a whole word of core below it, so it cannot wrap round core. A native integer is
one that fits in 64 bits.
"""

from typing import Final

from simulator.cpu.c_types import Digits, Number
from simulator.cpu.packed_digits import (
    VALUES,
    WORD,
    load_word,
    low_digits_mask,
    non_digits,
    store_word,
)

WORD_LIMIT: Final = 10**WORD
NATIVE_DIGITS: Final = 2 * WORD  # This many digits fit in a 64-bit integer.
NATIVE_LIMIT: Final = 10**NATIVE_DIGITS

# Masks for a word that holds four numbers of 16 bits, or two of 32. The comments give their range.
TENS_MASK: Final = 0x000F000F000F000F  # Four of 0 to 9.
HUNDREDS_MASK: Final = 0x0000007F0000007F  # Two of 0 to 99.
TWO_DIGITS_MASK: Final = 0x00FF00FF00FF00FF  # Four of 0 to 99.
FOUR_DIGITS_MASK: Final = 0x0000FFFF0000FFFF  # Two of 0 to 9,999.


def field_word(core: Digits, units: int, length: int, done: int) -> int:
    """Return the values of a field's next eight digits after `done`, with zeros beyond its end."""
    if done >= length:
        return 0
    return load_word(core, units - done) & low_digits_mask(length - done) & VALUES


def all_digits(core: Digits, units: int, length: int) -> bool:
    """Return whether these positions hold only digits, and have a word of core below them."""
    if units - length < WORD:
        return False
    found = 0
    for done in range(0, length, WORD):
        found |= non_digits(field_word(core, units, length, done))
    return found == 0


def value_of_word(word: int) -> int:
    """Return the number that the eight digits of a word spell."""
    # Join neighbouring digits into numbers of two digits, then of four, then of eight.
    word = (word + (word >> 8) * 10) & TWO_DIGITS_MASK
    word = (word + (word >> 16) * 100) & FOUR_DIGITS_MASK
    return (word & 0xFFFF) + (word >> 32) * 10_000


def word_of_value(value: int) -> int:
    """Return the word whose eight digits spell a number."""
    # A multiply and a shift divide every part of the word at once, by 100 and then by 10.
    word = value // 10_000 << 32 | value % 10_000
    hundreds = word * 10486 >> 20 & HUNDREDS_MASK
    word = hundreds << 16 | word - hundreds * 100
    tens = word * 103 >> 10 & TENS_MASK
    return tens << 8 | word - tens * 10


def read_native(core: Digits, units: int, length: int) -> int:
    """Return the magnitude of a field of at most `NATIVE_DIGITS` digits."""
    value = value_of_word(field_word(core, units, length, 0))
    if length > WORD:
        value += value_of_word(field_word(core, units, length, WORD)) * WORD_LIMIT
    return value


def store_native(core: Digits, units: int, length: int, value: int) -> None:
    """Store a magnitude that fits in 64 bits as `length` digits, without flags."""
    for done in range(0, length, WORD):
        kept = load_word(core, units - done) & ~low_digits_mask(length - done)
        store_word(core, units - done, kept | word_of_value(value % WORD_LIMIT))
        value //= WORD_LIMIT


def read_number(core: Digits, units: int, length: int) -> Number:
    """Return the magnitude of a field of any length."""
    rest = (length - 1) // NATIVE_DIGITS * NATIVE_DIGITS
    value: Number = read_native(core, units - rest, length - rest)
    while rest:
        rest -= NATIVE_DIGITS
        value = value * NATIVE_LIMIT + read_native(core, units - rest, NATIVE_DIGITS)
    return value


def store_number(core: Digits, units: int, length: int, value: Number) -> None:
    """Store a magnitude that fits in `length` digits, without flags."""
    while length > NATIVE_DIGITS:
        value, low = divmod(value, NATIVE_LIMIT)
        store_native(core, units, NATIVE_DIGITS, low)
        units -= NATIVE_DIGITS
        length -= NATIVE_DIGITS
    store_native(core, units, length, int(value))


def is_zero(core: Digits, units: int, length: int) -> bool:
    """Return whether the `length` digits that end at `units` are all zero."""
    found = 0
    for done in range(0, length, WORD):
        found |= field_word(core, units, length, done)
    return found == 0


def compare_magnitudes(core: Digits, p: int, q: int, p_length: int, q_length: int) -> int:
    """Return a number with the sign of |P| - |Q|. The Q field must be no longer than P."""
    difference = 0
    done = (p_length - 1) & -WORD
    while done >= 0 and difference == 0:
        while 0 < done < q_length - WORD and load_word(core, p - done) == load_word(core, q - done):
            done -= WORD
        difference = field_word(core, p, p_length, done) - field_word(core, q, q_length, done)
        done -= WORD
    return difference
