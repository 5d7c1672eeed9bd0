"""ibm1620 patch"""

import click

from ibm1620.cli import examples
from ibm1620.cli.cards import spelling_option
from ibm1620.cli.terminal import write
from ibm1620.recovery.patch_file import patch_file
from simulator.machine import TAPE_BOOT


@click.command(
    epilog=examples(
        "ibm1620 patch deck.txt fix.sps -o fixed.txt",
        "ibm1620 patch game.pt fix.sps --symbols game.sps -o fixed.pt",
    )
)
@click.argument("file")
@click.argument("changes", metavar="PATCH")
@click.option("-o", "--output", metavar="FILE", required=True, help="Where to write the copy.")
@click.option("--symbols", metavar="SOURCE", help="Let the patch use this source's names.")
@click.option(
    "--boot", metavar="DIGITS", default=TAPE_BOOT, help=f"What boots a tape ({TAPE_BOOT})."
)
@spelling_option
def patch(
    file: str, changes: str, output: str, symbols: str | None, boot: str, spelling: str
) -> None:
    """Change digits in a deck, a tape or a core image.

    PATCH is SPS that starts with a DORG. The copy keeps its loader, its data and its format, and is
    loaded on the simulator to check that only the patched digits differ.
    """
    report = patch_file(file, changes, output, symbols=symbols, boot=boot, spelling=spelling)
    lines = report or [f"{file} already loads these digits"]
    write("".join(line + "\n" for line in lines))
