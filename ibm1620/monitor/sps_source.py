"""From an SPS file, in card columns or free form, to the cards of IBM's SPS II-D, and back."""

import re
from collections.abc import Sequence

from assembler.diagnostics import Diagnostic
from assembler.parse import source
from cards.text import upper
from ibm1620.files.input_file import InputFile
from ibm1620.files.source_lines import (
    JobCard,
    JobError,
    SourceLine,
    first_bad_character,
    punchable_remark,
)
from ibm1620.monitor import release

_ASSEMBLER_CARD = re.compile(
    r"\* *(NAME [A-Z0-9]{1,6}|STORE (RELOADABLE|CORE IMAGE)|ASSEMBLE RELOCATABLE|OUTPUT CARD"
    r"|(LIST|PRINT SYMBOL TABLE) ?(PRINTER|CARD)?|(SUBROUTINE SET|MANTISSA LENGTH) ?\d+)"
)
_SPS_ERROR = re.compile(
    r" {6}(?P<label>.{6})\+(?P<count>\d{4}) +ER (?P<number>\d+) ?(?P<symbol>.*)"
)
_ROOM = source.END - source.OPERANDS
_MAY_HAVE_MORE_COMMAS = ("DAC", "DMES", "DSA", "DVLC")  # A third comma starts no remark in these.


def read_sps(file: InputFile) -> tuple[list[JobCard], list[JobCard]]:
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


def is_comment(card: str) -> bool:
    """Whether a card of SPS has * in column 6."""
    return card.startswith("*", source.LABEL)


def without_remark(operands: str) -> str:
    """A statement's operands, up to the third comma, after which any remark comes."""
    return ",".join(operands.split(",")[:3])


def _errors_in(statement: source.Card, line: SourceLine) -> list[Diagnostic]:
    """The errors for what would not fit on a card, or could not be punched."""
    is_all_needed = statement.operation in _MAY_HAVE_MORE_COMMAS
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


def sps_error(message: str, cards: Sequence[JobCard]) -> Diagnostic | None:
    """The error that a typed line reports, if it is one. `cards` have been read so far."""
    found = _SPS_ERROR.fullmatch(message)
    statements = [(text, line) for text, line in cards if line and text[:1] not in ("*", "|")]
    if not found or not statements:
        return None
    number, label = int(found["number"]), found["label"].strip()
    symbol = found["symbol"].strip()
    labels = [text[source.LABEL : source.OPERATION].strip() for text, _ in statements]
    starts = [n for n, one in enumerate(labels) if label and one == label]
    places = [start + int(found["count"]) for start in starts or [0]]
    places = [place for place in places if place < len(statements)] or [len(statements) - 1]
    span = None
    line = statements[places[-1]][1]
    # A label may be used twice. SPS types a symbol with the character of its HEAD in front.
    for name in (symbol, symbol[1:]) if symbol else ():
        if users := [statements[n][1] for n in places if statements[n][1].span_of(name)]:
            line, span, symbol = users[0], users[0].span_of(name), name
            break
    cause = release.SPS_ERRORS.get(number, f"SPS II-D reports ER {number}")
    return line.diagnose(f"sps-{number}", cause.format(symbol=symbol or "a symbol"), span=span)
