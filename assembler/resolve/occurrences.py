"""Finding each place where a symbol is defined or used, even on cards that have errors.

The passes give up on a card at its first error, so this module scans the operands by itself.
It runs only when an editor or another caller asks, and costs a plain assembly nothing.
"""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from assembler.parse.card_checks import label_fault, likely_card
from assembler.parse.operations import DEFINE_NO_LABEL, OPERATIONS, UNSUPPORTED
from assembler.parse.source import Card, Line
from assembler.parse.syntax import Shape, shape_of
from assembler.resolve.expressions import Scope
from assembler.resolve.symbols import full_name

_OPERAND = re.compile(r"(?:^|(?<=,))[^,]*")
# INDEX and SYMBOL of sps.lark, and a remark as other assemblers write it. Only SYMBOL is captured.
_TOKEN = re.compile(r"\( *(?:[AB] *)?[0-7] *\)|;.*|([A-Z0-9./=@$](?: *[A-Z0-9./=@$])*)")


class Span(NamedTuple):
    """A stretch of one line. Lines and columns count from 1, with tabs expanded."""

    file: str
    line: int
    column: int
    width: int


class Occurrence(NamedTuple):
    """One place where a symbol is written: as a label, which defines it, or in an operand."""

    name: str  # With its region, if it has one: GO after HEAD A is A$GO. It may be undefined.
    span: Span  # The symbol as it is written, with any $ and any blanks inside it.
    is_definition: bool


def find_occurrences(scopes: list[Scope]) -> Iterator[Occurrence]:
    """Yield every definition and every use on these cards, in source order."""
    cards = [likely_card(scope.card) for scope in scopes]
    labels = [_label(card, scope.region) for card, scope in zip(cards, scopes, strict=True)]
    defined = set(labels)
    for scope, card, label in zip(scopes, cards, labels, strict=True):
        if label:
            yield Occurrence(label, _span(card.line, *card.label_span), is_definition=True)
        # The operands of an operation that we cannot assemble may be text, so be cautious.
        is_guess = card.operation not in OPERATIONS or card.operation in UNSUPPORTED
        for use in _uses(card, scope, defined):
            if use.name in defined or not is_guess:
                yield use


def _label(card: Card, region: str) -> str | None:
    if not card.label or card.operation in DEFINE_NO_LABEL or label_fault(card.label):
        return None
    return full_name(card.label, region)


def _uses(card: Card, scope: Scope, defined: Container[str | None]) -> Iterator[Occurrence]:
    for start, end in _expressions(card, scope.text_length):
        for token in _TOKEN.finditer(card.operands, start, end):
            word = _without_remark(token[1] or "", scope.region, defined)
            if word.strip("0123456789 $"):
                at = card.operands_at + token.start()
                name = full_name(word.replace(" ", ""), scope.region)
                yield Occurrence(name, _span(card.line, at, at + len(word)), is_definition=False)


def _expressions(card: Card, text_length: int) -> list[tuple[int, int]]:
    """Return where each operand that is an expression starts and ends in the operand field."""
    operands = [operand.span() for operand in _OPERAND.finditer(card.operands)]
    match shape := shape_of(card.operation):
        case Shape.WORD:  # Only CALL LINK and CALL LOAD have one: the address to load at.
            loads = card.operation == "CALL" and card.operands.lstrip().startswith("L")
            return operands[2:3] if loads else []
        case Shape.MANY:
            return operands
        case Shape.INSTRUCTION | Shape.MASKED:  # The last operand lists flags.
            return operands[: shape.count - 1]
        case Shape.NUMERIC:  # Length, literal, address.
            return operands[:1] + operands[2:3]
        case Shape.FLOATING:  # Number, address.
            return operands[1:2]
        case Shape.ALPHAMERIC:  # Length, text, address.
            comma = _comma_after_text(card.operands, operands[0][1] + 1, text_length)
            return operands[:1] + [span for span in operands if span[0] - 1 == comma]
    return operands[: shape.count]


def _comma_after_text(operands: str, start: int, length: int) -> int | None:
    """Find the comma that ends a DAC's text: by its length, or if that is wrong, by its final @."""
    end = re.compile(rf".{{{length}}} *,").match(operands, start) if length else None
    end = end or re.compile(r"[^@]*@ *,").match(operands, start)
    return end.end() - 1 if end else None


def _without_remark(word: str, region: str, defined: Container[str | None]) -> str:
    """Drop a remark that lacks its commas: LOOP GO BACK uses LOOP, unless it is itself a symbol."""
    if full_name(word.replace(" ", ""), region) in defined:
        return word
    first = word.partition(" ")[0]
    return first if first.isdigit() or full_name(first, region) in defined else word


def _span(line: Line, start: int, end: int) -> Span:
    return Span(line.file, line.number, start + 1, end - start)
