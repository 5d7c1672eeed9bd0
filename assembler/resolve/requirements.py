"""Finding the model and the core that a program's first instructions need.

A numeric op code or a high address may be only data, or be changed before it is reached. So only
the opening counts: the instructions that are sure to run, unchanged, from the entry.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from assembler.assembled import Segment, Statement, digits_by_address
from cards.code import FLAG, VALUE
from simulator.isa import INSTRUCTION_LENGTH, MNEMONICS, OPERATIONS, Operation, Use

_P, _Q = slice(2, 7), slice(7, 12)
_ACCESSES = (Use.DIGIT, Use.FIELD, Use.FLOAT, Use.RECORD, Use.TEXT)


def _codes(names: str) -> set[int]:
    return {MNEMONICS[name].code for name in names.split()}


# After any other operation, it cannot be told what runs next or what core holds.
_LEAVE_CODE_ALONE = _codes("NOP K WN WA DN C CM M MM")
_STORE_AT_P = _codes("A AM S SM TD TDM TF TFM SF CF")
_ALWAYS_BRANCH = _codes("B BS")


class Needs(NamedTuple):
    """The earliest model, and the number of digits of core, that some instructions need."""

    model: int
    digits: int


def of_opening(segment: Segment) -> Needs:
    """Return what the instructions that are sure to run from the segment's entry need."""
    model, digits = 1, 0
    for operation, p, q in _opening(segment):
        if operation.model_1 is None:
            model = 2
        for use, address in ((operation.p, p), (operation.q, q)):
            if use in _ACCESSES and address is not None:
                digits = max(digits, address + 1)
    return Needs(model, digits)


def _opening(segment: Segment) -> list[tuple[Operation, int | None, int | None]]:
    """Return each operation that is sure to run as written, with its P and Q if they are direct."""
    loaded = [s for s in segment.statements if s.digits and not s.is_loaded_by_program]
    code = {s.address: s.digits for s in _instructions(loaded)}
    core, at, overwritten = digits_by_address(loaded), segment.entry, set[int]()
    opening = []
    while digits := code.pop(at, None):
        span = range(at, at + len(digits))
        if not overwritten.isdisjoint(span) or [*map(core.get, span)] != [*digits]:
            break
        operation = OPERATIONS[10 * (digits[0] & VALUE) + (digits[1] & VALUE)]
        p, q = _direct_address(digits[_P]), _direct_address(digits[_Q])
        opening.append((operation, p, q))
        at += INSTRUCTION_LENGTH
        if operation.code in _ALWAYS_BRANCH and p is not None:
            at = p
        elif operation.code in _STORE_AT_P and p is not None:
            # A field runs left from P, and one that rewrites code is no longer than an instruction.
            overwritten.update(range(p - INSTRUCTION_LENGTH + 1, p + 1))
        elif operation.code not in _LEAVE_CODE_ALONE:
            break
    return opening


def _instructions(statements: list[Statement]) -> Iterator[Statement]:
    """Yield the instructions, but skip a row of numeric operations if one is not an op code.

    Such a row is probably all data.
    """
    for is_numeric, group in groupby(statements, lambda s: s.operation.isdigit()):
        row = list(group)
        if not is_numeric or all(int(s.operation) in OPERATIONS for s in row):
            yield from (s for s in row if s.is_instruction)


def _direct_address(address: bytes) -> int | None:
    """Return an address as a number, or None if it is cut short, indirect or indexed."""
    if len(address) < 5 or max(address[1:]) >= FLAG:
        return None
    return int(address.hex()[1::2])
