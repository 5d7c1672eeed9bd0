"""Finding a FORTRAN program's lines and variables in core.

The job itself is left as it is. A second machine compiles the same cards with a listing and a map,
which give addresses from the start of each unit.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from assembler.disasm.decoding import values
from cards.deck_files import as_deck
from cards.media import Deck
from ibm1620.console.plan import Plan
from ibm1620.console.runner import Runner
from ibm1620.debug.startup import Build
from ibm1620.debug.values import number_at
from ibm1620.files.source_lines import END_OF_JOB
from ibm1620.fortran.source_map import FortranLine, FortranMap, LoadedUnit
from ibm1620.fortran.unit import DECLARATIONS, Lengths, Unit
from ibm1620.monitor import release
from ibm1620.monitor.job import Job, fortran_units
from simulator.isa import FEATURES
from simulator.machine import Machine

_CHANGING_THE_CODE = ("*FANDK", "*ARITHMETIC TRACE", "*IF TRACE")
_LONGEST_COMPILATION = 50_000_000  # Instructions.
_PROLOGUE_AT = 6  # A subprogram is entered so many digits after its first address in the map.
_FORMAT_AT = 6  # The map has a FORMAT so many digits after the branch that goes round it.
_SYMBOL = re.compile(r"(\d{5}) +([A-Z][A-Z0-9]*)(?![A-Z0-9*])")
_STATEMENT = re.compile(r"^(\d{5})(?: \d{4})? *$", re.MULTILINE)
_LENGTH = re.compile(r"^(\d{5})\s+CORES USED", re.MULTILINE)


class _UnitMap(NamedTuple):
    """A unit's map. `starts` has the address of each statement, and then that of its end."""

    symbols: dict[str, int]
    starts: list[int]


def map_of(machine: Machine, job: Job, control_card: int) -> FortranMap | None:
    """The map of the program that a control card has started; None if the job lacks its source."""
    units = [unit for index, unit in fortran_units(job.cards).items() if index <= control_card]
    control = job.cards[control_card].text
    mains = [unit for unit in units if not unit.name]
    if control.startswith("||XEQ"):
        storing = f"*LDISK{control[6:12].strip()}"
        mains = [u for u in mains if any(c.text.strip() == storing for c in u.compiler_cards)]
    subprograms = {unit.name: unit for unit in units if unit.name and unit.first_line.file}
    entries = [(unit, number_at(machine, release.PROGRAM_ENTRY)) for unit in mains[-1:]]
    loaded = []
    for unit, entry in entries:  # The list grows.
        if found := _locate_unit(machine, unit, entry):
            loaded.append(found)
            for name in sorted({call.name for _, call in unit.calls()} & found.symbols.keys()):
                if called := subprograms.pop(name, None):
                    entries.append((called, number_at(machine, found.symbols[name])))
    lengths = (
        number_at(machine, at, 2) for at in (release.MANTISSA_LENGTH, release.INTEGER_LENGTH)
    )
    return FortranMap(machine, loaded, Lengths(*lengths)) if loaded else None


def _locate_unit(machine: Machine, unit: Unit, entry: int) -> LoadedUnit | None:
    """Where a unit's parts are, given its entry; None if it is not this unit that is there."""
    statements = [one for one in unit.statements if one.kind not in DECLARATIONS]
    if not (compiled := _compile_map(machine, unit, len(statements))):
        return None
    if statements[0].kind == "format":
        compiled.starts[0] -= _FORMAT_AT
    base = entry - compiled.starts[0] - (_PROLOGUE_AT if unit.name else 0)
    end = machine.core.read((base + compiled.starts[-2]) % machine.memory, len(release.END_CODE))
    if base < 0 or values(end) != release.END_CODE:
        return None
    lines = [
        FortranLine(
            one.line.file, one.line.number, one.line.text, base + start, stop - start, one, unit
        )
        for one, (start, stop) in zip(statements, pairwise(compiled.starts), strict=True)
    ]
    size = compiled.starts[-1]  # The addresses of COMMON are beyond that, and are absolute.
    symbols = {name: at + base if at < size else at for name, at in compiled.symbols.items()}
    return LoadedUnit(unit, lines, symbols, entry - 1 if unit.name else None)


def _compile_map(machine: Machine, unit: Unit, statements: int) -> _UnitMap | None:
    without = tuple(set(FEATURES[machine.model]) - machine.features)
    build, deck = Build(machine.model, machine.memory, without), Deck(as_deck(_listing_job(unit)))
    runner = Runner(
        Plan(deck, build=build, media=machine.disk.packs[:1]), limit=_LONGEST_COMPILATION
    )
    printed = runner.run_to_end().printed.rpartition("\n      END")[2]
    if not (length := _LENGTH.search(printed)):
        return None
    tables = printed[: length.start()]
    starts = [*map(int, _STATEMENT.findall(tables)[-statements:]), int(length[1])]
    symbols = {name: int(address) for address, name in _SYMBOL.findall(tables)}
    return _UnitMap(symbols, starts) if len(starts) > statements else None


def _listing_job(unit: Unit) -> Iterator[str]:
    yield from (release.COLD_START, "||JOB 5", "||FOR 5", "*LIST PRINTER", "*ALL STATEMENT MAP")
    yield from (
        card.text for card in unit.compiler_cards if card.text.startswith(_CHANGING_THE_CODE)
    )
    yield from (card.text for statement in unit.statements[:-1] for card in statement.cards())
    yield from ("      END", END_OF_JOB)
