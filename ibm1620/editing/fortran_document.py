"""`FortranDocument`: a FORTRAN source as an editor sees it, with what is at each place in it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from lark import Token

from assembler.diagnostics import Diagnostic
from assembler.parse.pasted import plain, plain_width
from ibm1620.editing.document import Heading, Hover, Place
from ibm1620.editing.fortran_words import BUILT_IN_FUNCTIONS, STATEMENTS
from ibm1620.files.input_file import InputFile
from ibm1620.files.source_lines import JobError
from ibm1620.fortran import syntax
from ibm1620.fortran.functions import FUNCTIONS_704
from ibm1620.fortran.source import Source
from ibm1620.fortran.statements import Statement
from ibm1620.fortran.unit import Unit, is_integer_name

_KEYWORD = re.compile("|".join(sorted((w.replace(" ", "") for w in STATEMENTS), reverse=True)))


class Mention(NamedTuple):
    """A name or a statement number, at one of its places."""

    word: str
    place: Place
    unit: Unit
    is_definition: bool


class FortranDocument:
    """The text of a source, which may have errors, and all that is known without compiling it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.rows: list[str] = re.split(r"\r\n?|\n", text)
        self.units: list[Unit] = []
        try:
            source = Source([InputFile.of_text("<source>", text)])
            self.units, self.diagnostics = source.units, source.for_editor()
        except JobError as error:
            self.diagnostics = list(error.diagnostics)

    def place_of(self, found: Diagnostic) -> Place:
        """Convert the columns of a diagnostic to a place in the text as typed."""
        row, start = found.line - 1, found.column - 1
        return Place(
            row, self._character_at(row, start), self._character_at(row, start + found.width)
        )

    def column_at(self, row: int, character: int) -> int:
        """Return the card column of a character, counted from 0."""
        return plain_width(self.rows[row], character)

    def _character_at(self, row: int, column: int) -> int:
        """Return the index of the character in a column. Both count from 0."""
        text = self.rows[row]
        return bisect_right(range(len(text) + 1), column, key=lambda n: self.column_at(row, n)) - 1

    def _place(self, statement: Statement, part: Token | range) -> Place:
        return self.place_of(statement.diagnose(part, "", ""))

    def _mentions_in(self, statement: Statement, unit: Unit) -> Iterator[Mention]:
        row, is_declaration = statement.line.number - 1, statement.kind == "dimension"
        number = re.match(r"\s*(\d+)", plain(self.rows[row]))
        if statement.number and number:
            yield Mention(str(statement.number), Place(row, *number.span(1)), unit, True)
        is_declaration |= statement.kind in ("subroutine", "function")
        for token in syntax.tokens(statement.tree) if statement.pieces[0].is_as_typed else ():
            if token.type in ("NAME", "LABEL"):
                word = str(int(token) if token.type == "LABEL" else token)
                yield Mention(word, self._place(statement, token), unit, is_declaration)

    @cached_property
    def _subprograms(self) -> dict[str, Unit]:
        return {unit.name: unit for unit in self.units if unit.name}

    def _statement_at(self, row: int) -> tuple[Statement, Unit] | None:
        pairs = ((statement, unit) for unit in self.units for statement in unit.statements)
        return next((p for p in pairs if any(x.line.number == row + 1 for x in p[0].pieces)), None)

    def mention_at(self, row: int, character: int) -> Mention | None:
        """Return the name or statement number that is under a cursor, or just before it."""
        found = self._statement_at(row)
        mentions = self._mentions_in(*found) if found else ()
        return next((one for one in mentions if _touches(one.place, row, character)), None)

    def name_at(self, row: int, character: int) -> str:
        """Return the debugger's name for the variable at a cursor, or nothing."""
        mention = self.mention_at(row, character)
        return f"{mention.unit.debugger_name}.{mention.word}" if mention else ""

    def uses(self, row: int, character: int) -> list[tuple[Place, bool]]:
        """Return each place of the word at a cursor, and whether it is defined or first met."""
        if not (chosen := self.mention_at(row, character)):
            return []
        units = self.units if chosen.word in self._subprograms else [chosen.unit]
        mentions = (m for u in units for s in u.statements for m in self._mentions_in(s, u))
        same = dict.fromkeys(one for one in mentions if one.word == chosen.word)
        first = next((one for one in same if one.is_definition), None)
        first = first or (None if chosen.word.isdigit() else next(iter(same)))
        return [(one.place, one == first) for one in same]

    def outline(self) -> Iterator[Heading]:
        """Yield an entry for each unit."""
        for unit in self.units:
            place = self.place_of(unit.first_line.diagnose("", ""))
            yield Heading(unit.debugger_name, place, True, ", ".join(unit.parameters))

    def hover(self, row: int, character: int) -> Hover | None:
        """Describe the keyword, name or statement number at a cursor, if there is one."""
        if mention := self.mention_at(row, character):
            return Hover(self._describe(mention), mention.place)
        statement, _ = self._statement_at(row) or (None, None)
        if not statement or syntax.is_assignment(statement.code):
            return None
        if not (keyword := _KEYWORD.match(statement.code)):
            return None
        place = self._place(statement, range(*keyword.span()))
        text = next(t for word, t in STATEMENTS.items() if word.replace(" ", "") == keyword[0])
        return Hover(text, place) if _touches(place, row, character) else None

    def manual_page(self, row: int, has_problem: bool) -> str:
        """Return the page and the section of the manual that tell of a row, or of its problem."""
        statement, _ = self._statement_at(row) or (None, None)
        if has_problem:
            return "fortran#when-it-goes-wrong"
        if statement and re.match("FORMAT|READ|ACCEPT|TYPE|PRINT|PUNCH", statement.code):
            return "fortran#data-and-format"
        return "fortran#the-limits-of-ii-d"

    def _describe(self, mention: Mention) -> str:
        word, unit = mention.word, mention.unit
        defining = unit.statement_functions.get(word)
        if word.isdigit():
            defining = next((one for one in unit.statements if one.number == int(word)), None)
        elif word in self._subprograms and not (unit.is_function and word == unit.name):
            defining = self._subprograms[word].statements[0]
        if defining:
            return f"Line {defining.line.number}: {defining.line.text.strip()}"
        if word.isdigit():
            return f"No statement has the number {word}."
        if any(call.name == word for _, call in unit.calls()):
            if word in FUNCTIONS_704:
                return f"{word}: a function of the IBM 704, which one of ours stands in for"
            known = BUILT_IN_FUNCTIONS.get(word) or BUILT_IN_FUNCTIONS.get(word.removesuffix("F"))
            return f"{word}: {known or 'a subprogram that is not in this file'}"
        what = "an integer" if is_integer_name(word) else "a real"
        if sizes := unit.arrays.get(word):
            what = f"an array of {' by '.join(map(str, sizes))} {what.split()[1]}s"
        return (
            f"{word}: {what}, {'an argument of' if word in unit.parameters else 'in'} {unit.title}"
        )


def _touches(place: Place, row: int, character: int) -> bool:
    return place.row == row and place.start <= character <= place.end
