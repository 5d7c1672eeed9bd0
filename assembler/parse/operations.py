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

#: Operations that IBM's assemblers do not have.
OUR_EXTENSIONS: Final = ("DFC", *(name for name in MACROS if MACROS[name].number is None))
#: Operations that only IBM's SPS II-D can assemble.
UNSUPPORTED: Final = ("DMES", "SAVE", "RSTR")

OPERATIONS: Final = INSTRUCTIONS | {*AREAS, *CONSTANTS, *MONITOR_CONSTANTS, *CONTROLS, *UNSUPPORTED}
#: All but the op codes that are written as numbers.
NAMED_OPERATIONS: Final = OPERATIONS - {*NUMERIC}
