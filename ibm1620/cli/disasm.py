"""ibm1620 disasm"""

import textwrap

import click

from assembler.disasm.disassembler import disassemble
from cards.errors import MediaError
from cards.media import Medium
from ibm1620.cli import examples
from ibm1620.cli.cards import spelling_option
from ibm1620.cli.terminal import write
from ibm1620.console.startup import Build
from ibm1620.convert.extraction import contents
from ibm1620.storage.reading import is_source_name, read_bytes
from ibm1620.storage.startable import object_in
from ibm1620.storage.writing import refuse_overwriting, write_bytes
from simulator.isa import MEMORY_SIZES
from simulator.machine import TAPE_BOOT


@click.command(
    epilog=examples("ibm1620 disasm deck.txt", "ibm1620 disasm dump.cmem --entry 402 -o dump.sps")
)
@click.argument("file")
@click.option("-o", "--output", metavar="FILE", help="Write here, not to standard output.")
@click.option(
    "--entry",
    type=click.IntRange(0, MEMORY_SIZES[-1] - 1),
    metavar="N",
    help="Where the program starts. By default, where its loader goes; in a core image, 00000.",
)
@click.option("--model", type=click.Choice([1, 2]), default=1, help="1, or what the loader needs.")
@click.option(
    "--memory",
    type=click.Choice(MEMORY_SIZES),
    default=MEMORY_SIZES[0],
    help="Digits of core; it grows to what the loader needs.",
)
@click.option(
    "--boot", metavar="DIGITS", default=TAPE_BOOT, help=f"What boots a tape ({TAPE_BOOT})."
)
@spelling_option
def disasm(
    file: str,
    output: str | None,
    entry: int | None,
    model: int,
    memory: int,
    boot: str,
    spelling: str,
) -> None:
    """Turn a deck, a tape or a core image back into SPS.

    The SPS assembles to the same digits. A deck or a tape is loaded on the simulator, and its
    loader and the standard tables are left out. Columns 1-5 hold addresses. A label is a letter and
    its address: L in code, S for a subroutine, T for text and D for other data.
    """
    refuse_overwriting([output], [file], are_sources=True)
    found = contents(_read(file, spelling), file, Build(model, memory), boot)
    comments = (f"     * {line}\n" for n in found.notes for line in textwrap.wrap(n.upper(), 68))
    source = "".join(comments) + disassemble(found.digits, found.entry if entry is None else entry)
    if output:
        write_bytes(output, source.encode())
    else:
        write(source)


def _read(file: str, spelling: str) -> Medium:
    data = read_bytes(file)
    if is_source_name(file):
        raise MediaError(file, "this is SPS source already; give a deck, a tape or a core image")
    item = object_in(data, file, spelling)
    if not isinstance(item, Medium):
        raise MediaError(file, "this is a saved machine; give a deck, a tape or a core image")
    return item
