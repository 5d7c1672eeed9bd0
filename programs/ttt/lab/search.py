"""Searches of future games with the port, which can predict the machine's random choices."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain

from programs.ttt.lab.oracle import SHIPPED, Oracle
from programs.ttt.port import INSIDE, SQUARES, Plays, TicTacToe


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
def _beginnings_of_wins(oracle: Oracle) -> frozenset[Plays]:
    return frozenset(plays[:n] for plays in oracle.ways_to_win() for n in range(len(plays) + 1))


def wins(game: TicTacToe, oracle: Oracle = SHIPPED) -> Iterator[str]:
    """Yield the person's keys for each way to win the game in progress."""
    return (keys for keys, _ in endings(game, _beginnings_of_wins(oracle).__contains__))


def _can_change_later_draws(plays: Plays) -> bool:
    """Reject all but one way to finish after play 6, since nothing is drawn from then on."""
    return len(plays) < 7 or plays[-1] == min(SQUARES.difference(plays[:-1]))


def states_ahead(
    game: TicTacToe, oracle: Oracle = SHIPPED
) -> Iterator[tuple[list[str], TicTacToe]]:
    """Yield each state of the random generator in which a game can begin, nearest first.

    Each item is the keys of the games that lead there, and the port after them. The machine loses
    none of those games, so its lessons stay as they are.
    """
    queue, seen = [(list[str](), game)], {game.generator_state}
    for before, position in queue:
        yield before, position
        games = endings(position, _can_change_later_draws)
        if oracle.is_changed:  # It may draw at any play, so the other lines are followed too.
            games = chain(games, endings(position, lambda _: True))
        for keys, later in games:
            if not later.punched and later.generator_state not in seen:
                seen.add(later.generator_state)
                queue.append(([*before, keys], later))


def plan_to_win(game: TicTacToe, oracle: Oracle = SHIPPED) -> list[str]:
    """The keys of the shortest series of games that ends in a win; empty if there is none.

    The games before the last only move the random number on.
    """
    for before, position in states_ahead(game, oracle):
        if keys := next(wins(position, oracle), ""):
            return [*before, keys]
    return []
