"""The options that `run`, `debug` and `library run` share, and the settings that they make."""

from collections.abc import Callable, Iterator
from typing import Any

import click

from cards import formats
from cards.errors import UserError
from ibm1620.console.pacing import parse_speed
from ibm1620.console.settings import RunSettings
from ibm1620.console.startup import Build
from simulator.devices import device_types
from simulator.devices.device import FileOption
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
        "--model", type=click.Choice([1, 2]), default=1, help="1, or what a source needs."
    ),
    click.option(
        "--memory",
        type=click.Choice(MEMORY_SIZES),
        default=20_000,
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
    click.option(
        "--boot", metavar="DIGITS", default=TAPE_BOOT, help=f"What boots a tape ({TAPE_BOOT})."
    ),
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


def settings_from(options: dict[str, Any], *, debugging: bool = False) -> RunSettings:
    """The settings that the command's options ask for."""
    checks = {name: options[name.replace("-", "_")] for name in _check_switches()}
    if options["trace_values"] and not options["trace"]:
        raise click.UsageError("--trace-values needs --trace FILE")
    return RunSettings(
        files=options["names"],
        device_files={option.name: _files(options, option) for option in _file_options()},
        script=options["script"],
        symbols=options["symbols"],
        spelling=options["spelling"],
        boot=options["boot"],
        build=Build(options["model"], options["memory"], options["without"]),
        switches=None if options["switches"] is None else _switches(options["switches"]),
        stop_on_overflow=options["overflow"] and options["overflow"] == "stop",
        stop_on_io_check=options["io_check"] and options["io_check"] == "stop",
        device_checks={name: at == "stop" for name, at in checks.items() if at},
        typewriter_width=options["width"],
        tabs=[_COLUMNS(tab) for tab in options["tabs"].split(",")] if options["tabs"] else None,
        printer_width=options["printer_width"],
        carriage_tape=options["carriage_tape"],
        debugging=debugging,
        speed=parse_speed(options["speed"]),
        limit=options["limit"],
        trace=options["trace"],
        trace_values=options["trace_values"],
        dump=options["dump"],
        json=options["json"],
    )


def _files(options: dict[str, Any], option: FileOption) -> list[str]:
    given = options[option.name.replace("-", "_")]
    return [name for name in (given if option.repeats else [given]) if name]


def _switches(text: str) -> list[bool]:
    if len(text) != 4 or text.strip("01"):
        raise UserError(f"--switches takes four digits, each 0 or 1, not {text!r}")
    return [digit == "1" for digit in text]
