"""Which files the compiled processor is made from. The build reads this module too."""

import zlib
from pathlib import Path

EXTENSION = "simulator.cpu._compiled"

#: The modules that are compiled, each after those that it imports.
MODULES = (
    "state",
    "addressing",
    "packed_digits",
    "numbers",
    "moves",
    "adder",
    "multiply",
    "divide",
    "floating",
    "index",
    "binary",
    "cycle",
    "probe",
)

#: The modules whose constants are compiled in with them.
_CONSTANTS = ("decode_tables.py", "c_types.py", "../isa.py", "../../cards/code.py")

FOLDER = Path(__file__).parent


def checksum() -> int:
    names = (*(f"{module}.py" for module in MODULES), *_CONSTANTS)
    return zlib.crc32(b"".join((FOLDER / name).read_bytes() for name in names))
