"""A whole 1620: the processor, its devices and its console keys.

The machine does no file or terminal I/O and never sleeps. `run` returns a `Stop`; the host acts on
it, and runs again.
"""

from collections.abc import Iterable, Mapping
from typing import Protocol

from cards.code import RECORD_MARK, VALUE
from cards.errors import OperatorError, UserError
from simulator import cpu as processor
from simulator.core import Core, Indicators
from simulator.cpu import c_types
from simulator.devices.card_unit import CardPunch, CardReader
from simulator.devices.paper_tape import BINARY_PUNCH, BINARY_READER, TapePunch, TapeReader
from simulator.devices.printer import Printer
from simulator.devices.transfer import (
    BUSY,
    READ_ALPHA,
    READ_NUMERIC,
    READS,
    WRITE_ALPHA,
    Device,
    Transfer,
    Wait,
    no_feed,
)
from simulator.devices.typewriter import INSERT_LENGTH, Typewriter
from simulator.isa import FEATURES, MEMORY_SIZES, MULTIPLY_TABLE, OPERATIONS, TABLES, Indicator
from simulator.snapshot import REGISTERS, TRANSFER_FIELDS, Snapshot, read_registers
from simulator.stops import Cause, Stop
from simulator.watch import Watch

TYPEWRITER, TAPE_PUNCH, TAPE_READER, CARD_PUNCH, CARD_READER, DISK, PRINTER = 1, 2, 3, 4, 5, 7, 9

# The 1620 time that the processor is given at once, so that Python can take a signal in between.
SLICE = 20_000_000 if processor.COMPILED else 200_000

TAPE_BOOT = "360000000300"  # Reads the first record of a tape over itself.

_CLEARED_BY_RESET = (6, 7, 9, 11, 12, 14, 15, 16, 17, 25, 33, 34, 36, 37, 38)


class Loadable(Protocol):
    @property
    def loaded_digits(self) -> Mapping[int, int]: ...
    @property
    def entry(self) -> int: ...


class Machine:
    """A 1620 with every special feature of its model, except those named in `without`.

    Core starts as zeros, without the arithmetic tables, and both check switches at PROGRAM.
    """

    def __init__(self, model: int = 1, memory: int = 20_000, without: Iterable[str] = ()) -> None:
        if model not in FEATURES:
            raise UserError(f"there is a Model 1 and a Model 2, but no Model {model!r}")
        if memory not in MEMORY_SIZES:
            raise UserError(f"core has 20000, 40000 or 60000 digits, not {memory!r}")
        without = {without} if isinstance(without, str) else set(without)
        if unknown := without - set(FEATURES[model]):
            raise UserError(
                f"{min(unknown)} is not a special feature of the Model {model}, "
                f"whose features are {', '.join(FEATURES[model])}"
            )
        self.model, self.memory = model, memory
        self.features = frozenset(FEATURES[model]) - without
        self._cpu = processor.Cpu(model, memory, self.features)
        self._cpu.shortcuts = processor.COMPILED  # Interpreted, they are the slower way.
        self.core, self.indicators = Core(self._cpu), Indicators(self._cpu)
        self.watch = Watch(self._cpu)
        self.stop_on_io_check = False

        self.typewriter, self.printer = Typewriter(), Printer()
        self.reader, self.punch = CardReader(), CardPunch()
        self.tape_reader, self.tape_punch = TapeReader(), TapePunch()
        self._devices: dict[int, Device] = {
            TYPEWRITER: self.typewriter,
            TAPE_PUNCH: self.tape_punch,
            TAPE_READER: self.tape_reader,
            CARD_PUNCH: self.punch,
            CARD_READER: self.reader,
            PRINTER: self.printer,
        }

        self._transfer: Transfer | None = None
        self._latched: Stop | None = None  # A MAR check, which only RESET clears.
        #: The stop that the machine is at.
        self.stop = Stop("halt", 0, "the machine is stopped")

    @property
    def ic(self) -> int:
        """The instruction counter. Setting it abandons any operation that is under way."""
        return self._cpu.ic

    @ic.setter
    def ic(self, address: int) -> None:
        if not 0 <= address < self.memory:
            raise UserError(f"{address} is not an address in {self.memory:,} digits of core")
        if not self.needs_reset:  # A Model 2 that has halted on op code 00 can still be led away.
            self._latched = None
        self._cpu.ic = address
        self._abandon()

    @property
    def instructions(self) -> int:
        """How many have begun."""
        return self._cpu.steps - self._cpu.stalls

    @property
    def steps(self) -> int:
        """What a limit counts: instructions, and each further stretch of an unfinished one."""
        return self._cpu.steps

    @property
    def microseconds(self) -> int:
        """How long a real 1620 would have taken, leaving out its waits for the operator."""
        return self._cpu.clock

    @property
    def stop_on_overflow(self) -> bool:
        """The O'FLOW switch."""
        return self._cpu.stop_on_overflow

    @stop_on_overflow.setter
    def stop_on_overflow(self, stop: bool) -> None:
        self._cpu.stop_on_overflow = stop

    @property
    def paper(self) -> str:
        """All that the typewriter has typed."""
        return self.typewriter.paper

    @property
    def unfinished(self) -> int | None:
        """The address of the instruction that is under way, if one is."""
        return self._cpu.current if self._transfer or self._cpu.moving else None

    @property
    def needs_reset(self) -> bool:
        """Whether it is at a check stop that START cannot pass."""
        return self._latched is not None and self.stop.reason == "check"

    @property
    def band(self) -> int:
        """The band of index registers that is selected; 0 is none."""
        return self._cpu.band

    def effective_address(self, units: int) -> int | None:
        """Where the address that ends at `units` leads; None if to nowhere. Nothing changes."""
        clock = self._cpu.clock
        try:
            address = processor.resolve(self._cpu, units % self.memory, 5)
        except c_types.CheckStop:
            return None
        finally:
            self._cpu.clock = clock
        return address if address < self.memory else None

    def load(self, program: Loadable) -> None:
        """Put a program and the arithmetic tables straight into core, ready to run."""
        if (top := max(program.loaded_digits, default=0)) >= self.memory:
            raise UserError(f"the program reaches {top}, and core has {self.memory:,} digits")
        self.core.write(MULTIPLY_TABLE, TABLES + bytes([RECORD_MARK]))
        image = bytearray(self.core)
        for address, digit in program.loaded_digits.items():
            image[address] = digit
        self.core[:] = image
        self._latched = None
        self.ic = program.entry

    def add_cards(self, cards: Iterable[str]) -> None:
        """Put cards in the hopper, behind any that are there."""
        self.reader.add(cards)
        if self.reader.deck:
            self.indicators[Indicator.LAST_CARD] = False

    def type(self, keys: str) -> None:
        """Press keys at a typewriter read: ~ flags the next digit, and | is a record mark."""
        transfer = self._transfer
        if not (transfer and transfer.device == TYPEWRITER and transfer.op in READS):
            raise OperatorError(f"the typewriter is not waiting for input: {self.stop}")
        self.typewriter.press(transfer, keys)
        if transfer.inserting and transfer.address == INSERT_LENGTH:
            self._abandon()

    def press_release(self) -> None:
        """End the I/O that is under way. The next run goes on at the following instruction."""
        if self._transfer:
            self._abandon()

    def press_reset(self) -> None:
        """Clear a check stop, a SAVE and the indicators, and abandon an unfinished operation."""
        for number in _CLEARED_BY_RESET:
            self.indicators[number] = False
        self._latched, self._cpu.saved = None, c_types.EMPTY
        self._abandon()

    def press_insert(self) -> None:
        """Begin to read digits from the typewriter into 00000, where the next run will start."""
        self._refuse_if_checked("INSERT")
        self.ic = self._cpu.current = 0
        self._transfer = Transfer(self._cpu, READ_NUMERIC, TYPEWRITER, 0, 0)
        self._transfer.inserting = True
        self.stop = Stop("typewriter", 0, "INSERT is waiting for digits", self.typewriter.name)

    def press_load(self) -> None:
        """Read one card into 00000-00079, where the next run will start."""
        self._refuse_if_checked("LOAD")
        if wait := self.reader.perform(Transfer(self._cpu, READ_NUMERIC, CARD_READER, 0, 0)):
            raise OperatorError(wait.message)
        self.ic = 0

    def boot(self, digits: str = TAPE_BOOT) -> None:
        """RESET, INSERT, type the digits and RELEASE, without a mark on the paper or the clock."""
        typewriter, clock = vars(self.typewriter).copy(), self._cpu.clock
        self.press_reset()
        self.press_insert()
        try:
            self.type(digits)
        finally:
            self.press_release()
            vars(self.typewriter).update(typewriter)
            self._cpu.clock = clock

    def press_save(self) -> None:
        """Keep the instruction counter for the next BB to go to."""
        self._cpu.saved = self._cpu.ic

    def run(self, limit: int | None = None, *, microseconds: int | None = None) -> Stop:
        """Press START, and run for at most `limit` steps and about that much 1620 time."""
        cpu = self._cpu
        last_step = c_types.FOREVER if limit is None else min(cpu.steps + limit, c_types.FOREVER)
        deadline = c_types.FOREVER
        if microseconds is not None:
            deadline = min(cpu.clock + microseconds, deadline)
        cpu.tables_suspect = True
        stop = self._latched
        while stop is None:
            if cpu.touched != c_types.EMPTY:
                message = f"the instruction at {cpu.current:05d} stored into {cpu.touched:05d}"
                stop = Stop("breakpoint", cpu.ic, message, watched=cpu.touched)
                cpu.touched = c_types.EMPTY
            elif cpu.steps >= last_step or cpu.clock >= deadline:
                stop = Stop("limit", cpu.ic, "the machine is paused")
            elif self._transfer:
                stop = self._resume_transfer(self._transfer)
            else:
                stop = self._run_processor(last_step, min(deadline, cpu.clock + SLICE))
        self.stop = stop
        return stop

    def _run_processor(self, last_step: int, deadline: int) -> Stop | None:
        cpu = self._cpu
        printing = cpu.indicator_bytes[Indicator.PRINTER_BUSY]
        try:
            self.watch.run(
                last_step, min(deadline, self.printer.ready_at) if printing else deadline
            )
        except c_types.InvalidOperation:
            return self._invalid_operation()
        except c_types.CheckStop as check:
            cpu.moving = c_types.NOT_MOVING
            self._latched = Stop("check", cpu.current, str(check), cause=check.cause)
            return self._latched
        if printing and cpu.clock >= self.printer.ready_at:
            self.indicators[Indicator.PRINTER_BUSY] = False
        event, cpu.event = cpu.event, c_types.NO_EVENT
        match event:
            case c_types.INPUT_OUTPUT:
                return self._begin_transfer()
            case c_types.HALTED:
                return Stop("halt", cpu.current, "the program has halted")
            case c_types.AT_BREAKPOINT:
                return Stop("breakpoint", cpu.ic, "breakpoint")
            case c_types.OVERFLOWED | c_types.EXPONENT_CHECKED:
                what = "the result" if event == c_types.OVERFLOWED else "the exponent"
                return Stop("check", cpu.current, f"{what} overflowed, with O'FLOW at STOP")
        return None

    def _invalid_operation(self) -> Stop:
        at = self._cpu.current
        code = bytes(digit & VALUE for digit in self.core.read(at, 2)).hex()[1::2].upper()
        cause = f"{code} is not an op code"
        if not code.isdigit():
            cause = "the op code holds a mark or a blank where a digit must be"
        elif operation := OPERATIONS.get(int(code)):
            feature = operation.model_1 if self.model == 1 else operation.model_2
            needs = f"the {feature} feature" if feature else "a Model 2"
            cause = f"op code {code} ({operation.mnemonic}) needs {needs}"
        self._latched = Stop("check", at, cause, cause=Cause.BAD_OP_CODE)
        if self.model == 2 and code == "00":
            return Stop("halt", at, "op code 00 halts a Model 2, and START will then check-stop")
        return self._latched

    def _begin_transfer(self) -> Stop | None:
        cpu = self._cpu
        core, at = cpu.core_bytes, cpu.current  # One that wraps has been copied above the top.
        op = 30 + (core[at + 1] & VALUE)
        device = (core[at + 8] & VALUE) * 10 + (core[at + 9] & VALUE)
        modifier = (core[at + 10] & VALUE) << 4 | core[at + 11] & VALUE
        first = cpu.p - 1 if op in (READ_ALPHA, WRITE_ALPHA) else cpu.p % cpu.size
        if op in (READ_ALPHA, WRITE_ALPHA) and first & 1:
            # The hardware garbles the data, in a way that is not known, and finds bad parity.
            # As with the PARITY switch at STOP, START goes on; IBM's printer test relies on that.
            self.indicators[Indicator.PARITY_EVEN] = True
            return Stop(
                "check", at, f"alphameric data needs an odd P address, and {cpu.p:05d} is even"
            )
        self._transfer = Transfer(cpu, op, device, modifier, first)
        return self._perform(self._transfer)

    def _resume_transfer(self, transfer: Transfer) -> Stop | None:
        stop = self._perform(transfer)
        if stop is None or self._transfer is None:  # It got somewhere, so that was a step.
            self._cpu.steps += 1
            self._cpu.stalls += 1
        return stop

    def _perform(self, transfer: Transfer) -> Stop | None:
        cpu = self._cpu
        device, clock = self._device_for(transfer), cpu.clock
        wait = device.perform(transfer) if device else self._absent(transfer)
        self.watch.charge(cpu.clock - clock)
        if wait is None:
            self._transfer = None
            if transfer.check and self.stop_on_io_check:
                return Stop("check", cpu.current, f"{transfer.check}, with I/O CHECK at STOP")
        if wait is None or wait is BUSY:
            return None
        name = device.name if device else "disk" if transfer.device == DISK else "unknown device"
        return Stop(wait.reason, cpu.current, wait.message, name)

    def _device_for(self, transfer: Transfer) -> Device | None:
        number = transfer.device
        if "binary" in self.features and transfer.width == 2:
            number = {BINARY_PUNCH: TAPE_PUNCH, BINARY_READER: TAPE_READER}.get(number, number)
        device = self._devices.get(number)
        return device if device and transfer.op in device.operations else None

    def _absent(self, transfer: Transfer) -> Wait:
        if transfer.device == DISK:
            return no_feed("the program needs the 1311 disk, which is not simulated")
        if device := self._devices.get(transfer.device):
            return no_feed(f"the {device.name} cannot {OPERATIONS[transfer.op].name}")
        return no_feed(f"there is no device {transfer.device:02d}")

    def _abandon(self) -> None:
        self._transfer, self._cpu.moving = None, c_types.NOT_MOVING
        self.typewriter.flag_pending = False
        self.stop = self._latched or Stop("halt", self._cpu.ic, "the machine is stopped")

    def _refuse_if_checked(self, key: str) -> None:
        if self.needs_reset:
            raise OperatorError(f"{key} does nothing after a check stop, until RESET is pressed")

    def snapshot(self) -> Snapshot:
        """All of the machine's state. It costs little more than a copy of core."""
        transfer = self._transfer
        return Snapshot(
            (self.model, self.memory, self.features),
            bytes(self.core),
            bytes(self._cpu.indicator_bytes[:40]),
            read_registers(self._cpu),
            self.stop_on_io_check,
            {number: vars(device).copy() for number, device in self._devices.items()},
            {name: getattr(transfer, name) for name in TRANSFER_FIELDS} if transfer else None,
            self._latched,
            self.stop,
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, or forward, to a snapshot of a machine of this build. Breakpoints stay."""
        if snapshot.build != (self.model, self.memory, self.features):
            raise UserError("the snapshot is of a machine with another model, core or features")
        cpu = self._cpu
        cpu.core_bytes[: self.memory] = snapshot.core
        cpu.indicator_bytes[:40] = snapshot.indicators
        for name, value in zip(REGISTERS, snapshot.registers, strict=True):
            setattr(cpu, name, value)
        for number, device in self._devices.items():
            vars(device).update(snapshot.devices[number])
        self._transfer = None
        if snapshot.transfer:
            self._transfer = Transfer(cpu, snapshot.transfer["op"], 0, 0, 0)
            vars(self._transfer).update(snapshot.transfer)
        self.stop_on_io_check = snapshot.stop_on_io_check
        self._latched, self.stop = snapshot.latched, snapshot.stop
        self.watch.restored(self.stop)
