"""The console typewriter. Its paper is Unicode text, with a combining overbar for each flag."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Final

from cards.code import BY_TEXT, CHARACTERS, FLAG
from cards.errors import OperatorError
from cards.media import Paper
from cards.text import show_character, upper
from simulator.arguments import whole_number
from simulator.devices.device import Device, Download
from simulator.devices.transfer import (
    BUSY,
    CONTROL,
    READ_NUMERIC,
    READS,
    WRITE_ALPHA,
    WRITES,
    Transfer,
    Wait,
)
from simulator.log import Log
from simulator.saved_state import SavedValue, saved_log
from simulator.stops import Cause

OVERBAR: Final = "\u0305"
INVALID: Final = {1: "Ж", 2: "▮"}  # What each model types for a code that is no character.
CHARACTER_TIME: Final = {1: 100_000, 2: 64_516}
PAPER_KEPT: Final = 4_000_000  # Characters. At least half of this is always kept.
INSERT_LENGTH: Final = 100
WIDEST: Final = 1_000_000  # Columns.

FLAG_KEY: Final = "~"
CORRECTION_KEY: Final = "\b"

_MARKS = {"|": "‡", "}": "≢"}
_PLAIN = {BY_TEXT[text].digit: _MARKS.get(text, text) for text in "0123456789@|}"}

#: What is typed for each digit, and for each alphameric pair.
NUMERIC_TYPE: Final = _PLAIN | {digit | FLAG: text + OVERBAR for digit, text in _PLAIN.items()}
ALPHA_TYPE: Final = {c.pair: c.text for c in CHARACTERS if c.text not in '|!}"'} | {0x50: "-"}

_NUMERIC_KEYS = frozenset("0123456789 @|}~\n\t\b")
_ALPHA_KEYS = _NUMERIC_KEYS | BY_TEXT.keys() - set(']!"')
_OTHER_SPELLINGS = str.maketrans("‡≢`", "|}~")
_FLAGGED = re.compile(f"(.){OVERBAR}")


class Typewriter(Device):
    """The console typewriter, which both types and takes the operator's keys."""

    name, number, operations = "typewriter", 1, (CONTROL, *READS, *WRITES)
    download = Download("paper", "paper.txt")

    def __init__(self) -> None:
        self._width = 80
        self._tabs = tuple(range(9, 81, 8))
        self.column = 0  # The number of characters to the left of the carriage.
        self.flag_pending = False  # Whether the flag key has been pressed for the next digit.
        self.ready_at = 0
        self.log = Log(PAPER_KEPT, [])

    @property
    def width(self) -> int:
        """The number of columns before the right margin."""
        return self._width

    @width.setter
    def width(self, columns: int) -> None:
        self._width = whole_number(columns, "the typewriter's width", 1, WIDEST)

    @property
    def tabs(self) -> tuple[int, ...]:
        """The columns that have tab stops, counted from 1."""
        return self._tabs

    @tabs.setter
    def tabs(self, columns: Iterable[int]) -> None:
        self._tabs = tuple(whole_number(column, "a tab stop", 0, WIDEST) for column in columns)

    @property
    def paper(self) -> str:
        """All that has been typed."""
        return "".join(self.log.since())

    def contents(self) -> Paper:
        """All that has been typed."""
        return Paper(self.paper)

    def save_state(self) -> dict[str, Any]:
        """The margin, the tab stops, the place of the carriage, and the paper."""
        names = ("width", "tabs", "column", "flag_pending", "ready_at")
        return {name: getattr(self, name) for name in names} | {"log": saved_log(self.log)}

    def load_state(self, saved: SavedValue, version: int) -> None:
        """Take the state that `save_state` gave."""
        self._width = saved["width"].number(range(1, WIDEST + 1))
        self._tabs = tuple(saved["tabs"].list_of(int, range(WIDEST + 1)))
        self.column = saved["column"].number(range(WIDEST + 1))
        self.flag_pending = saved["flag_pending"].of_type(bool)
        self.ready_at = saved["ready_at"].number()
        self.log = saved["log"].log(self.log.limit)

    def perform(self, transfer: Transfer) -> Wait | None:
        """Type a record, move the carriage, or wait for the operator to type."""
        transfer.wait_until(self.ready_at)
        if transfer.op in READS:
            wanted = "digits" if transfer.op == READ_NUMERIC else "text"
            return Wait(
                "typewriter", f"the typewriter is waiting for {wanted}", Cause.TYPING_NEEDED
            )
        if transfer.op == CONTROL:
            self._control(transfer)
            return None
        codes, ended = transfer.take_record()
        characters, invalid = _typed_characters(codes, transfer.op == WRITE_ALPHA, transfer.model)
        if invalid is not None:
            transfer.report_bad_character(
                f"the typewriter has no character for the code {invalid:02X}"
            )
        self._type_characters(characters)
        transfer.spend(len(codes) * CHARACTER_TIME[transfer.model])
        return None if ended else BUSY

    def _control(self, transfer: Transfer) -> None:
        """Obey Q11: 1 spaces, 2 returns and 8 tabs. On a Model 2, 3 backspaces and 4 indexes."""
        function = transfer.modifier & 0x0F
        if transfer.model == 1:
            transfer.spend(CHARACTER_TIME[1])  # A guess: IBM gives no times for the Model 1.
        else:
            if function == 2:  # The processor goes on while the carriage is still returning.
                self.ready_at = transfer.clock + 124_000 + 676_000 * self.column // self.width
            transfer.spend(124_000 if function in (2, 4) else 56_000)
        match function:
            case 1:
                self._type_characters([" "])
            case 2:
                self._return_carriage()
            case 8:
                self._tab()
            case 3 if transfer.model == 2 and self.column:
                self.log, self.column = self.log.plus("\b"), self.column - 1
            case 4 if transfer.model == 2:
                self.log = self.log.plus("\n" + " " * self.column)

    def _type_characters(self, characters: Sequence[str]) -> None:
        """Type. The carriage returns by itself just before a character that would not fit."""
        room = max(self._width - self.column, 0)
        if 0 < len(characters) <= room:
            self.log = self.log.plus("".join(characters))
            self.column += len(characters)
            return
        lines = [characters[:room]]
        lines += [
            characters[at : at + self.width] for at in range(room, len(characters), self.width)
        ]
        self.column = len(lines[-1]) + (self.column if len(lines) == 1 else 0)
        if characters:
            self.log = self.log.plus("\n".join(map("".join, lines)))

    def _return_carriage(self) -> None:
        self.log, self.column = self.log.plus("\n"), 0

    def _tab(self) -> None:
        stop = min((tab - 1 for tab in self.tabs if tab - 1 > self.column), default=self.width)
        self._type_characters([" "] * (min(stop, self.width) - self.column))

    def press(self, transfer: Transfer, text: str) -> None:
        """Press keys during a read. If any cannot be pressed, none is."""
        numeric = transfer.op == READ_NUMERIC
        keys = upper(_FLAGGED.sub(r"~\1", text)).translate(_OTHER_SPELLINGS)
        _check_keys(transfer, keys)
        for key in keys:
            transfer.spend(CHARACTER_TIME[transfer.model])
            if key == FLAG_KEY:
                self.flag_pending = numeric
            elif key == "\n":
                self._return_carriage()
            elif key == "\t":
                self._tab()
            elif key == CORRECTION_KEY:
                transfer.advance(-transfer.width)
                self.log = self.log.plus("\u0336")  # Strikes through the character before.
            else:
                flagged, self.flag_pending = self.flag_pending, False
                transfer.store(BY_TEXT[key], FLAG if flagged else 0)
                self._type_characters([_MARKS.get(key, key) + (OVERBAR if flagged else "")])


@lru_cache(maxsize=256)
def _typed_characters(
    codes: bytes, alphameric: bool, model: int
) -> tuple[tuple[str, ...], int | None]:
    """The characters that are typed for these codes, and the lowest code that has none."""
    faces = ALPHA_TYPE if alphameric else NUMERIC_TYPE
    invalid = min(set(codes) - faces.keys(), default=None)
    return tuple([faces.get(code, INVALID[model]) for code in codes]), invalid


def _check_keys(transfer: Transfer, keys: str) -> None:
    numeric = transfer.op == READ_NUMERIC
    for position, key in enumerate(keys, 1):
        if key not in (_NUMERIC_KEYS if numeric else _ALPHA_KEYS):
            cause = f"{show_character(key)} (key {position}) is not on the 1620's keyboard"
            if key in _ALPHA_KEYS:
                cause = (
                    f"{show_character(key)} (key {position}) cannot be typed at a numeric read, "
                    "which takes digits, ~ to flag the next one, and | for a record mark"
                )
            raise OperatorError(cause)
        if key == CORRECTION_KEY and transfer.model == 1:
            raise OperatorError("only the Model 2 has a correction key")
    if transfer.inserting:
        _check_insert(transfer.address, keys)


def _check_insert(address: int, keys: str) -> None:
    """Refuse keys that do not fit an INSERT. Its hundredth digit ends it, past correcting."""
    for key in re.sub("[~\n\t]", "", keys):
        if address == INSERT_LENGTH:
            raise OperatorError(f"INSERT takes at most {INSERT_LENGTH} digits")
        address += -1 if key == CORRECTION_KEY else 1
        if address < 0:
            raise OperatorError("INSERT has no digit to correct")
