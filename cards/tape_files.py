"""Reads and writes paper tape, as a byte for each frame or as text."""

import re
from typing import Final

from cards.code import BY_FRAME, BY_TEXT, END_OF_LINE, TAPE_FEED
from cards.errors import MediaError, Remedy
from cards.text import show_character, upper

_COMMON = {text: c.frame for text, c in BY_TEXT.items() if text not in ']|!}"'} | {
    "^": 0x3E,
    "\n": END_OF_LINE,
}

#: For each spelling of text tape, a map from its characters to frames. Where two characters
#: have the same frame, the first is the one that is written.
TAPE_SPELLINGS: Final = {
    "standard": _COMMON
    | {"|": 0x2A, "!": 0x4A, "}": 0x2F, '"': 0x4F, "_": TAPE_FEED, "‡": 0x2A, "≢": 0x2F},
    "pt2ascii": _COMMON | {"#": 0x2A, '"': 0x4A, "%": 0x2F, "&": 0x4F, "'": 0x7A, "~": 0x5D},
}

_FRAMES_JUDGED = 100_000
_ODD_PARITY = bytes(frame for frame in range(0x80) if frame.bit_count() % 2)
# Frames that text never holds: the digits 1 to 9, the blank, and an end-of-line that is not UTF-8.
_NOT_TEXT = re.compile(b"[\x01-\x08\x10-\x19]|(?<![\x80-\xff])\x80")


def is_binary_tape(data: bytes) -> bool:
    """Return whether a file is frames of tape. It needs no end-of-line, and a few may be bad."""
    frames = data.lstrip(b"\0")[:_FRAMES_JUDGED]
    first_record, end_of_line, _ = frames.partition(bytes([END_OF_LINE]))
    if end_of_line and not first_record.translate(None, _ODD_PARITY):
        return True
    frames = frames.rstrip(b"\0")
    bad = len(frames.translate(None, _ODD_PARITY + bytes([END_OF_LINE])))
    allowed = max(len(frames) // 10, 1 if end_of_line and len(frames) > 3 else 0)
    return len(frames) > 2 and bad <= allowed and bool(_NOT_TEXT.search(frames))


def read_binary_tape(data: bytes) -> bytes:
    """Return a tape's frames without the blank leader, which an operator would thread past."""
    return data.lstrip(b"\0")


def read_text_tape(text: str, name: str, spelling: str = "standard") -> bytes:
    """Parse a tape that is written as text. `name` is the file's name, for errors."""
    if spelling not in TAPE_SPELLINGS:
        raise MediaError(name, f"tape has no spelling {spelling}: use {', '.join(TAPE_SPELLINGS)}")
    frames, text = TAPE_SPELLINGS[spelling], upper(text)
    if unknown := set(text) - frames.keys():
        at = min(map(text.index, unknown))
        cause = f"{show_character(text[at])} is not a character of paper tape"
        line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
        error = MediaError(name, cause, f"line {line}, column {column}")
        if text[at] in "#%&'~" and spelling == "standard":
            error.remedy = Remedy("give-spelling", "pt2ascii")
        raise error
    return bytes(frames[character] for character in text)


def write_text_tape(tape: bytes, name: str = "tape", spelling: str = "standard") -> str:
    """Return a tape as text, with a line for each record."""
    frames = TAPE_SPELLINGS[spelling]
    texts = {frame: text for text, frame in reversed(frames.items())}
    # A frame that this spelling lacks is written as text that reads as the same digits.
    texts = {0x7A: "!", 0x5D: "-", TAPE_FEED: ""} | texts
    tape = tape.rstrip(b"\0")
    if unknown := set(tape) - texts.keys():
        at = min(map(tape.index, unknown))
        cause = f"the holes {tape[at]:02X} (hex) have no character; only binary tape can keep them"
        raise MediaError(name, cause, f"frame {at + 1}")
    return "".join(texts[frame] for frame in tape)


def frame_text(frame: int) -> str:
    """Return one character that labels a frame in a picture."""
    if frame in BY_FRAME:
        return BY_FRAME[frame].text
    return {END_OF_LINE: "¶", TAPE_FEED: "_", 0: " "}.get(frame, "?")
