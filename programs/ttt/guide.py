"""A guide for someone who plays the shipped tic-tac-toe. It tries its advice before giving it."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from programs.ttt import narration, port
from programs.ttt.driver import TicTacToe, Turn
from programs.ttt.lab.explaining import bad_play
from programs.ttt.lab.rules import SHIPPED_RULES, to_typed
from programs.ttt.lab.search import plan_to_win

_FIRST_RANDOM_NUMBER: Final = 561
_FIRST_WIN: Final = "9513784"  # What a freshly loaded program with no lessons loses.


class Hint(NamedTuple):
    """Advice on the next play. A `detour` cannot win this game, but leads to a later win."""

    say: str
    square: str | None = None
    detour: str | None = None


class Guide:
    """Follows the games on one machine, to explain its plays and to suggest the person's."""

    def __init__(self, game: TicTacToe) -> None:
        self._game = game
        self._random_at_start = _FIRST_RANDOM_NUMBER  # When this game began.
        self._last_win, self._random_before_win = "", _FIRST_RANDOM_NUMBER
        self._last_result = ""
        self._detour = ""  # The person's keys in a game that only moves the random number on.
        self._promised = ""  # The keys of a win that the person has been told to play.

    def play(self, keys: str) -> Turn:
        """Play a square on the 1620."""
        if not self._game.moves:
            self._random_at_start = self._random_number
        return self._game.play(keys)

    def forget_game(self) -> None:
        """Drop what applies only to the game that was on the board."""
        self._last_result = self._detour = self._promised = ""

    def describe(self, turn: Turn, forbidden: dict[str, int]) -> str:
        """Say what happened in the turn that was just played, and what to try next."""
        last_result, self._last_result = self._last_result, turn.result
        if turn.result:
            self._detour = self._promised = ""
        if turn.result != "YOU WIN":
            return narration.describe_turn(turn, forbidden, last_result)
        same_squares = turn.moves[::2] == self._last_win[::2]
        self._last_win, self._random_before_win = turn.moves, self._random_at_start
        before_mistake = (to_typed(bad_play(turn.punched[0]) or ()) or turn.moves[:6])[:-1]
        recurs = self._would_begin(before_mistake)
        return narration.describe_win(before_mistake[::2] if recurs else "", same_squares)

    def set_random_number_back(self) -> None:
        """Give the random number the value that it has when the program is loaded."""
        self._random_number = _FIRST_RANDOM_NUMBER
        self.forget_game()

    def prepare_old_win(self) -> str:
        """Set a brainwashed machine's random number so that it loses as before. Return the keys.

        That is the person's last win, unless it depended on lessons or there has been none.
        """
        win, self._last_win = self._last_win, ""
        self._random_number = self._random_before_win
        if not (win and self._would_begin(win)):
            win, self._random_number = _FIRST_WIN, _FIRST_RANDOM_NUMBER
        self._promised = win[::2]
        return self._promised

    def can_be_beaten(self, cards: Sequence[str]) -> bool:
        """Whether any series of games from now on ends in a win. Ask only between games."""
        return bool(self._plan(cards))

    def skip_to_winnable_game(self, cards: Sequence[str]) -> None:
        """Move the random number on, past the games that must be played before one can be won."""
        twin = port.TicTacToe(cards, random=self._random_number)
        for key in "".join(self._plan(cards)[:-1]):
            twin.type(key)
        self._random_number = twin.random

    def _plan(self, cards: Sequence[str]) -> list[str]:
        ways = SHIPPED_RULES.ways_to_win(cards)
        return plan_to_win(port.TicTacToe(cards, random=self._random_number), ways) if ways else []

    def hint(self, cards: Sequence[str]) -> Hint:
        """Suggest a square, or say why there is none to suggest."""
        ways = SHIPPED_RULES.ways_to_win(cards)
        best_first = sorted(map(to_typed, ways), key=lambda w: (w[::2] != self._promised, len(w)))
        if square := self._winning_square(best_first):
            opening = "To win the next game, open with" if self._last_result else "Try"
            return Hint(f"{opening} {square}.", square)
        if not ways:
            return Hint(narration.UNBEATABLE)
        played = self._game.moves[::2]
        if not played:
            if not (plan := self._plan(cards)):
                fresh_load_loses = bool(plan_to_win(port.TicTacToe(cards), ways))
                return Hint(narration.describe_hidden_ways(len(ways), fresh_load_loses))
            self._detour = plan[0]
        if self._detour.startswith(played) and self._detour != played:
            square = self._detour[len(played)]
            return Hint(narration.describe_detour(square), detour=square)
        return Hint(narration.NO_WIN_LEFT)

    def _winning_square(self, ways: list[str]) -> str | None:
        """A square that leads to one of these wins, or None. It is found by trial on the 1620."""
        game = self._game
        moves, snapshot = game.moves, game.machine.snapshot()
        for square in dict.fromkeys(way[len(moves)] for way in ways if way.startswith(moves)):
            result = game.play(square).result
            wins = result == "YOU WIN" or (not result and self._winning_square(ways))
            game.machine.restore(snapshot)
            game.moves = moves
            if wins:
                return square
        return None

    def _would_begin(self, moves: str) -> bool:
        """Whether the next game would begin with these moves, if the person made theirs."""
        game, snapshot = self._game, self._game.machine.snapshot()
        played = [game.play(key) for key in moves[::2]][-1].moves
        game.machine.restore(snapshot)
        game.moves = ""
        return played.startswith(moves)

    @property
    def _random_number(self) -> int:
        return int("".join(map(str, self._game.machine.core[self._random_digits])))

    @_random_number.setter
    def _random_number(self, number: int) -> None:
        self._game.machine.core[self._random_digits] = bytes(map(int, f"{number:03}"))

    @property
    def _random_digits(self) -> slice:
        last = self._game.address_of("SEED")
        return slice(last - 2, last + 1)
