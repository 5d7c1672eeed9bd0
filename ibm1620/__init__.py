"""An SPS assembler and an exact simulator for the IBM 1620. docs/python.md is the manual.

The names here are the whole public interface. Each is imported when it is first used, so that a
command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assembler import assemble as assemble
    from assembler.diagnostics import AssemblyError as AssemblyError
    from assembler.diagnostics import Diagnostic as Diagnostic
    from assembler.disasm.disassembler import disassemble as disassemble
    from assembler.program import Program as Program
    from cards.errors import MediaError as MediaError
    from cards.errors import OperatorError as OperatorError
    from ibm1620.console.operator import Operator as Operator
    from ibm1620.debug.debugger import Debugger as Debugger
    from ibm1620.storage.lesson_file import read_lessons as read_lessons
    from ibm1620.storage.machine_file import open_machine as open_machine
    from ibm1620.storage.machine_file import save_machine as save_machine
    from ibm1620.storage.reading import assemble_file as assemble_file
    from ibm1620.storage.reading import read_deck as read_deck
    from ibm1620.storage.reading import read_tape as read_tape
    from ibm1620.storage.writing import write_deck as write_deck
    from ibm1620.storage.writing import write_tape as write_tape
    from programs.fortyfour.driver import FortyFour as FortyFour
    from programs.game import GameError as GameError
    from programs.jotto.driver import Jotto as Jotto
    from programs.ttt.driver import TicTacToe as TicTacToe
    from simulator.cpu import COMPILED as COMPILED
    from simulator.machine import Machine as Machine
    from simulator.stops import Stop as Stop

__version__ = "1.0.0"

_EXPORTS = {
    "assembler": "assemble",
    "assembler.diagnostics": "AssemblyError Diagnostic",
    "assembler.disasm.disassembler": "disassemble",
    "assembler.program": "Program",
    "cards.errors": "MediaError OperatorError",
    "ibm1620.debug.debugger": "Debugger",
    "ibm1620.storage.reading": "assemble_file read_deck read_tape",
    "ibm1620.storage.lesson_file": "read_lessons",
    "ibm1620.console.operator": "Operator",
    "ibm1620.storage.machine_file": "open_machine save_machine",
    "ibm1620.storage.writing": "write_deck write_tape",
    "programs.fortyfour.driver": "FortyFour",
    "programs.jotto.driver": "Jotto",
    "programs.game": "GameError",
    "programs.ttt.driver": "TicTacToe",
    "simulator.cpu": "COMPILED",
    "simulator.machine": "Machine",
    "simulator.stops": "Stop",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'ibm1620' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__():
        return [*__all__, "__version__"]
