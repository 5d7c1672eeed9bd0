"""Reading Monitor's messages, to learn how a job went. Monitor sets no status of its own."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from assembler.diagnostics import Diagnostic
from ibm1620.console.supervisor import Notes, has_error
from ibm1620.files.source_lines import CONTROL, JobCard
from ibm1620.fortran import compile_errors
from ibm1620.monitor import release
from ibm1620.monitor.job import Job, fortran_units
from ibm1620.monitor.sps_source import sps_error

_NAME_NOT_FOUND, _NAME_TAKEN = 20, 51
_RUNS_A_PROGRAM = ("FORX", "SPSX", "XEQ", "XEQS")


class FailedDeletion(NamedTuple):
    """A *DELET that found nothing. That is no fault if the deck goes on to store the program."""

    name: str
    problem: Diagnostic | str


@dataclass
class Outcome(Notes):
    """The problems of a job, and what it has stored, as far as Monitor has told them.

    A control card has done its work only when there is evidence that it has.
    """

    job: Job
    #: The number of the job's cards that have been read.
    cards_read: int = 1
    problems: tuple[Diagnostic | str, ...] = ()
    stored_names: tuple[str, ...] = ()
    #: The operation of the control card that Monitor is working on, such as "FOR", and its index.
    operation: str = ""
    control_card: int = 0
    #: What that card is still to bring about: a translator's last line, and a running program.
    awaited_line: str = ""
    awaits_program: bool = False
    last_typed: str = ""
    last_printed: str = ""
    #: The last few lines that Monitor has typed since the control card.
    last_words: tuple[str, ...] = ()
    #: Subprograms that the loader has not found on the pack, and is seeking in the reader.
    sought_names: tuple[str, ...] = ()
    problems_before: int = 0  # How many of the problems belong to earlier jobs.
    failed_deletions: tuple[FailedDeletion, ...] = ()
    has_deletion_failed: bool = False  # In this job, which Monitor then lets run nothing.

    @property
    def is_preparing(self) -> bool:
        """Whether Monitor is still on our own jobs, which prepare the pack."""
        return self.control_card < self.job.start

    def read_printed(self, line: str) -> None:
        """Take a line that Monitor has printed."""
        if self.operation == "FOR":
            error = compile_errors.fortran_error(line, self.last_printed, self._source())
            self._add(error and self._as_foreseen(error))
        if re.fullmatch(r" *PAGE +\d+", line) is None:
            self.last_printed = line
        self._read_either(line)

    def _as_foreseen(self, error: Diagnostic) -> Diagnostic:
        """Our own error for the same statement, which points at the fault; or else this one."""
        place, refusals = (error.file, error.line), self.job.refusals
        return next((ours for line, ours in refusals if line[:2] == place), error)

    def _read_either(self, line: str) -> None:
        """Take a line that Monitor may have typed or printed."""
        if self.awaited_line and line.startswith(self.awaited_line):
            self.awaited_line = ""
        if found := re.fullmatch(r"(\w+?) *(\d{5}) OVERLAP", line.replace("\u0305", "")):
            what = "the main program" if found[1] == "MAIN" else found[1]
            message = f"{what} takes {int(found[2]):,} digits, and does not fit in core"
            units = fortran_units(self.job.cards).items()
            card = max((index for index, unit in units if unit.name == found[1]), default=None)
            self.fail("too-large", f"{message}: Monitor reported OVERLAP", card)

    def read_typed(self, line: str) -> None:
        """Take a line that Monitor has typed."""
        if line.startswith("‡‡"):
            self._begin(line[2:6].strip())
        elif line == release.INHIBITED or any(refusal in line for refusal in release.REFUSALS):
            self._note_refusal(line)
        elif found := re.match(r"DUP\*ERROR +(\d+) *(\w*)", line):
            self._note_utility_error(int(found[1]), found[2])
        elif found := re.match(r"DK LOADED (\w+)", line):
            self.failed_deletions = tuple(f for f in self.failed_deletions if f.name != found[1])
            if not self.is_preparing:
                self.stored_names += (found[1],)
        elif found := re.fullmatch(r"LOAD +(\w+)", line):
            self.sought_names += (found[1],)
        elif line == "ERROR, INVALID CONTROL RECORD":
            self.fail("bad-card", "the compiler does not know this card", self.cards_read - 1)
        elif line == "TRP ERR":
            self.note_end_of_cards()
        elif self.operation == "SPS":
            self._add(sps_error(line, self._source()))
        self._read_either(line)
        self.last_typed = line
        if not line.startswith(("‡‡", "END OF JOB")):
            self.last_words = (*self.last_words[-2:], " ".join(line.split()))

    def note_supervisor(self) -> None:
        """Note that the supervisor has come back, so that a compiler or a program has finished."""
        self._report_sought_names()
        if self.operation in ("FOR", "SPS"):
            self.operation = ""

    def note_end_of_cards(self) -> None:
        """Note that Monitor has wanted a card, and met a control card or an empty hopper."""
        if self.sought_names:
            self._report_sought_names()
        elif self.operation in ("FOR", "SPS"):
            last = "END" if self.operation == "FOR" else "DEND"
            self.fail("no-end", f"the source that begins here has no {last}")

    def finish(self, *, is_at_end: bool) -> None:
        """Note that the run goes no further. At the job's end, all its work must have been done."""
        self.problems += tuple(deletion.problem for deletion in self.failed_deletions)
        self.failed_deletions = ()
        if is_at_end:
            self._demand_evidence()
        if is_at_end and not has_error(self.problems):
            for name in set(self.job.kept_names) - set(self.stored_names):
                self._fail_without_cause(f"did not store {name}")

    def _demand_evidence(self) -> None:
        if has_error(self.problems[self.problems_before :]):
            pass
        elif self.awaited_line:
            self._fail_without_cause("did not translate the source")
        elif self.awaits_program:
            self._fail_without_cause("did not run the program")
        self.awaited_line, self.awaits_program = "", False

    def _fail_without_cause(self, what: str) -> None:
        words = " / ".join(self.last_words) or "nothing"
        self.fail("unfinished", f"Monitor {what}. The last that it typed was: {words}")

    def fail(self, code: str, message: str, card: int | None = None) -> None:
        """Add a problem, at a card if the user wrote it. By default that is the control card."""
        self._add(self._problem(code, message, self.control_card if card is None else card))

    def _problem(self, code: str, message: str, index: int) -> Diagnostic | str:
        line = self.job.cards[index].line if index < len(self.job.cards) else None
        return line.diagnose(code, message) if line else message

    def _add(self, problem: Diagnostic | str | None) -> None:
        if problem and problem not in self.problems:
            self.problems += (problem,)

    def _source(self) -> tuple[JobCard, ...]:
        return self.job.cards[self.control_card + 1 : self.cards_read]

    def _begin(self, operation: str) -> None:
        if operation in ("PAUS", "TYPE"):
            self.operation, self.control_card = operation, self.cards_read - 1
        elif operation[:1].isalpha():
            self._demand_evidence()
            self.operation, self.control_card = operation[:3], self.cards_read - 1
            self.awaited_line, self.last_words = release.TRANSLATED.get(self.operation, ""), ()
            self.awaits_program = operation in _RUNS_A_PROGRAM
        if operation.startswith("JOB"):
            self.problems_before, self.has_deletion_failed = len(self.problems), False

    def _note_refusal(self, line: str) -> None:
        """Make sure that a job which Monitor gives up has a reason."""
        if line.startswith("OBJECT NAME ERROR"):
            name = self._control_text()[6:12].strip() or "of that name"
            self.fail("no-program", f"there is no program {name} on the pack")
        elif has_error(self.problems[self.problems_before :]):
            return
        elif self.has_deletion_failed:
            if line != release.INHIBITED:
                cause = "a *DELET before it found no program to delete; leave that out at first"
                self.fail("inhibited", f"Monitor would not run this, because {cause}")
        else:
            self.fail("abandoned", f"Monitor gave up the job: {self.last_typed} / {line}")

    def _control_text(self) -> str:
        cards, index = self.job.cards, self.control_card
        text = cards[index].text if index < len(cards) else ""
        return text if text.startswith(CONTROL) else ""

    def _note_utility_error(self, number: int, name: str) -> None:
        code = f"dup-{number}"
        if number == _NAME_TAKEN:
            taken = f"the pack already has a program {name}, which keeps the name (DUP*ERROR 51)"
            advice = "choose another name" if self.job.is_wrapped else "*DELET the old one first"
            self.fail(code, f"{taken}: {advice}")
            return
        cause = release.DISK_UTILITY_ERRORS.get(number, "the Disk Utility Program refused this")
        problem = self._problem(code, f"{cause} (DUP*ERROR {number})", self.cards_read - 1)
        if number == _NAME_NOT_FOUND and self.last_typed.startswith("*DELET"):
            self.failed_deletions += (FailedDeletion(self.last_typed[6:12].strip(), problem),)
            self.has_deletion_failed = True
        else:
            self._add(problem)

    def _report_sought_names(self) -> None:
        for name in self.sought_names:
            units = fortran_units(self.job.cards[self.job.start : self.cards_read]).values()
            statements = (statement for unit in units for statement in unit.statements)
            self._add(compile_errors.missing_subprogram_error(name, statements))
        self.sought_names = ()
