"""ibm1620 disasm"""

from collections.abc import Sequence

import click

from cards import formats
from cards.errors import MediaError
from cards.media import Deck, Medium
from cards.object_decks import object_cards
from ibm1620.cli import examples
from ibm1620.cli.cards import spelling_option
from ibm1620.cli.terminal import notice, write
from ibm1620.console.startup import Build
from ibm1620.convert.object_recovery import recover_object_deck
from ibm1620.convert.recovery import recover
from ibm1620.identification import Kind, recognise
from ibm1620.storage.reading import read_bytes
from ibm1620.storage.startable import is_sps, object_in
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
@click.option("--exact", is_flag=True, help="Keep what the loader leaves, even if it seems unused.")
@click.option(
    "--last-overlay", is_flag=True, help="Go on loading after the program starts to type or punch."
)
@spelling_option
def disasm(
    file: str,
    output: str | None,
    entry: int | None,
    model: int,
    memory: int,
    boot: str,
    exact: bool,
    last_overlay: bool,
    spelling: str,
) -> None:
    """Turn a deck, a tape or a core image back into SPS.

    The deck may be a Monitor object deck, with or without its job cards.

    The SPS assembles to a program that behaves as the original does, or a warning says why not.
    Data that follows the program is kept after DEND.

    Columns 1-5 hold addresses. A label is a letter and
    its address: L in code, S for a subroutine, T for text and D for other data.
    """
    refuse_overwriting([output], [file], are_sources=True)
    data = read_bytes(file)
    if cards := _cards_with_object_deck(data, file, spelling):
        source, differences = recover_object_deck(cards, file, entry)
    else:
        medium, least = _read(data, file, spelling), Build(model, memory)
        source, differences = recover(
            medium, file, least, boot, entry=entry, exact=exact, last_overlay=last_overlay
        )
    for difference in differences:
        notice(f"{file}: warning: the source will not behave as the original does: {difference}")
    if output:
        write_bytes(output, source.encode())
    else:
        write(source)


def _cards_with_object_deck(data: bytes, file: str, spelling: str) -> Sequence[str]:
    """The cards of a Monitor object deck, or of a job that holds one. Other files give none."""
    if recognise(data, file).kind not in (Kind.OBJECT_DECK, Kind.JOB_DECK):
        return ()
    medium = formats.read(data, file, spelling, Deck)
    return medium.cards if isinstance(medium, Deck) and object_cards(medium.cards) else ()


def _read(data: bytes, file: str, spelling: str) -> Medium:
    if is_sps(data, file):
        raise MediaError(file, "this is SPS source already; give a deck, a tape or a core image")
    item = object_in(data, file, spelling)
    if not isinstance(item, Medium):
        raise MediaError(file, "this is a saved machine; give a deck, a tape or a core image")
    return item
