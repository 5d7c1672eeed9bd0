"""From files and choices to a Plan. This is the only code that picks a route.

The old systems are imported only when they are needed, so that a plain program starts quickly.
"""

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cards.code import COLUMNS
from cards.errors import MediaError, Remedy, UserError
from cards.media import Deck, DiskPack, Medium, Tape
from cards.text import split_lines
from ibm1620.console.plan import Plan, Setup, switches_from
from ibm1620.console.supervisor import Notice
from ibm1620.debug.startup import Build, build_for, program_of
from ibm1620.files.input_file import BLANK_PACK, InputFile
from ibm1620.files.recognition import Kind
from ibm1620.files.recognition.decks import COLD_START_CARD
from ibm1620.files.saved_machine import SavedMachine
from simulator.machine import TAPE_BOOT
from simulator.saved_state import SavedValue

if TYPE_CHECKING:
    from ibm1620.library.catalogue import Entry
    from ibm1620.library.fetching import Library


class Choices(NamedTuple):
    """What the user has chosen for a run. None is "not chosen", and leaves it to the program."""

    model: int | None = None
    memory: int | None = None
    without: tuple[str, ...] = ()
    setup: Setup = Setup()
    #: Tapes and packs that are mounted ahead of any among the files.
    media: Sequence[Medium] = ()
    boot: str | None = None
    #: The source that gives a deck, a tape or a core image its names and lines.
    symbols: InputFile | None = None
    #: The machine for a program that asks for no other.
    usual_build: Build = Build()

    #: Whether to use Monitor I even for a program that could run alone.
    monitor: bool = False
    #: The pack for drive 0, in place of the library's, if Monitor is used and none is mounted.
    monitor_pack: DiskPack | None = None
    #: A name to store the program under, in place of running it; or that of a stored one to run.
    store: str | None = None
    call: str | None = None
    #: Where a Monitor object deck starts.
    entry_address: int | None = None
    with_listing: bool = False

    @property
    def asks_for_monitor(self) -> bool:
        """Whether any of the choices means Monitor I."""
        return self.monitor or self.store is not None or self.call is not None

    def build(self, usual: Build) -> Build:
        """The chosen machine, with the usual model or core where none is chosen."""
        return Build(self.model or usual.model, self.memory or usual.memory, self.without)


def plan(
    files: Sequence[InputFile], choices: Choices, library: "Library", entry: "Entry | None" = None
) -> Plan:
    """The plan that starts the first file, or an entry of the library. Other files are data."""
    if files and files[0].kind is Kind.WORK:
        from ibm1620.files.work import work_in

        work = work_in(files[0])
        files = [work.source(), *InputFile.of_cards(work.cards), *files[1:]]
        choices = choices._replace(setup=choices.setup.over(Setup(switches_from(work.switches))))
    if not entry and files and files[0].kind is Kind.IPL_V and not choices.asks_for_monitor:
        from ibm1620.library.catalogue import find_entry

        entry = find_entry("ipl-v")
    if entry:
        return _entry_plan(entry, files, choices, library)._replace(entry_name=entry.name)
    if choices.asks_for_monitor or (files and _needs_monitor(files, choices)):
        return _monitor_plan(files, choices, library)
    if choices.entry_address is not None:
        raise UserError("an entry can be given only to a Monitor object deck with no job cards")
    return _plain_plan(files, choices)


def _needs_monitor(files: Sequence[InputFile], choices: Choices) -> bool:
    first = files[0]
    if first.kind is Kind.SPS:
        return first.program.needs_monitor
    if first.kind is Kind.JOB_DECK:
        return not _starts_monitor_itself(files, choices)
    is_booted = choices.boot is not None and first.medium_type is Tape
    return first.kind in (Kind.FORTRAN, Kind.OBJECT_DECK) and not is_booted


def _starts_monitor_itself(files: Sequence[InputFile], choices: Choices) -> bool:
    """Whether a job deck has a cold-start card, fits on cards, and is given its own pack."""
    media = [*map(type, choices.media), *(file.medium_type for file in files[1:])]
    fits = all(len(line.rstrip()) <= COLUMNS for line in split_lines(files[0].text))
    has_cold_start = COLD_START_CARD.match(files[0].text.lstrip()) is not None
    return DiskPack in media and has_cold_start and fits and not files[0].is_named_as_source


def _plain_plan(files: Sequence[InputFile], choices: Choices) -> Plan:
    """The plan for a source, a deck, a tape, a core image or a saved machine, on its own."""
    start = files[0].startable() if files else None
    program, build = program_of(start), choices.build(choices.usual_build)
    notices = []
    if program and program.warnings:
        from assembler.diagnostics import report

        notices.append(Notice(report(program.warnings), kind="warnings"))
    if choices.symbols:
        program = choices.symbols.program
        build = build_for(program, build)
    media = [*choices.media, *map(_data_in, files[1:])]
    run = Plan(start, files[0].name if files else "", "machine", build, media, choices.setup)
    run = run._replace(boot=choices.boot or TAPE_BOOT, program=program, notices=notices)
    if isinstance(start, SavedMachine) and start.machine.supervisor:
        return _under_saved_supervisor(run, start.machine.supervisor)
    return run


def _data_in(file: InputFile) -> Medium:
    if not isinstance(medium := file.medium(), Deck | Tape | DiskPack):
        raise MediaError(file.name, f"{medium.description} can only be the first file")
    return medium


def _under_saved_supervisor(run: Plan, saved: SavedValue) -> Plan:
    from ibm1620.console.routine import Routine
    from ibm1620.library.catalogue import find_entry
    from ibm1620.monitor.supervisor import JobSupervisor

    if saved["kind"].of_type(str, ["monitor", "library"]) == "monitor":
        return run._replace(route="monitor", supervisor=saved.as_kind(JobSupervisor))
    routine = saved.as_kind(Routine)
    entry = saved.checked(find_entry, routine.entry_name)
    return run._replace(route="library", entry_name=entry.name, supervisor=routine)


def _monitor_plan(files: Sequence[InputFile], choices: Choices, library: "Library") -> Plan:
    """The plan for a job of Monitor I, on the user's pack or else on the library's."""
    from ibm1620.files.stored_programs import holds_monitor
    from ibm1620.library.catalogue import find_entry
    from ibm1620.monitor.job import MONITOR_BUILD, JobOptions, program_name
    from ibm1620.monitor.planning import job_plan

    store, call = ("" if n is None else program_name(n) for n in (choices.store, choices.call))
    # A source goes on the job's cards even if it came on tape.
    source = [f for f in files[:1] if not call and f.kind in (Kind.SPS, Kind.FORTRAN)]
    on_cards = [file for file in files if file in source or file.medium_type is Deck]
    media = [*choices.media, *(_data_in(file) for file in files if file not in on_cards)]
    mounted = next((medium for medium in media if isinstance(medium, DiskPack)), None)
    if mounted and not holds_monitor(mounted):
        cause = "Monitor I is not on this pack; name none, and the library's is used"
        raise MediaError("the pack on drive 0", cause)
    own_pack = mounted or choices.monitor_pack
    if call and not own_pack:
        problem = f"to call {call}, name the pack that it is stored on"
        raise UserError(problem).with_remedy(Remedy("give-pack"))
    key = "no-floating-point-pack" if "floating" in choices.without else "pack"
    if not own_pack:
        library.expect(find_entry("monitor-i").files[key])
    options = JobOptions(
        library, choices.build(MONITOR_BUILD), own_pack, choices.with_listing, store
    )
    job = job_plan(on_cards, options, choices.setup, call, choices.entry_address)
    if not mounted:
        media.append(own_pack or library.open_pack("monitor-i", key))
    return job._replace(
        media=media, program=choices.symbols.program if choices.symbols else job.program
    )


def _entry_plan(
    entry: "Entry", files: Sequence[InputFile], choices: Choices, library: "Library"
) -> Plan:
    """The plan for an entry of the library, which supplies all that the user has not chosen."""
    from ibm1620.console.routine import Routine

    if choices.asks_for_monitor and not entry.is_for_monitor:
        raise UserError(f"{entry.name} does not run under Monitor I, and is not kept on its pack")
    may_grow = choices.memory is None
    choices, notices = _with_entrys_machine(entry, choices, library), []
    keys = entry.source if entry.system else entry.load
    has_own_source = bool(files and not keys)
    files = [*(library.open(entry.files[key]) for key in keys), *files]
    if not files and choices.call is None:
        files = [library.open(sample := entry.files["sample"])]
        notices.append(Notice(f"No file was given, so this runs the sample {sample.name}."))
    if entry.is_for_monitor:
        run = _monitor_plan(files, choices, library)
        return run._replace(notices=[*notices, *run.notices])
    if not entry.system:
        chance = str(random.randrange(1000, 50_000))
        steps = tuple(step.replace("{chance}", chance) for step in entry.steps)
        routine = Routine(entry_name=entry.name, steps=steps)
        return _plain_plan(files, choices)._replace(route="library", supervisor=routine)

    from ibm1620.compilers.systems import SYSTEMS

    system, media = SYSTEMS[entry.system], [*choices.media, *map(_data_in, files[1:])]
    run = _plain_plan([], choices)._replace(
        name=files[0].name, route="library", entry_name=entry.name, media=media, notices=notices
    )
    parts = [library.open(entry.files[key]).medium_of(Deck) for key in system.parts]
    # Nobody can mend the library's own source, so warnings about it would only hide its result.
    return system.plan(files[0], parts, run, warns=has_own_source, may_grow=may_grow)


def _with_entrys_machine(entry: "Entry", choices: Choices, library: "Library") -> Choices:
    wanted, media, carriage_tape = entry.machine, list(choices.media), None
    if not any(isinstance(medium, DiskPack) for medium in media):
        media += (
            DiskPack() if key == BLANK_PACK else library.open(entry.files[key]).medium_of(DiskPack)
            for key in wanted.disks
        )
    if "carriage-tape" in entry.files:
        from cards.carriage import read_carriage_tape

        file = library.open(entry.files["carriage-tape"])
        carriage_tape = read_carriage_tape(file.text, file.name)
    setup = Setup(
        switches_from(wanted.switches),
        stop_on_overflow=wanted.overflow == "stop",
        typewriter_width=wanted.width,
        tabs=wanted.tabs,
        printer_width=wanted.printer_width,
        carriage_tape=carriage_tape,
    )
    model, memory, _ = choices.build(Build(wanted.model, wanted.memory))
    return choices._replace(
        model=model, memory=memory, media=media, setup=choices.setup.over(setup)
    )
