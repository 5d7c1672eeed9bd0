"""One browser tab's side of the protocol. It does no I/O: messages go in, and messages come out.

A host sends the page `greeting()`, gives each request to `receive`, and calls `tick` whenever
`delay` seconds have passed.
"""

from typing import Literal

import ibm1620
from cards.errors import UserError
from ibm1620.web import protocol
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.guessing_room import GuessingRoom
from ibm1620.web.protocol import Handler, Message, Replies, message
from ibm1620.web.ttt_room import TicTacToeRoom
from ibm1620.web.workshop_room import WorkshopRoom, shipped_sources
from programs.ttt.lessons import SHIPPED_DECKS


class Tab:
    def __init__(self) -> None:
        self._learner, self._guessing, self._bench = TicTacToeRoom(), GuessingRoom(), ConsoleRoom()
        self.handlers: dict[str, Handler] = {
            **self._learner.handlers(),
            **self._guessing.handlers(),
            **self._bench.handlers(),
            **WorkshopRoom(self._bench).handlers(),
            "look-inside": self._look_inside,
        }

    def greeting(self) -> list[Message]:
        hello = message(
            "hello",
            protocol=protocol.VERSION,
            compiled=ibm1620.COMPILED,
            largest_upload=protocol.LARGEST_UPLOAD,
            longest_source=protocol.LONGEST_SOURCE,
            decks=SHIPPED_DECKS,
            sources=shipped_sources(),
        )
        return [hello, *self._bench.news()]

    def receive(self, request: object) -> list[Message]:
        kind = request.get("type") if isinstance(request, dict) else None
        if not (isinstance(request, dict) and isinstance(kind, str) and kind in self.handlers):
            return [message("refused", request=None, text="that is not a request of this protocol")]
        replies: list[Message] = []
        try:
            replies += protocol.call(self.handlers[kind], request)
        except UserError as error:
            replies.append(message("refused", request=kind, text=str(error)[:2000]))
        return [*replies, *self._bench.news()]

    @property
    def delay(self) -> float | None:
        """The seconds until `tick` has something to do; None if only a request can give it any."""
        delays = self._learner.delay, self._bench.delay
        return min((delay for delay in delays if delay is not None), default=None)

    def tick(self) -> list[Message]:
        return [*self._learner.tick(), *self._bench.tick()]

    def _look_inside(self, game: Literal["ttt", "fortyfour", "jotto"]) -> Replies:
        """The bench gets a copy, so that no experiment can spoil the game."""
        self._bench.copy(self._learner.game if game == "ttt" else self._guessing.game(game))
        return [*self._bench.news(), message("inside")]
