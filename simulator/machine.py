"""A whole 1620: the processor, its devices and its console keys.

The machine does no file or terminal I/O and never sleeps. `run` returns a `Stop`; the host acts on
it, and runs again.
"""

from collections.abc import Iterable, Mapping
from copy import copy
from math import ceil
from typing import TYPE_CHECKING, Any, Protocol, Self

from cards.code import RECORD_MARK, VALUE
from cards.errors import OperatorError, UserError
from cards.media import Medium
from simulator import cpu as processor
from simulator.arguments import step_limit, whole_number
from simulator.core import PROGRAM_SWITCHES, STORED_INDICATORS, Core, Indicators
from simulator.cpu import c_types
from simulator.devices import Devices
from simulator.devices.card_unit import CardPunch, CardReader
from simulator.devices.device import Device
from simulator.devices.disk import Disk
from simulator.devices.paper_tape import TapePunch, TapeReader
from simulator.devices.plotter import Plotter
from simulator.devices.printer import Printer
from simulator.devices.transfer import ALPHAMERIC, BUSY, READ_NUMERIC, READS, Transfer
from simulator.devices.typewriter import INSERT_LENGTH, Typewriter
from simulator.isa import FEATURES, MEMORY_SIZES, MULTIPLY_TABLE, OPERATIONS, TABLES, Indicator
from simulator.snapshot import REGISTERS, TRANSFER_FIELDS, Snapshot, Within, read_registers
from simulator.stops import Cause, Stop
from simulator.watch import Watch

if TYPE_CHECKING:
    from simulator.cycles.sequence import Cycles
    from simulator.single_cycles import Position

# The 1620 time that the processor is given at once, so that Python can take a signal in between.
SLICE = 20_000_000 if processor.COMPILED else 200_000

TAPE_BOOT = "360000000300"  # Reads the first record of a tape over itself.

_PRINTER_BUSY = int(Indicator.PRINTER_BUSY)  # A plain number is quicker to look up.
_CLEARED_BY_RESET = tuple(STORED_INDICATORS - {*PROGRAM_SWITCHES, Indicator.PRINTER_BUSY})
_INDICATORS_KEPT = max(Indicator) + 1  # In a snapshot.


class Loadable(Protocol):
    """What `Machine.load` needs of an assembled program."""

    @property
    def loaded_digits(self) -> Mapping[int, int]:
        """The digits to put in core, by address."""

    @property
    def entry(self) -> int:
        """The address of the first instruction to run."""


class Machine:
    """A 1620 with every special feature of its model, except those named in `without`.

    Core starts as zeros, without the arithmetic tables, and with only the PARITY switch at STOP.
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
        self._model, self._memory = int(model), int(memory)
        self._features = frozenset(FEATURES[model]) - without
        self._cpu = processor.Cpu(self._model, self._memory, self._features)
        self._cpu.shortcuts = processor.COMPILED  # Interpreted, they are the slower way.
        self._core, self._indicators = Core(self._cpu), Indicators(self._cpu)
        self._stop_on_io_check = False
        #: Whether the PARITY switch is at STOP.
        self.stop_on_parity_check = True
        #: Set while the SCE key has stopped the machine within an instruction.
        self.within: Within | None = None
        self.watch = Watch(self._cpu)

        self.devices = Devices(has_binary_feature="binary" in self._features)
        find = self.devices.of_type
        self.typewriter, self.printer = find(Typewriter), find(Printer)
        self.reader, self.punch = find(CardReader), find(CardPunch)
        self.tape_reader, self.tape_punch = find(TapeReader), find(TapePunch)
        self.disk, self.plotter = find(Disk), find(Plotter)

        self._transfer: Transfer | None = None
        self._latched: Stop | None = None  # A check stop that only RESET clears.
        #: The stop that the machine is at.
        self.stop = _stopped_at(0)
        #: What is known of the run by whoever operates the machine. A snapshot keeps a copy.
        self.supervisor: Any = None

    def __repr__(self) -> str:
        return f"<Machine: Model {self.model}, {self.memory:,} digits; {self.stop}>"

    def _repr_html_(self) -> str:
        from cards import markup
        from simulator.display import output_html

        lit = [
            f"switch {number}" if number <= 4 else Indicator(number).name.lower().replace("_", " ")
            for number in self.indicators.on()
        ]
        rows = [
            ("Stop", self.stop),
            ("Next instruction", f"{self.ic:05d}"),
            ("Instructions run", f"{self.instructions:,}"),
            ("1620 time", f"{self.microseconds / 1e6:,.3f} s"),
            ("Indicators on", ", ".join(lit) or "none"),
        ]
        headings = (f"Model {self.model}", f"{self.memory:,} digits")
        return markup.table(headings, rows) + output_html(self.devices)

    def __copy__(self) -> Self:
        """An independent machine in the same state, with the same breakpoints."""
        twin = type(self)(self.model, self.memory, set(FEATURES[self.model]) - self.features)
        twin.restore(self.snapshot())
        if self.watch.breakpoints or self.watch.watchpoints:
            twin.watch.breakpoints = self.watch.breakpoints
            twin.watch.watchpoints = self.watch.watchpoints
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    @property
    def model(self) -> int:
        """The model, 1 or 2. It cannot be changed."""
        return self._model

    @property
    def memory(self) -> int:
        """The number of digits of core. It cannot be changed."""
        return self._memory

    @property
    def features(self) -> frozenset[str]:
        """The special features that are installed."""
        return self._features

    @property
    def core(self) -> Core:
        """The digits of core. Assigning to this copies in the same number of digits."""
        return self._core

    @core.setter
    def core(self, digits: Iterable[int]) -> None:
        self._core[:] = digits

    @property
    def indicators(self) -> Indicators:
        """The indicators, by number. 1 to 4 are the program switches."""
        return self._indicators

    @property
    def ic(self) -> int:
        """The instruction counter. Setting it abandons any operation that is under way."""
        return self._cpu.ic

    @ic.setter
    def ic(self, address: int) -> None:
        address = whole_number(address, "an address", least=None)
        if not 0 <= address < self.memory:
            raise UserError(f"{address} is not an address in {self.memory:,} digits of core")
        if not self.needs_reset:  # A Model 2 that has halted on op code 00 can still be led away.
            self._latched = None
        self._cpu.ic = address
        self._abandon_operation()

    @property
    def instructions(self) -> int:
        """The number of instructions that have started."""
        return self._cpu.steps - self._cpu.stalls

    @property
    def steps(self) -> int:
        """The count that a limit applies to: instructions, and each further part of a long one."""
        return self._cpu.steps

    @property
    def microseconds(self) -> int:
        """How long a real 1620 would have taken, leaving out its waits for the operator."""
        return self._cpu.clock

    @property
    def stop_on_overflow(self) -> bool:
        """Whether the O'FLOW switch is at STOP."""
        return self._cpu.stop_on_overflow

    @stop_on_overflow.setter
    def stop_on_overflow(self, stop: bool) -> None:
        self._cpu.stop_on_overflow = bool(stop)

    @property
    def stop_on_io_check(self) -> bool:
        """Whether the I/O CHECK switch is at STOP."""
        return self._stop_on_io_check

    @stop_on_io_check.setter
    def stop_on_io_check(self, stop: bool) -> None:
        self._stop_on_io_check = bool(stop)

    @property
    def paper(self) -> str:
        """All that the typewriter has typed."""
        return self.typewriter.paper

    @property
    def unfinished(self) -> int | None:
        """The address of the instruction that is under way, if one is."""
        if self._transfer or self._cpu.moving:
            return self._cpu.current
        return self._cpu.ic if self.within else None

    @property
    def latest_address(self) -> int:
        """The address of the instruction that was begun last."""
        return self._cpu.current

    @property
    def held_addresses(self) -> dict[str, str]:
        """The digits of IR-1 and IR-2, and of PR-1 during a SAVE. A blank register has none."""
        held = {"IR-1": self._cpu.ic, "IR-2": self._cpu.link}
        held |= {} if self._cpu.saved == c_types.EMPTY else {"PR-1": self._cpu.saved}
        return {name: f"{address:05}" if address >= 0 else "" for name, address in held.items()}

    @property
    def is_inserting(self) -> bool:
        """Whether the INSERT key has begun a read that is not yet over."""
        return bool(self._transfer and self._transfer.inserting)

    @property
    def needs_reset(self) -> bool:
        """Whether the machine is at a check stop that START cannot pass."""
        return self._latched is not None and self.stop.reason == "check"

    @property
    def awaited_device(self) -> Device | None:
        """The device that the machine is waiting for, if it is waiting for one."""
        return self.devices.named(self.stop.device)

    @property
    def band(self) -> int:
        """The band of index registers that is selected; 0 is none."""
        return self._cpu.band

    def effective_address(self, units: int) -> int | None:
        """The address that the five digits ending at `units` lead to; None if there is none."""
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
        program = getattr(program, "as_loaded", program)  # A relocatable one must be moved first.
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
        self.reader.add(cards, self.indicators)

    def supply(self, medium: Medium) -> Device:
        """Give a medium to the device that reads it, and return that device."""
        if not (device := self.devices.reader_of(medium)):
            raise UserError(f"no device reads {medium.description}")
        device.supply(medium, self.indicators)
        return device

    def type(self, keys: str) -> None:
        """Press keys at a typewriter read: ~ flags the next digit, and | is a record mark."""
        transfer = self._transfer
        if not (transfer and transfer.device == Typewriter.number and transfer.op in READS):
            raise OperatorError(f"the typewriter is not waiting for input: {self.stop}")
        self.typewriter.press(transfer, keys)
        if transfer.inserting and transfer.address == INSERT_LENGTH:
            self._abandon_operation()

    def press_release(self) -> None:
        """End the I/O that is under way. The next run goes on at the following instruction."""
        if self._transfer:
            self._abandon_operation()

    def press_reset(self) -> None:
        """Clear a check stop, a SAVE and the indicators, and abandon an unfinished operation."""
        if position := self.cycle_position():
            registers = position.latest.registers
            self._cpu.ic = int(registers["IR-1"])
            self._cpu.link = int(registers["IR-2"] or c_types.EMPTY)
        for number in _CLEARED_BY_RESET:
            self.indicators[number] = False
        self._latched, self._cpu.saved = None, c_types.EMPTY
        self._abandon_operation()

    def press_insert(self) -> None:
        """Begin to read digits from the typewriter into 00000, where the next run will start."""
        self._refuse_if_checked("INSERT")
        self.ic = self._cpu.current = 0
        self._transfer = Transfer(self._cpu, READ_NUMERIC, Typewriter.number, 0, 0)
        self._transfer.inserting = True
        self.stop = Stop(
            "typewriter",
            0,
            "INSERT is waiting for digits",
            Typewriter.name,
            cause=Cause.TYPING_NEEDED,
        )

    def press_load(self) -> None:
        """Read one card into 00000-00079, where the next run will start."""
        self._refuse_if_checked("LOAD")
        if wait := self.reader.perform(Transfer(self._cpu, READ_NUMERIC, CardReader.number, 0, 0)):
            raise OperatorError(wait.message)
        self.ic = 0

    def boot(self, digits: str = TAPE_BOOT) -> None:
        """RESET, INSERT, type the digits and RELEASE, without a mark on the paper or the clock."""
        typewriter, clock = self.typewriter.snapshot(), self._cpu.clock
        self.press_reset()
        self.press_insert()
        try:
            self.type(digits)
        finally:
            self.press_release()
            self.typewriter.restore(typewriter)
            self._cpu.clock = clock

    def press_save(self) -> None:
        """Keep the instruction counter, for the next BB to go to."""
        self._cpu.saved = self._cpu.ic

    def cycles(self, keys: str | None = None) -> "Cycles":
        """Yield the memory cycles of the next instruction, or the rest of them. Nothing changes.

        `keys` is what would be typed, if it reads the typewriter.
        """
        from simulator.single_cycles import cycles_of

        return cycles_of(self, self._cpu, keys, self.within.cycles if self.within else 0)

    def cycle_position(self) -> "Position | None":
        """The last cycle and the next, if the machine is stopped within an instruction."""
        if not self.within:
            return None
        from simulator.single_cycles import position_of

        return position_of(self, self._cpu)

    def run_cycles(self, count: int = 1) -> bool:
        """Run so many memory cycles, and stop within the instruction.

        If they would finish it, or cannot be shown, do nothing and return False. `run` goes on.
        """
        from simulator.single_cycles import stop_after

        count = whole_number(count, "a count of cycles", least=1)
        done = self.within.cycles if self.within else 0
        if within := stop_after(self, self._cpu, done + count):
            self.within = within
            self.stop = _paused_at(self.ic)
        return within is not None

    def undo_cycles(self) -> None:
        """If the machine is stopped within an instruction, go back to the start of that."""
        if within := self.within:
            for address, digit in within.replaced:
                self._core[address] = digit
            for number in within.flipped:
                self.indicators[number] = not self.indicators[number]
            self.within = None

    def run(self, limit: int | None = None, *, microseconds: int | None = None) -> Stop:
        """Press START, and run for at most `limit` steps and about that much 1620 time."""
        cpu = self._cpu
        last_step = deadline = c_types.FOREVER
        if (limit := step_limit(limit)) is not None:
            last_step = min(cpu.steps + limit, last_step)
        if microseconds is not None:
            deadline = cpu.clock + ceil(min(deadline - cpu.clock, microseconds))
        cpu.tables_suspect, cpu.holds_cylinder = True, False  # The host may have changed them.
        stop = self._latched
        while stop is None:
            if cpu.touched != c_types.EMPTY:
                message = f"the instruction at {cpu.current:05d} stored into {cpu.touched:05d}"
                stop = Stop(
                    "breakpoint", cpu.ic, message, watched=cpu.touched, cause=Cause.WATCHPOINT
                )
                cpu.touched = c_types.EMPTY
            elif cpu.steps >= last_step or cpu.clock >= deadline:
                stop = _paused_at(cpu.ic)
            elif self._transfer:
                stop = self._resume_transfer(self._transfer)
            elif self.within:
                self.undo_cycles()
            else:
                stop = self._run_processor(last_step, min(deadline, cpu.clock + SLICE))
        self.stop = stop
        return stop

    def _run_processor(self, last_step: int, deadline: int) -> Stop | None:
        cpu = self._cpu
        printing = cpu.indicator_bytes[_PRINTER_BUSY]
        try:
            self.watch.run(
                last_step, min(deadline, self.printer.ready_at) if printing else deadline
            )
        except c_types.InvalidOperation:
            return self._invalid_operation()
        except c_types.CheckStop as check:
            return self._latch(check)
        if printing and cpu.clock >= self.printer.ready_at:
            self.indicators[Indicator.PRINTER_BUSY] = False
        event, cpu.event = cpu.event, c_types.NO_EVENT
        match event:
            case c_types.INPUT_OUTPUT:
                return self._begin_transfer()
            case c_types.HALTED:
                return Stop(
                    "halt", cpu.current, "the program has halted", cause=Cause.HALT_INSTRUCTION
                )
            case c_types.AT_BREAKPOINT:
                return Stop("breakpoint", cpu.ic, "breakpoint", cause=Cause.BREAKPOINT)
            case c_types.OVERFLOWED:
                message = "the result overflowed, with O'FLOW at STOP"
                return Stop("check", cpu.current, message, cause=Cause.OVERFLOW)
            case c_types.EXPONENT_CHECKED:
                message = "the exponent overflowed, with O'FLOW at STOP"
                return Stop("check", cpu.current, message, cause=Cause.EXPONENT_OVERFLOW)
        return None

    def _latch(self, check: c_types.CheckStop) -> Stop:
        """Abandon the instruction, and stay at this check stop until RESET."""
        self._transfer, self._cpu.moving = None, c_types.NOT_MOVING
        self._latched = Stop("check", self._cpu.current, str(check), cause=check.cause)
        return self._latched

    def _invalid_operation(self) -> Stop:
        at = self._cpu.current
        code = bytes(digit & VALUE for digit in self.core.read(at, 2)).hex()[1::2].upper()
        message = f"{code} is not an op code"
        if not code.isdigit():
            message = "the op code holds a mark or a blank where a digit must be"
        elif operation := OPERATIONS.get(int(code)):
            feature = operation.model_1 if self.model == 1 else operation.model_2
            needs = f"the {feature} feature" if feature else "a Model 2"
            message = f"op code {code} ({operation.mnemonic}) needs {needs}"
        self._latched = Stop("check", at, message, cause=Cause.BAD_OP_CODE)
        if self.model == 2 and code == "00":
            message = "op code 00 halts a Model 2, and START will then check-stop"
            return Stop("halt", at, message, cause=Cause.BAD_OP_CODE)
        return self._latched

    def _begin_transfer(self) -> Stop | None:
        cpu = self._cpu
        core, at = cpu.core_bytes, cpu.current  # One that wraps has been copied above the top.
        op = 30 + (core[at + 1] & VALUE)
        device = (core[at + 8] & VALUE) * 10 + (core[at + 9] & VALUE)
        modifier = (core[at + 10] & VALUE) << 4 | core[at + 11] & VALUE
        is_alphameric = op in ALPHAMERIC
        first = cpu.p - 1 if is_alphameric else cpu.p % cpu.size
        if is_alphameric and first & 1:
            # The hardware garbles the data, in a way that is not known, and finds bad parity.
            # START then goes on; IBM's printer test relies on that.
            self.indicators[Indicator.PARITY_EVEN] = True
            if not self.stop_on_parity_check:
                return None
            message = f"alphameric data needs an odd P address, and {cpu.p:05d} is even"
            return Stop("check", at, message, cause=Cause.EVEN_ALPHAMERIC_ADDRESS)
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
        device, clock = self.devices.addressed_by(transfer), cpu.clock
        if device is None or transfer.op not in device.operations:
            return self._wait_for_absent_device(transfer, device)
        try:
            wait = device.perform(transfer)
        except c_types.CheckStop as check:
            return self._latch(check)
        self.watch.charge(cpu.clock - clock)
        if wait is None:
            self._transfer = None
            if transfer.check and self._stop_on_io_check:
                message = f"{transfer.check}, with I/O CHECK at STOP"
                return Stop("check", cpu.current, message, cause=Cause.DEVICE_CHECK)
        if wait is None or wait is BUSY:
            if self.watch.after_transfer and self.watch.after_transfer(device, cpu.current):
                return _paused_at(cpu.ic)
            return None
        if wait.reason == "check":
            self._transfer = None
            return Stop("check", cpu.current, wait.message, cause=wait.cause)
        return Stop(wait.reason, cpu.current, wait.message, device.name, cause=wait.cause)

    def _wait_for_absent_device(self, transfer: Transfer, device: Device | None) -> Stop:
        message = f"there is no device {transfer.device:02d}"
        if device and device.number == transfer.device:
            message = f"the {device.name} cannot {OPERATIONS[transfer.op].name}"
        return Stop(
            "no-feed", self._cpu.current, message, "unknown device", cause=Cause.NO_SUCH_DEVICE
        )

    def _abandon_operation(self) -> None:
        self._transfer, self._cpu.moving = None, c_types.NOT_MOVING
        self.typewriter.flag_pending, self.within = False, None
        self.stop = self._latched or _stopped_at(self._cpu.ic)

    def _refuse_if_checked(self, key: str) -> None:
        if self.needs_reset:
            raise OperatorError(f"{key} does nothing after a check stop, until RESET is pressed")

    def snapshot(self) -> Snapshot:
        """Record all of the machine's state. That costs little more than a copy of core."""
        transfer = self._transfer
        return Snapshot(
            (self._model, self._memory, self._features),
            bytes(self._core),
            bytes(self._cpu.indicator_bytes[:_INDICATORS_KEPT]),
            read_registers(self._cpu),
            self.stop_on_io_check,
            {device.name: device.snapshot() for device in self.devices},
            {name: getattr(transfer, name) for name in TRANSFER_FIELDS} if transfer else None,
            self._latched,
            self.stop,
            copy(self.supervisor),
            self.watch.caller,
            self.stop_on_parity_check,
            self.within,
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Return to a snapshot of this machine, or of one built like it. Breakpoints stay."""
        if snapshot.build != (self.model, self.memory, self.features):
            raise UserError("the snapshot is of a machine with another model, core or features")
        cpu = self._cpu
        cpu.core_bytes[: self.memory] = snapshot.core
        cpu.indicator_bytes[:_INDICATORS_KEPT] = snapshot.indicators
        for name, value in zip(REGISTERS, snapshot.registers, strict=True):
            setattr(cpu, name, value)
        for device in self.devices:
            device.restore(snapshot.devices[device.name])
        self._transfer = None
        if snapshot.transfer:
            self._transfer = Transfer(cpu, snapshot.transfer["op"], 0, 0, 0)
            vars(self._transfer).update(snapshot.transfer)
        self.stop_on_io_check = snapshot.stop_on_io_check
        self.stop_on_parity_check, self.within = snapshot.stop_on_parity_check, snapshot.within
        self._latched, self.stop = snapshot.latched, snapshot.stop
        self.supervisor, self.watch.caller = copy(snapshot.supervisor), snapshot.caller
        self.watch.after_restore(self.stop)


def _stopped_at(address: int) -> Stop:
    return Stop("halt", address, "the machine is stopped", cause=Cause.NOT_STARTED)


def _paused_at(address: int) -> Stop:
    return Stop("limit", address, "the machine is paused", cause=Cause.PAUSED)
