"""What a listing should print for a statement, and how what it does print differs."""

import re
from itertools import accumulate
from typing import NamedTuple

from assembler.assembled import Statement, as_columns
from assembler.listings.layouts import OURS, Layout
from assembler.listings.reading import FLAGGED, Row
from assembler.parse.macro_table import OPERANDS_AT
from assembler.parse.operations import AREAS, DEVICE_CODES, MONITOR_CONSTANTS
from simulator.isa import INSTRUCTION_LENGTH

UNFLAGGED = {flagged: digit for digit, flagged in FLAGGED.items()}

_NAMED_BY_LAST_DIGIT = ("DS", "DC", "DSAC", "DNB", "DOT")
_TEXT = ("DAC", "DAS", "DSAC")
#: By their total length: the operands of TRA, and of CALL with and without an address to load at.
_LOADER_CALL_FIELDS = {sum(fields): fields for fields in ((2, 5, 1, 6, 3, 6), (7, 5, 1), (7, 1))}
_INSTRUCTION_FIELDS = (("op code", slice(0, 2)), ("P", slice(2, 7)), ("Q", slice(7, None)))


class Difference(NamedTuple):
    """One field of a listing that is not what its statement assembles to."""

    line: int
    field: str  # "address", "length", "op code", "P", "Q", "digits" or "count of lines".
    printed: str
    assembled: str


class _Expected(NamedTuple):
    address: int | None  # None if it cannot be worked out.
    lengths: tuple[int, ...]  # Any of these is right. Empty if no length is printed.
    digits: str


def label_offset(statement: Statement) -> int | None:
    """Return how far a statement's label is from its first digit, or None if that is not known."""
    name = statement.operation
    if not statement.length:
        return 0
    if name in ("DSB", "DVLC"):
        size = statement.card.operands.split(",")[0 if name == "DSB" else 1].strip()
        return int(size) - 1 if re.fullmatch("[0-9]{1,5}", size) else None
    if name in _NAMED_BY_LAST_DIGIT:
        return statement.length - 1
    return {"DAC": 1, "DAS": 1, "DSA": 4}.get(name, 0)


def expected_address(statement: Statement, layout: Layout) -> int | None:
    """Return the address that belongs on a statement's first line, or None if none is known."""
    offset = label_offset(statement) if _prints_length(statement, layout) else 0
    if offset is None or statement.operation in ("HEAD", "SEND"):
        return None
    return statement.address + offset


def printed_address(row: Row, layout: Layout) -> int | None:
    """Return the value of a row's address, or None if it is not a number."""
    text = row.address
    if re.fullmatch("[0-9]{5}" if layout is not OURS else "-?[0-9]{5}", text):
        return int(text)
    if layout.prints_lengths and re.fullmatch("[0-9]{4}[-J-R]", text):
        return -int(text[:4] + UNFLAGGED.get(text[4], "0"))
    return None


def differences(statement: Statement, rows: list[Row], layout: Layout) -> list[Difference]:
    """Return each field of a statement's rows that is not what the statement assembles to."""
    if statement.operation in ("HEAD", "SEND"):
        return []
    expected = _expected_rows(statement, layout)
    found = []
    if len(rows) != len(expected) and (rows or statement.length):
        line = rows[0].line if rows else 0
        found.append(Difference(line, "count of lines", str(len(rows)), str(len(expected))))
        rows = rows[:1]
    for row, (address, lengths, digits) in zip(rows, expected, strict=False):
        if address is not None and printed_address(row, layout) != address:
            found.append(Difference(row.line, "address", row.address, _spelled(address, layout)))
        printed = row.rest
        if lengths:
            length, _, printed = printed.partition(" ")
            spellings = [f"({n})" if layout is OURS else f"{n:05}" for n in lengths]
            if length not in spellings:
                nearest = min(spellings, key=lambda s: sum(map(str.__ne__, s, length)))
                found.append(Difference(row.line, "length", length, nearest))
        if digits:
            fields = [("digits", printed, digits)]
            # A row of a macro's operands has a length, or is shorter than any of its instructions.
            is_operand = statement.is_instruction and bool(lengths)
            is_operand |= statement.is_macro and len(digits) < OPERANDS_AT - INSTRUCTION_LENGTH
            if not is_operand:
                fields = _digit_fields(statement, printed, digits, layout)
            found += (Difference(row.line, *field) for field in fields if field[1] != field[2])
    return found


def _prints_length(statement: Statement, layout: Layout) -> bool:
    return layout.prints_lengths or (layout.prints_area_lengths and statement.operation in AREAS)


def _spelled(address: int, layout: Layout) -> str:
    text = f"{abs(address):05}"
    if address >= 0:
        return text
    return f"-{text}" if layout is OURS else text[:-1] + FLAGGED[text[-1]]


def _expected_rows(statement: Statement, layout: Layout) -> list[_Expected]:
    name, digits = statement.operation, as_columns(statement.digits)
    address = expected_address(statement, layout)
    has_lengths = layout.prints_lengths and not statement.is_instruction
    if has_lengths and digits and name in MONITOR_CONSTANTS:
        lengths = (5, 3) if name in DEVICE_CODES else (2, *[5] * (len(digits) // 5), 1)
        return _rows_of_fields(statement.address, digits, lengths)
    if address is None or not digits or (has_lengths and name not in ("DSA", "DDA")):
        return [_Expected(address, _lengths(statement, layout), "")]
    if layout.prints_lengths and name in ("TRA", "CALL") and digits.startswith("1O"):
        return _rows_of_loader_call(statement, digits)
    width = INSTRUCTION_LENGTH if statement.is_instruction else layout.digits_in_row
    width = 5 if name == "DSA" and layout.divides_dsa else width
    starts = [*range(0, len(digits), width)]
    if statement.is_macro:  # Two instructions, and then the addresses of its operands.
        starts = [0, INSTRUCTION_LENGTH, *range(OPERANDS_AT, len(digits) - 1, 5)]
    if name == "DDA" and has_lengths:
        starts = [*accumulate((0, 6, 3))]
    return [
        _Expected(address + start, (end - start,) if has_lengths else (), digits[start:end])
        for start, end in zip(starts, [*starts[1:], len(digits)], strict=True)
    ]


def _rows_of_loader_call(statement: Statement, digits: str) -> list[_Expected]:
    """Return the rows of Monitor's TRA, CALL LINK or CALL LOAD: two instructions, then fields."""
    address, operands = statement.address, digits[OPERANDS_AT:]
    lengths = _LOADER_CALL_FIELDS[len(operands)]
    return [
        _Expected(address, (), digits[:INSTRUCTION_LENGTH]),
        _Expected(address + INSTRUCTION_LENGTH, (), digits[INSTRUCTION_LENGTH:OPERANDS_AT]),
        *_rows_of_fields(address + OPERANDS_AT, operands, lengths),
    ]


def _rows_of_fields(address: int, digits: str, lengths: tuple[int, ...]) -> list[_Expected]:
    """Return a row for each field. SPS II-D prints a record mark as @, and a group mark as G."""
    digits = digits.replace("|", "@").replace("}", "G")
    return [
        _Expected(address + start, (length,), digits[start : start + length])
        for start, length in zip(accumulate((0, *lengths)), lengths, strict=False)
    ]


def _lengths(statement: Statement, layout: Layout) -> tuple[int, ...]:
    """Return the lengths that may be printed. Assemblers differ on what they count."""
    name, length = statement.operation, statement.length
    if not _prints_length(statement, layout):
        return (length,) if layout is OURS and length and not statement.digits else ()
    if name in ("DORG", "DEND", "TCD"):
        return ()
    if name in _TEXT:
        return length, length // 2
    if name == "DSB":
        offset = label_offset(statement)
        return () if offset is None else (length, offset + 1)
    return (length,)


def _digit_fields(
    statement: Statement, printed: str, digits: str, layout: Layout
) -> list[tuple[str, str, str]]:
    """Return the name, the printed text and the right text of each field of a row's digits."""
    if statement.is_instruction:
        words = printed.split()
        right = [digits[columns] for _, columns in _INSTRUCTION_FIELDS]
        if len(words) == len(right):  # A short instruction may be printed with 12 digits.
            names = (name for name, _ in _INSTRUCTION_FIELDS)
            return [field for field in zip(names, words, right, strict=True) if field[2]]
        return [("digits", " ".join(words), " ".join(right).strip())]
    if statement.operation == "DAC" and not layout.flags_text and printed[:1].isdigit():
        digits = UNFLAGGED.get(digits[0], digits[0]) + digits[1:]
    start, dots, end = printed.partition("..")
    if dots and layout.has_flags_above:  # The middle of a long constant is left out.
        digits = f"{digits[: len(start)]}..{digits[len(digits) - len(end) :]}"
    return [("digits", printed, digits)]
