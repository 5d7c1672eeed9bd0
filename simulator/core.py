"""Core and the indicators, as a program that embeds the machine sees them."""

from collections.abc import Iterable, Iterator
from typing import Final, overload

from cards.code import FLAG, VALUE
from cards.errors import UserError
from simulator.cpu import Cpu, read_indicator
from simulator.isa import Indicator

PROGRAM_SWITCHES: Final = (1, 2, 3, 4)
_DERIVED = {
    *(Indicator.HIGH_OR_EQUAL, Indicator.ANY_CHECK, Indicator.ANY_DISK_CHECK),
    *(Indicator.BAND_0, Indicator.BAND_1, Indicator.BAND_2),
}
#: The indicators that can be set. The others only follow other state.
STORED_INDICATORS: Final = frozenset(map(int, {*PROGRAM_SWITCHES, *Indicator} - _DERIVED))


class Core:
    """A sequence of digits of fixed length. Each is 0 to 15, plus 0x10 if it has a flag."""

    def __init__(self, cpu: Cpu) -> None:
        self._digits = memoryview(cpu.core_bytes)[: cpu.size]

    def __repr__(self) -> str:
        return f"<Core of {len(self):,} digits>"

    def __len__(self) -> int:
        return len(self._digits)

    def __iter__(self) -> Iterator[int]:
        return iter(self._digits)

    def __bytes__(self) -> bytes:
        return bytes(self._digits)

    @overload
    def __getitem__(self, where: int) -> int: ...
    @overload
    def __getitem__(self, where: slice) -> bytes: ...
    def __getitem__(self, where: int | slice) -> int | bytes:
        return bytes(self._digits[where]) if isinstance(where, slice) else self._digits[where]

    @overload
    def __setitem__(self, where: int, value: int) -> None: ...
    @overload
    def __setitem__(self, where: slice, value: Iterable[int]) -> None: ...
    def __setitem__(self, where: int | slice, value: int | Iterable[int]) -> None:
        digits = bytes([value] if isinstance(value, int) else value)
        if digits.translate(None, bytes(range((FLAG | VALUE) + 1))):
            raise UserError(f"a digit of core is 0x00 to 0x1F, not {max(digits):#x}")
        if not isinstance(where, slice):
            self._digits[where] = digits[0]
        elif len(digits) == len(self._digits[where]):
            self._digits[where] = digits
        else:
            raise UserError(f"{len(digits)} digits do not fit {len(self._digits[where])} places")

    def read(self, first: int, count: int) -> bytes:
        """So many digits from `first` upward, wrapping at the top of core as the machine does."""
        if count < 0:
            raise UserError(f"a count of digits cannot be {count}")
        first %= len(self)
        digits = bytes(self._digits[first : first + count])
        laps, rest = divmod(count - len(digits), len(self))
        return digits + (bytes(self) * laps if laps else b"") + self[:rest]

    def write(self, first: int, digits: bytes) -> None:
        """Store digits from `first` upward, wrapping at the top of core."""
        for start in range(0, len(digits), len(self)):
            lap, at = digits[start : start + len(self)], first % len(self)
            room = min(len(self) - at, len(lap))
            self[at : at + room], self[: len(lap) - room] = lap[:room], lap[room:]


class Indicators:
    """The indicators by IBM's numbers. Unlike BI, looking here never turns one off."""

    def __init__(self, cpu: Cpu) -> None:
        self._cpu = cpu

    def __repr__(self) -> str:
        return f"<Indicators on: {self.on()}>"

    def __getitem__(self, number: int) -> bool:
        if not 0 <= number <= 99:
            raise IndexError(f"indicators are numbered 00 to 99, not {number}")
        if number in _DERIVED:
            return read_indicator(self._cpu, number)
        return bool(self._cpu.indicator_bytes[number])

    def __setitem__(self, number: int, on: bool) -> None:
        if number not in STORED_INDICATORS:
            why = "only follows other state" if number in _DERIVED else "does not exist"
            raise UserError(f"indicator {number} {why}, so it cannot be set")
        self._cpu.indicator_bytes[number] = bool(on)

    def on(self) -> list[int]:
        """The numbers of the indicators that are on, without those that are derived from others."""
        return [number for number in sorted(STORED_INDICATORS) if self[number]]
