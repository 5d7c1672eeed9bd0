"""Undoing what web pages, word processors and Markdown do to the text of a source."""

import re
from typing import Final

_BLANKS = "\xa0\u1680\u202f\u205f\u2800\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63"
_WIDE_LETTERS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_LOOKALIKES: Final = _WIDE_LETTERS | {
    ord(character): ord(meant)
    for characters, meant in ((_BLANKS, " "), (_DASHES, "-"), ("\u2217", "*"))
    for character in characters
}
# Page breaks, soft hyphens, joiners, marks of direction, variation selectors, byte-order marks.
_INVISIBLE = re.compile(
    "[\f\v\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]"
)
_HTML_BLANK = re.compile("&nbsp;|&#160;")
_FENCE = re.compile(r"\s*((```+|~~~+)[^`~]*|(</?(pre|code)\b[^>]*>)+\s*)")


def plain(text: str) -> str:
    """Return text as it looks: with ASCII blanks and dashes, and no invisible characters."""
    if text.isascii() and not any(character in text for character in "\f\v&"):
        return text
    return _INVISIBLE.sub("", _HTML_BLANK.sub(" ", text)).translate(_LOOKALIKES)


def plain_width(typed: str, end: int) -> int:
    """Return how many columns `typed[:end]` takes. An `&nbsp;` counts only once it is whole."""
    for blank in _HTML_BLANK.finditer(typed):
        if blank.start() < end < blank.end():
            end = blank.start()
    return len(plain(typed[:end]).expandtabs())


def is_fence(row: str) -> bool:
    """Return whether a line only opens or closes a block of code in Markdown or HTML."""
    return _FENCE.fullmatch(row) is not None
