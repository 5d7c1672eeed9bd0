"""One I/O operation under way: a device's only access to core, the indicators and the clock."""

import re
from binascii import unhexlify
from typing import Final, NamedTuple

from cards.code import FLAG, VALUE, Character, is_mark
from simulator import cpu as processor
from simulator.isa import Indicator
from simulator.stops import Cause, Reason

CONTROL: Final = 34
DUMP: Final = 35
READ_NUMERIC: Final = 36
READ_ALPHA: Final = 37
WRITE_NUMERIC: Final = 38
WRITE_ALPHA: Final = 39
READS: Final = (READ_NUMERIC, READ_ALPHA)
WRITES: Final = (DUMP, WRITE_NUMERIC, WRITE_ALPHA)

_MODULE = 20_000  # A dump ends with the module of core that it began in.
_STRETCH = 80  # The characters that a write with no end gives at each step.
_HEX_VALUES = b"0123456789ABCDEF" * 16  # Each digit of core without its flag.
_MARK = re.compile(b"[%s]" % re.escape(bytes(digit for digit in range(32) if is_mark(digit))))


class Wait(NamedTuple):
    """Why a device has not finished an operation. With the reason "limit" it is only busy.

    With the reason "check" the operation is over, and the machine stops until START.
    """

    reason: Reason = "limit"
    message: str = ""
    cause: Cause = Cause.PAUSED


BUSY: Final = Wait()


def no_feed(message: str) -> Wait:
    """The wait of a device that needs the operator to give it something."""
    return Wait("no-feed", message, Cause.DEVICE_NOT_READY)


class Transfer:
    """One input or output operation that is under way."""

    def __init__(
        self, cpu: processor.Cpu, op: int, device: int, modifier: int, address: int
    ) -> None:
        self._cpu = cpu
        self.op = op
        self.device = device  # Q8 Q9.
        self.modifier = modifier  # Q10 Q11, as two hex digits.
        self.address = address  # The next digit. Alphameric data starts one below P.
        self.model, self.memory = cpu.model, cpu.size
        self.width = 2 if op in (READ_ALPHA, WRITE_ALPHA) else 1  # The digits of one character.
        self.inserting = False  # Whether the INSERT key began it.
        self.check = ""  # What set read check or write check, if anything did.
        self._core_without_mark: bytearray | None = None  # Core, when a write found no end in it.

    @property
    def clock(self) -> int:
        """The machine's time, in microseconds."""
        return self._cpu.clock

    def spend(self, microseconds: int) -> None:
        """Hold the processor for this long."""
        self._cpu.clock += microseconds

    def wait_until(self, time: int) -> None:
        """Hold the processor until this time, if it has not yet come."""
        self._cpu.clock = max(self._cpu.clock, time)

    def set_indicator(self, indicator: Indicator, on: bool = True) -> None:
        """Turn an indicator on or off."""
        self._cpu.indicator_bytes[indicator] = on

    def report_bad_character(self, cause: str) -> None:
        """Set read check or write check. The operation goes on."""
        self.set_indicator(Indicator.READ_CHECK if self.op in READS else Indicator.WRITE_CHECK)
        self.check = self.check or cause

    def advance(self, digits: int) -> None:
        """Move the core address by so many digits."""
        self.address = (self.address + digits) % self._cpu.size

    def store(self, character: Character, flag: int = 0) -> None:
        """Store a character. A numeric read replaces the flag; an alphameric one keeps both."""
        cpu, at = self._cpu, self.address
        core = cpu.core_bytes
        if self.op == READ_NUMERIC:
            core[at] = character.digit | flag
        else:
            core[at] = core[at] & FLAG | character.pair >> 4
            core[at + 1] = core[at + 1] & FLAG | character.pair & VALUE
        width = self.width
        processor.wrote(cpu, at + width - 1, width)
        self.address = (at + width) % cpu.size

    def digits_at(self, address: int, count: int) -> bytes:
        """So many digits from an address upward, wrapping at the top of core."""
        core, end = self._cpu.core_bytes, address + count
        if end <= self.memory:
            return bytes(core[address:end])
        return bytes((core[: self.memory] * (end // self.memory + 1))[address:end])

    def store_digits(self, digits: bytes) -> None:
        """Store digits with their flags, wrapping at the top of core."""
        while digits:
            at, room = self.address, self.memory - self.address
            stored, digits = digits[:room], digits[room:]
            self._cpu.core_bytes[at : at + len(stored)] = stored
            processor.wrote(self._cpu, at + len(stored) - 1, len(stored))
            self.advance(len(stored))

    def resolved_p(self) -> int | None:
        """The P address after indexing and indirect addressing; None if those never end."""
        address = processor.resolve(self._cpu, self._cpu.current + 6, 5)
        if address < self.memory:
            return address
        from simulator.cpu.addressing import INDIRECT_LOOP, checked_address

        return None if address == INDIRECT_LOOP else checked_address(self._cpu, address, "P")

    def take(self, count: int) -> bytes:
        """Fetch the next characters: each is a digit with its flag, or a pair as two hex digits."""
        core, size, at = self._cpu.core_bytes, self._cpu.size, self.address
        end = at + count * self.width
        digits = core[at:end] if end <= size else core[at:size] + core[: end - size]
        self.address = end % size
        if self.op != WRITE_ALPHA:
            return bytes(digits)
        return unhexlify(digits.translate(_HEX_VALUES))

    def dump_length(self) -> int:
        """The number of digits from here to the end of this module of core."""
        return _MODULE - self.address % _MODULE

    def record_length(self, most: int) -> int | None:
        """The number of characters before a mark; None if there is none among the next `most`."""
        core, size, width = self._cpu.core_bytes, self._cpu.size, self.width
        reach = self.address + most * width
        for first, end in ((self.address, min(reach, size)), (0, reach - size)):
            while mark := _MARK.search(core, first, end):
                if mark.start() % width == width - 1:
                    return (mark.start() - self.address) % size // width
                first = mark.end()
        return None

    def take_record(self) -> tuple[bytes, bool]:
        """Fetch the characters to write, and say whether that is all of them."""
        if self.op == DUMP:
            return self.take(self.dump_length()), True
        core = self._cpu.core_bytes
        # Comparing core with a copy is a hundred times quicker than searching it again.
        if self._core_without_mark is None or not core.startswith(self._core_without_mark):
            if (length := self.record_length(self.memory // self.width)) is not None:
                return self.take(length), True
            self._core_without_mark = core[: self.memory]
        return self.take(_STRETCH), False
