"""Running FORTRAN, or an entry of the library, from Python, with no one at the console."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cards.media import DiskPack
from ibm1620.console.run_files import RunFiles
from ibm1620.console.runner import Runner, after_passes
from ibm1620.console.script import Script
from ibm1620.debug import reports
from ibm1620.files.input_file import InputFile
from ibm1620.files.reading import FileName
from ibm1620.files.recognition import Kind
from ibm1620.files.user_files import UserFiles
from ibm1620.launch import Choices, plan
from ibm1620.library.catalogue import find_entry
from ibm1620.library.fetching import Library
from simulator.arguments import step_limit
from simulator.machine import Machine
from simulator.stops import Stop


class FortranRun(NamedTuple):
    """The result of `run_fortran`."""

    #: What the program typed and printed.
    output: str
    #: Warnings, and the explanations of run-time errors.
    notices: list[str]
    #: Whether the program came to its end, and not to the limit, a wait or a check stop.
    finished: bool
    #: The machine as the run left it, with its punched cards, its plot and its pack.
    machine: Machine


def run_fortran(
    source: str,
    data: str = "",
    *,
    typed: Iterable[str] = (),
    pack: DiskPack | None = None,
    limit: int | None = None,
    name: str = "source",
) -> FortranRun:
    """Compile and run FORTRAN II-D under Monitor I. It raises JobError if that fails.

    Each line of `data` is a card, and each of `typed` answers an ACCEPT. A PAUSE does not wait.
    """
    notices: list[str] = []
    files = [InputFile.of_text(name, source, Kind.FORTRAN), InputFile.of_text("data", data)]
    files[0].kind, files[1].kind = Kind.FORTRAN, Kind.DATA
    runner = Runner(plan(files, Choices(monitor_pack=pack), Library(notices.append)), limit=limit)
    answers = iter(typed.splitlines() if isinstance(typed, str) else typed)

    def actions() -> Iterator[str]:
        while (reason := runner.machine.stop.reason) in ("halt", "typewriter"):
            if reason == "halt":
                yield "start"
            elif (answer := next(answers, None)) is None:
                return
            else:
                yield f'type "{answer}"'

    (result := runner.run_to_end(actions())).raise_if_failed()
    notices += [*(notice.text for notice in result.notices), *map(str, runner.supervisor.problems)]
    if result.ending == "check":
        notices.append(reports.stop_report(runner.debugger))
    return FortranRun(result.output, notices, result.ending == "finished", result.machine)


class LibraryRun(NamedTuple):
    """What came of running an entry of the library."""

    stop: Stop
    paper: str
    punched: list[str]
    printed: str
    #: Why the program failed; or nothing.
    failure: str
    #: What the command would have said on standard error: downloads, warnings and explanations.
    notices: list[str]
    machine: Machine


def run_library(
    name: str,
    files: Iterable[FileName] = (),
    *,
    script: Iterable[str] = (),
    limit: int | None = None,
) -> LibraryRun:
    """Run a surviving program until it is over, or needs more than the actions in `script`."""
    if isinstance(files, str) or isinstance(script, str):
        raise TypeError("files and script are each a list, not one string")
    entry, notices = find_entry(name), list[str]()
    user_files = UserFiles(notices.append)
    library = Library(notices.append, user_files.read)
    run = plan([user_files.read_data(file) for file in files], Choices(), library, entry)
    runner = Runner(after_passes(run), limit=step_limit(limit))
    outputs = RunFiles(runner, user_files).outputs
    runner.script = Script(script, "script", runner.commands)
    with runner.script.placing_errors():
        result = runner.run_to_end(runner.script)
    outputs.flush_at_end()
    if entry.is_for_monitor:
        result.raise_if_failed()
    failure = str(result.problems[0]) if result.ending == "failed" else ""
    notices += (notice.text for notice in result.notices)
    printed = result.machine.printer.paper
    return LibraryRun(
        result.stop, result.output, result.punched, printed, failure, notices, result.machine
    )
