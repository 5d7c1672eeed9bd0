"""How long a game's turn would have taken on a real 1620."""

from cards.text import count, duration
from ibm1620.web.protocol import Message, message
from simulator.log import Bookmark
from simulator.machine import Machine


class Stopwatch:
    """Measures what a machine does from now on, in the 1620's own time."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._paper = machine, Bookmark(machine.typewriter)
        self._microseconds, self._instructions = machine.microseconds, machine.instructions

    def reading(self, game: str) -> Message:
        """The message that tells a game's room what its last turn would have taken."""
        time = duration(self._machine.microseconds - self._microseconds)
        instructions = count(self._machine.instructions - self._instructions, "instruction")
        characters = count(len(self._paper.new_text()), "character")
        text = f"Its last turn would have taken {time}, for {instructions} and {characters} typed."
        return message("real-time", game=game, text=text)
