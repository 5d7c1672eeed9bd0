"""What a deck, a tape and a core image share: the loaders, and the contents of 00000-00400.

The loaders are in loader.sps. They run in 00000-00400, which we call low core, so they load that
part last, and all of it: start-up code, the arithmetic tables and whatever the program puts there.
"""

from collections.abc import Iterable, Iterator, Sized
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from assembler.assembled import AssembledCode, Segment, Statement, digits_by_address
from assembler.diagnostics import AssemblyError
from assembler.keeping import kept
from assembler.parse.source import read
from cards.code import BY_DIGIT, RECORD_MARK
from simulator.isa import MNEMONICS, MULTIPLY_TABLE, TABLES, TABLES_END

LOW_CORE: Final = TABLES_END + 1  # The number of digits in low core.
SPARE_MARK: Final = 79  # Where a record mark goes if 00400 has none: after the last branch.

# Where an instruction's addresses start, counting from its first digit.
P_START: Final = 2
Q_START: Final = 7


class Loader(NamedTuple):
    """The segments of loader.sps, each as digits from 00000, and its symbols."""

    card_loop: bytes
    end_of_loop: bytes
    card_closing: bytes
    tape_control: bytes
    tape_closing: bytes
    start_up: bytes
    symbols: dict[str, int]


@cache
def assembled_loader() -> Loader:
    """Assemble loader.sps, once, and return its parts."""
    text = Path(__file__).with_name("loader.sps").read_text(encoding="ascii")
    return kept("loader", text, lambda: _assemble_loader(text))


def _assemble_loader(text: str) -> Loader:
    from assembler.resolve.passes import Assembly  # Here, because it imports Lark, which is slow.

    source = read(text, "loader.sps")
    program = Assembly(None, model=1, memory=None).run(source.lines, "loader.sps").code
    assert program, "loader.sps has errors"
    loop, end, closing, control, last, start_up = (
        bytes(segment.digits.get(address, 0) for address in range(max(segment.digits) + 1))
        for segment in program.segments
    )
    return Loader(loop, end, closing, control, last, start_up, program.symbols)


def loaded_statements(statements: Iterable[Statement]) -> list[Statement]:
    """Return the statements whose digits the loader stores."""
    return [s for s in statements if s.digits and not s.is_loaded_by_program]


def low_cores(
    program: AssembledCode, segments: Iterable[Segment], needs_loader: bool = True
) -> Iterator[bytes]:
    """Yield 00000-00400 as it must be after each segment loads.

    What an earlier segment put there is kept. Raise AssemblyError if a statement takes digits that
    the start-up code needs.
    """
    loader = assembled_loader()
    enter, finish = loader.symbols["ENTER"], loader.symbols["FINISH"]
    entering, finishing = range(enter + Q_START), range(finish, finish + Q_START)
    held = bytearray(loader.start_up.ljust(MULTIPLY_TABLE, b"\0") + TABLES + bytes([RECORD_MARK]))
    for number, segment in enumerate(segments, 1):
        start_up = bytearray(loader.start_up)
        if number < len(program.segments):
            start_up[:P_START] = divmod(MNEMONICS["NOP"].code, 10)
        store_address(start_up, enter + P_START, segment.entry)
        held[: len(entering)] = start_up[: len(entering)]

        statements = [s for s in loaded_statements(segment.statements) if s.address < LOW_CORE]
        defined = {a: digit for a, digit in digits_by_address(statements).items() if a < LOW_CORE}
        for address, digit in defined.items():
            held[address] = digit
        low = held.copy()
        if segment.entry:
            _reserve(entering, statements, "the halt and the branch to the entry")
        if needs_loader:
            _reserve(finishing, statements, "the loader's last branch")
        if RECORD_MARK not in low[SPARE_MARK:]:  # The program has taken 00400: see tape.py.
            if needs_loader:
                spare = range(SPARE_MARK, SPARE_MARK + 1)
                _reserve(spare, statements, "a record mark, because 00400 does not hold one")
            low[SPARE_MARK] = defined.get(SPARE_MARK, RECORD_MARK)
        yield bytes(low)


def require_punchable(program: AssembledCode) -> None:
    """Raise AssemblyError if the program has a digit that no card or tape can hold."""
    for statement in program.statements:
        if not BY_DIGIT.keys() >= set(statement.digits):
            cause = "no card or tape can hold its digit"
            raise not_loadable(statement, cause, "only a core image can hold D and E")


def refuse_data(program: AssembledCode, data: Sized, material: str) -> None:
    """Raise AssemblyError if there is any of this data, which the object being made cannot hold."""
    if data:
        cause = f"the directives after it hold {material}, which this format cannot hold"
        raise not_loadable(program.statements[-1], cause, f"punch the program as {material}")


def store_address(code: bytearray, at: int, address: int) -> None:
    """Write a five-digit address into code, starting at the index `at`."""
    code[at : at + 5] = map(int, f"{address:05}")


def _reserve(addresses: range, statements: list[Statement], purpose: str) -> None:
    """Raise AssemblyError for the first statement that defines any of these digits."""
    for statement in statements:
        if (
            statement.address < addresses.stop
            and addresses.start < statement.address + statement.length
        ):
            where = "-".join(f"{end:05}" for end in sorted({addresses[0], addresses[-1]}))
            cause = f"{where} must hold {purpose}"
            raise not_loadable(statement, cause, "move it; programs start at 00402")


def not_loadable(statement: Statement, cause: str, hint: str) -> AssemblyError:
    """Return the error for a statement that an object format cannot hold."""
    message = f"this statement cannot be loaded: {cause}"
    return AssemblyError([statement.card.diagnose("error", "not-loadable", message, hint)])
