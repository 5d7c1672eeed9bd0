"""The registers and gates of a Model 1, and the steps that all of its cycles share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple, TypeAlias

from cards.code import FLAG, VALUE
from simulator.isa import ADD_TABLE, Indicator

#: The registers that can give MAR an address. Each holds five digits, or nothing.
MARS: Final = ("IR-1", "IR-2", "OR-1", "OR-2", "OR-3", "PR-1", "PR-2", "PR-3")
_CHARACTERS = "0123456789|B@DE}"
_MARKS = {10: "a record mark", 12: "a numeric blank", 15: "a group mark"}


class Cycle(NamedTuple):
    """One memory cycle, with the registers as it leaves them. `str()` tells it in words."""

    trigger: int
    mar: int
    words: str
    #: The register that MAR was copied from; "table" for a look-up; or nothing, if MAR stayed.
    source: str
    #: How far that register was then stepped.
    step: int
    #: The digits that were stored, from `stored_at` upward. As in core, 0x10 is the flag.
    stored: tuple[int, ...]
    stored_at: int
    #: The even and odd digits last read or stored, and the one of them that MAR named.
    mbr: tuple[int, int]
    mdr: int
    op: tuple[int, int]
    sense: tuple[int, int]
    dr: tuple[int, int]
    multiplier: int
    registers: Mapping[str, str]
    gates: frozenset[str]
    indicators: frozenset[int]

    def __str__(self) -> str:
        return self.words

    @property
    def name(self) -> str:
        """Its trigger's name on the console: I-1 to I-8 in a fetch, and otherwise a number."""
        return f"I-{self.trigger}" if self.trigger <= 8 else str(self.trigger)

    @property
    def line(self) -> str:
        """Its trigger, MAR and words, as a line of a list."""
        return f"{self.name:>3}  {self.mar:05}  {self.words}"


Steps: TypeAlias = Iterator[Cycle]


class Check(Exception):
    """The next cycle cannot take place, so the machine check-stops."""


class Unknown(Exception):
    """The cycles from here on cannot be shown. The message says why."""


@dataclass
class Gates:
    """The control gates. All start off but `true`."""

    true: bool = True  # Add the digits of Q, and not their complements.
    first: bool = False  # This is the units position.
    fm1: bool = False  # Field mark 1: the Q field has ended.
    fm2: bool = False  # Field mark 2: the P field has ended.
    carry_in: bool = False
    carry_out: bool = False
    rec: bool = False  # The result must be recomplemented.
    recomp: bool = False  # That is under way.
    digit: bool = False  # A digit that is not zero has been met.
    record_mark: bool = False
    branch: bool = False
    indirect: bool = False
    sign: bool = False  # The dividend is negative.
    div1: bool = False  # This is the first digit of a quotient.
    add: bool = False  # The divisor is being added back.
    last: bool = False  # This is the last digit of a quotient.


class Hardware:
    """A Model 1 within one instruction."""

    def __init__(self, core: bytes, registers: Mapping[str, str], indicators: set[int]) -> None:
        self.core, self.indicators, self.gates = bytearray(core), indicators, Gates()
        self.registers = dict.fromkeys(MARS, "00000") | dict(registers)
        #: Whether PR-1 is keeping an address for the SAVE key, even if it has been overwritten.
        self.is_saving = False
        self.mar = self.mdr = self.multiplier = 0
        self.mbr = self.op = self.sense = self.dr = (0, 0)
        self._source, self._step = "", 0
        self._stored: tuple[int, ...] = ()

    def cycle(self, trigger: int, words: str) -> Cycle:
        """End a cycle, and return its record."""
        is_pair, gates = len(self._stored) == 2, vars(self.gates)
        record = Cycle(
            trigger,
            self.mar,
            words,
            self._source,
            self._step,
            self._stored,
            self.mar & ~1 if is_pair else self.mar,
            self.mbr,
            self.mdr,
            self.op,
            self.sense,
            self.dr,
            self.multiplier,
            dict(self.registers),
            frozenset(name for name in gates if gates[name]),
            frozenset(self.indicators),
        )
        self._source, self._step, self._stored = "", 0, ()
        return record

    def address(self, register: str, step: int = 0) -> None:
        """Copy a register to MAR, and then step the register. Core is not read."""
        digits = self.registers[register]
        if not digits:
            raise Check(f"{register} is blank")
        if not digits.isdigit():
            raise Check(f"{register} holds {digits}, which is no address")
        if int(digits) >= len(self.core):
            raise Check(f"{register} holds {digits}, which is beyond core")
        self.mar, self._source, self._step = int(digits), register, step
        self.load(register, step)

    def load(self, register: str, offset: int = 0) -> None:
        """Copy MAR, plus an offset, to a register. It wraps round core."""
        self.registers[register] = f"{(self.mar + offset) % len(self.core):05}"

    def read(self, register: str, step: int = 0) -> int:
        """Read core where a register points, and step the register. Return MDR."""
        self.address(register, step)
        return self._sense_core()

    def look_up(self, address: int) -> int:
        """Read an entry of a table. Return MDR."""
        self.mar, self._source = address, "table"
        return self._sense_core()

    def _sense_core(self) -> int:
        self.mbr = self.core[self.mar & ~1], self.core[self.mar | 1]
        self.mdr = self.core[self.mar]
        return self.mdr

    def store(self, digit: int) -> None:
        """Store a digit, with its flag, at MAR."""
        self.core[self.mar], self._stored = digit, (digit,)
        self._sense_core()

    def store_pair(self, even: int, odd: int) -> None:
        """Store both digits of the pair that includes MAR."""
        self.core[self.mar & ~1], self.core[self.mar | 1] = self._stored = even, odd
        self._sense_core()

    @property
    def is_flagged(self) -> bool:
        """Whether the digit in MDR has a flag."""
        return bool(self.mdr & FLAG)

    def set_indicator(self, number: int, on: bool) -> None:
        """Turn an indicator on or off."""
        (self.indicators.add if on else self.indicators.discard)(int(number))

    @property
    def is_plus(self) -> bool:
        """The High/Plus indicator, which holds the sign of a result while it is worked out."""
        return Indicator.HIGH in self.indicators

    @is_plus.setter
    def is_plus(self, on: bool) -> None:
        self.set_indicator(Indicator.HIGH, on)

    def begin_arithmetic(self) -> None:
        """A result is taken to be plus and zero, until a digit shows otherwise."""
        self.is_plus = self.gates.first = True
        self.set_indicator(Indicator.EQUAL, True)

    def note_digit(self, digit: int) -> None:
        """Turn Equal/Zero off if a digit of the result is not zero."""
        if digit & VALUE:
            self.set_indicator(Indicator.EQUAL, False)

    def end_arithmetic(self) -> None:
        """Zero is not high."""
        self.is_plus &= Indicator.EQUAL not in self.indicators

    def look_up_sum(self, p: int, q: int) -> str:
        """Read P plus Q and the carry from the add table, into MDR. Return that in words.

        Without the `true` gate, Q's nines complement is used. An entry's flag is its carry.
        """
        gates = self.gates
        require_digits(p, q)
        column = (q if gates.true else 9 - q) + gates.carry_in
        self.look_up(ADD_TABLE + 10 * p + column % 10)
        parts = [
            str(q) if gates.true else f"the complement of {q}",
            *["the carry"] * gates.carry_in,
        ]
        how = "" if gates.true and not gates.carry_in else f" ({' and '.join(parts)})"
        gates.carry_in, gates.carry_out = False, self.is_flagged or column == 10
        result = f"{describe_digit(self.mdr & VALUE)}{', carry 1' if gates.carry_out else ''}"
        return f"Look up {p} + {column}{how} at {self.mar:05}: {result}."

    def put_sum(self, register: str, step: int, *, flag: bool) -> str:
        """Store the digit that has just been looked up, and pass its carry on."""
        digit = self.mdr & VALUE
        self.address(register, step)
        self.store(digit | FLAG * flag)
        self.gates.carry_in = self.gates.carry_out
        return f"Store {self.found}"

    @property
    def found(self) -> str:
        """MDR and its address, in words."""
        return f"{describe_digit(self.mdr)} at {self.mar:05}"


def require_digits(*values: int) -> None:
    """A value that becomes part of a table's address must be a digit."""
    for value in values:
        if value > 9:
            raise Check(f"{describe_digit(value)} cannot be looked up in a table")


def describe_digit(digit: int) -> str:
    """A digit of core, in words."""
    value = digit & VALUE
    if value > 9:
        return _MARKS.get(value, "a non-digit") + " with a flag" * bool(digit & FLAG)
    return f"a flagged {value}" if digit & FLAG else str(value)


def characters(*digits: int) -> str:
    """Digits as a register holds them, without flags."""
    return "".join(_CHARACTERS[digit & VALUE] for digit in digits)
