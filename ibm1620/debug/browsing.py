"""Looking through a program and its core: a list of symbols, a search and a dump."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from assembler.disasm.decoding import parse_digits, spelled
from cards.code import FLAG
from cards.errors import UserError
from ibm1620.debug.values import text_digits
from simulator.machine import Machine

_WITHOUT_FLAGS = bytes(digit & ~FLAG for digit in range(256))
_ROW, _GROUP = 50, 10  # The digits in a line of a dump, and between two blanks.


def matching(names: Iterable[str], pattern: str) -> list[str]:
    """Return the names that contain a text, or that match a pattern with * or ? in it."""
    pattern = pattern.upper() if {*pattern} & {*"*?["} else f"*{pattern.upper()}*"
    return [name for name in names if fnmatchcase(name, pattern)]


def find(machine: Machine, value: str, form: str) -> list[int]:
    """Return each address where some digits, or a text, start.

    A flag in the value must be in core; any other flag in core is ignored. The address of a text
    is that of its first character's second digit, which is what an instruction would use.
    """
    if form not in ("digits", "text"):
        raise UserError(f"core can be searched for digits or text, but not for {form}")
    wanted = text_digits(value) if form == "text" else parse_digits(value)
    if not wanted:
        raise UserError("there is nothing to search for")
    core = machine.core.read(0, machine.memory) + machine.core.read(0, len(wanted) - 1)
    plain, plain_wanted = core.translate(_WITHOUT_FLAGS), wanted.translate(_WITHOUT_FLAGS)
    flags = [offset for offset, digit in enumerate(wanted) if digit & FLAG]
    return [
        at + 1 if form == "text" else at
        for at in range(0, machine.memory, 2 if form == "text" else 1)
        if plain.startswith(plain_wanted, at) and all(core[at + n] & FLAG for n in flags)
    ]


def dump(machine: Machine, first: int, length: int) -> str:
    """Return digits of core in rows, with a bar on the line above each digit that has a flag."""
    lines = []
    for offset in range(0, length, _ROW):
        address = (first + offset) % machine.memory
        digits = machine.core.read(address, min(_ROW, length - offset))
        if bars := _grouped("".join("_" if digit & FLAG else " " for digit in digits)):
            lines.append(f"       {bars}")
        lines.append(f"{address:05d}  {_grouped(spelled(digits.translate(_WITHOUT_FLAGS)))}")
    return "\n".join(lines)


def _grouped(text: str) -> str:
    return " ".join(text[at : at + _GROUP] for at in range(0, len(text), _GROUP)).rstrip()
