"""Reads the value of a field in core, and encodes a value as the digits of a field."""

from __future__ import annotations

import re
from itertools import groupby
from typing import TYPE_CHECKING

from assembler.disasm.decoding import Instruction, number, parse_digits, spelled, values
from cards.code import BY_PAIR, BY_TEXT, FLAG, VALUE
from cards.errors import UserError
from cards.text import show_character
from ibm1620.debug.places import LONGEST_SEARCH, SHORTEST_FLOAT, Names
from ibm1620.debug.source_map import Field
from simulator.arguments import whole_number
from simulator.isa import INSTRUCTION_LENGTH, Use
from simulator.machine import Machine

if TYPE_CHECKING:
    from decimal import Decimal


_ELEMENTS_SHOWN = 100  # Of an array.


class Values:
    """Translates between the digits of a machine's fields and the values that people write."""

    def __init__(self, names: Names) -> None:
        self.machine, self._names = names.machine, names

    def digits(self, field: Field) -> bytes:
        """Return the digits that are now in a field, with their flags."""
        return self.machine.core.read(field.first, field.length)

    def value(self, field: Field) -> int | Decimal | str:
        """Return the value of a field. A number that holds a mark or a blank is given as text."""
        if field.size > 1:
            return self._array_text(field)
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

    def is_unset(self, field: Field) -> bool:
        """Return whether a variable lacks the flag that every stored number begins with."""
        return field.form in ("number", "float") and not self.digits(field)[0] & FLAG

    def _array_text(self, array: Field) -> str:
        texts = ("unset" if self.is_unset(e) else self.value_text(e) for e in array.elements())
        shown: list[str] = []
        for text, run in groupby(texts):
            if len(shown) >= _ELEMENTS_SHOWN:
                return ", ".join([*shown, "..."])
            times = len(list(run))
            shown += [f"{text} ({times:,} times)"] if times > 3 else [text] * times
        return ", ".join(shown)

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
        return sign + self._names.name(address) + index

    def encode(self, field: Field, value: float | Decimal | str) -> bytes:
        """Return the digits that give a field this value. Text and digits need not fill it."""
        if field.size > 1:
            raise UserError(f"{field.name} is an array; set one element, such as {field.name}(1)")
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
            text, old = text_digits(value), self.digits(field)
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

        used = {*re.findall("[A-Z0-9./=@]+", statement.upper())} & self._names.symbols.keys()
        equates = "".join(f"{name} DS ,{self._names.symbols[name]}\n" for name in used)
        try:
            program = assemble(f" {statement}\n{equates} DEND", origin=address)
        except AssemblyError as error:
            raise UserError(error.diagnostics[0].message) from None
        if not program.statements[0].is_instruction or program.statements[0].address != address:
            raise UserError("expected an instruction, at an even address")
        return program.statements[0].digits


def number_at(machine: Machine, units: int, length: int = 5) -> int:
    """Return the number that ends at an address, without its sign; or 0 if it holds a mark."""
    return number(machine.core.read((units + 1 - length) % machine.memory, length)) or 0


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

    if not SHORTEST_FLOAT <= field.length < LONGEST_SEARCH:
        raise UserError(f"{field.name} has no flag or declaration to give its mantissa a length")
    return encode_float(parse_number(text), field.length - EXPONENT_LENGTH)


def text_digits(text: str) -> bytes:
    """Return the pair of digits for each character of a text."""
    if unknown := [c for c in text.upper() if c not in BY_TEXT]:
        raise UserError(f"{show_character(unknown[0])} is not a 1620 character")
    return bytes(half for c in text.upper() for half in divmod(BY_TEXT[c].pair, 16))
