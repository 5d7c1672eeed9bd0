"""ibm1620 cards show, and ibm1620 cards convert"""

import re
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import click

from cards import formats, pictures
from cards.code import COLUMNS
from cards.errors import MediaError, UserError
from cards.image_files import write_core_image
from cards.media import CoreImage, Deck, DiskPack, Medium, Tape
from cards.pack_files import sector_text
from cards.tape_files import frame_text
from ibm1620.cli import examples
from ibm1620.cli.card_picture import card_picture
from ibm1620.cli.terminal import notice, write
from ibm1620.files.user_files import UserFiles

_CONVERTIBLE = (*formats.PROGRAM_FORMATS, *formats.formats_of(DiskPack))
_MOST_DRAWN = 2000  # Cards in one picture: a box of them.

_Writer: TypeAlias = Callable[[bytes], None] | None

spelling_option = click.option(
    "--spelling",
    type=click.Choice(formats.SPELLINGS),
    default="standard",
    help="How a text file spells the marks and the flagged zero.",
)
_text_option = click.option(
    "--text-is",
    type=click.Choice(["cards", "ascii-tape"]),
    help="What plain text is. By default it is tape if it is named .pt.txt or has a leader of _.",
)


@click.group(
    epilog=examples("ibm1620 cards show deck.crd", "ibm1620 cards convert deck.crd deck.txt")
)
def cards() -> None:
    """Look at decks, tapes and disk packs, and convert them."""


@cards.command(
    epilog=examples(
        "ibm1620 cards show deck.crd",
        "ibm1620 cards show deck.crd --only 1 --holes",
        "ibm1620 cards show deck.crd --only 2-4 -o cards.svg",
    )
)
@click.argument("file")
@click.option(
    "--only", metavar="N[-M]", help="Just these cards or records, from 1; or sectors, from 0."
)
@click.option("--holes", is_flag=True, help="Draw the holes on the terminal.")
@click.option("-o", "--output", "--svg", metavar="FILE", help="Draw them to scale, as SVG.")
@spelling_option
@_text_option
def show(
    file: str, only: str | None, holes: bool, output: str | None, spelling: str, text_is: str | None
) -> None:
    """Show a deck, a tape, a core image or a disk pack as text, or draw a deck or a tape."""
    files = UserFiles(notice, spelling=spelling)
    picture = partial(files.write, output) if output else None
    match _read(files, file, output, text_is):
        case Deck(deck):
            _show_cards(deck[_parse_only(only, len(deck), "cards")], file, holes, picture)
        case Tape() as tape:
            records = tape.records()
            _show_tape(
                b"".join(records[_parse_only(only, len(records), "records")]), file, holes, picture
            )
        case CoreImage() as image:
            if only or holes or output:
                raise UserError(f"{file}: a core image has no cards or holes")
            write(write_core_image(image))
        case DiskPack() as pack:
            if holes or output:
                raise UserError(f"{file}: a disk pack has no holes to draw")
            _show_sectors(pack, only)


def _show_sectors(pack: DiskPack, only: str | None) -> None:
    """Each line is a position, the address that is recorded there, and the data."""
    positions: Sequence[int] = range(pack.SECTORS)[
        _parse_only(only, pack.SECTORS, "sectors", first=0)
    ]
    if only is None:
        new_pack = DiskPack()
        positions = [at for at in positions if pack.sector(at) != new_pack.sector(at)]
        notice(f"{len(positions):,} of the 20,000 sectors differ from those of a new pack.")
    texts = ((at, sector_text(pack.sector(at))) for at in positions)
    write("".join(f"{at:05}: {text[:5]} {text[5:]}\n" for at, text in texts))


def _show_cards(deck: list[str], name: str, holes: bool, picture: _Writer) -> None:
    if picture:
        _check_picture(name, len(deck), _MOST_DRAWN, "cards")
        picture(pictures.deck_svg(deck).encode())
        return
    for card in deck:
        lines = [*card_picture(card, sys.stdout.isatty()), ""] if holes else [_as_text(card)]
        write("\n".join(lines) + "\n")


def _show_tape(frames: bytes, name: str, holes: bool, picture: _Writer) -> None:
    if picture:
        _check_picture(name, len(frames), _MOST_DRAWN * COLUMNS, "frames")
        picture(pictures.tape_svg(frames).encode())
    elif holes:
        write("".join(line + "\n" for line in pictures.tape_lines(frames)))
    else:
        write("".join(map(frame_text, frames)).replace("¶", "\n").removesuffix("\n") + "\n")


def _read(files: UserFiles, name: str, output: str | None, text_is: str | None) -> Medium:
    file = files.read(name)
    files.claim(output)
    if not text_is and files.spelling == "pt2ascii":  # Only tape has that spelling.
        text_is = "ascii-tape"
    return file.medium(formats.FORMATS[text_is].medium if text_is else None)


def _check_picture(name: str, size: int, most: int, things: str) -> None:
    if size > most:
        cause = f"a picture may have {most:,} {things}, not {size:,}; choose some with --only"
        raise MediaError(name, cause)


def _as_text(card: str) -> str:
    """A card as text, with a question mark for holes that are no character."""
    return "".join(column if column.isascii() else "?" for column in card).rstrip()


def _parse_only(only: str | None, count: int, things: str, first: int = 1) -> slice:
    """The part that --only chooses, of so many cards, records or sectors."""
    if only is None:
        return slice(None)
    span = re.fullmatch("([0-9]{1,9})(?:-([0-9]{1,9}))?", only)
    last = first + count - 1
    if not span or not first <= int(span[1]) <= int(span[2] or span[1]) <= last:
        raise UserError(f"--only {only}: give N or N-M, where the {things} are {first} to {last}")
    return slice(int(span[1]) - first, int(span[2] or span[1]) - first + 1)


@cards.command(
    epilog=examples(
        "ibm1620 cards convert deck.crd deck.txt",
        "ibm1620 cards convert old.txt new.txt --spelling simh381-wacd",
        "ibm1620 cards convert program.txt program.cmem",
        "ibm1620 cards convert monitor.zip monitor.dp",
    )
)
@click.argument("source")
@click.argument("target", required=False)
@click.option("-o", "--output", metavar="FILE", help="Another way to give TARGET.")
@click.option("--format", "form", type=click.Choice(_CONVERTIBLE), help="By default, as for asm.")
@spelling_option
@click.option(
    "--to-spelling",
    type=click.Choice(formats.SPELLINGS),
    default="standard",
    help="The same, for TARGET.",
)
@_text_option
def convert(
    source: str,
    target: str | None,
    output: str | None,
    form: str | None,
    spelling: str,
    to_spelling: str,
    text_is: str | None,
) -> None:
    """Write a deck, a tape, a core image or a disk pack in another format.

    A card becomes one record of tape, and a record one card. To make a core image, a deck or tape
    is loaded on the simulator; a core image is made into a deck or tape that loads itself.
    """
    from ibm1620.recovery.conversion import converted

    name = target or output
    if not name or (target and output):
        raise click.UsageError("Give one file to write: TARGET, or -o FILE.")
    medium = _read(files := UserFiles(notice, spelling=spelling), source, name, text_is)
    default = {Tape: "ascii-tape", DiskPack: "pack"}.get(type(medium), "cards")
    form = form or formats.format_by_name(name, default, _CONVERTIBLE)
    medium = converted(medium, source, formats.FORMATS[form].medium, notice)
    files.write(name, formats.encode(medium, source, form, to_spelling))
