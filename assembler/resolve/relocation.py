"""What Monitor's loader does to a relocatable program, and warnings of where it goes wrong."""

from collections.abc import Iterator
from dataclasses import replace

from assembler.assembled import AssembledCode, Relocation, Segment, Statement
from assembler.diagnostics import Diagnostic
from assembler.resolve.expressions import ADDRESS_DIGITS
from cards.code import FLAG
from cards.errors import UserError
from cards.object_decks import add_to_address
from simulator.isa import INSTRUCTION_LENGTH, MEMORY_SIZES

#: For P and Q: the digit of an instruction whose flag marks the field, and where the field starts.
_MARKS = ((0, 2), (1, 7))


def moved_fields(statement: Statement) -> list[int]:
    """Return where each address that the loader relocates starts in a statement's digits."""
    digits, starts = statement.digits, [*statement.relocated_fields]
    if statement.relocation is Relocation.INSTRUCTIONS:
        for at in (0, INSTRUCTION_LENGTH):  # A macro begins with two instructions.
            starts += (
                at + start
                for mark, start in _MARKS
                if at + start + ADDRESS_DIGITS <= len(digits) and digits[at + mark] & FLAG
            )
    return starts


def find_warnings(program: AssembledCode) -> Iterator[Diagnostic]:
    """Warn of each statement with a flag inside an address that the loader relocates."""
    for statement in program.statements:
        digits, card = statement.digits, statement.card
        insides = (digits[at + 1 : at + ADDRESS_DIGITS - 1] for at in moved_fields(statement))
        if any(max(inside, default=0) >= FLAG for inside in insides):
            message = "a flag inside a relocatable address will make the loader relocate it wrongly"
            hint = "the loader's addition stops at the flag, so set it when the program runs"
            yield card.diagnose("warning", "flag-in-relocated-address", message, hint)


def relocated(program: AssembledCode, load_address: int) -> AssembledCode:
    """Return a relocatable program as an absolute one, as the loader leaves it at an address.

    A header at negative addresses is only for Monitor to read, so it is left out.
    """
    segments = []
    for segment in program.segments:
        moved = tuple(_moved(statement, load_address) for statement in segment.statements)
        segments.append(Segment(moved[-1].address, moved))
    statements = tuple(s for segment in segments for s in segment.statements)
    top = max((s.address + s.length for s in statements if s.digits or s.moves_counter), default=0)
    if top > MEMORY_SIZES[-1]:
        place = f"at {load_address:05}, {program.name} would reach {top - 1:05}"
        raise UserError(f"{place}, but core ends at {MEMORY_SIZES[-1] - 1:05}")
    memory = min(size for size in MEMORY_SIZES if size >= max(top, program.memory))
    moved_symbols = {n: program.symbols[n] + load_address for n in program.relocatable_symbols}
    return replace(
        program,
        entry=segments[-1].entry,
        end=program.end + load_address,
        memory=memory,
        core_size=max(program.core_size, memory),
        symbols=program.symbols | moved_symbols,
        relocatable_symbols=frozenset(),
        statements=statements,
        segments=tuple(segments),
        control=replace(program.control, is_relocatable=False, is_job=True),
    )


def _moved(statement: Statement, distance: int) -> Statement:
    digits = bytearray(statement.digits)
    for start in moved_fields(statement):
        add_to_address(digits, start, distance)
    return replace(
        statement,
        address=statement.address + (0 if statement.is_absolute else distance),
        digits=bytes(digits),
        is_absolute=True,
        relocation=Relocation.NONE,
        relocated_fields=(),
        is_outside_program=statement.address < 0,
    )
