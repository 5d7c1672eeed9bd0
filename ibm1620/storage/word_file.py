"""A player's own list of words for JOTTO."""

import os
import warnings
from collections.abc import Callable

from cards.text import decode_text, split_lines
from ibm1620.identification import Kind
from ibm1620.identification.advice import naming_wrong_file
from ibm1620.storage.reading import FileName, read_bytes
from programs.jotto.vocabulary import playable_words, shipped_words


def read_words(path: FileName | None, notify: Callable[[str], None] = warnings.warn) -> list[str]:
    """The five-letter words of a text file; without one, those that are shipped."""
    if path is None:
        return shipped_words()
    data, name = read_bytes(path), os.fspath(path)
    with naming_wrong_file(data, name, "a list of words", [Kind.TEXT]):
        return playable_words(split_lines(decode_text(data, name)), name, notify)
