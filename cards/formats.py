"""The table of file formats: detecting a file's format, and reading or writing any of them."""

from collections.abc import Callable, Container, Iterable
from pathlib import PurePath
from typing import Any, Final, NamedTuple

from cards import deck_files, image_files, pack_files, plots, tape_files
from cards.errors import MediaError
from cards.media import CoreImage, Deck, DiskPack, Medium, Paper, Plot, Tape
from cards.text import decode_text, is_wide_text

SPELLINGS: Final = tuple(deck_files.CARD_SPELLINGS | tape_files.TAPE_SPELLINGS)
TEXT_LEADER: Final = "________"


class Format(NamedTuple):
    """One way of keeping a medium in a file."""

    medium: type[Medium]
    #: The ends of file names that choose it for a new file. An old file is known by its content.
    extensions: tuple[str, ...]
    #: Given a file's bytes, its name and a spelling, this returns the medium. Plots have none.
    read: Callable[[bytes, str, str], Medium] | None
    #: Given the medium, a file's name and a spelling, this returns the bytes.
    write: Callable[[Any, str, str], bytes]
    spellings: Container[str] = SPELLINGS


#: Every format by its name. The first for each medium is the one that a new file gets by default.
FORMATS: Final = {
    "cards": Format(
        Deck,
        (),
        lambda data, name, spelling: Deck(
            deck_files.read_text_deck(decode_text(data, name), name, spelling)
        ),
        lambda deck, name, spelling: deck_files.write_text_deck(
            deck.cards, name, spelling
        ).encode(),
        deck_files.CARD_SPELLINGS,
    ),
    "binary-cards": Format(
        Deck,
        (".crd",),
        lambda data, name, _: Deck(deck_files.read_binary_deck(data, name)),
        lambda deck, *_: deck_files.write_binary_deck(deck.cards),
    ),
    "column-binary": Format(
        Deck,
        (".cb",),
        lambda data, name, _: Deck(deck_files.read_column_binary(decode_text(data, name), name)),
        lambda deck, *_: deck_files.write_column_binary(deck.cards).encode(),
    ),
    "tape": Format(
        Tape,
        (".pt",),
        lambda data, *_: Tape(tape_files.read_binary_tape(data)),
        lambda tape, *_: tape.frames,
    ),
    "ascii-tape": Format(
        Tape,
        (".pt.txt",),
        lambda data, name, spelling: Tape(
            tape_files.read_text_tape(decode_text(data, name), name, spelling)
        ),
        lambda tape, name, spelling: tape_files.write_text_tape(
            tape.frames, name, spelling
        ).encode(),
        tape_files.TAPE_SPELLINGS,
    ),
    "core": Format(
        CoreImage,
        (".cmem",),
        lambda data, name, _: image_files.read_core_image(decode_text(data, name), name),
        lambda image, *_: image_files.write_core_image(image).encode(),
    ),
    "pack": Format(
        DiskPack,
        (".pack",),
        lambda data, name, _: pack_files.read_text_pack(decode_text(data, name), name),
        lambda pack, name, _: pack_files.write_text_pack(pack, name).encode(),
    ),
    "zipped-pack": Format(
        DiskPack,
        (".zip",),
        lambda data, name, _: pack_files.read_zipped_pack(data, name),
        lambda pack, name, _: pack_files.write_zipped_pack(pack, name),
    ),
    "simh-pack": Format(
        DiskPack,
        (".dp",),
        lambda data, name, _: pack_files.read_simh_pack(data, name),
        lambda pack, *_: pack_files.write_simh_pack(pack),
    ),
    "svg": Format(Plot, (".svg",), None, lambda plot, *_: plots.plot_svg(plot).encode()),
    "plot-commands": Format(Plot, (".txt",), None, lambda plot, *_: plot.commands.encode()),
    "text": Format(
        Paper,
        (),
        lambda data, name, _: Paper(decode_text(data, name)),
        lambda paper, *_: paper.text.encode(),
    ),
}


def formats_of(*media: type[Medium]) -> tuple[str, ...]:
    """The names of the formats that can hold any of these kinds of medium."""
    return tuple(name for name, form in FORMATS.items() if form.medium in media)


#: The formats that can hold a program.
PROGRAM_FORMATS: Final = formats_of(Deck, Tape, CoreImage)

_PLAIN_TEXT_FORMATS: dict[type[Medium], str] = {Deck: "cards", Tape: "ascii-tape", Paper: "text"}


def format_by_name(
    name: str, default: str = "cards", among: Iterable[str] = PROGRAM_FORMATS
) -> str:
    """The format, among some, that a file's name asks for; `default` if it asks for none."""
    lower = PurePath(name).name.lower()
    return next((key for key in among if lower.endswith(FORMATS[key].extensions)), default)


def format_for(medium: type[Medium], name: str) -> str:
    """The format for a new file of this medium: as its name asks, if that format can hold it."""
    suitable = formats_of(medium)
    return format_by_name(name, suitable[0], suitable)


def detect_format(data: bytes, name: str, text_is: type[Medium] | None = None) -> str:
    """The name of a file's format, detected from its content.

    Plain text could be cards or tape. It is `text_is`, if that is given. Otherwise it is tape only
    if the file's name or a leader says so.
    """
    named_pack = format_by_name(name, "", formats_of(DiskPack))
    if pack_files.is_zipped_pack(data):
        return "zipped-pack"
    if _is_simh_pack(data, is_expected=text_is is DiskPack or named_pack == "simh-pack"):
        return "simh-pack"
    could_be_cards = not is_wide_text(data)
    if could_be_cards and deck_files.is_binary_deck(data):
        return "binary-cards"
    if tape_files.is_binary_tape(data):
        return "tape"
    if could_be_cards and deck_files.is_binary_deck(data[: deck_files.BINARY_CARD]):
        return "binary-cards"  # Cut short or damaged, as reading it will say.
    text = decode_text(data, name)
    if pack_files.is_text_pack(text):
        return "pack"
    if deck_files.COLUMN_BINARY.search(text):
        return "column-binary"
    if named_pack == "pack":
        return "pack"
    if image_files.is_core_image(text, is_expected=format_by_name(name) == "core"):
        return "core"
    if text_is in _PLAIN_TEXT_FORMATS:
        return _PLAIN_TEXT_FORMATS[text_is]
    is_tape = format_by_name(name) in formats_of(Tape) or text.startswith(TEXT_LEADER)
    return "ascii-tape" if is_tape else "cards"


def _is_simh_pack(data: bytes, is_expected: bool) -> bool:
    """SIMH's packs have no header, and may be short or even empty, so only a full one is sure."""
    if not pack_files.holds_only_digits(data):
        return False
    if is_expected or len(data) == pack_files.PACK_DIGITS:
        return True
    is_whole_sectors = len(data) % DiskPack.SECTOR_DIGITS == 0 and 0 in data
    return is_whole_sectors and not (deck_files.is_binary_deck(data) or is_wide_text(data))


def read(
    data: bytes, name: str, spelling: str = "standard", text_is: type[Medium] | None = None
) -> Medium:
    """The medium in a file of any format. `name` is for error messages."""
    reader = FORMATS[detect_format(data, name, text_is)].read
    assert reader, "only formats that can be read are detected"
    return reader(data, name, spelling)


def encode(medium: Medium, name: str, format_name: str, spelling: str = "standard") -> bytes:
    """The bytes of a file that holds this medium in this format."""
    form = FORMATS.get(format_name)
    if form and isinstance(medium, form.medium) and spelling in form.spellings:
        return form.write(medium, name, spelling)
    how = format_name if spelling == "standard" else f"{format_name} in the spelling {spelling}"
    raise MediaError(name, f"{medium.description} cannot be written as {how}")
