"""Changing some of the digits that a deck, a tape or a core image loads, and nothing else.

Nothing here knows the layout of a card. A change is tried on the simulator, and is kept only if the
program then loads as before but for the wanted digits.
"""

from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from assembler.assembled import as_columns
from cards.code import BY_COLUMN, BY_DIGIT, BY_FRAME, COLUMNS, END_OF_LINE, VALUE
from cards.errors import MediaError
from cards.media import CoreImage, Deck, Medium, Tape
from cards.text import count
from ibm1620.console.startup import Build, start
from ibm1620.convert.extraction import load, loaded_up_to, output, unread_in, unread_length
from simulator.isa import MEMORY_SIZES, MULTIPLY_TABLE
from simulator.machine import TAPE_BOOT, Machine

# Added cards read each other with two instructions at this address. The tables later replace those.
_RELAY: Final = MULTIPLY_TABLE
_DIGITS_ON_ADDED_CARD = 6
_PLACES_FOR_ADDED_CARDS = 8  # They are tried in front of each of this many cards.
_READS_SEARCHED = 3  # A digit is looked for on this many cards, back from the one last read.


class Patched(NamedTuple):
    """A patched deck, tape or core image, and a line about each thing that was done to it."""

    medium: Medium
    report: list[str]


def patched(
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
        if isinstance(medium, Deck):
            self._pieces = list(medium.cards)
            self._left = unread_length(self._loaded.rest)
        else:
            self._pieces = [record.decode("latin-1") for record in medium.records()]
            run_out = medium.frames.rpartition(bytes([END_OF_LINE]))[2]
            self._left = unread_length(self._loaded.rest) + len(run_out)
        self._core = bytearray(self._loaded.core)  # As `_pieces` loads it.

        finished = Machine(*self._loaded.build)
        finished.restore(self._loaded.restart)
        self._steps = finished.instructions
        read = loaded_up_to(medium, self._loaded.build, self._left, boot)
        self._steps_after_reading = self._steps - read.instructions
        self._ending = self._ending_of(self._pieces)

    def run(self, digits: Mapping[int, int]) -> Patched:
        """Change each digit where it is punched, and add cards for those that are not."""
        wanted = {at: digits[at] for at in sorted(digits) if digits[at] != self._core[at]}
        for address, digit in wanted.items():
            if digit not in BY_DIGIT:
                cause = f"no card or tape can hold the digit {digit:02X} (hex)"
                raise MediaError(self._name, cause, f"address {address:05}")
        stored = self._pieces_read_when_stored(wanted)
        changes: dict[int, list[int]] = {}
        unplaced, column = {}, 0
        for address, digit in wanted.items():
            place = address in stored and self._change(address, digit, stored[address], column)
            if place:
                index, column = place
                changes.setdefault(index, []).append(address)
            else:
                unplaced[address] = digit
        report = [
            f"{self._unit} {index + 1}: changed {_addresses(addresses)}"
            for index, addresses in sorted(changes.items())
        ]
        if unplaced:
            report.append(self._add(unplaced))
        if wanted and not self._loaded.unread.is_empty:
            report.append(
                f"the {self._unit}s that are read after the program starts are as they were; "
                "if they are an overlay, they may replace the patch"
            )
        return Patched(self._medium(self._pieces), report)

    def _pieces_read_when_stored(self, wanted: Mapping[int, int]) -> dict[int, list[int]]:
        """For each address, the index of the latest card that had been read at each store to it."""
        stored: dict[int, list[int]] = {}
        machine = Machine(*self._loaded.build)
        start(machine, self._medium(self._pieces), self._boot)
        beginning = machine.snapshot()
        for address in wanted:
            machine.restore(beginning)
            machine.watch.watchpoints = [address]
            unread = [unread_in(machine)] if self._is_deck and address < COLUMNS else []
            while machine.run(self._steps - machine.instructions).watched is not None:
                unread.append(unread_in(machine))
            if unread:
                stored[address] = [self._last_read(left) for left in unread[-_READS_SEARCHED:]]
        return stored

    def _last_read(self, unread: int) -> int:
        """The index of the last piece that has been read, when so many cards or frames are left."""
        index = len(self._pieces) - 1
        while unread > 0:
            unread -= 1 if self._is_deck else len(self._pieces[index])
            index -= 1
        return index

    def _change(
        self, address: int, digit: int, reads: list[int], previous_column: int
    ) -> tuple[int, int] | None:
        """Change the column that a digit comes from. Return its card's index and its own."""
        for index, column in self._places(self._core[address], reads, previous_column + 1):
            pieces, old = self._pieces.copy(), self._pieces[index]
            pieces[index] = (
                old[:column] + self._punched(as_columns(bytes([digit]))) + old[column + 1 :]
            )
            if self._keep_if_right(pieces, {address: digit}):
                return index, column
        return None

    def _places(self, digit: int, reads: list[int], likely: int) -> Iterator[tuple[int, int]]:
        """Each card and column that holds this digit and may be its source, the likeliest first."""
        indexes = (read - back for back in range(_READS_SEARCHED) for read in reversed(reads))
        for index in dict.fromkeys(index for index in indexes if index >= 0):
            piece = self._pieces[index]
            for column in sorted(range(len(piece)), key=lambda at: (at - likely) % len(piece)):
                text = piece[column]
                held = BY_COLUMN.get(text) if self._is_deck else BY_FRAME.get(ord(text))
                if held and held.digit & VALUE == digit & VALUE:
                    yield index, column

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
        machine = loaded_up_to(self._medium(pieces), self._loaded.build, self._left, self._boot)
        machine.run(self._steps_after_reading)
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
