"""The operations or the symbols that could be typed at a cursor."""

import re
from typing import NamedTuple

from assembler.parse.card_checks import SYMBOL_LENGTH
from assembler.parse.operations import NUMERIC, OPERATIONS
from assembler.parse.source import END, OPERANDS, OPERATION, split
from assembler.parse.syntax import Shape, shape_of
from ibm1620.editing.document import Document, Place, spell, summarize_symbol, with_dollar
from ibm1620.editing.operations import summarize_operation

_UNFINISHED_WORD = re.compile(r"[A-Za-z0-9./=@$]*$")


class Completion(NamedTuple):
    """A word that could be typed, a phrase about it, and the place of the text that it replaces."""

    word: str
    summary: str
    is_operation: bool
    place: Place


def complete(document: Document, row: int, character: int) -> list[Completion]:
    """Return operations in the operation field, symbols in an operand, and nothing elsewhere."""
    line, column = document.lines.get(row), document.column_at(row, character)
    if row > max(document.lines) and not _has_dend(document):  # Blank rows at the end.
        line = document.lines[max(document.lines)]._replace(text="", as_typed="")
    if line is None:
        return []
    # Split the line as it would be with one more letter at the cursor, and see where that lands.
    typed = document.rows[row][:character]
    card = split(line._replace(text=line.text[:column].ljust(column) + "X", as_typed=typed + "X"))
    if card is None or (card.in_columns and not OPERATION <= column < END):
        return []
    is_operand = column >= OPERANDS if card.in_columns else bool(card.operands)
    field_start = card.operands_at if is_operand else card.operation_at
    word = _UNFINISHED_WORD.search(card.line.text[field_start:column])
    place = Place(row, character - len(word[0] if word else ""), character)
    if is_operand and _takes_symbol(card.operation, card.operands.count(",")):
        region, has_dollar = document.region_at(row), "$" in typed[place.start :]
        return [
            Completion(
                with_dollar(name) if has_dollar else spell(name, region),
                summarize_symbol(symbol),
                False,
                place,
            )
            for name, symbol in document.analysis.symbols.items()
            if not has_dollar or len(name.rpartition("$")[2]) < SYMBOL_LENGTH
        ]
    if is_operand or not card.operation:
        return []
    summaries = {name: summarize_operation(name) for name in sorted(OPERATIONS - set(NUMERIC))}
    return [
        Completion(name, summary, True, place) for name, summary in summaries.items() if summary
    ]


def _has_dend(document: Document) -> bool:
    return any(card.operation == "DEND" for card in document.cards.values())


def _takes_symbol(operation: str, position: int) -> bool:
    """Return whether an operand, counted from 0, is an expression: not flags, text or a remark."""
    match shape := shape_of(operation):
        case Shape.MANY:
            return True
        case Shape.WORD:
            return operation == "CALL" and position == 2
        case Shape.INSTRUCTION | Shape.MASKED:
            return position < shape.count - 1
        case Shape.NUMERIC | Shape.ALPHAMERIC:
            return position in (0, 2)
        case Shape.FLOATING:
            return position == 1
    return position < shape.count
