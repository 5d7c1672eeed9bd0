"""Fields as binary integers, for multiply, divide and floating point.

The digits must leave a whole word of core below them, and so cannot wrap round it.
"""

from typing import Final

from simulator.cpu.c_types import Digits, Number
from simulator.cpu.packed_digits import VALUES, WORD, load_word, low_digits, non_digits, store_word

WORD_LIMIT: Final = 10**WORD
NATIVE_DIGITS: Final = 2 * WORD  # These fit in a 64-bit integer.
NATIVE_LIMIT: Final = 10**NATIVE_DIGITS

# The low digit of each two in a word, the low two of each four, and the low four.
LOW_ONES: Final = 0x000F000F000F000F
LOW_TWOS: Final = 0x0000007F0000007F
EACH_TWO: Final = 0x00FF00FF00FF00FF
EACH_FOUR: Final = 0x0000FFFF0000FFFF


def field_word(core: Digits, units: int, length: int, done: int) -> int:
    """The next eight values of a field, after `done` of them, with zeros beyond its end."""
    if done >= length:
        return 0
    return load_word(core, units - done) & low_digits(length - done) & VALUES


def all_digits(core: Digits, units: int, length: int) -> bool:
    """Whether these positions hold only digits, and are far enough from the bottom of core."""
    if units - length < WORD:
        return False
    found = 0
    for done in range(0, length, WORD):
        found |= non_digits(field_word(core, units, length, done))
    return found == 0


def value_of_word(word: int) -> int:
    """Join neighbouring digits into numbers of two, those into four, and those into eight."""
    word = (word + (word >> 8) * 10) & EACH_TWO
    word = (word + (word >> 16) * 100) & EACH_FOUR
    return (word & 0xFFFF) + (word >> 32) * 10_000


def word_of_value(value: int) -> int:
    """The reverse. A multiply and a shift divide every part at once, by 100 and then by 10."""
    word = value // 10_000 << 32 | value % 10_000
    hundreds = word * 10486 >> 20 & LOW_TWOS
    word = hundreds << 16 | word - hundreds * 100
    tens = word * 103 >> 10 & LOW_ONES
    return tens << 8 | word - tens * 10


def native_value(core: Digits, units: int, length: int) -> int:
    value = value_of_word(field_word(core, units, length, 0))
    if length > WORD:
        value += value_of_word(field_word(core, units, length, WORD)) * WORD_LIMIT
    return value


def store_native(core: Digits, units: int, length: int, value: int) -> None:
    for done in range(0, length, WORD):
        kept = load_word(core, units - done) & ~low_digits(length - done)
        store_word(core, units - done, kept | word_of_value(value % WORD_LIMIT))
        value //= WORD_LIMIT


def read_number(core: Digits, units: int, length: int) -> Number:
    """The magnitude of a field of any length."""
    rest = (length - 1) // NATIVE_DIGITS * NATIVE_DIGITS
    value: Number = native_value(core, units - rest, length - rest)
    while rest:
        rest -= NATIVE_DIGITS
        value = value * NATIVE_LIMIT + native_value(core, units - rest, NATIVE_DIGITS)
    return value


def store_number(core: Digits, units: int, length: int, value: Number) -> None:
    """Store a magnitude that fits in `length` digits, without flags."""
    while length > NATIVE_DIGITS:
        value, low = divmod(value, NATIVE_LIMIT)
        store_native(core, units, NATIVE_DIGITS, low)
        units -= NATIVE_DIGITS
        length -= NATIVE_DIGITS
    store_native(core, units, length, value)


def is_zero(core: Digits, units: int, length: int) -> bool:
    found = 0
    for done in range(0, length, WORD):
        found |= field_word(core, units, length, done)
    return found == 0


def difference_of(core: Digits, p: int, q: int, p_length: int, q_length: int) -> int:
    """A number with the sign of the P field's magnitude less that of Q, which is no longer."""
    difference = 0
    done = (p_length - 1) & -WORD
    while done >= 0 and difference == 0:
        difference = field_word(core, p, p_length, done) - field_word(core, q, q_length, done)
        done -= WORD
    return difference
