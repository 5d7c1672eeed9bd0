"""Getting a program out of a deck or a tape, by letting it load itself on the simulator.

Nothing here knows the layout of a card, so any loader will do. Loading is over when the last card
that the machine asks for has been read, and control has passed out of the loader.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Final

from assembler.disasm.decoding import Instruction
from assembler.disasm.tracing import Trace
from assembler.parse.source import ORIGIN
from cards.code import END_OF_LINE, RECORD_MARK
from cards.errors import MediaError
from cards.media import CoreImage, Deck, Medium, Tape
from ibm1620.debug.startup import Build, builds_from, start, without_title
from simulator.isa import (
    ADD_TABLE,
    INSTRUCTION_LENGTH,
    MULTIPLY_TABLE,
    PRODUCT_START,
    TABLES,
    TABLES_END,
    Indicator,
)
from simulator.machine import TAPE_BOOT, Machine
from simulator.snapshot import Snapshot
from simulator.stops import Stop

#: The halt and the branch to the entry, and the last branch of our loader.
START_UP: Final = range(19)
FINISH: Final = range(72, 79)
FINISH_DIGITS: Final = bytes([4, 9, 0, 0, 0, 0, 0])

MOST_STEPS_BETWEEN_READS: Final = 1_000_000  # Clearing all of core takes far fewer.
_START_UP_STEPS = 3
_FILLER = 7
_CLEAR_STRETCH = re.compile(b"(?<=\0{%d})\0{80,}(?:\\Z|(?=\0\0))" % INSTRUCTION_LENGTH)


@dataclass(frozen=True)
class Load:
    """The result of letting a deck or a tape load itself."""

    build: Build
    entry: int
    core: bytes  # As it is at `restart`.
    restart: Snapshot  # After the last read and before any halt; at 00000, if it went there.
    restart_address: int
    unread: Deck | Tape  # Without blank cards.
    rest: Deck | Tape  # All that is left in the reader.
    ran_early: bool  # Whether something above the tables ran before the last read.
    wrote_early: bool  # Whether it typed, printed or punched before `restart`.

    @property
    def is_still_in_loader(self) -> bool:
        """Whether there is more to read, and nothing above the tables has run or is about to."""
        return self.entry < ORIGIN and not self.ran_early and not self.unread.is_empty

    def machine_at_restart(self) -> Machine:
        """A new machine, as loading left it, that is about to go on from `restart_address`."""
        machine = Machine(*self.build)
        machine.restore(self.restart)
        machine.ic = self.restart_address
        return machine


@dataclass(frozen=True)
class Contents:
    """A program without its loader, and what a reader should know of how it was found."""

    digits: dict[int, int]
    entry: int
    notes: tuple[str, ...]
    core: bytes  # With the loader and the tables.
    loaded: Load | None  # None for a core image.


def load(
    medium: Deck | Tape,
    name: str,
    least: Build,
    boot: str = TAPE_BOOT,
    stop_at_output: bool = False,
) -> Load:
    """Load on the smallest machine that will do, from `least` upward.

    With `stop_at_output`, a program that has begun to type or punch is given nothing more to read.
    """
    failures = []
    for build in builds_from(least):
        try:
            return _Feeder(medium, name, build, stop_at_output).run(boot)
        except MediaError as failure:
            failures.append(failure)
    raise failures[0]


def unread_length(medium: Deck | Tape) -> int:
    """The number of cards in a deck, or of frames in a tape."""
    return len(medium.cards if isinstance(medium, Deck) else medium.frames)


def load_up_to(
    medium: Deck | Tape,
    build: Build,
    left: int,
    boot: str = TAPE_BOOT,
    microseconds: int | None = None,
) -> Machine:
    """A machine that has read all but the last `left` cards or frames, or has stopped trying.

    It also gives up if it reads nothing in this much 1620 time.
    """
    machine = Machine(*build)
    start(machine, medium, boot)
    machine.watch.after_transfer = lambda *_: unread_in(machine) <= left
    before = None
    while left < unread_in(machine) != before:
        before = unread_in(machine)
        if machine.run(MOST_STEPS_BETWEEN_READS, microseconds=microseconds).reason != "limit":
            break
    machine.watch.after_transfer = None
    return machine


def unread_in(machine: Machine) -> int:
    """The number of cards and frames that are waiting in a machine's readers."""
    return machine.reader.waiting + len(machine.tape_reader.tape) - machine.tape_reader.position


def contents(
    medium: Medium, name: str, least: Build, boot: str = TAPE_BOOT, stop_at_output: bool = False
) -> Contents:
    """The digits that a deck, a tape or a core image defines, and its entry."""
    notes, loaded = [], None
    if isinstance(medium, CoreImage):
        core, entry = medium.digits, 0
        addresses = set(range(len(core)))
    elif not isinstance(medium, Deck | Tape):
        raise MediaError(name, f"this is {medium.description}, not a program")
    else:
        loaded = load(medium, name, least, boot, stop_at_output)
        core, entry = loaded.core, loaded.entry
        addresses = _addresses_loaded(medium, name, loaded, boot, stop_at_output)
        if loaded.ran_early:
            notes.append(
                "An overlay, or a loader above 00401, ran before the end of the load. This is "
                "core as the last part left it. What that replaced is not shown."
            )
        if isinstance(loaded.unread, Deck) and (left := len(loaded.unread.cards)):
            notes.append(
                f"Loading left {left} of the cards, as data or overlays. They follow DEND."
            )
        elif not loaded.unread.is_empty:
            notes.append(
                "The end of the tape was left unread, as data or overlays. It follows DEND."
            )
    if len(addresses) > 0.9 * len(core):  # All of core was cleared, or copied.
        notes.append("Long stretches of zeros are left out, so core must be clear.")
        for stretch in _CLEAR_STRETCH.finditer(core):
            addresses.difference_update(range(*stretch.span()))
    digits = {address: core[address] for address in sorted(addresses)}
    for address in list(_not_the_program(core, digits, entry)):
        digits.pop(address, None)
    return Contents(digits, entry, tuple(notes), core, loaded)


def _addresses_loaded(
    medium: Deck | Tape, name: str, loaded: Load, boot: str, stop_at_output: bool
) -> set[int]:
    """The addresses that loading sets, found by loading again over other digits."""
    everything = set(range(len(loaded.core)))
    try:
        again = _Feeder(medium, name, loaded.build, stop_at_output, _FILLER).run(boot)
    except MediaError:
        return everything  # This loader needs a clear core.
    if (again.entry, again.unread) != (loaded.entry, loaded.unread):
        return everything
    # A digit that is not zero was set too, even if the loader made it from the one before.
    return {at for at in everything if loaded.core[at] or again.core[at] == loaded.core[at]}


def standard_tables(core: bytes) -> Iterable[int]:
    """The addresses of each arithmetic table, and of the mark after them, that is as usual."""
    standard = bytes(MULTIPLY_TABLE) + TABLES + bytes([RECORD_MARK])
    for first, end in pairwise((MULTIPLY_TABLE, ADD_TABLE, TABLES_END, len(standard))):
        if core[first:end] == standard[first:end]:
            yield from range(first, end)


def _not_the_program(core: bytes, digits: dict[int, int], entry: int) -> Iterable[int]:
    """The addresses of the standard tables, and of what the loader left that is not used."""
    yield from standard_tables(core)
    is_our_loader = core[FINISH.start : FINISH.stop] == FINISH_DIGITS
    if entry >= ORIGIN or is_our_loader:
        yield from FINISH
    if entry >= ORIGIN:
        if is_our_loader:  # It leaves zeros wherever the program defines nothing.
            is_used = any(core[START_UP.stop : FINISH.start] + core[FINISH.stop : MULTIPLY_TABLE])
        else:
            is_used = _relies_on(Trace(digits, entry), range(START_UP.stop, PRODUCT_START))
        yield from START_UP if is_used else range(MULTIPLY_TABLE)


def _relies_on(trace: Trace, area: range) -> bool:
    """Whether a program uses an area that it does not fill for itself."""
    fills = ("TD", "TDM", "TF", "TFM", "TR", "RN", "RA")
    is_scratch = any(code.name in fills and code.p.value in area for code in trace.code.values())
    return not is_scratch and not trace.uses.keys().isdisjoint(area)


class _Feeder:
    """Feeds a machine one card or one record at a time, so as to see each read."""

    def __init__(
        self, medium: Deck | Tape, name: str, build: Build, stop_at_output: bool, filler: int = 0
    ) -> None:
        self._stop_at_output = stop_at_output
        self._name, self._build = name, build
        self._machine = Machine(*build)
        self._machine.core[:] = bytes([filler]) * build.memory
        self._is_deck = isinstance(medium, Deck)
        self._cards = without_title(medium.cards) if isinstance(medium, Deck) else []
        records = medium.records() if isinstance(medium, Tape) else []
        self._records = [record for record in records if record[-1] == END_OF_LINE]
        self._count = len(self._cards) + len(self._records)
        self._title_cards = len(medium.cards) - self._count if isinstance(medium, Deck) else 0
        self._fed = 0

    def run(self, boot: str) -> Load:
        """Load the program, and find its entry."""
        machine = self._machine
        if not self._count:
            raise MediaError(self._name, "there is no card or record in it to load")
        start(machine, self._part(0, 1), boot)
        self._note_fed()
        if not self._is_deck:
            machine.run(1)  # The read that was typed in.
        after_read, reader = machine.snapshot(), 0
        while self._wants_more(stop := machine.run(MOST_STEPS_BETWEEN_READS)):
            machine.supply(self._part(self._fed, self._fed + 1))
            machine.run(1)
            self._note_fed()
            after_read, reader = machine.snapshot(), stop.address
        if self._has_failed(stop):
            raise self._failure(stop)

        machine.restore(after_read)
        ran = self._ran_so_far(boot)
        # A loader that reads from low core lives there; an overlay may reuse any other address.
        loaded = self._find_entry(loader=ran if reader >= ORIGIN else set())
        if self._stop_at_output and loaded.wrote_early:
            machine.restore(after_read)
            loaded = self._load_as_it_stands(machine.ic)
        is_cut_short = self._is_reading(stop) and max(stop.address, loaded.entry) < ORIGIN
        if is_cut_short and self._count > 1 and self._fed == self._count:
            raise self._failure(stop)
        return replace(loaded, ran_early=max(ran, default=0) >= ORIGIN)

    def _ran_so_far(self, boot: str) -> set[int]:
        """The address of each instruction that has been run."""
        again = Machine(*self._build)
        start(again, self._part(0, self._count), boot)
        again.watch.profiling = True
        again.run(self._machine.instructions)
        return set(again.watch.profile())

    def _note_fed(self) -> None:
        self._fed += 1
        self._machine.indicators[Indicator.LAST_CARD] = self._fed == len(self._cards)

    def _wants_more(self, stop: Stop) -> bool:
        """Whether the loader is reading. An RA above the tables reads the program's data."""
        if self._stop_at_output and any(output(self._machine)):
            return False
        is_data = stop.address >= ORIGIN and self._operation_at(stop.address) == "RA"
        return self._is_reading(stop) and self._fed < self._count and not is_data

    def _has_failed(self, stop: Stop) -> bool:
        """Whether the loader went wrong, and not a program that had already started."""
        is_in_low_core = stop.address < ORIGIN
        if stop.reason == "check" or not self._operation_at(stop.address):
            return is_in_low_core or not self._unread().is_empty
        is_stuck = stop.reason in ("limit", "no-feed") and not self._is_reading(stop)
        return is_stuck and is_in_low_core and not self._unread().is_empty

    def _is_reading(self, stop: Stop) -> bool:
        reader = self._machine.reader if self._is_deck else self._machine.tape_reader
        return stop.reason == "no-feed" and stop.device == reader.name

    def _operation_at(self, address: int) -> str:
        operation = Instruction(self._machine.core.read(address, 2)).operation
        return operation.mnemonic if operation else ""

    def _find_entry(self, loader: set[int]) -> Load:
        """Run on from the last read, through the loader's halt, until it leaves the loader."""
        machine = self._machine
        machine.watch.breakpoints = {0, *range(ORIGIN, machine.memory, 2)} - (loader - {0})
        stop = machine.run(MOST_STEPS_BETWEEN_READS)
        has_started = self._stop_at_output and any(output(machine))
        if stop.reason not in ("halt", "breakpoint") and not has_started:
            raise self._failure(stop)
        if stop.address == 0:
            return self._start_up()
        loaded = self._load_as_it_stands(stop.address)
        if stop.reason == "halt" and machine.run(_START_UP_STEPS).reason == "breakpoint":
            return replace(loaded, entry=machine.ic)
        return loaded

    def _start_up(self) -> Load:
        """Find the entry from 00000, where there is either a halt and a branch, or the program."""
        at_zero = self._load_as_it_stands(0)
        for _ in range(_START_UP_STEPS):
            operation = self._operation_at(self._machine.ic)
            if operation not in ("H", "NOP", "B") or (operation, self._machine.ic) == ("B", 0):
                break
            self._machine.watch.pass_breakpoint()
            self._machine.run(1)
            if self._machine.ic >= ORIGIN:
                return replace(at_zero, entry=self._machine.ic)
        return at_zero

    def _load_as_it_stands(self, address: int) -> Load:
        machine = self._machine
        wrote = any(output(machine))
        core, moment = bytes(machine.core), machine.snapshot()
        unread, rest = self._unread(), self._part(self._fed, self._count)
        return Load(self._build, address, core, moment, address, unread, rest, False, wrote)

    def _part(self, first: int, end: int) -> Deck | Tape:
        """Some of the cards, or of the records."""
        if self._is_deck:
            return Deck(self._cards[first:end])
        return Tape(b"".join(self._records[first:end]))

    def _unread(self) -> Deck | Tape:
        if self._is_deck:
            return Deck([card for card in self._cards[self._fed :] if card.strip()])
        return self._part(self._fed, self._count)

    def _failure(self, stop: Stop) -> MediaError:
        kind, unit = ("deck", "card") if self._is_deck else ("tape", "record")
        cause = f"this {kind} does not load itself: {stop}"
        if self._is_reading(stop):
            cause = f"the {kind} ends while its loader is still reading"
        elif stop.reason == "limit":
            cause = f"this {kind} does not load itself: its loader never finishes"
        return MediaError(self._name, cause, f"{unit} {self._title_cards + self._fed}")


def output(machine: Machine) -> tuple[str, ...]:
    """All that a machine has typed, punched and printed."""
    return machine.paper, *("".join(device.log.since()) for device in machine.devices.outputs)
