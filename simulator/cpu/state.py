"""Core, the registers and the indicators, and the small steps that every operation takes."""

from cards.code import FLAG, VALUE
from simulator.cpu.c_types import (
    BUFFER,
    EMPTY,
    NO_EVENT,
    NOT_MOVING,
    OVERFLOWED,
    CheckStop,
    Digits,
    Table,
)
from simulator.cpu.decode_tables import decoding_forms
from simulator.isa import (
    MULTIPLY_TABLE,
    TABLES_END,
    Indicator,
)
from simulator.stops import Cause


class Cpu:
    """Everything that an instruction can read or change."""

    def __init__(self, model: int, size: int, features: frozenset[str]) -> None:
        self.model: int = model
        self.size: int = size
        self.forms: Table = decoding_forms(model, features)
        self.has_index: bool = "index" in features

        self.core_bytes: bytearray = bytearray(BUFFER)
        self.core: Digits = self.core_bytes
        self.indicator_bytes: bytearray = bytearray(BUFFER)
        self.indicators: Digits = self.indicator_bytes
        self.stop_on_overflow: bool = False

        self.ic: int = 0  # IR-1.
        self.link: int = EMPTY  # IR-2, the return address.
        self.saved: int = EMPTY  # PR-1, as the SAVE key left it.
        self.band: int = 0
        self.indirect: bool = model == 2 or "indirect" in features

        self.current: int = 0  # Where the latest instruction began.
        self.p: int = 0  # The P address of I/O, or how far an unfinished move has come.
        self.q: int = 0
        self.moving: int = NOT_MOVING
        self.held: int = EMPTY  # A digit that a Model 2 has fetched ahead, or a product's sign.
        self.done: int = 0  # The digits of a multiplier that have been used.
        self.event: int = NO_EVENT

        self.clock: int = 0  # Microseconds.
        self.steps: int = 0  # What a limit counts: instructions, and stretches of an endless one.
        self.stalls: int = 0  # The steps that began no instruction.

        self.shortcuts: bool = True
        self.tables_suspect: bool = True  # Whether `tables_standard` may be out of date.
        self.tables_standard: bool = False

        self.guard: int = TABLES_END  # A store below this address needs a closer look.
        self.watched_bytes: bytearray = bytearray(BUFFER)
        self.watched: Digits = self.watched_bytes
        self.touched: int = EMPTY  # A watched address that has just been stored into.


def spend(cpu: Cpu, model_1: int, model_2: int) -> None:
    """Let the microseconds pass that IBM's reference card gives for each model."""
    cpu.clock += model_1 if cpu.model == 1 else model_2


def below(cpu: Cpu, address: int) -> int:
    return (address or cpu.size) - 1


def above(cpu: Cpu, address: int) -> int:
    return address + 1 if address + 1 < cpu.size else 0


def offset(cpu: Cpu, address: int, distance: int) -> int:
    address += distance
    return address if 0 <= address < cpu.size else address % cpu.size


def is_flagged(cpu: Cpu, address: int) -> bool:
    return cpu.core[address] & FLAG != 0


def wrote(cpu: Cpu, last: int, count: int) -> None:
    """Note a store into the `count` digits that end at `last`. Every operation must."""
    if last - count < cpu.guard:
        examine_store(cpu, last, count)


def examine_store(cpu: Cpu, last: int, count: int) -> None:
    if last - count < TABLES_END and (last >= MULTIPLY_TABLE or count > last + 1):
        cpu.tables_suspect = True
    if cpu.guard > TABLES_END:
        for _ in range(min(count, cpu.size)):
            if cpu.watched[last]:
                cpu.touched = last
                break
            last = below(cpu, last)


def put(cpu: Cpu, address: int, digit: int) -> None:
    cpu.core[address] = digit
    wrote(cpu, address, 1)


def put_flag(cpu: Cpu, address: int, flag: bool) -> None:
    put(cpu, address, cpu.core[address] & VALUE | (FLAG if flag else 0))


def put_value(cpu: Cpu, address: int, value: int) -> None:
    put(cpu, address, cpu.core[address] & FLAG | value)


def set_result(cpu: Cpu, zero: bool, negative: bool) -> None:
    lit: Digits = cpu.indicators
    lit[Indicator.EQUAL], lit[Indicator.HIGH] = zero, not (zero or negative)


def overflow(cpu: Cpu) -> None:
    cpu.indicators[Indicator.OVERFLOW] = True
    if cpu.stop_on_overflow:
        cpu.event = OVERFLOWED


def operand_digit(cpu: Cpu, address: int) -> int:
    """The value at an address, for arithmetic. A Model 1 makes it part of a table address."""
    value = cpu.core[address] & VALUE
    if value > 9 and cpu.model == 1:
        refuse_non_digit(address, value)
    return value


def refuse_non_digit(address: int, value: int) -> None:
    names: dict[int, str] = {10: "a record mark", 12: "a numeric blank", 15: "a group mark"}
    raise CheckStop(
        Cause.NON_DIGIT_IN_ARITHMETIC,
        f"arithmetic met {names.get(value, 'a non-digit')} at {address:05d}",
    )


def check_end(cpu: Cpu, length: int) -> None:
    """Give up on an operation that has been all round core. A real 1620 would go on for ever."""
    if length > cpu.size:
        raise CheckStop(Cause.FIELD_WITHOUT_FLAG, "a field has no flag to end it, anywhere in core")


def check_finished(cpu: Cpu) -> None:
    """A move or a multiply that is part of another operation cannot be left for later."""
    if cpu.moving != NOT_MOVING:
        check_end(cpu, cpu.size + 1)


def field_length(cpu: Cpu, address: int) -> int:
    length = 2
    address = below(cpu, address)
    while not is_flagged(cpu, address):
        length += 1
        check_end(cpu, length)
        address = below(cpu, address)
    return length
