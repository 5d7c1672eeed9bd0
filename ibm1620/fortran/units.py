"""From FORTRAN files to program units, each as the cards that IBM's compiler takes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assembler.diagnostics import Diagnostic
from ibm1620.files.input_file import InputFile
from ibm1620.files.source_lines import (
    JobCard,
    JobError,
    SourceLine,
    first_bad_character,
)
from ibm1620.fortran.later_habits import later_habit_in
from ibm1620.fortran.statements import Statement, StatementReader

_HEADING = re.compile(r"(?:SUBROUTINE|FUNCTION)([A-Z][A-Z0-9]*)[^=]*")
_PROGRAM = re.compile(r"PROGRAM\w*")
_END = re.compile(r"END((PROGRAM|SUBROUTINE|FUNCTION)\w*)?")
_BRANCH = re.compile(r"(RETURN|STOP|GOTO|IF|CALLEXIT)[^=]*")
# On a card, each of these would be read as a mark or a flagged zero.
_MARKS = re.compile(r'[|!}"\]]')
_CHARACTERS = "it has letters, digits and + - * / = ( ) . , $ @"


class Unit(NamedTuple):
    """A main program, a SUBROUTINE or a FUNCTION."""

    name: str  # A main program has none.
    first_line: SourceLine
    compiler_cards: list[JobCard]  # Those that start with *, such as *FANDK.
    cards: list[JobCard]


def read_units(files: Sequence[InputFile]) -> tuple[list[Unit], list[Diagnostic]]:
    """The units of these files, and any warnings. It raises JobError if there are errors."""
    units: list[Unit] = []
    diagnostics: list[Diagnostic] = []
    for file in files:
        reader = StatementReader(file)
        if not reader.statements and not reader.diagnostics:
            raise JobError(f"{file.name}: the file has no FORTRAN statements")
        found = [*reader.diagnostics, *filter(None, map(_error_in, reader.statements))]
        for unit in _units_of(reader, found):
            if twin := next((other for other in units if other.name == unit.name), None):
                found.append(_repeat_error(unit, twin))
            units.append(unit)
        diagnostics += sorted(found, key=lambda diagnostic: diagnostic.line)
    if any(diagnostic.severity == "error" for diagnostic in diagnostics):
        raise JobError(*diagnostics)
    return units, diagnostics


def _error_in(statement: Statement) -> Diagnostic | None:
    if _PROGRAM.fullmatch(statement.squeezed) or _END.fullmatch(statement.squeezed):
        return None
    if error := later_habit_in(statement):
        return error
    if (index := first_bad_character(_MARKS.sub("?", statement.text))) is not None:
        line, index = statement.place_of(index)
        return line.bad_character(index, _CHARACTERS)
    return None


def _units_of(reader: StatementReader, errors: list[Diagnostic]) -> Iterator[Unit]:
    statements, first = reader.statements, 0
    for last, statement in enumerate(statements):
        if _END.fullmatch(statement.squeezed):
            options = [card for index, card in reader.compiler_cards if first <= index <= last]
            yield _unit(statements[first : last + 1], options)
            first = last + 1
    if first < len(statements):
        line = statements[-1].line
        errors.append(line.diagnose("no-end", "END is missing", "put a line END after this one"))


def _unit(statements: list[Statement], compiler_cards: list[JobCard]) -> Unit:
    *body, end = statements
    heading = _HEADING.fullmatch(statements[0].squeezed)
    if _PROGRAM.fullmatch(statements[0].squeezed):
        body = body[1:]
    cards = [card for statement in body for card in statement.cards()]
    # In FORTRAN II, a subprogram that reaches its END ends the whole program.
    has_return = any(statement.squeezed == "RETURN" for statement in body)
    if heading and has_return and (end.number or not _BRANCH.fullmatch(body[-1].squeezed)):
        cards.append(JobCard(f"{end.number:>5} RETURN", end.line))
    elif end.number:
        cards.append(JobCard(f"{end.number:>5} CONTINUE", end.line))
    cards.append(JobCard("      END", end.line))
    return Unit(heading[1] if heading else "", statements[0].line, compiler_cards, cards)


def _repeat_error(unit: Unit, twin: Unit) -> Diagnostic:
    message = f"{unit.name} is defined twice" if unit.name else "this begins a second main program"
    hint = f"the first is at {twin.first_line.file}:{twin.first_line.number}"
    return unit.first_line.diagnose("defined-twice", message, hint)
