"""Parsing operands with the grammar in sps.lark. Every piece keeps its place on the card."""

from functools import cache
from pathlib import Path
from typing import Final, Literal, NamedTuple, get_args

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from assembler.diagnostics import AssemblyError, Diagnostic
from assembler.fields import describe, foreign_character
from assembler.source import Card
from cards.code import BY_TEXT

Shape = Literal[
    "instruction", "masked", "one", "two", "three", "five", "many", "numeric", "alphameric", "word"
]

#: How many operands each shape takes before its remark.
OPERAND_COUNTS: Final[dict[Shape, int]] = dict(
    zip(get_args(Shape), (3, 4, 1, 2, 3, 5, 0, 3, 2, 1), strict=True)
)


class Term(NamedTuple):
    """A number, a symbol or `*`, without its blanks. Its span is within the operand field."""

    text: str
    start: int
    end: int


class Product(NamedTuple):
    sign: int
    terms: list[Term]


class Operand(NamedTuple):
    """An expression, or a piece that is taken as it is written: flags, a literal, text."""

    start: int
    end: int
    products: tuple[Product, ...] = ()
    register: int | None = None

    @property
    def is_blank(self) -> bool:
        return self.start == self.end


BLANK: Final = Operand(0, 0)


def parse(card: Card, shape: Shape) -> list[Operand]:
    """A card's operands, with BLANK for each that is left out."""
    try:
        operands: list[Operand] = _parser().parse(card.operands, shape)  # type: ignore[assignment]
    except UnexpectedInput as error:
        at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        at = len(card.operands) if at_end else error.pos_in_stream or 0
        raise AssemblyError([_explain(card, shape, at)]) from None
    return operands + [BLANK] * (OPERAND_COUNTS[shape] - len(operands))


def remark_hint(card: Card, shape: Shape, at: int) -> str:
    """How to make a remark of what starts at this index of the operand field."""
    if shape == "many":
        return f"{card.operation} has no room for a remark"
    missing = OPERAND_COUNTS[shape] - card.operands.count(",", 0, at)
    return f"if this is a remark, put {',' * max(missing, 1)} before it"


def _explain(card: Card, shape: Shape, at: int) -> Diagnostic:
    """The error for operands that make sense up to this index and no further."""
    text, column = card.operands, card.operands_at + at
    found, before = text[at : at + 1], text[:at].rstrip()[-1:]
    operand = text.count(",", 0, at) + 1
    if found and found not in BY_TEXT:
        return foreign_character(card, column)
    code, hint = "bad-operand", ""
    if shape in ("instruction", "masked") and operand == OPERAND_COUNTS[shape]:
        code, hint = "bad-flags", remark_hint(card, shape, at)
        message = f"the flag operand lists digits from 0 to 11, and cannot hold {describe(found)}"
    elif shape == "numeric" and operand == 2:
        code, message = "bad-constant", f"{describe(found)} cannot stand here in a constant"
        hint = "a constant is a sign, digits and a final @; DSA takes an expression, DAC text"
        if text[at - 1] == " ":
            hint = remark_hint(card, shape, at)
    elif before in ("+", "-", "*") and found in ("", ",", "+", "-", "("):
        message = f"a number, a symbol or * must follow {before}"
    elif found == "(":
        message = "parentheses can hold only an index register"
        hint = "write (1) to (7), (A1) or (B1), at the end of an address"
    else:
        message = f"{describe(found)} cannot stand here in an operand"
        hint = remark_hint(card, shape, at) if text[at - 1] == " " else ""
    return card.line.diagnose("error", column, column + 1, code, message, hint)


def _span(token: Token) -> tuple[int, int]:
    start = token.start_pos or 0
    return start, start + len(token)


class _Sum(NamedTuple):
    start: int
    products: list[Product]


class _Builder(Transformer[Token, list[Operand]]):
    """Makes values of the grammar's rules as they are reduced, so that no tree is built."""

    def product(self, parts: list[Token] | tuple[list[Term], Token, Token]) -> list[Term]:
        terms = [] if isinstance(parts[0], Token) else parts[0]
        terms.append(Term(parts[-1].replace(" ", ""), *_span(parts[-1])))
        return terms

    def sum(self, parts: list[_Sum | Token | list[Term]]) -> _Sum:
        first, terms = parts[0], parts[-1]
        assert isinstance(terms, list)
        if not isinstance(first, _Sum):
            first = _Sum(_span(first)[0] if isinstance(first, Token) else terms[0].start, [])
        first.products.append(Product(-1 if len(parts) > 1 and parts[-2] == "-" else 1, terms))
        return first

    def operand(self, parts: list[_Sum | Token]) -> Operand:
        match parts:
            case [_Sum(start, products)]:
                return Operand(start, products[-1].terms[-1].end, tuple(products))
            case [_Sum(start, products), Token() as index]:
                return Operand(start, _span(index)[1], tuple(products), int(index.strip("(AB )")))
            case [Token() as index]:
                return Operand(*_span(index), (), int(index.strip("(AB )")))
        return BLANK

    def _as_written(self, parts: list[Token]) -> Operand:
        return Operand(*_span(parts[0])) if parts else BLANK

    def _operands(self, parts: list[Operand]) -> list[Operand]:
        return parts

    flags = literal = name = text = _as_written
    instruction = masked = one = two = three = five = many = _operands
    numeric = alphameric = word = _operands


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("sps.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=list(OPERAND_COUNTS), transformer=_Builder())
