"""The settings of one run, and preparing a runner from them."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from cards.errors import MediaError
from cards.media import CoreImage, Deck, Medium, Tape
from cards.text import split_lines
from ibm1620.console import startup
from ibm1620.console.commands.files import shipped_deck_for, write_core_image
from ibm1620.console.runner import Runner
from ibm1620.debug.reports import source_mismatch
from ibm1620.storage import reading, writing
from ibm1620.storage.saved_machine import SavedMachine
from ibm1620.storage.sources import assemble_file
from ibm1620.storage.startable import Startable, program_of, read_startable
from simulator.devices.device import Device, FileOption
from simulator.machine import TAPE_BOOT, Machine

_LONGEST_LOADER = 1_000_000  # Instructions.


class RunSettings(NamedTuple):
    """All that can be chosen for a run. A setting that is None leaves the machine as it is."""

    #: Names of files, or media. The first is started, and the others are data.
    files: Sequence[str | Medium] = ()
    #: The files for each of the devices' options, by the option's name, such as "punch".
    device_files: Mapping[str, Sequence[str]] = MappingProxyType({})
    #: Actions that come before the script or the prompt, such as a START at the loader's halt.
    opening_actions: Sequence[str] = ()
    script: str | None = None
    #: The source that gives a deck, a tape or a core image its names and lines.
    symbols: str | None = None
    #: Files that the caller reads or writes itself, and that no output may therefore replace.
    other_inputs: Sequence[str] = ()
    other_outputs: Sequence[str] = ()
    spelling: str = "standard"
    boot: str = TAPE_BOOT

    build: startup.Build = startup.Build()
    switches: Sequence[bool] | None = None
    stop_on_overflow: bool | None = None
    stop_on_io_check: bool | None = None
    #: Whether a device's check switch is at STOP, by the switch's name, such as "disk-check".
    device_checks: Mapping[str, bool] = MappingProxyType({})
    typewriter_width: int | None = None
    tabs: Sequence[int] | None = None
    printer_width: int | None = None
    carriage_tape: str | None = None

    #: Whether commands may name files and end the run. On the browser page they may not.
    file_commands: bool = True
    #: Whether to stop at the program's entry, with the profile on.
    debugging: bool = False
    speed: float = math.inf
    limit: int | None = None
    trace: str | None = None
    trace_values: bool = False
    dump: str | None = None
    #: The file that gets the outcome of the run, as JSON.
    json: str | None = None


@contextmanager
def open_run(
    settings: RunSettings,
    notify: Callable[[str], None],
    make_runner: Callable[..., Runner] = Runner,
) -> Iterator[Runner]:
    """Give a runner that is ready to tick. Its files are completed when the block ends.

    The trace, dump, JSON and plot are kept however it ends; packs, only if there is no error.
    `notify` is given any warnings and remarks about the program.
    """
    first = settings.files[0] if settings.files else None
    item = read_startable(first, settings.spelling) if isinstance(first, str) else first
    program = assemble_file(settings.symbols) if settings.symbols else program_of(item)
    if program and settings.symbols:
        settings = settings._replace(build=startup.build_for(program, settings.build))
    machine = _started_machine(item, settings, notify)
    data = _supply_data(machine, settings, is_on_tape=isinstance(item, Tape))
    _set_switches(machine, settings)
    _set_margins(machine, settings)
    interval = 10_000 if settings.debugging else 1_000_000
    runner = make_runner(
        machine, program, interval=interval, speed=settings.speed, files=settings.file_commands
    )
    runner.commands.files.data = data
    if isinstance(first, str) and not isinstance(item, Medium | SavedMachine):
        runner.commands.files.source = first
    _connect_files(runner, settings, is_resumed=isinstance(item, SavedMachine))
    runner.last_step = None if settings.limit is None else machine.steps + settings.limit
    _set_going(runner, item, settings.debugging)
    if settings.symbols and settings.debugging and (warning := source_mismatch(runner.debugger)):
        notify(warning)
    last_writes = ExitStack()
    for name in filter(None, [settings.dump, settings.json]):
        writing.check_writable(name)
    if settings.json:
        last_writes.callback(_write_outcome, settings.json, runner)
    if settings.trace:
        write = last_writes.enter_context(writing.replacing(settings.trace, buffered=True))
        runner.trace = lambda line: write(line.encode())
        runner.trace_values = settings.trace_values
    if settings.dump:
        last_writes.callback(write_core_image, settings.dump, machine)
    last_writes.callback(runner.outputs.flush_at_end)
    try:
        yield runner
        runner.outputs.finish()
    finally:
        last_writes.close()  # Unlike `with`, this does not tell the trace of an error.


def _write_outcome(name: str, runner: Runner) -> None:
    """Write how the run ended, and all of its output, as one line of JSON."""
    import json

    machine, address = runner.machine, runner.stop_address
    statement = runner.debugger.statement_at(address)
    paper, printed = runner.paper_and_printout()
    outcome = {
        "reason": machine.stop.reason,
        "address": address,
        "line": statement.line if statement else None,
        "paper": paper,
        "printed": printed,
        "punched": [card.rstrip(" ") for card in machine.punch.stacker],
        "instructions": machine.instructions,
        "microseconds": machine.microseconds,
    }
    writing.write_bytes(name, f"{json.dumps(outcome)}\n".encode())


def _started_machine(
    item: "Startable | None", settings: RunSettings, notify: Callable[[str], None]
) -> Machine:
    """The machine, with its program ready to start."""
    machine = startup.machine_for(item, settings.build)
    if (program := program_of(item)) and program.warnings:
        from assembler.diagnostics import report

        notify(report(program.warnings))
    if item is not None:
        for remark in startup.start(machine, item, settings.boot):
            notify(f"{_name_of(settings.files[0])}: {remark}.")
    return machine


def _name_of(file: str | Medium) -> str:
    return file if isinstance(file, str) else file.description


def _files_for(option: FileOption | None, settings: RunSettings) -> list[str]:
    return list(settings.device_files.get(option.name, ())) if option else []


def _supply_data(
    machine: Machine, settings: RunSettings, *, is_on_tape: bool
) -> list[tuple[str, type[Medium]]]:
    """Give the readers their data. Return the name and kind of each data file."""
    supplied = []
    for device in machine.devices.inputs:
        for name in _files_for(device.option, settings):
            medium = reading.read_as(device.medium, name, settings.spelling)
            device.supply_behind(medium, machine.indicators)
    for file in settings.files[1:]:
        if isinstance(file, Medium):
            data = file
        elif shipped := shipped_deck_for(file, Tape if is_on_tape else Deck):
            data = shipped
        else:
            data = reading.read_medium(file, settings.spelling)
            supplied.append((file, type(data)))
        if not (reader := machine.devices.reader_of(data)):
            raise MediaError(_name_of(file), f"{data.description} can only be the first file")
        reader.supply_behind(data, machine.indicators)
    return supplied


def _set_switches(machine: Machine, settings: RunSettings) -> None:
    for number, on in enumerate(settings.switches or (), 1):
        machine.indicators[number] = on
    if settings.stop_on_overflow is not None:
        machine.stop_on_overflow = settings.stop_on_overflow
    if settings.stop_on_io_check is not None:
        machine.stop_on_io_check = settings.stop_on_io_check
    for device in machine.devices:
        if device.check_switch in settings.device_checks:
            device.stop_on_check = settings.device_checks[device.check_switch]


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
    devices, files = runner.machine.devices, runner.commands.files
    inputs = [file for file in settings.files if isinstance(file, str)]
    inputs += filter(
        None, [settings.script, settings.symbols, settings.carriage_tape, *settings.other_inputs]
    )
    for reader in devices.inputs:
        names = _files_for(reader.option, settings)
        inputs += names
        files.renewable += names if reader.save_option else []
    outputs = [(name, one) for one in devices.outputs for name in _files_for(one.option, settings)]
    saved = [name for device in devices for name in _files_for(device.save_option, settings)]
    replaced = [settings.dump, settings.trace, settings.json, *settings.other_outputs]
    runner.set_opening(settings.opening_actions)
    if settings.script:
        files.script_folder = Path(settings.script).parent
        lines = split_lines(reading.read_text(settings.script))
        writing.refuse_overwriting(replaced, runner.set_script(lines, settings.script).files_read)
    files.spelling, files.inputs = settings.spelling, inputs
    for name, writer in outputs:
        writing.refuse_overwriting([name], files.inputs_closed_to(writer))
    writing.refuse_overwriting(replaced, inputs)
    writing.refuse_overwriting(saved, [name for name in inputs if name not in files.renewable])
    writing.refuse_overwriting([*(name for name, _ in outputs), *replaced, *saved], [])
    # A resumed machine may be saved again in the file that it came from.
    files.inputs = inputs[1:] if is_resumed else inputs
    for device in devices:
        _save_at_end(runner, device, _files_for(device.save_option, settings))
    for name, writer in outputs:
        runner.outputs.attach(writer, name)


def _save_at_end(runner: Runner, device: Device, names: list[str]) -> None:
    """Refuse more files than the device has media, unless a script may yet mount more."""
    if len(names) > len(device.held_media()) and not (runner.script and runner.script.files_read):
        unit = len(device.held_media())
        raise MediaError(names[unit], f"{device.name} unit {unit} holds nothing to save")
    runner.outputs.save_at_end(device, names)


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
