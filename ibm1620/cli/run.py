"""ibm1620 run, and ibm1620 debug"""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import click

from cards import formats
from cards.errors import UserError
from ibm1620.cli import examples
from ibm1620.cli.session import Session
from ibm1620.cli.terminal import Terminal, notice
from ibm1620.console.pacing import parse_speed
from ibm1620.console.settings import RunSettings, open_run
from ibm1620.console.startup import Build
from ibm1620.debug import reports
from simulator.devices import device_types
from simulator.devices.device import FileOption
from simulator.isa import FEATURES, MEMORY_SIZES
from simulator.machine import TAPE_BOOT

_CHECK_SWITCH = click.Choice(["stop", "program"])
_COLUMNS = click.IntRange(1, 999)


def _device_options() -> Iterator[tuple[str, FileOption]]:
    """The name of each device that has an option for a file, and that option."""
    return ((kind.name, kind.option) for kind in device_types() if kind.option)


_OPTIONS = (
    click.argument("names", metavar="[FILE]...", nargs=-1),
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
    click.option("--script", metavar="FILE", help="The operator's actions, one to a line."),
    *(
        click.option(f"--{option.name}", metavar="FILE", help=option.help)
        for _, option in _device_options()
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
    click.option("--stats", is_flag=True, help="Report instructions and time at the end."),
)


def _with_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


@click.command(
    epilog=examples(
        "ibm1620 run hello.sps",
        "ibm1620 run compiler.txt source.f --switches 0101 --punch object.txt",
        "ibm1620 run pi.pt --model 2 --speed real",
    )
)
@_with_options
def run(**options: Any) -> None:
    """Run a source, a deck, a tape, a core image or a saved machine.

    The first FILE is started. Any others are data: cards go into the hopper, and a tape is mounted.
    Each line of input is typed at a read. At a halt, an empty line is START and any other an
    action: type help for a list.
    """
    sys.exit(_run(_settings(options, debugging=False), options["stats"]))


@click.command(
    epilog=examples("ibm1620 debug tally.sps", "ibm1620 debug deck.txt --script setup.txt")
)
@_with_options
def debug(**options: Any) -> None:
    """Debug a program, forward and backward.

    It is like run, but stops at the program's entry. Type help at the prompt.
    """
    sys.exit(_run(_settings(options, debugging=True), options["stats"]))


def _run(settings: RunSettings, show_stats: bool) -> int:
    """Run at the terminal, and return the exit status."""
    terminal = Terminal()
    with open_run(settings, notice) as runner:
        session = Session(runner, terminal, debugging=settings.debugging)
        try:
            status = session.run_until_done()
        finally:
            terminal.leave_line()
    for warning in runner.outputs.unsaved():
        notice(warning)
    if show_stats:
        machine, seconds = runner.machine, session.display.seconds_running
        time = reports.duration(machine.microseconds)
        notice(f"{machine.instructions:,} instructions; {time} on a 1620; {seconds:.3f} s here.")
    return status


def _settings(options: dict[str, Any], debugging: bool) -> RunSettings:
    """The settings that the command's options ask for."""
    files = {name: options[option.name.replace("-", "_")] for name, option in _device_options()}
    return RunSettings(
        files=options["names"],
        device_files={device: name for device, name in files.items() if name},
        script=options["script"],
        spelling=options["spelling"],
        boot=options["boot"],
        build=Build(options["model"], options["memory"], options["without"]),
        switches=None if options["switches"] is None else _switches(options["switches"]),
        stop_on_overflow=options["overflow"] and options["overflow"] == "stop",
        stop_on_io_check=options["io_check"] and options["io_check"] == "stop",
        typewriter_width=options["width"],
        tabs=[_COLUMNS(tab) for tab in options["tabs"].split(",")] if options["tabs"] else None,
        printer_width=options["printer_width"],
        carriage_tape=options["carriage_tape"],
        debugging=debugging,
        speed=parse_speed(options["speed"]),
        limit=options["limit"],
        trace=options["trace"],
        dump=options["dump"],
    )


def _switches(text: str) -> list[bool]:
    if len(text) != 4 or text.strip("01"):
        raise UserError(f"--switches takes four digits, each 0 or 1, not {text!r}")
    return [digit == "1" for digit in text]
