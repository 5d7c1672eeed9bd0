"""Tells which operands of an instruction or a macro address data, and of what kind."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final, NamedTuple

from assembler.disasm.decoding import Instruction, number
from cards.code import FLAG
from simulator.isa import INSTRUCTION_LENGTH, Use

if TYPE_CHECKING:
    from assembler.assembled import Statement

_USES_THAT_ADDRESS_DATA: Final = (Use.DIGIT, Use.FIELD, Use.FLOAT, Use.RECORD, Use.TEXT)
_ADDRESS_LENGTH: Final = 5
_UNITS_OF_P, _UNITS_OF_Q = 6, 11  # In an instruction.
_UNITS_OF_A, _UNITS_OF_B = 23, 28  # In a macro's linkage.
# The uses of A and B, for the macros whose operands are not both floating numbers.
_MACRO_USES: Final = {
    "DIV": (Use.FIELD, Use.FIELD),
    "FSRS": (Use.FIELD, Use.FIELD),
    "FSLS": (Use.DIGIT, Use.FIELD),
    "BTFS": (Use.BRANCH, Use.FLOAT),
}


class DataOperand(NamedTuple):
    """An address of data. `units` is the offset of its last digit in the instruction or macro."""

    role: str
    use: Use
    units: int


def data_operands(digits: bytes, macro: Statement | None = None) -> list[DataOperand]:
    """Return the operands that address data: the macro's if one is given, else the digits'."""
    if macro:
        a, b = _MACRO_USES.get(macro.operation, (Use.FLOAT, Use.FLOAT))
        both = [DataOperand("A", a, _UNITS_OF_A), DataOperand("B", b, _UNITS_OF_B)]
        operands = [operand for operand in both if operand.units < macro.length]
    elif operation := Instruction(digits.ljust(INSTRUCTION_LENGTH, b"\0")).operation:
        operands = [
            DataOperand("P", operation.p, _UNITS_OF_P),
            DataOperand("Q", operation.q, _UNITS_OF_Q),
        ]
    else:
        operands = []
    return [operand for operand in operands if operand.use in _USES_THAT_ADDRESS_DATA]


def floating_addresses(statements: Iterable[Statement]) -> frozenset[int]:
    """Return the addresses that these statements use directly as floating numbers."""
    addresses = (
        statement.digits[units + 1 - _ADDRESS_LENGTH : units + 1]
        for statement in statements
        if statement.is_instruction and not statement.is_subroutine
        for _, use, units in data_operands(
            statement.digits, statement if statement.is_macro else None
        )
        if use is Use.FLOAT
    )
    direct = (number(digits) for digits in addresses if digits and not digits[-1] & FLAG)
    return frozenset(address for address in direct if address)
