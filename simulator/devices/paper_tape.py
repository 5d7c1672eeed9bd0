"""The 1621 tape reader and the 1624 tape punch."""

from typing import Any, Final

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
from cards.media import Tape
from simulator.core import Indicators
from simulator.devices.device import Download, FileOption, InputDevice, OutputDevice
from simulator.devices.transfer import (
    BUSY,
    READS,
    WRITE_ALPHA,
    WRITES,
    Transfer,
    Wait,
    no_feed,
)
from simulator.saved_state import SavedValue, saved_log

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


class TapeReader(InputDevice):
    """The 1621, which reads a record of tape at a time."""

    name, number, operations = "tape reader", 3, READS
    binary_number = BINARY_READER
    medium = Tape
    action = FileOption("tape", "mount a tape on the reader")
    option = FileOption("tape", "Mount this tape on the reader.")

    def __init__(self) -> None:
        self.tape = b""
        self.position = 0  # The number of frames that have been read.

    def mount(self, tape: bytes) -> None:
        """Put in a new tape. A read that ran off the end of the last one goes on with it."""
        if isinstance(tape, str | int):
            raise TypeError("a tape is bytes, one for each frame, as read_tape gives them")
        self.tape, self.position = bytes(tape), 0

    def supply(self, medium: Tape, indicators: Indicators) -> None:
        """Mount a tape in place of the one that is there."""
        self.mount(medium.frames)

    def supply_behind(self, medium: Tape, indicators: Indicators) -> None:
        """Splice a tape onto the end of the one that is there."""
        self.mount(self.tape[self.position :] + medium.frames)

    def perform(self, transfer: Transfer) -> Wait | None:
        """Read frames into core, up to an end-of-line code."""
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
                transfer.report_bad_character(
                    f"frame {self.position} of the tape, {frame:02X} hex, is no character"
                )
                transfer.store(BY_TEXT[" "])
        unended = self.tape.rstrip(bytes([TAPE_FEED]))[-1:] not in (b"", bytes([END_OF_LINE]))
        why = ", and the last record has no end-of-line code" if unended else ""
        return no_feed(f"READER NO FEED: the tape reader is out of tape{why}")

    def save_state(self) -> dict[str, Any]:
        """The tape, and how much of it has been read."""
        return {"tape": self.tape.hex(), "position": self.position}

    def load_state(self, saved: SavedValue, version: int) -> None:
        """Take the state that `save_state` gave."""
        self.tape = saved["tape"].checked(bytes.fromhex, saved["tape"].of_type(str))
        self.position = saved["position"].number(range(len(self.tape) + 1))


class TapePunch(OutputDevice):
    """The 1624. Its log has a character for each frame."""

    name, number, operations = "tape punch", 2, WRITES
    binary_number = BINARY_PUNCH
    medium = Tape
    option = FileOption("tape-punch", "Add punched tape to this file.")
    download = Download("tape", "punched.pt")

    def __init__(self) -> None:
        super().__init__(FRAMES_KEPT)

    @property
    def tape(self) -> bytes:
        """The frames that have been punched."""
        return Tape.from_output(self.log.since()).frames

    def perform(self, transfer: Transfer) -> Wait | None:
        """Punch a record, and an end-of-line code for its record mark."""
        if not self.ready:
            return no_feed("PUNCH NO FEED: device 02, the tape punch or the plotter, has no paper")
        frames = _ALPHA_FRAMES if transfer.op == WRITE_ALPHA else _NUMERIC_FRAMES
        if transfer.device == BINARY_PUNCH:
            frames = _BINARY_FRAMES
        codes, ended = transfer.take_record()
        if invalid := set(codes) - frames.keys():
            transfer.report_bad_character(
                f"the tape punch has no character for the code {min(invalid):02X}"
            )
        punched = [frames[code] for code in codes if code in frames] + [END_OF_LINE] * ended
        self.log = self.log.plus(bytes(punched).decode("latin-1"))
        transfer.spend(len(punched) * _PUNCH_TIME)
        return None if ended else BUSY

    def save_state(self) -> dict[str, Any]:
        """The punched tape."""
        return {"ready": self.ready, "log": saved_log(self.log)}

    def load_state(self, saved: SavedValue, version: int) -> None:
        """Take the state that `save_state` gave."""
        self.ready = saved["ready"].of_type(bool)
        self.log = saved["log"].log(self.log.limit, "latin-1")
