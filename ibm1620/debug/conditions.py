"""Parses the condition of a breakpoint, such as `N > 5 and NAME == "ANN"`."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeAlias

from cards.errors import UserError
from ibm1620.debug.locations import NoValueError
from ibm1620.debug.places import Names, place_text
from ibm1620.debug.values import Values

Operand: TypeAlias = Callable[[], int | Decimal | str]

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,  # It is tried last, because a label may have one in it.
}
_OUTSIDE_QUOTES = r'(?=(?:[^"]*"[^"]*")*[^"]*$)'
_NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(E[-+]?[0-9]{1,3})?"


def parse_condition(text: str, names: Names) -> Callable[[], bool]:
    """Return a function that tests a condition. It raises NoValueError if it cannot tell."""
    alternatives = [
        [_comparison(part, names) for part in _split(r"\sand\s|&&", alternative)]
        for alternative in _split(r"\sor\s|\|\|", text)
    ]
    return lambda: any(all(test() for test in tests) for tests in alternatives)


def _split(separator: str, text: str) -> list[str]:
    return re.split(f"(?:{separator}){_OUTSIDE_QUOTES}", text, flags=re.IGNORECASE)


def _comparison(text: str, names: Names) -> Callable[[], bool]:
    sign = next((sign for sign in _COMPARISONS if len(_split(sign, text)) == 2), None)
    if sign is None:
        raise UserError(f"expected a comparison such as N > 5, not {text.strip()[:40]!r}")
    left, right = (_operand(place_text(side), names) for side in _split(sign, text))
    compare = _COMPARISONS[sign]
    is_about_text = '"' in text

    def test() -> bool:
        a, b = left(), right()
        if isinstance(a, str) and isinstance(b, str) and compare in (operator.eq, operator.ne):
            return compare(a.rstrip(), b.rstrip())
        if not is_about_text:
            a, b = _as_number(a), _as_number(b)
        if isinstance(a, str) or isinstance(b, str):
            raise NoValueError(f"cannot tell whether {a!r:.40} {sign} {b!r:.40}")
        return compare(a, b)

    return test


def _as_number(value: int | Decimal | str) -> int | Decimal | str:
    """Return a string of plain digits, as a DSS may hold, as a number. Leave any other value."""
    return Decimal(value) if isinstance(value, str) and value.isdigit() else value


def _operand(text: str, names: Names) -> Operand:
    """Return a function that gives a constant, or the value that is now in a field."""
    if re.fullmatch('"[^"]*"', text):
        return lambda: text[1:-1]
    if text in names.symbols and not names.size_of(text):
        return lambda: names.symbols[text]
    if text not in names.symbols and re.fullmatch(_NUMBER, text):
        number = Decimal(text)
        return lambda: number
    locate, values = names.locator(text), Values(names)
    if text in names.symbols:
        field = names.field(text)
        if field.form != "float":  # Only a floating field's length can depend on its flags.
            return lambda: values.value(field)
    return lambda: values.value(names.field_at(locate(), text))
