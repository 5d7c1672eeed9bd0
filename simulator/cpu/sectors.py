"""The processor's side of a disk operation: it reads the control field, and moves the digits.

The drives are in `simulator/devices/disk.py`, which copies the cylinder under an arm to
`Cpu.cylinder`. This part is compiled because Monitor does hundreds of operations in a short job.

A sector operation moves the 100 digits of data in each sector. A track operation moves all 105
digits of each of a track's 20 sectors. An error ends the operation, and what was moved stays.
"""

from typing import Final

from cards.code import FLAG, GROUP_MARK, VALUE
from simulator.cpu.addressing import (
    INDIRECT_LOOP,
    NON_DIGIT,
    checked_address,
    read_address,
    resolve,
)
from simulator.cpu.c_types import (
    CHECK_ONLY,
    DIFFERENT_DIGITS,
    EARLY_GROUP_MARK,
    EMPTY,
    MISSING_GROUP_MARK,
    NO_LENGTH_CHECK,
    NO_PROBLEM,
    NO_SUCH_SECTOR,
    PAST_CYLINDER,
    READ_ONLY_SECTOR,
    WHOLE_TRACK,
    CheckStop,
    Digits,
    exported,
    never_inlined,
)
from simulator.cpu.packed_digits import WORD, load_word, store_word
from simulator.cpu.state import Cpu, above, offset, wrote
from simulator.isa import Indicator
from simulator.stops import Cause

DISK: Final = 7  # Its device number.
ADDRESS_DIGITS: Final = 5
DATA_DIGITS: Final = 100
SECTOR_DIGITS: Final = 105
SECTORS_IN_TRACK: Final = 20
SECTORS_IN_CYLINDER: Final = 200
SECTORS_IN_PACK: Final = 20_000

# Microseconds. The wait for a sector to come round is IBM's average.
TURNING_TIME: Final = 22_000
SECTOR_TIME: Final = 2000


@exported
def begin_disk_operation(cpu: Cpu, is_seek: bool, at: int, drives: int) -> int:
    """Read the control field at P, and return the number of the drive that it chooses.

    The result is EMPTY if a seek's indirect addresses form a loop.
    """
    lit: Digits = cpu.indicators
    lit[Indicator.ADDRESS_CHECK] = lit[Indicator.WRONG_LENGTH] = False
    lit[Indicator.CYLINDER_OVERFLOW] = False
    if is_seek:  # The P of a K has not been resolved, since no other device uses it.
        at = resolve(cpu, cpu.current + 6, 5)
        if at == INDIRECT_LOOP:
            return EMPTY
    drive_code = read_control_field(cpu, checked_address(cpu, at, "P"))
    if not is_seek and checked_address(cpu, cpu.disk_core_address, "disk's core") & 1:
        raise CheckStop(
            Cause.BAD_DISK_CONTROL_FIELD,
            f"the disk's core address must be even, and {cpu.disk_core_address:05d} is odd",
        )
    cpu.address_chose_drive = drives > 1 and drive_code & 1 == 0
    if cpu.address_chose_drive:
        return cpu.sector_address // SECTORS_IN_PACK
    return drive_code // 2 if drives > 1 else 0


def read_control_field(cpu: Cpu, at: int) -> int:
    """Put a control field's addresses and count in their registers, and return its drive code."""
    drive_code = read_address(cpu, at, 1)
    cpu.sector_address = read_address(cpu, offset(cpu, at, 5), 5)
    cpu.sector_count = read_address(cpu, offset(cpu, at, 8), 3)
    cpu.disk_core_address = read_address(cpu, offset(cpu, at, 13), 5)
    if at & 1:
        refuse_control_field(at, "must start at an even address")
    if drive_code + cpu.sector_address + cpu.sector_count + cpu.disk_core_address >= NON_DIGIT:
        refuse_control_field(at, "holds a mark or a blank")
    if drive_code > 7:
        refuse_control_field(at, "must have a drive code from 0 to 7")
    return drive_code


def refuse_control_field(at: int, fault: str) -> None:
    """Raise the check stop for a control field that cannot be used."""
    raise CheckStop(Cause.BAD_DISK_CONTROL_FIELD, f"the disk control field at {at:05d} {fault}")


@never_inlined
def read_without_drive(cpu: Cpu, at: int) -> bool:
    """Do a disk read from the cylinder that is here, and return True; or do nothing.

    A read changes nothing in the drive, so this shortcut need not leave the run loop.
    """
    core: Digits = cpu.core
    function = core[cpu.current + 11] & VALUE
    if not (cpu.holds_cylinder and read_address(cpu, cpu.current + 9, 2) == DISK and function < 8):
        return False
    begin_disk_operation(cpu, is_seek=False, at=at, drives=1)
    cpu.clock = max(cpu.clock, cpu.seek_ends_at)
    move_sectors(cpu, is_write=False, function=function, compare_disable=False)
    return True


@exported
def move_sectors(cpu: Cpu, is_write: bool, function: int, compare_disable: bool) -> int:
    """Read, check or write, as Q11 says. Return the problem that ended it, or NO_PROBLEM."""
    problem = move_until_problem(cpu, is_write, function, compare_disable)
    if problem:
        cpu.indicators[problem // 10] = True
    return problem


def move_until_problem(cpu: Cpu, is_write: bool, function: int, compare_disable: bool) -> int:
    """Move one sector after another, until the count is used up or there is a problem."""
    cpu.clock += TURNING_TIME
    address, count = cpu.sector_address, cpu.sector_count or 1000
    if function & WHOLE_TRACK:
        sector, count = address % SECTORS_IN_CYLINDER - address % SECTORS_IN_TRACK, SECTORS_IN_TRACK
    else:
        sector = find_sector(cpu, address)
    checks_length: bool = function & NO_LENGTH_CHECK == 0
    checks_address: bool = function & WHOLE_TRACK == 0 or (is_write and not compare_disable)
    length = SECTOR_DIGITS if function & WHOLE_TRACK else DATA_DIGITS
    for done in range(count):
        if done and checks_length and is_at_group_mark(cpu):
            return EARLY_GROUP_MARK
        if sector == SECTORS_IN_CYLINDER:
            return PAST_CYLINDER
        if checks_address and not has_address(cpu, sector, address + done):
            return NO_SUCH_SECTOR
        if is_write and length == DATA_DIGITS and cpu.cylinder[sector * SECTOR_DIGITS] & FLAG:
            return READ_ONLY_SECTOR
        sector += 1
        cpu.clock += SECTOR_TIME
        if is_write:
            problem = write_sector(cpu, sector * SECTOR_DIGITS - length, length, checks_length)
        elif function & CHECK_ONLY:
            problem = check_sector(cpu, sector * SECTOR_DIGITS - length, length, checks_length)
        else:
            problem = read_sector(cpu, sector * SECTOR_DIGITS - length, length, checks_length)
        if problem:
            return problem
    return MISSING_GROUP_MARK if checks_length and not is_at_group_mark(cpu) else NO_PROBLEM


def find_sector(cpu: Cpu, address: int) -> int:
    """Return the sector of the cylinder that has an address; or, if none has, its usual place."""
    usual = address % SECTORS_IN_CYLINDER
    if not has_address(cpu, usual, address):  # It may have been recorded elsewhere on its track.
        first = usual - usual % SECTORS_IN_TRACK
        for sector in range(first, first + SECTORS_IN_TRACK):
            if has_address(cpu, sector, address):
                return sector
    return usual


def has_address(cpu: Cpu, sector: int, address: int) -> bool:
    """Return whether a sector has an address. Its range matters only if that chose the drive."""
    recorded = 0
    for at in range(sector * SECTOR_DIGITS, sector * SECTOR_DIGITS + ADDRESS_DIGITS):
        if cpu.cylinder[at] & VALUE > 9:
            return False
        recorded = 10 * recorded + (cpu.cylinder[at] & VALUE)
    if cpu.address_chose_drive:
        return recorded == address
    return recorded % SECTORS_IN_PACK == address % SECTORS_IN_PACK


def is_at_group_mark(cpu: Cpu) -> bool:
    """Return whether the next digit of core to be moved is a group mark."""
    return cpu.core[cpu.disk_core_address] & VALUE == GROUP_MARK


def read_sector(cpu: Cpu, first: int, length: int, checks_length: bool) -> int:
    """Copy digits of the cylinder to core. Under the length check, a group mark is the last."""
    core: Digits = cpu.core
    cylinder: Digits = cpu.cylinder
    address, done, problem = cpu.disk_core_address, 0, NO_PROBLEM
    if cpu.shortcuts and not checks_length:
        while done + WORD < length and address + WORD < cpu.size:
            done, address = done + WORD, address + WORD
            store_word(core, address - 1, load_word(cylinder, first + done - 1))
    while done < length and not problem:
        digit = cylinder[first + done]
        core[address] = digit
        done, address = done + 1, above(cpu, address)
        if checks_length and digit & VALUE == GROUP_MARK:
            problem = EARLY_GROUP_MARK
    wrote(cpu, offset(cpu, address, -1), done)
    cpu.disk_core_address = address
    return problem


def check_sector(cpu: Cpu, first: int, length: int, checks_length: bool) -> int:
    """Compare digits of the cylinder with core, flags and all."""
    for at in range(first, first + length):
        if cpu.cylinder[at] != cpu.core[cpu.disk_core_address]:
            return DIFFERENT_DIGITS
        if checks_length and is_at_group_mark(cpu):
            return EARLY_GROUP_MARK
        cpu.disk_core_address = above(cpu, cpu.disk_core_address)
    return NO_PROBLEM


def write_sector(cpu: Cpu, first: int, length: int, checks_length: bool) -> int:
    """Copy digits of core to the cylinder. The sector is finished even after a group mark."""
    problem = NO_PROBLEM
    for at in range(first, first + length):
        if checks_length and is_at_group_mark(cpu):
            problem = EARLY_GROUP_MARK
        cpu.cylinder[at] = cpu.core[cpu.disk_core_address]
        cpu.disk_core_address = above(cpu, cpu.disk_core_address)
    return problem
