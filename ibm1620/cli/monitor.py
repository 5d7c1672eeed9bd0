"""Running a FORTRAN source, an SPS source or a job deck under Monitor I, at the terminal."""

import sys
from typing import NamedTuple

from cards.media import Paper
from ibm1620.cli import FAILED
from ibm1620.cli.session import Session
from ibm1620.cli.terminal import Terminal, notice
from ibm1620.console.settings import RunSettings
from ibm1620.library.monitor.files import prepare_job
from ibm1620.library.monitor.job import JobOptions, program_name
from ibm1620.library.monitor.job_cards import JobError
from ibm1620.library.monitor.runner import open_job
from ibm1620.storage import writing


class JobFlags(NamedTuple):
    """The options of the command line that only a job has, and whether to report --stats."""

    verbose: bool = False
    listing: str | None = None
    store: str | None = None
    call: str | None = None
    entry: int | None = None
    stats: bool = False


def run_job_at_terminal(settings: RunSettings, flags: JobFlags) -> int:
    """Run the job that the settings' files make, and return the exit status."""
    try:
        return _run_job(settings, flags)
    except JobError as error:
        notice(str(error))
        return FAILED


def _run_job(settings: RunSettings, flags: JobFlags) -> int:
    store, call = ("" if name is None else program_name(name) for name in (flags.store, flags.call))
    options = JobOptions(
        settings.build,
        with_listing=bool(flags.listing),
        store_as=store,
        entry=flags.entry,
        notify=notice,
    )
    job, settings = prepare_job(settings, options, call)
    if flags.listing:
        settings = settings._replace(other_outputs=[flags.listing])
        writing.check_writable(flags.listing)
    terminal = Terminal()
    # As at any prompt, a person sees their own typing, but a file or a pipe does not get it.
    with open_job(job, settings, notice, verbose=flags.verbose, echo=sys.stdout.isatty()) as runner:
        session = Session(runner, terminal, debugging=settings.debugging)
        try:
            status = session.run_until_done()
            runner.conclude()
            session.display.show_output()
        finally:
            terminal.leave_line()
    if flags.listing:
        paper = Paper(runner.listener.listing())
        writing.write_bytes(flags.listing, writing.encode_for(paper, flags.listing))
    for remark in runner.closing_remarks():
        notice(remark)
    if flags.stats:
        notice(session.statistics())
    runner.raise_if_failed()
    return status
