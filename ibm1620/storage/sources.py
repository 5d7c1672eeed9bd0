"""Assembling a source that is in a file."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from assembler import assemble
from cards.text import decode_text
from ibm1620.identification import Kind
from ibm1620.identification.advice import naming_wrong_file
from ibm1620.storage.reading import FileName, read_bytes, read_text

if TYPE_CHECKING:
    from assembler.program import Program


def assemble_file(
    path: FileName,
    *,
    origin: int | None = None,
    patch: FileName | None = None,
    model: int | None = None,
    memory: int | None = None,
) -> Program:
    """Assemble a source file, perhaps with a patch file. The options are those of `assemble`."""
    return assemble_data(
        read_bytes(path),
        os.fspath(path),
        origin=origin,
        patch=None if patch is None else read_text(patch),
        model=model,
        memory=memory,
        patch_name=os.fspath(patch or ""),
    )


def assemble_data(data: bytes, name: str, **options: Any) -> Program:
    """Assemble a file's bytes. If it is no source, say what it is, in place of its many errors."""
    with naming_wrong_file(data, name, "an SPS source", [Kind.SPS]):
        return assemble(decode_text(data, name), name=name, **options)
