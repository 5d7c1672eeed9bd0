"""What an instruction assembles to: an op code, P, Q and flags."""

import re
from functools import cache, partial
from typing import Final

from assembler.parse.operations import NUMERIC
from assembler.parse.syntax import Operand, Shape
from assembler.resolve import monitor
from assembler.resolve.expressions import Placement, Scope, digits_of
from cards.code import FLAG
from simulator.isa import (
    CARRIAGE_CODES,
    INDEX_OPERATIONS,
    MNEMONICS,
    OPERATIONS,
    Mnemonic,
    Use,
)

Q7: Final = 7

#: TRA reads the next segment's first card to 00000, and goes there.
_TRA = bytes(digits_of("360000000500" + "490000000000"))

_MNEMONICS = (
    MNEMONICS
    | {name: Mnemonic(name, int(name)) for name in NUMERIC}
    | {name: Mnemonic(name, MNEMONICS["K"].code) for name in CARRIAGE_CODES}
)
_IMMEDIATES = {op.code for op in OPERATIONS.values() if op.q is Use.IMMEDIATE} - {*INDEX_OPERATIONS}
#: The op codes whose Q7 gets a flag if there is no flag operand. TDM's one digit needs none.
FLAGGED_IMMEDIATES: Final = _IMMEDIATES - {MNEMONICS["TDM"].code}
_FLAG_BACKWARDS = re.compile(r"[01]1|[0-9]")


def lay_out(scope: Scope) -> Placement:
    """Return an instruction's length, and the function that encodes it in the second pass."""
    name = scope.card.operation
    if name == "TRA" and scope.control.is_for_monitor:
        return monitor.load_next_overlay(scope)
    if name == "TRA":
        return Placement(len(_TRA), 0, lambda: _TRA, is_even=True)
    if name == "CALL":
        return monitor.call(scope)
    if name in ("GET", "PUT", "SEEK"):
        return monitor.transfer(scope)
    mnemonic = _MNEMONICS[name]
    operands = scope.parse()
    return Placement(mnemonic.length, 0, partial(_encode, scope, mnemonic, operands), is_even=True)


def _encode(scope: Scope, mnemonic: Mnemonic, operands: tuple[Operand, ...]) -> bytearray:
    digits = bytearray(divmod(mnemonic.code, 10))
    digits += scope.address(operands[0])
    digits += _q(scope, mnemonic, operands)
    if not operands[-1].is_blank:
        # Read from the right, so that 110 is 1 and 10.
        for position in _FLAG_BACKWARDS.findall(scope.text(operands[-1])[::-1]):
            digits[int(position[::-1])] |= FLAG
    elif mnemonic.code in FLAGGED_IMMEDIATES:
        digits[Q7] |= FLAG
    for position, operand in enumerate(operands[:2]):  # These flags tell the loader what to move.
        if scope.is_relocatable(operand):
            digits[position] |= FLAG
    return digits[: mnemonic.length]


def _q(scope: Scope, mnemonic: Mnemonic, operands: tuple[Operand, ...]) -> bytearray:
    q = operands[1]
    if mnemonic.name in CARRIAGE_CODES:
        codes = CARRIAGE_CODES[mnemonic.name]
        what = "a channel" if mnemonic.name.startswith("SK") else "a count of lines"
        return digits_of(f"009{codes[scope.number(q, what, 1, len(codes)) - 1]:02}")
    if q.register is not None and mnemonic.code in _IMMEDIATES:
        message = f"the Q of {mnemonic.name} is data, so it cannot have an index register"
        raise scope.abandon(q, "bad-index", message)
    digits = scope.address(q)
    if scope.shape is Shape.MASKED:
        if digits[0]:
            message = f"{mnemonic.name} keeps its mask in Q7, so Q must be below 10000"
            raise scope.abandon(q, "out-of-range", message)
        digits[0] = scope.number(operands[2], "a mask", 0, 9)
    for position, fixed in _fixed_digits(mnemonic.q):
        digits[position] = digits[position] & FLAG | fixed
    if mnemonic.q[-1] != ".":  # The mnemonic replaced the units digit, so drop its sign too.
        digits[-1] &= ~FLAG
    return digits


@cache
def _fixed_digits(pattern: str) -> list[tuple[int, int]]:
    return [(position, int(digit)) for position, digit in enumerate(pattern) if digit != "."]
