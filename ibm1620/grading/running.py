"""Running every case on every program, each time on a new machine."""

import os
from collections.abc import Iterable

from cards.errors import MediaError, UserError
from ibm1620.console import startup
from ibm1620.console.runner import Runner
from ibm1620.debug.reports import instruction_lines
from ibm1620.grading.cases import Case, read_cases
from ibm1620.grading.checks import differences
from ibm1620.grading.report import Report, Result
from ibm1620.storage.reading import FileName
from ibm1620.storage.saved_machine import SavedMachine
from ibm1620.storage.startable import Startable, program_of, read_startable
from simulator.isa import TABLES_END


def grade(cases: FileName, programs: FileName | Iterable[FileName]) -> Report:
    """Run each case in a TOML file on each program. Only a mistake in that file raises an error."""
    paths = [programs] if isinstance(programs, str | os.PathLike) else programs
    return run_cases(read_cases(cases), paths)


def run_cases(cases: list[Case], paths: Iterable[FileName]) -> Report:
    """Run each case on each program. A path that is given twice is run once."""
    if not (names := list(dict.fromkeys(os.fspath(path) for path in paths))):
        raise UserError("there are no programs to test")
    return Report([result for name in names for result in _run_program(name, cases)])


def _run_program(name: str, cases: list[Case]) -> list[Result]:
    try:
        item = read_startable(name)
        if isinstance(item, SavedMachine):
            raise MediaError(name, "a saved machine cannot be tested; give its source or its deck")
        return [_run_case(name, item, case) for case in cases]
    except UserError as error:
        return [Result(name, case.name, "error", [str(error)]) for case in cases]


def _run_case(name: str, item: Startable, case: Case) -> Result:
    runner = _ready_runner(item, case)
    machine = runner.machine
    problems = []
    try:
        limit = _follow_script(runner, case)
    except UserError as error:
        limit = ""
        problems.append(str(error))
    reason = "limit" if limit else machine.stop.reason
    if limit and case.ends != "limit":
        problems.append(f"it was still running at the limit of {limit}")
    elif case.ends not in (None, reason):
        problems.append(f'it ends with "{reason}"; expected "{case.ends}"')
    elif reason == "check" and not case.ends:
        problems.append("it ends in a check stop")
    problems += differences(case, runner.debugger)
    address = runner.stop_address
    statement = runner.debugger.statement_at(address)
    place = instruction_lines(runner.debugger, address)[-1]
    return Result(
        name,
        case.name,
        "pass" if not problems else reason if reason in ("limit", "check") else "fail",
        problems,
        stop=f"{machine.stop.message}, at {place}",
        line=statement.line if statement else None,
        instructions=machine.instructions,
        microseconds=machine.microseconds,
    )


def _ready_runner(item: Startable, case: Case) -> Runner:
    """Return a runner that cannot name a file, with the program started and the case's data."""
    machine = startup.machine_for(item, startup.Build(case.model, case.memory, tuple(case.without)))
    startup.start(machine, item)
    machine.add_cards(case.cards)
    for _, medium in case.files:
        if reader := machine.devices.reader_of(medium):
            reader.supply_behind(medium, machine.indicators)
    for number, digit in enumerate(case.switches, 1):
        machine.indicators[number] = digit == "1"
    runner = Runner(machine, program_of(item), interval=1_000_000, files=False)
    runner.last_step = machine.steps + case.limit
    runner.debugger.set_run_target()
    return runner


def _follow_script(runner: Runner, case: Case) -> str:
    """Do each action when the machine stops. Return the limit that was reached, or nothing."""
    machine, script = runner.machine, runner.set_script(case.script)
    has_loader = machine.ic == 0
    while True:
        while runner.busy:
            runner.tick()
            if runner.limit_reached:
                return f"{case.limit:,} instructions"
            if machine.microseconds > case.minutes * 60_000_000:
                return f"{case.minutes} minutes of 1620 time"
        if has_loader and machine.stop.reason == "halt" and machine.stop.address < TABLES_END:
            has_loader = False
            runner.operator.start()
        elif script.is_used_up:
            return ""
        else:
            script.do_next()
