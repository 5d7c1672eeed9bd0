"""ibm1620 listing"""

import click

from assembler.listings.check import check_listing
from assembler.listings.source import listing_source
from assembler.parse.source import ORIGIN
from ibm1620.cli import FAILED, examples
from ibm1620.cli.terminal import notice, write
from ibm1620.files.input_file import read_text
from ibm1620.files.user_files import UserFiles


@click.group(
    epilog=examples("ibm1620 listing check old.lst", "ibm1620 listing source old.lst -o old.sps")
)
def listing() -> None:
    """Recover the source from an SPS listing, or check it for slips."""


@listing.command(epilog=examples("ibm1620 listing source old.lst -o old.sps"))
@click.argument("file")
@click.option("-o", "--output", metavar="FILE", help="Write here, not to standard output.")
def source(file: str, output: str | None) -> None:
    """Recover the SPS source from a listing.

    The layout is detected from the content. Statements are copied as they stand, slips and all.
    """
    (files := UserFiles(notice, [file])).claim(output, is_sps=True)
    recovered = listing_source(read_text(file), name=file)
    if output:
        files.write(output, recovered.text.encode())
    else:
        write(recovered.text)
    if recovered.origin != ORIGIN:
        notice(f"To get the listing's addresses, assemble with --origin {recovered.origin}.")


@listing.command(epilog=examples("ibm1620 listing check old.lst"))
@click.argument("file")
def check(file: str) -> None:
    """Find the slips in a typed or scanned listing.

    Each line is named whose address, length or digits differ from what its statement assembles to,
    with the likely slip. The exit status is 1 if there are any.
    """
    result = check_listing(read_text(file), name=file)
    write(f"{result}\n")
    if result.slips:
        raise click.exceptions.Exit(FAILED)
