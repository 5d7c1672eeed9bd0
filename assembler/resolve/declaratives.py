"""What the declaratives assemble to: areas, which load nothing, and constants.

Each function takes a statement in the first pass and returns its Placement.
"""

from collections.abc import Callable
from typing import Final

from assembler.diagnostics import AssemblyError
from assembler.parse import syntax
from assembler.parse.card_checks import foreign_character
from assembler.parse.syntax import BLANK, Operand, Shape
from assembler.resolve.expressions import (
    ADDRESS_DIGITS,
    PARTIAL_DIGITS,
    Placement,
    Scope,
    digits_of,
)
from assembler.resolve.monitor import MONITOR_DECLARATIVES
from assembler.resolve.symbols import full_name
from cards.code import BY_TEXT, FLAG, GROUP_MARK, NUMERIC_BLANK, RECORD_MARK, is_mark
from cards.errors import UserError
from cards.floating import encode_float, parse_number
from cards.text import count

LONGEST_CONSTANT: Final = 50
LONGEST_AREA: Final = 99_999
MOST_ADDRESSES: Final = 10
HIGHEST_POWER: Final = 13
DDA_CORE_ADDRESS: Final = 9  # Where that field starts among the digits of a DDA.

#: The digits that IBM's SPS cannot spell, and how `DSC 1,x` does. Those that a card can hold are
#: written as they are punched; the other four are hexadecimal, with a minus for the flag.
ODD_DIGITS: Final = {text: BY_TEXT[text].digit for text in '!}"=$*'} | {
    "D": 0x0D,
    "E": 0x0E,
    "-D": FLAG | 0x0D,
    "-E": FLAG | 0x0E,
}

_PAIRS = {
    text: bytes(divmod(character.pair, 16))
    for text, character in BY_TEXT.items()
    if not is_mark(character.pair)
}


def define_symbol(scope: Scope) -> Placement:
    """DS: an area named by its last digit. With an address and no length, it only names a value."""
    length, address = _area(scope)
    return Placement(length, length - 1, address=address)


def define_special_symbol(scope: Scope) -> Placement:
    """DSS: an area named by its first digit."""
    length, address = _area(scope)
    return Placement(length, 0, address=address)


def define_alphameric_symbol(scope: Scope) -> Placement:
    """DAS: an area for text, named by the odd digit of its first character."""
    characters, address = _area(scope)
    return Placement(2 * characters, 1, address=address, is_even=True)


def define_symbolic_block(scope: Scope) -> Placement:
    """DSB: an array of fields, named by the last digit of the first."""
    size, elements, address = scope.parse()
    if elements.is_blank:
        message, hint = "DSB has no count of elements", "write DSB length,count"
        raise scope.abandon(elements, "missing-operand", message, hint)
    length = scope.number(size, "a length", 0, LONGEST_AREA)
    total = length * scope.number(elements, "a count", 0, LONGEST_AREA)
    return Placement(total, length - 1, address=scope.given_address(address), field=length)


def define_constant(scope: Scope) -> Placement:
    """DC: a field, named by its last digit."""
    digits, address = _numeric(scope)
    return Placement(len(digits), len(digits) - 1, lambda: _as_field(digits), address)


def define_special_constant(scope: Scope) -> Placement:
    """DSC: digits without a field flag, named by the first."""
    digits, address = _numeric(scope)
    return Placement(len(digits), 0, lambda: digits, address)


def define_floating_constant(scope: Scope) -> Placement:
    """DFC, our extension: a floating number, named by its last digit. It is zero if left out."""
    literal, address = scope.parse()
    try:
        number = parse_number(scope.word(literal) or "0")
        digits = encode_float(number, scope.control.mantissa_length)
    except UserError as error:
        blank = scope.card.operands.find(" ", literal.start, literal.end)
        hint = syntax.remark_hint(scope.card, scope.shape, blank) if blank >= 0 else ""
        raise scope.abandon(literal, "bad-constant", str(error), hint) from None
    scope.check_gap(literal)
    return Placement(len(digits), len(digits) - 1, lambda: digits, scope.given_address(address))


def define_alphameric_constant(scope: Scope) -> Placement:
    """DAC: text, named by the odd digit of its first character."""
    digits, address = _alphameric(scope)
    return Placement(len(digits), 1, lambda: digits, address, is_even=True)


def define_special_alphameric_constant(scope: Scope) -> Placement:
    """DSAC: text, named by its last digit."""
    digits, address = _alphameric(scope)
    return Placement(len(digits), len(digits) - 1, lambda: digits, address, is_even=True)


def define_symbolic_address(scope: Scope) -> Placement:
    """DSA: up to ten addresses, named by the last digit of the first."""
    operands = scope.parse()
    if len(operands) > MOST_ADDRESSES:
        message = f"DSA takes at most {MOST_ADDRESSES} addresses, not {len(operands)}"
        hint = "put the rest in another DSA"
        raise scope.abandon(operands[MOST_ADDRESSES], "too-many-operands", message, hint)

    def digits() -> bytes:
        for position, operand in enumerate(operands):
            scope.note_address(operand, ADDRESS_DIGITS * position)
        return b"".join(_as_field(scope.address(operand)) for operand in operands)

    return Placement(
        ADDRESS_DIGITS * len(operands), ADDRESS_DIGITS - 1, digits, field=ADDRESS_DIGITS
    )


def define_numeric_blanks(scope: Scope) -> Placement:
    """DNB: digits that punch as blank columns, named by the last."""
    size, address = scope.parse()
    length = _length(scope, size)
    blanks = bytes([NUMERIC_BLANK]) * length
    return Placement(length, length - 1, lambda: blanks, scope.given_address(address))


def define_group_mark(scope: Scope) -> Placement:
    """DGM: the digit that ends a disk record."""
    (address,) = scope.parse()
    return Placement(1, 0, lambda: bytes([GROUP_MARK]), scope.given_address(address))


def define_disk_address(scope: Scope) -> Placement:
    """DDA: a disk control field (drive, sector, count, core address), named by its first digit."""
    address, drive, *fields = scope.parse()

    def digits() -> bytes:
        scope.note_address(fields[-1], DDA_CORE_ADDRESS)  # It may move, but a sector never does.
        rest = (_as_field(scope.field(f, n, n)) for f, n in zip(fields, (5, 3, 5), strict=True))
        return b"".join((scope.field(drive, 1, 1), *rest))

    return Placement(14, 0, digits, scope.given_address(address), is_even=True)


def define_variable_length_constant(scope: Scope) -> Placement:
    """DVLC: fields with expressions for values, named by the last digit of the first."""
    address, *pairs = scope.parse()
    if not pairs or len(pairs) % 2:
        message = "DVLC takes an address, then a length and a value for each field"
        raise scope.abandon(pairs[-1] if pairs else BLANK, "missing-operand", message)
    lengths = [_length(scope, size) for size in pairs[::2]]
    if sum(lengths) > LONGEST_CONSTANT:
        message = f"DVLC takes at most {LONGEST_CONSTANT} digits in all, not {sum(lengths)}"
        raise scope.abandon(pairs[-2], "out-of-range", message)

    def digits() -> bytes:
        fields = zip(pairs[1::2], lengths, strict=True)
        return b"".join(_as_field(scope.field(v, n, PARTIAL_DIGITS)) for v, n in fields)

    return Placement(
        sum(lengths), lengths[0] - 1, digits, scope.given_address(address), field=lengths[0]
    )


def define_octal_table(scope: Scope) -> Placement:
    """DOT: the powers of 8 that OTD and DTO need, highest first, named by a final record mark."""
    power, address = scope.parse()
    powers = range(scope.number(power, "a power", 0, HIGHEST_POWER), -1, -1)
    table = b"".join(_as_field(digits_of(f"{8**n:02}")) for n in powers) + bytes([RECORD_MARK])
    return Placement(len(table), len(table) - 1, lambda: table, scope.given_address(address))


DECLARATIVES: Final[dict[str, Callable[[Scope], Placement]]] = {
    "DS": define_symbol,
    "DSS": define_special_symbol,
    "DAS": define_alphameric_symbol,
    "DSB": define_symbolic_block,
    "DC": define_constant,
    "DSC": define_special_constant,
    "DFC": define_floating_constant,
    "DAC": define_alphameric_constant,
    "DSAC": define_special_alphameric_constant,
    "DSA": define_symbolic_address,
    "DNB": define_numeric_blanks,
    "DGM": define_group_mark,
    "DDA": define_disk_address,
    "DVLC": define_variable_length_constant,
    "DOT": define_octal_table,
    **MONITOR_DECLARATIVES,
}


def _length(scope: Scope, operand: Operand) -> int:
    return scope.number(operand, "a length", 1, LONGEST_CONSTANT)


def _area(scope: Scope) -> tuple[int, int | None]:
    size, address = scope.parse()
    return scope.number(size, "a length", 0, LONGEST_AREA), scope.given_address(address)


def _as_field(digits: bytearray) -> bytearray:
    """Flag the first digit, unless it is a record mark."""
    if digits[0] != RECORD_MARK:
        digits[0] |= FLAG
    return digits


def _numeric(scope: Scope) -> tuple[bytearray, int | None]:
    """Return the digits and the address of a DC or a DSC."""
    size, literal, address = scope.parse()
    if literal.is_blank and scope.card.operands.count(",") < 2:  # DC 2,, is two zeros.
        name = scope.card.operation
        hint = f"write {name} length,value; DS reserves digits without setting them"
        raise scope.abandon(literal, "missing-operand", f"{name} has no value", hint)
    length = _length(scope, size)
    scope.check_gap(literal)
    text = scope.word(literal)
    if text in ODD_DIGITS:
        if (scope.card.operation, length) != ("DSC", 1):
            message = f"{text} can be a constant only as DSC 1,{text}"
            hint = "a constant is a sign, digits and a final @; DSA takes an expression, DAC text"
            raise scope.abandon(literal, "bad-constant", message, hint)
        return bytearray([ODD_DIGITS[text]]), scope.given_address(address)
    figures = text.lstrip("+-").lstrip("0")
    if len(figures) > length:
        message = f"the constant {text} does not fit in {count(length, 'digit')}"
        hint = f"it needs {len(figures)}" + (", counting the @" if "@" in text else "")
        raise scope.abandon(literal, "constant-too-long", message, hint)
    number = figures.rjust(length, "0").removesuffix("@")
    digits = bytearray(BY_TEXT[figure].digit for figure in number)
    if digits and text.startswith("-"):
        digits[-1] |= FLAG
    if text.endswith("@"):
        digits.append(RECORD_MARK)
    return digits, scope.given_address(address)


def _alphameric(scope: Scope) -> tuple[bytearray, int | None]:
    """Return the digits and the address of a DAC or a DSAC."""
    name, written = scope.card.operation, scope.card.operands.strip()
    first = full_name(written.partition(" ")[0], scope.region)
    is_length = written[:1].isdigit() or first in scope.findings.symbols.defined
    if "," not in written and (written.endswith("@") or (written and not is_length)):
        message, hint = f"{name} has no length", f"write {name} {len(written)},{written}"
        raise scope.abandon(BLANK, "missing-operand", message, hint)
    size, rest = scope.parse()
    length = scope.text_length = _length(scope, size)
    text, tail = scope.text(rest)[:length], scope.text(rest)[length:].lstrip(" ")
    for at, character in enumerate(text, scope.card.operands_at + rest.start):
        if character not in _PAIRS:
            raise AssemblyError([foreign_character(scope.card, at)])
    if tail and not tail.startswith(","):
        raise _text_length_error(scope, rest, length)
    if len(text) < length:
        message = f"the text has {count(len(text), 'character')}, but the length says {length}"
        hint = "blanks fill it out" + (", before the @" if text.endswith("@") else "")
        scope.report("warning", rest, "short-text", message, hint)

    body = text.removesuffix("@")
    mark = bytes([0, RECORD_MARK]) if body != text else b""
    pairs = (_PAIRS[character] for character in body.ljust(length - len(mark) // 2))
    digits = _as_field(bytearray().join((*pairs, mark)))

    # With the text blanked out, the address keeps its columns and parses like any lone operand.
    after_text = tail[1:].rjust(len(scope.card.operands))
    (address,) = syntax.parse(scope.card._replace(operands=after_text), Shape.ONE)
    return digits, scope.given_address(address)


def _text_length_error(scope: Scope, rest: Operand, length: int) -> Exception:
    """Report that text does not end where its length says, and return the exception to raise."""
    written = scope.text(rest)
    mark = written.find("@")
    actual = mark + 1 if mark >= 0 else len(written.partition(",,")[0].rstrip())
    if actual == length:
        remark = Operand(rest.end - len(written[length:].lstrip()), rest.end)
        message, hint = "a comma must follow the text", "if this is a remark, put ,, before it"
        return scope.abandon(remark, "remark-without-commas", message, hint)
    message = f"the text has {count(actual, 'character')}, but the length says {length}"
    hint = f"make the length {actual}" + (": the @ counts" if mark >= 0 else "")
    if actual > LONGEST_CONSTANT:
        hint = f"divide it among statements of at most {LONGEST_CONSTANT} characters"
    return scope.abandon(Operand(rest.start, rest.start + actual), "text-length", message, hint)
