"""Finding out all that can be known of a file: its kind, its machine, its faults and its command.

The quick recogniser says what a file is. What takes longer is here: assembling it, loading it on
the simulator, and looking for it in the catalogue.
"""

import hashlib
import os
from dataclasses import dataclass, replace

from assembler import analyze
from cards.errors import MediaError, UserError
from cards.media import CoreImage, Deck, DiskPack, Tape
from cards.text import count
from ibm1620.debug.startup import Build
from ibm1620.files.input_file import InputFile
from ibm1620.files.reading import FileName, read_raw_bytes
from ibm1620.files.recognition import Kind, recognise
from ibm1620.files.recognition.kinds import fault_in
from ibm1620.files.source_lines import JobError
from ibm1620.files.stored_programs import holds_monitor
from ibm1620.fortran.source import Source
from ibm1620.library.catalogue import Entry, library_entries
from ibm1620.monitor.job import MONITOR_BUILD
from ibm1620.monitor.job_deck import read_job_deck
from ibm1620.recovery import needs
from ibm1620.recovery.commands import command_for, use_of
from ibm1620.recovery.extraction import load
from ibm1620.recovery.needs import Needs
from simulator.machine import TAPE_BOOT

_MONITOR = Needs(MONITOR_BUILD.model, MONITOR_BUILD.memory, ("disk",), ("card reader", "disk"))


@dataclass(frozen=True)
class Identification:
    """What `identify` found. `str()` of it is the report that the command prints."""

    name: str
    kind: Kind
    description: str
    #: The machine that it probably needs; None if it is no program, or that is not known.
    needs: Needs | None = None
    faults: tuple[str, ...] = ()
    #: The name of the library's entry that has exactly this file, if there is one.
    library_entry: str | None = None
    #: A command that runs the file or makes use of it, if there is one, and what it does.
    command: str = ""
    purpose: str = ""
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        lines = [f"{self.name}: {self.description}"]
        if self.needs is _MONITOR:
            lines.append("Needs: Monitor I on a disk; `run` gives it a Model 2 with 60,000 digits")
        elif self.needs:
            lines.append(f"Probably needs: {self.needs}")
        lines += [f"Fault: {fault}" for fault in self.faults]
        lines += self.notes
        if self.command:
            lines.append(f"To {self.purpose}: {self.command}")
        return "\n  ".join(lines)


def identify(path: FileName) -> Identification:
    """Say what a file is, what machine it needs, what is wrong with it, and how to run it."""
    name, data = os.fspath(path), read_raw_bytes(path)
    try:
        file = InputFile(name, data)
    except MediaError as error:
        return Identification(
            name, Kind.FOREIGN, recognise(data).words, notes=(f"It was not opened: {error.cause}",)
        )
    found = file.found
    entry, role = _in_library({hashlib.sha256(one).hexdigest() for one in (data, file.data)})
    result = _examine(file)
    if entry:
        result = _as_library_file(result, entry, role)
    sets_own_machine = found.kind is Kind.SPS or result.needs is _MONITOR
    options = result.needs.options() if result.needs and not sets_own_machine else []
    if found.kind is Kind.SPS and result.needs is _MONITOR:
        options = ["--monitor"]
    purpose, command = command_for(found, name, options)
    if result.faults and command and result.needs in (None, _MONITOR):
        purpose += ", once it is mended"
    notes = tuple(filter(None, [*result.notes, use_of(found)]))
    return replace(result, command=command, purpose=purpose, notes=notes)


def _examine(file: InputFile) -> Identification:
    """Add to a recognition what only assembling, loading or opening the file can show."""
    found, name = file.found, file.name
    result = Identification(name, found.kind, found.words, faults=found.faults)
    try:
        match found.kind, found.medium:
            case (Kind.SELF_LOADING_DECK, Deck() as deck):
                return _check_loading(result, deck, TAPE_BOOT)
            case (Kind.TAPE, Tape() as tape) if found.boot:
                return _check_loading(result, tape, found.boot)
            case (Kind.CORE_IMAGE, CoreImage() as image):
                return replace(result, needs=needs.of_core(image, image.digits, 0, Build()))
            case (Kind.PACK, DiskPack() as pack) if holds_monitor(pack):
                return replace(result, description="a disk pack that holds Monitor I")
            case (Kind.SPS | Kind.FORTRAN | Kind.JOB_DECK, _):
                return _check_source(result, file)
            case (Kind.OBJECT_DECK, _):
                note = "It does not say where it starts: `run` guesses, unless you give --entry"
                return replace(result, needs=_MONITOR, notes=() if found.subprogram else (note,))
            case (Kind.SAVED_MACHINE, _):
                from ibm1620.files.machine_file import machine_in

                machine = machine_in(file.data, name).machine
                what = f"a saved Model {machine.model} with {machine.memory:,} digits"
                return replace(result, description=what)
            case (Kind.WORK, _):
                from ibm1620.files.work import work_in

                work_in(file)
            case (Kind.CARRIAGE_TAPE, _):
                from cards.carriage import read_carriage_tape

                read_carriage_tape(file.text, name)
            case (Kind.LESSONS, Deck() | Tape() as medium):
                from ibm1620.games.lesson_file import lessons_in

                lessons_in(medium, name)
    except UserError as error:
        fault = fault_in(error) if isinstance(error, MediaError) else str(error)
        return replace(result, faults=(*result.faults, fault))
    return result


def _check_loading(result: Identification, medium: Deck | Tape, boot: str) -> Identification:
    """Let a deck or a tape load itself. A failure to load raises MediaError."""
    loaded = load(medium, result.name, Build(), boot)
    notes = []
    if isinstance(loaded.unread, Deck) and (left := len(loaded.unread.cards)):
        notes.append(f"Loading leaves {count(left, 'card')} in the reader, as data or overlays")
    found = needs.of_core(medium, loaded.core, loaded.entry, loaded.build, boot)
    return replace(result, needs=found, notes=tuple(notes))


def _check_source(result: Identification, file: InputFile) -> Identification:
    """Assemble SPS, or make the checks that FORTRAN and a job deck get before Monitor sees them."""
    if result.kind is Kind.SPS:
        analysis = analyze(file.text, name=result.name)
        errors = [one for one in analysis.diagnostics if one.severity == "error"]
        if analysis.program and analysis.program.needs_monitor:
            result = replace(result, needs=_MONITOR)
        elif analysis.program:
            result = replace(result, needs=needs.of_program(analysis.program))
        elif all(error.code == "unsupported" for error in errors):
            return replace(
                result, needs=_MONITOR, notes=("It uses IBM's macros, which Monitor has",)
            )
    else:
        errors, result = [], replace(result, needs=_MONITOR)
        try:
            if result.kind is Kind.FORTRAN:
                errors = [one for one in Source([file]).for_editor() if one.severity == "error"]
            else:
                read_job_deck([file])
        except JobError as error:
            errors = list(error.diagnostics)
    if not errors:
        return result
    fault = f"line {errors[0].line}: {errors[0].message}"
    if len(errors) > 1:
        fault += f" (the first of {count(len(errors), 'error')})"
    return replace(result, faults=(fault,))


def _in_library(hashes: set[str]) -> tuple[Entry | None, str]:
    """The entry that has a file with one of these hashes, and the file's key in it.

    An entry that runs the file is chosen before one that has it only as a sample.
    """
    holders = [
        (entry, key)
        for entry in library_entries()
        for key, file in entry.files.items()
        if file.sha256 in hashes
    ]
    running = [(entry, key) for entry, key in holders if key in ("program", *entry.source)]
    return next(iter(running + holders), (None, ""))


def _as_library_file(result: Identification, entry: Entry, role: str) -> Identification:
    """Add what the catalogue knows. Its files are known to run, so a fault is only a note."""
    part = "" if role in ("program", *entry.source) else f"the {role.replace('-', ' ')} file of "
    notes = (
        *(f"It runs in spite of this: {fault}" for fault in result.faults),
        f"It is {part}the library's {entry.name}: {entry.summary}",
        f"With the operator's steps done for you: ibm1620 library run {entry.name}",
    )
    known = result.needs
    if known and known is not _MONITOR and role == "program":
        known = known._replace(model=entry.machine.model, memory=entry.machine.memory)
    return replace(
        result, library_entry=entry.name, needs=known, faults=(), notes=(*result.notes, *notes)
    )
