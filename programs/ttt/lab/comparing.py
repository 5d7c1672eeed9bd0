"""Trains several learners against the same opponents, and sets the results side by side."""

import csv
import io
import os
import random
import shlex
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path
from statistics import fmean
from typing import Final, NamedTuple

from assembler.program import Program
from cards.errors import MediaError, UserError
from cards.text import count, duration, printable, spreadsheet_text
from programs.game import FileName, GameError
from programs.ttt.driver import ttt_program
from programs.ttt.lab import charts
from programs.ttt.lab.oracle import Oracle, read_oracle
from programs.ttt.lab.training import Course, PortMismatch, Training, run_courses
from simulator.arguments import whole_number

SHIPPED: Final = "shipped"
MOST_SEEDS: Final = 1000
_HEADINGS: Final = (
    *("learner", "defeats until safe", "cards", "ways left", "digits of core", "1620 time"),
)
_COLUMNS: Final = "learner opponent seed game moves result defeats cards ways_left seconds"


class Learner(NamedTuple):
    """A program and its port, under the name that the user gave them."""

    name: str
    program: Program
    oracle: Oracle


class Standing(NamedTuple):
    """How one learner did. With several seeds, each figure is a mean."""

    learner: str
    defeats: float
    safe_runs: int  # The number of runs after which it could not be beaten.
    cards: float
    ways_left: float
    digits: int  # Of core, without the room for lessons.
    seconds: float  # On a real 1620.
    unlearned: list[str]  # The moves of each game that it lost in spite of its lesson.
    curve: list[float]  # The ways to beat it, before any game and after each.


def files_of(learner: FileName) -> list[str]:
    """The source and the port in a learner's folder. The shipped learner has none."""
    if learner == SHIPPED:
        return []
    return [Path(learner, name).as_posix() for name in ("ttt.sps", "port.py")]


def read_learner(learner: FileName, notify: Callable[[str], None]) -> Learner:
    """Assemble the program in a folder that `copy_ttt` wrote, and read its port."""
    name = os.fspath(learner)
    if learner == SHIPPED:
        if Path(name).is_dir():
            notify(f"{name} means the learner that comes with ibm1620. Your folder is ./{name}")
        return Learner(name, ttt_program(), Oracle())
    if not Path(name).is_dir():
        raise MediaError(name, f"a learner is {SHIPPED}, or a folder with ttt.sps and port.py")
    source, port = files_of(learner)
    program = ttt_program(changed=source)
    for warning in program.warnings:
        notify(str(warning))
    return Learner(printable(name), program, read_oracle(port))


def _digits_of_core(program: Program) -> int:
    """The digits that a learner's instructions and fields take, without its table of lessons."""
    statements = (s for s in program.statements if s.label != "TABLE")
    return len({at for s in statements for at in range(s.address, s.address + s.length)})


def _defeats(run: Training) -> Iterator[int]:
    """The number of defeats so far: before any game, and after each."""
    return accumulate((game.result == "YOU WIN" for game in run.games), initial=0)


class Comparison:
    """The training of several learners. `str()` gives a table, and their curves."""

    def __init__(
        self,
        opponent: str,
        seeds: Sequence[int | None],
        trained: Sequence[tuple[Learner, list[Training]]],
    ) -> None:
        self.opponent, self.seeds, self._trained = opponent, list(seeds), trained
        self.standings = [
            Standing(
                learner.name,
                fmean(max(_defeats(run)) for run in runs),
                sum(run.is_safe for run in runs),
                fmean(len(run.deck) for run in runs),
                fmean(run.ways[-1] for run in runs),
                _digits_of_core(learner.program),
                fmean(sum(game.microseconds for game in run.games) for run in runs) / 1e6,
                list({moves: None for run in runs for moves in run.unlearned}),
                list(map(fmean, zip(*(run.ways for run in runs), strict=True))),
            )
            for learner, runs in trained
        ]

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(standing.learner for standing in self.standings)}>"

    def __str__(self) -> str:
        rows = [_HEADINGS, *self._rows()]
        first, *rest = (max(map(len, column)) for column in zip(*rows, strict=True))
        table = [
            "  ".join([name.ljust(first), *map(str.rjust, figures, rest)])
            for name, *figures in rows
        ]
        curves = [charts.Curve(standing.learner, standing.curve) for standing in self.standings]
        return "\n".join([*charts.line_chart(self._title(), curves), "", *table, *self._remarks()])

    def _repr_html_(self) -> str:
        from cards import markup

        remarks = "".join(map(markup.note, self._remarks()))
        table = markup.table(_HEADINGS, self._rows())
        return markup.picture(self.svg(), self._title()) + table + remarks

    def svg(self) -> str:
        """Return one picture of all the learning curves."""
        curves = [
            charts.Curve(
                f"{s.learner}: {_figure(s.defeats)} lost, {_figure(s.ways_left)} left", s.curve
            )
            for s in self.standings
        ]
        return charts.chart_svg(self._title(), curves)

    def csv(self) -> str:
        """Return CSV, with a row for each game. Its figures are the totals after that game."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(_COLUMNS.split())
        for learner, runs in self._trained:
            for seed, run in zip(self.seeds, runs, strict=True):
                start = spreadsheet_text(learner.name), self.opponent, seed
                times = accumulate(game.microseconds for game in run.games)
                games = zip(run.games, islice(_defeats(run), 1, None), times, strict=True)
                for number, (game, defeats, time) in enumerate(games, 1):
                    totals = defeats, game.cards, game.ways, f"{time / 1e6:.1f}"
                    writer.writerow([*start, number, game.moves, game.result, *totals])
        return text.getvalue()

    def _title(self) -> str:
        first, last = self.seeds[0], self.seeds[-1]
        if self.opponent == "hunter":
            return "Ways to beat it, against the hunter"
        seeds = f"seed {first}" if first == last else f"mean of seeds {first} to {last}"
        return f"Ways to beat it, against random play ({seeds})"

    def _rows(self) -> list[tuple[str, ...]]:
        return [
            (
                s.learner,
                self._defeats_until_safe(s),
                _figure(s.cards),
                _figure(s.ways_left),
                f"{s.digits:,}",
                duration(s.seconds * 1e6),
            )
            for s in self.standings
        ]

    def _defeats_until_safe(self, standing: Standing) -> str:
        if standing.safe_runs == len(self.seeds):
            return _figure(standing.defeats)
        return "never" if standing.unlearned else f"not by {_figure(standing.defeats)}"

    def _remarks(self) -> Iterator[str]:
        """Say why a learner is not safe, or is so only by luck."""
        for learner, runs in self._trained:
            unsafe = [run for run in runs if not run.is_safe]
            if stuck := next((run for run in runs if run.unlearned), None):
                yield f"{learner.name} {stuck.describe_unlearned()}"
            elif any(run.is_full for run in unsafe):
                yield f"{learner.name} filled its memory before it was safe."
            elif unsafe:
                share = f", with {len(unsafe)} of the {len(runs)} seeds" if unsafe != runs else ""
                games = count(len(unsafe[0].games), "game")
                yield f"{learner.name} was not shown to be safe after {games}{share}."
            elif any(run.ways[-1] for run in runs):
                yield f"{learner.name} is safe only because its random number hides the ways left."


def _figure(mean: float) -> str:
    return f"{mean:,.1f}".removesuffix(".0")


def compare_ttt(
    learners: Iterable[FileName],
    *,
    opponent: str = "hunter",
    games: int | None = None,
    seed: int | None = None,
    seeds: int = 1,
    notify: Callable[[str], None] = warnings.warn,
    progress: Callable[[str], None] = lambda _: None,
) -> Comparison:
    """Train each learner, which is "shipped" or a folder from `copy_ttt`, and compare them.

    The random opponent plays each with `seeds` seeds in a row, from `seed` or from one at random.
    `notify` is given each warning, and `progress` a line of news now and then.
    """
    if isinstance(learners, str | os.PathLike):
        raise TypeError(f"the learners are a list, such as ['{SHIPPED}', 'mine']")
    seeds = whole_number(seeds, "the number of seeds", 1, MOST_SEEDS)
    entrants = [read_learner(learner, notify) for learner in dict.fromkeys(learners)]
    if not entrants:
        raise UserError("there are no learners to compare")
    first = random.randrange(10**6) if seed is None else whole_number(seed, "a seed", least=None)
    numbers: Sequence[int | None] = range(first, first + seeds)
    if opponent == "hunter":
        numbers = [None]
        if seeds > 1 or seed is not None:
            notify("The hunter always plays the same games. Seeds are for the random opponent.")
    work = [(learner, number) for learner in entrants for number in numbers]
    runs: list[Training] = []

    def show(news: str) -> None:
        progress(f"Run {len(runs) + 1} of {len(work)}, {work[len(runs)][0].name}. {news}")

    courses = [
        Course(learner.program, learner.oracle, (), opponent, games, number, must_match=True)
        for learner, number in work
    ]
    try:
        for run in run_courses(courses, notify, show):
            runs.append(run)
    except GameError as error:
        learner, cause = work[len(runs)][0], str(error)
        if isinstance(error, PortMismatch):
            files = ["--source", learner.program.name, "--oracle", learner.oracle.name]
            cause = "its program and its port differ. To see where:\n  ibm1620 ttt verify "
            cause += shlex.join(files)
        raise GameError(f"{learner.name} cannot be compared: {cause}") from None
    each = iter(runs)
    trained = [(learner, list(islice(each, len(numbers)))) for learner in entrants]
    return Comparison(opponent, numbers, trained)
