"""A player's own list of words for JOTTO."""

import os
import warnings
from collections.abc import Callable

from cards.text import split_lines
from ibm1620.storage.reading import FileName, read_text
from programs.jotto.vocabulary import playable_words, shipped_words


def read_words(path: FileName | None, notify: Callable[[str], None] = warnings.warn) -> list[str]:
    """The five-letter words of a text file; without one, those that are shipped."""
    if path is None:
        return shipped_words()
    return playable_words(split_lines(read_text(path)), os.fspath(path), notify)
