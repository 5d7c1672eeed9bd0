"""The words that can stand in the operation field."""

from typing import Final

from assembler.parse.macro_table import MACROS
from simulator.isa import CARRIAGE_CODES, MNEMONICS

NUMERIC: Final = tuple(f"{code:02}" for code in range(100))
MONITOR_MACROS: Final = ("CALL", "TRA", "GET", "PUT", "SEEK")
INSTRUCTIONS: Final = frozenset((*MNEMONICS, *CARRIAGE_CODES, *NUMERIC, *MACROS, *MONITOR_MACROS))
AREAS: Final = ("DS", "DSS", "DAS", "DSB")
CONSTANTS: Final = ("DC", "DSC", "DAC", "DSAC", "DSA", "DNB", "DGM", "DDA", "DVLC", "DOT", "DFC")
#: The declaratives that name a device for GET and PUT, each with Monitor's code for it.
DEVICE_CODES: Final = {
    "DTN": 0,
    "DPTN": 2,
    "DCN": 4,
    "DTA": 6,
    "DPTA": 8,
    "DCA": 10,
    "DPRN": 14,
    "DPRA": 18,
}
MONITOR_CONSTANTS: Final = (*DEVICE_CODES, "DD", "DDW")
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
            "DMES SAVE RSTR",
            "a part of IBM's SPS II-D",
        ),
    )
    for name in names.split()
    if name not in MACROS
}

OPERATIONS: Final = INSTRUCTIONS | {*AREAS, *CONSTANTS, *MONITOR_CONSTANTS, *CONTROLS, *UNSUPPORTED}
