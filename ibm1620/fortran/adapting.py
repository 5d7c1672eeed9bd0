"""Fitting a program to II-D as it was published, or as it is typed today. Each change is told."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cache, reduce
from pathlib import Path

from lark import Tree

from assembler.diagnostics import Diagnostic
from ibm1620.files.source_lines import JobCard, SourceLine
from ibm1620.fortran import syntax
from ibm1620.fortran.functions import FUNCTIONS_704
from ibm1620.fortran.layout import Layout
from ibm1620.fortran.statements import Statement
from ibm1620.fortran.syntax import Node
from ibm1620.fortran.unit import Unit

_END = re.compile(r"END((PROGRAM|SUBROUTINE|FUNCTION)\w*|\([\d,]*\))?")
_TAPE = re.compile(r"(?:(READ)INPUTTAPE|WRITEOUTPUTTAPE)\w+,(.+)")
_LARGEST_OF_704 = 32_767


def note(statement: Statement, message: str, node: Node | None = None) -> Diagnostic:
    """The note that says how a statement was adapted."""
    return statement.diagnose(node, "adapted", message, severity="note")


def units_in(layout: Layout, notes: list[Diagnostic]) -> Iterator[Unit]:
    """A file's units, each with an END, and without the statements that II-D has no use for."""
    body: list[Statement] = []
    first = 0
    for index, statement in enumerate(layout.statements):
        is_end = _END.fullmatch(statement.code) is not None
        if is_end:
            body += _end_statements(body, statement)
        elif statement.kind != "unknown":
            body.append(statement)
        elif statement.code.startswith("FREQUENCY"):
            notes.append(note(statement, "FREQUENCY, a hint for the 704's compiler, is left out"))
        elif tape := _TAPE.fullmatch(statement.code):
            device = "READ, from cards" if tape[1] else "PRINT"
            notes.append(note(statement, f"the 1620 has no such tape, so this is run as {device}"))
            body.append(statement.rewritten(f"{tape[1] or 'PRINT'} {tape[2]}"))
        elif body or not re.fullmatch(r"PROGRAM\w*", statement.code):
            body.append(statement)
        if not is_end and statement is layout.statements[-1]:
            notes.append(note(statement, "there is no END, so one is added after this line"))
            end = statement.rewritten("END")
            end.number, is_end = 0, True
            body += _end_statements(body, end)
        if is_end:
            yield Unit(body, [card for at, card in layout.compiler_cards if first <= at <= index])
            body, first = [], index + 1


def _end_statements(body: list[Statement], end: Statement) -> list[Statement]:
    """END, with a RETURN before it if a subprogram can reach it. END alone would end the run."""
    has_return = bool(body and Unit(body, ()).name) and any(s.kind == "return" for s in body)
    last = next((s for s in reversed(body) if s.kind != "format"), end)
    is_reached = last.kind not in ("return", "stop", "go_to", "if") and last.code != "CALLEXIT"
    words = ["END"]
    if has_return and (end.number or is_reached):
        words.insert(0, "RETURN")
    elif end.number:
        words.insert(0, "CONTINUE")
    statements = [end.rewritten(word) for word in words]
    statements[-1].number = 0
    return statements


def functions_to_supply(unit: Unit, defined: Container[str]) -> dict[str, Diagnostic]:
    """The 704's functions that a unit calls and nothing defines, with a note for each."""
    notes: dict[str, Diagnostic] = {}
    for statement, (name, _) in unit.calls():
        is_own = name in defined or name in unit.statement_functions
        if name in FUNCTIONS_704 and not (is_own or name in notes):
            message = f"II-D lacks the 704's {name}, so a function of ours stands in for it"
            notes[str(name)] = note(statement, message, name)
    return notes


def cards_of(unit: Unit, supplied: Container[str]) -> list[JobCard]:
    """A unit's cards, with our functions in the place of those that are supplied."""
    cards = []
    for statement in unit.statements:
        if supplied and any(one.name in supplied for one in statement.references):
            cards += statement.rewritten(_with_our_functions(statement.tree, supplied)).cards()
        else:
            cards += statement.cards()
    return cards


def _with_our_functions(node: Node, supplied: Container[str]) -> str:
    if not isinstance(node, Tree):
        return node
    call = syntax.as_reference(node)
    if not (call and call.arguments and call.name in supplied):
        return "".join(_with_our_functions(child, supplied) for child in node.children)
    _, ours, then = FUNCTIONS_704[call.name]
    arguments = [_with_our_functions(argument, supplied) for argument in call.arguments]
    if then is None:
        return f"{ours}({','.join(arguments)})"
    return f"{then}({reduce(lambda first, second: f'{ours}({first},{second})', arguments)})"


def our_functions(supplied: Sequence[str]) -> list[Unit]:
    """The units that stand in for these functions of the 704, and those that they call."""
    functions = (FUNCTIONS_704[name] for name in supplied)
    names = [name for function in functions for name in (function.ours, function.then) if name]
    for name in names:  # The list grows.
        names += (one.name for _, one in _ours()[name].calls() if one.name in _ours())
    return [_ours()[name] for name in dict.fromkeys(names)]


@cache
def _ours() -> dict[str, Unit]:
    rows = Path(__file__).with_name("functions.f").read_text("ascii").splitlines()
    layout = Layout([SourceLine("", number, row) for number, row in enumerate(rows, 1)])
    return {unit.name: unit for unit in units_in(layout, [])}


def wide_integer(units: Sequence[Unit]) -> Diagnostic | None:
    """A note on the first integer that the 704 could hold, and that has too many digits for us."""
    for statement in (statement for unit in units for statement in unit.executed):
        for token in syntax.tokens(statement.tree):
            if token.type == "INTEGER" and 10_000 <= int(token) <= _LARGEST_OF_704:
                message = "this needs five digits, so integers are given five, as by *FANDK0805"
                return note(statement, message, token)
    return None
