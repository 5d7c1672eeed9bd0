"""The kinds of file that can be told apart, and the result of recognising one."""

from enum import StrEnum
from typing import Final, NamedTuple

from cards.errors import MediaError
from cards.media import Medium


class Kind(StrEnum):
    """What a file is."""

    SELF_LOADING_DECK = "self-loading deck"
    JOB_DECK = "job deck"
    OBJECT_DECK = "Monitor object deck"
    LESSONS = "lessons"
    DATA = "data"
    TAPE = "tape"
    PACK = "pack"
    CORE_IMAGE = "core image"
    SAVED_MACHINE = "saved machine"
    WORK = "work"
    CARRIAGE_TAPE = "carriage tape"
    SCRIPT = "script"
    PLOT = "plot"
    SPS = "SPS source"
    FORTRAN = "FORTRAN source"
    GOTRAN = "GOTRAN source"
    IPL_V = "IPL-V source"
    LISTING = "SPS listing"
    PRINTOUT = "printout"
    TEXT = "text"
    FOREIGN = "foreign"
    EMPTY = "empty"


#: The name that a saved machine gives its format.
SAVED_MACHINE: Final = "ibm1620-machine"
#: The same for a piece of work from the Workshop.
WORK: Final = "ibm1620-work"

SOURCES: Final = (Kind.SPS, Kind.FORTRAN, Kind.GOTRAN, Kind.IPL_V)
#: What can be started as it stands.
PROGRAMS: Final = (Kind.SELF_LOADING_DECK, Kind.TAPE, Kind.CORE_IMAGE, Kind.SAVED_MACHINE)
#: What may be on cards or tape. An error in reading one of these is about a place in it.
PUNCHABLE: Final = (
    *SOURCES,
    Kind.SELF_LOADING_DECK,
    Kind.JOB_DECK,
    Kind.OBJECT_DECK,
    Kind.LESSONS,
    Kind.DATA,
    Kind.TAPE,
)


class Recognition(NamedTuple):
    """What a file's content shows."""

    kind: Kind
    #: What it is, in words that can follow "this is".
    words: str
    #: What is wrong with it, if that can be seen without running it.
    faults: tuple[str, ...] = ()
    #: Its cards, frames or digits, if it has any and they could be read.
    medium: Medium | None = None
    #: For a tape, the digits that are typed to start it, if they are known.
    boot: str = ""
    #: False for a guess, such as text that could also be a source full of mistakes.
    is_sure: bool = True
    #: Whether it is a job deck with an SPS source in it, which our assembler also takes.
    holds_sps: bool = False
    #: Whether it is a job deck with a FORTRAN source in it.
    holds_fortran: bool = False
    #: If it is the object deck of a FORTRAN subprogram, the name that it is called by.
    subprogram: str = ""
    #: If it is a tape that holds a source, the source's kind.
    language: Kind | None = None

    @property
    def is_source(self) -> bool:
        """Whether it is a source in any language, alone or inside a job deck."""
        return self.kind in SOURCES or self.holds_sps or self.holds_fortran


def fault_in(error: MediaError) -> str:
    """The place and the cause of an error, without the file's name."""
    return f"{error.place}: {error.cause}" if error.place else error.cause
