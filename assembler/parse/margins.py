"""Finding that a whole file has lost or gained a left margin, which spoils most of its lines."""

from assembler.diagnostics import Diagnostic
from assembler.parse.operations import NAMED_OPERATIONS, OPERATIONS
from assembler.parse.source import LABEL, OPERANDS, OPERATION, Line, split
from cards.text import count, upper

_SAMPLE = 60  # The number of lines that are looked at.
_WIDEST_MARGIN = 40


def check(lines: list[Line]) -> list[Diagnostic]:
    """Return one error if a file that has errors would read well with another margin."""
    lines = [line for line in lines if _is_statement(line)][:_SAMPLE]
    last = next((n for n, line in enumerate(lines) if "DEND" in upper(line.text)), len(lines))
    lines = lines[: last + 1]
    rows = [upper(line.text) for line in lines]
    unreadable = [line for line in lines if not _is_readable(line)]
    if not unreadable or not (fault := _fault(rows, tolerance=len(unreadable) // 4)):
        return []
    first = unreadable[0]
    start = len(first.text) - len(first.text.lstrip())
    return [first.diagnose("error", start, len(first.text), "shifted-source", *fault)]


def _fault(rows: list[str], tolerance: int) -> tuple[str, str] | None:
    """Return the message and the hint for a shift that all but `tolerance` of the rows share."""
    if len(rows) < 2:
        return None
    for shift in sorted(range(-OPERATION, _WIDEST_MARGIN), key=abs):
        moved = (row[shift:] if shift > 0 else " " * -shift + row for row in rows)
        if sum(not _is_in_columns(row) for row in moved) <= tolerance:
            return _shifted(shift) if shift else None
    margin = min(len(row) - len(row.lstrip(" >")) for row in rows)
    if margin and sum(not _is_free_form(row[margin:]) for row in rows) <= tolerance:
        return _shifted(margin)
    starts_with_operation = sum(row.split()[0][:4] in NAMED_OPERATIONS for row in rows)
    if 2 * starts_with_operation > len(rows) and not any(row[0] == " " for row in rows):
        message = "every line starts in column 1, so the blanks before its operation were lost"
        return message, "copy the source again, as plain text that keeps its blanks"
    return None


def _shifted(shift: int) -> tuple[str, str]:
    message = f"the whole file is shifted {count(abs(shift), 'column')} to the "
    if shift > 0:
        return message + "right", f"remove {count(shift, 'column')} from the start of every line"
    return message + "left", f"add {count(-shift, 'blank')} to the start of every line"


def _is_statement(line: Line) -> bool:
    return line.text.lstrip("0123456789 >")[:1] not in ("", "*")


def _is_readable(line: Line) -> bool:
    card = split(line)
    return card is None or card.operation in OPERATIONS


def _is_in_columns(row: str) -> bool:
    label = row[LABEL:OPERATION].rstrip()
    has_only_a_number = not row[:LABEL].strip("0123456789 ")
    return has_only_a_number and " " not in label and row[OPERATION:OPERANDS].rstrip() in OPERATIONS


def _is_free_form(row: str) -> bool:
    operation = row.partition(" ")[2].split()[:1]
    return not OPERATIONS.isdisjoint(operation)
