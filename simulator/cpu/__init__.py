"""The processor: plain typed Python that is also compiled, as a whole, into one extension.

    state           core, registers and indicators
    cycle           fetch, execute and run
    probe           the debugger's run loop
    addressing      indexing and indirect addresses
    moves, adder, multiply, divide, floating, index, binary     the operations
    sectors         the processor's side of a disk operation
    packed_digits   shortcuts that work on eight digits at once
    numbers         shortcuts that treat fields as binary integers
    decode_tables   the tables that decode op codes and addresses
    c_types         the C types, the marks for the translator, and shared constants
    manifest        the list of files that the extension is made from

The extension holds a checksum of those files and is used only while that matches, so it can never
hide an edit. IBM1620_INTERPRETED=1 in the environment also turns it off.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from simulator.cpu.manifest import EXTENSION, checksum


def _extension_is_usable() -> bool:
    """Return whether the extension is wanted, is built, and was built from these sources."""
    if os.environ.get("IBM1620_INTERPRETED", "0") not in ("", "0"):
        return False
    try:
        return checksum() in getattr(import_module(EXTENSION), "CHECKSUMS", ())
    except ImportError:
        return False


COMPILED = _extension_is_usable()

if TYPE_CHECKING or not COMPILED:
    from simulator.cpu.addressing import resolve
    from simulator.cpu.cycle import read_indicator, run
    from simulator.cpu.probe import Probe, run_probed
    from simulator.cpu.sectors import begin_disk_operation, move_sectors
    from simulator.cpu.state import Cpu, wrote
else:
    from simulator.cpu._compiled import (
        Cpu,
        Probe,
        begin_disk_operation,
        move_sectors,
        read_indicator,
        resolve,
        run,
        run_probed,
        wrote,
    )

__all__ = [
    "COMPILED",
    "Cpu",
    "Probe",
    "begin_disk_operation",
    "move_sectors",
    "read_indicator",
    "resolve",
    "run",
    "run_probed",
    "wrote",
]
