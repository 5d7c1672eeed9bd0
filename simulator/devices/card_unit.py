"""The 1622 card reader and punch. Each buffers one card, and the processor waits only for that."""

from collections.abc import Iterable
from typing import Any, Final

from cards.code import BY_COLUMN, BY_DIGIT, BY_PAIR, COLUMNS, FLAG, NUMERIC_BLANK, rows_of
from cards.deck_files import as_card, as_deck
from cards.media import Deck
from cards.text import count
from simulator.core import Indicators
from simulator.devices.device import Download, FileOption, InputDevice, OutputDevice
from simulator.devices.transfer import (
    DUMP,
    READ_ALPHA,
    READ_NUMERIC,
    READS,
    WRITE_ALPHA,
    WRITE_NUMERIC,
    WRITES,
    Transfer,
    Wait,
    no_feed,
)
from simulator.isa import Indicator
from simulator.saved_state import SavedValue, saved_log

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
# For each kind of read, the digits that each character stores, as a table for `str.translate`.
_READ = {
    READ_NUMERIC: {ord(text): chr(c.digit) for text, c in BY_COLUMN.items()},
    READ_ALPHA: {ord(text): chr(c.pair >> 4) + chr(c.pair & 15) for text, c in BY_COLUMN.items()},
}


def _blank_bad_columns(card: str, transfer: Transfer) -> str:
    """A card with a blank, and a read check, for each column whose holes are no character."""
    for number, column in enumerate(card, 1):
        if column not in BY_COLUMN:
            holes = "-".join(map(str, rows_of(column)))
            transfer.report_bad_character(
                f"the holes {holes} in column {number} of a card are no character"
            )
    return "".join(column if column in BY_COLUMN else " " for column in card)


class CardReader(InputDevice):
    """The 1622's reader, with its hopper of cards."""

    name, number, operations = "card reader", 5, READS
    medium = Deck
    action = FileOption("cards", "add cards to the hopper")
    status_heading = "Cards"

    def __init__(self) -> None:
        self.deck: tuple[str, ...] = ()
        self.position = 0  # The number of cards of the deck that have been read.
        self.ready_at = 0

    @property
    def hopper(self) -> list[str]:
        """The cards still to be read."""
        return list(self.deck[self.position :])

    @property
    def waiting(self) -> int:
        """The number of cards in the hopper."""
        return len(self.deck) - self.position

    def supply(self, medium: Deck, indicators: Indicators) -> None:
        """Put cards in the hopper, behind any that are there."""
        self.add(medium.cards, indicators)

    def add(self, cards: Iterable[str], indicators: Indicators) -> None:
        """Put text in the hopper as cards, or refuse it if it cannot be punched."""
        self.deck, self.position = (*self.hopper, *as_deck(cards)), 0
        if self.deck:
            indicators[Indicator.LAST_CARD] = False

    def describe_supply(self, medium: Deck, file_name: str) -> str:
        """Say how many cards were put in the hopper."""
        return f"Put {count(len(medium.cards), 'card')} in the hopper."

    def run_out(self) -> list[str]:
        """Take the unread cards out of the hopper."""
        cards, self.deck, self.position = self.hopper, (), 0
        return cards

    def perform(self, transfer: Transfer) -> Wait | None:
        """Read one card into core."""
        if self.position == len(self.deck):
            return no_feed("READER NO FEED: the card reader's hopper is empty")
        card = self.deck[self.position]
        if not card.isascii():
            card = _blank_bad_columns(card, transfer)
        transfer.store_all(card.translate(_READ[transfer.op]).encode())
        self.position += 1
        if self.position == len(self.deck):
            transfer.set_indicator(Indicator.LAST_CARD)
        transfer.wait_until(self.ready_at)
        self.ready_at = transfer.clock + _READ_CYCLE[transfer.model]
        transfer.spend(_TRANSFER_TIME[transfer.model])
        return None

    def status(self) -> str:
        """Say how many cards are in the hopper."""
        return f"{self.waiting} in the hopper"

    def save_state(self) -> dict[str, Any]:
        """The deck, and how much of it has been read."""
        return {"deck": self.deck, "position": self.position, "ready_at": self.ready_at}

    def load_state(self, saved: SavedValue, version: int) -> None:
        """Take the state that `save_state` gave."""
        deck = saved["deck"]
        self.deck = tuple(deck.checked(as_card, card) for card in deck.list_of(str))
        self.position = saved["position"].number(range(len(self.deck) + 1))
        self.ready_at = saved["ready_at"].number()


class CardPunch(OutputDevice):
    """The 1622's punch, with its stacker. Each piece of its log is a card."""

    name, number, operations = "card punch", 4, WRITES
    medium = Deck
    option = FileOption("punch", "Add punched cards to this file.")
    needs_file = False
    download = Download("cards", "cards.txt")
    status_heading = "Cards"

    def __init__(self) -> None:
        super().__init__(CARDS_KEPT * COLUMNS)
        self.taken = 0  # The number of cards that have been taken from the stacker.
        self.ready_at = 0

    @property
    def stacker(self) -> list[str]:
        """The cards that have been punched and not yet taken."""
        return self.log.since(self.taken)

    @property
    def stacked(self) -> int:
        """The number of cards in the stacker."""
        return max(self.log.end - max(self.taken, self.log.dropped), 0)

    def take(self) -> list[str]:
        """Take the cards out of the stacker, and return them."""
        cards, self.taken = self.stacker, self.log.end
        return cards

    def perform(self, transfer: Transfer) -> Wait | None:
        """Punch one card; or, for a dump, as many as reach the end of the module."""
        if not self.ready:
            return no_feed("PUNCH NO FEED: the card punch has no blank cards")
        texts = _PUNCHED[transfer.op]
        for _ in range(0, transfer.dump_length() if transfer.op == DUMP else 1, COLUMNS):
            codes = transfer.take(COLUMNS)
            if invalid := set(codes) - texts.keys():
                transfer.report_bad_character(
                    f"the card punch has no character for the code {min(invalid):02X}"
                )
            else:
                self.log = self.log.plus("".join([texts[code] for code in codes]))
            transfer.wait_until(self.ready_at)
            self.ready_at = transfer.clock + _PUNCH_CYCLE[transfer.model]
            transfer.spend(_TRANSFER_TIME[transfer.model])
        return None

    def status(self) -> str:
        """Say how many cards are in the stacker."""
        return f"{self.stacked} in the stacker"

    def contents(self) -> Deck:
        """The cards in the stacker."""
        return Deck(self.stacker)

    def describe_output(self, pieces: int) -> str:
        """Say how many cards it punched."""
        return f"It punched {count(pieces, 'card')}."

    def save_state(self) -> dict[str, Any]:
        """The punched cards, and how many of them have been taken."""
        log = saved_log(self.log)
        return {"ready": self.ready, "taken": self.taken, "ready_at": self.ready_at, "log": log}

    def load_state(self, saved: SavedValue, version: int) -> None:
        """Take the state that `save_state` gave."""
        self.ready = saved["ready"].of_type(bool)
        self.taken, self.ready_at = saved["taken"].number(), saved["ready_at"].number()
        self.log = saved["log"].log(self.log.limit, check_piece=as_card)
