"""Telling code from data, by following a program's branches without running it.

What the entry leads to is code. The rest is guessed, and a guess must pass for a stretch of sane
instructions: what follows a call or a halt, where an indirect branch leads, an address that TFM
plants in a branch, and last whatever is left over. A wrong guess only makes the result less
readable.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from assembler.disasm.decoding import Instruction, number, values
from cards.code import FLAG
from simulator.isa import CALLS, INSTRUCTION_LENGTH, MEMORY_SIZES, MNEMONICS, Operation, Use

#: Where an instruction's addresses have their units digits.
P_UNITS: Final = 6
Q_UNITS: Final = 11

SHORT_FORMS: Final = {"B": MNEMONICS["B7"], "BB": MNEMONICS["BB2"]}
NOT_ADDRESSES: Final = (Use.NONE, Use.IMMEDIATE, Use.CODE, Use.MASKED)

_NEVER_GO_ON = ("B", "BB", "BS", "BX", "BXM", "BLX", "BLXM", "BSX")
_WORDS = re.compile("(00)?([45][1-9]|6[2-9])(00)?(([45][1-9]|6[2-9])(00)?){3,}")  # Alphameric.
_SHORTEST_STRAY = 3  # Instructions in a row, for code that nothing is seen to reach.


class Address(NamedTuple):
    """The P or the Q of an instruction."""

    units: int  # Where it is in core.
    value: int | None
    use: Use
    is_flagged: bool  # Indirect; or, if it is immediate, negative.


class Code(NamedTuple):
    at: int
    operation: Operation
    p: Address
    q: Address

    @property
    def name(self) -> str:
        return self.operation.mnemonic

    @property
    def goes_on(self) -> bool:
        return self.name not in _NEVER_GO_ON

    @property
    def needs(self) -> int:
        """How many of its digits the machine looks at."""
        return SHORT_FORMS[self.name].length if self.name in SHORT_FORMS else INSTRUCTION_LENGTH


class Trace:
    """The instructions among some digits, and how they use the rest."""

    def __init__(self, digits: Mapping[int, int], entry: int) -> None:
        self.digits = digits
        self.core_size = min(size for size in MEMORY_SIZES if size > max(digits, default=0))
        self.code: dict[int, Code] = {}
        #: The first way in which each address is seen to be used.
        self.uses: dict[int, Use] = {}
        #: For the units digit of each field that holds an address, how that address is used.
        self.pointers: dict[int, Use] = {}
        self.subroutines: set[int] = set()
        self._taken: set[int] = set()
        self._guesses: list[int] = []
        self._is_for_model_2 = False

        self._follow(entry)
        self._follow_guesses()
        for at in sorted(digits):
            if at % 2 == 0 and at not in self._taken and self._is_stray_code(at):
                self._follow(at)
        self._follow_guesses()

    def read(self, first: int, count: int) -> bytes:
        """Digits from `first`, as far as they are defined."""
        found = bytearray()
        while len(found) < count and first + len(found) in self.digits:
            found.append(self.digits[first + len(found)])
        return bytes(found)

    def planted_use(self, code: Code) -> Use | None:
        """If an immediate is an address, for a field that holds one: how it will be used."""
        if code.name not in ("TFM", "CM", "BTM") or code.p.is_flagged or code.p.value is None:
            return None
        field = code.p.value - 1 if code.name == "BTM" else code.p.value
        is_five_digits = max(self.read(code.at + 8, 3)) < FLAG
        return self.pointers.get(field) if is_five_digits else None

    def _decode(self, at: int) -> Code | None:
        digits = self.read(at, INSTRUCTION_LENGTH)
        whole = Instruction(digits.ljust(INSTRUCTION_LENGTH, b"\0"))
        if at % 2 or not (operation := whole.operation):
            return None
        p = Address(at + P_UNITS, number(whole.p), operation.p, whole.p[-1] >= FLAG)
        q = Address(at + Q_UNITS, number(whole.q), operation.q, whole.q[-1] >= FLAG)
        code = Code(at, operation, p, q)
        return code if len(digits) >= code.needs else None

    def _follow(self, start: int) -> None:
        pending = [start]
        while pending:
            at = pending.pop()
            if at in self.code or not (code := self._decode(at)):
                continue
            self.code[at] = code
            self._is_for_model_2 |= code.operation.model_1 is None
            self._taken.update(range(at, at + code.needs))
            for address in (code.p, code.q):
                if address.use not in NOT_ADDRESSES:
                    self._note_pointer(address.units, address.use)
            if code.p.use is Use.BRANCH and code.p.value and not code.p.is_flagged:
                pending.append(code.p.value)
                if code.name in CALLS:
                    self.subroutines.add(code.p.value)
            if code.name in (*CALLS, "H", "BLX", "BLXM"):
                self._guesses.append(at + INSTRUCTION_LENGTH)
            elif code.goes_on:
                pending.append(at + INSTRUCTION_LENGTH)

    def _note_pointer(self, units: int, use: Use) -> None:
        """Record what a field addresses, through any chain of indirect addresses."""
        while units not in self.pointers:
            self.pointers[units] = use
            field = self.read(units - 4, 5)
            if len(field) < 5 or not (value := number(field)):
                return
            if field[-1] < FLAG:
                self._note_use(value, use)
                return
            self._note_use(value, Use.FIELD)
            units = value

    def _note_use(self, address: int, use: Use) -> None:
        self.uses.setdefault(address, use)
        if use is Use.BRANCH:
            self._guesses.append(address)

    def _follow_guesses(self) -> None:
        known = None
        while known != len(self.code):
            known = len(self.code)
            for code in self.code.values():
                if (use := self.planted_use(code)) and code.q.value and not code.q.is_flagged:
                    self._note_use(code.q.value, use)
            while self._guesses:
                if self._sane_stretch(at := self._guesses.pop()):
                    self._follow(at)

    def _is_stray_code(self, at: int) -> bool:
        stretch = self._sane_stretch(at)
        return len(stretch) >= _SHORTEST_STRAY or any(
            code.p.use is Use.BRANCH and code.p.value and code.p.value in self.code
            for code in stretch
        )

    def _sane_stretch(self, start: int) -> list[Code]:
        """The instructions from here, if they end properly or join code that is known."""
        stretch: list[Code] = []
        for code in self._in_line(start):
            stretch.append(code)
            if not code.goes_on or code.name in (*CALLS, "H"):
                return stretch + list(self._in_line(code.at + INSTRUCTION_LENGTH, 2 * code.goes_on))
        return stretch if start + INSTRUCTION_LENGTH * len(stretch) in self.code else []

    def _in_line(self, start: int, most: int = MEMORY_SIZES[-1]) -> Iterator[Code]:
        for at in range(start, start + most * INSTRUCTION_LENGTH, INSTRUCTION_LENGTH):
            if not (code := self._decode(at)) or not self._is_sane(code):
                return
            yield code

    def _is_sane(self, code: Code) -> bool:
        if not self._taken.isdisjoint(range(code.at, code.at + code.needs)):
            return False
        if code.operation.model_1 is None and not self._is_for_model_2:
            return code.name == "BS" and code.q.value in range(10)  # Index work starts with this.
        if _WORDS.fullmatch(values(self.read(code.at, INSTRUCTION_LENGTH))):
            return False
        if code.name == "BB":  # It has nothing else to be judged by, and 42 is also the letter B.
            return max(self.read(code.at, 2)) < FLAG and (
                not any(self.read(code.at + 2, 4)) or code.at - INSTRUCTION_LENGTH in self.digits
            )
        for address in (code.p, code.q):
            if address.use is Use.IMMEDIATE or (address.use is Use.NONE and address is code.q):
                continue
            if address.value is None or address.value >= self.core_size:
                return False
            if address.use is Use.BRANCH and address.value % 2 and not address.is_flagged:
                return False
        return code.operation.code >= 10 or bool(code.p.value and code.q.value)
