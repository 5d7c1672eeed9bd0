"""A run at the terminal: read its files, follow its plan, write its outputs, and report."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from assembler.diagnostics import AssemblyError
from cards.errors import MediaError, UserError
from cards.media import Deck, DiskPack, Tape
from cards.text import split_lines
from ibm1620.cli import CHECK_STOP, FAILED, LIMIT_REACHED
from ibm1620.cli.run_options import choices_from, files_for
from ibm1620.cli.session import Session
from ibm1620.cli.terminal import Terminal, notice
from ibm1620.console.output_files import OutputFiles, Unsaved
from ibm1620.console.pacing import parse_speed
from ibm1620.console.plan import Plan
from ibm1620.console.run_files import RunFiles, core_image_file
from ibm1620.console.runner import Runner, RunResult, after_passes
from ibm1620.console.script import Script
from ibm1620.debug.reports import source_mismatch
from ibm1620.files.recognition import decks
from ibm1620.files.saved_machine import SavedMachine
from ibm1620.files.source_lines import JobError
from ibm1620.files.user_files import UserFiles
from ibm1620.launch import plan
from ibm1620.library.fetching import Library
from simulator.isa import TABLES_END

if TYPE_CHECKING:
    from ibm1620.library.catalogue import Entry

Options = dict[str, Any]

_STATUSES = {
    "finished": 0,
    "waiting": 0,
    "failed": FAILED,
    "check": CHECK_STOP,
    "limit": LIMIT_REACHED,
}
_WRITTEN_WHOLE = ("dump", "trace", "json", "listing")


def run_at_terminal(
    options: Options, *, debugging: bool = False, entry: "Entry | None" = None
) -> int:
    """Do what the options of `run` ask, and return the exit status."""
    files, speed = UserFiles(notice, spelling=options["spelling"]), parse_speed(options["speed"])
    script = files.read(options["script"]) if options["script"] else None
    try:
        run = after_passes(_plan(options, files, entry))
    except (AssemblyError, JobError) as error:
        files.claim(options["json"])
        _write_json(
            options["json"], files, error.diagnostics[0].line if error.diagnostics else None
        )
        raise
    runner = Runner(
        run,
        debugging=debugging,
        interval=10_000 if debugging else 1_000_000,
        speed=speed,
        limit=options["limit"],
        echo=sys.stdout.isatty(),  # A person sees their own typing; a file or a pipe does not.
    )
    run_files, terminal = RunFiles(runner, files), Terminal()
    session = Session(runner, run_files.outputs, terminal, debugging, options["verbose"])
    if script:
        run_files.script_folder = Path(script.name).parent
        runner.script = Script(split_lines(script.text), script.name, runner.commands)
    if options["symbols"] and debugging and (warning := source_mismatch(runner.debugger)):
        notice(warning)
    with _writing_outputs(options, runner, run_files, files):
        try:
            session.run_until_done()
        finally:
            result = session.finish()
    for remark in _closing_remarks(runner, run_files.outputs, options["save_disk"]):
        notice(remark)
    if options["stats"]:
        notice(session.statistics())
    result.raise_if_failed()
    return _STATUSES[result.ending]


def _plan(options: Options, files: UserFiles, entry: "Entry | None") -> Plan:
    names, inputs = list(options["names"]), []
    if names and not entry:
        inputs.append(files.read(names.pop(0)))
    is_on_tape = bool(inputs and names) and inputs[0].medium_type is Tape
    data = [files.read_data(name, Tape if is_on_tape else Deck) for name in names]
    run = plan([*inputs, *data], choices_from(options, files), Library(notice, files.read), entry)
    if not entry and run.route == "machine" and (options["verbose"] or options["listing"]):
        raise UserError("--verbose and --listing are for FORTRAN, job decks and --monitor")
    if isinstance(run.start, SavedMachine):
        files.allow_reuse(run.name, SavedMachine)
    for file in data if run.route != "monitor" and files.spelling == "standard" else ():
        if file.name != run.name and file.medium_type is not DiskPack:
            files.allow_reuse(file.name, file.medium_type)  # A program may add to its own data.
    return run


@contextmanager
def _writing_outputs(
    options: Options, runner: Runner, run_files: RunFiles, files: UserFiles
) -> Iterator[None]:
    """Attach the output files, and complete them when the block ends.

    The trace, dump, JSON and plot are kept however it ends; packs, only if there is no error.
    """
    machine, outputs = runner.machine, run_files.outputs
    attached = [
        (one, name) for one in machine.devices.outputs for name in files_for(one.option, options)
    ]
    saved = {one: dict(enumerate(files_for(one.save_option, options))) for one in machine.devices}
    read_later = run_files.read_by(runner.script) if runner.script else []
    for writer, name in attached:
        files.claim(name, kind=writer.medium)
    for name in filter(None, map(options.get, _WRITTEN_WHOLE)):
        files.claim(name)
        UserFiles(inputs=read_later).refuse_unsafe(name)
    for device, names in saved.items():
        files.claim(*names.values(), kind=DiskPack)
        if (unit := len(device.held_media())) in names and not read_later:
            raise MediaError(names[unit], f"{device.name} unit {unit} holds nothing to save")
    for writer, name in attached:
        outputs.attach(writer, name)

    last_writes = ExitStack()
    last_writes.callback(lambda: _write_json(options["json"], files, runner.finish()))
    if options["trace"]:
        write = last_writes.enter_context(files.replacing(options["trace"]))
        runner.trace = lambda line: write(line.encode())
        runner.trace_values = options["trace_values"]
    if dump := options["dump"]:
        last_writes.callback(lambda: files.write(dump, core_image_file(machine, dump)))
    last_writes.callback(outputs.flush_at_end)
    try:
        yield
        outputs.flush_at_end()
        if not runner.supervisor.may_have_damaged_pack(machine):
            for device, names in saved.items():
                outputs.save_media(device, names)
        if options["listing"]:
            files.write(options["listing"], runner.supervisor.listing().encode())
    finally:
        last_writes.close()  # Unlike `with`, this does not tell the trace of an error.


def _write_json(name: str | None, files: UserFiles, result: RunResult | int | None) -> None:
    """Write how the run ended, as one line. For a refused source, give its error's line."""
    if not name:
        return
    import json

    run = result if isinstance(result, RunResult) else None
    members = {
        "reason": run.stop.reason if run else None,
        "address": run.address if run else None,
        "line": run.line if run else result,
        "paper": run.paper if run else "",
        "printed": run.printed if run else "",
        "punched": [card.rstrip(" ") for card in run.punched] if run else [],
        "instructions": run.machine.instructions if run else 0,
        "microseconds": run.machine.microseconds if run else 0,
        "ending": run.ending if run else "failed",
    }
    files.write(name, f"{json.dumps(members)}\n".encode())


def _closing_remarks(runner: Runner, outputs: OutputFiles, pack_files: list[str]) -> Iterator[str]:
    """What the user should know once the files are written, apart from any failure."""
    machine, supervisor, run = runner.machine, runner.supervisor, runner.plan
    is_stuck = runner.ending in ("check", "limit") or machine.stop.reason == "no-feed"
    is_job = run.route == "monitor"
    if (
        is_stuck
        and machine.stop.address < TABLES_END
        and isinstance(run.start, Deck)
        and not is_job
    ):
        yield from (f"{run.name}: {fault}." for fault in decks.order_faults(run.start.cards))
    if not supervisor.has_failed:
        yield from map(str, supervisor.problems)
    if is_job and supervisor.is_over and runner.script and runner.script.actions:
        yield "The job ended before the script did."
    for unsaved in outputs.unsaved():
        is_monitors_pack = (
            is_job and unsaved.option is machine.disk.save_option and not unsaved.unit
        )
        if not is_monitors_pack:  # Every job writes on that, which is rarely worth a warning.
            yield _with_option(unsaved)
    stored = ", ".join(supervisor.stored_names())
    if supervisor.may_have_damaged_pack(machine):
        yield from (
            f"{name} was not written: the job failed, or is unfinished." for name in pack_files
        )
    elif stored and pack_files:
        yield f"Stored {stored} in {pack_files[0]}."
    elif stored:
        yield f"It stored {stored} on the pack. To keep that, use --save-disk FILE."
    elif is_job and runner.ending == "finished" and not supervisor.has_run_program:
        keeping = "" if pack_files else " To keep any change to the pack, use --save-disk FILE."
        yield f"The job ran no program. --verbose shows what Monitor did.{keeping}"


def _with_option(unsaved: Unsaved) -> str:
    if not unsaved.option:
        return unsaved.text
    how = f", once for each drive from 0 to {unsaved.unit}" if unsaved.unit else ""
    return f"{unsaved.text} To keep that, use --{unsaved.option.name} FILE{how}."
