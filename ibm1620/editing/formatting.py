"""Putting a source into card columns, without changing a digit of its program."""

from assembler.parse.operations import OPERATIONS
from assembler.parse.source import END, LABEL, OPERANDS, OPERATION, Card
from ibm1620.editing.document import Document, EditRefused, text_by_column


def format_rows(document: Document) -> dict[int, str]:
    """Return the new text of each row that changes, or raise EditRefused.

    Job cards, control cards, the lines after DEND and the case of letters stay as they are. So does
    a fixed-form line with an unknown operation. A free-form comment moves to column 6.
    """
    is_free, first_statement = not document.analysis.in_columns, min(document.cards, default=0)
    rows = {}
    for row, line in document.lines.items():
        if card := document.cards.get(row):
            if _fields_fit(card) and (is_free or card.operation in OPERATIONS):
                rows[row] = _in_columns(card)
            elif is_free:  # Left as it is, it would be misread among lines in columns.
                raise EditRefused(f"the label or the operation on line {row + 1} is too long")
        elif is_free and line.text:
            may_be_control_card = row < first_statement and line.text.startswith("*")
            if not may_be_control_card:
                rows[row] = " " * LABEL + text_by_column(line).lstrip()
    changed = {row: text for row, text in rows.items() if text != document.rows[row]}
    if changed:
        document.check_edit(changed, in_columns=True)
    return changed


def _fields_fit(card: Card) -> bool:
    return len(card.label) <= OPERATION - LABEL and len(card.operation) <= OPERANDS - OPERATION


def _in_columns(card: Card) -> str:
    line, text = card.line, text_by_column(card.line)
    first_field = card.label_at if card.label else card.operation_at
    sequence = text[:LABEL] if line.is_fixed and first_field >= LABEL else ""
    label, operation = text[slice(*card.label_span)], text[slice(*card.operation_span)]
    fields = (sequence.ljust(LABEL) + label).ljust(OPERATION) + operation
    if card.in_columns:
        operands = text[OPERANDS:]
    elif line.is_fixed and line.has_identification:
        operands = text[card.operands_at : END].strip().ljust(END - OPERANDS) + text[END:]
    else:
        operands = text[card.operands_at :].lstrip()
    return (fields.ljust(OPERANDS) + operands).rstrip()
