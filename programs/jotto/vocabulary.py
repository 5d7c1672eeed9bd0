"""JOTTO's vocabulary: the deck that is shipped, and the words of any other list."""

import re
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Final

import cards
from cards.errors import MediaError, UserError
from cards.text import count, show_character, upper

#: The number of words that fit in core.
CAPACITY: Final = 4000

_DECK = Path(cards.__file__).with_name("decks") / "jotto-words.txt"
_PLAYABLE = re.compile("[A-Z]{5}")
_ALSO_IN_WORDS = "'’-" + "".join(map(chr, range(0x300, 0x370)))  # With the combining accents.


def shipped_words() -> list[str]:
    """The words of the vocabulary deck that comes with the game."""
    return _DECK.read_text(encoding="ascii").split()


def playable_words(
    lines: Iterable[str], name: str = "the word list", notify: Callable[[str], None] = warnings.warn
) -> list[str]:
    """The five-letter words of a list, in capitals and without repeats.

    Other words are skipped, so a general dictionary works. `notify` is told of any lines
    that are not words at all, unless they are most of the list, which is an error.
    """
    words: dict[str, None] = {}
    skipped: list[MediaError] = []
    for number, line in enumerate(lines, 1):
        word = upper(line.strip())
        if _PLAYABLE.fullmatch(word):
            words[word] = None
        elif cause := _why_not_a_word(word):
            skipped.append(MediaError(name, cause, f"line {number}"))
    if len(skipped) > len(words):
        raise skipped[0]
    if skipped:
        notify(f"{skipped[0]}. Skipped {count(len(skipped), 'such line')}.")
    if not words:
        raise MediaError(name, "it has no words of five letters, A to Z")
    if len(words) > CAPACITY:
        cause = f"it has {len(words):,} five-letter words, and the 1620 has room for {CAPACITY:,}"
        raise MediaError(name, cause)
    return list(words)


def with_words_added(vocabulary: Iterable[str], added: Iterable[str]) -> list[str]:
    """A vocabulary with more words at its end. Each must have five letters, and all must fit."""
    if isinstance(added, str):
        raise UserError("the words to add must be a list of words, not one string")
    words = dict.fromkeys(vocabulary)
    room = CAPACITY - len(words)
    for word in added:
        if not (isinstance(word, str) and _PLAYABLE.fullmatch(upper(word.strip()))):
            raise UserError(f"cannot add {word!r}: a word has five letters, A to Z")
        words[upper(word.strip())] = None
    if len(words) > CAPACITY:
        new = count(len(words) - CAPACITY + room, "word")
        raise UserError(f"cannot add {new}: the 1620 has room for {room:,} more")
    return list(words)


def _why_not_a_word(word: str) -> str | None:
    for character in word:
        if character.isspace():
            return "a line may have only one word"
        if not (character.isalpha() or character in _ALSO_IN_WORDS):
            return f"{show_character(character)} is not a letter"
    return None
