"""Cuts a series of games in which the two differ down to a short one in which they still do."""

from collections.abc import Iterator
from typing import Final, TypeVar

from cards.errors import MediaError
from programs.ttt.proof.lockstep import Disagreement, Lockstep
from programs.ttt.proof.playing import every_game
from programs.ttt.proof.series import Cards, ConsoleBranch, Difference, Series, Step

T = TypeVar("T")

_MOST_WORK: Final = 40_000  # Steps done and cards fed. It keeps the search to a few seconds.


def shorten(pair: Lockstep, found: Difference, own_deck: Cards) -> Difference:
    """Leave out games, steps and cards while the two still differ. The user's deck stays whole."""
    if not (best := _replay(pair, found.series)):
        raise MediaError(
            pair.rules.name,
            "it does not always give the same answers. Does TicTacToe.copy share a list or a set "
            "that a game changes? Does it draw from Python's own random numbers?",
        )
    last_work = pair.work + _MOST_WORK
    while True:
        shorter = (
            _replay(pair, series)
            for series in _shorter_series(best.series, own_deck)
            if pair.work < last_work
        )
        if not (better := next(filter(None, shorter), None) or _shorter_last_game(pair, best)):
            return best
        best = better


def _replay(pair: Lockstep, series: Series, more_keys: int = 0) -> Difference | None:
    """Do a series afresh, and then try every game of so many keys. Return the first difference."""
    try:
        if pair.load(series.lessons) and pair.play(series.steps) and more_keys:
            every_game(pair, most_plays=len(pair.model.plays) + 2 * more_keys)
    except Disagreement as disagreement:
        return disagreement.difference
    return None


def _shorter_series(series: Series, own_deck: Cards) -> Iterator[Series]:
    """Yield the series with one part left out, the largest parts first."""
    for games in _with_a_gap(series.games[:-1]):
        yield series._replace(games=games + series.games[-1:])
    steps = tuple(series.steps)
    for fewer in _with_a_gap(steps[:-1]):
        yield series._replace(games=(fewer + steps[-1:],))
    for lessons in _with_a_gap(() if series.lessons == own_deck else series.lessons):
        yield series._replace(lessons=lessons)
    for n, step in enumerate(steps):
        for smaller in _smaller_steps(step):
            yield series._replace(games=((*steps[:n], smaller, *steps[n + 1 :]),))


def _smaller_steps(step: Step) -> Iterator[Step]:
    if isinstance(step, ConsoleBranch):
        return (step._replace(cards=cards) for cards in _with_a_gap(step.cards))
    return ("".join(keys) for keys in _with_a_gap(tuple(step)) if len(keys) > 1)


def _with_a_gap(items: tuple[T, ...]) -> Iterator[tuple[T, ...]]:
    """Yield the items without all of them, without each half, each quarter, and so on."""
    size = len(items)
    while size:
        for start in range(0, len(items), size):
            yield items[:start] + items[start + size :]
        size //= 2


def _shorter_last_game(pair: Lockstep, best: Difference) -> Difference | None:
    """Try every game that has fewer keys than the last one, in its place."""
    earlier = best.series._replace(games=best.series.games[:-1])
    lengths = range(1, min(len(best.series.games[-1]), 6) if best.series.games else 0)
    return next(filter(None, (_replay(pair, earlier, keys) for keys in lengths)), None)
