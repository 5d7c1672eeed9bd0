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


class Within(NamedTuple):
    """How far the SCE key has gone into an instruction, and what it has changed."""

    cycles: int
    #: Each address that has been stored into, with its old digit.
    replaced: tuple[tuple[int, int], ...]
    #: The indicators that have gone on or off.
    flipped: tuple[int, ...]


class Snapshot(NamedTuple):
    """A machine's whole state, for `Machine.restore`. Its fields are not a public interface."""

    build: tuple[int, int, frozenset[str]]
    core: bytes
    indicators: bytes
    registers: tuple[int, ...]
    stop_on_io_check: bool
    devices: dict[str, dict[str, Any]]
    transfer: dict[str, Any] | None
    latched: Stop | None
    stop: Stop
    supervisor: Any
    caller: int
    stop_on_parity_check: bool
    within: Within | None

    @property
    def steps(self) -> int:
        """The number of steps that the machine had taken."""
        return self.registers[REGISTERS.index("steps")]

    @property
    def microseconds(self) -> int:
        """The 1620 time that the machine had run for."""
        return self.registers[REGISTERS.index("clock")]

    @property
    def output_dropped(self) -> int:
        """The number of old pieces of output that the devices had discarded."""
        return sum(device["log"].dropped for device in self.devices.values() if "log" in device)

    @property
    def is_between(self) -> bool:
        """Whether the machine was between two instructions."""
        return self.transfer is None and not self.registers[REGISTERS.index("moving")]

    def __repr__(self) -> str:
        return f"<Snapshot at step {self.steps:,}: {self.stop}>"
