"""Keeps replaced machines and the cards of emptied hoppers, so that they can be brought back."""

from itertools import count as counter
from typing import Final, NamedTuple

from cards.errors import UserError
from cards.media import Deck
from cards.text import count
from ibm1620.console.runner import Runner

MOST_KEPT: Final = 8


class Kept(NamedTuple):
    """A replaced machine, or the cards from an emptied hopper."""

    thing: Runner | Deck
    description: str
    has_punched_cards: bool = False


class SetAside:
    """The latest things that were set aside, each under a number that no other ever has."""

    def __init__(self) -> None:
        self._kept: dict[int, Kept] = {}
        self._numbers = counter(1)

    def add_machine(self, runner: Runner) -> int:
        """Stop a machine and keep it, with its media and its debugger. Return its number."""
        runner.pause()
        machine, program = runner.machine, runner.debugger.program
        cards = machine.punch.stacked
        parts = [
            runner.plan.entry_name
            or runner.plan.name
            or (program.name if program else f"Model {machine.model}"),
            count(machine.instructions, "instruction"),
        ]
        if cards:
            parts.append(count(cards, "punched card"))
        return self._add(Kept(runner, ", ".join(parts), cards > 0))

    def add_cards(self, cards: list[str]) -> int:
        """Keep the cards that were in a hopper. Return their number in the list."""
        return self._add(Kept(Deck(cards), f"{count(len(cards), 'card')} from the hopper"))

    def _add(self, new: Kept) -> int:
        kept = self._kept
        if len(kept) >= MOST_KEPT:  # The oldest goes, but punched cards go last.
            del kept[min(kept, key=lambda number: kept[number].has_punched_cards)]
        number = next(self._numbers)
        kept[number] = new
        return number

    def get(self, number: int) -> Runner | Deck:
        """The machine or the cards that have this number."""
        if number not in self._kept:
            raise UserError("that is no longer set aside")
        return self._kept[number].thing

    def remove(self, number: int) -> None:
        """Stop keeping what has this number."""
        del self._kept[number]

    def descriptions(self) -> list[tuple[int, str]]:
        """The number and description of each thing, newest first."""
        return [(number, kept.description) for number, kept in reversed(self._kept.items())]

    @property
    def has_punched_cards(self) -> bool:
        """Whether any of the machines has cards in its stacker."""
        return any(kept.has_punched_cards for kept in self._kept.values())
