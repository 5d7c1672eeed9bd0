"""An assembled program as a deck, a tape or a core image."""

from assembler.program import Program
from cards.media import CoreImage, Deck, Medium, Tape


def medium_of(program: Program, kind: type[Medium]) -> Medium:
    """The self-loading deck, self-loading tape or core image of a program."""
    if kind is CoreImage:
        return CoreImage(program.image())
    return Tape(program.tape()) if kind is Tape else Deck(program.deck())
