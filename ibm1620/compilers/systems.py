"""Each card system: PDQ FORTRAN, GOTRAN and IBM's SPS. IPL-V has a file of its own."""

import re
from typing import ClassVar, Final

from assembler.diagnostics import AssemblyError, Diagnostic
from assembler.parse.source import OPERANDS, OPERATION
from ibm1620.compilers.ipl_v import IplV
from ibm1620.compilers.translation import SourceCard, Translator, read_source
from ibm1620.files.input_file import InputFile
from simulator.machine import Machine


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
    full_table_code = "4"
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
    full_table_code = "c1"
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
    full_table_code = "9"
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
        if not any(card.text[OPERATION:OPERANDS] == "DEND" for card in source):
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
        return cards[: [card[OPERATION:OPERANDS] for card in cards].index("DEND") + 1]

    def error_at_stop(self, machine: Machine, hint: str = "") -> Diagnostic:
        """The error for a program that has macros, or that the assembler broke down at."""
        if machine.stop.address != self.wants_subroutines_at:
            return super().error_at_stop(machine)
        message = "the program's macros need IBM's subroutine deck, which the library lacks"
        return self.source[self.card].diagnose("macros", message, "Monitor I has the subroutines")

    def last_pass(self, machine: Machine) -> tuple[list[str], tuple[str, ...]]:
        """The deck that was punched, and the data."""
        return [*machine.punch.stacker, *self.data_cards], ("start",)


#: Each card system, by the name that the catalogue gives it.
SYSTEMS: Final[dict[str, type[Translator]]] = {
    "pdq-fortran": PdqFortran,
    "gotran": Gotran,
    "sps": IbmSps,
    "ipl-v": IplV,
}
