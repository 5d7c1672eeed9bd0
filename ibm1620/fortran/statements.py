"""From the lines of a FORTRAN file, in card columns or freely typed, to its statements."""

import re
from typing import Final

from assembler.diagnostics import Diagnostic
from assembler.parse.pasted import is_fence, plain
from cards.text import upper
from ibm1620.files.input_file import InputFile
from ibm1620.files.source_lines import JobCard, SourceLine, lines_of

#: Where a card's statement starts and ends, counting from 0. The mark of a continuation is before.
FIRST, END = 6, 72
_ROOM: Final = END - FIRST

_COMPILER_CARD = re.compile(
    r"\*(FANDK\d{4}|LDISK[A-Z0-9]{0,6}|POBJP\d|LIST PRINTER|ALL STATEMENT MAP"
    r"|ARITHMETIC TRACE|IF TRACE)"
)
_ASSIGNMENT = r"[A-Z0-9]*(\([^=]*\))? *="
_STATEMENT_WITH_C = re.compile(
    r"(CALL +[A-Z]\w* *(\(.*)?|CONTINUE|COMMON +[A-Z]\w* *([,(].*)?) *(!.*)?$|C" + _ASSIGNMENT
)
_KEYWORD = re.compile(
    r"(FORMAT|CONTINUE|IF|DO|GO *TO|CALL|READ|ACCEPT|TYPE|PRINT|PUNCH|STOP|PAUSE|RETURN)\b"
    r"|[A-Z]" + _ASSIGNMENT
)
_NUMBER = re.compile(r"\s*(?P<number>\d[\d ]*)?\s*")
_SEQUENCE_NUMBER = re.compile(r"[A-Z0-9 ]{1,8}")
_TEXT_FIELD = re.compile(r"(?<=[(,/XH ])(\d+) *H")


class Statement:
    """One statement: its number, and its text with the continuations joined on."""

    def __init__(self, line: SourceLine, number: str) -> None:
        self.line, self.number = line, number
        self.text = ""
        self._pieces: list[tuple[int, SourceLine, int]] = []

    def add(self, line: SourceLine, start: int, text: str) -> None:
        """Join on text that comes from this index of a line."""
        self._pieces.append((len(self.text), line, start))
        self.text += text

    def place_of(self, index: int) -> tuple[SourceLine, int]:
        """The line that a character of `text` came from, and its index there."""
        offset, line, start = next(one for one in reversed(self._pieces) if one[0] <= index)
        return line, start + index - offset

    @property
    def squeezed(self) -> str:
        """The text without its blanks, which mean nothing outside an H field."""
        return self.text.replace(" ", "")

    def cards(self) -> list[JobCard]:
        """The cards that hold it. The blanks of a long one are left out, where that is safe."""
        text = self.text.rstrip()
        if len(text) > _ROOM * max(len(self._pieces), 5) and not is_format(text):
            text = self.squeezed
        starts = range(0, len(text) or 1, _ROOM)
        fronts = [f"{self.number:>5} ", *["     1"] * (len(starts) - 1)]
        return [
            JobCard(front + text[start : start + _ROOM], self.line)
            for front, start in zip(fronts, starts, strict=True)
        ]


def is_format(text: str) -> bool:
    """Whether a statement is a FORMAT."""
    return text.replace(" ", "").startswith("FORMAT(")


def without_text_fields(text: str) -> str:
    """A statement with a dot in place of each character of a FORMAT's H fields."""
    position = 0
    while is_format(text) and (field := _TEXT_FIELD.search(text, position)):
        position = min(field.end() + int(field[1][-9:]), len(text))
        text = text[: field.end()] + "." * (position - field.end()) + text[position:]
    return text


class StatementReader:
    """Reads one file. Its results are `statements`, `compiler_cards` and `diagnostics`."""

    def __init__(self, file: InputFile) -> None:
        self.statements: list[Statement] = []
        #: Each card for the compiler, such as *FANDK, with the index of the statement after it.
        self.compiler_cards: list[tuple[int, JobCard]] = []
        self.diagnostics: list[Diagnostic] = []
        lines = [line._replace(text=plain(line.text).rstrip()) for line in lines_of(file)]
        lines = [line for line in lines if line.text and not is_fence(line.text)]
        rows = [upper(line.text) for line in lines]
        rows = [row for row in rows if row[0] not in "C*" and row.lstrip()[0] != "!"]
        self._is_free = _is_free_form(rows)
        self._is_numbered = 2 * sum(map(_could_have_sequence_number, rows)) > len(rows)
        self._is_continued = False  # Whether the last line ended with &.
        for line in lines:
            self._read(line)

    def _read(self, line: SourceLine) -> None:
        row = self._without_sequence_number(upper(line.text))
        if _COMPILER_CARD.fullmatch(row):
            self.compiler_cards.append((len(self.statements), JobCard(row, line)))
        elif row and not self._is_comment(line, row):
            start = self._continuation_start(row)
            if start is None:
                start = self._begin_statement(line, row)
            elif not self.statements:
                message = "the mark in column 6 continues a statement, and none comes before it"
                self.diagnostics.append(line.diagnose("bad-continuation", message))
                return
            self._add_text(line, start, row[start:].replace("\t", " "))

    def _without_sequence_number(self, row: str) -> str:
        """Cut off columns 73-80, unless the statement seems to run on into them."""
        if not _could_have_sequence_number(row):
            return row
        before = row[:END].rstrip()
        stands_apart = len(before) <= END - 2 and not before.endswith(tuple("+-*/=,("))
        return before if stands_apart or self._is_numbered else row

    def _is_comment(self, line: SourceLine, row: str) -> bool:
        if self._is_continued:
            return row.lstrip()[0] == "!"
        if row[0] == "C" and _STATEMENT_WITH_C.match(row):
            if self._is_free:
                return False
            if row[1] != " ":
                message = "the C in column 1 makes this line a comment"
                hint = "if it is a statement, indent it like the others"
                self.diagnostics.append(line.diagnose("comment", message, hint, (0, 1), "warning"))
        return row[0] in "C*" or row.lstrip()[0] == "!"

    def _continuation_start(self, row: str) -> int | None:
        """Where the text of a continuation line starts. None if the line is not one."""
        indent = len(row) - len(row.lstrip())
        if row[indent] == "&":
            return indent + 1
        if self._is_continued:
            return indent
        if re.match(r"\t[1-9](?!\d* +(?:" + _KEYWORD.pattern + "))", row):
            return 2
        if not re.match(r" {5}(?!END$)[^\s0]", row):
            return None
        if self._is_free and (row[5].isalpha() or _KEYWORD.match(row[5:].lstrip("0123456789 "))):
            return None
        if self.statements:  # The blanks that end a card count in an H field.
            self.statements[-1].text += " " * (-len(self.statements[-1].text) % _ROOM)
        return FIRST

    def _begin_statement(self, line: SourceLine, row: str) -> int:
        """Begin a statement, and return where its text starts."""
        if re.match(r"[\d ]{5}[ 0](?! *\d)", row) and not re.match(r"[\d ]{4}[1-9]0 [A-Z]", row):
            number, start = row[:5], FIRST
        else:
            found = _NUMBER.match(row)
            assert found
            number, start = found["number"] or "", found.end()
        number = number.replace(" ", "").lstrip("0")
        if len(number) > 5:
            message = "a statement number has at most four digits"
            self.diagnostics.append(line.diagnose("bad-number", message))
        self.statements.append(Statement(line, number))
        return start

    def _add_text(self, line: SourceLine, start: int, text: str) -> None:
        """Add a line's text to the last statement, but for any comment or & that ends it."""
        statement = self.statements[-1]
        code = without_text_fields(statement.text + text)[len(statement.text) :]
        code = code.partition("!")[0].rstrip()
        self._is_continued = code.endswith("&") or (text.endswith("&") and len(code) == len(text))
        statement.add(line, start, text[: len(code) - 1 if self._is_continued else len(code)])


def _is_free_form(rows: list[str]) -> bool:
    """Whether statements start to the left of column 7, so that a C in column 1 may begin one."""
    starts_in_column_6 = bool(rows) and re.match(" {5}[A-Z]", rows[0]) is not None
    return starts_in_column_6 or any(re.match(" {0,4}[A-Z]", row) for row in rows)


def _could_have_sequence_number(row: str) -> bool:
    return "\t" not in row and _SEQUENCE_NUMBER.fullmatch(row, END) is not None
