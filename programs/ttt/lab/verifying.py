"""The SPS program against its port: every line of play, from every state of the generator.

The program is reached only through its typewriter and its punch, so any object deck can be checked.
Each state is reached by playing games, and each line is tried from a snapshot.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from programs.game import GameError
from programs.ttt import port
from programs.ttt.driver import TicTacToe
from programs.ttt.lab.search import after, free_keys, states_ahead
from simulator.snapshot import Snapshot


class Start(NamedTuple):
    """One piece of the work. It holds only plain values, so another process can do it."""

    program: tuple[str, ...]  # The object deck.
    lessons: tuple[str, ...]
    before: tuple[str, ...]  # The keys of each game that brings the generator to its state.


class Difference(NamedTuple):
    before: tuple[str, ...]
    keys: str
    expected: str
    found: str

    @property
    def size(self) -> tuple[int, int]:
        return len(self.keys), len(self.before)


class Finding(NamedTuple):
    games: int
    difference: Difference | None  # The shortest.
    win: tuple[str, ...] | None  # The keys of each game, of which the last beats it.


def starts(program: Iterable[str], lessons: Iterable[str]) -> list[Start]:
    deck, cards = tuple(program), tuple(lessons)
    return [Start(deck, cards, tuple(games)) for games, _ in states_ahead(port.TicTacToe(cards))]


def combined(findings: list[Finding]) -> Finding:
    differences = [finding.difference for finding in findings if finding.difference]
    wins = [finding.win for finding in findings if finding.win]
    return Finding(
        sum(finding.games for finding in findings),
        min(differences, key=lambda difference: difference.size, default=None),
        min(wins, key=lambda games: (len(games), len(games[-1])), default=None),
    )


@lru_cache(maxsize=1)
def _loaded(program: tuple[str, ...], lessons: tuple[str, ...]) -> tuple[TicTacToe, Snapshot]:
    game = TicTacToe(lessons, deck=program)
    return game, game.machine.snapshot()


def check(start: Start) -> Finding:
    """Try every line of play from one state."""
    guide = port.TicTacToe(start.lessons)
    try:
        game, fresh = _loaded(start.program, start.lessons)
    except GameError as error:
        return Finding(0, Difference((), "", "YOUR PLAY ", str(error)), None)
    walk = _Walk(game, start.before)
    game.machine.restore(fresh)
    for number, keys in enumerate(start.before):
        for length, key in enumerate(keys, 1):
            guide = after(guide, key)
            if mismatch := walk.mismatch(key, guide):
                return Finding(0, Difference(start.before[:number], keys[:length], *mismatch), None)
    walk.explore(guide, "")
    return Finding(walk.games, walk.difference, walk.win)


class _Walk:
    def __init__(self, game: TicTacToe, before: tuple[str, ...]) -> None:
        self.game, self.before = game, before
        self.games = 0
        self.difference: Difference | None = None
        self.win: tuple[str, ...] | None = None

    def explore(self, guide: port.TicTacToe, keys: str) -> None:
        snapshot = self.game.machine.snapshot()
        for key in free_keys(guide):
            if self.difference and len(self.difference.keys) <= len(keys) + 1:
                return
            self.game.machine.restore(snapshot)
            expected = after(guide, key)
            if mismatch := self.mismatch(key, expected):
                self.difference = Difference(self.before, keys + key, *mismatch)
            elif expected.plays:
                self.explore(expected, keys + key)
            else:
                self.games += 1
                if expected.punched and (not self.win or len(self.win[-1]) > len(keys) + 1):
                    self.win = (*self.before, keys + key)

    def mismatch(self, key: str, expected: port.TicTacToe) -> tuple[str, str] | None:
        """Give the program a key. If it does not do as the port did, say what each did."""
        try:
            text, cards = self.game.exchange(key)
        except GameError as error:
            return _told(expected.paper, expected.punched), str(error)
        if text == expected.paper and list(map(_meaning, cards)) == expected.punched:
            return None
        return _told(expected.paper, expected.punched), _told(text, cards)


def _meaning(card: str) -> str:
    """The text copy of the library's deck is damaged, and punches zeros where blanks belong."""
    return card[:7] + card[7:75].replace("0", " ") + card[75:]


def _told(text: str, cards: list[str]) -> str:
    return " / ".join(text.split("\n") + [f"card {' '.join(_meaning(c).split())}" for c in cards])
