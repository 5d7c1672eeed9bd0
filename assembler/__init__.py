"""An assembler and a disassembler for SPS, the 1620's Symbolic Programming System.

`assemble` turns a source into a Program, or raises. `analyze` returns what it can learn of any
source, errors and all. Neither touches the user's files or prints.

The parts of the package follow. Each imports only those below it:

    listings/     from a listing back to its source, and the check of its addresses and digits
    analysis      `Analysis`: symbols with their places, diagnostics, and the Program if any
    disasm/       from digits back to SPS
    program       `Program`: assembled code, with a method for each form of output
    output/       the listing, the deck, the tape, the core image, and the loaders
    resolve/      the two passes: symbols, expressions, addresses, digits and warnings
    assembled     what the passes produce, as plain data: statements, segments and digits
    parse/        from text to lines, fields and operands; patches
    diagnostics   errors and warnings, as values
    keeping       a cache of our own sources, assembled

The parser, Lark, is slow to import, so it is not imported until a source is assembled.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assembler.analysis import Analysis
    from assembler.program import Program


def assemble(
    text: str,
    *,
    origin: int | None = None,
    patch: str | None = None,
    model: int | None = None,
    memory: int | None = None,
    name: str = "<source>",
    patch_name: str = "<patch>",
) -> Program:
    """Assemble SPS in card columns or in free form, or raise AssemblyError with every error.

    `origin` is where the location counter starts: 00402 unless given, 02402 in a Monitor job, and
    00000 in a relocatable program.
    `patch` holds cards to merge into the source by sequence number. `model` and `memory` refuse
    what such a machine lacks; left out, they accept anything, and the Program says what it needs.
    `name` and `patch_name` are the file names that diagnostics and statements carry.
    """
    from assembler.diagnostics import AssemblyError

    if not isinstance(text, str):
        raise TypeError("assemble takes the text of a source, and assemble_file a path")
    analysis = analyze(
        text,
        origin=origin,
        patch=patch,
        model=model,
        memory=memory,
        name=name,
        patch_name=patch_name,
    )
    if analysis.program is None:
        raise AssemblyError(analysis.diagnostics)
    return analysis.program


def analyze(
    text: str,
    *,
    origin: int | None = None,
    patch: str | None = None,
    model: int | None = None,
    memory: int | None = None,
    name: str = "<source>",
    patch_name: str = "<patch>",
) -> Analysis:
    """Return a source's statements, symbols and diagnostics, whether or not it has errors.

    The arguments are those of `assemble`. A fault in the source or the patch never raises; an
    impossible `origin`, `model` or `memory` raises UserError.
    """
    from assembler.analysis import Analysis
    from assembler.diagnostics import AssemblyError
    from assembler.parse import margins
    from assembler.parse.control_cards import read_control_cards
    from assembler.parse.patch import merge
    from assembler.parse.source import read
    from assembler.resolve.directives import with_directives
    from assembler.resolve.passes import Assembly

    if not isinstance(text, str):
        raise TypeError("analyze takes the text of a source, not a path or bytes")
    source = read(text, name)
    control, bad_controls = read_control_cards(source.lines, is_job=source.is_job)
    assembly = Assembly(origin, model, memory, control)
    lines, files, errors = source.lines, [source.lines], source.errors
    if patch is not None:
        cards = read(patch, patch_name)
        lines, misplaced = merge(source.lines, cards.lines)
        files.append(cards.lines)
        errors = source.errors or cards.errors or misplaced
    outcome = assembly.run(lines, name, bad_controls)
    if errors or outcome.code is None:
        errors = [error for file in files for error in margins.check(file)] or errors
    recipe = {
        "text": text,
        "origin": origin,
        "patch": patch,
        "name": name,
        "patch_name": patch_name,
    }
    every_line = [line for file in files for line in file]
    try:
        outcome = outcome._replace(code=outcome.code and with_directives(outcome.code, every_line))
    except AssemblyError as error:
        errors = errors or list(error.diagnostics)
    return Analysis(outcome, errors, every_line, recipe)
