"""Opponents that play the SPS program on the simulator, so that it punches a deck of lessons."""

import random
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from programs.drivers.ttt import TicTacToe, Turn
from programs.lab.analysis import mistakes_of, typed, ways_to_win
from programs.lab.search import way_to_win
from programs.ports import ttt as port

OPPONENTS: Final = ("hunter", "random")


class Played(NamedTuple):
    moves: str
    result: str
    punched: list[str]
    microseconds: int  # Of 1620 time, with any loading that came first.


def _timed(game: TicTacToe, turn: Turn, since: int) -> Played:
    return Played(turn.moves, turn.result, turn.punched, game.machine.microseconds - since)


def hunter(lessons: Sequence[str] = ()) -> Iterator[Played]:
    """Win whenever that is possible, and end when it no longer is, even after a fresh load.

    The program is loaded again because its random number never comes back to where it starts.
    """
    deck = list(lessons)
    while len(deck) < port.CAPACITY and way_to_win(guide := port.TicTacToe(deck)):
        game, clock = TicTacToe(deck), 0
        while len(deck) < port.CAPACITY and (plan := way_to_win(guide)):
            for keys in plan:
                for key in keys:
                    guide.type(key)
                    turn = game.play(key)
                deck += turn.punched
                yield _timed(game, turn, clock)
                clock = game.machine.microseconds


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
    game, chance, clock = TicTacToe(lessons), random.Random(seed), 0
    while True:
        turn = game.play(chance.choice([key for key in "123456789" if key not in game.moves]))
        if turn.result:
            yield _timed(game, turn, clock)
            clock = game.machine.microseconds
