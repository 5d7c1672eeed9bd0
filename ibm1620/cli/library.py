"""ibm1620 library"""

import sys
import textwrap
from itertools import groupby
from typing import Any

import click

from cards.errors import UserError
from ibm1620.cli import examples
from ibm1620.cli.run_options import with_run_options
from ibm1620.cli.running import run_at_terminal
from ibm1620.cli.terminal import notice, write
from ibm1620.library import fetching
from ibm1620.library.catalogue import Entry, files_needed, find_entry, library_entries

_WIDTH = 88


@click.group(
    invoke_without_command=True,
    epilog=examples(
        "ibm1620 library", "ibm1620 library show baseball", "ibm1620 library run baseball"
    ),
)
@click.pass_context
def library(context: click.Context) -> None:
    """List, get and run the 1620's surviving software.

    Each file is taken from $IBM1620_CORPUS or your cache, or else is downloaded once.
    IBM1620_NO_DOWNLOADS=1 forbids downloads, and IBM1620_MIRROR gives another base address.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_entries)


@library.command("list", epilog=examples("ibm1620 library list"))
def list_entries() -> None:
    """List the programs."""
    entries = library_entries()
    width = max(len(entry.name) for entry in entries)
    for shelf, on_shelf in groupby(entries, lambda entry: entry.shelf):
        write(f"{shelf}\n")
        write("".join(f"  {entry.name:{width}}  {entry.summary}\n" for entry in on_shelf))
    notice("\n`ibm1620 library run NAME` runs one, and `ibm1620 library show NAME` tells how.")


@library.command(epilog=examples("ibm1620 library show ipl-v"))
@click.argument("name")
def show(name: str) -> None:
    """Tell what a program is, how to use it, and where its files are."""
    entry = find_entry(name)
    write(f"{entry.name}: {entry.summary}\n\n{textwrap.fill(entry.how, _WIDTH)}\n\n")
    rows = {"Credit": entry.credit, "Machine": _machine_words(entry), "Steps": _step_words(entry)}
    for heading, words in rows.items():
        write(textwrap.fill(f"{heading:9}{words}", _WIDTH, subsequent_indent=" " * 9) + "\n")
    for file in entry.files.values():
        here = fetching.local_copy(file, notice)
        write(f"\n{file.name}\n  Address  {fetching.address_of(file)}\n  SHA-256  {file.sha256}\n")
        write(
            f"  Here at  {here}\n"
            if here
            else f"  Not here; it goes at {fetching.cache_path(file)}\n"
        )


def _machine_words(entry: Entry) -> str:
    setup = entry.machine
    words = [f"Model {setup.model}", f"{setup.memory:,} digits", f"switches {setup.switches}"]
    if setup.overflow == "stop":
        words.append("O'FLOW at STOP")
    if setup.tabs:
        words.append(f"tabs at {' '.join(map(str, setup.tabs))}")
    if setup.printer_width:
        words.append(f"a printer of {setup.printer_width} columns")
    if setup.disks or entry.is_for_monitor:
        words.append("a 1311 disk")
    if setup.plot:
        words.append("a 1627 plotter")
    return ", ".join(words)


def _step_words(entry: Entry) -> str:
    if entry.is_for_monitor:
        return "mount Monitor's pack; load a cold-start card, with the job behind it"
    if entry.system:
        from ibm1620.compilers.systems import SYSTEMS

        return SYSTEMS[entry.system].procedure
    loading = f"load {' and '.join(entry.files[key].name for key in entry.load)}"
    return "; ".join([loading, *entry.steps])


@library.command(epilog=examples("ibm1620 library get baseball monitor-i"))
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def get(names: tuple[str, ...]) -> None:
    """Fetch programs now, for use with no network, and show where each file is."""
    entries = [find_entry(name) for name in names]
    for file in dict.fromkeys(file for entry in entries for file in files_needed(entry)):
        write(f"{fetching.Library(notice).fetch(file)[0]}\n")


@library.command(
    epilog=examples(
        "ibm1620 library run baseball --speed real",
        "ibm1620 library run pdq-fortran my.f data.txt",
        "ibm1620 library run ipl-v my.ipl",
    )
)
@click.argument("name")
@click.argument("names", metavar="[FILE]...", nargs=-1)
@with_run_options
def run(name: str, **options: Any) -> None:
    """Run a program on the machine that it needs, with the operator's steps done for you.

    For a language, the first FILE is your source. Any other FILE is data. An option that you give
    takes the place of the program's own setting.
    """
    entry = find_entry(name)
    if options["listing"] and not entry.system:
        raise UserError(f"{entry.name} is not compiled, so it has no listing")
    if entry.machine.plot and not options["plot"]:
        options["plot"] = f"{entry.name}.svg"
        notice(f"The drawing goes to {options['plot']}.")
    if sys.stdin.isatty() and not (entry.system or options["script"]):
        notice(textwrap.fill(f"{entry.summary}. {entry.how}", _WIDTH))
    sys.exit(run_at_terminal(options, entry=entry))
