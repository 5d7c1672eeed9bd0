"""From an SPS file, in card columns or free form, to the cards that IBM's SPS II-D takes."""

import re

from assembler.diagnostics import Diagnostic
from assembler.parse import source
from cards.text import upper
from ibm1620.library.monitor.job_cards import (
    JobCard,
    JobError,
    SourceFile,
    SourceLine,
    first_bad_character,
    punchable_remark,
)

_ASSEMBLER_CARD = re.compile(
    r"\* *(NAME [A-Z0-9]{1,6}|STORE (RELOADABLE|CORE IMAGE)|ASSEMBLE RELOCATABLE|OUTPUT CARD"
    r"|(LIST|PRINT SYMBOL TABLE) ?(PRINTER|CARD)?|(SUBROUTINE SET|MANTISSA LENGTH) ?\d+)"
)
_ROOM = source.END - source.OPERANDS
_TEXT_CONSTANTS = ("DAC", "DMES")


def read_sps(file: SourceFile) -> tuple[list[JobCard], list[JobCard]]:
    """A source's cards for the assembler, such as *NAME, and its statements through DEND."""
    options: list[JobCard] = []
    cards: list[JobCard] = []
    errors: list[Diagnostic] = []
    for parsed in source.read(file.text, file.name).lines:
        line = SourceLine(file.name, parsed.number, parsed.text)
        if not cards and _ASSEMBLER_CARD.fullmatch(upper(line.text)):
            options.append(JobCard(upper(line.text), line))
        elif statement := source.split(parsed):
            errors += _errors_in(statement, line)
            number = f"{parsed.sequence:05d}" if parsed.sequence else ""
            text = f"{number:5}{statement.label:6}{statement.operation:4}{statement.operands}"
            cards.append(JobCard(punchable_remark(text)[: source.END], line))
            if statement.operation == "DEND":
                break
        elif line.text.strip(" 0123456789"):
            remark = line.text.partition("*")[2]
            cards.append(JobCard(punchable_remark(f"     *{remark}")[: source.END], line))
    else:
        raise JobError(*errors, f"{file.name}: DEND is missing, and an SPS source must end with it")
    if errors:
        raise JobError(*errors)
    return options, cards


def without_remark(operands: str) -> str:
    """A statement's operands, up to the third comma, after which any remark comes."""
    return ",".join(operands.split(",")[:3])


def _errors_in(statement: source.Card, line: SourceLine) -> list[Diagnostic]:
    """The errors for what would not fit on a card, or could not be punched."""
    is_all_needed = statement.operation in (*_TEXT_CONSTANTS, "DSA", "DVLC")
    operands = statement.operands if is_all_needed else without_remark(statement.operands)
    fields = (
        ("a label", statement.label, statement.label_at, 6),
        ("an operation", statement.operation, statement.operation_at, 4),
        ("the operands", operands, statement.operands_at, _ROOM),
    )
    errors = []
    for what, text, start, room in fields:
        if (index := first_bad_character(text)) is not None:
            errors.append(line.bad_character(start + index))
        elif len(text) > room:
            message = f"SPS II-D's cards have {room} columns for {what}"
            errors.append(line.diagnose("too-long", message, span=(start, start + len(text))))
    return errors
