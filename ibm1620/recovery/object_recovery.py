"""Turning a Monitor object deck into a source, and checking that the source loads as it does."""

import re
from collections.abc import Iterator, Sequence

from assembler import assemble
from assembler.diagnostics import AssemblyError
from assembler.disasm.object_source import likely_entry, object_source
from assembler.resolve import directives
from cards.object_decks import LOAD_ADDRESS, ObjectDeck, object_cards, read_object_deck
from ibm1620.recovery.recovery import Recovered, with_notes

_OTHER_LOAD_ADDRESS = 13_578
_ENTRY_ON_XEQ_CARD = re.compile(r"\|\|XEQ.{16}(\d{5})")


def recover_object_deck(cards: Sequence[str], name: str, entry: int | None) -> Recovered:
    """Disassemble the object deck among these cards, which may include its job cards."""
    deck, own, notes = read_object_deck(cards, name), object_cards(cards), []
    if entry is None and own.start and (found := _ENTRY_ON_XEQ_CARD.match(cards[own.start - 1])):
        entry = int(found[1])
    if entry is None:
        entry = 0 if deck.subprogram_name else likely_entry(deck)
        notes.append("An object deck does not hold its entry, so the operand of DEND is a guess.")
    if deck.needs_subroutines:
        notes.append("Its first digits are the header that asks Monitor for IBM's subroutines.")
    source = object_source(deck, entry)
    differences = list(_differences(source, deck))
    notes += (f"Not as the original: {difference}." for difference in differences)
    rest = [card.rstrip() for card in cards[own.stop :]]
    end = next((n for n, card in enumerate(rest) if card.startswith("||")), len(rest))
    if any(rest[:end]):
        source += "".join(f"{directives.CARD} {card}".rstrip() + "\n" for card in rest[:end])
    # A comment may not come between the control cards.
    controls = "".join(re.findall(r"(?m)^[|*].*\n", source)[: 1 + deck.is_relocatable])
    return Recovered(controls + with_notes(notes, source.removeprefix(controls)), differences)


def _differences(source: str, original: ObjectDeck) -> Iterator[str]:
    """How the source's deck loads differently, at either of two places in core."""
    try:
        copy = read_object_deck(assemble(source).monitor_deck(), "the copy")
    except AssemblyError as error:
        fault = error.diagnostics[0]
        yield f"asm refuses its line `{' '.join(fault.source.split())}`: {fault.message}"
        return
    for address in (LOAD_ADDRESS, _OTHER_LOAD_ADDRESS):
        for (old, _), (new, _) in zip(original.loads(address), copy.loads(address), strict=True):
            if changed := sorted({at for at, _ in old.items() ^ new.items()}):
                yield f"{len(changed)} digits load differently, from {changed[0]:05} on"
                return
