"""The types of the table of commands, and parsers for the arguments that commands share."""

import re
from collections.abc import Callable, Iterable
from typing import Final, TypeAlias

from cards.errors import UserError

#: Carries out a command. It takes the rest of the line, and returns any reply.
Action: TypeAlias = Callable[[str], str | None]

#: Each row is a command's usage, summary and action. Parsing and completion follow the usage.
Rows: TypeAlias = Iterable[tuple[str, str, Action]]

ON_OFF: Final = {"on": True, "off": False}


def unquoted(text: str) -> str:
    """Remove the double quotes around a text, if it has them.

    Quotes let a text start or end with blanks. The 1620's keyboard has no quote key.
    """
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def parse_count(text: str, default: int) -> int:
    """Return the whole number that an argument spells, or `default` if the argument is empty."""
    if text and not re.fullmatch("[0-9]{1,15}", text):
        raise UserError(f"expected a number, not {text[:40]!r}")
    return int(text) if text else default


def parse_choice(text: str, choices: dict[str, bool]) -> bool:
    """Return the value in `choices` that an argument names, in upper or lower case."""
    if text.lower() not in choices:
        raise UserError(f"expected {' or '.join(choices)}, not {text[:40]!r}")
    return choices[text.lower()]
