"""Reading and checking the files of a FORTRAN program, and making the cards for IBM's compiler."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from assembler.diagnostics import Diagnostic
from cards.errors import MediaError
from ibm1620.files.input_file import InputFile
from ibm1620.files.source_lines import (
    JobCard,
    JobError,
    SourceLine,
    data_cards,
    first_bad_character,
    lines_of,
)
from ibm1620.fortran import adapting
from ibm1620.fortran.later_habits import foreign_statement_error
from ibm1620.fortran.layout import Layout, too_long
from ibm1620.fortran.refusals import refusals_in
from ibm1620.fortran.slips import slips_in
from ibm1620.fortran.statements import Statement
from ibm1620.fortran.syntax import LONGEST_STATEMENT
from ibm1620.fortran.unit import Lengths, Unit

# On a card, each of these would be read as a mark or a flagged zero.
_MARKS = re.compile(r'[|!}"\]]')
_CHARACTERS = "it has letters, digits and + - * / = ( ) . , $ @"


class Refusal(NamedTuple):
    """An error that the compiler is expected to find in the statement that begins at a line."""

    line: SourceLine
    error: Diagnostic


class Checks:
    """What is wrong with some units. A unit that will be refused gets no warnings yet.

    `stored` are the pack's subprograms, and `supplied` the 704's functions that ours stand in for.
    """

    def __init__(
        self,
        units: Sequence[Unit],
        stored: Iterable[str],
        supplied: Container[str] = (),
        lengths: Lengths | None = None,
    ) -> None:
        self.refusals: list[Refusal] = []
        self.warnings: list[Diagnostic] = []
        unseen = dict.fromkeys(name for name in stored if name != "PLOT")
        subprograms: dict[str, Unit | None] = unseen | {unit.name: unit for unit in reversed(units)}
        for unit in units:
            subprograms[unit.name] = unit  # A deck may compile a new one under an old name.
            own = lengths or _lengths_on(_lengths_cards([unit]))
            refusals = [Refusal(one.line, error) for one, error in refusals_in(unit, supplied, own)]
            self.refusals += refusals
            self.warnings += () if refusals else slips_in(unit, subprograms, supplied, own)


class Source:
    """The units of some files. `stored` names the subprograms that the pack already has."""

    def __init__(self, files: Sequence[InputFile], stored: Sequence[str] = ()) -> None:
        self.units: list[Unit] = []
        #: The cards that follow the last END of a file.
        self.data: list[JobCard] = []
        #: Errors that keep it from the compiler, warnings, and notes on what has been adapted.
        self.diagnostics: list[Diagnostic] = []
        #: False if any of the files is typed in free form.
        self.in_columns = True
        for file in files:
            self._read(file)
        defined = {*stored, *(unit.name for unit in self.units)}
        supplied: dict[str, Diagnostic] = {}
        for unit in self.units:
            supplied = adapting.functions_to_supply(unit, defined) | supplied
        self.diagnostics += supplied.values()
        self._supplied = sorted(supplied)
        #: The card that gives every unit its lengths of numbers, if there is one.
        self.lengths_card = _lengths_cards(self.units)[:1] or self._wide_integers_card()
        lengths = _lengths_on(self.lengths_card)
        checks = Checks(self.units, stored, supplied, lengths)
        self.refusals = checks.refusals
        self.diagnostics += checks.warnings
        order = {file.name: number for number, file in enumerate(files)}
        self.diagnostics.sort(key=lambda one: (order[one.file], one.line))

    def _read(self, file: InputFile) -> None:
        layout, found = Layout(lines_of(file)), self.diagnostics
        if not layout.statements and not layout.diagnostics:
            raise JobError(f"{file.name}: the file has no FORTRAN statements")
        found += layout.diagnostics
        self.in_columns &= not layout.is_free
        for unit in adapting.units_in(layout, found):
            found += filter(None, map(_error_in, unit.statements))
            if twin := next((other for other in self.units if other.name == unit.name), None):
                found.append(_repeat_error(unit, twin))
            self.units.append(unit)
        if layout.data:
            message = "the lines from here on are not FORTRAN, so they are read as data cards"
            found.append(layout.data[0].diagnose("adapted", message, severity="note"))
            try:
                self.data += data_cards(file, layout.data)
            except MediaError as error:
                wrong = (
                    one for one in layout.data if re.match(rf"\w+ {one.number}\b", error.place)
                )
                found.append(next(wrong, layout.data[0]).diagnose("bad-data", error.cause))

    def _wide_integers_card(self) -> list[JobCard]:
        """A card for integers as wide as the 704's, if the program is one of its and needs them."""
        is_adapted = any(one.severity == "note" for one in self.diagnostics)
        if note := is_adapted and adapting.wide_integer(self.units):
            self.diagnostics.append(note)
            return [JobCard("*FANDK0805")]
        return []

    @property
    def has_errors(self) -> bool:
        """Whether it cannot be given to the compiler."""
        return any(one.severity == "error" for one in self.diagnostics)

    def for_editor(self) -> list[Diagnostic]:
        """The diagnostics, with the errors that the compiler is expected to find, by line."""
        wrong = {one.line for one in self.diagnostics if one.severity == "error"}
        foreseen = (
            error for line, error in self.refusals if wrong.isdisjoint({line.number, error.line})
        )
        return sorted(dict.fromkeys([*self.diagnostics, *foreseen]), key=lambda one: one.line)

    def cards(self) -> Iterator[tuple[Unit, list[JobCard]]]:
        """Each unit and its cards. Those of ours that stand in for the 704's have no lines."""
        for unit in adapting.our_functions(self._supplied):
            yield unit, [JobCard(card.text) for card in adapting.cards_of(unit, ())]
        for unit in self.units:
            yield unit, adapting.cards_of(unit, self._supplied)


def _lengths_cards(units: Sequence[Unit]) -> list[JobCard]:
    cards = (card for unit in units for card in unit.compiler_cards)
    return [card for card in cards if re.match(r"\*FANDK\d{4}", card.text)]


def _lengths_on(cards: Sequence[JobCard]) -> Lengths:
    return Lengths(int(cards[0].text[6:8]), int(cards[0].text[8:10])) if cards else Lengths()


def _error_in(statement: Statement) -> Diagnostic | None:
    if len(statement.code) > LONGEST_STATEMENT:
        return too_long(statement.line)
    if statement.kind == "unknown" and (error := foreign_statement_error(statement)):
        return error
    for line, start, text in statement.pieces:
        if (index := first_bad_character(_MARKS.sub("?", text))) is not None:
            return line.bad_character(start + index, _CHARACTERS)
    return None


def _repeat_error(unit: Unit, twin: Unit) -> Diagnostic:
    message = f"{unit.name} is defined twice" if unit.name else "this begins a second main program"
    hint = f"the first is at {twin.first_line.file}:{twin.first_line.number}"
    return unit.first_line.diagnose("defined-twice", message, hint)
