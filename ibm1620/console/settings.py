"""The settings of one run, and preparing a runner from them."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from cards import formats
from cards.errors import MediaError
from cards.media import CoreImage
from cards.text import split_lines
from ibm1620.console import startup
from ibm1620.console.runner import Runner
from ibm1620.storage import reading, writing
from ibm1620.storage.saved_machine import SavedMachine
from ibm1620.storage.startable import Startable, program_of, read_startable
from simulator.machine import TAPE_BOOT, Machine

_LONGEST_LOADER = 1_000_000  # Instructions.


class RunSettings(NamedTuple):
    """All that can be chosen for a run. A setting that is None leaves the machine as it is."""

    #: The first file is started. The others are data.
    files: Sequence[str] = ()
    #: A file for each device that has one, by the device's name.
    device_files: Mapping[str, str] = MappingProxyType({})
    script: str | None = None
    spelling: str = "standard"
    boot: str = TAPE_BOOT

    build: startup.Build = startup.Build()
    switches: Sequence[bool] | None = None
    stop_on_overflow: bool | None = None
    stop_on_io_check: bool | None = None
    typewriter_width: int | None = None
    tabs: Sequence[int] | None = None
    printer_width: int | None = None
    carriage_tape: str | None = None

    #: Whether to stop at the program's entry, with the profile on.
    debugging: bool = False
    speed: float = math.inf
    limit: int | None = None
    trace: str | None = None
    dump: str | None = None


@contextmanager
def open_run(settings: RunSettings, notify: Callable[[str], None]) -> Iterator[Runner]:
    """Give a runner that is ready to tick. The trace and the dump are kept when the block ends.

    `notify` is given any warnings and remarks about the program.
    """
    item = read_startable(settings.files[0], settings.spelling) if settings.files else None
    machine = _loaded_machine(item, settings, notify)
    interval = 10_000 if settings.debugging else 1_000_000
    runner = Runner(machine, program_of(item), interval=interval, speed=settings.speed)
    _connect_files(runner, settings, is_resumed=isinstance(item, SavedMachine))
    runner.last_step = None if settings.limit is None else machine.steps + settings.limit
    _set_going(runner, item, settings.debugging)
    with ExitStack() as drafts:
        if trace_name := settings.trace:
            trace = drafts.enter_context(writing.replacing(trace_name))
            runner.trace = lambda line: writing.write_into(trace, trace_name, line.encode())
        dump = drafts.enter_context(writing.replacing(settings.dump)) if settings.dump else None
        yield runner
        if dump and settings.dump:
            image = formats.encode(CoreImage(bytes(machine.core)), settings.dump, "core")
            writing.write_into(dump, settings.dump, image)


def _loaded_machine(
    item: "Startable | None", settings: RunSettings, notify: Callable[[str], None]
) -> Machine:
    """The machine, with its program ready to start, its data in place and its switches set."""
    machine = startup.machine_for(item, settings.build)
    if program := program_of(item):
        for warning in program.warnings:
            notify(str(warning))
    if item is not None:
        for remark in startup.start(machine, item, settings.boot):
            notify(f"{settings.files[0]}: {remark}.")
    _supply_data(machine, settings)
    _set_switches(machine, settings)
    _set_margins(machine, settings)
    return machine


def _supply_data(machine: Machine, settings: RunSettings) -> None:
    for device in machine.devices.inputs:
        if name := settings.device_files.get(device.name):
            medium = reading.read_as(device.medium, name, settings.spelling)
            device.supply_behind(medium, machine.indicators)
    for name in settings.files[1:]:
        medium = reading.read_medium(name, settings.spelling)
        if not (reader := machine.devices.reader_of(medium)):
            raise MediaError(name, f"{medium.description} can only be the first file")
        reader.supply_behind(medium, machine.indicators)


def _set_switches(machine: Machine, settings: RunSettings) -> None:
    for number, on in enumerate(settings.switches or (), 1):
        machine.indicators[number] = on
    if settings.stop_on_overflow is not None:
        machine.stop_on_overflow = settings.stop_on_overflow
    if settings.stop_on_io_check is not None:
        machine.stop_on_io_check = settings.stop_on_io_check


def _set_margins(machine: Machine, settings: RunSettings) -> None:
    typewriter, printer = machine.typewriter, machine.printer
    typewriter.width = settings.typewriter_width or typewriter.width
    typewriter.tabs = settings.tabs or typewriter.tabs
    printer.width = settings.printer_width or printer.width
    if name := settings.carriage_tape:
        from cards.carriage import read_carriage_tape

        printer.carriage_tape, printer.row = read_carriage_tape(reading.read_text(name), name), 0


def _connect_files(runner: Runner, settings: RunSettings, is_resumed: bool) -> None:
    """Read the script and attach the output files, refusing any that would destroy an input."""
    devices, named, files = runner.machine.devices, settings.device_files, runner.commands.files
    inputs = [*settings.files, settings.script, settings.carriage_tape]
    inputs += [named.get(device.name) for device in devices.inputs]
    outputs = {device: named[device.name] for device in devices.outputs if device.name in named}
    read_by_script = []
    if settings.script:
        files.script_folder = Path(settings.script).parent
        lines = split_lines(reading.read_text(settings.script))
        read_by_script = runner.set_script(lines, settings.script).files_read
    writing.refuse_overwriting([*outputs.values(), settings.dump, settings.trace], inputs)
    writing.refuse_overwriting([settings.dump, settings.trace], read_by_script)
    files.spelling = settings.spelling
    # A resumed machine may be saved again in the file that it came from.
    files.inputs = [name for name in (inputs[1:] if is_resumed else inputs) if name]
    for device, name in outputs.items():
        runner.outputs.attach(device, name)


def _set_going(runner: Runner, item: "Startable | None", debugging: bool) -> None:
    """Press START; or, for the debugger, run only as far as the program's entry."""
    machine, debugger = runner.machine, runner.debugger
    if isinstance(item, SavedMachine):
        if not (debugging or machine.stop.reason in ("halt", "check")):
            debugger.set_run_target()
    elif debugging and item is not None:
        has_loader = machine.ic == 0 and not isinstance(item, CoreImage)
        debugger.run_loader(_LONGEST_LOADER if has_loader else 0)
    elif item is not None:
        debugger.set_run_target()
    if debugging:
        debugger.profiling = True
