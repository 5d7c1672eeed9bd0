"""The command that makes use of each kind of file."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePath

from ibm1620.files.recognition.kinds import Kind, Recognition
from ibm1620.files.recognition.tapes import READ_AT_ZERO

# For each kind of file that has one: what its command does, and the command's words.
_COMMANDS = {
    Kind.SELF_LOADING_DECK: ("run it", "run FILE"),
    Kind.JOB_DECK: ("run it", "run --monitor FILE"),
    Kind.OBJECT_DECK: ("run it", "run FILE"),
    Kind.CORE_IMAGE: ("run it", "run FILE"),
    Kind.SAVED_MACHINE: ("go on with it", "run FILE"),
    Kind.WORK: ("run it", "run FILE"),
    Kind.SPS: ("run it", "run FILE"),
    Kind.FORTRAN: ("run it", "run FILE"),
    Kind.GOTRAN: ("run it", "library run gotran FILE"),
    Kind.IPL_V: ("run it", "run FILE"),
    Kind.LESSONS: ("play against them", "play ttt --lessons FILE"),
    Kind.LISTING: ("get its source", "listing source FILE -o SOURCE"),
    Kind.PACK: ("see its first sector", "cards show FILE --only 0"),
}
# How to use the kinds of file that need another file.
_USES = {
    Kind.DATA: "To give it to a program, name it after the program",
    Kind.TAPE: "To give it to a program, use --tape; to start it, give --boot what to type",
    Kind.PACK: "To mount it for a program, use --disk",
    Kind.CARRIAGE_TAPE: "To put it on the printer for a program, use --carriage-tape",
    Kind.SCRIPT: "To have it operate a program, use --script",
}


def command_for(found: Recognition, name: str, options: Sequence[str] = ()) -> tuple[str, str]:
    """What can be done with a file, and a command that does it; or two empty strings."""
    purpose, command = _COMMANDS.get(found.language or found.kind, ("", ""))
    if found.boot:
        purpose, command = "run it", "run FILE"
        options = options if found.boot == READ_AT_ZERO else [*options, "--boot", found.boot]
    if found.subprogram:
        purpose = "store it, for FORTRAN programs to call"
        command = f"run FILE --store {found.subprogram} --save-disk PACK"
    if not command:
        return "", ""
    stem = PurePath(name).stem
    files = {"FILE": name, "SOURCE": _unused_name(stem, ".sps"), "PACK": _unused_name(stem, ".zip")}
    words = [_quoted(files[word]) if word in files else word for word in command.split()]
    return purpose, " ".join(["ibm1620", *words, *options])


def use_of(found: Recognition) -> str:
    """How to use a file that goes with another, as a sentence with no full stop; or nothing."""
    return "" if found.boot or found.language else _USES.get(found.kind, "")


def _unused_name(stem: str, ending: str) -> str:
    name, number = stem + ending, 1
    while os.path.lexists(name):
        number += 1
        name = f"{stem}-{number}{ending}"
    return name


def _quoted(name: str) -> str:
    """A file's name as it must be typed to a shell."""
    import shlex

    if name.startswith("-"):
        name = f".{os.sep}{name}"
    if os.name == "nt":
        return name if re.fullmatch(r"[\w.:\\/-]+", name) else f'"{name}"'
    return shlex.quote(name)
