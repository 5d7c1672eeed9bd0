"""Changing some of the digits that a deck, a tape or a core image loads, and nothing else.

Nothing here relies on the layout of a card. A change is tried on the simulator, and is kept only if
the program then loads as before but for the wanted digits.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Final, NamedTuple

from assembler.assembled import as_columns
from assembler.output.deck import data_card
from cards.code import BY_COLUMN, BY_DIGIT, BY_FRAME, COLUMNS, END_OF_LINE, VALUE
from cards.errors import MediaError
from cards.media import CoreImage, Deck, Medium, Tape
from cards.text import count
from ibm1620.debug.startup import Build, start
from ibm1620.recovery.extraction import load, load_up_to, output, unread_in, unread_length
from simulator.isa import MEMORY_SIZES, MULTIPLY_TABLE
from simulator.machine import TAPE_BOOT, Machine

# Added cards read each other with two instructions at this address. The tables later replace those.
_RELAY: Final = MULTIPLY_TABLE
_DIGITS_ON_ADDED_CARD = 6
_SPARE_MICROSECONDS = 1_000_000
_PLACES_FOR_ADDED_CARDS = 8  # They are tried in front of each of this many cards.
_READS_SEARCHED = 3  # A digit is looked for on this many cards, back from the one last read.


class Patched(NamedTuple):
    """A patched deck, tape or core image, and a line about each thing that was done to it."""

    medium: Medium
    report: list[str]


class _Store(NamedTuple):
    """The moment at which loading stores a digit."""

    last_read: int  # The index of the latest card or record that had been read.
    step: int  # The number of instructions that had started.


def apply_patch(
    medium: Medium, digits: Mapping[int, int], name: str, least: Build, boot: str = TAPE_BOOT
) -> Patched:
    """The medium with these digits, by address. Raise MediaError if one cannot be put in."""
    if isinstance(medium, CoreImage):
        core = bytearray(medium.digits.ljust(_core_for(digits), b"\0"))
        report = [f"changed {_addresses([a for a in digits if core[a] != digits[a]])}"]
        for address, digit in digits.items():
            core[address] = digit
        return Patched(CoreImage(bytes(core), medium.tabs), report if core != medium.digits else [])
    if not isinstance(medium, Deck | Tape):
        raise MediaError(name, f"this is {medium.description}, not a program")
    least = least._replace(memory=max(least.memory, _core_for(digits)))
    return _Patcher(medium, name, least, boot).run(digits)


class _Patcher:
    """Holds a deck as a list of cards, or a tape as a list of records with a character a frame."""

    def __init__(self, medium: Deck | Tape, name: str, least: Build, boot: str) -> None:
        self._name, self._boot = name, boot
        self._is_deck = isinstance(medium, Deck)
        self._unit = "card" if self._is_deck else "record"
        self._loaded = load(medium, name, least, boot, stop_at_output=True)
        if self._loaded.is_still_in_loader:
            self._loaded = load(medium, name, least, boot)
        if isinstance(medium, Deck):
            self._pieces = list(medium.cards)
            self._left = unread_length(self._loaded.rest)
        else:
            self._pieces = [record.decode("latin-1") for record in medium.records()]
            run_out = medium.frames.rpartition(bytes([END_OF_LINE]))[2]
            self._left = unread_length(self._loaded.rest) + len(run_out)
        self._core = bytearray(self._loaded.core)  # As `_pieces` loads it.

        finished = self._loaded.machine_at_restart()
        self._steps = finished.instructions
        # A wrong change may send the loader into a move that never ends, so trials are timed.
        self._patience = finished.microseconds + _SPARE_MICROSECONDS
        read = load_up_to(medium, self._loaded.build, self._left, boot)
        self._steps_after_reading = self._steps - read.instructions
        self._ending = self._ending_of(self._pieces)

    def run(self, digits: Mapping[int, int]) -> Patched:
        """Change each digit where it is punched, and add cards for those that are not."""
        wanted = {at: digits[at] for at in sorted(digits) if digits[at] != self._core[at]}
        for address, digit in wanted.items():
            if digit not in BY_DIGIT:
                cause = f"no card or tape can hold the digit {digit:02X} (hex)"
                raise MediaError(self._name, cause, f"address {address:05}")
        changes: dict[int, list[int]] = {}
        unplaced, last_stores = {}, self._stores(wanted)
        for address, stores in last_stores.items():
            if (index := self._change(address, wanted[address], stores)) is None:
                unplaced[address] = wanted[address]
            else:
                changes.setdefault(index, []).append(address)
        report = [
            f"{self._unit} {index + 1}: changed {_addresses(addresses)}"
            for index, addresses in sorted(changes.items())
        ]
        reloaded = [at for at in unplaced if last_stores[at]]
        # The latest card is first, so that an added card does not move those still to be found.
        for address in sorted(reloaded, key=lambda at: last_stores[at][-1], reverse=True):
            if added := self._add_data_card(address, unplaced[address], last_stores[address][-1]):
                report.append(added)
                del unplaced[address]
        if unplaced:
            report.append(self._add(unplaced))
        if wanted and not self._loaded.unread.is_empty:
            report.append(
                f"the {self._unit}s that are read after the program starts are as they were; "
                "if they are an overlay, they may replace the patch"
            )
        return Patched(self._medium(self._pieces), report)

    def _stores(self, wanted: Mapping[int, int]) -> dict[int, list[_Store]]:
        """Each store that loading makes to each of these addresses, in order."""
        stores: dict[int, list[_Store]] = {}
        machine = Machine(*self._loaded.build)
        start(machine, self._medium(self._pieces), self._boot)
        beginning = machine.snapshot()
        for address in wanted:
            machine.restore(beginning)
            machine.watch.watchpoints = [address]
            is_on_first_card = self._is_deck and address < COLUMNS
            stores[address] = [self._store_now(machine)] if is_on_first_card else []
            while machine.run(self._steps - machine.instructions).watched is not None:
                stores[address].append(self._store_now(machine))
        return stores

    def _store_now(self, machine: Machine) -> _Store:
        unread, index = unread_in(machine), len(self._pieces) - 1
        while unread > 0:
            unread -= 1 if self._is_deck else len(self._pieces[index])
            index -= 1
        return _Store(index, machine.instructions)

    def _change(self, address: int, digit: int, stores: list[_Store]) -> int | None:
        """Change the column that a digit comes from, if there is one. Return its card's index."""
        latest = stores[::-1][:_READS_SEARCHED]
        for back, store in product(range(_READS_SEARCHED), latest):
            if (index := store.last_read - back) < 0:
                continue
            for piece in self._changes_to(index, address, digit, store.step):
                pieces = [*self._pieces[:index], piece, *self._pieces[index + 1 :]]
                if self._keep_if_right(pieces, {address: digit}):
                    return index
        return None

    def _changes_to(self, index: int, address: int, digit: int, step: int) -> Iterator[str]:
        """Each form of a card, with one column changed, that has stored the digit by this step."""
        old, new = self._pieces[index], self._punched(as_columns(bytes([digit])))
        characters = (BY_COLUMN.get(c) if self._is_deck else BY_FRAME.get(ord(c)) for c in old)
        changes = [
            old[:column] + new + old[column + 1 :]
            for column, character in enumerate(characters)
            if character and character.digit & VALUE == self._core[address] & VALUE
        ]
        earlier = self._pieces[:index]
        if len(earlier) < 2:  # There may be only a title in front, and so no machine to try it on.
            yield from changes
            return
        machine = load_up_to(self._medium(earlier), self._loaded.build, 0, self._boot)
        before = machine.snapshot()
        for piece in changes:
            machine.restore(before)
            machine.supply(self._medium([piece, *self._pieces[index + 1 :][:_READS_SEARCHED]]))
            machine.run(max(step - machine.instructions, 0), microseconds=self._patience)
            if machine.core[address] == digit:
                yield piece

    def _add_data_card(self, address: int, digit: int, store: _Store) -> str:
        """Load a digit again, by a condensed card, if the loader takes those. Say what was done.

        A record mark ends what a card loads, so one cannot be made or unmade where it is punched.
        """
        index, card = store.last_read + 1, data_card(address, digit, self._loaded.build.memory)
        pieces = [*self._pieces[:index], card, *self._pieces[index:]]
        if self._is_deck and self._keep_if_right(pieces, {address: digit}):
            return f"added 1 card after card {index}, for {address:05}"
        return ""

    def _add(self, digits: dict[int, int]) -> str:
        """Add cards or records that store these digits, and then start the loader as usual."""
        stores = [f"15{at:05}0000{as_columns(bytes([digit]))}" for at, digit in digits.items()]
        if self._is_deck:
            relay, size = f"49{_RELAY:05}", _DIGITS_ON_ADDED_CARD
            texts = ["".join(stores[at : at + size]) + relay for at in range(0, len(stores), size)]
            texts = [f"36{_RELAY:05}00500{relay}", "3600000005004900000", *texts]
            added = [text.ljust(COLUMNS) for text in texts]
        else:
            added = [self._punched(f"{TAPE_BOOT}{s}4900000") + chr(END_OF_LINE) for s in stores]
        for index in range(min(_PLACES_FOR_ADDED_CARDS, len(self._pieces))):
            if self._keep_if_right([*self._pieces[:index], *added, *self._pieces[index:]], digits):
                number = count(len(added), self._unit)
                return (
                    f"added {number} before {self._unit} {index + 1}, for {_addresses([*digits])}"
                )
        cause = (
            f"{_addresses([*digits])} cannot be patched: no {self._unit} has a place that loads "
            f"only that, and added {self._unit}s are undone by the loader or leave other digits "
            "changed. Use disasm, change the source, and use asm"
        )
        raise MediaError(self._name, cause)

    def _keep_if_right(self, pieces: list[str], digits: Mapping[int, int]) -> bool:
        """Adopt these pieces, if they load as the present ones do but for these digits."""
        expected = self._core.copy()
        for address, digit in digits.items():
            expected[address] = digit
        if self._ending_of(pieces) != (expected, *self._ending[1:]):
            return False
        self._pieces, self._core = pieces, expected
        return True

    def _ending_of(self, pieces: list[str]) -> tuple[object, ...]:
        """Core, and all else that matters of the machine, when these pieces have loaded."""
        medium, build = self._medium(pieces), self._loaded.build
        machine = load_up_to(medium, build, self._left, self._boot, self._patience)
        machine.run(self._steps_after_reading, microseconds=self._patience)
        return bytes(machine.core), machine.ic, unread_in(machine), output(machine)

    def _punched(self, text: str) -> str:
        """Text as the columns of a card, or as frames."""
        return text if self._is_deck else "".join(chr(BY_COLUMN[column].frame) for column in text)

    def _medium(self, pieces: list[str]) -> Deck | Tape:
        return Deck(pieces) if self._is_deck else Tape.from_output(pieces)


def _core_for(digits: Mapping[int, int]) -> int:
    return min(size for size in MEMORY_SIZES if size > max(digits, default=0))


def _addresses(addresses: list[int]) -> str:
    """Addresses as text, with each run of them shortened, as in 00402-00405, 00500."""
    members = set(addresses)
    firsts = sorted(at for at in members if at - 1 not in members)
    lasts = sorted(at for at in members if at + 1 not in members)
    runs = zip(firsts, lasts, strict=True)
    return ", ".join(f"{a:05}" if a == b else f"{a:05}-{b:05}" for a, b in runs)
