"""The layouts of SPS listings, as data, and how to tell which one a text has."""

import re
from typing import Final, NamedTuple

from assembler.parse.operations import NAMED_OPERATIONS

_LINES_SAMPLED = 2000
_OUR_HEADING = re.compile(r"^ *LINE +ADDR +DIGITS +SOURCE\s*$")
_ADDRESS_AND_DIGITS = re.compile(r"[0-9]{5}( *| +[-\]|@0-9J-R][-\]|@.0-9J-R ]*)")
_INSTRUCTION = re.compile(r"[0-9]{5} \S\S \S{5} \S{5}")
_FORTRAN_PRINTOUT = re.compile(r"PAGE +[0-9]+\s*$|^ *[0-9]{5} +(CORES USED|LENGTH)")
_FORTRAN_STATEMENT = re.compile(r"[0-9 ]{5} +(FORMAT *\(|DIMENSION |DO +[0-9]|IF *\(|GO *TO|END$)")


def _columns(first: int, last: int | None = None) -> slice:
    """Return the slice of a line for these columns, which count from 1."""
    return slice(first - 1, last)


_ABSENT = slice(0, 0)


class Layout(NamedTuple):
    """Where a kind of listing prints each field, and how it spells addresses and digits."""

    name: str
    printed: slice  # The address, and then the length or the digits.
    number: slice  # The card's sequence number.
    label: slice
    operation: slice
    operands: slice
    comment: slice  # From its asterisk on.
    #: If true, a constant or an area shows its label's value and its length. If false, it shows
    #: the address of its first digit, and a constant shows its digits.
    prints_lengths: bool = True
    prints_area_lengths: bool = False  # Whether areas do so, though constants do not.
    divides_dsa: bool = True  # Whether each address of a DSA has its own line.
    flagged_zero: str = "-"
    has_flags_above: bool = False  # Whether a flag is an underscore on the line above.
    flags_text: bool = True  # Whether a DAC shows the flag on its first digit.
    prints_padding: bool = False  # Whether a digit skipped to reach an even address gets a line.
    digits_in_row: int = 100  # A longer constant goes on to the next line.


#: Our own listing prints each line of source as it was typed, so it has no columns for fields.
OURS: Final = Layout(
    "ibm1620",
    printed=_columns(7, 35),
    number=_ABSENT,
    label=_ABSENT,
    operation=_ABSENT,
    operands=_ABSENT,
    comment=_columns(37),
    prints_lengths=False,
    flagged_zero="]",
    digits_in_row=20,
)

_RIGHT_82 = Layout(
    "right-82",  # Addresses in column 82, as SPS II-D prints them.
    printed=_columns(82, 102),
    number=_columns(1, 5),
    label=_columns(7, 12),
    operation=_columns(14, 17),
    operands=_columns(19, 78),
    comment=_columns(6, 79),
)

LAYOUTS: Final = (
    OURS,
    _RIGHT_82,
    _RIGHT_82._replace(name="right-81", printed=_columns(81, 101)),
    Layout(
        "left-23",  # Addresses on the left, and cards from column 23.
        printed=_columns(1, 21),
        number=_columns(23, 27),
        label=_columns(29, 34),
        operation=_columns(36, 39),
        operands=_columns(41),
        comment=_columns(29),
    ),
    Layout(
        "left-22",  # Addresses on the left, and cards from column 22.
        printed=_columns(1, 21),
        number=_columns(22, 26),
        label=_columns(28, 33),
        operation=_columns(35, 38),
        operands=_columns(39),
        comment=_columns(28),
    ),
    Layout(
        "museum",  # Flags above the digits, as the IBM 1620 Jr. assembler prints them.
        printed=_columns(10, 31),
        number=_columns(32, 36),
        label=_columns(38, 43),
        operation=_columns(45, 48),
        operands=_columns(50),
        comment=_columns(37),
        prints_lengths=False,
        has_flags_above=True,
        prints_area_lengths=True,
        divides_dsa=False,
    ),
    Layout(
        "spread",  # Addresses on the left, and fields spread out with no card numbers.
        printed=_columns(1, 24),
        number=_ABSENT,
        label=_columns(25, 40),
        operation=_columns(41, 48),
        operands=_columns(49),
        comment=_columns(1),
        prints_lengths=False,
        flagged_zero="]",
        flags_text=False,
        prints_padding=True,
    ),
)


def lines_of(text: str, most: int = 0) -> list[str]:
    """Divide a listing into lines, without form feeds or tabs. `most` limits how many."""
    text = text.removeprefix("\ufeff").rstrip("\x1a").replace("\N{NO-BREAK SPACE}", " ")
    lines = re.split(r"\r\n?|\n", text, maxsplit=most)
    return [line.replace("\f", "").expandtabs().rstrip() for line in lines[: most or None]]


def is_our_heading(line: str) -> bool:
    """Return whether a line is the row of column headings in our own listing."""
    return _OUR_HEADING.match(line) is not None


def detect_layout(text: str) -> Layout | None:
    """Return the layout of an SPS listing, or None if the text is not one."""
    lines = lines_of(text, _LINES_SAMPLED)
    if any(map(is_our_heading, lines)):
        return OURS
    scores = {layout.name: sum(_evidence(layout, line) for line in lines) for layout in LAYOUTS}
    best = max(LAYOUTS, key=lambda layout: scores[layout.name])
    return best if scores[best.name] >= 2 else None


def _evidence(layout: Layout, line: str) -> int:
    """Score a line: 1 for a mnemonic and an address in their columns, 2 with an instruction."""
    if line[layout.operation].rstrip().upper() not in NAMED_OPERATIONS:
        return 0
    printed = line[layout.printed]
    if line[layout.operation.start - 1] != " " or not _ADDRESS_AND_DIGITS.fullmatch(printed):
        return 0
    return 2 if _INSTRUCTION.match(printed) else 1


def is_fortran_listing(text: str) -> bool:
    """Return whether a text is what a FORTRAN compiler printed: statements, under headings."""
    lines = lines_of(text, _LINES_SAMPLED)
    return any(map(_FORTRAN_PRINTOUT.search, lines)) and any(map(_FORTRAN_STATEMENT.match, lines))
