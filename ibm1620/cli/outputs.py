"""Carrying what the punches and the printer write to the user's files, as it is written."""

from collections.abc import Callable

from cards.text import count
from ibm1620.storage.writing import GrowingFile, append_bytes
from simulator.devices.card_unit import CardPunch
from simulator.devices.paper_tape import TapePunch
from simulator.devices.printer import Printer
from simulator.machine import Machine


class _Spool:
    """One device's output. What the debugger makes it write a second time is not added again."""

    def __init__(self, device: CardPunch | TapePunch | Printer) -> None:
        self.device = device
        self.sink: Callable[[list[str]], None] | None = None
        self.mark = device.log.end
        self._written = device.log

    def flush(self) -> None:
        log = self.device.log
        if self.sink is None or log.end == self.mark:
            return
        new, old = log.since(self.mark), self._written.since(self.mark)
        same = next((n for n, piece in enumerate(new) if [piece] != old[n : n + 1]), len(new))
        if new[same:]:
            self.sink(new[same:])
            self._written = log
        self.mark = log.end


class Outputs:
    """Each file is added to, never replaced. Cards that have no file yet wait in the stacker."""

    def __init__(self, machine: Machine) -> None:
        self._cards, self._tape = _Spool(machine.punch), _Spool(machine.tape_punch)
        self._print = _Spool(machine.printer)
        machine.tape_punch.ready = machine.printer.ready = False

    def attach_punch(self, name: str) -> None:
        self._attach(self._cards, GrowingFile(name).add)

    def attach_tape_punch(self, name: str) -> None:
        file = GrowingFile(name, tape=True)
        self._attach(self._tape, lambda pieces: file.add("".join(pieces).encode("latin-1")))

    def attach_printer(self, name: str) -> None:
        append_bytes(name, b"")
        self._attach(self._print, lambda pieces: append_bytes(name, "".join(pieces).encode()))

    def _attach(self, spool: _Spool, sink: Callable[[list[str]], None]) -> None:
        spool.sink = sink
        self.flush()

    def flush(self) -> None:
        for spool in self._cards, self._tape, self._print:
            spool.flush()
            if spool.sink:  # Even after the debugger has gone back to before it was attached.
                spool.device.ready = True

    def unsaved(self) -> str:
        """A warning, if cards are about to be lost."""
        number = self._cards.device.log.end - self._cards.mark
        if self._cards.sink or number <= 0:
            return ""
        return f"It punched {count(number, 'card')}. To keep them, use --punch FILE."
