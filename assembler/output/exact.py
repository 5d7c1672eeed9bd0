"""Loading that leaves nothing of the loader in core, for a source that says *IBM1620 EXACT.

The usual loader runs first, and its last branch goes to two reads that stand just before the entry.
The first read puts back the digits under that branch. The second puts back the digits under the
reads themselves, and the machine goes straight on into the entry.
"""

from dataclasses import replace
from typing import Final, NamedTuple

from assembler.assembled import AssembledCode, Segment
from assembler.output.loader import LOW_CORE, Q_START, SPARE_MARK, assembled_loader, not_loadable
from cards.code import COLUMNS, RECORD_MARK
from simulator.isa import INSTRUCTION_LENGTH, MULTIPLY_TABLE, TABLES

CARD_READER: Final = 5
TAPE_READER: Final = 3

_READS_LENGTH = 2 * INSTRUCTION_LENGTH


class ExactLoad(NamedTuple):
    """What the usual loader must load, and the digits of the two cards or records that follow."""

    segment: Segment
    low_core: bytes
    repairs: tuple[bytes, bytes]


def exact_core(program: AssembledCode) -> bytes:
    """Return all of core with the tables and the program in it, and no start-up code."""
    core = bytearray(program.core_size)
    core[MULTIPLY_TABLE:LOW_CORE] = TABLES + bytes([RECORD_MARK])
    for address, digit in program.loaded_digits.items():
        core[address] = digit
    return bytes(core)


def plan(program: AssembledCode, reader: int) -> ExactLoad:
    """Return how to load a program exactly from this reader, or raise AssemblyError."""
    dend, finish = program.statements[-1], assembled_loader().symbols["FINISH"]
    if len(program.segments) > 1:
        raise not_loadable(dend, "an exact load cannot have overlays", "remove each TCD")
    core = exact_core(program)
    landings = _landings(core, program.entry)
    landing = next((at for at in landings if not finish < at <= SPARE_MARK + _READS_LENGTH), None)
    if landing is None:
        cause = f"the loader's last branch, at {finish:05}, is in the way of this entry"
        raise not_loadable(dend, cause, "start at a branch to it")

    first = (landing - _READS_LENGTH) % len(core)
    reads = _digits(f"36{finish:05}00{reader}0036{first:05}00{reader}00")
    with_reads = bytearray(core)
    for at, digit in enumerate(reads, first):
        with_reads[at % len(core)] = digit
    low = with_reads[:LOW_CORE]
    low[finish : finish + Q_START] = _digits(f"49{first:05}")
    low[SPARE_MARK] = RECORD_MARK

    repairs = []
    for digits, start in ((bytes(with_reads), finish), (core, first)):
        around = digits[start:] + digits[:start]
        # A record of tape must end where core has a record mark, because its end stores one.
        end = COLUMNS if reader == CARD_READER else around.find(RECORD_MARK, _READS_LENGTH)
        if end < 0:
            cause = "an exact load from tape needs a record mark that is not just before the entry"
            raise not_loadable(dend, cause, "punch it as cards")
        repairs.append(around[:end])
    statement = replace(dend, address=first, digits=reads[: len(core) - first])
    segment = Segment(0, (*program.statements, statement))
    return ExactLoad(segment, bytes(low), (repairs[0], repairs[1]))


def _landings(core: bytes, entry: int) -> list[int]:
    """Return the addresses from which the machine runs as it does from the entry, best first.

    They are the entry, the place that a branch there leads to, and each branch to the entry. The
    lowest come last, because the reads before them wrap around, and so depend on the size of core.
    """
    landings = [entry]
    code, address = core[entry : entry + 2], core[entry + 2 : entry + Q_START]
    if code == _digits("49") and max(address, default=10) <= 9:
        landings.append(int(address.hex()[1::2]))
    branch = _digits(f"49{entry:05}")
    landings += (at for at in range(0, len(core), 2) if core.startswith(branch, at))
    usable = (at for at in landings if at % 2 == 0 and at < len(core))
    return sorted(usable, key=lambda at: at < _READS_LENGTH)


def _digits(text: str) -> bytes:
    return bytes(map(int, text))
