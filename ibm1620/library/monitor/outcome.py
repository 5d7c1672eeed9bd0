"""Reading Monitor's messages, to learn how a job went. Monitor sets no status of its own."""

import re

from assembler.diagnostics import Diagnostic
from ibm1620.library.monitor import compile_errors, messages
from ibm1620.library.monitor.job import Job
from ibm1620.library.monitor.job_cards import CONTROL, JobCard

_REFUSALS = ("PHASE TERMINATED.", "JOB ABANDONED")
_INHIBITED = "EXECUTION IS INHIBITED."
_NAME_NOT_FOUND, _NAME_TAKEN = 20, 51


class Outcome:
    """The problems of a job, and what it has stored, as far as Monitor has told them."""

    def __init__(self, job: Job) -> None:
        self._job = job
        #: The number of the job's cards that have been read.
        self.cards_read = 1
        self.problems: list[Diagnostic | str] = []
        self.stored_names: list[str] = []
        self.has_used_disk_utility = False
        #: The operation of the control card that Monitor is working on, such as "FOR".
        self.operation = ""
        #: The last thing that Monitor typed.
        self.last_typed = ""
        #: Subprograms that the loader has not found on the pack, and is seeking in the reader.
        self.sought_names: list[str] = []
        self._last_printed = ""
        self._control_card = 0  # The index of the card for `operation`.
        self._problems_before = 0  # How many of the problems belong to earlier jobs.
        # A deck often deletes a program before storing it, so it is no fault if none was there.
        self._failed_deletions: dict[str, Diagnostic | str] = {}
        self._has_deletion_failed = False  # In this job, which Monitor then lets run nothing.

    @property
    def has_failed(self) -> bool:
        """Whether any of the problems is worse than a warning."""
        return _has_error(self.problems)

    @property
    def is_preparing(self) -> bool:
        """Whether Monitor is still on our own jobs, which prepare the pack."""
        return self._control_card < self._job.start

    def read_printed(self, line: str) -> None:
        """Take a line that Monitor has printed."""
        if self.operation == "FOR":
            self._add(compile_errors.fortran_error(line, self._last_printed, self._source()))
        if re.fullmatch(r" *PAGE +\d+", line) is None:
            self._last_printed = line

    def read_typed(self, line: str) -> None:
        """Take a line that Monitor has typed."""
        if line.startswith("‡‡"):
            self._begin(line[2:6].strip())
        elif line == _INHIBITED or any(refusal in line for refusal in _REFUSALS):
            self._note_refusal(line)
        elif found := re.match(r"DUP\*ERROR +(\d+) *(\w*)", line):
            self._note_utility_error(int(found[1]), found[2])
        elif found := re.match(r"DK LOADED (\w+)", line):
            self._failed_deletions.pop(found[1], None)
            if not self.is_preparing:
                self.stored_names.append(found[1])
        elif found := re.fullmatch(r"LOAD +(\w+)", line):
            self.sought_names.append(found[1])
        elif found := re.fullmatch(r"(\w+) *(\d+) OVERLAP", line.replace("\u0305", "")):
            what = "the main program" if found[1] == "MAIN" else found[1]
            message = f"{what} takes {int(found[2]):,} digits, and does not fit in core"
            self.fail("too-large", f"{message}: Monitor typed OVERLAP, JOB ABANDONED")
        elif line == "ERROR, INVALID CONTROL RECORD":
            self.fail("bad-card", "the compiler does not know this card", self.cards_read - 1)
        elif line == "TRP ERR":
            self.note_end_of_cards()
        elif self.operation == "SPS":
            self._add(compile_errors.sps_error(line, self._source()))
        self.last_typed = line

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

    def finish(self) -> None:
        """Note that the run is over."""
        self.problems += self._failed_deletions.values()
        self._failed_deletions.clear()

    def fail(self, code: str, message: str, card: int | None = None) -> None:
        """Add a problem, at a card if the user wrote it. By default that is the control card."""
        self._add(self._problem(code, message, self._control_card if card is None else card))

    def _problem(self, code: str, message: str, index: int) -> Diagnostic | str:
        line = self._job.cards[index].line if index < len(self._job.cards) else None
        return line.diagnose(code, message) if line else message

    def _add(self, problem: Diagnostic | str | None) -> None:
        if problem and problem not in self.problems:
            self.problems.append(problem)

    def _source(self) -> list[JobCard]:
        return self._job.cards[self._control_card + 1 : self.cards_read]

    def _begin(self, operation: str) -> None:
        self.operation = operation if operation in ("PAUS", "TYPE") else operation[:3]
        self._control_card = self.cards_read - 1
        if self.operation == "JOB":
            self._problems_before, self._has_deletion_failed = len(self.problems), False
        elif self.operation == "DUP" and not self.is_preparing:
            self.has_used_disk_utility = True

    def _note_refusal(self, line: str) -> None:
        """Make sure that a job which Monitor gives up has a reason."""
        if line.startswith("OBJECT NAME ERROR"):
            name = self._control_text()[6:12].strip() or "of that name"
            self.fail("no-program", f"there is no program {name} on the pack")
        elif _has_error(self.problems[self._problems_before :]):
            return
        elif self._has_deletion_failed:
            if line != _INHIBITED:
                cause = "a *DELET before it found no program to delete; leave that out at first"
                self.fail("inhibited", f"Monitor would not run this, because {cause}")
        else:
            self.fail("abandoned", f"Monitor gave up the job: {self.last_typed} / {line}")

    def _control_text(self) -> str:
        texts = [card.text for card in self._job.cards[self._control_card :][:1]]
        return texts[0] if texts and texts[0].startswith(CONTROL) else ""

    def _note_utility_error(self, number: int, name: str) -> None:
        code = f"dup-{number}"
        if number == _NAME_TAKEN:
            taken = f"the pack already has a program {name}, which keeps the name (DUP*ERROR 51)"
            advice = "choose another name" if self._job.is_wrapped else "*DELET the old one first"
            self.fail(code, f"{taken}: {advice}")
            return
        cause = messages.DISK_UTILITY_ERRORS.get(number, "the Disk Utility Program refused this")
        problem = self._problem(code, f"{cause} (DUP*ERROR {number})", self.cards_read - 1)
        if number == _NAME_NOT_FOUND and self.last_typed.startswith("*DELET"):
            self._failed_deletions[self.last_typed[6:12].strip()] = problem
            self._has_deletion_failed = True
        else:
            self._add(problem)

    def _report_sought_names(self) -> None:
        cards = self._job.cards[self._job.start : self.cards_read]
        for name in self.sought_names:
            self._add(compile_errors.missing_subprogram_error(name, cards))
        self.sought_names.clear()


def _has_error(problems: list[Diagnostic | str]) -> bool:
    return any(isinstance(one, str) or one.severity == "error" for one in problems)
