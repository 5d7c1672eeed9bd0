"""Finds places and fields in core by the names that a programmer uses, and reads their values."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, Final, NamedTuple

from assembler.disasm.decoding import Instruction, number, parse_digits, spelled, values
from cards.code import BY_PAIR, BY_TEXT, FLAG, VALUE, is_mark
from cards.errors import UserError
from cards.text import show_character
from ibm1620.debug.operands import floating_addresses
from simulator.arguments import whole_number
from simulator.isa import INSTRUCTION_LENGTH, Use
from simulator.machine import Machine

if TYPE_CHECKING:
    from decimal import Decimal

    from assembler.program import Program

FORMS: Final = ("number", "float", "text", "digits", "instruction")
# How far to look for the flag or the mark that ends an undeclared field.
LONGEST_SEARCH: Final = 100
_SHORTEST_FLOAT: Final = 4
_USE_OF_FORM: Final = {
    "number": Use.FIELD,
    "float": Use.FLOAT,
    "text": Use.TEXT,
    "digits": Use.RECORD,
}

# For each declarative: the form of its data, and which digit of the data its label addresses.
_LEFT, _SECOND, _RIGHT = 0, 1, -1
_LAYOUTS = {
    "DAC": ("text", _SECOND),
    "DAS": ("text", _SECOND),
    "DSAC": ("text", _RIGHT),
    "DSS": ("digits", _LEFT),
    "DSC": ("digits", _LEFT),
    "DDA": ("digits", _LEFT),
    "DNB": ("digits", _RIGHT),
    "DFC": ("float", _RIGHT),
}


class Field(NamedTuple):
    """A named run of digits in core. `first` is its lowest address, and `form` is in `FORMS`."""

    name: str
    first: int
    length: int
    form: str


class Names:
    """Translates between a machine's addresses and the labels and lines of its program, if any."""

    def __init__(self, machine: Machine, program: Program | None) -> None:
        self.machine, self.program = machine, program
        self.symbols = program.symbols if program else {}
        self._by_address = {value: name for name, value in reversed(self.symbols.items())}

    def address(self, place: str | int) -> int:
        """Return the address of a place, such as `LOOP`, `LOOP+12`, `402`, `line 12` or `:12`.

        A line number means the first instruction on that line or after it.
        """
        text = place_text(place)
        if line := re.fullmatch(r"(?:LINE *|.*:)([0-9]{1,9})", text):
            return self._address_of_line(int(line[1]))
        terms = re.fullmatch(r"([^-+ ]+)((?: *[-+] *[0-9]{1,9})*)", text)
        if not terms:
            raise UserError(f"expected a label, an address or 'line N', not {text or 'nothing'}")
        offsets = re.findall("[-+][0-9]+", terms[2].replace(" ", ""))
        address = self._term_value(terms[1]) + sum(map(int, offsets))
        if not 0 <= address < self.machine.memory:
            raise UserError(
                f"{address} is not an address in {self.machine.memory:,} digits of core"
            )
        return address

    def _term_value(self, term: str) -> int:
        if re.fullmatch("[0-9]{1,9}", term):
            return int(term)
        if term in self.symbols:
            return self.symbols[term]
        if not self.program:
            raise UserError(f"{term} is not an address, and a label needs the program's source")
        from difflib import get_close_matches

        close = get_close_matches(term, self.symbols, 1)
        hint = f"; did you mean {close[0]}?" if close else ""
        raise UserError(f"{term} is not defined{hint}")

    def _address_of_line(self, line: int) -> int:
        if not self.program:
            raise UserError("a line number needs the program's source, and none is loaded")
        for statement in self.program.statements:
            in_source = statement.file == self.program.name
            if in_source and statement.line >= line and statement.is_instruction:
                return statement.address
        raise UserError(f"there is no instruction at line {line} or after it")

    def name(self, address: int) -> str:
        """Return a name for an address: a label, a label with an offset, or else five digits."""
        if address in self._by_address and not self._is_equate(self._by_address[address]):
            return self._by_address[address]
        statement = self.program and self.program.statement_at(address)
        if statement and statement.label:
            offset = address - self.symbols[statement.label]
            return statement.label + (f"{offset:+}" if offset else "")
        return f"{address:05d}"

    def _is_equate(self, symbol: str) -> bool:
        """Return whether a symbol only names a number, and has no digits of its own."""
        return bool(self.program and not self.program.lengths[symbol])

    def field(self, place: str | int, form: str | None = None, length: int | None = None) -> Field:
        """Return the field at a place, with its declared form and length unless others are given.

        An undeclared number runs left to its flag. Undeclared text or digits run right to a mark.
        """
        if form not in (None, *FORMS):
            raise UserError(f"a field can be shown as {', '.join(FORMS)}, but not as {form}")
        if length is not None:
            length = whole_number(length, "a length", least=1, most=self.machine.memory // 2)
        address, name = self.address(place), place_text(place)
        declared = self._declared_field(name, address)
        if length is None and (form == "float" or (not form and address in self._floats)):
            return self._float_field(address)._replace(name=name)
        if declared and length is None and form != "instruction":
            if form == "text" and declared.length % 2:
                raise UserError(f"{name} has an odd number of digits, so it cannot be text")
            return declared._replace(form=form or declared.form)
        form = form or (declared.form if declared else "number")
        if form == "instruction":
            return Field(name, address, INSTRUCTION_LENGTH, form)
        return self.operand(address, _USE_OF_FORM[form], length)._replace(name=name)

    @cached_property
    def _floats(self) -> frozenset[int]:
        return floating_addresses(self.program.statements) if self.program else frozenset()

    def _float_field(self, address: int) -> Field:
        """Return the floating field that ends at an address.

        Its length is that of the statement that ends there, with the one before if this is only
        the exponent. Failing that, the mantissa runs left to its flag.
        """
        length = self._declared_length(address)
        if length == 2:
            length += self._declared_length(address - 2)
        is_declared = _SHORTEST_FLOAT <= length <= LONGEST_SEARCH
        return self.operand(address, Use.FLOAT, length if is_declared else None)

    def _declared_length(self, last: int) -> int:
        """Return the length of the constant or area whose last digit is at an address, or 0."""
        found = self.program.statement_at(last) if self.program else None
        if found and found.operation in ("DC", "DS", "DFC"):
            return found.length if found.address + found.length - 1 == last else 0
        return 0

    def is_exponent(self, place: str | int) -> bool:
        """Return whether a place is a floating number's exponent that was declared on its own."""
        address = self.address(place)
        return address in self._floats and self._declared_length(address) == 2

    def _declared_field(self, name: str, address: int) -> Field | None:
        if not self.program:
            return None
        if name not in self.symbols or self._is_equate(name):
            statement = self.program.statement_at(address)
            if statement and statement.is_instruction and statement.address == address:
                return Field(name, address, statement.length, "instruction")
            return None
        statement, length = self.program.definition(name), self.program.lengths[name]
        if statement.is_instruction:
            return Field(name, address, statement.length, "instruction")
        form, end = _LAYOUTS.get(statement.operation, ("number", _RIGHT))
        first = address - (length - 1 if end == _RIGHT else end)
        return Field(name, first % self.machine.memory, length, form)

    def operand(self, address: int, use: Use, length: int | None = None) -> Field:
        """Return the field that an instruction would use at an address, given the kind of use."""
        core, name = self.machine.core, self.name(address)
        if use is Use.TEXT:
            marks = map(is_mark, core.read(address, 2 * LONGEST_SEARCH)[::2])
            length = length or next((n for n, mark in enumerate(marks, 1) if mark), LONGEST_SEARCH)
            return Field(name, (address - 1) % len(core), 2 * length, "text")
        if use is Use.RECORD:
            marks = map(is_mark, core.read(address, LONGEST_SEARCH))
            length = length or next((n for n, mark in enumerate(marks, 1) if mark), LONGEST_SEARCH)
            return Field(name, address, length, "digits")
        if use is Use.DIGIT:
            return Field(name, address, 1, "digits")
        shortest = _SHORTEST_FLOAT if use is Use.FLOAT else 2
        leftward = enumerate(core.read(address + 1 - LONGEST_SEARCH, LONGEST_SEARCH)[::-1], 1)
        length = length or next(
            (n for n, d in leftward if d & FLAG and n >= shortest), LONGEST_SEARCH
        )
        form = "float" if use is Use.FLOAT else "number"
        return Field(name, (address + 1 - length) % len(core), length, form)

    def digits(self, field: Field) -> bytes:
        """Return the digits that are now in a field, with their flags."""
        return self.machine.core.read(field.first, field.length)

    def value(self, field: Field) -> int | Decimal | str:
        """Return the value of a field. A number that holds a mark or a blank is given as text."""
        digits = self.digits(field)
        if field.form == "text":
            return text_of(digits)
        if field.form == "instruction":
            return self.instruction_text(field.first)
        if field.form == "number" and values(digits).isdigit():
            from decimal import Decimal  # Unlike int, it takes any number of digits.

            return int(Decimal(("-" if digits[-1] & FLAG else "") + values(digits)))
        if field.form == "float":
            from cards.floating import decode_float, is_float

            if is_float(digits):
                return decode_float(digits)
        return spelled(digits)

    def value_text(self, field: Field) -> str:
        """Return the value of a field as people write it."""
        value = self.value(field)
        if isinstance(value, int | str):
            return str(value)
        from cards.floating import EXPONENT_LENGTH, number_text

        return number_text(value, field.length - EXPONENT_LENGTH)

    def instruction_text(self, address: int) -> str:
        """Return the instruction that is now in core at an address, written as SPS."""
        instruction = Instruction(self.machine.core.read(address, INSTRUCTION_LENGTH))
        operation, mnemonic = instruction.operation, instruction.mnemonic
        if not (operation and mnemonic):
            return "(not an instruction)"
        p = self._operand_text(instruction.p, operation.p)
        q = self._operand_text(instruction.q, operation.q) if mnemonic.q == "....." else ""
        flags = [str(n) for n in range(7, 11) if instruction.digits[n] & FLAG]
        shown = "".join(flags) if operation.q is Use.IMMEDIATE and flags != ["7"] else ""
        return f"{mnemonic.name} {p},{q},{shown}".rstrip(", ")

    def _operand_text(self, digits: bytes, use: Use) -> str:
        sign = "-" if digits[-1] & FLAG else ""
        if use is Use.NONE:
            return ""
        if use is Use.IMMEDIATE:
            return sign + (values(digits).lstrip("0") or "0")
        address = number(digits)
        if address is None or use in (Use.CODE, Use.MASKED):
            return spelled(digits)
        register = sum(4 >> n for n, digit in enumerate(digits[1:4]) if digit & FLAG)
        index = f"({register})" if register and self.machine.band else ""
        return sign + self.name(address) + index

    def encode(self, field: Field, value: float | Decimal | str) -> bytes:
        """Return the digits that give a field this value. Text and digits need not fill it."""
        if field.form == "float" and "~" not in str(value):
            return _float_digits(str(value), field)
        if field.form == "number" and isinstance(value, str) and "." in value:
            raise UserError(
                f"{field.name} holds a whole number; if it is a floating one, "
                f"write: set {field.name} float {value}"
            )
        if not isinstance(value, str):
            value = str(whole_number(value, f"the value of {field.name}", least=None))
        if field.form == "instruction" and not re.fullmatch("[0-9~| ]{12,}", value):
            return self._assemble(value, field.first)
        if field.form == "number" and re.fullmatch("[-+]?[0-9]+", value):
            return _number_digits(value, field)
        if field.form == "text":
            text, old = _text_digits(value), self.digits(field)
            flags = bytes(digit & FLAG for digit in old).ljust(len(text), b"\0")
            new = bytes(digit | flag for digit, flag in zip(text, flags, strict=False))
        else:
            new = parse_digits(value)
        if not 0 < len(new) <= field.length:
            raise UserError(
                f"{field.name} has {field.length} digits, and that value has {len(new)}"
            )
        return new

    def _assemble(self, statement: str, address: int) -> bytes:
        from assembler import assemble
        from assembler.diagnostics import AssemblyError

        used = {*re.findall("[A-Z0-9./=@]+", statement.upper())} & self.symbols.keys()
        equates = "".join(f"{name} DS ,{self.symbols[name]}\n" for name in used)
        try:
            program = assemble(f" {statement}\n{equates} DEND", origin=address)
        except AssemblyError as error:
            raise UserError(error.diagnostics[0].message) from None
        if not program.statements[0].is_instruction or program.statements[0].address != address:
            raise UserError("expected an instruction, at an even address")
        return program.statements[0].digits


def place_text(place: str | int) -> str:
    """Return a place as text in capitals. A place that is not text must be a whole number."""
    if isinstance(place, str):
        return place.strip().upper()
    return str(whole_number(place, "an address"))


def text_of(digits: bytes) -> str:
    """Return the text that pairs of digits stand for, with ? for a pair that is no character."""
    pairs = (
        (zone & VALUE) << 4 | digit & VALUE
        for zone, digit in zip(digits[::2], digits[1::2], strict=False)
    )
    return "".join(BY_PAIR[pair].text if pair in BY_PAIR else "?" for pair in pairs)


def _number_digits(text: str, field: Field) -> bytes:
    magnitude = text.lstrip("+-0").zfill(field.length)
    if len(magnitude) > field.length:
        raise UserError(f"{text} does not fit in the {field.length} digits of {field.name}")
    digits = bytearray(map(int, magnitude))
    digits[0] |= FLAG if field.length > 1 else 0
    digits[-1] |= FLAG if text.startswith("-") else 0
    return bytes(digits)


def _float_digits(text: str, field: Field) -> bytes:
    from cards.floating import EXPONENT_LENGTH, encode_float, parse_number

    if not _SHORTEST_FLOAT <= field.length < LONGEST_SEARCH:
        raise UserError(f"{field.name} has no flag or declaration to give its mantissa a length")
    return encode_float(parse_number(text), field.length - EXPONENT_LENGTH)


def _text_digits(text: str) -> bytes:
    if unknown := [c for c in text.upper() if c not in BY_TEXT]:
        raise UserError(f"{show_character(unknown[0])} is not a 1620 character")
    return bytes(half for c in text.upper() for half in divmod(BY_TEXT[c].pair, 16))
