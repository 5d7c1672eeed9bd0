"""Opponents that play the SPS program on the simulator, so that it punches a deck of lessons."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Final, NamedTuple

from programs.ttt import port
from programs.ttt.driver import TicTacToe
from programs.ttt.lab.analysis import mistakes_of, typed, ways_to_win
from programs.ttt.lab.search import way_to_win
from simulator.log import Bookmark

OPPONENTS: Final = ("hunter", "random")


class Played(NamedTuple):
    moves: str
    result: str
    punched: list[str]
    paper: str  # This and the time include any loading that came first.
    microseconds: int


def _played(game: TicTacToe, keys: Iterable[str]) -> Iterator[Played]:
    """Type the keys, and tell of each game as it ends."""
    paper, started_at = Bookmark(game.machine.typewriter, at_start=True), 0
    for key in keys:
        if (turn := game.play(key)).result:
            now = game.machine.microseconds
            yield Played(turn.moves, turn.result, turn.punched, paper.new_text(), now - started_at)
            started_at = now


def hunter(lessons: Sequence[str] = ()) -> Iterator[Played]:
    """Win whenever that is possible, and end when it no longer is, even after a fresh load.

    The program is loaded again because its random number never comes back to where it starts.
    """
    deck = list(lessons)
    while len(deck) < port.CAPACITY and way_to_win(guide := port.TicTacToe(deck)):
        for played in _played(TicTacToe(deck), _winning_keys(guide)):
            deck += played.punched
            yield played


def _winning_keys(guide: port.TicTacToe) -> Iterator[str]:
    while len(guide.lessons) < port.CAPACITY and (plan := way_to_win(guide)):
        for key in "".join(plan):
            guide.type(key)
            yield key


def winning_square(game: TicTacToe, cards: Sequence[str]) -> str | None:
    """A play from which the person can win this game, found by trying the program itself."""
    ways = sorted(map(typed, ways_to_win(mistakes_of(cards))), key=len)

    def search() -> str | None:
        moves, snapshot = game.moves, game.machine.snapshot()
        for square in dict.fromkeys(way[len(moves)] for way in ways if way.startswith(moves)):
            result = game.play(square).result
            wins = result == "YOU WIN" or (not result and search())
            game.machine.restore(snapshot)
            game.moves = moves
            if wins:
                return square
        return None

    return search()


def random_player(lessons: Sequence[str] = (), seed: int | None = None) -> Iterator[Played]:
    """Play any free square, for ever."""
    game, chance = TicTacToe(lessons), random.Random(seed)
    keys = (chance.choice([key for key in "123456789" if key not in game.moves]) for _ in count())
    return _played(game, keys)
