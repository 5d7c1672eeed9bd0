"""Monitor's packs, and the library's jobs that add subroutines and op codes to one."""

from collections.abc import Callable
from pathlib import Path
from typing import Final

from cards.code import BY_TEXT, VALUE
from cards.media import DiskPack
from ibm1620.library.catalogue import find_entry
from ibm1620.library.fetching import fetch
from ibm1620.library.monitor.job_cards import END_OF_JOB, JobCard, SourceFile
from ibm1620.library.monitor.job_deck import read_job_deck
from ibm1620.storage.reading import read_text

PLOTTER_SUBROUTINES: Final = ("PLOT", "CHAR", "POINT", "CIRCLE", "PARAB")

_SUPERVISOR = 19_636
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
    table = b"".join(pack.sector(number)[DiskPack.ADDRESS_DIGITS :] for number in _NAME_TABLE)
    digits = bytes(digit & VALUE for digit in table)
    wanted = bytes(half for letter in f"{name:6}" for half in divmod(BY_TEXT[letter].pair, 16))
    starts = range(0, len(digits), _ENTRY_DIGITS)
    return any(digits[start : start + _NAME_DIGITS] == wanted for start in starts)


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
