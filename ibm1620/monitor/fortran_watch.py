"""Watching a FORTRAN program run, and placing each of its faults at a line of the source."""

from dataclasses import dataclass
from typing import NamedTuple

from cards.code import VALUE
from ibm1620.console.supervisor import Notes
from ibm1620.debug.reports import MONITOR_EXIT, caller_lines
from ibm1620.files.source_lines import JobCard
from ibm1620.fortran.source_map import FortranMap
from ibm1620.fortran.subscripts import SubscriptChecks
from ibm1620.monitor import release
from ibm1620.monitor.input_fields import InputField, misfit, next_field
from simulator.machine import Machine
from simulator.watch import Limit, Lookout

_MOST_TOLD = 10  # Places, for one kind of fault.


class WatchedProgram:
    """What is known of a program in core. One whose source is not in the job has no `map`."""

    def __init__(self, source_map: FortranMap | None) -> None:
        self.map = source_map
        self.subscripts = source_map and SubscriptChecks(source_map)
        limits = {release.NEXT_FIELD: [Limit()], release.END_OF_LIST: [Limit()]}
        limits |= self.subscripts.limits if self.subscripts else {}
        units = source_map.units.values() if source_map else ()
        code = [
            range(one.lines[0].address, one.lines[-1].address + one.lines[-1].length)
            for one in units
        ]
        code.append(range(MONITOR_EXIT, MONITOR_EXIT + 1))  # Monitor's return is no line's cost.
        self.lookout = Lookout(code, limits)

    def places(self, address: int) -> str:
        """A line of text for the statement that an address is working for, and for each caller."""
        lines = caller_lines(self.map, address) if self.map else ()
        return "".join(f"\n  {line}" for line in lines)


class Fault(NamedTuple):
    """A fault that has been told, such as "ER F6" at some line."""

    kind: str
    place: str


class Count(NamedTuple):
    """How often a kind of fault has come."""

    kind: str
    times: int


@dataclass
class FortranWatch(Notes):
    """Follows the library through each line of input and output, and words what goes wrong.

    Each method returns what the user is to be told, if anything. Each kind of fault is told once
    at each of its first ten places, and otherwise only counted for `summary`.
    """

    #: The card that is being read, and the field that the library has last gone to.
    card: JobCard | None = None
    field: InputField | None = None
    #: The field before that, which is the card's last if the list now ends.
    field_read: InputField | None = None
    told: tuple[Fault, ...] = ()
    counts: tuple[Count, ...] = ()

    def note_card(self, card: JobCard | None, program: WatchedProgram, machine: Machine) -> str:
        """Take note that a card has been read; or, with None, that the list has ended."""
        text = self._misfit(self.field_read, program, machine, is_last=True)
        self.card, self.field, self.field_read = card, None, None
        return text

    def at_alarm(self, address: int, program: WatchedProgram, machine: Machine) -> str:
        """Look at the machine where the program's lookout has asked for that."""
        if address == release.END_OF_LIST:
            return self.note_card(None, program, machine)
        if address == release.NEXT_FIELD:
            done, self.field = self.field, next_field(machine)
            if not done:
                return ""
            if not self.card:
                return self._lost_digit(done, program, machine)
            self.field_read = done
            return self._misfit(done, program, machine, is_last=False)
        complaint = program.subscripts and program.subscripts.complaint(address)
        if complaint and self._is_new("A subscript out of range", program.places(address)):
            return f"{complaint}. The program goes on.{program.places(address)}"
        return ""

    def _misfit(
        self, field: InputField | None, program: WatchedProgram, machine: Machine, *, is_last: bool
    ) -> str:
        if not (field and self.card and (how := misfit(self.card.text, field, is_last=is_last))):
            return ""
        where, self.field_read = self._card_place(), None
        if not self._is_new("A number out of its columns", where):
            return ""
        return f"{where}: {how}.{program.places(machine.ic)}"

    def _card_place(self) -> str:
        line = self.card and self.card.line
        return f"{line.file}:{line.number}" if line else "A card"

    def _lost_digit(self, field: InputField, program: WatchedProgram, machine: Machine) -> str:
        """PRINT takes a line's first character to move the paper, even from a number."""
        if field.start or field.kind not in "IFE":
            return ""
        if not any(digit & VALUE for digit in machine.core.read(release.LINE - 1, 2)):
            return ""
        line = program.map and program.map.line_at(machine.watch.caller)
        if not (line and line.statement.code.startswith("PRINT")):
            return ""
        if not self._is_new("A number that PRINT cut short", str(line.address)):
            return ""
        return (
            f"PRINT has lost the first character of a number that fills its {field}, because "
            f"a line's first character moves the paper. Put 1X, before it."
            f"{program.places(machine.ic)}"
        )

    def error(self, code: str, value: str, program: WatchedProgram, machine: Machine) -> str:
        """Explain an ER of FORTRAN's library."""
        cause = release.RUN_TIME_ERRORS.get(code, "FORTRAN's library found an error")
        text = f"ER {code}: {cause}.{value and f' The value is {value}.'} The program goes on."
        if code == "F7" and self.card and (field := self.field):
            found = self.card.text[field.start : field.end]
            text += f'\n  {self._card_place()}: {field} cannot read "{found}", in {field.columns}'
            self.field = None
        places = program.places(machine.ic)
        where = self._card_place() if code == "F7" and self.card else places
        return text + places if self._is_new(f"ER {code}", where) else ""

    def _is_new(self, kind: str, place: str) -> bool:
        """Count a fault, and return whether to tell of it: once at each of the first places."""
        counts, told = dict(self.counts), [fault.place for fault in self.told if fault.kind == kind]
        self.counts = tuple(map(Count._make, (counts | {kind: counts.get(kind, 0) + 1}).items()))
        if is_new := place not in told and len(told) < _MOST_TOLD:
            self.told += (Fault(kind, place),)
        return is_new

    def summary(self) -> list[str]:
        """A line for each kind of fault that came more often than it was told. It is given once."""
        counts, self.counts = self.counts, ()
        told = [fault.kind for fault in self.told]
        return [
            f"{kind} came {times:,} times." for kind, times in counts if times > told.count(kind)
        ]
