"""The lamps of a Model 1's console. They show the processor's own registers, from its cycles."""

import re
from collections import deque
from itertools import islice

from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.panel import Panel
from ibm1620.web.protocol import Message, Replies, message
from simulator.cycles.hardware import MARS, Cycle
from simulator.isa import Indicator
from simulator.machine import Machine
from simulator.stops import Cause

_MOST_CYCLES = 1500  # A longer instruction would keep STOP waiting, so its fetch is shown.
_GATES = {
    "div1": "DIV 1 CYCLE",
    "add": "DIV ADD",
    "last": "DIV LAST CYC",
    "recomp": "RE-COMP",
    "carry_in": "CARRY IN",
    "carry_out": "CARRY OUT",
    "rec": "REC CTRL",
    "true": "T/C 1",
    "indirect": "IA",
    "digit": "DIGIT",
    "sign": "DIV SIGN",
    "first": "FIRST CYCLE",
    "fm1": "FIELD MK 1",
    "fm2": "FIELD MK 2",
    "record_mark": "REC MARK",
    "branch": "BRCH",
}
_STEPS = {-1: ["DECR"], 1: ["INCR"], 2: ["INCR", "PLUS 2"], -2: ["DECR", "PLUS 2"], 0: ["BYPASS"]}
_INDICATORS = {
    Indicator.READ_CHECK: "RD CHK",
    Indicator.WRITE_CHECK: "WR CHK",
    Indicator.LAST_CARD: "LAST CARD",
    Indicator.HIGH: "H/P",
    Indicator.EQUAL: "E/Z",
    Indicator.OVERFLOW: "ARITH CHK",
    Indicator.EXPONENT_CHECK: "EXP CHK",
    Indicator.PARITY_EVEN: "MBR-E",
    Indicator.PARITY_ODD: "MBR-O",
}
_NO_FEED = {
    "card reader": ["READER NO FEED", "RDR FEED"],
    "card punch": ["PUNCH NO FEED", "PCH FEED"],
}


class Lamps(Panel):
    """The view of the lamps. It keeps the latest cycle, as the registers would."""

    def __init__(self, console: ConsoleRoom) -> None:
        self._console = console
        self._seen: object = None
        self._machine: Machine | None = None
        self._cycle: Cycle | None = None
        self._next, self._words, self._count = "I-1", "", 0

    def views(self) -> Replies:
        """The lamps, if the machine is a Model 1."""
        machine, is_running = self._console.machine, self._console.runner.busy
        if machine.model != 1:
            return []
        if machine is not self._machine:
            self._machine, self._cycle, self._seen = machine, None, None
        if (now := (machine.steps, machine.within, machine.stop, is_running)) != self._seen:
            self._seen = now
            self._find_cycle(machine, is_running)
        return [self._view(machine, is_running)]

    def _find_cycle(self, machine: Machine, is_running: bool) -> None:
        self._next, self._words = "I-1", ""
        if is_running:  # The lamps catch one of the cycles that are flashing by.
            cycles = [*islice(machine.cycles(), 2 + machine.microseconds // 20 % 23)]
            if len(cycles) > 1:
                self._cycle, self._next, self._count = cycles[-2], cycles[-1].name, len(cycles) - 1
        elif machine.within and (position := machine.cycle_position()):
            self._cycle, self._count = position.latest, machine.within.cycles
            self._next = position.following.name if position.following else ""
            self._words = f"Cycle {self._count}, trigger {position.latest.name}: {position.latest}"
        elif machine.stop.cause is Cause.NOT_STARTED:  # RESET clears gates, but not registers.
            self._cycle = self._cycle and self._cycle._replace(gates=frozenset(), source="")
        else:
            self._find_last_cycle(machine)

    def _find_last_cycle(self, machine: Machine) -> None:
        """Run the latest instruction again on a copy, cycle by cycle."""
        before = self._console.debugger.before_last_step()
        cycles = before.cycles() if before and before.unfinished is None else None
        fetch = [*islice(cycles or (), 8)]
        rest = deque(enumerate(islice(cycles or (), _MOST_CYCLES), 9), maxlen=1)
        if machine.unfinished is not None:
            self._next = "31" if machine.awaited_device else ""
        if not (cycles and fetch):
            self._cycle = None
            self._words = "The registers are dark, since the last cycle is not known." * bool(
                before
            )
            return
        is_whole = bool(cycles.ending and rest)
        self._count, self._cycle = rest[0] if is_whole else (len(fetch), fetch[-1])
        if machine.awaited_device or cycles.ending in ("done", "halt", "check"):
            self._words = f"The last cycle, trigger {self._cycle.name}: {self._cycle}"
        else:
            self._words = "The registers show only the fetch of the last instruction."

    def _view(self, machine: Machine, is_running: bool) -> Message:
        cycle = self._cycle
        registers = dict.fromkeys(MARS, "00000") | dict(cycle.registers if cycle else {})
        if not machine.within:
            registers |= machine.held_addresses
        digits = {"MAR": [*map(int, f"{cycle.mar:05}")]} if cycle else {}
        if cycle:
            digits |= {"OP": [*cycle.op], "MQ": [cycle.multiplier], "SENSE": [*cycle.sense]}
            digits |= {"MBR": [*cycle.mbr], "MDR": [cycle.mdr], "DR": [*cycle.dr]}
        return message(
            "lamps",
            lit=sorted(
                {self._next, *self._lit_gates(), *self._lit_status(machine, is_running)} - {""}
            ),
            digits=digits,
            addresses=registers,
            is_between=not is_running and machine.unfinished is None,
            words=self._words,
        )

    def _lit_gates(self) -> list[str]:
        lit = ["I TIME" if re.match("I|4[6-9]", self._next) else "E TIME"]
        if cycle := self._cycle:
            lit += [_GATES[gate] for gate in cycle.gates]
            lit += _STEPS[cycle.step] if cycle.source else []
            lit += ["ODD"] * (cycle.mar % 2) + ["GR 50"] * (cycle.mar >= 5000)
            lit += ["A ADV"] * (self._count % 2)
        return lit

    def _lit_status(self, machine: Machine, is_running: bool) -> list[str]:
        stop, is_over = machine.stop, self._console.runner.supervisor.is_over
        is_waiting = stop.reason in ("typewriter", "no-feed") and not (is_running or is_over)
        lit = ["POWER ON", "POWER READY"]
        lit += (name for number, name in _INDICATORS.items() if machine.indicators[number])
        lit += ["RUN"] if is_running or is_waiting else ["MANUAL", "STOP"]
        if is_running or (machine.unfinished is not None and not is_over):
            lit.append("AUTOMATIC")
        if is_waiting:
            lit += ["I/O HOLD", "R/W CALL", *_NO_FEED.get(stop.device or "", [])]
            lit += ["INSERT", "INSERT 2"] * machine.is_inserting
        if "PR-1" in machine.held_addresses:
            lit += ["SAVE", "SAVE 2"]
        if stop.reason == "check" and not is_running:
            lit += ["CHECK STOP", *["MAR CHK"] * machine.needs_reset]
        return lit
