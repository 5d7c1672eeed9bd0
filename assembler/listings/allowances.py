"""What SPS II-D assembles and our assembler does not, so that the check calls none of it a slip."""

import re

from assembler.diagnostics import Diagnostic
from assembler.listings.expected import Difference
from assembler.listings.reading import FLAGGED, Entry
from assembler.parse.macro_table import MACROS
from assembler.parse.source import Card

RELOCATION_NOTE = "flags on op codes, which mark the addresses to relocate"


def is_beyond_us(card: Card, entry: Entry, errors: list[Diagnostic]) -> bool:
    """Return whether a statement is a macro, Monitor's form of TRA, or a DC with no value."""
    if card.operation in MACROS:  # Its digits depend on whose routines it calls.
        return True
    if card.operation == "TRA":
        return any(row.rest.replace(" ", "").startswith("4900716") for row in entry.rows)
    if card.operation in ("DC", "DSC") and re.match("[^,]+, *,", card.operands):
        return bool(errors)
    return any(error.code == "unsupported" for error in errors)


def is_relocatable_error(error: Diagnostic) -> bool:
    """Return whether an error is none in a relocatable program, whose header is below 00000."""
    return error.code == "outside-core"


def without_relocation_flags(difference: Difference) -> Difference:
    """Return a difference with the flags of its printed op code taken to be right."""
    if difference.field != "op code":
        return difference
    pairs = zip(difference.printed.ljust(2), difference.assembled, strict=False)
    assembled = "".join(seen if seen == FLAGGED.get(right) else right for seen, right in pairs)
    return difference._replace(assembled=assembled)
