"""ibm1620 run, and ibm1620 debug"""

import sys
from typing import Any

import click

from ibm1620.cli import examples
from ibm1620.cli.run_options import with_run_options
from ibm1620.cli.running import run_at_terminal


@click.command(
    epilog=examples(
        "ibm1620 run hello.sps",
        "ibm1620 run primes.f data.txt",
        "ibm1620 run deck.txt data.txt --switches 0101 --punch results.txt",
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

    FORTRAN sources, job decks and Monitor object decks run under IBM's Monitor I, by default on a
    Model 2 with 60,000 digits. An IPL-V source runs on the library's IPL-V.
    """
    sys.exit(run_at_terminal(options))


@click.command(
    epilog=examples("ibm1620 debug tally.sps", "ibm1620 debug deck.txt --script setup.txt")
)
@click.argument("names", metavar="[FILE]...", nargs=-1)
@with_run_options
def debug(**options: Any) -> None:
    """Debug a program, forward and backward.

    It is like run, but stops at the program's entry. Type help at the prompt.
    """
    sys.exit(run_at_terminal(options, debugging=True))
