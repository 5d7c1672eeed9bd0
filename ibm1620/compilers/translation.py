"""What the card compilers share: reading a source, supervising its passes, and placing errors."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Final, NamedTuple

from assembler.diagnostics import Diagnostic, Severity
from cards.deck_files import read_text_deck
from cards.errors import MediaError
from cards.media import Deck
from cards.text import split_lines
from ibm1620.console.plan import PassSupervisor, Plan, Setup, switches_from
from ibm1620.console.routine import Routine
from ibm1620.console.supervisor import Notice
from ibm1620.files.input_file import InputFile
from ibm1620.files.source_lines import SourceLine
from simulator.devices.device import Device
from simulator.isa import MEMORY_SIZES
from simulator.machine import Machine

_LONGEST_PASS: Final = 20_000_000  # Instructions. The largest program that fits takes far fewer.


class SourceCard(NamedTuple):
    """A card of the user's program, and the line of its file that it came from."""

    text: str
    line: SourceLine

    def diagnose(
        self, code: str, message: str, hint: str = "", severity: Severity = "error"
    ) -> Diagnostic:
        """An error or a warning that points at the whole of it."""
        return self.line.diagnose(code, message, hint, severity=severity)


def read_source(file: InputFile) -> list[SourceCard]:
    """A source in upper case, without its blank lines."""
    text = "".join(line.expandtabs() + "\n" for line in split_lines(file.text))
    cards = enumerate(read_text_deck(text, file.name, file.spelling), 1)
    source = [SourceCard(c, SourceLine(file.name, n, c.rstrip())) for n, c in cards if c.strip()]
    if not source:
        raise MediaError(file.name, "the file is empty")
    return source


@dataclass(kw_only=True)
class Translator(PassSupervisor):
    """Feeds a source to a compiler, and notes which card each message is about.

    A subclass describes one system. Its `last_pass` says how to run what has been translated.
    """

    #: The keys of the entry's files: the compiler, and any decks that go behind the source.
    parts: ClassVar[tuple[str, ...]]
    switches: ClassVar[str]
    #: The pattern of an error message. Its group is a key of `causes`.
    error_pattern: ClassVar[str]
    causes: ClassVar[Mapping[str, str]]
    #: The halt at which it has finished, and any at which it wants the source again.
    finished_at: ClassVar[int]
    second_pass_at: ClassVar[int | None] = None
    #: The number of cards that it reads past the one that it works on.
    reads_ahead: ClassVar[int] = 0
    #: The code of the error for a full symbol table, after which other errors mean nothing.
    full_table_code: ClassVar[str] = ""
    #: The codes of the errors that a larger core may cure.
    full_core_codes: ClassVar[tuple[str, ...]] = ()
    #: What an operator did to run it, in words.
    procedure: ClassVar[str]

    source: Sequence[SourceCard]
    compiler: Sequence[str]
    behind: Sequence[str]
    #: The plan of these passes on a larger machine, if the user has left its size open.
    larger: Plan | None = None
    passes_begun: int = 0
    cards_fed: int = 0  # Of the source, in a pass.
    card: int = 0  # The last card of the source that has been read, from 0.
    typed: tuple[tuple[int, str], ...] = ()  # Each piece, with the card that it came after.
    errors: tuple[Diagnostic, ...] = ()

    @classmethod
    def cards_of(cls, file: InputFile) -> tuple[list[SourceCard], list[Diagnostic]]:
        """The cards to give the compiler, and any warnings about them."""
        return read_source(file), []

    @classmethod
    def mend_card(cls, card: str) -> str:
        """A card of the decks that go behind the source, without any known slip."""
        return card

    @classmethod
    def plan(
        cls, file: InputFile, parts: Sequence[Deck], program_run: Plan, warns: bool, may_grow: bool
    ) -> Plan:
        """The plan of the passes that come before a program's run."""
        larger, build = None, program_run.build
        if may_grow and cls.full_core_codes and build.memory < MEMORY_SIZES[-1]:
            grown = program_run._replace(build=build._replace(memory=MEMORY_SIZES[-1]))
            larger = cls.plan(file, parts, grown, warns, may_grow=False)
        source, warnings = cls.cards_of(file)
        notices = [*program_run.notices]
        notices += (Notice(str(warning), kind="warnings") for warning in warnings if warns)
        supervisor = cls(
            source=source,
            compiler=parts[0].cards,
            larger=larger,
            behind=[cls.mend_card(card) for part in parts[1:] for card in part.cards],
            program_run=program_run._replace(notices=notices),
        )
        return Plan(
            parts[0],
            file.name,
            program_run.route,
            program_run.build,
            setup=Setup(switches_from(cls.switches), typewriter_width=999),  # No line is broken.
            supervisor=supervisor,
            pass_limit=_LONGEST_PASS,
        )

    @property
    def problems(self) -> tuple[Diagnostic, ...]:
        """The errors in the source. They are known when the passes are over."""
        return self.errors

    @property
    def source_cards(self) -> list[str]:
        """The text of the source's cards."""
        return [card.text for card in self.source]

    @property
    def data_cards(self) -> list[str]:
        """The text of any cards that follow the end of the source."""
        return [card.text for card in self.source[len(self.source_cards) :]]

    def after_transfer(self, machine: Machine, device: Device, address: int) -> bool:
        """Note the card that the compiler has come to, or what it has typed about it."""
        if device is machine.typewriter:
            self.typed += tuple(
                (self.card, p) for p in machine.typewriter.log.since(len(self.typed))
            )
        elif device is machine.reader and self.passes_begun:
            cards_read = self.cards_fed + len(self.behind) - machine.reader.waiting
            self.card = min(max(cards_read - self.reads_ahead, 1), self.cards_fed) - 1
        return False

    def at_stop(self, machine: Machine) -> str:
        """Put the source in the hopper for a pass; or, after the last, find how it went."""
        if not machine.stop.needs_operator:
            return ""
        if self.passes_begun > (1 if _has_halted_at(machine, self.second_pass_at) else 0):
            self.conclude(machine)
            return ""
        machine.add_cards([*self.source_cards, *self.behind])
        self.passes_begun, self.cards_fed = self.passes_begun + 1, len(self.source_cards)
        return "continue"

    def conclude(self, machine: Machine) -> None:
        """Collect the errors; or, if there are none, complete the plan of the program's run."""
        if self.is_over:
            return
        self.is_over, self.errors = True, self._errors_typed()
        if not self.errors and not _has_halted_at(machine, self.finished_at):
            self.errors = (self.error_at_stop(machine),)
        if full := [error for error in self.errors if error.code == self.full_table_code]:
            self.errors = (full[0],)
        if self.larger and any(error.code in self.full_core_codes for error in self.errors):
            self.errors, self.program_run = (), self.larger
        elif not self.errors:
            (cards, steps), run = self.last_pass(machine), self.program_run
            routine = Routine(entry_name=run.entry_name, steps=steps, compilers_paper=machine.paper)
            warnings = (Notice(str(one), kind="warnings") for one in self.warnings_after(machine))
            notices = [*run.notices, *warnings, Notice(machine.paper.strip("\n"), kind="detail")]
            self.program_run = run._replace(start=Deck(cards), supervisor=routine, notices=notices)

    def _errors_typed(self) -> tuple[Diagnostic, ...]:
        typed = dict.fromkeys(range(len(self.source)), "")
        for card, piece in self.typed:
            typed[card] += piece
        errors = []
        for source, text in zip(self.source, typed.values(), strict=True):
            messages = text.replace(source.text.strip(), "")  # The card itself may be typed too.
            for code in sorted(set(re.findall(self.error_pattern, messages, re.MULTILINE))):
                cause = self.causes.get(code, "the statement was refused")
                errors.append(source.diagnose(code.lower().replace(" ", "-"), cause))
        return tuple(errors)

    def error_at_stop(self, machine: Machine, hint: str = "") -> Diagnostic:
        """The error for a compiler that has stopped short, without giving a message."""
        message = "this statement could not be translated"
        return self.source[self.card].diagnose("stopped", message, hint or str(machine.stop))

    def warnings_after(self, machine: Machine) -> Iterable[Diagnostic]:
        """The warnings that can be given only once the passes have succeeded."""
        return ()

    def last_pass(self, machine: Machine) -> tuple[list[str], tuple[str, ...]]:
        """The deck that runs the program, and the operator's opening steps."""
        raise NotImplementedError

    def saved_name(self) -> str:
        """Refuse, since the passes take only moments, and the program's run can be saved."""
        raise MediaError(self.program_run.name, "it can be saved once it has been translated")


def _has_halted_at(machine: Machine, address: int | None) -> bool:
    return (machine.stop.reason, machine.stop.address) == ("halt", address)
