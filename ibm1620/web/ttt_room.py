"""Tic-tac-toe for the page. The 1620 plays; the Python analysis only explains its moves."""

import time
from collections.abc import Iterator
from functools import cached_property
from typing import Final

from cards.deck_files import read_text_deck, write_text_deck
from cards.errors import MediaError, UserError
from cards.media import Deck
from ibm1620.storage.lesson_file import lessons_in, lessons_in_file
from ibm1620.web.protocol import Handler, Message, Replies, card_view, download, message, uploaded
from programs.ttt import narration
from programs.ttt.driver import TicTacToe
from programs.ttt.lab import analysis, training
from programs.ttt.lessons import shipped_deck, without_repeats
from programs.ttt.port import CAPACITY
from simulator.log import Bookmark

SECONDS_PER_TRAINING_GAME: Final = 0.35  # Any faster, and the board would flash.


class TicTacToeRoom:
    """One tab's game of tic-tac-toe, with its lesson cards and any training in progress."""

    def __init__(self) -> None:
        self.cards: list[str] = []
        self._training: Iterator[training.PlayedGame] | None = None
        self._next_game_at = 0.0

    def handlers(self) -> dict[str, Handler]:
        """The method that answers each type of request."""
        return {
            "ttt": self.load,
            "square": self.play,
            "new-game": self.new_game,
            "hint": self.hint,
            "brainwash": self.brainwash,
            "feed": self.feed,
            "train": self.train,
            "download-lessons": self.download,
        }

    @cached_property
    def game(self) -> TicTacToe:
        """The running game, which is loaded when it is first needed."""
        return TicTacToe(self.cards)

    def load(self, lessons: list[str]) -> Replies:
        """Load the program afresh, and feed it the cards that the page has kept."""
        name = "the kept lessons"
        self.cards, self._training = (
            _checked_lessons(
                lessons_in(Deck(read_text_deck("\n".join(lessons), name)), name), name
            ),
            None,
        )
        self.game = TicTacToe(self.cards)
        return [
            self._lessons_message(replaced=False),
            _board_message("", narration.YOUR_MOVE),
            _typed_message(self.game.paper, fresh=True),
        ]

    def play(self, keys: str) -> Replies:
        """Play a square. Send the paper and the board in the order that the page shows them."""
        self._refuse_while_training()
        before, turn = self.game.moves, self.game.play(keys)
        if turn.moves == before:
            yield _typed_message(turn.typed)
            yield _board_message(before, narration.NOT_FREE)
            return
        yield _board_message(turn.moves[: len(before) + 1], "")
        line, newline, rest = turn.typed.partition("\n")
        yield _typed_message(line)
        forbidden = analysis.forbidding_cards(self.cards, turn.moves[: len(before) + 1])
        self.cards += turn.punched
        yield _board_message(
            turn.moves, narration.describe_turn(turn, forbidden), turn.result, forbidden
        )
        if turn.punched:
            yield self._punched_message()
        yield _typed_message(newline + rest)

    def new_game(self) -> Replies:
        """Abandon the game in progress, if there is one, and clear the board."""
        self._refuse_while_training()
        typed = [_typed_message(self.game.new_game())] if self.game.moves else []
        return [_board_message("", narration.YOUR_MOVE), *typed]

    def hint(self) -> Replies:
        """Send a square from which the person can win this game, or None."""
        square = None if self._training else training.winning_square(self.game, self.cards)
        return [message("hint", square=square)]

    def brainwash(self, deck: str = "") -> Replies:
        """Make the machine forget its lessons, and feed it a shipped deck if one is named."""
        return self._replace_lessons(shipped_deck(deck) if deck else [])

    def feed(self, name: str, data: str) -> Replies:
        """Replace the machine's lessons with those of an uploaded file."""
        if not (cards := _checked_lessons(lessons_in_file(uploaded(name, data), name), name)):
            raise MediaError(name, "it has no lessons")
        return self._replace_lessons(cards)

    def _replace_lessons(self, cards: list[str]) -> Replies:
        paper = Bookmark(self.game.machine.typewriter)
        self.game.brainwash(cards)
        self.cards, self._training = cards, None
        board = _board_message("", narration.describe_brainwash(len(cards)))
        return [self._lessons_message(replaced=True), board, _typed_message(paper.new_text())]

    def download(self) -> Replies:
        """Send the lessons as a text deck for the browser to save."""
        return [download("ttt-lessons.txt", write_text_deck(self.cards).encode())]

    def train(self, on: bool) -> Replies:
        """Start or stop the trainer, which plays one game at each `tick`."""
        if on:
            self._training = training.hunter(self.cards)
            return [message("training", on=True)]
        return self._end_training(narration.TRAINING_STOPPED) if self._training else []

    @property
    def delay(self) -> float | None:
        """The seconds until the next training game is due; None when it is not training."""
        return max(self._next_game_at - time.monotonic(), 0) if self._training else None

    def tick(self) -> Replies:
        """Play the next training game, if one is due."""
        if not self._training or self.delay:
            return []
        if not (played := next(self._training, None)):
            return self._end_training(narration.describe_finished_training(self._ways_to_win()))
        self._next_game_at = time.monotonic() + SECONDS_PER_TRAINING_GAME
        self.cards += played.punched
        board = _board_message(played.moves, narration.TRAINING, played.result)
        return [
            _typed_message(played.paper),
            board,
            *([self._punched_message()] if played.punched else []),
        ]

    def _end_training(self, news: str) -> Replies:
        self._training, self.game = None, TicTacToe(self.cards)
        board = _board_message("", news)
        return [message("training", on=False), board, _typed_message(self.game.paper, fresh=True)]

    def _refuse_while_training(self) -> None:
        if self._training:
            raise UserError("the trainer is playing; stop the training first")

    def _ways_to_win(self) -> int:
        return len(analysis.ways_to_win(analysis.mistakes_of(self.cards)))

    def _lessons_message(self, replaced: bool) -> Message:
        return message(
            "lessons",
            lessons=list(map(_lesson_view, self.cards, analysis.explain(self.cards))),
            replaced=replaced,
            ways=self._ways_to_win(),
            all_ways=len(analysis.ways_to_win()),
        )

    def _punched_message(self) -> Message:
        lesson = _lesson_view(self.cards[-1], analysis.explain(self.cards[-1:])[0])
        return message("punched", lesson=lesson, ways=self._ways_to_win())


def _checked_lessons(lessons: list[str], name: str) -> list[str]:
    cards = without_repeats(lessons)
    if len(cards) > CAPACITY:
        raise MediaError(name, f"it has {len(cards):,} lessons, and core holds {CAPACITY:,}")
    return cards


def _lesson_view(card: str, lesson: analysis.ExplainedLesson) -> Message:
    meaning = narration.describe_lesson(lesson)
    return card_view(card) | {"card": write_text_deck([card]).rstrip(), "meaning": meaning}


def _typed_message(text: str, fresh: bool = False) -> Message:
    return message("typed", sheet="ttt", text=text, fresh=fresh)


def _board_message(
    moves: str, say: str, result: str = "", forbidden: dict[str, int] | None = None
) -> Message:
    marks = {square: "XO"[number % 2] for number, square in enumerate(moves)}
    line = analysis.winning_line(moves) if result else ""
    return message(
        "board", marks=marks, say=say, result=result, line=line, forbidden=forbidden or {}
    )
