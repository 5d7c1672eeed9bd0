"""Warnings of the slips that IBM's compiler lets through."""

import math
import re
from collections.abc import Container, Iterator, Mapping

from lark import Token

from assembler.diagnostics import Diagnostic
from cards.text import count
from ibm1620.fortran import syntax
from ibm1620.fortran.functions import BUILT_IN, FUNCTIONS_704, PLOT_USE, PLOTTER_CALLS
from ibm1620.fortran.statements import Statement
from ibm1620.fortran.syntax import Reference
from ibm1620.fortran.unit import Lengths, Unit, is_integer, is_integer_name, with_subscripts
from ibm1620.fortran.unset import unset_variables
from simulator.isa import MEMORY_SIZES

_CARRIAGE_CONTROLS = " +0123456789"
_TYPES = {"I": "an integer", "R": "a real"}


def slips_in(
    unit: Unit, subprograms: Mapping[str, Unit | None], supplied: Container[str], lengths: Lengths
) -> Iterator[Diagnostic]:
    """Every warning for a unit. `supplied` are the 704's functions that ours stand in for."""
    yield from unset_variables(unit, subprograms)
    yield from _arrays_too_large(unit, lengths)
    yield from _lost_letters(unit)
    yield from _shifted_common(unit, subprograms, lengths)
    for statement in unit.executed:
        yield from _constant_subscripts(statement, unit) if unit.arrays else ()
        yield from _lost_fractions(statement) if statement.kind == "assignment" else ()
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
                declared = with_subscripts(name, unit.arrays[name])
                message = f"the subscript {subscript.constant} is outside {declared}"
                yield statement.diagnose(node, "subscript", message, "subscripts count from 1")


def _common_places(unit: Unit, lengths: Lengths) -> dict[str, range]:
    """The digits of COMMON that each of a unit's names takes."""
    places, end = {}, 0
    for name, _ in (one for common in unit.of_kind("common") for one in common.references):
        size = math.prod(unit.arrays.get(name, ())) * lengths.digits_of(name)
        places[str(name)], end = range(end, end + size), end + size
    return places


def _shifted_common(
    unit: Unit, subprograms: Mapping[str, Unit | None], lengths: Lengths
) -> Iterator[Diagnostic]:
    """A name that is elsewhere in the main program's COMMON, and here has another type's digits."""
    if not (main := subprograms.get("")) or any(main.of_kind("equivalence")):
        return
    theirs, ours = _common_places(main, lengths), _common_places(unit, lengths)
    for statement in () if any(unit.of_kind("equivalence")) else unit.of_kind("common"):
        for name, _ in statement.references:
            other = next((one for one in theirs if ours[name].start in theirs[one]), name)
            if name in theirs and is_integer_name(other) != is_integer_name(name):
                message = f"this {name} has the place of the main program's {other}"
                hint = "COMMON goes by order and size, and not by name"
                yield statement.diagnose(name, "common-order", message, hint)
                return


def _lost_fractions(statement: Statement) -> Iterator[Diagnostic]:
    target, value = statement.references[0].name, statement.tree.children[-1]
    found = re.search(r"(?<=[(=])(\d+)/(\d+)(?=\)|$)", statement.code)
    if re.match(r"DO +\d+ *[I-N]", statement.text.lstrip()):
        message = f"this is no loop, but sets a variable {target}"
        yield statement.diagnose(target, "not-a-loop", message, "a DO has a comma: DO 10 I = 1, 3")
    elif is_integer_name(target) and isinstance(value, Token) and float(value) % 1:
        message = f"{target} is an integer, so it will be {int(float(value))}"
        yield statement.diagnose(target, "lost-fraction", message, "its first letter is I to N")
    elif found and 0 < int(found[1]) < int(found[2]):
        message = f"{found[0]} is 0, since both are integers"
        hint = f"write {found[1]}./{found[2]}."
        yield statement.diagnose(range(*found.span()), "lost-fraction", message, hint)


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
    return _wrong_argument(statement, call, unit, called) if called else None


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
        return list(PLOTTER_CALLS[name]) * is_fixed, PLOT_USE if name == "PLOT" else ""
    else:
        return ["R"] if name in BUILT_IN and not name.startswith("ABS") else [], ""
    types = "".join("I" if is_integer_name(one) else "R" for one in names)
    return [types], f"it is {name}({', '.join(names)})".removesuffix("()")


def _wrong_argument(
    statement: Statement, call: Reference, unit: Unit, called: Unit
) -> Diagnostic | None:
    for node, parameter in zip(call.arguments, called.parameters, strict=True):
        wanted, given = called.arrays.get(parameter), syntax.as_reference(node)
        sizes = unit.arrays.get(given.name) if given else None
        is_set = (one.references[0].name == parameter for one in called.of_kind("assignment"))
        if isinstance(node, Token) and any(is_set):
            message = f"{call.name} sets {parameter}, which would change this constant everywhere"
            return statement.diagnose(node, "constant-changed", message, "pass a variable")
        if wanted and not sizes and wanted != (1,):
            message = f"{call.name} takes the array {parameter} here, and this is one number"
            hint = f"has it no DIMENSION in {unit.title}?" if given else ""
            return statement.diagnose(node, "argument-type", message, hint)
        if wanted and sizes and len(wanted) == len(sizes) and wanted[:-1] != sizes[:-1]:
            shape = with_subscripts(parameter, wanted)
            message = f"{call.name} has this as {shape}, so it will find the wrong elements"
            return statement.diagnose(node, "argument-shape", message, "give both the same sizes")
    return None
