"""Warnings about programs that assemble, and then misbehave in one of the classic ways.

A 1620 program rewrites its own addresses all the time, so there is no warning for one that is
indirect, indexed, zero or stored into.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from assembler.assembled import AssembledCode, Statement
from assembler.diagnostics import Diagnostic
from assembler.parse.source import Card
from cards.code import FLAG, is_mark
from simulator.isa import (
    ADD_TABLE,
    CALLS,
    INDEX_OPERATIONS,
    MNEMONICS,
    MULTIPLY_TABLE,
    TABLES,
    TABLES_END,
)

_P = slice(2, 7)
_ALPHAMERIC = {name for name, m in MNEMONICS.items() if m.code in (37, 39)} - {"RBPT", "WBPT"}
_WRITE_TO_A_MARK = {"WATY", "WAPT"}
_CALLS = {MNEMONICS[name].code for name in CALLS}
_STORE_AT_P = {
    MNEMONICS[name].code
    for group in ("A AM S SM FADD FSUB FMUL FDIV", "TD TDM TF TFM TFL TR TRNM MA TNF RN RA")
    for name in group.split()
}


class _Reference(NamedTuple):
    """An instruction whose P address is neither indirect nor indexed."""

    statement: Statement
    code: int
    p: int


def find(program: AssembledCode, model: int | None) -> Iterator[Diagnostic]:
    """Yield the warnings for a program. `model` is the one that the user asked for, if any."""
    loaded = [s for s in program.statements if s.length and s.is_in_place]
    references = list(_references([s for s in loaded if not s.is_subroutine]))
    tables = _tables_in_use(references, model or program.model)
    if program.control.is_relocatable:  # It loads above the tables. Only a flagged P is its own.
        references, tables = [r for r in references if r.statement.digits[0] & FLAG], range(0)
    stored = sorted(p for _, code, p in references if code in _STORE_AT_P)
    texts = _Texts(program, stored)
    restores_tables = any(map(_restores_tables, references))

    yield from _statements_in_tables(loaded, tables)
    for statement, code, p in references:
        name, card = statement.operation, statement.card
        if _any_between(stored, statement.address, statement.address + _P.stop):
            continue
        if code in _STORE_AT_P and p in tables and not restores_tables:
            message = f"{name} stores at {p:05}, in {_table_at(p)}"
            yield _warn(card, "overwrites-tables", message, "arithmetic will go wrong after it")
        elif name in _ALPHAMERIC and p % 2 == 0 and p:
            message = f"{name} needs an odd address, but this one is {p:05}"
            hint = "address the second digit of the first character, as DAC and DAS labels do"
            yield _warn(card, "even-address", message, hint)
        elif code in _CALLS and (unreached := _argument_before_padding(program, p)):
            message = f"{name} stores at {p - 1:05}, a digit of padding after {unreached}"
            routine = card.operands.partition(",")[0].strip()
            hint = f"use {routine}-1 in place of {unreached}, or make {unreached} one digit longer"
            yield _warn(card, "padded-argument", message, hint)
        elif name in _WRITE_TO_A_MARK and (last := texts.unmarked_end(p)):
            where = last.card.line.cite(card.line)
            message = f"no record mark ends this text, so {name} will run on past it"
            hint = f"end the {last.operation} on {where} with @, and count it in the length"
            yield _warn(card, "no-record-mark", message, hint)


class _Texts:
    """Follows text through core, as an alphameric write would."""

    def __init__(self, program: AssembledCode, stored: list[int]) -> None:
        self._program = program
        self._stored = stored
        self._ends: dict[Statement, Statement | None] = {}

    def unmarked_end(self, address: int) -> Statement | None:
        """Return the last constant of the text at an address, if it surely has no record mark."""
        text = self._program.statement_at(address)
        if text is None or text.operation not in ("DAC", "DSAC"):
            return None
        passed = []
        while text not in self._ends:
            passed.append(text)
            end = text.address + text.length
            following = self._program.statement_at(end) or self._program.statement_at(end + 1)
            if self._may_be_marked(text.address, end + 2) or (following and not following.digits):
                self._ends[text] = None
            elif following is None or following.is_instruction:
                self._ends[text] = text
            else:
                text = following
        self._ends.update(dict.fromkeys(passed, self._ends[text]))
        return self._ends[text]

    def _may_be_marked(self, start: int, end: int) -> bool:
        digits = self._program.digits
        is_marked = any(is_mark(digits.get(address, 0)) for address in range(start, end))
        return is_marked or _any_between(self._stored, start, end)


def _argument_before_padding(program: AssembledCode, routine: int) -> str:
    """Return the label of a field that ends two digits before a routine, if the program uses it."""
    field = program.statement_at(routine - 2)
    if not field or field.is_instruction or not field.label or program.statement_at(routine - 1):
        return ""
    name = re.compile(rf"(?<![\w.]){re.escape(field.label)}(?![\w.]|\+1)")
    is_used = any(name.search(",".join(s.card.operands.split(",")[:2])) for s in program.statements)
    is_handled = any(f"{routine - 1:05}" in s.digits.hex()[1::2] for s in program.statements)
    return field.label if is_used and not is_handled else ""


def _statements_in_tables(statements: list[Statement], tables: range) -> Iterator[Diagnostic]:
    """Warn once for each stretch of statements that changes the arithmetic tables."""
    stretch_end = 0
    for statement in statements:
        first, end = statement.address, statement.address + statement.length
        if first >= tables.stop or end <= tables.start:
            continue
        start, stop = max(first, tables.start), min(end, tables.stop)
        standard = TABLES[start - MULTIPLY_TABLE : stop - MULTIPLY_TABLE]
        is_only_a_name = not statement.digits and not statement.moves_counter
        if is_only_a_name or statement.digits[start - first : stop - first] == standard:
            continue
        if first - stretch_end not in (0, 1):
            message = f"this statement takes {start:05}, in {_table_at(start)}"
            hint = "arithmetic will go wrong; programs start at 00402"
            yield statement.card.diagnose("warning", "overwrites-tables", message, hint)
        stretch_end = end


def _references(statements: list[Statement]) -> Iterator[_Reference]:
    for statement in statements:
        digits = statement.digits[: _P.stop]
        if statement.is_instruction and len(digits) == _P.stop and max(digits[3:]) < FLAG:
            text = digits.hex()[1::2]
            yield _Reference(statement, int(text[: _P.start]), int(text[_P]))


def _tables_in_use(references: list[_Reference], model: int) -> range:
    """Return the addresses of the tables that this model's arithmetic reads.

    A Model 2 adds without a table, and keeps its index registers there. Older sources write its op
    codes as numbers, so those count as a sign of a Model 2 too.
    """
    is_model_2 = model == 2 or any(code in INDEX_OPERATIONS for _, code, _ in references)
    return range(MULTIPLY_TABLE, ADD_TABLE if is_model_2 else TABLES_END)


def _restores_tables(reference: _Reference) -> bool:
    """Return whether an instruction restores a table, which shows the overwriting is meant."""
    statement, code, p = reference
    if code == MNEMONICS["TDM"].code and MULTIPLY_TABLE <= p < TABLES_END:
        return statement.digits[-1] == TABLES[p - MULTIPLY_TABLE]
    return code == MNEMONICS["TR"].code and p in (MULTIPLY_TABLE, ADD_TABLE)


def _any_between(addresses: list[int], start: int, end: int) -> bool:
    return bisect_left(addresses, start) < bisect_left(addresses, end)


def _table_at(address: int) -> str:
    if address < ADD_TABLE:
        return "the multiply table (00100-00299)"
    return "the add table (00300-00399)"


def _warn(card: Card, code: str, message: str, hint: str) -> Diagnostic:
    """Return a warning that points at an instruction's P operand."""
    p = card.operands.partition(",")[0].rstrip()
    start, end = card.operands_at + len(p) - len(p.lstrip()), card.operands_at + len(p)
    return card.line.diagnose("warning", start, end, code, message, hint)
