"""The workshop's requests: sources come as text, and go onto the bench as programs."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path, PurePath
from typing import Literal

from assembler import assemble
from assembler.diagnostics import AssemblyError, Diagnostic
from assembler.disasm.decoding import spelled
from assembler.parse.source import read
from assembler.program import Program
from cards import formats
from cards.errors import UserError
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.protocol import Handler, Message, Replies, download, message, source_in, uploaded
from programs.game import GAMES, SOURCES
from simulator.isa import INSTRUCTION_LENGTH

_DIAGNOSTICS_SHOWN = 200
_FIRST_PROGRAM = Path(__file__).with_name("first.sps")


def shipped_sources() -> dict[str, str]:
    paths = [_FIRST_PROGRAM, *(SOURCES / f"{game}.sps" for game in GAMES)]
    return {path.name: path.read_text(encoding="ascii") for path in paths}


class WorkshopRoom:
    def __init__(self, bench: ConsoleRoom) -> None:
        self._bench = bench

    def handlers(self) -> dict[str, Handler]:
        return {
            "open": self.open,
            "check": self.check,
            "assemble": self.assemble,
            "breakpoint": self.breakpoint,
            "inspect": self.inspect,
            "download-object": self.download,
        }

    def open(self, name: str, data: str) -> Replies:
        return [
            message("source", name=name, text=source_in(uploaded(name, data), name), loaded=False)
        ]

    def check(self, name: str, text: str, edition: int = 0) -> Replies:
        return [_assembled(name, text, edition)[1]]

    def assemble(
        self, name: str, text: str, run: bool, breakpoints: list[int], edition: int = 0
    ) -> Replies:
        program, report = _assembled(name, text, edition)
        yield report
        if not program:
            raise UserError(f"{name} has errors, so the machine is left as it was")
        old = self._bench.debugger
        watches = old.watches if old.program and old.program.name == name else []
        self._bench.start(program)
        debugger = self._bench.debugger
        debugger.profiling = True
        if len(program.segments) > 1:
            debugger.run_loader()
        for statement in program.statements:
            if statement.is_instruction and statement.line in breakpoints:
                debugger.add_breakpoint(statement.address)
        for place in watches:
            with suppress(UserError):  # The field is no longer in the source.
                debugger.add_watch(place)
        if run:
            debugger.running = True  # Unlike START, this heeds a breakpoint at the entry.

    def breakpoint(self, line: int, on: bool) -> None:
        debugger = self._bench.debugger
        (debugger.add_breakpoint if on else debugger.remove_breakpoint)(f"line {line}")

    def inspect(self, address: int) -> Replies:
        debugger = self._bench.debugger
        address = debugger.names.address(address)
        statement, name = debugger.statement_at(address), debugger.names.name(address)
        text = f"{address:05d}{'' if name.isdigit() else ' ' + name}: "
        text += spelled(debugger.machine.core.read(address, INSTRUCTION_LENGTH))
        return [message("place", text=text + (f"  (line {statement.line})" if statement else ""))]

    def download(self, name: str, text: str, what: Literal["deck", "tape", "listing"]) -> Replies:
        program, stem = assemble(text, name=name), PurePath(name).stem
        if what == "listing":
            return [download(f"{stem}.lst", program.listing().encode(errors="replace"))]
        if what == "tape":
            return [download(f"{stem}.pt", program.tape())]
        return [download(f"{stem}.txt", formats.encode(program.deck(), name, "cards"))]


def _assembled(name: str, text: str, edition: int) -> tuple[Program | None, Message]:
    """`edition` comes back with the diagnostics, so that the page can drop those of an old text."""
    program, in_columns = None, False
    try:
        in_columns = read(text, name).lines[0].is_fixed
        program = assemble(text, name=name)
        diagnostics = program.warnings
    except AssemblyError as error:
        diagnostics = error.diagnostics
    return program, message(
        "checked",
        edition=edition,
        in_columns=in_columns,
        diagnostics=list(map(_diagnostic_view, diagnostics[:_DIAGNOSTICS_SHOWN])),
        errors=sum(diagnostic.severity == "error" for diagnostic in diagnostics),
    )


def _diagnostic_view(diagnostic: Diagnostic) -> Message:
    return {
        key: value for key, value in asdict(diagnostic).items() if key not in ("file", "source")
    }
