"""Reading Monitor I's tables on a disk pack, to learn what is stored there."""

from collections.abc import Iterable

from cards.code import BY_TEXT, RECORD_MARK, VALUE
from cards.media import DiskPack
from cards.object_decks import SUBROUTINES_HEADER

_SUPERVISOR = 19_636
_MAP, _MAP_ENTRY_DIGITS = range(4800, 5000), 20  # An entry starts with a drive and a sector.
_HEADER_WITHIN = 20  # Digits. The loader's own address and code may come first.
_NAME_TABLE = range(5000, 5080)  # A record mark ends it.
_NAME_DIGITS, _ENTRY_DIGITS = 12, 16
_LETTERS = {f"{one.pair:02X}": text for text, one in BY_TEXT.items() if text.isalnum()}
# These are on every pack.
_FUNCTIONS = ("LOG", "EXP", "COS", "SIN", "ATAN", "SQRT", "ABS")
_MONITORS_NAMES = {*_FUNCTIONS, *(f"{name}F" for name in _FUNCTIONS), "SPSLIB"}


def holds_monitor(pack: DiskPack) -> bool:
    """Whether there is anything where the cold-start card looks for Monitor."""
    return any(pack.sector(_SUPERVISOR)[DiskPack.ADDRESS_DIGITS :])


def stored_programs(pack: DiskPack) -> dict[str, int]:
    """Each name on a pack, other than Monitor's own, with its number in Monitor's map."""
    figures = _figures(pack, _NAME_TABLE if holds_monitor(pack) else ())
    table, programs = figures.partition(f"{RECORD_MARK:X}")[0], {}
    for start in range(0, len(table) - _NAME_DIGITS, _ENTRY_DIGITS):
        pairs = (table[at : at + 2] for at in range(start, start + _NAME_DIGITS, 2))
        name = "".join(_LETTERS.get(pair, " ") for pair in pairs).rstrip()
        number = table[start + _NAME_DIGITS : start + _ENTRY_DIGITS]
        if name.isalnum() and number.isdigit() and name not in _MONITORS_NAMES:
            programs[name] = int(number)
    return programs


def needs_subroutines(pack: DiskPack, name: str) -> bool:
    """Whether a stored program starts with the header that asks for IBM's SPS subroutines."""
    if (number := stored_programs(pack).get(name)) is None:
        return False
    entry = _figures(pack, _MAP)[number * _MAP_ENTRY_DIGITS :][:_MAP_ENTRY_DIGITS]
    if not entry[1:6].isdigit() or (first := int(entry[1:6])) >= DiskPack.SECTORS:
        return False
    return SUBROUTINES_HEADER in _figures(pack, [first])[:_HEADER_WITHIN]


def _figures(pack: DiskPack, sectors: Iterable[int]) -> str:
    """The digits of some sectors as text, without their flags."""
    digits = b"".join(pack.sector(number)[DiskPack.ADDRESS_DIGITS :] for number in sectors)
    return bytes(digit & VALUE for digit in digits).hex()[1::2].upper()
