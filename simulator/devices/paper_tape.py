"""The 1621 tape reader and the 1624 tape punch."""

from dataclasses import dataclass, field
from typing import Final

from cards.code import (
    BY_DIGIT,
    BY_FRAME,
    BY_PAIR,
    BY_TEXT,
    END_OF_LINE,
    TAPE_FEED,
    VALUE,
    Character,
)
from simulator.devices.transfer import (
    BUSY,
    READS,
    WRITE_ALPHA,
    WRITES,
    Device,
    Transfer,
    Wait,
    no_feed,
)
from simulator.log import Log

FRAMES_KEPT: Final = 4_000_000  # At least half of this is always kept.

#: With the binary feature these reach the same two devices, and six channels are two octal digits.
BINARY_PUNCH: Final = 32
BINARY_READER: Final = 33

_STRETCH = 60_000  # The frames that are read in one step: enough to fill any core.
_READ_TIME = 6667
_PUNCH_TIME = 66_667

_NUMERIC_FRAMES = {digit: c.frame for digit, c in BY_DIGIT.items() if digit & VALUE != 0x0B}
_ALPHA_FRAMES = {pair: character.frame for pair, character in BY_PAIR.items()} | {0x26: 0x3E}


def _binary_frame(pair: int) -> int:
    channels = (pair & 0x60) | (pair & 0x10) >> 1 | pair & 0x07
    return channels if channels.bit_count() % 2 else channels | 0x10


_BINARY_FRAMES = {pair: _binary_frame(pair) for pair in range(256)}
_BINARY_CHARACTERS = {
    _binary_frame(pair): Character("", pair, 0, 0, 0) for pair in range(256) if not pair & 0x88
}


@dataclass
class TapeReader(Device):
    name = "tape reader"
    operations = READS

    tape: bytes = b""
    position: int = 0

    def mount(self, tape: bytes) -> None:
        """Put in a new tape. A read that ran off the end of the last one goes on with it."""
        self.tape, self.position = bytes(tape), 0

    def perform(self, transfer: Transfer) -> Wait | None:
        characters = _BINARY_CHARACTERS if transfer.device == BINARY_READER else BY_FRAME
        pause = self.position + _STRETCH
        while self.position < len(self.tape):
            if self.position == pause:
                return BUSY
            frame = self.tape[self.position]
            self.position += 1
            transfer.spend(_READ_TIME)
            if frame == END_OF_LINE:
                transfer.store(BY_TEXT["|"])
                return None
            if frame in characters:
                transfer.store(characters[frame])
            elif frame != TAPE_FEED:
                transfer.fail(
                    f"frame {self.position} of the tape, {frame:02X} hex, is no character"
                )
                transfer.store(BY_TEXT[" "])
        unended = self.tape.rstrip(bytes([TAPE_FEED]))[-1:] not in (b"", bytes([END_OF_LINE]))
        why = ", and the last record has no end-of-line code" if unended else ""
        return no_feed(f"READER NO FEED: the tape reader is out of tape{why}")


@dataclass
class TapePunch(Device):
    name = "tape punch"
    operations = WRITES

    ready: bool = True  # False when it has no blank tape.
    log: Log = field(default_factory=lambda: Log(FRAMES_KEPT, []))  # A character for each frame.

    @property
    def tape(self) -> bytes:
        return self.tape_since(0)

    def tape_since(self, mark: int) -> bytes:
        return "".join(self.log.since(mark)).encode("latin-1")

    def perform(self, transfer: Transfer) -> Wait | None:
        if not self.ready:
            return no_feed(
                "PUNCH NO FEED: the tape punch has no tape "
                "(the 1627 plotter, which shares device 02, is not simulated)"
            )
        frames = _ALPHA_FRAMES if transfer.op == WRITE_ALPHA else _NUMERIC_FRAMES
        if transfer.device == BINARY_PUNCH:
            frames = _BINARY_FRAMES
        codes, ended = transfer.take_record()
        if invalid := set(codes) - frames.keys():
            transfer.fail(f"the tape punch has no character for the code {min(invalid):02X}")
        punched = [frames[code] for code in codes if code in frames] + [END_OF_LINE] * ended
        self.log = self.log.plus(bytes(punched).decode("latin-1"))
        transfer.spend(len(punched) * _PUNCH_TIME)
        return None if ended else BUSY
