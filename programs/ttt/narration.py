"""The sentences in which the page explains tic-tac-toe to someone who has never seen it."""

from typing import Final

from cards.text import count
from programs.ttt.driver import Turn
from programs.ttt.lab import analysis

YOUR_MOVE: Final = "You are X, and you open. Choose a square."
NOT_FREE: Final = "That is not a free square. Choose another."
TRAINING: Final = "A trainer is beating it, over and over."
TRAINING_STOPPED: Final = f"Training has stopped. {YOUR_MOVE}"


def describe_turn(turn: Turn, forbidden: dict[str, int]) -> str:
    """Say what the machine has just done, and why.

    `forbidden` maps each square that its lessons ruled out to the number of the card that did so.
    """
    last = turn.moves[-1]
    if turn.result == "YOU WIN":
        persons_moves = ",\N{NO-BREAK SPACE}".join(turn.moves[::2])
        return f"You win! It punches its mistake on a card. Now try {persons_moves} again."
    if turn.result:
        ending = "A tie." if turn.result == "TIE GAME" else f"It played {last}, and wins."
        return f"{ending} It learns only from defeats."
    if not analysis.is_choice(analysis.to_inside(turn.moves[:-1])):
        reason = ", to block you" if len(turn.moves) > 2 else ""
        return f"It played {last}{reason}. Your move."
    if last in forbidden:
        return f"Its cards forbid every free square, so it played {last} anyway. Your move."
    rules = "; ".join(f"card {card} forbids {square}" for square, card in forbidden.items())
    memory = f"It remembers: {rules}. " if rules else ""
    return f"{memory}It played {last}, at random. Your move."


def describe_lesson(lesson: analysis.ExplainedLesson) -> str:
    """Say what one card teaches the machine."""
    if not lesson.has_bad_play:
        return f"It had no choice in {' '.join(lesson.moves)}, so this teaches nothing."
    return f"After {' '.join(lesson.moves[:-1])}, never play {lesson.moves[-1]}."


def describe_brainwash(cards_read: int) -> str:
    """Say that the machine's lessons have been replaced by this many cards."""
    news = f"It has read {count(cards_read, 'card')}." if cards_read else "It has forgotten all."
    return f"{news} {YOUR_MOVE}"


def describe_finished_training(ways_left: int) -> str:
    """Say that the trainer can win no more, and how many ways to win it could not reach."""
    news = "The trainer can win no more."
    if ways_left:
        news += f" Its random number never leads to the last {count(ways_left, 'way')}."
    return f"{news} {YOUR_MOVE}"
