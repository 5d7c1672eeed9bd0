"""What Monitor's loader does to a relocatable program, and warnings of where it goes wrong."""

from collections.abc import Iterator

from assembler.assembled import AssembledCode, Relocation, Statement
from assembler.diagnostics import Diagnostic
from assembler.resolve.expressions import ADDRESS_DIGITS
from cards.code import FLAG
from simulator.isa import INSTRUCTION_LENGTH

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
            yield card.line.diagnose(
                "warning", *card.operation_span, "flag-in-relocated-address", message, hint
            )
