"""From the user's files to the plan of a job."""

import re
from collections.abc import Sequence

from assembler import analyze
from assembler.diagnostics import report
from assembler.parse.operations import OUR_EXTENSIONS
from assembler.parse.source import MONITOR_ORIGIN
from assembler.program import Program
from cards.deck_files import as_deck
from cards.errors import MediaError, Remedy, UserError
from cards.media import Deck
from ibm1620.console.plan import Plan, Setup
from ibm1620.console.supervisor import Notice
from ibm1620.files.input_file import InputFile
from ibm1620.files.recognition import Kind
from ibm1620.files.source_lines import JobCard, data_cards
from ibm1620.monitor import job as jobs
from ibm1620.monitor.job import Job, JobOptions
from ibm1620.monitor.object_program import read_object_program
from ibm1620.monitor.outcome import Outcome
from ibm1620.monitor.supervisor import JobSupervisor


def job_plan(
    files: Sequence[InputFile], options: JobOptions, setup: Setup, call: str, entry: int | None
) -> Plan:
    """The plan for these sources, decks and data cards, without its packs.

    With `call`, it runs the stored program of that name, and all the files are data. `entry` is
    where an object deck starts.
    """
    kind = files[0].kind if files and not call else None
    if entry is not None and kind is not Kind.OBJECT_DECK:
        raise UserError("an entry can be given only to a Monitor object deck with no job cards")
    sources = list(files[:1]) if kind in (Kind.SPS, Kind.OBJECT_DECK) else []
    if not sources and kind is not Kind.JOB_DECK:
        sources = [
            f for f in files if (f is files[0] and kind is Kind.FORTRAN) or _is_subprogram(f)
        ]
    if call and sources:
        raise MediaError(sources[0].name, f"{call} is already compiled, and takes only data")
    others = [file for file in files if file not in sources]
    if options.store_as and not sources:
        raise UserError("only a source can be stored by name; a job deck has *LDISK or *NAME")
    if options.store_as and others:
        raise MediaError(others[0].name, "a program that is stored is not run, so takes no data")
    data = [card for file in others if call or sources for card in data_cards(file)]
    program, notices = None, []
    if call:
        job = jobs.calling_job(call, data, options)
    elif not sources:
        job = jobs.deck_job(files, options)
    elif kind is Kind.SPS:
        job, program = _sps_job(sources[0], data, options)
    elif kind is Kind.OBJECT_DECK:
        cards = [card.text for card in data_cards(files[0])]
        deck = read_object_program(cards, files[0].name, entry)
        job = jobs.object_job(deck, data, options)
        if entry is None and not deck.deck.subprogram_name:
            guess = f"{deck.name} does not say where it starts, so {deck.start:05} is taken."
            notices.append(Notice(guess, Remedy("give-entry")))
    else:
        job = jobs.fortran_job(sources, data, options)

    supervisor = JobSupervisor(outcome=Outcome(job), stored_before=options.stored_names)
    if job.is_wrapped:  # The switches are the program's, and would affect the compiler.
        supervisor.program_switches = tuple(setup.switches or ())
        setup = setup._replace(switches=None)
    if job.warnings:
        notices.append(Notice(report(job.warnings), kind="warnings"))
    return Plan(
        Deck(as_deck(card.text for card in job.cards)),
        call or (files[0].name if files else "the job"),
        "monitor",
        options.build,
        setup=setup.over(Setup(has_plotter=job.uses_plotter)),
        program=program,
        source_text=files[0].text if kind is Kind.FORTRAN else None,
        supervisor=supervisor,
        notices=notices,
    )


def _is_subprogram(file: InputFile) -> bool:
    """Whether a file after the first is FORTRAN to compile. Data can look like statements too."""
    has_heading = re.search(r"(?im)^\s*(SUBROUTINE|FUNCTION)", file.text) is not None
    return (has_heading or file.is_named_as_source) and file.kind is Kind.FORTRAN


def _sps_job(
    file: InputFile, data: list[JobCard], options: JobOptions
) -> tuple[Job, Program | None]:
    """The job for an SPS source, and our own assembly of it, which gives the debugger its names.

    A source with operations of our own, which SPS II-D would refuse, runs as our object deck.
    """
    analysis = analyze(file.text, name=file.name)
    is_ours = any(statement.operation in OUR_EXTENSIONS for statement in analysis.statements)
    program = file.program if is_ours else analysis.program
    if program and not program.control.is_for_monitor:
        program = file.assembled(origin=MONITOR_ORIGIN)
    if program and is_ours:
        deck = read_object_program(program.monitor_deck(), file.name, program.entry)
        return jobs.object_job(deck, data, options), program
    return jobs.sps_job(file, data, options), program
