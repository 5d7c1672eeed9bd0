"""Guessing which slip of the eye or the hand turned the right digits into the printed ones."""

import re

from assembler.listings.expected import UNFLAGGED, Difference
from assembler.parse.source import Card
from cards.text import count

_SYMBOL = re.compile(r"[0-9]*[A-Z][A-Z0-9$]*")
#: For each character, the others that are easily read or typed in its place.
_LOOKALIKES = {"0": "OoQD", "1": "Il|i", "2": "Z", "5": "S", "6": "G", "8": "B", "O": "0", "Q": "0"}


def likely_slip(difference: Difference) -> str:
    """Return the likeliest cause of a difference, in a few words."""
    printed, right = difference.printed, difference.assembled
    if difference.field == "count of lines":
        return "a dropped or an extra line, or a mistyped statement"
    if not printed:
        return "an omission"
    if len(printed) != len(right):
        if _is_one_shorter(printed, right):
            return "a dropped digit"
        return "an extra digit" if _is_one_shorter(right, printed) else "a mistyped statement"
    wrong = [at for at in range(len(right)) if printed[at] != right[at]]
    first, last = wrong[0], wrong[-1]
    if wrong == [first, first + 1] and printed[first] + printed[last] == right[last] + right[first]:
        return "two digits swapped"
    causes = [_character_slip(printed[at], right[at]) for at in wrong]
    if all(causes):
        return " and ".join(dict.fromkeys(causes))
    if len(wrong) == 1:
        return f"{printed[first]} for {right[first]}, here or in the statement"
    return "a mistyped statement, or a symbol that had another value"


def symbol_offset(card: Card, difference: Difference) -> tuple[str, int] | None:
    """Return the symbol in a wrong P or Q, and how much higher the listing takes it to be."""
    operand = dict(zip(("P", "Q"), card.operands.split(","), strict=False)).get(difference.field)
    symbol = _SYMBOL.search(operand or "")
    printed, right = (
        "".join(UNFLAGGED.get(digit, digit) for digit in text)
        for text in (difference.printed, difference.assembled)
    )
    if not (symbol and re.fullmatch("[0-9]{5}", printed)) or printed == right:
        return None
    is_misread = all(a == b or _character_slip(a, b) for a, b in zip(*difference[2:], strict=True))
    return None if is_misread else (symbol[0], int(printed) - int(right))


def likely_shift(distance: int) -> str:
    """Return the likeliest cause when all addresses from a line on are off by one distance."""
    digits = count(abs(distance), "digit")
    if distance > 0:
        return f"a dropped line above, which took {digits}"
    return f"an extra or repeated line, which takes {digits}"


def _character_slip(printed: str, right: str) -> str:
    if printed in _LOOKALIKES.get(right, ""):
        flagged = f" (a flagged {UNFLAGGED[right]})" if right in UNFLAGGED else ""
        return f"{printed} for {right}{flagged}"
    if UNFLAGGED.get(right) == printed:
        return "a lost flag"
    return "an extra flag" if UNFLAGGED.get(printed) == right else ""


def _is_one_shorter(short: str, long: str) -> bool:
    return any(long[:at] + long[at + 1 :] == short for at in range(len(long)))
