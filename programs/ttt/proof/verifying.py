"""Puts a program and its port through every trial, and sums up what was found."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from typing import Final, NamedTuple

from assembler.program import Program
from cards.deck_files import as_deck
from cards.text import count
from programs.game import FileName
from programs.ttt.driver import ttt_program
from programs.ttt.lab import search
from programs.ttt.lab.oracle import Oracle, read_oracle
from programs.ttt.lab.rules import Rules
from programs.ttt.lessons import lesson_on
from programs.ttt.proof import reach, trials
from programs.ttt.proof.lockstep import Disagreement, Lockstep
from programs.ttt.proof.series import Cards, ConsoleBranch, Difference
from programs.ttt.proof.shortening import shorten
from programs.ttt.proof.subject import Subject, subject_of
from programs.ttt.proof.trials import DeckResult, Trial
from programs.workers import run_jobs

_SHORT_ENOUGH: Final = 3  # Games. The trials that come first leave no shorter series.


class Finding(NamedTuple):
    """The result of a check. If there is a difference, the rest says only how far the check got."""

    games: int  # Those that agreed, in playing every game from each state with each deck.
    difference: Difference | None  # The shortest one found.
    win: tuple[str, ...] | None  # With the first deck.
    decks: dict[str, DeckResult]
    exhaustive: list[str]  # What else was compared in every case,
    sampled: list[str]  # and what in some cases.
    not_compared: list[str]
    not_reached: list[str]


class _Part(NamedTuple):
    """What one job of a check has found."""

    covered: str | DeckResult = ""
    difference: Difference | None = None
    left_out: Iterable[str] = ()
    visits: Iterable[reach.Visit] = ()


def _run_trial(
    rules: Rules, subject: Subject, trial: Trial, deck: Cards, own_deck: Cards
) -> Iterator[_Part]:
    """Run one trial, and shorten any difference. This is a worker's job."""
    if trial.tape and not isinstance(subject.program, Program):  # An object deck has none.
        yield _Part()
        return
    if trial.tape and (reason := _why_no_tape(rules, subject)):
        yield _Part(left_out=[f"the tape version: {reason}"])
        return
    pair = None
    try:
        pair = Lockstep(rules, subject, trial.tape)
        yield _Part(trial.run(pair, deck), None, list(pair.left_out), reach.visits(pair.game))
    except Disagreement as disagreement:
        found = disagreement.difference
        yield _Part(difference=shorten(pair, found, own_deck) if pair else found)


def _why_no_tape(rules: Rules, subject: Subject) -> str:
    if isinstance(subject.on_tape, str):
        return subject.on_tape
    cards = (card for win in search.wins(rules.new_game()) for card in win.after.punched)
    if any(len(lesson_on(card)) != 6 for card in cards):
        return "its patch is for lessons of six digits, and these are not"
    return ""


def verify(
    subject: Subject,
    oracle: Oracle,
    decks: Mapping[str, Cards],
    notify: Callable[[str], None] = warnings.warn,
    progress: Callable[[str], None] = lambda _: None,
) -> Finding:
    """Check a program with each deck of lessons. The trials start from the first of them."""
    first, work = next(iter(decks)), trials.trials_with(list(decks))
    jobs = [
        oracle.job(_run_trial, subject, trial, decks[name], decks[first]) for trial, name in work
    ]

    def length(difference: Difference) -> tuple[int, bool, int]:
        """Each card beyond the user's own stands for a game. Cards are plainer than tape."""
        series = difference.series
        fed = [step.cards for step in series.steps if isinstance(step, ConsoleBranch)]
        fed.append(() if series.lessons == decks[first] else series.lessons)
        return len(series.games) + sum(map(len, fed)), series.tape, len(series.steps)

    parts, shortest = list[_Part](), None
    progress(f"Trial 1 of {len(jobs)}")
    with closing(run_jobs(jobs, notify)) as results:
        for part in results:
            parts.append(part)
            progress(f"Trial {min(len(parts) + 1, len(jobs))} of {len(jobs)}")
            shortest = min(filter(None, [shortest, part.difference]), key=length, default=None)
            if shortest and length(shortest)[0] <= _SHORT_ENOUGH:
                break
    covered: dict[bool, list[str]] = {True: [], False: []}
    by_deck = {}
    for (trial, name), part in zip(work, parts, strict=False):
        if isinstance(part.covered, DeckResult):
            by_deck[name] = part.covered
        else:
            covered[trial.is_exhaustive] += part.covered.splitlines()
    visits = {visit for part in parts for visit in part.visits}
    return Finding(
        sum(result.games for result in by_deck.values()),
        shortest,
        next((result.win for result in by_deck.values()), None),
        by_deck,
        covered[True],
        covered[False],
        list({reason: None for part in parts for reason in part.left_out}),
        list(reach.never_reached(subject, visits)),
    )


def verify_ttt(
    lessons: Iterable[str] = (),
    *,
    program: Program | FileName | None = None,
    oracle: FileName | None = None,
    tape: bool = True,
) -> Finding:
    """Compare tic-tac-toe on the 1620 with its port, from these cards. `tape` checks that too."""
    subject, deck = subject_of(ttt_program(changed=program), tape=tape), tuple(as_deck(lessons))
    return verify(subject, read_oracle(oracle), {count(len(deck), "lesson"): deck})
