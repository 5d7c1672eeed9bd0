"""Reading job decks, which already have Monitor's control cards."""

import re
from collections.abc import Sequence

from assembler.diagnostics import Diagnostic
from assembler.parse.source import OPERANDS
from cards.code import COLUMNS
from cards.text import upper
from ibm1620.files.input_file import InputFile
from ibm1620.files.recognition.decks import COLD_START_CARD, CONTROL_CARD
from ibm1620.files.source_lines import (
    CONTROL,
    END_OF_JOB,
    JobCard,
    JobError,
    first_bad_character,
    lines_of,
    punchable_remark,
)
from ibm1620.monitor.sps_source import is_comment, without_remark

_SPELLINGS = str.maketrans("‡≢\t", "|} ")
_LAST_STATEMENT = re.compile(r"[\d ]{6} *END *$|.{11}DEND")
_CONTROL_COLUMNS = 12  # What follows these on a control card may be a remark.


def read_job_deck(files: Sequence[InputFile]) -> list[JobCard]:
    """The cards of these files, without cold-start cards. Only a remark may be cut or changed."""
    cards: list[JobCard] = []
    errors: list[Diagnostic] = []
    language = ""  # FOR or SPS, among the cards of a source.
    marks = ""  # How the first control card spells its record marks. Data may begin with ZZ too.
    for line in (line for file in files for line in lines_of(file)):
        text = upper(line.text).translate(_SPELLINGS)
        if COLD_START_CARD.match(text):
            continue
        if (control := CONTROL_CARD.match(text)) and marks in ("", control["marks"]):
            marks = control["marks"]
            start = CONTROL if control["operation"] else END_OF_JOB
            text = start + text[len(start) :]
        if text.startswith(CONTROL):
            language = text[2:5]
        needed = text[: _remark_start(text, language)].rstrip()
        if (index := first_bad_character(needed)) is not None:
            errors.append(line.bad_character(index))
        elif len(needed) > COLUMNS:
            message = f"a card has only {COLUMNS} columns"
            errors.append(line.diagnose("too-long", message, span=(COLUMNS, len(needed))))
        cards.append(JobCard(punchable_remark(text), line))
        if _LAST_STATEMENT.match(needed[:72]):
            language = ""
    if errors:
        raise JobError(*errors)
    return cards


def _remark_start(text: str, language: str) -> int:
    """Where a card's remark starts, or the card's length if it has none."""
    if text.startswith(CONTROL):
        return _CONTROL_COLUMNS
    if language == "FOR" and text.startswith(("C", "**")):
        return 0
    if language == "SPS" and (is_comment(text) or text.startswith("**")):
        return 0
    if language == "SPS" and text[:1] != "*":
        return OPERANDS + len(without_remark(text[OPERANDS:]))
    return len(text)
