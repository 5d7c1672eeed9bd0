"""From the lines of a FORTRAN file to its statements, its cards for the compiler, and its data.

The file as a whole is in card columns or in free form. Where a line could still be read in two
ways, the grammar decides; and if both readings are FORTRAN, there is a warning.
"""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Final

from assembler.diagnostics import Diagnostic
from assembler.parse.pasted import is_fence, plain
from cards.text import upper
from ibm1620.files.recognition.decks import CONTROL_CARD
from ibm1620.files.source_lines import JobCard, JobError, SourceLine
from ibm1620.fortran.statements import END, FIRST, Piece, Statement, with_text_hidden
from ibm1620.fortran.syntax import LONGEST_STATEMENT, is_assignment

#: The most lines of one source. Any data after its END does not count.
MOST_LINES: Final = 20_000
_MOST_CONTINUATIONS = LONGEST_STATEMENT
_LINES_TRIED = 5  # After an END, so many lines with no statement among them show that data follows.

_COMPILER_CARD = re.compile(
    r"(\*(?:LDISK[A-Z0-9]{0,6}|POBJP\d|LIST PRINTER|ALL STATEMENT MAP|ARITHMETIC TRACE|IF TRACE))"
    r"(\s*!.*| {40,}\S{1,8})?"
)
_LENGTHS_CARD = re.compile(r"\* *FANDK *(\d\d) *(\d\d)(?!\d)|\*FANDK")
_END = re.compile(r"[\d\s]*E *N *D *((PROGRAM|SUBROUTINE|FUNCTION)[\w ]*|\([\d, ]*\))?\s*(!.*)?")
_STATEMENT_WITH_C = re.compile(
    r"(CALL\s+[A-Z]\w*\s*(\(.*|&)?|CONTINUE|COMMON\s+[A-Z]\w*\s*([,(].*|&)?|CONTROL\s+\d+)\s*(!.*)?$"
    r"|C[A-Z0-9]*\s*(\([^=]*\))?\s*=(?!=)|C[A-Z0-9]*\s*(\(.*)?&$"
)
_KEYWORD = re.compile(
    r"(FORMAT|CONTINUE|IF|DO|GO *TO|CALL|READ|ACCEPT|TYPE|PRINT|PUNCH|STOP|PAUSE|RETURN|END)\b"
)
_NUMBER = re.compile(r"\s*(\d[\d ]*)?\s*")
_SEQUENCE_NUMBER = re.compile(r"[A-Z0-9 ]{1,8}")


class Layout:
    """The parts of one file, and what is doubtful in the way that it is typed.

    With `takes_c_statements`, C=1. in column 1 is a statement even among cards, as it is for PDQ.
    """

    def __init__(self, lines: Sequence[SourceLine], *, takes_c_statements: bool = False) -> None:
        self.statements: list[Statement] = []
        #: Each card for the compiler, such as *FANDK, with the index of the statement after it.
        self.compiler_cards: list[tuple[int, JobCard]] = []
        self.diagnostics: list[Diagnostic] = []
        source = [line._replace(text=plain(line.text).rstrip()) for line in lines[: MOST_LINES + 1]]
        source = [line for line in source if line.text and not _is_wrapping(line.text)]
        first_of_data = _first_line_of_data(source)
        #: The lines after the last END, if they are not FORTRAN.
        self.data = lines[first_of_data - 1 :] if first_of_data else []
        self.data = [line for line in self.data if not _is_wrapping(line.text)]
        if first_of_data:
            source = [line for line in source if line.number < first_of_data]
        elif len(lines) > MOST_LINES:
            raise JobError(
                f"{lines[0].file}: a FORTRAN source may have at most {MOST_LINES:,} lines"
            )
        rows = [row for line in source if not _is_remark(row := upper(line.text), "C*")]
        self.is_free = _is_free_form(rows)
        self._takes_c_statements = takes_c_statements or self.is_free
        self._is_numbered = 2 * sum(map(_could_have_sequence_number, rows)) > len(rows)
        self._number, self._pieces = 0, list[Piece]()  # Those of the statement that is being read.
        self._is_continued = False  # Whether the last line ended with &.
        self._in_doubt: list[int] = []  # The statements whose numbers have a 0 in column 6.
        for line in source:
            self._read(line)
        self._end_statement()
        self._settle_numbers()

    def _read(self, line: SourceLine) -> None:
        row = upper(line.text)
        if _could_have_sequence_number(row) and (self._is_numbered or not row[:END].strip()):
            row = row[:END].rstrip()
        if row[:1] == "*" and not self._is_continued:
            self._read_compiler_card(line, row)
        elif row and not self._is_comment(line, row):
            if (start := self._continuation_start(row)) is None:
                start = self._begin_statement(line, row)
            elif not self._pieces:
                message = "this continues a statement, and none comes before it"
                self.diagnostics.append(line.diagnose("bad-continuation", message))
                return
            self._add_text(line, start, row[start:].replace("\t", " "))

    def _read_compiler_card(self, line: SourceLine, row: str) -> None:
        """Any other line with * in column 1 is a comment."""
        index = len(self.statements) + bool(self._pieces)
        if card := _COMPILER_CARD.fullmatch(row):
            self.compiler_cards.append((index, JobCard(card[1], line)))
        elif (card := _LENGTHS_CARD.match(row)) and card[1]:
            self.compiler_cards.append((index, JobCard(f"*FANDK{card[1]}{card[2]}", line)))
        elif card:
            hint = "*FANDK1206 gives reals 12 digits, and integers 6"
            self.diagnostics.append(line.diagnose("bad-card", "*FANDK takes four digits", hint))

    def _is_comment(self, line: SourceLine, row: str) -> bool:
        if self._is_continued or row[0] != "C":
            return _is_remark(row, "") or re.match(r"C\s+\w", row) is not None
        looks_like_statement = _STATEMENT_WITH_C.match(row) is not None
        if looks_like_statement and self._takes_c_statements:
            return False
        if row[1:2].strip() and (looks_like_statement or (self.is_free and _is_code_with_c(row))):
            message = "the C in column 1 makes this line a comment"
            hint = "if it is a statement, indent it"
            self.diagnostics.append(line.diagnose("comment", message, hint, (0, 1), "warning"))
        return True

    def _continuation_start(self, row: str) -> int | None:
        """Where the text of a continuation line starts. None if the line is not one."""
        indent = len(row) - len(row.lstrip())
        if row[indent] == "&":
            return indent + 1
        if self._is_continued:
            return indent
        if re.match(r"\t[1-9]", row):
            return None if re.match(r"\t\d+\s", row) and _is_statement(row) else 2
        if not re.match(r" {5}(?!END$)[^\s0]", row):
            return None
        if self.is_free and (row[5].isalpha() or (row[5].isdigit() and _is_statement(row))):
            return None
        if self._pieces:  # The blanks that end a card count in an H field.
            last = self._pieces[-1]
            self._pieces[-1] = last._replace(text=last.text.ljust(END - max(last.start, FIRST)))
        return FIRST

    def _begin_statement(self, line: SourceLine, row: str) -> int:
        """Begin a statement, and return where its text starts."""
        self._end_statement()
        has_0_in_6 = re.match(r"[\d ]{4}\d0\s", row) is not None  # Is that 0 a digit, or a blank?
        if re.match(r"[\d ]{5}[ 0](?! *\d)", row) and not has_0_in_6:
            digits, start = row[:5], FIRST
        else:
            found = _NUMBER.match(row)
            assert found
            digits, start = found[1] or "", found.end()
        if len(digits := digits.replace(" ", "").lstrip("0")) > 5:
            message = "a statement number has at most four digits"
            self.diagnostics.append(line.diagnose("bad-number", message))
        if has_0_in_6 and not self.is_free:
            self._in_doubt.append(len(self.statements))
        self._number = int(digits[:5] or 0)
        return start

    def _add_text(self, line: SourceLine, start: int, text: str) -> None:
        """Add a line's text to the statement, but for any comment or & that ends it."""
        if len(self._pieces) > _MOST_CONTINUATIONS or len(text) > 10 * LONGEST_STATEMENT:
            raise JobError(too_long(self._pieces[0].line if self._pieces else line))
        code = text
        if "!" in text or "&" in text:  # In an H field, those are text.
            before = "".join(piece.text for piece in self._pieces)
            code = with_text_hidden(before + text)[len(before) :].partition("!")[0].rstrip()
        self._is_continued = code.endswith("&") or (text.endswith("&") and len(code) == len(text))
        self._pieces.append(Piece(line, start, text[: len(code) - self._is_continued]))

    def _end_statement(self) -> None:
        if self._pieces:
            self.statements.append(self._without_sequence_numbers(self._number, self._pieces))
            self._pieces = []

    def _without_sequence_numbers(self, number: int, pieces: list[Piece]) -> Statement:
        """The statement with or without what is in columns 73-80, whichever is FORTRAN."""
        whole = Statement(number, pieces)
        long = [one for one in pieces if _reaches_sequence_columns(one)]
        if not long:
            return whole
        cut = Statement(
            number, (p._replace(text=p.text[: END - p.start]) if p in long else p for p in pieces)
        )
        rows = [upper(piece.line.text) for piece in long]
        are_like_numbers = all(map(_could_have_sequence_number, rows))
        stand_apart = all(row[END - 2 : END] == "  " for row in rows)
        if whole.kind == "unknown":
            if cut.kind == "unknown":
                return cut if are_like_numbers and stand_apart else whole
            return cut if are_like_numbers or stand_apart else whole
        if cut.kind == "unknown" or not are_like_numbers:
            return whole
        if stand_apart:
            return cut
        if not self.is_free:
            message = "this is read as part of the statement, but could be a sequence number"
            hint, span = "end the statement by column 72", (END, len(rows[0]))
            self.diagnostics.append(
                long[0].line.diagnose("column-73", message, hint, span, "warning")
            )
        return whole

    def _settle_numbers(self) -> None:
        """On a card, 0 in column 6 is a blank. Take it so if only the shorter number is wanted."""
        if not self._in_doubt:
            return
        used = {int(label) for one in self.statements for label in one.labels}
        missing = used - {one.number for one in self.statements}
        for statement in (self.statements[index] for index in self._in_doubt):
            if statement.number not in used and statement.number // 10 in missing:
                statement.number //= 10


def too_long(line: SourceLine) -> Diagnostic:
    """The error for a statement that the compiler has no room for."""
    message = f"a statement may have at most {LONGEST_STATEMENT} characters, apart from blanks"
    return line._replace(text=line.text[:END]).diagnose("fortran-23", message, "split it in two")


def _is_wrapping(text: str) -> bool:
    """Whether a line is a fence of Markdown's or a card of Monitor's, and no part of the source."""
    return is_fence(text) or CONTROL_CARD.match(upper(text)) is not None


def _is_remark(row: str, marks: str) -> bool:
    """Whether a line has one of these marks in column 1, or begins with !."""
    return row[0] in marks or row.lstrip()[0] == "!"


def _is_code_with_c(row: str) -> bool:
    return re.match(r"C\w*\s*\w*\(|CALL\s*\w+$|COMMON\w", row) is not None


def _is_statement(row: str) -> bool:
    """Whether a line, after any number, begins as a statement does."""
    text = row.lstrip("0123456789 \t")
    code = "".join(text.partition("!")[0].split())
    is_parsed = Statement(0, [Piece(SourceLine("", 0, row), 0, code)]).kind != "unknown"
    return is_parsed or is_assignment(code) or _KEYWORD.match(text) is not None


def _first_line_of_data(source: Sequence[SourceLine]) -> int:
    """The number of the first line after an END that no more FORTRAN follows; or 0."""
    for index, line in enumerate(source):
        if _END.fullmatch(upper(line.text[:END])):
            rest = (source[later] for later in range(index + 1, len(source)))
            filled = (one for one in rest if not re.match(r"[Cc](\s|$)|\*|\s*!", one.text))
            if tried := list(islice(filled, _LINES_TRIED)):
                rows = [upper(one.text[:END]) for one in tried]
                is_more = any(_is_statement(row) and not _END.fullmatch(row) for row in rows)
                if not (is_more or all(row[0] == "C" or not row.strip() for row in rows)):
                    return tried[0].number
    return 0


def _is_free_form(rows: list[str]) -> bool:
    """Whether statements start to the left of column 7, so that a C in column 1 may begin one."""
    starts_in_column_6 = bool(rows) and re.match(" {5}[A-Z]", rows[0]) is not None
    return starts_in_column_6 or any(re.match(" {0,4}[A-Z]", row) for row in rows)


def _reaches_sequence_columns(piece: Piece) -> bool:
    """Whether a piece has text past column 72, on a line that could be a card."""
    text = piece.line.text
    return piece.text[END - piece.start :].strip() != "" and len(text) <= 80 and "\t" not in text


def _could_have_sequence_number(row: str) -> bool:
    return "\t" not in row and _SEQUENCE_NUMBER.fullmatch(row, END) is not None
