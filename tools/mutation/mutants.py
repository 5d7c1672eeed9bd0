"""From an SPS program to its mutants: copies of its source, each with one small change."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Final, NamedTuple, TypeAlias

from assembler import assemble
from assembler.diagnostics import AssemblyError
from assembler.parse.syntax import parse, shape_of
from assembler.program import Program, Statement
from simulator.isa import INSTRUCTION_LENGTH, MNEMONICS, OPERATIONS, Op, Use

KINDS: Final = ("nop", "condition", "target", "operand", "constant", "message")

# Of two synonyms, such as BH and BP, this has the first.
_MNEMONIC_FOR: Final = {(m.code, m.q): m.name for m in reversed(MNEMONICS.values())}
# The conditions that differ from each in just one of the outcomes low, equal and high.
_NEAR_CONDITIONS: Final = {
    "BH": ("BNL",),
    "BNL": ("BH",),
    "BL": ("BNH",),
    "BNH": ("BL",),
    "BE": ("BNL", "BNH"),
    "BNE": ("BH", "BL"),
}
_NEIGHBOUR: Final = {Use.DIGIT: "+1", Use.RECORD: "+1", Use.TEXT: "+2"}  # For a field it is -1.
_NEXT_DIGIT: Final = str.maketrans("0123456789]JKLMNOPQR@", "1234567890JKLMNOPQR]0")

_Change: TypeAlias = tuple[str, str, list[str]]  # A kind, with the new operation and operands.


class Mutant(NamedTuple):
    """One change to one line of a source."""

    name: str  # The card's sequence number, then its new operation and operands.
    kind: str  # One of KINDS.
    line: int
    text: str  # The changed line.


def mutants_of(program: Program) -> list[Mutant]:
    """Every change to try, in a fixed order. Nothing is assembled, so some may not count."""
    own = [s for s in program.statements if s.file == program.name and not s.is_subroutine]
    fields = [s.label for s in own if s.label and s.length and not s.is_instruction]
    next_field = dict(pairwise(fields))
    mutants = (
        _mutant(statement, *change)
        for statement in sorted(own, key=lambda s: not s.length)  # Names for numbers come last.
        for change in _changes(statement, program, next_field)
    )
    return list(dict.fromkeys(mutants))


def assemble_mutants(
    program: Program, mutants: Iterable[Mutant]
) -> Iterator[tuple[Mutant, Program | None]]:
    """Yield each mutant with its program, or with None if it does not count.

    It counts if it assembles, moves nothing, and has other digits than the original and than any
    earlier mutant in `mutants_of`.
    """
    every, lines = mutants_of(program), program.recipe["text"].split("\n")
    layout = [(s.address, s.length) for s in program.statements if s.length]
    new_digits: dict[Mutant, dict[int, bytes]] = {}  # For each line whose digits have changed.

    def build(mutant: Mutant) -> Program | None:
        text = "\n".join([*lines[: mutant.line - 1], mutant.text, *lines[mutant.line :]])
        new_digits[mutant] = {}
        with suppress(AssemblyError):
            built = assemble(**{**program.recipe, "text": text})
            if layout == [(s.address, s.length) for s in built.statements if s.length]:
                pairs = zip(program.statements, built.statements, strict=True)
                new_digits[mutant] = {b.line: b.digits for a, b in pairs if a.digits != b.digits}
                return built
        return None

    for mutant in mutants:
        built, digits = build(mutant), new_digits[mutant]
        earlier = [m for m in every[: every.index(mutant)] if [m.line] == [*digits]]
        for other in earlier:
            if other not in new_digits:
                build(other)
        yield mutant, built if digits and all(new_digits[m] != digits for m in earlier) else None


def _mutant(statement: Statement, kind: str, operation: str, operands: list[str]) -> Mutant:
    card, joined = statement.card, ",".join(operands).rstrip(",")
    width = card.operands_at - card.operation_at if card.in_columns else len(operation) + 1
    text = card.line.text[: card.operation_at] + operation.ljust(width) + joined
    place = f"line {statement.line}" if card.line.sequence is None else f"{card.line.sequence:05}"
    return Mutant(f"{place} {operation} {joined}".rstrip(), kind, statement.line, text)


def _changes(
    statement: Statement, program: Program, next_field: dict[str, str]
) -> Iterator[_Change]:
    card, operation = statement.card, statement.operation
    parsed = parse(card, shape_of(operation))
    operands = [card.operands[operand.start : operand.end] for operand in parsed]

    def replacing(kind: str, index: int, texts: Iterable[str]) -> Iterator[_Change]:
        for text in texts:
            yield kind, operation, [*operands[:index], text, *operands[index + 1 :]]

    def in_next_field(index: int) -> Iterator[str]:
        for product in parsed[index].products[:1]:
            start, end = product.terms[0]
            if label := next_field.get(card.operands[start:end]):
                before, after = parsed[index].start, parsed[index].end
                yield card.operands[before:start] + label + card.operands[end:after]

    if operation in MNEMONICS and not statement.is_macro:
        yield "nop", "NOP", operands
        yield from (("condition", other, operands) for other in _other_conditions(operation))
        uses = OPERATIONS[MNEMONICS[operation].code]
        for index, (use, text) in enumerate(zip((uses.p, uses.q), operands, strict=False)):
            if use is Use.IMMEDIATE:
                yield from replacing("operand", index, _one_more_and_less(text))
            elif use is Use.BRANCH:
                target = text[1:] if text.startswith("-") else f"{text}+{INSTRUCTION_LENGTH}"
                yield from replacing("target", index, [target])
            elif use not in (Use.NONE, Use.CODE):
                near = text[1:] if text.startswith("-") else text + _NEIGHBOUR.get(use, "-1")
                yield from replacing("operand", index, [near, *in_next_field(index)])
    elif operation == "DSA":
        for index, text in enumerate(operands):
            if text in program.symbols and program.definition(text).is_instruction:
                yield from replacing("target", index, [f"{text}+{INSTRUCTION_LENGTH}"])
            else:
                yield from replacing("operand", index, _one_more_and_less(text))
    elif operation == "DS" and not statement.length:
        yield from replacing("constant", 1, _one_more_and_less(operands[1]))
    elif operation in ("DC", "DSC"):  # A DC is one number, and a DSC is often a table.
        text = operands[1]
        places = [place for place, digit in enumerate(text) if ord(digit) in _NEXT_DIGIT]
        places = places if operation == "DSC" else places[:1] + places[-1:]
        changed = (text[:at] + text[at].translate(_NEXT_DIGIT) + text[at + 1 :] for at in places)
        yield from replacing("constant", 1, changed)
    elif operation == "DAC":  # The first character, and the last two: the last is usually a mark.
        text = operands[1][: statement.length // 2].ljust(statement.length // 2)
        places = [0, max(len(text) - 2, 0), len(text) - 1]
        changed = (text[:at] + "XY"[text[at] == "X"] + text[at + 1 :] for at in places)
        yield from replacing("message", 1, changed)


def _other_conditions(operation: str) -> list[str]:
    """For a conditional branch: the plain branch, the opposite condition, and the nearest ones."""
    code, q = MNEMONICS[operation].code, MNEMONICS[operation].q
    if code in (Op.BI, Op.BNI):
        opposite = _MNEMONIC_FOR.get((Op.BI + Op.BNI - code, q))
        near = _NEAR_CONDITIONS.get(_MNEMONIC_FOR[code, q], ())
        return ["B", *filter(None, [opposite]), *near]
    return ["B"] if code in (Op.BD, Op.BNF, Op.BNR, Op.BNG) else []


def _one_more_and_less(expression: str) -> list[str]:
    if expression.isdigit():
        return [str(int(expression) + 1), str(int(expression) - 1)]
    return [f"{expression}+1", f"{expression}-1"]
