"""Running a FORTRAN program from Python."""

from collections.abc import Iterable
from typing import NamedTuple

from cards.deck_files import read_text_deck
from cards.media import DiskPack
from ibm1620.console.settings import RunSettings
from ibm1620.library.monitor import packs
from ibm1620.library.monitor.job import MONITOR_BUILD, JobOptions, fortran_job
from ibm1620.library.monitor.job_cards import SourceFile
from ibm1620.library.monitor.runner import open_job
from ibm1620.storage.reading import read_pack
from simulator.machine import Machine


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
    options = JobOptions(own_pack=pack, notify=notices.append)
    job = fortran_job([SourceFile(name, source)], read_text_deck(data, "data"), options)
    pack = pack or read_pack(packs.library_pack_path(True, notices.append))
    settings = RunSettings(files=[pack], build=MONITOR_BUILD, limit=limit)
    answers = iter(typed.splitlines() if isinstance(typed, str) else typed)
    with open_job(job, settings, notices.append) as runner:
        while (stop := runner.run_to_end()) and not (runner.is_finished or runner.limit_reached):
            if stop.reason == "halt":
                runner.operator.start()
            elif stop.reason == "typewriter" and (answer := next(answers, None)) is not None:
                runner.operator.type(answer)
            else:
                break
        runner.conclude()
    runner.raise_if_failed()
    output = runner.new_output()
    notices += [piece.text for piece in output if piece.is_notice]
    notices += map(str, runner.outcome.problems)
    text = "".join(piece.text for piece in output if not piece.is_notice)
    return FortranRun(text, notices, runner.is_finished, runner.machine)
