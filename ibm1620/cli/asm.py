"""ibm1620 asm"""

from functools import partial

import click

from assembler.diagnostics import report
from assembler.disasm.object_source import likely_entry
from assembler.parse.source import MONITOR_ORIGIN
from assembler.program import Program
from cards import formats
from cards.code import TAPE_FEED
from cards.media import Deck, Tape
from cards.object_decks import read_object_deck
from ibm1620.cli import examples
from ibm1620.cli.terminal import notice
from ibm1620.files.user_files import UserFiles
from ibm1620.recovery.objects import medium_of
from simulator.isa import MEMORY_SIZES

_MONITOR = "monitor"


@click.command(
    epilog=examples(
        "ibm1620 asm hello.sps -o hello.txt --listing hello.lst",
        "ibm1620 asm hello.sps --patch changes.sps -o hello.pt",
    )
)
@click.argument("source")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Where to write the object program; - is standard output.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice([*formats.PROGRAM_FORMATS, _MONITOR]),
    help="By default .pt is tape, .pt.txt ascii-tape, .cmem core, .crd binary-cards, "
    ".cb column-binary, and any other name cards. monitor is an object deck for Monitor I.",
)
@click.option("--listing", metavar="FILE", help="Write a listing; - is standard output.")
@click.option("--patch", metavar="FILE", help="Merge in these statements, by sequence number.")
@click.option(
    "--origin",
    type=click.IntRange(0, MEMORY_SIZES[-1] - 1),
    metavar="N",
    help="Start here, not at 402.",
)
@click.option("--model", type=click.Choice([1, 2]), help="Refuse mnemonics that this model lacks.")
@click.option("--memory", type=click.Choice(MEMORY_SIZES), help="Refuse digits beyond this core.")
def asm(
    source: str,
    output: str | None,
    form: str | None,
    listing: str | None,
    patch: str | None,
    origin: int | None,
    model: int | None,
    memory: int | None,
) -> None:
    """Assemble SPS into a self-loading deck or tape, or an object deck for Monitor I.

    With no output, it only checks the source. After an error, no file is written.
    """
    files = UserFiles(notice)
    file, changes = files.read(source), patch and files.read(patch).text
    files.claim(output, listing)
    assemble = partial(
        file.assembled, patch=changes, patch_name=patch or "", model=model, memory=memory
    )
    program = assemble(origin=origin)
    if form == _MONITOR and origin is None and not program.control.is_for_monitor:
        program = assemble(origin=MONITOR_ORIGIN)
    if program.warnings:
        notice(report(program.warnings))
    contents = []
    if output:
        form = form or formats.format_by_name(output)
        contents.append((output, object_file(program, output, form)))
    if listing:
        contents.append((listing, program.listing().encode()))
    files.write_all(contents)
    if output and form == _MONITOR:
        _tell_entry(program, output)
    if not contents:
        notice(f"{source} has no errors. Use -o FILE to keep the object program.")


def _tell_entry(program: Program, name: str) -> None:
    """Say how to start an object deck, if `run` would not guess its entry."""
    deck = read_object_deck(program.monitor_deck(), name)
    if not deck.subprogram_name and likely_entry(deck) != program.entry:
        notice(
            f"An object deck does not hold its entry. Run it with --entry {program.entry}, "
            f"or put {program.entry:05} in columns 22-26 of its XEQ card."
        )


def object_file(program: Program, name: str, form: str) -> bytes:
    """The bytes of a file that holds a program in the format `form`."""
    if form == _MONITOR:
        is_for_cards = formats.FORMATS[by_name := formats.format_by_name(name)].medium is Deck
        return formats.encode(
            Deck(program.monitor_deck()), name, by_name if is_for_cards else "cards"
        )
    medium = medium_of(program, formats.FORMATS[form].medium)
    if form == "ascii-tape":  # The leader shows that the text is tape, whatever the file's name.
        medium = Tape(bytes([TAPE_FEED] * len(formats.TEXT_LEADER)) + program.tape())
    return formats.encode(medium, name, form)
