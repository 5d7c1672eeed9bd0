"""Guessing which name was meant, in a time that does not grow with the number of names."""

from collections.abc import Iterable

_LONGEST = 9  # A longer word is more than one typing error from any symbol, even A$NAME.


class Speller:
    """Finds a name that differs from a word by one character added, lost, changed or moved.

    Two such words become equal when at most one character is dropped from each, so every name
    is filed under all its shortenings.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[str, str] = {}
        for name in names:
            self._names[name] = name
            for shortened in _shortenings(name):
                self._names.setdefault(shortened, name)

    def nearest(self, word: str) -> str | None:
        """Return the name that the word was most likely meant to be, or None if none is close."""
        keys = (word, *_shortenings(word))
        names = [self._names[key] for key in keys if key in self._names]
        return min(names, key=lambda name: len(set(name) ^ set(word)), default=None)


def _shortenings(word: str) -> list[str]:
    """Return the word with each character dropped in turn. Very short words match too much."""
    if not 2 < len(word) <= _LONGEST:
        return []
    return [word[:i] + word[i + 1 :] for i in range(len(word))]
