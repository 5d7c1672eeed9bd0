"""Parsing operands with the grammar in sps.lark. Every piece keeps its place on the card."""

import re
import string
from dataclasses import replace
from enum import Enum
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Final, NamedTuple, cast

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from assembler.diagnostics import AssemblyError, Diagnostic
from assembler.parse.card_checks import describe, foreign_character
from assembler.parse.grammars import parser_for
from assembler.parse.macro_table import MACROS
from assembler.parse.source import Card
from cards.code import BY_TEXT
from simulator.isa import OPERATIONS, Use


class Shape(Enum):
    """The operands that an operation takes: a rule of the grammar, and how many there are."""

    INSTRUCTION = "instruction", 3
    MASKED = "masked", 4
    ONE = "expressions", 1
    TWO = "expressions", 2
    THREE = "expressions", 3
    FIVE = "expressions", 5
    MANY = "expressions", 0  # Any number, and so no remark.
    NUMERIC = "numeric", 3
    ALPHAMERIC = "alphameric", 2
    FLOATING = "floating", 2
    WORD = "word", 1

    def __init__(self, rule: str, count: int) -> None:
        self.rule = rule
        self.count = count


_SHAPES = {
    operation: shape
    for operations, shape in (
        ("DGM DORG DEND TCD GET PUT SEEK", Shape.ONE),
        ("DS DSS DAS DNB DOT DTN DPTN DCN DTA DPTA DCA DPRN DPRA", Shape.TWO),
        ("DSB DD DDW", Shape.THREE),
        ("DDA", Shape.FIVE),
        ("DSA DVLC", Shape.MANY),
        (" ".join(MACROS), Shape.MANY),
        ("DC DSC", Shape.NUMERIC),
        ("DAC DSAC", Shape.ALPHAMERIC),
        ("DFC", Shape.FLOATING),
        ("HEAD CALL TRA SEND", Shape.WORD),  # TRA and SEND ignore what follows them.
    )
    for operation in operations.split()
} | {op.mnemonic: Shape.MASKED for op in OPERATIONS.values() if op.q is Use.MASKED}

# Free form has no last column. This limit keeps reports small, as each error quotes its line.
LONGEST_OPERANDS: Final = 1000

_ONE_DIGIT = str.maketrans(dict.fromkeys(string.digits, "0"))
_ONE_DIGIT_AND_LETTER = _ONE_DIGIT | str.maketrans(dict.fromkeys(string.ascii_uppercase, "A"))
_PIECE = re.compile(r"0*A[A0]*|0+|.", re.DOTALL)  # Of an outline: a word, a number or a sign.


class Term(NamedTuple):
    """Where a number, a symbol or `*` is. All indexes here count from the start of the operands."""

    start: int
    end: int


class Product(NamedTuple):
    """Terms that are multiplied together, and the sign, 1 or -1, that comes before them."""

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
        """Whether the operand was left out."""
        return self.start == self.end


BLANK: Final = Operand(0, 0)


def shape_of(operation: str) -> Shape:
    """Return which operands an operation takes. An unknown one counts as an instruction."""
    return _SHAPES.get(operation, Shape.INSTRUCTION)


def parse(card: Card, shape: Shape) -> tuple[Operand, ...]:
    """Return a card's operands, with BLANK for each that is left out, or raise AssemblyError."""
    outline = _outline(card.operands, shape)
    if len(outline) > LONGEST_OPERANDS:
        message = f"the operands are more than {LONGEST_OPERANDS} characters long"
        raise AssemblyError([card.diagnose("error", "bad-operand", message)])
    try:
        return _parse(outline, shape)
    except UnexpectedInput as error:
        at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        at = len(outline) if at_end else error.pos_in_stream or 0
        raise AssemblyError([_explain(card, shape, at)]) from None


def _outline(text: str, shape: Shape) -> str:
    """Reduce operands to their pattern: no remark, each letter an A and each digit a 0.

    A parse holds only positions, so `SUM+12,ONE` and `TOP+36,TWO,,AGAIN` can share one. In a large
    program, three cards in four then need no parsing.
    """
    if shape not in (Shape.MANY, Shape.ALPHAMERIC):
        text = ",".join(text.split(",", shape.count)[: shape.count]).rstrip(", ")
    if "(" in text:
        return text
    return text.translate(_ONE_DIGIT if shape is Shape.NUMERIC else _ONE_DIGIT_AND_LETTER)


@lru_cache(maxsize=4096)
def _parse(outline: str, shape: Shape) -> tuple[Operand, ...]:
    """Parse an outline. Each word is first cut to one character, so that more parses are shared."""
    if "(" in outline:
        return _by_grammar(outline, shape)
    pieces = _PIECE.findall(outline)
    try:
        operands = _by_grammar("".join(["A" if "A" in p else p[0] for p in pieces]), shape)
    except UnexpectedInput:
        return _by_grammar(outline, shape)  # Fail again, this time with the true column.
    at = [0, *accumulate(map(len, pieces))]
    return tuple([operand if operand is BLANK else _stretch(operand, at) for operand in operands])


def _stretch(operand: Operand, at: list[int]) -> Operand:
    """Return the operand with each index i of its spans moved to `at[i]`."""
    products = [
        Product(sign, [Term(at[start], at[end]) for start, end in terms])
        for sign, terms in operand.products
    ]
    return Operand(at[operand.start], at[operand.end], tuple(products))


@lru_cache(maxsize=4096)
def _by_grammar(text: str, shape: Shape) -> tuple[Operand, ...]:
    operands = cast(list[Operand], _parser().parse(text, shape.rule))
    return (*operands, *[BLANK] * (shape.count - len(operands)))


def remark_hint(card: Card, shape: Shape, at: int) -> str:
    """Return a hint on how to turn the operands from this index onward into a remark."""
    if shape is Shape.MANY:
        return f"{card.operation} has no room for a remark"
    missing = shape.count - card.operands.count(",", 0, at)
    return f"if this is a remark, put {',' * max(missing, 1)} before it"


def _explain(card: Card, shape: Shape, at: int) -> Diagnostic:
    """Return the error for operands that are valid up to this index and no further."""
    text, column = card.operands, card.operands_at + at
    found, before = text[at : at + 1].strip(" "), text[:at].rstrip()[-1:]
    operand = text.count(",", 0, at) + 1
    if found and found not in BY_TEXT:
        error = foreign_character(card, column)
        if re.match("#[0-9-]", text[at:]):
            return replace(error, hint="leave it out: the M of AM, CM or TFM makes Q the data")
        return replace(error, hint=remark_hint(card, shape, at)) if found in ";#" else error
    code, hint = "bad-operand", ""
    if shape in (Shape.INSTRUCTION, Shape.MASKED) and operand == shape.count:
        code, hint = "bad-flags", remark_hint(card, shape, at)
        message = f"the flag operand lists digits from 0 to 11, and cannot hold {describe(found)}"
    elif shape is Shape.NUMERIC and operand == 2:
        code, message = "bad-constant", f"{describe(found)} cannot stand here in a constant"
        hint = "a constant is a sign, digits and a final @; DSA takes an expression, DAC text"
        if " " in text[:at].partition(",")[2].lstrip():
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
    """Builds Operands while Lark parses, with no tree. Each method is a rule of the grammar."""

    def product(self, parts: list[Token] | tuple[list[Term], Token, Token]) -> list[Term]:
        """Add a term to a product."""
        terms = [] if isinstance(parts[0], Token) else parts[0]
        terms.append(Term(*_span(parts[-1])))
        return terms

    def sum(self, parts: list[_Sum | Token | list[Term]]) -> _Sum:
        """Add a signed product to a sum."""
        first, terms = parts[0], parts[-1]
        assert isinstance(terms, list)
        if not isinstance(first, _Sum):
            first = _Sum(_span(first)[0] if isinstance(first, Token) else terms[0].start, [])
        first.products.append(Product(-1 if len(parts) > 1 and parts[-2] == "-" else 1, terms))
        return first

    def operand(self, parts: list[_Sum | Token]) -> Operand:
        """Make an Operand of a sum, an index register, both or neither."""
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
    instruction = masked = expressions = numeric = alphameric = floating = word = _operands


@cache
def _parser() -> Lark:
    rules = sorted({shape.rule for shape in Shape})
    return parser_for(Path(__file__).with_name("sps.lark"), start=rules, transformer=_Builder())
