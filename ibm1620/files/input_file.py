"""A file that the user gives, from a path, a pipe, an upload, a cell or the library.

It is read once. What it is, and what it holds, are each worked out when first used.
"""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, Final, Self, TypeAlias, TypeVar

from assembler import assemble
from cards import formats
from cards.archives import unpacked
from cards.deck_files import as_deck, write_text_deck
from cards.errors import MediaError, UserError
from cards.media import Deck, DiskPack, Medium, Tape
from cards.tape_files import write_text_tape
from cards.text import decode_text
from ibm1620.files.reading import FileName, read_raw_bytes
from ibm1620.files.recognition import Kind, Recognition, decks, recognise
from ibm1620.files.recognition.kinds import PROGRAMS, PUNCHABLE

if TYPE_CHECKING:
    from assembler.program import Program
    from ibm1620.files.saved_machine import SavedMachine

#: This name stands for a new disk pack, not for a file.
BLANK_PACK: Final = "blank"

Startable: TypeAlias = "Program | SavedMachine | Medium"
SomeMedium = TypeVar("SomeMedium", bound=Medium)

_NAMED_KINDS = {
    Kind.SPS: r"\.sps\w?(\.gz|\.zip)?$",
    Kind.FORTRAN: r"\.(f|for|ftn)$",
    Kind.IPL_V: r"\.ipl$",
}


class WrongFileError(MediaError):
    """A file is of another kind than is wanted. A front end can say what to do with `found`."""

    found: Recognition


def kind_by_name(name: str) -> Kind | None:
    """The language that a file's name says it is in, if it says."""
    return next((kind for kind, end in _NAMED_KINDS.items() if re.search(end, name.lower())), None)


class InputFile:
    """A file's name and content. `presumed` is its kind if neither of those shows one."""

    def __init__(
        self, name: str, data: bytes, spelling: str = "standard", presumed: Kind | None = None
    ) -> None:
        self.name, self.spelling = name, spelling
        self.data = unpacked(data, name)
        self._hinted_kind = kind_by_name(name) or presumed
        self.is_named_as_source = kind_by_name(name) is not None

    @classmethod
    def read(cls, path: FileName, spelling: str = "standard") -> Self:
        """Read a file or a pipe. An archive stands for the one usable file in it."""
        return cls(os.fspath(path), read_raw_bytes(path), spelling)

    @classmethod
    def of_text(cls, name: str, text: str, presumed: Kind | None = None) -> Self:
        """Take the text of an editor, a cell or a caller as it stands."""
        file = cls(name, f"\ufeff{text}".encode(errors="replace"), presumed=presumed)
        file.text, file.format = text, "cards"
        return file

    @classmethod
    def of_cards(cls, text: str) -> list[Self]:
        """Take text whose lines are data cards. With no text, there is no file."""
        file = cls.of_text("data cards", text)
        file.kind = Kind.DATA
        return [file] if text else []

    @cached_property
    def found(self) -> Recognition:
        """What its content shows."""
        return recognise(self.data, self.name)

    @cached_property
    def kind(self) -> Kind:
        """What it is. Content decides. The name settles doubt here, and nowhere else."""
        if self._is_plainly_sps:
            return Kind.SPS
        found, hinted = self.found, self._hinted_kind
        if found.holds_sps and hinted is Kind.SPS:  # Our assembler passes over job cards.
            with suppress(UserError):
                return found.kind if assemble(self.plain_text).needs_monitor else Kind.SPS
        is_in_doubt = found.kind is Kind.TEXT or not (found.is_sure or found.kind in PROGRAMS)
        return found.language or (hinted if hinted and is_in_doubt else found.kind)

    @cached_property
    def _is_plainly_sps(self) -> bool:
        """Whether its name and its DEND agree. That is much quicker than recognising it."""
        data = self.data.upper()
        is_other = re.search(rb"\A[\dJ-R\]-]{12}|\A\s*\{|JOB", data)
        return self._hinted_kind is Kind.SPS and b"DEND" in data and not is_other

    @cached_property
    def plain_text(self) -> str:
        """Its bytes as text, whatever they hold."""
        return decode_text(self.data, self.name)

    @cached_property
    def format(self) -> str:
        """The name of its format, such as "cards" for plain text."""
        return formats.detect_format(self.data, self.name)

    @property
    def medium_type(self) -> type[Medium]:
        """What its format holds. Plain text counts as cards."""
        return formats.FORMATS[self.format].medium

    @cached_property
    def text(self) -> str:
        """Its text. Binary cards, or a source on tape, give a line for each card or record."""
        if self.medium_type is Deck and self.format != "cards":
            return write_text_deck(self.medium_of(Deck).cards, self.name, self.spelling)
        if self.medium_type is Tape and self.found.language:
            return re.sub(
                r"(?m)^_+|\|$", "", write_text_tape(self.medium_of(Tape).frames, self.name)
            )
        return self.plain_text

    @cached_property
    def program(self) -> Program:
        """Its SPS, assembled."""
        return self.assembled()

    def assembled(self, **options: Any) -> Program:
        """Assemble it with the options of `assemble`. If it is no source, say what it is."""
        with self.expecting("an SPS source", [Kind.SPS]):
            return assemble(self.text, name=self.name, **options)

    def medium(self, text_is: type[Medium] | None = None) -> Medium:
        """Whatever medium it holds. `text_is` says what to take plain text for."""
        wanted = text_is.material if text_is else "cards, a tape or a pack"
        with self.expecting(wanted, [Kind.PACK] if text_is is DiskPack else PUNCHABLE):
            return formats.read(self.data, self.name, self.spelling, text_is)

    def medium_of(self, kind: type[SomeMedium]) -> SomeMedium:
        """The medium that it holds, which must be of this kind."""
        medium = self.medium(kind)
        if not isinstance(medium, kind):
            with self.expecting(kind.material, PUNCHABLE):
                raise MediaError(self.name, f"this is {medium.description}, not {kind.material}")
        return medium

    def startable(self) -> Startable:
        """The assembled source, deck, tape, core image or saved machine that it holds."""
        if self.kind is Kind.SPS:
            return self.program
        found = self.found
        if found.kind is Kind.SAVED_MACHINE:
            from ibm1620.files.machine_file import machine_in

            return machine_in(self.data, self.name)
        if found.kind in PROGRAMS and found.medium and self.spelling == "standard":
            return found.medium
        wanted = "a program that can be started here"
        with self.expecting(wanted, (*PROGRAMS, Kind.DATA)):
            text_is = Deck if found.kind is Kind.SELF_LOADING_DECK else None
            medium = formats.read(self.data, self.name, self.spelling, text_is)
        if medium.is_empty:
            raise MediaError(self.name, "the file is empty")
        if isinstance(medium, Deck) and found.kind not in PROGRAMS:
            # A cold-start card, or a card of any other instructions, is a program too.
            may_be_code = found.kind in (Kind.JOB_DECK, Kind.DATA, Kind.PLOT)
            is_code = may_be_code and any(map(decks.starts_with_instruction, medium.cards[:2]))
            if not is_code and decks.cards_before_loader(medium.cards) is None:
                raise self.wrong_file(wanted)
        return medium

    def wrong_file(self, wanted: str) -> WrongFileError:
        """The error that says what the file is, and that it is not what is `wanted`."""
        joint = "; it is not" if re.search("[,:]", self.found.words) else ", not"
        error = WrongFileError(self.name, f"this is {self.found.words}{joint} {wanted}")
        error.found = self.found
        return error

    @contextmanager
    def expecting(self, wanted: str, right_kinds: Container[Kind]) -> Iterator[None]:
        """If it is refused in this block, and is surely of another kind, say what it is instead."""
        try:
            yield
        except UserError:
            found = self.found
            kinds = found.kind, found.language, Kind.SPS if found.holds_sps else None
            if any(kind in right_kinds for kind in kinds) or not found.is_sure:
                raise
            raise self.wrong_file(wanted) from None


def built_in_medium(name: FileName, kind: type[Medium]) -> Medium | None:
    """The new pack or the shipped lessons that a name stands for, if it stands for one."""
    if kind is DiskPack:
        return DiskPack() if name == BLANK_PACK else None
    if os.path.lexists(name) or kind not in (Deck, Tape):
        return None
    from programs.ttt.lessons import SHIPPED_DECKS, lesson_tape, shipped_deck

    if (deck := os.fspath(name).lower()) not in SHIPPED_DECKS:
        return None
    cards = as_deck(shipped_deck(deck))
    return Tape(lesson_tape(cards)) if kind is Tape else Deck(cards)


def read_deck(path: FileName, spelling: str = "standard") -> list[str]:
    """The cards of a file in any card format, each a string of 80 columns."""
    return InputFile.read(path, spelling).medium_of(Deck).cards


def read_tape(path: FileName, spelling: str = "standard") -> bytes:
    """The frames of a binary or text tape."""
    return InputFile.read(path, spelling).medium_of(Tape).frames


def read_pack(path: FileName) -> DiskPack:
    """The disk pack in a file of retro-1620's or SIMH's."""
    return DiskPack() if path == BLANK_PACK else InputFile.read(path).medium_of(DiskPack)


def open_machine(path: FileName) -> SavedMachine:
    """The machine that `save_machine` wrote, and its program if it had one."""
    from ibm1620.files.machine_file import machine_in

    return machine_in(InputFile.read(path).data, os.fspath(path))


def read_text(path: FileName) -> str:
    """All of a text file, however an editor saved it."""
    return InputFile.read(path).plain_text


def assemble_file(
    path: FileName,
    *,
    origin: int | None = None,
    patch: FileName | None = None,
    model: int | None = None,
    memory: int | None = None,
) -> Program:
    """Assemble a source file, perhaps with a patch file. The options are those of `assemble`."""
    return InputFile.read(path).assembled(
        origin=origin,
        patch=None if patch is None else read_text(patch),
        model=model,
        memory=memory,
        patch_name=os.fspath(patch or ""),
    )
