"""How a job of Monitor I is going, and what Monitor has typed and listed."""

from assembler.diagnostics import Diagnostic
from cards.errors import Remedy
from ibm1620.console.runner import Runner
from ibm1620.console.supervisor import Notice
from ibm1620.web.advice import words_for
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.panel import Panel
from ibm1620.web.protocol import Replies, message

_NOTICES_SHOWN = 20
_LISTING_SHOWN = 200_000  # Characters.


class Jobs(Panel):
    """The views of the job on the console."""

    def __init__(self, console: ConsoleRoom) -> None:
        self._console = console

    def views(self) -> Replies:
        """The job's state; and, while the machine is stopped, Monitor's lines and its listing."""
        runner = self._console.runner
        if runner.plan.route != "monitor":
            return [message("job", state="none", text=""), message("monitor", lines="", listing="")]
        supervisor, name = runner.supervisor, runner.plan.name
        if not supervisor.is_over:
            is_running = supervisor.is_program_running
            state, words = (
                ("running", "") if is_running else ("monitor", f"Monitor I is at work on {name}.")
            )
        elif supervisor.has_failed:
            state, words = "failed", f"Monitor I could not finish {name}."
        else:
            state, words = "ended", f"{name} has ended."
        if state == "ended" and (stored := ", ".join(supervisor.stored_names())):
            words += f" It stored {stored} on the pack."
            if 0 in self._console.drives.on_loan:
                words += " That pack is only on loan: download it to keep it."
        problems = supervisor.problems[:_NOTICES_SHOWN] if supervisor.is_over else ()
        # An entry's guide has the notes on its run.
        notes = (
            [] if runner.plan.entry_name else [*map(_in_one_line, problems), *notices_of(runner)]
        )
        job = message("job", state=state, text="\n".join(filter(None, [words, *notes])))
        if runner.busy:
            return [job]
        lines = "\n".join(notice.text for notice in supervisor.notices if notice.kind == "detail")
        listing = supervisor.listing().strip("\n")
        return [
            job,
            message("monitor", lines=_start_of(lines), listing=_start_of(listing)),
        ]


def notices_of(runner: Runner) -> list[str]:
    """A run's first notices and its latest, with any advice. The editor has a source's warnings."""
    is_in_editor = runner.plan.source_text and not runner.plan.entry_name
    notices = [one for one in runner.notices if not (is_in_editor and one.kind == "warnings")]
    if runner.busy or runner.supervisor.is_over or runner.machine.stop.reason != "halt":
        notices = [one for one in notices if one.remedy != Remedy("press-start")]
    if (left_out := len(notices) - _NOTICES_SHOWN) > 0:
        notices[_NOTICES_SHOWN // 2 : -_NOTICES_SHOWN // 2] = [Notice(f"({left_out:,} more)")]
    texts = (f"{one.text} {words_for(one.remedy)}".rstrip() for one in notices)
    return list(dict.fromkeys(texts))


def _start_of(text: str) -> str:
    cut = "\n… The rest is too long to show. Download the paper or the printout to see it."
    return text if len(text) <= _LISTING_SHOWN else text[:_LISTING_SHOWN] + cut


def _in_one_line(problem: Diagnostic | str) -> str:
    return problem if isinstance(problem, str) else f"Line {problem.line}: {problem.message}"
