"""Finding the user's line for each error that the FORTRAN compiler reports.

It names a statement by the last label before it and a count from there. Each function here takes
the cards that have been read since the control card, the last of them most recently.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from assembler.diagnostics import Diagnostic, Severity
from ibm1620.files.source_lines import JobCard, SourceLine
from ibm1620.fortran import messages
from ibm1620.fortran.later_habits import MISSING_FUNCTIONS

_FORTRAN_ERROR = re.compile(
    r"(?:(?P<label>\d{4}) \+ (?P<count>\d{4}) )?"
    rf"(?:ERROR (?P<number>\d+)|(?P<words>{'|'.join(messages.FORTRAN_WORDS)}))"
)
_UNDEFINED_NUMBER, _NO_DEFINE_DISK = 59, 60
# The statements that are to blame for errors which the compiler gives no place.
_BLAMED = {55: "EQUIVALENCE", _NO_DEFINE_DISK: r"(FETCH|RECORD|FIND)\("}
_NUMBERS_USED = re.compile(
    r"(?:DO|READ|ACCEPT(?:TAPE)?|TYPE|PRINT|PUNCH(?:TAPE)?)(\d+)|GOTO\(?([\d,]+)|IF.*\)([\d,]+)$"
)


class _Statement(NamedTuple):
    label: int | None
    text: str  # Without blanks.
    line: SourceLine


def fortran_error(message: str, before: str, cards: Sequence[JobCard]) -> Diagnostic | None:
    """The error that a printed line reports, if it is one. `before` is the line before it."""
    found = _FORTRAN_ERROR.fullmatch(message)
    if not found or not (statements := _fortran_statements(cards)):
        return None
    if words := found["words"]:
        line = _counted_from(statements, int(found["label"] or 0), int(found["count"] or 0))
        return line.diagnose(words.lower().replace(" ", "-"), *messages.FORTRAN_WORDS[words])
    number = int(found["number"])
    cause, hint = messages.FORTRAN_ERRORS.get(number, (f"the compiler reports {message}", ""))
    span = None
    if found["label"]:
        line = _counted_from(statements, int(found["label"]), int(found["count"]))
    elif number == _UNDEFINED_NUMBER and before.isdigit():
        users = (one for one in statements if int(before) in _numbers_used(one.text))
        line, cause = next(users, statements[-1]).line, cause.format(number=int(before))
        span = line.span_of(str(int(before)))
    else:
        blamed = (one for one in statements if re.match(_BLAMED.get(number, "END$"), one.text))
        line = next(blamed, statements[-1]).line
    severity: Severity = "warning" if number == _NO_DEFINE_DISK else "error"
    return line.diagnose(f"fortran-{number}", cause, hint, span, severity)


def missing_subprogram_error(name: str, cards: Sequence[JobCard]) -> Diagnostic | str:
    """The error for a subprogram that the loader could not find, at its first use if it has one."""
    message = f"the subprogram {name} is not in the source, nor on the pack"
    for _, text, line in _fortran_statements(cards):
        if text == f"CALLLINK({name})":
            message = f"the program {name} is not on the pack"
            hint = "store it first, and mount that pack"
        elif re.match(rf"CALL{name}(\(|$)", text):
            hint = "add it, or name its file after this one"
        elif re.search(rf"[^A-Z0-9]{name}\(", text) and not text.startswith("FORMAT("):
            hint = MISSING_FUNCTIONS.get(name, "add the FUNCTION; or for an array, a DIMENSION")
        else:
            continue
        return line.diagnose("no-subprogram", message, hint, line.span_of(name))
    return message


def _fortran_statements(cards: Sequence[JobCard]) -> list[_Statement]:
    statements: list[_Statement] = []
    for card, line in cards:
        if not line or not card[:72].strip() or card[0] in "C*|":
            continue
        text = card[6:72].replace(" ", "")
        if card[5:6] not in " 0" and statements:
            statements[-1] = statements[-1]._replace(text=statements[-1].text + text)
        else:
            label = re.match(r" *(\d+)", card[:5])
            statements.append(_Statement(int(label[1]) % 10_000 if label else None, text, line))
    return statements


def _counted_from(statements: list[_Statement], label: int, count: int) -> SourceLine:
    """The line of the statement that is so many after a label, or after the start for label 0."""
    starts = [index for index, one in enumerate(statements) if one.label == label] or [-1]
    places = [start + count for start in starts if 0 <= start + count < len(statements)]
    # A label may be used twice. The compiler has by now read one card past the wrong statement.
    earlier = [place for place in places if place < len(statements) - 1]
    return statements[(earlier or places or [-1])[-1]].line


def _numbers_used(statement: str) -> list[int]:
    found = _NUMBERS_USED.match(statement)
    return (
        [int(digits) for digits in re.findall(r"\d+", found[found.lastindex or 0])] if found else []
    )
