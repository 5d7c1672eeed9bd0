"""The typewriter and cards. Trigger 31 waits for the device, and trigger 30 moves one character."""

from collections.abc import Sequence
from itertools import count

from cards.code import BY_PAIR, COLUMNS, FLAG, VALUE, Character, is_mark
from simulator.cycles.hardware import Hardware, Steps, characters

_MODULE = 20_000  # A dump ends with the module of core that it began in.


def read(m: Hardware, device: str, text: Sequence[Character], *, is_text: bool) -> Steps:
    """RN and RA, for the characters that the device gives. Text leaves the flags as they are."""
    for character in text:
        m.read("OR-2")
        yield m.cycle(31, f"Wait for the {device}.")
        m.read("OR-2", +2 if is_text else +1)
        if is_text:
            zone, digit = divmod(character.pair, 16)
            m.store_pair(m.mbr[0] & FLAG | zone, m.mbr[1] & FLAG | digit)
        else:
            m.store(character.digit)
        yield m.cycle(30, f"Store {_describe_character(m, is_text)}.")


def type_out(m: Hardware, *, is_text: bool, is_dump: bool) -> Steps:
    """WN and WA type as far as a record mark, and DN to the end of the module."""
    while True:
        m.read("OR-2", +2 if is_text else +1)
        if is_mark(m.mdr) and not is_dump:
            m.gates.record_mark = True
            yield m.cycle(30, f"Read {m.found}, which ends the record.")
            return
        yield m.cycle(30, f"Type {_describe_character(m, is_text)}.")
        if is_dump and (m.mar + 1) % _MODULE == 0:
            return
        m.read("OR-2")
        yield m.cycle(31, "Wait for the typewriter.")


def punch(m: Hardware, *, is_text: bool, is_dump: bool) -> Steps:
    """WN and WA fill one card, and DN as many as reach the end of the module."""
    is_last_card = not is_dump
    for column in count(1):
        m.read("OR-2", +2 if is_text else +1)
        is_last_card |= (m.mar + 1) % _MODULE == 0
        yield m.cycle(30, f"Send the punch {_describe_character(m, is_text)}.")
        if is_last_card and column % COLUMNS == 0:
            return


def _describe_character(m: Hardware, is_text: bool) -> str:
    """The character that has just been read or stored, in words."""
    if not is_text:
        return m.found
    character = BY_PAIR.get((m.mbr[0] & VALUE) << 4 | m.mbr[1] & VALUE)
    meaning = f', which is "{character.text}",' if character else ""
    return f"{characters(*m.mbr)}{meaning} at {m.mar:05}"
