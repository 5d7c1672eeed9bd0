"""The whole state of a machine, as plain values."""

from operator import attrgetter
from typing import Any, Final, NamedTuple

from simulator.stops import Stop

REGISTERS: Final = (
    *("ic", "link", "saved", "band", "indirect", "stop_on_overflow"),
    *("current", "p", "q", "moving", "held", "done", "clock", "steps", "stalls"),
)
TRANSFER_FIELDS: Final = ("op", "device", "modifier", "address", "inserting", "check")

read_registers: Final = attrgetter(*REGISTERS)


class Snapshot(NamedTuple):
    """Give it back to `Machine.restore`. What it holds is no part of the public interface."""

    build: tuple[int, int, frozenset[str]]
    core: bytes
    indicators: bytes
    registers: tuple[int, ...]
    stop_on_io_check: bool
    devices: dict[int, dict[str, Any]]
    transfer: dict[str, Any] | None
    latched: Stop | None
    stop: Stop

    @property
    def steps(self) -> int:
        return self.registers[REGISTERS.index("steps")]

    @property
    def output_dropped(self) -> int:
        """How much old output the devices had let go of."""
        return sum(device["log"].dropped for device in self.devices.values() if "log" in device)

    @property
    def is_between(self) -> bool:
        """Whether no instruction was under way."""
        return self.transfer is None and not self.registers[REGISTERS.index("moving")]
