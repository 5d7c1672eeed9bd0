"""Fitting a person's numbers to the FORMAT that a FORTRAN program is reading with.

FORTRAN takes a blank for a zero, so 21 at the left of an I4 field is 2100. To learn the fields, a
copy of the machine is run through the read.
"""

import copy
import re
from typing import NamedTuple

from cards.code import VALUE
from ibm1620.monitor import release
from simulator.machine import Machine

_MOST_FIELDS, _STEPS_FOR_A_FIELD = 200, 5000
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(E[-+]?\d+)?", re.IGNORECASE)


class InputField(NamedTuple):
    """One field of a line of input: its letter in the FORMAT, and its columns, from 0."""

    kind: str
    start: int
    end: int


def fields_being_read(machine: Machine) -> list[InputField]:
    """The fields of the line that a FORTRAN program is waiting for, or has only just read."""
    trial = copy.copy(machine)
    trial.watch.breakpoints, trial.watch.watchpoints = [release.NEXT_FIELD], []
    trial.indicators[4] = False
    trial.press_release()
    fields: list[InputField] = []
    line_start = None
    for _ in range(_MOST_FIELDS):
        if trial.run(_STEPS_FOR_A_FIELD).reason != "breakpoint":
            break
        routine, place = (
            _number_at(trial, release.FIELD_ROUTINE, 5),
            _number_at(trial, release.LINE_POINTER, 5),
        )
        line_start = place if line_start is None else line_start
        start = (place - line_start) // 2
        if routine == release.END_OF_FORMAT or (fields and start < fields[-1].end):
            break
        if kind := release.FIELD_LETTERS.get(routine):
            width = _number_at(trial, _number_at(trial, release.FORMAT_POINTER, 5) + 3, 3)
            fields.append(InputField(kind, start, start + (width if kind in "FE" else width // 2)))
    return fields


def _number_at(machine: Machine, units: int, length: int) -> int:
    digits = machine.core.read((units - length + 1) % machine.memory, length)
    return int("".join(str(digit & VALUE) for digit in digits))


def in_columns(text: str, fields: list[InputField]) -> str | None:
    """A line of numbers, each moved to its field; or None if they do not fit.

    Text that is already in its columns, or that is not just numbers, comes back as it is.
    """
    numbers = list(re.finditer(r"[^\s,]+", text))
    if not fields or any(field.kind in "AH" for field in fields[: len(numbers) + 1]):
        return text
    if not all(_NUMBER.fullmatch(number[0]) for number in numbers):
        return text
    ends = {field.end for field in fields}
    if "," not in text and all(number.end() in ends for number in numbers):
        return text
    line = ""
    for number, field in zip(numbers, fields, strict=False):
        digits = number[0].upper()
        if field.kind != "I" and "." not in digits:
            digits = digits.replace("E", ".E") if "E" in digits else f"{digits}."
        if len(digits) > field.end - field.start:
            return None
        line += digits.rjust(field.end - len(line))
    return line if len(numbers) <= len(fields) else None


def misplaced_integer(card: str, fields: list[InputField]) -> InputField | None:
    """The first integer field of a card whose number has blanks after it, which count as zeros."""
    integers = (field for field in fields if field.kind == "I")
    return next(
        (f for f in integers if re.fullmatch(r" *-?[1-9]\d* +", card[f.start : f.end])), None
    )
