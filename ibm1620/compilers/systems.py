"""Each card system: PDQ FORTRAN, GOTRAN, IBM's SPS and IPL-V."""

import re
from typing import ClassVar, Final

from assembler.diagnostics import AssemblyError, Diagnostic
from ibm1620.compilers.translation import SourceCard, Translator, read_source
from ibm1620.files.input_file import InputFile
from simulator.machine import Machine

# Parts of an IPL-V card. An integer's low five digits are in the link, and the rest in the symbol.
_TYPE, _PQ, _SYMBOL_AND_LINK = slice(40, 41), slice(48, 50), slice(50, 61)


class _Fortran(Translator):
    """A compiler whose source ends with END. Any cards after that are data."""

    @classmethod
    def cards_of(cls, file: InputFile) -> tuple[list[SourceCard], list[Diagnostic]]:
        """The cards without remarks, which PDQ knows only if two blanks follow the C."""
        from ibm1620.compilers.fortran_cards import fortran_cards

        return fortran_cards(file)

    @property
    def source_cards(self) -> list[str]:
        """The cards as far as END."""
        cards = super().source_cards
        return cards[: [re.sub(r"[\d ]", "", card) for card in cards].index("END") + 1]


class PdqFortran(_Fortran):
    """Compiles to an object deck, to which the compiler copies its subroutines."""

    parts, switches, finished_at = ("compiler", "subroutines"), "0101", 1864
    procedure = (
        "with switches 0101, load the compiler, the source and the subroutines; "
        "then load the deck that is punched, and the data"
    )
    error_pattern = r"ERROR NO\. ?([0-9]+)"
    causes: ClassVar = {
        "1": "the statement is wrongly formed",
        "2": "a subscript does not agree with a DIMENSION statement",
        "3": "a number is out of range; an integer has four digits at most",
        "4": "the symbol table is full; a core of 60,000 digits has room for more",
        "5": "the expression mixes integers and reals",
        "6": "a name has more than five characters",
        "7": "the IF lacks its switch number, or has a comma after its parenthesis",
        "8": "a comma follows the statement number in a DO",
        "9": "the DIMENSION ends with a comma, or has more than two dimensions",
        "10": "this is an unknown statement, or a FORMAT with no number",
        "11": "a field of the FORMAT is wrongly written",
        "12": "the FORMAT is wider than a line",
        "13": "the number of a FORMAT is missing",
    }

    def last_pass(self, machine: Machine) -> tuple[list[str], tuple[str, ...]]:
        """The deck that was punched, and the data."""
        return [*machine.punch.stacker, *self.data_cards], ()


def _has_two_operations(card: str) -> bool:
    expression = card.replace(" ", "").partition("=")[2]
    return len(re.findall(r"[A-Z0-9.)][-+*/]", expression)) > 1


class Gotran(_Fortran):
    """Checks the source. GOTRAN punches no deck, so the last pass translates it again."""

    parts, switches, finished_at = ("program",), "1010", 8514
    procedure = "load GOTRAN; with switch 1 on, start, to read the source; start again, to run it"
    error_pattern = r"ERROR ([AC][0-9])"
    causes: ClassVar = {
        "C1": "the symbol table is full",
        "C2": "there is no function of this name",
        "C3": "the sign of the operation is not one of + - * / **",
        "A1": "the machine found a bad character or address",
    }

    @classmethod
    def cards_of(cls, file: InputFile) -> tuple[list[SourceCard], list[Diagnostic]]:
        """The cards, and a warning for each that does more than one operation."""
        source, warnings = super().cards_of(file)
        message = "GOTRAN does only the first operation of a statement"
        doubtful = [card for card in source if _has_two_operations(card.text)]
        warnings += (one.diagnose("one-operation", message, "", "warning") for one in doubtful)
        return source, warnings

    def error_at_stop(self, machine: Machine, hint: str = "") -> Diagnostic:
        """The error for a statement that GOTRAN broke down at."""
        return super().error_at_stop(
            machine, "GOTRAN allows one operation in a statement, as in A=B+C"
        )

    def last_pass(self, machine: Machine) -> tuple[list[str], tuple[str, ...]]:
        """GOTRAN and the source. Switch 1 then makes READ take cards, if there are any."""
        setting = "on" if self.program_run.media or self.data_cards else "off"
        steps = "switch 1 on", "start", f"switch 1 {setting}", "start"
        return [*self.compiler, *self.source_cards, *self.data_cards], steps


class IbmSps(Translator):
    """Assembles in two passes, to a condensed object deck."""

    parts, switches, second_pass_at, finished_at = ("assembler",), "1010", 12040, 12664
    wants_subroutines_at = 12992
    procedure = (
        "with switches 1010, load the assembler; start with the source in the hopper, twice; "
        "then load the deck that is punched, and start"
    )
    error_pattern = r"^(?:.{6}\+[0-9]{4})? +ER ?([0-9]+) *$"
    causes: ClassVar = {
        "1": "the label or the operation holds a record mark",
        "2": "a product has more than ten digits",
        "3": "the operation, in columns 12 to 15, is unknown or missing",
        "4": "a $ is in the wrong place",
        "5": "a symbol is undefined or ill-formed, or a number has more than five digits",
        "6": "a DSA has more than ten operands",
        "7": "a DSB has no count",
        "8": "a constant is missing, is longer than 50, or does not match its length",
        "9": "the symbol table is full",
        "10": "the label is defined twice",
        "11": "a result has more than five digits",
        "12": "the operand of HEAD is a special character",
        "13": "the operand of HEAD is longer than one character",
        "14": "the label is ill-formed",
    }

    @classmethod
    def cards_of(cls, file: InputFile) -> tuple[list[SourceCard], list[Diagnostic]]:
        """The cards, of which any after DEND are data."""
        source = read_source(file)
        if not any(card.text[11:15] == "DEND" for card in source):
            hint = (
                "IBM's SPS needs card columns: labels from 6, operations from 12, operands from 16"
            )
            message = "no line has DEND in columns 12 to 15"
            raise AssemblyError([source[-1].diagnose("no-dend", message, hint)])
        return source, []

    @property
    def source_cards(self) -> list[str]:
        """The cards as far as DEND."""
        cards = super().source_cards
        return cards[: [card[11:15] for card in cards].index("DEND") + 1]

    def error_at_stop(self, machine: Machine, hint: str = "") -> Diagnostic:
        """The error for a program that has macros, or that the assembler broke down at."""
        if machine.stop.address != self.wants_subroutines_at:
            return super().error_at_stop(machine)
        message = "the program's macros need IBM's subroutine deck, which the library lacks"
        return self.source[self.card].diagnose("macros", message, "Monitor I has the subroutines")

    def last_pass(self, machine: Machine) -> tuple[list[str], tuple[str, ...]]:
        """The deck that was punched, and the data."""
        return [*machine.punch.stacker, *self.data_cards], ("start",)


class IplV(Translator):
    """Checks that the source loads. It goes between the two halves of the system's deck."""

    parts, switches, finished_at = ("loader", "subroutines", "interpreter"), "0000", 0
    reads_ahead = 1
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

    def last_pass(self, machine: Machine) -> tuple[list[str], tuple[str, ...]]:
        """The same cards again."""
        return [*self.compiler, *self.source_cards, *self.behind], ("start",)


#: Each card system, by the name that the catalogue gives it.
SYSTEMS: Final[dict[str, type[Translator]]] = {
    "pdq-fortran": PdqFortran,
    "gotran": Gotran,
    "sps": IbmSps,
    "ipl-v": IplV,
}
