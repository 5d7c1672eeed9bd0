"""Checking a listing's addresses, lengths and digits against what its statements assemble to.

One slip can put many lines out. So the check goes down the listing, and wherever the lines that
follow agree with a printed address, it reports that one place, repairs its draft and goes on.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, islice

from assembler.diagnostics import Diagnostic, visible
from assembler.listings.causes import likely_shift, likely_slip, symbol_offset
from assembler.listings.draft import Draft
from assembler.listings.expected import Difference, label_offset
from assembler.listings.layouts import OURS
from assembler.listings.reading import Listing, read_listing
from assembler.parse.macro_table import MACROS
from assembler.parse.source import Card
from cards.text import count

_MOST_REPAIRS = 300  # Each takes one more assembly.
_MOST_LINES_NAMED = 12
#: Where the assembler's messages cite another line. They count the draft's lines, so it is dropped.
_LINE_CITED = re.compile(r" \(line [0-9]+\)|, on line [0-9]+|^it is defined on line [0-9]+")


@dataclass(frozen=True)
class Slip:
    """One line of a listing that disagrees with its statement, or that does not assemble."""

    file: str
    line: int
    message: str
    cause: str  # The likely slip, or nothing.
    source: str  # The statement.
    also: tuple[int, ...] = ()  # Other lines that are wrong only because this one is.

    def __str__(self) -> str:
        rows = [f"{self.file}:{self.line}: {self.message}" + (self.cause and f" ({self.cause})")]
        rows.append("    " + visible(self.source))
        if self.also:
            rows.append(f"    This also explains {_lines(self.also)}.")
        return "\n".join(rows)


@dataclass(frozen=True)
class ListingCheck:
    """What `check_listing` found, and what it could not check."""

    file: str
    layout: str
    statements: int  # How many were compared.
    slips: tuple[Slip, ...]
    unchecked: tuple[str, ...]

    def __str__(self) -> str:
        found = count(len(self.slips), "slip") if self.slips else "no slips"
        checked = count(self.statements, "statement")
        summary = f"{self.file}: {found} in {checked} (layout {self.layout})"
        notes = (f"Not checked: {note}." for note in self.unchecked)
        return "\n".join((*map(str, self.slips), summary, *notes))


def check_listing(text: str, *, name: str = "<listing>") -> ListingCheck:
    """Compare an SPS listing with its own statements, or raise UserError if it is not one."""
    return _Checker(read_listing(text, name), name).run()


def _lines(numbers: tuple[int, ...] | list[int]) -> str:
    named = ", ".join(map(str, numbers[:_MOST_LINES_NAMED]))
    more = len(numbers) - _MOST_LINES_NAMED
    return f"line{'s' if numbers[1:] else ''} {named}" + (f" and {more} more" if more > 0 else "")


class _Checker:
    def __init__(self, listing: Listing, name: str) -> None:
        self._name, self._layout, self._entries = name, listing.layout, listing.entries
        self._draft = Draft(listing).at_printed_origin()
        self._slips: list[Slip] = []
        self._errors: dict[int, list[Diagnostic]] = {}
        self._skipped: list[int] = []  # Entries that are no slips, but cannot be assembled.
        self._notes: list[str] = []

    def run(self) -> ListingCheck:
        self._set_aside_failures()
        self._follow_addresses()
        self._report_errors()
        self._report_differences()
        slips = tuple(sorted(self._slips, key=lambda slip: slip.line))
        compared = len(self._draft.statements)
        return ListingCheck(self._name, self._layout.name, compared, slips, self._unchecked())

    def _set_aside_failures(self) -> None:
        """Replace each statement that gets no address with one that only defines its label."""
        while True:
            draft = self._draft
            stand_ins: dict[int, tuple[str, str] | None] = {}
            for at, card in draft.cards.items():
                errors = draft.errors.get(at, [])
                if at in draft.stand_ins:
                    if errors:  # Its label is at fault.
                        stand_ins[at] = None
                elif self._is_only_for_ibm(card, errors):
                    self._skipped.append(at)
                    stand_ins[at] = self._stand_in(at)
                elif errors and at not in draft.statements:
                    self._errors[at] = errors
                    stand_ins[at] = self._stand_in(at)
            if not stand_ins:
                return
            self._draft = draft.with_stand_ins(stand_ins)

    def _is_only_for_ibm(self, card: Card, errors: list[Diagnostic]) -> bool:
        """Return whether we cannot assemble a statement, or it calls IBM's own subroutines."""
        is_ibms_macro = card.operation in MACROS and self._layout is not OURS
        return is_ibms_macro or any(error.code == "unsupported" for error in errors)

    def _stand_in(self, at: int) -> tuple[str, str] | None:
        """Return a DS that gives an entry's label the value that the listing shows, if it does."""
        address, rows = self._draft.address(at), self._entries[at].rows
        if address is None:
            return None
        if not self._layout.prints_lengths and " " not in rows[0].rest:  # Not an instruction.
            name = self._draft.cards[at].operation
            digits = sum(len(row.rest) for row in rows)
            if rows[0].rest[1:-1].isdigit() and rows[0].rest.startswith("("):
                digits = int(rows[0].rest[1:-1][:5])
            last = max(digits - 1, 0)
            is_text = name in ("DAC", "DAS")
            address += 1 if is_text else 0 if name in ("DSC", "DSS", "DDA") else last
        return "DS", f",{self._draft.operand_for(address)}"

    def _follow_addresses(self) -> None:
        """Repair the draft at each wrong address that the rest of the listing bears out."""
        repairs = 0
        for at in list(self._draft.statements):
            if at not in self._draft.statements or not (drift := self._draft.drift(at)):
                continue
            if self._draft.follows_counter(at):
                repairs += self._try_shift(at, drift)
            else:
                repairs += self._try_printed_value(at, drift)
            if repairs == _MOST_REPAIRS:
                line = self._entries[at].line
                self._notes.append(f"whether the slips after line {line} have causes in common")
                return

    def _try_shift(self, at: int, drift: int) -> bool:
        """Move an entry and all that follow, if that is right. Return whether it was tried."""
        draft = self._draft
        later = (n for n in draft.statements if n > at and draft.follows_counter(n))
        drifts = list(islice((d for n in later if (d := draft.drift(n)) is not None), 3))
        is_explained = self._has_doubtful_length(at)
        if drifts[:2] == [0, 0] and abs(drift) > 1 and not is_explained:
            return False
        shifted = draft.shifted(at, drift)
        gain = len(draft.differences) - len(shifted.differences)
        is_borne_out = drifts == [drift] * 3 or gain > 1 or (is_explained and gain >= 0)
        if is_borne_out and shifted.statements.keys() == draft.statements.keys():
            self._draft = shifted
            if not is_explained:
                wrong = next(d for d in draft.differences[at] if d.field == "address")
                message = f"{_describe(wrong)}; the addresses that follow move with it"
                self._report(at, wrong.line, message, f"likely {likely_shift(drift)}")
        return True

    def _has_doubtful_length(self, at: int) -> bool:
        """Return whether this entry or the one before it may take another room than it did."""
        draft = self._draft
        for n in range(at, -1, -1):
            if n in self._errors or n in self._skipped:
                return True
            if any(map(_changes_length, draft.differences.get(n, ()))):
                return True
            if n < at and n in draft.statements and draft.statements[n].moves_counter:
                break
        return False

    def _try_printed_value(self, at: int, drift: int) -> bool:
        """Give a DORG or a label its printed value, if other lines then agree."""
        draft = self._draft
        statement = draft.statements[at]
        if not (statement.label or statement.operation == "DORG") or at not in draft.differences:
            return False
        value = statement.address + (label_offset(statement) or 0) + drift
        operand = str(value) if statement.is_absolute else draft.operand_for(value)
        stand_in = ("DORG", operand) if statement.operation == "DORG" else ("DS", f",{operand}")
        repaired = draft.with_stand_ins({at: stand_in})
        mended = [n for n in draft.differences if n != at and n not in repaired.differences]
        is_better = len(repaired.differences) < len(draft.differences) - 1
        if is_better and repaired.errors.keys() <= draft.errors.keys():
            self._draft = repaired
            wrong = draft.differences[at][0]
            cause = "other lines agree with the listing, so look at the operands"
            self._report(at, wrong.line, _describe(wrong), cause, mended)
        return True

    def _report_errors(self) -> None:
        """Report each error. An undefined symbol is reported once, with its other uses."""
        lines: dict[object, list[tuple[int, Diagnostic]]] = {}
        for at, errors in sorted((self._draft.errors | self._errors).items()):
            for error in errors if at >= 0 else ():
                key = error.message if error.code == "undefined-symbol" else at
                lines.setdefault(key, []).append((at, error))
        for (at, error), *others in lines.values():
            also = sorted({n for n, _ in others} - {at})
            message = f"does not assemble: {_LINE_CITED.sub('', error.message)}"
            self._report(at, 0, message, _LINE_CITED.sub("", error.hint), also)

    def _report_differences(self) -> None:
        """Report each line that still differs, and say if several agree on a symbol's value."""
        cards, wrong = self._draft.cards, self._draft.differences
        offsets = {d: symbol_offset(cards[at], d) for at in wrong for d in wrong[at]}
        votes = Counter(offsets.values())

        def cause(difference: Difference) -> str:
            if (offset := offsets[difference]) and votes[offset] > 1:
                symbol, distance = offset
                return (
                    f"{votes[offset]} operands are printed as if {symbol} were {symbol}{distance:+}"
                )
            return f"likely {likely_slip(difference)}"

        for at in wrong:
            for line, group in groupby(wrong[at], key=lambda difference: difference.line):
                found = list(group)
                causes = "; ".join(dict.fromkeys(map(cause, found)))
                self._report(at, line, "; ".join(map(_describe, found)), causes)

    def _report(
        self, at: int, line: int, message: str, cause: str, also: list[int] | None = None
    ) -> None:
        entry = self._entries[at]
        others = tuple(self._entries[n].line for n in also or ())
        self._slips.append(
            Slip(self._name, line or entry.line, message, cause, entry.source, others)
        )

    def _unchecked(self) -> tuple[str, ...]:
        draft, notes = self._draft, []
        if self._layout.prints_lengths:
            notes.append("the values of constants and text, which this layout does not print")
        if not self._layout.flags_text:
            notes.append("the first flag of each DAC, which this layout does not print")
        if self._skipped:
            lines = _lines(sorted(self._entries[at].line for at in self._skipped))
            notes.append(f"{lines}, which only IBM's assemblers can assemble")
        if not any(card.operation == "DEND" for card in draft.cards.values()):
            notes.append(f"anything after line {self._entries[-1].line}, as there is no DEND")
        return (*notes, *self._notes)


def _changes_length(difference: Difference) -> bool:
    is_resized = len(difference.printed) != len(difference.assembled)
    return difference.field in ("length", "count of lines") or (
        difference.field == "digits" and is_resized
    )


def _describe(difference: Difference) -> str:
    printed = visible(difference.printed) or "nothing"
    return f"{difference.field}: printed {printed}, assembled {difference.assembled}"
