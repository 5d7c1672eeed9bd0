"""Adding what each output device writes to a file of the user's, as it is written."""

from ibm1620.storage.writing import GrowingFile
from simulator.devices.device import OutputDevice
from simulator.log import Bookmark
from simulator.machine import Machine


class _Connection:
    """One device, and the file that takes its output if it has been given one."""

    def __init__(self, device: OutputDevice) -> None:
        self.device = device
        self.file: GrowingFile | None = None
        self.bookmark = Bookmark(device)
        self._written = device.log

    def flush(self) -> None:
        """Add new output to the file. What is written again after stepping back is left out."""
        if self.file is None:
            return
        self.device.ready = True  # Even after stepping back to before it had the file.
        old = self._written.since(self.bookmark.position)
        new = self.bookmark.new_pieces()
        repeated = next((n for n, piece in enumerate(new) if [piece] != old[n : n + 1]), len(new))
        if unwritten := new[repeated:]:
            self.file.add(self.device.medium.from_output(unwritten))
            self._written = self.device.log


class OutputFiles:
    """The files that a machine's output devices write to. Each is added to, never replaced."""

    def __init__(self, machine: Machine) -> None:
        self._connections = {device.name: _Connection(device) for device in machine.devices.outputs}

    def require_files(self, required: bool) -> None:
        """Say whether a device with no file waits for one, or keeps its output in the machine."""
        for connection in self._connections.values():
            if connection.device.needs_file:
                connection.device.ready = not required

    def attach(self, device: OutputDevice, file_name: str) -> None:
        """Send a device's output to a file, starting with any that no file has had yet."""
        connection = self._connections[device.name]
        connection.file = GrowingFile(file_name, device.medium)
        connection.flush()

    def flush(self) -> None:
        """Add each device's new output to its file."""
        for connection in self._connections.values():
            connection.flush()

    def unsaved(self) -> list[str]:
        """A warning for each device whose output will be lost, since it has no file."""
        warnings = (
            connection.device.describe_unsaved(pieces)
            for connection in self._connections.values()
            if (pieces := connection.device.log.end - connection.bookmark.position) > 0
            and connection.file is None
        )
        return [warning for warning in warnings if warning]
