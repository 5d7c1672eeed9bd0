"""`Analysis`, which `analyze` returns: all that is known of a source, even one with errors."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from assembler.diagnostics import Diagnostic
from assembler.parse.pasted import plain_width
from assembler.parse.source import Line
from assembler.program import Program, Statement
from assembler.resolve.passes import Outcome
from cards.text import count

if TYPE_CHECKING:
    from assembler.resolve.occurrences import Occurrence, Span


class Symbol(NamedTuple):
    """A symbol that the source defines, and the places where it is defined and used."""

    name: str  # With its region, if it has one: GO after HEAD A is A$GO.
    value: int | None  # None if an error kept its statement from getting an address.
    length: int  # Of the field that it names; 0 if the value is None.
    definition: Span  # Its label. A duplicate label is only in `Analysis.occurrences`.
    uses: tuple[Span, ...]


class Analysis:
    """The statements, symbols and diagnostics of a source, and its Program if it has no errors.

    A statement with an error may take no room, so the addresses after it may change once it is
    corrected. Lines after DEND are not read.
    """

    def __init__(
        self,
        outcome: Outcome,
        reading_errors: list[Diagnostic],
        lines: list[Line],
        recipe: Mapping[str, Any],
    ) -> None:
        #: Errors and warnings, in source order. A line that is too long, a shifted file or a patch
        #: that does not fit is reported alone, since other errors may only follow from it.
        self.diagnostics: tuple[Diagnostic, ...] = tuple(reading_errors) or outcome.diagnostics
        #: What `assemble` returns, or None if there are errors.
        self.program: Program | None = None
        if outcome.code and not reading_errors:
            self.program = Program.from_code(outcome.code, recipe)
        #: Each statement that got an address. An operand that has an error is assembled as zeros.
        self.statements: tuple[Statement, ...] = outcome.statements
        #: Whether the source is in card columns (fixed form), and not in free form.
        self.in_columns: bool = lines[0].is_fixed
        self._findings = outcome.findings
        self._lines = lines
        self._name: str = recipe["name"]

    def __repr__(self) -> str:
        statements = count(len(self.statements), "statement")
        diagnostics = count(len(self.diagnostics), "diagnostic")
        return f"<Analysis of {self._name}: {statements}, {diagnostics}>"

    @cached_property
    def occurrences(self) -> tuple[Occurrence, ...]:
        """Every label and every use of a symbol, defined or not, in source order."""
        from assembler.resolve.occurrences import find_occurrences

        return tuple(find_occurrences(self._findings.scopes))

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        """Every symbol that has a label, by its name."""
        labels: dict[str, list[Span]] = {}
        uses: dict[str, list[Span]] = {}
        for occurrence in self.occurrences:
            spans = labels if occurrence.is_definition else uses
            spans.setdefault(occurrence.name, []).append(occurrence.span)
        return {name: self._symbol(name, labels[name], uses.get(name, [])) for name in labels}

    def occurrence_at(self, line: int, column: int, file: str | None = None) -> Occurrence | None:
        """Return the label or the use that covers a column. `file` is needed only for a patch."""
        for occurrence in self.occurrences:
            span = occurrence.span
            is_on_line = (span.file, span.line) == (file or self._name, line)
            if is_on_line and span.column <= column < span.column + span.width:
                return occurrence
        return None

    def character_range(self, span: Span | Diagnostic) -> tuple[int, int]:
        """Return the start and the end of a span as indexes into its line as it was typed.

        Editors count this way: from 0, and with a tab as one character.
        """
        typed, start = self._typed_lines[span.file, span.line], span.column - 1
        return _character_index(typed, start), _character_index(typed, start + span.width)

    @cached_property
    def _typed_lines(self) -> dict[tuple[str, int], str]:
        return {(line.file, line.number): line.as_typed for line in self._lines}

    def _symbol(self, name: str, labels: list[Span], uses: list[Span]) -> Symbol:
        entry = self._findings.symbols.defined.get(name)
        if entry is None:  # Its card has an error in the operation or in the columns.
            return Symbol(name, None, 0, labels[0], tuple(uses))
        place = entry.line.file, entry.line.number
        definition = next(span for span in labels if (span.file, span.line) == place)
        return Symbol(name, entry.value, entry.length, definition, tuple(uses))


def _character_index(typed: str, expanded_index: int) -> int:
    """Turn an index into a line with its tabs expanded into an index into the line as typed."""
    return bisect_left(range(len(typed)), expanded_index, key=lambda n: plain_width(typed, n))
