"""The dialogue at the terminal: run until the machine needs something, take a line, run again."""

import sys

from cards.errors import MediaError, UserError
from cards.text import duration
from ibm1620.cli.advice import advice_for_wait, with_advice, words_for
from ibm1620.cli.live_display import LiveDisplay
from ibm1620.cli.terminal import Terminal
from ibm1620.console.commands import OPERATING
from ibm1620.console.commands.arguments import unquoted
from ibm1620.console.output_files import OutputFiles
from ibm1620.console.runner import Runner, RunResult
from ibm1620.console.script import Script
from ibm1620.debug import reports

_REPEATABLE = ("step", "next", "back", "reverse", "finish")


class Session:
    """Shows a runner on the terminal, and takes actions from a person or a script."""

    def __init__(
        self,
        runner: Runner,
        outputs: OutputFiles,
        terminal: Terminal,
        debugging: bool,
        verbose: bool,
    ) -> None:
        self.runner, self.debugger, self.machine = runner, runner.debugger, runner.machine
        self.terminal, self._outputs = terminal, outputs
        self.display = LiveDisplay(runner, outputs, terminal, verbose)
        self._debugging = debugging
        self._taken_over = False  # Whether Ctrl-C has taken the machine from its script or read.
        self._repeated_command = ""  # What an empty line does, when it is not START.
        self._lines_read = 0
        self._input_ended = False
        end_of_input = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        add = runner.commands.add
        add(OPERATING, "speed full|real|N", "set the speed; N is times real", runner.set_speed)
        add(OPERATING, "quit", f"leave (q, or {end_of_input})", self._quit)

    def _quit(self, _: str) -> None:
        self.runner.has_quit = True

    def run_until_done(self) -> None:
        """Run until the program is over, or the script or the input is used up."""
        runner = self.runner
        report_every_stop = self._debugging or (self.terminal.interactive and not runner.script)
        self.display.show_output()
        reported = runner.is_done or self._report_stop(report_every_stop and not runner.busy)
        while not (self._input_ended or runner.is_done):
            if runner.busy:
                if not self.display.run_until_stopped():
                    self._take_over()
                if runner.limit_reached:
                    report = reports.stop_report(self.debugger)
                    self.terminal.notice(f"Stopped at the limit.\n{report}")
                if runner.is_done:
                    return
                is_pause = self._taken_over or not self.machine.stop.needs_operator
                reported = self._report_stop(report_every_stop or is_pause)
            if runner.script and not self._taken_over:
                self._follow_script(runner.script)
            else:
                self._take_line()
            if not runner.busy:
                self.display.show_output()
        if not reported:
            self._report_final_stop()

    def finish(self) -> RunResult:
        """End the run, and show the last of its output, with any result that no file has taken."""
        result, lines = self.runner.finish(), []
        self.display.show_new(self.terminal.paper)
        for name in self.runner.supervisor.shown_devices:
            pieces = self._outputs.take_unsaved(getattr(self.machine, name))
            lines += pieces if name == "punch" else "".join(pieces).splitlines()
        if lines:
            start = "\n" if self.machine.typewriter.column else ""
            self.terminal.paper(start + "".join(f"{line.rstrip()}\n" for line in lines))
        self.terminal.leave_line()
        return result

    def statistics(self) -> str:
        """The line that --stats asks for."""
        machine, seconds = self.machine, self.display.seconds_running
        time = duration(machine.microseconds)
        return f"{machine.instructions:,} instructions; {time} on a 1620; {seconds:.3f} s here."

    def _take_over(self) -> None:
        if not self.terminal.interactive:
            raise KeyboardInterrupt
        self._taken_over = True
        self.terminal.notice("Stopped. Type continue, or help.")

    def _report_stop(self, wanted: bool) -> bool:
        """Say why it stopped, if that is wanted or it is a check. Return whether the user knows."""
        stop, interactive = self.machine.stop, self.terminal.interactive
        if self._debugging and self.runner.supervisor.is_over and stop.reason != "halt":
            self.terminal.notice("The job is over.")
            return True
        if stop.reason == "typewriter":
            if interactive and self._debugging:
                report = reports.stop_report(self.debugger, "Ctrl-C gives the prompt.")
                self.terminal.notice(report)
            return interactive and wanted
        if not (wanted or stop.reason == "check"):
            return False
        advice = words_for(reports.remedy_for_stop(self.debugger)) if stop.reason == "check" else ""
        if interactive and stop.reason == "halt":
            advice = "Enter is START; or type help, or quit."
        elif interactive and (device := self.machine.awaited_device):
            advice = advice_for_wait(self.machine, device, at_prompt=True)
        self.terminal.notice(reports.stop_report(self.debugger, advice))
        return True

    def _report_final_stop(self) -> None:
        advice = words_for(reports.remedy_for_stop(self.debugger))
        if device := self.machine.awaited_device:
            advice = advice_for_wait(self.machine, device, at_prompt=False)
        self.terminal.notice(reports.stop_report(self.debugger, advice))

    def _follow_script(self, script: Script) -> None:
        if line := next(script, ""):
            with script.placing_errors():
                self._after_command(line, self.runner.execute(line))
        elif self._debugging and self.terminal.interactive:
            self.runner.script = None  # The prompt follows.
        else:
            self._input_ended = True

    def _take_line(self) -> None:
        typing = self.machine.stop.reason == "typewriter" and not self._taken_over
        terminal = self.terminal
        try:
            if typing:
                line = terminal.read_keys()
            else:
                line = terminal.read_command("1620> ", self.runner.commands.complete)
            self._lines_read += 1
            if line is None:
                self._input_ended = True
            elif typing:
                self.runner.execute(f'type "{unquoted(line.rstrip())}"')
            elif not line.lstrip().startswith("#"):
                command = line.strip() or self._default_command()
                self._after_command(command, self.runner.execute(command))
        except KeyboardInterrupt:
            if not terminal.interactive:
                raise
            self._taken_over = True
            terminal.notice(
                "\nThe read is still waiting: continue goes back to it." if typing else ""
            )
        except UserError as error:
            if not terminal.interactive:
                raise MediaError(
                    "standard input", with_advice(error), f"line {self._lines_read}"
                ) from None
            hint = ". Ctrl-C gives the prompt." if typing else ""
            terminal.notice(f"error: {with_advice(error)}{hint}")

    def _default_command(self) -> str:
        if self.machine.stop.needs_operator:
            return "start"
        return self._repeated_command or "continue"

    def _after_command(self, line: str, reply: str) -> None:
        if reply:
            self.terminal.notice(reply)
        if self.runner.commands.parse(line)[0].name in _REPEATABLE:
            self._repeated_command = line
        elif self.debugger.running:
            self._repeated_command, self._taken_over = "", False
