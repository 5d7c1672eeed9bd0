"""The instruction cycle: fetch, decode, execute. The simple branch operations are here too."""

from typing import Final

from cards.code import FLAG, GROUP_MARK, RECORD_MARK, VALUE
from simulator.cpu.adder import add, compare
from simulator.cpu.addressing import (
    INDIRECT_LOOP,
    TENS,
    UNITS,
    checked_address,
    direct_address,
    jump,
    resolve,
)
from simulator.cpu.binary import branch_on_bits, combine_fields, decimal_to_octal, octal_to_decimal
from simulator.cpu.c_types import (
    CACHE_SIZE,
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
    exported,
    inlines_calls,
    never_inlined,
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
    DIGITS_PER_STEP,
    EXPONENT_AND_SIGN,
    SIGN,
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
from simulator.cpu.packed_digits import eight_digits
from simulator.cpu.sectors import read_without_drive
from simulator.cpu.state import Cpu, below, spend_time
from simulator.isa import INSTRUCTION_LENGTH, Indicator, Op
from simulator.stops import Cause

DEPENDS_ON_CORE: Final = 0x80  # In what `decode` returns: an address is indirect or indexed.


@exported
@inlines_calls
def run(cpu: Cpu, last_step: int, deadline: int) -> None:
    """Run until an event, or until the count of steps or the clock reaches its limit."""
    while cpu.event == NO_EVENT and cpu.steps < last_step and cpu.clock < deadline:
        cpu.steps += 1
        if cpu.moving:
            cpu.stalls += 1
            resume(cpu)
        else:
            step(cpu)


@never_inlined
def resume(cpu: Cpu) -> None:
    """Do one more step of an unfinished move or multiply."""
    if cpu.moving == MULTIPLYING:
        multiply_by_digits(cpu)
    else:
        move_digits(cpu, DIGITS_PER_STEP, ignored_flags=0)


def step(cpu: Cpu) -> None:
    """Fetch the next instruction, and execute it.

    What its digits decode to is remembered. That is used again only if the same digits are at the
    same address, so a program may change itself freely.
    """
    core: Digits = cpu.core
    at = cpu.ic
    cpu.current, cpu.ic = at, at + INSTRUCTION_LENGTH
    if at & 1 or cpu.ic >= cpu.size:
        fetch_odd_or_wrapped(cpu)
    slot = at >> 2 & CACHE_SIZE - 1
    # The two halves share four digits, so there is room in the second for the address.
    start, end = eight_digits(core, at), eight_digits(core, at + 4) ^ at
    if cpu.known_starts[slot] == start and cpu.known_ends[slot] == end and not cpu.band:
        meaning = cpu.known_meanings[slot]
    else:
        meaning = decode(cpu, at)
        if meaning == INDIRECT_LOOP:
            return stay_at_instruction(cpu)
        if not meaning & DEPENDS_ON_CORE:
            cpu.known_starts[slot], cpu.known_ends[slot] = start, end
            cpu.known_meanings[slot] = meaning
    return execute(cpu, meaning & 0x7F, meaning >> 32, meaning >> 8 & 0xFFFF)


def decode(cpu: Cpu, at: int) -> int:
    """Return an instruction's P, Q and op code as one number; or `INDIRECT_LOOP`.

    P is from bit 32, Q from bit 8, and the op code in the lowest seven bits.
    """
    core: Digits = cpu.core
    op = min(TENS[core[at]] + UNITS[core[at + 1]], 100)  # 100 if either is not a digit.
    form = cpu.forms[op]
    meaning = op if form else 0
    direct_limit = 0 if cpu.band else cpu.size  # An address below this needs no resolving.
    p = direct_address(core, at + 2)
    if p >= direct_limit and form & (P_ADDRESS | P_BRANCH):
        p, meaning = resolve(cpu, at + 6, length=5), meaning | DEPENDS_ON_CORE
        if p == INDIRECT_LOOP:
            return INDIRECT_LOOP
        if form & P_ADDRESS:
            checked_address(cpu, p, "P")
    q = 0
    if form & Q_IMMEDIATE:
        q = below(cpu, cpu.ic)
    elif form & Q_ADDRESS:
        q = direct_address(core, at + 7)
        if q >= direct_limit:
            q, meaning = resolve(cpu, at + 11, length=5), meaning | DEPENDS_ON_CORE
            if q == INDIRECT_LOOP:
                return INDIRECT_LOOP
            checked_address(cpu, q, "Q")
    return p << 32 | q << 8 | meaning


@never_inlined
def fetch_odd_or_wrapped(cpu: Cpu) -> None:
    """Refuse an instruction at an odd address, or prepare one that wraps round core.

    The digits that wrap are copied to just above the top of core, where `step` reads them.
    """
    if cpu.current & 1:
        cpu.ic = cpu.current
        raise CheckStop(
            Cause.ODD_INSTRUCTION_ADDRESS, "an instruction must start at an even address"
        )
    cpu.ic -= cpu.size
    for address in range(cpu.ic):
        cpu.core[cpu.size + address] = cpu.core[address]


def stay_at_instruction(cpu: Cpu) -> None:
    """Stay at the current instruction, as the 1620 does when indirect addresses form a loop."""
    cpu.ic = cpu.current
    cpu.stalls += 1


def execute(cpu: Cpu, op: int, p: int, q: int) -> None:
    """Execute an operation. The common ones are here, and are inlined into the run loop."""
    match op:
        case Op.AM | Op.SM | Op.A | Op.S:
            add(cpu, p, q, subtract=op in (Op.S, Op.SM))
        case Op.MM | Op.M:
            multiply(cpu, p, q)
        case Op.CM | Op.C:
            compare(cpu, p, q)
        case Op.TDM | Op.TD:
            transmit_digit(cpu, p, q)
        case Op.TFM | Op.TF:
            transmit_field(cpu, p, q)
        case Op.BTM | Op.BT:
            branch_and_transmit(cpu, p, q, SIGN)
        case Op.SF | Op.CF:
            change_flag(cpu, p, flag=op == Op.SF)
        case Op.NOP:
            spend_time(cpu, 160, 60)
        case Op.BB:
            branch_back(cpu)
        case Op.BD:
            branch_on_digit(cpu, p, taken=cpu.core[q] & VALUE != 0)
        case Op.BNF:
            branch_on_digit(cpu, p, taken=cpu.core[q] & FLAG == 0)
        case Op.BNR:
            branch_on_digit(cpu, p, taken=cpu.core[q] & RECORD_MARK != RECORD_MARK)
        case Op.BI | Op.BNI:
            branch_on_indicator(cpu, p, wanted=op == Op.BI)
        case Op.B:
            spend_time(cpu, 200, 40)
            jump(cpu, p)
        case _:
            execute_rare(cpu, op, p, q)


@never_inlined
def execute_rare(cpu: Cpu, op: int, p: int, q: int) -> None:
    """Execute one of the less common operations, or raise `InvalidOperation`."""
    match op:
        case Op.FADD | Op.FSUB:
            floating_add(cpu, p, q, subtract=op == Op.FSUB)
        case Op.FMUL:
            floating_multiply(cpu, p, q)
        case Op.FSL:
            floating_shift_left(cpu, p, q)
        case Op.TFL:
            transmit_floating(cpu, p, q)
        case Op.BTFL:
            branch_and_transmit(cpu, p, q, EXPONENT_AND_SIGN)
        case Op.FSR:
            floating_shift_right(cpu, p, q)
        case Op.FDIV:
            floating_divide(cpu, p, q)
        case Op.BTAM | Op.BTA:
            branch_and_transmit(cpu, p, q, ADDRESS_FLAGS)
        case Op.LDM | Op.LD:
            load_dividend(cpu, p, q)
        case Op.DM | Op.D:
            divide(cpu, p, q)
        case Op.TRNM | Op.TR:
            transmit_record(cpu, p, q, RECORD_MOVE if op == Op.TR else UNMARKED_MOVE)
        case Op.K | Op.DN | Op.RN | Op.RA | Op.WN | Op.WA:
            begin_input_output(cpu, op, p)
        case Op.H:
            spend_time(cpu, 160, 60)
            cpu.event = HALTED
        case Op.BNG:
            branch_on_digit(cpu, p, taken=cpu.core[q] & VALUE != GROUP_MARK)
        case Op.BS:
            branch_and_select(cpu, p, cpu.core[cpu.current + 11] & VALUE)
        case Op.BX | Op.BXM | Op.BCX | Op.BCXM | Op.BLX | Op.BLXM | Op.BSX:
            index_operation(cpu, op, p)
        case Op.MA:
            move_address(cpu, p, q)
        case Op.MF:
            move_flag(cpu, p, q)
        case Op.TNS:
            transfer_numeric_strip(cpu, p, q)
        case Op.TNF:
            transfer_numeric_fill(cpu, p, q)
        case Op.BBT | Op.BMK:
            if not branch_on_bits(cpu, p, exact=op == Op.BMK):
                stay_at_instruction(cpu)
        case Op.ORF | Op.ANDF | Op.CPLF | Op.EORF:
            combine_fields(cpu, op, p, q)
        case Op.OTD:
            octal_to_decimal(cpu, p, q)
        case Op.DTO:
            decimal_to_octal(cpu, p, q)
        case _:
            raise InvalidOperation


def begin_input_output(cpu: Cpu, op: int, p: int) -> None:
    """K 34, DN 35, RN 36, RA 37, WN 38, WA 39: the machine hands the operation to a device."""
    spend_time(cpu, 160, 60)
    cpu.p = p
    if not (op == Op.RN and read_without_drive(cpu, p)):
        cpu.event = INPUT_OUTPUT


def branch_on_digit(cpu: Cpu, p: int, taken: bool) -> None:
    """BD 43, BNF 44, BNR 45, BNG 55: go to P, according to the digit at Q."""
    spend_time(cpu, 200, 70)
    if taken:
        spend_time(cpu, 40, 0)
        jump(cpu, p)


def branch_on_indicator(cpu: Cpu, p: int, wanted: bool) -> None:
    """BI 46, BNI 47: go to P if the indicator that Q8 and Q9 name is on, or off."""
    number = TENS[cpu.core[cpu.current + 8]] + UNITS[cpu.core[cpu.current + 9]]
    spend_time(cpu, 160, 60)
    if read_indicator(cpu, number) == wanted:
        spend_time(cpu, 40, 0)
        jump(cpu, p)


@exported
def read_indicator(cpu: Cpu, number: int) -> bool:
    """Read an indicator. Those that report something that happened go off when they are read."""
    indicators: Digits = cpu.indicators
    match number:
        case 1 | 2 | 3 | 4:  # The program switches.
            return indicators[number] != 0
        case Indicator.HIGH | Indicator.EQUAL | Indicator.PRINTER_BUSY:
            return indicators[number] != 0
        case Indicator.HIGH_OR_EQUAL:
            return indicators[Indicator.HIGH] | indicators[Indicator.EQUAL] != 0
        case (
            Indicator.READ_CHECK
            | Indicator.WRITE_CHECK
            | Indicator.LAST_CARD
            | Indicator.OVERFLOW
            | Indicator.EXPONENT_CHECK
            | Indicator.PARITY_EVEN
            | Indicator.PARITY_ODD
            | Indicator.PRINTER_CHECK
            | Indicator.CHANNEL_9
            | Indicator.CHANNEL_12
            | Indicator.ADDRESS_CHECK
            | Indicator.WRONG_LENGTH
            | Indicator.CYLINDER_OVERFLOW
        ):
            was_on = indicators[number] != 0
            indicators[number] = False
            return was_on
        case Indicator.ANY_CHECK:
            checks = indicators[Indicator.READ_CHECK] | indicators[Indicator.WRITE_CHECK]
            checks |= indicators[Indicator.PARITY_EVEN] | indicators[Indicator.PARITY_ODD]
            return checks | indicators[Indicator.PRINTER_CHECK] != 0 or any_disk_check(indicators)
        case Indicator.BAND_0 | Indicator.BAND_1 | Indicator.BAND_2:
            return cpu.model == 2 and cpu.band == number - Indicator.BAND_0
        case Indicator.ANY_DISK_CHECK:
            return any_disk_check(indicators)
        case _:
            return False


def any_disk_check(indicators: Digits) -> bool:
    """Return whether any of the disk's three check indicators is on."""
    checks = indicators[Indicator.ADDRESS_CHECK] | indicators[Indicator.WRONG_LENGTH]
    return checks | indicators[Indicator.CYLINDER_OVERFLOW] != 0


def branch_back(cpu: Cpu) -> None:
    """BB 42: go to the address that the SAVE key kept, or else return from the last BT."""
    spend_time(cpu, 200, 20)
    if cpu.saved == EMPTY and cpu.link != EMPTY:
        cpu.ic, cpu.link = cpu.link, EMPTY
    elif cpu.saved == EMPTY:
        raise CheckStop(
            Cause.NO_RETURN_ADDRESS, "there is no address to go back to: each BT allows one BB"
        )
    elif cpu.saved == DESTROYED:
        raise CheckStop(
            Cause.NO_RETURN_ADDRESS,
            "a multiply or a divide has destroyed the address that the SAVE key kept",
        )
    else:
        cpu.ic, cpu.saved = cpu.saved, EMPTY
