"""What the page needs to draw a card, and the board that a lesson card stands for."""

from cards.deck_files import write_text_deck
from cards.errors import MediaError
from ibm1620.web.protocol import Message, card_view
from programs.ttt import narration
from programs.ttt.board import marks_of
from programs.ttt.lab.explaining import bad_play
from programs.ttt.lab.rules import to_typed
from programs.ttt.lessons import check_lessons
from programs.ttt.port import Lesson


def lesson_view(card: str, is_explained: bool) -> Message:
    """A card that tic-tac-toe has punched. One from a changed program may mean anything."""
    view = card_view(card) | {"card": write_text_deck([card]).rstrip(), "meaning": "", "code": ""}
    if not is_explained:
        return view
    words = {"meaning": narration.describe_lesson(card), "code": narration.describe_code(card)}
    return view | words | _board_of(card)


def any_card_view(card: str) -> Message:
    """A card in the hopper or the stacker, with its board if it has the form of a lesson."""
    try:
        is_lesson = card[6:7] == "|" and check_lessons([card], "")
    except MediaError:
        is_lesson = False
    return lesson_view(card, True) if is_lesson else card_view(card)


def _board_of(card: str) -> Message:
    """The marks before the play that a card forbids, and that play's square if there is one."""
    bad = to_typed(bad_play(card) or ())
    moves = bad[:-1] or to_typed(Lesson.from_card(card).plays)
    return {"marks": marks_of(moves), "mistake": bad[-1:]}
