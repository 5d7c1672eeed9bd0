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
    with running.open_entry(prepared, notices.append) as runner:
        runner.set_script(script)
        stop = runner.run_to_end()
    machine = runner.machine
    return LibraryRun(
        stop,
        runner.new_paper(),
        list(machine.punch.stacker),
        "".join(machine.printer.log.since()),
        runner.failure,
        notices + runner.explanations(),
        machine,
    )
