"""Checks of a card's label and operation, such as for a field that starts in the wrong column."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Final

from assembler.diagnostics import Diagnostic
from assembler.parse.operations import NAMED_OPERATIONS, OPERATIONS, UNSUPPORTED
from assembler.parse.source import END, LABEL, OPERANDS, OPERATION, Card
from assembler.parse.spelling import Speller
from cards.text import upper

SYMBOL_LENGTH: Final = 6

# A label this long has no blank between it and the operation.
_TOUCHING_LABEL_LENGTHS = (SYMBOL_LENGTH, SYMBOL_LENGTH + 1)
_NOT_IN_SYMBOL = re.compile(r"[^A-Z0-9./=@]")
_WORD = re.compile(r"[^ ]+")

# What programmers of other machines write, and SPS's word for it.
_FOREIGN_REMARK = re.compile(r"(?:\d{5})?\s*(;|#|//|--|!|'|%)")
_FOREIGN_MNEMONICS = {
    "JMP": "B",
    "HALT": "H",
    "HLT": "H",
    "END": "DEND",
    "ORG": "DORG",
    "EQU": "DS",
}
_FOREIGN_MNEMONICS |= {"ADD": "A", "SUB": "S", "MUL": "M", "CMP": "C", "MOV": "TF", "RET": "BB"}


def describe(character: str) -> str:
    """Return a character as a message shows it, with its Unicode name if it is not plain ASCII."""
    if character == " ":
        return "a blank"
    if character.isascii() and character.isprintable():
        return f"'{character}'"
    identity = f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
    return f"'{character}' ({identity})" if character.isprintable() else identity


def foreign_character(card: Card, at: int) -> Diagnostic:
    """Return the error for the character at this index of the line, which SPS does not have."""
    character = describe(card.line.text[at])
    message = f"{character} in column {at + 1} is not a character that SPS can assemble"
    hint = "SPS has letters, digits, the blank and . , ( ) + - * / = $ @ ]"
    if card.line.text[at] in "|‡":
        hint = "write a record mark as a final @"
    return card.line.diagnose("error", at, at + 1, "bad-character", message, hint)


def check(card: Card) -> list[Diagnostic]:
    """Return the errors and warnings for a card's fields. An error means it cannot be assembled."""
    is_faulty = card.operation not in OPERATIONS or (card.label and label_fault(card.label))
    if is_faulty and (mark := _FOREIGN_REMARK.match(card.line.text)):
        message, hint = f"{mark[1]} does not start a remark", "a remark starts with *"
        return [card.line.diagnose("error", *mark.span(1), "bad-character", message, hint)]
    if card.operation not in OPERATIONS or _operation_starts_early(card):
        return [_misplaced_operation(card) or _unknown_operation(card)]
    if card.operation in UNSUPPORTED:
        message = f"{card.operation} is an operation that only IBM's SPS II-D can assemble"
        hint = "that assembler runs under Monitor I"
        return [card.diagnose("error", "unsupported", message, hint)]
    if fault := card.label and label_fault(card.label):
        hint = "a label is 1 to 6 of A-Z 0-9 . / = @, and not all digits"
        message = f"the label {card.label} {fault}"
        return [card.line.diagnose("error", *card.label_span, "bad-label", message, hint)]
    return list(_column_warnings(card)) if card.in_columns else []


def likely_labels(card: Card) -> list[str]:
    """Return the labels that a card with an error may have been meant to define."""
    start = LABEL if card.line.sequence is not None else 0
    first = upper(card.line.text[start:]).split()[:1]
    words = [card.label, *first, *(word[:n] for word in first for n in _TOUCHING_LABEL_LENGTHS)]
    return [word for word in words if word]


def likely_card(card: Card) -> Card:
    """Return the card that was probably meant, if this one has an operation in the wrong column."""
    if card.operation in OPERATIONS and not _operation_starts_early(card):
        return card
    if not _misplaced_operation(card):
        return card
    text = upper(card.line.text)[: END if card.in_columns else None]
    start = 0 if card.line.sequence is None else LABEL
    words = list(_WORD.finditer(text, start))[:2]
    # Try each word as the operation, and then its start: operands may follow four letters at once.
    candidates = [(word.start(), word[0]) for word in reversed(words)]
    candidates += [(at, word[:4]) for at, word in candidates]
    for at, operation in candidates:
        if operation in OPERATIONS:
            label, end = text[start:at].strip(" "), at + len(operation)
            label_at = text.index(label, start)
            return Card(
                card.line, label, operation, text[end:], label_at, at, end, in_columns=False
            )
    return card


def label_fault(label: str) -> str | None:
    """Return what is wrong with a label, as the end of a sentence, or None if it is good."""
    if wrong := _NOT_IN_SYMBOL.search(label):
        return f"holds {describe(wrong[0])}, which is not allowed in a symbol"
    if len(label) > SYMBOL_LENGTH:
        return "has more than six characters"
    return "is a number" if label.isdigit() else None


def _operation_starts_early(card: Card) -> bool:
    """Detect an operation in column 11: TD there would read as the label T and the operation D."""
    touches = card.label_at == OPERATION - 1 and card.operation_at == OPERATION
    return card.in_columns and touches and card.label + card.operation in OPERATIONS


def _column_warnings(card: Card) -> Iterator[Diagnostic]:
    def warn(start: int, end: int, message: str, hint: str) -> Diagnostic:
        return card.line.diagnose("warning", start, end, "wrong-column", message, hint)

    text = card.line.text
    if text[LABEL - 1].isalpha() and not text[0].isdigit():
        start = len(text) - len(text.lstrip())
        message = "columns 1-5 are ignored, so " + (
            f"this label reads as {card.label}" if card.label else "this statement has no label"
        )
        yield warn(start, card.label_span[1], message, "start the label in column 6")
    elif card.label_at != LABEL:
        message = f"the label {card.label} starts in column {card.label_at + 1}"
        yield warn(*card.label_span, message, "start it in column 6")
    if card.operation_at != OPERATION:
        message = f"the operation {card.operation} starts in column {card.operation_at + 1}"
        yield warn(*card.operation_span, message, "start it in column 12")


def _misplaced_operation(card: Card) -> Diagnostic | None:
    """Return the error for a card whose operation is valid but in the wrong place, or None."""
    mistake = _misplaced_in_columns(card) if card.in_columns else _misplaced_in_free_form(card)
    if mistake is None:
        return None
    start, end, message, hint = mistake
    return card.line.diagnose("error", start, end, "wrong-column", message, hint)


def _misplaced_in_free_form(card: Card) -> tuple[int, int, str, str] | None:
    if card.label in OPERATIONS:
        message = f"{card.label} starts in column 1, so it reads as a label"
        return *card.label_span, message, "put a blank or a tab before it"
    if not card.label and card.operands.partition(" ")[0] in OPERATIONS:
        message = f"{card.operation} is indented, so it reads as an operation"
        return *card.operation_span, message, "in free form, a label starts in column 1"
    return None


def _misplaced_in_columns(card: Card) -> tuple[int, int, str, str] | None:
    text = upper(card.line.text)
    words = list(_WORD.finditer(text, 0 if card.line.sequence is None else LABEL))[:2]
    for word in words:
        start, name = word.start(), word[0]
        if start == OPERATION:
            if name not in OPERATIONS:
                return None
            early = _WORD.search(text, word.end())
            at = early.start() if early else word.end()
            return at, at + 1, f"the operands start in column {at + 1}", "start them in column 16"
        if abs(start - OPERATION) == 1 and name[:4] in OPERATIONS:
            name = name[:4]
        if name in OPERATIONS and start != LABEL:
            message = f"the operation {name} starts in column {start + 1}"
            return start, start + len(name), message, "start it in column 12"
    shifted = text[OPERATION + 1 : OPERANDS + 1].strip()
    if len(card.label) == SYMBOL_LENGTH and shifted in OPERATIONS:
        message = f"the label {text[LABEL : OPERATION + 1]} runs into column 12"
        return LABEL, OPERATION + 1, message, "a label has at most six characters"
    return None


def _unknown_operation(card: Card) -> Diagnostic:
    name, (start, end) = card.operation, card.operation_span
    if not name:
        where = " in columns 12-15" if card.in_columns else ""
        hint = "DS with no length labels a place; * before the label makes a comment"
        message = f"the statement has no operation{where}"
        return card.line.diagnose("error", start, start + 4, "missing-operation", message, hint)
    for at, character in enumerate(name, start):
        if not character.isascii():
            return foreign_character(card, at)
    meant = _FOREIGN_MNEMONICS.get(name) or _nearest_operation(name)
    hint = f"did you mean {meant}?" if meant else ""
    if card.in_columns and meant and name[:-1] == meant and card.line.text[end : end + 1].strip():
        hint = f"if this is {meant}, start its operands in column 16"
    message = f"{name} is not an operation"
    return card.line.diagnose("error", start, end, "unknown-operation", message, hint)


def _nearest_operation(name: str) -> str | None:
    """The operation that a word is a slip for. A word with a first letter of its own is no slip."""
    meant = _speller().nearest(name)
    return meant if meant and (meant[0] in name or name[0] in meant) else None


@cache
def _speller() -> Speller:
    return Speller(sorted(NAMED_OPERATIONS - {*UNSUPPORTED}))
