"""What a row of the table of commands is, and the kinds of argument that commands share."""

import re
from collections.abc import Callable, Iterable
from typing import Final, TypeAlias

from cards.errors import UserError

#: Given the rest of the line, it acts, and returns anything that there is to tell.
Action: TypeAlias = Callable[[str], str | None]

#: Usage, summary and action. The usage also tells the parser and completion what is wanted.
Rows: TypeAlias = Iterable[tuple[str, str, Action]]

ON_OFF: Final = {"on": True, "off": False}


def unquoted(text: str) -> str:
    """Quotes keep the blanks at either end. The 1620's keyboard has none of its own."""
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def count_in(text: str, default: int) -> int:
    if text and not re.fullmatch("[0-9]{1,15}", text):
        raise UserError(f"expected a number, not {text[:40]!r}")
    return int(text) if text else default


def choice_in(text: str, choices: dict[str, bool]) -> bool:
    if text.lower() not in choices:
        raise UserError(f"expected {' or '.join(choices)}, not {text[:40]!r}")
    return choices[text.lower()]
