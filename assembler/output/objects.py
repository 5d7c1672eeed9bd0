"""The object forms: a self-loading deck, a self-loading tape and a core image.

The loaders are in loader.sps. They work below 00401, so they load that part of core last and
whole: start-up code, the arithmetic tables and whatever the program defines there.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Final, NamedTuple

from assembler import assemble
from assembler.diagnostics import AssemblyError
from assembler.program import Program, Segment, Statement, as_columns, digits_by_address
from cards.code import BY_DIGIT, COLUMNS, END_OF_LINE, FLAG, RECORD_MARK, is_mark
from simulator.isa import MNEMONICS, MULTIPLY_TABLE, TABLES, TABLES_END

LOW_CORE: Final = TABLES_END + 1
CARD_DIGITS: Final = 60

_P, _Q = 2, 7  # Where an instruction's addresses start.
_DEVICE = 9  # The digit of a read that tells the card reader, 5, from the tape reader, 3.
_NUMBERED_COLUMNS = 75  # What a card holds before its sequence number.
_BLANKS_COLUMN = 7  # Where the digits of a DNB start.
_KINDS_APART = ("DNB", "DSA")  # Constants that share no card with other kinds.
_PIECE = 50  # A constant longer than this is punched in pieces, and a DSA by addresses.
_SPARE_MARK = 79  # The digit after the loader's last branch.


class _Loader(NamedTuple):
    """The pieces of loader.sps, as digits from 00000."""

    card_loop: bytes
    end_of_loop: bytes
    card_closing: bytes
    tape_control: bytes
    tape_closing: bytes
    start_up: bytes
    symbols: dict[str, int]


@dataclass
class _Run:
    """The digits of one data card."""

    address: int
    digits: bytes
    kind: str  # "instructions", "constants", or one of _KINDS_APART.
    is_relocatable: bool = False

    def takes(self, other: "_Run") -> bool:
        """Whether more digits can go on the same card."""
        return (
            self.address + len(self.digits) == other.address
            and (self.kind, self.is_relocatable) == (other.kind, other.is_relocatable)
            and self.kind != "DNB"
            and not is_mark(self.digits[-1])
            and len(self.digits) + len(other.digits) <= CARD_DIGITS
        )


def image(program: Program) -> bytes:
    """With no loader to run, a program's digits may also replace the loader's last branch."""
    core = bytearray(program.memory)
    *_, low = _low_cores(program, program.segments, needs_loader=False)
    for address, digit in program.loaded_digits.items():
        core[address] = digit
    core[:LOW_CORE] = low
    return bytes(core)


def deck(program: Program) -> list[str]:
    """For each segment: two loader cards, its data cards in source order, seven closing cards."""
    _require_characters(program)
    loader, cards = _loader(), list[str]()

    def add_numbered(columns: str) -> None:
        number = as_columns(_field(len(cards) % 10_000, 5))
        cards.append(columns.ljust(_NUMBERED_COLUMNS, "0") + number)

    for segment, low in zip(program.segments, _low_cores(program, program.segments), strict=True):
        second, again = loader.symbols["SECOND"], loader.symbols["AGAIN"]
        add_numbered(as_columns(loader.card_loop[:second]))
        add_numbered(as_columns(loader.card_loop[second:]))
        for run in (*_runs(segment), _Run(again, loader.end_of_loop[again:], "instructions")):
            add_numbered(_data_card(run, program._core_size))
        add_numbered(as_columns(loader.card_closing[: loader.symbols["AT400"]] + low[TABLES_END:]))
        for start in (*range(COLUMNS, TABLES_END, COLUMNS), 0):
            cards.append(as_columns(low[start : start + COLUMNS]))
    return cards


def tape(program: Program) -> bytes:
    """For each segment: a control record and a data record for each run of digits."""
    _require_characters(program)
    loader, records = _loader(), list[bytes]()
    segments = [_reading_tape(segment) for segment in program.segments]
    for segment, low in zip(segments, _low_cores(program, segments), strict=True):
        # Nothing is left to mend the digit after the last record, so that must be a record mark.
        last_record = low[: low.index(RECORD_MARK, _SPARE_MARK)]
        digits = digits_by_address(_loaded(segment.statements)) | dict(enumerate(low))
        addresses = sorted(address for address in digits if address > len(last_record))
        runs = [
            [address for _, address in run]
            for _, run in groupby(enumerate(addresses), lambda pair: pair[1] - pair[0])
        ]
        # The closing record is entered from a control record, so there must be one.
        for run in runs or [[len(last_record)]]:
            control = bytearray(loader.tape_control)
            beyond = (run[-1] + 1) % program._core_size
            _fill(control, loader.symbols["KEEP"] + _Q, beyond)
            _fill(control, loader.symbols["READ"] + _P, run[0])
            _fill(control, loader.symbols["REPAIR"] + _P, beyond)
            records += bytes(control), bytes(digits[address] for address in run)
        records += loader.tape_closing, last_record
    return b"".join(
        bytes([*(BY_DIGIT[digit].frame for digit in record), END_OF_LINE]) for record in records
    )


@cache
def _loader() -> _Loader:
    path = Path(__file__).with_name("loader.sps")
    program = assemble(path.read_text(encoding="ascii"), model=1, name=path.name)
    loop, end, closing, control, last, start_up = (
        bytes(segment.digits.get(address, 0) for address in range(max(segment.digits) + 1))
        for segment in program.segments
    )
    return _Loader(loop, end, closing, control, last, start_up, program.symbols)


def _loaded(statements: Iterable[Statement]) -> list[Statement]:
    return [s for s in statements if s.digits and not s._is_relocatable]


def _reading_tape(segment: Segment) -> Segment:
    """The segment with each TRA turned to the tape reader."""
    statements = (
        replace(s, digits=s.digits[:_DEVICE] + b"\3" + s.digits[_DEVICE + 1 :])
        if s.operation == "TRA"
        else s
        for s in segment.statements
    )
    return replace(segment, statements=tuple(statements))


def _low_cores(
    program: Program, segments: Iterable[Segment], needs_loader: bool = True
) -> Iterator[bytes]:
    """00000-00400 as each segment's loader leaves it, with what earlier segments put there."""
    loader = _loader()
    enter, finish = loader.symbols["ENTER"], loader.symbols["FINISH"]
    entering, finishing = range(enter + _Q), range(finish, finish + _Q)
    kept = bytearray(loader.start_up.ljust(MULTIPLY_TABLE, b"\0") + TABLES + bytes([RECORD_MARK]))
    for number, segment in enumerate(segments, 1):
        start_up = bytearray(loader.start_up)
        if number < len(program.segments):
            start_up[:_P] = divmod(MNEMONICS["NOP"].code, 10)
        _fill(start_up, enter + _P, segment.entry)
        kept[: len(entering)] = start_up[: len(entering)]

        statements = [s for s in _loaded(segment.statements) if s.address < LOW_CORE]
        defined = {a: digit for a, digit in digits_by_address(statements).items() if a < LOW_CORE}
        for address, digit in defined.items():
            kept[address] = digit
        low = kept.copy()
        if segment.entry:
            _reserve(entering, statements, "the halt and the branch to the entry")
        if needs_loader:
            _reserve(finishing, statements, "the loader's last branch")
        if RECORD_MARK not in low[_SPARE_MARK:]:  # The program has taken 00400: see `tape`.
            if needs_loader:
                spare = range(_SPARE_MARK, _SPARE_MARK + 1)
                _reserve(spare, statements, "a record mark, as 00400 does not")
            low[_SPARE_MARK] = defined.get(_SPARE_MARK, RECORD_MARK)
        yield bytes(low)


def _reserve(addresses: range, statements: list[Statement], purpose: str) -> None:
    """Refuse the first statement that defines any of these digits."""
    for statement in statements:
        if (
            statement.address < addresses.stop
            and addresses.start < statement.address + statement.length
        ):
            where = "-".join(f"{end:05}" for end in sorted({addresses[0], addresses[-1]}))
            cause = f"{where} must hold {purpose}"
            raise _not_loadable(statement, cause, "move it; programs start at 00402")


def _require_characters(program: Program) -> None:
    for statement in program.statements:
        if not BY_DIGIT.keys() >= set(statement.digits):
            cause = "no card or tape can hold its digit"
            raise _not_loadable(statement, cause, "only a core image can hold D and E")


def _not_loadable(statement: Statement, cause: str, hint: str) -> AssemblyError:
    card, message = statement._card, f"this statement cannot be loaded: {cause}"
    error = card.line.diagnose("error", *card.operation_span, "not-loadable", message, hint)
    return AssemblyError([error])


def _runs(segment: Segment) -> list[_Run]:
    """Divide a segment's digits among data cards, as IBM's processor does."""
    runs: list[_Run] = []
    for statement in segment.statements:
        kind = "instructions" if statement.is_instruction else "constants"
        kind = statement.operation if statement.operation in _KINDS_APART else kind
        skipped = 0 if statement._is_relocatable else max(LOW_CORE - statement.address, 0)
        piece = 5 if kind == "DSA" else _PIECE
        for start in range(skipped, len(statement.digits), piece):
            digits = statement.digits[start : start + piece]
            run = _Run(statement.address + start, digits, kind, statement._is_relocatable)
            if runs and runs[-1].takes(run):
                runs[-1].digits += digits
            else:
                runs.append(run)
    return runs


def _data_card(run: _Run, core_size: int) -> str:
    """Columns 1-75. IBM leaves the last unused; our loader passes over a card with a 1 there."""
    column = _BLANKS_COLUMN if run.kind == "DNB" else 1
    record = run.digits if is_mark(run.digits[-1]) else run.digits + bytes([RECORD_MARK])
    return as_columns(
        (bytes(column - 1) + record).ljust(CARD_DIGITS + 1, b"\0")
        + bytes([run.kind != "instructions"])
        + _field(column, 2)
        + _field(run.address, 5)
        + _field((run.address + len(run.digits)) % core_size, 5)
        + bytes([run.is_relocatable])
    )


def _field(number: int, length: int) -> bytes:
    first, *rest = map(int, f"{number:0{length}}")
    return bytes([first | FLAG, *rest])


def _fill(code: bytearray, at: int, address: int) -> None:
    code[at : at + 5] = map(int, f"{address:05}")
