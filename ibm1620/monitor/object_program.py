"""An object deck that is to be run or stored, and the control card that has Monitor do so."""

from collections.abc import Sequence
from typing import NamedTuple

from assembler.disasm.object_source import likely_entry
from cards.errors import MediaError, Remedy
from cards.object_decks import ObjectDeck, object_cards, read_object_deck


class ObjectProgram(NamedTuple):
    """A Monitor object deck, with the name of its file."""

    name: str
    deck: ObjectDeck
    #: Its own cards, and then any data that followed them in the file.
    cards: Sequence[str]
    #: Where it starts, if that is known. If it is relocatable, this counts from its first digit.
    entry: int | None = None

    @property
    def start(self) -> int:
        """The entry, or else the best guess at it."""
        if self.entry is not None:
            return self.entry
        return 0 if self.deck.subprogram_name else likely_entry(self.deck)

    def running_card(self) -> str:
        """The XEQ card that loads the deck from the reader and starts it."""
        if name := self.deck.subprogram_name:
            cause = f"this is the FORTRAN subprogram {name}, which cannot run alone"
            raise MediaError(self.name, cause).with_remedy(Remedy("store-subprogram", name))
        if self.deck.is_fortran:
            cause = "a compiled FORTRAN main program cannot be run from cards here; run its source"
            raise MediaError(self.name, cause)
        return f"{'||XEQS' if self.deck.needs_subroutines else '||XEQ':21}{self.start:05}5"

    def storing_card(self, name: str) -> str:
        """The card that has the disk utility read the deck (C) and store it as it is (S)."""
        subroutines = "S" if self.deck.needs_subroutines else ""
        return f"{'*DLOAD' + name:43}{self.start:05}{'CS':11}{subroutines}"


def read_object_program(cards: Sequence[str], name: str, entry: int | None) -> ObjectProgram:
    """The program on the cards of a bare object deck. Raise MediaError if it is damaged."""
    deck, own = read_object_deck(cards, name), object_cards(cards)
    kept = [card for card in cards[own.start : own.stop] if card.strip()]
    return ObjectProgram(name, deck, [*kept, *cards[own.stop :]], entry)
