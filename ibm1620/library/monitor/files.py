"""From the files that a user names to a job, and to the settings that run it."""

from collections.abc import Sequence

from cards import formats
from cards.deck_files import read_text_deck, write_text_deck
from cards.errors import MediaError, UserError
from cards.media import Deck, DiskPack, Medium
from cards.text import decode_text
from ibm1620.console.settings import RunSettings
from ibm1620.identification import Kind
from ibm1620.library.monitor import job as jobs
from ibm1620.library.monitor import packs
from ibm1620.library.monitor.job import Job, JobOptions
from ibm1620.library.monitor.job_cards import SourceFile
from ibm1620.library.monitor.object_program import assembled_by_us, read_object_program
from ibm1620.storage import reading
from ibm1620.storage.job_files import is_fortran_name, language_of, starts_job
from simulator.devices.disk import Disk


def prepare_job(
    settings: RunSettings, options: JobOptions, call: str = ""
) -> tuple[Job, RunSettings]:
    """The job that the settings' files make, and the settings to give `open_job` with it.

    With `call`, the job runs the stored program of that name, and all the files are data.
    """
    names = [name for name in settings.files if isinstance(name, str)]
    texts: list[SourceFile] = []
    media: list[Medium] = [file for file in settings.files if isinstance(file, Medium)]
    for name in names:
        is_data = bool(call or texts or media)
        file = source_or_medium(reading.read_bytes(name), name, settings.spelling, is_data)
        if isinstance(file, SourceFile):
            texts.append(file)
        else:
            media.append(file)
    own_pack = _own_pack(settings, media)
    if call and not own_pack:
        raise UserError(f"to call {call}, name the pack that it is stored on: --disk FILE")
    job = job_for(texts, options._replace(own_pack=own_pack), call, settings.spelling)
    if not own_pack:
        path = packs.library_pack_path("floating" not in options.build.without, options.notify)
        names.append(str(path))
        media.append(reading.read_pack(path))
    inputs = [*settings.other_inputs, *names]
    return job, settings._replace(files=media, other_inputs=inputs, build=options.build)


def source_or_medium(
    data: bytes, name: str, spelling: str = "standard", is_data: bool = False
) -> SourceFile | Medium:
    """The text of a source or a deck, or else the tape or pack that a file holds."""
    is_source = is_data and (is_fortran_name(name) or reading.is_source_name(name))
    if is_source or formats.detect_format(data, name, None if is_data else Deck) == "cards":
        return SourceFile(name, decode_text(data, name))
    medium = formats.read(data, name, spelling)
    if isinstance(medium, Deck):
        return SourceFile(name, write_text_deck(medium.cards, name, spelling))
    return medium


def _own_pack(settings: RunSettings, media: Sequence[Medium]) -> DiskPack | None:
    """The pack that the user has put on drive 0, if any."""
    mounted = settings.device_files.get(Disk.option.name)
    given = (medium for medium in media if isinstance(medium, DiskPack))
    pack = reading.read_pack(mounted[0]) if mounted else next(given, None)
    if pack and not packs.holds_monitor(pack):
        cause = "Monitor I is not on this pack; name none, and the library's is used"
        raise MediaError(mounted[0] if mounted else "the pack on drive 0", cause)
    return pack


def job_for(
    files: list[SourceFile], options: JobOptions, call: str = "", spelling: str = "standard"
) -> Job:
    """The job that these sources, decks and data make, judged by the first of them."""
    is_deck = not call and (not files or starts_job(files[0].text))
    language = language_of(files[0].text, files[0].name) if files and not is_deck else None
    sources = [file for file in files if is_fortran_name(file.name)]
    if options.entry is not None and (call or language is not Kind.OBJECT_DECK):
        raise UserError("--entry is only for a Monitor object deck that has no job cards")
    if language in (Kind.SPS, Kind.OBJECT_DECK):
        sources = files[:1]
    elif language is Kind.FORTRAN:
        sources = [files[0], *(file for file in files[1:] if file in sources)]
    if call and sources:
        raise MediaError(sources[0].name, f"{call} is already compiled, and takes only data")
    if is_deck or not (call or sources):
        if options.store_as:
            raise UserError("only a source can be stored by name; a job deck has *LDISK or *NAME")
        return jobs.deck_job(files, options)
    data_files = [file for file in files if file not in sources]
    if options.store_as and data_files:
        raise MediaError(
            data_files[0].name, "a program that is stored is not run, so takes no data"
        )
    data = [card for file in data_files for card in read_text_deck(file.text, file.name, spelling)]
    if call:
        return jobs.calling_job(call, data, options)
    if language is Kind.OBJECT_DECK:
        name, text = sources[0]
        program = read_object_program(read_text_deck(text, name, spelling), name, options.entry)
        return jobs.object_job(program, data, options)
    if language is not Kind.SPS:
        return jobs.fortran_job(sources, data, options)
    if own_assembly := assembled_by_us(sources[0]):
        return jobs.object_job(own_assembly, data, options)
    return jobs.sps_job(sources[0], data, options)
