"""Opponents that play the SPS program on the simulator, so that it punches a deck of lessons."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Final, NamedTuple

from programs.ttt import port
from programs.ttt.driver import TicTacToe
from programs.ttt.lab.analysis import mistakes_of, to_typed, ways_to_win
from programs.ttt.lab.search import plan_to_win
from simulator.log import Bookmark

OPPONENTS: Final = ("hunter", "random")


class PlayedGame(NamedTuple):
    """The record of one finished training game."""

    moves: str
    result: str
    punched: list[str]
    paper: str  # The paper and the time include any loading of the program before the game.
    microseconds: int


def _play_games(game: TicTacToe, keys: Iterable[str]) -> Iterator[PlayedGame]:
    """Type the keys, and yield a record of each game as it ends."""
    paper, started_at = Bookmark(game.machine.typewriter, at_start=True), 0
    for key in keys:
        if (turn := game.play(key)).result:
            now = game.machine.microseconds
            yield PlayedGame(
                turn.moves, turn.result, turn.punched, paper.new_text(), now - started_at
            )
            started_at = now


def hunter(lessons: Sequence[str] = ()) -> Iterator[PlayedGame]:
    """Play to win, and yield each game, until even a freshly loaded program cannot be beaten.

    The program is loaded again because its random number never returns to its first value.
    """
    deck = list(lessons)
    while len(deck) < port.CAPACITY and plan_to_win(predictor := port.TicTacToe(deck)):
        for played in _play_games(TicTacToe(deck), _winning_keys(predictor)):
            deck += played.punched
            yield played


def _winning_keys(predictor: port.TicTacToe) -> Iterator[str]:
    while len(predictor.lessons) < port.CAPACITY and (plan := plan_to_win(predictor)):
        for key in "".join(plan):
            predictor.type(key)
            yield key


def winning_square(game: TicTacToe, cards: Sequence[str]) -> str | None:
    """A square that leads to a win for the person, or None. It is found by trial on the 1620."""
    ways = sorted(map(to_typed, ways_to_win(mistakes_of(cards))), key=len)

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


def random_player(lessons: Sequence[str] = (), seed: int | None = None) -> Iterator[PlayedGame]:
    """Play free squares at random, and yield each game, without end."""
    game, chance = TicTacToe(lessons), random.Random(seed)
    keys = (chance.choice([key for key in "123456789" if key not in game.moves]) for _ in count())
    return _play_games(game, keys)
