"""Checking a running program's subscripts from outside. IBM's compiled code checks none."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from assembler.disasm.decoding import values
from ibm1620.debug.locations import NoValueError
from ibm1620.fortran import syntax
from ibm1620.fortran.source_map import FortranLine, FortranMap
from ibm1620.fortran.syntax import Subscript
from ibm1620.fortran.unit import Unit, element_index, with_subscripts
from simulator.watch import Limit

# The compiler works out a variable subscript by MM and then an add to the product, or else by a
# call to one of four routines of its library.
_SUBSCRIPTING = re.compile(r"(?=13.{10}[12]100099|17022[56][38])")
_NO_LIMIT = 10**10


class Element(NamedTuple):
    """An array's element as a statement names it, with a variable among its subscripts."""

    unit: Unit
    name: str
    text: str
    subscripts: list[Subscript]


class SubscriptChecks:
    """The limits for the machine to test, and the words for one that is passed."""

    def __init__(self, program: FortranMap) -> None:
        self._program = program
        self._elements: dict[int, list[Element]] = defaultdict(list)
        for loaded in program.units.values():
            for line in loaded.lines if loaded.unit.arrays else ():
                for address, element in self._elements_of(line):
                    self._elements[address].append(element)
        self._smallest = self._smallest_arguments()
        self.limits = {
            address: list(dict.fromkeys(limit for one in elements for limit in self._limits(one)))
            for address, elements in self._elements.items()
        }
        #: Each computed GO TO, whose index is a subscript into its list of statements.
        self._choices = {
            line.address: line
            for line in program.lines
            if line.statement.kind == "go_to" and line.statement.references
        }
        for address, (*_, statement, unit) in self._choices.items():
            index = statement.references[0].name
            self.limits[address] = [*self._limit(unit, index, 1, len(statement.labels))]

    def _elements_of(self, line: FortranLine) -> Iterator[tuple[int, Element]]:
        """Each element of a line, with the instruction before which its subscripts are known."""
        elements = []
        for name, arguments in line.statement.references:
            subscripts = [*filter(None, map(syntax.as_subscript, arguments))]
            if name in line.unit.arrays and any(one.variable for one in subscripts):
                text = ",".join("".join(syntax.tokens(node)) for node in arguments)
                elements.append(Element(line.unit, str(name), f"{name}({text})", subscripts))
        places = [line.address] * len(elements)
        # In a list for input or output, the subscripts may change as the statement goes on.
        if elements and line.statement.kind in ("input", "output", "fetch", "record"):
            code = values(self._program.machine.core.read(line.address, line.length))
            starts = (found.start() for found in _SUBSCRIPTING.finditer(code))
            places = [line.address + start for start in starts if start % 2 == 0]
        return zip(places, elements, strict=True) if len(places) == len(elements) else iter(())

    def _smallest_arguments(self) -> dict[tuple[str, str], float]:
        """The fewest elements that any call gives each subprogram's argument."""
        units = {unit.name: unit for unit in self._program.units}
        smallest: dict[tuple[str, str], float] = defaultdict(lambda: math.inf)
        passed = [
            (unit, given.name, (called.name, parameter))
            for unit in units.values()
            for _, call in unit.calls()
            if (called := units.get(call.name))
            for given, parameter in zip(
                map(syntax.as_reference, call.arguments), called.parameters, strict=False
            )
            if given and given.name in unit.arrays
        ]
        for _ in units:  # An array can be handed on through each unit in turn.
            for unit, name, taker in passed:
                is_own = name not in unit.parameters
                size = math.prod(unit.arrays[name]) if is_own else smallest[unit.name, name]
                smallest[taker] = min(smallest[taker], size)
        return smallest

    def _limits(self, element: Element) -> Iterator[Limit]:
        unit, name = element.unit, element.name
        sizes = [*unit.checked_sizes(name)]
        sizes[-1] = min(sizes[-1], self._smallest[unit.name, name] / math.prod(sizes[:-1]))
        for (factor, variable, constant), size in zip(element.subscripts, sizes, strict=False):
            if factor:
                least, most = math.ceil((1 - constant) / factor), (min(size, _NO_LIMIT) - constant)
                yield from self._limit(unit, variable, least, int(most // factor))

    def _limit(self, unit: Unit, variable: str, least: int, most: int) -> Iterator[Limit]:
        symbols, length = self._program.units[unit].symbols, self._program.lengths.integer
        if variable in symbols:
            yield Limit(symbols[variable], length, variable in unit.parameters, least, most)

    def complaint(self, address: int) -> str:
        """What is wrong with the subscripts that the instruction at an address will use."""
        with suppress(NoValueError):  # The machine will stop at that by itself.
            if line := self._choices.get(address):
                index, choices = line.statement.references[0].name, len(line.statement.labels)
                value = self._program.integer_at(self._program.units_digit(line.unit, index), index)
                return (
                    f"{index} is {value} here, and this GO TO has only the choices 1 to {choices}"
                )
            return next(filter(None, map(self._complaint, self._elements.get(address, ()))), "")
        return ""

    def _complaint(self, element: Element) -> str:
        program, (unit, name, text, subscripts) = self._program, element
        numbers = [
            constant + factor * program.integer_at(program.units_digit(unit, variable), variable)
            if variable
            else constant
            for factor, variable, constant in subscripts
        ]
        sizes, start = unit.arrays[name], f"{text} is {with_subscripts(name, numbers)} here"
        limits = zip(numbers, unit.checked_sizes(name), strict=False)
        if not all(1 <= number <= most for number, most in limits):
            return f"{start}, which is outside its DIMENSION {with_subscripts(name, sizes)}"
        if name not in unit.parameters:
            return ""
        first, length = program.units_digit(unit, name), program.lengths.digits_of(name)
        index = element_index(numbers, sizes)
        ends = {
            loaded.symbols[array]
            + math.prod(shape) * length: f"{with_subscripts(array, shape)} of {owner.title}"
            for owner, loaded in program.units.items()
            for array, shape in owner.arrays.items()
            if array not in owner.parameters
            and 0 <= first - loaded.symbols.get(array, first + 1) < math.prod(shape) * length
        }
        if ends and first + index * length >= max(ends):
            return f"{start}, which is past the end of the array that was passed, {ends[max(ends)]}"
        return ""
