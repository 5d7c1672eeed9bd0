"""One browser tab's side of the protocol. It does no I/O: messages go in, and messages come out.

A host sends the page `greeting()`, gives each request to `receive`, and calls `tick` whenever
`delay` seconds have passed. A page that has sent `ack` gets one frame at a time: what a tick
returns ends with a `frame` reply, and nothing runs until the next `ack`.
"""

from typing import Literal

import ibm1620
from cards.errors import UserError
from ibm1620.library.fetching import MissingFilesError
from ibm1620.web import library_files, protocol, works
from ibm1620.web.adding_room import AddingRoom
from ibm1620.web.advice import with_advice
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.disks import DiskUnit
from ibm1620.web.guessing_room import GuessingRoom
from ibm1620.web.jobs import Jobs
from ibm1620.web.lamps import Lamps
from ibm1620.web.plotter import PlotterUnit
from ibm1620.web.protocol import Handler, Message, Replies, message
from ibm1620.web.shelf_room import ShelfRoom
from ibm1620.web.ttt_room import TicTacToeRoom
from ibm1620.web.uploads import Uploads
from ibm1620.web.workshop_room import WorkshopRoom, shipped_sources
from programs.game import GameError
from programs.ttt.lessons import SHIPPED_DECKS

_LONGEST_REFUSAL = 2000  # Characters.


class Tab:
    """The panels of one tab. It hands each its requests, and sends each view that has changed."""

    def __init__(self) -> None:
        self._ttt, self._guessing, self._console = TicTacToeRoom(), GuessingRoom(), ConsoleRoom()
        console, workshop = self._console, WorkshopRoom(self._console)
        self._panels = [console, workshop, Uploads(console, workshop)]
        self._panels += (
            kind(console) for kind in (AddingRoom, DiskUnit, Jobs, Lamps, PlotterUnit, ShelfRoom)
        )
        self._sent: dict[str, Message] = {}
        self.handlers: dict[str, Handler] = {
            **self._ttt.handlers(),
            **self._guessing.handlers(),
            **{
                kind: handler
                for panel in self._panels
                for kind, handler in panel.handlers().items()
            },
            **works.handlers(),
            "fetched": library_files.keep_fetched,
            "look-inside": self._look_inside,
            "ack": self._acknowledge,
        }
        self._page_acknowledges = self._awaiting_ack = False

    def greeting(self) -> list[Message]:
        """The first messages to send to the page."""
        hello = message(
            "hello",
            protocol=protocol.VERSION,
            version=ibm1620.__version__,
            compiled=ibm1620.COMPILED,
            largest_upload=protocol.LARGEST_UPLOAD,
            longest_source=protocol.LONGEST_SOURCE,
            decks=SHIPPED_DECKS,
            sources=shipped_sources(),
        )
        return [hello, *self._changes()]

    def _changes(self) -> list[Message]:
        """The views that have changed, and all the panels' news."""
        news = [reply for panel in self._panels for reply in panel.news()]
        views = {view["type"]: view for panel in self._panels for view in panel.views()}
        if views["program"] is not self._sent.get("program"):  # A new machine is shown afresh.
            self._sent.clear()
        changed = [view for kind, view in views.items() if view != self._sent.get(kind)]
        self._sent |= views
        return sorted([*news, *changed], key=lambda reply: reply["type"] != "program")

    def receive(self, request: object) -> list[Message]:
        """Carry out a request, and return the replies. A user's mistake is a `refused` reply."""
        kind = request.get("type") if isinstance(request, dict) else None
        if not (isinstance(request, dict) and isinstance(kind, str) and kind in self.handlers):
            return [message("refused", request=None, text="that is not a request of this protocol")]
        replies: list[Message] = []
        try:
            replies += protocol.call(self.handlers[kind], request)
        except MissingFilesError as error:
            replies.append(library_files.wanted(error.files, request))
        except UserError as error:
            text = with_advice(error)
            text = text if len(text) <= _LONGEST_REFUSAL else f"{text[:_LONGEST_REFUSAL]}…"
            stopped = {"stopped": True} if isinstance(error, GameError) else {}
            replies.append(message("refused", request=kind, text=text, **stopped))
        self._console.offer_undo(replies)
        return [*replies, *self._changes()]

    @property
    def delay(self) -> float | None:
        """The seconds until `tick` has something to do; None if only a request can give it any."""
        if self._awaiting_ack:
            return None
        delays = self._ttt.delay, self._console.delay
        return min((delay for delay in delays if delay is not None), default=None)

    def tick(self) -> list[Message]:
        """Let the machine and the trainer run for a moment, and return what there is to show."""
        if self._awaiting_ack:
            return []
        replies = [*self._ttt.tick()]
        if self._console.runner.busy:
            self._console.tick()
            replies += self._changes()
        if replies and self._page_acknowledges:
            self._awaiting_ack = True
            replies.append(message("frame"))
        return replies

    def _acknowledge(self) -> None:
        """Note that the page is ready for a frame, and will say so again after each."""
        self._page_acknowledges, self._awaiting_ack = True, False

    def _look_inside(self, game: Literal["ttt", "fortyfour", "jotto"]) -> Replies:
        """Put a copy of a game's machine on the console, where no experiment can spoil the game."""
        self._console.copy_game(self._ttt.game if game == "ttt" else self._guessing.game(game))
        return [*self._changes(), message("inside")]
