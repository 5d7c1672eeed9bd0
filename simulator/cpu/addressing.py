"""From the five digits of P or Q to an address in core."""

from typing import Final

from cards.code import FLAG, VALUE
from simulator.cpu.c_types import CheckStop, Digits, Table
from simulator.cpu.decode_tables import place_values
from simulator.cpu.state import Cpu, below, is_flagged, offset, spend
from simulator.isa import ADD_TABLE
from simulator.stops import Cause

UNUSUAL: Final = 1_000_000  # Stands for a non-digit, and puts any sum beyond core.
ENDLESS: Final = 100_000_000  # What a chain of indirect addresses that loops resolves to.


TEN_THOUSANDS: Final[Table] = place_values(10_000, UNUSUAL)
THOUSANDS: Final[Table] = place_values(1000, UNUSUAL)
HUNDREDS: Final[Table] = place_values(100, UNUSUAL)
TENS: Final[Table] = place_values(10, UNUSUAL)
UNITS: Final[Table] = place_values(1, UNUSUAL)
PLAIN_UNITS: Final[Table] = [*range(10), *[UNUSUAL] * 246]


def direct_address(core: Digits, first: int) -> int:
    """Five digits as a number: beyond any core if one is no digit or the last is flagged."""
    return (
        TEN_THOUSANDS[core[first]]
        + THOUSANDS[core[first + 1]]
        + HUNDREDS[core[first + 2]]
        + TENS[core[first + 3]]
        + PLAIN_UNITS[core[first + 4]]
    )


def read_address(cpu: Cpu, units: int, length: int) -> int:
    address, place = 0, 1
    for _ in range(length):
        value = cpu.core[units] & VALUE
        if value > 9:
            return UNUSUAL
        address += value * place
        place *= 10
        units = below(cpu, units)
    return address


def index_register(cpu: Cpu, units: int) -> int:
    """The number that flags on the tens, hundreds and thousands of an address spell."""
    register = 0
    for bit in range(3):
        units = below(cpu, units)
        register |= (cpu.core[units] & FLAG) >> 4 << bit
    return register


def register_address(cpu: Cpu, register: int) -> int:
    return ADD_TABLE + 40 * (cpu.band - 1) + 5 * register + 4


def indexed(cpu: Cpu, address: int, register: int) -> int:
    if register == 0 or address == UNUSUAL:
        return address
    units = register_address(cpu, register)
    amount = read_address(cpu, units, 5)
    if amount == UNUSUAL:
        return UNUSUAL
    spend(cpu, 0, 50)
    return (address + (-amount if is_flagged(cpu, units) else amount)) % 100_000


def resolve(cpu: Cpu, units: int, length: int) -> int:
    """The effective address of the `length` digits that end at `units`. It is not checked yet."""
    landmark, levels = -1, 0  # A chain that comes back to a landmark is a loop (Brent's method).
    units = offset(cpu, units, 0)
    while True:
        address = read_address(cpu, units, length)
        if cpu.band:
            address = indexed(cpu, address, index_register(cpu, units))
        if not (cpu.indirect and is_flagged(cpu, units)):
            return address
        spend(cpu, 80, 30)  # Neither time is on IBM's cards.
        units, length = checked(cpu, address, "indirect"), 5
        if units == landmark:
            return ENDLESS
        levels += 1
        if levels & (levels - 1) == 0:
            landmark = units


def checked(cpu: Cpu, address: int, role: str) -> int:
    if address >= cpu.size:
        refuse_address(cpu, address, role)
    return address


def refuse_address(cpu: Cpu, address: int, role: str) -> None:
    if address >= UNUSUAL:
        raise CheckStop(
            Cause.NON_DIGIT_IN_ADDRESS,
            f"the {role} address holds a mark or a blank where a digit must be",
        )
    raise CheckStop(
        Cause.ADDRESS_BEYOND_CORE,
        f"the {role} address {address:05d} is beyond the {cpu.size:,} digits of core",
    )


def jump(cpu: Cpu, p: int) -> None:
    cpu.ic = checked(cpu, p, "P")
