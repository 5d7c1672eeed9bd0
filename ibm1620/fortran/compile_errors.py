"""Finding the user's line for each error that the FORTRAN compiler reports.

It names a statement by the last label before it and a count from there. Each function here takes
the cards that have been read since the control card, the last of them most recently.
"""

import re
from collections.abc import Iterable, Sequence

from assembler.diagnostics import Diagnostic, Severity
from ibm1620.files.source_lines import JobCard, SourceLine
from ibm1620.fortran import messages
from ibm1620.fortran.later_habits import MISSING_FUNCTIONS
from ibm1620.fortran.statements import Statement, statements_on

_FORTRAN_ERROR = re.compile(
    r"(?:(?P<label>\d{4}) \+ (?P<count>\d{4}) )?"
    rf"(?:ERROR (?P<number>\d+)|(?P<words>{'|'.join(messages.FORTRAN_WORDS)}))"
)
_UNDEFINED_NUMBER, _NO_DEFINE_DISK = 59, 60
# The statements that are to blame for errors which the compiler gives no place.
_BLAMED = {55: "EQUIVALENCE", _NO_DEFINE_DISK: r"(FETCH|RECORD|FIND)\("}


def fortran_error(message: str, before: str, cards: Sequence[JobCard]) -> Diagnostic | None:
    """The error that a printed line reports, if it is one. `before` is the line before it."""
    found = _FORTRAN_ERROR.fullmatch(message)
    if not found or not (statements := statements_on(cards)):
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
        users = (one for one in statements if int(before) in map(int, one.labels))
        line, cause = next(users, statements[-1]).line, cause.format(number=int(before))
        span = line.span_of(str(int(before)))
    else:
        blamed = (one for one in statements if re.match(_BLAMED.get(number, "END$"), one.code))
        line = next(blamed, statements[-1]).line
    severity: Severity = "warning" if number == _NO_DEFINE_DISK else "error"
    return line.diagnose(f"fortran-{number}", cause, hint, span, severity)


def missing_subprogram_error(name: str, statements: Iterable[Statement]) -> Diagnostic | str:
    """The error for a subprogram that the loader could not find, at its first use if it has one."""
    message = f"the subprogram {name} is not in the source, nor on the pack"
    for text, line in ((one.code, one.line) for one in statements if one.line.file):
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


def _counted_from(statements: list[Statement], label: int, count: int) -> SourceLine:
    """The line of the statement that is so many after a label, or after the start for label 0."""
    starts = [
        index for index, one in enumerate(statements) if one.number % 10_000 == label and label
    ] or [-1]
    places = [start + count for start in starts if 0 <= start + count < len(statements)]
    # A label may be used twice. The compiler has by now read one card past the wrong statement.
    earlier = [place for place in places if place < len(statements) - 1]
    return statements[(earlier or places or [-1])[-1]].line
