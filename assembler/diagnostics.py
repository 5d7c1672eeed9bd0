"""Errors and warnings, as values. Whoever calls the assembler decides where to print them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, Literal

from cards.errors import Remedy, UserError
from cards.text import count

Severity = Literal["error", "warning", "note"]

MOST_SHOWN: Final = 20


@dataclass(frozen=True)
class Diagnostic:
    """One error, warning or note, and where it is. Lines and card columns count from 1."""

    file: str
    line: int
    column: int
    width: int
    severity: Severity
    code: str
    message: str
    hint: str  # The likely fix, or nothing.
    source: str  # The line, with its tabs expanded.

    @property
    def advice(self) -> str:
        """The message and any hint, in one line."""
        return f"{self.message}; {self.hint}" if self.hint else self.message

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        number = f"{self.line:4}"
        carets = " " * (self.column - 1) + "^" * self.width
        rows = (
            f"{place}: {self.severity}[{self.code}]: {self.message}",
            f"{number} | {visible(self.source)}",
            f"{' ' * len(number)} | {carets} {self.hint}",
        )
        return "\n".join(row.rstrip() for row in rows)


def visible(text: str) -> str:
    """Return text with a ? for each character that a terminal would not show."""
    return "".join(c if c.isprintable() else "?" for c in text)


def report(diagnostics: Sequence[Diagnostic]) -> str:
    """Return the first diagnostics as text, and a count of the rest. Errors have priority."""
    by_severity = sorted(range(len(diagnostics)), key=lambda n: diagnostics[n].severity != "error")
    rows = [str(diagnostics[n]) for n in sorted(by_severity[:MOST_SHOWN])]
    rest = Counter(diagnostics[n].severity for n in by_severity[MOST_SHOWN:])
    if rest:
        counts = (count(number, f"more {severity}") for severity, number in rest.items())
        rows.append(f"... and {' and '.join(counts)}")
    return "\n".join(rows)


class AssemblyError(UserError):
    """The source has errors. `diagnostics` holds them all, with any warnings, in source order."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)
        if any(diagnostic.code == "unsupported" for diagnostic in self.diagnostics):
            self.remedy = Remedy("use-monitor")

    def __str__(self) -> str:
        return report(self.diagnostics)
