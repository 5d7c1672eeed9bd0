"""Carrying what the devices write to the user's files."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import NamedTuple

from cards.errors import UserError
from cards.media import Medium
from ibm1620.console.runner import Runner
from ibm1620.files.streams import is_stream
from ibm1620.files.user_files import UserFiles
from ibm1620.files.writing import GrowingFile, check_writable, encode_for
from simulator.devices.device import Device, FileOption, OutputDevice
from simulator.log import Bookmark, Log


class Unsaved(NamedTuple):
    """A warning about what no file has, and the option that would have kept it."""

    text: str
    option: FileOption | None = None
    unit: int = 0


class _Connection:
    """One device, and the file that takes its output if it has been given one."""

    def __init__(self, device: OutputDevice, files: UserFiles) -> None:
        self.device, self._files = device, files
        self.file_name = ""
        self.waits_for_end = False  # A stream cannot take a whole plot again at each stop.
        self.bookmark = Bookmark(device)
        self._growing_file: GrowingFile | None = None
        self._written: Log | None = device.log

    def attach(self, file_name: str) -> None:
        """Take a file, or refuse one that cannot be written."""
        if self.device.medium.can_be_added_to:
            self._growing_file = GrowingFile(file_name, self.device.medium)
        else:
            check_writable(file_name)
            self._written, self.waits_for_end = None, is_stream(file_name)
        self.file_name = file_name

    def flush(self, is_running: bool) -> None:
        """Bring the file up to date. One that must be written whole waits for a stop."""
        if not self.file_name:
            return
        self.device.connect()  # Even after stepping back to before it had the file.
        if self._growing_file:
            self._add_new_output(self._growing_file)
        elif not is_running and self.device.log is not self._written and self.device.log.end:
            self._files.write(self.file_name, encode_for(self.device.contents(), self.file_name))
            self._written = self.device.log

    @property
    def has_grown_little(self) -> bool:
        """Whether its output is still less than twice what the file was last given."""
        return self._written is not None and self.device.log.size < 2 * self._written.size

    def _add_new_output(self, file: GrowingFile) -> None:
        """Add the new output, but not what was written a second time after stepping back."""
        old = self._written.since(self.bookmark.position) if self._written else []
        new = self.bookmark.new_pieces()
        repeated = next((n for n, piece in enumerate(new) if [piece] != old[n : n + 1]), len(new))
        if unwritten := new[repeated:]:
            file.add(self.device.medium.from_output(unwritten))
            self._written = self.device.log

    def warning(self) -> Unsaved:
        """What the user should know at the end about this device's output. It may have no text."""
        device = self.device
        if self.file_name and self._written is None:
            return Unsaved(f"The {device.name} was not used, so {self.file_name} was not written.")
        pieces = 0 if self.file_name else device.log.end - self.bookmark.position
        return Unsaved(device.describe_output(pieces) if pieces > 0 else "", device.option)


class OutputFiles:
    """The files that take a run's cards, tape, printout, plot and packs.

    From now on, a device that needs a file waits until it is given one.
    """

    def __init__(self, runner: Runner, files: UserFiles) -> None:
        self._runner, self._files, machine = runner, files, runner.machine
        self._connections = {one.name: _Connection(one, files) for one in machine.devices.outputs}
        #: Whether a person may look at the files at any stop.
        self.is_watched = False
        self._saved: dict[tuple[Device, int], Medium] = {}
        for device in machine.devices.outputs:
            is_taken = device is machine.printer and runner.supervisor.takes_printout
            device.ready = is_taken or not device.needs_file

    def attach(self, device: OutputDevice, file_name: str) -> None:
        """Send a device's output to a file, starting with any that no file has had yet."""
        connection = self._connections[device.name]
        connection.attach(file_name)
        self._runner.pauses_at_transfers |= is_stream(file_name)
        connection.flush(is_running=connection.waits_for_end)

    def flush(self, *, is_running: bool = False) -> None:
        """Bring each device's file up to date.

        A plot is written whole. If nobody is watching, that is done only each time that it has
        doubled, so that many stops do not make it slow.
        """
        for connection in self._connections.values():
            can_wait = connection.has_grown_little and not self.is_watched
            connection.flush(is_running or connection.waits_for_end or can_wait)

    def flush_at_end(self) -> None:
        """Bring each device's file up to date, even if another's cannot be written."""
        with ExitStack() as flushes:
            for connection in self._connections.values():
                flushes.callback(connection.flush, is_running=False)

    def take_unsaved(self, device: OutputDevice) -> list[str]:
        """The pieces of a device's output that no file has had, for a front end to show."""
        return self._connections[device.name].bookmark.new_pieces()

    def save_media(self, device: Device, file_names: Mapping[int, str]) -> None:
        """Write the media on some of a device's units, such as packs: all of them, or none."""
        media = {unit: _held_medium(device, unit, name) for unit, name in file_names.items()}
        contents = [(name, encode_for(media[unit], name)) for unit, name in file_names.items()]
        self._files.write_all(contents, {name: unit for unit, name in file_names.items()})
        self._saved |= {(device, unit): medium for unit, medium in media.items()}

    def unsaved(self) -> list[Unsaved]:
        """A warning for each output and each changed medium that no file has."""
        warnings = [connection.warning() for connection in self._connections.values()]
        warnings += (
            Unsaved(device.describe_change(unit), device.save_option, unit)
            for device in self._runner.machine.devices
            for unit, medium in enumerate(device.held_media())
            if self._saved.get((device, unit)) != medium
        )
        return [warning for warning in warnings if warning.text]


def _held_medium(device: Device, number: int, file_name: str) -> Medium:
    if number >= len(media := device.held_media()):
        raise UserError(f"{file_name}: {device.name} unit {number} holds nothing to save")
    return media[number]
