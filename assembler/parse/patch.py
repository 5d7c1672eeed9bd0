"""Merging a patch into a source by sequence number, as one would file cards into a deck."""

from bisect import bisect
from collections import defaultdict

from assembler.diagnostics import Diagnostic
from assembler.parse.source import LABEL, Line, split

_BEFORE, _INSTEAD, _AFTER = -1, 0, 1


class _CannotPlace(Exception):
    """It is not clear where a patch card goes. The arguments are a code and a message."""


def merge(source: list[Line], patch: list[Line]) -> tuple[list[Line], list[Diagnostic]]:
    """Return the patched lines, and an error for each patch card that had to be left out.

    A patch card replaces the source card that has its number. A card with a new number goes next to
    the card whose number is nearest, so a source needs numbers only where it is patched.
    """
    deck = _Deck(source)
    filed = {(position, _INSTEAD, 0): line for position, line in enumerate(source)}
    seen: dict[int, Line] = {}
    errors: list[Diagnostic] = []
    for line in (line._replace(is_fixed=True) for line in patch):
        number = line.sequence
        try:
            if number is None:
                if split(line):
                    raise _CannotPlace("unnumbered-patch", "this card has no number in columns 1-5")
            elif seen.setdefault(number, line) is not line:
                message = f"{number:05} is also the number of {seen[number].cite(line)}"
                raise _CannotPlace("ambiguous-patch", message)
            else:
                position, side = deck.place(number, line)
                filed[position, side, 0 if side == _INSTEAD else number] = line
        except _CannotPlace as error:
            errors.append(line.diagnose("error", 0, LABEL, *error.args))
    return [filed[key] for key in sorted(filed)], errors


class _Deck:
    """The numbered cards of a source, up to its DEND."""

    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._positions: dict[int, list[int]] = defaultdict(list)
        self._end = len(lines)
        for position, line in enumerate(lines):
            if line.sequence is not None:
                self._positions[line.sequence].append(position)
            if (card := split(line)) and card.operation == "DEND":
                self._end = position
                break
        self._numbers = sorted(self._positions)

    def place(self, number: int, line: Line) -> tuple[int, int]:
        """Return the position of the source card that a patch card goes before, on or after.

        The second value says which of the three.
        """
        if not self._numbers:
            raise _CannotPlace(
                "unnumbered-source", "the source has no sequence numbers to patch by"
            )
        if number in self._positions:
            return self._position(number, line), _INSTEAD
        above = bisect(self._numbers, number)
        neighbours = self._numbers[max(above - 1, 0) : above + 1]
        positions = [self._position(neighbour, line) for neighbour in neighbours]
        if positions != sorted(positions):
            low, high = neighbours
            message = f"{number:05} belongs between {low:05} and {high:05}, which are out of order"
            raise _CannotPlace("ambiguous-patch", message)
        nearest = min(neighbours, key=lambda neighbour: abs(neighbour - number))
        position = self._position(nearest, line)
        if nearest < number and position == self._end:
            raise _CannotPlace("patch-after-end", f"{number:05} comes after DEND, at {nearest:05}")
        return position, _AFTER if nearest < number else _BEFORE

    def _position(self, number: int, patch_card: Line) -> int:
        first, *others = self._positions[number][:2]
        if others:
            both = " and ".join(self._lines[at].cite(patch_card) for at in (first, *others))
            raise _CannotPlace("ambiguous-patch", f"{both} both have the number {number:05}")
        return first
