"""Keeps what our own SPS assembles to in the user's cache, which spares a command the parser."""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

from cards.folders import cache_folder

_Result = TypeVar("_Result")
_ROOT = Path(__file__).parent.parent
# The code on which an assembly depends.
_FOLDERS = (
    "assembler",
    "assembler/parse",
    "assembler/resolve",
    "assembler/output",
    "cards",
    "simulator",
)


def kept(name: str, source: str, assemble: Callable[[], _Result]) -> _Result:
    """Return what `assemble` gave last time, unless the source or the assembler has changed."""
    key = source, sys.version, _versions_of_files()
    with suppress(Exception), (cache_folder() / f"{name}.assembled").open("rb") as file:
        if pickle.load(file) == key:  # A missing or damaged file may raise anything.
            return cast(_Result, pickle.load(file))
    result = assemble()
    with suppress(OSError, RuntimeError):  # There may be no cache to write to.
        draft = cache_folder() / f"{name}.{os.getpid()}"
        draft.write_bytes(pickle.dumps(key) + pickle.dumps(result))
        draft.replace(draft.with_suffix(".assembled"))
    return result


def _versions_of_files() -> dict[str, int]:
    entries = (entry for folder in _FOLDERS for entry in os.scandir(_ROOT / folder))
    return {entry.path: entry.stat().st_mtime_ns for entry in entries if entry.is_file()}
