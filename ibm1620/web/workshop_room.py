"""The workshop's requests: sources come as text, and are loaded on the console's machine."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Literal

from assembler import analyze, assemble
from assembler.diagnostics import Diagnostic
from assembler.disasm.decoding import spelled
from assembler.program import Program
from cards import formats
from cards.errors import UserError
from cards.media import Deck
from ibm1620.console.runner import Runner
from ibm1620.debug import reports
from ibm1620.debug.debugger import Debugger
from ibm1620.files.input_file import InputFile
from ibm1620.files.recognition import Kind
from ibm1620.files.source_lines import JobError
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.panel import Panel
from ibm1620.web.protocol import (
    Handler,
    Message,
    Replies,
    checked,
    download,
    message,
)
from programs.game import GAMES, SOURCES
from simulator.isa import INSTRUCTION_LENGTH

_VALUE_SHOWN = 120  # Characters.
_TTT_LABELS = {"NEW", "WASH"}  # Where the operator starts a new game, and a brainwash.
_FIRST_PROGRAM = Path(__file__).with_name("first.sps")
_FORTRAN_EXAMPLE = Path(__file__).with_name("flower.f")


def shipped_sources() -> dict[str, str]:
    """The text of each source that the workshop starts with, by its name."""
    paths = [_FIRST_PROGRAM, *(SOURCES / f"{game}.sps" for game in GAMES), _FORTRAN_EXAMPLE]
    return {path.name: path.read_text(encoding="ascii") for path in paths}


class WorkshopRoom(Panel):
    """The requests that check, assemble and debug a source."""

    def __init__(self, console: ConsoleRoom) -> None:
        self._console = console
        self._data_cards = ""
        self._in_editor, self._edition = InputFile.of_text("", ""), 0  # The FORTRAN last checked.
        self._job: Runner | None = None  # That of the latest FORTRAN.
        self._errors_sent: list[Diagnostic] = []

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {
            "check": self.check,
            "data-cards": self.set_data_cards,
            "assemble": self.assemble,
            "breakpoint": self.breakpoint,
            "hover": self.hover,
            "inspect": self.inspect,
            "download-object": self.download,
        }

    def set_data_cards(self, text: str) -> None:
        """Take the text whose lines are the data cards of later FORTRAN programs."""
        self._data_cards = text

    def check(self, name: str, text: str, edition: int = 0) -> Replies:
        """Send a source's diagnostics."""
        if (file := InputFile.of_text(name, text, Kind.SPS)).kind is Kind.FORTRAN:
            self._in_editor, self._edition = file, edition
            return [self._checked_fortran()]
        return [_assembled(name, text, edition)[1]]

    def _checked_fortran(self) -> Message:
        from ibm1620.fortran.source import Source

        try:
            source = Source([self._in_editor])
            diagnostics, in_columns = source.for_editor(), source.in_columns
        except JobError as error:
            diagnostics, in_columns = list(error.diagnostics), True
        self._errors_sent = self._compilers_errors()
        known = {(one.line, one.code) for one in diagnostics}
        diagnostics += (one for one in self._errors_sent if (one.line, one.code) not in known)
        diagnostics.sort(key=lambda one: one.line)
        return checked(diagnostics, self._edition, "FORTRAN", in_columns)

    def _compilers_errors(self) -> list[Diagnostic]:
        """What the compiler found, if it has been given the very text that is in the editor."""
        job = self._job
        if not (job and job.supervisor.is_over and job.plan.source_text == self._in_editor.text):
            return []
        return [one for one in job.supervisor.problems if isinstance(one, Diagnostic)]

    def news(self) -> Replies:
        """The diagnostics again, once the compiler has added to them."""
        return [] if self._compilers_errors() == self._errors_sent else [self._checked_fortran()]

    def run_fortran(
        self,
        file: InputFile,
        run: bool = True,
        lines: Sequence[int] = (),
        cards: str = "",
        switches: str = "",
    ) -> Replies:
        """Compile a source, with breakpoints at these lines, and run it or stop at its start."""
        self._in_editor, self._job = file, None
        yield self._checked_fortran()
        file.kind, data = Kind.FORTRAN, InputFile.of_cards(cards or self._data_cards)
        try:
            self._job = self._console.run([file, *data], switches=switches)
        except JobError as error:
            if not error.diagnostics:
                raise
            raise UserError(f"{file.name} has errors, so the machine is left as it was") from None
        self._job.at_entry(lambda debugger: _begin(debugger, run, set(lines)))

    def assemble(
        self,
        name: str,
        text: str,
        run: bool,
        breakpoints: list[int],
        edition: int = 0,
        memory: int = 0,
        cards: str = "",
        switches: str = "",
    ) -> Replies:
        """Load a source on a new machine, with breakpoints at these lines, and perhaps run it.

        With `memory`, this machine and later ones have that many digits of core.
        Each line of `cards` is a card of data. `switches` are such as "1000".
        """
        if not re.fullmatch("([01]{4})?", switches):
            raise UserError("the switches must be four digits, each 0 or 1")
        if (file := InputFile.of_text(name, text, Kind.SPS)).kind is Kind.FORTRAN:
            self._edition = edition
            yield from self.run_fortran(file, run, breakpoints, cards, switches)
            return
        program, report = _assembled(name, text, edition)
        yield report
        if not program:
            raise UserError(f"{name} has errors, so the machine is left as it was")
        old, file.program = self._console.debugger, program
        if not program.needs_monitor:
            file.kind = Kind.SPS
        if memory:
            self._console.build(old.machine.model, memory, now=False)
        runner = self._console.run([file, *InputFile.of_cards(cards)], switches=switches)
        if runner.plan.route == "monitor":
            return
        runner.pause()
        debugger = runner.debugger
        debugger.profiling = True
        debugger.run_to_entry()
        if old.program and old.program.name == name:
            yield from (message("notice", text=note) for note in debugger.keep_from(old))
        yield from _set_breakpoints(debugger, program, set(breakpoints))
        if run:
            debugger.running = True  # Unlike START, this heeds a breakpoint at the entry.

    def breakpoint(self, line: int, on: bool) -> None:
        """Set or remove the breakpoint at a line."""
        debugger = self._console.debugger
        (debugger.add_breakpoint if on else debugger.remove_breakpoint)(f"line {line}")

    def hover(self, text: str, line: int, column: int, name: str = "") -> Replies:
        """Describe the operation or symbol at a place in a source, with any value in core."""
        from ibm1620.editing.languages import document_of

        document, row, lines = document_of(text, name), line - 1, []
        problems = [one for one in document.diagnostics if one.line == line]
        problems = [one for one in problems if 0 <= column - one.column <= one.width] or problems
        if row in range(len(document.rows)):
            characters = range(len(document.rows[row]) + 1)
            at = bisect_left(characters, column, key=lambda n: document.column_at(row, n)) - 1
            if at >= 0 and (hover := document.hover(row, at)):
                lines = [
                    hover.text,
                    self._value_now(text, document.name_at(row, hover.place.start)),
                ]
        words = [*(f"{one.severity.capitalize()}: {one.advice}" for one in problems[:1]), *lines]
        manual = document.manual_page(row, has_problem=bool(problems))
        text = "\n".join(filter(None, words))
        return [message("hover", line=line, column=column, text=text, manual=manual)]

    def _value_now(self, text: str, symbol: str) -> str:
        """A line with a field's value, if the machine holds this source; or else nothing."""
        debugger = self._console.debugger
        names, program = debugger.names, debugger.program
        if program and program.recipe["text"] == text and names.size_of(symbol):
            statement = program.definition(symbol)
            if statement.is_instruction or names.is_covered(statement):
                return ""
        elif names.is_sps or self._console.runner.plan.source_text != text:
            return ""
        try:
            field = names.field(symbol)
        except UserError:  # It is no variable, or is not in core.
            return ""
        if field.form == "instruction":
            return ""
        value = reports.field_line(debugger, field._replace(name=symbol.removeprefix("MAIN.")))
        return f"Now {value}" if len(value) <= _VALUE_SHOWN else f"Now {value[:_VALUE_SHOWN]}…"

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


def _set_breakpoints(debugger: Debugger, program: Program, lines: set[int]) -> Replies:
    """Leave breakpoints at just these lines, or at the first instruction after each.

    One that is there already keeps its condition.
    """
    old = {s.line for s in debugger.breakpoint_statements if s.file == program.name}
    for line in old - lines:
        with suppress(UserError):  # Another line's was at the same address.
            debugger.remove_breakpoint(f"line {line}")
    for line in sorted(lines - old):
        try:
            debugger.add_breakpoint(f"line {line}")
        except UserError as error:
            yield message("notice", text=f"The breakpoint at line {line} is removed: {error}.")


def _begin(debugger: Debugger, run: bool, lines: set[int]) -> None:
    """Set the breakpoints of a FORTRAN program that has come to its first statement."""
    debugger.profiling = True
    for line in lines:
        with suppress(UserError):  # It is after the last statement.
            debugger.add_breakpoint(f"line {line}")
    if run:
        debugger.running = True


def _is_changed_ttt(program: Program | None, text: str) -> bool:
    """Whether a source has the labels of tic-tac-toe, and is not the shipped one."""
    return (
        bool(program and program.symbols.keys() >= _TTT_LABELS)
        and text != shipped_sources()["ttt.sps"]
    )


def _assembled(name: str, text: str, edition: int) -> tuple[Program | None, Message]:
    """The program, if there are no errors, and the message that gives its diagnostics."""
    analysis = analyze(text, name=name)
    report = checked(analysis.diagnostics, edition, "SPS", in_columns=analysis.in_columns)
    return analysis.program, report | {"playable": _is_changed_ttt(analysis.program, text)}
