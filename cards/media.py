"""The things that hold a 1620's data: a class for each. `formats` reads and writes their files."""

import re
from collections.abc import Sequence
from functools import cache
from typing import ClassVar, Final, Self

from cards.code import VALUE
from cards.errors import UserError

#: The rows of the printer's usual carriage tape. With it, a skip to any channel goes to the top.
STANDARD_CARRIAGE_TAPE: Final = (1, *[0] * 65)


class Medium:
    """Anything that a device reads or writes, or that a machine can be started from.

    A medium is a value, and is never changed. These are not dataclasses, which slow start-up.
    """

    #: What messages call it, such as "a deck of cards".
    description: ClassVar[str]
    #: The same without the article, for "this is ..., not cards".
    material: ClassVar[str]
    #: Whether more of it can go at the end of its file, or the file must be written anew.
    can_be_added_to: ClassVar[bool] = True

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


_WITHOUT_FLAGS = bytes(digit & VALUE for digit in range(256))


class DiskPack(Medium):
    """A pack for the 1311: 100 cylinders of 200 sectors. With no cylinders given, it is a new one.

    A sector is its recorded address and then its data, a byte for each digit. A cylinder is one
    `bytes`, so a changed pack shares all its other cylinders with the snapshots of the old one.
    """

    description = material = "a disk pack"

    CYLINDERS, SECTORS_IN_CYLINDER, SECTORS_IN_TRACK, SECTORS = 100, 200, 20, 20_000
    ADDRESS_DIGITS, DATA_DIGITS, SECTOR_DIGITS, CYLINDER_DIGITS = 5, 100, 105, 21_000

    def __init__(self, cylinders: tuple[bytes, ...] | None = None) -> None:
        self.cylinders = cylinders or _new_cylinders()
        #: The digits that it was made from, if they leave some addresses to suit any drive.
        self.unnumbered = None if cylinders else b""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DiskPack) and self.cylinders == other.cylinders

    def __repr__(self) -> str:
        changed = sum(a != b for a, b in zip(self.cylinders, _new_cylinders(), strict=True))
        return f"<DiskPack: {changed} of {self.CYLINDERS} cylinders written>"

    @classmethod
    def from_digits(cls, digits: bytes) -> Self:
        """The pack that holds these 2,100,000 digits."""
        size = cls.CYLINDER_DIGITS
        return cls(tuple(digits[at : at + size] for at in range(0, len(digits), size)))

    @classmethod
    def from_unnumbered(cls, digits: bytes, drive: int = 0) -> Self:
        """The pack for a drive, from digits that may end early, as SIMH's files do.

        An address of zeros stands for the usual one: its position, plus 20,000 for each drive.
        """
        whole = bytearray(digits.ljust(cls.SECTORS * cls.SECTOR_DIGITS, b"\0"))
        usual, values = cls().digits, whole.translate(_WITHOUT_FLAGS)
        starts = range(0, len(whole), cls.SECTOR_DIGITS)
        blanks = [at for at in starts if values.startswith(bytes(cls.ADDRESS_DIGITS), at)]
        if blanks == [0]:  # The first sector's own address is 00000.
            return cls.from_digits(bytes(whole))
        for start in blanks:
            for at in range(start, start + cls.ADDRESS_DIGITS):
                whole[at] |= usual[at]
            whole[start] += 2 * drive
        pack = cls.from_digits(bytes(whole))
        pack.unnumbered = None if drive else digits
        return pack

    def on_drive(self, drive: int) -> Self:
        """This pack, with the addresses for a drive where it has none of its own."""
        is_numbered = self.unnumbered is None or drive == 0
        return self if is_numbered else self.from_unnumbered(self.unnumbered or b"", drive)

    @property
    def digits(self) -> bytes:
        """Every sector, in order."""
        return b"".join(self.cylinders)

    def sector(self, position: int) -> bytes:
        """The 5 digits of address and 100 of data at a position, from 0 to 19,999."""
        if position not in range(self.SECTORS):
            raise UserError(f"a pack has sectors 0 to {self.SECTORS - 1}, not {position!r}")
        cylinder, sector = divmod(position, self.SECTORS_IN_CYLINDER)
        start = sector * self.SECTOR_DIGITS
        return self.cylinders[cylinder][start : start + self.SECTOR_DIGITS]

    def with_cylinder(self, number: int, digits: bytes) -> Self:
        """A pack like this one, but for one cylinder."""
        return type(self)((*self.cylinders[:number], digits, *self.cylinders[number + 1 :]))


@cache
def _new_cylinders() -> tuple[bytes, ...]:
    """On a new pack, each sector's address is its position, and its data is zeros."""
    digits = bytearray(DiskPack.SECTORS * DiskPack.SECTOR_DIGITS)
    for column, place in enumerate((10_000, 1000, 100, 10, 1)):
        cycle = b"".join(bytes([digit]) * place for digit in range(10))
        repeats = DiskPack.SECTORS // len(cycle) + 1
        digits[column :: DiskPack.SECTOR_DIGITS] = (cycle * repeats)[: DiskPack.SECTORS]
    return DiskPack.from_digits(bytes(digits)).cylinders


class Plot(Medium):
    """What the 1627 has drawn, as its commands: 0 lowers the pen, 9 raises it, and 1 to 8 step."""

    description = material = "a plot"
    can_be_added_to = False

    def __init__(self, commands: str) -> None:
        self.commands = commands

    @classmethod
    def from_output(cls, pieces: Sequence[str]) -> Self:
        """The plot that these commands draw."""
        return cls("".join(pieces))
