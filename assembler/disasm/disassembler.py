"""From digits back to SPS that assembles to exactly those digits.

`tracing` finds the instructions. Here the digits between them are divided into constants, and all
of it is written out. Columns 1-5 of a line hold the address of its first digit. A label is a letter
and its own address: L in code, S for a subroutine, T for text and D for other data.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from assembler.disasm.decoding import Instruction, number, values
from assembler.disasm.tracing import (
    NOT_ADDRESSES,
    P_UNITS,
    Q_UNITS,
    SHORT_FORMS,
    Address,
    Code,
    Trace,
)
from assembler.parse.source import END, ORIGIN
from assembler.resolve.declaratives import LONGEST_CONSTANT, ODD_DIGITS
from assembler.resolve.instructions import FLAGGED_IMMEDIATES, Q7
from cards.code import BY_PAIR, FLAG, GROUP_MARK, NUMERIC_BLANK, RECORD_MARK, VALUE, is_mark
from cards.errors import UserError
from simulator.isa import (
    CARRIAGE_CODES,
    INDEX_OPERATIONS,
    INSTRUCTION_LENGTH,
    MEMORY_SIZES,
    MNEMONICS,
    Use,
)

_REMARKS = 40  # The column where remarks start, counting from 0.
_FIELD_USES = (Use.FIELD, Use.FLOAT)
_ODD_SPELLINGS = {digit: text for text, digit in ODD_DIGITS.items()} | {RECORD_MARK: "@"}
_TEXT = {pair: c.text for pair, c in BY_PAIR.items() if not is_mark(pair) and c.text != "@"}
_CARRIAGE = {
    f"009{code:02}": (name, str(count))
    for name, codes in CARRIAGE_CODES.items()
    for count, code in enumerate(codes, 1)
}


def disassemble(digits: Mapping[int, int] | bytes, entry: int = 0) -> str:
    """Return SPS in card columns that defines exactly these digits, and starts at `entry`.

    `digits` are by address, or are core from 00000; 0x10 is the flag.
    """
    by_address = dict(digits) if isinstance(digits, Mapping) else dict(enumerate(digits))
    for address in (entry, *by_address):
        if not 0 <= address < MEMORY_SIZES[-1]:
            raise UserError(f"no 1620 has an address {address}")
    for address, digit in by_address.items():
        if not 0 <= digit <= FLAG | VALUE:
            raise UserError(f"a digit of core is 0x00 to 0x1F, not {digit:#x} (at {address:05})")
    trace = Trace(by_address, entry)
    return Writer(trace, entry, pieces_of(trace)).source()


@dataclass
class Piece:
    """The digits of one statement."""

    first: int
    length: int
    operation: str
    operands: str = ""
    anchor: int = 0  # Where its label points, from its first digit.
    code: Code | None = None
    label: str = ""

    @property
    def end(self) -> int:
        """The address after its last digit."""
        return self.first + self.length


# Dividing the digits among statements.


def pieces_of(trace: Trace) -> list[Piece]:
    """Divide all of a program's digits, and the areas that it uses, among statements."""
    return _with_areas(trace, list(loaded_pieces(trace)))


def loaded_pieces(trace: Trace) -> Iterator[Piece]:
    """Divide a program's digits among instructions and constants."""
    end = 0
    for at in sorted(trace.digits):
        if at >= end:
            piece = _instruction(trace, at) if at in trace.code else _constant(trace, at)
            end = piece.end
            yield piece


def _up_to_code(trace: Trace, at: int, most: int) -> bytes:
    """Return at most `most` digits from here, stopping before the next instruction."""
    digits = trace.read(at, most)
    return digits[: next((n for n in range(1, len(digits)) if at + n in trace.code), most)]


def _instruction(trace: Trace, at: int) -> Piece:
    """Make the piece for an instruction. B and BB are cut short if the rest is in use."""
    code, digits = trace.code[at], _up_to_code(trace, at, INSTRUCTION_LENGTH)
    is_whole = len(trace.read(at, INSTRUCTION_LENGTH)) == INSTRUCTION_LENGTH
    if code.name in SHORT_FORMS and (not is_whole or any(digits[code.digits_read :])):
        digits = digits[: code.digits_read]
    return Piece(at, len(digits), code.name, code=code)


def _constant(trace: Trace, at: int) -> Piece:
    """Make the piece for the constant that starts at an address."""
    digits = _up_to_code(trace, at, 2 * LONGEST_CONSTANT)
    if digits[0] == NUMERIC_BLANK:
        length = min(len(digits) - len(digits.lstrip(digits[:1])), LONGEST_CONSTANT)
        return Piece(at, length, "DNB", str(length), length - 1)
    if digits[0] & VALUE > 9:
        return Piece(at, 1, *one_digit(digits[0]))
    return _text(trace, at, digits) or _number(trace, at, digits[:LONGEST_CONSTANT])


def one_digit(digit: int, address: str = "") -> tuple[str, str]:
    """Return the operation and the operands that define any one digit."""
    if digit == GROUP_MARK:
        return "DGM", address
    if digit == NUMERIC_BLANK:
        return "DNB", f"1,{address}".rstrip(",")
    return "DSC", f"1,{_ODD_SPELLINGS.get(digit, digit)},{address}".rstrip(",")


def _text(trace: Trace, at: int, digits: bytes) -> Piece | None:
    """Make a DAC, if the program uses these digits as text or they look like text."""
    if at % 2:
        return None
    text = ""
    for zone, digit in zip(bytes([digits[0] & VALUE]) + digits[2::2], digits[1::2], strict=False):
        if (zone, digit) == (0, RECORD_MARK):
            text += "@"
        if max(zone, digit) > 9 or zone << 4 | digit not in _TEXT:
            break
        text += _TEXT[zone << 4 | digit]
    if not text:
        return None
    if trace.uses.get(at + 1) is not Use.TEXT and not _reads_like_text(text, digits):
        return None
    # A comma keeps trailing blanks from being lost.
    operands = f"{len(text)},{text}" + ("," if text.endswith(" ") else "")
    return Piece(at, 2 * len(text), "DAC", operands, anchor=1)


def _reads_like_text(text: str, digits: bytes) -> bool:
    """Guess whether this is text. If it does not start and end like a DAC, ask for more letters."""
    after = digits[2 * len(text) :]
    if digits[0] < FLAG:
        pattern = "^[A-Z]{3}(.*?[A-Z]){3}"
    elif text.endswith("@") or not after or after[0] >= FLAG:
        pattern = "[A-Z].*[A-Z@]|([^ @] *){4}"
    else:
        pattern = "[A-Z]{4}"
    return re.search(pattern, text) is not None


def _number(trace: Trace, at: int, digits: bytes) -> Piece:
    """Make a field from its flag to its units digit, or else a constant with no flags."""
    is_field, length = digits[0] >= FLAG, 1
    while length < len(digits) and digits[length] & VALUE <= 9:
        here = at + length
        is_units = trace.uses.get(here) in _FIELD_USES
        if trace.uses.get(here) is Use.RECORD or trace.uses.get(here + 1) is Use.TEXT:
            break
        if digits[length] >= FLAG:  # A sign, if no field could start there.
            is_alone = length + 1 == len(digits) or digits[length + 1] >= FLAG
            if is_field and (is_units or is_alone):
                length += 1
            break
        length += 1
        if is_units:
            break
    figures = values(digits[:length]).lstrip("0") or "0"
    sign = "-" if length > 1 and digits[length - 1] >= FLAG else ""
    is_address = at + 4 in trace.pointers or int(figures) in trace.code
    if is_field and length == 5 and is_address and int(figures) >= ORIGIN:
        return Piece(at, length, "DSA", anchor=4)
    is_marked = digits[length : length + 1] == bytes([RECORD_MARK])
    if is_marked and at + length not in trace.uses and at + length - 1 not in trace.uses:
        figures, length = figures + "@", length + 1
    operation, anchor = ("DC", length - 1) if is_field else ("DSC", 0)
    return Piece(at, length, operation, f"{length},{sign}{figures}", anchor)


def _with_areas(trace: Trace, pieces: list[Piece]) -> list[Piece]:
    """Add a DS for each address that the program uses and does not load."""
    areas: list[Piece] = []
    ends = {piece.end for piece in pieces}
    for address, use in sorted(trace.uses.items()):
        is_area = use is not Use.BRANCH and address + 1 not in trace.subroutines
        if is_area and ORIGIN <= address < trace.core_size and address not in trace.digits:
            nearby = range(address, max(address - LONGEST_CONSTANT, ORIGIN - 1), -1)
            first = next((start for start in nearby if start in ends), address)
            length = address + 1 - first
            areas.append(Piece(first, length, "DS", str(length), length - 1))
            ends.add(address + 1)
    return sorted(pieces + areas, key=lambda piece: piece.first)


# Writing them out.


class Writer:
    """Writes the pieces of a traced program as SPS, and gives labels to those that need them."""

    def __init__(self, trace: Trace, entry: int, pieces: list[Piece]) -> None:
        self._trace, self._entry = trace, entry
        self._pieces = pieces
        self._owners = {at: piece for piece in self._pieces for at in range(piece.first, piece.end)}
        self._has_indexing = any(c.operation.code in INDEX_OPERATIONS for c in trace.code.values())

    def source(self) -> str:
        """Return the whole source."""
        entry = self.name(self._entry) if self._entry in self._trace.code else str(self._entry)
        return "\n".join([*self.lines(), source_line("DEND", entry), ""])

    def lines(self) -> list[str]:
        """Return the lines for the pieces."""
        # A statement has a label only if an operand names it, so all operands come first.
        statements = [list(self._statements(piece)) for piece in self._pieces]
        lines: list[str] = []
        previous = None
        for piece, (first, *amendments) in zip(self._pieces, statements, strict=True):
            if previous and _starts_paragraph(previous, piece):
                lines.append("     *")
            is_aligned = piece.code or piece.operation == "DAC"
            counter = previous and previous.end + (previous.end % 2 if is_aligned else 0)
            if piece.first != counter:
                lines.append(source_line("DORG", self._place(piece.first)))
            lines.append(source_line(*first, label=piece.label, address=f"{piece.first:05}"))
            lines += (source_line(*amendment) for amendment in amendments)
            previous = piece
        return lines

    def _place(self, address: int, is_negative: bool = False) -> str:
        """Return the operand for an address that has no label."""
        return str(-address if is_negative else address)

    def _statements(self, piece: Piece) -> Iterator[tuple[str, ...]]:
        """Yield a piece's statement, then one for each digit that the statement cannot express."""
        digits = self._trace.read(piece.first, piece.length)
        if piece.code:
            yield from self._instruction(piece, piece.code)
        elif piece.operation == "DSA":
            yield "DSA", self.name(number(digits) or 0, is_negative=digits[-1] >= FLAG)
        else:
            yield piece.operation, piece.operands
            if piece.operation == "DAC" and digits[0] < FLAG:
                yield *one_digit(digits[0], _back(piece.length - 1)), "WITHOUT ITS FLAG"

    def _instruction(self, piece: Piece, code: Code) -> Iterator[tuple[str, ...]]:
        short = SHORT_FORMS.get(code.name)
        if short and piece.length > short.length:
            short = None
        length = short.length if short else INSTRUCTION_LENGTH
        actual = self._trace.read(code.at, max(piece.length, code.digits_read))
        plain = bytes(digit if digit & VALUE <= 9 else 0 for digit in actual)
        written = Instruction(plain.ljust(INSTRUCTION_LENGTH, b"\0"))
        flags = {position for position, digit in enumerate(plain) if digit >= FLAG}
        amended = [n for n in range(piece.length) if actual[n] != plain[n]]

        name, q = (short or written.mnemonic or MNEMONICS[code.name]).name, values(written.q)
        operands = [self._operand(code, code.p, values(written.p), flags)]
        if name == "K" and q in _CARRIAGE:
            name, count = _CARRIAGE[q]
            operands.append(count)
        elif code.q.use is Use.MASKED:
            operands += str(int(q[1:])), q[0]
        else:
            pairs = zip(q, MNEMONICS[name].q, strict=True)
            free = "".join(digit if fixed == "." else "0" for digit, fixed in pairs)
            operands.append(self._operand(code, code.q, free, flags))

        if has_automatic_flag(code):
            if not flags:  # Any flag operand cancels the automatic flag, so give one if possible.
                flags = {n for n in (P_UNITS, Q_UNITS) if plain[n] >= FLAG}
            if not flags and Q7 not in amended and piece.length > Q7:
                amended.append(Q7)
            if flags == {Q7}:
                flags = set()
        operands.append("".join(map(str, sorted(flags))))

        text = ",".join(operands)
        remark = self._remark(code)
        yield (name, text + ",", remark) if remark else (name, text.rstrip(","))
        for position in amended:
            yield one_digit(actual[position], _back(length - 1 - position))
        if piece.length < length:
            yield "DORG", _back(length - 1 - piece.length)

    def _operand(self, code: Code, address: Address, digits: str, flags: set[int]) -> str:
        """Return the text of a P or a Q, and remove from `flags` those that the text implies."""
        value, units = int(digits), address.units - code.at
        is_negative = bool(value) and units in flags and address.use is not Use.CODE
        if is_negative:
            flags.remove(units)
        index = ""
        if self._has_indexing and (
            address.use not in NOT_ADDRESSES
            or (address.use is Use.IMMEDIATE and code.operation.code in INDEX_OPERATIONS)
        ):
            register = sum(4 >> n for n in range(3) if units - 3 + n in flags)
            flags.difference_update(range(units - 3, units))
            index = f"({register})" if register else ""
        if value and self._is_address(code, address, value):
            return self.name(value, is_negative) + index
        if value or address.use not in (Use.NONE, Use.CODE):
            is_filled_in = not value and address.units in self._trace.uses
            return ("*-*" if is_filled_in else str(-value if is_negative else value)) + index
        return ""

    def _is_address(self, code: Code, address: Address, value: int) -> bool:
        if address.use is Use.IMMEDIATE:
            owner = self._owners.get(value)
            is_argument = code.name == "BTM" and owner and value == owner.first + owner.anchor
            return value >= ORIGIN and bool(is_argument or self._trace.immediate_address_use(code))
        is_switch = code.name == "NOP" and address is code.p and value in self._trace.code
        return is_switch or address.use not in NOT_ADDRESSES

    def name(self, address: int, is_negative: bool = False) -> str:
        """Return an address as a label and an offset, and label the statement that holds it."""
        sign = -1 if is_negative else 1
        is_argument = address + 1 in self._trace.subroutines and address + 1 in self._trace.code
        piece = self._owners.get(address + 1 if is_argument else address)
        if not piece:
            return self._place(address, is_negative)
        anchor = piece.first + piece.anchor
        if piece.code and anchor == self._entry:
            piece.label = "START"
        elif piece.code:
            piece.label = f"{'S' if anchor in self._trace.subroutines else 'L'}{anchor}"
        else:
            piece.label = f"{'T' if piece.operation == 'DAC' else 'D'}{anchor}"
        offset = sign * (address - anchor)
        return ("-" if is_negative else "") + piece.label + (f"{offset:+}" if offset else "")

    def _remark(self, code: Code) -> str:
        """Return the text that an instruction writes, to serve as its remark."""
        if code.name != "WA" or code.p.is_flagged or not code.p.value:
            return ""
        piece = self._owners.get(code.p.value)
        if not piece or piece.operation != "DAC":
            return ""
        text = piece.operands.partition(",")[2][(code.p.value - piece.first) // 2 :]
        return " ".join(text.removesuffix("@").split())


def has_automatic_flag(code: Code) -> bool:
    """Return whether SPS flags this instruction's Q7 when it has no flag operand."""
    return code.operation.code in FLAGGED_IMMEDIATES


def _starts_paragraph(previous: Piece, piece: Piece) -> bool:
    if previous.code and piece.code:
        return not previous.code.falls_through or piece.label.startswith("S")
    return bool(previous.code or piece.code)


def _back(distance: int) -> str:
    """Return the operand for a digit of the statement above, counting back from its last."""
    return f"*-{distance}" if distance else "*"


def source_line(
    operation: str, operands: str, remark: str = "", *, label: str = "", address: str = ""
) -> str:
    """Lay out one statement in card columns."""
    line = f"{address:5}{label:6}{operation:4} {operands}"
    if remark:
        line = f"{line if line.endswith(',') else line + ',':{_REMARKS - 1}} {remark}"[:END]
    return line.rstrip()
