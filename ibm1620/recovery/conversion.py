"""Turning a deck, a tape or a core image into either of the others.

Between cards and tape, data is copied. A core image is a program, so a deck or a tape is loaded to
make one, and one is made into a deck or a tape that loads itself.
"""

import re
import warnings
from collections.abc import Callable

from assembler import assemble
from assembler.disasm.disassembler import disassemble
from assembler.parse.source import ORIGIN
from assembler.program import Program
from cards.code import BY_COLUMN, BY_DIGIT, BY_FRAME, COLUMNS, END_OF_LINE, RECORD_MARK, TAPE_FEED
from cards.errors import MediaError
from cards.media import CoreImage, Deck, Medium, Tape
from ibm1620.debug.startup import Build, start
from ibm1620.recovery.extraction import (
    FINISH,
    FINISH_DIGITS,
    MOST_STEPS_BETWEEN_READS,
    Load,
    load,
    output,
)
from ibm1620.recovery.objects import medium_of
from simulator.isa import INSTRUCTION_LENGTH, TABLES_END
from simulator.machine import Machine

_STARTS = 3  # How many halts an image is taken through, to see that it behaves as its deck does.


def converted(
    medium: Medium, name: str, kind: type[Medium], warn: Callable[[str], None] = warnings.warn
) -> Medium:
    """The same content on another kind of medium. `name` is for errors and warnings."""
    match medium:
        case _ if isinstance(medium, kind):
            return medium
        case Deck() | Tape() if kind is CoreImage:
            return _image_of(medium, name, warn)
        case CoreImage() if kind in (Deck, Tape):
            return medium_of(_program_of(medium, name), kind)
        case Deck() if kind is Tape:
            return _tape_of(medium, name)
        case Tape() if kind is Deck:
            return _cards_of(medium, name)
    raise MediaError(name, f"{medium.description} cannot be converted to {kind.description}")


def _tape_of(deck: Deck, name: str) -> Tape:
    tape = bytearray()
    for number, card in enumerate(deck.cards, 1):
        for at, column in enumerate(card.rstrip(" "), 1):
            if column not in BY_COLUMN:
                cause = "these holes are no character, so tape cannot hold them"
                raise MediaError(name, cause, f"card {number}, column {at}")
            tape.append(BY_COLUMN[column].frame)
        tape.append(END_OF_LINE)
    return Tape(bytes(tape))


def _cards_of(tape: Tape, name: str) -> Deck:
    records = tape.frames.rstrip(b"\0").replace(bytes([TAPE_FEED]), b"").split(bytes([END_OF_LINE]))
    deck = []
    for number, record in enumerate(records if records[-1] else records[:-1], 1):
        for at, frame in enumerate(record, 1):
            if frame not in BY_FRAME or BY_FRAME[frame].text not in BY_COLUMN:
                cause = f"the holes {frame:02X} (hex) are no character that a card can hold"
                raise MediaError(name, cause, f"record {number}, frame {at}")
        card = "".join(BY_FRAME[frame].text for frame in record).rstrip(" ")
        if len(card) > COLUMNS:
            cause = f"it has {len(card)} characters, and a card has {COLUMNS} columns"
            raise MediaError(name, cause, f"record {number}")
        deck.append(card.ljust(COLUMNS))
    return Deck(deck)


def _image_of(medium: Deck | Tape, name: str, warn: Callable[[str], None]) -> CoreImage:
    """Core as loading leaves it, with a branch at 00000 if the program goes on elsewhere."""
    loaded = load(medium, name, Build())
    branch = _branch(loaded.restart_address) if loaded.restart_address else b""
    image = CoreImage(branch + loaded.core[len(branch) :])
    if not _behaves_alike(image, loaded):
        cause = "the program needs the digits at 00000, where an image must start"
        if not loaded.unread.is_empty:
            cause = "the program goes on to read the data or the overlays that follow it"
        raise MediaError(name, f"a core image cannot stand for this: {cause}")
    if loaded.wrote_early:
        warn(f"{name}: warning: it writes while it loads, and the image starts after that")
    return image


def _behaves_alike(image: CoreImage, loaded: Load) -> bool:
    """Whether the image types, punches and stops as the loaded program does."""
    original, copy = loaded.machine_at_restart(), Machine(*loaded.build)
    original.supply(loaded.unread)
    earlier = output(original)
    start(copy, image)
    copy.run(1 if loaded.restart_address else 0)
    for _ in range(_STARTS):
        stop = original.run(MOST_STEPS_BETWEEN_READS)
        written = tuple(map(str.removeprefix, output(original), earlier))
        if (copy.run(MOST_STEPS_BETWEEN_READS), output(copy)) != (stop, written):
            return False
        if stop.reason != "halt":
            break
    return True


def _program_of(image: CoreImage, name: str) -> Program:
    """Every digit of the image, zeros too, as a program that starts at 00000."""
    core = bytearray(image.digits)
    if strangers := set(core) - BY_DIGIT.keys():
        at = min(map(core.index, strangers))
        cause = f"no card or tape can hold the digit {core[at]:02X} (hex)"
        raise MediaError(name, cause, f"address {at:05}")
    needed = list(FINISH)
    if RECORD_MARK not in core[FINISH.stop : TABLES_END + 1]:
        needed.append(FINISH.stop)  # The loader ends a record of tape there.
    if bytes(core[address] for address in needed) != FINISH_DIGITS:
        _add_repair_routine(core, needed, name)
    digits = {address: digit for address, digit in enumerate(core) if address not in needed}
    return assemble(disassemble(digits), memory=len(core), name=name)


def _add_repair_routine(core: bytearray, addresses: list[int], name: str) -> None:
    """Make the image start by putting back the digits that the loader needs for itself.

    The routine that does so stays in core, in the middle of the longest stretch of zeros.
    """
    mended = [*range(len(_branch(0))), *addresses]
    routine = b"".join(_digits(f"15{at:05}0000") + bytes([core[at]]) for at in mended) + _branch(0)
    stretches = (found.span() for found in re.compile(b"\0+").finditer(core, ORIGIN))
    first, end = max(stretches, key=lambda span: span[1] - span[0], default=(0, 0))
    if end - first < len(routine) + 2 * INSTRUCTION_LENGTH:
        cause = f"the image uses 00072-00079, and has no {len(routine)} spare digits for a loader"
        raise MediaError(name, cause)
    at = (first + end - len(routine)) // 4 * 2
    core[at : at + len(routine)] = routine
    core[: len(_branch(at))] = _branch(at)


def _branch(address: int) -> bytes:
    return _digits(f"49{address:05}")


def _digits(text: str) -> bytes:
    return bytes(map(int, text))
