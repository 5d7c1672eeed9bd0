"""Telling apart the languages, listings and scripts that plain text may hold."""

import re
from collections.abc import Callable, Sequence

from cards.text import upper
from ibm1620.files.recognition.kinds import Kind, Recognition

_ALSO_ENGLISH = ("BY", "GET", "PUT", "SAVE", "SEEK")  # These alone do not show that text is SPS.
_SAMPLE = 400  # The number of lines that a language is judged by.
_WIDEST = 200  # Columns beyond this tell nothing more, and would slow the patterns.
_SPS_OPERATION = slice(11, 15)  # Columns 12-15.
_FORTRAN_END = 72  # The last column of a statement.

# A FORTRAN statement without its blanks: a keyword's statement, or an assignment.
_FORTRAN_KEYWORD = (
    r"(READ|PRINT|PUNCH|TYPE|ACCEPT)(TAPE)?(\d+|\d*,.*)|(FORMAT|PLOT|IF|READ|WRITE)\(.*"
    r"|DO\d+\w+=.+,.+|GOTO[\d(].*|(STOP|PAUSE)\d*|END|CONTINUE|RETURN|CALL\w{1,6}(\(.*)?"
    r"|(DIMENSION|EQUIVALENCE|DEFINEDISK|FIND|FETCH|RECORD)\w*\(.*"
    r"|(SUBROUTINE|FUNCTION|COMMON)\w{1,6}([(,].*)?"
)
_ASSIGNMENT = r"[A-Z][A-Z0-9]{0,5}(\([^=]*\))?=[A-Z0-9.,+*/()-]+"
# The words that begin the lines of our scripts, and of SIMH's.
_ACTION = (
    r"(start|type|load|reset|insert|release|switch|boot|feed|mount|break|watch|step|next|back"
    r"|continue|show|set|save|quit|[a-z-]+ (on|off))( |$)"
)
_SIMH_ATTACH = r"at(tach)? +(cdr|cdp|ptr|ptp|lpt|dp\d) "


def language_of(lines: Sequence[str]) -> Recognition | None:
    """The source language that most of these lines are in, if there is one."""
    filled = [upper(line[:_WIDEST]) for line in lines if line.strip()]
    sample = [line.replace("\xa0", " ").replace("\u200b", "") for line in filled]
    if _is_ipl_v(sample[:_SAMPLE]):
        return Recognition(Kind.IPL_V, "an IPL-V source")
    return _as_sps(sample) or _as_fortran(sample)


def has_sps(lines: Sequence[str]) -> bool:
    """Whether text has enough of SPS in it that it could be a source with many mistakes."""
    operations = [_sps_operation(upper(line[:_WIDEST])) for line in lines[:_SAMPLE] if line.strip()]
    return _share(operations, lambda name: len(name) > 1) >= 0.2


def _share(lines: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(1 for line in lines if test(line)) / max(len(lines), 1)


def _as_sps(lines: Sequence[str]) -> Recognition | None:
    statements = [line for line in lines if not re.match(r"\d{0,5}\s*\*", line)]
    operations = [_sps_operation(line) for line in statements[:_SAMPLE]]
    has_end = any(_sps_operation(line) == "DEND" for line in statements if "DEND" in line)
    share = _share(operations, bool)
    # A, B and C also begin sentences and FORTRAN's comments, so those alone prove nothing.
    if has_end and share >= 0.5:
        return Recognition(Kind.SPS, "an SPS source")
    if share >= 0.8 and any(len(name) > 1 and name not in _ALSO_ENGLISH for name in operations):
        return Recognition(Kind.SPS, "probably an SPS source, or a patch for one", is_sure=False)
    return None


def _sps_operation(line: str) -> str:
    """The mnemonic of a statement in card columns or in free form; empty if it has none."""
    from assembler.parse.operations import OPERATIONS

    in_columns = line[_SPS_OPERATION].strip()
    if re.match(r"[\d ]{5}", line) and in_columns in OPERATIONS and not in_columns.isdigit():
        return in_columns
    if re.match(r"[\d ]{5}([A-Z]\S* *| {6})\d\d  \S*,", line) and in_columns in OPERATIONS:
        return in_columns
    words = re.sub(r"^\d{5}", "", line).split()
    for at, word in enumerate(words[:2]):
        operands = " ".join(words[at + 1 :]).partition(",")[0]
        is_sentence = operands.count(" ") > 1 or "=" in operands
        if word in OPERATIONS and not (word.isdigit() or is_sentence):
            return word if at == 0 or re.fullmatch(r"[A-Z][\w./@=]{0,5}", words[0]) else ""
    return ""


def _as_fortran(lines: Sequence[str]) -> Recognition | None:
    is_aside = re.compile(r"C(\s|$|[-*=]{2})|\*| {5}[^ 0]").match  # A comment or a continuation.
    statements = [
        re.sub(r"\s", "", line[:_FORTRAN_END]).lstrip("0123456789")
        for line in lines
        if not is_aside(line)
    ]
    is_keyword = re.compile(_FORTRAN_KEYWORD).fullmatch
    is_statement = re.compile(f"{_FORTRAN_KEYWORD}|{_ASSIGNMENT}").fullmatch
    if "END" in statements:  # Data may follow.
        statements = statements[: statements.index("END") + 1]
    sample = statements[:_SAMPLE]
    if len(sample) < 2 or _share(sample, is_statement) < 0.7 or not any(map(is_keyword, sample)):
        return None
    if any(re.match(r"(PRINT|READ|PUNCH),|PLOT\(.*,.\)$", statement) for statement in sample):
        return Recognition(Kind.GOTRAN, "probably a GOTRAN source", is_sure=False)
    return Recognition(Kind.FORTRAN, "a FORTRAN source")


def _is_ipl_v(lines: Sequence[str]) -> bool:
    """IPL-V has a card's type in column 41, a name in 43, a symbol in 51 and a link in 57."""
    in_columns = re.compile(r".{40}[\d ][ +-]([A-Z9][\d-]* *| {5})[ +-][\d ]{2}").match
    cards = [line.ljust(60) for line in lines]
    calls = sum(1 for card in cards if re.fullmatch(r"[A-Z]\d+ *", card[50:55]))
    has_header = any(card[40:42] == "5 " for card in cards)
    return has_header and calls >= 2 and _share(cards, in_columns) >= 0.8


def recognise_printout(text: str) -> Recognition | None:
    """The listing or other printout that this text is, if it is one."""
    from assembler.listings import detect_layout, is_fortran_listing

    if detect_layout(text):
        return Recognition(Kind.LISTING, "a listing of an SPS program")
    if is_fortran_listing(text):
        return Recognition(Kind.PRINTOUT, "the listing that a FORTRAN compiler printed")
    if re.search(r"^ *(END OF (JOB|COMPILATION|ASSEMBLY)|EXECUTION)\.? *$", text, re.MULTILINE):
        return Recognition(Kind.PRINTOUT, "probably what a 1620 typed or printed during a job")
    return None


def recognise_script(lines: Sequence[str]) -> Recognition | None:
    """The script that these lines are, ours or SIMH's, if they are one."""
    actions = [line.strip() for line in lines[:_SAMPLE] if not re.match(r"\s*(#|;|$)", line)]
    if any(re.match(_SIMH_ATTACH, line) for line in actions[:5]):
        return Recognition(Kind.FOREIGN, "a script for the SIMH simulator")
    if _share(actions, re.compile(_ACTION).match) >= 0.7:
        return Recognition(
            Kind.SCRIPT, "probably a script of the operator's actions", is_sure=False
        )
    return None
