"""Forty-Four and JOTTO for the page. Both are conversations at the typewriter."""

from typing import Final, Literal, TypeAlias

from cards.errors import UserError
from ibm1620.web.protocol import Handler, Message, Replies, message
from ibm1620.web.real_time import Stopwatch
from programs.fortyfour.driver import FortyFour, fresh_seed
from programs.game import Game
from programs.jotto.coach import Coach
from programs.jotto.driver import Jotto
from simulator.log import Bookmark

Name: TypeAlias = Literal["fortyfour", "jotto"]

_PUBLISHED_SEED: Final = ".7058031"


class GuessingRoom:
    """One tab's games of Forty-Four and JOTTO."""

    def __init__(self) -> None:
        self._games: dict[str, Game] = {}
        self._coach: Coach | None = None
        self._doubted_word = ""

    def handlers(self) -> dict[str, Handler]:
        """The method that answers each type of request."""
        return {
            "fortyfour": self.fortyfour,
            "jotto": self.jotto,
            "answer": self.answer,
            "fortyfour-key": self.fortyfour_key,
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

    def fortyfour_key(self, name: Literal["A", "B", "C"]) -> Replies:
        """Press one of Forty-Four's function keys. If it is asking for a seed, give it one."""
        if self.game("fortyfour").paper.endswith("\nSEED "):
            yield from self.answer("fortyfour", _PUBLISHED_SEED if name == "A" else fresh_seed())
            if name != "C":
                return  # The seed has hidden a new target already.
        yield from self.answer("fortyfour", name)

    def jotto(
        self,
        seed: str = "",
        strategy: str = "paper",
        add_words: list[str] = [],  # noqa: B006 - It is only read, and the protocol needs a list.
        word: str = "",
    ) -> Replies:
        """Load JOTTO afresh, and keep `word` as the player's. An empty seed means a random one."""
        self._coach = Coach(Jotto(seed=seed or None, strategy=strategy, add_words=add_words))
        yield from self._begin("jotto", self._coach.game)
        if add_words:
            yield message("words-added", words=[added.strip().upper() for added in add_words])
        yield from self.my_word(word) if word else [self._advice()]

    def _begin(self, name: Name, game: Game) -> Replies:
        self._games[name] = game
        return [message("typed", sheet=name, text=game.paper, fresh=True)]

    def answer(self, game: Name, keys: str) -> Replies:
        """Type an answer in one of the games. Send the new paper, and any advice from the coach."""
        paper = Bookmark(self.game(game).machine.typewriter)
        advice, stopwatch = [], Stopwatch(self.game(game).machine)
        if game == "jotto" and self._coach:
            advice = [self._advice(self._type_unless_doubtful(keys), about=keys)]
        else:
            self.game(game).type(keys)
        typed = message("typed", sheet=game, text=paper.new_text(), fresh=False)
        return [typed, *advice, *([stopwatch.reading(game)] if typed["text"] else [])]

    def _type_unless_doubtful(self, keys: str) -> str:
        """Type an answer in JOTTO, or return a warning the first time that it would lose."""
        assert self._coach
        doubt = "" if keys.upper() == self._doubted_word else self._coach.doubt_last_word(keys)
        self._doubted_word = keys.upper() if doubt else ""
        if doubt:
            return f"{doubt}\nCorrect it, or type it again to show it anyway."
        return self._coach.type(keys)

    def my_word(self, word: str) -> Replies:
        """Tell the JOTTO coach the player's hidden word, so that it can work out the replies."""
        if not self._coach:
            raise UserError("jotto has not been loaded")
        return [self._advice(self._coach.remember_word(word), about=word)]

    def _advice(self, news: str = "", about: str = "") -> Message:
        assert self._coach
        text = f"{news}\n{self._coach.reply_hint()}".strip()
        unknown = about.upper() if news and self._coach.is_unknown(about) else ""
        return message("advice", text=text, word=self._coach.own_word, unknown=unknown)
