"""ibm1620 run, and ibm1620 debug"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click
from click.core import ParameterSource

from cards.errors import UserError
from ibm1620.cli import examples
from ibm1620.cli.run_options import settings_from, with_run_options
from ibm1620.cli.session import Session
from ibm1620.cli.terminal import Terminal, notice
from ibm1620.console.settings import RunSettings, open_run
from ibm1620.identification import decks
from ibm1620.storage import job_files, reading
from simulator.isa import MEMORY_SIZES, TABLES_END

_JOB_OPTIONS = (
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
)


def with_job_options(function: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that a job of Monitor I has."""
    for option in reversed(_JOB_OPTIONS):
        function = option(function)
    return function


@click.command(
    epilog=examples(
        "ibm1620 run hello.sps",
        "ibm1620 run primes.f data.txt",
        "ibm1620 run deck.txt data.txt --switches 0101 --punch results.txt",
        "ibm1620 run pi.pt --model 2 --speed real",
    )
)
@click.argument("names", metavar="[FILE]...", nargs=-1)
@with_job_options
@with_run_options
def run(**options: Any) -> None:
    """Run a source, a deck, a tape, a core image or a saved machine.

    The first FILE is started. Any others are data: cards go into the hopper, and a tape or a pack
    is mounted. Each line of input is typed at a read. At a halt, an empty line is START and any
    other an action: type help for a list.

    FORTRAN sources (.f, .for, .ftn), job decks and Monitor object decks run under IBM's Monitor I,
    by default on a Model 2 with 60,000 digits.
    """
    sys.exit(_run(options, debugging=False))


@click.command(
    epilog=examples("ibm1620 debug tally.sps", "ibm1620 debug deck.txt --script setup.txt")
)
@click.argument("names", metavar="[FILE]...", nargs=-1)
@with_job_options
@with_run_options
def debug(**options: Any) -> None:
    """Debug a program, forward and backward.

    It is like run, but stops at the program's entry. Type help at the prompt.
    """
    sys.exit(_run(options, debugging=True))


def _run(options: dict[str, Any], *, debugging: bool) -> int:
    """Run the files, under Monitor I if they need it, and return the exit status."""
    settings = settings_from(options, debugging=debugging)
    if not _is_for_monitor(options):
        if options["verbose"] or options["listing"]:
            raise UserError("--verbose and --listing are for FORTRAN, job decks and --monitor")
        if options["entry"] is not None:
            raise UserError("--entry is only for a Monitor object deck that has no job cards")
        return run_at_terminal(settings, options["stats"])
    from ibm1620.cli.monitor import JobFlags, run_job_at_terminal
    from ibm1620.library.monitor.job import MONITOR_BUILD

    source_of = click.get_current_context().get_parameter_source
    unchosen = [name for name in ("model", "memory") if source_of(name) is ParameterSource.DEFAULT]
    build = settings.build._replace(**{name: getattr(MONITOR_BUILD, name) for name in unchosen})
    flags = JobFlags(*(options[name] for name in JobFlags._fields))
    return run_job_at_terminal(settings._replace(build=build), flags)


def _is_for_monitor(options: dict[str, Any]) -> bool:
    if options["monitor"] or options["store"] is not None or options["call"] is not None:
        return True
    return job_files.needs_monitor(options["names"], has_own_pack=bool(options["disk"]))


def run_at_terminal(settings: RunSettings, show_stats: bool) -> int:
    """Run at the terminal, and return the exit status."""
    terminal = Terminal()
    with open_run(settings, notice) as runner:
        session = Session(runner, terminal, debugging=settings.debugging)
        try:
            status = session.run_until_done()
        finally:
            terminal.leave_line()
    stop = runner.machine.stop
    if stop.address < TABLES_END and (stop.reason in ("check", "no-feed") or runner.limit_reached):
        _report_faults(settings)
    for warning in runner.outputs.unsaved():
        notice(warning)
    if show_stats:
        notice(session.statistics())
    return status


def _report_faults(settings: RunSettings) -> None:
    """After a deck has stopped in its loader, name any break in the order of its cards."""
    name = settings.files[0] if settings.files else None
    if isinstance(name, str) and os.path.isfile(name):  # noqa: PTH113 (it never raises)
        with suppress(UserError):
            for fault in decks.order_faults(reading.read_deck(name, settings.spelling)):
                notice(f"{name}: {fault}.")
