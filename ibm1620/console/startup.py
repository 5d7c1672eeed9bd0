"""Building a machine for a program, and loading the program as an operator would."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cards.errors import UserError
from cards.media import CoreImage, Deck, Medium, Tape
from ibm1620.identification import decks
from ibm1620.identification.tapes import boot_of
from ibm1620.storage.saved_machine import SavedMachine
from ibm1620.storage.startable import Startable, program_of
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
            machine.add_cards(without_title(cards))
            machine.press_reset()
            machine.press_load()
            return remarks_on(cards)
        case Tape():
            own_boot = (boot == TAPE_BOOT and boot_of(item)) or boot
            machine.supply(item)
            machine.boot(own_boot)
            if own_boot != boot:
                return [f"it needs a boot of its own, so --boot {own_boot} was tried"]
        case CoreImage(digits, tabs):
            machine.core[: len(digits)] = digits
            machine.typewriter.tabs = tabs or machine.typewriter.tabs
            machine.ic = 0
        case Medium():
            raise UserError(
                f"{item.description} cannot be started; name a program first, and it after that"
            )
        case program if program.needs_monitor:
            cause = "this program calls on Monitor I, and cannot run without it"
            raise UserError(f"{program.name}: {cause}. Use: ibm1620 run --monitor {program.name}")
        case program if len(program.segments) == 1 and not program.front_cards:
            machine.load(program)
            machine.add_cards(program.data_cards)
            if program.data_tape:
                machine.supply(Tape(program.data_tape))
        case program:  # Each overlay is read by the one before, so all must be in the hopper.
            start(machine, Deck(program.deck()))
    return []


def without_title(cards: Sequence[str]) -> list[str]:
    """A deck without any title cards on top, and without its blank cards if it is double-spaced."""
    program = list(cards[_title_cards(cards) :])
    return program[::2] if _is_double_spaced(program) else program


def _title_cards(cards: Sequence[str]) -> int:
    if (titles := decks.cards_before_loader(cards)) is not None:
        return titles
    return 1 if [*map(decks.starts_with_op_code, cards[:2])] == [False, True] else 0


def _is_double_spaced(cards: Sequence[str]) -> bool:
    return decks.is_double_spaced(cards) and decks.is_loader_card(cards[0])


def remarks_on(cards: Sequence[str]) -> list[str]:
    """What was left out of a deck, and what is plainly wrong with its loader."""
    remarks, titles = [], _title_cards(cards)
    if titles == 1:
        remarks.append("its first card is a title card, and was left out")
    elif titles:
        remarks.append(f"its first {titles} cards are a title, and were left out")
    if _is_double_spaced(cards[titles:]):
        remarks.append("it is double-spaced, and its blank cards were left out")
    return [*remarks, *filter(None, [decks.doubled_loader(cards, titles)])]
