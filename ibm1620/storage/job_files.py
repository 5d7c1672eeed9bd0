"""Telling whether a file is work for Monitor I, without loading the code that runs it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

from cards.deck_files import BINARY_CARD, is_binary_deck, read_binary_deck
from cards.text import is_wide_text
from ibm1620.storage.reading import is_source_name

#: A seek, and a read of the 113 sectors from 19636 that hold Monitor's supervisor.
COLD_START_CARD: Final = re.compile(r"34\d{5}00701\d*1963611300102")
_JOB_CARD = re.compile(r"(\|\||‡‡)JOB", re.IGNORECASE)
_PACK_ENDINGS = (".pack", ".zip", ".dp")


def is_fortran_name(name: str) -> bool:
    """Whether a file's name says that it is FORTRAN source."""
    return name.lower().endswith((".f", ".for", ".ftn"))


def starts_job(text: str) -> bool:
    """Whether a deck's text begins with a cold-start card or a JOB card."""
    return bool(COLD_START_CARD.match(text.lstrip()) or _JOB_CARD.match(text.lstrip()))


def needs_monitor(names: Sequence[str], *, has_own_pack: bool) -> bool:
    """Whether the first of these files is FORTRAN, or is a job deck that cannot run as it stands.

    A deck with a cold-start card does run as it stands, on a pack that the user gives.
    """
    if not names or is_source_name(names[0]):
        return False
    start = _first_cards(names[0]).lstrip()
    if COLD_START_CARD.match(start):
        return not (has_own_pack or any(name.lower().endswith(_PACK_ENDINGS) for name in names))
    return is_fortran_name(names[0]) or starts_job(start)


def _first_cards(name: str) -> str:
    """The beginning of a deck's file, as text. It is empty for a pipe, which a look would drain."""
    data = b""
    with suppress(OSError, ValueError):
        if Path(name).is_file():
            with Path(name).open("rb") as file:
                data = file.read(BINARY_CARD)
    if is_binary_deck(data) and not is_wide_text(data):
        return read_binary_deck(data, name)[0]
    return data.replace(b"\0", b"").decode(errors="ignore").removeprefix("\ufeff")
