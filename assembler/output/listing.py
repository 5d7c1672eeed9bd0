"""The listing: each line beside what it assembled to, then the symbols and their uses.

Digits are spelled as on cards: ] is a flagged 0, J to R a flagged 1 to 9, and | a record mark.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from assembler.assembled import AssembledCode, Statement, as_columns
from assembler.parse.macro_table import OPERANDS_AT
from assembler.parse.source import Line
from simulator.isa import INSTRUCTION_LENGTH

_DIGITS_WIDTH = 20
_ROW_OF_USES = re.compile(r"\S.{0,63}(?= |$)")
_PATCH_MARK = "+"


def make_listing(program: AssembledCode) -> str:
    """Return the listing as text: a heading, the source and the table of symbols."""
    rows = (*_heading(program), "", *_source(program), "", *_routines(program), *_symbols(program))
    return "\n".join(map(str.rstrip, rows)) + "\n"


def _heading(program: AssembledCode) -> Iterator[str]:
    needs = f"Model {program.model}, {program.memory} digits"
    if program.control.is_relocatable:
        needs += ", relocatable"
    yield f"{program.name}: entry {program.entry:05}, {needs}"
    for file in {line.file for line in program.lines} - {program.name}:
        yield f"A line number with {_PATCH_MARK} is in {file}."


def _source(program: AssembledCode) -> Iterator[str]:
    statements = {statement.card.line: statement for statement in program.statements}
    warnings: dict[tuple[str, int], list[str]] = {}
    for warning in program.warnings:
        text = f"warning[{warning.code}]: {warning.message}"
        warnings.setdefault((warning.file, warning.line), []).append(text)

    yield _row("LINE", "ADDR", "DIGITS", "SOURCE")
    for line in program.lines:
        first, *others = _results(statements[line]) if line in statements else [("", "")]
        yield _row(_number(program, line), *first, line.text)
        for other in others:
            yield _row("", *other, "")
        for text in warnings.get(line[:2], ()):
            yield _row("", "*****", text, "")


def _routines(program: AssembledCode) -> Iterator[str]:
    """Yield the core that each file of the macros' routines takes, if the program has any."""
    routines = [s for s in program.statements if s.is_subroutine and s.moves_counter]
    for file, group in groupby(routines, lambda statement: statement.file):
        statements = list(group)
        start, end = statements[0].address, statements[-1].address + statements[-1].length
        yield _row("", _address(start), f"({end - start})", file)
    if routines:
        yield ""


def _results(statement: Statement) -> list[tuple[str, str]]:
    """Return the address and the digits for each row that a statement takes."""
    if statement.operation in ("HEAD", "SEND"):
        return [("", "")]
    if not statement.digits:
        return [(_address(statement.address), f"({statement.length})" if statement.length else "")]
    text, is_instruction = as_columns(statement.digits), statement.is_instruction
    width = 5 if statement.operation == "DSA" else _DIGITS_WIDTH
    width = INSTRUCTION_LENGTH if is_instruction else width
    starts = list(range(0, len(text), width))
    code_length = len(text) if is_instruction else 0
    if statement.is_macro:  # Two instructions, and then the addresses of its operands.
        code_length = OPERANDS_AT
        starts = [0, INSTRUCTION_LENGTH, *range(OPERANDS_AT, len(text) - 1, 5)]
    rows = []
    for at, end in pairwise([*starts, len(text)]):
        row = text[at:end]
        row = f"{row[:2]} {row[2:7]} {row[7:]}" if at < code_length else row
        rows.append((_address(statement.address + at), row))
    return rows


def _symbols(program: AssembledCode) -> Iterator[str]:
    order = {line: position for position, line in enumerate(program.lines)}
    yield f"{'SYMBOL':7} {'VALUE':>6} {'LENGTH':>6} {'LINE':>6}  USED ON"
    for name, value in sorted(program.symbols.items()):
        defined = _number(program, program.definition(name).card.line)
        lines = sorted(set(program.lines_using.get(name, ())), key=order.__getitem__)
        uses = " ".join(_number(program, line) for line in lines)
        kind = "R" if name in program.relocatable_symbols else " "
        start = f"{name:7} {_address(value):>6}{kind}{program.lengths[name]:6} {defined:>6}"
        for row in _ROW_OF_USES.findall(uses) or [""]:
            yield f"{start}  {row}"
            start = " " * len(start)


def _row(number: str, address: str, digits: str, source: str) -> str:
    return f"{number:>5} {address:>6}  {digits:{_DIGITS_WIDTH}}  {source}"


def _number(program: AssembledCode, line: Line) -> str:
    return f"{'' if line.file == program.name else _PATCH_MARK}{line.number}"


def _address(value: int) -> str:
    return f"{value:06}" if value < 0 else f"{value:05}"
