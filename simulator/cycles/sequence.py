"""`Cycles`: the cycles of one instruction, and how it ends."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Final, Literal, NamedTuple

from cards.code import BY_COLUMN, Character
from simulator.cycles import branches, divide, input_output, moves
from simulator.cycles.add import add
from simulator.cycles.fetch import fetch_op_code, fetch_operands
from simulator.cycles.hardware import Check, Cycle, Hardware, Steps, Unknown, characters
from simulator.cycles.multiply import multiply
from simulator.isa import OPERATIONS, STANDARD, Indicator, Op, Operation

_TYPEWRITER, _PUNCH, _READER = "01", "04", "05"
_ROWS_IN_A_TABLE = 200
# An immediate operation has the cycles of the one whose op code is 10 more.
_EXECUTIONS: Final[dict[int, Callable[[Hardware], Steps]]] = {
    Op.A: add,
    Op.S: partial(add, subtract=True),
    Op.M: multiply,
    Op.C: partial(add, subtract=True, compare=True),
    Op.TD: moves.transmit_digit,
    Op.TF: moves.transmit_field,
    Op.BT: branches.branch_and_transmit,
    Op.LD: divide.load_dividend,
    Op.D: divide.divide,
    Op.TR: moves.transmit_record,
    Op.SF: partial(moves.change_flag, flag=True),
    Op.CF: partial(moves.change_flag, flag=False),
    Op.BB: branches.branch_back,
    Op.BI: partial(branches.branch_on_indicator, wanted=True),
    Op.BNI: partial(branches.branch_on_indicator, wanted=False),
    Op.B: branches.branch,
    Op.MF: moves.move_flag,
    Op.TNS: moves.strip,
    Op.TNF: moves.fill,
    **{c: partial(branches.branch_on_digit, code=c) for c in (Op.BD, Op.BNF, Op.BNR, Op.BNG)},
}


class Start(NamedTuple):
    """All of a machine that its next instruction depends on."""

    core: bytes
    #: IR-1, IR-2 and, if a SAVE is pending, PR-1. A blank one is "".
    registers: dict[str, str]
    indicators: list[int]
    features: frozenset[str]
    stops_on_parity_check: bool
    #: The first two cards in the hopper, and what the operator will type, if that is known.
    cards: Sequence[str]
    keys: Sequence[Character] | None
    #: If a TF or a TR is already moving digits, its op code. OR-1 and OR-2 are then given too.
    moving: int
    #: If no cycle can be shown, the reason.
    refusal: str


class Cycles(Iterator[Cycle]):
    """Yields the memory cycles of one instruction. Some instructions have no end.

    After the last, `ending` is "done", "halt", "check", or "unknown" if the instruction has more
    cycles than can be shown; and `remark` says why, for those two.
    """

    def __init__(self, start: Start, skipped: int) -> None:
        self._start, self._skipped = start, skipped
        self.hardware = Hardware(start.core, start.registers, set(start.indicators))
        self.hardware.is_saving = "PR-1" in start.registers
        self.ending: Literal["", "done", "halt", "check", "unknown"] = ""
        self.remark = ""
        self._steps = islice(self._to_the_end(), skipped, None)

    def __next__(self) -> Cycle:
        return next(self._steps)

    def told(self, most: int) -> tuple[list[Cycle], str]:
        """Return so many cycles from the first, and a sentence on what follows them, if needed."""
        again = Cycles(self._start, self._skipped)
        cycles = list(islice(again, most))
        return cycles, "More cycles follow." if next(again, None) else again.remark

    def __repr__(self) -> str:
        return f"<Cycles of the instruction at {self._start.registers['IR-1']}>"

    def __str__(self) -> str:
        cycles, remark = self.told(_ROWS_IN_A_TABLE)
        return "\n".join(filter(None, [*(cycle.line for cycle in cycles), remark]))

    def _repr_html_(self) -> str:
        from cards import markup

        cycles, remark = self.told(_ROWS_IN_A_TABLE)
        rows = [(cycle.name, f"{cycle.mar:05}", cycle.source, cycle.words) for cycle in cycles]
        table = markup.table(("Trigger", "MAR", "From", "What happens"), rows, len(rows))
        return table * bool(rows) + markup.report(remark) * bool(remark)

    def _to_the_end(self) -> Steps:
        try:
            yield from self._instruction(self.hardware)
            self.ending = self.ending or "done"
        except Check as check:
            self.ending, self.remark = "check", f"The machine then check-stops: {check}."
        except Unknown as unknown:
            self.ending, self.remark = "unknown", str(unknown)

    def _instruction(self, m: Hardware) -> Steps:
        start = self._start
        if start.refusal:
            raise Unknown(start.refusal)
        if start.moving:
            m.op = divmod(start.moving, 10)
            is_record = start.moving == Op.TR
            yield from (
                moves.transmit_record(m) if is_record else moves.transmit_field(m, is_first=False)
            )
            return
        yield from fetch_op_code(m)
        operation = self._operation(characters(*m.op))
        yield from fetch_operands(m, operation, "indirect" in start.features)
        if not operation:
            raise Check(f"{characters(*m.op)} is not an op code of this machine")
        code = operation.code + 10 * (m.op[0] == 1)
        if code in _EXECUTIONS:
            yield from _EXECUTIONS[code](m)
        elif Op.K <= code <= Op.WA:
            yield from self._input_output(m, code)
        elif code == Op.H:
            self.ending = "halt"
        elif code != Op.NOP:
            raise Unknown(
                "Only the fetch is shown, since the cycles of floating point are not known."
            )

    def _operation(self, code: str) -> Operation | None:
        found = OPERATIONS.get(int(code)) if code.isdigit() else None
        return found if found and found.model_1 in (STANDARD, *self._start.features) else None

    def _input_output(self, m: Hardware, code: int) -> Steps:
        start, device = self._start, characters(*m.sense)
        is_text, is_read = code in (Op.RA, Op.WA), code in (Op.RN, Op.RA)
        if is_text and m.registers["OR-2"][-1] in "02468":
            if start.stops_on_parity_check:
                raise Check("text must be at an odd address")
            raise Unknown("Only the fetch is shown, since text at an even address is garbled.")
        if device == _TYPEWRITER and is_read:
            if start.keys is None:
                raise Unknown("It then waits for typing. Each key will take two cycles.")
            yield from input_output.read(m, "typewriter", start.keys, is_text=is_text)
        elif device == _READER and is_read:
            if not start.cards:
                raise Unknown("It then waits for a card. Each column will take two cycles.")
            if not BY_COLUMN.keys() >= set(start.cards[0]):
                raise Unknown("Only the fetch is shown, since the card will cause a read check.")
            if len(start.cards) == 1:
                m.set_indicator(Indicator.LAST_CARD, True)
            columns = [BY_COLUMN[column] for column in start.cards[0]]
            yield from input_output.read(m, "card reader", columns, is_text=is_text)
        elif device in (_TYPEWRITER, _PUNCH) and not is_read and code != Op.K:
            write = input_output.punch if device == _PUNCH else input_output.type_out
            yield from write(m, is_text=is_text, is_dump=code == Op.DN)
        elif (device, code) != (_TYPEWRITER, Op.K):  # That has no E cycle.
            raise Unknown("Only the fetch is shown, since this device's cycles are not known.")
