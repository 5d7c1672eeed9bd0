"""Lesson cards of the tic-tac-toe learner: which are sound, and the decks that are shipped."""

from collections.abc import Iterable
from pathlib import Path
from typing import Final

import cards
from cards.code import COLUMNS
from cards.errors import MediaError, UserError
from cards.tape_files import read_text_tape, write_text_tape
from cards.text import show_character

_FLAGGED = "JKLMNOPQR"
_PLAIN = "123456789"
_FOLDER = Path(cards.__file__).with_name("decks")

#: From the least trained to the most.
SHIPPED_DECKS: Final = ("novice", "half-trained", "trained", "unbeatable")


def shipped_deck(name: str) -> list[str]:
    """The cards of one of `SHIPPED_DECKS`."""
    if name not in SHIPPED_DECKS:
        raise UserError(f"the shipped decks are {', '.join(SHIPPED_DECKS)}, not {name}")
    return (_FOLDER / f"{name}.txt").read_text(encoding="ascii").splitlines()


def lesson_tape(deck: Iterable[str]) -> bytes:
    """The tape version keeps a lesson as a record of its six digits."""
    return read_text_tape("".join(card[:6].replace("]", "-") + "\n" for card in deck), "lessons")


def lesson_cards(tape: bytes, name: str = "tape") -> list[str]:
    records = write_text_tape(tape, name).replace("_", "").splitlines()
    return [(record and f"{record}|").ljust(COLUMNS) for record in records]


def check_lessons(deck: Iterable[str], name: str) -> list[str]:
    """The deck without its blank cards. A damaged card is an error that says where and how."""
    lessons = []
    for number, card in enumerate(deck, 1):
        if card.strip():
            if damage := _damage(card.ljust(6)):
                raise MediaError(name, damage[1], f"card {number}, column {damage[0]}")
            lessons.append(card)
    return lessons


def without_repeats(lessons: Iterable[str]) -> list[str]:
    """A repeat teaches nothing, and would take up room in core."""
    first: dict[str, str] = {}
    for card in lessons:
        first.setdefault(card[:6], card)
    return list(first.values())


def _damage(card: str) -> tuple[int, str] | None:
    seen: list[int] = []
    for column, text in enumerate(card[:6], 1):
        allowed = {1: _FLAGGED, 6: _PLAIN + _FLAGGED}.get(column, _PLAIN)
        if text not in allowed:
            wanted = {1: "with a flag (J to R)", 6: "(1 to 9, or J to R)"}.get(column, "(1 to 9)")
            found = "a blank" if text == " " else show_character(text)
            return column, f"a lesson has a square {wanted} here, not {found}"
        square = allowed.index(text) % 9 + 1
        if square in seen:
            return column, f"square {square} was already played in column {seen.index(square) + 1}"
        seen.append(square)
    return None
