"""Monitor's packs, and the library's jobs that add subroutines and op codes to one."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Final

from cards.code import BY_TEXT, VALUE
from cards.media import DiskPack
from cards.object_decks import SUBROUTINES_HEADER
from ibm1620.library.catalogue import find_entry
from ibm1620.library.fetching import fetch
from ibm1620.library.monitor.job_cards import END_OF_JOB, JobCard, SourceFile
from ibm1620.library.monitor.job_deck import read_job_deck
from ibm1620.storage.reading import read_text

PLOTTER_SUBROUTINES: Final = ("PLOT", "CHAR", "POINT", "CIRCLE", "PARAB")

_SUPERVISOR = 19_636
_SECTORS = 20_000
_MAP, _MAP_ENTRY_DIGITS = range(4800, 5000), 20  # An entry starts with a drive and a sector.
_HEADER_WITHIN = 20  # Digits. The loader's own address and code may come first.
_NAME_TABLE = range(5000, 5080)
_NAME_DIGITS, _ENTRY_DIGITS = 12, 16
# Nobody would read these listings, nor want these cards, and no old copy needs deleting.
_UNWANTED = ("||DUP", "*DELET", "*LISTPRINTER", "*PRINTSYMBOL", "*OUTPUTCARD", "*LISTOPCODE")


def library_pack_path(has_floating_point: bool, notify: Callable[[str], None]) -> Path:
    """The file of the library's Monitor pack for a machine with or without floating point."""
    name = "pack" if has_floating_point else "no-floating-point-pack"
    return fetch(find_entry("monitor-i").files[name], notify)


def holds_monitor(pack: DiskPack) -> bool:
    """Whether there is anything where the cold-start card looks for Monitor."""
    return any(pack.sector(_SUPERVISOR)[DiskPack.ADDRESS_DIGITS :])


def holds_program(pack: DiskPack, name: str) -> bool:
    """Whether Monitor's table of names on a pack has this one."""
    return _program_number(pack, name) is not None


def needs_subroutines(pack: DiskPack, name: str) -> bool:
    """Whether a stored program starts with the header that asks for IBM's SPS subroutines."""
    number = _program_number(pack, name)
    if number is None:
        return False
    entry = _figures(pack, _MAP)[number * _MAP_ENTRY_DIGITS :][:_MAP_ENTRY_DIGITS]
    if not entry[1:6].isdigit() or (first := int(entry[1:6])) >= _SECTORS:
        return False
    return SUBROUTINES_HEADER in _figures(pack, [first])[:_HEADER_WITHIN]


def _program_number(pack: DiskPack, name: str) -> int | None:
    """The number of a stored program's entry in Monitor's map of the pack."""
    table = _figures(pack, _NAME_TABLE)
    wanted = "".join(f"{BY_TEXT[letter].pair:02X}" for letter in f"{name:6}")
    for start in range(0, len(table), _ENTRY_DIGITS):
        number = table[start + _NAME_DIGITS : start + _ENTRY_DIGITS]
        if table[start : start + _NAME_DIGITS] == wanted and number.isdigit():
            return int(number)
    return None


def _figures(pack: DiskPack, sectors: Iterable[int]) -> str:
    """The digits of some sectors as text, without their flags."""
    digits = b"".join(pack.sector(number)[DiskPack.ADDRESS_DIGITS :] for number in sectors)
    return "".join(f"{digit & VALUE:X}" for digit in digits)


def plotter_job(name: str, notify: Callable[[str], None]) -> list[JobCard]:
    """The job that assembles and stores one of the plotter's subroutines."""
    return _library_job("plotter-subroutines", name.lower(), notify)


def model_2_op_codes_job(notify: Callable[[str], None]) -> list[JobCard]:
    """The job that teaches SPS II-D the mnemonics of the Model 2."""
    return _library_job("monitor-i", "model-2-op-codes", notify)


def _library_job(entry: str, file: str, notify: Callable[[str], None]) -> list[JobCard]:
    path = fetch(find_entry(entry).files[file], notify)
    texts = [card.text for card in read_job_deck([SourceFile(path.name, read_text(path))])]
    kept = [text for text in texts if not text.replace(" ", "").startswith(_UNWANTED)]
    return [JobCard(text) for text in [*kept, END_OF_JOB]]
