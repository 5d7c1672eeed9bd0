"""The list of files that the compiled processor is made from. The build reads this module too."""

import zlib
from collections.abc import Iterable
from pathlib import Path

EXTENSION = "simulator.cpu._compiled"

#: The modules that are compiled, each after those that it imports.
MODULES = (
    "simulator.cpu.state",
    "simulator.cpu.addressing",
    "simulator.cpu.packed_digits",
    "simulator.cpu.numbers",
    "simulator.cpu.moves",
    "simulator.cpu.adder",
    "simulator.cpu.multiply",
    "simulator.cpu.divide",
    "simulator.cpu.floating",
    "simulator.cpu.index",
    "simulator.cpu.binary",
    "simulator.cpu.sectors",
    "simulator.cpu.cycle",
    "simulator.cpu.probe",
)

#: The modules whose constants are compiled in with them.
CONSTANT_MODULES = (
    "simulator.cpu.decode_tables",
    "simulator.cpu.c_types",
    "simulator.cpu.model_2_sums",
    "simulator.isa",
    "cards.code",
)

#: The files of both kinds of module, and this one. Every installation has them.
SOURCE_FILES = tuple(
    name.replace(".", "/") + ".py" for name in (*MODULES, *CONSTANT_MODULES, __name__)
)

#: The files that do the compiling. A checkout has them, but an installed wheel does not.
BUILD_FILES = (
    "setup.py",
    "tools/checks.py",
    "tools/declarations.py",
    "tools/dialect.py",
    "tools/rewriting.py",
    "tools/translate.py",
)

ROOT = Path(__file__).parents[2]


def checksum_of(files: Iterable[str]) -> int:
    """Return the checksum of files that are named from the project's root."""
    return zlib.crc32(b"".join((ROOT / name).read_bytes() for name in files))


def checksum() -> int:
    """Return the checksum of the source files, and of the build files too if they are here."""
    in_checkout = all((ROOT / name).is_file() for name in BUILD_FILES)
    return checksum_of(SOURCE_FILES + BUILD_FILES if in_checkout else SOURCE_FILES)


def valid_checksums() -> tuple[int, int]:
    """Return what `checksum` will give for today's files: in a checkout, and once installed."""
    return checksum_of(SOURCE_FILES + BUILD_FILES), checksum_of(SOURCE_FILES)
