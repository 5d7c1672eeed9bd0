"""Patching a program that is in a file, with digits that are written as SPS."""

import os
from collections.abc import Iterator

from assembler.diagnostics import AssemblyError
from assembler.parse.source import ORIGIN, read
from assembler.program import Program
from assembler.resolve.passes import Assembly
from cards import formats
from cards.errors import MediaError
from cards.media import Medium
from ibm1620.debug.startup import Build
from ibm1620.files.input_file import assemble_file, read_text
from ibm1620.files.reading import FileName
from ibm1620.files.recognition import Kind
from ibm1620.files.user_files import UserFiles
from ibm1620.recovery.patching import apply_patch
from simulator.machine import TAPE_BOOT


def patch_file(
    path: FileName,
    patch: FileName,
    output: FileName,
    *,
    symbols: FileName | None = None,
    boot: str = TAPE_BOOT,
    spelling: str = "standard",
) -> list[str]:
    """Write a copy of a deck, a tape or a core image that loads the digits of an SPS patch too.

    The patch may use the names of the source file `symbols`. Return a line about each change.
    """
    name, new_name = os.fspath(path), os.fspath(output)
    files = UserFiles(inputs=[patch, symbols], spelling=spelling)
    file = files.read(path)
    files.claim(new_name)
    medium = None if file.kind is Kind.SPS else file.startable()
    if not isinstance(medium, Medium):
        cause = "only a deck, a tape or a core image can be patched; for a source, use asm --patch"
        raise MediaError(name, cause)
    digits = _digits_of(os.fspath(patch), assemble_file(symbols) if symbols else None)
    result = apply_patch(medium, digits, name, Build(), boot)
    form = formats.format_by_name(new_name, file.format)
    files.write(output, formats.encode(result.medium, new_name, form, spelling))
    return result.report


def _digits_of(name: str, source: Program | None) -> dict[int, int]:
    """Assemble a patch, which needs no DEND, after the definitions of a source's symbols."""
    lines, _, errors = read(read_text(name), name)
    if source:
        lines = read("\n".join(_definitions(source)), source.name).lines + lines
    outcome = Assembly(ORIGIN, None, None).run(lines + read(" DEND", "<end>").lines, name)
    if errors or not outcome.code:
        raise AssemblyError(errors or outcome.diagnostics)
    if macro := next((s for s in outcome.statements if s.is_macro), None):
        cause = f"a patch cannot use the macro {macro.operation}, whose routines need room in core"
        raise MediaError(name, cause, f"line {macro.line}")
    for statement in outcome.statements:
        if statement.operation == "DORG":
            break
        if statement.digits and statement.moves_counter:
            cause = "a DORG must come first, to say where these digits go"
            raise MediaError(name, cause, f"line {statement.line}")
    if not outcome.code.digits:
        raise MediaError(name, "this patch defines no digits")
    return outcome.code.digits


def _definitions(source: Program) -> Iterator[str]:
    """SPS that defines each symbol of a source, with its value and its length."""
    for symbol, value in source.symbols.items():
        region, _, label = symbol.rpartition("$")
        yield f" HEAD {region}"
        yield f"{label} DS {source.lengths[symbol] or ''},{value}"
    yield " HEAD"
