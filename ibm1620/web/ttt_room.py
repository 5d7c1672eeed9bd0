"""Tic-tac-toe for the page. The 1620 plays; the laboratory's analysis only puts words to it."""

import time
from collections.abc import Iterator
from functools import cached_property
from typing import Final

from cards import formats
from cards.deck_files import read_text_deck, write_text_deck
from cards.errors import MediaError, UserError
from cards.text import count
from ibm1620.storage.lesson_file import lessons_in
from ibm1620.web.protocol import Handler, Message, Replies, card_view, download, message, uploaded
from programs.ttt.driver import TicTacToe, Turn
from programs.ttt.lab import analysis, training
from programs.ttt.lessons import shipped_deck, without_repeats
from programs.ttt.port import CAPACITY

TRAINING_GAME: Final = 0.35  # Seconds that each game stays on the board. Faster would be flashing.

_YOUR_MOVE = "You are X, and you open. Choose a square."


class TicTacToeRoom:
    def __init__(self) -> None:
        self.cards: list[str] = []
        self._training: Iterator[training.Played] | None = None
        self._due = 0.0

    def handlers(self) -> dict[str, Handler]:
        return {
            "ttt": self.sit_down,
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
        return TicTacToe(self.cards)

    def sit_down(self, lessons: list[str]) -> Replies:
        """Load the program afresh, and feed it the cards that the page has kept."""
        name = "the kept lessons"
        self.cards, self._training = _checked(read_text_deck("\n".join(lessons), name), name), None
        self.game = TicTacToe(self.cards)
        return [
            self._lessons(replaced=False),
            _board("", _YOUR_MOVE),
            _typed(self.game.paper, True),
        ]

    def play(self, keys: str) -> Replies:
        self._refuse_while_training()
        before, turn = self.game.moves, self.game.play(keys)
        if turn.moves == before:
            yield _typed(turn.typed)
            yield _board(before, "That is not a free square. Choose another.")
            return
        yield _board(turn.moves[: len(before) + 1], "")
        line, newline, rest = turn.typed.partition("\n")
        yield _typed(line)
        forbidden = analysis.forbidding_cards(self.cards, turn.moves[: len(before) + 1])
        self.cards += turn.punched
        yield _board(turn.moves, self._account(turn, forbidden), turn.result, forbidden)
        if turn.punched:
            yield self._punched()
        yield _typed(newline + rest)

    def new_game(self) -> Replies:
        self._refuse_while_training()
        typed = [_typed(self.game.new_game())] if self.game.moves else []
        return [_board("", _YOUR_MOVE), *typed]

    def hint(self) -> Replies:
        square = None if self._training else training.winning_square(self.game, self.cards)
        return [message("hint", square=square)]

    def brainwash(self, deck: str = "") -> Replies:
        return self._replace(shipped_deck(deck) if deck else [])

    def feed(self, name: str, data: str) -> Replies:
        if not (cards := _checked(formats.read(uploaded(name, data), name), name)):
            raise MediaError(name, "it has no lessons")
        return self._replace(cards)

    def _replace(self, cards: list[str]) -> Replies:
        mark = self.game.machine.typewriter.log.end
        self.game.brainwash(cards)
        self.cards, self._training = cards, None
        news = f"It has read {count(len(cards), 'card')}." if cards else "It has forgotten all."
        typed = _typed(self.game.machine.typewriter.paper_since(mark))
        return [self._lessons(replaced=True), _board("", f"{news} {_YOUR_MOVE}"), typed]

    def download(self) -> Replies:
        return [download("ttt-lessons.txt", write_text_deck(self.cards).encode())]

    def train(self, on: bool) -> Replies:
        if on:
            self._training = training.hunter(self.cards)
            return [message("training", on=True)]
        return self._end_training("Training has stopped.") if self._training else []

    @property
    def delay(self) -> float | None:
        return max(self._due - time.monotonic(), 0) if self._training else None

    def tick(self) -> Replies:
        if not self._training or self.delay:
            return []
        if not (played := next(self._training, None)):
            news = "The trainer can win no more."
            if ways := self._ways():
                news += f" Its random number never leads to the last {count(ways, 'way')}."
            return self._end_training(news)
        self._due = time.monotonic() + TRAINING_GAME
        self.cards += played.punched
        board = _board(played.moves, "A trainer is beating it, over and over.", played.result)
        return [_typed(played.paper), board, *([self._punched()] if played.punched else [])]

    def _end_training(self, news: str) -> Replies:
        self._training, self.game = None, TicTacToe(self.cards)
        board = _board("", f"{news} {_YOUR_MOVE}")
        return [message("training", on=False), board, _typed(self.game.paper, True)]

    def _refuse_while_training(self) -> None:
        if self._training:
            raise UserError("the trainer is playing; stop the training first")

    def _ways(self) -> int:
        return len(analysis.ways_to_win(analysis.mistakes_of(self.cards)))

    def _lessons(self, replaced: bool) -> Message:
        return message(
            "lessons",
            lessons=list(map(_lesson_view, self.cards, analysis.explain(self.cards))),
            replaced=replaced,
            ways=self._ways(),
            all_ways=len(analysis.ways_to_win()),
        )

    def _punched(self) -> Message:
        lesson = _lesson_view(self.cards[-1], analysis.explain(self.cards[-1:])[0])
        return message("punched", lesson=lesson, ways=self._ways())

    def _account(self, turn: Turn, forbidden: dict[str, int]) -> str:
        """What has just happened, for someone who has never seen the game."""
        last = turn.moves[-1]
        if turn.result == "YOU WIN":
            own = ",\N{NO-BREAK SPACE}".join(turn.moves[::2])
            return f"You win! It punches its mistake on a card. Now try {own} again."
        if turn.result:
            ending = "A tie." if turn.result == "TIE GAME" else f"It played {last}, and wins."
            return f"{ending} It learns only from defeats."
        if not analysis.is_choice(analysis.inside(turn.moves[:-1])):
            return f"It played {last}{', to block you' if len(turn.moves) > 2 else ''}. Your move."
        if last in forbidden:
            return f"Its cards forbid every free square, so it played {last} anyway. Your move."
        rules = "; ".join(f"card {card} forbids {square}" for square, card in forbidden.items())
        return f"It remembers: {rules}. " * bool(rules) + f"It played {last}, at random. Your move."


def _checked(medium: formats.Medium, name: str) -> list[str]:
    cards = without_repeats(lessons_in(medium, name))
    if len(cards) > CAPACITY:
        raise MediaError(name, f"it has {len(cards):,} lessons, and core holds {CAPACITY:,}")
    return cards


def _lesson_view(card: str, lesson: analysis.Explained) -> Message:
    meaning = f"After {' '.join(lesson.moves[:-1])}, never play {lesson.moves[-1]}."
    if not lesson.has_bad_play:
        meaning = f"It had no choice in {' '.join(lesson.moves)}, so this teaches nothing."
    return card_view(card) | {"card": write_text_deck([card]).rstrip(), "meaning": meaning}


def _typed(text: str, fresh: bool = False) -> Message:
    return message("typed", sheet="ttt", text=text, fresh=fresh)


def _board(
    moves: str, say: str, result: str = "", forbidden: dict[str, int] | None = None
) -> Message:
    marks = {square: "XO"[number % 2] for number, square in enumerate(moves)}
    line = analysis.winning_line(moves) if result else ""
    return message(
        "board", marks=marks, say=say, result=result, line=line, forbidden=forbidden or {}
    )
