"""ibm1620 disasm"""

from collections.abc import Sequence

import click

from cards.errors import MediaError
from cards.media import Deck, Medium
from cards.object_decks import object_cards
from ibm1620.cli import examples
from ibm1620.cli.cards import spelling_option
from ibm1620.cli.terminal import notice, write
from ibm1620.debug.startup import Build
from ibm1620.files.input_file import InputFile
from ibm1620.files.recognition import Kind
from ibm1620.files.user_files import UserFiles
from ibm1620.recovery.object_recovery import recover_object_deck
from ibm1620.recovery.recovery import recover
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
    files = UserFiles(notice, spelling=spelling)
    given = files.read(file)
    files.claim(output, is_sps=True)
    if cards := _cards_with_object_deck(given):
        source, differences = recover_object_deck(cards, file, entry)
    else:
        medium, least = _program_in(given), Build(model, memory)
        source, differences = recover(
            medium, file, least, boot, entry=entry, exact=exact, last_overlay=last_overlay
        )
    for difference in differences:
        notice(f"{file}: warning: the source will not behave as the original does: {difference}")
    if output:
        files.write(output, source.encode())
    else:
        write(source)


def _cards_with_object_deck(file: InputFile) -> Sequence[str]:
    """The cards of a Monitor object deck, or of a job that holds one. Other files give none."""
    cards = file.medium_of(Deck).cards if file.kind in (Kind.OBJECT_DECK, Kind.JOB_DECK) else []
    return cards if object_cards(cards) else ()


def _program_in(file: InputFile) -> Medium:
    if isinstance(item := None if file.kind is Kind.SPS else file.startable(), Medium):
        return item
    what = "a saved machine" if item else "SPS source already"
    raise MediaError(file.name, f"this is {what}; give a deck, a tape or a core image")
