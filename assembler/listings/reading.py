"""From the text of a listing to its lines of source, each with what was printed beside it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from assembler import analyze
from assembler.listings.layouts import (
    OURS,
    Layout,
    detect_layout,
    is_fortran_listing,
    is_our_heading,
    lines_of,
)
from assembler.parse.operations import OPERATIONS
from assembler.parse.source import LABEL, OPERANDS, OPERATION
from cards.errors import UserError

#: Each digit with its flag, as cards spell them.
FLAGGED = dict(zip("0123456789|", "]JKLMNOPQR!", strict=True))

_PAGE_HEADING = re.compile(r".{70} PAGE +[0-9]+$")
_SYMBOL_TABLE = re.compile(r"SYMBOL +VALUE +LENGTH | *Symbol Cross-Reference")
RELOCATABLE = re.compile(r"\*ASSEMBLERELOCATABLE")
_CONSTANT = re.compile(r"([^,]*, *-?)([^, ]*)(.*)")


class Row(NamedTuple):
    """The numbers printed on one line of a listing. They are text, as they may be mistyped."""

    line: int
    address: str
    rest: str  # The length or the digits, spelled as on cards.


@dataclass
class Entry:
    """One line of source in a listing, and the rows of numbers that belong to it."""

    line: int
    source: str
    rows: list[Row] = field(default_factory=list)


class Listing(NamedTuple):
    """A listing that has been read."""

    layout: Layout
    entries: list[Entry]
    says_relocatable: bool  # Whether it shows the control card *ASSEMBLE RELOCATABLE.


def read_listing(text: str, name: str) -> Listing:
    """Read a listing in any layout, or raise UserError if the text is not an SPS listing."""
    if not isinstance(text, str):
        raise TypeError("give the text of a listing, not a path or bytes")
    layout = detect_layout(text)
    if layout is None and is_fortran_listing(text):
        raise UserError(f"{name}: this is a FORTRAN listing; only SPS listings can be read")
    if layout is None:
        raise UserError(
            f"{name}: this is not an SPS listing: no lines have an address beside a statement,"
            " in the columns of a known layout"
        )
    lines = lines_of(text)
    entries = _our_entries(lines) if layout is OURS else _entries(lines, layout)
    if not entries:
        raise UserError(f"{name}: this listing has no statements")
    says_relocatable = any(RELOCATABLE.fullmatch(line.replace(" ", "")) for line in lines)
    return Listing(layout, entries, says_relocatable)


def source_of(entries: list[Entry]) -> str:
    """Return the lines of source as one text."""
    return "".join(f"{entry.source}\n" for entry in entries)


def _our_entries(lines: list[str]) -> list[Entry]:
    entries: list[Entry] = []
    heading = next(number for number, line in enumerate(lines, 1) if is_our_heading(line))
    for number, line in enumerate(lines[heading:], heading + 1):
        if _SYMBOL_TABLE.match(line):
            break
        if line[OURS.printed].lstrip().startswith("*****"):  # A warning.
            continue
        if line[: OURS.printed.start].strip() or line[OURS.comment]:
            entries.append(Entry(number, line[OURS.comment]))
        if entries and line[OURS.printed].strip():
            entries[-1].rows.append(_row(number, line[OURS.printed], OURS))
    with_tabs = [Entry(entry.line, _with_tabs(entry.source), entry.rows) for entry in entries]
    if (
        with_tabs != entries
        and (errors := _count_errors(entries))
        and _count_errors(with_tabs) < errors
    ):
        return with_tabs
    return entries


def _with_tabs(source: str) -> str:
    """Put back the tabs of a card whose fields miss their columns. A listing shows only blanks."""
    if source[OPERATION:OPERANDS].rstrip().upper() in OPERATIONS and source[OPERATION - 1] == " ":
        return source
    stops = (source[:8], source[8:16])
    return "".join(re.sub(" +$", "\t", part) for part in stops) + source[16:]


def _count_errors(entries: list[Entry]) -> int:
    return sum(found.severity == "error" for found in analyze(source_of(entries)).diagnostics)


def _entries(lines: list[str], layout: Layout) -> list[Entry]:
    """Return the comments and statements up to DEND, skipping headings and symbol tables."""
    entries: list[Entry] = []
    for number, (above, line) in enumerate(zip(["", *lines], lines, strict=False), 1):
        if _SYMBOL_TABLE.match(line):
            break
        if _PAGE_HEADING.match(line):
            continue
        printed, line = _realign(line, layout)
        if layout.has_flags_above:
            printed = _with_flags(printed, above[layout.printed])
        sequence, operation = line[layout.number], line[layout.operation].strip().upper()
        has_address = sum(map(str.isdigit, printed.lstrip()[:6])) >= 3
        is_numbered = sequence.isdigit() and not line[layout.number.stop :][:1].strip()
        is_unnumbered = not sequence.strip() and line[layout.operation.start - 1 :][:1] == " "
        comment = line[layout.comment].removeprefix(" ")
        if comment.startswith("*") and re.fullmatch(r"[0-9OIl ]*", sequence):
            entries.append(Entry(number, f"{sequence:{LABEL}}{comment}".rstrip()))
            continue
        card = _card(line, layout)
        if card[LABEL:] and (
            has_address or is_numbered or (is_unnumbered and operation in OPERATIONS)
        ):
            entries.append(Entry(number, card))
        elif not has_address or (layout.prints_padding and printed.split()[1:] == ["0"]):
            continue
        if entries and printed.strip():
            entries[-1].rows.append(_row(number, printed, layout))
        if operation == "DEND":
            break
    return entries


def _realign(line: str, layout: Layout) -> tuple[str, str]:
    """Return a line's numbers, and the line with its card in the layout's columns.

    A character lost or added on the left moves all that is to the right of it.
    """
    start, stop = layout.printed.start, layout.printed.stop
    if start > layout.operands.start:
        return line[start - 2 : stop].strip()[: stop - start], line
    if at := layout.number.start:
        for shift in (0, -1, 1, -2, 2):
            if re.match(r" [0-9]{5}( |$)", line[at + shift - 1 :]):
                return line[start : at + shift], " " * at + line[at + shift :]
    return line[layout.printed], line


def _with_flags(printed: str, above: str) -> str:
    marks = above.ljust(len(printed))
    digits = zip(printed.replace("@", "|"), marks, strict=False)
    return "".join(FLAGGED.get(digit, digit) if mark == "_" else digit for digit, mark in digits)


def _row(number: int, printed: str, layout: Layout) -> Row:
    address, _, rest = printed.strip().partition(" ")
    return Row(number, address, rest.strip().replace(layout.flagged_zero, "]"))


def _card(line: str, layout: Layout) -> str:
    """Return a statement with its fields in the columns of a card."""
    label, operation = line[layout.label].rstrip(), line[layout.operation].rstrip()
    operands = line[layout.operands]
    if operation in ("DC", "DSC") and (parts := _CONSTANT.match(operands)):
        operands = parts[1] + parts[2].replace("-", "]") + parts[3]  # A printer has no ].
    return f"{line[layout.number]:{LABEL}}{label:6}{operation:4}{operands}".rstrip()
