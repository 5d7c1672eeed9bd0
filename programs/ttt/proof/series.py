"""A series of games, as plain values: what is fed at the start, and each thing that is done."""

from typing import Final, NamedTuple, TypeAlias

from programs.ttt.port import INSIDE

Cards: TypeAlias = tuple[str, ...]


class ConsoleBranch(NamedTuple):
    """The operator's branch to a label, which ends a game. After WASH, `cards` are fed."""

    label: str
    cards: Cards = ()


Step: TypeAlias = str | ConsoleBranch  # Text is an answer that the person types.

NEW_GAME: Final = ConsoleBranch("NEW")


def brainwash(cards: Cards = ()) -> ConsoleBranch:
    """The step that makes it forget, and then feeds it these cards."""
    return ConsoleBranch("WASH", cards)


class Series(NamedTuple):
    """All that is done to a freshly loaded program."""

    lessons: Cards
    tape: bool  # Whether it is the paper tape version.
    games: tuple[tuple[Step, ...], ...]

    @property
    def steps(self) -> list[Step]:
        """The steps of all the games, in order."""
        return [step for game in self.games for step in game]

    def describe_games(self) -> str:
        """The steps in words: 9 1 7 4; then 9 "55" new."""
        return "; then ".join(" ".join(map(_describe_step, game)) for game in self.games)


class Difference(NamedTuple):
    """A series in whose last step the program does not do what the port does."""

    before: tuple[str, ...]  # The keys of each earlier game.
    keys: str  # Those of the last game.
    expected: str  # What the port typed and punched.
    found: str  # What the program typed and punched.
    series: Series
    endings: tuple[str, ...]  # How each earlier game ended, on both sides alike.
    agreed: tuple[int, int]  # How many characters and cards of the last step were the same.

    @property
    def steps(self) -> str:
        """The whole series in words, with any wrong entries and branches by the operator."""
        return self.series.describe_games()

    @property
    def lessons(self) -> list[str]:
        """The cards that are fed at the start."""
        return list(self.series.lessons)

    @property
    def tape(self) -> bool:
        """Whether it is the paper tape version that differs."""
        return self.series.tape


def keys_of(game: tuple[Step, ...]) -> str:
    """What the person types in one game."""
    return "".join(step for step in game if isinstance(step, str))


def describe_cards(cards: Cards) -> str:
    """Name a few cards by their lessons, or count many."""
    lessons = [card[:6].strip() or "(blank)" for card in cards]
    if len(cards) > 8:
        return f"{len(cards):,} cards that end with {lessons[-1]}"
    return f"the card{'s' * (len(cards) > 1)} {', '.join(lessons)}"


def _describe_step(step: Step) -> str:
    if isinstance(step, str):
        return step if step in INSIDE else f'"{step}"'
    if step == NEW_GAME:
        return "new"
    return f"brainwash with {describe_cards(step.cards)}" if step.cards else "brainwash"
