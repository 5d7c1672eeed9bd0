"""Looking ahead with the port, which knows what the random number will do."""

from collections.abc import Callable, Iterator
from functools import cache

from programs.ttt.lab.analysis import ways_to_win
from programs.ttt.port import INSIDE, SQUARES, Plays, TicTacToe


def generator_state(game: TicTacToe) -> int:
    """Doubling carries only leftward, so the hundreds digit never affects a draw."""
    return game.random % 100


def free_keys(game: TicTacToe) -> list[str]:
    return [key for key, square in INSIDE.items() if square not in game.plays]


def after(game: TicTacToe, key: str) -> TicTacToe:
    """A copy that has been given one more key, with only what that typed and punched."""
    twin = game.copy()
    twin.paper, twin.punched = "", []
    twin.type(key)
    return twin


def endings(
    game: TicTacToe, worth_trying: Callable[[Plays], bool], keys: str = ""
) -> Iterator[tuple[str, TicTacToe]]:
    """Ways to finish the game: the keys, and the port after them."""
    for key in free_keys(game):
        if worth_trying((*game.plays, INSIDE[key])):
            twin = after(game, key)
            if twin.plays:
                yield from endings(twin, worth_trying, keys + key)
            else:
                yield keys + key, twin


@cache
def _beginnings_of_wins() -> frozenset[Plays]:
    return frozenset(plays[:n] for plays in ways_to_win() for n in range(len(plays) + 1))


def wins(game: TicTacToe) -> Iterator[str]:
    """The keys of each way to win the game that the port is playing."""
    return (keys for keys, _ in endings(game, _beginnings_of_wins().__contains__))


def _draws_differently(plays: Plays) -> bool:
    """Nothing is drawn after play 6, so one way to finish from there is enough."""
    return len(plays) < 7 or plays[-1] == min(SQUARES.difference(plays[:-1]))


def states_ahead(game: TicTacToe) -> Iterator[tuple[list[str], TicTacToe]]:
    """Each state in which the generator can begin a game, nearest first, and the games that lead
    there. The machine loses none of them, so its lessons stay as they are."""
    queue, seen = [(list[str](), game)], {generator_state(game)}
    for before, position in queue:
        yield before, position
        for keys, later in endings(position, _draws_differently):
            if not later.punched and generator_state(later) not in seen:
                seen.add(generator_state(later))
                queue.append(([*before, keys], later))


def way_to_win(game: TicTacToe) -> list[str]:
    """Games that end in a win, after as few others as will bring the random number round."""
    for before, position in states_ahead(game):
        if keys := next(wins(position), ""):
            return [*before, keys]
    return []
