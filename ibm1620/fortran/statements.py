"""One statement of a FORTRAN source: its text, its tree, its place in the file and its cards."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Final, NamedTuple

from lark import Token, Tree

from assembler.diagnostics import Diagnostic, Severity
from cards.text import upper
from ibm1620.files.source_lines import JobCard, SourceLine
from ibm1620.fortran import syntax
from ibm1620.fortran.syntax import HIDDEN, LONGEST_STATEMENT, Node, Reference

#: Where a card's statement starts and ends, counting from 0. The mark of a continuation is before.
FIRST, END = 6, 72
ROOM: Final = END - FIRST
_TEXT_FIELD = re.compile(r"(?<![\d.IAEF])(\d+) *H")


class Piece(NamedTuple):
    """The part of a statement that is on one line, and the index in that line where it starts."""

    line: SourceLine
    start: int
    text: str

    @property
    def is_as_typed(self) -> bool:
        """Whether the line has this text, which we have not rewritten."""
        return upper(self.line.text[self.start :]).split()[:1] == self.text.split()[:1]


class Statement:
    """A statement's number, and its text with the continuations joined on."""

    def __init__(self, number: int, pieces: Iterable[Piece]) -> None:
        self.number, self.pieces = number, tuple(pieces)
        self.line = self.pieces[0].line
        self.text = "".join(piece.text for piece in self.pieces)
        self._hidden = with_text_hidden(self.text)
        #: The text without its blanks, which mean nothing, and with its H fields hidden.
        self.code = self._hidden.replace(" ", "")

    @cached_property
    def tree(self) -> Tree[Token]:
        """Its syntax. If it is not FORTRAN II-D, the tree is empty, and of the kind "unknown"."""
        parsed = syntax.parse(self.code)
        return parsed if isinstance(parsed, Tree) else Tree("unknown", [])

    @property
    def kind(self) -> str:
        """The grammar's name for it, such as "assignment" or "do"."""
        return self.tree.data

    @cached_property
    def references(self) -> list[Reference]:
        """Its uses of names, from left to right."""
        return syntax.references(self.tree)

    def uses(self, name: str) -> bool:
        """Whether it has this name in it."""
        return any(one.name == name for one in self.references)

    @property
    def labels(self) -> list[Token]:
        """The statement numbers that it refers to."""
        return [one for one in self.tree.children if isinstance(one, Token) and one.type == "LABEL"]

    @cached_property
    def _indexes(self) -> list[int]:
        return [index for index, character in enumerate(self._hidden) if character != " "]

    def text_from(self, index: int) -> str:
        """The text as it was typed, from a character of `code` on."""
        return self.text[self._indexes[index] :]

    def place_of(self, index: int) -> tuple[SourceLine, int]:
        """The line that a character of `code` came from, and its index there."""
        index = self._indexes[min(index, len(self.code) - 1)] if self.code else 0
        for line, start, text in self.pieces:
            if index < len(text):
                return line, start + index
            index -= len(text)
        return self.line, 0

    def span_of(self, node: Node | range) -> tuple[SourceLine, tuple[int, int]]:
        """The line on which a part of the tree, or of `code`, begins, and its span there."""
        if not isinstance(node, range):
            parts = list(syntax.tokens(node))
            node = range(parts[0].start_pos or 0, parts[-1].end_pos or 0)
        (line, start), (last_line, last) = self.place_of(node.start), self.place_of(node.stop - 1)
        return line, (start, last + 1 if last_line is line else len(line.text[:END].rstrip()))

    def diagnose(
        self,
        node: Node | range | None,
        code: str,
        message: str,
        hint: str = "",
        severity: Severity = "warning",
    ) -> Diagnostic:
        """A diagnostic that points at a part of it; or, with None, at its first line."""
        line, span = (self.line, None) if node is None else self.span_of(node)
        return line.diagnose(code, message, hint, span, severity)

    def rewritten(self, text: str) -> "Statement":
        """A statement with the same number and line, and other text."""
        return Statement(self.number, [Piece(self.line, 0, text)])

    def cards(self, room: int = LONGEST_STATEMENT) -> list[JobCard]:
        """The cards that hold it. Its blanks are left out if it has more characters than `room`."""
        text = self.text.rstrip()
        if len(text) > room:
            text = "".join(self.text[index] for index in self._indexes)
        starts = range(0, len(text) or 1, ROOM)
        fronts = [f"{self.number or '':>5} ", *["     1"] * (len(starts) - 1)]
        return [
            JobCard(front + text[start : start + ROOM], self.line)
            for front, start in zip(fronts, starts, strict=True)
        ]


def with_text_hidden(text: str) -> str:
    """A statement with HIDDEN for each character of a FORMAT's H fields and their counts."""
    if "H" not in text or not text.replace(" ", "").startswith("FORMAT("):
        return text
    end = 0
    while field := _TEXT_FIELD.search(text, end):
        start, end = field.start(), min(field.end() + int(field[1][-9:]), len(text))
        text = text[:start] + HIDDEN * (end - start) + text[end:]
    return text


def statements_on(cards: Iterable[JobCard]) -> list[Statement]:
    """The statements as the compiler reads them from a job's cards, as far as the first END."""
    found: list[tuple[int, list[Piece]]] = []
    for card, line in cards:
        if not card[:END].strip() or card[0] in "C*|":
            continue
        piece = Piece(line or SourceLine("", 0, card), FIRST, card[FIRST:END].ljust(ROOM))
        if card[5:6] not in " 0" and found:
            found[-1][1].append(piece)
        else:
            found.append((int(re.sub(r"\D", "", card[:5]) or 0), [piece]))
            if piece.text.replace(" ", "") == "END":
                break
    return [Statement(number, pieces) for number, pieces in found]
