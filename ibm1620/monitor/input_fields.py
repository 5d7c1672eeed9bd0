"""The fields that a FORTRAN program reads, and how a person's numbers fit them.

FORTRAN takes a blank for a zero, so 21 at the left of an I4 field is 2100.
"""

import copy
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ibm1620.debug.values import number_at
from ibm1620.monitor import release
from simulator.machine import Machine

_MOST_FIELDS, _STEPS_FOR_A_FIELD = 200, 5000
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(E[-+]?\d+)?", re.IGNORECASE)
_PARTS = re.compile(r" *([-+]?)([\d ]*)(?:\.([\d ]*))?(?:(?:E|(?=[-+]))([-+ ]?)([\d ]*))?")


class InputField(NamedTuple):
    """One field of a line: its letter in the FORMAT, its columns from 0, and its decimal places."""

    kind: str
    start: int
    end: int
    places: int = 0

    def __str__(self) -> str:
        return f"{self.kind}{self.end - self.start}" + (f".{self.places}" * (self.kind in "FE"))

    @property
    def columns(self) -> str:
        """Its columns, in words."""
        is_one = self.end == self.start + 1
        return f"column {self.end}" if is_one else f"columns {self.start + 1}-{self.end}"


def next_field(machine: Machine) -> InputField | None:
    """The field that FORTRAN's library is about to go to, at NEXT_FIELD, if it goes to one."""
    if not (kind := release.FIELD_LETTERS.get(number_at(machine, release.FIELD_ROUTINE))):
        return None
    start = (number_at(machine, release.LINE_POINTER) - release.LINE) // 2
    in_format = number_at(machine, release.FORMAT_POINTER)
    width = number_at(machine, in_format + 3, 3)
    if kind in "FE":
        return InputField(kind, start, start + width, number_at(machine, in_format + 5, 2))
    return InputField(kind, start, start + width // 2)


def _fields_of_line(machine: Machine, keys: str) -> list[InputField]:
    """The fields that a copy of the machine reads, if this is typed at the ACCEPT."""
    trial = copy.copy(machine)
    trial.watch.breakpoints, trial.watch.watchpoints = [release.NEXT_FIELD, release.END_OF_LIST], []
    trial.indicators[4] = False
    trial.type(keys)
    trial.press_release()
    fields: list[InputField] = []
    last = None
    for _ in range(_MOST_FIELDS):  # The library goes to one field more than the list needs.
        if trial.run(_STEPS_FOR_A_FIELD).reason != "breakpoint" or trial.ic == release.END_OF_LIST:
            break
        fields += [last] if last else []
        last = next_field(trial)
    return fields


def typed_line(machine: Machine, keys: str) -> tuple[str, str]:
    """What to type at an ACCEPT for a person's line, and what to tell them about it."""
    fields, numbers = _fields_of_line(machine, ""), re.findall(r"[^\s,]+", keys.upper())
    reads_text = any(field.kind in "AH" for field in fields[: len(numbers) + 1])
    if reads_text or not all(map(_NUMBER.fullmatch, numbers)):
        return keys, ""
    while 0 < len(fields) < len(numbers):  # The first numbers may say how many more are read.
        more = _fields_of_line(machine, in_columns(numbers[: len(fields)], fields) or "")
        if len(more) <= len(fields):
            break
        fields = more
    return fit_to_fields(keys, fields) if fields else (keys, "")


def fit_to_fields(keys: str, fields: Sequence[InputField]) -> tuple[str, str]:
    """A line of numbers, each moved to its field if that is what was meant; and any remark."""
    found = list(re.finditer(r"[^\s,]+", keys.upper()))
    line, ends = in_columns([one[0] for one in found], fields), {field.end for field in fields}
    is_aligned = "," not in keys and all(one.end() in ends for one in found)
    is_padded = keys.startswith(" ") or "  " in keys.strip()
    by_columns, widths = _read_numbers(keys, fields), ", ".join(map(str, fields))
    if line is None:
        fits = "is taken by the columns of" if is_aligned else "does not fit"
        how = f", so it is read as {by_columns}" if by_columns else ""
        return keys, f"{keys.strip()} {fits} {widths}{how}."
    if is_aligned and is_padded and by_columns != _read_numbers(line, fields):
        return keys, f"{keys.strip()} is in the columns of {widths}, so it is read as {by_columns}."
    if len(found) < len(fields) and found:
        wanted = f"The program reads {len(fields)} numbers from this line"
        return line, f"{wanted}, so it takes {_read_numbers(line, fields)}."
    return line, ""


def in_columns(numbers: Sequence[str], fields: Sequence[InputField]) -> str | None:
    """A line with each number at the right of its field; or None if one does not fit."""
    line = ""
    for digits, field in zip(numbers, fields, strict=False):
        mantissa, e, exponent = digits.partition("E")
        if e and field.kind == "F" and len(exponent) <= 3:  # Only an E field takes an exponent.
            mantissa, e, exponent = (digits := f"{Decimal(digits):f}").partition("E")
        is_point_needed = field.kind != "I" and "." not in digits and (field.places or e)
        text = f"{mantissa}.{e}{exponent}" if is_point_needed else digits
        if len(text) > field.end - field.start:
            text = re.sub(r"^\+?(-?)0*(?=[.\d]\d|\d)", r"\1", text)
        if len(text) > field.end - field.start or not read_number(text, field):
            return None
        line += text.rjust(field.end - len(line))
    return line if len(numbers) <= len(fields) else None


def _read_numbers(line: str, fields: Sequence[InputField]) -> str:
    """The numbers that FORTRAN finds in a line; or nothing, if it refuses one."""
    found = [
        read_number(line.upper().ljust(field.end)[field.start : field.end], field)
        for field in fields
    ]
    return ", ".join(found) if all(found) else ""


def read_number(text: str, field: InputField) -> str:
    """The number that FORTRAN finds in a field's text; or nothing, if it refuses it."""
    if not (parts := _PARTS.fullmatch(text)):
        return ""
    if (field.kind == "I" and "." in text) or (field.kind != "E" and parts[4] is not None):
        return ""
    sign, whole, fraction, exponent_sign, exponent = (
        (p or "").replace(" ", "0") for p in parts.groups()
    )
    exponent = exponent[-2:]  # The library keeps no more.
    places = len(fraction) if "." in text else field.places
    value = Decimal(f"{sign}0{whole}{fraction}").scaleb(int(f"{exponent_sign}0{exponent}") - places)
    value = value.normalize()
    return f"{value:f}" if abs(value.adjusted()) < 12 else f"{value:E}"


def misfit(card: str, field: InputField, *, is_last: bool) -> str:
    """How a card's number is misread for being out of its columns; or nothing, if it is in them."""
    text, after = card[field.start : field.end], card[field.end :]
    if field.kind not in "IFE" or not (value := read_number(text, field)):
        return ""
    start = f'"{text}", in {field.columns}, is read by {field} as {value}'
    typed = text.strip()
    if re.search(r"\d +[\d.]|\. +\d", typed):
        return f"{start}, because blanks count as zeros. Give each number its own columns"
    has_exponent = re.search(r"E|.[-+]", typed) is not None
    needs_last_column = has_exponent or "." not in typed
    if text.endswith(" ") and needs_last_column and re.search(r"[1-9]\d*$", typed):
        point = "" if field.kind == "I" or has_exponent else ", or give it a decimal point"
        advice = f"End it in column {field.end}{point}"
        if point and field.places:  # At the right of the field, its last digits would be decimals.
            advice = "Give it a decimal point"
        return f"{start}, because blanks count as zeros. {advice}"
    runs_on = typed and not text.endswith(" ") and re.match(r"[\d.]", after)
    is_beyond = not typed and re.fullmatch(r" *[-+]?[\d.]+ *", after[: 72 - field.end])
    has_room = text.startswith(" ") or re.match(r"\.\d", after)
    if is_last and has_room and (runs_on or is_beyond):
        return f"{start}. What is past column {field.end} is not read"
    return ""
