"""Building a machine for a program, and loading the program as an operator would."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, Final, NamedTuple

from assembler.disasm.decoding import Instruction
from cards.errors import Remedy, UserError
from cards.media import CoreImage, Deck, Medium, Tape
from ibm1620.files.input_file import Startable
from ibm1620.files.recognition import decks
from ibm1620.files.recognition.tapes import boot_of
from ibm1620.files.saved_machine import SavedMachine
from simulator.isa import MEMORY_SIZES, MULTIPLY_TABLE, TABLES_END
from simulator.machine import TAPE_BOOT, Machine
from simulator.stops import Cause

if TYPE_CHECKING:
    from assembler.program import Program

LONGEST_LOADER: Final = 1_000_000  # Instructions.


class Build(NamedTuple):
    """The machine that the user asks for. Its model and core grow to what a program needs."""

    model: int = 1
    memory: int = 20_000
    without: tuple[str, ...] = ()


def builds_from(least: Build) -> Iterator[Build]:
    """Every machine that is at least so large, the smallest first."""
    sizes = [memory for memory in MEMORY_SIZES if memory >= least.memory]
    return (Build(*pair) for pair in product(range(least.model, 3), sizes))


def program_of(item: Startable | None) -> Program | None:
    """The assembled source of something that is to be started, if any, as it is in core."""
    if isinstance(item, SavedMachine):
        return item.program and item.program.as_loaded
    return None if item is None or isinstance(item, Medium) else item.as_loaded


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
                return [f"it needs a boot of its own, so the digits {own_boot} were tried"]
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
            raise UserError(f"{program.name}: {cause}").with_remedy(Remedy("use-monitor"))
        case program if len(program.segments) == 1 and not program.front_cards:
            machine.load(program)
            machine.add_cards(program.data_cards)
            if program.data_tape:
                machine.supply(Tape(program.data_tape))
        case program:  # Each overlay is read by the one before, so all must be in the hopper.
            start(machine, Deck(program.deck()))
    return []


def has_only_a_loader(machine: Machine) -> bool:
    """Whether core holds no more than LOAD or a boot puts there."""
    return machine.ic == 0 and not any(machine.core[MULTIPLY_TABLE:])


def is_at_loaders_halt(machine: Machine) -> bool:
    """Whether the machine has halted below where programs go, with more instructions to come."""
    is_low = machine.stop.cause is Cause.HALT_INSTRUCTION and machine.stop.address < TABLES_END
    return is_low and Instruction(machine.core.read(machine.ic, 2)).operation is not None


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
