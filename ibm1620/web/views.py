"""The views of the console's machine. Each is bounded."""

from base64 import b64encode
from contextlib import suppress
from typing import Final

from cards.errors import UserError
from cards.media import Tape
from cards.pictures import face
from cards.tape_files import frame_text
from ibm1620.console.runner import Runner
from ibm1620.debug import reports
from ibm1620.debug.debugger import Debugger
from ibm1620.debug.source_map import Field, Line
from ibm1620.debug.values import Values
from ibm1620.web.advice import advice_for_wait, words_for
from ibm1620.web.lesson_views import any_card_view
from ibm1620.web.protocol import Message, Replies, message
from simulator.devices.device import InputDevice
from simulator.isa import INSTRUCTION_LENGTH, MEMORY_SIZES
from simulator.log import Log
from simulator.machine import Machine
from simulator.stops import Cause

PAPER_SHOWN: Final = 20_000  # Characters. The rest can be downloaded.
FIELDS_SHOWN: Final = 500

_FASTEST_WATCHED = 0.004  # Seconds for a character. A slower record is sent from its start.
_LONGEST_RECORD = 125_000  # Characters: the largest core, with an overbar on every digit.
_FRAMES_SHOWN = 40
_PUNCHED_SHOWN = 200  # Cards, or records of tape.
_VALUE_SHOWN = 40


class Views:
    """Makes the messages that describe a machine, and remembers how much paper the page has."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._debugger, self._machine = runner, runner.debugger, runner.machine
        self._declared, self._program_view = _declared_fields(runner.debugger), self._program()
        self._source = runner.debugger.names.source
        self._logs: dict[str, Log] = {}

    def new_paper(self, keystroke: float) -> Replies:
        """What is new on the two sheets. `keystroke` is the seconds that a character takes."""
        self._runner.supervisor.take_keys(self._machine)
        typed, printed = self._runner.supervisor.sheets(self._machine)
        return self._new_paper("typewriter", typed, keystroke) + self._new_paper(
            "printer", printed, 0
        )

    def of_machine(self) -> Replies:
        """The program, the console, the media, the devices, the fields and the core."""
        if (source := self._debugger.names.source) is not self._source:
            self._source, self._program_view = source, self._program()
        machine, console = self._machine, self._console(self._runner.busy)
        core = message("core", digits=b64encode(bytes(machine.core)).decode())
        media = _media(machine), _punched(machine), _devices(machine)
        return self._program_view, console, *media, self._fields(), core

    def _new_paper(self, sheet: str, log: Log, keystroke: float) -> list[Message]:
        """The new text of a sheet; or, after going back or a flood of typing, its end afresh."""
        old, self._logs[sheet] = self._logs.get(sheet), log
        if old is log:
            return []
        mark = old.end if old and old.shared is log.shared and old.end <= log.end else None
        most = _LONGEST_RECORD if keystroke >= _FASTEST_WATCHED else PAPER_SHOWN
        text = "".join(log.since(max(mark or 0, log.end - most)))
        fresh = mark is None or len(text) >= most
        text = text[-most:]
        return [message("typed", sheet=sheet, text=text, fresh=fresh, keystroke=keystroke)]

    def _program(self) -> Message:
        program = self._debugger.program
        if not program and (lines := self._debugger.names.source.lines):
            name, text = self._runner.plan.name, self._runner.plan.source_text
            places = [[s.line if s.file == name else 0, s.address, s.length, True] for s in lines]
            return message("program", name=name, text=text, statements=places)
        if not program:
            return message("program", name="", text=None, statements=[])
        statements = [
            [s.line if s.file == program.name else 0, s.address, s.length, s.is_instruction]
            for s in program.statements
            if s.length
        ]
        text = program.recipe["text"]
        return message("program", name=program.name, text=text, statements=statements)

    def _console(self, running: bool) -> Message:
        debugger, machine = self._debugger, self._machine
        stop, address = machine.stop, debugger.address
        return message(
            "console",
            model=machine.model,
            memory=machine.memory,
            running=running,
            reason=stop.reason,
            ending=None if running else self._runner.ending,
            device=stop.device,
            report="Running." if running else self._report(),
            progress=reports.progress(machine),
            address=address,
            digits=list(machine.core.read(address, INSTRUCTION_LENGTH)),
            instruction=debugger.values.instruction_text(address),
            line=self._line_of(
                debugger.statement_at(address) if running else debugger.line_at(address)
            ),
            halt_line=self._halt_line(),
            breakpoints=sorted(filter(None, map(self._line_of, debugger.breakpoint_lines))),
            remedies=[] if running or self._runner.supervisor.is_over else _remedies(machine),
            indicators=machine.indicators.on(),
            stop_on_overflow=machine.stop_on_overflow,
            stop_on_io_check=machine.stop_on_io_check,
            stop_on_parity_check=machine.stop_on_parity_check,
        )

    def _report(self) -> str:
        """Say why the machine has stopped, and what to do about it."""
        machine, stop = self._machine, self._machine.stop
        if self._runner.supervisor.is_over and stop.reason != "halt":
            return "The job is over."
        report = reports.stop_report(
            self._debugger, words_for(reports.remedy_for_stop(self._debugger))
        )
        if stop.reason == "halt" and not any(bytes(machine.core)):
            advice = (
                "Press LOAD." if machine.reader.waiting else "Give it a program, or INSERT one."
            )
            return f"Core is empty. {advice}"
        if stop.reason == "limit":
            return f"Paused.\n{report}"
        if machine.needs_reset:
            return f"{report}\nPress RESET, or step back in the workshop."
        if stop.reason == "halt":
            return reports.stop_report(self._debugger, "Press START to go on.")
        device = machine.awaited_device
        return reports.stop_report(self._debugger, advice_for_wait(device) if device else "")

    def _halt_line(self) -> int | None:
        """The line of the H that has just stopped the machine, if one has."""
        stop = self._machine.stop
        is_just_after = self._machine.ic == stop.address + INSTRUCTION_LENGTH
        if stop.cause is Cause.HALT_INSTRUCTION and is_just_after:
            return self._line_of(self._debugger.statement_at(stop.address))
        return None

    def _line_of(self, statement: Line | None) -> int | None:
        is_shown = statement and statement.file == self._program_view["name"]
        return statement.line if statement and is_shown else None

    def _fields(self) -> Message:
        names, watches = self._debugger.names, self._debugger.watches
        values = self._debugger.values
        fields = [
            [field.name, names.symbols[field.name], _value(values, field), field.name in watches]
            for field in self._declared
        ]
        for name in names.source.field_names()[:FIELDS_SHOWN] if not names.is_sps else ():
            with suppress(UserError):  # It is an argument of a routine that has not been called.
                field = names.field(name)
                text = (
                    "not set"
                    if field.size == 1 and values.is_unset(field)
                    else values.value_text(field)
                )
                shown = text if len(text) <= _VALUE_SHOWN else f"{text[:_VALUE_SHOWN]}…"
                fields.append([name, names.address(name), shown, name in watches])
        return message("fields", fields=fields)


def _remedies(machine: Machine) -> list[str]:
    """The controls that the report of a stop advises."""
    stop = machine.stop
    if stop.reason == "halt" and not any(bytes(machine.core)):
        return ["load" if machine.reader.waiting else "insert"]
    if stop.cause is Cause.ADDRESS_BEYOND_CORE and machine.memory < MEMORY_SIZES[-1]:
        return ["reset", "memory"]
    if machine.needs_reset:
        return ["reset"]
    if stop.reason in ("halt", "check"):
        return ["start"]
    return (
        ["file"]
        if isinstance(machine.awaited_device, InputDevice) and stop.reason == "no-feed"
        else []
    )


def _declared_fields(debugger: Debugger) -> list[Field]:
    names, statements = debugger.names, debugger.program.statements if debugger.program else ()
    labels = [s.label for s in statements if s.label and s.length and not s.is_instruction]
    in_core = range(debugger.machine.memory)
    return [names.field(name) for name in labels[:FIELDS_SHOWN] if names.symbols[name] in in_core]


def _value(values: Values, field: Field) -> str:
    """A field's value as text. A long one is cut short, and a long number is shown as digits."""
    if field.length <= _VALUE_SHOWN or field.form == "float":
        return values.value_text(field)
    form = "digits" if field.form == "number" else field.form
    return f"{values.value(field._replace(length=_VALUE_SHOWN, form=form))}…"


def _media(machine: Machine) -> Message:
    reader, punch, tape = machine.reader, machine.punch, machine.tape_reader
    tape_log = machine.tape_punch.log
    punched = Tape.from_output(tape_log.since(tape_log.end - _FRAMES_SHOWN))
    return message(
        "media",
        hopper=reader.waiting,
        next_card=any_card_view(reader.deck[reader.position]) if reader.waiting else None,
        stacker=punch.stacked,
        last_card=any_card_view(punch.log.since(punch.log.end - 1)[0]) if punch.stacked else None,
        tape_left=len(tape.tape) - tape.position,
        tape_ahead=list(tape.tape[tape.position : tape.position + _FRAMES_SHOWN]),
        tape_punched=tape_log.size,
        tape_behind=list(punched.frames[-_FRAMES_SHOWN:]),
    )


def _punched(machine: Machine) -> Message:
    """The latest cards and tape that have been punched, as text."""
    punch, tape_log = machine.punch, machine.tape_punch.log
    cards = punch.log.since(punch.log.end - min(punch.stacked, _PUNCHED_SHOWN))
    frames = Tape.from_output(tape_log.since(tape_log.end - _PUNCHED_SHOWN)).frames
    return message(
        "punched-text",
        cards="".join("".join(map(face, card.rstrip(" "))) + "\n" for card in cards),
        tape="".join(map(frame_text, frames[-PAPER_SHOWN:])).replace("¶", "\n"),
        whole=max(punch.stacked, tape_log.end) <= _PUNCHED_SHOWN and len(frames) <= PAPER_SHOWN,
    )


def _devices(machine: Machine) -> Message:
    devices = [
        {
            "name": device.name,
            "status": device.status(),
            "download": device.download and device.download.what,
        }
        for device in machine.devices
    ]
    return message("devices", devices=devices)
