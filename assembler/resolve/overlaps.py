"""Warning of a statement that lands on another by mistake.

Much overlap is meant: programmers tucked constants into the digits that an instruction does not
use. An address that is written as a number cannot follow the code as it grows, so it is trusted
less than one that is written with a symbol or `*`.
"""

from collections.abc import Iterator

from assembler.assembled import Segment, Statement
from assembler.diagnostics import Diagnostic
from assembler.resolve.macros import PLACEMENT_HINT
from cards.code import VALUE, is_mark
from simulator.isa import MNEMONICS

_OP_CODE, _P, _Q = range(2), range(2, 7), range(7, 12)

#: The number of digits that matter, in the instructions that do not use all twelve.
_DIGITS_USED = {
    MNEMONICS[name].code: length
    for names, length in (("H NOP BB", 2), ("B SF CF", 7), ("BI BNI RN RA WN WA DN", 10))
    for name in names.split()
}


def find(segment: Segment, memory: int) -> Iterator[Diagnostic]:
    """Yield at most one warning for each DORG, and for each statement with its own address."""
    owners: list[Statement | None] = [None] * memory
    dorg: Statement | None = None
    blamed: set[Statement] = set()
    highest = 0  # Nothing has been placed from here on.
    for new in segment.statements:
        if new.operation == "DORG":
            dorg = new
        if not new.length or not new.is_in_place or new.is_subroutine:
            continue
        start, end = new.address, new.address + new.length
        is_only_a_name = not (new.digits or new.moves_counter or _has_number_for_address(new))
        if is_only_a_name or start < 0 or end > memory:
            continue
        earlier = _distinct(owners[start:end]) if start < highest else []
        for old in earlier:
            cause = _cause(old, new, dorg)
            if cause not in blamed and _is_mistake(old, new, cause):
                blamed.add(cause)
                yield _warning(old, new, cause)
        if new.digits or not earlier:
            owners[start:end] = [new] * new.length
        else:
            owners[start:end] = [o if o and o.digits else new for o in owners[start:end]]
        highest = max(highest, end)


def find_under_routines(statements: tuple[Statement, ...]) -> Iterator[Diagnostic]:
    """Yield an error at the DEND if the macros' routines land on a statement of the program."""
    routines = [s for s in statements if s.is_subroutine and s.moves_counter]
    if not routines:
        return
    start, end = routines[0].address, routines[-1].address + routines[-1].length
    dend = statements[-1].card
    for old in statements:
        if old.is_subroutine or not old.is_in_place:
            continue
        shared = range(max(start, old.address), min(end, old.address + old.length))
        if any(not (old.is_instruction and old.digits) or _is_used(old, at) for at in shared):
            message = (
                f"the macros' routines take {start:05}-{end - 1:05}, "
                f"and land on the {old.operation} on {old.card.line.cite(dend.line)}"
            )
            yield dend.diagnose("error", "overlaid", message, PLACEMENT_HINT)
            return


def _distinct(owners: list[Statement | None]) -> list[Statement]:
    return list({id(owner): owner for owner in owners if owner}.values())


def _cause(old: Statement, new: Statement, dorg: Statement | None) -> Statement:
    """Return the statement whose address operand brought the two together."""
    if not new.moves_counter:
        return new
    return dorg if dorg and old.moves_counter else old


def _has_number_for_address(statement: Statement) -> bool:
    """Return whether a DORG or a declarative gives its address as a plain number."""
    operands = statement.card.operands.replace(" ", "").split(",")
    own = range(statement.address, statement.address + max(statement.length, 1))
    return any(operand.isdecimal() and int(operand[-9:]) in own for operand in operands)


def _is_mistake(old: Statement, new: Statement, cause: Statement) -> bool:
    shared = range(
        max(old.address, new.address), min(old.address + old.length, new.address + new.length)
    )
    is_number, is_dorg = _has_number_for_address(cause), cause.operation == "DORG"
    if not (old.digits and new.digits):
        loaded = old if old.digits else new
        if not (loaded.digits and is_number):
            return False
        if not is_dorg:  # The area may be just a name for a field, or for a number.
            covers_code = loaded.is_instruction and len(shared) == loaded.length
            return covers_code and not cause.digits and cause.length > loaded.length
        return not loaded.is_instruction or any(_is_used(loaded, at) for at in shared)
    changed = [at for at in shared if _value_at(old, at) != _value_at(new, at)]
    if old.is_instruction:
        if is_number or is_dorg:
            return any(_is_used(old, at) for at in changed)
        if old.operation == "NOP" and is_mark(new.digits[0]):  # The NOP only keeps its place.
            return False
        return any(at - old.address in _OP_CODE for at in changed)
    if is_number and (is_dorg or new.is_instruction):
        return bool(changed)
    is_tucked = not is_number and (not is_dorg or cause.card.operands.lstrip().startswith("*"))
    return (new.is_instruction or not is_tucked) and any(_value_at(old, at) for at in changed)


def _value_at(statement: Statement, address: int) -> int:
    return statement.digits[address - statement.address] & VALUE


def _is_used(instruction: Statement, address: int) -> bool:
    """Return whether an instruction needs a digit. Zeros that lead an operand count as spare."""
    if instruction.is_macro:
        return True
    values = [digit & VALUE for digit in instruction.digits]
    position = address - instruction.address
    if position >= _DIGITS_USED.get(10 * values[0] + values[1], len(values)):
        return False
    field = _P if position in _P else _Q
    return position in _OP_CODE or any(values[field.start : position + 1])


def _warning(old: Statement, new: Statement, cause: Statement) -> Diagnostic:
    card = cause.card

    def name(statement: Statement) -> str:
        if statement is cause:
            return f"this {statement.operation}"
        return f"the {statement.operation} on {statement.card.line.cite(card.line)}"

    message = f"{name(new)} lands on {name(old)}, at {max(old.address, new.address):05}"
    hint = "change this address, or make room for it"
    return card.diagnose("warning", "overlaid", message, hint)
