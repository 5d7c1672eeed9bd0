"""The tic-tac-toe learner's lesson cards: checking them, their tape form, and the shipped decks."""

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
    """Convert lesson cards to paper tape, on which each lesson is a record of six digits."""
    return read_text_tape("".join(card[:6].replace("]", "-") + "\n" for card in deck), "lessons")


def lesson_cards(tape: bytes, name: str = "tape") -> list[str]:
    """Convert a paper tape of lessons to cards. `name` is used in error messages."""
    records = write_text_tape(tape, name).replace("_", "").splitlines()
    return [(record and f"{record}|").ljust(COLUMNS) for record in records]


def check_lessons(deck: Iterable[str], name: str) -> list[str]:
    """Return the deck without its blank cards. Raise `MediaError` at the first damaged card."""
    lessons = []
    for number, card in enumerate(deck, 1):
        if card.strip():
            if damage := _find_damage(card.ljust(6)):
                column, cause = damage
                raise MediaError(name, cause, f"card {number}, column {column}")
            lessons.append(card)
    return lessons


def lesson_on(card: str) -> str:
    """What a card says before its record mark, so without its sequence number."""
    return card.partition("|")[0].rstrip()


def without_repeats(lessons: Iterable[str]) -> list[str]:
    """Keep only the first card of each lesson. A repeat teaches nothing, and takes up core."""
    first: dict[str, str] = {}
    for card in lessons:
        first.setdefault(card[:6], card)
    return list(first.values())


def _find_damage(card: str) -> tuple[int, str] | None:
    """The first wrong column of a card and what is wrong there, or None if the card is good."""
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
