"""A program unit: its statements, and what they declare."""

import math
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Final, NamedTuple

from ibm1620.files.source_lines import JobCard
from ibm1620.fortran import syntax
from ibm1620.fortran.functions import BUILT_IN
from ibm1620.fortran.statements import Statement
from ibm1620.fortran.syntax import Node, Reference

#: The kinds of statement that the compiler makes no instructions for.
DECLARATIONS: Final = ("dimension", "common", "equivalence", "define_disk")
_HEADINGS = ("subroutine", "function")
_NOT_EXECUTED = (*_HEADINGS, *DECLARATIONS, "format")


class Lengths(NamedTuple):
    """The digits of a real's mantissa, and of an integer."""

    mantissa: int = 8
    integer: int = 4

    def digits_of(self, name: str) -> int:
        """The digits that a variable takes in core."""
        return self.integer if is_integer_name(name) else self.mantissa + 2


def is_integer_name(name: str) -> bool:
    """Whether a name starts with one of the letters I to N."""
    return "I" <= name[0] <= "N"


def with_subscripts(name: str, numbers: Iterable[int]) -> str:
    """An array's name with its sizes or an element's subscripts, such as A(3,4)."""
    return f"{name}({','.join(map(str, numbers))})"


def element_index(subscripts: Sequence[int], sizes: Sequence[int]) -> int:
    """How many of an array's elements come before one. The first subscript varies fastest."""
    return sum((value - 1) * math.prod(sizes[:n]) for n, value in enumerate(subscripts))


class Unit:
    """A main program, a SUBROUTINE or a FUNCTION. `compiler_cards` start with *, as *FANDK does."""

    def __init__(self, statements: Sequence[Statement], compiler_cards: Sequence[JobCard]) -> None:
        self.statements, self.compiler_cards = statements, compiler_cards
        self.first_line, heading = statements[0].line, statements[0]
        #: A main program has no name.
        self.name, self.is_function = "", heading.code.startswith("FUNCTION")
        self.parameters: list[str] = []
        if heading.kind in _HEADINGS:
            self.name = str(heading.tree.children[1])
            self.parameters = [str(one.name) for one in heading.references]
        elif heading.kind == "unknown" and heading.code.startswith(("SUBROUTINE", "FUNCTION")):
            self.name = heading.code.removeprefix("SUBROUTINE").removeprefix("FUNCTION")
            self.name = self.name.partition("(")[0] or "?"

    @property
    def title(self) -> str:
        """What a message calls it."""
        return self.name or "the main program"

    @property
    def debugger_name(self) -> str:
        """What the debugger calls it, as in MAIN.X."""
        return self.name or "MAIN"

    def of_kind(self, *kinds: str) -> Iterator[Statement]:
        """Its statements of some kinds."""
        return (statement for statement in self.statements if statement.kind in kinds)

    def declared_arrays(self) -> Iterator[tuple[Statement, Reference]]:
        """Each array's name and sizes, with the DIMENSION that they are in."""
        for statement in self.of_kind("dimension"):
            arrays = map(syntax.as_reference, syntax.subtrees(statement.tree, "array"))
            yield from ((statement, array) for array in arrays if array)

    @cached_property
    def arrays(self) -> dict[str, tuple[int, ...]]:
        """The sizes of each array."""
        return {
            str(name): tuple(int(str(size)) for size in sizes)
            for _, (name, sizes) in self.declared_arrays()
        }

    def checked_sizes(self, name: str) -> tuple[float, ...]:
        """The largest value of each subscript. An argument such as A(1) has any size."""
        sizes: tuple[float, ...] = self.arrays.get(name, ())
        return (*sizes[:-1], math.inf) if name in self.parameters and sizes[-1:] == (1,) else sizes

    @cached_property
    def shared(self) -> set[str]:
        """The names whose digits are also known by other names, through COMMON or EQUIVALENCE."""
        return {str(r.name) for s in self.of_kind("common", "equivalence") for r in s.references}

    @cached_property
    def statement_functions(self) -> dict[str, Statement]:
        """The functions such as F(X) = X + 1., which come before the first executed statement."""
        found = {}
        for statement in self.statements:
            if statement.kind in _NOT_EXECUTED:
                continue
            if statement.kind != "assignment":
                break
            name, arguments = statement.references[0]
            are_names = all(map(syntax.as_reference, arguments))
            if name in self.arrays or not (arguments and are_names):
                break
            found[str(name)] = statement
        return found

    @cached_property
    def executed(self) -> list[Statement]:
        """The statements that control passes through, from the first to END."""
        functions = self.statement_functions.values()
        return [s for s in self.statements if s.kind not in _NOT_EXECUTED and s not in functions]

    def calls(self, statements: Iterable[Statement] = ()) -> Iterator[tuple[Statement, Reference]]:
        """Each CALL, and each use of a function; by default, in all of its statements."""
        for statement in statements or [*self.statement_functions.values(), *self.executed]:
            for number, one in enumerate(statement.references):
                is_first = number == 0
                if is_first and statement.kind == "assignment":
                    continue
                is_called = is_first and statement.kind == "call"
                if is_called or (one.arguments and one.name not in self.arrays):
                    yield statement, one


def is_integer(node: Node, supplied: Container[str] = ()) -> bool:
    """Whether an expression's value is an integer. `supplied` are functions of the 704's."""
    operand = next(t for t in syntax.tokens(node) if t.type in ("NAME", "INTEGER", "REAL"))
    if operand.type != "NAME":
        return operand.type == "INTEGER"
    if operand in supplied:
        return operand.startswith("X")
    return operand not in BUILT_IN and is_integer_name(operand)
