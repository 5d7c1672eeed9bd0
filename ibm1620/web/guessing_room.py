"""Forty-Four and JOTTO for the page. Both are conversations at the typewriter."""

from typing import Literal, TypeAlias

from cards.errors import UserError
from ibm1620.web.protocol import Handler, Message, Replies, message
from programs.fortyfour.driver import FortyFour
from programs.game import Game
from programs.jotto.coach import Coach
from programs.jotto.driver import Jotto
from simulator.log import Bookmark

Name: TypeAlias = Literal["fortyfour", "jotto"]


class GuessingRoom:
    """One tab's games of Forty-Four and JOTTO."""

    def __init__(self) -> None:
        self._games: dict[str, Game] = {}
        self._coach: Coach | None = None

    def handlers(self) -> dict[str, Handler]:
        """The method that answers each type of request."""
        return {
            "fortyfour": self.fortyfour,
            "jotto": self.jotto,
            "answer": self.answer,
            "my-word": self.my_word,
        }

    def game(self, name: str) -> Game:
        """The running game of this name. Raise `UserError` if it has not been loaded."""
        if name not in self._games:
            raise UserError(f"{name} has not been loaded")
        return self._games[name]

    def fortyfour(self, seed: str = "") -> Replies:
        """Load Forty-Four afresh. An empty seed means a random one."""
        return self._begin("fortyfour", FortyFour(seed or None))

    def jotto(self, seed: str = "", strategy: str = "paper") -> Replies:
        """Load JOTTO afresh. An empty seed means a random one."""
        self._coach = Coach(Jotto(seed=seed or None, strategy=strategy))
        return [*self._begin("jotto", self._coach.game), self._advice()]

    def _begin(self, name: Name, game: Game) -> Replies:
        self._games[name] = game
        return [message("typed", sheet=name, text=game.paper, fresh=True)]

    def answer(self, game: Name, keys: str) -> Replies:
        """Type an answer in one of the games. Send the new paper, and any advice from the coach."""
        paper = Bookmark(self.game(game).machine.typewriter)
        advice = []
        if game == "jotto" and self._coach:
            advice = [self._advice(self._coach.type(keys))]
        else:
            self.game(game).type(keys)
        return [message("typed", sheet=game, text=paper.new_text(), fresh=False), *advice]

    def my_word(self, word: str) -> Replies:
        """Tell the JOTTO coach the player's hidden word, so that it can work out the replies."""
        if not self._coach:
            raise UserError("jotto has not been loaded")
        return [self._advice(self._coach.remember_word(word))]

    def _advice(self, news: str = "") -> Message:
        assert self._coach
        text = f"{news}\n{self._coach.reply_hint()}".strip()
        return message("advice", text=text, word=self._coach.own_word)
