"""What follows from a learner's rules, over every random play that its lessons allow."""

import random
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations
from types import ModuleType
from typing import Final

from cards.errors import MediaError
from programs.ttt import port
from programs.ttt.lab.search import copy_after_key, free_keys, has_lost
from programs.ttt.port import INSIDE, SQUARES, TYPED, Mistakes, Plays

_KEYS_TO_FIND_OPENINGS: Final = 1000


def to_typed(plays: Plays) -> str:
    """Convert plays in the program's inside numbering to the squares that a person types."""
    return "".join(TYPED[square] for square in plays)


def to_inside(moves: str) -> Plays:
    """Convert the squares that a person types to the program's inside numbering."""
    return tuple(INSIDE[square] for square in moves)


def winning_line(moves: str) -> str:
    """The three squares in a row that the last player to move holds, or "" if there are none."""
    lines = combinations(to_inside(moves)[::-2], 3)
    return next((to_typed(line) for line in lines if sum(line) == 15), "")


class Rules:
    """A port that has been imported, and the questions that the laboratory asks of it."""

    def __init__(self, module: ModuleType, name: str) -> None:
        self.name, self._port = name, module
        self.capacity: int = module.CAPACITY

    def new_game(self, lessons: Iterable[str] = ()) -> port.TicTacToe:
        """A freshly started game on the port, which has been fed these cards."""
        game: port.TicTacToe = self._port.TicTacToe(list(lessons))
        return game

    @cached_property
    def openings(self) -> list[Plays]:
        """What is on the board when the person first plays: nothing, unless the machine opens.

        A port's functions do not say, so this is found by playing it.
        """
        game, chance, found = self.new_game(), random.Random(0), set[Plays]()
        for _ in range(_KEYS_TO_FIND_OPENINGS):
            if len(game.plays) < 2:
                found.add(tuple(game.plays))
            if not (keys := free_keys(game)):
                raise MediaError(self.name, "it asks for a play when the board is full")
            game = copy_after_key(game, chance.choice(keys))
        return sorted(found)

    def mistakes(self, cards: Iterable[str]) -> Mistakes:
        """The plays that a deck rules out. Cards that do not fit in core teach nothing."""
        kept = (card for number, card in enumerate(cards) if number < self.capacity)
        mistakes: Mistakes = self._port.mistakes_taught_by(
            [*map(self._port.Lesson.from_card, kept)]
        )
        return mistakes

    def is_choice(self, plays: Plays) -> bool:
        """Whether the machine is to reply to these plays, and at random."""
        if not plays:
            return sum(map(len, self.openings)) > 1
        is_its_turn = any(len(opening) % 2 != len(plays) % 2 for opening in self.openings)
        return is_its_turn and self._port.reply(plays).verdict is self._port.Verdict.FREE

    def rules_out(self, mistakes: Mistakes, plays: Plays) -> bool:
        """Whether the machine had a choice at the last of these plays, and would not make it."""
        before = plays[:-1]
        return self.is_choice(before) and plays[-1] not in self._port.choices(mistakes, before)

    def games(self, mistakes: Mistakes) -> Iterator[tuple[Plays, str]]:
        """Yield every possible game, up to the person's last play, and its verdict's name."""
        for opening in self.openings:
            if not (opening and self.rules_out(mistakes, opening)):
                yield from self._games_after(opening, mistakes)

    def _games_after(self, plays: Plays, mistakes: Mistakes) -> Iterator[tuple[Plays, str]]:
        verdicts = self._port.Verdict
        for square in sorted(SQUARES.difference(plays)):
            played = (*plays, square)
            verdict, forced = self._port.reply(played)
            if verdict is not verdicts.FORCED and verdict is not verdicts.FREE:
                yield played, verdict.name
            elif len(played) >= len(SQUARES) - 1:  # The person has no square left.
                yield played, "TIE"
            elif verdict is verdicts.FORCED:
                yield from self._games_after((*played, forced), mistakes)
            else:
                for answer in sorted(self._port.choices(mistakes, played)):
                    yield from self._games_after((*played, answer), mistakes)

    def ways_to_win(self, cards: Iterable[str] = ()) -> list[Plays]:
        """The games that the person can still win after these cards."""
        return [plays for plays, end in self.games(self.mistakes(cards)) if end == "LOST"]

    def allows(self, cards: Iterable[str], win: Plays) -> bool:
        """Whether one of the ways to win is still open after these cards."""
        mistakes = self.mistakes(cards)
        return not any(self.rules_out(mistakes, win[:n]) for n in range(len(win) - 1, 0, -2))

    def cards_for(self, win: Plays) -> list[str]:
        """What the port punches when it loses this game."""
        game = self.new_game()
        game.plays = win[:-1]
        game = copy_after_key(game, TYPED[win[-1]])
        if not has_lost(game):
            cause = (
                f"`reply` says that it loses {to_typed(win)}, but a game with those `plays` goes on"
            )
            raise MediaError(self.name, cause)
        return game.punched


SHIPPED_RULES: Final = Rules(port, "the shipped port")
