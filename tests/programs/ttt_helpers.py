"""Opponents for the tic-tac-toe learner, and a way to play it beside its port.

`python -m tests.programs.ttt_helpers` punches the decks in cards/decks again.
"""

import json
import re
from functools import cache

from ibm1620.files import write_deck
from programs.drivers.ttt import TicTacToe
from programs.ports import ttt as port
from tests.support import DATA, ROOT

TRAP = "9174"  # From a fresh load these keys win at play 7.
RECORDINGS = json.loads((DATA / "ttt-recordings.json").read_text())
DECK_SIZES = {"novice": 10, "half-trained": 45, "trained": None}


def on_paper(text):
    """The port's text as the typewriter has it, with its record mark and its margin."""
    return re.sub("(?m)^.{81,}", _wrapped, text.replace("|", "‡"))


def _wrapped(match):
    line = match[0]
    return "\n".join(line[at : at + 80] for at in range(0, len(line), 80))


class Lockstep:
    """The port and some drivers, which must agree on paper and cards after every action."""

    def __init__(self, cards=(), media=(False, True), **options):
        self.port = port.TicTacToe(cards)
        self.games = [TicTacToe(cards, tape=tape, **options) for tape in media]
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


def free_keys(game):
    return [key for key, square in port.INSIDE.items() if square not in game.plays]


@cache
def can_be_won(plays):
    """Whether the person, having just played, could win with luck. It only shortens searches."""
    verdict, square = port.reply(plays)
    free = port.SQUARES.difference(plays)
    replies = {port.Verdict.FORCED: {square}, port.Verdict.FREE: free}.get(verdict, ())
    return verdict is port.Verdict.LOST or any(
        can_be_won((*plays, reply, answer)) for reply in replies for answer in free - {reply}
    )


def draws_differently(plays):
    """Nothing is drawn after play 6, so one way to finish from there is enough."""
    return len(plays) < 7 or plays[-1] == min(port.SQUARES.difference(plays[:-1]))


def endings(game, worth_trying, keys=""):
    """Ways to finish the port's game: the keys, and a copy of the port after them."""
    for key in free_keys(game):
        if worth_trying((*game.plays, port.INSIDE[key])):
            twin = game.copy()
            twin.paper = ""
            twin.type(key)
            if twin.plays:
                yield from endings(twin, worth_trying, keys + key)
            else:
                yield keys + key, twin


def wins(game):
    """Each way to beat the port in the game that it is playing."""
    return (keys for keys, _ in endings(game, can_be_won))


def way_to_win(game):
    """Keys that end in a win, after as few other games as will bring the random number round."""
    queue, seen = [("", game)], {game.random % 100}  # The hundreds never affect a draw.
    for before, position in queue:
        if keys := next(wins(position), ""):
            return before + keys
        for keys, after in endings(position, draws_differently):
            if after.random % 100 not in seen:
                seen.add(after.random % 100)
                queue.append((before + keys, after))
    return ""


def train():
    """The cards that the SPS program punches, when it is beaten until it cannot be.

    It is reloaded as well, because the random number never comes back to where it starts.
    """
    deck = []
    while way_to_win(guide := port.TicTacToe(deck)):
        game = TicTacToe(deck)
        while keys := way_to_win(guide):
            for key in keys:
                guide.type(key)
                game.type(key)
        assert game.paper == guide.paper
        deck += game.punched
    return deck


if __name__ == "__main__":
    cards = train()
    for name, size in DECK_SIZES.items():
        write_deck(ROOT / "cards" / "decks" / f"{name}.txt", cards[:size])
