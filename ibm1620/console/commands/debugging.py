"""The commands that drive the debugger, such as step, break and show."""

import re

from cards.errors import UserError
from ibm1620.console.commands.arguments import ON_OFF, Rows, count_in, unquoted
from ibm1620.debug import reports
from ibm1620.debug.debugger import Debugger
from ibm1620.debug.places import FORMS


class Debugging:
    """The debugging commands. Each takes the rest of its line, and returns any reply."""

    def __init__(self, debugger: Debugger) -> None:
        self.debugger, self.machine = debugger, debugger.machine

    def rows(self) -> Rows:
        """Return the usage, summary and action of each command."""
        return (
            (
                "continue",
                "run until something stops it (c)",
                lambda _: self.debugger.set_run_target(),
            ),
            ("step [N]", "run one instruction, or N (s)", self._step),
            ("next", "run one instruction, or a whole subroutine (n)", self._next),
            ("back [N]", "undo one instruction, or N", self._back),
            ("reverse", "run back to the last breakpoint or watched store", self._reverse),
            ("last-write FIELD", "run back to the last store into a field", self._last_write),
            ("break [PLACE]", "stop at LABEL+12, 402 or line N; alone, list (b)", self._break),
            ("watch FIELD [LENGTH]", "stop after each store into a field", self._watch),
            ("delete [PLACE]", "remove a breakpoint or a watch; alone, remove all", self._delete),
            ("show FIELD [FORM] [LENGTH]", f"FORM is {', '.join(FORMS)} (p)", self._show),
            ("set FIELD [FORM] VALUE", 'set N -5, set NAME "ANN", set LOOP B DONE', self._set),
            ("jump PLACE", "set the instruction counter", self._jump),
            ("where", "show the instruction, its source line and its fields", self._where),
            ("list [PLACE]", "show the source, or the instructions, near a place", self._list),
            ("branches [N]", "show the latest branches", self._branches),
            ("profile [N|on|off|clear]", "show the lines that took most 1620 time", self._profile),
        )

    def _step(self, count: str) -> None:
        self.debugger.set_run_target(steps=count_in(count, 1))

    def _next(self, _: str) -> None:
        self.debugger.set_run_target(steps=1, over=True)

    def _branches(self, count: str) -> str:
        return reports.branch_report(self.debugger, count_in(count, 10))

    def _back(self, count: str) -> str:
        reached = self.debugger.step_back(count_in(count, 1))
        return (
            "" if reached else "The history goes back no further.\n"
        ) + self._current_instruction()

    def _reverse(self, _: str) -> str:
        found = self.debugger.run_back()
        return (
            self._current_instruction()
            if found
            else "No breakpoint or watched store comes before this."
        )

    def _last_write(self, place: str) -> str:
        field = self.debugger.names.field(place)
        if not self.debugger.run_back_to_write(place):
            return f"No instruction has stored into {field.name} since the history began."
        now = reports.field_line(self.debugger, field)
        return f"{self._current_instruction()}\nThis is about to store into {now}"

    def _current_instruction(self) -> str:
        return "\n".join(reports.instruction_lines(self.debugger, self.debugger.address))

    def _break(self, place: str) -> str:
        debugger = self.debugger
        addresses = [debugger.add_breakpoint(place)] if place else debugger.breakpoints
        lines = [f"Breakpoint at {reports.instruction_line(debugger, at)}" for at in addresses]
        lines += [] if place else [f"Watching {name}" for name in debugger.watches]
        return "\n".join(lines) or "There are no breakpoints or watches."

    def _watch(self, argument: str) -> str:
        place, _, length = field_words(argument)
        self.debugger.add_watch(place, length)
        field = self.debugger.names.field(place, None, length)
        return f"Watching {reports.field_line(self.debugger, field)}"

    def _delete(self, place: str) -> None:
        debugger = self.debugger
        if place.upper() in debugger.watches:
            debugger.remove_watch(place)
        elif place:
            debugger.remove_breakpoint(place)
        else:
            for address in debugger.breakpoints:
                debugger.remove_breakpoint(address)
            for name in debugger.watches:
                debugger.remove_watch(name)

    def _show(self, argument: str) -> str:
        return reports.field_line(self.debugger, self.debugger.names.field(*field_words(argument)))

    def _set(self, argument: str) -> str:
        forms = "|".join(FORMS)
        words = re.fullmatch(
            rf"(\S+)\s+(?:(?:as\s+)?({forms})\s+)?(?:=\s+)?(.+)", argument, re.IGNORECASE | re.ASCII
        )
        if not words:
            raise UserError("set needs a field and a value")
        place, form, value = words[1], words[2] and words[2].lower(), words[3]
        form = form or ("text" if value.startswith('"') else None)
        field = self.debugger.names.field(place, form)
        self.debugger.set(place, unquoted(value), form)
        line = reports.field_line(self.debugger, field)
        if not form and self.debugger.sets_only_the_exponent(place, value):
            line += f"\nThat set the exponent. For the number, write: set {place} float {value}"
        return line

    def _jump(self, place: str) -> str:
        self.machine.ic = self.debugger.names.address(place)
        return self._current_instruction()

    def _where(self, _: str) -> str:
        operands = reports.operand_lines(self.debugger, self.debugger.address)
        return "\n".join([self._current_instruction(), *operands])

    def _list(self, place: str) -> str:
        address = self.debugger.names.address(place) if place else self.debugger.address
        return reports.source_report(self.debugger, address)

    def _profile(self, argument: str) -> str | None:
        if argument.lower() in ON_OFF:
            self.debugger.profiling = ON_OFF[argument.lower()]
        elif argument.lower() == "clear":
            self.machine.watch.clear_profile()
        else:
            return reports.profile_report(self.debugger, count_in(argument, 10))
        return None


def field_words(argument: str) -> tuple[str, str | None, int | None]:
    """Split an argument of the form `FIELD [as] [FORM] [LENGTH]` into place, form and length."""
    place, *rest = re.sub(r"(?i)^line\s+", ":", argument).split()
    rest = [word.lower() for word in rest if word.lower() != "as"]
    length = count_in(rest.pop(), 0) if rest and rest[-1].isdigit() else None
    return place, " ".join(rest) or None, length
