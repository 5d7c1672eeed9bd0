"""Assembling a game's source that the user has changed."""

from assembler.program import Program
from ibm1620.cli.terminal import notice
from ibm1620.files.input_file import assemble_file
from programs.game import SOURCES
from programs.ttt.driver import TAPE_PATCH


def assemble_changed(source: str, *, tape: bool = False) -> Program:
    """Assemble the file, and show any warnings. `tape` adds tic-tac-toe's paper tape patch."""
    program = assemble_file(source, patch=SOURCES / TAPE_PATCH if tape else None)
    for warning in program.warnings:
        notice(str(warning))
    return program
