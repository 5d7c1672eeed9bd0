"""Running every case on every program, each time on a new machine."""

import os
from collections.abc import Iterable, Iterator
from functools import cache

from cards.errors import UserError
from ibm1620.console.plan import Setup, switches_from
from ibm1620.console.runner import Runner, after_passes
from ibm1620.console.script import Script
from ibm1620.debug import reports
from ibm1620.debug.startup import is_at_loaders_halt
from ibm1620.files.input_file import InputFile
from ibm1620.files.reading import FileName
from ibm1620.grading.cases import Case, read_cases
from ibm1620.grading.checks import Findings
from ibm1620.grading.report import Report
from ibm1620.grading.results import Remark, Result
from ibm1620.grading.submissions import Submissions, read_submissions
from ibm1620.launch import Choices, plan
from ibm1620.library.fetching import Library

_LONGEST_COMPILATION = 100_000_000  # Instructions.
_Run = tuple[Result, list[str]]  # A result, and remarks that do not change it.


def grade(cases: FileName, programs: FileName | Iterable[FileName]) -> Report:
    """Run each case in a TOML file on each program. Only a mistake in that file raises an error."""
    paths = [programs] if isinstance(programs, str | os.PathLike) else programs
    library = Library(lambda _: None, cache(InputFile.read))
    return run_cases(read_cases(cases), read_submissions(paths), library)


def run_cases(cases: list[Case], programs: Submissions, library: Library) -> Report:
    """Run each case on each program."""
    runs = [run for one in programs.items() for run in _run_program(*one, cases, library)]
    return Report(
        [result for result, _ in runs],
        {case.name: case.points for case in cases},
        [Remark(result.program, result.case, text) for result, texts in runs for text in texts],
    )


def _run_program(
    name: str, file: InputFile | UserError, cases: list[Case], library: Library
) -> list[_Run]:
    try:
        if isinstance(file, UserError):
            raise file
        return [_run_case(name, _ready_runner(file, case, library), case) for case in cases]
    except UserError as error:
        return [(Result(name, case.name, "error", [str(error)]), []) for case in cases]


def _ready_runner(file: InputFile, case: Case, library: Library) -> Runner:
    """Return a runner whose program is about to start. A case's limits leave out any compiling."""
    cards = InputFile.of_cards("".join(f"{card}\n" for card in case.cards))
    choices = Choices(
        case.model, case.memory, tuple(case.without), Setup(switches_from(case.switches))
    )
    run = plan([file, *cards, *case.files], choices, library)
    runner = Runner(after_passes(run), limit=_LONGEST_COMPILATION)
    while runner.busy and not runner.supervisor.is_program_running:
        runner.tick()
    if runner.supervisor.has_failed:
        runner.finish().raise_if_failed()
    runner.set_limit(case.limit, float(case.minutes * 60_000_000))
    return runner


def _run_case(name: str, runner: Runner, case: Case) -> _Run:
    machine, first_step, findings = runner.machine, runner.machine.steps, Findings(case)
    problems = findings.problems
    script = runner.script = Script(case.script, "script", runner.commands)
    has_loader = machine.ic == 0

    def actions() -> Iterator[str]:
        if has_loader and is_at_loaders_halt(machine):
            yield "start"
        yield from script

    try:
        with script.placing_errors():
            result = runner.run_to_end(actions())
    except UserError as error:
        problems.append(str(error))
        result = runner.finish()
    is_over = runner.supervisor.is_over  # Whatever Monitor does after that, the program halted.
    reason = "limit" if runner.limit_reached else "halt" if is_over else result.stop.reason
    if result.ending == "failed":
        problems += map(str, runner.supervisor.problems)
    elif reason == "limit" and case.ends != "limit":
        by_steps = machine.steps - first_step >= case.limit
        limit = (
            f"{case.limit:,} instructions" if by_steps else f"{case.minutes} minutes of 1620 time"
        )
        problems.append(f"it was still running at the limit of {limit}")
    elif case.ends not in (None, reason):
        problems.append(f'it ends with "{reason}"; expected "{case.ends}"')
    elif reason == "check" and not case.ends:
        problems.append("it ends in a check stop")
    places = reports.instruction_lines(runner.debugger, result.address)
    place = places[-1].removeprefix("called from ")
    stop = "the program has ended" if is_over else f"{result.stop.message}, at {place}"
    findings.check_output(result, runner.own_text())
    costs = machine.instructions, machine.microseconds
    if case.fields and is_over and (address := runner.supervisor.exit_address):
        runner.debugger.add_breakpoint(address)  # Its fields are read as it left them.
        runner.debugger.run_back()
    findings.check_fields(runner.debugger)
    outcome = "pass" if not problems else reason if reason in ("limit", "check") else "fail"
    remarks = [one.text for one in result.notices if problems or one.kind != "remark"]
    remarks += findings.ignored_signs
    return Result(name, case.name, outcome, problems, stop, result.line, *costs), remarks
