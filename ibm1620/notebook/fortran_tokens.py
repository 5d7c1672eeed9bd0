"""Dividing FORTRAN into Pygments tokens. The reader and the grammar say what each part is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text
from pygments.token import _TokenType as Kind

from assembler.parse.pasted import plain
from ibm1620.files.source_lines import JobError, SourceLine
from ibm1620.fortran import syntax
from ibm1620.fortran.functions import BUILT_IN
from ibm1620.fortran.layout import Layout
from ibm1620.fortran.statements import Statement

_ROW = re.compile(r"([^\r\n]*)(\r\n?|\n|\Z)")
_KINDS = {"NAME": Name, "LABEL": Name.Label, "INTEGER": Number.Integer, "REAL": Number.Float}
_KINDS |= {"TEXT": String, "SPACE": Keyword.Type, "NUMBER_FIELD": Keyword.Type, "REPEAT": Number}


def tokens(text: str) -> Iterator[tuple[Kind, str]]:
    """Yield the kind and the text of each token. Joined, they are the whole text."""
    rows = _ROW.findall(text)
    kinds = [[Text] * len(row) for row, _ in rows]  # The reader may refuse all of it.
    with suppress(JobError):
        layout = Layout([SourceLine("", number, row) for number, (row, _) in enumerate(rows, 1)])
        kinds = [[Comment] * len(row) for row, _ in rows]  # Until a statement claims them.
        for line in layout.data:
            kinds[line.number - 1] = [Text] * len(line.text)
        for statement in layout.statements:
            for number, index, kind in _kinds_in(statement):
                row = rows[number - 1][0]
                if len(plain(row)) == len(row) and index < len(row):
                    kinds[number - 1][index] = kind
    for (row, line_end), row_kinds in zip(rows, kinds, strict=True):
        for kind, pairs in groupby(zip(row_kinds, row, strict=True), lambda pair: pair[0]):
            yield kind, "".join(character for _, character in pairs)
        if line_end:
            yield Text, line_end


def _kinds_in(statement: Statement) -> Iterator[tuple[int, int, Kind]]:
    """Yield a line's number, an index in it, and the kind of that character. The last one holds."""
    for line, start, text in statement.pieces:
        for index in range(start + len(text)):
            is_label = index < start and not line.text[index : index + 1].isspace()
            yield line.number, index, Name.Label if is_label else Text
    for token in syntax.tokens(statement.tree):
        start = token.start_pos or 0
        for offset, character in enumerate(token):
            line, index = statement.place_of(start + offset)
            kind = Keyword if token[0].isalpha() else Operator
            kind = Name.Builtin if token in BUILT_IN else _KINDS.get(token.type, kind)
            yield line.number, index, Punctuation if character in "()," else kind
