"""Telling what a paper tape holds, and what must be typed to start it."""

import re
from typing import Final

from cards.code import END_OF_LINE, TAPE_FEED, VALUE
from cards.errors import MediaError
from cards.media import Tape
from cards.tape_files import write_text_tape
from cards.text import count
from ibm1620.files.recognition.decks import digits_of
from ibm1620.files.recognition.kinds import Kind, Recognition
from ibm1620.files.recognition.texts import language_of
from simulator.isa import ADD_TABLE, INSTRUCTION_LENGTH, MULTIPLY_TABLE, OPERATIONS, TABLES

#: The usual boot, which reads the first record over itself.
READ_AT_ZERO: Final = "360000000300"
_TELLING_FRAMES = 2000  # A leader, the tables and the entry are within these.
_DIAGNOSTICS_ENTRY = 828  # IBM's diagnostic tapes are one record of core, and start here.


def recognise_tape(tape: Tape) -> Recognition:
    """What is on a tape: a program, lessons, a source or data."""
    records = [_text_of(record) for record in tape.records() if record[-1] == END_OF_LINE]
    if not records:
        fault = "it has no end-of-line code, so a read of it never ends"
        return Recognition(Kind.TAPE, "a paper tape", (fault,), tape)
    what = f"a paper tape of {count(len(records), 'record')}"
    if all(re.fullmatch(r"[J-R][1-9]{4}[1-9J-R]", record) for record in records):
        return Recognition(Kind.LESSONS, f"the tic-tac-toe learner's lessons, on {what}", (), tape)
    if boot := _boot_for(records[0]):
        how = "which loads itself" if boot == READ_AT_ZERO else "which needs a boot of its own"
        return Recognition(Kind.TAPE, f"a program on {what}, {how}", (), tape, boot)
    if language := language_of([record.rstrip("|") for record in records]):
        words = f"{what}, which holds {language.words}"
        return Recognition(Kind.TAPE, words, (), tape, language=language.kind)
    return Recognition(Kind.TAPE, f"{what}: data, or a program whose boot is not known", (), tape)


def boot_of(tape: Tape) -> str:
    """What must be typed to start a tape, or nothing if that is not known."""
    return _boot_for(_text_of(tape.frames.partition(bytes([END_OF_LINE]))[0][:_TELLING_FRAMES]))


def _text_of(record: bytes) -> str:
    """A record's characters. It is empty if a frame has none."""
    frames = record.replace(bytes([TAPE_FEED]), b"").replace(b"\x7a", b"\x4a")  # Both are a !.
    try:
        return write_text_tape(frames, "tape").rstrip("\n")
    except MediaError:
        return ""


def _boot_for(record: str) -> str:
    """What to type so that a first record is read to its place and run; empty if not known.

    A record of core shows its place by where the multiply table is in it.
    """
    digits = digits_of(record)
    table = "".join(str(digit & VALUE) for digit in TABLES[: ADD_TABLE - MULTIPLY_TABLE])
    if 0 <= (found := digits.find(table)) < MULTIPLY_TABLE:
        address = MULTIPLY_TABLE - found
        is_diagnostic = _is_instruction(digits[_DIAGNOSTICS_ENTRY - address :])
        return f"36{address:05}0030049{_DIAGNOSTICS_ENTRY:05}" if is_diagnostic else ""
    is_numeric = re.match(r"[\dJ-R-]{14}", record)
    return READ_AT_ZERO if is_numeric and _is_instruction(digits[INSTRUCTION_LENGTH:]) else ""


def _is_instruction(digits: str) -> bool:
    return bool(re.match(r"\d\d[0-5]", digits)) and int(digits[:2]) in OPERATIONS
