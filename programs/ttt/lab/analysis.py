"""Analysis of the learner's rules, over every random play that its lessons allow."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from types import ModuleType
from typing import NamedTuple

from programs.ttt import port
from programs.ttt.port import (
    INSIDE,
    SQUARES,
    TYPED,
    Lesson,
    Mistakes,
    Plays,
    Verdict,
    choices,
    mistakes_taught_by,
    reply,
)


def to_typed(plays: Plays) -> str:
    """Convert plays in the program's inside numbering to the squares that a person types."""
    return "".join(TYPED[square] for square in plays)


def to_inside(moves: str) -> Plays:
    """Convert the squares that a person types to the program's inside numbering."""
    return tuple(INSIDE[square] for square in moves)


def mistakes_of(cards: Iterable[str]) -> Mistakes:
    """The plays that a deck of lesson cards rules out."""
    return mistakes_taught_by(map(Lesson.from_card, cards))


def games(
    mistakes: Mistakes = frozenset(), plays: Plays = (), rules: ModuleType = port
) -> Iterator[tuple[Plays, Verdict]]:
    """Yield every possible game, up to the person's last play, and how it ends for the machine.

    `rules` is the port to ask, which may be a changed one.
    """
    for square in sorted(SQUARES.difference(plays)):
        played = (*plays, square)
        verdict, forced = rules.reply(played)
        if verdict is rules.Verdict.FORCED:
            yield from games(mistakes, (*played, forced), rules)
        elif verdict is rules.Verdict.FREE:
            for answer in sorted(rules.choices(mistakes, played)):
                yield from games(mistakes, (*played, answer), rules)
        else:
            yield played, verdict


@cache
def _all_wins() -> list[tuple[Plays, list[int]]]:
    """Each game that the person can win, and the places in it where the machine had a choice."""
    won = (plays for plays, verdict in games() if verdict is Verdict.LOST)
    return [(plays, [n for n in (3, 5) if is_choice(plays[:n])]) for plays in won]


def is_choice(plays: Plays) -> bool:
    """Whether the machine's reply to these plays is a random choice, and not forced."""
    return reply(plays).verdict is Verdict.FREE


def ways_to_win(mistakes: Mistakes = frozenset()) -> list[Plays]:
    """The games that the person can still win when the machine avoids these mistakes."""
    return [
        plays
        for plays, places in _all_wins()
        if all(plays[n] in choices(mistakes, plays[:n]) for n in places)
    ]


def winning_line(moves: str) -> str:
    """The three squares in a row that the last player to move holds, or "" if there are none."""
    lines = combinations(to_inside(moves)[::-2], 3)
    return next((to_typed(line) for line in lines if sum(line) == 15), "")


def bad_play(lesson: Lesson) -> Plays | None:
    """The game up to the first play that a lesson rules out; None if the machine had no choice."""
    places = (3, 5) if lesson.early else (5,)
    return next((lesson.plays[: n + 1] for n in places if is_choice(lesson.plays[:n])), None)


def lessons_needed(mistakes: Mistakes = frozenset()) -> list[Lesson]:
    """One lesson for each mistake that is left. Early ones come first: they prevent others."""
    needed: dict[Plays | None, Lesson] = {}
    for length in 7, 9:
        for plays in ways_to_win(mistakes | mistakes_taught_by(needed.values())):
            if len(plays) == length:
                lesson = Lesson(plays[:6], early=length == 7)
                needed.setdefault(bad_play(lesson), lesson)
    return list(needed.values())


def unbeatable_deck() -> list[str]:
    """Compute a deck with one card for each mistake that the machine can make."""
    return [lesson.card(number) for number, lesson in enumerate(lessons_needed(), 1)]


def forbidding_cards(cards: Sequence[str], moves: str) -> dict[str, int]:
    """Map each square forbidden after these moves to the number of the first card to forbid it."""
    plays, found = to_inside(moves), dict[str, int]()
    if len(plays) in (3, 5) and is_choice(plays):
        for number, lesson in enumerate(map(Lesson.from_card, cards), 1):
            if lesson.plays[: len(plays)] == plays and (lesson.early or len(plays) == 5):
                found.setdefault(TYPED[lesson.plays[len(plays)]], number)
    return found


class ExplainedLesson(NamedTuple):
    """What one card of a deck teaches. Cards are numbered from 1."""

    number: int
    moves: str  # The typed squares up to the bad play, or all six if there is no bad play.
    has_bad_play: bool
    remark: str  # Why the card teaches nothing; empty if it is useful.
    is_repeat: bool  # Whether an earlier card teaches the same.


def explain(cards: Sequence[str]) -> list[ExplainedLesson]:
    """Work out what each card of a deck teaches, or why it teaches nothing."""
    possible = {plays[:6] for plays, _ in games()}
    first: dict[Plays, int] = {}
    explained = []
    for number, lesson in enumerate(map(Lesson.from_card, cards), 1):
        bad, remark, is_repeat = bad_play(lesson), "", False
        if bad is None:
            remark = "had no choice"
        elif not any(game[: len(bad)] == bad for game in possible):
            remark = "cannot happen"
        elif first.setdefault(bad, number) != number:
            remark, is_repeat = f"repeats {first[bad]}", True
        moves = to_typed(bad or lesson.plays)
        explained.append(ExplainedLesson(number, moves, bad is not None, remark, is_repeat))
    return explained
