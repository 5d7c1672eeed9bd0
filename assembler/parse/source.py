"""From text to lines, and from a line to the label, operation and operands of its card.

In fixed form, columns 1-5 hold a sequence number, 6-11 the label, 12-15 the operation and 16-75
the operands. In free form a label starts in column 1, and blanks separate the fields.
"""

import re
from typing import Final, NamedTuple

from assembler.diagnostics import Diagnostic, Severity
from assembler.parse.operations import OPERATIONS
from assembler.parse.pasted import is_fence, plain
from cards.text import upper

ORIGIN: Final = 402
MONITOR_ORIGIN: Final = 2402
LONGEST_LINE: Final = 10_000

# Where the fields of a card start, and where the last ends, counting from 0.
LABEL, OPERATION, OPERANDS, END = 5, 11, 15, 75
CARD_WIDTH: Final = 80

_LINE_END = re.compile(r"\r\n?|\n")
_COLD_START = re.compile(r"34000[0-9]{7}")
_SPS_JOB_CARD = re.compile(r"(^|[\r\n])\|\|SPS", re.IGNORECASE)
_SEQUENCE = re.compile(r"[0-9 ]{0,5}")
_TABBED_CARD = re.compile(r"([0-9]{5}| {5}(?=\S))\S* *\t\s*(?P<operation>\S+)")
_FREE_FIELDS = re.compile(r"([^ ]*) *([^ ]*) *(.*)")


class Line(NamedTuple):
    """One line of a source or a patch, and where it came from."""

    file: str
    number: int
    text: str  # Made plain and with tabs expanded, so that an index is a column.
    is_fixed: bool  # Whether its file is in card columns.
    as_typed: str  # With its tabs and any invisible characters.

    @property
    def has_tab(self) -> bool:
        """Whether a tab comes before the operands."""
        return "\t" in self.as_typed and "\t" in plain(self.as_typed)[:OPERANDS]

    @property
    def has_identification(self) -> bool:
        """Whether the line ends in columns 76-80, with something that blanks set apart."""
        return END < len(self.text) <= CARD_WIDTH and self.text[END - 2 : END].isspace()

    @property
    def sequence(self) -> int | None:
        """The sequence number in columns 1-5, or None if there is none."""
        field = self.text[:LABEL].ljust(LABEL)
        if self.is_fixed and field.strip() and _SEQUENCE.fullmatch(field):
            return int(field.replace(" ", "0"))
        return None

    def diagnose(
        self, severity: Severity, start: int, end: int, code: str, message: str, hint: str = ""
    ) -> Diagnostic:
        """Return a diagnostic that points at `text[start:end]`."""
        width = max(end - start, 1)
        return Diagnostic(
            self.file, self.number, start + 1, width, severity, code, message, hint, self.text
        )

    def cite(self, other: "Line") -> str:
        """Name this line in a message about another, adding its file if that differs."""
        return f"line {self.number}" + ("" if self.file == other.file else f" of {self.file}")


class Card(NamedTuple):
    """A statement's fields, in capitals, and the index in its line at which each starts."""

    line: Line
    label: str
    operation: str
    operands: str
    label_at: int
    operation_at: int
    operands_at: int
    in_columns: bool  # Whether it was split by columns, and not at blanks.

    @property
    def label_span(self) -> tuple[int, int]:
        """Where the label starts and ends in the line."""
        return self.label_at, self.label_at + len(self.label)

    @property
    def operation_span(self) -> tuple[int, int]:
        """Where the operation starts and ends in the line."""
        return self.operation_at, self.operation_at + len(self.operation)

    def diagnose(self, severity: Severity, code: str, message: str, hint: str = "") -> Diagnostic:
        """Return a diagnostic that points at the operation."""
        return self.line.diagnose(severity, *self.operation_span, code, message, hint)


class Source(NamedTuple):
    """A source's lines, whether it is a Monitor job, and the error for its first over-long line."""

    lines: list[Line]
    is_job: bool
    errors: list[Diagnostic]


def read(text: str, file: str) -> Source:
    """Divide a source into lines, detect fixed or free form, and drop Monitor's job cards.

    Any editor's line ends are accepted, and so is pasted text.
    A line that is too long is cut short, and is an error.
    """
    text = text.removeprefix("\ufeff").rstrip("\x1a\r\n")
    typed = _LINE_END.split(text)
    text = plain(text)
    rows = {
        number: row.rstrip()
        for number, row in enumerate(_LINE_END.split(text), 1)
        if not row.startswith("||") and not (number == 1 and _COLD_START.match(row))
    }
    if "```" in text or "~~~" in text or "<" in text:
        rows = _without_fences(rows)
    errors = []
    for number, row in rows.items():
        if len(row) > LONGEST_LINE:
            start = Line(file, number, row[:END].expandtabs(), is_fixed=False, as_typed=row[:END])
            message = f"a line may have at most {LONGEST_LINE:,} characters, not {len(row):,}"
            errors.append(start.diagnose("error", 0, 1, "long-line", message))
            rows[number] = typed[number - 1] = row[:LONGEST_LINE]
    is_job = "||" in text and bool(_SPS_JOB_CARD.search(text))
    is_fixed = _is_fixed([upper(row) for row in rows.values() if row and row[0] != "*"])
    lines = [
        Line(file, number, row.expandtabs(), is_fixed, typed[number - 1].rstrip())
        for number, row in rows.items()
    ]
    return Source(lines or [Line(file, 1, "", is_fixed, "")], is_job, errors[:1])


def _without_fences(rows: dict[int, str]) -> dict[int, str]:
    """Drop the fences of code blocks, and the prose before a block that holds the DEND."""
    fences = [number for number, row in rows.items() if is_fence(row)]
    block = range(*fences[:2]) if len(fences) > 1 else range(0)
    first = block.start if any("DEND" in upper(rows.get(number, "")) for number in block) else 0
    return {number: row for number, row in rows.items() if number > first and not is_fence(row)}


def split(line: Line) -> Card | None:
    """Return the fields of a statement, or None for a comment or a blank line."""
    text = upper(line.text)
    if not line.is_fixed:
        return None if text.lstrip()[:1] in ("", "*") else _split_at_blanks(line, text, 0)
    if not text[LABEL:END].strip() and _SEQUENCE.fullmatch(text[:LABEL]):
        return None
    if text[LABEL : LABEL + 1] == "*" or text[:OPERATION].lstrip("0123456789 ").startswith("*"):
        return None
    if line.has_tab and not _fits_columns(text, has_tab=True):
        return _split_at_tabs(line, text)
    label, operation = text[LABEL:OPERATION], text[OPERATION:OPERANDS]
    return Card(
        line,
        label.strip(" "),
        operation.strip(" "),
        text[OPERANDS:END].rstrip(),
        LABEL + _indent(label),
        OPERATION + _indent(operation),
        OPERANDS,
        in_columns=True,
    )


def _indent(field: str) -> int:
    return len(field) - len(field.lstrip(" ")) if field.strip(" ") else 0


def _split_at_blanks(line: Line, text: str, start: int) -> Card:
    fields = _FREE_FIELDS.match(text, start)
    assert fields
    label, operation, operands = fields.groups()
    starts = fields.start(1), fields.start(2), fields.start(3)
    return Card(line, label, operation, operands, *starts, in_columns=False)


def _split_at_tabs(line: Line, text: str) -> Card:
    """Split a fixed-form line as free form, because its tabs miss the card's columns."""
    if line.has_identification:
        text = text[:END].rstrip()
    has_sequence = text[:LABEL].isdigit()
    has_label_in_place = not text[:LABEL].strip() and text[LABEL] != " "
    return _split_at_blanks(line, text, LABEL if has_sequence or has_label_in_place else 0)


def _is_fixed(rows: list[str]) -> bool:
    """Return whether at least as many of these statements fit fixed form as fit free form."""
    fixed = sum(map(_fits_fixed, rows))
    return fixed == len(rows) or fixed >= sum(map(_fits_free, rows))


def _fits_fixed(row: str) -> bool:
    if "\t" not in row[:OPERANDS]:
        return _fits_columns(row, has_tab=False)
    tabbed = _TABBED_CARD.match(row)
    if tabbed and tabbed["operation"] in OPERATIONS:
        return True
    return _fits_columns(row.expandtabs(), has_tab=True)


def _fits_columns(row: str, has_tab: bool) -> bool:
    """Return whether a row's fields are in their columns. Tabs must land exactly on them."""
    label = row[LABEL:OPERATION].rstrip()
    if not _SEQUENCE.fullmatch(row[:LABEL]):
        return False
    if label.startswith("*"):
        return True
    return row[OPERATION:OPERANDS].rstrip() in OPERATIONS and not (has_tab and " " in label)


def _fits_free(row: str) -> bool:
    """Return whether a row suggests free form. One indented by a tab fits both, so it does not."""
    words = row.split(maxsplit=2)
    operation = words[:1] if row[0].isspace() else words[1:2]
    return not row.lstrip(" ").startswith("\t") and not OPERATIONS.isdisjoint(operation)
