"""Running an entry of the library from Python, with no one at the console."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from ibm1620.console.settings import RunSettings
from ibm1620.library import running
from ibm1620.library.catalogue import find_entry
from ibm1620.storage.reading import FileName
from simulator.arguments import step_limit
from simulator.machine import Machine
from simulator.stops import Stop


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
    entry = find_entry(name)
    notices: list[str] = []
    chosen = RunSettings(
        files=[os.fspath(file) for file in files],
        build=running.build_for(entry),
        limit=step_limit(limit),
    )
    prepared = running.prepare(entry, chosen, notices.append)
    if entry.is_for_monitor:
        return _run_job(prepared.settings, script, notices)
    with running.open_entry(prepared, notices.append) as runner:
        runner.set_script(script)
        runner.run_to_end()
    notices += runner.explanations()
    return _result(runner.machine, runner.new_paper(), runner.failure, notices)


def _run_job(settings: RunSettings, script: Iterable[str], notices: list[str]) -> LibraryRun:
    """Run under Monitor I. The paper is what the job's programs type and print."""
    from ibm1620.library.monitor.files import prepare_job
    from ibm1620.library.monitor.job import JobOptions
    from ibm1620.library.monitor.runner import open_job

    options = JobOptions(settings.build, notify=notices.append)
    # The drawing stays in the machine, and is not written to a file.
    job, settings = prepare_job(settings._replace(device_files={}), options)
    with open_job(job, settings, notices.append) as runner:
        runner.machine.punch.connect()
        runner.set_script(script)
        runner.run_to_end()
        runner.conclude()
    runner.raise_if_failed()
    output = runner.new_output()
    notices += [piece.text for piece in output if piece.is_notice]
    paper = "".join(piece.text for piece in output if not piece.is_notice)
    return _result(runner.machine, paper, "", notices)


def _result(machine: Machine, paper: str, failure: str, notices: list[str]) -> LibraryRun:
    punched, printed = list(machine.punch.stacker), "".join(machine.printer.log.since())
    return LibraryRun(machine.stop, paper, punched, printed, failure, notices, machine)
