"""The words that can stand in the operation field."""

from typing import Final

from assembler.parse.macro_table import MACROS
from simulator.isa import CARRIAGE_CODES, MNEMONICS

NUMERIC: Final = tuple(f"{code:02}" for code in range(100))
INSTRUCTIONS: Final = frozenset((*MNEMONICS, *CARRIAGE_CODES, *NUMERIC, *MACROS, "CALL", "TRA"))
AREAS: Final = ("DS", "DSS", "DAS", "DSB")
CONSTANTS: Final = ("DC", "DSC", "DAC", "DSAC", "DSA", "DNB", "DGM", "DDA", "DVLC", "DOT", "DFC")
CONTROLS: Final = ("DORG", "DEND", "HEAD", "TCD", "SEND")
DEFINE_NO_LABEL: Final = ("DEND", "HEAD", "TCD", "SEND")

#: Operations that other SPS processors have, each with what it would take to assemble it.
UNSUPPORTED: Final = {
    name: need
    for names, need in (
        (
            "FA FS FM FD DIV FSQR FSIN FCOS FATN FEX FEXT FLN FLOG FSRS FSLS TFLS BTFS",
            "IBM's deck of arithmetic subroutines",
        ),
        (
            "GET PUT SEEK DTN DTA DCN DCA DPTN DPTA DPRN DPRA DD DDW DMES",
            "Monitor's input and output routines",
        ),
    )
    for name in names.split()
    if name not in MACROS
}

OPERATIONS: Final = INSTRUCTIONS | {*AREAS, *CONSTANTS, *CONTROLS, *UNSUPPORTED}
