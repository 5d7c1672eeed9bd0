"""The commands that drive the debugger, such as step, break and show."""

import re

from cards.errors import UserError
from cards.text import count
from ibm1620.console.commands.arguments import ON_OFF, Rows, parse_count, unquoted
from ibm1620.debug import reports
from ibm1620.debug.browsing import matching
from ibm1620.debug.debugger import Debugger
from ibm1620.debug.places import FORMS

_MOST_FOUND = 40  # The number of addresses that `find` lists.
# The argument of `break`. The count may come before the condition or after it.
_BREAK = r"(.+?)(?:\s+after\s+(\S+))?(?:\s+if\b\s*(.*?))?(?:\s+after\s+([^\s\"]+))?"

_CYCLES_SHOWN, _MOST_CYCLES_SHOWN = 100, 10_000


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
            ("step [N|line]", "run one instruction, N, or to the next line (s)", self._step),
            ("next [line]", "the same, but run a call whole (n)", self._next),
            ("finish", "run until this subroutine returns", self._finish),
            ("until PLACE", "run until it comes to a place (u)", self._until),
            ("back [N|line]", "undo one instruction, N, or a line", self._back),
            ("reverse", "run back to the last breakpoint or watched store", self._reverse),
            ("last-write FIELD", "run back to the last store into a field", self._last_write),
            (
                "break [PLACE] [if TEST] [after N]",
                "stop at LABEL+12, 402 or line N; alone, list (b)",
                self._break,
            ),
            ("watch FIELD [LENGTH]", "stop after each store into a field", self._watch),
            ("delete [PLACE]", "remove a breakpoint or a watch; alone, remove all", self._delete),
            ("show FIELD [FORM] [LENGTH]", f"FORM is {', '.join(FORMS)} (p)", self._show),
            ("display [FIELD] [FORM] [LENGTH]", "show a field at every stop", self._display),
            ("undisplay [FIELD]", "stop showing a field; alone, all", self._undisplay),
            ("set FIELD [FORM] VALUE", 'set N -5, set NAME "ANN", set LOOP B DONE', self._set),
            ("jump PLACE", "set the instruction counter", self._jump),
            ("where", "show the instruction, its source line and its fields", self._where),
            ("cycles [N]", "tell the next instruction's memory cycles, or N", self._cycles),
            ("backtrace", "show the calls that led here (bt)", self._backtrace),
            ("list [PLACE]", "show the source, or the instructions, near a place", self._list),
            ("symbols [PATTERN]", "list the symbols, or those like ROW or R*", self._symbols),
            ("find VALUE", 'search core: find 4900, find ~12, find "ANN"', self._find),
            ("dump PLACE [LENGTH]", "show 100 digits of core, or LENGTH (x)", self._dump),
            ("branches [N]", "show the latest branches", self._branches),
            ("profile [N|on|off|clear]", "show the lines that took most 1620 time", self._profile),
        )

    def _step(self, argument: str) -> None:
        if argument.lower() == "line":
            self.debugger.set_line_target()
        else:
            self.debugger.set_run_target(steps=parse_count(argument, 1))

    def _next(self, line: str) -> None:
        if line.lower() == "line":
            self.debugger.set_line_target("calls")
        elif line:
            raise UserError("the form of this command is: next [line]")
        else:
            self.debugger.set_run_target(steps=1, over=True)

    def _finish(self, _: str) -> None:
        if self.debugger.names.source.open_calls(self.debugger.address):
            self.debugger.set_line_target("routine")
        else:
            self.debugger.set_run_target(until=self.debugger.return_address())

    def _until(self, place: str) -> None:
        self.debugger.set_run_target(until=place)

    def _backtrace(self, _: str) -> str:
        return reports.call_report(self.debugger)

    def _branches(self, argument: str) -> str:
        return reports.branch_report(self.debugger, parse_count(argument, 10))

    def _back(self, argument: str) -> str:
        if argument.lower() == "line":
            reached = self.debugger.step_back_line()
        else:
            reached = self.debugger.step_back(parse_count(argument, 1))
        return ("" if reached else "The history goes back no further.\n") + self._new_position()

    def _reverse(self, _: str) -> str:
        found = self.debugger.run_back()
        return (
            self._new_position() if found else "No breakpoint or watched store comes before this."
        )

    def _last_write(self, place: str) -> str:
        field = self.debugger.names.field(place)
        if not self.debugger.run_back_to_write(place):
            return f"No instruction has stored into {field.name} since the history began."
        now = reports.field_line(self.debugger, field)
        return self._new_position(f"This is about to store into {now}")

    def _current_instruction(self) -> str:
        return "\n".join(reports.instruction_lines(self.debugger, self.debugger.address))

    def _new_position(self, *remarks: str) -> str:
        displays = reports.display_lines(self.debugger)
        return "\n".join([self._current_instruction(), *remarks, *displays])

    def _break(self, argument: str) -> str:
        debugger = self.debugger
        if words := re.fullmatch(_BREAK, argument, re.IGNORECASE):
            after = parse_count(words[2] or words[4] or "", 0)
            address = debugger.add_breakpoint(words[1], words[3], after)
            return reports.breakpoint_line(debugger, address)
        lines = [reports.breakpoint_line(debugger, at) for at in debugger.breakpoints]
        lines += [f"Watching {name}" for name in debugger.watches]
        return "\n".join(lines) or "There are no breakpoints or watches."

    def _display(self, argument: str) -> str:
        if argument:
            self.debugger.add_display(*field_words(argument))
        return "\n".join(reports.display_lines(self.debugger)) or "No field is being displayed."

    def _undisplay(self, argument: str) -> None:
        every_place = [display.place for display in self.debugger.displays]
        for place in [field_words(argument)[0]] if argument else every_place:
            self.debugger.remove_display(place)

    def _symbols(self, pattern: str) -> str:
        program, names, lines = self.debugger.program, self.debugger.names, []
        if not names.is_sps:
            variables = matching(names.source.field_names(), pattern)
            return reports.variable_report(self.debugger, variables)
        if not program:
            raise UserError("symbols need the program's source, and none is loaded")
        for name, address in self.debugger.symbols(pattern).items():
            statement, length = program.definition(name), program.lengths[name]
            size = "" if statement.is_instruction or not length else count(length, "digit")
            lines.append(
                f"{name:8} {address:05d}  {statement.operation:4} {size:12} "
                f"{statement.file}:{statement.line}"
            )
        return "\n".join(lines) or f"No symbol matches {pattern or '*'}."

    def _find(self, value: str) -> str:
        form = "text" if value.startswith('"') else "digits"
        found, name = self.debugger.find(unquoted(value), form), self.debugger.names.name
        if not found:
            return "That is nowhere in core."
        lines = [
            f"{at:05d}  {'' if name(at).isdigit() else name(at)}" for at in found[:_MOST_FOUND]
        ]
        more = f"; these are the first {_MOST_FOUND}" if len(found) > _MOST_FOUND else ""
        return "\n".join([*map(str.rstrip, lines), f"Found at {count(len(found), 'place')}{more}."])

    def _dump(self, argument: str) -> str:
        place, form, length = field_words(argument)
        if form:
            raise UserError(f"expected a length, not {form[:40]!r}")
        return self.debugger.dump(place, 100 if length is None else length)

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
            rf"(\S+)\s+(?:(?:as\s+)?({forms})\s+)?(?:=\s+)?(.+)",
            _without_inner_blanks(argument),
            re.IGNORECASE | re.ASCII,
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
        return self._new_position()

    def _where(self, _: str) -> str:
        operands = reports.operand_lines(self.debugger, self.debugger.address)
        return "\n".join([self._current_instruction(), *operands])

    def _cycles(self, argument: str) -> str:
        most = min(parse_count(argument, _CYCLES_SHOWN), _MOST_CYCLES_SHOWN)
        cycles, remark = self.debugger.machine.cycles().told(most)
        lines = [self._current_instruction(), *(cycle.line for cycle in cycles), remark]
        return "\n".join(filter(None, lines))

    def _list(self, place: str) -> str:
        address = self.debugger.names.address(place) if place else self.debugger.address
        overlay = self.debugger.names.overlay_of(place) if place else None
        return reports.source_report(self.debugger, address, overlay=overlay)

    def _profile(self, argument: str) -> str | None:
        if argument.lower() in ON_OFF:
            self.debugger.profiling = ON_OFF[argument.lower()]
        elif argument.lower() == "clear":
            self.machine.watch.clear_profile()
        else:
            return reports.profile_report(self.debugger, parse_count(argument, 10))
        return None


def _without_inner_blanks(argument: str) -> str:
    """Close up the subscripts of a place that begins an argument, as in `M(1, 2)`."""
    return re.sub(r"^\S*\([^)]*\)", lambda place: place[0].replace(" ", ""), argument)


def field_words(argument: str) -> tuple[str, str | None, int | None]:
    """Split an argument of the form `FIELD [as] [FORM] [LENGTH]` into place, form and length."""
    argument = _without_inner_blanks(re.sub(r"\s*([-+])\s*", r"\1", argument))
    place, *rest = re.sub(r"(?i)^line\s+", ":", argument).split()
    rest = [word.lower() for word in rest if word.lower() != "as"]
    length = parse_count(rest.pop(), 0) if rest and rest[-1].isdigit() else None
    return place, " ".join(rest) or None, length
