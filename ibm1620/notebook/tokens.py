"""Dividing SPS into Pygments tokens. The assembler's own reader says where each field is."""

import re
from collections.abc import Iterator
from itertools import groupby

from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text
from pygments.token import _TokenType as Kind

from assembler.parse.operations import INSTRUCTIONS, OPERATIONS
from assembler.parse.pasted import plain
from assembler.parse.source import Card, Line, read, split
from assembler.parse.syntax import Shape, shape_of

_ROW = re.compile(r"([^\r\n]*)(\r\n?|\n|\Z)")
_TAB_WIDTH = 8
_OPERAND_PIECE = re.compile(
    r"(?P<number>[0-9]+(?![A-Z0-9./=@$]))|(?P<symbol>[A-Z0-9./=@$]+)"
    r"|(?P<sign>[-+*])|(?P<punctuation>[,()])|(?P<other>.)"
)
_KINDS = {"number": Number, "symbol": Name, "sign": Operator, "punctuation": Punctuation}


def tokens(text: str) -> Iterator[tuple[Kind, str]]:
    """Yield the kind and the text of each token. Joined, they are the whole text."""
    lines = {line.number: line for line in read(text, "").lines}
    for number, (row, line_end) in enumerate(_ROW.findall(text), 1):
        if number in lines:
            yield from _row_tokens(row, _column_kinds(lines[number]))
        elif row:  # The assembler skips it, as it does Monitor's job cards.
            yield Comment.Preproc, row
        if line_end:
            yield Text.Whitespace, line_end


def _row_tokens(row: str, column_kinds: list[Kind]) -> Iterator[tuple[Kind, str]]:
    """Divide a row as it was typed, where a tab is several columns and some characters are none."""
    characters, column = [], 0
    for character in row:
        kind = column_kinds[column] if column < len(column_kinds) else Comment
        if character.isspace() and kind not in (Comment, String):
            kind = Text.Whitespace
        characters.append((kind, character))
        column += _TAB_WIDTH - column % _TAB_WIDTH if character == "\t" else len(plain(character))
    for kind, run in groupby(characters, key=lambda pair: pair[0]):
        yield kind, "".join(character for _, character in run)


def _column_kinds(line: Line) -> list[Kind]:
    """Return the kind of token in each column. What is in no field of a statement is a comment."""
    card = split(line)
    if card is None:
        return [Comment] * len(line.text)
    kinds = [Text.Whitespace if character == " " else Comment for character in line.text]
    for start, field in (
        (card.label_at, [Name.Label] * len(card.label)),
        (card.operation_at, [_operation_kind(card.operation)] * len(card.operation)),
        (card.operands_at, _operand_kinds(card)),
    ):
        kinds[start : start + len(field)] = field
    return kinds


def _operation_kind(operation: str) -> Kind:
    if operation in INSTRUCTIONS:
        return Keyword
    return Keyword.Declaration if operation in OPERATIONS else Text


def _operand_kinds(card: Card) -> list[Kind]:
    """Return a kind for each column of the operands, and of the remark that follows them."""
    shape, text = shape_of(card.operation), card.operands
    if shape is Shape.ALPHAMERIC:
        return _alphameric_kinds(text)
    kinds: list[Kind] = []
    for position, operand in enumerate(text.split(",", shape.count or -1)):
        if position:
            kinds.append(Punctuation)
        if shape.count and position == shape.count:
            kinds += [Comment] * len(operand)
        elif (shape, position) in ((Shape.NUMERIC, 1), (Shape.FLOATING, 0)):
            kinds += [Number] * len(operand)
        else:
            kinds += _expression_kinds(operand)
    return kinds


def _alphameric_kinds(operands: str) -> list[Kind]:
    """Return the kinds for a DAC. Its text may hold commas, so only its length tells its end."""
    length, comma, rest = operands.partition(",")
    size = int(length) if re.fullmatch(" *[0-9]{1,5} *", length) else len(rest)
    text, after = rest[:size], rest[size:]
    address = ",".join(after.split(",")[:2])
    return [
        *_expression_kinds(length + comma),
        *[String] * len(text),
        *_expression_kinds(address),
        *[Comment] * (len(after) - len(address)),
    ]


def _expression_kinds(text: str) -> list[Kind]:
    pieces = _OPERAND_PIECE.finditer(text)
    return [_KINDS.get(piece.lastgroup or "", Text) for piece in pieces for _ in piece[0]]
