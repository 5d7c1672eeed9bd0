"""Telling code from data, by following a program's branches without running it.

Whatever the entry leads to is code. Other places are guesses, which count as code only if they hold
plausible instructions: what follows a call or a halt, where an indirect branch leads, an address
that TFM stores in a branch, and lastly all that is left. A wrong guess only makes the result less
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

_NEVER_FALL_THROUGH = ("B", "BB", "BS", "BX", "BXM", "BLX", "BLXM", "BSX")
_WORDS = re.compile("(00)?([45][1-9]|6[2-9])(00)?(([45][1-9]|6[2-9])(00)?){3,}")  # Alphameric.
_SHORTEST_UNREACHED = 3  # Instructions in a row, for code that no branch leads to.


class Address(NamedTuple):
    """The P or the Q of an instruction."""

    units: int  # Where it is in core.
    value: int | None
    use: Use
    is_flagged: bool  # Indirect; or, if it is immediate, negative.


class Code(NamedTuple):
    """One instruction that was found in core, with its address."""

    at: int
    operation: Operation
    p: Address
    q: Address

    @property
    def name(self) -> str:
        """The operation's basic mnemonic."""
        return self.operation.mnemonic

    @property
    def falls_through(self) -> bool:
        """Whether the next instruction in core can run after this one."""
        return self.name not in _NEVER_FALL_THROUGH

    @property
    def digits_read(self) -> int:
        """The number of its digits that the machine reads."""
        return SHORT_FORMS[self.name].length if self.name in SHORT_FORMS else INSTRUCTION_LENGTH


class Trace:
    """Finds the instructions among some digits, and how they use the other digits."""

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
            if at % 2 == 0 and at not in self._taken and self._is_unreached_code(at):
                self._follow(at)
        self._follow_guesses()

    def read(self, first: int, count: int) -> bytes:
        """Return up to `count` digits from `first`, stopping at one that is not defined."""
        found = bytearray()
        while len(found) < count and first + len(found) in self.digits:
            found.append(self.digits[first + len(found)])
        return bytes(found)

    def immediate_address_use(self, code: Code) -> Use | None:
        """Return how an immediate will be used as an address, or None if it seems to be data.

        It is an address if it is stored in, or compared with, a field that holds addresses.
        """
        if code.name not in ("TFM", "CM", "BTM") or code.p.is_flagged or code.p.value is None:
            return None
        field = code.p.value - 1 if code.name == "BTM" else code.p.value
        is_five_digits = max(self.read(code.at + 8, 3)) < FLAG
        return self.pointers.get(field) if is_five_digits else None

    def decode(self, at: int) -> Code | None:
        """Return the instruction at an address, or None if the digits there cannot be one."""
        digits = self.read(at, INSTRUCTION_LENGTH)
        whole = Instruction(digits.ljust(INSTRUCTION_LENGTH, b"\0"))
        if at % 2 or not (operation := whole.operation):
            return None
        p = Address(at + P_UNITS, number(whole.p), operation.p, whole.p[-1] >= FLAG)
        q = Address(at + Q_UNITS, number(whole.q), operation.q, whole.q[-1] >= FLAG)
        code = Code(at, operation, p, q)
        return code if len(digits) >= code.digits_read else None

    def _follow(self, start: int) -> None:
        pending = [start]
        while pending:
            at = pending.pop()
            if at in self.code or not (code := self.decode(at)):
                continue
            self.code[at] = code
            self._is_for_model_2 |= code.operation.model_1 is None
            self._taken.update(range(at, at + code.digits_read))
            for address in (code.p, code.q):
                if address.use not in NOT_ADDRESSES:
                    self._note_pointer(address.units, address.use)
            if code.p.use is Use.BRANCH and code.p.value and not code.p.is_flagged:
                pending.append(code.p.value)
                if code.name in CALLS:
                    self.subroutines.add(code.p.value)
            if code.name in (*CALLS, "H", "BLX", "BLXM"):
                self._guesses.append(at + INSTRUCTION_LENGTH)
            elif code.falls_through:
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
                if (
                    (use := self.immediate_address_use(code))
                    and code.q.value
                    and not code.q.is_flagged
                ):
                    self._note_use(code.q.value, use)
            while self._guesses:
                if self._plausible_stretch(at := self._guesses.pop()):
                    self._follow(at)

    def _is_unreached_code(self, at: int) -> bool:
        stretch = self._plausible_stretch(at)
        return len(stretch) >= _SHORTEST_UNREACHED or any(
            code.p.use is Use.BRANCH and code.p.value and code.p.value in self.code
            for code in stretch
        )

    def _plausible_stretch(self, start: int) -> list[Code]:
        """Return the instructions from here if they end properly or join known code, else none."""
        stretch: list[Code] = []
        for code in self._consecutive(start):
            stretch.append(code)
            if not code.falls_through or code.name in (*CALLS, "H"):
                more = 2 if code.falls_through else 0
                return stretch + list(self._consecutive(code.at + INSTRUCTION_LENGTH, more))
        return stretch if start + INSTRUCTION_LENGTH * len(stretch) in self.code else []

    def _consecutive(self, start: int, most: int = MEMORY_SIZES[-1]) -> Iterator[Code]:
        for at in range(start, start + most * INSTRUCTION_LENGTH, INSTRUCTION_LENGTH):
            if not (code := self.decode(at)) or not self._is_plausible(code):
                return
            yield code

    def _is_plausible(self, code: Code) -> bool:
        if not self._taken.isdisjoint(range(code.at, code.at + code.digits_read)):
            return False
        if code.operation.model_1 is None and not self._is_for_model_2:
            return code.name == "BS" and code.q.value in range(10)  # BS turns indexing on.
        if _WORDS.fullmatch(values(self.read(code.at, INSTRUCTION_LENGTH))):
            return False
        if code.name == "BB":  # It has no addresses to check, and 42 is also the letter B.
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
