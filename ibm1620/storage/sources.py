"""Assembling a source that is in a file."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from assembler import assemble
from ibm1620.storage.reading import FileName, read_text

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
    return assemble(
        read_text(path),
        origin=origin,
        patch=None if patch is None else read_text(patch),
        model=model,
        memory=memory,
        name=os.fspath(path),
        patch_name=os.fspath(patch or ""),
    )
