"""ibm1620 run, and ibm1620 debug"""

import sys
from typing import Any

import click

from ibm1620.cli import examples
from ibm1620.cli.run_options import settings_from, with_run_options
from ibm1620.cli.session import Session
from ibm1620.cli.terminal import Terminal, notice
from ibm1620.console.settings import RunSettings, open_run
from ibm1620.debug import reports


@click.command(
    epilog=examples(
        "ibm1620 run hello.sps",
        "ibm1620 run compiler.txt source.f --switches 0101 --punch object.txt",
        "ibm1620 run pi.pt --model 2 --speed real",
    )
)
@click.argument("names", metavar="[FILE]...", nargs=-1)
@with_run_options
def run(**options: Any) -> None:
    """Run a source, a deck, a tape, a core image or a saved machine.

    The first FILE is started. Any others are data: cards go into the hopper, and a tape or a pack
    is mounted. Each line of input is typed at a read. At a halt, an empty line is START and any
    other an action: type help for a list.
    """
    sys.exit(run_at_terminal(settings_from(options, debugging=False), options["stats"]))


@click.command(
    epilog=examples("ibm1620 debug tally.sps", "ibm1620 debug deck.txt --script setup.txt")
)
@click.argument("names", metavar="[FILE]...", nargs=-1)
@with_run_options
def debug(**options: Any) -> None:
    """Debug a program, forward and backward.

    It is like run, but stops at the program's entry. Type help at the prompt.
    """
    sys.exit(run_at_terminal(settings_from(options, debugging=True), options["stats"]))


def run_at_terminal(settings: RunSettings, show_stats: bool) -> int:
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
