"""Comparing what a program did with what a case expects."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest

from cards.errors import UserError
from cards.text import upper
from ibm1620.console.runner import RunResult
from ibm1620.debug.debugger import Debugger
from ibm1620.grading.cases import Case
from simulator.devices.typewriter import OVERBAR

_LONGEST_SHOWN = 80
_WITHOUT_FLAGS = str.maketrans({OVERBAR: None, "~": None, "‡": "|", "≢": "}"})


def wrong_output(case: Case, result: RunResult) -> Iterator[str]:
    """Yield a sentence for each way in which the output is not as expected."""
    yield from _missing_text("the paper", case.typed, result.paper)
    yield from _missing_text("the printout", case.printed, result.printed)
    if case.paper is not None:
        wanted, found = (_plain(text).strip("\n") for text in ("\n".join(case.paper), result.paper))
        yield from _first_difference("paper line", wanted.splitlines(), found.splitlines())
    if case.punched is not None:
        yield from _first_difference("punched card", case.punched, result.punched)


def wrong_fields(case: Case, debugger: Debugger) -> Iterator[str]:
    """Yield a sentence for each field that is not as expected."""
    for place, value in case.fields.items():
        try:
            yield from _wrong_field(debugger, place, value, case.tolerance)
        except UserError as error:
            yield f"the field {place} cannot be read: {error}"


def _plain(text: str) -> str:
    """Return text in capitals, without flags, and without spaces at the ends of its lines."""
    lines = upper(text).translate(_WITHOUT_FLAGS).split("\n")
    return "\n".join(line.rstrip(" ") for line in lines)


def _quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_SHOWN else f"{text[:35]} ... {text[-35:]}")


def _missing_text(what: str, pieces: Sequence[str], output: str) -> Iterator[str]:
    text, start, after = _plain(output), 0, ""
    for piece in map(_plain, pieces):
        if (found := text.find(piece, start)) < 0:
            yield f"{what} lacks {_quoted(piece)}{after}; it has {_quoted(text)}"
            return
        start, after = found + len(piece), f" after {_quoted(piece)}"


def _first_difference(what: str, wanted: Sequence[str], found: Sequence[str]) -> Iterator[str]:
    for number, (expected, actual) in enumerate(zip_longest(wanted, found), 1):
        if expected != actual:
            shown = "missing" if actual is None else _quoted(actual.rstrip())
            asked = "no more" if expected is None else _quoted(expected.rstrip())
            yield f"{what} {number} is {shown}; expected {asked}"
            return


def _wrong_field(
    debugger: Debugger, place: str, wanted: int | Decimal | str, tolerance: Decimal
) -> Iterator[str]:
    found = debugger.get(place, "float" if isinstance(wanted, Decimal) else None)
    if isinstance(wanted, str):
        found = found if isinstance(found, str) else debugger.get(place, "digits")
        is_right = _plain(str(found)).rstrip("| ") == _plain(wanted).rstrip("| ")
    elif isinstance(found, Decimal):
        is_right = abs(found - wanted) <= tolerance * abs(Decimal(wanted or 1))
    else:
        is_right = found == wanted
    if not is_right:
        yield f"{place} is {_shown(found)}; expected {_shown(wanted)}"


def _shown(value: int | Decimal | str) -> str:
    # Unlike int, Decimal can be written with any number of digits.
    return _quoted(value) if isinstance(value, str) else _quoted(str(Decimal(value))).strip("'")
