"""Playing the tic-tac-toe learner beside its port."""

import json
import re

from programs.ttt import port
from programs.ttt.driver import TicTacToe
from programs.ttt.lab import search
from tests.support import DATA

TRAP = "9174"  # From a fresh load these keys win at play 7.
RECORDINGS = json.loads((DATA / "ttt-recordings.json").read_text())


def wins(game):
    """The keys of each way to win the game that a port is in."""
    return (win.keys for win in search.wins(game))


def on_paper(text):
    """The port's text as the typewriter has it, with its record mark and its margin."""
    return re.sub("(?m)^.{81,}", _wrapped, text.replace("|", "‡"))


def _wrapped(match):
    line = match[0]
    return "\n".join(line[at : at + 80] for at in range(0, len(line), 80))


class Lockstep:
    """The port and some drivers, which must agree on paper and cards after every action."""

    def __init__(self, cards=()):
        self.port = port.TicTacToe(cards)
        self.games = [TicTacToe(cards, tape=tape) for tape in (False, True)]
        self.compare()

    def do(self, action, *arguments):
        for game in self.port, *self.games:
            getattr(game, action)(*arguments)
        self.compare()

    def play(self, answers):
        for answer in answers:
            self.do("type", answer)

    def compare(self):
        for game in self.games:
            assert game.paper == on_paper(self.port.paper)
            columns = 7 if game.tape else 80
            assert game.punched == [card[:columns].ljust(80) for card in self.port.punched]
            assert game.moves == "".join(port.TYPED[square] for square in self.port.plays)


def replay(game, run):
    """Play a recording's games, and check each move and result."""
    for moves, result in run["games"]:
        *_, last = map(game.play, moves[::2])
        assert (last.moves, last.result) == (moves, result)
