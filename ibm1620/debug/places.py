"""Places and fields in core, named as a programmer names them, and their values."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final, NamedTuple

from assembler.disasm.decoding import Instruction, number, parse_digits, spelled, values
from cards.code import BY_PAIR, BY_TEXT, FLAG, VALUE, is_mark
from cards.errors import UserError
from cards.text import show_character
from simulator.isa import INSTRUCTION_LENGTH, Use
from simulator.machine import Machine

if TYPE_CHECKING:
    from assembler.program import Program

FORMS: Final = ("number", "text", "digits", "instruction")
LONGEST: Final = 100  # How far to look for the flag or the mark that ends an undeclared field.

# How each declarative lays out what its label names: the form, and where the label points.
_LEFT, _SECOND, _RIGHT = 0, 1, -1
_DECLARED = {
    "DAC": ("text", _SECOND),
    "DAS": ("text", _SECOND),
    "DSAC": ("text", _RIGHT),
    "DSS": ("digits", _LEFT),
    "DSC": ("digits", _LEFT),
    "DDA": ("digits", _LEFT),
    "DNB": ("digits", _RIGHT),
}


class Field(NamedTuple):
    name: str
    first: int
    length: int
    form: str


class Names:
    """Looks at one machine through the symbols and lines of a program, if there is one."""

    def __init__(self, machine: Machine, program: Program | None) -> None:
        self.machine, self.program = machine, program
        self.symbols = program.symbols if program else {}
        self._by_address = {value: name for name, value in reversed(self.symbols.items())}

    def address(self, place: str | int) -> int:
        """Of `LOOP`, `LOOP+12`, `402`, or the first instruction from `line 12` or `:12` on."""
        text = str(place).strip().upper()
        if line := re.fullmatch(r"(?:LINE *|.*:)([0-9]{1,9})", text):
            return self._address_of_line(int(line[1]))
        terms = re.fullmatch(r"([^-+ ]+)((?: *[-+] *[0-9]{1,9})*)", text)
        if not terms:
            raise UserError(f"expected a label, an address or 'line N', not {text or 'nothing'}")
        offsets = re.findall("[-+][0-9]+", terms[2].replace(" ", ""))
        address = self._value(terms[1]) + sum(map(int, offsets))
        if not 0 <= address < self.machine.memory:
            raise UserError(
                f"{address} is not an address in {self.machine.memory:,} digits of core"
            )
        return address

    def _value(self, term: str) -> int:
        if re.fullmatch("[0-9]{1,9}", term):
            return int(term)
        if term in self.symbols:
            return self.symbols[term]
        if not self.program:
            raise UserError(f"{term} is not an address, and without a source there are no symbols")
        from difflib import get_close_matches

        close = get_close_matches(term, self.symbols, 1)
        hint = f"; did you mean {close[0]}?" if close else ""
        raise UserError(f"{term} is not defined{hint}")

    def _address_of_line(self, line: int) -> int:
        if not self.program:
            raise UserError("without a source there are no lines")
        for statement in self.program.statements:
            in_source = statement.file == self.program.name
            if in_source and statement.line >= line and statement.is_instruction:
                return statement.address
        raise UserError(f"there is no instruction at line {line} or after it")

    def name(self, address: int) -> str:
        """A symbol, a symbol and an offset within its statement, or else the address."""
        if address in self._by_address and not self._is_equate(self._by_address[address]):
            return self._by_address[address]
        statement = self.program and self.program.statement_at(address)
        if statement and statement.label:
            offset = address - self.symbols[statement.label]
            return statement.label + (f"{offset:+}" if offset else "")
        return f"{address:05d}"

    def _is_equate(self, symbol: str) -> bool:
        return bool(self.program and not self.program.lengths[symbol])

    def field(self, place: str | int, form: str | None = None, length: int | None = None) -> Field:
        """As it was declared; or else a number through its flag, or a record through its mark."""
        if form not in (None, *FORMS):
            raise UserError(f"a field can be shown as {', '.join(FORMS)}, but not as {form}")
        if length is not None and not 1 <= length <= self.machine.memory // 2:
            raise UserError(f"a length is from 1 to {self.machine.memory // 2}, not {length}")
        address, name = self.address(place), str(place).strip().upper()
        declared = self._declared(name, address)
        if declared and length is None and form != "instruction":
            if form == "text" and declared.length % 2:
                raise UserError(f"{name} has an odd number of digits, so it cannot be text")
            return declared._replace(form=form or declared.form)
        form = form or (declared.form if declared else "number")
        if form == "instruction":
            return Field(name, address, INSTRUCTION_LENGTH, form)
        use = {"number": Use.FIELD, "text": Use.TEXT, "digits": Use.RECORD}[form]
        return self.operand(address, use, length)._replace(name=name)

    def _declared(self, name: str, address: int) -> Field | None:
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
        form, end = _DECLARED.get(statement.operation, ("number", _RIGHT))
        first = address - (length - 1 if end == _RIGHT else end)
        return Field(name, first % self.machine.memory, length, form)

    def operand(self, address: int, use: Use, length: int | None = None) -> Field:
        """The digits that an instruction would take from an address."""
        core, name = self.machine.core, self.name(address)
        if use is Use.TEXT:
            marks = map(is_mark, core.read(address, 2 * LONGEST)[::2])
            length = length or next((n for n, mark in enumerate(marks, 1) if mark), LONGEST)
            return Field(name, (address - 1) % len(core), 2 * length, "text")
        if use is Use.RECORD:
            marks = map(is_mark, core.read(address, LONGEST))
            length = length or next((n for n, mark in enumerate(marks, 1) if mark), LONGEST)
            return Field(name, address, length, "digits")
        if use is Use.DIGIT:
            return Field(name, address, 1, "digits")
        shortest = 4 if use is Use.FLOAT else 2
        leftward = enumerate(core.read(address + 1 - LONGEST, LONGEST)[::-1], 1)
        length = length or next((n for n, d in leftward if d & FLAG and n >= shortest), LONGEST)
        form = "digits" if use is Use.FLOAT else "number"
        return Field(name, (address + 1 - length) % len(core), length, form)

    def digits(self, field: Field) -> bytes:
        return self.machine.core.read(field.first, field.length)

    def value(self, field: Field) -> int | str:
        """A number that holds a mark or a blank is given as its digits."""
        digits = self.digits(field)
        if field.form == "text":
            return text_of(digits)
        if field.form == "instruction":
            return self.instruction_text(field.first)
        if field.form == "number" and values(digits).isdigit():
            from decimal import Decimal  # Unlike int, it takes any number of digits.

            return int(Decimal(("-" if digits[-1] & FLAG else "") + values(digits)))
        return spelled(digits)

    def instruction_text(self, address: int) -> str:
        """The instruction that is in core now, as SPS."""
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

    def encode(self, field: Field, value: int | str) -> bytes:
        """The digits that would give a field this value. Text and digits may be shorter."""
        if field.form == "instruction" and not re.fullmatch("[0-9~| ]{12,}", str(value)):
            return self._assemble(str(value), field.first)
        if field.form == "number" and re.fullmatch("[-+]?[0-9]+", str(value)):
            return _number_digits(str(value), field)
        if field.form == "text":
            text, old = _text_digits(str(value)), self.digits(field)
            flags = bytes(digit & FLAG for digit in old).ljust(len(text), b"\0")
            new = bytes(digit | flag for digit, flag in zip(text, flags, strict=False))
        else:
            new = parse_digits(str(value))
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


def text_of(digits: bytes) -> str:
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


def _text_digits(text: str) -> bytes:
    if strangers := [c for c in text.upper() if c not in BY_TEXT]:
        raise UserError(f"{show_character(strangers[0])} is not a 1620 character")
    return bytes(half for c in text.upper() for half in divmod(BY_TEXT[c].pair, 16))
