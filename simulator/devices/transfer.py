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
ALPHAMERIC: Final = (READ_ALPHA, WRITE_ALPHA)
READS: Final = (READ_NUMERIC, READ_ALPHA)
WRITES: Final = (DUMP, WRITE_NUMERIC, WRITE_ALPHA)

_MODULE = 20_000  # A dump ends with the module of core that it began in.
_STRETCH = 80  # The characters that a write with no end gives at each step.
_HEX_VALUES = b"0123456789ABCDEF" * 16  # Each digit of core without its flag.
_ONLY_FLAGS = bytes(digit & FLAG for digit in range(256))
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
        self.cpu = cpu  # For the disk, which leaves part of its work to the processor.
        self.op = op
        self.device = device  # Q8 Q9.
        self.modifier = modifier  # Q10 Q11, as two hex digits.
        self.address = address  # The next digit. Alphameric data starts one below P.
        self.model = cpu.model
        self.width = 2 if op in ALPHAMERIC else 1  # The digits of one character.
        self.inserting = False  # Whether the INSERT key began it.
        self.check = ""  # What set read check or write check, if anything did.
        self._core_without_mark: bytearray | None = None  # Core, when a write found no end in it.

    @property
    def clock(self) -> int:
        """The machine's time, in microseconds."""
        return self.cpu.clock

    def spend(self, microseconds: int) -> None:
        """Hold the processor for this long."""
        self.cpu.clock += microseconds

    def wait_until(self, time: int) -> None:
        """Hold the processor until this time, if it has not yet come."""
        self.cpu.clock = max(self.cpu.clock, time)

    def set_indicator(self, indicator: Indicator, on: bool = True) -> None:
        """Turn an indicator on or off."""
        self.cpu.indicator_bytes[indicator] = on

    def report_bad_character(self, cause: str) -> None:
        """Set read check or write check. The operation goes on."""
        self.set_indicator(Indicator.READ_CHECK if self.op in READS else Indicator.WRITE_CHECK)
        self.check = self.check or cause

    def advance(self, digits: int) -> None:
        """Move the core address by so many digits."""
        self.address = (self.address + digits) % self.cpu.size

    def store(self, character: Character, flag: int = 0) -> None:
        """Store a character. A numeric read replaces the flag; an alphameric one keeps both."""
        cpu, at = self.cpu, self.address
        core = cpu.core_bytes
        if self.op == READ_NUMERIC:
            core[at] = character.digit | flag
        else:
            core[at] = core[at] & FLAG | character.pair >> 4
            core[at + 1] = core[at + 1] & FLAG | character.pair & VALUE
        width = self.width
        processor.wrote(cpu, at + width - 1, width)
        self.address = (at + width) % cpu.size

    def store_all(self, digits: bytes) -> None:
        """Store what was read, all at once. An alphameric read keeps the flags that are in core."""
        cpu, length = self.cpu, len(digits)
        core, at = cpu.core_bytes, self.address
        room = min(cpu.size - at, length)
        if self.op != READ_NUMERIC:
            flags = (core[at : at + room] + core[: length - room]).translate(_ONLY_FLAGS)
            digits = (int.from_bytes(digits) | int.from_bytes(flags)).to_bytes(length)
        core[at : at + room], core[: length - room] = digits[:room], digits[room:]
        self.address = (at + length) % cpu.size
        processor.wrote(cpu, (at + length - 1) % cpu.size, length)

    def take(self, count: int) -> bytes:
        """Fetch the next characters: each is a digit with its flag, or a pair as two hex digits."""
        core, size, at = self.cpu.core_bytes, self.cpu.size, self.address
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
        core, size, width = self.cpu.core_bytes, self.cpu.size, self.width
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
        core = self.cpu.core_bytes
        # Comparing core with a copy is a hundred times quicker than searching it again.
        if self._core_without_mark is None or not core.startswith(self._core_without_mark):
            if (length := self.record_length(self.cpu.size // self.width)) is not None:
                return self.take(length), True
            self._core_without_mark = core[: self.cpu.size]
        return self.take(_STRETCH), False
