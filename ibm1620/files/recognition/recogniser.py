"""Recognising a file: first its format, and then what its cards, frames or lines hold."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from cards import formats
from cards.code import COLUMNS
from cards.errors import MediaError
from cards.media import CoreImage, Deck, DiskPack, Medium, Tape
from cards.text import SIGNATURES, count, decode_text, split_lines, upper
from ibm1620.files.recognition import decks, texts
from ibm1620.files.recognition.kinds import SAVED_MACHINE, WORK, Kind, Recognition, fault_in
from ibm1620.files.recognition.links import links_in
from ibm1620.files.recognition.tapes import recognise_tape

_Wanted = TypeVar("_Wanted", bound=Medium)

_KINDS: dict[type[Medium], Kind] = {
    Deck: Kind.DATA,
    Tape: Kind.TAPE,
    CoreImage: Kind.CORE_IMAGE,
    DiskPack: Kind.PACK,
}
# How our JSON, CSV, feedback, JUnit XML and trace begin.
_OUR_REPORT = re.compile(
    r'\{"reason": |program,case,|learner,seed,|"student",|Feedback on .*: \S+ of \S+ points'
    r"|<testsuites |\d+ \d{5}  \S{2,4} "
)
_MOST_LINES = 20_000  # Ten boxes of cards. What follows them changes no verdict.
_NO_NAME = "file"  # Formats are detected under this name, so that the real one cannot mislead.


def recognise(data: bytes, name: str = _NO_NAME) -> Recognition:
    """What a file is, by its content. It never raises an error.

    The name matters only for text that could be cards or tape, and that shows neither.
    """
    if b"{" in data[:100] and f'"{SAVED_MACHINE}"'.encode() in data.replace(b"\0", b""):
        return Recognition(Kind.SAVED_MACHINE, "a saved machine")
    if b"{" in data[:100] and f'"{WORK}"'.encode() in data.replace(b"\0", b""):
        return Recognition(Kind.WORK, "a piece of work from the page's Workshop")
    try:
        form = formats.detect_format(data, _NO_NAME)
    except MediaError:
        return _foreign(data)
    if form in ("cards", "core", "ascii-tape") and (found := _recognise_text(data, form, name)):
        return found
    try:
        return _recognise_medium(formats.read(data, _NO_NAME))
    except MediaError as error:
        if form == "zipped-pack":
            return _foreign(data)
        medium = formats.FORMATS[form].medium
        words = f"probably {medium.description}, but it cannot be read"
        return Recognition(_KINDS[medium], words, (fault_in(error),), is_sure=False)


def _foreign(data: bytes) -> Recognition:
    for signature, words in SIGNATURES.items():
        if data.startswith(signature):
            return Recognition(Kind.FOREIGN, words, is_sure=False)  # Its refusal says as much.
    return Recognition(Kind.FOREIGN, "in a format that is not known", is_sure=False)


def _recognise_medium(medium: Medium) -> Recognition:
    match medium:
        case Tape():
            return recognise_tape(medium)
        case Deck(cards):
            found = (
                decks.recognise_job(cards)
                or decks.recognise_program(medium)
                or texts.language_of(cards)
            )
            return (found or _data(cards))._replace(medium=medium)
    return Recognition(_KINDS[type(medium)], medium.description, medium=medium)


def _recognise_text(data: bytes, form: str, name: str) -> Recognition | None:
    """What a text file holds; None if it is just the core image or tape that its format says."""
    text = decode_text(data, name)
    lines = split_lines(text)[:_MOST_LINES]
    if not text.strip():
        return Recognition(
            Kind.EMPTY, "a file of blank lines" if text else "an empty file", is_sure=False
        )
    if found := _marked_format(text):
        return found
    if form != "cards":
        mark = r"\s*(\d*:|//|\*|$)" if form == "core" else r"[^a-z]*$"
        if sum(1 for line in lines if re.match(mark, line)) >= 0.8 * len(lines):
            return None
    if re.match(r"[\dJ-R\]-]{12}", text) and _is_tape_text(lines[0]):
        with suppress(MediaError):
            return recognise_tape(_read_as(Tape, data))
    faults: tuple[str, ...] = ()
    try:
        deck = _read_as(Deck, data)
    except MediaError as error:
        deck = Deck([upper(line[:COLUMNS]).ljust(COLUMNS) for line in lines])
        faults = (fault_in(error),)
    if program := decks.recognise_program(deck):
        return program._replace(faults=faults, medium=None) if faults else program
    found = texts.recognise_printout(text) or decks.recognise_job(lines) or texts.language_of(lines)
    if not found and links_in(text):  # In a source, it would be only a remark.
        return Recognition(Kind.WORK, "text with a link from the page")
    if found := found or texts.recognise_script(lines):
        return found
    if _is_prose(text) or (faults and not _is_mostly_digits(text)):
        words = "ordinary text in which no 1620 program can be recognised"
        return Recognition(Kind.TEXT, words, is_sure=_is_prose(text) and not texts.has_sps(lines))
    if formats.format_by_name(name) == "ascii-tape":
        return Recognition(
            Kind.TAPE, "text that its name calls paper tape; it is probably data", is_sure=False
        )
    return _data(deck.cards)._replace(faults=faults, medium=None if faults else deck)


def _read_as(kind: type[_Wanted], data: bytes) -> _Wanted:
    reader = formats.FORMATS["cards" if kind is Deck else "ascii-tape"].read
    assert reader
    medium = reader(data, _NO_NAME, "standard")
    assert isinstance(medium, kind)
    return medium


def _marked_format(text: str) -> Recognition | None:
    """The formats that name themselves near their start."""
    start = text.lstrip()[:2000]
    if _OUR_REPORT.match(start):
        return Recognition(Kind.PRINTOUT, "a report that ibm1620 wrote")
    if start.startswith("{") and '"channelSpecs"' in start:
        return Recognition(Kind.CARRIAGE_TAPE, "a carriage tape for the 1443 printer")
    if start.startswith("<") and "<svg" in start:
        return Recognition(Kind.PLOT, "a drawing in SVG, such as the plotter makes")
    if re.match(r"(?i)<(\?xml|!doctype|html)", start):
        return Recognition(Kind.FOREIGN, "a web page or an XML document")
    if re.fullmatch(r"\d{200,}\s*", text) and "0" in text and not _is_tape_text(text):
        return Recognition(Kind.PLOT, "one long line of digits, probably the plotter's commands")
    return None


def _is_tape_text(line: str) -> bool:
    """Whether one of a line's first instructions reads paper tape."""
    return re.match(r"(.{12}){0,4}36[0-5]\d{4}00300", decks.digits_of(line[:60])) is not None


def _is_prose(text: str) -> bool:
    return len(re.findall(r"[a-z]{2,} [a-z]{2,}", text[:20_000])) >= 2


def _is_mostly_digits(text: str) -> bool:
    filled = "".join(text[:20_000].split())
    return sum(map(str.isdecimal, filled)) > len(filled) / 2


def _data(cards: Sequence[str]) -> Recognition:
    """A deck that has no loader and is in no language."""
    size = count(len(cards), "card")
    is_digits = sum(1 for card in cards if re.match(r"[\dJ-R\]|-]{24}", card)) > len(cards) / 2
    if any(map(decks.is_loader_card, cards)):
        words = f"a deck of {size} with a loader inside it, but not on top"
    elif decks.is_one_card_program(cards):
        words = "probably a program of one card, which needs no loader"
        return Recognition(Kind.SELF_LOADING_DECK, words, is_sure=False)
    elif is_digits:
        words = f"{size} of digits with no loader: data, or a part of a program"
    else:
        words = f"probably data or printed output: {count(len(cards), 'line')} with no loader"
    return Recognition(Kind.DATA, words, is_sure=is_digits)
