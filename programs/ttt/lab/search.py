"""Searches of future games with a port, which can predict the machine's random choices."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from itertools import islice
from typing import Final, NamedTuple

from programs.ttt.driver import RESULT
from programs.ttt.port import INSIDE, SQUARES, Plays, TicTacToe

MOST_STATES: Final = 200  # Of the random generator, in the search for a win.


class FinishedGame(NamedTuple):
    """One way to finish a game."""

    keys: str  # What the person typed.
    plays: Plays  # The game, up to the person's last play.
    after: TicTacToe  # The port, at the start of the next game.


def free_keys(game: TicTacToe) -> list[str]:
    """The keys of the squares that nobody has played."""
    return [key for key, square in INSIDE.items() if square not in game.plays]


def copy_after_key(game: TicTacToe, key: str) -> TicTacToe:
    """Type a key on a copy of the game. The copy's paper and cards hold only the new output."""
    twin = game.copy()
    twin.paper, twin.punched = "", []
    twin.type(key)
    return twin


def has_lost(game: TicTacToe) -> bool:
    """Whether a port's new output tells of a defeat. If its words are changed, a card does."""
    result = RESULT.search(game.paper)
    return result[0] == "YOU WIN" if result else bool(game.punched)


def state_of(game: TicTacToe) -> Hashable:
    """All that a game starts from, apart from lessons: the generator, and any opening play."""
    return game.generator_state, game.plays


def endings(
    game: TicTacToe, worth_trying: Callable[[Plays], bool] | None = None, keys: str = ""
) -> Iterator[FinishedGame]:
    """Yield each way to finish the game, along the lines of play that `worth_trying` accepts."""
    for key in free_keys(game):
        plays = (*game.plays, INSIDE[key])
        if worth_trying is None or worth_trying(plays):
            twin = copy_after_key(game, key)
            if len(twin.plays) > len(game.plays):
                yield from endings(twin, worth_trying, keys + key)
            else:
                yield FinishedGame(keys + key, plays, twin)


def wins(
    game: TicTacToe, worth_trying: Callable[[Plays], bool] | None = None
) -> Iterator[FinishedGame]:
    """Yield each way for the person to win the game in progress."""
    return (ending for ending in endings(game, worth_trying) if has_lost(ending.after))


def _can_change_later_draws(plays: Plays) -> bool:
    """Reject all but one way to finish after play 6, when the shipped port draws no more."""
    return all(plays[n] == min(SQUARES.difference(plays[:n])) for n in range(6, len(plays), 2))


def states_ahead(game: TicTacToe) -> Iterator[tuple[list[str], TicTacToe]]:
    """Yield each state of the random generator in which a game can begin, nearest first.

    Each item is the keys of the games that lead there, and the port after them. The machine loses
    none of those games, so its lessons stay as they are.
    """
    queue, seen = [(list[str](), game)], {state_of(game)}
    yield queue[0]
    for before, position in queue:
        games: Iterable[FinishedGame] = endings(position, _can_change_later_draws)
        if type(game) is not TicTacToe:  # A changed port may draw at any play. The rest come last.
            games = sorted(
                endings(position), key=lambda end: not _can_change_later_draws(end.plays)
            )
        for keys, _, later in games:
            if not has_lost(later) and state_of(later) not in seen:
                seen.add(state_of(later))
                queue.append(([*before, keys], later))
                yield queue[-1]


def beginnings_of(games: Iterable[Plays]) -> set[Plays]:
    """Each of these games, and every part that one of them begins with."""
    return {plays[:n] for plays in games for n in range(len(plays) + 1)}


def plan_to_win(
    game: TicTacToe, likely: Iterable[Plays], avoiding: Collection[Plays] = ()
) -> list[str]:
    """The keys of the shortest series of games that ends in a win; empty if none is found.

    The games before the last only move the random number on. `likely` are the ways to win that the
    port's rules allow. A changed port may not keep to its rules, so all else is tried after them.
    """
    for worth_trying in beginnings_of(likely).__contains__, None:
        for before, position in islice(states_ahead(game), MOST_STATES):
            for win in wins(position, worth_trying):
                if win.plays not in avoiding:
                    return [*before, win.keys]
        if type(game) is TicTacToe:
            break
    return []
