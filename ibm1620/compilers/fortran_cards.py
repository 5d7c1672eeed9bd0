"""The cards of a source for PDQ FORTRAN or GOTRAN. It is read as any other FORTRAN is."""

import re

from assembler.diagnostics import AssemblyError, Diagnostic
from cards.deck_files import read_text_deck
from cards.errors import MediaError
from ibm1620.compilers.translation import SourceCard
from ibm1620.files.input_file import InputFile
from ibm1620.files.source_lines import JobCard, data_cards, first_bad_character, lines_of
from ibm1620.fortran.layout import Layout
from ibm1620.fortran.statements import END, ROOM, Statement

_MAY_BE_CONTINUED = re.compile(r"FORMAT\(|(READ|ACCEPT|PRINT|TYPE|PUNCH)(TAPE)?\d+,")


def fortran_cards(file: InputFile) -> tuple[list[SourceCard], list[Diagnostic]]:
    """The statements as far as END, which is added if need be; then any data; and any warnings."""
    layout = Layout(lines_of(file), takes_c_statements=True)
    statements, found = layout.statements, layout.diagnostics
    if not statements:
        raise MediaError(file.name, "the file has no statements")
    if not any(statement.code == "END" for statement in statements):
        statements.append(Statement(0, statements[-1].rewritten("END").pieces))
    cards = [card for statement in statements for card in _cards_of(statement, found)]
    for line, start, text in (piece for one in statements for piece in one.pieces):
        if file.spelling == "standard" and (index := first_bad_character(text)) is not None:
            found.append(line.bad_character(start + index))
    if errors := [one for one in found if one.severity == "error"]:
        raise AssemblyError(errors)
    texts = read_text_deck("".join(f"{card.text}\n" for card in cards), file.name, file.spelling)
    cards = [card._replace(text=text) for card, text in zip(cards, texts, strict=True)]
    cards += data_cards(file, layout.data) if layout.data else []
    return [SourceCard(text, line) for text, line in cards if line], found


def _cards_of(statement: Statement, errors: list[Diagnostic]) -> list[JobCard]:
    """These compilers take a statement from column 1 too, but continue only a FORMAT or a list."""
    cards = statement.cards(ROOM)
    if _MAY_BE_CONTINUED.match(statement.code):
        return statement.cards()
    if len(cards) == 1:
        return cards
    if len(text := f"{statement.number or ''}{statement.code}") > END:
        message = f"this compiler takes {END} characters in such a statement, apart from blanks"
        errors.append(statement.line.diagnose("too-long", message, "split it in two"))
    return [JobCard(text, statement.line)]
