"""Telling whether a file is work for Monitor I, without loading the code that runs it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cards import formats
from cards.code import COLUMNS
from cards.deck_files import BINARY_CARD, is_binary_deck, read_binary_deck
from cards.errors import UserError
from cards.media import Deck
from cards.object_decks import is_object_card
from cards.text import decode_text, is_wide_text, split_lines
from ibm1620.identification import Kind, recognise
from ibm1620.identification.decks import COLD_START_CARD, JOB_CARD
from ibm1620.storage.reading import is_source_name, read_bytes
from ibm1620.storage.sources import assemble_data

_PACK_ENDINGS = (".pack", ".zip", ".dp")
# An SPS source with none of these does not need Monitor, so it is not assembled to find out.
_MONITOR_WORDS = re.compile(
    rb"(?m)RELOCATABLE|\|\|SPS|CALL *(LINK|LOAD)|^(.{11}|\w*[ \t]+)(GET|PUT|SEEK)"
)


def is_fortran_name(name: str) -> bool:
    """Whether a file's name says that it is FORTRAN source."""
    return name.lower().endswith((".f", ".for", ".ftn"))


def starts_job(text: str) -> bool:
    """Whether a deck's text begins with a cold-start card or a JOB card."""
    return bool(COLD_START_CARD.match(text.lstrip()) or JOB_CARD.match(text.lstrip()))


def needs_monitor(names: Sequence[str], *, has_own_pack: bool) -> bool:
    """Whether the first of the files that a user names is work for Monitor."""
    has_pack = has_own_pack or any(other.lower().endswith(_PACK_ENDINGS) for other in names[1:])
    return bool(names) and is_work_for_monitor(_content(names[0]), names[0], has_pack=has_pack)


def is_work_for_monitor(data: bytes, name: str, *, has_pack: bool) -> bool:
    """Whether a file is FORTRAN, an object deck, or SPS or a job that cannot run alone.

    A deck with a cold-start card does run as it stands, on a pack that the user gives, unless its
    remarks must be cut to fit. So does a job deck that is named as SPS, if our assembler takes it.
    """
    start = _first_card(data, name)
    is_job, upper = starts_job(start), data.replace(b"\0", b"").upper()
    is_plainly_sps = b"DEND" in upper and is_source_name(name)
    may_be_fortran = b"END" in upper and not (is_plainly_sps or re.match(r"\d\S{11}|//", start))
    may_be_object = is_object_card(start.lstrip()[:COLUMNS])
    if not is_job and b"DEND" in upper and _MONITOR_WORDS.search(upper):
        with suppress(UserError):
            return assemble_data(data, name).needs_monitor
    if not (is_job or may_be_object or may_be_fortran or is_fortran_name(name)):
        return False
    found = recognise(data, name)
    if found.kind is Kind.OBJECT_DECK:
        return True
    if found.kind is not Kind.JOB_DECK:
        is_in_doubt = not found.is_sure or found.kind is Kind.TEXT
        return found.kind is Kind.FORTRAN or (is_in_doubt and is_fortran_name(name))
    if is_source_name(name) and found.holds_sps and _runs_alone(data, name):
        return False
    starts_itself = has_pack and COLD_START_CARD.match(start.lstrip())
    return is_source_name(name) or not starts_itself or _has_long_line(data, name)


def language_of(text: str, name: str) -> Kind | None:
    """Whether a job's first file is SPS, FORTRAN or an object deck. In doubt, its name decides."""
    found = recognise(text.encode(), name)
    if found.is_sure and found.kind in (Kind.SPS, Kind.FORTRAN, Kind.OBJECT_DECK):
        return found.kind
    return Kind.FORTRAN if is_fortran_name(name) else Kind.SPS if is_source_name(name) else None


def _runs_alone(data: bytes, name: str) -> bool:
    try:
        return not assemble_data(data, name).needs_monitor
    except UserError:
        return False


def _has_long_line(data: bytes, name: str) -> bool:
    """Whether a deck is text with a line that would not fit on a card."""
    if formats.detect_format(data, name, Deck) != "cards":
        return False
    return any(len(line.rstrip()) > COLUMNS for line in split_lines(decode_text(data, name)))


def _content(name: str) -> bytes:
    """A file's bytes. There are none for a pipe, which a look would drain."""
    with suppress(OSError, ValueError):
        if Path(name).is_file():
            return read_bytes(name)
    return b""


def _first_card(data: bytes, name: str) -> str:
    """The beginning of a deck's file, as text."""
    data = data[:BINARY_CARD]
    if is_binary_deck(data) and not is_wide_text(data):
        return read_binary_deck(data, name)[0]
    return data.replace(b"\0", b"").decode(errors="ignore").removeprefix("\ufeff")
