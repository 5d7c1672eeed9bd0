"""The plotter on the page: connecting it, and sending each new stroke of its drawing."""

from typing import Final

from cards.plots import TOP, Pen, pen_path
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.panel import Panel
from ibm1620.web.protocol import Handler, Replies, message

COMMANDS_SHOWN: Final = 500_000  # The rest of a drawing can be downloaded.


class PlotterUnit(Panel):
    """Connects the console's plotter, and remembers how much of its drawing the page has."""

    def __init__(self, console: ConsoleRoom) -> None:
        self._console = console
        self._log, self._is_connected = console.machine.plotter.log, False
        self._drawn, self._pen, self._is_whole = "", Pen(), True

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {"plotter": self.connect}

    def connect(self, on: bool) -> None:
        """Make device 02 the plotter or the tape punch, on this machine and on later ones."""
        self._console.wants_plotter = self._console.machine.plotter.connected = on

    def news(self) -> Replies:
        """The new strokes; or, after going back or on another machine, the drawing afresh."""
        plotter = self._console.machine.plotter
        if plotter.log is self._log and plotter.connected == self._is_connected:
            return []
        commands, self._log = plotter.commands, plotter.log
        shown, is_whole = commands[:COMMANDS_SHOWN], len(commands) <= COMMANDS_SHOWN
        state = shown, is_whole, plotter.connected
        if state == (self._drawn, self._is_whole, self._is_connected):
            return []
        if fresh := not shown.startswith(self._drawn):
            self._drawn, self._pen = "", Pen()
        strokes, self._pen = _strokes(shown[len(self._drawn) :], self._pen)
        self._drawn, self._is_whole, self._is_connected = state
        plotted = message(
            "plotted",
            connected=plotter.connected,
            fresh=fresh,
            strokes=strokes,
            whole=is_whole,
        )
        return [plotted]


def _strokes(commands: str, pen: Pen) -> tuple[list[list[int]], Pen]:
    """The lines that these commands draw, as X and Y by turns, and where they leave the pen."""
    strokes: list[list[int]] = []
    is_drawing = False
    for after in pen_path(commands, pen):
        if after.is_down and not is_drawing:
            strokes.append([pen.x, TOP - pen.y])
        if after.is_down:
            strokes[-1] += after.x, TOP - after.y
        pen, is_drawing = after, after.is_down
    return strokes, pen
