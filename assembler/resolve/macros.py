"""What a subroutine macro assembles to, and the source of the routines that it calls.

The macros are listed in parse/macro_table.py, and the routines are in assembler/subroutines.
Those that a program calls are assembled at its DEND, with a symbol table of their own.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Final

from assembler.assembled import AssembledCode
from assembler.diagnostics import Diagnostic
from assembler.parse.control_cards import ControlCards
from assembler.parse.macro_table import MACROS, OPERANDS_AT, Macro
from assembler.parse.source import Card, read, split
from assembler.parse.syntax import BLANK
from assembler.resolve.expressions import ADDRESS_DIGITS, Placement, Scope, digits_of
from assembler.resolve.symbols import SymbolTable
from cards.code import FLAG, RECORD_MARK
from cards.text import count

#: A declarative that only the routines have. It puts an entry's address in Monitor's table.
SLOT: Final = "SLOT"
PLACEMENT_HINT: Final = "they start where DEND stands; a DORG before it moves them"

_FOLDER = Path(__file__).parent.parent / "subroutines"
_MONITOR_LINK = 2375  # Where II-D's linkage leaves the address of its operands.
_MONITOR_TABLE = 2365  # The address of macro n's entry is 5n digits below this.


def lay_out(scope: Scope, routines: SymbolTable, control: ControlCards) -> Placement:
    """Return the length of a macro's linkage, and the function that encodes it.

    `routines` will hold the routines' symbols by the second pass.
    """
    macro, operands = MACROS[scope.card.operation], scope.parse()
    given = len(operands) if scope.card.operands.strip() else 0
    if given != macro.operand_count:
        message = f"{macro.name} takes {count(macro.operand_count, 'operand')}, not {given}"
        if given < macro.operand_count:
            raise scope.abandon(BLANK, "missing-operand", message)
        hint = "a macro has no room for a remark or for flags"
        raise scope.abandon(operands[macro.operand_count], "too-many-operands", message, hint)
    slot = _monitor_slot(macro, control)
    ending = bytes([RECORD_MARK]) if slot else b""

    def digits() -> bytes:
        if slot:
            call = digits_of(f"16{_MONITOR_LINK:05}{scope.here + OPERANDS_AT:05}49{slot:05}")
            flags = [1, 7, 18]
        else:
            link, entry = _value(routines, "PICK") + 11, _value(routines, _entry(macro))
            call = digits_of(f"16{link:05}{scope.here + OPERANDS_AT + 4:05}49{entry:05}")
            # In a relocatable program, a flag on an op code marks an address that moves.
            flags = [0, 1, 7, 12] if scope.control.is_relocatable else [7]
        for operand in operands:
            flags.append(len(call))
            scope.note_address(operand, len(call))
            call += scope.field(operand, ADDRESS_DIGITS)
        for position in flags:
            call[position] |= FLAG
        return bytes(call) + ending

    length = OPERANDS_AT + ADDRESS_DIGITS * len(operands) + len(ending)
    return Placement(length, 0, digits, is_even=True)


def lay_out_slot(scope: Scope) -> Placement:
    """SLOT: an address that is stored at a given place, and is relocated as a DSA's is."""
    place, entry, _ = scope.parse()

    def digits() -> bytearray:
        scope.note_address(entry, 0)
        address = scope.address(entry)
        address[0] |= FLAG
        return address

    return Placement(ADDRESS_DIGITS, ADDRESS_DIGITS - 1, digits, scope.given_address(place))


def find_warnings(program: AssembledCode) -> Iterator[Diagnostic]:
    """Warn of the first macro that is loaded, and so may run, before the routines are."""
    early = (s for segment in program.segments[:-1] for s in segment.statements if s.is_macro)
    if any(s.is_subroutine for s in program.statements) and (macro := next(early, None)):
        card, message = macro.card, f"the routine for {macro.operation} is not loaded at the TCD"
        hint = "routines load with the last segment, so this macro must not run before then"
        yield card.diagnose("warning", "early-macro", message, hint)


def routine_cards(operations: Iterable[str], control: ControlCards) -> list[Card]:
    """Return the statements of all the routines that a program with these operations needs."""
    called = _macros_among(operations)
    if control.no_subroutines:  # Monitor's own library will serve IBM's macros.
        called = [macro for macro in called if not _monitor_slot(macro, control)]
    if not called:
        return []
    needed = _with_those_they_call(called, control)
    rows = [f"MANT DS ,{control.mantissa_length}", f"NOISE DS ,{control.noise_digit}"]
    for macro in needed:
        rows += [f"{_entry(macro)} TFM ENTER+6,{macro.name}", f" B7 TAKE{macro.operand_count}"]
    for macro in called:
        if slot := _monitor_slot(macro, control):
            rows += [
                f"JOB.{macro.number} TF PICK+11,{_MONITOR_LINK}",
                " AM PICK+11,4",
                f" B7 {_entry(macro)}",
                f" {SLOT} {slot},JOB.{macro.number}",
            ]
    rows.append("STATUS DS ,401" if control.is_for_monitor else "STATUS DSC 1,0")
    return _cards("\n".join(rows), "subroutines/entries") + _cards_of_files(needed, control)


def _cards_of_files(macros: list[Macro], control: ControlCards) -> list[Card]:
    """Return the statements of PICK and of each file that these macros need, once."""
    errors = "errors_job" if control.is_for_monitor else "errors_card"
    needed = dict.fromkeys(file for macro in macros for file in macro.files)
    files = ["pick", *sorted(needed, key=lambda file: file != "errors")]  # It must follow PICK.
    return [card for file in files for card in _file_cards(errors if file == "errors" else file)]


def _macros_among(operations: Iterable[str]) -> list[Macro]:
    """Return the macros among these operations, in the order of the table."""
    names = set(operations)
    return [macro for macro in MACROS.values() if macro.name in names]


def _with_those_they_call(macros: list[Macro], control: ControlCards) -> list[Macro]:
    cards = _cards_of_files(macros, control)
    more = _macros_among([*(m.name for m in macros), *(card.operation for card in cards)])
    return macros if more == macros else _with_those_they_call(more, control)


def _monitor_slot(macro: Macro, control: ControlCards) -> int | None:
    """Return the address that II-D's linkage branches through, or None for card SPS's linkage."""
    if control.is_for_monitor and macro.number:
        return _MONITOR_TABLE - ADDRESS_DIGITS * macro.number
    return None


def _entry(macro: Macro) -> str:
    return f"{macro.name}.."


def _value(routines: SymbolTable, name: str) -> int:
    """Return the address of a routine's label, or 0 if an error kept it from getting one."""
    definition = routines.defined.get(name)
    return (definition.value or 0) if definition else 0


@cache
def _file_cards(name: str) -> list[Card]:
    return _cards((_FOLDER / f"{name}.sps").read_text(encoding="utf-8"), f"subroutines/{name}.sps")


def _cards(text: str, file: str) -> list[Card]:
    return [card for line in read(text, file).lines if (card := split(line))]
