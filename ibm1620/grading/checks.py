"""Comparing what a program did with what a case expects."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest

from cards.errors import UserError
from cards.text import count, upper
from ibm1620.console.runner import RunResult
from ibm1620.debug.debugger import Debugger
from ibm1620.grading.cases import USUAL_TOLERANCE, Case
from ibm1620.grading.numbers import numbers_in, numbers_on
from simulator.devices.typewriter import OVERBAR

_LONGEST_SHOWN = 80
_MARKS = str.maketrans({"‡": "|", "≢": "}"})
_WITHOUT_FLAGS = str.maketrans({OVERBAR: None, "~": None})


class Findings:
    """What is wrong with one run, in sentences; and each sign that a passed check has ignored."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self.problems: list[str] = []
        self.ignored_signs: list[str] = []

    def check_output(self, result: RunResult, own_text: str) -> None:
        """Check the output. `own_text` is the paper and printout, without the script's keys."""
        case = self._case
        self._check_pieces("the paper", case.typed, result.paper)
        self._check_pieces("the printout", case.printed, result.printed)
        if case.paper is not None:
            wanted, found = (_tidy(t).strip("\n") for t in ("\n".join(case.paper), result.paper))
            if _plain(wanted).strip("\n") == _plain(found).strip("\n"):
                self._check_signs("the paper", wanted, found, 0)
            lines = (_plain(text).strip("\n").splitlines() for text in (wanted, found))
            self.problems += _first_difference("paper line", *lines)
        if case.punched is not None:
            self.problems += _first_difference("punched card", case.punched, result.punched)
        if case.numbers is not None:
            numbers = [*numbers_in(own_text), *(n for c in result.punched for n in numbers_on(c))]
            self._check_numbers(case.numbers, [number.value for number in numbers])

    def _check_pieces(self, what: str, pieces: Sequence[str], output: str) -> None:
        output = _tidy(output) if pieces else ""
        text, start, after = _plain(output), 0, ""
        for piece in map(_tidy, pieces):
            shown = _quoted(_plain(piece))
            if (found := text.find(_plain(piece), start)) < 0:
                self.problems.append(f"{what} lacks {shown}{after}; it has {_quoted(text)}")
                return
            self._check_signs(what, piece, output, found)
            start, after = found + len(_plain(piece)), f" after {shown}"

    def _check_signs(self, what: str, piece: str, output: str, start: int) -> None:
        """Look at the signs of the numbers in a piece of text that is found at an index."""
        wanted = {start + number.end - 1: number.value for number in numbers_in(piece)}
        for found in numbers_in(output) if wanted else ():
            if found.start > max(wanted):
                break
            for value in filter(None, map(wanted.get, range(found.start, found.end))):
                if found.value and (value < 0) != (found.value < 0):
                    self.ignored_signs.append(
                        f"{what} has {_shown(found.value)} where {_shown(value)} is expected; "
                        "this check ignores the sign, and `numbers` does not"
                    )
                    return

    def _check_numbers(self, wanted: Sequence[int | Decimal], found: Sequence[Decimal]) -> None:
        if len(wanted) != len(found):
            shown = _quoted(", ".join(map(_shown, found[:_LONGEST_SHOWN]))).strip("'")
            expected = _quoted(", ".join(map(_shown, wanted))).strip("'")
            self.problems.append(
                f"it put out {count(len(found), 'number')}{shown and f' ({shown})'}; "
                f"expected {len(wanted)}{expected and f' ({expected})'}"
            )
            return
        tolerance = self._case.tolerance
        for number, (value, actual) in enumerate(zip(wanted, found, strict=True), 1):
            are_whole = isinstance(value, int) and actual.as_tuple().exponent == 0
            allowed = Decimal(0) if are_whole and tolerance is USUAL_TOLERANCE else tolerance
            if not _is_close(actual, value, allowed):
                how = ", so its sign is wrong" if _is_close(-actual, value, allowed) else ""
                self.problems.append(
                    f"number {number} is {_shown(actual)}; expected {_shown(value)}{how}"
                )
                return

    def check_fields(self, debugger: Debugger) -> None:
        """Check each field, as it is now."""
        for place, wanted in self._case.fields.items():
            try:
                self._check_field(debugger, place, wanted)
            except UserError as error:
                self.problems.append(f"the field {place} cannot be read: {error}")

    def _check_field(self, debugger: Debugger, place: str, wanted: int | Decimal | str) -> None:
        has_own_type = not debugger.names.is_sps
        is_float = isinstance(wanted, Decimal) and not has_own_type
        found = debugger.get(place, "float" if is_float else None)
        if isinstance(wanted, str):
            found = found if isinstance(found, str) else debugger.get(place, "digits")
            if is_right := _plain(str(found)).rstrip("| ") == _plain(wanted).rstrip("| "):
                self._check_signs(place, wanted, str(found), 0)
        elif isinstance(found, Decimal):
            is_right = _is_close(found, wanted, self._case.tolerance)
        else:
            is_right = found == wanted
        if not is_right:
            self.problems.append(f"{place} is {_shown(found)}; expected {_shown(wanted)}")


def _is_close(found: Decimal, wanted: int | Decimal, tolerance: Decimal) -> bool:
    return found == wanted or abs(found - wanted) <= tolerance * abs(Decimal(wanted or 1))


def _tidy(text: str) -> str:
    """Return text in capitals, without spaces at the ends of its lines."""
    return "\n".join(line.rstrip(" ") for line in upper(text).translate(_MARKS).split("\n"))


def _plain(text: str) -> str:
    """Return tidy text without its flags."""
    return _tidy(text.translate(_WITHOUT_FLAGS))


def _quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_SHOWN else f"{text[:35]} ... {text[-35:]}")


def _first_difference(what: str, wanted: Sequence[str], found: Sequence[str]) -> Iterator[str]:
    for number, (expected, actual) in enumerate(zip_longest(wanted, found), 1):
        if expected != actual:
            shown = "missing" if actual is None else _quoted(actual.rstrip())
            asked = "no more" if expected is None else _quoted(expected.rstrip())
            yield f"{what} {number} is {shown}; expected {asked}"
            return


def _shown(value: int | Decimal | str) -> str:
    # Unlike int, Decimal can be written with any number of digits.
    return _quoted(value) if isinstance(value, str) else _quoted(str(Decimal(value))).strip("'")
