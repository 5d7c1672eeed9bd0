"""Carrying what the devices write to the user's files."""

from contextlib import ExitStack

from cards.errors import UserError
from cards.media import Medium
from ibm1620.storage.streams import is_stream
from ibm1620.storage.writing import GrowingFile, check_writable, encode_for, write_all, write_bytes
from simulator.devices.device import Device, OutputDevice
from simulator.log import Bookmark, Log
from simulator.machine import Machine


class _Connection:
    """One device, and the file that takes its output if it has been given one."""

    def __init__(self, device: OutputDevice) -> None:
        self.device = device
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
            write_bytes(self.file_name, encode_for(self.device.contents(), self.file_name))
            self._written = self.device.log

    def _add_new_output(self, file: GrowingFile) -> None:
        """What is written a second time, after stepping back, is not added again."""
        old = self._written.since(self.bookmark.position) if self._written else []
        new = self.bookmark.new_pieces()
        repeated = next((n for n, piece in enumerate(new) if [piece] != old[n : n + 1]), len(new))
        if unwritten := new[repeated:]:
            file.add(self.device.medium.from_output(unwritten))
            self._written = self.device.log

    def warning(self) -> str:
        """What the user should know at the end about this device's output, if anything."""
        device = self.device
        if self.file_name and self._written is None:
            return f"The {device.name} was not used, so {self.file_name} was not written."
        pieces = device.log.end - self.bookmark.position
        return device.describe_unsaved(pieces) if pieces > 0 and not self.file_name else ""


class OutputFiles:
    """The files that take a machine's cards, tape, printout, plot and packs."""

    def __init__(self, machine: Machine) -> None:
        self._connections = {device.name: _Connection(device) for device in machine.devices.outputs}
        self._devices = machine.devices
        self._final_files: dict[Device, list[str]] = {}
        self._saved: dict[tuple[Device, int], Medium] = {}
        #: Whether a device's output goes to a stream, where the paper may be going too.
        self.has_stream = False

    def require_files(self, required: bool) -> None:
        """Say whether a device with no file waits for one, or keeps its output in the machine."""
        for connection in self._connections.values():
            if connection.device.needs_file:
                connection.device.ready = not required

    def attach(self, device: OutputDevice, file_name: str) -> None:
        """Send a device's output to a file, starting with any that no file has had yet."""
        connection = self._connections[device.name]
        connection.attach(file_name)
        self.has_stream |= is_stream(file_name)
        connection.flush(is_running=connection.waits_for_end)

    def flush(self, *, is_running: bool = False) -> None:
        """Bring each device's file up to date."""
        for connection in self._connections.values():
            connection.flush(is_running or connection.waits_for_end)

    def flush_at_end(self) -> None:
        """Bring each device's file up to date, even if another's cannot be written."""
        with ExitStack() as flushes:
            for connection in self._connections.values():
                flushes.callback(connection.flush, is_running=False)

    def take_unsaved(self, device: OutputDevice) -> list[str]:
        """The pieces of a device's output that no file has had, for a front end to show."""
        return self._connections[device.name].bookmark.new_pieces()

    def save_now(self, device: Device, number: int, file_name: str) -> None:
        """Write one of the media that a device holds, such as the pack on a drive."""
        medium = _held_medium(device, number, file_name)
        write_bytes(file_name, encode_for(medium, file_name))
        self._saved[device, number] = medium

    def save_at_end(self, device: Device, file_names: list[str]) -> None:
        """Have `finish` write each medium that a device holds to the next of these files."""
        for name in file_names:
            check_writable(name)
        self._final_files[device] = file_names

    def finish(self) -> None:
        """Write the files that were to wait for the end of the run: all of them, or none."""
        self.flush_at_end()
        contents = []
        for device, names in self._final_files.items():
            for number, name in enumerate(names):
                medium = self._saved[device, number] = _held_medium(device, number, name)
                contents.append((name, encode_for(medium, name)))
        write_all(contents)

    def unsaved(self) -> list[str]:
        """A warning for each output and each changed medium that no file has."""
        warnings = [connection.warning() for connection in self._connections.values()]
        warnings += (
            device.describe_unsaved_medium(number)
            for device in self._devices
            for number, medium in enumerate(device.held_media())
            if self._saved.get((device, number)) != medium
        )
        return [warning for warning in warnings if warning]


def _held_medium(device: Device, number: int, file_name: str) -> Medium:
    if number >= len(media := device.held_media()):
        raise UserError(f"{file_name}: {device.name} unit {number} holds nothing to save")
    return media[number]
