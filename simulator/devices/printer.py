"""The 1443 printer. Its paper is text: a line feed for each line moved, a bare CR to overprint."""

from dataclasses import dataclass, field
from typing import Final

from cards.code import FLAG, NUMERIC_BLANK
from simulator.devices.transfer import (
    CONTROL,
    DUMP,
    WRITE_ALPHA,
    WRITE_NUMERIC,
    WRITES,
    Device,
    Transfer,
    Wait,
    no_feed,
)
from simulator.devices.typewriter import ALPHA_TYPE, PAPER_KEPT
from simulator.isa import CARRIAGE_CODES, Indicator
from simulator.log import Log

#: A carriage tape has one row for each line of the form. Bit 0 of a row is channel 1.
STANDARD_CARRIAGE_TAPE: Final = (1, *[0] * 65)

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


@dataclass
class Printer(Device):
    name = "printer"
    operations = (CONTROL, *WRITES)

    ready: bool = True  # False when it has no paper.
    width: int = 120  # 144 was an option.
    carriage_tape: tuple[int, ...] = STANDARD_CARRIAGE_TAPE
    row: int = 0
    after: int = _SINGLE_SPACE  # The order to carry out after the next line.
    printed: bool = False  # Whether this line of the paper already has print on it.
    ready_at: int = 0
    log: Log = field(default_factory=lambda: Log(PAPER_KEPT, []))

    @property
    def paper(self) -> str:
        return "".join(self.log.since())

    def perform(self, transfer: Transfer) -> Wait | None:
        if not self.ready:
            return no_feed("the 1443 printer has no paper")
        transfer.wait_until(self.ready_at)
        self.ready_at = transfer.clock
        if transfer.op != CONTROL:
            self._print(transfer)
        elif transfer.modifier in _ORDERS:
            mnemonic, channel = _ORDERS[transfer.modifier]
            if mnemonic in ("SKIP", "SKAP") and not self._lines_to(channel):
                return no_feed(f"the printer's carriage tape has no hole in channel {channel}")
            if mnemonic in ("SKIP", "SPIM"):
                self._move(transfer, transfer.modifier)
            else:
                self.after = transfer.modifier
        transfer.light(Indicator.PRINTER_BUSY, self.ready_at > transfer.clock)
        return None

    def _print(self, transfer: Transfer) -> None:
        # A dump fills the buffer even past the end of a module, as IBM's test DT0043 expects.
        length = None if transfer.op == DUMP else transfer.record_length()
        codes = transfer.take(_BUFFER if length is None else min(length, _BUFFER))
        faces = _PRINTED[transfer.op]
        if invalid := set(codes) - faces.keys():
            transfer.fail(f"the printer has no character for the code {min(invalid):02X}")
            transfer.light(Indicator.PRINTER_CHECK)
        if line := "".join([faces.get(code, " ") for code in codes[: self.width]]).rstrip():
            self.log, self.printed = self.log.plus("\r" * self.printed + line), True
        transfer.spend(_TRANSFER_TIME[transfer.model])
        self.ready_at += _PRINT_CYCLE[transfer.model]
        if transfer.modifier & 1 == 0 or self.after != _SINGLE_SPACE:
            self._move(transfer, self.after)
            self.after = _SINGLE_SPACE

    def _lines_to(self, channel: int) -> int:
        """How far it is to the next hole in a channel; 0 if there is none."""
        rows = self.carriage_tape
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
            self.row = (self.row + 1) % len(self.carriage_tape)
            holes = self.carriage_tape[self.row]
            for indicator, channel in ((Indicator.CHANNEL_9, 9), (Indicator.CHANNEL_12, 12)):
                if holes & (1 << channel - 1 | 1):  # Channel 1 turns both off.
                    transfer.light(indicator, bool(holes >> channel - 1 & 1))
        self.log, self.printed = self.log.plus("\n" * lines), False
        self.ready_at += 35_000 + 10_000 * lines
