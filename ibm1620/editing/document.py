"""`Document`: a source as an editor sees it, with what is at each place in it."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from assembler import analyze
from assembler.analysis import Symbol
from assembler.diagnostics import Diagnostic
from assembler.parse.card_checks import likely_card
from assembler.parse.macro_table import MACROS
from assembler.parse.operations import INSTRUCTIONS
from assembler.parse.pasted import plain, plain_width
from assembler.parse.source import Card, Line, read, split
from assembler.resolve.occurrences import Occurrence, Span
from assembler.resolve.symbols import full_name
from cards.errors import UserError
from ibm1620.editing.operations import describe_operation

_ROW_AND_END = re.compile(r"(\r\n?|\n)")
_NAME = "<source>"


class Place(NamedTuple):
    """A stretch of one row. Rows and characters count from 0, and a tab is one character."""

    row: int
    start: int
    end: int


class Hover(NamedTuple):
    """Lines of plain text about an operation or a symbol, and the place of that word."""

    text: str
    place: Place


class Heading(NamedTuple):
    """One entry in the outline of a source."""

    name: str
    place: Place
    is_code: bool
    summary: str


class EditRefused(UserError):
    """An edit was not made, because it would spoil the source. The message says how."""


class Document:
    """The text of a source, which may have errors, and the assembler's analysis of it."""

    def __init__(self, text: str) -> None:
        self.text = text
        #: The lines as they were typed, without their ends.
        self.rows: list[str] = _ROW_AND_END.split(text)[::2]
        self.analysis = analyze(text, name=_NAME)
        self.diagnostics = self.analysis.diagnostics

    @cached_property
    def lines(self) -> dict[int, Line]:
        """The lines that the assembler reads, up to the DEND, by row."""
        lines = {}
        for line in read(self.text, _NAME).lines:
            lines[line.number - 1] = line
            if (card := split(line)) and card.operation == "DEND":
                break
        return lines

    @cached_property
    def cards(self) -> dict[int, Card]:
        """The fields of each statement, by row. A misplaced operation is taken as it was meant."""
        cards = {row: split(line) for row, line in self.lines.items()}
        return {row: likely_card(card) for row, card in cards.items() if card}

    def region_at(self, row: int) -> str:
        """Return the character of the HEAD region that a row is in, or "" if it is in none."""
        return next((region for head, region in reversed(self._heads) if head < row), "")

    @cached_property
    def _heads(self) -> list[tuple[int, str]]:
        return [
            (row, card.operands.partition(",")[0].strip()[:1])
            for row, card in self.cards.items()
            if card.operation == "HEAD"
        ]

    def place_of(self, span: Span | Diagnostic) -> Place:
        """Convert the card columns of a span or a diagnostic to a place in the text as typed."""
        start, end = self.analysis.character_range(span)
        if span.line == 1 and self.text.startswith("\ufeff"):  # The assembler drops this mark.
            start, end = start + 1, end + 1
        return Place(span.line - 1, start, end)

    def column_at(self, row: int, character: int) -> int:
        """Return the card column of a character, counted from 0."""
        return plain_width(self.rows[row], character)

    def occurrence_at(self, row: int, character: int) -> Occurrence | None:
        """Return the label or the use of a symbol that is under a cursor, or just before it."""
        column, at = self.column_at(row, character), self.analysis.occurrence_at
        return at(row + 1, column + 1) or at(row + 1, column)

    def symbol_at(self, row: int, character: int) -> Symbol | None:
        """Return the symbol at a cursor, if the source defines it."""
        occurrence = self.occurrence_at(row, character)
        return self.analysis.symbols.get(occurrence.name) if occurrence else None

    def name_at(self, row: int, character: int) -> str:
        """Return the debugger's name for the symbol at a cursor, or nothing."""
        return symbol.name if (symbol := self.symbol_at(row, character)) else ""

    def uses(self, row: int, character: int) -> list[tuple[Place, bool]]:
        """Return each place of the symbol at a cursor, and whether it is defined there."""
        chosen = self.occurrence_at(row, character)
        return [
            (self.place_of(span), is_definition)
            for name, span, is_definition in self.analysis.occurrences
            if chosen and name == chosen.name
        ]

    def outline(self) -> Iterator[Heading]:
        """Yield an entry for each symbol."""
        for name, symbol in self.analysis.symbols.items():
            place = self.place_of(symbol.definition)
            is_code = self.cards[place.row].operation in INSTRUCTIONS
            yield Heading(name, place, is_code, summarize_symbol(symbol))

    def hover(self, row: int, character: int) -> Hover | None:
        """Describe the operation or the symbol at a cursor, or return None if there is neither."""
        card = self.cards.get(row)
        if card and self.column_at(row, character) in range(*card.operation_span):
            span = Span(_NAME, row + 1, card.operation_at + 1, len(card.operation))
            text = describe_operation(card.operation)
            return Hover(text, self.place_of(span)) if text else None
        occurrence = self.occurrence_at(row, character)
        if occurrence is None or (symbol := self.analysis.symbols.get(occurrence.name)) is None:
            return None
        line = symbol.definition.line
        card = self.cards[line - 1]
        statement = f"{card.operation} {card.operands.strip()}".rstrip()
        text = f"{symbol.name}: {summarize_symbol(symbol)}\nLine {line}: {statement}"
        if self.analysis.program is None and symbol.value is not None:
            text += "\nThe address may change when the source's errors are corrected."
        return Hover(text, self.place_of(occurrence.span))

    def manual_page(self, row: int, has_problem: bool) -> str:
        """Return the page and the section of the manual that tell of a row, or of its problem."""
        operation = card.operation if (card := self.cards.get(row)) else ""
        if has_problem:
            return "sps#diagnostics"
        if operation in MACROS:
            return "subroutines#subroutine-macros"
        if operation in INSTRUCTIONS:
            return "sps#instructions"
        return "sps#declaratives" if operation else "sps#source"

    def check_edit(self, new_rows: dict[int, str], *, in_columns: bool) -> None:
        """Raise EditRefused unless these rows leave the same program, in the given form."""
        pieces = _ROW_AND_END.split(self.text)
        for row, text in new_rows.items():
            pieces[2 * row] = text
        before, after = self.analysis, analyze("".join(pieces), name=_NAME)
        if after.in_columns != in_columns:
            raise EditRefused("too few lines would be statements to tell fixed form from free")
        old = {(d.line, d.code) for d in before.diagnostics if d.severity == "error"}
        new = {(d.line, d.code): d for d in after.diagnostics if d.severity == "error"}
        for (line, code), error in new.items():
            if (line, code) not in old and (before.program or code == "past-column-75"):
                raise EditRefused(f"line {line} would get an error: {error.message}")
        if old == new.keys():  # Otherwise the edit corrects an error, which may move addresses.
            for was, now in zip(before.statements, after.statements, strict=False):
                if (was.address, was.length, was.digits) != (now.address, now.length, now.digits):
                    raise EditRefused(f"line {was.line} would assemble to other digits")


def summarize_symbol(symbol: Symbol) -> str:
    """Return a phrase with a symbol's address and length."""
    if symbol.value is None:
        return "no address, because its statement has an error"
    if not symbol.length:
        return f"value {symbol.value:05}"
    return f"address {symbol.value:05}, length {symbol.length}"


def spell(name: str, region: str) -> str:
    """Return the shortest way to write, in a region, the symbol that has this full name."""
    short = name.rpartition("$")[2]
    return short if full_name(short, region) == name else with_dollar(name)


def with_dollar(name: str) -> str:
    """Return a symbol's full name with a $, which it lacks if it belongs to no region."""
    return name if "$" in name else f"${name}"


def text_by_column(line: Line) -> str:
    """Return a line with one character to a column, keeping what was typed if that is possible."""
    typed = line.as_typed.expandtabs()
    is_aligned = len(typed) == len(line.text) and plain(typed) == line.text
    return typed if is_aligned else line.text
