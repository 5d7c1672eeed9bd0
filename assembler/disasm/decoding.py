"""Reading digits of core as text, as numbers and as instructions."""

import re
from collections import defaultdict
from typing import NamedTuple

from cards.code import FLAG, VALUE
from cards.errors import UserError
from simulator.isa import INSTRUCTION_LENGTH, MNEMONICS, OPERATIONS, Mnemonic, Operation

_DIGIT_TEXT = "0123456789|B@DE}"
_VALUES = bytes(ord(_DIGIT_TEXT[byte & VALUE]) for byte in range(256))

_BY_CODE: dict[int, list[Mnemonic]] = defaultdict(list)
for _mnemonic in sorted(MNEMONICS.values(), key=lambda mnemonic: mnemonic.q.count(".")):
    if _mnemonic.length == INSTRUCTION_LENGTH:
        _BY_CODE[_mnemonic.code].append(_mnemonic)


def values(digits: bytes) -> str:
    """Spell digits without flags. | is a record mark, @ a numeric blank and } a group mark."""
    return digits.translate(_VALUES).decode()


def spelled(digits: bytes) -> str:
    """Spell digits with a ~ before each that has a flag."""
    pairs = zip(digits, values(digits), strict=True)
    return "".join("~" + text if digit & FLAG else text for digit, text in pairs)


def parse_digits(text: str) -> bytes:
    """Turn text such as ~123| into digits. This is the reverse of `spelled`."""
    text = text.upper().replace(" ", "")
    if not re.fullmatch(r"(~?[0-9|B@DE}])+", text):
        raise UserError(f"expected digits, with ~ for a flag and | for a record mark, not {text!r}")
    pairs = re.findall("(~?)(.)", text)
    return bytes(_DIGIT_TEXT.index(digit) | (FLAG if flag else 0) for flag, digit in pairs)


def number(digits: bytes) -> int | None:
    """Return the value of some digits, ignoring flags, or None if one is a mark or a blank."""
    text = values(digits)
    return int(text) if text.isdigit() else None


class Instruction(NamedTuple):
    """Twelve digits of core, read as an op code, P and Q."""

    digits: bytes

    @property
    def operation(self) -> Operation | None:
        """The operation that the op code selects, or None if there is no such code."""
        return OPERATIONS.get(number(self.digits[:2]) or 0)

    @property
    def mnemonic(self) -> Mnemonic | None:
        """The most specific mnemonic that fits, such as BE rather than BI."""
        q = values(self.q)
        for mnemonic in _BY_CODE.get(number(self.digits[:2]) or 0, ()):
            if all(fixed in (".", digit) for fixed, digit in zip(mnemonic.q, q, strict=True)):
                return mnemonic
        return None

    @property
    def p(self) -> bytes:
        """The five digits of the P address."""
        return self.digits[2:7]

    @property
    def q(self) -> bytes:
        """The five digits of the Q address."""
        return self.digits[7:12]

    def __str__(self) -> str:
        return " ".join(map(spelled, (self.digits[:2], self.p, self.q)))
