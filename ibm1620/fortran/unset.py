"""Finding the variables that are used before anything can have set them."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from lark import Token

from assembler.diagnostics import Diagnostic
from ibm1620.fortran import syntax
from ibm1620.fortran.functions import BUILT_IN, FUNCTIONS_704, PLOTTER_CALLS
from ibm1620.fortran.statements import Statement
from ibm1620.fortran.unit import Unit, is_integer_name

_MOST_REPORTED = 50  # In a unit.


class Effects(NamedTuple):
    """The names whose values a statement uses, and those that it may set."""

    uses: list[Token]
    sets: set[str]


def unset_variables(unit: Unit, subprograms: Mapping[str, Unit | None]) -> Iterator[Diagnostic]:
    """Warn of each use that no way through the unit comes to with its variable set.

    A way that has already used the variable unset does not count, so `S = S + X` sets nothing.
    """
    if any(unit.of_kind("unknown")):
        return
    effects = [_effects(statement, unit, subprograms) for statement in unit.executed]
    exempt = {*unit.parameters, *unit.shared}
    names = dict.fromkeys(name for one in effects for name in one.uses if name not in exempt)
    bits = {str(name): 1 << number for number, name in enumerate(names)}
    uses = [sum({bits.get(name, 0) for name in one.uses}) for one in effects]
    sets = [sum(bits.get(name, 0) for name in one.sets) for one in effects]
    may_be_unset, may_be_set = _flow(_successors(unit), uses, sets, (1 << len(bits)) - 1)
    ever_set, reported = {name for one in effects for name in one.sets}, set[str]()
    for index, statement in enumerate(unit.executed):
        wrong = uses[index] & may_be_unset[index] & ~may_be_set[index]
        for name in effects[index].uses if wrong else ():
            if wrong & bits.get(name, 0) and name not in reported:
                reported.add(name)
                yield _warning(statement, name, unit, ever_set)
        if len(reported) >= _MOST_REPORTED:
            return


def _warning(statement: Statement, name: Token, unit: Unit, ever_set: set[str]) -> Diagnostic:
    if statement.kind == "return":
        message = f"the function {name} returns before anything has set its value"
        return statement.diagnose(None, "never-set", message, f"write {name} = ... before this")
    zero = f"{name}{'(I)' if name in unit.arrays else ''} = 0{'' if is_integer_name(name) else '.'}"
    message, hint = f"{name} is used before anything has set it", f"set it first, as in {zero}"
    if name not in ever_set:
        close = get_close_matches(name, ever_set | {*unit.parameters}, 1, 0.65)
        message = f"{name} is never set in {unit.title}"
        hint = f"did you mean {close[0]}?" if close else hint
    own = [one.name for one in statement.references]
    return statement.diagnose(
        name if any(name is one for one in own) else None, "never-set", message, hint
    )


def _flow(
    successors: list[list[int]], uses: list[int], sets: list[int], every: int
) -> tuple[list[int], list[int]]:
    """The variables that may be unset at each statement, and those that may be set, as bits."""
    unset, is_set = [every] + [0] * (len(uses) - 1), [0] * len(uses)
    has_changed = True
    while has_changed:
        has_changed = False
        for index, following in enumerate(successors):
            unused = unset[index] & ~uses[index]
            still_unset, now_set = unused & ~sets[index], is_set[index] | (unused & sets[index])
            for after in following:
                if still_unset & ~unset[after] or now_set & ~is_set[after]:
                    unset[after] |= still_unset
                    is_set[after] |= now_set
                    has_changed |= after <= index
    return unset, is_set


def _successors(unit: Unit) -> list[list[int]]:
    """For each executed statement, the indexes of those that may come next."""
    statements = unit.executed
    numbered = {statement.number: index for index, statement in enumerate(statements)}
    successors: list[list[int]] = []
    for index, statement in enumerate(statements):
        if statement.kind in ("go_to", "if"):
            successors.append([numbered[int(n)] for n in statement.labels if int(n) in numbered])
        elif statement.kind == "return":
            successors.append([0])  # A subprogram's variables keep their values for its next call.
        elif statement.kind in ("stop", "end") or statement.code == "CALLEXIT":
            successors.append([])
        else:
            successors.append([index + 1][: len(statements) - index - 1])
    for index, statement in enumerate(statements):
        if statement.kind == "do" and (last := numbered.get(int(statement.labels[0]))) is not None:
            successors[last] += [index + 1][: len(statements) - index - 1]
    return successors


def _effects(statement: Statement, unit: Unit, subprograms: Mapping[str, Unit | None]) -> Effects:
    if statement.kind == "return" and unit.is_function:
        return Effects([Token("NAME", unit.name)], set())
    targets, calls = _targets(statement), [call for _, call in unit.calls([statement])]
    uses: list[Token] = []
    for name, arguments in calls:
        for position, argument in enumerate(arguments):
            one = syntax.as_reference(argument)
            if one and _may_set(name, position, len(arguments), unit, subprograms):
                targets.append(one.name)
        if function := unit.statement_functions.get(name):
            own = {
                str(one) for node in function.references[0].arguments for one in syntax.tokens(node)
            }
            called = {call.name for _, call in unit.calls([function])}
            uses += (r.name for r in function.references[1:] if r.name not in own | called)
    not_uses = {id(name) for name in (*targets, *(call.name for call in calls))}
    uses += (one.name for one in statement.references if id(one.name) not in not_uses)
    sets = set(map(str, targets))
    if statement.kind in ("input", "output", "fetch", "record"):  # As in N, (X(I), I = 1, N).
        uses = [name for name in uses if name not in sets]
    return Effects(uses, sets)


def _targets(statement: Statement) -> list[Token]:
    """The names that a statement itself stores into."""
    if statement.kind == "assignment":
        return [statement.references[0].name]
    items = [loop.children[0] for loop in syntax.subtrees(statement.tree, "loop")]
    if statement.kind in ("input", "fetch"):
        items += statement.tree.children[2:]
        items += (i for one in syntax.subtrees(statement.tree, "implied_do") for i in one.children)
    return [one.name for one in map(syntax.as_reference, items) if one]


def _may_set(
    name: str, position: int, given: int, unit: Unit, subprograms: Mapping[str, Unit | None]
) -> bool:
    """Whether a call with so many arguments may store into the one at a position."""
    if name in unit.statement_functions:
        return False
    if not (called := subprograms.get(name)):
        is_known = name in BUILT_IN or name in PLOTTER_CALLS or name in FUNCTIONS_704
        return name in subprograms or not is_known
    return given != len(called.parameters) or called.parameters[position] in _changed_by(called)


@lru_cache(maxsize=1000)
def _changed_by(unit: Unit) -> set[str]:
    """The names that a unit stores into, passes on, or may do either with."""
    if any(unit.of_kind("unknown")):
        return set(unit.parameters)
    return {name for one in unit.executed for name in _effects(one, unit, {}).sets}
