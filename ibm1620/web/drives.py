"""The page's one model of the disk drives.

A visitor's pack stays in its drive, with what is written on it, whatever machine is on the console.
A program that brings a pack of its own has it on loan, in front of any that is in that drive.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from cards.errors import UserError
from cards.media import DiskPack
from ibm1620.console.runner import Runner
from ibm1620.files.saved_machine import SavedMachine
from ibm1620.files.stored_programs import holds_monitor, stored_programs
from ibm1620.library.catalogue import find_entry
from simulator.devices.disk import MOST_DRIVES, Drive


class OwnPack(NamedTuple):
    """One of the visitor's packs."""

    name: str
    pack: DiskPack
    is_changed: bool = False


class Drives:
    """The visitor's packs, by drive, and their place in the console's machine."""

    def __init__(self, runner: Runner) -> None:
        self.own: list[OwnPack] = []
        self._runner, self._fitted_at = runner, 0
        self._loans: WeakKeyDictionary[Runner, set[int]] = WeakKeyDictionary({runner: set()})

    @property
    def on_loan(self) -> set[int]:
        """The drives in which the console's machine has its program's own pack."""
        return self._loans[self._runner]

    @property
    def monitor_pack(self) -> DiskPack | None:
        """The visitor's pack on drive 0, if Monitor is on it."""
        self.take_changes()
        return self.own[0].pack if self.own and holds_monitor(self.own[0].pack) else None

    def move_to(self, runner: Runner) -> None:
        """Give the visitor's packs to a machine that has come to the console, or come back."""
        self.take_changes()
        self._runner, drives = runner, runner.machine.disk.drives
        if runner not in self._loans:
            self._loans[runner] = {
                number
                for number, drive in enumerate(drives)
                if drive.pack not in (own.pack for own in self.own[number : number + 1])
            }
            if isinstance(runner.plan.start, SavedMachine):
                for number in sorted(self.on_loan):
                    pack = drives[number].pack
                    if stored_programs(pack) or not holds_monitor(pack):
                        self._adopt(number)
        self._fit()

    def _adopt(self, number: int) -> None:
        """Make a program's pack the visitor's, if the drive is free."""
        if number == len(self.own):
            pack, _, is_changed = self._runner.machine.disk.drives[number]
            self.own.append(OwnPack(f"the pack of {self._runner.plan.name}", pack, is_changed))
            self.on_loan.remove(number)

    def _fit(self) -> None:
        machine, drives = self._runner.machine, list[Drive]()
        old = dict(enumerate(machine.disk.drives))
        for number in range(MOST_DRIVES):
            if number in self.on_loan and number in old:
                drives.append(old[number])
            elif number < len(self.own):
                arm = old[number].cylinder if number in old else 0
                drives.append(Drive(self.own[number].pack, arm, self.own[number].is_changed))
            else:
                break
        machine.disk.drives, self._fitted_at = tuple(drives), machine.steps

    def take_changes(self) -> None:
        """Keep what the program has written, unless it is a job that may have damaged its pack."""
        machine, supervisor = self._runner.machine, self._runner.supervisor
        if machine.steps < self._fitted_at:  # Going back does not undo the mounting of a pack.
            self._fit()
        if supervisor.may_have_damaged_pack(machine):
            if supervisor.is_over:
                self._fit()
            return
        entry_name = self._runner.plan.entry_name
        is_demonstration = bool(entry_name and find_entry(entry_name).source)
        if 0 in self.on_loan and supervisor.stored_names() and not is_demonstration:
            self._adopt(0)
        for number, (own, drive) in enumerate(zip(self.own, machine.disk.drives, strict=False)):
            if number not in self.on_loan and drive.pack is not own.pack:
                self.own[number] = OwnPack(own.name, drive.pack, drive.is_changed)

    def packs(self) -> list[DiskPack]:
        """The pack in each drive. The visitor's own are as they were when last sound."""
        packs = dict(enumerate(self._runner.machine.disk.packs))
        own = {n: one.pack for n, one in enumerate(self.own) if n not in self.on_loan}
        return list((packs | own).values())

    def mount(self, own: OwnPack, number: int | None = None) -> str:
        """Put a pack in a drive, by default the first that is free. Return what to say of it."""
        if number is None and not (self._runner.supervisor.is_over or holds_monitor(own.pack)):
            for on_loan in sorted(self.on_loan):  # The running program is to have one more drive.
                self._adopt(on_loan)
        number = len(self.own) if number is None else number
        if number == len(self.own) == MOST_DRIVES:
            raise UserError(f"all {MOST_DRIVES} disk drives already have packs")
        if number not in range(len(self.own) + 1):
            raise UserError(f"the drives are filled in order, and drive {len(self.own)} is next")
        self.take_changes()
        self.own[number : number + 1] = [own]
        if self._runner.supervisor.is_over:
            self.on_loan.discard(number)
        self._fit()
        self._runner.operator.device_ready(self._runner.machine.disk)
        later = " This run goes on with its own pack there." if number in self.on_loan else ""
        return f"Mounted {own.name} on drive {number}.{later}"

    def unmount(self) -> None:
        """Take the pack off the last drive."""
        last = len(self._runner.machine.disk.drives) - 1
        if last < 0:
            raise UserError("no pack is mounted")
        self.take_changes()
        if last in self.on_loan and not self._runner.supervisor.is_over:
            raise UserError(f"the program on the console is still using its pack on drive {last}")
        if last in self.on_loan:
            self.on_loan.remove(last)
        else:
            del self.own[last:]
        self._fit()
