"""The commands that use a file: one for each device that reads or writes, `save` and `reload`."""

import os
import re
from functools import partial
from pathlib import Path

from cards import formats
from cards.errors import MediaError, UserError
from cards.media import CoreImage, Deck, DiskPack, Tape
from ibm1620.console.commands import FILES
from ibm1620.console.output_files import OutputFiles
from ibm1620.console.runner import Runner
from ibm1620.console.script import Script
from ibm1620.debug import reports
from ibm1620.files.input_file import assemble_file, kind_by_name
from ibm1620.files.reading import typed_path
from ibm1620.files.saved_machine import SavedMachine
from ibm1620.files.user_files import UserFiles
from simulator.devices.device import Device, InputDevice, OutputDevice
from simulator.machine import Machine

_MEDIA_FORMATS = (*formats.formats_of(Deck, Tape, DiskPack), "svg")


def core_image_file(machine: Machine, name: str) -> bytes:
    """A machine's core, as the bytes of a core image."""
    return formats.encode(CoreImage(bytes(machine.core)), name, "core")


class RunFiles:
    """Gives a runner the commands that name files. `outputs` carries what its devices write."""

    def __init__(self, runner: Runner, files: UserFiles) -> None:
        self._runner, self._machine, self._files = runner, runner.machine, files
        self.outputs = OutputFiles(runner, files)
        self.script_folder = Path()  # A second place to look for the files that a script names.
        add, devices = partial(runner.commands.add, FILES), self._machine.devices
        for reader in devices.inputs:
            add(f"{reader.action.name} FILE", reader.action.help, partial(self._supply, reader))
        add("save FILE", "save the machine to resume; or its core, as .cmem", self._save)
        add("reload", "assemble the source again, and start afresh", self._reload)
        for writer in devices.outputs:
            summary = f"send what the {writer.name} writes to a file"
            add(f"{writer.option.name} FILE", summary, partial(self._attach, writer))
        for device in devices:
            if device.save_option:
                summary = f"write what is on {device.name} unit N, or 0, to a file now"
                add(
                    f"{device.save_option.name} FILE [N]",
                    summary,
                    partial(self._save_medium, device),
                )

    def read_by(self, script: Script) -> list[str]:
        """The files that a script's actions will read."""
        reading = {device.action.name for device in self._machine.devices.inputs}
        actions = (self._runner.commands.parse(line) for _, line in script.actions)
        return [self._find(argument) for command, argument in actions if command.name in reading]

    def _find(self, argument: str) -> str:
        name = typed_path(argument)
        beside = os.fspath(self.script_folder / name)
        return beside if not os.path.lexists(name) and os.path.lexists(beside) else name

    def _supply(self, device: InputDevice, argument: str) -> None:
        name, unit = self._find(argument), len(device.held_media())
        self._runner.operator.supply(self._files.read_medium(name, device.medium, unit))

    def _attach(self, device: OutputDevice, argument: str) -> None:
        self._files.refuse_unsafe(name := typed_path(argument), device.medium)
        self.outputs.attach(device, name)
        self._runner.operator.device_ready(device)

    def _save_medium(self, device: Device, argument: str) -> str:
        numbered = re.fullmatch(r"(.*\S)\s+([0-9])", argument)
        name = typed_path(numbered[1] if numbered else argument)
        self._files.refuse_unsafe(name, DiskPack)
        self.outputs.save_media(device, {int(numbered[2]) if numbered else 0: name})
        return f"Saved in {name}."

    def _reload(self, _: str) -> str:
        from assembler.diagnostics import AssemblyError, report
        from assembler.program import Program

        source = self._runner.plan.name
        if not isinstance(self._runner.plan.start, Program):
            raise UserError(
                "reload needs a run that was started from an SPS source, without Monitor"
            )
        try:
            program = assemble_file(source)
        except AssemblyError as error:
            raise UserError(f"{source} has errors, so nothing has changed\n{error}") from None
        debugger = self._runner.debugger
        dropped = debugger.reload(program)
        self.outputs.flush()
        warnings = [report(program.warnings)] if program.warnings else []
        return "\n".join(
            [*warnings, f"Reloaded {source}.", *dropped, reports.stop_report(debugger)]
        )

    def _save(self, argument: str) -> str:
        from ibm1620.files.machine_file import encode_machine

        self._files.refuse_unsafe(name := typed_path(argument), SavedMachine)
        if formats.format_by_name(name) == "core":
            self._files.write(name, core_image_file(self._machine, name))
            return f"Saved a core image in {name}."
        if kind_by_name(name) or formats.format_by_name(name, "", _MEDIA_FORMATS):
            cause = "that name is for another kind of file; end it in .json to save the machine"
            raise MediaError(name, f"{cause}, or in .cmem for a core image")
        saved = encode_machine(self._machine, self._runner.debugger.program, name)
        self._files.write(name, saved.encode())
        return f"Saved in {name}."
