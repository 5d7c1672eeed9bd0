"""Checks the SPS program against its port, on every line of play from every random state.

The program is reached only through its typewriter and its punch, so any object deck can be checked.
Each state is reached by playing games, and each line is tried from a snapshot.
"""

from collections.abc import Iterable
from typing import NamedTuple

from assembler.program import Program
from cards.deck_files import as_deck
from programs.game import FileName, GameError
from programs.ttt import port
from programs.ttt.driver import TicTacToe, ttt_program
from programs.ttt.lab.oracle import Oracle, read_oracle
from programs.ttt.lab.search import copy_after_key, free_keys, states_ahead


class Start(NamedTuple):
    """A state from which to check every game. It is plain data, to be sent to another process."""

    program: Program | list[str]  # Assembled, or an object deck.
    oracle: Oracle
    lessons: tuple[str, ...]
    before: tuple[str, ...]  # The keys of each game that brings the generator to its state.


class Difference(NamedTuple):
    """A game in which the program does not do what the port does."""

    before: tuple[str, ...]  # The keys of each earlier game.
    keys: str
    expected: str  # What the port typed and punched.
    found: str  # What the program typed and punched.

    @property
    def size(self) -> tuple[int, int]:
        """A sort key that puts the difference that is quickest to reproduce first."""
        return len(self.keys), len(self.before)


class Finding(NamedTuple):
    """The result of a check: the games that agreed, any difference, and any way to win."""

    games: int
    difference: Difference | None  # The shortest one found.
    win: tuple[str, ...] | None  # The keys of a series of games, the last of which the person wins.


def starts(program: Program | list[str], oracle: Oracle, lessons: Iterable[str]) -> list[Start]:
    """One `Start` for each state of the random generator in which a game can begin."""
    cards = tuple(lessons)
    with oracle.reporting_errors():
        states = states_ahead(oracle.new_game(cards), oracle)
        return [Start(program, oracle, cards, tuple(games)) for games, _ in states]


def verify_ttt(
    lessons: Iterable[str] = (),
    *,
    program: Program | FileName | None = None,
    oracle: FileName | None = None,
) -> Finding:
    """Compare tic-tac-toe on the 1620 with its port, in every game that can follow these cards."""
    every = starts(ttt_program(changed=program), read_oracle(oracle), as_deck(lessons))
    return combined([check(start) for start in every])


def combined(findings: list[Finding]) -> Finding:
    """Merge findings: add up their games, and keep the shortest difference and the shortest win."""
    differences = [finding.difference for finding in findings if finding.difference]
    wins = [finding.win for finding in findings if finding.win]
    return Finding(
        sum(finding.games for finding in findings),
        min(differences, key=lambda difference: difference.size, default=None),
        min(wins, key=lambda games: (len(games), len(games[-1])), default=None),
    )


def check(start: Start) -> Finding:
    """Compare the program with the port on every line of play from one state."""
    with start.oracle.reporting_errors():
        return _compare(start, start.oracle.new_game(start.lessons))


def _compare(start: Start, model: port.TicTacToe) -> Finding:
    try:
        if isinstance(start.program, Program):
            game = TicTacToe(start.lessons, program=start.program)
        else:
            game = TicTacToe(start.lessons, deck=start.program)
    except GameError as error:
        return Finding(0, Difference((), "", "YOUR PLAY ", str(error)), None)
    if game.paper != model.paper:
        openings = _describe_output(model.paper, []), _describe_output(game.paper, [])
        return Finding(0, Difference((), "", *openings), None)
    walk = _GameTreeWalk(game, start.before)
    for number, keys in enumerate(start.before):
        for length, key in enumerate(keys, 1):
            model = copy_after_key(model, key)
            if mismatch := walk.mismatch(key, model):
                return Finding(0, Difference(start.before[:number], keys[:length], *mismatch), None)
    walk.explore(model, "")
    return Finding(walk.games, walk.difference, walk.win)


class _GameTreeWalk:
    """A depth-first walk over one game's lines of play, on the program and the port together."""

    def __init__(self, game: TicTacToe, before: tuple[str, ...]) -> None:
        self.game, self.before = game, before
        self.games = 0
        self.difference: Difference | None = None
        self.win: tuple[str, ...] | None = None

    def explore(self, model: port.TicTacToe, keys: str) -> None:
        """Try each free square after `keys`, and record the shortest difference and win."""
        snapshot = self.game.machine.snapshot()
        for key in free_keys(model):
            if self.difference and len(self.difference.keys) <= len(keys) + 1:
                return
            self.game.machine.restore(snapshot)
            expected = copy_after_key(model, key)
            if mismatch := self.mismatch(key, expected):
                self.difference = Difference(self.before, keys + key, *mismatch)
            elif expected.plays:
                self.explore(expected, keys + key)
            else:
                self.games += 1
                if expected.punched and (not self.win or len(self.win[-1]) > len(keys) + 1):
                    self.win = (*self.before, keys + key)

    def mismatch(self, key: str, expected: port.TicTacToe) -> tuple[str, str] | None:
        """Type a key on the program. If it differs from the port, return the output of each."""
        try:
            text, cards = self.game.exchange(key)
        except GameError as error:
            return _describe_output(expected.paper, expected.punched), str(error)
        if text == expected.paper and list(map(_without_stray_zeros, cards)) == expected.punched:
            return None
        return _describe_output(expected.paper, expected.punched), _describe_output(text, cards)


def _without_stray_zeros(card: str) -> str:
    """Blank the zeros that the damaged text copy of the library's deck punches in columns 8-75."""
    return card[:7] + card[7:75].replace("0", " ") + card[75:]


def _describe_output(text: str, cards: list[str]) -> str:
    return " / ".join(
        text.split("\n") + [f"card {' '.join(_without_stray_zeros(c).split())}" for c in cards]
    )
