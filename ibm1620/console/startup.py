"""Building a machine for a program, and loading the program as an operator would."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cards.code import BY_COLUMN, VALUE
from cards.errors import UserError
from cards.media import CoreImage, Deck, Medium, Tape
from ibm1620.storage.saved_machine import SavedMachine
from ibm1620.storage.startable import Startable, program_of
from simulator.isa import OPERATIONS
from simulator.machine import TAPE_BOOT, Machine

if TYPE_CHECKING:
    from assembler.program import Program


class Build(NamedTuple):
    """The machine that the user asks for. Its model and core grow to what a program needs."""

    model: int = 1
    memory: int = 20_000
    without: tuple[str, ...] = ()


def machine_for(item: Startable | None, build: Build) -> Machine:
    """A new machine that is large enough for a program; or the saved machine itself."""
    if isinstance(item, SavedMachine):
        return item.machine
    if isinstance(item, CoreImage):
        build = build._replace(memory=max(build.memory, len(item.digits)))
    elif program := program_of(item):
        build = build_for(program, build)
    return Machine(*build)


def build_for(program: Program, least: Build) -> Build:
    """The machine that is asked for, with the later model or larger core that a program needs."""
    model, memory = max(least.model, program.model), max(least.memory, program.memory)
    return Build(model, memory, least.without)


def start(machine: Machine, item: Startable, boot: str = TAPE_BOOT) -> list[str]:
    """Do what the operator would, up to pressing START. Return any remarks for the user."""
    match item:
        case SavedMachine():
            pass
        case Deck(cards):
            machine.add_cards(program_cards := without_title(cards))
            machine.press_reset()
            machine.press_load()
            if len(program_cards) < len(cards):
                return ["its first card is a title card, and was left out"]
        case Tape():
            machine.supply(item)
            machine.boot(boot)
        case CoreImage(digits, tabs):
            machine.core[: len(digits)] = digits
            machine.typewriter.tabs = tabs or machine.typewriter.tabs
            machine.ic = 0
        case Medium():
            raise UserError(
                f"{item.description} cannot be started; name a program first, and it after that"
            )
        case program if len(program.segments) == 1 and not program.front_cards:
            machine.load(program)
            machine.add_cards(program.data_cards)
            if program.data_tape:
                machine.supply(Tape(program.data_tape))
        case program:  # Each overlay is read by the one before, so all must be in the hopper.
            start(machine, Deck(program.deck()))
    return []


def without_title(cards: Sequence[str]) -> list[str]:
    """A deck without the title card that the program library put in front, if it has one."""
    if len(cards) > 1 and not _starts_with_op_code(cards[0]) and _starts_with_op_code(cards[1]):
        return list(cards[1:])
    return list(cards)


def _starts_with_op_code(card: str) -> bool:
    digits = [BY_COLUMN[column].digit & VALUE if column in BY_COLUMN else 15 for column in card[:2]]
    return max(digits) < 10 and 10 * digits[0] + digits[1] in OPERATIONS
