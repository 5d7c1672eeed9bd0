"""Running an entry of the library, for any front end: its settings, its runner and its outcome."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cards.media import Deck, Medium
from ibm1620.console.runner import Runner
from ibm1620.console.settings import RunSettings, open_run
from ibm1620.console.startup import Build
from ibm1620.library.catalogue import Entry, LibraryFile, find_entry
from ibm1620.library.fetching import fetch
from ibm1620.storage import reading
from simulator.devices.device import OutputDevice


class Prepared(NamedTuple):
    """An entry whose files are at hand, and whose compiler, if it has one, has done its passes."""

    entry: Entry
    settings: RunSettings
    #: What the compiler typed.
    listing: str = ""


class EntryRunner(Runner):
    """A runner that knows, from the catalogue, when a program is over and when it has failed."""

    entry: Entry
    #: Why the program failed, if it did.
    failure = ""
    _line = ""  # The line of paper that is being typed.
    _paper_to_show = ""
    _explained: tuple[str, ...] = ()

    def tick(self, seconds: float = 0) -> None:
        """Run as any runner does, and then quit if the program is over."""
        super().tick(seconds)
        self._read_paper()
        stop, entry = self.machine.stop, self.entry
        if stop.reason == "halt" and not (self.busy or self.is_opening):
            self.failure = self.failure or entry.failing_halts.get(str(stop.address), "")
            is_last_halt = entry.ends_at_halt or stop.address in entry.ends_at
            if is_last_halt and (self.script is None or self.script.is_used_up):
                self.has_quit = True
        if self.failure:
            self.pause()
            self.has_quit = True

    def _read_paper(self) -> None:
        """Look for the entry's messages. Whatever is typed after a failure's line is not shown."""
        for piece in super().new_paper().splitlines(keepends=True):
            if self.failure and not self._line:
                break
            self._paper_to_show += piece
            self._line += piece
            for message, meaning in self.entry.failures.items():
                if message in self._line:
                    self.failure = f"{message}: {meaning}"
            self._explained += tuple(
                message
                for message in self.entry.explanations
                if message in self._line and message not in self._explained
            )
            if piece.endswith("\n"):
                self._line = ""

    def new_paper(self) -> str:
        """What has been typed since this was last called."""
        self._read_paper()
        paper, self._paper_to_show = self._paper_to_show, ""
        return paper

    def explanations(self) -> list[str]:
        """The meaning of each coded message that the program has typed."""
        return [f"{code}: {self.entry.explanations[code]}." for code in self._explained]

    def take_results(self) -> list[str]:
        """The lines that the program punched or printed as its result, and that no file took."""
        devices: dict[str, OutputDevice] = {
            "punch": self.machine.punch,
            "printer": self.machine.printer,
        }
        lines = []
        for name in self.entry.shows:
            pieces = self.outputs.take_unsaved(devices[name])
            lines += pieces if name == "punch" else "".join(pieces).splitlines()
        return [line.rstrip() for line in lines]


def build_for(entry: Entry) -> Build:
    """The machine that an entry asks for."""
    return Build(entry.machine.model, entry.machine.memory)


def prepare(entry: Entry, chosen: RunSettings, notify: Callable[[str], None]) -> Prepared:
    """Get an entry's files, and do any passes that come before the program runs.

    `chosen` has the user's files and settings. The entry supplies each setting that is None.
    """

    def path(key: str) -> str:
        return str(fetch(entry.files[key], notify))

    settings = _with_machine_setup(entry, chosen, path)
    if not entry.system:
        files = [path(key) for key in entry.load]
        if chosen.spelling != "standard":  # That is the spelling of the user's files alone.
            return Prepared(entry, _starting(settings, *map(reading.read_medium, files)))
        return Prepared(entry, _starting(settings, *files))

    source, *data = _source_and_data(entry, chosen, notify)
    if entry.is_for_monitor:
        return Prepared(entry, settings._replace(files=[source, *data]))

    from ibm1620.library.systems import SYSTEMS, Request

    settings = settings._replace(files=data, other_inputs=[source])
    request = Request(source, settings, lambda key: reading.read_as(Deck, path(key)), notify)
    last = SYSTEMS[entry.system](request)
    settings = _starting(settings._replace(opening_actions=last.steps), last.deck)
    return Prepared(entry, settings, last.listing)


def _source_and_data(entry: Entry, chosen: RunSettings, notify: Callable[[str], None]) -> list[str]:
    """The name of the source that an entry's system is to run, and then the names of its data."""
    names = [str(fetch(entry.files[key], notify)) for key in entry.source]
    names += [name for name in chosen.files if isinstance(name, str)]
    if names:
        return names
    sample = entry.files["sample"]
    notify(f"No file was given, so this runs the sample {sample.name}.")
    return [str(fetch(sample, notify))]


def _starting(settings: RunSettings, *programs: str | Medium) -> RunSettings:
    return settings._replace(files=[*programs, *settings.files])


def _with_machine_setup(
    entry: Entry, chosen: RunSettings, path: Callable[[str], str]
) -> RunSettings:
    """The user's settings, with the entry's in place of each that the user left alone."""
    setup, device_files = entry.machine, dict(chosen.device_files)
    if not device_files.get("disk"):
        device_files["disk"] = [disk if disk == "blank" else path(disk) for disk in setup.disks]
    if setup.plot and not device_files.get("plot"):
        device_files["plot"] = [f"{entry.name}.svg"]
    carriage_tape = chosen.carriage_tape
    if not carriage_tape and "carriage-tape" in entry.files:
        carriage_tape = path("carriage-tape")
    overflow = chosen.stop_on_overflow
    chance = str(random.randrange(1000, 50_000))
    return chosen._replace(
        device_files=device_files,
        opening_actions=[step.replace("{chance}", chance) for step in entry.steps],
        switches=chosen.switches or [digit == "1" for digit in setup.switches],
        stop_on_overflow=setup.overflow == "stop" if overflow is None else overflow,
        typewriter_width=chosen.typewriter_width or setup.width,
        tabs=chosen.tabs or setup.tabs,
        printer_width=chosen.printer_width or setup.printer_width,
        carriage_tape=carriage_tape,
    )


@contextmanager
def open_entry(
    prepared: Prepared, notify: Callable[[str], None], kind: type[EntryRunner] = EntryRunner
) -> Iterator[EntryRunner]:
    """Give a runner that is ready to tick. Its punch and printer work even without files."""
    with open_run(prepared.settings, notify, kind) as runner:
        assert isinstance(runner, EntryRunner)
        runner.entry = prepared.entry
        runner.machine.punch.connect()
        runner.machine.printer.connect()
        yield runner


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
