"""Turning a deck, a tape or a core image into a source that behaves as it does.

Each source is assembled, punched and loaded again, and compared with the original. The plain form
leaves out the loader. If that will not do, the exact form keeps every digit that loading left.
"""

import textwrap
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from assembler import assemble
from assembler.diagnostics import AssemblyError
from assembler.disasm.disassembler import disassemble
from assembler.disasm.tracing import Trace
from assembler.output.loader import LOW_CORE
from assembler.resolve import directives
from cards.errors import MediaError
from cards.media import CoreImage, Deck, Medium, Tape
from ibm1620.debug.startup import Build, start
from ibm1620.recovery.extraction import (
    MOST_STEPS_BETWEEN_READS,
    Contents,
    contents,
    load_up_to,
    output,
    standard_tables,
    unread_length,
)
from ibm1620.recovery.objects import medium_of
from simulator.isa import MULTIPLY_TABLE
from simulator.machine import TAPE_BOOT, Machine

_STARTS = 4  # How many halts the original and the copy are taken through.
_FRAMES_IN_LINE = 32
_FRONT_LENGTHS_TRIED = 3
_INDICATORS = {11: "High/Positive", 12: "Equal/Zero", 14: "Overflow"}


class Recovered(NamedTuple):
    """A source, and each way in which its program is known to differ from the original."""

    source: str
    differences: list[str]


def recover(
    medium: Medium,
    name: str,
    least: Build,
    boot: str = TAPE_BOOT,
    *,
    entry: int | None = None,
    exact: bool = False,
    last_overlay: bool = False,
) -> Recovered:
    """Disassemble a program, and check the result. With an `entry`, it is only disassembled."""
    found = contents(medium, name, least, boot, stop_at_output=not last_overlay)
    if isinstance(medium, Deck) and found.loaded and found.loaded.is_still_in_loader:
        read = len(medium.cards) - unread_length(found.loaded.rest)
        with suppress(MediaError):  # The rest may not be a program.
            whole = contents(medium, name, least, boot)
            if entry is None and (source := _with_front_cards(whole, medium, read)):
                return Recovered(source, [])
    notes = list(found.notes)
    if isinstance(medium, Tape) and boot != TAPE_BOOT:
        notes.append(f"A tape made from this source takes the usual boot, {TAPE_BOOT}.")
    if entry is not None and entry != found.entry:
        source = _source(found, entry, exact)
        return Recovered(with_notes(notes, source), [])

    source = _source(found, found.entry, exact)
    differences = list(_differences(source, found, medium, exact))
    if differences and not exact:
        exact, source = True, _source(found, found.entry, exact=True)
        differences = list(_differences(source, found, medium, exact))
    if exact:
        notes.append("All that loading left below 00100 is kept, and so is any halt.")
    if isinstance(medium, CoreImage) and medium.tabs:
        stops = ",".join(map(str, medium.tabs))
        differences.append(f"a source cannot set tab stops, and the image sets them at {stops}")
    notes += (f"Not as the original: {difference}." for difference in differences)
    return Recovered(with_notes(notes, source), differences)


def _with_front_cards(whole: Contents, deck: Deck, read: int) -> str | None:
    """A source for a deck whose first `read` cards type or punch, if those suit our loader too."""
    if not (whole.loaded and whole.loaded.wrote_early):
        return None
    statements = _source(whole, whole.entry, exact=True)
    note = "Its first cards type or punch. They follow DEND, and are punched in front."
    for end in range(read, read + _FRONT_LENGTHS_TRIED):
        lines = (f"{directives.FRONT} {card}".rstrip() + "\n" for card in deck.cards[:end])
        source = statements + "".join(lines)
        if not any(_differences(source, whole, deck, exact=True)):
            return with_notes([*whole.notes, note], source)
    return None


def with_notes(notes: list[str], source: str) -> str:
    """The source, with these notes in front of it as comments."""
    lines = (line for note in notes for line in textwrap.wrap(note.upper(), 68))
    return "".join(f"     * {line}\n" for line in lines) + source


def _source(found: Contents, entry: int, exact: bool) -> str:
    """The statements, and after them the directives for the loader, the machine and the data."""
    digits, loaded, lines = dict(found.digits), found.loaded, []
    first_run = loaded.restart_address if loaded and exact and entry == found.entry else entry
    if exact:
        low_core = set(range(LOW_CORE)).difference(standard_tables(found.core))
        digits |= {address: found.core[address] for address in low_core}
        lines.append(directives.EXACT)
    if loaded and loaded.build.model != Build().model:
        lines.append(f"{directives.MODEL} {loaded.build.model}")
    if len(found.core) != Build().memory:
        lines.append(f"{directives.CORE} {len(found.core)}")
    match loaded and loaded.rest:
        case Deck(cards):
            lines += (f"{directives.CARD} {card}".rstrip() for card in cards)
        case Tape(frames):
            rows = textwrap.wrap(frames.hex().upper(), 2 * _FRAMES_IN_LINE)
            lines += (f"{directives.TAPE} {row}" for row in rows)
    return disassemble(digits, first_run) + "".join(line + "\n" for line in lines)


def _differences(source: str, found: Contents, medium: Medium, exact: bool) -> Iterator[str]:
    """How the source's object, once loaded, differs from the original."""
    loaded = found.loaded
    try:
        program = assemble(source)
        kind = type(medium) if loaded else Deck  # An image must come out as a deck too.
        punched = medium_of(program, kind)
    except AssemblyError as error:
        fault = error.diagnostics[0]
        yield f"asm refuses to punch its line `{' '.join(fault.source.split())}`: {fault.message}"
        return
    assert isinstance(punched, Deck | Tape)
    build = loaded.build if loaded else Build(program.model, len(found.core))
    if loaded:
        original = loaded.machine_at_restart()
        original.supply(loaded.rest)
    else:
        original = Machine(*build)
        start(original, CoreImage(found.core))
    copy = load_up_to(punched, build, unread_length(loaded.rest) if loaded else 0)

    pairs = enumerate(zip(found.core, bytes(copy.core), strict=True))
    changed = [address for address, (old, new) in pairs if old != new]
    if changed and (exact or not loaded or _may_matter(changed, found)):
        yield f"{len(changed)} digits load differently, from {changed[0]:05} to {changed[-1]:05}"
    lit = [
        f"the loader leaves {name} on, and ours does not"
        for number, name in _INDICATORS.items()
        if original.indicators[number] and not copy.indicators[number]
    ]
    if output(copy) != output(original):
        yield "the original types or punches while it loads, and the copy does not do the same"
    if not _run_alike(original, copy):
        yield "; ".join(["in a trial run the copy types, punches or stops differently", *lit])


def _may_matter(changed: list[int], found: Contents) -> bool:
    """Whether these digits may be more than the remains of a loader, which nothing uses."""
    if changed[-1] >= MULTIPLY_TABLE:
        return True
    used = Trace(found.digits, found.entry).uses
    return any(address < MULTIPLY_TABLE for address in used)


def _run_alike(original: Machine, copy: Machine) -> bool:
    """Whether two machines write the same and stop alike, until they need an operator's input."""
    earlier, earlier_in_copy = output(original), output(copy)
    for _ in range(_STARTS):
        reason = original.run(MOST_STEPS_BETWEEN_READS).reason
        if copy.run(MOST_STEPS_BETWEEN_READS).reason != reason:
            return False
        for old, new in zip(
            map(str.removeprefix, output(original), earlier),
            map(str.removeprefix, output(copy), earlier_in_copy),
            strict=True,
        ):
            # At the limit, one may be a branch or two ahead of the other.
            is_cut_short = reason == "limit" and (old.startswith(new) or new.startswith(old))
            if old != new and not is_cut_short:
                return False
        if reason != "halt":
            break
    return True
