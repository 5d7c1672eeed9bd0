"""The sentences in which the page explains tic-tac-toe to someone who has never seen it."""

from itertools import cycle
from typing import Final

from cards.text import count
from programs.ttt.driver import Turn
from programs.ttt.lab.explaining import bad_play
from programs.ttt.lab.rules import SHIPPED_RULES, to_inside, to_typed
from programs.ttt.port import Lesson

YOUR_MOVE: Final = "You are X, and you open. Choose a square."
NOT_FREE: Final = "That is not a free square. Choose another."
TRAINING: Final = "A trainer is beating it, over and over. Stop the training to play."
TRAINING_STOPPED: Final = f"Training has stopped. {YOUR_MOVE}"
DEMONSTRATING: Final = "It is playing by itself. Touch anywhere to take it on."
UNBEATABLE: Final = "Its cards leave no way to beat it."
NO_WIN_LEFT: Final = "There is no win left in this game. Try a new one."

_LAST_GAME = {
    "I WIN": "It won that game, and this is a new one. ",
    "TIE GAME": "That game was a tie, and this is a new one. ",
}
_ENDINGS = {"YOU WIN": "You win!", "I WIN": "It wins.", "TIE GAME": "A tie."}


def _list_squares(squares: str) -> str:
    return ",\N{NO-BREAK SPACE}".join(squares)


def describe_win(keys_to_repeat: str, same_squares: bool) -> str:
    """Say that the person has won, and which keys, if any, will show the lesson at work.

    `same_squares` is true if the person's last win had the same squares as this one.
    """
    news = "You win! It punches its mistake on a card."
    if same_squares:
        news = "You win! Your squares were the same, but its mistake was new. It punches a card."
    if keys_to_repeat:
        return (
            f"{news} Now play {_list_squares(keys_to_repeat)} again, and see what it has learned."
        )
    return f"{news} The card will act when chance brings that position back."


def describe_turn(turn: Turn, forbidden: dict[str, int], last_result: str = "") -> str:
    """Say what the machine has just done, and why, in a turn that the person has not won.

    `forbidden` maps each square that its lessons ruled out to the number of the card that did so.
    `last_result` is that of the turn before, which a quick key may have cleared from the board.
    """
    last = turn.moves[-1]
    if turn.result:
        ending = "A tie." if turn.result == "TIE GAME" else f"It played {last}, and wins."
        return f"{ending} It learns only from defeats."
    if not SHIPPED_RULES.is_choice(to_inside(turn.moves[:-1])):
        reason = ", to block you" if len(turn.moves) > 2 else ""
        return f"{_LAST_GAME.get(last_result, '')}It played {last}{reason}. Your move."
    if last in forbidden:
        return f"Its cards forbid every free square, so it played {last} anyway. Your move."
    rules = "; ".join(f"card {card} forbids {square}" for square, card in forbidden.items())
    memory = f"It remembers: {rules}. " if rules else ""
    return f"{memory}It played {last}, at random. Your move."


def report_turn(turn: Turn, moves_now: str) -> str:
    """Say what a changed program has done, with no guess at its reasons."""
    reply = f"It played {turn.moves[-1]}. " if turn.marks[turn.moves[-1]] == "O" else ""
    opening = f" It has opened the next game with {moves_now}." if turn.result and moves_now else ""
    return reply + _ENDINGS.get(turn.result, "Your move.") + opening


def describe_opening(square: str) -> str:
    """Say that a changed program has made the first play."""
    return f"It opened with {square}. You are X. Choose a square."


def describe_lesson(card: str) -> str:
    """Say what one card teaches the machine."""
    players, bad = cycle(("your", "its")), bad_play(card)
    moves = to_typed(bad or Lesson.from_card(card).plays)
    plays = [f"{next(players)}\N{NO-BREAK SPACE}{square}" for square in moves]
    if not bad:
        return f"It had no choice in {', '.join(plays)}, so this teaches nothing."
    return f"After {', '.join(plays[:-2])} and {plays[-2]}, it must not play {moves[-1]}."


def describe_code(card: str) -> str:
    """Say how to read the six characters of a lesson card."""
    plays = Lesson.from_card(card).plays
    return (
        f"{card[:6]} is the first six plays, {_list_squares(to_typed(plays))}. The program has "
        f"its own numbers for those squares, {''.join(map(str, plays))}, and a digit with a flag "
        "prints as a letter."
    )


def describe_feeding(cards_read: int) -> str:
    """Say that the machine's lessons have been replaced by this many cards."""
    news = f"It has read {count(cards_read, 'card')}." if cards_read else "It has forgotten all."
    return f"{news} {YOUR_MOVE}"


def describe_brainwash(winning_keys: str) -> str:
    """Say that the machine has no lessons, and how to see that."""
    return (
        "It has forgotten all, and its random number is set back. "
        f"Play {_list_squares(winning_keys)} and it will lose."
    )


def describe_detour(square: str) -> str:
    """Suggest a square in a game that cannot be won, but that leads to one that can."""
    return f"Its random number allows no win in this game. Try {square}, to reach one that does."


def describe_hidden_ways(ways: int, fresh_load_loses: bool = False) -> str:
    """Say why the ways to win that are left cannot be played."""
    news = f"Its cards still allow {count(ways, 'way')} to win, but its random number"
    if fresh_load_loses:
        return f"{news} no longer leads there. Reload the page to set that number back."
    return f"{news} runs in a short cycle, and never picks the plays for that."


def describe_finished_training(ways_left: int) -> str:
    """Say that the trainer can win no more, and why some ways to win may be left."""
    reason = describe_hidden_ways(ways_left) if ways_left else UNBEATABLE
    return f"The trainer can win no more. {reason} {YOUR_MOVE}"
