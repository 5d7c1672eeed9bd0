"""A listing's source, with the repairs that keep one slip from spoiling the lines after it."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from assembler import analyze
from assembler.analysis import Analysis
from assembler.assembled import Statement
from assembler.diagnostics import Diagnostic
from assembler.listings.expected import Difference, differences, expected_address, printed_address
from assembler.listings.layouts import OURS
from assembler.listings.reading import RELOCATABLE, Listing, source_of
from assembler.parse.macro_table import MACROS
from assembler.parse.source import MONITOR_ORIGIN, ORIGIN, Card, read, split
from assembler.resolve.passes import LAST_ADDRESS

#: The operations that have another form in a job, and how that form starts.
_CALLS, _MONITOR_CALL = ("TRA", *MACROS), re.compile("1O(00565|02375)")
_ZERO = "=0="  # A symbol that a relocatable draft defines, for its address 00000.
_STAR_OPERAND = re.compile(r"(^|,) *\*")


class _Assembled(NamedTuple):
    analysis: Analysis
    positions: list[int]  # For each line that was assembled, the position of its entry.


@dataclass(frozen=True)
class Draft:
    """One attempt to assemble a listing's source. Its keys are positions in `listing.entries`."""

    listing: Listing
    origin: int = ORIGIN
    #: How far to move the location counter just before an entry.
    shifts: dict[int, int] = field(default_factory=dict)
    #: The operation and operands to assemble in place of an entry's, or None to leave it out.
    stand_ins: dict[int, tuple[str, str] | None] = field(default_factory=dict)

    @property
    def is_relocatable(self) -> bool:
        """Whether a control card says so, or SPS II-D's listing starts at 00000 with no DORG."""
        is_at_zero = self.origin == 0 and self.listing.layout.prints_lengths
        return self.listing.says_relocatable or is_at_zero

    @property
    def control_cards(self) -> list[str]:
        """The cards that must go before the statements, for them to assemble as they are listed."""
        entries = self.listing.entries
        if self.is_relocatable:
            is_listed = any(RELOCATABLE.fullmatch(e.source.replace(" ", "")) for e in entries)
            return [] if is_listed and self.listing.layout is OURS else ["*ASSEMBLE RELOCATABLE"]
        calls = (entries[at] for at, card in self.cards.items() if card.operation in _CALLS)
        printed = (entry.rows[0].rest.replace(" ", "") for entry in calls if entry.rows)
        return ["||SPS"] if any(map(_MONITOR_CALL.match, printed)) else []

    @cached_property
    def cards(self) -> dict[int, Card]:
        """The fields of each entry that is not a comment."""
        lines = read(source_of(self.listing.entries), "").lines
        return {line.number - 1: card for line in lines if (card := split(line))}

    @cached_property
    def statements(self) -> dict[int, Statement]:
        """Each entry that got an address."""
        analysis, positions = self._assembled
        found = {positions[s.line - 1]: s for s in analysis.statements if not s.is_subroutine}
        return {at: found[at] for at in found if at >= 0 and at not in self.stand_ins}

    @cached_property
    def errors(self) -> dict[int, list[Diagnostic]]:
        """The errors of each entry that has any."""
        analysis, positions = self._assembled
        errors: dict[int, list[Diagnostic]] = {}
        for error in analysis.diagnostics:
            if error.severity == "error" and error.code != "missing-dend":
                errors.setdefault(positions[error.line - 1], []).append(error)
        return errors

    @cached_property
    def differences(self) -> dict[int, list[Difference]]:
        """The differences of each entry that has any. Digits with an error are not compared."""
        wrong = {}
        for at, statement in self.statements.items():
            found = differences(statement, self.listing.entries[at].rows, self.listing.layout)
            if at in self.errors:
                found = [d for d in found if d.field == "address" and statement.length]
            if found := [d for d in found if d.printed != d.assembled]:
                wrong[at] = found
        return wrong

    def address(self, at: int) -> int | None:
        """Return the address that is printed for an entry, if it can be read."""
        rows = self.listing.entries[at].rows
        address = printed_address(rows[0], self.listing.layout) if rows else None
        is_misread = address is not None and address < 0 and self.listing.layout is not OURS
        return None if is_misread and not self.is_relocatable else address  # It ends in O, say.

    def operand_for(self, address: int) -> str:
        """Return an operand with this value, which is relocatable if the program is."""
        if not self.is_relocatable:
            return str(address)
        return f"{address}{'-' if address < 0 else '+'}{_ZERO}"

    def drift(self, at: int) -> int | None:
        """Return an entry's printed address minus its assembled one, if both are known."""
        statement, printed = self.statements[at], self.address(at)
        assembled = expected_address(statement, self.listing.layout)
        return None if printed is None or assembled is None else printed - assembled

    def follows_counter(self, at: int) -> bool:
        """Return whether an entry's address depends on the room that the one before it takes."""
        statement = self.statements[at]
        return statement.moves_counter or bool(_STAR_OPERAND.search(statement.card.operands))

    def shifted(self, at: int, distance: int) -> "Draft":
        """Return a draft in which an entry and all that follow are moved."""
        return self._changed(shifts=self.shifts | {at: distance})

    def with_stand_ins(self, stand_ins: dict[int, tuple[str, str] | None]) -> "Draft":
        """Return a draft in which these entries are replaced."""
        return self._changed(stand_ins=self.stand_ins | stand_ins)

    def at_printed_origin(self) -> "Draft":
        """Return a draft that starts where the listing does, even if one address is mistyped."""
        origins = []
        for at, statement in self.statements.items():
            if statement.operation == "DORG" and not self.follows_counter(at):
                break
            if self.follows_counter(at) and (drift := self.drift(at)) is not None:
                origins.append(self.origin + drift)
        origins = [origin for origin in origins[:3] if 0 <= origin <= LAST_ADDRESS]
        origins = [usual for usual in origins if usual in (0, ORIGIN, MONITOR_ORIGIN)] or origins
        drafts = [
            self if origin == self.origin else self._changed(origin=origin)
            for origin in dict.fromkeys(origins)
        ]
        return min(drafts, key=lambda draft: len(draft.differences), default=self)

    def _changed(self, **changes: object) -> "Draft":
        draft = replace(self, **changes)  # type: ignore[arg-type]
        vars(draft)["cards"] = self.cards  # They are the same in every draft, and slow to find.
        return draft

    @cached_property
    def _assembled(self) -> _Assembled:
        is_fixed = all(card.line.is_fixed for card in self.cards.values())

        def line(label: str, operation: str, operands: str) -> str:
            if is_fixed:
                return f"     {label:6}{operation:4}{operands}"
            return f"{label} {operation} {operands}"

        lines = [(-1, card) for card in self.control_cards]
        first = next(iter(self.cards), None)
        for at, entry in enumerate(self.listing.entries):
            if at == first and self.is_relocatable:
                lines.append((-1, line(_ZERO, "DS", f",*{1 - self.origin:+}")))
            if at in self.shifts:
                lines.append((-1, line("", "DORG", f"*{self.shifts[at] + 1:+}")))
            if at not in self.stand_ins:
                lines.append((at, entry.source))
            elif stand_in := self.stand_ins[at]:
                lines.append((at, line(self.cards[at].label, *stand_in)))
        analysis = analyze("\n".join(text for _, text in lines), origin=self.origin)
        return _Assembled(analysis, [at for at, _ in lines] or [-1])
