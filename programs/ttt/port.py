"""The tic-tac-toe learner: a player that never makes the same losing play twice.

The rules are pure functions of the plays so far, so that every game can be enumerated.
`TicTacToe` adds the random number, the typewriter and the cards:

>>> game = TicTacToe()
>>> game.type("5")
>>> game.paper.splitlines()[-2]
'YOUR PLAY 5   MY PLAY IS 1'

Squares have two numberings. The inside one is a magic square, whose lines are the
triples that add up to 15. Only the typewriter uses the other.

    typed     inside
    1 2 3     2 9 4
    4 5 6     7 5 3
    7 8 9     6 1 8
"""

from collections.abc import Iterable
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple, Self

Plays = tuple[int, ...]  # Inside numbers, in order. The person opens.
Mistakes = frozenset[Plays]  # Beginnings of games, each ending in a play not to be repeated.

INSIDE = dict(zip("123456789", (2, 9, 4, 7, 5, 3, 6, 1, 8), strict=True))
TYPED = {square: key for key, square in INSIDE.items()}
SQUARES = frozenset(TYPED)
CENTRE, UPPER_LEFT = 5, 2
CAPACITY = 2800  # Lessons that fit in core.

FLAGGED = "]JKLMNOPQR"
# A blank column reads as 0, and a minus sign as a flagged 0.
DIGITS = {char: place % 10 for place, char in enumerate("0123456789" + FLAGGED)} | {" ": 0, "-": 0}

# Keyed by the number of plays made: the pairs of plays whose line the machine tries to complete
# or to block, in the order that it tries them.
WINS = {5: [(2, 4)], 7: [(2, 6), (4, 6)]}
BLOCKS = {3: [(1, 3)], 5: [(1, 5), (3, 5)], 7: [(1, 7), (3, 7), (5, 7)]}


class Lesson(NamedTuple):
    """The first six plays of a lost game. `early` is true if the loss came at play 7."""

    plays: Plays
    early: bool

    @classmethod
    def from_card(cls, card: str) -> Self:
        """Read columns 1-6 of a data card."""
        columns = card[:6].ljust(6)
        if not set(columns) <= DIGITS.keys():
            raise ValueError(f"columns 1-6 of a data card must be digits, not {columns!r}")
        return cls(tuple(DIGITS[char] for char in columns), early=columns[5] in FLAGGED + "-")

    def card(self, sequence: int) -> str:
        """The 80 columns of this lesson's data card."""
        first, *middle, last = self.plays
        plays = FLAGGED[first] + "".join(map(str, middle))
        plays += FLAGGED[last] if self.early else str(last)
        high, low = divmod(sequence % 100_000, 10_000)
        return f"{plays}|".ljust(75) + f"{FLAGGED[high]}{low:04}"


class Verdict(Enum):
    """The machine's position after the person has played.

    It has LOST, calls a TIE, can WIN now, has one FORCED square, or is FREE to play at random.
    """

    LOST = auto()
    TIE = auto()
    WIN = auto()
    FORCED = auto()
    FREE = auto()


class Reply(NamedTuple):
    """What the machine must do. `square` is 0 unless the verdict is WIN or FORCED."""

    verdict: Verdict
    square: int = 0


@cache
def reply(plays: Plays) -> Reply:
    """Decide what the machine must do after these plays, the last of which is the person's."""
    count = len(plays)
    if count == 1:
        return Reply(Verdict.FORCED, UPPER_LEFT if CENTRE in plays else CENTRE)
    if any(sum(line) == 15 for line in combinations(plays[::2], 3)):
        return Reply(Verdict.LOST)
    free = SQUARES.difference(plays)
    for verdict, pairs in (Verdict.WIN, WINS), (Verdict.FORCED, BLOCKS):
        for i, j in pairs.get(count, []):
            if (third := 15 - plays[i - 1] - plays[j - 1]) in free:
                return Reply(verdict, third)
    return Reply(Verdict.FREE if count < 7 else Verdict.TIE)


def mistakes_taught_by(lessons: Iterable[Lesson]) -> Mistakes:
    """The plays that lessons rule out: play 6 of each, and also play 4 of an early one."""
    return frozenset(
        plays[:count] for plays, early in lessons for count in ((4, 6) if early else (6,))
    )


def forbidden(mistakes: Mistakes, plays: Plays) -> frozenset[int]:
    """The squares that the machine has learned not to choose after these plays."""
    return frozenset(square for square in SQUARES if (*plays, square) in mistakes)


@lru_cache(maxsize=4096)
def choices(mistakes: Mistakes, plays: Plays) -> frozenset[int]:
    """The squares that the machine may choose at random. Lessons that leave none are ignored."""
    free = SQUARES.difference(plays)
    return free - forbidden(mistakes, plays) or free


class TicTacToe:
    """The tic-tac-toe program in Python. Between calls it is waiting at `YOUR PLAY `.

    `paper` is everything typed, by either side. `punched` is the cards, or with `tape` the
    six-character records. `plays` is the game in progress, and `lessons` is what core holds.
    """

    def __init__(self, cards: Iterable[str] = (), *, tape: bool = False, random: int = 561) -> None:
        if random % 5 == 0:
            raise ValueError(f"doubling {random} would never draw some of the squares")
        self.tape = tape
        self.random = random
        self.sequence = 0  # Cards read and punched.
        self.punched: list[str] = []
        self.lessons: list[Lesson] = []
        self.plays: Plays = ()
        self.paper = "\nSQUARES NUMBERED AS FOLLOWS\n\n1  2  3\n\n4  5  6\n\n7  8  9"
        self._start(cards)

    @property
    def generator_state(self) -> int:
        """The digits of the random number that affect future draws: the last two.

        Doubling carries only leftward, so the hundreds digit never matters.
        """
        return self.random % 100

    def type(self, text: str) -> None:
        """Act as if the person typed `text`, then pressed RELEASE and START."""
        self.paper += text
        if text not in INSIDE or INSIDE[text] in self.plays:
            self.paper += "ILLEGAL,TRY AGAIN\nYOUR PLAY "
            return
        self.plays += (INSIDE[text],)
        verdict, square = reply(self.plays)
        match verdict:
            case Verdict.LOST:
                self.paper += " YOU WIN"
                self._learn(Lesson(self.plays[:6], early=len(self.plays) == 7))
                self._begin_game()
            case Verdict.TIE:
                self.paper += " TIE GAME"
                self._begin_game()
            case Verdict.WIN:
                self.paper += f"   MY PLAY IS {TYPED[square]} I WIN"
                self._begin_game()
            case Verdict.FORCED:
                self._play(square)
            case Verdict.FREE:
                self._play(self._draw(choices(self._mistakes, self.plays)))

    def new_game(self) -> None:
        """Abandon this game, as when the operator branches to 01446."""
        self.paper += "4901446"
        self._begin_game()

    def brainwash(self, cards: Iterable[str] = ()) -> None:
        """Replace every lesson with `cards`, as when the operator branches to 01302."""
        self.paper += "4901302"
        self._start(cards)

    def copy(self) -> Self:
        """Return an independent copy of the game in its present state."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.punched, twin.lessons = self.punched.copy(), self.lessons.copy()
        return twin

    def _start(self, cards: Iterable[str]) -> None:
        self.paper += "\n\nSW 1 ON FOR DATA,PUSH START"
        deck = [Lesson.from_card(card) for card in cards]
        self.sequence += len(deck)
        self.lessons = []
        self._mistakes: Mistakes = frozenset()
        self._remember(deck)
        self._begin_game()

    def _begin_game(self) -> None:
        self.plays = ()
        self.paper += "\nNEW GAME\nYOUR PLAY "

    def _play(self, square: int) -> None:
        self.plays += (square,)
        self.paper += f"   MY PLAY IS {TYPED[square]}\nYOUR PLAY "

    def _draw(self, squares: frozenset[int]) -> int:
        """Double the random number until its tens digit is one of `squares`."""
        while True:
            self.random = self.random * 2 % 1000
            if (tens := self.random // 10 % 10) in squares:
                return tens

    def _learn(self, lesson: Lesson) -> None:
        self.sequence += 1
        card = lesson.card(self.sequence)
        self.punched.append(card[:6] if self.tape else card)
        self._remember([lesson])

    def _remember(self, lessons: list[Lesson]) -> None:
        room = CAPACITY - len(self.lessons)
        self.lessons += lessons[:room]
        self._mistakes |= mistakes_taught_by(lessons[:room])
        if len(lessons) > room:
            self.paper += "\nMEMORY FULL"
