"""The instruction cycle: fetch, decode, execute. The plain branches are here too."""

from cards.code import FLAG, GROUP_MARK, RECORD_MARK, VALUE
from simulator.cpu.adder import add, compare
from simulator.cpu.addressing import ENDLESS, TENS, UNITS, checked, direct_address, jump, resolve
from simulator.cpu.binary import branch_on_bits, combine_fields, decimal_to_octal, octal_to_decimal
from simulator.cpu.c_types import (
    DESTROYED,
    EMPTY,
    HALTED,
    INPUT_OUTPUT,
    MULTIPLYING,
    NO_EVENT,
    RECORD_MOVE,
    UNMARKED_MOVE,
    CheckStop,
    Digits,
    InvalidOperation,
)
from simulator.cpu.decode_tables import P_ADDRESS, P_BRANCH, Q_ADDRESS, Q_IMMEDIATE
from simulator.cpu.divide import divide, load_dividend
from simulator.cpu.floating import (
    floating_add,
    floating_divide,
    floating_multiply,
    floating_shift_left,
    floating_shift_right,
)
from simulator.cpu.index import branch_and_select, index_operation, move_address
from simulator.cpu.moves import (
    ADDRESS_FLAGS,
    EXPONENT_AND_SIGN,
    SIGN,
    STRETCH,
    branch_and_transmit,
    change_flag,
    move_digits,
    move_flag,
    transfer_numeric_fill,
    transfer_numeric_strip,
    transmit_digit,
    transmit_field,
    transmit_floating,
    transmit_record,
)
from simulator.cpu.multiply import multiply, multiply_by_digits
from simulator.cpu.state import Cpu, below, spend
from simulator.isa import INSTRUCTION_LENGTH, Indicator
from simulator.stops import Cause


def run(cpu: Cpu, last_step: int, deadline: int) -> None:
    """Run until an event, or until the count of steps or the clock reaches its limit."""
    while cpu.event == NO_EVENT and cpu.steps < last_step and cpu.clock < deadline:
        cpu.steps += 1
        if cpu.moving:
            cpu.stalls += 1
            resume(cpu)
        else:
            step(cpu)


def resume(cpu: Cpu) -> None:
    if cpu.moving == MULTIPLYING:
        multiply_by_digits(cpu)
    else:
        move_digits(cpu, STRETCH, 0)


def step(cpu: Cpu) -> None:
    core: Digits = cpu.core
    at = cpu.ic
    cpu.current, cpu.ic = at, at + INSTRUCTION_LENGTH
    if at & 1 or cpu.ic >= cpu.size:
        fetch_unusually(cpu)
    op = min(TENS[core[at]] + UNITS[core[at + 1]], 100)
    form = cpu.forms[op]
    plain = 0 if cpu.band else cpu.size  # An address below this stands as it is.
    p = direct_address(core, at + 2)
    if p >= plain and form & (P_ADDRESS | P_BRANCH):
        p = resolve(cpu, at + 6, 5)
        if p == ENDLESS:
            return hang(cpu)
        if form & P_ADDRESS:
            checked(cpu, p, "P")
    q = 0
    if form & Q_IMMEDIATE:
        q = below(cpu, cpu.ic)
    elif form & Q_ADDRESS:
        q = direct_address(core, at + 7)
        if q >= plain:
            q = resolve(cpu, at + 11, 5)
            if q == ENDLESS:
                return hang(cpu)
            checked(cpu, q, "Q")
    return execute(cpu, op if form else 0, p, q)


def fetch_unusually(cpu: Cpu) -> None:
    """An instruction at the top of core wraps round: copy its end to just above the top."""
    if cpu.current & 1:
        cpu.ic = cpu.current
        raise CheckStop(
            Cause.ODD_INSTRUCTION_ADDRESS, "an instruction must start at an even address"
        )
    cpu.ic -= cpu.size
    for address in range(cpu.ic):
        cpu.core[cpu.size + address] = cpu.core[address]


def hang(cpu: Cpu) -> None:
    """Indirect addresses that form a loop hold the machine at this instruction."""
    cpu.ic = cpu.current
    cpu.stalls += 1


def execute(cpu: Cpu, op: int, p: int, q: int) -> None:
    """The operations that make up nearly all of a program."""
    match op:
        case 11 | 12 | 21 | 22:
            add(cpu, p, q, op & 1 == 0)
        case 13 | 23:
            multiply(cpu, p, q)
        case 14 | 24:
            compare(cpu, p, q)
        case 15 | 25:
            transmit_digit(cpu, p, q)
        case 16 | 26:
            transmit_field(cpu, p, q)
        case 17 | 27:
            branch_and_transmit(cpu, p, q, SIGN)
        case 32 | 33:
            change_flag(cpu, p, op == 32)
        case 41:
            spend(cpu, 160, 60)
        case 42:
            branch_back(cpu)
        case 43:
            branch_on_digit(cpu, p, cpu.core[q] & VALUE != 0)
        case 44:
            branch_on_digit(cpu, p, cpu.core[q] & FLAG == 0)
        case 45:
            branch_on_digit(cpu, p, cpu.core[q] & RECORD_MARK != RECORD_MARK)
        case 46 | 47:
            branch_on_indicator(cpu, p, op == 46)
        case 49:
            spend(cpu, 200, 40)
            jump(cpu, p)
        case _:
            execute_rare(cpu, op, p, q)


def execute_rare(cpu: Cpu, op: int, p: int, q: int) -> None:
    match op:
        case 1 | 2:
            floating_add(cpu, p, q, op == 2)
        case 3:
            floating_multiply(cpu, p, q)
        case 5:
            floating_shift_left(cpu, p, q)
        case 6:
            transmit_floating(cpu, p, q)
        case 7:
            branch_and_transmit(cpu, p, q, EXPONENT_AND_SIGN)
        case 8:
            floating_shift_right(cpu, p, q)
        case 9:
            floating_divide(cpu, p, q)
        case 10 | 20:
            branch_and_transmit(cpu, p, q, ADDRESS_FLAGS)
        case 18 | 28:
            load_dividend(cpu, p, q)
        case 19 | 29:
            divide(cpu, p, q)
        case 30 | 31:
            transmit_record(cpu, p, q, RECORD_MOVE if op == 31 else UNMARKED_MOVE)
        case 34 | 35 | 36 | 37 | 38 | 39:
            begin_input_output(cpu, p)
        case 48:
            spend(cpu, 160, 60)
            cpu.event = HALTED
        case 55:
            branch_on_digit(cpu, p, cpu.core[q] & VALUE != GROUP_MARK)
        case 60:
            branch_and_select(cpu, p, cpu.core[cpu.current + 11] & VALUE)
        case 61 | 62 | 63 | 64 | 65 | 66 | 67:
            index_operation(cpu, op, p)
        case 70:
            move_address(cpu, p, q)
        case 71:
            move_flag(cpu, p, q)
        case 72:
            transfer_numeric_strip(cpu, p, q)
        case 73:
            transfer_numeric_fill(cpu, p, q)
        case 90 | 91:
            if not branch_on_bits(cpu, p, op == 91):
                hang(cpu)
        case 92 | 93 | 94 | 95:
            combine_fields(cpu, op, p, q)
        case 96:
            octal_to_decimal(cpu, p, q)
        case 97:
            decimal_to_octal(cpu, p, q)
        case _:
            raise InvalidOperation


def begin_input_output(cpu: Cpu, p: int) -> None:
    """K 34, DN 35, RN 36, RA 37, WN 38, WA 39: the machine hands the operation to a device."""
    spend(cpu, 160, 60)
    cpu.p, cpu.event = p, INPUT_OUTPUT


def branch_on_digit(cpu: Cpu, p: int, taken: bool) -> None:
    """BD 43, BNF 44, BNR 45, BNG 55: go to P, according to the digit at Q."""
    spend(cpu, 200, 70)
    if taken:
        spend(cpu, 40, 0)
        jump(cpu, p)


def branch_on_indicator(cpu: Cpu, p: int, wanted: bool) -> None:
    """BI 46, BNI 47: go to P if the indicator that Q8 and Q9 name is on, or off."""
    number = TENS[cpu.core[cpu.current + 8]] + UNITS[cpu.core[cpu.current + 9]]
    spend(cpu, 160, 60)
    if read_indicator(cpu, number) == wanted:
        spend(cpu, 40, 0)
        jump(cpu, p)


def read_indicator(cpu: Cpu, number: int) -> bool:
    """Read an indicator. Those that report something that happened go off when they are read."""
    lit: Digits = cpu.indicators
    match number:
        case 1 | 2 | 3 | 4 | 11 | 12 | 35:
            return lit[number] != 0
        case 6 | 7 | 9 | 14 | 15 | 16 | 17 | 25 | 33 | 34 | 36 | 37 | 38:
            was_on = lit[number] != 0
            lit[number] = False
            return was_on
        case 13:
            return lit[Indicator.HIGH] | lit[Indicator.EQUAL] != 0
        case 19:
            return lit[6] | lit[7] | lit[16] | lit[17] | lit[25] | lit[36] | lit[37] | lit[38] != 0
        case 30 | 31 | 32:
            return cpu.model == 2 and cpu.band == number - Indicator.BAND_0
        case 39:
            return lit[36] | lit[37] | lit[38] != 0
        case _:
            return False


def branch_back(cpu: Cpu) -> None:
    """BB 42: go to the address that the SAVE key kept, or else return from the last BT."""
    spend(cpu, 200, 20)
    if cpu.saved == EMPTY and cpu.link != EMPTY:
        cpu.ic, cpu.link = cpu.link, EMPTY
    elif cpu.saved == EMPTY:
        raise CheckStop(
            Cause.NO_RETURN_ADDRESS, "there is no address to go back to: each BT allows one BB"
        )
    elif cpu.saved == DESTROYED:
        raise CheckStop(
            Cause.NO_RETURN_ADDRESS, "a multiply has destroyed the address that the SAVE key kept"
        )
    else:
        cpu.ic, cpu.saved = cpu.saved, EMPTY
