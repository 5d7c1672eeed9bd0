"""The 1622 card reader and punch. Each buffers one card, and the processor waits only for that."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from cards.code import BY_COLUMN, BY_DIGIT, BY_PAIR, BY_TEXT, COLUMNS, FLAG, NUMERIC_BLANK, rows_of
from cards.deck_files import as_deck
from simulator.devices.transfer import (
    DUMP,
    READS,
    WRITE_ALPHA,
    WRITE_NUMERIC,
    WRITES,
    Device,
    Transfer,
    Wait,
    no_feed,
)
from simulator.isa import Indicator
from simulator.log import Log

CARDS_KEPT: Final = 200_000  # In the stacker. At least half of this is always kept.

# Microseconds, by model. Each processor has the 1622 of the same model number.
_TRANSFER_TIME = {1: 3400, 2: 1700}
_READ_CYCLE = {1: 240_000, 2: 120_000}
_PUNCH_CYCLE = {1: 480_000, 2: 240_000}

_NUMERIC = {digit: character.text for digit, character in BY_DIGIT.items()} | {
    NUMERIC_BLANK: " ",
    NUMERIC_BLANK | FLAG: " ",
}
_PUNCHED = {
    WRITE_NUMERIC: _NUMERIC,
    DUMP: _NUMERIC | {FLAG: "-"},
    WRITE_ALPHA: {pair: character.text for pair, character in BY_PAIR.items()},
}


@dataclass
class CardReader(Device):
    name = "card reader"
    operations = READS

    deck: tuple[str, ...] = ()
    position: int = 0
    ready_at: int = 0

    @property
    def hopper(self) -> list[str]:
        """The cards still to be read."""
        return list(self.deck[self.position :])

    @property
    def waiting(self) -> int:
        """How many those are."""
        return len(self.deck) - self.position

    def add(self, cards: Iterable[str]) -> None:
        self.deck, self.position = (*self.hopper, *as_deck(cards)), 0

    def run_out(self) -> list[str]:
        """Take the unread cards out of the hopper."""
        cards, self.deck, self.position = self.hopper, (), 0
        return cards

    def perform(self, transfer: Transfer) -> Wait | None:
        if self.position == len(self.deck):
            return no_feed("READER NO FEED: the card reader's hopper is empty")
        for number, column in enumerate(self.deck[self.position], 1):
            if column not in BY_COLUMN:
                holes = "-".join(map(str, rows_of(column)))
                transfer.fail(f"the holes {holes} in column {number} of a card are no character")
            transfer.store(BY_COLUMN.get(column) or BY_TEXT[" "])
        self.position += 1
        if self.position == len(self.deck):
            transfer.light(Indicator.LAST_CARD)
        transfer.wait_until(self.ready_at)
        self.ready_at = transfer.clock + _READ_CYCLE[transfer.model]
        transfer.spend(_TRANSFER_TIME[transfer.model])
        return None


@dataclass
class CardPunch(Device):
    name = "card punch"
    operations = WRITES

    ready: bool = True  # False when it has no blank cards.
    taken: int = 0
    ready_at: int = 0
    log: Log = field(default_factory=lambda: Log(CARDS_KEPT * COLUMNS, []))

    @property
    def stacker(self) -> list[str]:
        """The cards that have been punched and not yet taken."""
        return self.log.since(self.taken)

    def take(self) -> list[str]:
        cards, self.taken = self.stacker, self.log.end
        return cards

    def perform(self, transfer: Transfer) -> Wait | None:
        if not self.ready:
            return no_feed("PUNCH NO FEED: the card punch has no blank cards")
        texts = _PUNCHED[transfer.op]
        for _ in range(0, transfer.dump_length() if transfer.op == DUMP else 1, COLUMNS):
            codes = transfer.take(COLUMNS)
            if invalid := set(codes) - texts.keys():
                transfer.fail(f"the card punch has no character for the code {min(invalid):02X}")
            else:
                self.log = self.log.plus("".join([texts[code] for code in codes]))
            transfer.wait_until(self.ready_at)
            self.ready_at = transfer.clock + _PUNCH_CYCLE[transfer.model]
            transfer.spend(_TRANSFER_TIME[transfer.model])
        return None
