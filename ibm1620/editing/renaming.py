"""Giving a symbol another name, without moving a card's fields or changing a digit."""

import re
from collections import defaultdict

from assembler.analysis import Symbol
from assembler.parse.card_checks import SYMBOL_LENGTH, label_fault
from assembler.parse.source import CARD_WIDTH, END, Card
from assembler.resolve.occurrences import Occurrence
from assembler.resolve.symbols import full_name
from cards.text import upper
from ibm1620.editing.document import Document, EditRefused, Place, spell, text_by_column

_GAP_BEFORE_REMARK = re.compile(r"(?<=, ) +(?=[^,]*$)")


def name_to_rename(document: Document, row: int, character: int) -> Place | None:
    """Return the place of the defined symbol at a cursor, without any region and $."""
    occurrence = document.occurrence_at(row, character)
    if occurrence is None or occurrence.name not in document.analysis.symbols:
        return None
    _, start, end = document.place_of(occurrence.span)
    return Place(row, max(start, document.rows[row].rfind("$", start, end) + 1), end)


def rename(document: Document, symbol: Symbol, new_name: str) -> dict[int, str]:
    """Return the new text of each row that has the symbol, or raise EditRefused.

    A six-character name belongs to no region. So the uses of a symbol of region A lose their `A$`
    when it gets such a name, and those outside the region gain `A$` when it gets a shorter one.
    """
    new_name = new_name.strip()
    if fault := label_fault(upper(new_name)) if new_name else "is empty":
        raise EditRefused(f"the new name {fault}")
    name = full_name(upper(new_name), document.region_at(symbol.definition.line - 1))
    if name != symbol.name and (other := document.analysis.symbols.get(name)):
        raise EditRefused(f"{name} is already defined, on line {other.definition.line}")
    by_row = defaultdict(list)
    for occurrence in document.analysis.occurrences:
        if occurrence.name == symbol.name:
            by_row[occurrence.span.line - 1].append(occurrence)
    rows = {
        row: _rename_in_row(document, row, found, name, new_name) for row, found in by_row.items()
    }
    document.check_edit(rows, in_columns=document.analysis.in_columns)
    return rows


def _rename_in_row(
    document: Document, row: int, occurrences: list[Occurrence], name: str, as_typed: str
) -> str:
    """Return a row with the symbol's new name. `name` is in full, and `as_typed` has no region."""
    card = document.cards[row]
    text = text_by_column(card.line) if card.in_columns else document.rows[row]
    identification = _identification(card)
    if identification:
        text = text.rstrip().removesuffix(identification.lstrip()).rstrip()
    for occurrence in reversed(occurrences):
        span = occurrence.span
        if card.in_columns:
            start, end = span.column - 1, span.column - 1 + span.width
        else:
            _, start, end = document.place_of(span)
        keeps_dollar = "$" in text[start:end] and len(as_typed) < SYMBOL_LENGTH
        region = name.rpartition("$")[0]
        needs_dollar = "$" in spell(name, document.region_at(row))
        word = f"{region}${as_typed}" if keeps_dollar or needs_dollar else as_typed
        if occurrence.is_definition:
            text = _with_label(card, text, start, end, word)
        else:
            text = text[:start] + word + text[end:]
    return _with_identification(card, text, identification) if identification else text


def _with_label(card: Card, text: str, start: int, end: int, label: str) -> str:
    """Replace a label, and take up the difference in the blanks after it."""
    rest = text[end:].lstrip(" ")
    width = len(text) - len(rest) - start
    if card.in_columns:  # A label that starts late may need the blanks before it too.
        return text[: min(start, start + width - len(label))] + label.ljust(width) + rest
    if rest.startswith("\t"):
        return text[:start] + label + rest
    return text[:start] + f"{label} ".ljust(width) + rest


def _identification(card: Card) -> str:
    """Return columns 76-80 if they identify the card, and not if they only end its remark."""
    line = card.line
    is_numbered = len(line.text) == CARD_WIDTH and line.text[-1].isdigit()
    return (
        text_by_column(line)[END:]
        if line.is_fixed and (line.has_identification or is_numbered)
        else ""
    )


def _with_identification(card: Card, text: str, identification: str) -> str:
    """Put columns 76-80 back. If the statement has grown into them, close up its remark."""
    if (excess := len(text.expandtabs()) - END) > 0:
        text = _GAP_BEFORE_REMARK.sub(lambda gap: gap[0][excess:], text)
    room = END - len(text.expandtabs())
    if room < 0:
        raise EditRefused(f"line {card.line.number} would run past column {END}")
    return text + " " * room + identification
