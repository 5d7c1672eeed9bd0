"""Searches of future games with the port, which can predict the machine's random choices."""

from collections.abc import Callable, Iterator
from functools import cache

from programs.ttt.lab.analysis import ways_to_win
from programs.ttt.port import INSIDE, SQUARES, Plays, TicTacToe


def generator_state(game: TicTacToe) -> int:
    """The digits of the random number that affect future draws: the last two.

    Doubling carries only leftward, so the hundreds digit never matters.
    """
    return game.random % 100


def free_keys(game: TicTacToe) -> list[str]:
    """The keys of the squares that nobody has played."""
    return [key for key, square in INSIDE.items() if square not in game.plays]


def copy_after_key(game: TicTacToe, key: str) -> TicTacToe:
    """Type a key on a copy of the game. The copy's paper and cards hold only the new output."""
    twin = game.copy()
    twin.paper, twin.punched = "", []
    twin.type(key)
    return twin


def endings(
    game: TicTacToe, worth_trying: Callable[[Plays], bool], keys: str = ""
) -> Iterator[tuple[str, TicTacToe]]:
    """Yield each way to finish the game, as the person's keys and the port after them.

    A line of play is followed only while `worth_trying` accepts its plays.
    """
    for key in free_keys(game):
        if worth_trying((*game.plays, INSIDE[key])):
            twin = copy_after_key(game, key)
            if twin.plays:
                yield from endings(twin, worth_trying, keys + key)
            else:
                yield keys + key, twin


@cache
def _beginnings_of_wins() -> frozenset[Plays]:
    return frozenset(plays[:n] for plays in ways_to_win() for n in range(len(plays) + 1))


def wins(game: TicTacToe) -> Iterator[str]:
    """Yield the person's keys for each way to win the game in progress."""
    return (keys for keys, _ in endings(game, _beginnings_of_wins().__contains__))


def _can_change_later_draws(plays: Plays) -> bool:
    """Reject all but one way to finish after play 6, since nothing is drawn from then on."""
    return len(plays) < 7 or plays[-1] == min(SQUARES.difference(plays[:-1]))


def states_ahead(game: TicTacToe) -> Iterator[tuple[list[str], TicTacToe]]:
    """Yield each state of the random generator in which a game can begin, nearest first.

    Each item is the keys of the games that lead there, and the port after them. The machine loses
    none of those games, so its lessons stay as they are.
    """
    queue, seen = [(list[str](), game)], {generator_state(game)}
    for before, position in queue:
        yield before, position
        for keys, later in endings(position, _can_change_later_draws):
            if not later.punched and generator_state(later) not in seen:
                seen.add(generator_state(later))
                queue.append(([*before, keys], later))


def plan_to_win(game: TicTacToe) -> list[str]:
    """The keys of the shortest series of games that ends in a win; empty if there is none.

    The games before the last only move the random number on.
    """
    for before, position in states_ahead(game):
        if keys := next(wins(position), ""):
            return [*before, keys]
    return []
