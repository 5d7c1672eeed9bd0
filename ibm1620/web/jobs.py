"""FORTRAN, and other work for Monitor I, on the console's machine.

Monitor's modules are imported only when they are needed, so that the page starts quickly.
"""

from typing import TYPE_CHECKING

from assembler.diagnostics import Diagnostic
from cards.deck_files import as_deck
from cards.errors import UserError
from cards.media import Deck, DiskPack
from ibm1620.console import startup
from ibm1620.identification import Kind
from ibm1620.storage import job_files, reading
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.disks import DiskUnit
from ibm1620.web.protocol import Handler, Message, Replies, checked, message, source_in
from simulator.machine import Machine

if TYPE_CHECKING:
    from ibm1620.library.monitor.job import Job
    from ibm1620.library.monitor.runner import JobRunner

_NOTICES_SHOWN = 20


class Jobs:
    """Starts jobs, and tells the page how each is going and what errors the compiler found."""

    def __init__(self, console: ConsoleRoom, disks: DiskUnit) -> None:
        self._console, self._disks = console, disks
        self._data = ""
        self._runner: JobRunner | None = None
        self._name = self._text = ""  # Of the latest job's file.
        self._notices: list[str] = []
        self._problems: list[Diagnostic | str] | None = None  # These are known when it is over.
        self._in_editor, self._edition = "", 0  # The FORTRAN that was last checked.
        self._sent = self._view()
        console.more_views.append(self._changes)
        console.takers.append(self._take_job)

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {"data-cards": self.set_data}

    def set_data(self, text: str) -> None:
        """Take the text whose lines are the data cards of later FORTRAN programs."""
        self._data = text

    def check_fortran(self, name: str, text: str, edition: int) -> Message:
        """The diagnostics of a source: the compiler's too, if it has been given this very text."""
        from ibm1620.library.monitor.fortran_source import read_units
        from ibm1620.library.monitor.job_cards import JobError, SourceFile

        self._in_editor, self._edition = text, edition
        try:
            diagnostics = list(read_units([SourceFile(name, text)])[1])
        except JobError as error:
            diagnostics = list(error.diagnostics)
        if text == self._text:
            diagnostics += [one for one in self._problems or () if isinstance(one, Diagnostic)]
        return checked(sorted(diagnostics, key=lambda one: one.line), edition, in_columns=False)

    def run_fortran(self, name: str, text: str, edition: int) -> Replies:
        """Compile and run a source, unless it has errors that show without the compiler."""
        self._text = ""  # The compiler's last verdict no longer counts.
        yield (report := self.check_fortran(name, text, edition))
        if report["errors"]:
            raise UserError(f"{name} has errors, so the machine is left as it was")
        self.run(name, text, self._data)

    def run(self, name: str, text: str, data: str = "") -> None:
        """Run a source, a job deck or an object deck under Monitor, on a new machine."""
        from ibm1620.library.monitor import packs
        from ibm1620.library.monitor.files import job_for
        from ibm1620.library.monitor.job import MONITOR_BUILD, JobOptions
        from ibm1620.library.monitor.job_cards import SourceFile

        notices: list[str] = []
        options = JobOptions(own_pack=self._own_monitor_pack(), notify=notices.append)
        files = [SourceFile(name, text), *([SourceFile("data cards", data)] if data else [])]
        job, machine = job_for(files, options), Machine(*MONITOR_BUILD)
        if options.own_pack:
            self._disks.move_packs_to(machine)
        else:
            machine.disk.mount(reading.read_pack(packs.library_pack_path(True, notices.append)))
        self._start(job, machine, name)
        self._name, self._text, self._notices, self._problems = name, text, notices, None

    def _start(self, job: "Job", machine: Machine, name: str) -> None:
        from ibm1620.library.monitor.runner import JobRunner

        startup.start(machine, Deck(as_deck(card.text for card in job.cards)))
        if job.uses_plotter:
            machine.plotter.connect()
        runner = JobRunner(
            machine, job=job, verbose=False, echo=True, interval=1_000_000, files=False
        )
        runner.program_switches = [self._console.machine.indicators[n] for n in range(1, 5)]
        runner.debugger.set_run_target()
        self._console.install_runner(
            runner, is_another_try=self._is_on_console and name == self._name
        )
        self._runner = runner

    def _own_monitor_pack(self) -> DiskPack | None:
        """The visitor's pack on drive 0, if Monitor is on it."""
        if not self._disks.own_packs:
            return None
        from ibm1620.library.monitor.packs import holds_monitor

        pack = self._disks.own_packs[0]
        return pack if holds_monitor(pack) else None

    def _take_job(self, name: str, content: bytes) -> Replies | None:
        """Run an uploaded file if it needs Monitor. FORTRAN is also sent to the editor."""
        has_other_pack = bool(self._disks.own_packs) and not self._own_monitor_pack()
        if not job_files.is_work_for_monitor(content, name, has_pack=has_other_pack):
            return None
        from ibm1620.library.monitor.files import source_or_medium
        from ibm1620.library.monitor.job_cards import SourceFile

        file = source_or_medium(content, name)
        if not isinstance(file, SourceFile):
            return None
        if job_files.starts_job(file.text) or (
            job_files.language_of(file.text, name) is not Kind.FORTRAN
        ):
            self.run(name, file.text)
            return [message("notice", text=f"Started {name} under Monitor I.")]
        name = name if job_files.is_fortran_name(name) else f"{name}.f"
        return self._take_fortran(name, source_in(file.text.encode(), name))

    def _take_fortran(self, name: str, text: str) -> Replies:
        text = text.replace("\r\n", "\n")  # As the editor will have it.
        # The editor gets it first, so that it is kept even if it cannot be run.
        yield message("source", name=name, text=text, loaded=False)
        yield from self.run_fortran(name, text, self._edition)

    def _changes(self) -> Replies:
        runner, news = self._runner, []
        if runner and runner.is_finished and self._problems is None:
            runner.conclude()
            self._problems = list(runner.outcome.problems)
            if self._text and self._text == self._in_editor:
                news.append(self.check_fortran(self._name, self._text, self._edition))
        if runner:
            self._notices += [piece.text for piece in runner.new_output() if piece.is_notice]
            del self._notices[:-_NOTICES_SHOWN]
        old, self._sent = self._sent, self._view()
        return news if old == self._sent else [*news, self._sent]

    @property
    def _is_on_console(self) -> bool:
        """Whether the console still has the latest job's machine."""
        return self._runner is not None and self._runner.machine is self._console.machine

    def _view(self) -> Message:
        runner, name = self._runner, self._name
        if not (runner and self._is_on_console):
            return message("job", state="none", text="")
        if not runner.is_finished and runner.listener.is_program_running:
            state, words = "running", ""
        elif not runner.is_finished:
            state, words = "monitor", f"Monitor I is at work on {name}."
        elif runner.outcome.has_failed:
            state, words = "failed", f"Monitor I could not finish {name}."
        else:
            state, words = "ended", f"{name} has ended."
        problems = [_in_one_line(one) for one in (self._problems or [])[:_NOTICES_SHOWN]]
        text = "\n".join(filter(None, [words, *problems, *self._notices]))
        return message("job", state=state, text=text)


def _in_one_line(problem: Diagnostic | str) -> str:
    return problem if isinstance(problem, str) else f"Line {problem.line}: {problem.message}"
