"""An SPS assembler and an exact simulator for the IBM 1620. docs/python.md is the manual.

The names here are the whole public interface. Each is imported when it is first used, so that a
command starts quickly.
"""

import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from typing import TYPE_CHECKING, Any

from ibm1620.version import __version__ as __version__

if TYPE_CHECKING:
    from assembler import analyze as analyze
    from assembler import assemble as assemble
    from assembler.analysis import Analysis as Analysis
    from assembler.diagnostics import AssemblyError as AssemblyError
    from assembler.diagnostics import Diagnostic as Diagnostic
    from assembler.disasm.disassembler import disassemble as disassemble
    from assembler.listings.check import check_listing as check_listing
    from assembler.listings.source import listing_source as listing_source
    from assembler.program import Program as Program
    from cards.errors import MediaError as MediaError
    from cards.errors import OperatorError as OperatorError
    from cards.errors import UserError as UserError
    from cards.markup import DeckPicture as DeckPicture
    from cards.media import DiskPack as DiskPack
    from ibm1620.console.operator import Operator as Operator
    from ibm1620.debug.debugger import Debugger as Debugger
    from ibm1620.files.input_file import assemble_file as assemble_file
    from ibm1620.files.input_file import open_machine as open_machine
    from ibm1620.files.input_file import read_deck as read_deck
    from ibm1620.files.input_file import read_pack as read_pack
    from ibm1620.files.input_file import read_tape as read_tape
    from ibm1620.files.source_lines import JobError as JobError
    from ibm1620.files.user_files import save_machine as save_machine
    from ibm1620.files.user_files import write_deck as write_deck
    from ibm1620.files.user_files import write_pack as write_pack
    from ibm1620.files.user_files import write_tape as write_tape
    from ibm1620.games.lesson_file import read_lessons as read_lessons
    from ibm1620.grading.running import grade as grade
    from ibm1620.headless import run_fortran as run_fortran
    from ibm1620.headless import run_library as run_library
    from ibm1620.library.catalogue import library_entries as library_entries
    from ibm1620.recovery.examining import identify as identify
    from ibm1620.recovery.patch_file import patch_file as patch_file
    from programs.copying import copy_ttt as copy_ttt
    from programs.fortyfour.driver import FortyFour as FortyFour
    from programs.game import GameError as GameError
    from programs.jotto.driver import Jotto as Jotto
    from programs.ttt.driver import TicTacToe as TicTacToe
    from programs.ttt.lab.comparing import compare_ttt as compare_ttt
    from programs.ttt.lab.training import train_ttt as train_ttt
    from programs.ttt.proof.verifying import verify_ttt as verify_ttt
    from simulator.cpu import COMPILED as COMPILED
    from simulator.machine import Machine as Machine
    from simulator.stops import Cause as Cause
    from simulator.stops import Stop as Stop

# Our other packages, each of which needs only those before it.
_PACKAGES = ("cards", "simulator", "assembler", "programs")

# The public names: by the last of those packages that they need, and then by module.
_EXPORTS = {
    "cards": {
        "cards.errors": "MediaError OperatorError UserError",
        "cards.markup": "DeckPicture",
        "cards.media": "DiskPack",
        "ibm1620.library.catalogue": "library_entries",
    },
    "simulator": {
        "simulator.cpu": "COMPILED",
        "simulator.machine": "Machine",
        "simulator.stops": "Cause Stop",
    },
    "assembler": {
        "assembler": "analyze assemble",
        "assembler.analysis": "Analysis",
        "assembler.diagnostics": "AssemblyError Diagnostic",
        "assembler.disasm.disassembler": "disassemble",
        "assembler.listings.check": "check_listing",
        "assembler.listings.source": "listing_source",
        "assembler.program": "Program",
        "ibm1620.console.operator": "Operator",
        "ibm1620.recovery.patch_file": "patch_file",
        "ibm1620.debug.debugger": "Debugger",
        "ibm1620.grading.running": "grade",
        "ibm1620.recovery.examining": "identify",
        "ibm1620.files.source_lines": "JobError",
        "ibm1620.headless": "run_fortran run_library",
        "ibm1620.files.input_file": "assemble_file open_machine read_deck read_pack read_tape",
        "ibm1620.files.user_files": "save_machine write_deck write_pack write_tape",
    },
    "programs": {
        "ibm1620.games.lesson_file": "read_lessons",
        "programs.copying": "copy_ttt",
        "programs.fortyfour.driver": "FortyFour",
        "programs.game": "GameError",
        "programs.jotto.driver": "Jotto",
        "programs.ttt.driver": "TicTacToe",
        "programs.ttt.lab.comparing": "compare_ttt",
        "programs.ttt.lab.training": "train_ttt",
        "programs.ttt.proof.verifying": "verify_ttt",
    },
}
_HOMES = {
    name: (module, last_package)
    for last_package, modules in _EXPORTS.items()
    for module, names in modules.items()
    for name in names.split()
}


def _refuse_hidden_packages(last_package: str) -> None:
    """Raise ImportError if a user's file would be imported in place of one of our packages."""
    home = os.path.dirname(os.path.dirname(__file__))  # noqa: PTH120 (pathlib is slow to import)
    for package in _PACKAGES[: _PACKAGES.index(last_package) + 1]:
        found = getattr(sys.modules.get(package), "__spec__", None) or PathFinder.find_spec(package)
        if not (found and found.origin):
            continue
        [place, *_] = found.submodule_search_locations or [found.origin]
        if os.path.realpath(place) != os.path.realpath(os.path.join(home, package)):  # noqa: PTH118
            raise ImportError(
                f"{place} hides the package {package!r}, which is part of ibm1620. Rename it."
            )


def load_ipython_extension(shell: Any) -> None:
    """Add `%%sps` and `%%fortran` to IPython, which calls this for `%load_ext ibm1620`."""
    _refuse_hidden_packages("assembler")
    from ibm1620.notebook.magic import run_cell

    def sps(line: str, cell: str) -> object:
        """Assemble and run the SPS in this cell. With --help, list the options instead."""
        return run_cell(line, cell, shell.user_ns)

    def fortran(line: str, cell: str) -> object:
        """Compile and run the FORTRAN in this cell. With --help, list the options instead."""
        return run_cell(line, cell, shell.user_ns, "fortran")

    shell.register_magic_function(sps, "cell")
    shell.register_magic_function(fortran, "cell")


if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'ibm1620' has no attribute {name!r}")
        module, last_package = _HOMES[name]
        _refuse_hidden_packages(last_package)
        globals()[name] = value = getattr(import_module(module), name)
        return value

    def __dir__():
        return [*__all__, "__version__"]
