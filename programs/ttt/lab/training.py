"""Opponents that play the SPS program on the simulator, so that it punches a deck of lessons."""

import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Final, NamedTuple

from assembler.program import Program
from cards.deck_files import as_deck
from cards.errors import UserError
from programs.game import FileName, GameError
from programs.ttt.driver import TicTacToe, ttt_program
from programs.ttt.lab.analysis import mistakes_of, to_typed, ways_to_win
from programs.ttt.lab.oracle import SHIPPED, Oracle, read_oracle
from programs.ttt.lab.search import plan_to_win
from simulator.log import Bookmark

OPPONENTS: Final = ("hunter", "random")
_MOST_KEYS_IN_A_GAME: Final = 5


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
    unfinished: list[str] = []
    for key in keys:
        unfinished.append(key)
        if (turn := game.play(key)).result:
            now = game.machine.microseconds
            yield PlayedGame(
                turn.moves, turn.result, turn.punched, paper.new_text(), now - started_at
            )
            started_at, unfinished = now, []
        elif len(unfinished) == _MOST_KEYS_IN_A_GAME:
            raise GameError(
                f"the program did not type I WIN, YOU WIN or TIE GAME after {' '.join(unfinished)}"
            )


def hunter(
    lessons: Sequence[str] = (), program: Program | None = None, oracle: Oracle = SHIPPED
) -> Iterator[PlayedGame]:
    """Play to win, and yield each game, until even a freshly loaded program cannot be beaten.

    The program is loaded again because its random number never returns to its first value.
    """
    deck = list(lessons)
    with oracle.reporting_errors():
        while len(deck) < oracle.module.CAPACITY:
            game = TicTacToe(deck, program=program)
            for played in _play_games(game, _winning_keys(game, deck.copy(), oracle)):
                deck += played.punched
                yield played
            if not game.punched:
                return


def _winning_keys(game: TicTacToe, lessons: list[str], oracle: Oracle) -> Iterator[str]:
    """Yield keys that beat the port. After each, check that the program has typed the same."""
    predictor, paper = oracle.new_game(lessons), Bookmark(game.machine.typewriter)
    for _ in range(oracle.module.CAPACITY - len(lessons)):
        if not (plan := plan_to_win(predictor, oracle)):
            return
        for key in "".join(plan):
            predictor.paper = ""
            predictor.type(key)
            yield key
            if (typed := paper.new_text()) != predictor.paper:
                raise GameError(
                    f"the hunter plans with {oracle.name}, which typed {predictor.paper!r} where "
                    f"the program typed {typed!r}. Give an oracle that matches the program, "
                    "or choose the random opponent"
                )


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


def random_player(
    lessons: Sequence[str] = (), seed: int | None = None, program: Program | None = None
) -> Iterator[PlayedGame]:
    """Play free squares at random, and yield each game, without end."""
    game, chance = TicTacToe(lessons, program=program), random.Random(seed)
    keys = (chance.choice([key for key in "123456789" if key not in game.moves]) for _ in count())
    return _play_games(game, keys)


def training_games(
    lessons: Sequence[str],
    program: Program | None,
    oracle: Oracle,
    opponent: str,
    games: int | None,
    seed: int | None,
) -> Iterator[PlayedGame]:
    """An opponent's games. If `games` is None: all of the hunter's, or 1000 at random."""
    if opponent not in OPPONENTS:
        raise UserError(f"the opponents are {', '.join(OPPONENTS)}, not {opponent!r}")
    if games is None:
        games = 1000 if opponent == "random" else sys.maxsize
    if opponent == "random":
        played = random_player(lessons, seed, program)
    else:
        played = hunter(lessons, program, oracle)
    return islice(played, min(games, sys.maxsize))  # The most that islice accepts.


def train_ttt(
    lessons: Iterable[str] = (),
    *,
    program: Program | FileName | None = None,
    oracle: FileName | None = None,
    opponent: str = "hunter",
    games: int | None = None,
    seed: int | None = None,
) -> list[str]:
    """Have an opponent play tic-tac-toe on the 1620. Return `lessons` and the cards punched."""
    deck = as_deck(lessons)
    played = training_games(
        deck, ttt_program(changed=program), read_oracle(oracle), opponent, games, seed
    )
    return deck + [card for game in played for card in game.punched]
