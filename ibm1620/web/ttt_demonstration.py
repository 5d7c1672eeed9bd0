"""Games that an unattended page plays by itself, on a spare machine that nobody will meet again."""

import random
from collections.abc import Iterator, Sequence

from programs.ttt.driver import TicTacToe, Turn

_GAMES_ON_ONE_MACHINE = 20  # So that its paper does not grow all night.


def demonstration(cards: Sequence[str]) -> Iterator[Turn]:
    """Yield turn after turn, in which random squares are played against a copy of the learner."""
    while True:
        game = TicTacToe(cards)
        for _ in range(_GAMES_ON_ONE_MACHINE):
            while True:
                free = [square for square in "123456789" if square not in game.moves]
                yield (turn := game.play(random.choice(free)))
                if turn.result:
                    break
