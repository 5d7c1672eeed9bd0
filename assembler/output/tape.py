"""Writing a program as a self-loading paper tape."""

from dataclasses import replace
from itertools import groupby

from assembler.assembled import AssembledCode, Segment, digits_by_address
from assembler.output import exact
from assembler.output.loader import (
    P_START,
    Q_START,
    SPARE_MARK,
    assembled_loader,
    loaded_statements,
    low_cores,
    refuse_data,
    require_punchable,
    store_address,
)
from cards.code import BY_DIGIT, END_OF_LINE, RECORD_MARK
from simulator.isa import INSTRUCTION_LENGTH

_DEVICE = 9  # The digit of a read that tells the card reader, 5, from the tape reader, 3.


def make_tape(program: AssembledCode) -> bytes:
    """Return the tape's frames. Each stretch of digits has a control record and a data record."""
    require_punchable(program)
    refuse_data(program, program.front_cards + program.data_cards, "cards")
    loader, records = assembled_loader(), list[bytes]()
    segments = [_with_tra_reading_tape(segment) for segment in program.segments]
    lows = low_cores(program, segments)
    repairs: tuple[bytes, ...] = ()
    if program.loads_exactly:
        segment, low, repairs = exact.plan(program, exact.TAPE_READER)
        segments, lows = [segment], iter([low])
    for segment, low in zip(segments, lows, strict=True):
        # Reading a record stores a record mark after it. No code is left to undo that after the
        # last record, so it ends where low core has a record mark anyway.
        last_record = low[: low.index(RECORD_MARK, SPARE_MARK)]
        digits = digits_by_address(loaded_statements(segment.statements)) | dict(enumerate(low))
        addresses = sorted(address for address in digits if address > len(last_record))
        runs = [
            [address for _, address in run]
            for _, run in groupby(enumerate(addresses), lambda pair: pair[1] - pair[0])
        ]
        # The closing record is entered from a control record, so there must be one.
        for run in runs or [[len(last_record)]]:
            control = bytearray(loader.tape_control)
            beyond = (run[-1] + 1) % program.core_size
            store_address(control, loader.symbols["KEEP"] + Q_START, beyond)
            store_address(control, loader.symbols["READ"] + P_START, run[0])
            store_address(control, loader.symbols["REPAIR"] + P_START, beyond)
            records += bytes(control), bytes(digits[address] for address in run)
        records += loader.tape_closing, last_record
    records += repairs
    frames = b"".join(
        bytes([*(BY_DIGIT[digit].frame for digit in record), END_OF_LINE]) for record in records
    )
    return frames + program.data_tape


def _with_tra_reading_tape(segment: Segment) -> Segment:
    """Return the segment with each TRA changed to read tape instead of cards."""
    statements = (
        replace(s, digits=s.digits[:_DEVICE] + b"\3" + s.digits[_DEVICE + 1 :])
        if s.operation == "TRA" and s.length == 2 * INSTRUCTION_LENGTH  # Monitor's is longer.
        else s
        for s in segment.statements
    )
    return replace(segment, statements=tuple(statements))
