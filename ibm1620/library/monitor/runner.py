"""Running a job, and doing for it what Monitor's operator would."""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from assembler.diagnostics import Diagnostic
from cards.code import VALUE
from cards.deck_files import as_deck
from cards.media import Deck
from ibm1620.console.runner import Output, Runner
from ibm1620.console.settings import RunSettings, open_run
from ibm1620.library.monitor import input_fields, messages
from ibm1620.library.monitor.job import Job
from ibm1620.library.monitor.job_cards import CONTROL, JobError
from ibm1620.library.monitor.listener import LOADER_START, RESIDENT_END, Listener, Phase
from simulator.devices.device import Device
from simulator.devices.disk import Disk
from simulator.devices.paper_tape import TapePunch
from simulator.isa import INSTRUCTION_LENGTH
from simulator.log import Log
from simulator.machine import Machine
from simulator.stops import Cause

_BRANCH_TO_EXIT, _HALT = "4900796", "48"
_DATA_CARDS_CHECKED = 10
_HALTS_TO_PASS = ("DUP*ERROR", "ERROR, INVALID CONTROL RECORD")
_LOWEST_FORTRAN_ORIGIN = 7800
# Where the loader of SPS's subroutines starts, and the branch by which it starts the program.
_SUBROUTINE_LOADER, _SUBROUTINE_LOADER_EXIT = 2934, 52
_LONGEST_LOADING = 200_000  # Instructions.


class JobRunner(Runner):
    """A runner whose output is what a job's programs type and print, with notices among it.

    It presses START at the halts that need no person, and quits when the job is over. With
    `verbose`, each of Monitor's lines is a notice. With `echo`, the output has the operator's keys.
    """

    def __init__(
        self, machine: Machine, *others: Any, job: Job, verbose: bool, echo: bool, **more: Any
    ) -> None:
        super().__init__(machine, *others, **more)
        self.job = job
        self.listener = Listener(machine, job, verbose=verbose, echo=echo)
        self.outcome = self.listener.outcome
        self.operator.arrange_keys = self._arrange_keys
        machine.printer.connect()
        #: Settings of the program switches that wait for the program, as they affect the compiler.
        self.program_switches: Sequence[bool] = ()
        #: Whether to stop at each program's entry, and to stay at the prompt when the job is over.
        self.is_debugging = False
        #: Whether the job has come to its end.
        self.is_finished = False
        #: The file that is to get Monitor's pack at the end, if one is.
        self.pack_file = ""
        self._deck = machine.reader.deck
        self._data_cards_read = 0
        self._has_read_control_card = False  # Whether the program has taken one for data.

    def new_output(self) -> list[Output]:
        """The program's text and the notices, since this was last called."""
        self.listener.hear_keys()
        output, self.listener.output = self.listener.output, []
        return output

    def paper_and_printout(self) -> tuple[str, str]:
        """All that the job's programs have typed and printed, without Monitor's lines."""
        logs, machine = self.listener.program_logs, self.machine
        typed, printed = logs[machine.typewriter.name], logs[machine.printer.name]
        return "".join(typed.since()), "".join(printed.since())

    def paper_logs(self) -> dict[str, Log]:
        """The logs of what the job's programs have typed and printed, without Monitor's lines."""
        self.listener.hear_keys()
        return self.listener.program_logs

    def execute(self, line: str) -> str:
        """Do a command, and return its reply."""
        steps, reply = self.machine.steps, super().execute(line)
        if self.machine.steps < steps:
            self.listener.go_back()
        return reply

    def _run_slice(self) -> None:
        listener, watch = self.listener, self.machine.watch
        listener.hear_keys()
        phase = listener.phase
        watch.after_transfer = self._after_transfer  # Not while the debugger reruns old steps.
        try:
            super()._run_slice()
        finally:
            watch.after_transfer = None
        if listener.phase is not phase and listener.is_program_running:
            self._begin_program()
        elif self.machine.stop.needs_operator:
            listener.flush()
            self._attend_to_stop()

    def _after_transfer(self, device: Device, address: int) -> bool:
        """Pass on what a device has done. Return whether to pause, as a new phase has begun."""
        machine, phase = self.machine, self.listener.phase
        if device is machine.typewriter or device is machine.printer:
            self.listener.hear(device, address)
        elif device is machine.reader:
            self._note_card()
        return self.listener.phase is not phase

    def _note_card(self) -> None:
        listener, reader = self.listener, self.machine.reader
        listener.flush()
        # The reader's deck starts anew if the operator adds cards, and those have no place.
        is_ours = reader.deck is self._deck
        self.outcome.cards_read = reader.position if is_ours else len(self.job.cards) + 1
        card = reader.deck[reader.position - 1]
        self._has_read_control_card = listener.is_program_running and card.startswith(CONTROL)
        if listener.phase is Phase.LOADER and (self.job.is_wrapped or card.startswith(CONTROL)):
            self.outcome.note_end_of_cards()
        if listener.phase is Phase.FORTRAN and self.job.is_wrapped:
            self._check_data_card(card)

    def _check_data_card(self, card: str) -> None:
        self._data_cards_read += 1
        if self._data_cards_read > _DATA_CARDS_CHECKED:
            return
        fields = input_fields.fields_being_read(self.machine)
        if field := input_fields.misplaced_integer(card, fields):
            number = card[field.start : field.end]
            self.listener.notify(
                f"Data card {self._data_cards_read}: {number.strip()} is read as "
                f"{number.lstrip().replace(' ', '0')}, because blanks count as zeros. "
                f"To prevent that, end the number in column {field.end}."
            )
            self._data_cards_read = _DATA_CARDS_CHECKED

    def _arrange_keys(self, keys: str) -> str:
        """Move the numbers that a person types at an ACCEPT to their columns."""
        if self.listener.phase is not Phase.FORTRAN or self.machine.stop.reason != "typewriter":
            return keys
        if self.machine.indicators[4]:
            self.listener.notify("Switch 4 is on, so FORTRAN discards the line and asks again.")
        fields = input_fields.fields_being_read(self.machine)
        if (arranged := input_fields.in_columns(keys, fields)) is not None:
            return arranged
        widths = ", ".join(f"{field.kind}{field.end - field.start}" for field in fields)
        self.listener.notify(f"{keys.strip()} does not fit {widths}, so it is read by columns.")
        return keys

    def _begin_program(self) -> None:
        if self.outcome.is_preparing:
            return
        if self.job.is_wrapped and self.outcome.has_failed:
            self._end()
            return
        if self.listener.phase is Phase.PROGRAM and self._is_fortran_loader_next():
            return
        for number, on in enumerate(self.program_switches, 1):
            self.machine.indicators[number] = on
        self.program_switches = ()
        if self.is_debugging:
            self._run_to_entry()

    def _is_fortran_loader_next(self) -> bool:
        """Whether a copy of the machine comes to FORTRAN's loader before it types or prints."""
        trial, writers = copy.copy(self.machine), []

        def note_writer(device: Device, address: int) -> bool:
            if device is not trial.disk:
                writers.append(address)
            return bool(writers)

        trial.watch.after_transfer = note_writer
        trial.run(_LONGEST_LOADING)
        return writers == [LOADER_START]

    def _run_to_entry(self) -> None:
        """Run what is left of the loader, which types nothing, and stop."""
        machine = self.machine
        is_fortran = self.listener.phase is Phase.FORTRAN
        lowest = _LOWEST_FORTRAN_ORIGIN if is_fortran else RESIDENT_END
        loads_subroutines = False
        for _ in range(_LONGEST_LOADING):
            source = machine.ic
            if machine.run(1).needs_operator:
                break
            if source < RESIDENT_END and machine.ic >= lowest:
                loads_subroutines |= machine.ic == _SUBROUTINE_LOADER
                if not loads_subroutines or source == _SUBROUTINE_LOADER_EXIT:
                    break
        self.pause()

    def _attend_to_stop(self) -> None:
        stop, listener, outcome = self.machine.stop, self.listener, self.outcome
        if stop.device == self.machine.reader.name:
            if listener.is_program_running:
                listener.note_end_of_data()
            else:
                outcome.note_end_of_cards()
            self._end()
        elif stop.reason == "check":
            self._attend_to_check_stop()
        elif stop.cause is Cause.HALT_INSTRUCTION:
            self._attend_to_halt()
        elif stop.reason == "typewriter" and outcome.last_typed == "ER D1":
            outcome.fail("er-d1", f"ER D1: {messages.RUN_TIME_ERRORS['D1']}")
            self._end()
        elif stop.reason == "typewriter" and not listener.is_program_running:
            listener.notify(f"Monitor asks: {outcome.last_typed}")

    def _attend_to_check_stop(self) -> None:
        """Some of Monitor's parts break down after they have reported an error."""
        machine = self.machine
        is_last_job = not any(card.startswith("||JOB") for card in machine.reader.hopper)
        if (is_last_job and self._has_read_control_card) or (
            not self.listener.is_program_running and self.outcome.has_failed
        ):
            self._end()
        elif machine.model == 1 and "indirect" not in machine.features:
            self.listener.notify("Monitor needs indirect addressing.")
        elif machine.model == 1 and machine.stop.address < RESIDENT_END:
            self.listener.notify("On a Model 1, Monitor can fail in a large job. Use a Model 2.")

    def _attend_to_halt(self) -> None:
        listener, outcome = self.listener, self.outcome
        if listener.phase is Phase.FORTRAN and self._is_at_end_of_program():
            self.operator.start()
        elif listener.phase is Phase.FORTRAN:
            listener.notify("The program is at a PAUSE. An empty line of input goes on.")
        elif listener.is_program_running:
            return
        elif outcome.last_typed.startswith(_HALTS_TO_PASS):
            self.operator.start()
        else:
            listener.notify(f"Monitor waits for START, after typing: {outcome.last_typed}")

    def _is_at_end_of_program(self) -> bool:
        """Whether this halt is a STOP or the END. After PAUSE and CALL EXIT, END's halt follows."""
        digits = self.machine.core.read(self.machine.ic, INSTRUCTION_LENGTH)
        code = "".join(f"{digit & VALUE:X}" for digit in digits)
        is_before_end = code[8:10] == _HALT and not self.listener.has_printed_stop
        return code.startswith(_BRANCH_TO_EXIT) and not is_before_end

    def _end(self) -> None:
        self.listener.end_page()
        self.debugger.running = False
        self.is_finished = True
        if self.is_debugging and not self.outcome.has_failed:
            self.listener.notify("The job is over.")
        else:
            self.has_quit = True

    def conclude(self) -> None:
        """End the output. Call this when the run is over, before its files are written."""
        self.listener.end_page()
        self.outcome.finish()
        is_halted = self.machine.stop.reason == "halt" and not self.listener.is_program_running
        if is_halted and self.machine.instructions and self.outcome.operation != "PAUS":
            self.outcome.fail("halted", "Monitor halted here, and the job was not finished")
        if self._is_pack_spoiled:
            self.outputs.save_at_end(self.machine.disk, [])

    @property
    def _is_pack_spoiled(self) -> bool:
        """Whether we may have deleted a program, and not stored the one that was to replace it."""
        has_got_far = self.is_finished or self.listener.has_run_program
        return self.job.is_wrapped and (self.outcome.has_failed or not has_got_far)

    def closing_remarks(self) -> list[str]:
        """What the user should know once the files are written, apart from any failure."""
        errors, outcome = self.listener.run_time_errors, self.outcome
        remarks = [
            f"ER {code} came {times:,} times." for code, times in errors.items() if times > 1
        ]
        if not outcome.has_failed:
            remarks += map(str, outcome.problems)
        if self.is_finished and self.script and not self.script.is_used_up:
            remarks.append("The job ended before the script did.")
        # Every job writes on the pack, and that is rarely worth a warning.
        changed_pack = self.machine.disk.describe_unsaved_medium(0)
        remarks += [warning for warning in self.outputs.unsaved() if warning != changed_pack]
        return remarks + list(filter(None, [self._remark_on_pack()]))

    def _remark_on_pack(self) -> str:
        job, outcome = self.job, self.outcome
        if self._is_pack_spoiled:
            return f"{self.pack_file} was not written." if self.pack_file else ""
        kept = [
            name for name in outcome.stored_names if name in job.kept_names or not job.is_wrapped
        ]
        if kept and self.pack_file:
            return f"Stored {', '.join(kept)} in {self.pack_file}."
        if kept:
            return f"It stored {', '.join(kept)} on the pack. To keep that, use --save-disk FILE."
        if outcome.has_used_disk_utility and not (
            self.pack_file or outcome.has_failed or self.listener.has_run_program
        ):
            return "To keep any change to the pack, use --save-disk FILE; --verbose shows its work."
        if self.is_finished and not (self.listener.has_run_program or outcome.has_failed):
            return "The job ran no program. --verbose shows what Monitor did."
        return ""

    def raise_if_failed(self) -> None:
        """Raise JobError, with every reason, if the job has failed."""
        if self.outcome.has_failed:
            raise JobError(*_in_order_of_lines(self.outcome.problems))


def _in_order_of_lines(problems: list[Diagnostic | str]) -> list[Diagnostic | str]:
    """The compiler finds errors in two passes, and takes subprograms first."""
    placed = [problem for problem in problems if isinstance(problem, Diagnostic)]
    placed.sort(key=lambda problem: (problem.file, problem.line))
    return [*placed, *(problem for problem in problems if isinstance(problem, str))]


@contextmanager
def open_job(
    job: Job,
    settings: RunSettings,
    notify: Callable[[str], None],
    *,
    verbose: bool = False,
    echo: bool = False,
) -> Iterator[JobRunner]:
    """Give a runner for a job, as `open_run` does. The settings' files must include the pack."""
    for warning in job.warnings:
        notify(str(warning))
    deck = Deck(as_deck(card.text for card in job.cards))
    plain = settings._replace(files=[deck, *settings.files], debugging=False)
    if job.is_wrapped:
        plain = plain._replace(switches=None)
    with open_run(plain, notify, partial(JobRunner, job=job, verbose=verbose, echo=echo)) as runner:
        assert isinstance(runner, JobRunner)
        runner.is_debugging = runner.debugger.profiling = settings.debugging
        saved = settings.device_files.get(Disk.save_option.name)
        runner.pack_file = saved[0] if saved else ""
        if job.is_wrapped:
            runner.program_switches = settings.switches or ()
        if job.uses_plotter and not settings.device_files.get(TapePunch.option.name):
            runner.machine.plotter.connect()
        yield runner
