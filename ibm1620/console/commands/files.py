"""The commands that name a file: one for each device that reads or writes, and `save`."""

import os
import re
from functools import partial
from pathlib import Path

from ibm1620.console.commands.arguments import Rows
from ibm1620.console.operator import Operator
from ibm1620.console.output_files import OutputFiles
from ibm1620.storage.reading import read_as, typed_path
from ibm1620.storage.writing import refuse_overwriting
from simulator.devices.device import Device, InputDevice, OutputDevice


class FileCommands:
    """Gives files to a machine's devices, and remembers which must not be written over."""

    def __init__(self, operator: Operator) -> None:
        self._operator, self._machine = operator, operator.machine
        self.outputs = OutputFiles(self._machine)
        self.spelling = "standard"
        self.script_folder = Path()  # A second place to look for the files that a script names.
        self.inputs: list[str] = []  # Files that must not be written over.
        self.renewable: list[str] = []  # Those of them that a changed pack may replace.

    def rows(self) -> Rows:
        """The usage, summary and action of each command."""
        for reader in self._machine.devices.inputs:
            yield f"{reader.action.name} FILE", reader.action.help, partial(self._supply, reader)
        yield "save FILE", "save the machine, for run or debug to resume", self._save
        for writer in self._machine.devices.outputs:
            summary = f"send what the {writer.name} writes to a file"
            yield f"{writer.option.name} FILE", summary, partial(self._attach, writer)
        for device in self._machine.devices:
            if device.save_option:
                summary = f"write what is on {device.name} unit N, or 0, to a file now"
                yield (
                    f"{device.save_option.name} FILE [N]",
                    summary,
                    partial(self._save_medium, device),
                )

    def file_read_by(self, command: str, argument: str) -> str | None:
        """The file that a command will read, if it reads one."""
        reads = any(device.action.name == command for device in self._machine.devices.inputs)
        return self._find(argument) if reads else None

    def _find(self, argument: str) -> str:
        name = typed_path(argument)
        beside = os.fspath(self.script_folder / name)
        return beside if not os.path.lexists(name) and os.path.lexists(beside) else name

    def _supply(self, device: InputDevice, argument: str) -> None:
        name = self._find(argument)
        self._operator.supply(read_as(device.medium, name, self.spelling))
        self.inputs.append(name)
        if device.save_option:
            self.renewable.append(name)

    def _attach(self, device: OutputDevice, argument: str) -> None:
        name = typed_path(argument)
        refuse_overwriting([name], self.inputs)
        self.outputs.attach(device, name)
        self._operator.device_ready(device)

    def _save_medium(self, device: Device, argument: str) -> str:
        numbered = re.fullmatch(r"(.*\S)\s+([0-9])", argument)
        name = typed_path(numbered[1] if numbered else argument)
        refuse_overwriting([name], [file for file in self.inputs if file not in self.renewable])
        self.outputs.save_now(device, int(numbered[2]) if numbered else 0, name)
        return f"Saved in {name}."

    def _save(self, argument: str) -> str:
        from ibm1620.storage.machine_file import save_machine

        name = typed_path(argument)
        refuse_overwriting([name], self.inputs)
        save_machine(name, self._machine, self._operator.debugger.program)
        return f"Saved in {name}."
