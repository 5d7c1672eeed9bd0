"""SPS II-D's control cards, which have * in column 1 and come before the first statement.

Any other such card is a title or a comment, or changes no digit of the program.
"""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Final

from assembler.diagnostics import Diagnostic
from assembler.parse.source import END, MONITOR_ORIGIN, ORIGIN, Line, split
from cards.text import upper

#: The member of ControlCards that each card turns on.
_SWITCHES: Final = {"ASSEMBLE RELOCATABLE": "is_relocatable", "NO SUBROUTINES": "no_subroutines"}
#: The member that each card sets, and its lowest and highest values.
_NUMBERS: Final = {
    "MANTISSA LENGTH": ("mantissa_length", 2, 45),
    "NOISE DIGIT": ("noise_digit", 0, 9),
    "SUBROUTINE SET": ("subroutine_set", 0, 3),
}


@dataclass(frozen=True)
class ControlCards:
    """What a source's job card and control cards ask of the assembler."""

    is_job: bool = False  # Whether the source has a ||SPS card, and so is meant for Monitor.
    is_relocatable: bool = False
    mantissa_length: int = 8
    noise_digit: int = 0
    subroutine_set: int = 2
    no_subroutines: bool = False  # Whether macros get their linkage, but no routines.

    @property
    def is_for_monitor(self) -> bool:
        """Whether the program is one for Monitor's loader: a job, or relocatable."""
        return self.is_job or self.is_relocatable

    @property
    def origin(self) -> int:
        """Where the location counter starts, unless the user says otherwise."""
        if self.is_relocatable:
            return 0
        return MONITOR_ORIGIN if self.is_job else ORIGIN


def read_control_cards(
    lines: list[Line], *, is_job: bool = False
) -> tuple[ControlCards, list[Diagnostic]]:
    """Return what a source's control cards ask for, and an error for each bad value.

    Outside a job, a card with other words after its own is taken for a comment.
    """
    settings: dict[str, Any] = {}
    errors = []
    for line in takewhile(lambda line: line.text[:1] == "*" or split(line) is None, lines):
        for name, member in _SWITCHES.items():
            rest = _text_after(name, line)
            if rest is not None and (is_job or not rest):
                settings[member] = True
        for name, (member, low, high) in _NUMBERS.items():
            rest = _text_after(name, line)
            if rest is None or not (is_job or re.fullmatch("-?[0-9]+", rest)):
                continue
            number = re.match("[0-9]+", rest)
            if number and low <= int(number[0]) <= high:
                settings[member] = int(number[0])
            else:
                given = f"not {rest}" if rest else "but it is left out"
                message = f"{name} takes a number from {low} to {high}, {given}"
                errors.append(line.diagnose("error", 0, len(line.text), "out-of-range", message))
    return ControlCards(is_job, **settings), errors


def _text_after(name: str, line: Line) -> str | None:
    """Return what follows the name on a control card, without blanks. Another line gives None."""
    text, start = upper(line.text[:END]).replace(" ", ""), "*" + name.replace(" ", "")
    return text.removeprefix(start) if line.text[:1] == "*" and text.startswith(start) else None
