"""The commands that use a file: one for each device that reads or writes, `save` and `reload`."""

import os
import re
from functools import partial
from pathlib import Path

from cards import formats
from cards.errors import MediaError, UserError
from cards.media import CoreImage, Deck, DiskPack, Medium, Tape
from ibm1620.console.commands.arguments import Rows
from ibm1620.console.operator import Operator
from ibm1620.console.output_files import OutputFiles
from ibm1620.debug import reports
from ibm1620.storage.job_files import is_fortran_name
from ibm1620.storage.reading import is_source_name, read_as, typed_path
from ibm1620.storage.sources import assemble_file
from ibm1620.storage.writing import refuse_overwriting, write_bytes
from simulator.devices.device import Device, InputDevice, OutputDevice
from simulator.machine import Machine

_MEDIA_FORMATS = (*formats.formats_of(Deck, Tape, DiskPack), "svg")


def write_core_image(name: str, machine: Machine) -> None:
    """Write a machine's core to a file, as a core image."""
    write_bytes(name, formats.encode(CoreImage(bytes(machine.core)), name, "core"))


def shipped_deck_for(name: str, kind: type[Medium]) -> Medium | None:
    """The shipped lessons, as cards or tape, that a name stands for if no file has that name."""
    if os.path.lexists(name) or kind not in (Deck, Tape):
        return None
    from ibm1620.storage.lesson_file import shipped_lessons

    return shipped_lessons(name, kind)


class FileCommands:
    """Gives files to a machine's devices, and remembers which must not be written over."""

    def __init__(self, operator: Operator) -> None:
        self._operator, self._machine = operator, operator.machine
        self.outputs = OutputFiles(self._machine)
        self.spelling = "standard"
        self.source: str | None = None  # The SPS file that was started, which `reload` reads.
        self.script_folder = Path()  # A second place to look for the files that a script names.
        self.inputs: list[str] = []  # Files that must not be written over.
        self.renewable: list[str] = []  # Those of them that a changed pack may replace.
        self.data: list[tuple[str, type[Medium]]] = []  # Those that are data, and of what kind.

    def inputs_closed_to(self, device: OutputDevice) -> list[str]:
        """The inputs that a device must not add to: all but data of the kind that it punches."""
        closed = list(self.inputs)
        for name, kind in self.data:
            if kind is device.medium and self.spelling == "standard":
                closed.remove(name)  # If the file is also the program, it is there twice.
        return closed

    def rows(self) -> Rows:
        """The usage, summary and action of each command."""
        for reader in self._machine.devices.inputs:
            yield f"{reader.action.name} FILE", reader.action.help, partial(self._supply, reader)
        yield "save FILE", "save the machine to resume; or its core, as .cmem", self._save
        yield "reload", "assemble the source again, and start afresh", self._reload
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
        shipped = shipped_deck_for(name, device.medium)
        self._operator.supply(shipped or read_as(device.medium, name, self.spelling))
        self.inputs.append(name)
        if device.save_option:
            self.renewable.append(name)

    def _attach(self, device: OutputDevice, argument: str) -> None:
        name = typed_path(argument)
        refuse_overwriting([name], self.inputs_closed_to(device))
        self.outputs.attach(device, name)
        self._operator.device_ready(device)

    def _save_medium(self, device: Device, argument: str) -> str:
        numbered = re.fullmatch(r"(.*\S)\s+([0-9])", argument)
        name = typed_path(numbered[1] if numbered else argument)
        refuse_overwriting([name], [file for file in self.inputs if file not in self.renewable])
        self.outputs.save_now(device, int(numbered[2]) if numbered else 0, name)
        return f"Saved in {name}."

    def _reload(self, _: str) -> str:
        from assembler.diagnostics import AssemblyError, report

        if self.source is None:
            raise UserError(
                "reload needs a run that was started from an SPS source, without Monitor"
            )
        try:
            program = assemble_file(self.source)
        except AssemblyError as error:
            raise UserError(f"{self.source} has errors, so nothing has changed\n{error}") from None
        debugger = self._operator.debugger
        dropped = debugger.reload(program)
        self.outputs.flush()
        warnings = [report(program.warnings)] if program.warnings else []
        return "\n".join(
            [*warnings, f"Reloaded {self.source}.", *dropped, reports.stop_report(debugger)]
        )

    def _save(self, argument: str) -> str:
        from ibm1620.storage.machine_file import save_machine

        name = typed_path(argument)
        refuse_overwriting([name], self.inputs)
        if formats.format_by_name(name) == "core":
            write_core_image(name, self._machine)
            return f"Saved a core image in {name}."
        is_source = is_source_name(name) or is_fortran_name(name)
        if is_source or formats.format_by_name(name, "", _MEDIA_FORMATS):
            cause = "that name is for another kind of file; end it in .json to save the machine"
            raise MediaError(name, f"{cause}, or in .cmem for a core image")
        save_machine(name, self._machine, self._operator.debugger.program)
        return f"Saved in {name}."
