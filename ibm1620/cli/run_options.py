"""The options that `run`, `debug` and `library run` share, and the choices that they make."""

from collections.abc import Callable, Iterator
from typing import Any

import click

from cards import formats
from cards.errors import UserError
from ibm1620.console.plan import Setup, switches_from
from ibm1620.files.user_files import UserFiles
from ibm1620.launch import Choices
from simulator.devices import device_types
from simulator.devices.device import FileOption, InputDevice
from simulator.isa import FEATURES, MEMORY_SIZES
from simulator.machine import TAPE_BOOT

_CHECK_SWITCH = click.Choice(["stop", "program"])
_COLUMNS = click.IntRange(1, 999)


def _file_options() -> Iterator[FileOption]:
    """The devices' options that name files."""
    for kind in device_types():
        yield from filter(None, [kind.option, kind.save_option])


def _check_switches() -> list[str]:
    return [kind.check_switch for kind in device_types() if kind.check_switch]


_OPTIONS = (
    click.option(
        "--monitor", is_flag=True, help="Run a job deck or an SPS source under IBM's Monitor I."
    ),
    click.option("--verbose", is_flag=True, help="Also show what Monitor types and prints."),
    click.option("--listing", metavar="FILE", help="Write the listing of Monitor's compiler."),
    click.option(
        "--store", metavar="NAME", help="Store the program on Monitor's pack; do not run."
    ),
    click.option("--call", metavar="NAME", help="Run a program that is stored on the --disk pack."),
    click.option(
        "--entry",
        type=click.IntRange(0, MEMORY_SIZES[-1] - 1),
        metavar="N",
        help="Where a Monitor object deck starts: the address that its DEND named.",
    ),
    click.option("--model", type=click.Choice([1, 2]), help="1, or what a source needs."),
    click.option(
        "--memory",
        type=click.Choice(MEMORY_SIZES),
        help="Digits of core; it grows to what a source or core image needs.",
    ),
    click.option(
        "--without",
        type=click.Choice(sorted({*FEATURES[1], *FEATURES[2]})),
        multiple=True,
        help="Leave out a special feature. Repeat it for more.",
    ),
    click.option("--switches", metavar="1000", help="Program switches 1 to 4, from the left."),
    click.option("--overflow", type=_CHECK_SWITCH, help="The O'FLOW switch (program)."),
    click.option("--io-check", type=_CHECK_SWITCH, help="The I/O CHECK switch (program)."),
    *(
        click.option(
            f"--{name}",
            type=_CHECK_SWITCH,
            help=f"The {name.upper().replace('-', ' ')} switch (program).",
        )
        for name in _check_switches()
    ),
    click.option("--symbols", metavar="SOURCE", help="Take labels and lines from this source."),
    click.option("--script", metavar="FILE", help="The operator's actions, one to a line."),
    *(
        click.option(f"--{option.name}", metavar="FILE", help=option.help, multiple=option.repeats)
        for option in _file_options()
    ),
    click.option("--carriage-tape", metavar="FILE", help="The 1443's carriage tape, as JSON."),
    click.option("--printer-width", type=click.Choice([120, 144]), help="Print positions (120)."),
    click.option("--width", type=_COLUMNS, metavar="N", help="The typewriter's right margin (80)."),
    click.option("--tabs", metavar="9,17,25", help="The typewriter's tab stops, from column 1."),
    click.option("--boot", metavar="DIGITS", help=f"What boots a tape ({TAPE_BOOT})."),
    click.option(
        "--spelling",
        type=click.Choice(formats.SPELLINGS),
        default="standard",
        help="How text files spell the marks.",
    ),
    click.option(
        "--speed", metavar="full|real|N", default="full", help="N is times the real speed."
    ),
    click.option("--limit", type=click.IntRange(0), metavar="N", help="Stop after N instructions."),
    click.option("--dump", metavar="FILE", help="Write a core image at the end."),
    click.option("--trace", metavar="FILE", help="Write a line for each instruction."),
    click.option("--json", metavar="FILE", help="Write the last stop and the output, as JSON."),
    click.option("--trace-values", is_flag=True, help="Add the operands' values to the trace."),
    click.option("--stats", is_flag=True, help="Report instructions and time at the end."),
)


def with_run_options(function: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `run`."""
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def choices_from(options: dict[str, Any], files: UserFiles) -> Choices:
    """The choices that the command's options make. The files that they name are read."""
    if options["trace_values"] and not options["trace"]:
        raise click.UsageError("--trace-values needs --trace FILE")
    media = [
        files.read_medium(name, kind.medium, unit)
        for kind in device_types()
        if issubclass(kind, InputDevice)
        for unit, name in enumerate(files_for(kind.option, options))
    ]
    return Choices(
        options["model"],
        options["memory"],
        options["without"],
        _setup_from(options, files),
        media,
        options["boot"],
        files.read(options["symbols"]) if options["symbols"] else None,
        monitor=options["monitor"],
        store=options["store"],
        call=options["call"],
        entry_address=options["entry"],
        with_listing=bool(options["listing"]),
    )


def _setup_from(options: dict[str, Any], files: UserFiles) -> Setup:
    checks = {name: options[name.replace("-", "_")] for name in _check_switches()}
    switches, carriage_tape = options["switches"], None
    if switches is not None and (len(switches) != 4 or switches.strip("01")):
        raise UserError(f"--switches takes four digits, each 0 or 1, not {switches!r}")
    if name := options["carriage_tape"]:
        from cards.carriage import read_carriage_tape

        carriage_tape = read_carriage_tape(files.read(name).text, name)
    return Setup(
        switches and switches_from(switches),
        stop_on_overflow=options["overflow"] and options["overflow"] == "stop",
        stop_on_io_check=options["io_check"] and options["io_check"] == "stop",
        device_checks={name: at == "stop" for name, at in checks.items() if at},
        typewriter_width=options["width"],
        tabs=[_COLUMNS(tab) for tab in options["tabs"].split(",")] if options["tabs"] else None,
        printer_width=options["printer_width"],
        carriage_tape=carriage_tape,
        has_plotter=False if options["tape_punch"] else None,
    )


def files_for(option: FileOption | None, options: dict[str, Any]) -> list[str]:
    """The files that were given for a device's option, if it has the option."""
    given = options[option.name.replace("-", "_")] if option else None
    return [name for name in (given if isinstance(given, tuple) else [given]) if name]
