"""A player's own list of words for JOTTO."""

import re
from collections.abc import Callable, Iterable

from cards.text import split_lines
from ibm1620.files.input_file import InputFile
from ibm1620.files.reading import FileName
from ibm1620.files.recognition import Kind
from programs.jotto.vocabulary import playable_words, shipped_words, with_words_added


def read_words(path: FileName | None, notify: Callable[[str], None]) -> list[str]:
    """The five-letter words of a text file; without one, those that are shipped."""
    if path is None:
        return shipped_words()
    with (file := InputFile.read(path)).expecting("a list of words", [Kind.TEXT]):
        return playable_words(split_lines(file.text), file.name, notify)


def read_vocabulary(
    path: FileName | None, additions: Iterable[str], notify: Callable[[str], None]
) -> list[str]:
    """The words of `read_words`, then those of each addition: words between commas, or a file.

    An addition is taken for a file's name if it has no comma, and has more than letters.
    """
    words = read_words(path, notify)
    for addition in additions:
        is_file = "," not in addition and not addition.replace(" ", "").isalpha()
        added = read_words(addition, notify) if is_file else re.findall(r"[^,\s]+", addition)
        words = with_words_added(words, added)
    return words
