"""A program as a notebook displays it: a table of its statements."""

from assembler.assembled import AssembledCode, Statement, as_columns
from cards import markup
from cards.text import count

_MOST_DIGITS = 24


def make_html_table(code: AssembledCode) -> str:
    """Return a line about the program, and its first statements with their addresses and digits."""
    summary = (
        f"{code.name}: {count(len(code.digits), 'digit')}, starting at {code.entry:05d}. "
        f"It needs a Model {code.model} with {code.memory:,} digits of core."
    )
    headings = ("Line", "Address", "Digits", "Label", "Operation", "Operands")
    return markup.note(summary) + markup.table(headings, [*map(_row, code.statements)])


def _row(statement: Statement) -> tuple[object, ...]:
    digits = as_columns(statement.digits[:_MOST_DIGITS])
    if len(statement.digits) > _MOST_DIGITS:
        digits += "..."
    card, address = statement.card, f"{statement.address:05d}"
    return statement.line, address, digits, card.label, card.operation, card.operands
