"""The lines of a source that an old system is to read, and the cards that are made from them."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from assembler.diagnostics import Diagnostic, Severity, report
from cards.code import BY_TEXT, COLUMNS
from cards.deck_files import read_text_deck
from cards.errors import UserError
from cards.text import show_character, split_lines, upper
from ibm1620.files.input_file import InputFile

#: Two record marks begin each of Monitor's control cards.
CONTROL: Final = "||"
END_OF_JOB: Final = "||||"

_STATEMENT_END = 72  # The later columns of a full card only identify it.
_NOT_A_CHARACTER = re.compile(f"[^{re.escape(''.join(BY_TEXT))}]")


class SourceLine(NamedTuple):
    """One line of a user's file, as it was typed."""

    file: str
    number: int
    text: str

    def diagnose(
        self,
        code: str,
        message: str,
        hint: str = "",
        span: tuple[int, int] | None = None,
        severity: Severity = "error",
    ) -> Diagnostic:
        """A diagnostic that points at a span of the text, or else at the whole statement."""
        if span is None:
            text = self.text[:_STATEMENT_END].rstrip() if len(self.text) == COLUMNS else self.text
            span = len(text) - len(text.lstrip()), len(text)
        start, end = (len(self.text[:index].expandtabs()) for index in span)
        width, shown = max(end - start, 1), self.text.expandtabs()
        return Diagnostic(
            self.file, self.number, start + 1, width, severity, code, message, hint, shown
        )

    def span_of(self, word: str) -> tuple[int, int] | None:
        """Where a name or a number stands in the line, if it does."""
        found = re.search(rf"(?<![A-Z0-9]){re.escape(word)}(?![A-Z0-9])", upper(self.text))
        return found.span() if found else None

    def bad_character(self, index: int, hint: str = "") -> Diagnostic:
        """The error for a character that cannot be punched."""
        message = f"{show_character(self.text[index])} is not a 1620 character"
        return self.diagnose("bad-character", message, hint, (index, index + 1))


def lines_of(file: InputFile) -> list[SourceLine]:
    """A file's lines, without trailing blanks."""
    lines = split_lines(re.sub(r"\r\n?", "\n", file.text.removeprefix("\ufeff")))
    return [SourceLine(file.name, number, line.rstrip()) for number, line in enumerate(lines, 1)]


class JobCard(NamedTuple):
    """One card. A card that we added, such as a control card, has no `line`."""

    text: str
    line: SourceLine | None = None


def data_cards(file: InputFile, lines: Sequence[SourceLine] | None = None) -> list[JobCard]:
    """A card for each line of a file of data; or for each of some of its lines."""
    if lines is None:
        text = file.text
    else:  # The other lines are blanked, so that an error gives the right one.
        rows = {line.number: line.text for line in lines}
        text = "".join(rows.get(number, "") + "\n" for number in range(1, max(rows) + 1))
    return [
        JobCard(card, SourceLine(file.name, number, card.rstrip()))
        for number, card in enumerate(read_text_deck(text, file.name, file.spelling), 1)
        if lines is None or number in rows
    ]


class JobError(UserError):
    """A job could not be made, or Monitor did not carry it out.

    `diagnostics` holds the problems that have a place in a file.
    """

    def __init__(self, *problems: Diagnostic | str) -> None:
        super().__init__(*problems)
        self.diagnostics = tuple(one for one in problems if isinstance(one, Diagnostic))

    def __str__(self) -> str:
        others = [f"error: {one}" for one in self.args if isinstance(one, str)]
        return "\n".join([report(self.diagnostics), *others] if self.diagnostics else others)


def first_bad_character(text: str) -> int | None:
    """The index of the first character of upper-case text that cannot be punched."""
    found = _NOT_A_CHARACTER.search(text)
    return found.start() if found else None


def punchable_remark(text: str) -> str:
    """A remark, cut to a card, with a blank for each character that cannot be punched."""
    return _NOT_A_CHARACTER.sub(" ", upper(text.expandtabs()))[:COLUMNS]
