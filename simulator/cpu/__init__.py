"""The processor: plain typed Python that is also compiled, as a whole, into one extension.

    state       core, registers and indicators        cycle      fetch, execute, run
    addressing  indexing and indirect addresses       probe      the run loop of the debugger
    moves, adder, multiply, divide, floating, index, binary      the operations
    words, numbers   shortcuts: eight digits at once, and fields as integers
    forms, kinds     the decoding tables, and the C types

The extension holds a checksum of these sources and is used only while that matches, so it can
never hide an edit. IBM1620_INTERPRETED=1 in the environment also turns it off.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from simulator.cpu.manifest import EXTENSION, checksum


def _extension_is_usable() -> bool:
    if os.environ.get("IBM1620_INTERPRETED", "0") not in ("", "0"):
        return False
    try:
        return bool(checksum() == import_module(EXTENSION).CHECKSUM)
    except ImportError:
        return False


COMPILED = _extension_is_usable()

if TYPE_CHECKING or not COMPILED:
    from simulator.cpu.addressing import resolve
    from simulator.cpu.cycle import read_indicator, run
    from simulator.cpu.probe import Probe, run_probed
    from simulator.cpu.state import Cpu, wrote
else:
    from simulator.cpu._compiled import Cpu, Probe, read_indicator, resolve, run, run_probed, wrote

__all__ = ["COMPILED", "Cpu", "Probe", "read_indicator", "resolve", "run", "run_probed", "wrote"]
