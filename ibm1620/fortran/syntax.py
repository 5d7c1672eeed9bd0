"""Parsing a statement with the grammar in fortran.lark, and finding things in its tree."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Final, NamedTuple, TypeAlias

from lark import Lark, Token, Tree, UnexpectedInput

from assembler.parse.grammars import parser_for

Node: TypeAlias = Tree[Token] | Token
#: This stands for each character of an H field, which the grammar does not look into.
HIDDEN: Final = "\x01"
#: The most characters that the compiler takes in a statement, without its blanks.
LONGEST_STATEMENT: Final = 330

_PARENTHESES = re.compile(r"\([^()]*\)")
_ASSIGNMENT = re.compile(r"[A-Z][A-Z0-9]*_?=[^,]*")
_SUBSCRIPT = re.compile(r"(?:(?:(\d+)\*)?([I-N][A-Z0-9]*)(?=[-+]|$)|(?=\d))([-+]?\d+)?")


class Reference(NamedTuple):
    """A name in a statement, with any subscripts or arguments."""

    name: Token
    arguments: list[Node]


class Subscript(NamedTuple):
    """`factor * variable + constant`, where there may be no variable."""

    factor: int
    variable: str
    constant: int


@cache
def _parser() -> Lark:
    grammar, rules = Path(__file__).with_name("fortran.lark"), ["assignment", "statement"]
    return parser_for(grammar, start=rules, keep_all_tokens=True, maybe_placeholders=False)


def is_assignment(code: str) -> bool:
    """Whether a statement is a name, an = and an expression, and so begins with no keyword."""
    changes = "=" in code
    while changes:
        code, changes = _PARENTHESES.sub("_", code), _PARENTHESES.search(code) is not None
    return _ASSIGNMENT.fullmatch(code) is not None


@lru_cache(maxsize=50_000)  # An editor asks again after each key, and few statements have changed.
def parse(code: str) -> Tree[Token] | int:
    """The tree of a statement without its blanks; or the index at which it goes wrong."""
    if len(code) > LONGEST_STATEMENT:
        return LONGEST_STATEMENT
    try:
        return _parser().parse(code, "assignment" if is_assignment(code) else "statement")
    except UnexpectedInput as error:
        is_at_end = getattr(error, "token", None) == ""
        return len(code) if is_at_end else error.pos_in_stream or 0


def subtrees(node: Node, kind: str) -> Iterator[Tree[Token]]:
    """The parts of a tree that one rule of the grammar made, from left to right."""
    if isinstance(node, Tree):
        if node.data == kind:
            yield node
        for child in node.children:
            if isinstance(child, Tree):
                yield from subtrees(child, kind)


def tokens(node: Node) -> Iterator[Token]:
    """Every token of a tree, from left to right."""
    if isinstance(node, Tree):
        for child in node.children:
            yield from tokens(child)
    else:
        yield node


def as_reference(node: Node) -> Reference | None:
    """The name that a node is, with what is in its parentheses; or None for anything else."""
    if isinstance(node, Tree) and node.data in ("reference", "array"):
        return Reference(next(tokens(node)), node.children[2::2])
    return None


def references(node: Node) -> list[Reference]:
    """Every use of a name in a tree, from left to right."""
    return [*filter(None, map(as_reference, subtrees(node, "reference")))]


def as_subscript(node: Node) -> Subscript | None:
    """A subscript's parts; or None if it has no form that FORTRAN II allows."""
    if found := _SUBSCRIPT.fullmatch("".join(tokens(node))):
        return Subscript(int(found[1] or 1), found[2] or "", int(found[3] or 0))
    return None
