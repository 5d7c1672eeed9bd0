"""An assembler for SPS, the 1620's Symbolic Programming System: text in, values out.

    source, patch    lines, and the fields of each card
    fields           errors in a label or an operation
    syntax           operands, by the grammar in sps.lark
    symbols, scope   the symbol table, and the value of an expression
    instructions     what an instruction assembles to
    declaratives     what a constant or an area assembles to
    passes           addresses first, then digits
    needs            the model and core that the first instructions prove necessary
    traps            warnings about what assembles and then misbehaves
    program          the result, which `listing` prints and `objects` punches

`assemble` is here, and the parser is not loaded until it is called.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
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

    `origin` is where the location counter starts: 00402 unless given, or 02402 in a Monitor job.
    `patch` holds cards to merge into the source by sequence number. `model` and `memory` refuse
    what such a machine lacks; left out, they accept anything, and the Program says what it needs.
    `name` and `patch_name` are the file names that diagnostics and statements carry.
    """
    from assembler.parse.patch import merge
    from assembler.parse.source import read
    from assembler.program import Program
    from assembler.resolve.passes import Assembly

    if not isinstance(text, str):
        raise TypeError("assemble takes the text of a source, and assemble_file a path")
    source = read(text, name)
    assembly = Assembly(source.origin if origin is None else origin, model, memory)
    lines = source.lines if patch is None else merge(source.lines, read(patch, patch_name).lines)
    recipe = {
        "text": text,
        "origin": origin,
        "patch": patch,
        "name": name,
        "patch_name": patch_name,
    }
    return Program.from_code(assembly.run(lines, name), recipe)
