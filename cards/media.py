"""The things that hold a 1620's data: a class for each. `formats` reads and writes their files."""

import re
from collections.abc import Sequence
from typing import ClassVar, Self


class Medium:
    """Anything that a device reads or writes, or that a machine can be started from.

    A medium is a value, and is never changed. These are not dataclasses, which slow start-up.
    """

    #: What messages call it, such as "a deck of cards".
    description: ClassVar[str]
    #: The same without the article, for "this is ..., not cards".
    material: ClassVar[str]

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    @classmethod
    def from_output(cls, pieces: Sequence[str]) -> Self:
        """The medium that holds these pieces of a device's log."""
        raise NotImplementedError

    @property
    def is_empty(self) -> bool:
        """Whether it holds nothing at all."""
        return False


class Deck(Medium):
    """A deck of cards. Each card is a string of 80 columns."""

    description = "a deck of cards"
    material = "cards"
    __match_args__ = ("cards",)

    def __init__(self, cards: list[str]) -> None:
        self.cards = cards

    @classmethod
    def from_output(cls, pieces: Sequence[str]) -> Self:
        """The deck that a punch made. Each piece is a card."""
        return cls(list(pieces))

    @property
    def is_empty(self) -> bool:
        """Whether it has no cards."""
        return not self.cards


class Tape(Medium):
    """A paper tape. Each byte is one frame of holes."""

    description = "a paper tape"
    material = "paper tape"
    __match_args__ = ("frames",)

    def __init__(self, frames: bytes) -> None:
        self.frames = frames

    @classmethod
    def from_output(cls, pieces: Sequence[str]) -> Self:
        """The tape that a punch made. Each character is a frame."""
        return cls("".join(pieces).encode("latin-1"))

    @property
    def is_empty(self) -> bool:
        """Whether it has no frames."""
        return not self.frames

    def records(self) -> list[bytes]:
        """The frames of each record, with its end-of-line code. The last may lack that code."""
        return re.findall(b"[^\x80]*\x80|[^\x80]+", self.frames)


class CoreImage(Medium):
    """The digits of a whole core, from 00000, and the typewriter's tab stops if it sets any."""

    description = material = "a core image"
    __match_args__ = ("digits", "tabs")

    def __init__(self, digits: bytes, tabs: tuple[int, ...] = ()) -> None:
        self.digits, self.tabs = digits, tabs


class Paper(Medium):
    """What the typewriter has typed or the printer has printed, as text."""

    description = material = "text"

    def __init__(self, text: str) -> None:
        self.text = text

    @classmethod
    def from_output(cls, pieces: Sequence[str]) -> Self:
        """The paper that holds these pieces of text."""
        return cls("".join(pieces))
