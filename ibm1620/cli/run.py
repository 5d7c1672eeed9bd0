"""ibm1620 run, and ibm1620 debug"""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import ExitStack
from types import SimpleNamespace
from typing import Any

import click

from cards import formats
from cards.errors import MediaError, UserError
from cards.image_files import CoreImage
from ibm1620.cli import examples
from ibm1620.cli.session import Session
from ibm1620.cli.terminal import Terminal, notice
from ibm1620.console import startup
from ibm1620.console.operator import Operator
from ibm1620.console.pacing import parse_speed
from ibm1620.debug import reports
from ibm1620.storage import reading, writing
from simulator.isa import FEATURES, MEMORY_SIZES
from simulator.machine import TAPE_BOOT, Machine

_CHECK_SWITCH = click.Choice(["stop", "program"])
_COLUMNS = click.IntRange(1, 999)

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
    click.option("--punch", metavar="FILE", help="Add punched cards to this file."),
    click.option("--tape", metavar="FILE", help="Mount this tape on the reader."),
    click.option("--tape-punch", metavar="FILE", help="Add punched tape to this file."),
    click.option("--printer", metavar="FILE", help="Add the 1443's lines to this file."),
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
    sys.exit(_sit(SimpleNamespace(**options), debugging=False))


@click.command(
    epilog=examples("ibm1620 debug tally.sps", "ibm1620 debug deck.txt --script setup.txt")
)
@_with_options
def debug(**options: Any) -> None:
    """Debug a program, forward and backward.

    It is like run, but stops at the program's entry. Type help at the prompt.
    """
    sys.exit(_sit(SimpleNamespace(**options), debugging=True))


def _sit(options: SimpleNamespace, debugging: bool) -> int:
    speed = parse_speed(options.speed)
    item = startup.read_startable(options.names[0], options.spelling) if options.names else None
    machine, program = _prepare(item, options), startup.program_of(item)
    operator = Operator(machine, program, interval=10_000 if debugging else 1_000_000)
    session = Session(operator, Terminal())
    _connect_files(session, options, resumed=isinstance(item, startup.SavedMachine))
    driver = session.driver
    driver.pace.speed = speed
    driver.last_step = None if options.limit is None else machine.steps + options.limit
    if isinstance(item, startup.SavedMachine):
        if not (debugging or machine.stop.reason in ("halt", "check")):
            operator.debugger.set_run_target()
    elif debugging and item is not None:
        has_loader = machine.ic == 0 and not isinstance(item, CoreImage)
        operator.debugger.run_loader(1_000_000 if has_loader else 0)
    elif item is not None:
        operator.debugger.set_run_target()
    if debugging:
        operator.debugger.profiling = True
    with ExitStack() as closing:
        if options.trace:
            trace = closing.enter_context(writing.replacing(options.trace))
            driver.trace = lambda line: writing.write_into(trace, options.trace, line.encode())
        dump = options.dump and closing.enter_context(writing.replacing(options.dump))
        closing.callback(session.terminal.leave_line)
        status = session.sit(debugging=debugging)
        if dump:
            image = formats.encode(CoreImage(bytes(machine.core)), options.dump, "core")
            writing.write_into(dump, options.dump, image)
    if warning := session.outputs.unsaved():
        notice(warning)
    if options.stats:
        time = reports.duration(machine.microseconds)
        notice(
            f"{machine.instructions:,} instructions; {time} on a 1620; {driver.seconds:.3f} s here."
        )
    return status


def _prepare(item: startup.Startable | None, options: SimpleNamespace) -> Machine:
    """The machine, with its program ready to start, its data in place and its switches set."""
    machine = startup.machine_for(
        item, startup.Build(options.model, options.memory, options.without)
    )
    if program := startup.program_of(item):
        for warning in program.warnings:
            notice(str(warning))
    if item is not None:
        for remark in startup.start(machine, item, options.boot):
            notice(f"{options.names[0]}: {remark}.")
    tapes = [reading.read_tape(options.tape, options.spelling)] if options.tape else []
    for name in options.names[1:]:
        medium = reading.read_medium(name, options.spelling)
        if isinstance(medium, CoreImage):
            raise MediaError(name, "a core image can only be the first file")
        if isinstance(medium, bytes):
            tapes.append(medium)
        else:
            machine.add_cards(medium)
    if tapes:  # Spliced behind any tape that is being booted.
        reader = machine.tape_reader
        reader.mount(b"".join([reader.tape[reader.position :], *tapes]))
    _set_switches(machine, options)
    _set_devices(machine, options)
    return machine


def _set_switches(machine: Machine, options: SimpleNamespace) -> None:
    if options.switches is not None:
        if len(options.switches) != 4 or options.switches.strip("01"):
            raise UserError(f"--switches takes four digits, each 0 or 1, not {options.switches!r}")
        for number, setting in enumerate(options.switches, 1):
            machine.indicators[number] = setting == "1"
    if options.overflow:
        machine.stop_on_overflow = options.overflow == "stop"
    if options.io_check:
        machine.stop_on_io_check = options.io_check == "stop"


def _set_devices(machine: Machine, options: SimpleNamespace) -> None:
    machine.typewriter.width = options.width or machine.typewriter.width
    machine.printer.width = options.printer_width or machine.printer.width
    if options.tabs:
        machine.typewriter.tabs = tuple(_COLUMNS(stop) for stop in options.tabs.split(","))
    if options.carriage_tape:
        from cards.carriage import read_carriage_tape

        text = reading.read_text(options.carriage_tape)
        machine.printer.carriage_tape = read_carriage_tape(text, options.carriage_tape)
        machine.printer.row = 0


def _connect_files(session: Session, options: SimpleNamespace, resumed: bool) -> None:
    inputs = [*options.names, options.tape, options.script, options.carriage_tape]
    read_later = session.read_script(options.script) if options.script else []
    growing = [options.punch, options.tape_punch, options.printer]
    writing.refuse_overwriting([*growing, options.dump, options.trace], inputs)
    writing.refuse_overwriting([options.dump, options.trace], read_later)
    session.commands.spelling = options.spelling
    session.commands.inputs = [name for name in inputs[resumed:] if name]  # A save may be renewed.
    outputs = session.outputs
    attachers = outputs.attach_punch, outputs.attach_tape_punch, outputs.attach_printer
    for name, attach in zip(growing, attachers, strict=True):
        if name:
            attach(name)
