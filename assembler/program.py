"""`Program`, which `assemble` returns: assembled code that can write itself in each format.

Each writer is imported when it is first used, so that a game starts without them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from assembler.assembled import AssembledCode, Segment, Statement
from assembler.parse.operations import MONITOR_MACROS
from assembler.parse.source import MONITOR_ORIGIN
from simulator.isa import INSTRUCTION_LENGTH

__all__ = ["Program", "Segment", "Statement"]


@dataclass(frozen=True)
class Program(AssembledCode):
    """An assembled program: its digits, symbols and statements, and its listing and object forms.

    `deck`, `tape` and `image` raise AssemblyError if a digit is where the start-up code must be.
    """

    #: The arguments of `assemble` that would make it again. A saved machine keeps them.
    recipe: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def from_code(cls, code: AssembledCode, recipe: Mapping[str, Any]) -> Self:
        """Make a Program of what the two passes produced."""
        return cls(**{f.name: getattr(code, f.name) for f in fields(AssembledCode)}, recipe=recipe)

    @cached_property
    def as_loaded(self) -> Self:
        """The program as it runs: a relocatable one moved to 02402, and any other as it is."""
        if not self.control.is_relocatable:
            return self
        from assembler.resolve.relocation import relocated

        return self.from_code(relocated(self, MONITOR_ORIGIN), self.recipe)

    @property
    def needs_monitor(self) -> bool:
        """Whether it calls Monitor I for input or output, or is relocatable and exits to it."""
        if self.control.is_relocatable:
            return any(statement.operation in MONITOR_MACROS for statement in self.statements)
        return any(map(_calls_monitor, self.statements))

    def listing(self) -> str:
        """Return each line beside its address and digits, then the symbols and their uses."""
        from assembler.output.listing import make_listing

        return make_listing(self)

    def deck(self) -> list[str]:
        """Return a self-loading deck of 80-column cards. It halts after LOAD; START runs it."""
        return list(self._deck)

    @cached_property
    def _deck(self) -> list[str]:
        from assembler.output.deck import make_deck

        return make_deck(self.as_loaded)

    def monitor_deck(self) -> list[str]:
        """Return an object deck for Monitor I to load. It does not hold `entry`."""
        from assembler.output.monitor_deck import make_monitor_deck

        return make_monitor_deck(self)

    def tape(self) -> bytes:
        """Return the frames of a self-loading paper tape. Typing 360000000300 boots it."""
        from assembler.output.tape import make_tape

        return make_tape(self.as_loaded)

    def image(self) -> bytes:
        """Return all of core, as it is after the deck loads into clear core. It runs from 00000."""
        from assembler.output.image import make_image

        return make_image(self.as_loaded)

    def _repr_html_(self) -> str:
        from assembler.output.html_table import make_html_table

        return make_html_table(self)


def _calls_monitor(statement: Statement) -> bool:
    """Whether this is a macro that needs Monitor. CALL EXIT and the card loader's TRA do not."""
    without_monitor = {"CALL": INSTRUCTION_LENGTH, "TRA": 2 * INSTRUCTION_LENGTH}
    is_macro = statement.operation in MONITOR_MACROS
    return is_macro and statement.length > without_monitor.get(statement.operation, 0)
