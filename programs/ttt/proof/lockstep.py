"""Does each step to the program and to its port, and compares all that they type and punch.

The program is reached only through its devices and its console, so an object deck can be checked.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile
from operator import eq
from typing import Final, TypeVar

from cards.code import COLUMNS
from cards.deck_files import as_deck
from programs.game import GameError
from programs.ttt import port
from programs.ttt.lab.rules import SHIPPED_RULES, Rules
from programs.ttt.proof.series import (
    NEW_GAME,
    Cards,
    ConsoleBranch,
    Difference,
    Series,
    Step,
    keys_of,
)
from programs.ttt.proof.subject import ProfiledGame, Subject

T = TypeVar("T")

_AS_TYPED: Final = str.maketrans("|}", "‡≢")
_INSERTED: Final = re.compile(r"^49\d{5}")
_LONGEST_SHOWN: Final = 300  # Characters of output.

_LIBRARY: Final = "in which the library's program is known to differ"
_OVER_CAPACITY: Final = f"more lessons than core holds, {_LIBRARY}"


class Disagreement(Exception):
    """The program and the port differ."""

    def __init__(self, difference: Difference) -> None:
        self.difference = difference


class Lockstep:
    """A program and its port, side by side. Each step raises `Disagreement` if they differ.

    A step that cannot be compared is not done: it returns False, and adds its reason to `left_out`.
    """

    def __init__(self, rules: Rules, subject: Subject, tape: bool = False) -> None:
        self.rules, self.model = rules, rules.new_game()
        self.left_out: dict[str, None] = {}
        self.work = 0  # The number of steps done and cards fed.
        self._start, self._known = Series((), tape, ()), Cards()
        self._steps: list[tuple[Step, str]] = []  # Each, and how it ended a game, if it did.
        try:
            self.game = ProfiledGame(subject, tape)
        except GameError as error:
            difference = Difference((), "", "YOUR PLAY ", str(error), self._start, (), (0, 0))
            raise Disagreement(difference) from None

    @property
    def in_game(self) -> bool:
        """Whether the last step left a game unfinished."""
        return bool(self._steps) and not self._steps[-1][1]

    def series(self) -> Series:
        """All that has been done since the program was loaded."""
        games, number = defaultdict[int, list[Step]](list), 0
        for step, ending in self._steps:
            games[number].append(step)
            number += bool(ending)
        return self._start._replace(games=tuple(map(tuple, games.values())))

    def load(self, lessons: Iterable[str] = ()) -> bool:
        """Start both afresh, and feed them these cards."""
        cards = tuple(lessons)
        if self.game.is_library and len(cards) > port.CAPACITY:
            return self.leave_out(_OVER_CAPACITY)
        self._start, self._steps, self._known = self._start._replace(lessons=cards), [], cards
        self.model = self.rules.new_game(as_deck(cards))
        self.work += len(cards) + 1
        self._compare(None)
        return True

    def do(self, step: Step) -> bool:
        """Type an answer, or branch from the console."""
        if reason := self._why_not_compared(step):
            return self.leave_out(reason)
        game, model, plays_before = self.game, self.model, len(self.model.plays)
        model.paper, model.punched = "", []
        self.work += 1
        if isinstance(step, str):
            is_legal = step in port.INSIDE and port.INSIDE[step] not in model.plays
            model.type(step)
            ended = is_legal and len(model.plays) <= plays_before
            self._steps.append((step, _describe_ending(model) if ended else ""))
            self._known += tuple(model.punched)
            self._compare(step)
            return True
        self._steps.append((step, "at the console"))
        if step == NEW_GAME:
            model.new_game()
        else:
            model.brainwash(as_deck(step.cards))
            self._known, self.work = step.cards, self.work + len(step.cards)
        model.paper = game.branch_to(step.label) + _INSERTED.sub("", model.paper)  # It may move.
        self._compare(step)
        return True

    def play(self, steps: Iterable[Step]) -> bool:
        """Do some steps, as far as the first that cannot be compared. A string is a key a step."""
        return all(map(self.do, steps))

    def each(self, choices: Iterable[T]) -> Iterator[T]:
        """Yield each choice with both sides as they are now, and put them back so at the end."""
        snapshot = self.game.machine.snapshot()
        model, known, steps = self.model, self._known, len(self._steps)
        for choice in choices:
            self.model = model.copy()
            yield choice
            self.game.machine.restore(snapshot)
            self.model, self._known = model, known
            del self._steps[steps:]

    def leave_out(self, reason: str) -> bool:
        """Note why something is not compared. Return False."""
        self.left_out[reason] = None
        return False

    def _why_not_compared(self, step: Step) -> str:
        game = self.game
        if isinstance(step, ConsoleBranch):
            what, method = ("starting a new game", "new_game")
            if step != NEW_GAME:
                what, method = "the brainwash", "brainwash"
            if not hasattr(self.model, method):
                return f"{what}, since the port has no TicTacToe.{method}"
            if game.program and step.label not in game.program.symbols:
                return f"{what}, since the program has no label {step.label}"
            return _OVER_CAPACITY if game.is_library and len(step.cards) > port.CAPACITY else ""
        return self._known_difference(step) if game.is_library else ""

    def _known_difference(self, keys: str) -> str:
        """Which of the four cases this is, if any, in which ours does better than the library's."""
        if len(keys) != 1:
            return f"{'more than one key' if keys else 'RELEASE with nothing typed'}, {_LIBRARY}"
        plays = self.model.plays
        if keys not in port.INSIDE or port.INSIDE[keys] in plays:
            return ""
        plays += (port.INSIDE[keys],)
        verdict = port.reply(plays).verdict
        if verdict is port.Verdict.LOST and len(self._known) >= port.CAPACITY:
            return _OVER_CAPACITY
        if verdict is port.Verdict.FREE:
            forbidden = port.forbidden(SHIPPED_RULES.mistakes(self._known), plays)
            if forbidden.union(plays) == port.SQUARES:
                return f"lessons that forbid every free square, {_LIBRARY}"
        return ""

    def _compare(self, step: Step | None) -> None:
        """Have the program take a step, or start, and compare its new output with the port's."""
        game, model, failure = self.game, self.model, ""
        typewriter = game.machine.typewriter
        column = 0 if step is None else typewriter.column
        new_output = game.bookmark(at_start=step is None)
        try:
            game.start_afresh(self._start.lessons) if step is None else game.take(step)
        except GameError as error:
            failure = str(error)
        text, cards = new_output()
        if text == model.paper and cards == model.punched and not failure:
            return
        right_text = _wrap_at_margin(model.paper.translate(_AS_TYPED), column, typewriter.width)
        right_cards = [_as_punched(card, game.tape) for card in model.punched]
        if cards and game.is_damaged_copy:
            self.leave_out("the zeros that this damaged copy punches in columns 8 to 75")
            cards = [card[:7] + card[7:75].replace("0", " ") + card[75:] for card in cards]
        if (text, cards) == (right_text, right_cards) and not failure:
            return
        series = self.series()
        *before, keys = [keys_of(steps) for steps in series.games] or [""]
        outputs = _describe(right_text, right_cards), failure or _describe(text, cards)
        agreed = _common_length(text, right_text), _common_length(cards, right_cards)
        endings = tuple(ending for _, ending in self._steps[:-1] if ending)
        raise Disagreement(Difference(tuple(before), keys, *outputs, series, endings, agreed))


def _wrap_at_margin(text: str, column: int, width: int) -> str:
    """Text as it is typed from this column, with the carriage returning at the margin."""
    return re.sub(f"(?m)(.{{{width}}})(?=.)", "\\1\n", " " * column + text)[column:]


def _as_punched(card: str, tape: bool) -> str:
    """A card as the driver gives it. A record of tape ends at the mark."""
    return "".join(card.partition("|")[: 2 if tape else 3]).ljust(COLUMNS)


def _common_length(one: Iterable[str], other: Iterable[str]) -> int:
    """The number of characters or cards with which both begin."""
    return sum(1 for _ in takewhile(bool, map(eq, one, other)))


def _describe_ending(model: port.TicTacToe) -> str:
    last_line = model.paper[1:].partition("\n")[0].strip() or "with no word"
    return last_line + "".join(f", and it punches {card[:6]}" for card in model.punched)


def _describe(text: str, cards: list[str]) -> str:
    """Output in one line. A card is given whole, but for a count in place of its many blanks."""
    shown = (
        "card " + re.sub(" {9,}", lambda gap: f" ({len(gap[0])} blanks) ", card.rstrip())
        for card in cards
    )
    words = " / ".join([*text.split("\n"), *shown])
    return words if len(words) <= _LONGEST_SHOWN else f"{words[:_LONGEST_SHOWN]}..."
