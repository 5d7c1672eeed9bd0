"""What to do with each kind of file, and the error for a file that is of the wrong kind."""

import os
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath

from cards.errors import MediaError, UserError
from ibm1620.identification.kinds import Kind, Recognition
from ibm1620.identification.recogniser import recognise
from ibm1620.identification.tapes import READ_AT_ZERO

# For each kind of file that has one: what its command does, and the command's words.
_COMMANDS = {
    Kind.SELF_LOADING_DECK: ("run it", "run FILE"),
    Kind.JOB_DECK: ("run it", "run --monitor FILE"),
    Kind.OBJECT_DECK: ("run it", "run FILE"),
    Kind.CORE_IMAGE: ("run it", "run FILE"),
    Kind.SAVED_MACHINE: ("go on with it", "run FILE"),
    Kind.SPS: ("run it", "run FILE"),
    Kind.FORTRAN: ("run it", "run FILE"),
    Kind.GOTRAN: ("run it", "library run gotran FILE"),
    Kind.IPL_V: ("run it", "library run ipl-v FILE"),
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
    purpose, command = _COMMANDS.get(found.kind, ("", ""))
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
    return "" if found.boot else _USES.get(found.kind, "")


def wrong_file(found: Recognition, name: str, wanted: str) -> MediaError:
    """The error that says what a file is, that it is not what is `wanted`, and what to do."""
    purpose, command = command_for(found, name)
    advice = use_of(found) or (command and f"To {purpose}: {command}")
    joint = "; it is not" if re.search("[,:]", found.words) else ", not"
    cause = f"this is {found.words}{joint} {wanted}"
    return MediaError(name, f"{cause}. {advice}" if advice else cause)


@contextmanager
def naming_wrong_file(
    data: bytes, name: str, wanted: str, right_kinds: Container[Kind]
) -> Iterator[None]:
    """If a file is refused in this block, and is surely of another kind, say what it is instead."""
    try:
        yield
    except UserError:
        found = recognise(data, name)
        is_right = found.kind in right_kinds or (found.holds_sps and Kind.SPS in right_kinds)
        if is_right or not found.is_sure:
            raise
        raise wrong_file(found, name, wanted) from None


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
