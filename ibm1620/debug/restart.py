"""Starting a machine afresh with a changed program, and finding a statement in the new source."""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from difflib import SequenceMatcher

from assembler.program import Program, Statement
from cards.errors import UserError
from cards.media import Medium
from ibm1620.debug import startup
from ibm1620.debug.breakpoints import Breakpoint
from ibm1620.debug.places import line_number_in
from simulator.machine import Machine
from simulator.snapshot import Snapshot

_SWITCHES = range(1, 5)


def restart(
    machine: Machine, start: Snapshot, media: Iterable[Medium], old: Program | None, new: Program
) -> None:
    """Go back to a snapshot, with `new` in place of `old`, and give the readers these media again.

    The console's switches stay as they are. If the program cannot run here, nothing changes.
    """
    if new.model > machine.model or new.memory > machine.memory:
        raise UserError(
            f"{new.name} now needs a Model {new.model} with {new.memory:,} digits; "
            "start again, to get that machine"
        )
    fresh = copy(machine)
    fresh.restore(start)
    data = _without_cards_of(old, fresh.reader.run_out())
    fresh.core = bytes(fresh.memory)
    fresh.press_reset()
    startup.start(fresh, new)
    fresh.add_cards(data)
    for medium in media:
        fresh.supply(medium)
    for number in _SWITCHES:
        fresh.indicators[number] = machine.indicators[number]
    fresh.stop_on_overflow = machine.stop_on_overflow
    fresh.stop_on_io_check = machine.stop_on_io_check
    fresh.stop_on_parity_check = machine.stop_on_parity_check
    machine.restore(fresh.snapshot())


def _without_cards_of(program: Program | None, hopper: list[str]) -> list[str]:
    """Return the cards of a hopper, less those on top that came from a program's source."""
    if not (program and hopper):
        return hopper
    deck = []
    with suppress(UserError):  # A program that lies where the loader does has no deck.
        deck = program.deck()
    for own in (deck, deck[1:], program.data_cards):  # LOAD may have read the first card.
        if own and [*map(str.rstrip, hopper[: len(own)])] == [*map(str.rstrip, own)]:
            return hopper[len(own) :]
    return hopper


def moved_place(kept: Breakpoint, old: Program, new: Program) -> str | int:
    """Return the place in the new program for a breakpoint of the old one."""
    if not (kept.place.isdigit() or line_number_in(kept.place)):
        return kept.place
    before, after = ([s for s in one.statements if s.is_instruction] for one in (old, new))
    statement = kept.statement
    if statement and statement in before:
        index = before.index(statement)
        matcher = SequenceMatcher(None, _texts(before), _texts(after), autojunk=False)
        for _, start, end, new_start, new_end in matcher.get_opcodes():
            if start <= index < end and (moved := new_start + index - start) < new_end:
                if kept.overlay is not None:  # An address would not say which overlay.
                    return f"line {after[moved].line}"
                return after[moved].address + kept.address - statement.address
    raise UserError("its line is no longer in the source")


def _texts(statements: list[Statement]) -> list[tuple[str, str, str]]:
    return [(s.label, s.operation, s.card.operands) for s in statements]
