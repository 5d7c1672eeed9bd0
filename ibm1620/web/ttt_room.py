"""Tic-tac-toe for the page. The 1620 plays; the Python analysis only explains its moves."""

import time
from collections.abc import Iterator
from functools import cached_property
from typing import Final

from assembler import assemble
from cards.deck_files import read_text_deck, write_text_deck
from cards.errors import MediaError, UserError
from cards.media import Deck
from ibm1620.games.lesson_file import lessons_in, lessons_in_file
from ibm1620.web.lesson_views import lesson_view
from ibm1620.web.protocol import Handler, Message, Replies, download, message, uploaded
from ibm1620.web.real_time import Stopwatch
from ibm1620.web.ttt_demonstration import demonstration
from ibm1620.web.ttt_version import ChangedTicTacToe, undoing_failure
from ibm1620.web.views import PAPER_SHOWN
from programs.ttt import narration
from programs.ttt.board import marks_of
from programs.ttt.driver import TicTacToe
from programs.ttt.guide import Guide, Hint
from programs.ttt.lab import explaining, training
from programs.ttt.lab.rules import SHIPPED_RULES, winning_line
from programs.ttt.lessons import SHIPPED_DECKS, shipped_deck, without_repeats
from programs.ttt.port import CAPACITY, INSIDE
from simulator.log import Bookmark

SECONDS_PER_TRAINING_GAME: Final = 0.35  # Any faster, and the board would flash.


class TicTacToeRoom:
    """One tab's game of tic-tac-toe, with its lesson cards and any training in progress.

    While a visitor's own version plays, `cards` are that version's, and nothing is explained.
    """

    def __init__(self) -> None:
        self.cards: list[str] = []
        self._training: Iterator[training.PlayedGame] | None = None
        self._demonstration = demonstration(self.cards)
        self._next_game_at = 0.0
        self._version: str | None = None  # The name of the visitor's source, while it plays.
        self._cards_of_original: list[str] = []

    def handlers(self) -> dict[str, Handler]:
        """The method that answers each type of request."""
        return {
            "ttt": self.load,
            "ttt-source": self.load_version,
            "ttt-original": self.load_original,
            "square": self.play,
            "new-game": self.new_game,
            "hint": self.hint,
            "brainwash": self.brainwash,
            "feed": self.feed,
            "train": self.train,
            "demonstrate": self.demonstrate,
            "download-lessons": self.download,
        }

    @cached_property
    def game(self) -> TicTacToe:
        """The running game, which is loaded when it is first needed."""
        return TicTacToe(self.cards)

    @cached_property
    def _guide(self) -> Guide:
        return Guide(self.game)

    def _install(self, game: TicTacToe, cards: list[str], version: str | None = None) -> None:
        self.game, self._guide, self.cards = game, Guide(game), cards
        self._version, self._training = version, None
        self._demonstration = demonstration(cards)

    def load(self, lessons: list[str], winnable: bool = False) -> Replies:
        """Load the program afresh, and feed it the cards that the page has kept.

        With `winnable`, its random number starts where the very first game can be won, if it can.
        """
        name = "the kept lessons"
        deck = Deck(read_text_deck("\n".join(lessons), name))
        cards = _checked_lessons(lessons_in(deck, name), name)
        replies = self._begin(TicTacToe(cards), cards)
        if winnable:
            self._guide.skip_to_winnable_game(cards)
        return replies

    def load_version(self, name: str, text: str) -> Replies:
        """Play a changed source, with no lessons. If it cannot start, nothing changes."""
        game = ChangedTicTacToe(program=assemble(text, name=name))
        if self._version is None:
            self._cards_of_original = self.cards
        return self._begin(game, [], name)

    def load_original(self) -> Replies:
        """Go back from a changed source to the shipped program and its lessons."""
        cards = self.cards if self._version is None else self._cards_of_original
        return self._begin(TicTacToe(cards), cards)

    def _begin(self, game: TicTacToe, cards: list[str], version: str | None = None) -> Replies:
        self._install(game, cards, version)
        return [
            message("version", name=version),
            self._lessons_message(replaced=False),
            self._new_board(narration.YOUR_MOVE),
            _typed_message(game.paper, fresh=True),
        ]

    def play(self, keys: str) -> Replies:
        """Play a square. Send the paper and the board in the order that the page shows them."""
        self._refuse_while_training()
        before, is_original = self.game.moves, self._version is None
        stopwatch = Stopwatch(self.game.machine)
        with undoing_failure(self.game):
            turn = self._guide.play(keys) if is_original else self.game.play(keys)
        if turn.moves == before:
            yield _typed_message(turn.typed)
            yield _board_message(turn.marks, narration.NOT_FREE)
            return
        yield stopwatch.reading("ttt")
        yield _board_message(dict(list(turn.marks.items())[: len(before) + 1]), "")
        line, newline, rest = turn.typed.partition("\n")
        yield _typed_message(line)
        if is_original:
            forbidden = explaining.forbidding_cards(self.cards, turn.moves[: len(before) + 1])
            say = self._guide.describe(turn, forbidden)
        else:
            forbidden, say = {}, narration.report_turn(turn, self.game.moves)
        yield _board_message(turn.marks, say, turn.result, forbidden)
        for card in turn.punched[:CAPACITY]:
            self.cards.append(card)
            yield self._punched_message()
        yield _typed_message(newline + rest)

    def demonstrate(self) -> Replies:
        """Show one turn of a game that a copy of the learner plays. The learner learns nothing."""
        turn = next(self._demonstration)
        board = _board_message(turn.marks, narration.DEMONSTRATING, turn.result)
        return [_typed_message(turn.typed), board]

    def new_game(self) -> Replies:
        """Abandon the game in progress, if there is one, and clear the board."""
        self._refuse_while_training()
        with undoing_failure(self.game):
            typed = [_typed_message(self.game.new_game())] if self.game.moves else []
        self._guide.forget_game()
        return [self._new_board(narration.YOUR_MOVE), *typed]

    def hint(self) -> Replies:
        """Send a square that leads to a win, or the reason why there is none."""
        can_advise = self._version is None and not self._training
        hint = self._guide.hint(self.cards) if can_advise else Hint("")
        return [message("hint", **hint._asdict())]

    def brainwash(self, deck: str = "") -> Replies:
        """Make the machine forget its lessons, and feed it a shipped deck if one is named."""
        return self._replace_lessons(shipped_deck(deck) if deck else [])

    def feed(self, name: str, data: str) -> Replies:
        """Replace the machine's lessons with those of an uploaded file."""
        if not (cards := _checked_lessons(lessons_in_file(uploaded(name, data)), name)):
            raise MediaError(name, "it has no lessons")
        return self._replace_lessons(cards)

    def _replace_lessons(self, cards: list[str]) -> Replies:
        paper = Bookmark(self.game.machine.typewriter)
        with undoing_failure(self.game):
            self.game.brainwash(cards)
        self.cards, self._training = cards, None
        say = narration.describe_feeding(len(cards))
        if self._version is None:
            self._guide.set_random_number_back()
            if not cards:
                say = narration.describe_brainwash(self._guide.prepare_old_win())
        board = self._new_board(say)
        return [self._lessons_message(replaced=True), board, _typed_message(paper.new_text())]

    def download(self) -> Replies:
        """Send the lessons as a text deck for the browser to save."""
        return [download("ttt-lessons.txt", write_text_deck(self.cards).encode())]

    def train(self, on: bool) -> Replies:
        """Start or stop the trainer, which plays one game at each `tick`."""
        if on and self._version is not None:
            raise UserError("the trainer knows only the original program")
        if on:
            self._training = training.Trainer(self.cards).hunt()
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
        board = _board_message(marks_of(played.moves), narration.TRAINING, played.result)
        return [
            _typed_message(played.paper),
            board,
            *([self._punched_message()] if played.punched else []),
        ]

    def _end_training(self, news: str) -> Replies:
        self._install(TicTacToe(self.cards), self.cards)
        board = self._new_board(news)
        lessons, paper = self._lessons_message(False), _typed_message(self.game.paper, fresh=True)
        return [lessons, message("training", on=False), board, paper]

    def _new_board(self, say: str) -> Message:
        """The board of a game that has just begun, which a changed program may have opened."""
        if opening := self.game.moves:
            say = say.replace(narration.YOUR_MOVE, narration.describe_opening(opening))
        return _board_message(self.game.marks, say)

    def _refuse_while_training(self) -> None:
        if self._training:
            raise UserError("the trainer is playing; stop the training first")

    def _ways_to_win(self) -> int:
        return len(SHIPPED_RULES.ways_to_win(self.cards))

    def _lessons_message(self, replaced: bool) -> Message:
        is_original, lessons = self._version is None, {card[:6] for card in self.cards}
        same = (n for n in SHIPPED_DECKS if lessons == {card[:6] for card in shipped_deck(n)})
        return message(
            "lessons",
            lessons=[lesson_view(card, is_original) for card in self.cards],
            replaced=replaced,
            deck=next(same, None),
            all_ways=len(SHIPPED_RULES.ways_to_win()) if is_original else None,
            **self._chances(),
        )

    def _punched_message(self) -> Message:
        lesson = lesson_view(self.cards[-1], self._version is None)
        return message("punched", lesson=lesson, **self._chances())

    def _chances(self) -> Message:
        """How many ways to win its cards allow, and whether any play can reach one."""
        if self._version is not None:
            return {"ways": None, "beatable": None}
        beatable = bool(self._training) or self._guide.can_be_beaten(self.cards)
        return {"ways": self._ways_to_win(), "beatable": beatable}


def _checked_lessons(lessons: list[str], name: str) -> list[str]:
    cards = without_repeats(lessons)
    if len(cards) > CAPACITY:
        raise MediaError(name, f"it has {len(cards):,} lessons, and core holds {CAPACITY:,}")
    return cards


def _typed_message(text: str, fresh: bool = False) -> Message:
    return message("typed", sheet="ttt", text=text[-PAPER_SHOWN:], fresh=fresh)


def _board_message(
    marks: dict[str, str], say: str, result: str = "", forbidden: dict[str, int] | None = None
) -> Message:
    line = winning_line("".join(marks)) if result and marks.keys() <= INSIDE.keys() else ""
    return message(
        "board", marks=marks, say=say, result=result, line=line, forbidden=forbidden or {}
    )
