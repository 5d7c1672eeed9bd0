"""Monitor's macros, which call its input and output routine, and the declaratives that they use.

A call is a TFM that leaves Monitor the address of the call's operands, and then a branch to it.
"""

from collections.abc import Callable
from functools import partial
from typing import Final

from assembler.parse.macro_table import OPERANDS_AT
from assembler.parse.operations import DEVICE_CODES
from assembler.parse.syntax import Operand, Shape
from assembler.resolve.expressions import ADDRESS_DIGITS, Placement, Scope
from cards.code import BY_TEXT, FLAG

_ENTRIES: Final = {"GET": "00566", "PUT": "00532", "PUT RBC": "00520", "SEEK": "00554"}
_LOADER_ENTRY: Final = "00716"  # For CALL LINK, CALL LOAD and TRA.
_EXIT: Final = "00796"  # Where CALL EXIT goes.
_OPERANDS_POINTER: Final = "00565"  # Where a call's TFM leaves the address of its operands.
_LOADER_CODES: Final = {"LINK": "LK0", "LOAD": "L20"}
_DISK_CODES: Final = {"DD": "02", "DDW": "00"}

_BRANCH: Final = 12  # Where a call's branch starts.


def transfer(scope: Scope) -> Placement:
    """GET, PUT and SEEK: read, write or seek as a DTN, a DD or the like says."""
    (declarative,) = scope.parse()
    option = "".join(scope.card.operands.replace(" ", "").split(",")[1:2])
    entry = _ENTRIES.get(f"{scope.card.operation} {option}", _ENTRIES[scope.card.operation])

    def digits() -> bytes:
        call = _call(entry, scope.here + OPERANDS_AT + 4) + _flagged(scope.address(declarative))
        if scope.is_relocatable(declarative):
            call[_BRANCH + 1] |= FLAG
        return bytes(call)

    return Placement(24, 0, digits, is_even=True)


def call(scope: Scope) -> Placement:
    """CALL: go back to Monitor (EXIT), or load a program from disk (LOAD) and run it (LINK)."""
    (routine,) = scope.parse()
    name = scope.word(routine)
    if name == "EXIT":
        return Placement(7, 0, lambda: _punched(f"49{_EXIT}"), is_even=True)
    if name not in _LOADER_CODES:
        message = f"CALL takes Monitor's EXIT, LINK or LOAD, not {name or 'a blank'}"
        raise scope.abandon(routine, "unsupported", message, "call a routine with BT or BTM")
    scope.shape = Shape.THREE
    _, program, core = scope.parse()
    if not scope.word(program).isdigit():
        message = f"CALL {name} needs the program's number, as only Monitor can look up a name"
        place = routine if program.is_blank else program
        raise scope.abandon(place, "unsupported", message, f"write CALL {name},170 or the like")
    scope.number(program, "a program number", 0, 9999)

    def digits() -> bytearray:
        start = _call(_LOADER_ENTRY, scope.here + OPERANDS_AT) + _punched(_LOADER_CODES[name])
        start += _flagged(scope.field(program, 4))
        return _with_addresses(scope, start, _if_given(core)) + _punched("|")

    return Placement(27 + ADDRESS_DIGITS * len(_if_given(core)), 0, digits, is_even=True)


def load_next_overlay(scope: Scope) -> Placement:
    """TRA in a program for Monitor: have Monitor's loader go on from where a TCD stopped it."""

    def digits() -> bytearray:
        start = _call(_LOADER_ENTRY, scope.here + OPERANDS_AT) + _punched("2K")
        if scope.control.is_relocatable:
            scope.relocated_fields.append(len(start))
        return start + _own_address(scope.here + 27) + _punched("|1J9783]03]0000|")

    return Placement(42, 0, digits, is_even=True)


def define_device(code: int, scope: Scope) -> Placement:
    """DTN and the like: an area and a device for GET or PUT, named by the first digit."""
    address, area = scope.parse()

    def digits() -> bytearray:
        return _with_addresses(scope, bytearray(), [area]) + _flagged(_punched(f"{code:02}}}"))

    return Placement(8, 0, digits, scope.given_address(address))


def define_disk(scope: Scope) -> Placement:
    """DD and DDW: a DDA, and perhaps an area, for GET, PUT or SEEK, named by the first digit."""
    address, control_field, core = scope.parse()
    operands = [control_field, *_if_given(core)]

    def digits() -> bytearray:
        code = _punched(_DISK_CODES[scope.card.operation])
        return _with_addresses(scope, code, operands) + _punched("|")

    return Placement(3 + ADDRESS_DIGITS * len(operands), 0, digits, scope.given_address(address))


MONITOR_DECLARATIVES: Final[dict[str, Callable[[Scope], Placement]]] = {
    **{name: partial(define_device, code) for name, code in DEVICE_CODES.items()},
    **dict.fromkeys(_DISK_CODES, define_disk),
}


def _call(entry: str, operands: int) -> bytearray:
    """Return a call up to its operands. The TFM has its relocation flag in any program."""
    return _punched(f"1O{_OPERANDS_POINTER}") + _own_address(operands) + _punched(f"49{entry}")


def _with_addresses(scope: Scope, digits: bytearray, operands: list[Operand]) -> bytearray:
    for operand in operands:
        scope.note_address(operand, len(digits))
        digits += _flagged(scope.address(operand))
    return digits


def _if_given(operand: Operand) -> list[Operand]:
    return [] if operand.is_blank else [operand]


def _own_address(address: int) -> bytearray:
    return _flagged(_punched(f"{address:05}"))


def _flagged(digits: bytearray) -> bytearray:
    digits[0] |= FLAG
    return digits


def _punched(columns: str) -> bytearray:
    return bytearray(BY_TEXT[column].digit for column in columns)
