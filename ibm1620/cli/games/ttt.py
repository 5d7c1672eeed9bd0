"""Tic-tac-toe at the terminal: the board, the cards, and the file of lessons."""

from assembler.program import Program
from cards.errors import MediaError
from cards.text import count
from ibm1620.cli.card_picture import card_picture
from ibm1620.cli.games.screen import GameScreen
from ibm1620.cli.terminal import Terminal, styled
from ibm1620.files.reading import typed_path
from ibm1620.games.lesson_file import names_own_file, open_lessons, read_lessons
from programs.game import GameError
from programs.ttt.driver import TicTacToe, Turn
from programs.ttt.lessons import SHIPPED_DECKS, lesson_on, without_repeats


def board_picture(marks: dict[str, str]) -> list[str]:
    """Draw a board with these marks, as lines of text. Free squares show their numbers."""

    def square(name: str) -> str:
        if name not in marks:
            return styled(name, "2")
        return styled("O", "1;31") if marks[name] == "O" else styled("X", "1;36")

    top, middle, bottom = ("     " + " │ ".join(map(square, row)) for row in ("123", "456", "789"))
    rule = "    ───┼───┼───"
    return ["", top, rule, middle, rule, bottom, ""]


class TicTacToeScreen(GameScreen):
    """The screen of tic-tac-toe. It saves each lesson to a file as it is punched."""

    help = f"""\
  1 to 9            play that square: you are X
  new               abandon this game and start another
  brainwash         make it forget; its old lessons are set aside, not deleted
  brainwash DECK    and then feed it DECK: a file, or one of
                    {", ".join(SHIPPED_DECKS)}
  help, quit"""

    game: TicTacToe

    def __init__(
        self, terminal: Terminal, path: str | None, tape: bool, program: Program | None = None
    ) -> None:
        # A changed program keeps its lessons only in a file that the user names.
        self.lessons = open_lessons(path) if program is None or names_own_file(path) else None
        if self.lessons:
            cards, kept = self.lessons.cards, f"Its cards are kept in {self.lessons.path}"
        else:
            cards = read_lessons(path) if path else []
            kept = "A changed program's cards are not kept, unless you give --lessons FILE."
        cards = without_repeats(cards)
        super().__init__(terminal, TicTacToe(cards, tape=tape, program=program))
        self._is_changed, self._known = program is not None, set(map(lesson_on, cards))
        self.commands |= {"new": self.new_game, "brainwash": self.brainwash}
        terminal.notice(f"It knows {count(len(cards), 'lesson')}. {kept}")
        if terminal.interactive:
            terminal.notice("Type a square and press Enter, or: new, brainwash, help, quit.")

    def answer(self, keys: str) -> None:
        """Play a square. If that ends the game, save any lesson and show the final board."""
        turn = self.game.play(keys)
        if turn.punched:
            self._save_lessons(turn.punched)
        if turn.result:
            self._show_ending(turn)

    def _save_lessons(self, cards: list[str]) -> None:
        """Add cards to the lesson file. Call this before announcing that they were learned."""
        try:
            if self.lessons:
                self.lessons.add(cards)
        except MediaError as error:
            lost = "\n".join(card.rstrip() for card in cards)
            raise GameError(f"{error}. To keep this lesson, add this line to it:\n{lost}") from None

    def _show_ending(self, turn: Turn) -> None:
        ending, newline, rest = self.paper.new_text().partition("\n")
        self.terminal.paper(ending)
        self.terminal.picture(board_picture(turn.marks))
        for card in turn.punched:
            if not self.game.tape:
                self.terminal.picture(card_picture(card, in_colour=True))
            self.terminal.notice(self._describe_lesson(card, turn))
            self._known.add(lesson_on(card))
        self.show_text(newline + rest)

    def _describe_lesson(self, card: str, turn: Turn) -> str:
        """Say what was punched, and promise no more than is known of this program."""
        news = f"It punched lesson {card[:6]} on {'the tape' if self.game.tape else 'a card'}"
        if "MEMORY FULL" in turn.typed:
            return f"{news}, but has no room to remember it."
        if lesson_on(card) in self._known and turn.result == "YOU WIN":
            return f"{news} again. It had that lesson already, so it has not learned from it."
        return f"{news}." if self._is_changed else f"{news}, and will remember."

    def show_aid(self) -> None:
        """Show the board."""
        self.terminal.picture(board_picture(self.game.marks))

    def new_game(self, _: str) -> None:
        """Abandon this game and start another."""
        self.game.new_game()

    def brainwash(self, deck: str) -> None:
        """Set the old lessons aside, and feed the machine the named deck, if there is one."""
        cards = read_lessons(typed_path(deck)) if deck else []
        self.game.address_of("WASH")  # If the label is missing, the file must stay as it is.
        aside = self.lessons.replace(cards) if self.lessons else None
        self.game.brainwash(without_repeats(cards))
        self._known = set(map(lesson_on, cards))
        if aside:
            self.terminal.notice(f"Its old lessons are set aside in {aside}")
        self.terminal.notice(f"It now knows {count(len(without_repeats(cards)), 'lesson')}.")

    def complete(self, line: str) -> list[str]:
        """The words that Tab can complete this line with: commands, or the shipped decks."""
        if line.startswith("brainwash "):
            return [name for name in SHIPPED_DECKS if name.startswith(line.split(" ")[-1])]
        return super().complete(line)
