"""The 1627 plotter. As device 02 it takes the tape punch's place; a program cannot tell which."""

import re
from typing import Any, Final

from cards.code import BY_TEXT, FLAG
from cards.errors import UserError
from cards.media import Plot
from cards.plots import PEN_DOWN, PEN_UP, STEPS_TO_AN_INCH, Pen, pen_path, plot_svg
from cards.text import count
from simulator.devices.device import Download, FileOption, OutputDevice
from simulator.devices.transfer import BUSY, WRITE_ALPHA, WRITES, Transfer, Wait, no_feed
from simulator.log import Log
from simulator.saved_state import SavedValue

#: The most commands in one drawing: nearly four hours of work for a real 1627.
MOST_COMMANDS: Final = 4_000_000

_STEP_TIME = 3333
_PEN_TIME = 100_000

# The command that each digit, and each alphameric pair, stands for. Any other does nothing.
_NUMERIC = {n: str(n) for n in range(10)} | {FLAG | n: str(n) for n in range(1, 10)}
_ALPHAMERIC = {
    BY_TEXT[text].pair: str(BY_TEXT[text].pair % 16)
    for text in "0123456789ABCDEFGHJKLMNOPQRSTUVWXY/.,$="
} | {BY_TEXT[text].pair: PEN_DOWN for text in "+()"}


class Plotter(OutputDevice):
    """The 1627, whose log is its commands. Until `connect` is called, device 02 is the punch."""

    name, number, operations = "plotter", 2, WRITES
    is_substitute = True
    medium = Plot
    option = FileOption(
        "plot", "Make device 02 the plotter, and draw here: .svg, or .txt commands."
    )
    needs_file = False
    download = Download("plot", "plot.svg")

    def __init__(self) -> None:
        super().__init__(2 * MOST_COMMANDS)  # So that no command is ever discarded.
        self.connected = False
        self.pen = Pen()

    def _repr_html_(self) -> str:
        from cards import markup

        return markup.picture(self.svg(), "the plotter's drawing")

    def connect(self) -> None:
        """Take the tape punch's place as device 02."""
        self.connected = True

    @property
    def commands(self) -> str:
        """A digit for each command so far: 0 lowers the pen, 9 raises it, and 1 to 8 step."""
        return "".join(self.log.since())

    def svg(self) -> str:
        """The drawing so far, at its true size."""
        return plot_svg(Plot(self.commands))

    def perform(self, transfer: Transfer) -> Wait | None:
        """Obey each character of a record."""
        if self.log.size >= MOST_COMMANDS:
            return no_feed(f"the plotter is out of paper, after {MOST_COMMANDS:,} commands")
        meanings = _ALPHAMERIC if transfer.op == WRITE_ALPHA else _NUMERIC
        codes, ended = transfer.take_record()
        if commands := "".join([meanings.get(code, "") for code in codes]):
            self._obey(commands)
            pen_moves = commands.count(PEN_DOWN) + commands.count(PEN_UP)
            transfer.spend(pen_moves * _PEN_TIME + (len(commands) - pen_moves) * _STEP_TIME)
        return None if ended else BUSY

    def _obey(self, commands: str) -> None:
        *_, self.pen = pen_path(commands, self.pen)
        self.log = self.log.plus(commands)

    def status(self) -> str:
        """Say where the pen is."""
        if not self.connected:
            return ""
        x, y = (steps / STEPS_TO_AN_INCH for steps in self.pen[:2])
        state = "down" if self.pen.is_down else "up"
        return f"{count(self.log.size, 'command')}; pen {state} at X {x:.2f}, Y {y:.2f} inches"

    def describe_output(self, pieces: int) -> str:
        """Say that it drew."""
        return "It drew on the plotter."

    def save_state(self) -> dict[str, Any]:
        """The commands, from which the pen's place follows."""
        return {"connected": self.connected, "commands": self.commands}

    def load_state(self, saved: SavedValue, version: int) -> None:
        """Take the state that `save_state` gave."""
        self.connected = saved["connected"].of_type(bool)
        self.log, self.pen = Log(self.log.limit, []), Pen()
        if commands := saved["commands"].checked(_only_commands, saved["commands"].of_type(str)):
            self._obey(commands)


def _only_commands(text: str) -> str:
    if not re.fullmatch("[0-9]*", text) or len(text) > 2 * MOST_COMMANDS:
        raise UserError("a plot must be digits, and fit on the plotter's paper")
    return text
