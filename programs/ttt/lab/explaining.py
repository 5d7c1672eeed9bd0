"""What each card of a deck teaches a learner, and what it has left to learn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from programs.ttt.board import marks_of
from programs.ttt.lab.rules import SHIPPED_RULES, Rules, to_inside, to_typed
from programs.ttt.lab.search import beginnings_of
from programs.ttt.port import TYPED, Lesson, Mistakes, Plays


class ExplainedLesson(NamedTuple):
    """What one card of a deck teaches. Cards are numbered from 1."""

    number: int
    marks: dict[str, str]  # The game up to the bad play, or all six plays if there is none.
    has_bad_play: bool
    remark: str  # Why the card teaches nothing; empty if it is useful.
    is_repeat: bool  # Whether an earlier card teaches the same.


class Explanation(NamedTuple):
    """A deck, as one learner's rules see it."""

    lessons: list[ExplainedLesson]
    results: Counter[str]  # How many of the possible games have each verdict.
    ways_at_first: int  # To beat it, with no lessons.
    mistakes_at_first: int
    mistakes_left: list[str]  # The moves of each, as they are typed.
    lost_for_ever: list[str]  # The moves of each game that no lesson can prevent.


def bad_play(card: str, rules: Rules = SHIPPED_RULES) -> Plays | None:
    """The game up to the first play that a card rules out; None if it rules out none."""
    plays, mistakes = Lesson.from_card(card).plays, rules.mistakes([card])
    beginnings = (plays[:n] for n in range(1, len(plays) + 1))
    return next((start for start in beginnings if rules.rules_out(mistakes, start)), None)


def forbidding_cards(cards: Sequence[str], moves: str) -> dict[str, int]:
    """Map each square that the shipped learner avoids after these moves to its first card."""
    plays, found = to_inside(moves), dict[str, int]()
    if len(plays) in (3, 5) and SHIPPED_RULES.is_choice(plays):
        for number, lesson in enumerate(map(Lesson.from_card, cards), 1):
            if lesson.plays[: len(plays)] == plays and (lesson.early or len(plays) == 5):
                found.setdefault(TYPED[lesson.plays[len(plays)]], number)
    return found


def lessons_needed(cards: Sequence[str] = (), rules: Rules = SHIPPED_RULES) -> list[str]:
    """A card for each mistake that is left. Short games come first: they prevent others."""
    needed, tried = list[str](), set[Plays]()
    while ways := [way for way in rules.ways_to_win([*cards, *needed]) if way not in tried]:
        tried.update(ways)
        for way in sorted(ways, key=len):
            if rules.allows([*cards, *needed], way):
                lesson = rules.cards_for(way)
                if not rules.allows([*cards, *needed, *lesson], way):
                    needed += lesson
    return needed


def explain_cards(cards: Sequence[str], rules: Rules = SHIPPED_RULES) -> list[ExplainedLesson]:
    """Work out what each card of a deck teaches, or why it teaches nothing."""
    possible = beginnings_of(game for game, _ in rules.games(rules.mistakes([])))
    useful: dict[int, Mistakes] = {}
    explained = []
    for number, card in enumerate(cards, 1):
        bad, remark, first = bad_play(card, rules), "", 0
        plays = bad or Lesson.from_card(card).plays
        if number > rules.capacity:
            remark = "does not fit"
        elif bad is None:
            remark = "had no choice"
        elif bad not in possible:
            remark = "cannot happen"
        elif first := next((n for n in useful if rules.rules_out(useful[n], bad)), 0):
            remark = f"repeats {first}"
        else:
            useful[number] = rules.mistakes([card])
        machine_opened = len(bad) % 2 == 1 if bad else () not in rules.openings
        marks = marks_of(to_typed(plays), machine_opened)
        explained.append(ExplainedLesson(number, marks, bad is not None, remark, bool(first)))
    return explained


def explain_deck(rules: Rules, cards: Sequence[str]) -> Iterator[Explanation]:
    """Yield all that can be said of a deck. This is a worker's job."""
    needed = lessons_needed(cards, rules)
    yield Explanation(
        explain_cards(cards, rules),
        Counter(verdict for _, verdict in rules.games(rules.mistakes(cards))),
        len(rules.ways_to_win()),
        len(lessons_needed((), rules)),
        [to_typed(bad_play(card, rules) or Lesson.from_card(card).plays) for card in needed],
        [to_typed(way) for way in rules.ways_to_win([*cards, *needed])],
    )
