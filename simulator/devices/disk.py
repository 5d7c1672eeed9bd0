"""The 1311 disk: up to four drives, each with a pack and an arm.

An instruction's P names a control field of 14 digits: a drive code, a sector address of five
digits, a count of three, and a core address of five. Q11 says what to do with them. The
processor reads that field and moves the digits, in `simulator/cpu/sectors.py`.
"""

import binascii
import zlib
from functools import cache
from itertools import pairwise
from typing import Any, Final, NamedTuple

from cards.errors import OperatorError, UserError
from cards.media import DiskPack
from cards.pack_files import PACK_DIGITS, holds_only_digits
from simulator import cpu as processor
from simulator.core import Indicators
from simulator.cpu import c_types
from simulator.devices.device import Download, FileOption, InputDevice
from simulator.devices.transfer import (
    BUSY,
    CONTROL,
    READ_NUMERIC,
    WRITE_NUMERIC,
    Transfer,
    Wait,
    no_feed,
)
from simulator.saved_state import SavedValue
from simulator.stops import Cause

MOST_DRIVES: Final = 4

# The values that Q11 may have for each op code.
_FUNCTIONS = {CONTROL: (1,), READ_NUMERIC: range(8), WRITE_NUMERIC: (0, 2, 4, 6)}

_PROBLEMS = {
    c_types.NO_SUCH_SECTOR: "no sector there has the wanted address",
    c_types.READ_ONLY_SECTOR: "the sector has the read-only flag",
    c_types.EARLY_GROUP_MARK: "a group mark came before the end of the data",
    c_types.MISSING_GROUP_MARK: "no group mark follows the data in core",
    c_types.DIFFERENT_DIGITS: "the disk and core differ",
    c_types.PAST_CYLINDER: "it ran past the end of the cylinder",
}

_SEEK_START_TIME = 360  # Microseconds.
# An arm goes home, and then out. This joins cylinders to the milliseconds that going out takes.
_OUTWARD_TIMES = ((0, 0), (9, 100), (19, 68), (29, 78), (99, 188))


class Drive(NamedTuple):
    """One drive."""

    pack: DiskPack
    cylinder: int = 0  # Where the arm is.
    is_changed: bool = False  # Whether a program has changed the pack since it was mounted.


class Disk(InputDevice):
    """The 1311 drives and their switches. There is a drive for each pack that has been mounted."""

    name, number, operations = "disk", 7, tuple(_FUNCTIONS)
    medium = DiskPack
    action = FileOption("disk", "mount a copy of a pack on the next drive; blank is a new pack")
    option = FileOption(
        "disk", "Mount a copy of this pack on the next drive; blank is a new one.", repeats=True
    )
    save_option = FileOption(
        "save-disk",
        "Write the next drive's pack here at the end: .pack, .zip or .dp.",
        repeats=True,
    )
    download = Download("pack", "disk.zip")
    switches = ("write-address", "compare-disable")
    check_switch = "disk-check"

    def __init__(self) -> None:
        self.drives: tuple[Drive, ...] = ()
        self.write_address = self.compare_disable = self.stop_on_check = False
        self.ready_at = 0  # When the latest seek ends.
        self.awaited_switch = ""

    @property
    def packs(self) -> list[DiskPack]:
        """The pack on each drive, as it now is."""
        return [drive.pack for drive in self.drives]

    def mount(self, pack: DiskPack) -> None:
        """Put a pack on the next drive. What programs write goes to `packs`, not to this object."""
        if not isinstance(pack, DiskPack):
            raise TypeError("a pack is a DiskPack, as read_pack gives it")
        if len(self.drives) == MOST_DRIVES:
            raise OperatorError(f"all {MOST_DRIVES} disk drives already have packs")
        self.drives = (*self.drives, Drive(pack.on_drive(len(self.drives))))

    def supply(self, medium: DiskPack, indicators: Indicators) -> None:
        """Put a pack on the next drive."""
        self.mount(medium)

    def describe_supply(self, medium: DiskPack, file_name: str) -> str:
        """Say which drive the pack is on."""
        return f"Mounted {file_name} on drive {len(self.drives) - 1}."

    def perform(self, transfer: Transfer) -> Wait | None:
        """Seek, read, check or write."""
        cpu, op, function = transfer.cpu, transfer.op, transfer.modifier & 0x0F
        self.awaited_switch, drives = "", len(self.drives)
        if not drives:
            return no_feed("the program needs the 1311 disk, and no pack is mounted")
        if function not in _FUNCTIONS[op]:
            return no_feed(f"the disk has no operation {op} with {function:X} in Q11")
        number = processor.begin_disk_operation(cpu, op == CONTROL, transfer.address, drives)
        if number == c_types.EMPTY:
            return BUSY
        if cpu.clock < self.ready_at:
            cpu.clock = self.ready_at
        if op == CONTROL:
            self._seek(cpu, number)
            return None
        if number >= drives:
            return no_feed(f"the program needs a pack on disk drive {number}")
        is_write = op == WRITE_NUMERIC
        if is_write and bool(function & c_types.WHOLE_TRACK) != bool(self.write_address):
            return self._wait_for_switch()
        pack, arm, _ = self.drives[number]
        self._lend_cylinder(cpu, pack.cylinders[arm])
        problem = processor.move_sectors(cpu, is_write, function, self.compare_disable)
        if is_write and not cpu.cylinder_bytes.startswith(pack.cylinders[arm]):
            written = bytes(memoryview(cpu.cylinder_bytes)[: pack.CYLINDER_DIGITS])
            self._set_drive(number, Drive(pack.with_cylinder(arm, written), arm, is_changed=True))
        if problem and self.stop_on_check:
            message = f"disk check {problem // 10}: {_PROBLEMS[problem]}, with DISK CHECK at STOP"
            return Wait("check", message, Cause.DEVICE_CHECK)
        return None

    def _lend_cylinder(self, cpu: processor.Cpu, cylinder: bytes) -> None:
        """Copy a cylinder to the processor, which may go on reading it if it needs no drive."""
        memoryview(cpu.cylinder_bytes)[: len(cylinder)] = cylinder
        cpu.holds_cylinder = cpu.shortcuts and len(self.drives) == 1 and not self.stop_on_check
        cpu.seek_ends_at = self.ready_at

    def _seek(self, cpu: processor.Cpu, number: int) -> None:
        """Move an arm. The processor goes on meanwhile, and an absent drive does nothing."""
        cpu.clock += _SEEK_START_TIME
        if number < len(self.drives):
            pack, start, is_changed = self.drives[number]
            end = cpu.sector_address // pack.SECTORS_IN_CYLINDER % pack.CYLINDERS
            self.ready_at = cpu.clock + _seek_time(start, end)
            if end != start:
                self._set_drive(number, Drive(pack, end, is_changed))
            self._lend_cylinder(cpu, pack.cylinders[end])

    def _wait_for_switch(self) -> Wait:
        setting = "off" if self.write_address else "on"
        self.awaited_switch = f"write-address {setting}"
        what = "sectors" if self.write_address else "a track"
        return no_feed(f"writing {what} needs the WRITE ADDRESS switch {setting}")

    def _set_drive(self, number: int, drive: Drive) -> None:
        self.drives = (*self.drives[:number], drive, *self.drives[number + 1 :])

    def status(self) -> str:
        """Say where each arm is, and how the switches are set."""
        if not self.drives:
            return ""
        drives = (
            f"drive {number} at cylinder {drive.cylinder}{', changed' if drive.is_changed else ''}"
            for number, drive in enumerate(self.drives)
        )
        switches = (f"{name} {'on' if self.is_on(name) else 'off'}" for name in self.switches)
        check = f"{self.check_switch} {'stop' if self.stop_on_check else 'program'}"
        return "; ".join([*drives, *switches, check])

    def contents(self) -> DiskPack:
        """The pack on drive 0."""
        if not self.drives:
            raise UserError("no pack is mounted")
        return self.drives[0].pack

    def held_media(self) -> list[DiskPack]:
        """The pack on each drive."""
        return self.packs

    def describe_change(self, number: int) -> str:
        """Say that a program wrote on a drive's pack, if one did."""
        return f"It changed the pack on drive {number}." if self.drives[number].is_changed else ""

    def save_state(self) -> dict[str, Any]:
        """The switches, and each drive's arm and compressed pack."""
        drives = [
            {"cylinder": cylinder, "is_changed": is_changed, "pack": _compress(pack)}
            for pack, cylinder, is_changed in self.drives
        ]
        return {
            "write_address": bool(self.write_address),
            "compare_disable": bool(self.compare_disable),
            "stop_on_check": bool(self.stop_on_check),
            "ready_at": self.ready_at,
            "awaited_switch": self.awaited_switch.partition(" ")[2],
            "drives": drives,
        }

    def load_state(self, saved: SavedValue, version: int) -> None:
        """Take the state that `save_state` gave."""
        self.write_address = saved["write_address"].of_type(bool)
        self.compare_disable = saved["compare_disable"].of_type(bool)
        self.stop_on_check = saved["stop_on_check"].of_type(bool)
        self.ready_at = saved["ready_at"].number()
        setting = saved["awaited_switch"].of_type(str, ("", "on", "off"))
        self.awaited_switch = setting and f"write-address {setting}"
        if len(drives := saved["drives"].items()) > MOST_DRIVES:
            raise saved["drives"].damaged(f"a 1620 has at most {MOST_DRIVES} drives")
        self.drives = tuple(
            Drive(
                drive["pack"].checked(_decompress, drive["pack"].of_type(str)),
                drive["cylinder"].number(range(DiskPack.CYLINDERS)),
                drive["is_changed"].of_type(bool),
            )
            for drive in drives
        )


@cache
def _seek_time(start: int, end: int) -> int:
    """The microseconds that an arm takes from one cylinder to another."""
    (near, early), (far, late) = next(
        ends for ends in pairwise(_OUTWARD_TIMES) if end <= ends[1][0]
    )
    outward = 1000 * early + 1000 * (late - early) * (end - near) // (far - near)
    return 1290 * start + 75_000 + outward


def _compress(pack: DiskPack) -> str:
    return binascii.b2a_base64(zlib.compress(pack.digits), newline=False).decode()


def _decompress(text: str) -> DiskPack:
    try:
        digits = zlib.decompressobj().decompress(binascii.a2b_base64(text), PACK_DIGITS + 1)
    except zlib.error:
        digits = b""
    if len(digits) != PACK_DIGITS or not holds_only_digits(digits):
        raise UserError("it is not a whole pack")
    return DiskPack.from_digits(digits)
