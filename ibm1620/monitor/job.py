"""Making the deck of a job: the user's cards, with the control cards that Monitor needs."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from assembler.diagnostics import Diagnostic
from assembler.parse.source import OPERANDS, OPERATION
from cards.errors import UserError
from cards.media import DiskPack
from cards.text import upper
from ibm1620.debug.startup import Build
from ibm1620.files.input_file import InputFile
from ibm1620.files.source_lines import CONTROL, END_OF_JOB, JobCard, JobError
from ibm1620.files.stored_programs import needs_subroutines, stored_programs
from ibm1620.fortran.functions import PLOTTER_CALLS
from ibm1620.fortran.source import Checks, Refusal, Source
from ibm1620.fortran.statements import statements_on
from ibm1620.fortran.unit import Unit
from ibm1620.library.catalogue import find_entry
from ibm1620.library.fetching import Library
from ibm1620.monitor.job_deck import read_job_deck
from ibm1620.monitor.object_program import ObjectProgram
from ibm1620.monitor.release import COLD_START
from ibm1620.monitor.sps_source import is_comment, read_sps

#: The machine that suits Monitor best.
MONITOR_BUILD = Build(model=2, memory=60_000)

_JOB, _DUP, _LIST = "||JOB 5", "||DUP 5", "*LIST PRINTER"
# In the library's jobs, nobody would read these listings, nor want these cards or deletions.
_UNWANTED = ("||DUP", "*DELET", "*LISTPRINTER", "*PRINTSYMBOL", "*OUTPUTCARD", "*LISTOPCODE")
_MODEL_2_MNEMONIC = re.compile(
    r"BSX?|BXM?|B[CL]XM?|BTAM?|BANS|BNBS|BEBS|BB[ABN]S|BBT|BMK|MA|TRNM|ANDF|E?ORF|CPLF|OTD|DTO"
    r"|BKTY|IXTY"
)


class JobOptions(NamedTuple):
    """What decides the control cards of a job."""

    library: Library
    build: Build = MONITOR_BUILD
    #: The user's own Monitor pack, if the library's is not to be used.
    own_pack: DiskPack | None = None
    with_listing: bool = False
    #: A name to store the program under, in place of running it.
    store_as: str = ""

    @property
    def stored_names(self) -> tuple[str, ...]:
        """The programs that are on the pack before the job."""
        return tuple(stored_programs(self.own_pack)) if self.own_pack else ()


class Job(NamedTuple):
    """A deck that is ready for Monitor, from the cold-start card on."""

    cards: tuple[JobCard, ...]
    #: The index of the first card after those that prepare the pack.
    start: int
    #: Whether we wrapped it in control cards, so that the user sees one program and not a deck.
    is_wrapped: bool
    #: The names of wrapped programs that are stored for later, and not just for this run.
    kept_names: tuple[str, ...] = ()
    uses_plotter: bool = False
    warnings: tuple[Diagnostic, ...] = ()
    refusals: tuple[Refusal, ...] = ()


def fortran_job(files: Sequence[InputFile], data: Sequence[JobCard], options: JobOptions) -> Job:
    """The job that compiles every unit of these files, and runs the main program on the data."""
    source = Source(files, options.stored_names)
    if source.has_errors:
        raise JobError(*source.diagnostics)
    main = next((unit for unit in source.units if not unit.name), None)
    if options.store_as and not main:
        raise JobError(f"there is no main program to store as {options.store_as}")
    main_name = options.store_as or _name_on(main.compiler_cards if main else [], "*LDISK")
    cards, names = _cards(_JOB), []
    for unit, statements in sorted(source.cards(), key=lambda pair: pair[0] is main):
        if unit is main:
            control = "||FOR 5" if options.store_as else "||FORX5"
            storing = _cards(f"*LDISK{main_name}") if main_name else []
        else:
            control, storing = "||FOR 5", _cards("*LDISK")
            names.append(unit.name)
        theirs = [c for c in unit.compiler_cards if not c.text.startswith(("*LDISK", "*FANDK"))]
        listing = _cards(_LIST) if options.with_listing else []
        cards += [JobCard(control, statements[0].line), *storing, *source.lengths_card]
        cards += [*theirs, *listing, *statements]
    plotting = [name for name in _plotter_calls(source.units) if name not in names]
    preparing = _definition_job(options.build) + _deletion_jobs([*names, main_name], options)
    preparing += _plotter_jobs(plotting, options)
    kept = [main_name] if main else [unit.name for unit in source.units]
    own_data = source.data if main and not options.store_as else []
    return _job(preparing, [*cards, *own_data, *data], is_wrapped=True)._replace(
        kept_names=tuple(filter(None, kept)),
        uses_plotter=bool(plotting),
        warnings=tuple(source.diagnostics),
        refusals=tuple(source.refusals),
    )


def fortran_units(cards: Sequence[JobCard]) -> dict[int, Unit]:
    """Each unit that a job compiles, by the index of its control card."""
    controls = [index for index, card in enumerate(cards) if card.text.startswith(CONTROL)]
    units = {}
    for start, end in pairwise([*controls, len(cards)]):
        source = cards[start + 1 : end] if cards[start].text.startswith("||FOR") else ()
        if statements := statements_on(source):
            options = takewhile(lambda card: card.text.startswith("*"), source)
            units[start] = Unit(statements, list(options))
    return units


def sps_job(file: InputFile, data: Sequence[JobCard], options: JobOptions) -> Job:
    """The job that assembles a source with SPS II-D, and runs it on the data."""
    assembler_cards, statements = read_sps(file)
    if options.store_as:
        assembler_cards = [card for card in assembler_cards if not _name_on([card], "*NAME")]
        assembler_cards += _cards(f"*NAME {options.store_as}", "*STORE RELOADABLE")
    if options.with_listing:
        assembler_cards += _cards(_LIST, "*PRINT SYMBOL TABLE")
    name = _name_on(assembler_cards, "*NAME")
    is_stored = bool(_name_on(assembler_cards, "*STORE"))
    preparing = _definition_job(options.build)
    preparing += _deletion_jobs([name] if is_stored else [], options)
    control = _cards(_JOB, "||SPS 5" if options.store_as else "||SPSX5")
    cards = control + assembler_cards + statements + [*data]
    preparing += _op_code_job(statements, options)
    kept = (name,) if name and is_stored else ()
    return _job(preparing, cards, is_wrapped=True)._replace(kept_names=kept)


def object_job(program: ObjectProgram, data: Sequence[JobCard], options: JobOptions) -> Job:
    """The job that loads an object deck and runs it on the data, or else stores it."""
    name = options.store_as
    control = [_DUP, program.storing_card(name)] if name else [program.running_card()]
    preparing = _definition_job(options.build) + _deletion_jobs([name], options)
    cards = [*_cards(_JOB, *control, *program.cards), *data]
    return _job(preparing, cards, is_wrapped=True)._replace(kept_names=(name,) if name else ())


def calling_job(name: str, data: Sequence[JobCard], options: JobOptions) -> Job:
    """The job that runs a stored program on the data."""
    pack = options.own_pack
    control = "||XEQS" if pack and needs_subroutines(pack, name) else "||XEQ "
    cards = [*_cards(_JOB, control + name), *data]
    job = _job(_definition_job(options.build), cards, is_wrapped=True)
    return job._replace(uses_plotter="PLOT" in options.stored_names)


def deck_job(files: Sequence[InputFile], options: JobOptions) -> Job:
    """The job for decks that have their own control cards. A user's own pack keeps its settings."""
    cards = read_job_deck(files)
    if not any(card.text.startswith(CONTROL) for card in cards) and cards:
        message = "this is no job deck, as it has no control card such as ||JOB"
        raise JobError(f"{files[0].name}: {message}; a source's name must end in .f or .sps")
    units = list(fortran_units(cards).values())
    plotting, checks = _plotter_calls(units), Checks(units, options.stored_names)
    stored = {_name_on([card], start) for card in cards for start in ("*NAME", "*LDISK")}
    stored |= {unit.name for unit in units}
    preparing = [] if options.own_pack else _definition_job(options.build)
    preparing += _plotter_jobs([name for name in plotting if name not in stored], options)
    if any(card.text.startswith("||SPS") for card in cards):
        preparing += _op_code_job(cards, options)
    if options.with_listing:
        cards = [one for card in cards for one in _with_listing(card)]
    return _job(preparing, cards, is_wrapped=False)._replace(
        uses_plotter=bool(plotting),
        warnings=tuple(checks.warnings),
        refusals=tuple(checks.refusals),
    )


def program_name(text: str) -> str:
    """A name for a stored program, in capitals. It refuses one that Monitor could not take."""
    if not re.fullmatch("[A-Z][A-Z0-9]{0,5}", upper(text)):
        raise UserError(
            f"a stored program's name is a letter and up to five letters or digits, not {text!r}"
        )
    return upper(text)


def _job(preparing: list[JobCard], cards: list[JobCard], *, is_wrapped: bool) -> Job:
    return Job((JobCard(COLD_START), *preparing, *cards), 1 + len(preparing), is_wrapped)


def _cards(*texts: str) -> list[JobCard]:
    return [JobCard(text) for text in texts]


def _name_on(cards: Sequence[JobCard], start: str) -> str:
    """What follows on the first card that starts so, without blanks. Nothing if none does."""
    texts = (card.text.replace(" ", "") for card in cards)
    return next((text.removeprefix(start) for text in texts if text.startswith(start)), "")


def _with_listing(card: JobCard) -> list[JobCard]:
    return [card, JobCard(_LIST)] if card.text.startswith(("||FOR", "||SPS")) else [card]


def _definition_job(build: Build) -> list[JobCard]:
    """The job that tells Monitor the size of core, and chooses FORTRAN's library.

    Libraries 1 and 2 do without floating point. 2 and 4 are the quicker, but take more core.
    """
    library = 1 if "floating" in build.without else 3
    if build.memory > 20_000:
        library += 1
    return _cards(_JOB, _DUP, f"{'*DFINE':52}{build.memory // 10_000 - 1}   {library}", END_OF_JOB)


def _deletion_jobs(names: Sequence[str], options: JobOptions) -> list[JobCard]:
    """Jobs that delete the old copies of programs, which would otherwise keep their names."""
    old = [name for name in options.stored_names if name in names]
    return [card for name in old for card in _cards(_JOB, _DUP, f"*DELET{name}", END_OF_JOB)]


def _plotter_calls(units: Iterable[Unit]) -> list[str]:
    called = {call.references[0].name for unit in units for call in unit.of_kind("call")}
    return [name for name in PLOTTER_CALLS if name in called]


def _plotter_jobs(names: Sequence[str], options: JobOptions) -> list[JobCard]:
    """Jobs that store each of these plotter subroutines, unless the pack has it."""
    keys = [name.lower() for name in names if name not in options.stored_names]
    options.library.expect(*(find_entry("plotter-subroutines").files[key] for key in keys))
    return [card for key in keys for card in _library_job("plotter-subroutines", key, options)]


def _op_code_job(cards: Sequence[JobCard], options: JobOptions) -> list[JobCard]:
    """The job that gives SPS II-D the Model 2's mnemonics, if these cards use any."""
    operations = {text[OPERATION:OPERANDS].strip() for text, _ in cards if not is_comment(text)}
    if any(map(_MODEL_2_MNEMONIC.fullmatch, operations)):
        return _library_job("monitor-i", "model-2-op-codes", options)
    return []


def _library_job(entry: str, key: str, options: JobOptions) -> list[JobCard]:
    texts = [card.text for card in read_job_deck([options.library.open_part(entry, key)])]
    return _cards(*(t for t in texts if not t.replace(" ", "").startswith(_UNWANTED)), END_OF_JOB)
