"""Core, the registers and the indicators, and the small steps that every operation takes."""

from cards.code import FLAG, VALUE
from simulator.cpu.c_types import (
    BUFFER,
    CACHE_SIZE,
    EMPTY,
    NO_EVENT,
    NOT_MOVING,
    OVERFLOWED,
    Cache,
    CheckStop,
    Digits,
    Table,
    exported,
    never_inlined,
)
from simulator.cpu.decode_tables import decoding_forms
from simulator.isa import (
    MULTIPLY_TABLE,
    TABLES_END,
    Indicator,
)
from simulator.stops import Cause


class Cpu:
    """The processor's state: everything that an instruction can read or change."""

    def __init__(self, model: int, size: int, features: frozenset[str]) -> None:
        self.model: int = model
        self.size: int = size
        self.forms: Table = decoding_forms(model, features)
        self.has_index: bool = "index" in features

        # Compiled, a `Digits` field is private. Other code uses the bytearray that it points to.
        self.core_bytes: bytearray = bytearray(BUFFER)
        self.core: Digits = self.core_bytes
        self.indicator_bytes: bytearray = bytearray(BUFFER)
        self.indicators: Digits = self.indicator_bytes
        self.stop_on_overflow: bool = False

        self.ic: int = 0  # IR-1, the address of the next instruction.
        self.link: int = EMPTY  # IR-2, the return address.
        self.saved: int = EMPTY  # PR-1, the address that the SAVE key stored.
        self.band: int = 0  # The selected band of index registers; 0 is none.
        self.indirect: bool = model == 2 or "indirect" in features

        self.current: int = 0  # The address of the latest instruction to start.
        self.p: int = 0  # The P address of I/O, or the next one of an unfinished operation.
        self.q: int = 0  # The next Q address of an unfinished operation.
        self.moving: int = NOT_MOVING  # The kind of operation that is unfinished.
        self.held: int = EMPTY  # A digit that a Model 2 has fetched ahead, or a product's sign.
        self.done: int = 0  # The digits of a multiplier that have been used.
        self.event: int = NO_EVENT  # Why the run ended before its limit.

        # Instructions that have been decoded: see `step`. They are no part of the machine's state.
        self.known_starts: Cache = [0] * CACHE_SIZE
        self.known_ends: Cache = [0] * CACHE_SIZE
        self.known_meanings: Cache = [0] * CACHE_SIZE

        # These hold a disk operation's control field and cylinder.
        self.sector_address: int = 0
        self.sector_count: int = 0
        self.disk_core_address: int = 0
        self.address_chose_drive: bool = False
        self.cylinder_bytes: bytearray = bytearray(BUFFER)
        self.cylinder: Digits = self.cylinder_bytes
        # The disk sets these to let the processor read that cylinder again, within this run.
        self.holds_cylinder: bool = False
        self.seek_ends_at: int = 0

        self.clock: int = 0  # Microseconds.
        self.steps: int = 0  # Instructions, plus each resumption of an unfinished one.
        self.stalls: int = 0  # The steps that did not start an instruction.

        self.shortcuts: bool = True  # Whether operations may work on many digits at once.
        self.tables_suspect: bool = True  # Whether `tables_standard` may be out of date.
        self.tables_standard: bool = False  # Whether core holds the usual arithmetic tables.

        self.guard: int = TABLES_END  # A store below this address may hit a table or a watchpoint.
        self.watched_bytes: bytearray = bytearray(BUFFER)
        self.watched: Digits = self.watched_bytes  # Not 0 at each address that is watched.
        self.touched: int = EMPTY  # A watched address that has just been stored into.


def spend_time(cpu: Cpu, model_1: int, model_2: int) -> None:
    """Advance the clock by the microseconds that IBM's reference card gives for this model."""
    cpu.clock += model_1 if cpu.model == 1 else model_2


def below(cpu: Cpu, address: int) -> int:
    """Return the next lower address. Core wraps round from 0 to its top."""
    return (address or cpu.size) - 1


def above(cpu: Cpu, address: int) -> int:
    """Return the next higher address. Core wraps round from its top to 0."""
    return address + 1 if address + 1 < cpu.size else 0


def offset(cpu: Cpu, address: int, distance: int) -> int:
    """Return the address that is `distance` higher, wrapping round core."""
    address += distance
    return address if 0 <= address < cpu.size else address % cpu.size


def is_flagged(cpu: Cpu, address: int) -> bool:
    """Return whether the digit at an address has a flag."""
    return cpu.core[address] & FLAG != 0


@exported
def wrote(cpu: Cpu, last: int, count: int) -> None:
    """Note a store into the `count` digits that end at `last`. Call this after every store."""
    if last - count < cpu.guard:
        examine_store(cpu, last, count)


@never_inlined
def examine_store(cpu: Cpu, last: int, count: int) -> None:
    """Note whether a store touched the arithmetic tables or a watched address."""
    if last - count < TABLES_END and (last >= MULTIPLY_TABLE or count > last + 1):
        cpu.tables_suspect = True
    if cpu.guard > TABLES_END:
        for _ in range(min(count, cpu.size)):
            if cpu.watched[last]:
                cpu.touched = last
                break
            last = below(cpu, last)


def put(cpu: Cpu, address: int, digit: int) -> None:
    """Store a digit, with its flag."""
    cpu.core[address] = digit
    wrote(cpu, address, 1)


def put_flag(cpu: Cpu, address: int, flag: bool) -> None:
    """Set or clear the flag at an address, and keep the value there."""
    put(cpu, address, cpu.core[address] & VALUE | (FLAG if flag else 0))


def put_value(cpu: Cpu, address: int, value: int) -> None:
    """Store a value at an address, and keep the flag there."""
    put(cpu, address, cpu.core[address] & FLAG | value)


def set_high_and_equal(cpu: Cpu, zero: bool, negative: bool) -> None:
    """Set the High and Equal indicators for a result."""
    indicators: Digits = cpu.indicators
    indicators[Indicator.EQUAL], indicators[Indicator.HIGH] = zero, not (zero or negative)


def signal_overflow(cpu: Cpu) -> None:
    """Turn on the Overflow indicator, and end the run if the O'FLOW switch is at STOP."""
    cpu.indicators[Indicator.OVERFLOW] = True
    if cpu.stop_on_overflow:
        cpu.event = OVERFLOWED


def operand_digit(cpu: Cpu, address: int) -> int:
    """Return the value at an address, for arithmetic.

    A Model 1 makes the value part of a table address, so a non-digit is a check stop there.
    """
    value = cpu.core[address] & VALUE
    if value > 9 and cpu.model == 1:
        refuse_non_digit(address, value)
    return value


def refuse_non_digit(address: int, value: int) -> None:
    """Raise the check stop for a non-digit in arithmetic."""
    names: dict[int, str] = {10: "a record mark", 12: "a numeric blank", 15: "a group mark"}
    raise CheckStop(
        Cause.NON_DIGIT_IN_ARITHMETIC,
        f"arithmetic met {names.get(value, 'a non-digit')} at {address:05d}",
    )


def check_field_ends(cpu: Cpu, length: int) -> None:
    """Raise a check stop if a field is longer than core. A real 1620 would go on for ever."""
    if length > cpu.size:
        raise CheckStop(Cause.FIELD_WITHOUT_FLAG, "a field has no flag to end it, anywhere in core")


def check_finished(cpu: Cpu) -> None:
    """Raise a check stop if a move or a multiply inside another operation did not finish."""
    if cpu.moving != NOT_MOVING:
        check_field_ends(cpu, cpu.size + 1)


def field_length(cpu: Cpu, address: int) -> int:
    """Return the number of digits in the field whose units digit is at an address."""
    length = 2
    address = below(cpu, address)
    while not is_flagged(cpu, address):
        length += 1
        check_field_ends(cpu, length)
        address = below(cpu, address)
    return length
