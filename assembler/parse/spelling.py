"""Guessing which name was meant, in a time that does not grow with the number of names."""

from collections.abc import Iterable

_LONGEST = 9  # No symbol is within one slip of a longer word, even with a region before it.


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
        keys = (word, *_shortenings(word))
        names = [self._names[key] for key in keys if key in self._names]
        return min(names, key=lambda name: len(set(name) ^ set(word)), default=None)


def _shortenings(word: str) -> list[str]:
    """Left with one character, a word would resemble too many others."""
    if not 2 < len(word) <= _LONGEST:
        return []
    return [word[:i] + word[i + 1 :] for i in range(len(word))]
