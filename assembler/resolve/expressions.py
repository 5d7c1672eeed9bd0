"""Evaluating a statement's operands, and reporting the errors in them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from assembler.diagnostics import Diagnostic, Severity
from assembler.parse import syntax
from assembler.parse.control_cards import ControlCards
from assembler.parse.source import Card
from assembler.parse.syntax import BLANK, Operand, Term
from assembler.resolve import symbols
from assembler.resolve.symbols import SymbolTable
from cards.code import FLAG

ADDRESS_DIGITS: Final = 5
PARTIAL_DIGITS: Final = 10

_FLOATING_NUMBER = re.compile(r"(\d+\.\d*|\.\d+)(E\d*)?|\d+E\d*")
_GAP = re.compile(r"  |(?<=[0-9]) [J-R]{2}")
_LARGEST_PARTIAL = 10**PARTIAL_DIGITS - 1
_DIGITS = bytes.maketrans(b"0123456789", bytes(range(10)))


class Abandoned(Exception):
    """A statement cannot be assembled, and the reason has been reported."""


class Value(NamedTuple):
    """A sign and a magnitude, as in core, where zero can be negative."""

    magnitude: int
    is_negative: bool

    def __int__(self) -> int:
        return -self.magnitude if self.is_negative else self.magnitude

    def digits(self, length: int) -> bytearray:
        """Return its last `length` digits, with a flag on the units digit if it is negative."""
        digits = digits_of(str(self.magnitude).zfill(length)[-length:])
        if self.is_negative:
            digits[-1] |= FLAG
        return digits


class Placement(NamedTuple):
    """What the first pass learns of a statement that takes room in core."""

    length: int
    label: int  # The digit that the label points at, counting from the first.
    digits: Callable[[], bytes | bytearray] | None = None  # For the second pass; None in an area.
    address: int | None = None  # The label's value, if an operand gives it.
    is_even: bool = False
    field: int | None = None  # The length of what the label names, if that is not all of it.


@dataclass
class Findings:
    """What an assembly has found so far: symbols, diagnostics and unresolved names."""

    control: ControlCards = field(default_factory=ControlCards)
    symbols: SymbolTable = field(default_factory=SymbolTable)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    #: Every card that is not a comment, even one that could not be assembled.
    scopes: list["Scope"] = field(default_factory=list)
    #: Symbols that were not in the table when needed. They are reported after the last line,
    #: when an undefined symbol can be told from one that is defined too late.
    missing: list[tuple["Scope", Operand, Term]] = field(default_factory=list)


def digits_of(text: str) -> bytearray:
    """Turn a string of decimal figures into digits of core, without flags."""
    return bytearray(text, "ascii").translate(_DIGITS)


class Scope:
    """Evaluates the operands of one card, given its HEAD region and the value of `*` on it."""

    __slots__ = (
        "card",
        "findings",
        "here",
        "is_absolute",
        "region",
        "relocated_fields",
        "shape",
        "text_length",
        "uses_index",
    )

    def __init__(self, card: Card, findings: Findings, region: str, here: int) -> None:
        self.card = card
        self.findings = findings
        self.region = region
        self.here = here
        self.shape = syntax.shape_of(card.operation)
        self.text_length = 0  # In a DAC or a DSAC, once its first operand has a value.
        self.uses_index = False
        self.is_absolute = not findings.control.is_relocatable  # Of the statement's own address.
        self.relocated_fields: list[int] = []  # Where each starts in the statement's digits.

    @property
    def control(self) -> ControlCards:
        """What the source's control cards ask for."""
        return self.findings.control

    def parse(self) -> tuple[Operand, ...]:
        """Return the card's operands, or raise AssemblyError if their syntax is wrong."""
        return syntax.parse(self.card, self.shape)

    def text(self, piece: Operand | Term) -> str:
        """Return the text of an operand or a term, as it is written."""
        return self.card.operands[piece.start : piece.end]

    def word(self, piece: Operand | Term) -> str:
        """Return the text of an operand or a term without its blanks, which SPS ignores."""
        return self.card.operands[piece.start : piece.end].replace(" ", "")

    def report(
        self, severity: Severity, piece: Operand | Term, code: str, message: str, hint: str = ""
    ) -> None:
        """Record a diagnostic at a piece of the operands, or at the operation if it is blank."""
        start, end = self.card.operands_at + piece.start, self.card.operands_at + piece.end
        span = (start, end) if start < end else self.card.operation_span
        diagnostic = self.card.line.diagnose(severity, *span, code, message, hint)
        self.findings.diagnostics.append(diagnostic)

    def abandon(self, piece: Operand | Term, code: str, message: str, hint: str = "") -> Abandoned:
        """Report an error, and return the exception to raise."""
        self.report("error", piece, code, message, hint)
        return Abandoned()

    def number(self, operand: Operand, what: str = "", low: int = 0, high: int = 0) -> int:
        """Return an operand's value, or raise Abandoned if it has none.

        If `what` is given, such as "a length", the value must also be from `low` to `high`.
        """
        value = self.value(operand)
        if value is None:
            raise Abandoned
        number = int(value)
        if what and not low <= number <= high:
            given = "but it is left out" if operand.is_blank else f"not {number}"
            message = f"{self.card.operation} takes {what} from {low} to {high}, {given}"
            raise self.abandon(operand, "out-of-range", message)
        return number

    def field(self, operand: Operand, length: int, limit: int = ADDRESS_DIGITS) -> bytearray:
        """Return an operand as `length` digits, or zeros if it has an error."""
        value = self.value(operand, limit)
        return bytearray(length) if value is None else value.digits(length)

    def address(self, operand: Operand) -> bytearray:
        """Return an operand as five digits, with flags for its index register."""
        if operand is BLANK:
            return bytearray(ADDRESS_DIGITS)
        if operand.register is None:
            return self.field(operand, ADDRESS_DIGITS)
        self.uses_index = True
        digits = self.field(operand._replace(register=None), ADDRESS_DIGITS)
        for position, bit in ((1, 4), (2, 2), (3, 1)):
            if operand.register & bit:
                digits[position] |= FLAG
        return digits

    def note_address(self, operand: Operand, at: int) -> None:
        """Note that the loader must move the address at this digit, if it is relocatable.

        This is for an address that is data. A flag marks an instruction's P or Q.
        """
        if self.is_relocatable(operand):
            self.relocated_fields.append(at)

    def given_address(self, operand: Operand) -> int | None:
        """Return the address that an operand gives its statement, or None if it is left out."""
        if operand.is_blank:
            return None
        self.is_absolute = not self.is_relocatable(operand)
        return self.number(operand)

    def is_relocatable(self, operand: Operand) -> bool:
        """Return whether an operand is an address that moves with a relocatable program."""
        return self.control.is_relocatable and self._relocatable_count(operand) != 0

    def _relocatable_count(self, operand: Operand) -> int:
        """Return how many relocatable terms are added, less how many are subtracted."""
        return sum(sign for sign, terms in operand.products if self._moves(terms[0]))

    def _moves(self, term: Term) -> bool:
        word = self.word(term)
        symbol = self.findings.symbols.defined.get(symbols.full_name(word, self.region))
        return word == "*" or (symbol is not None and symbol.is_relocatable)

    def _check_relocation(self, operand: Operand, value: Value) -> Value | None:
        """Return the value, or report why the loader could not relocate it. II-D says ER 17."""
        factors = [term for _, terms in operand.products if terms[1:] for term in terms]
        count = self._relocatable_count(operand)
        if factor := next(filter(self._moves, factors), None):
            message = f"{self.word(factor)} is relocatable, so it cannot be multiplied"
            hint = "the distance between two labels is absolute: name it with DS, and multiply that"
        elif abs(count) > 1:
            verb = "adds" if count > 0 else "subtracts"
            message = f"this operand {verb} {abs(count)} relocatable addresses"
            hint = "the loader can move only one; any others must cancel in pairs, as in A+B-C"
        elif count == 1 and self.here == -1 and int(value) in (-1, 0):
            # Before the first digit, * is 99999 and *+1 is a positive zero.
            return Value(int(value) % 10**ADDRESS_DIGITS, is_negative=False)
        elif count == 1 and value.is_negative:
            message = f"this relocatable address is -{value.magnitude}, before the program's start"
            hint = "the loader would move it the wrong way"
        elif count == -1 and not value.is_negative:
            message = "this operand subtracts a relocatable address, so it must be negative"
            hint = f"it comes to {value.magnitude}, which the loader would move the wrong way"
        else:
            return value
        self.report("error", operand, "bad-relocation", message, hint)
        return None

    def value(self, operand: Operand, limit: int = ADDRESS_DIGITS) -> Value | None:
        """Return an expression's value, or None after an error. A zero sum keeps its last sign."""
        if operand.register is not None:
            message = "only an address in an instruction or a DSA can have an index register"
            self.report("error", operand, "bad-index", message)
            return None
        total, is_negative, is_known, overflows = 0, False, True, False
        for product, terms in operand.products:
            for term in terms:
                factor = self._factor(operand, term)
                if factor is None:
                    is_known = False
                elif not overflows:
                    product *= factor
                    overflows = abs(product) > _LARGEST_PARTIAL
            total += product
            overflows = overflows or abs(total) > _LARGEST_PARTIAL
            is_negative = total < 0 if total else is_negative
        if not is_known:
            return None
        if overflows:
            message = "a partial result of this operand has more than ten digits"
        elif abs(total) >= 10**limit:
            message = f"this operand comes to {total}, which does not fit in {limit} digits"
        elif self.control.is_relocatable:
            return self._check_relocation(operand, Value(abs(total), is_negative))
        else:
            return Value(abs(total), is_negative)
        self.report("error", operand, "value-too-large", message)
        return None

    def _factor(self, operand: Operand, term: Term) -> int | None:
        word = self.word(term)
        if word == "*":
            return self.here
        if word.isdigit() and len(word) <= ADDRESS_DIGITS:
            value: int | None = int(word)
        else:
            table, name = self.findings.symbols, symbols.full_name(word, self.region)
            if name not in table.defined or ("$" in word and symbols.fault(word)):
                self.findings.missing.append((self, operand, term))
                return None
            table.uses.setdefault(name, []).append(self.card.line)
            value = table.defined[name].value
        if term.end - term.start > len(word):
            self.check_gap(term)
        return value

    def check_gap(self, piece: Operand | Term) -> None:
        """Warn if blanks inside an operand suggest a remark that lacks its commas.

        The signs are two blanks in a row, or a blank between a number and letters from J to R,
        which would otherwise be read as flagged digits.
        """
        if gap := _GAP.search(self.card.operands, piece.start, piece.end):
            self._report_remark("warning", piece, gap.start())

    def _report_remark(self, severity: Severity, piece: Operand | Term, gap: int) -> None:
        remark = Term(piece.end - len(self.card.operands[gap : piece.end].lstrip()), piece.end)
        message = f"blanks do not end an operand, so this one reads as {self.word(piece)}"
        hint = syntax.remark_hint(self.card, self.shape, gap)
        self.report(severity, remark, "remark-without-commas", message, hint)

    def explain_missing(self, operand: Operand, term: Term) -> None:
        """Report a term that had no value, now that the whole source has been read."""
        table, line, word = self.findings.symbols, self.card.line, self.word(term)
        name = symbols.full_name(word, self.region)
        if word in table.possible_labels or name in table.possible_labels:
            return
        if (at := self._remark_start(operand, term)) is not None:
            self._report_remark("error", operand, at)
        elif word.isdigit():
            self.report("error", term, "value-too-large", f"{word} has more than five digits")
        elif fault := symbols.fault(word):
            self.report("error", term, *fault, self._hint(name, term))
        elif name in table.defined:
            where = table.defined[name].line.cite(line)
            message = f"{word} sets a length or an address, so it must be defined earlier"
            self.report("error", term, "forward-reference", message, f"it is defined on {where}")
        else:
            region = f" in region {self.region}" if name != word.removeprefix("$") else ""
            message = f"{word} is not defined{region}"
            self.report("error", term, "undefined-symbol", message, self._hint(name, term))

    def _hint(self, name: str, term: Term) -> str:
        table = self.findings.symbols
        if _FLOATING_NUMBER.fullmatch(name.rpartition("$")[2]):
            return "an operand is an address: define the number with DFC, and use its label"
        if meant := table.nearest(name):
            spelling = meant if symbols.full_name(meant, self.region) == meant else f"${meant}"
            return f"did you mean {spelling} ({table.defined[meant].line.cite(self.card.line)})?"
        if " " in self.card.operands[max(term.start - 1, 0) : term.end]:
            return syntax.remark_hint(self.card, self.shape, term.start)
        if "/" in name:
            return "SPS cannot divide: / is a letter"
        return ""

    def _remark_start(self, operand: Operand, term: Term) -> int | None:
        """Return where a remark seems to start in an operand that has no value, or None."""
        gap = self.card.operands.find("  ", operand.start, term.start)
        if gap >= 0:
            return gap
        first, blank, _ = self.text(term).partition(" ")
        is_symbol = symbols.full_name(first, self.region) in self.findings.symbols.defined
        return term.start + len(first) if blank and (is_symbol or first.isdigit()) else None
