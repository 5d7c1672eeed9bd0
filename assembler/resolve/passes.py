"""The two passes. The first gives each statement its address, and the second its digits."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from assembler.assembled import AssembledCode, Relocation, Segment, Statement
from assembler.diagnostics import AssemblyError, Diagnostic
from assembler.parse import card_checks
from assembler.parse.control_cards import ControlCards
from assembler.parse.macro_table import MACROS
from assembler.parse.operations import DEFINE_NO_LABEL, INSTRUCTIONS
from assembler.parse.source import OPERANDS, OPERATION, Card, Line, split
from assembler.parse.syntax import BLANK, Operand
from assembler.resolve import (
    instructions,
    last_column,
    macros,
    overlaps,
    relocation,
    requirements,
    warnings,
)
from assembler.resolve.declaratives import DECLARATIVES
from assembler.resolve.expressions import Abandoned, Findings, Placement, Scope
from assembler.resolve.symbols import Definition, SymbolTable, full_name
from cards.errors import UserError
from simulator.isa import MEMORY_SIZES, MNEMONICS

LAST_ADDRESS = 99_999

_MODEL_2_OPERATIONS = {"DOT", *(name for name in MNEMONICS if MNEMONICS[name].model == 2)}


class _Placed(NamedTuple):
    """A statement after the first pass: it has an address, but no digits yet."""

    scope: Scope
    label: str
    address: int
    length: int = 0
    digits: Callable[[], bytes | bytearray] | None = None
    moves_counter: bool = False
    entry: Operand | None = None  # Of a TCD or the DEND.
    new_origin: bool = False  # Whether it is a DORG whose operand does not use `*`.


class Outcome(NamedTuple):
    """What the two passes made of a source, whether or not it has errors."""

    code: AssembledCode | None  # None if there are errors.
    statements: tuple[Statement, ...]
    diagnostics: tuple[Diagnostic, ...]
    findings: Findings


class Assembly:
    """One run of the two passes over a source, for a given origin, model and core size."""

    def __init__(
        self,
        origin: int | None,
        model: int | None,
        memory: int | None,
        control: ControlCards | None = None,
    ) -> None:
        control = control or ControlCards()
        origin = control.origin if origin is None else origin
        if not 0 <= origin <= LAST_ADDRESS:
            raise UserError(f"origin must be from 0 to {LAST_ADDRESS}, not {origin}")
        if model not in (None, 1, 2):
            raise UserError(f"model must be 1 or 2, not {model}")
        if memory not in (None, *MEMORY_SIZES):
            raise UserError(f"memory must be 20000, 40000 or 60000, not {memory}")
        self._model, self._memory = model, memory
        self._findings = Findings(control)
        # The macros' routines have symbols of their own, but report errors with the program's.
        self._routines = replace(self._findings, symbols=SymbolTable(), scopes=[])
        self._counter = origin
        self._highest = origin  # That the counter has reached.
        self._region = ""
        self._model_needed = 1
        self._digits_needed = 0
        self._has_overflowed = False  # Reported only once after each DORG.

    def run(self, lines: list[Line], name: str, errors: Iterable[Diagnostic] = ()) -> Outcome:
        """Assemble the lines. Errors are returned in the outcome, with any that are passed in."""
        self._findings.diagnostics += errors
        placed, lines = self._first_pass(lines)
        segments = tuple(map(self._second_pass, _split_at_entries(placed)))
        for scope, operand, term in self._findings.missing:
            scope.explain_missing(operand, term)
        statements = tuple(s for segment in segments for s in segment.statements)
        self._findings.diagnostics += overlaps.find_under_routines(statements)
        diagnostics = last_column.with_cut_operands(
            self._findings.diagnostics, self._findings.scopes
        )
        if any(diagnostic.severity == "error" for diagnostic in diagnostics):
            return Outcome(None, statements, _in_order(diagnostics, lines), self._findings)

        table = self._findings.symbols
        opening = requirements.of_opening(segments[0])
        if self._model is None:
            self._model_needed = max(self._model_needed, opening.model)
        if opening.digits <= (self._memory or MEMORY_SIZES[-1]):
            self._digits_needed = max(self._digits_needed, opening.digits)
        memory = min(size for size in MEMORY_SIZES if size >= self._digits_needed)
        program = AssembledCode(
            name=name,
            entry=segments[-1].entry,
            model=self._model_needed,
            memory=memory,
            symbols={name: symbol.value or 0 for name, symbol in table.defined.items()},
            lengths={name: symbol.length for name, symbol in table.defined.items()},
            statements=statements,
            segments=segments,
            warnings=(),
            lines=tuple(lines),
            lines_using=table.uses,
            core_size=self._memory or memory,
            control=self._findings.control,
            relocatable_symbols=frozenset(n for n, s in table.defined.items() if s.is_relocatable),
            end=self._highest + self._highest % 2,
        )
        diagnostics += warnings.find(program, self._model)
        diagnostics += macros.find_warnings(program)
        diagnostics += relocation.find_warnings(program)
        for segment in segments:
            diagnostics += overlaps.find(segment, memory)
        program = replace(program, warnings=_in_order(diagnostics, lines))
        return Outcome(program, statements, program.warnings, self._findings)

    def _first_pass(self, lines: list[Line]) -> tuple[list[_Placed], list[Line]]:
        """Return the statements with their addresses, and the lines up to the DEND."""
        placed = []
        may_have_ended = False
        for read, line in enumerate(lines, 1):
            if (card := split(line)) is None:
                continue
            scope = self._scope_for(card)
            if card.operation == "DEND":
                placed += self._place_routines(scope)
            faults = card_checks.check(card)
            self._findings.diagnostics += faults
            if faults and faults[0].severity == "error":
                self._findings.symbols.possible_labels.update(card_checks.likely_labels(card))
                may_have_ended = "END" in line.text.upper()
            elif statement := self._place_or_report(scope):
                placed.append(statement)
            if card.operation == "DEND":
                return placed, lines[:read]
        if not may_have_ended:
            self._findings.diagnostics.append(_missing_dend(lines))
        return placed, lines

    def _place_routines(self, dend: Scope) -> list[_Placed]:
        """Return the statements of the routines that the program's macros call."""
        program, region, first_new = self._findings, self._region, len(self._findings.diagnostics)
        cards = macros.routine_cards((s.card.operation for s in program.scopes), program.control)
        self._findings, self._region = self._routines, ""
        placed = [self._place_or_report(self._scope_for(card)) for card in cards]
        self._findings, self._region = program, region
        self._highest = max(self._highest, self._counter)
        if any(error.code == "outside-core" for error in program.diagnostics[first_new:]):
            del program.diagnostics[first_new:]
            message = f"the macros' routines reach {self._counter - 1:05}, past the end of core"
            dend.report("error", BLANK, "outside-core", message, macros.PLACEMENT_HINT)
        return [statement for statement in placed if statement]

    def _scope_for(self, card: Card) -> Scope:
        self._highest = max(self._highest, self._counter)
        is_instruction = card.operation in INSTRUCTIONS
        here = self._counter + self._counter % 2 if is_instruction else self._counter - 1
        scope = Scope(card, self._findings, self._region, here)
        self._findings.scopes.append(scope)
        return scope

    def _place_or_report(self, scope: Scope) -> _Placed | None:
        card = scope.card
        label = card.label and full_name(card.label, self._region)
        if card.operation in DEFINE_NO_LABEL:
            label = ""
        try:
            if card.operation in MACROS:
                # A routine that calls a macro always uses card SPS's linkage.
                control = ControlCards() if scope.findings is self._routines else scope.control
                placement = macros.lay_out(scope, self._routines.symbols, control)
                return self._place(scope, label, placement)
            if card.operation == macros.SLOT:
                return self._place(scope, label, macros.lay_out_slot(scope))
            if card.operation in INSTRUCTIONS:
                return self._place(scope, label, instructions.lay_out(scope))
            if card.operation in DECLARATIVES:
                return self._place(scope, label, DECLARATIVES[card.operation](scope))
            return self._control(scope, label)
        except AssemblyError as error:
            self._findings.diagnostics += error.diagnostics
        except Abandoned:
            pass
        self._define(scope, label, None, 0)
        return None

    def _place(self, scope: Scope, label: str, placement: Placement) -> _Placed:
        moves_counter = placement.address is None
        if placement.address is None:
            first = self._counter + (self._counter % 2 if placement.is_even else 0)
            self._counter = first + placement.length
        else:
            first = placement.address - placement.label
        value = first + placement.label
        # SPS II-D keeps no sign in its table of symbols.
        symbol = abs(value) if scope.control.is_relocatable else value
        self._define(scope, label, symbol, placement.field or placement.length)
        if not placement.length:
            return _Placed(scope, label, value)
        self._check_fits_in_core(scope, first, placement)
        return _Placed(scope, label, first, placement.length, placement.digits, moves_counter)

    def _check_fits_in_core(self, scope: Scope, first: int, placement: Placement) -> None:
        """Check that a statement fits in core.

        An area at a given address is exempt, because it may only give a name to a number.
        """
        end, size = first + placement.length, self._memory or MEMORY_SIZES[-1]
        if (first >= 0 or scope.control.is_relocatable) and end <= size:
            self._digits_needed = max(self._digits_needed, end)
        elif placement.address is None and self._has_overflowed:
            pass
        elif placement.address is None or placement.digits:
            self._has_overflowed |= placement.address is None
            message = f"this statement reaches {end - 1:05}, but core ends at {size - 1:05}"
            if first < 0:
                message = f"this statement starts at {first}, below the first address"
            fits = [size for size in MEMORY_SIZES if first >= 0 and end <= size]
            hint = f"it would fit in {fits[0]} digits" if fits else ""
            scope.report("error", BLANK, "outside-core", message, hint)

    def _control(self, scope: Scope, label: str) -> _Placed:
        match scope.card.operation:
            case "DORG":
                (origin,) = scope.parse()
                self._counter = scope.number(origin, "an address", 0, LAST_ADDRESS)
                if scope.control.is_relocatable and not scope.is_relocatable(origin):
                    message = "in a relocatable program, DORG needs a relocatable address"
                    hint = "count from * or from a label, as in DORG *+100"
                    scope.report("error", origin, "bad-relocation", message, hint)
                self._has_overflowed = False
                self._define(scope, label, self._counter, 0)
                is_new = all(scope.word(t) != "*" for p in origin.products for t in p.terms)
                return _Placed(scope, label, self._counter, new_origin=is_new)
            case "TCD" | "DEND":
                return _Placed(scope, label, self._counter, entry=scope.parse()[0])
            case "HEAD":
                (operand,) = scope.parse()
                region = scope.text(operand)
                self._region = region[:1]
                if region and not (len(region) == 1 and region.isascii() and region.isalnum()):
                    message = f"HEAD takes one letter or digit, not {region}"
                    raise scope.abandon(operand, "bad-region", message)
        return _Placed(scope, label, self._counter)

    def _define(self, scope: Scope, label: str, value: int | None, length: int) -> None:
        card, defined = scope.card, self._findings.symbols.defined
        if label in defined:
            message = f"{card.label} is already defined, on {defined[label].line.cite(card.line)}"
            hint = "give one of the two another name"
            error = card.line.diagnose("error", *card.label_span, "duplicate-label", message, hint)
            self._findings.diagnostics.append(error)
        elif label:
            defined[label] = Definition(value, length, card.line, not scope.is_absolute)

    def _second_pass(self, placed: list[_Placed]) -> Segment:
        entry, last = 0, placed[-1]
        if last.entry is not None:
            with suppress(Abandoned):
                entry = last.scope.number(last.entry, "an entry", 0, LAST_ADDRESS)
            if last.scope.card.operation == "DEND" and not last.entry.is_blank:  # A TCD's moves.
                last.scope.is_absolute = not last.scope.is_relocatable(last.entry)
            placed[-1] = last._replace(address=entry)
        may_have_routines = entry and not self._findings.control.is_relocatable
        in_routines = _loaded_by_program(placed) if may_have_routines else set()
        statements = (self._statement(p, n in in_routines) for n, p in enumerate(placed))
        return Segment(entry, tuple(statements))

    def _statement(self, placed: _Placed, is_loaded_by_program: bool) -> Statement:
        scope, card = placed.scope, placed.scope.card
        try:
            digits = bytes(placed.digits()) if placed.digits else b""
        except Abandoned:
            digits = b""
        if card.operation in _MODEL_2_OPERATIONS:
            self._need_model_2(scope, card.operation)
        elif scope.uses_index:
            self._need_model_2(scope, "an index register")
        is_subroutine = scope.findings is self._routines
        return Statement(
            file=card.line.file,
            line=card.line.number,
            text=card.line.text,
            label="" if is_subroutine else placed.label,
            operation=card.operation,
            address=placed.address,
            length=placed.length,
            digits=digits,
            card=card,
            moves_counter=placed.moves_counter,
            is_loaded_by_program=is_loaded_by_program,
            is_absolute=scope.is_absolute,
            relocation=_relocation(scope),
            relocated_fields=tuple(scope.relocated_fields),
            is_outside_program=scope.control.is_relocatable
            and (scope.is_absolute or placed.address < 0),
            is_subroutine=is_subroutine,
        )

    def _need_model_2(self, scope: Scope, what: str) -> None:
        self._model_needed = 2
        if self._model == 1:
            message = f"{what} needs a Model 2, and this assembly is for a Model 1"
            scope.report("error", BLANK, "needs-model-2", message)


def _relocation(scope: Scope) -> Relocation:
    if scope.control.is_relocatable and scope.card.operation in INSTRUCTIONS:
        return Relocation.INSTRUCTIONS
    return Relocation.ADDRESSES if scope.relocated_fields else Relocation.NONE


def _split_at_entries(placed: list[_Placed]) -> Iterator[list[_Placed]]:
    """Yield the statements of each segment. Only after an error can the last lack its DEND."""
    start = 0
    for end, statement in enumerate(placed, 1):
        if statement.entry is not None or end == len(placed):
            yield placed[start:end]
            start = end


def _loaded_by_program(segment: list[_Placed]) -> set[int]:
    """Return the positions of the statements in a segment that are in relocatable routines.

    Blocks that each begin with DORG 0 cannot all be loaded there. If a segment has several, and is
    entered elsewhere, they are routines that the program reads and relocates by itself.
    """
    routines: list[list[int]] = []
    in_routine = False
    for position, statement in enumerate(segment):
        if statement.new_origin and (in_routine := statement.address == 0):
            routines.append([])
        if in_routine and statement.length:
            routines[-1].append(position)
    with_digits = [r for r in routines if any(segment[position].digits for position in r)]
    return {position for r in with_digits for position in r} if len(with_digits) > 1 else set()


def _missing_dend(lines: list[Line]) -> Diagnostic:
    last = next((line for line in reversed(lines) if line.text), lines[0])
    span = (OPERATION, OPERANDS) if last.is_fixed and last.text else (0, len(last.text))
    message = "the source ends without a DEND statement"
    if not last.text:
        message = "the source is empty, and so has no DEND statement"
    hint = "after this line, add DEND and the label to start at"
    return last.diagnose("error", *span, "missing-dend", message, hint)


def _in_order(diagnostics: list[Diagnostic], lines: list[Line]) -> tuple[Diagnostic, ...]:
    """Sort diagnostics into the order of the merged source and patch, and drop repeats."""
    if not diagnostics:
        return ()
    positions = {(line.file, line.number): position for position, line in enumerate(lines)}
    distinct = dict.fromkeys(diagnostics)
    return tuple(
        sorted(distinct, key=lambda d: (positions.get((d.file, d.line), len(lines)), d.column))
    )
