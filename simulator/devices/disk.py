"""The 1311 disk: up to four drives, each with a pack and an arm. `sectors` moves the digits.

An instruction's P names a control field of 14 digits: a drive code, a sector address of five
digits, a count of three, and a core address of five. Q11 says what to do with them.
"""

import binascii
import zlib
from itertools import pairwise
from typing import Any, Final, NamedTuple

from cards.errors import OperatorError, UserError
from cards.media import DiskPack
from cards.pack_files import PACK_DIGITS, holds_only_digits
from simulator.core import Indicators
from simulator.cpu.c_types import CheckStop
from simulator.devices import sectors
from simulator.devices.device import Advice, Download, FileOption, InputDevice
from simulator.devices.transfer import (
    BUSY,
    CONTROL,
    READ_NUMERIC,
    WRITE_NUMERIC,
    Transfer,
    Wait,
    no_feed,
)
from simulator.isa import Indicator
from simulator.saved_state import SavedValue
from simulator.stops import Cause

MOST_DRIVES: Final = 4

# The bits of Q11 in a read or a write, and the values that it may have for each op code.
_CHECK_ONLY, _NO_LENGTH_CHECK, _WHOLE_TRACK = 1, 2, 4
_FUNCTIONS = {CONTROL: (1,), READ_NUMERIC: range(8), WRITE_NUMERIC: (0, 2, 4, 6)}

_DISK_CHECKS = (Indicator.ADDRESS_CHECK, Indicator.WRONG_LENGTH, Indicator.CYLINDER_OVERFLOW)
_CONTROL_DIGITS = 14
_ALL_ADDRESSES = 100_000

# Microseconds. The wait for a sector to come round is IBM's average.
_TURNING_TIME, _SECTOR_TIME, _SEEK_START_TIME = 22_000, 2000, 360
# An arm goes home, and then out. This joins cylinders to the milliseconds that going out takes.
_OUTWARD_TIMES = ((0, 0), (9, 100), (19, 68), (29, 78), (99, 188))


class Drive(NamedTuple):
    """One drive."""

    pack: DiskPack
    cylinder: int = 0  # Where the arm is.
    is_changed: bool = False  # Whether a program has changed the pack since it was mounted.


class _ControlField(NamedTuple):
    drive_code: int
    sector_address: int
    sector_count: int
    core_address: int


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
        self._awaited_switch = ""  # The setting of WRITE ADDRESS that a write is waiting for.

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
        self.drives = (*self.drives, Drive(pack))

    def supply(self, medium: DiskPack, indicators: Indicators) -> None:
        """Put a pack on the next drive."""
        self.mount(medium)

    def describe_supply(self, medium: DiskPack, file_name: str) -> str:
        """Say which drive the pack is on."""
        return f"Mounted {file_name} on drive {len(self.drives) - 1}."

    def current_advice(self) -> Advice:
        """Ask for a pack, or for the switch that a write is waiting for."""
        if setting := self._awaited_switch:
            action = f"switch write-address {setting}"
            return Advice(f"Type {action}.", f"Put {action} in a script.", f"Type {action}.")
        return Advice("Type disk FILE or release.", "Use --disk FILE.", "Mount a pack.")

    def perform(self, transfer: Transfer) -> Wait | None:
        """Seek, read, check or write."""
        self._awaited_switch = ""
        function = transfer.modifier & 0x0F
        if not self.drives:
            return no_feed("the program needs the 1311 disk, and no pack is mounted")
        if function not in _FUNCTIONS[transfer.op]:
            return no_feed(f"the disk has no operation {transfer.op} with {function:X} in Q11")
        for indicator in _DISK_CHECKS:
            transfer.set_indicator(indicator, False)
        # The processor does not resolve the P of a K, which no other device uses.
        at = transfer.resolved_p() if transfer.op == CONTROL else transfer.address
        if at is None:
            return BUSY  # Its indirect addresses form a loop.
        field = _read_control_field(transfer, at)
        transfer.wait_until(self.ready_at)
        number = self._drive_number(field)
        if transfer.op == CONTROL:
            self._seek(transfer, number, field.sector_address)
            return None
        if number >= len(self.drives):
            return no_feed(f"the program needs a pack on disk drive {number}")
        if transfer.op == WRITE_NUMERIC and bool(function & _WHOLE_TRACK) != bool(
            self.write_address
        ):
            self._awaited_switch = "off" if self.write_address else "on"
            what = "sectors" if self.write_address else "a track"
            return no_feed(f"writing {what} needs the WRITE ADDRESS switch {self._awaited_switch}")
        if problem := self._move_digits(transfer, number, field):
            transfer.set_indicator(problem.indicator)
            if self.stop_on_check:
                message = f"disk check {problem.indicator:d}: {problem.reason}"
                return Wait("check", f"{message}, with DISK CHECK at STOP", Cause.DEVICE_CHECK)
        return None

    def _drive_number(self, field: _ControlField) -> int:
        if len(self.drives) == 1:
            return 0
        if field.drive_code % 2:
            return field.drive_code // 2
        return field.sector_address // DiskPack.SECTORS

    def _seek(self, transfer: Transfer, number: int, address: int) -> None:
        """Move an arm. The processor goes on meanwhile, and an absent drive does nothing."""
        transfer.spend(_SEEK_START_TIME)
        if number < len(self.drives):
            drive = self.drives[number]
            cylinder = address // DiskPack.SECTORS_IN_CYLINDER % DiskPack.CYLINDERS
            self.ready_at = transfer.clock + _seek_time(drive.cylinder, cylinder)
            self._set_drive(number, Drive(drive.pack, cylinder, drive.is_changed))

    def _move_digits(
        self, transfer: Transfer, number: int, field: _ControlField
    ) -> sectors.Problem | None:
        drive, writing = self.drives[number], transfer.op == WRITE_NUMERIC
        cylinder, address = drive.pack.cylinders[drive.cylinder], field.sector_address
        # Only where the address has chosen the drive must its range match too.
        chosen_by_address = len(self.drives) > 1 and field.drive_code % 2 == 0
        modulus = _ALL_ADDRESSES if chosen_by_address else DiskPack.SECTORS
        if transfer.modifier & _WHOLE_TRACK:
            comparing = writing and not self.compare_disable
            span = sectors.find_track(cylinder, address, modulus, comparing)
        else:
            count = field.sector_count or 1000  # A count of 000 runs on to the cylinder's end.
            span = sectors.find_sectors(cylinder, address, count, modulus, writing)
        transfer.spend(_TURNING_TIME + _SECTOR_TIME * span.length)
        transfer.address = field.core_address
        checks_length = not transfer.modifier & _NO_LENGTH_CHECK
        if not writing:
            operation = sectors.check if transfer.modifier & _CHECK_ONLY else sectors.read
            return operation(transfer, cylinder, span, checks_length)
        written, problem = sectors.write(transfer, cylinder, span, checks_length)
        if written != cylinder:
            pack = drive.pack.with_cylinder(drive.cylinder, written)
            self._set_drive(number, Drive(pack, drive.cylinder, is_changed=True))
        return problem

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

    def describe_unsaved_medium(self, number: int) -> str:
        """Warn that what was written on a drive's pack is about to be lost."""
        if not self.drives[number].is_changed:
            return ""
        how = f", once for each drive from 0 to {number}" if number else ""
        return f"It changed the pack on drive {number}. To keep that, use --save-disk FILE{how}."

    def save_state(self) -> dict[str, Any]:
        """The switches, and each drive's arm and compressed pack."""
        drives = [
            {"cylinder": cylinder, "is_changed": is_changed, "pack": _compressed(pack)}
            for pack, cylinder, is_changed in self.drives
        ]
        return {
            "write_address": bool(self.write_address),
            "compare_disable": bool(self.compare_disable),
            "stop_on_check": bool(self.stop_on_check),
            "ready_at": self.ready_at,
            "awaited_switch": self._awaited_switch,
            "drives": drives,
        }

    def load_state(self, saved: SavedValue, version: int) -> None:
        """Take the state that `save_state` gave."""
        self.write_address = saved["write_address"].of_type(bool)
        self.compare_disable = saved["compare_disable"].of_type(bool)
        self.stop_on_check = saved["stop_on_check"].of_type(bool)
        self.ready_at = saved["ready_at"].number()
        self._awaited_switch = saved["awaited_switch"].of_type(str, ("", "on", "off"))
        if len(drives := saved["drives"].items()) > MOST_DRIVES:
            raise saved["drives"].damaged(f"a 1620 has at most {MOST_DRIVES} drives")
        self.drives = tuple(
            Drive(
                drive["pack"].checked(_decompressed, drive["pack"].of_type(str)),
                drive["cylinder"].number(range(DiskPack.CYLINDERS)),
                drive["is_changed"].of_type(bool),
            )
            for drive in drives
        )


def _read_control_field(transfer: Transfer, at: int) -> _ControlField:
    """Read the control field at an address, or check-stop if the operation cannot use it."""
    if at % 2:
        message = f"a disk control field must start at an even address, and {at:05d} is odd"
        raise CheckStop(Cause.BAD_DISK_CONTROL_FIELD, message)
    number = sectors.number_in(transfer.digits_at(at, _CONTROL_DIGITS))
    if number is None:
        message = f"the disk control field at {at:05d} holds a mark or a blank"
        raise CheckStop(Cause.BAD_DISK_CONTROL_FIELD, message)
    field = _ControlField(
        number // 10**13, number // 10**8 % 10**5, number // 10**5 % 10**3, number % 10**5
    )
    if field.drive_code > 7:
        message = f"the disk control field at {at:05d} has {field.drive_code} for its drive code"
        raise CheckStop(Cause.BAD_DISK_CONTROL_FIELD, f"{message}, which must be 0 to 7")
    if transfer.op != CONTROL and field.core_address % 2:
        message = f"the disk's core address must be even, and {field.core_address:05d} is odd"
        raise CheckStop(Cause.BAD_DISK_CONTROL_FIELD, message)
    if transfer.op != CONTROL and field.core_address >= transfer.memory:
        message = f"is beyond the {transfer.memory:,} digits of core"
        raise CheckStop(
            Cause.ADDRESS_BEYOND_CORE, f"the disk's core address {field.core_address:05d} {message}"
        )
    return field


def _seek_time(start: int, end: int) -> int:
    """The microseconds that an arm takes from one cylinder to another."""
    (near, early), (far, late) = next(
        ends for ends in pairwise(_OUTWARD_TIMES) if end <= ends[1][0]
    )
    outward = 1000 * early + 1000 * (late - early) * (end - near) // (far - near)
    return 1290 * start + 75_000 + outward


def _compressed(pack: DiskPack) -> str:
    return binascii.b2a_base64(zlib.compress(pack.digits), newline=False).decode()


def _decompressed(text: str) -> DiskPack:
    try:
        digits = zlib.decompressobj().decompress(binascii.a2b_base64(text), PACK_DIGITS + 1)
    except zlib.error:
        digits = b""
    if len(digits) != PACK_DIGITS or not holds_only_digits(digits):
        raise UserError("it is not a whole pack")
    return DiskPack.from_digits(digits)
