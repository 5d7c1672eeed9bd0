"""The Model 2's index registers: two bands of eight, where a Model 1 has its add table."""

from cards.code import FLAG, VALUE
from simulator.cpu.adder import add_by_digits
from simulator.cpu.addressing import (
    checked_address,
    index_register,
    jump,
    read_address,
    register_address,
)
from simulator.cpu.c_types import EMPTY, CheckStop
from simulator.cpu.moves import fetch_source
from simulator.cpu.state import Cpu, below, is_flagged, offset, put_flag, put_value, spend_time
from simulator.isa import Indicator, Op
from simulator.stops import Cause


def branch_and_select(cpu: Cpu, p: int, choice: int) -> None:
    """BS 60: select band 0, 1 or 2, or turn indirect addressing off (8) or on (9). Go to P."""
    if choice <= 2 and cpu.has_index:
        cpu.band = choice
    elif choice == 8 or choice == 9:
        cpu.indirect = choice == 9
    spend_time(cpu, 0, 60)
    jump(cpu, p)


def index_operation(cpu: Cpu, op: int, p: int) -> None:
    """Execute one of op codes 61 to 67, on the index register that flags on Q8-Q10 name."""
    if cpu.band == 0:
        raise CheckStop(Cause.NO_INDEX_BAND, "no band of index registers is selected")
    q = offset(cpu, cpu.current, 11)
    register = register_address(cpu, index_register(cpu, q))
    immediate = op in (Op.BXM, Op.BCXM, Op.BLXM)
    if not immediate:
        q = checked_address(cpu, read_address(cpu, q, 5), "Q")
    match op:
        case Op.BX | Op.BXM:
            modify_index(cpu, register, q, immediate)
        case Op.BCX | Op.BCXM:
            if not modify_index(cpu, register, q, immediate):
                return
        case Op.BLX | Op.BLXM:
            copy_index(cpu, register, q)
        case Op.BSX:
            copy_index(cpu, q, register)
    jump(cpu, p)


def modify_index(cpu: Cpu, register: int, q: int, immediate: bool) -> bool:
    """BX 61, BXM 62, BCX 63, BCXM 64: add Q to an index register.

    Return False if the register reached or passed zero, or lost a carry.
    """
    negative, clock = is_flagged(cpu, register), cpu.clock
    complement = negative != is_flagged(cpu, q)
    carried = add_by_digits(cpu, register, q, complement, store=True, q_limit=5 if immediate else 0)
    if immediate:
        cpu.clock = clock + 140
    return not (carried or cpu.indicators[Indicator.EQUAL] or negative != is_flagged(cpu, register))


def copy_index(cpu: Cpu, p: int, q: int) -> None:
    """BLX 65, BLXM 66, BSX 67: copy five digits and their sign, and make them a field."""
    negative = cpu.core[q] & FLAG != 0
    move_address(cpu, p, q)
    put_flag(cpu, p, negative)
    put_flag(cpu, offset(cpu, p, -4), flag=True)


def move_address(cpu: Cpu, p: int, q: int) -> None:
    """MA 70: copy five digits, leaving the flags at P as they are."""
    cpu.held = EMPTY
    for _ in range(5):
        put_value(cpu, p, fetch_source(cpu, q, leftward=True) & VALUE)
        p, q = below(cpu, p), below(cpu, q)
    spend_time(cpu, 0, 140)
