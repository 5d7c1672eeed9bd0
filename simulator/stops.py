"""Why `Machine.run` returned."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Reason: TypeAlias = Literal["halt", "check", "typewriter", "no-feed", "breakpoint", "limit"]


@dataclass(frozen=True)
class Stop:
    """A breakpoint or a limit is only the host pausing. The other reasons need the operator."""

    reason: Reason
    address: int  # The instruction that stopped or is waiting; at a pause, the next one.
    message: str
    device: str | None = None  # The device that is being waited for.
    watched: int | None = None  # The watched address that was just stored into.

    @property
    def needs_operator(self) -> bool:
        return self.reason not in ("breakpoint", "limit")

    def __str__(self) -> str:
        return f"{self.message} (at {self.address:05d})"
