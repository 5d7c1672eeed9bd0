"""The workshop's requests: sources come as text, and are loaded on the console's machine."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path, PurePath
from typing import Literal

from assembler import analyze, assemble
from assembler.diagnostics import Diagnostic
from assembler.disasm.decoding import spelled
from assembler.program import Program
from cards import formats
from cards.errors import UserError
from cards.media import Deck
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.protocol import Handler, Message, Replies, download, message, source_in, uploaded
from programs.game import GAMES, SOURCES
from simulator.isa import INSTRUCTION_LENGTH

_DIAGNOSTICS_SHOWN = 200
_FIRST_PROGRAM = Path(__file__).with_name("first.sps")


def shipped_sources() -> dict[str, str]:
    """The text of each source that the workshop starts with, by its name."""
    paths = [_FIRST_PROGRAM, *(SOURCES / f"{game}.sps" for game in GAMES)]
    return {path.name: path.read_text(encoding="ascii") for path in paths}


class WorkshopRoom:
    """The requests that check, assemble and debug a source."""

    def __init__(self, console: ConsoleRoom) -> None:
        self._console = console

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {
            "open": self.open,
            "check": self.check,
            "assemble": self.assemble,
            "breakpoint": self.breakpoint,
            "inspect": self.inspect,
            "download-object": self.download,
        }

    def open(self, name: str, data: str) -> Replies:
        """Send back an uploaded file as text, for the editor."""
        return [
            message("source", name=name, text=source_in(uploaded(name, data), name), loaded=False)
        ]

    def check(self, name: str, text: str, edition: int = 0) -> Replies:
        """Send a source's diagnostics."""
        return [_assembled(name, text, edition)[1]]

    def assemble(
        self, name: str, text: str, run: bool, breakpoints: list[int], edition: int = 0
    ) -> Replies:
        """Load a source on a new machine, with breakpoints at these lines, and perhaps run it."""
        program, report = _assembled(name, text, edition)
        yield report
        if not program:
            raise UserError(f"{name} has errors, so the machine is left as it was")
        old = self._console.debugger
        watches = old.watches if old.program and old.program.name == name else []
        self._console.start(program)
        debugger = self._console.debugger
        debugger.profiling = True
        if len(program.segments) > 1:
            debugger.run_loader()
        for statement in program.statements:
            is_own = statement.is_instruction and not statement.is_subroutine
            if is_own and statement.line in breakpoints:
                debugger.add_breakpoint(statement.address)
        for place in watches:
            with suppress(UserError):  # The field is no longer in the source.
                debugger.add_watch(place)
        if run:
            debugger.running = True  # Unlike START, this heeds a breakpoint at the entry.

    def breakpoint(self, line: int, on: bool) -> None:
        """Set or remove the breakpoint at a line."""
        debugger = self._console.debugger
        (debugger.add_breakpoint if on else debugger.remove_breakpoint)(f"line {line}")

    def inspect(self, address: int) -> Replies:
        """Describe what is at an address of core."""
        debugger = self._console.debugger
        address = debugger.names.address(address)
        statement, name = debugger.statement_at(address), debugger.names.name(address)
        text = f"{address:05d}{'' if name.isdigit() else ' ' + name}: "
        text += spelled(debugger.machine.core.read(address, INSTRUCTION_LENGTH))
        if statement:
            file = f" of {statement.file}" if statement.is_subroutine else ""
            text += f"  (line {statement.line}{file})"
        return [message("place", text=text)]

    def download(self, name: str, text: str, what: Literal["deck", "tape", "listing"]) -> Replies:
        """Send a source's deck, tape or listing as a file."""
        program, stem = assemble(text, name=name), PurePath(name).stem
        if PurePath(name).suffix.lower() in (".lst", ".pt", ".txt"):
            stem += f"-{what}"  # So that the file cannot take the place of its source.
        if what == "listing":
            return [download(f"{stem}.lst", program.listing().encode(errors="replace"))]
        if what == "tape":
            return [download(f"{stem}.pt", program.tape())]
        return [download(f"{stem}.txt", formats.encode(Deck(program.deck()), name, "cards"))]


def _assembled(name: str, text: str, edition: int) -> tuple[Program | None, Message]:
    """The program, if there are no errors, and the message that gives its diagnostics.

    The message repeats `edition`, so that the page can ignore the diagnostics of an older text.
    """
    analysis = analyze(text, name=name)
    diagnostics = analysis.diagnostics
    return analysis.program, message(
        "checked",
        edition=edition,
        in_columns=analysis.in_columns,
        diagnostics=list(map(_diagnostic_view, diagnostics[:_DIAGNOSTICS_SHOWN])),
        errors=sum(diagnostic.severity == "error" for diagnostic in diagnostics),
    )


def _diagnostic_view(diagnostic: Diagnostic) -> Message:
    return {
        key: value for key, value in asdict(diagnostic).items() if key not in ("file", "source")
    }
