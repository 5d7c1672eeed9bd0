"""The supervisor of a program of the library, which follows what the catalogue says of it."""

from dataclasses import dataclass

from ibm1620.console.supervisor import Supervisor
from ibm1620.debug.debugger import Debugger
from ibm1620.library.catalogue import Entry, find_entry
from simulator.devices.device import Device
from simulator.machine import Machine


@dataclass
class Routine(Supervisor):
    """Does the opening steps, explains the program's messages, and knows its last halt."""

    entry_name: str = ""
    steps: tuple[str, ...] = ()  # Those that are still to be done.
    compilers_paper: str = ""
    failure: str = ""
    line: str = ""  # The line of paper that is being typed.
    pieces_read: int = 0

    takes_printout = True

    @property
    def _entry(self) -> Entry:
        return find_entry(self.entry_name)

    @property
    def listens(self) -> bool:
        """Whether the program has messages to look for."""
        return bool(self._entry.failures or self._entry.explanations)

    @property
    def problems(self) -> tuple[str, ...]:
        """Why the program failed, if it did."""
        return (self.failure,) if self.failure else ()

    @property
    def shown_devices(self) -> tuple[str, ...]:
        """The devices that hold the program's result."""
        return tuple(self._entry.shows)

    def listing(self) -> str:
        """What the compiler typed."""
        return self.compilers_paper and f"{self.compilers_paper}\n"

    def after_transfer(self, machine: Machine, device: Device, address: int) -> bool:
        """Look for the entry's messages. The run ends with the line that tells of a failure."""
        log = machine.typewriter.log
        text, self.pieces_read = self.line + "".join(log.since(self.pieces_read)), log.end
        self.line = text.rpartition("\n")[2]
        for message, meaning in self._entry.explanations.items():
            explanation = f"{message}: {meaning}."
            if message in text and all(one.text != explanation for one in self.notices):
                self.notify(machine, explanation, kind="problem")
        for message, meaning in self._entry.failures.items():
            if message in text:
                self.failure = f"{message}: {meaning}"
        self.is_over = bool(self.failure) and "\n" in text
        return self.is_over

    def at_stop(self, machine: Machine) -> str:
        """Give the next opening step; or, after those, see whether the program is over."""
        stop, entry = machine.stop, self._entry
        if self.steps and not self.failure:
            step, self.steps = self.steps[0], self.steps[1:]
            return step
        if stop.reason == "halt":
            self.failure = self.failure or entry.failing_halts.get(str(stop.address), "")
            self.is_over = entry.ends_at_halt or stop.address in entry.ends_at
        self.is_over |= bool(self.failure)
        return ""

    def run_to_entry(self, debugger: Debugger) -> bool:
        """Stop before the loader, since the opening steps are yet to take it through."""
        return debugger.machine.steps == 0

    def saved_name(self) -> str:
        """Its name in a saved machine."""
        return "library"
