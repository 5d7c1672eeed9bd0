"""Disk packs in files: as retro-1620's text, plain or zipped, and as SIMH's binary."""

import io
import re
from typing import Final

from cards.archives import ZIP_SIGNATURE, unpacked
from cards.code import FLAG, VALUE
from cards.errors import MediaError
from cards.media import DiskPack
from cards.text import decode_text, show_character, split_lines, upper

PACK_DIGITS: Final = DiskPack.SECTORS * DiskPack.SECTOR_DIGITS

# The character for each digit, and then for each flagged one. Four digits share the ?, which
# retro-1620 reads as the last of them.
_CHARACTERS = '0123456789|=@??}]JKLMNOPQR!$-??"'
_NO_DIGIT = 0xFF
_TO_TEXT = _CHARACTERS.encode().ljust(256)
_TO_DIGITS = bytes(_CHARACTERS.rfind(chr(code)) % 256 for code in range(256))
_ALL_DIGITS = bytes(range((FLAG | VALUE) + 1))


def is_text_pack(text: str) -> bool:
    """Whether text starts with a position and a comma, and then a sector that is no card."""
    first = re.match(r"\s*([0-9]{1,5}),(\S*)", text)
    return bool(first and (len(first[2]) > 80 or first[2].startswith(first[1].zfill(5))))


def read_text_pack(text: str, name: str) -> DiskPack:
    """The pack in retro-1620's text. A sector that is left out is as on a new pack."""
    size, digits, previous = DiskPack.SECTOR_DIGITS, bytearray(DiskPack().digits), -1
    for number, line in enumerate(split_lines(upper(text)), 1):
        label, comma, characters = line.rstrip().partition(",")
        if not (label or comma):
            continue
        if not (comma and len(label) < 10 and label.isascii() and label.strip().isdigit()):
            raise MediaError(name, "expected a sector's position and a comma", f"line {number}")
        position = int(label)
        if not previous < position < DiskPack.SECTORS:
            cause = f"positions must rise from 0 to 19999, and {position} comes after {previous}"
            raise MediaError(name, cause.removesuffix(" after -1"), f"line {number}")
        sector = characters.encode("ascii", "xmlcharrefreplace").translate(_TO_DIGITS)
        if _NO_DIGIT in sector or len(sector) > size:
            raise _bad_sector(characters, name, number, len(label) + 1)
        digits[position * size : (position + 1) * size] = sector.ljust(size, b"\0")
        previous = position
    return DiskPack.from_digits(bytes(digits))


def _bad_sector(characters: str, name: str, line: int, columns_before: int) -> MediaError:
    for column, character in enumerate(characters, columns_before + 1):
        if character not in _CHARACTERS:
            cause = f"{show_character(character)} is not a digit of a pack"
            return MediaError(name, cause, f"line {line}, column {column}")
    cause = f"a sector has {DiskPack.SECTOR_DIGITS} digits, and this has {len(characters)}"
    return MediaError(name, cause, f"line {line}")


def sector_text(sector: bytes) -> str:
    """Digits as a pack's text spells them."""
    return sector.translate(_TO_TEXT).decode()


def write_text_pack(pack: DiskPack, name: str) -> str:
    """A pack as retro-1620's text, with a line for every sector."""
    digits, size = pack.digits, DiskPack.SECTOR_DIGITS
    for digit in (0x0D, 0x0E, 0x1D):  # A ? is read as 1E.
        if (at := digits.find(digit)) >= 0:
            cause = f"the digit {digit:02X} (hex) has no character; only a .dp file can keep it"
            raise MediaError(name, cause, f"sector {at // size:05}")
    text = sector_text(digits)
    return "".join(f"{n:5},{text[n * size : (n + 1) * size]}\n" for n in range(DiskPack.SECTORS))


def is_zipped_pack(data: bytes) -> bool:
    """Whether this is a zip archive whose only usable file is a pack's text."""
    try:
        start = unpacked(data, "")[:200] if data.startswith(ZIP_SIGNATURE) else b""
    except MediaError:
        return False
    return is_text_pack(start.decode("utf-8-sig", "replace"))


def read_zipped_pack(data: bytes, name: str) -> DiskPack:
    """The pack whose text is the only usable file of a zip archive."""
    return read_text_pack(decode_text(unpacked(data, name), name), name)


def write_zipped_pack(pack: DiskPack, name: str) -> bytes:
    """A zip archive whose only file is a pack's text."""
    import zipfile

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        member = zipfile.ZipInfo("disk.pack")  # With no date, the same pack gives the same file.
        archive.writestr(member, write_text_pack(pack, name), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def holds_only_digits(data: bytes) -> bool:
    """Whether every byte is a digit with or without its flag, as in SIMH's packs."""
    return max(data[:100], default=0) in _ALL_DIGITS and not data.translate(None, _ALL_DIGITS)


def read_simh_pack(data: bytes, name: str) -> DiskPack:
    """The pack in SIMH's file, which may end early, and may have zeros for a usual address."""
    if len(data) > PACK_DIGITS:
        raise MediaError(name, f"a pack has {PACK_DIGITS:,} digits, and this has {len(data):,}")
    if strangers := data.translate(None, _ALL_DIGITS):
        cause = f"the byte {strangers[0]:02X} (hex) is not a digit of a pack"
        raise MediaError(name, cause, f"byte {data.index(strangers[0]) + 1}")
    return DiskPack.from_unnumbered(data)


def write_simh_pack(pack: DiskPack) -> bytes:
    """A pack as SIMH's file. One that no drive has numbered keeps its addresses of zeros."""
    return pack.digits if pack.unnumbered is None else pack.unnumbered.ljust(PACK_DIGITS, b"\0")
