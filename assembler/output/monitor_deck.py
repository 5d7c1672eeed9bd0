"""Writing a program as an object deck for Monitor I's loader."""

from collections.abc import Iterator

from assembler.assembled import AssembledCode, Relocation, Statement
from assembler.diagnostics import AssemblyError
from assembler.output.loader import refuse_data
from assembler.parse.source import MONITOR_ORIGIN, ORIGIN
from cards.code import BY_DIGIT
from cards.object_decks import ADDRESS_DIGITS, Item, ItemCode, ObjectDeck
from simulator.isa import INSTRUCTION_LENGTH

_LINKAGE_LENGTH = 2 * INSTRUCTION_LENGTH  # The instructions that a macro starts with.


def make_monitor_deck(program: AssembledCode) -> list[str]:
    """Return the deck, as a line of text for each card. Its items are in the source's order."""
    refuse_data(program, program.data_tape, "paper tape")
    items: list[Item] = []
    for statement in program.statements:
        if cause := _obstacle(program, statement):
            line = statement.card.line
            error = line.diagnose("error", 0, len(line.text), "not-for-monitor", cause)
            raise AssemblyError([error])
        items += _items(statement)
    items.append(Item(ItemCode.END, program.end, not program.control.is_relocatable))
    return [*ObjectDeck(tuple(items)).cards(), *program.data_cards]


def _obstacle(program: AssembledCode, statement: Statement) -> str:
    """Return why Monitor could not load a statement, or nothing if it could."""
    if not BY_DIGIT.keys() >= set(statement.digits):
        return "no card can hold a digit of this statement"
    if statement.is_loaded_by_program:
        return "Monitor's loader cannot skip a routine for the program to read"
    if program.control.is_for_monitor:
        return ""
    if statement.operation == "TRA":
        return "this TRA would call the card loader; put a card ||SPS first, to get Monitor's TRA"
    if statement.digits and ORIGIN <= statement.address < MONITOR_ORIGIN:
        return f"this would overwrite Monitor; start the program at {MONITOR_ORIGIN} or above"
    return ""


def _items(statement: Statement) -> Iterator[Item]:
    def item(code: ItemCode, offset: int, digits: bytes) -> Item:
        return Item(code, statement.address + offset, statement.is_absolute, digits)

    digits, done = statement.digits, 0
    if statement.operation == "TCD":
        yield item(ItemCode.RUN, 0, b"")
    if statement.operation == "DNB" and digits:
        yield item(ItemCode.BLANKS, 0, digits)
        return
    if statement.relocation is Relocation.INSTRUCTIONS:
        done = min([len(digits), _LINKAGE_LENGTH, *statement.relocated_fields])
        yield item(ItemCode.INSTRUCTIONS, 0, _padded(digits[:done]))
    elif statement.is_instruction and len(digits) < INSTRUCTION_LENGTH:
        digits = _padded(digits)
    for start in statement.relocated_fields:
        if done < start:
            yield item(ItemCode.DIGITS, done, digits[done:start])
        done = start + ADDRESS_DIGITS
        yield item(ItemCode.ADDRESSES, start, digits[start:done])
    if digits[done:]:
        yield item(ItemCode.DIGITS, done, digits[done:])


def _padded(digits: bytes) -> bytes:
    """Fill out the last instruction with zeros, as SPS II-D does for B7 and BB2."""
    return digits + bytes(-len(digits) % INSTRUCTION_LENGTH)
