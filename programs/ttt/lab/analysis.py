"""What follows from the rules of the learner, over every random play that its lessons allow."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from programs.ttt.port import (
    INSIDE,
    SQUARES,
    TYPED,
    Lesson,
    Mistakes,
    Plays,
    Verdict,
    choices,
    index,
    reply,
)


def typed(plays: Plays) -> str:
    return "".join(TYPED[square] for square in plays)


def inside(moves: str) -> Plays:
    return tuple(INSIDE[square] for square in moves)


def mistakes_of(cards: Iterable[str]) -> Mistakes:
    return index(map(Lesson.from_card, cards))


def games(mistakes: Mistakes = frozenset(), plays: Plays = ()) -> Iterator[tuple[Plays, Verdict]]:
    """Every game, up to the person's last play, and how it ends for the machine."""
    for square in sorted(SQUARES.difference(plays)):
        played = (*plays, square)
        verdict, forced = reply(played)
        if verdict is Verdict.FORCED:
            yield from games(mistakes, (*played, forced))
        elif verdict is Verdict.FREE:
            for answer in sorted(choices(mistakes, played)):
                yield from games(mistakes, (*played, answer))
        else:
            yield played, verdict


@cache
def _all_wins() -> list[tuple[Plays, list[int]]]:
    """Each game that the person can win, and the places in it where the machine had a choice."""
    won = (plays for plays, verdict in games() if verdict is Verdict.LOST)
    return [(plays, [n for n in (3, 5) if is_choice(plays[:n])]) for plays in won]


def is_choice(plays: Plays) -> bool:
    return reply(plays).verdict is Verdict.FREE


def ways_to_win(mistakes: Mistakes = frozenset()) -> list[Plays]:
    return [
        plays
        for plays, places in _all_wins()
        if all(plays[n] in choices(mistakes, plays[:n]) for n in places)
    ]


def winning_line(moves: str) -> str:
    """The three squares in a row that the last of these moves made, if it made any."""
    lines = combinations(inside(moves)[::-2], 3)
    return next((typed(line) for line in lines if sum(line) == 15), "")


def bad_play(lesson: Lesson) -> Plays | None:
    """The game up to the first play that a lesson rules out; None if the machine had no choice."""
    places = (3, 5) if lesson.early else (5,)
    return next((lesson.plays[: n + 1] for n in places if is_choice(lesson.plays[:n])), None)


def lessons_needed(mistakes: Mistakes = frozenset()) -> list[Lesson]:
    """One lesson for each mistake that is left. Early ones come first: they prevent others."""
    needed: dict[Plays | None, Lesson] = {}
    for length in 7, 9:
        for plays in ways_to_win(mistakes | index(needed.values())):
            if len(plays) == length:
                lesson = Lesson(plays[:6], early=length == 7)
                needed.setdefault(bad_play(lesson), lesson)
    return list(needed.values())


def unbeatable_deck() -> list[str]:
    return [lesson.card(number) for number, lesson in enumerate(lessons_needed(), 1)]


def forbidding_cards(cards: Sequence[str], moves: str) -> dict[str, int]:
    """For the reply to these moves: each forbidden square, and its first card's number."""
    plays, found = inside(moves), dict[str, int]()
    if len(plays) in (3, 5) and is_choice(plays):
        for number, lesson in enumerate(map(Lesson.from_card, cards), 1):
            if lesson.plays[: len(plays)] == plays and (lesson.early or len(plays) == 5):
                found.setdefault(TYPED[lesson.plays[len(plays)]], number)
    return found


class Explained(NamedTuple):
    number: int
    moves: str  # As far as the bad play, in typed squares; all six, if there is none.
    has_bad_play: bool
    remark: str  # Why the card teaches nothing, if it does not.


def explain(cards: Sequence[str]) -> list[Explained]:
    possible = {plays[:6] for plays, _ in games()}
    first: dict[Plays, int] = {}
    explained = []
    for number, lesson in enumerate(map(Lesson.from_card, cards), 1):
        bad, remark = bad_play(lesson), ""
        if bad is None:
            remark = "had no choice"
        elif not any(game[: len(bad)] == bad for game in possible):
            remark = "cannot happen"
        elif first.setdefault(bad, number) != number:
            remark = f"repeats {first[bad]}"
        explained.append(Explained(number, typed(bad or lesson.plays), bad is not None, remark))
    return explained
