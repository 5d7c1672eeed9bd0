"""One read, check or write of the 1311, within the cylinder where a drive's arm is.

A sector operation moves the 100 digits of data in each sector. A track operation moves all 105
digits of each of a track's 20 sectors, with their addresses. An error ends the operation, and what
was moved until then stays.
"""

import re
from functools import lru_cache
from typing import Final, NamedTuple

from cards.code import FLAG, GROUP_MARK, VALUE
from cards.media import DiskPack
from simulator.devices.transfer import Transfer
from simulator.isa import Indicator

_SECTOR: Final = DiskPack.SECTOR_DIGITS
_ADDRESS: Final = DiskPack.ADDRESS_DIGITS
_IN_CYLINDER: Final = DiskPack.SECTORS_IN_CYLINDER
_IN_TRACK: Final = DiskPack.SECTORS_IN_TRACK

_NO_ADDRESS = -1  # Stands for a recorded address that holds a mark or a blank.
_AS_TEXT = bytes(b"0123456789??????"[digit & VALUE] for digit in range(256))
_WITHOUT_FLAGS = bytes(digit & VALUE for digit in range(256))
_FLAGGED = re.compile(b"[%c-\xff]" % FLAG)


class Problem(NamedTuple):
    """The indicator that an operation turns on, and the reason in words."""

    indicator: Indicator
    reason: str


class Span(NamedTuple):
    """The sectors of a cylinder that an operation can reach, and what stops it going further."""

    first: int
    length: int
    is_track: bool
    problem: Problem | None = None

    @property
    def width(self) -> int:
        """The number of digits that are moved for each sector."""
        return _SECTOR if self.is_track else DiskPack.DATA_DIGITS


_NO_SUCH_ADDRESS = Problem(
    Indicator.ADDRESS_CHECK, "no sector there has the address that is wanted"
)
_READ_ONLY = Problem(Indicator.ADDRESS_CHECK, "a sector's address has the read-only flag")
_PAST_CYLINDER = Problem(Indicator.CYLINDER_OVERFLOW, "it ran past the end of the cylinder")
_EARLY_MARK = Problem(Indicator.WRONG_LENGTH, "a group mark came before the end of the data")
_MISSING_MARK = Problem(Indicator.WRONG_LENGTH, "no group mark follows the data in core")
_DIFFERENT = Problem(Indicator.WRONG_LENGTH, "the disk and core differ")


def number_in(digits: bytes) -> int | None:
    """The number that digits spell, whatever their flags; None if one is a mark or a blank."""
    text = digits.translate(_AS_TEXT)
    return int(text) if text.isdigit() else None


def find_sectors(cylinder: bytes, address: int, count: int, modulus: int, writing: bool) -> Span:
    """The sectors that a sector operation reaches. Addresses are compared modulo `modulus`."""
    recorded, wanted = _recorded_addresses(cylinder, modulus), address % modulus
    first = address % _IN_CYLINDER
    if recorded[first] != wanted:  # It may have been recorded elsewhere on its track.
        track = first - first % _IN_TRACK
        if wanted not in recorded[track : track + _IN_TRACK]:
            return Span(first, 0, False, _NO_SUCH_ADDRESS)
        first = recorded.index(wanted, track)
    fitting = min(count, _IN_CYLINDER - first)
    length = _count_in_sequence(recorded[first : first + fitting], wanted, modulus)
    first_digits = cylinder[first * _SECTOR : (first + length) * _SECTOR : _SECTOR]
    if writing and (protected := _FLAGGED.search(first_digits)):
        return Span(first, protected.start(), False, _READ_ONLY)
    if length < fitting:
        return Span(first, length, False, _NO_SUCH_ADDRESS)
    return Span(first, length, False, _PAST_CYLINDER if length < count else None)


def find_track(cylinder: bytes, address: int, modulus: int, comparing: bool) -> Span:
    """The sectors that a track operation reaches. Only a write compares their old addresses."""
    first, length = address % _IN_CYLINDER - address % _IN_TRACK, _IN_TRACK
    if comparing:
        recorded = _recorded_addresses(cylinder, modulus)[first : first + _IN_TRACK]
        length = _count_in_sequence(recorded, address % modulus, modulus)
    return Span(first, length, True, _NO_SUCH_ADDRESS if length < _IN_TRACK else None)


def read(transfer: Transfer, cylinder: bytes, span: Span, checks_length: bool) -> Problem | None:
    """Copy sectors into core."""
    digits, problem = _digits_of(cylinder, span), span.problem
    if checks_length:
        length, problem = _length_in_core(transfer, span)
        if (mark := _first_group_mark(digits[:length])) is not None:
            length, problem = mark + 1, _EARLY_MARK
        digits = digits[:length]
    transfer.store_digits(digits)
    return problem


def check(transfer: Transfer, cylinder: bytes, span: Span, checks_length: bool) -> Problem | None:
    """Compare sectors with core, flags and all."""
    digits = _digits_of(cylinder, span)
    if digits != transfer.digits_at(transfer.address, len(digits)):
        return _DIFFERENT
    if checks_length and _first_group_mark(digits) is not None:
        return _EARLY_MARK
    return _length_in_core(transfer, span)[1] if checks_length else span.problem


def write(
    transfer: Transfer, cylinder: bytes, span: Span, checks_length: bool
) -> tuple[bytes, Problem | None]:
    """Copy core onto sectors, and return the cylinder as it then is."""
    width, problem = span.width, span.problem
    length = span.length * width
    if checks_length:
        length, problem = _length_in_core(transfer, span)
    digits = transfer.digits_at(transfer.address, length)
    if checks_length and (mark := _first_group_mark(digits)) is not None:
        length, problem = mark - mark % width + width, _EARLY_MARK  # That sector is finished.
    written = bytearray(cylinder)
    for number, at in enumerate(range(0, length, width), span.first + 1):
        written[number * _SECTOR - width : number * _SECTOR] = digits[at : at + width]
    return bytes(written), problem


def _digits_of(cylinder: bytes, span: Span) -> bytes:
    start, end, width = span.first * _SECTOR, (span.first + span.length) * _SECTOR, span.width
    starts = range(start + _SECTOR - width, end, _SECTOR)
    return b"".join([cylinder[at : at + width] for at in starts])


def _length_in_core(transfer: Transfer, span: Span) -> tuple[int, Problem | None]:
    """The digits to move under the length check: up to a group mark where a sector would start."""
    width, length = span.width, span.length * span.width
    sector_starts = transfer.digits_at(transfer.address, length + 1)[width::width]
    mark = _first_group_mark(sector_starts)
    if mark is None:
        return length, span.problem or _MISSING_MARK
    is_at_the_end = mark + 1 == span.length and not span.problem
    return (mark + 1) * width, None if is_at_the_end else _EARLY_MARK


def _first_group_mark(digits: bytes) -> int | None:
    at = digits.translate(_WITHOUT_FLAGS).find(GROUP_MARK)
    return at if at >= 0 else None


def _count_in_sequence(recorded: tuple[int, ...], first: int, modulus: int) -> int:
    """The number of these addresses, from the start, that count up from `first`."""
    if recorded == tuple(range(first, first + len(recorded))):
        return len(recorded)
    wrong = (n for n, address in enumerate(recorded) if address != (first + n) % modulus)
    return next(wrong, len(recorded))


def _recorded_addresses(cylinder: bytes, modulus: int) -> tuple[int, ...]:
    """The address on each sector of a cylinder."""
    return _addresses_in(tuple([cylinder[place::_SECTOR] for place in range(_ADDRESS)]), modulus)


@lru_cache(maxsize=1024)
def _addresses_in(places: tuple[bytes, ...], modulus: int) -> tuple[int, ...]:
    """Join the five digits of each address. Addresses seldom change, so the result is kept."""
    numbers = (number_in(bytes(digits)) for digits in zip(*places, strict=True))
    return tuple([_NO_ADDRESS if number is None else number % modulus for number in numbers])
