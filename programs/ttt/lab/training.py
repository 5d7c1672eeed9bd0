"""Opponents that play the SPS program on the simulator, so that it punches a deck of lessons."""

import random
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Final, NamedTuple

from assembler.program import Program
from cards.deck_files import as_deck
from cards.errors import UserError
from cards.text import count
from programs.game import FileName, GameError
from programs.ttt import port
from programs.ttt.driver import TicTacToe, Turn, ttt_program
from programs.ttt.lab import search
from programs.ttt.lab.oracle import Oracle, read_oracle
from programs.ttt.lab.rules import SHIPPED_RULES, Rules, to_inside
from programs.ttt.lessons import check_lessons, lesson_on
from programs.workers import run_jobs
from simulator.arguments import whole_number
from simulator.log import Bookmark

OPPONENTS: Final = ("hunter", "random")
_RANDOM_GAMES: Final = 1000
_MOST_KEYS_IN_A_GAME: Final = 5
_STATES_AT_THE_END: Final = 25
_MOST_REPEATS: Final = 10  # A slow learner may need a lesson this often.


class PortMismatch(GameError):
    """The program does not play as its port does, and what was asked for needs the port."""


class PlayedGame(NamedTuple):
    """The record of one finished training game."""

    moves: str
    result: str
    punched: list[str]  # Without a lesson that it had already, and that did not help.
    paper: str  # The paper and the time include any loading of the program before the game.
    microseconds: int
    cards: int  # How many the deck has after this game.
    ways: int  # To beat it, after this game.


class Trainer:
    """Plays a program, with its port beside it, and keeps the cards that it punches in `deck`."""

    def __init__(
        self,
        lessons: Iterable[str] = (),
        program: Program | None = None,
        rules: Rules = SHIPPED_RULES,
    ) -> None:
        self.deck, self._program, self._rules = list(lessons), program, rules
        self.ways = set(rules.ways_to_win(self.deck))
        #: The moves of each game that it has lost in spite of its lesson, and the person's keys.
        self.unlearned: dict[str, str] = {}
        #: Where the port first typed something else than the program. `ways` then means nothing.
        self.mismatch = ""
        self._lost: set[str] = set()
        self._in_spite_of_rules: set[port.Plays] = set()
        self._load()

    @property
    def _unlearned_plays(self) -> set[port.Plays]:
        return set(map(to_inside, self.unlearned))

    def _load(self) -> None:
        self._game = TicTacToe(self.deck, program=self._program)
        self._model = self._rules.new_game(self.deck)
        self._paper = Bookmark(self._game.machine.typewriter, at_start=True)
        self._clock, self._cards_in_core = 0, len(self.deck)

    def hunt(self) -> Iterator[PlayedGame]:
        """Play to win, and yield each game, until even a freshly loaded program learns no more.

        The program is loaded again because its random number never returns to its first value.
        """
        while True:
            found_before = len(self.deck), len(self.unlearned)
            while self._cards_in_core < self._rules.capacity and (
                plan := search.plan_to_win(self._model, self.ways, self._unlearned_plays)
            ):
                for keys in plan:
                    yield self._play(keys, needs_port=True)
            if (len(self.deck), len(self.unlearned)) == found_before:
                return
            self._load()

    def play_at_random(self, seed: int | None) -> Iterator[PlayedGame]:
        """Play free squares at random, and yield each game, without end."""
        chance = random.Random(seed)
        while True:
            free = ([key for key in "123456789" if key not in self._game.moves] for _ in range(9))
            yield self._play(chance.choice(keys) for keys in free if keys)

    def is_safe(self) -> bool:
        """Whether no series of games can beat it, either as it stands or freshly loaded."""
        for model in self._model, self._rules.new_game(self.deck):
            if search.plan_to_win(model, self.ways):
                return False
            if self.ways and any(islice(search.states_ahead(model), search.MOST_STATES, None)):
                return False  # The search did not reach every state.
        return True

    def _play(self, keys: Iterable[str], needs_port: bool = False) -> PlayedGame:
        typed = ""
        for key in islice(keys, _MOST_KEYS_IN_A_GAME):
            turn, typed = self._game.play(key), typed + key
            self._follow_on_port(key, turn)
            if self.mismatch and needs_port:
                raise PortMismatch(
                    f"the hunter plans with {self.mismatch}. Give an oracle that matches the "
                    "program, or choose the random opponent"
                )
            if turn.result:
                kept = self._learn_from(turn, typed)
                started, self._clock = self._clock, self._game.machine.microseconds
                figures = self._clock - started, len(self.deck), len(self.ways)
                return PlayedGame(turn.moves, turn.result, kept, self._paper.new_text(), *figures)
        raise GameError(
            f"the program did not type I WIN, YOU WIN or TIE GAME after {' '.join(typed)}"
        )

    def _follow_on_port(self, key: str, turn: Turn) -> None:
        if not self.mismatch:
            self._model = search.copy_after_key(self._model, key)
            if self._model.paper != turn.typed:
                self.mismatch = (
                    f"{self._rules.name}, which typed {self._model.paper!r} "
                    f"where the program typed {turn.typed!r}"
                )

    def _learn_from(self, turn: Turn, keys: str) -> list[str]:
        """Add the cards of a finished game to the deck, unless they are in vain. Return them."""
        self._cards_in_core += len(turn.punched)
        kept = turn.punched
        if turn.result == "YOU WIN":
            is_repeat = turn.moves in self._lost or _has_lessons(self.deck, turn.punched)
            self._lost.add(turn.moves)
            if is_repeat and not self._would_learn_in_time(turn):
                self.unlearned[turn.moves], kept = keys, []
        self.deck += kept
        if kept and not self.mismatch:
            if self._rules is SHIPPED_RULES and self._program:  # It must be able to read them.
                check_lessons(self.deck, f"the cards that {self._program.name} punched")
            self.count_ways()
        return kept

    def count_ways(self, states: int = 1) -> None:
        """Set `ways` by the port's rules. A changed port's game may not keep to them.

        So it is also played, from so many states of its generator, for wins that they leave out.
        """
        self.ways = set(self._rules.ways_to_win(self.deck))
        if self._rules is not SHIPPED_RULES:
            ahead = islice(search.states_ahead(self._model), states)
            wins = {win.plays for _, position in ahead for win in search.wins(position)}
            self._in_spite_of_rules |= (wins | self._unlearned_plays) - self.ways
        self.ways |= self._in_spite_of_rules

    def _would_learn_in_time(self, turn: Turn) -> bool:
        """Whether, by its rules, this game needs only more copies of its lesson."""
        if self.mismatch:
            return False
        win, more = to_inside(turn.moves), self.deck + turn.punched * _MOST_REPEATS
        return self._rules.allows(self.deck, win) and not self._rules.allows(more, win)


def _has_lessons(deck: list[str], cards: list[str]) -> bool:
    return bool(cards) and {*map(lesson_on, cards)} <= {*map(lesson_on, deck)}


class Course(NamedTuple):
    """Whom to train, and how. If `games` is None: all of the hunter's, or 1000 at random."""

    program: Program
    oracle: Oracle
    lessons: Sequence[str] = ()
    opponent: str = "hunter"
    games: int | None = None
    seed: int | None = None
    must_match: bool = False  # Whether a port that plays otherwise than the program is an error.


class Training(NamedTuple):
    """What came of a course."""

    deck: list[str]
    games: list[PlayedGame]  # Without their paper.
    ways: list[int]  # To beat it, before any game and after each. Empty if there is a `mismatch`.
    is_safe: bool
    is_full: bool  # Whether it has no room for another lesson.
    unlearned: dict[str, str]  # The moves of each game that it cannot learn, and the person's keys.
    mismatch: str

    def describe_unlearned(self) -> str:
        """Say which games it loses in spite of their lessons; or nothing, if there are none."""
        if not self.unlearned:
            return ""
        moves, keys = next(iter(self.unlearned.items()))
        more = len(self.unlearned) - 1
        return (
            f"loses the game {moves} again and again (your keys: {' '.join(keys)}), "
            "and cannot learn it."
            + (f" That is so of {count(more, 'other game')}." if more else "")
        )


def _follow_course(rules: Rules, course: Course) -> Iterator[str | Training]:
    """Yield news of a course as it goes on, and at last what came of it. This is a worker's job."""
    trainer = Trainer(course.lessons, course.program, rules)
    if course.opponent == "hunter":
        playing, most = trainer.hunt(), sys.maxsize  # The most that islice accepts.
    else:
        playing, most = trainer.play_at_random(course.seed), _RANDOM_GAMES
    games, ways = list[PlayedGame](), [len(trainer.ways)]
    for game in islice(playing, most if course.games is None else min(course.games, sys.maxsize)):
        if trainer.mismatch and course.must_match:
            raise PortMismatch(trainer.mismatch)
        games.append(game._replace(paper=""))
        if game.punched or len(games) % 100 == 0:
            yield f"Game {len(games):,}: {count(game.cards, 'lesson')}"
    if not trainer.mismatch:
        trainer.count_ways(_STATES_AT_THE_END)
        games[-1:] = [game._replace(ways=len(trainer.ways)) for game in games[-1:]]
    ways = [] if trainer.mismatch else ways + [game.ways for game in games]
    is_safe = not trainer.mismatch and trainer.is_safe()
    is_full = not trainer.mismatch and len(trainer.deck) >= rules.capacity
    unlearned = {} if is_safe else trainer.unlearned
    yield Training(trainer.deck, games, ways, is_safe, is_full, unlearned, trainer.mismatch)


def run_courses(
    courses: Sequence[Course],
    notify: Callable[[str], None] = warnings.warn,
    progress: Callable[[str], None] = lambda _: None,
) -> Iterator[Training]:
    """Train side by side, and yield what came of each course in turn."""
    for course in courses:
        if course.opponent not in OPPONENTS:
            raise UserError(f"the opponents are {', '.join(OPPONENTS)}, not {course.opponent!r}")
        if course.games is not None:
            whole_number(course.games, "the number of games")
    jobs = [course.oracle.job(_follow_course, course) for course in courses]
    with closing(run_jobs(jobs, notify)) as results:
        for result in results:
            if isinstance(result, str):
                progress(result)
            else:
                yield result


def train_ttt(
    lessons: Iterable[str] = (),
    *,
    program: Program | FileName | None = None,
    oracle: FileName | None = None,
    opponent: str = "hunter",
    games: int | None = None,
    seed: int | None = None,
) -> list[str]:
    """Have an opponent play tic-tac-toe on the 1620. Return `lessons` and the cards punched.

    It warns if the program cannot learn a lesson.
    """
    program, deck = ttt_program(changed=program), as_deck(lessons)
    (training,) = run_courses([Course(program, read_oracle(oracle), deck, opponent, games, seed)])
    if training.unlearned:
        warnings.warn(f"{program.name} {training.describe_unlearned()}", stacklevel=2)
    return training.deck
