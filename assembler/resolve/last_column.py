"""Finding operands that run past column 75, where a card's identification begins."""

import re
from collections import Counter

from assembler.diagnostics import Diagnostic
from assembler.parse.card_checks import SYMBOL_LENGTH
from assembler.parse.operations import OPERATIONS
from assembler.parse.source import CARD_WIDTH, END, Line
from assembler.parse.syntax import Shape
from assembler.resolve.expressions import Scope

_SIGNS = tuple(",+-*(")
_CARD_NUMBER = re.compile(r"[A-Z0-9 ]{4}[0-9]")
_LAST_SYMBOL = re.compile(r"[A-Z][A-Z0-9]*$")


def with_cut_operands(diagnostics: list[Diagnostic], scopes: list[Scope]) -> list[Diagnostic]:
    """Add an error for each card whose operands are cut, in place of those that follow from it."""
    long = [s for s in scopes if len(s.card.line.text) > END and _is_cut_at_end(s)]
    # Identification ends in the same column on each card of a file.
    identified = Counter(_ending(s.card.line) for s in long if s.card.line.has_identification)
    remarks = {
        (d.file, d.line)
        for d in diagnostics
        if d.severity == "error" and d.code in ("remark-without-commas", "bad-flags")
    }
    errors = {}
    for scope in long:
        line = scope.card.line
        others = identified[_ending(line)] - line.has_identification
        place = line.file, line.number
        if place not in remarks and _loses_operands(scope, others_are_identified=others > 0):
            message = f"the operands run past column {END}, where a card's statement ends"
            hint = "shorten or divide the statement; a remark needs its commas first"
            span = END, len(line.text)
            errors[place] = line.diagnose("error", *span, "past-column-75", message, hint)
    return [*(d for d in diagnostics if (d.file, d.line) not in errors), *errors.values()]


def _ending(line: Line) -> tuple[str, int]:
    return line.file, len(line.text)


def _is_cut_at_end(scope: Scope) -> bool:
    card = scope.card
    has_operands = card.operation in OPERATIONS and card.operation not in ("TRA", "SEND")
    return has_operands and card.operands_at + len(card.operands) <= END


def _loses_operands(scope: Scope, others_are_identified: bool) -> bool:
    """Return whether what follows column 75 is operands, and not a remark or identification."""
    text, start = scope.card.line.text.upper(), scope.card.operands_at
    kept, lost = text[start:END], text[END:]
    if len(_without_remark(kept + lost, scope)) <= len(kept):
        return False
    if others_are_identified and "," not in lost:
        return False
    before, after = kept.rstrip(), lost.lstrip()
    gap = len(kept + lost) - len(before + after)
    if after.startswith(_SIGNS) or len(_up_to_end_of_text(kept + lost, scope)) > len(kept):
        return True
    if before.endswith(_SIGNS) and not re.search(r"(^|[,+-]) *\*$", before):
        return not (gap > 1 and _CARD_NUMBER.fullmatch(lost))
    if gap > 1 or (gap and len(text) <= CARD_WIDTH and scope.shape is not Shape.NUMERIC):
        return gap == 1 and "," in lost
    # A card number may touch a symbol, if the two together are too long to be one.
    symbol = _LAST_SYMBOL.search(before)
    is_whole = symbol and len(symbol[0] + lost) > SYMBOL_LENGTH and scope.shape is not Shape.NUMERIC
    return not (is_whole and _CARD_NUMBER.fullmatch(lost))


def _up_to_end_of_text(operands: str, scope: Scope) -> str:
    """Return the length and the text of a DAC or a DSAC, and nothing for other statements."""
    return operands[: operands.find(",") + 1 + scope.text_length] if scope.text_length else ""


def _without_remark(operands: str, scope: Scope) -> str:
    if scope.shape is Shape.MANY:
        return operands
    text = _up_to_end_of_text(operands, scope)
    rest = operands[len(text) :].split(",")[: scope.shape.count]
    return text + ",".join(rest).rstrip(", ")
