"""Keeping a machine to some multiple of a real 1620's speed. The front end does the waiting."""

import math
import time
from typing import Final

from cards.errors import UserError
from simulator.devices.typewriter import CHARACTER_TIME
from simulator.machine import SLICE, Machine

TICK: Final = 0.02  # Seconds that one slice of running stands for, at less than full speed.


def parse_speed(text: str) -> float:
    """The multiple of a real 1620's speed that "full", "real" or a number stands for."""
    try:
        speed = float({"full": "inf", "real": "1"}.get(text.lower(), text))
    except ValueError:
        speed = 0
    if not speed >= 0.001:
        raise UserError(f"a speed is full, real or a number from 0.001 up, not {text[:40]!r}")
    return speed


class Pace:
    """Compares a machine's clock with real time, at some multiple of a real 1620's speed."""

    def __init__(self, machine: Machine, speed: float = math.inf) -> None:
        self.machine, self.speed = machine, speed
        self.restart()

    def restart(self) -> None:
        """Count from now, so that time spent stopped is not made up for."""
        self._began, self._clock_began = time.monotonic(), self.machine.microseconds

    def change_speed(self, speed: float) -> None:
        """Go on at another speed. Any time by which the machine is ahead passes at that speed."""
        wait = self.due - time.monotonic()
        microseconds_ahead = (
            round(wait * self.speed * 1e6) if wait > 0 and math.isfinite(self.speed) else 0
        )
        self.speed = speed
        self.restart()
        self._clock_began -= microseconds_ahead

    @property
    def slice(self) -> int:
        """The microseconds of 1620 time to run between two looks at the real clock."""
        return math.ceil(min(SLICE, self.speed * TICK * 1e6))

    @property
    def due(self) -> float:
        """The `time.monotonic` at which a 1620 of this speed would catch up with this one."""
        return self._began + (self.machine.microseconds - self._clock_began) / 1e6 / self.speed

    @property
    def keystroke(self) -> float:
        """The seconds that the typewriter takes over a character."""
        return CHARACTER_TIME[self.machine.model] / 1e6 / self.speed
