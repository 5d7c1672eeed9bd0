"""Why `Machine.run` returned."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

Reason: TypeAlias = Literal["halt", "check", "typewriter", "no-feed", "breakpoint", "limit"]


class Cause(StrEnum):
    """Exactly what stopped the machine. Test this, not the words of the message."""

    UNKNOWN = "unknown"

    # With the reason "halt".
    NOT_STARTED = "not-started"
    HALT_INSTRUCTION = "halt-instruction"

    # With the reasons "limit" and "breakpoint".
    PAUSED = "paused"
    BREAKPOINT = "breakpoint"
    WATCHPOINT = "watchpoint"

    # With the reasons "typewriter" and "no-feed".
    TYPING_NEEDED = "typing-needed"
    DEVICE_NOT_READY = "device-not-ready"
    NO_SUCH_DEVICE = "no-such-device"

    # With the reason "check".
    BAD_OP_CODE = "bad-op-code"
    ODD_INSTRUCTION_ADDRESS = "odd-instruction-address"
    EVEN_ALPHAMERIC_ADDRESS = "even-alphameric-address"
    ADDRESS_BEYOND_CORE = "address-beyond-core"
    NON_DIGIT_IN_ADDRESS = "non-digit-in-address"
    NON_DIGIT_IN_ARITHMETIC = "non-digit-in-arithmetic"
    FIELD_WITHOUT_FLAG = "field-without-flag"
    TABLE_WITHOUT_END = "table-without-end"
    NO_RETURN_ADDRESS = "no-return-address"
    NO_INDEX_BAND = "no-index-band"
    BAD_MANTISSA_LENGTH = "bad-mantissa-length"
    BAD_DISK_CONTROL_FIELD = "bad-disk-control-field"
    OVERFLOW = "overflow"
    EXPONENT_OVERFLOW = "exponent-overflow"
    DEVICE_CHECK = "device-check"


@dataclass(frozen=True)
class Stop:
    """Why the machine is not running, and where it stopped."""

    reason: Reason
    address: int  # The instruction that stopped or is waiting; at a pause, the next one.
    message: str
    device: str | None = None  # The name of the device that the machine is waiting for.
    watched: int | None = None  # The watched address that was just stored into.
    cause: Cause = Cause.UNKNOWN

    @property
    def needs_operator(self) -> bool:
        """Whether the 1620 itself stopped. At a breakpoint or a limit, only the host paused it."""
        return self.reason not in ("breakpoint", "limit")

    def __str__(self) -> str:
        return f"{self.message} (at {self.address:05d})"
