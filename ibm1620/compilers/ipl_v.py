"""Beyer's IPL-V of 1963: loading a source, and checking it against what the system has."""

import re
from collections.abc import Iterator
from typing import ClassVar, Final

from assembler.diagnostics import Diagnostic
from cards.code import VALUE
from ibm1620.compilers.translation import SourceCard, Translator, read_source
from ibm1620.files.input_file import InputFile
from simulator.machine import Machine

# Parts of a card. An integer's low five digits are in the link, and the rest in the symbol.
_TYPE, _PQ, _SYMBOL_AND_LINK = slice(40, 41), slice(48, 50), slice(50, 61)

_FIRST_CELL: Final = 15444  # Where the cell of J0 starts, by the interpreter's listing.
_CELL_LENGTH: Final = 12
_LAST_ROUTINE: Final = 200
#: The routines that call others. The loader keeps a routine only if some card names it.
_CALLS: Final = {81: [80], 82: [80, 81], 83: [80, 81, 82], 134: [130]}


class IplV(Translator):
    """Checks that the source loads. It goes between the two halves of the system's deck."""

    parts, switches, finished_at = ("loader", "subroutines", "interpreter"), "0000", 0
    reads_ahead = 1
    full_core_codes = ("overlap", "stopped")
    procedure = "load the first deck, the source, the subroutines and the second deck; start"
    causes: ClassVar = {
        "NO TYPE 9": "a program starts with a card that has 9 in column 41",
        "BAD SYMBOL": "the name or the symbol is wrongly written",
        "BAD LINK": "the link is wrongly written",
        "ILLEGAL TYPE": "the card's type, in column 41, is not allowed here",
        "ILLEGAL LOADING ADDRESS": "nothing can be loaded under this name",
        "UNDEFINED REGIONAL SYMBOL": "no card of type 2 defines a region that holds this symbol",
        "ILLEGAL DATA TERM": "the data term is of a kind that this system lacks",
        "ILLEGAL OP CODE": "P or Q is not allowed",
        "ILLEGAL P": "P, in column 49, is not allowed",
        "ILLEGAL Q": "Q, in column 50, is not allowed",
        "LINKAGE IMPOSSIBLE": "the list does not end, or a cell has nothing to link to",
        "SYMBOL TABLE FULL": "the list has too many local symbols",
        "CARDS NOT IN ORDER": "the cards are not in order",
        "OVERLAP": "the program does not fit in core",
        "MULTIPLE REGION DEFINITION": "the region is defined twice",
        "TYPE 2 OR 3 CARD ERROR": "this card of type 2 or 3 is wrongly written",
    }
    error_pattern = f"({'|'.join(causes)})$"

    @classmethod
    def cards_of(cls, file: InputFile) -> tuple[list[SourceCard], list[Diagnostic]]:
        """The cards, with each integer moved to end in column 61, and a warning for each move."""
        source, warnings, in_data = read_source(file), [], False
        for number, (card, line) in enumerate(source):
            if card[_TYPE] == "5":  # A header, whose Q is odd if data follows.
                in_data = card[_PQ][1] in "13579"
            is_integer = in_data and card[_TYPE] in " 0" and card[_PQ] in ("01", " 1")
            if is_integer and re.fullmatch(" *[0-9]+ +", card[_SYMBOL_AND_LINK]):
                digits = card[_SYMBOL_AND_LINK].strip()
                start, stop = _SYMBOL_AND_LINK.start, _SYMBOL_AND_LINK.stop
                aligned = f"{card[:start]}{digits[:-5]:>5} {digits[-5:]:>5}{card[stop:]}"
                source[number] = SourceCard(aligned, line)
                message = f"the integer {digits} was moved to end in column 61"
                hint = "IPL-V would read the blanks after it as zeros"
                warnings.append(line.diagnose("moved", message, hint, (start, stop), "warning"))
        return source, warnings

    @classmethod
    def mend_card(cls, card: str) -> str:
        """The card with J8 for JB, a slip that two cards of the transcribed subroutines have."""
        return card.replace(" JB ", " J8 ")

    def error_at_stop(self, machine: Machine, hint: str = "") -> Diagnostic:
        """The error for a loader that has broken down, as it does when it runs out of cells."""
        message = f"the loader broke down here, probably because {machine.memory:,} digits are full"
        return self.source[self.card].diagnose("stopped", message, str(machine.stop))

    def warnings_after(self, machine: Machine) -> Iterator[Diagnostic]:
        """Warn of each J routine that the source names and that cannot work."""
        start = _SYMBOL_AND_LINK.start
        for card, line in self.source:
            names = re.finditer(r"\bJ([0-9]+)", card[_SYMBOL_AND_LINK] * (card[_TYPE] in " 0"))
            for name in (one for one in names if int(one[1]) <= _LAST_ROUTINE):
                number, span = int(name[1]), (start + name.start(), start + name.end())
                lacking = [f"J{n}" for n in _CALLS.get(number, ()) if not _is_loaded(machine, n)]
                if not _is_loaded(machine, number):
                    message, hint = f"this system has no {name[0]}", "the run stops if it is called"
                elif lacking:
                    message = f"{name[0]} calls {' and '.join(lacking)}, which no card names"
                    hint = "a routine is loaded only if it is named, so name it in any list"
                elif number == 66:
                    message = "J66 adds its symbol with a P and Q of 04, a fault of the 1963 system"
                    hint = "look for the symbol with J62, and add it with J64"
                else:
                    continue
                yield line.diagnose("routine", message, hint, span, "warning")

    def last_pass(self, machine: Machine) -> tuple[list[str], tuple[str, ...]]:
        """The same cards again."""
        return [*self.compiler, *self.source_cards, *self.behind], ("start",)


def _is_loaded(machine: Machine, routine: int) -> bool:
    """Whether the loader has put anything in a J routine's cell, before its record marks."""
    digits = machine.core.read(_FIRST_CELL + _CELL_LENGTH * routine, _CELL_LENGTH - 2)
    return any(digit & VALUE for digit in digits)
