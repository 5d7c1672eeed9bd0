"""The operator: a person's actions at the console, refused when they do not fit the machine."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from cards.deck_files import as_deck
from cards.errors import OperatorError
from cards.media import Deck, Medium, Tape
from ibm1620.debug.debugger import Debugger
from simulator.arguments import step_limit
from simulator.devices.device import Device
from simulator.devices.typewriter import CORRECTION_KEY
from simulator.machine import Machine
from simulator.stops import Stop

if TYPE_CHECKING:
    from assembler.program import Program


class Operator:
    """The console's keys and switches. Call `run()` after an action."""

    def __init__(
        self, machine: Machine, program: Program | None = None, *, interval: int = 10_000
    ) -> None:
        self.machine = machine
        self.debugger = Debugger(machine, program, interval=interval)
        #: If this is set, it may rearrange each line that is given to `type`.
        self.arrange_keys: Callable[[str], str] | None = None

    def __repr__(self) -> str:
        return f"<Operator of {self.machine!r}>"

    def run(self, limit: int | None = None) -> Stop:
        """If an action has set the machine going, run to its next stop, or for `limit` steps."""
        limit = step_limit(limit)
        return self.debugger.advance(limit) if self.debugger.running else self.machine.stop

    def start(self) -> None:
        """Press START."""
        self.check_can_start()
        self.debugger.set_run_target()

    def single_cycle(self) -> None:
        """Press SCE. The last cycle, and any that cannot be shown, finish the instruction."""
        if self.machine.model != 1:
            raise OperatorError("only a Model 1 can be run by single cycles here")
        self.check_can_start()
        self.debugger.running = False
        if not self.machine.run_cycles():
            self.debugger.set_run_target(steps=1)

    def check_can_start(self) -> None:
        """Raise an OperatorError if START would do nothing at the machine's present stop."""
        if self.machine.needs_reset:
            raise self._wrong_state_error("START does nothing until reset clears the check")
        if self.machine.stop.reason == "typewriter":
            raise self._wrong_state_error("type something, or release")
        if self.machine.stop.reason == "no-feed":
            raise self._wrong_state_error("give it what it needs, or release")

    def press(self, keys: str) -> None:
        """Type at a read, and leave it waiting for more. < is the Model 2's correction key."""
        if self.machine.stop.reason != "typewriter":
            raise self._wrong_state_error("the typewriter is not reading")
        self.machine.type(keys.replace("<", CORRECTION_KEY))

    def type(self, keys: str) -> None:
        """Type at a read, then press RELEASE and START."""
        self.press(self.arrange_keys(keys) if self.arrange_keys else keys)
        self.machine.press_release()
        self.debugger.running = True

    def release(self) -> None:
        """Press RELEASE and START, to leave a read or a write unfinished."""
        if self.machine.unfinished is None:
            raise self._wrong_state_error("there is no read or write to release")
        self.machine.press_release()
        self.debugger.running = True

    def insert(self, digits: str) -> None:
        """Press RESET and INSERT, type, and press RELEASE and START."""
        machine, before = self.machine, self.machine.snapshot()
        machine.press_reset()
        machine.press_insert()
        try:
            machine.type(digits.replace("<", CORRECTION_KEY))
        except OperatorError:
            machine.restore(before)
            raise
        machine.press_release()
        self.debugger.set_run_target()

    def load(self) -> None:
        """Press RESET, and the card reader's LOAD key."""
        if not self.machine.reader.waiting:
            raise OperatorError("there is no card in the hopper to load")
        self.machine.press_reset()
        self.machine.press_load()
        self.debugger.set_run_target()

    def switch(self, number: int | str, on: bool) -> None:
        """Set program switch 1, 2, 3 or 4; or a device's switch, such as "write-address"."""
        if isinstance(number, str):
            self._set_device_switch(number, on)
            return
        if number not in range(1, 5):
            raise OperatorError(f"the program switches are 1 to 4, not {number}")
        self.machine.indicators[int(number)] = on

    def _set_device_switch(self, name: str, on: bool) -> None:
        owners = {switch: device for device in self.machine.devices for switch in device.switches}
        if name not in owners:
            raise OperatorError(f"the switches are 1 to 4, {', '.join(owners)}, not {name[:40]!r}")
        owners[name].set_switch(name, on)
        self.device_ready(owners[name])

    def cards(self, deck: Iterable[str]) -> None:
        """Add cards to the hopper. A read that was waiting for one goes on."""
        self.supply(Deck(as_deck(deck)))

    def tape(self, frames: bytes) -> None:
        """Mount a tape. A read that was waiting for one goes on."""
        self.supply(Tape(frames))

    def supply(self, medium: Medium) -> None:
        """Give a medium to the device that reads it. A read that was waiting for it goes on."""
        self.device_ready(self.machine.supply(medium))
        self.debugger.remember_supply(medium)

    def device_ready(self, device: Device) -> None:
        """Let the machine go on, if it is waiting for this device or for one with its number."""
        awaited = self.machine.awaited_device
        if awaited and awaited.number == device.number:
            self.debugger.running = True

    def _wrong_state_error(self, advice: str) -> OperatorError:
        return OperatorError(f"{advice}: {self.machine.stop}")
