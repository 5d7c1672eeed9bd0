"""Errors and warnings, as values. Whoever calls the assembler decides where to print them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from cards.errors import UserError

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Diagnostic:
    """One error or warning, and where it is. Lines and card columns count from 1."""

    file: str
    line: int
    column: int
    width: int
    severity: Severity
    code: str
    message: str
    hint: str  # The likely fix, or nothing.
    source: str  # The line, with its tabs expanded.

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        number = f"{self.line:4}"
        source = "".join(c if c.isprintable() else "?" for c in self.source)
        carets = " " * (self.column - 1) + "^" * self.width
        rows = (
            f"{place}: {self.severity}[{self.code}]: {self.message}",
            f"{number} | {source}",
            f"{' ' * len(number)} | {carets} {self.hint}",
        )
        return "\n".join(row.rstrip() for row in rows)


class AssemblyError(UserError):
    """The source has errors. `diagnostics` holds them all, with any warnings, in source order."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
