"""Turn the five digits of P or Q into an address in core: indexing and indirect addressing."""

from typing import Final

from cards.code import FLAG, VALUE
from simulator.cpu.c_types import CheckStop, Digits, Table, exported, never_inlined
from simulator.cpu.decode_tables import place_values
from simulator.cpu.state import Cpu, below, is_flagged, offset, spend_time
from simulator.isa import ADD_TABLE
from simulator.stops import Cause

NON_DIGIT: Final = 1_000_000  # A non-digit's value. It puts any address beyond core.
INDIRECT_LOOP: Final = 100_000_000  # From `resolve`, if indirect addresses form a loop.

# The value of each byte in each place of an address. The last table rejects a flag too.
TEN_THOUSANDS: Final[Table] = place_values(10_000, NON_DIGIT)
THOUSANDS: Final[Table] = place_values(1000, NON_DIGIT)
HUNDREDS: Final[Table] = place_values(100, NON_DIGIT)
TENS: Final[Table] = place_values(10, NON_DIGIT)
UNITS: Final[Table] = place_values(1, NON_DIGIT)
UNFLAGGED_UNITS: Final[Table] = [*range(10), *[NON_DIGIT] * 246]


def direct_address(core: Digits, first: int) -> int:
    """Return the five digits that start at `first` as a number.

    The number is beyond any core if one of them is not a digit, or if the last has a flag.
    """
    return (
        TEN_THOUSANDS[core[first]]
        + THOUSANDS[core[first + 1]]
        + HUNDREDS[core[first + 2]]
        + TENS[core[first + 3]]
        + UNFLAGGED_UNITS[core[first + 4]]
    )


def read_address(cpu: Cpu, units: int, length: int) -> int:
    """Return the `length` digits that end at `units` as a number, or `NON_DIGIT`."""
    address, place = 0, 1
    for _ in range(length):
        value = cpu.core[units] & VALUE
        if value > 9:
            return NON_DIGIT
        address += value * place
        place *= 10
        units = below(cpu, units)
    return address


def index_register(cpu: Cpu, units: int) -> int:
    """Return the index register that an address names by flags on its middle three digits."""
    register = 0
    for bit in range(3):
        units = below(cpu, units)
        register |= (cpu.core[units] & FLAG) >> 4 << bit
    return register


def register_address(cpu: Cpu, register: int) -> int:
    """Return the address of an index register's units digit, in the selected band."""
    return ADD_TABLE + 40 * (cpu.band - 1) + 5 * register + 4


def indexed(cpu: Cpu, address: int, register: int) -> int:
    """Return an address plus the contents of an index register. Register 0 adds nothing."""
    if register == 0 or address == NON_DIGIT:
        return address
    units = register_address(cpu, register)
    amount = read_address(cpu, units, 5)
    if amount == NON_DIGIT:
        return NON_DIGIT
    spend_time(cpu, 0, 50)
    return (address + (-amount if is_flagged(cpu, units) else amount)) % 100_000


@exported
@never_inlined
def resolve(cpu: Cpu, units: int, length: int) -> int:
    """Return the effective address of the `length` digits that end at `units`.

    It may be beyond core, `NON_DIGIT` or `INDIRECT_LOOP`: the caller must check it.
    """
    landmark, levels = -1, 0  # A chain that comes back to a landmark is a loop (Brent's method).
    units = offset(cpu, units, 0)
    while True:
        address = read_address(cpu, units, length)
        if cpu.band:
            address = indexed(cpu, address, index_register(cpu, units))
        if not (cpu.indirect and is_flagged(cpu, units)):
            return address
        spend_time(cpu, 80, 30)  # Four cycles. The Model 2's time is a guess.
        units, length = checked_address(cpu, address, "indirect"), 5
        if units == landmark:
            return INDIRECT_LOOP
        levels += 1
        if levels & (levels - 1) == 0:
            landmark = units


def checked_address(cpu: Cpu, address: int, role: str) -> int:
    """Return the address if it is in core, or else raise a check stop that names its role."""
    if address >= cpu.size:
        refuse_address(cpu, address, role)
    return address


@never_inlined
def refuse_address(cpu: Cpu, address: int, role: str) -> None:
    """Raise the check stop for an address that holds a non-digit or is beyond core."""
    if address >= NON_DIGIT:
        raise CheckStop(
            Cause.NON_DIGIT_IN_ADDRESS,
            f"the {role} address holds a mark or a blank where a digit must be",
        )
    raise CheckStop(
        Cause.ADDRESS_BEYOND_CORE,
        f"the {role} address {address:05d} is beyond the {cpu.size:,} digits of core",
    )


def jump(cpu: Cpu, p: int) -> None:
    """Make P the address of the next instruction, after checking it."""
    cpu.ic = checked_address(cpu, p, "P")
