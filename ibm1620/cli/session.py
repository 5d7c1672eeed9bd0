"""A sitting at the console: run until the machine needs something, take a line, and run again."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from cards.errors import MediaError, UserError
from cards.text import split_lines
from ibm1620.cli import CHECK_STOP, LIMIT_REACHED
from ibm1620.cli.driving import Driver
from ibm1620.cli.outputs import Outputs
from ibm1620.cli.terminal import Terminal
from ibm1620.console.commands import FILES, OPERATING, Commands
from ibm1620.console.operator import Operator
from ibm1620.console.pacing import parse_speed
from ibm1620.debug import reports
from ibm1620.storage.reading import read_text, typed_path
from ibm1620.storage.writing import refuse_overwriting

_REPEATABLE = ("step", "next", "back", "reverse")

# What to suggest for a device that is being waited for: at the prompt, and on the command line.
_REMEDIES = {
    "card reader": ("cards FILE, refeed or release", "Name more cards after the program."),
    "tape reader": ("tape FILE or release", "Use --tape FILE."),
    "tape punch": ("tape-punch FILE or release", "Use --tape-punch FILE."),
    "printer": ("printer FILE or release", "Use --printer FILE."),
}


class Session:
    def __init__(self, operator: Operator, terminal: Terminal) -> None:
        self.operator, self.debugger, self.machine = operator, operator.debugger, operator.machine
        self.terminal = terminal
        self.outputs = Outputs(self.machine)
        self.driver = Driver(self.debugger, terminal, self.outputs)
        self.commands = Commands(operator)
        self._script: deque[tuple[int, str]] | None = None
        self._script_name = ""
        self._by_hand = False  # Ctrl-C has taken the machine from its script or its read.
        self._repeat = ""
        self._lines_read = 0
        self._over = self._debugging = False
        self._add_commands()

    def _add_commands(self) -> None:
        outputs, machine, add = self.outputs, self.machine, self.commands.add
        for name, device, attach in (
            ("punch", machine.punch, outputs.attach_punch),
            ("tape-punch", machine.tape_punch, outputs.attach_tape_punch),
            ("printer", machine.printer, outputs.attach_printer),
        ):
            add(
                FILES,
                f"{name} FILE",
                f"add what the {device.name} writes to a file",
                self._attacher(device.name, attach),
            )
        add(OPERATING, "speed full|real|N", "set the speed; N is times real", self._set_speed)
        add(OPERATING, "quit", "leave (q, or Ctrl-D)", self._quit)

    def _attacher(self, device: str, attach: Callable[[str], None]) -> Callable[[str], None]:
        def action(argument: str) -> None:
            refuse_overwriting([typed_path(argument)], self.commands.inputs)
            attach(typed_path(argument))
            self.operator.device_ready(device)

        return action

    def _set_speed(self, text: str) -> None:
        self.driver.pace.speed = parse_speed(text)

    def _quit(self, _: str) -> None:
        self._over = True

    def read_script(self, name: str) -> list[str]:
        """Refuse a wrong line before anything has run. Return the files that the script reads."""
        self._script, self._script_name, files = deque(), name, []
        self.commands.folder = Path(name).parent
        for number, line in enumerate(split_lines(read_text(name)), 1):
            if line.strip() and not line.lstrip().startswith("#"):
                try:
                    command, argument = self.commands.parse(line)
                except UserError as error:
                    raise MediaError(name, str(error), f"line {number}") from None
                if command.usage in ("cards FILE", "tape FILE"):
                    files.append(self.commands.find(argument))
                self._script.append((number, line))
        return files

    def sit(self, *, debugging: bool) -> int:
        """Return the exit status."""
        self._debugging = debugging
        tell_all = debugging or (self.terminal.interactive and self._script is None)
        self.driver.show_output()
        told = self._report(tell_all and not self.debugger.running)
        while not self._over:
            if self.debugger.running:
                if not self.driver.drive():
                    self._interrupted()
                if self.driver.out_of_steps and self.debugger.running:
                    self.terminal.notice(
                        f"Stopped at the limit.\n{reports.stop_report(self.debugger)}"
                    )
                    return LIMIT_REACHED
                told = self._report(
                    tell_all or self._by_hand or not self.machine.stop.needs_operator
                )
            if self._script is not None and not self._by_hand:
                self._follow_script(
                    self._script, then_prompt=debugging and self.terminal.interactive
                )
            else:
                self._take_line()
            if not self.debugger.running:
                self.driver.show_output()
        if not told:
            self._farewell()
        return CHECK_STOP if self.machine.stop.reason == "check" else 0

    def _interrupted(self) -> None:
        if not self.terminal.interactive:
            raise KeyboardInterrupt
        self.debugger.running, self._by_hand = False, True
        self.terminal.notice("Stopped. Type continue, or help.")

    def _report(self, wanted: bool) -> bool:
        """Say why the machine has stopped, if that is wanted or it is a check. Return if it was."""
        stop = self.machine.stop
        if stop.reason == "typewriter":
            if self.terminal.interactive and self._debugging:
                self.terminal.notice(
                    f"{reports.stop_report(self.debugger)} Ctrl-C gives the prompt."
                )
            return self.terminal.interactive and wanted
        if not (wanted or stop.reason == "check"):
            return False
        report = reports.stop_report(self.debugger)
        if self.terminal.interactive and stop.reason == "halt":
            report += " Enter is START; or type help, or quit."
        elif self.terminal.interactive and stop.device in _REMEDIES:
            report += f" Type {_REMEDIES[stop.device][0]}."
        self.terminal.notice(report)
        return True

    def _farewell(self) -> None:
        stop, advice = self.machine.stop, ""
        if stop.device in _REMEDIES:
            advice = " " + _REMEDIES[stop.device][1]
        elif stop.reason == "halt" and stop.address < 100 and self.machine.instructions:
            advice = (
                " If that is the loader, an empty line of input, or start in a script, goes on."
            )
        self.terminal.notice(reports.stop_report(self.debugger) + advice)

    def _follow_script(self, script: deque[tuple[int, str]], then_prompt: bool) -> None:
        if not script:
            self._script, self._over = None, not then_prompt
            return
        number, line = script.popleft()
        try:
            self._execute(line)
        except UserError as error:
            raise MediaError(self._script_name, str(error), f"line {number}") from None

    def _take_line(self) -> None:
        typing = self.machine.stop.reason == "typewriter" and not self._by_hand
        terminal = self.terminal
        try:
            line = (
                terminal.read_keys()
                if typing
                else terminal.read_command("1620> ", self.commands.complete)
            )
            self._lines_read += 1
            if line is None:
                self._over = True
            elif typing:
                self.operator.type(line)
            elif not line.lstrip().startswith("#"):
                self._execute(line.strip() or self._default_command())
        except KeyboardInterrupt:
            if not terminal.interactive:
                raise
            self._by_hand = True
            terminal.notice(
                "\nThe read is still waiting: continue goes back to it." if typing else ""
            )
        except UserError as error:
            if not terminal.interactive:
                raise MediaError("standard input", str(error), f"line {self._lines_read}") from None
            terminal.notice(f"error: {error}" + ". Ctrl-C gives the prompt." * typing)

    def _default_command(self) -> str:
        return "start" if self.machine.stop.needs_operator else self._repeat or "continue"

    def _execute(self, line: str) -> None:
        name = self.commands.parse(line)[0].usage.partition(" ")[0]
        if reply := self.commands.execute(line):
            self.terminal.notice(reply)
        if name in _REPEATABLE:
            self._repeat = line
        elif self.debugger.running:
            self._repeat, self._by_hand = "", False
