"""Doing for a job what Monitor's operator would."""

from dataclasses import dataclass, replace

from assembler.diagnostics import Diagnostic, report
from cards.code import VALUE
from cards.errors import Remedy
from ibm1620.debug.debugger import Debugger
from ibm1620.debug.reports import MONITOR_EXIT
from ibm1620.debug.source_map import SourceMap
from ibm1620.debug.values import number_at
from ibm1620.files.source_lines import CONTROL, JobCard
from ibm1620.files.stored_programs import stored_programs
from ibm1620.monitor import input_fields, release
from ibm1620.monitor.listener import LONGEST_LOADING, Listener
from simulator.devices.device import Device
from simulator.isa import INSTRUCTION_LENGTH
from simulator.machine import Machine
from simulator.stops import Cause
from simulator.watch import Lookout

_BRANCH_TO_EXIT, _HALT = f"49{MONITOR_EXIT:05}", "48"


@dataclass(kw_only=True)
class JobSupervisor(Listener):
    """Presses START at the halts that need no person, and knows when the job is over."""

    #: Settings of the program switches that wait for the program.
    program_switches: tuple[bool, ...] = ()
    #: The programs that were on the pack before the job.
    stored_before: tuple[str, ...] = ()
    has_read_control_card: bool = False  # Whether the program has taken one for data.

    takes_printout = True
    exit_address = MONITOR_EXIT

    @property
    def problems(self) -> tuple[Diagnostic | str, ...]:
        """The problems by line. The compiler finds them in two passes, and subprograms first."""
        found = self.outcome.problems
        placed = sorted(
            (p for p in found if isinstance(p, Diagnostic)), key=lambda p: (p.file, p.line)
        )
        return *placed, *(problem for problem in found if isinstance(problem, str))

    def saved_name(self) -> str:
        """Its name in a saved machine."""
        return "monitor"

    def after_transfer(self, machine: Machine, device: Device, address: int) -> bool:
        """Pass on what a device has done. Pause if a program is about to begin."""
        if device is machine.disk:
            return False
        began_at = self.phase_began_at
        if device is machine.typewriter or device is machine.printer:
            self.hear(machine, device.name, address)
        elif device is machine.reader:
            self._note_card(machine)
        if began_at == self.phase_began_at or self.phase == "monitor" or self.outcome.is_preparing:
            return False
        if self.outcome.job.is_wrapped and self.has_failed:
            self._end(machine)
        elif self.is_program_running:
            for number, on in enumerate(self.program_switches, 1):
                machine.indicators[number] = on
            self.program_switches = ()
            if self.outcome.job.is_wrapped and self.phase == "fortran":
                self._warn_of_doubtful_statements(machine)
        return True

    def _warn_of_doubtful_statements(self, machine: Machine) -> None:
        """The compiler passes over some nonsense, such as -PRINT 1, without a word."""
        hint = "IBM's compiler has let it through, and may have misread it"
        doubts = [replace(e, severity="warning", hint=hint) for _, e in self.outcome.job.refusals]
        if doubts:
            self.notify(machine, report(doubts), kind="warnings")

    def _note_card(self, machine: Machine) -> None:
        outcome, reader = self.outcome, machine.reader
        self.flush(machine)
        card, cards = reader.deck[reader.position - 1], outcome.job.cards
        # A card that the operator has put in the place of the job's own has no line.
        expected = cards[outcome.cards_read].text if outcome.cards_read < len(cards) else None
        is_ours = expected is not None and expected[:2].ljust(2) == card[:2]
        outcome.cards_read = outcome.cards_read + 1 if is_ours else len(cards) + 1
        self.has_read_control_card = self.is_program_running and card.startswith(CONTROL)
        if self.phase == "loader" and (outcome.job.is_wrapped or card.startswith(CONTROL)):
            outcome.note_end_of_cards()
        if self.phase == "fortran":
            read = JobCard(card, cards[outcome.cards_read - 1].line if is_ours else None)
            self._tell(machine, self.fortran.note_card(read, self.program(machine), machine))

    def source_map(self, machine: Machine) -> SourceMap | None:
        """The map of a FORTRAN program, while it runs and for as long as core still has it."""
        source_map = self.program(machine).map if self.fortran_card else None
        is_intact = source_map and source_map.lines[0].address >= release.SUPERVISOR_END
        return source_map if self.phase == "fortran" or is_intact else None

    def lookout(self, machine: Machine) -> Lookout | None:
        """How to follow a FORTRAN program."""
        return self.program(machine).lookout if self.phase == "fortran" else None

    def at_alarm(self, machine: Machine, address: int) -> None:
        """Check a subscript, or a field of input or output."""
        self._tell(machine, self.fortran.at_alarm(address, self.program(machine), machine))

    def arrange_keys(self, machine: Machine, keys: str) -> str:
        """Move the numbers that a person types at an ACCEPT to their columns."""
        if self.phase != "fortran" or machine.stop.reason != "typewriter":
            return keys
        if machine.indicators[4]:
            self.notify(machine, "Switch 4 is on, so FORTRAN discards the line and asks again.")
        line, remark = input_fields.typed_line(machine, keys)
        self._tell(machine, remark and remark + self.program(machine).places(machine.ic))
        return line

    def run_to_entry(self, debugger: Debugger) -> bool:
        """If a program has just been loaded, run what is left of its loader, and stop."""
        machine = debugger.machine
        is_beginning = self.is_program_running and self.phase_began_at == machine.steps
        if not is_beginning or self.outcome.is_preparing or self.is_over:
            return False
        entry = number_at(machine, release.PROGRAM_ENTRY) if self.phase == "fortran" else None
        loads_subroutines = False
        for _ in range(LONGEST_LOADING):
            source = machine.ic
            if machine.run(1).needs_operator or machine.ic == entry:
                break
            if entry is None and source < release.RESIDENT_END <= machine.ic:
                loads_subroutines |= machine.ic == release.SUBROUTINE_LOADER
                if not loads_subroutines or source == release.SUBROUTINE_LOADER_EXIT:
                    break
        return True

    def at_stop(self, machine: Machine) -> str:
        """Press START, end the job, or say what is being waited for."""
        stop, outcome = machine.stop, self.outcome
        if not stop.needs_operator:
            return ""
        self.flush(machine)
        if stop.device == machine.reader.name:
            if self.is_program_running:
                self.note_end_of_data(machine)
            else:
                outcome.note_end_of_cards()
            self._end(machine)
        elif stop.reason == "check":
            self._attend_to_check_stop(machine)
        elif stop.cause is Cause.HALT_INSTRUCTION:
            return self._attend_to_halt(machine)
        elif stop.cause is Cause.BAD_OP_CODE and self.phase == "fortran":
            return "start"  # A Model 2 has halted where there is no program, and will check-stop.
        elif stop.reason == "typewriter" and outcome.last_typed == "ER D1":
            places = self.program(machine).places(machine.ic)
            outcome.fail("er-d1", f"ER D1: {release.RUN_TIME_ERRORS['D1']}{places}")
            self._end(machine)
        elif stop.reason == "typewriter" and not self.is_program_running:
            self.notify(machine, f"Monitor asks: {outcome.last_typed}")
        return ""

    def _attend_to_check_stop(self, machine: Machine) -> None:
        """Some of Monitor's parts break down after they have reported an error."""
        is_last_job = not any(card.startswith("||JOB") for card in machine.reader.hopper)
        if (is_last_job and self.has_read_control_card) or (
            not self.is_program_running and self.has_failed
        ):
            self._end(machine)
        elif machine.model == 1 and "indirect" not in machine.features:
            self.notify(machine, "Monitor needs indirect addressing.")
        elif machine.model == 1 and machine.stop.address < release.RESIDENT_END:
            self.notify(machine, "On a Model 1, Monitor can fail in a large job. Use a Model 2.")

    def _attend_to_halt(self, machine: Machine) -> str:
        if self.phase == "fortran":
            if self._is_at_end_of_program(machine):
                return "start"
            self.notify(machine, "The program is at a PAUSE.", remedy=Remedy("press-start"))
        elif self.phase != "program":
            if self.outcome.last_typed.startswith(release.HALTS_TO_PASS):
                return "start"
            self.notify(
                machine, f"Monitor waits for START, after typing: {self.outcome.last_typed}"
            )
        return ""

    def _is_at_end_of_program(self, machine: Machine) -> bool:
        """Whether this halt is a STOP or the END. After PAUSE and CALL EXIT, END's halt follows."""
        digits = machine.core.read(machine.ic, INSTRUCTION_LENGTH)
        code = "".join(f"{digit & VALUE:X}" for digit in digits)
        is_before_end = code[8:10] == _HALT and not self.has_printed_stop
        return code.startswith(_BRANCH_TO_EXIT) and not is_before_end

    def halt_is_end(self, machine: Machine) -> bool:
        """Only an SPS program's own halt is. A PAUSE is not."""
        return self.phase == "program"

    def _end(self, machine: Machine) -> None:
        self.is_over = True
        self.conclude(machine)

    def conclude(self, machine: Machine) -> None:
        """End the output, and hold Monitor to what the job asked of it."""
        self.end_page(machine)
        is_halted = machine.stop.cause is Cause.HALT_INSTRUCTION and not self.is_program_running
        if is_halted and self.outcome.operation != "PAUS" and not self.is_over:
            self.outcome.fail("halted", "Monitor halted here, and the job was not finished")
        self.outcome.finish(is_at_end=self.is_over)
        for line in self.fortran.summary():
            self.notify(machine, line)

    def may_have_damaged_pack(self, machine: Machine) -> bool:
        """Whether a job that failed, or is not over, has left work undone or lost a program."""
        is_waiting = self.outcome.operation == "PAUS" or machine.stop.reason == "typewriter"
        if not (self.is_over or self.is_program_running or is_waiting):
            return True
        if self.is_over and not self.has_failed:
            return False
        if self.outcome.job.is_wrapped and self.has_failed:
            return True
        names = stored_programs(machine.disk.packs[0]) if machine.disk.packs else {}
        return not names.keys() >= set(self.stored_before)

    def stored_names(self) -> list[str]:
        """The programs that were stored for later, and not just for this run."""
        job = self.outcome.job
        return [n for n in self.outcome.stored_names if n in job.kept_names or not job.is_wrapped]
