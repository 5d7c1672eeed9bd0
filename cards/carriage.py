"""The 1443's carriage tape, in the JSON form that the retro-1620 emulator uses.

    {"formLength": 66, "channelSpecs": {"1": 1, "60": 2048}}

Rows count from 1, and bit 0 of a row's value is channel 1. A row that is not listed has no holes.
"""

import json
import re
from typing import Final

from cards.errors import MediaError
from cards.media import STANDARD_CARRIAGE_TAPE

CHANNELS: Final = 12
LONGEST_FORM: Final = 1000  # Lines. Far more than the 132 of a 22-inch form.


def read_carriage_tape(text: str, name: str) -> tuple[int, ...]:
    """Parse a carriage tape, and return each row's holes for the printer's `carriage_tape`."""
    try:
        form = json.loads(text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise MediaError(name, f"a carriage tape must be JSON ({error.msg})", place) from None
    except (ValueError, RecursionError):
        raise MediaError(name, "this JSON is too large to be a carriage tape") from None
    if isinstance(form, dict) and str(form.get("formLength")) == "0":
        return STANDARD_CARRIAGE_TAPE
    if not isinstance(form, dict) or not isinstance(form.get("channelSpecs"), dict):
        raise MediaError(name, "a carriage tape needs channelSpecs, an object from rows to holes")
    rows = [0] * _number(form.get("formLength"), 1, LONGEST_FORM, name, "formLength")
    for row, holes in form["channelSpecs"].items():
        number = _number(row, 1, len(rows), name, "a row")
        rows[number - 1] = _number(holes, 0, 2**CHANNELS - 1, name, f"the holes of row {number}")
    return tuple(rows)


def _number(value: object, least: int, most: int, name: str, what: str) -> int:
    """Check and return a whole number from the JSON. It may be in quotes, as row numbers are."""
    if re.fullmatch("[0-9]{1,9}", text := str(value)) and least <= int(text) <= most:
        return int(text)
    found = "missing" if value is None else json.dumps(value)[:20]
    raise MediaError(name, f"{what} must be a number from {least} to {most}, and is {found}")
