"""Warnings of the slips that IBM's compiler lets through."""

import math
from collections.abc import Container, Iterator, Mapping

from assembler.diagnostics import Diagnostic
from cards.text import count
from ibm1620.fortran import syntax
from ibm1620.fortran.functions import BUILT_IN, FUNCTIONS_704, PLOTTER_CALLS
from ibm1620.fortran.statements import Statement
from ibm1620.fortran.syntax import Reference
from ibm1620.fortran.unit import Lengths, Unit, is_integer, is_integer_name
from ibm1620.fortran.unset import unset_variables
from simulator.isa import MEMORY_SIZES

_CARRIAGE_CONTROLS = " +0123456789"
_TYPES = {"I": "an integer", "R": "a real"}
_PLOT_CALLS = "PLOT(201, X0, X1, WIDTH, DX, Y0, Y1, HEIGHT, DY) starts, and PLOT(90, X, Y) draws"


def slips_in(
    unit: Unit, subprograms: Mapping[str, Unit | None], supplied: Container[str], lengths: Lengths
) -> Iterator[Diagnostic]:
    """Every warning for a unit. `supplied` are the 704's functions that ours stand in for."""
    yield from unset_variables(unit, subprograms)
    yield from _arrays_too_large(unit, lengths)
    yield from _lost_letters(unit)
    for statement in unit.executed if unit.arrays else ():
        yield from _constant_subscripts(statement, unit)
    for statement, call in unit.calls():
        if slip := _wrong_call(statement, call, unit, subprograms, supplied):
            yield slip


def _arrays_too_large(unit: Unit, lengths: Lengths) -> Iterator[Diagnostic]:
    total = 0
    for statement, (name, _) in unit.declared_arrays():
        if name not in unit.parameters:
            total += (digits := math.prod(unit.arrays[name]) * lengths.digits_of(name))
            if total > MEMORY_SIZES[-1]:
                what = f"{name} takes" if digits == total else f"with {name}, the arrays take"
                message = f"{what} {total:,} digits, and no 1620 has over {MEMORY_SIZES[-1]:,}"
                hint = f"each element takes {lengths.digits_of(name)}"
                yield statement.diagnose(name, "array-too-large", message, hint)
                return


def _constant_subscripts(statement: Statement, unit: Unit) -> Iterator[Diagnostic]:
    for name, arguments in statement.references:
        for node, size in zip(arguments, unit.checked_sizes(name), strict=False):
            subscript = syntax.as_subscript(node)
            if subscript and not (subscript.variable or 1 <= subscript.constant <= size):
                sizes = ",".join(map(str, unit.arrays[name]))
                message = f"the subscript {subscript.constant} is outside {name}({sizes})"
                yield statement.diagnose(node, "subscript", message, "subscripts count from 1")


def _lost_letters(unit: Unit) -> Iterator[Diagnostic]:
    printing = (one for one in unit.of_kind("output") if one.code.startswith("PRINT"))
    printed = {int(statement.labels[0]) for statement in printing}
    for statement in (one for one in unit.of_kind("format") if one.number in printed):
        starts_line = True
        for token in list(syntax.tokens(statement.tree))[1:]:
            start = token.start_pos or 0
            if starts_line and token.type == "TEXT":
                letter = statement.text_from(start).partition("H")[2][:1]
                if letter not in _CARRIAGE_CONTROLS:
                    message = (
                        f"PRINT will lose this {letter}: a line's first character moves the paper"
                    )
                    yield statement.diagnose(
                        token, "first-letter", message, "put 1X, before it, or use TYPE"
                    )
                    break
            starts_line = token.type == "NEW_LINE" or (starts_line and token[-1] in ",(")


def _wrong_call(
    statement: Statement,
    call: Reference,
    unit: Unit,
    subprograms: Mapping[str, Unit | None],
    supplied: Container[str],
) -> Diagnostic | None:
    name, arguments = call
    given = "".join("I" if is_integer(node, supplied) else "R" for node in arguments)
    ways, hint = _ways_to_call(name, len(given), unit, subprograms, supplied)
    if not ways:
        return None
    wanted = next((way for way in ways if len(way) == len(given)), None)
    if wanted is None:
        counts = [*(str(len(way)) for way in ways[:-1]), count(len(ways[-1]), "argument")]
        message = f"{name} takes {' or '.join(counts)}, and is given {len(given)}"
        return statement.diagnose(name, "argument-count", message, hint)
    for number, (node, has, wants) in enumerate(zip(arguments, given, wanted, strict=True), 1):
        if has != wants:
            message = f"argument {number} of {name} must be {_TYPES[wants]}, not {_TYPES[has]}"
            hint = "names that start with I to N are integers, and a real number has a point"
            return statement.diagnose(node, "argument-type", message, hint)
    called = subprograms.get(name) if name not in unit.statement_functions else None
    return _wrong_array(statement, call, unit, called) if called else None


def _ways_to_call(
    name: str,
    given: int,
    unit: Unit,
    subprograms: Mapping[str, Unit | None],
    supplied: Container[str],
) -> tuple[list[str], str]:
    """The types of each list of arguments that a subprogram takes, if known; and how to call it."""
    if function := unit.statement_functions.get(name):
        names = ["".join(syntax.tokens(node)) for node in function.references[0].arguments]
    elif (called := subprograms.get(name)) and called.statements[0].kind != "unknown":
        names = called.parameters
    elif name in subprograms:
        return [], ""
    elif name in supplied:
        takes, _, then = FUNCTIONS_704[name]
        return [takes if then is None else takes[0] * max(given, 2)], ""
    elif name in PLOTTER_CALLS:
        is_fixed = name != "CHAR" or given <= len(PLOTTER_CALLS[name][0])
        return list(PLOTTER_CALLS[name]) * is_fixed, _PLOT_CALLS if name == "PLOT" else ""
    else:
        return ["R"] if name in BUILT_IN and not name.startswith("ABS") else [], ""
    types = "".join("I" if is_integer_name(one) else "R" for one in names)
    return [types], f"it is {name}({', '.join(names)})".removesuffix("()")


def _wrong_array(
    statement: Statement, call: Reference, unit: Unit, called: Unit
) -> Diagnostic | None:
    for node, parameter in zip(call.arguments, called.parameters, strict=True):
        wanted, given = called.arrays.get(parameter), syntax.as_reference(node)
        sizes = unit.arrays.get(given.name) if given else None
        if wanted and not sizes and wanted != (1,):
            message = f"{call.name} takes the array {parameter} here, and this is one number"
            hint = f"has it no DIMENSION in {unit.title}?" if given else ""
            return statement.diagnose(node, "argument-type", message, hint)
        if wanted and sizes and len(wanted) == len(sizes) and wanted[:-1] != sizes[:-1]:
            shape = f"{parameter}({','.join(map(str, wanted))})"
            message = f"{call.name} has this as {shape}, so it will find the wrong elements"
            return statement.diagnose(node, "argument-shape", message, "give both the same sizes")
    return None
