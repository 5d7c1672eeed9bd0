"""The driver of tic-tac-toe on the 1620. It follows the game only by reading the typed paper."""

import re
from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from assembler.program import Program
from cards.deck_files import as_deck
from cards.media import Tape
from programs.game import FileName, Game, machine_for, program_to_play
from programs.ttt.board import board_html, marks_of
from programs.ttt.lessons import lesson_cards, lesson_tape
from simulator.log import Bookmark, HasLog
from simulator.machine import Machine

# The addresses to which the operator branches, as the library's program documents them.
# They serve for an object deck. In a source they are the labels NEW and WASH.
NEW_GAME: Final = 1446
BRAINWASH: Final = 1302

TAPE_PATCH: Final = "ttt-tape.sps"
RESULT: Final = re.compile("I WIN|YOU WIN|TIE GAME")

_DATA_SWITCH = 1  # While it is on, the program reads lessons.
_REFUSAL = "ILLEGAL,TRY AGAIN"
_REPLY = re.compile(r"MY PLAY IS (\d)")


class Turn(NamedTuple):
    """What happened after one answer.

    `result` is "I WIN", "YOU WIN" or "TIE GAME", as the machine types it, or empty in mid-game.
    """

    typed: str
    moves: str  # The squares of this game so far, in order.
    result: str
    punched: list[str]

    @property
    def marks(self) -> dict[str, str]:
        """X or O for each square of `moves`."""
        machine_played_last = not self.result or _replies(RESULT.split(self.typed)[0])
        return marks_of(self.moves, len(self.moves) % 2 == bool(machine_played_last))

    def _repr_html_(self) -> str:
        from cards import markup

        return board_html(self.marks) + markup.paper(self.typed) + markup.deck(self.punched)


def _replies(typed: str) -> str:
    """The squares that the program says it has played, in this part of the paper."""
    return "".join(_REPLY.findall(typed.replace("\n", "")))


def ttt_program(tape: bool = False, changed: Program | FileName | None = None) -> Program:
    """The shipped tic-tac-toe program or a changed one, assembled for cards or for paper tape."""
    return program_to_play(changed, "ttt.sps", TAPE_PATCH if tape else None)


class TicTacToe(Game):
    """The tic-tac-toe learner, freshly loaded on a 1620 and fed the cards in `lessons`.

    With `tape`, the paper tape version is run. To run something other than the shipped program,
    give a `program`, assembled or as the path of its source, or an object `deck`.
    """

    def __init__(
        self,
        lessons: Iterable[str] = (),
        *,
        tape: bool = False,
        program: Program | FileName | None = None,
        deck: Sequence[str] | None = None,
    ) -> None:
        program = None if deck else ttt_program(tape, program)
        super().__init__(machine_for(program) if program else Machine(), program)
        self.tape = tape
        self.moves = ""
        self._load_program(deck or ())
        self._start(lessons)

    def _start(self, lessons: Iterable[str]) -> None:
        """Press START after loading, and feed the lessons when the program halts for them."""
        self._run_until("halt")
        self._feed(lessons)

    def _load_program(self, deck: Sequence[str]) -> None:
        """Run the loader of `program`, or else of the object deck, as far as its halt."""
        if self.program and self.tape:
            self.machine.tape_reader.mount(self.program.tape())
            self.machine.boot()
            self._run_until("halt")
        else:
            self._load(self.program.deck() if self.program else deck)

    def _repr_html_(self) -> str:
        return board_html(self.marks) + super()._repr_html_()

    @property
    def marks(self) -> dict[str, str]:
        """X or O for each square of `moves`. It is the person's turn, so the last is an O."""
        return marks_of(self.moves, len(self.moves) % 2 == 1)

    @property
    def punched(self) -> list[str]:
        """The lesson cards that it has punched. The tape version's records are given as cards."""
        return self._new_lessons(Bookmark(self._punch, at_start=True))

    def play(self, keys: str) -> Turn:
        """Type a square, and return what happened. An illegal answer leaves `moves` unchanged."""
        punch = Bookmark(self._punch)
        typed, punched = super().type(keys), self._new_lessons(punch)
        words = typed.replace("\n", "").lstrip()  # Tabs may come first, and wrap the line.
        if _REFUSAL in words:
            return Turn(typed, self.moves, "", [])
        this_game, *next_game = RESULT.split(words, maxsplit=1)
        moves = self.moves + words[:1] + _replies(this_game)
        result = "".join(RESULT.findall(words)[:1])
        self.moves = _replies(next_game[0]) if result else moves  # It may open the next game.
        return Turn(typed, moves, result, punched)

    def type(self, keys: str) -> str:
        """Play a square as `play` does, and return only what that put on the paper."""
        return self.play(keys).typed

    def new_game(self) -> str:
        """Abandon this game, by branching to NEW from the console. Return what was typed."""
        paper = Bookmark(self.machine.typewriter)
        self._insert_instruction(self.branch_to("NEW"))
        self._run_until("typewriter")
        self.moves = _replies(typed := paper.new_text())
        return typed

    def brainwash(self, lessons: Iterable[str] = ()) -> None:
        """Make it forget its lessons, by branching to WASH, and feed it `lessons` instead."""
        cards = as_deck(lessons)
        self._insert_instruction(self.branch_to("WASH"))
        self._run_until("halt")
        self._feed(cards)

    def branch_to(self, label: str) -> str:
        """The instruction that the operator inserts to go to NEW or to WASH."""
        published = {"NEW": NEW_GAME, "WASH": BRAINWASH}
        return f"49{self.address_of(label) if self.program else published[label]:05d}"

    def _feed(self, lessons: Iterable[str]) -> None:
        machine, cards = self.machine, as_deck(lessons)
        paper = Bookmark(machine.typewriter)
        machine.indicators[_DATA_SWITCH] = bool(cards)
        if cards and self.tape:
            machine.tape_reader.mount(lesson_tape(cards))
            self._run_until("no-feed")
            machine.indicators[_DATA_SWITCH] = False
            machine.press_release()
        else:
            machine.reader.run_out()  # Some object decks end with a card that no loader reads.
            machine.add_cards(cards)
        self._run_until("typewriter")
        self.moves = _replies(paper.new_text())

    @property
    def _punch(self) -> HasLog:
        return self.machine.tape_punch if self.tape else self.machine.punch

    def _new_lessons(self, punched: Bookmark) -> list[str]:
        if self.tape:
            return lesson_cards(Tape.from_output(punched.new_pieces()).frames)
        return punched.new_pieces()
