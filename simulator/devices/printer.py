"""The 1443 printer. Its paper is text: a line feed for each line moved, a bare CR to overprint."""

from collections.abc import Iterable
from typing import Any

from cards.code import FLAG, NUMERIC_BLANK
from cards.errors import UserError
from cards.media import STANDARD_CARRIAGE_TAPE, Paper
from simulator.arguments import whole_number
from simulator.devices.device import Download, FileOption, OutputDevice
from simulator.devices.transfer import (
    CONTROL,
    DUMP,
    WRITE_ALPHA,
    WRITE_NUMERIC,
    WRITES,
    Transfer,
    Wait,
    no_feed,
)
from simulator.devices.typewriter import ALPHA_TYPE, PAPER_KEPT, WIDEST
from simulator.isa import CARRIAGE_CODES, Indicator
from simulator.saved_state import SavedValue, saved_log

_BUFFER = 197
_TRANSFER_TIME = {1: 8060, 2: 2100}
_PRINT_CYCLE = {1: 355_000, 2: 205_000}  # With one space, 150 and 240 lines a minute.

_DIGITS = dict(enumerate("0123456789")) | dict(enumerate("-JKLMNOPQR", FLAG))
_PRINTED = {
    WRITE_NUMERIC: _DIGITS | {NUMERIC_BLANK: " ", NUMERIC_BLANK | FLAG: " "},
    DUMP: _DIGITS | dict(zip(b"\x0a\x1a\x0f\x1f\x0c\x1c", "‡WGX@*", strict=True)),
    WRITE_ALPHA: ALPHA_TYPE | {0x22: "‡", 0x02: "?", 0x12: "!", 0x35: ":"},
}

# For each Q10 Q11, read as hex: its mnemonic, and its channel or its count of lines.
_ORDERS = {
    int(str(code), 16): (mnemonic, number)
    for mnemonic, codes in CARRIAGE_CODES.items()
    for number, code in enumerate(codes, 1)
}
_SINGLE_SPACE = 0x21


class Printer(OutputDevice):
    """The 1443 line printer, whose carriage tape says where each skip stops."""

    name, number, operations = "printer", 9, (CONTROL, *WRITES)
    medium = Paper
    option = FileOption("printer", "Add the 1443's lines to this file.")
    download = Download("printout", "printout.txt")

    def __init__(self) -> None:
        super().__init__(PAPER_KEPT)
        self._width = 120
        self._carriage_tape: tuple[int, ...] = STANDARD_CARRIAGE_TAPE
        self.row = 0  # The row of the carriage tape that is at the print line.
        self.after = _SINGLE_SPACE  # The order to carry out after the next line.
        self.printed = False  # Whether this line of the paper already has print on it.
        self.ready_at = 0

    @property
    def width(self) -> int:
        """The number of print positions: 120, or with an option 144."""
        return self._width

    @width.setter
    def width(self, positions: int) -> None:
        self._width = whole_number(positions, "the printer's width", 1, WIDEST)

    @property
    def carriage_tape(self) -> tuple[int, ...]:
        """The holes in each row of the carriage tape. Bit 0 is channel 1."""
        return self._carriage_tape

    @carriage_tape.setter
    def carriage_tape(self, rows: Iterable[int]) -> None:
        tape = tuple(whole_number(row, "a row of a carriage tape", 0, 0xFFF) for row in rows)
        if not tape:
            raise UserError("a carriage tape needs at least one row")
        self._carriage_tape, self.row = tape, self.row % len(tape)

    @property
    def paper(self) -> str:
        """All that has been printed."""
        return "".join(self.log.since())

    def perform(self, transfer: Transfer) -> Wait | None:
        """Print a line, or carry out an order to the carriage."""
        if not self.ready:
            return no_feed("the 1443 printer has no paper")
        transfer.wait_until(self.ready_at)
        self.ready_at = transfer.clock
        if transfer.op != CONTROL:
            self._print(transfer)
        elif transfer.modifier not in _ORDERS:
            _report_check(transfer, f"the printer has no carriage code {transfer.modifier:02X}")
        else:
            mnemonic, channel = _ORDERS[transfer.modifier]
            if mnemonic in ("SKIP", "SKAP") and not self._lines_to(channel):
                return no_feed(f"the printer's carriage tape has no hole in channel {channel}")
            if mnemonic in ("SKIP", "SPIM"):
                self._move(transfer, transfer.modifier)
            else:
                self.after = transfer.modifier
        transfer.set_indicator(Indicator.PRINTER_BUSY, self.ready_at > transfer.clock)
        return None

    def save_state(self) -> dict[str, Any]:
        """The printer's settings, the place of its carriage, and its paper."""
        names = ("ready", "width", "carriage_tape", "row", "after", "printed", "ready_at")
        return {name: getattr(self, name) for name in names} | {"log": saved_log(self.log)}

    def load_state(self, saved: SavedValue, version: int) -> None:
        """Take the state that `save_state` gave."""
        self.ready, self.printed = saved["ready"].of_type(bool), saved["printed"].of_type(bool)
        self._width = saved["width"].number(range(1, WIDEST + 1))
        self._carriage_tape = tuple(saved["carriage_tape"].list_of(int, range(0x1000)))
        self.row = saved["row"].number(range(len(self._carriage_tape)))
        self.after, self.ready_at = saved["after"].number(), saved["ready_at"].number()
        self.log = saved["log"].log(self.log.limit)

    def _print(self, transfer: Transfer) -> None:
        # A dump fills the buffer even past the end of a module, as IBM's test DT0043 expects.
        length = None if transfer.op == DUMP else transfer.record_length(_BUFFER)
        codes = transfer.take(_BUFFER if length is None else length)
        faces = _PRINTED[transfer.op]
        if invalid := set(codes) - faces.keys():
            _report_check(transfer, f"the printer has no character for the code {min(invalid):02X}")
        if line := "".join([faces.get(code, " ") for code in codes[: self.width]]).rstrip():
            self.log, self.printed = self.log.plus(f"\r{line}" if self.printed else line), True
        transfer.spend(_TRANSFER_TIME[transfer.model])
        self.ready_at += _PRINT_CYCLE[transfer.model]
        if transfer.modifier & 1 == 0 or self.after != _SINGLE_SPACE:
            self._move(transfer, self.after)
            self.after = _SINGLE_SPACE

    def _lines_to(self, channel: int) -> int:
        """The number of lines that a skip to a channel moves; 0 if nothing would stop it."""
        rows = self._carriage_tape
        if rows == STANDARD_CARRIAGE_TAPE:
            return len(rows) - self.row
        ahead = (
            n
            for n in range(1, len(rows) + 1)
            if rows[(self.row + n) % len(rows)] >> channel - 1 & 1
        )
        return next(ahead, 0)

    def _move(self, transfer: Transfer, order: int) -> None:
        mnemonic, number = _ORDERS.get(order, _ORDERS[_SINGLE_SPACE])
        lines = number if mnemonic in ("SPIM", "SPAP") else self._lines_to(number)
        for _ in range(lines):
            self.row = (self.row + 1) % len(self._carriage_tape)
            if not (holes := self._carriage_tape[self.row]):
                continue
            for indicator, channel in ((Indicator.CHANNEL_9, 9), (Indicator.CHANNEL_12, 12)):
                if holes & (1 << channel - 1 | 1):  # Channel 1 turns both off.
                    transfer.set_indicator(indicator, bool(holes >> channel - 1 & 1))
        self.log, self.printed = self.log.plus("\n" * lines), False
        self.ready_at += 35_000 + 10_000 * lines


def _report_check(transfer: Transfer, cause: str) -> None:
    """Set printer check, and write check with it."""
    transfer.report_bad_character(cause)
    transfer.set_indicator(Indicator.PRINTER_CHECK)
