"""Foreseeing the errors that IBM's compiler will report, each with its place in the line.

An editor shows these at once. A run shows one only if the compiler does refuse its statement.
"""

import re
from collections.abc import Container, Iterator

from lark import Token, Tree

from assembler.diagnostics import Diagnostic
from ibm1620.fortran import syntax
from ibm1620.fortran.messages import FORTRAN_ERRORS, FORTRAN_WORDS
from ibm1620.fortran.statements import Statement
from ibm1620.fortran.syntax import Node
from ibm1620.fortran.unit import Lengths, Unit, is_integer, with_subscripts

# The compiler's error for a statement that begins with each keyword, and then goes wrong.
_BY_KEYWORD = {
    "DO": 25,
    "IF|GOTO": 15,
    "CALL": 29,
    "FORMAT": 35,
    "DIMENSION": 19,
    "COMMON": 32,
    "SUBROUTINE|FUNCTION": 31,
    r"(READ|ACCEPT|PRINT|TYPE|PUNCH)(TAPE)?\d": 28,
    "READ|ACCEPT|PRINT|TYPE|PUNCH": 26,
}
_NAME = re.compile(r"[A-Z][A-Z0-9]{6,}")


def refusals_in(
    unit: Unit, supplied: Container[str], lengths: Lengths
) -> Iterator[tuple[Statement, Diagnostic]]:
    """Each statement that will be refused, and the first reason for it."""
    numbered = {statement.number: statement for statement in reversed(unit.statements)}
    undeclared: dict[str, Diagnostic] = {}  # One DIMENSION would mend every use of an array.
    for statement in unit.statements:
        errors = (
            *_syntax_errors(statement),
            *_number_errors(statement, numbered),
            *_array_errors(statement, unit),
            *_operand_errors(statement, supplied, lengths),
        )
        for error in errors[:1]:
            is_shared = "has no DIMENSION" in error.message
            yield statement, undeclared.setdefault(error.message, error) if is_shared else error
    if unit.name and not any(unit.of_kind("return", "unknown")):
        yield unit.statements[-1], _error(unit.statements[-1], None, 58)


def _error(statement: Statement, node: Node | range | None, number: int, *words: str) -> Diagnostic:
    """The compiler's error of this number; with its usual cause and hint, unless given others."""
    cause, hint = words or FORTRAN_ERRORS[number]
    return statement.diagnose(node, f"fortran-{number}", cause, hint, "error")


def _syntax_errors(statement: Statement) -> Iterator[Diagnostic]:
    code, at = statement.code, syntax.parse(statement.code)
    if not isinstance(at, int):
        return
    is_assignment = syntax.is_assignment(code)
    numbers = (number for start, number in _BY_KEYWORD.items() if re.match(start, code))
    number = 38 if is_assignment else next(numbers, 1)
    if number != 35 and code.count("(") != code.count(")"):
        number = 39
    elif number != 1 and (name := _NAME.search(code, max(at - 6, 0))) and name.start() == at - 6:
        yield _error(statement, range(*name.span()), 8)
    elif number == 15 and code.startswith("IF") and code.count(",", code.rfind(")")) == 2:
        number = 38
    yield _error(statement, None if number == 1 else range(at, at + 1), number)


def _number_errors(statement: Statement, numbered: dict[int, Statement]) -> Iterator[Diagnostic]:
    if statement.number and numbered[statement.number] is not statement:
        first = f"the first is on line {numbered[statement.number].line.number}"
        yield _error(statement, None, 6, FORTRAN_ERRORS[6][0], first)
    if statement.kind == "format" and not statement.number:
        yield _error(statement, None, 1, "this FORMAT has no number", "write one before it")
    wants_format = statement.kind in ("input", "output")
    for label in statement.labels:
        if not (target := numbered.get(int(label))):
            yield _error(statement, label, 59, FORTRAN_ERRORS[59][0].format(number=int(label)), "")
        elif target.kind != "unknown" and wants_format != (target.kind == "format"):
            yield _error(statement, label, 27 if wants_format else 7)


def _array_errors(statement: Statement, unit: Unit) -> Iterator[Diagnostic]:
    if statement.kind in ("equivalence", "subroutine", "function"):
        return
    for position, (name, arguments) in enumerate(statement.references):
        is_target = position == 0 and statement.kind == "assignment"
        is_stored = is_target or statement.kind in ("input", "output")
        if arguments and name not in unit.arrays and name not in unit.statement_functions:
            if is_stored or name in unit.parameters:
                message = f"{name} has no DIMENSION in {unit.title}"
                hint = f"each unit needs its own, such as DIMENSION {name}(50)"
                yield _error(statement, name, 37 if is_stored else 3, message, hint)
        elif arguments and name in unit.arrays:
            if len(arguments) != len(unit.arrays[name]):
                declared = with_subscripts(name, unit.arrays[name])
                message = f"{declared} takes one subscript for each of its sizes"
                yield _error(statement, name, 5, message, "")
            yield from (_error(statement, a, 5) for a in arguments if not syntax.as_subscript(a))


def _operand_errors(
    statement: Statement, supplied: Container[str], lengths: Lengths
) -> Iterator[Diagnostic]:
    for loop in syntax.subtrees(statement.tree, "loop"):
        for node in loop.children[::2]:
            if isinstance(node, Token) and int(node) == 0 and statement.kind == "do":
                what = "start at" if node is loop.children[2] else "end at, or step by,"
                hint = "count from 1, and subtract 1 inside the loop"
                yield _error(statement, node, 25, f"a DO cannot {what} 0", hint)
            elif not is_integer(node):
                hint = "only names that start with I to N are integers"
                yield _error(statement, node, 25, "a DO counts in integers, and this is real", hint)
    for expression in syntax.subtrees(statement.tree, "expression"):
        operands = [node for node in expression.children if _is_operand(node)]
        for node in operands[1:]:
            if is_integer(node, supplied) != is_integer(operands[0], supplied):
                integer = node if is_integer(node, supplied) else operands[0]
                words = FORTRAN_WORDS["MIXED MODE"]
                yield statement.diagnose(integer, "mixed-mode", *words, "error")
    if statement.kind in ("assignment", "do", "if", "call"):
        for token in syntax.tokens(statement.tree):
            if token.type == "INTEGER" and len(token.lstrip("0")) > lengths.integer:
                yield _error(statement, token, 17)


def _is_operand(node: Node) -> bool:
    return isinstance(node, Tree) or node.type in ("INTEGER", "REAL")
