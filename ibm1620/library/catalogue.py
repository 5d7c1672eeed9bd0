"""The catalogue of surviving software, which is read from catalogue.toml."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from cards.errors import Remedy, UserError


class LibraryFile(NamedTuple):
    """A file in a public repository, at a fixed commit."""

    #: The repository's name on GitHub, as OWNER/NAME.
    repository: str
    commit: str
    path: str
    sha256: str

    @property
    def name(self) -> str:
        """The file's name, without its folders."""
        return self.path.rpartition("/")[2]


class MachineSetup(NamedTuple):
    """The machine that a program needs. The options of `run` have the same names and meanings."""

    model: int = 1
    memory: int = 20_000
    switches: str = "0000"
    overflow: str = "program"
    tabs: Sequence[int] | None = None
    width: int | None = None
    printer_width: int | None = None
    #: The pack on each drive: "blank", or the key of one of the entry's files.
    disks: Sequence[str] = ()
    #: Whether it draws. The drawing goes to NAME.svg unless the user names a file.
    plot: bool = False


class Entry(NamedTuple):
    """One surviving program: what it is, whose it is, where its files are, and how it is run."""

    name: str
    #: The heading that it is listed under.
    shelf: str
    summary: str
    credit: str
    #: How to play it or use it.
    how: str
    #: Its files, by key. A "sample" is the source that is run if the user gives none, and a
    #: "carriage-tape" goes on the printer.
    files: Mapping[str, LibraryFile]
    machine: MachineSetup = MachineSetup()
    #: What the browser page says in place of `how`, where that speaks of the command line.
    how_on_page: str = ""
    #: The compiler or operating system that it is or needs, if any: see `systems.SYSTEMS`.
    system: str = ""
    #: The keys of the files that the system is always given. The user's files are then data.
    source: Sequence[str] = ()
    #: With no system, the keys of the files to load. The first is started.
    load: Sequence[str] = ("program",)
    #: The operator's actions before the user takes over. {chance} is a random number.
    steps: Sequence[str] = ()
    #: Whether the program is over at the first halt after the steps; or the halts at which it is.
    ends_at_halt: bool = False
    ends_at: Sequence[int] = ()
    #: The devices whose output is the program's result: "punch", "printer" or both.
    shows: Sequence[str] = ()
    #: Messages that the program types, and what they mean. The run goes on after these.
    explanations: Mapping[str, str] = MappingProxyType({})
    #: The same, for messages after which the run cannot usefully go on.
    failures: Mapping[str, str] = MappingProxyType({})
    #: Halts that are failures if they come after the steps, by address, and what they mean.
    failing_halts: Mapping[str, str] = MappingProxyType({})

    @property
    def is_for_monitor(self) -> bool:
        """Whether it runs as a job of Monitor I."""
        return self.system == "monitor"


@cache
def _entries() -> dict[str, Entry]:
    return read_catalogue(Path(__file__).with_name("catalogue.toml").read_text("utf-8"))


def read_catalogue(text: str) -> dict[str, Entry]:
    """The entries in the text of a catalogue, by name."""
    import tomllib

    tables = tomllib.loads(text)
    commits = tables.pop("commits")
    entries: dict[str, Entry] = {}
    for name, table in tables.items():
        fields: dict[str, Any] = entries[table.pop("like")]._asdict() if "like" in table else {}
        if "how" in table:
            fields["how_on_page"] = ""
        repository = table.pop("repository", "")
        files = {
            key: LibraryFile(repository, commits[repository], **file)
            for key, file in table.pop("files", {}).items()
        }
        fields |= table | {"name": name, "files": fields.get("files", {}) | files}
        for key in ("how", "how_on_page"):
            fields[key] = " ".join(fields[key].split())
        if "machine" in table:
            fields["machine"] = MachineSetup(**table["machine"])
        entries[name] = Entry(**fields)
    return entries


def library_entries() -> list[Entry]:
    """Every entry of the catalogue, in order."""
    return list(_entries().values())


def find_entry(name: str) -> Entry:
    """The catalogue's entry with this name."""
    entries, wanted = _entries(), name.lower()
    if wanted in entries:
        return entries[wanted]
    from difflib import get_close_matches

    close = get_close_matches(wanted, entries, 1) or [one for one in entries if wanted in one]
    problem = f"the library has no {name[:40]!r}"
    if close:
        raise UserError(f"{problem}; did you mean {close[0]}?")
    raise UserError(problem).with_remedy(Remedy("list-library"))


def files_needed(entry: Entry) -> list[LibraryFile]:
    """Every file that a run of an entry may use: its own, and Monitor's if it runs under that."""
    entries = [entry]
    if entry.is_for_monitor:
        entries.append(find_entry("monitor-i"))
    if entry.machine.plot:
        entries.append(find_entry("plotter-subroutines"))
    return [file for one in entries for file in one.files.values()]


def files_usually_needed(entry: Entry) -> list[LibraryFile]:
    """Those of `files_needed` that a run on the entry's own machine may use."""
    monitor = find_entry("monitor-i").files
    unused = {monitor["no-floating-point-pack"]}
    if monitor["sample"] not in entry.files.values():
        unused.add(monitor["sample"])
    return [file for file in dict.fromkeys(files_needed(entry)) if file not in unused]
