"""The file in which the tic-tac-toe learner's lessons are kept between runs."""

import os
from pathlib import Path

from cards import formats
from cards.errors import MediaError, Remedy
from cards.folders import data_folder
from cards.media import Deck, Medium, Tape
from ibm1620.files import streams
from ibm1620.files.input_file import InputFile
from ibm1620.files.locking import read_shared
from ibm1620.files.reading import FileName, file_errors
from ibm1620.files.recognition import Kind
from ibm1620.files.user_files import UserFiles, write_deck
from ibm1620.files.writing import GrowingFile, is_ordinary_file, make_folder, replacing, set_aside
from programs.ttt.lessons import (
    SHIPPED_DECKS,
    check_lessons,
    lesson_cards,
    lesson_tape,
    shipped_deck,
)


def names_own_file(name: str | None) -> bool:
    """Whether a name is given, and is that of a user's file and not of a shipped deck."""
    return bool(name and (name.lower() not in SHIPPED_DECKS or os.path.lexists(name)))


def open_lessons(name: str | None) -> "LessonFile":
    """Open the named lesson file, or the usual one. A shipped deck is first copied to one."""
    if name and names_own_file(name):
        return LessonFile(name)
    try:
        make_folder(folder := data_folder())
        path = folder / f"ttt-{name.lower() if name else 'lessons'}.txt"
        if name and not os.path.lexists(path):
            write_deck(path, shipped_deck(name.lower()))
        return LessonFile(path)
    except MediaError as error:
        raise error.with_remedy(Remedy("keep-lessons-elsewhere")) from None


def lessons_in(medium: Medium, name: str) -> list[str]:
    """The lessons on a deck of cards, or on a tape that the tape version punched."""
    match medium:
        case Deck(cards):
            return check_lessons(cards, name)
        case Tape(frames):
            return check_lessons(lesson_cards(frames, name), name)
    raise MediaError(name, f"this is {medium.description}, not lessons")


def lesson_medium(cards: list[str], kind: type[Medium]) -> Medium:
    """Lessons as a tape, if that is the kind that is asked for, and otherwise as a deck."""
    return Tape(lesson_tape(cards)) if kind is Tape else Deck(cards)


def read_lessons(deck: FileName) -> list[str]:
    """The cards of a lesson file or, if there is no such file, of the shipped deck of that name."""
    name = os.fspath(deck)
    if not os.path.lexists(name):
        if name.lower() in SHIPPED_DECKS:
            return shipped_deck(name.lower())
        shipped = ", ".join(SHIPPED_DECKS)
        raise MediaError(name, f"there is no such file, and the shipped decks are {shipped}")
    return lessons_in_file(InputFile.read(name))


def lessons_in_file(file: InputFile) -> list[str]:
    """The lessons in a file. The error for another kind of file says what it is."""
    with file.expecting("lessons", [Kind.LESSONS]):
        return lessons_in(formats.read(file.data, file.name), file.name)


class LessonFile:
    """A file of lessons, to which cards are only added. Opening it checks that it is usable."""

    def __init__(self, path: FileName) -> None:
        UserFiles().refuse_unsafe(name := os.fspath(path))
        self.path, file = Path(path), InputFile(name, b"")
        self.cards: list[str] = []
        if is_ordinary_file(path):
            self.cards = lessons_in_file(file := InputFile(name, read_shared(path)))
        elif os.path.lexists(path) and not streams.is_stream(path):
            self.cards = read_lessons(path)
        self._kind = file.medium_type
        self._file = GrowingFile(path, self._kind)

    def _medium(self, cards: list[str]) -> Medium:
        return lesson_medium(cards, self._kind)

    def add(self, cards: list[str]) -> None:
        """Add lessons. When this returns, they are on the disk."""
        self._file.add(self._medium(cards), durably=True)
        self.cards += cards

    def replace(self, cards: list[str]) -> Path | None:
        """Start again with these cards. Return where the old ones were put, if there were any."""
        aside = None
        with replacing(self._file.path) as write, file_errors(self.path, "written"):
            write(formats.encode(self._medium(cards), str(self.path), self._file.format))
            if is_ordinary_file(self._file.path) and self.path.stat().st_size:
                aside = set_aside(self.path.resolve())
        self.cards = list(cards)
        return aside
