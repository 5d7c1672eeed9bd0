"""The language of scripts and of the prompt. One table gives the commands, help and completion."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Final, NamedTuple

from assembler.diagnostics import count as counted
from ibm1620 import reports
from ibm1620.fields import FORMS
from ibm1620.files import read_deck, read_tape, refuse_overwriting, typed_path
from ibm1620.operator import Operator

OPERATING: Final = "Operating"
DEBUGGING: Final = "Debugging"
FILES: Final = "Files"

_SHORT = {
    "b": "break",
    "c": "continue",
    "n": "next",
    "p": "show",
    "q": "quit",
    "s": "step",
    "?": "help",
}
_SHORT |= {"exit": "quit", "print": "show"}
_ON_OFF = {"on": True, "off": False}
_STOP_PROGRAM = {"stop": True, "program": False}


class Command(NamedTuple):
    group: str
    usage: str
    summary: str
    action: Callable[[str], str | None]


class Commands:
    """Without `files`, no command can read or write one."""

    def __init__(self, operator: Operator, *, files: bool = True) -> None:
        self.operator, self.debugger, self.machine = operator, operator.debugger, operator.machine
        self.spelling = "standard"
        self.folder = Path()  # A second place to look for the files that a script names.
        self.inputs: list[str] = []  # Files that must not be written over.
        self.table: dict[str, Command] = {}
        self._add_operating()
        self._add_debugging()
        if files:
            self.add(FILES, "cards FILE", "add cards to the hopper", self._cards)
            self.add(FILES, "tape FILE", "mount a tape on the reader", self._tape)
            self.add(
                FILES,
                "save FILE",
                "save the machine; run FILE or debug FILE resumes it",
                self._save,
            )

    def add(
        self, group: str, usage: str, summary: str, action: Callable[[str], str | None]
    ) -> None:
        self.table[usage.partition(" ")[0]] = Command(group, usage, summary, action)

    def _add_operating(self) -> None:
        operator, machine = self.operator, self.machine
        for usage, summary, action in (
            ("start", "press START; so does an empty line, at a halt", lambda _: operator.start()),
            (
                "type [TEXT]",
                "type at a read, then RELEASE and START",
                lambda text: operator.type(_unquoted(text)),
            ),
            ("release", "RELEASE and START, to leave a read", lambda _: operator.release()),
            ("insert DIGITS", "RESET, INSERT, type, RELEASE, START", operator.insert),
            ("load", "RESET, and LOAD on the card reader", lambda _: operator.load()),
            ("reset", "press RESET", lambda _: machine.press_reset()),
            (
                "save-key",
                "press SAVE, so that the next BB comes back here",
                lambda _: machine.press_save(),
            ),
            ("switch N on|off", "set a program switch", self._switch),
            ("overflow stop|program", "set the O'FLOW switch", self._overflow),
            ("io-check stop|program", "set the I/O CHECK switch", self._io_check),
            ("refeed", "move the punched cards to the hopper", self._refeed),
            (
                "status",
                "show the switches, indicators and counts",
                lambda _: reports.status_report(self.debugger),
            ),
            ("help [COMMAND]", "list the commands", self._help),
        ):
            self.add(OPERATING, usage, summary, action)

    def _add_debugging(self) -> None:
        debugger = self.debugger
        for usage, summary, action in (
            ("continue", "run on (c)", lambda _: debugger.aim()),
            (
                "step [N]",
                "run one instruction, or N (s)",
                lambda n: debugger.aim(steps=_count(n, 1)),
            ),
            (
                "next",
                "the same, but run a subroutine whole (n)",
                lambda _: debugger.aim(steps=1, over=True),
            ),
            ("back [N]", "undo one instruction, or N", self._back),
            ("reverse", "run back to the last breakpoint or watched store", self._reverse),
            ("last-write FIELD", "run back to the last store into a field", self._last_write),
            (
                "break [PLACE]",
                "stop at LABEL, LABEL+12, an address or line N; alone, list them (b)",
                self._break,
            ),
            ("watch FIELD [LENGTH]", "stop after each store into a field", self._watch),
            ("delete [PLACE]", "remove a breakpoint or a watch; alone, remove all", self._delete),
            (
                "show FIELD [FORM] [LENGTH]",
                "show it as declared, or as " + ", ".join(FORMS) + " (p)",
                self._show,
            ),
            (
                "set FIELD [FORM] VALUE",
                'set N -5, set NAME "ANN", set 500 digits ~12|, set LOOP B DONE',
                self._set,
            ),
            ("jump PLACE", "set the instruction counter", self._jump),
            ("where", "show the instruction, its source line and its fields", self._where),
            ("list [PLACE]", "show the source, or the instructions, near a place", self._list),
            (
                "branches [N]",
                "show the latest branches",
                lambda n: reports.branch_report(debugger, _count(n, 10)),
            ),
            (
                "profile [N|on|off|clear]",
                "show the lines that took the most 1620 time",
                self._profile,
            ),
        ):
            self.add(DEBUGGING, usage, summary, action)

    def parse(self, line: str) -> tuple[Command, str]:
        """The command that a line names, and the rest of the line."""
        word, argument = [*line.split(None, 1), "", ""][:2]
        name = _SHORT.get(word.lower(), word.lower())
        if name not in self.table:
            from difflib import get_close_matches

            close = get_close_matches(name, self.table, 1)
            hint = f"did you mean {close[0]}?" if close else "help lists them"
            raise ValueError(f"{word[:40]!r} is not a command; {hint}")
        command, argument = self.table[name], argument.strip()
        wanted = command.usage.partition(" ")[2]
        if (argument and not wanted) or (wanted and not wanted.startswith("[") and not argument):
            raise ValueError(f"the form of this command is: {command.usage}")
        return command, argument

    def execute(self, line: str) -> str:
        """Do what a line says, and return anything that there is to tell."""
        command, argument = self.parse(line)
        return command.action(argument) or ""

    def complete(self, line: str) -> list[str]:
        """What the last word of an unfinished line could be."""
        *before, word = line.split(" ")
        command = self.table.get(_SHORT.get(before[0], before[0])) if before else None
        if command is None or command.usage.startswith("help"):
            return [name for name in self.table if name.startswith(word.lower())]
        if "FILE" in command.usage:
            import glob

            found = glob.glob(glob.escape(typed_path(word)) + "*")  # noqa: PTH207
            return sorted(name + os.sep * Path(name).is_dir() for name in found)
        if len(before) == 1 and re.search("FIELD|PLACE", command.usage):
            return sorted(
                name for name in self.debugger.names.symbols if name.startswith(word.upper())
            )
        choices = (
            FORMS
            if "FORM" in command.usage
            else re.findall("[a-z]+", command.usage.partition(" ")[2])
        )
        return [choice for choice in choices if choice.startswith(word)]

    def _help(self, name: str) -> str:
        chosen = [
            c for word, c in self.table.items() if name in ("", word) or _SHORT.get(name) == word
        ]
        if not chosen:
            raise ValueError(f"{name} is not a command; help alone lists them")
        lines = []
        for group in dict.fromkeys(command.group for command in chosen):
            lines += [group, *(f"  {c.usage:27} {c.summary}" for c in chosen if c.group == group)]
        return "\n".join(lines)

    def _switch(self, argument: str) -> None:
        number, _, setting = " ".join(argument.split()).partition(" ")
        self.operator.switch(_count(number, 0), _choice(setting, _ON_OFF))

    def _overflow(self, setting: str) -> None:
        self.machine.stop_on_overflow = _choice(setting, _STOP_PROGRAM)

    def _io_check(self, setting: str) -> None:
        self.machine.stop_on_io_check = _choice(setting, _STOP_PROGRAM)

    def _refeed(self, _: str) -> str:
        if not self.machine.punch.stacker:
            raise ValueError("there are no punched cards in the stacker")
        cards = self.machine.punch.take()
        self.operator.cards(cards)
        return f"Moved {counted(len(cards), 'card')} to the hopper."

    def find(self, argument: str) -> str:
        name = typed_path(argument)
        beside = os.fspath(self.folder / name)
        return beside if not os.path.lexists(name) and os.path.lexists(beside) else name

    def _cards(self, name: str) -> None:
        self.operator.cards(read_deck(self.find(name), self.spelling))
        self.inputs.append(self.find(name))

    def _tape(self, name: str) -> None:
        self.operator.tape(read_tape(self.find(name), self.spelling))
        self.inputs.append(self.find(name))

    def _save(self, argument: str) -> str:
        from ibm1620.saving import save_machine

        name = typed_path(argument)
        refuse_overwriting([name], self.inputs)
        save_machine(name, self.machine, self.debugger.program)
        return f"Saved in {name}."

    def _back(self, count: str) -> str:
        reached = self.debugger.step_back(_count(count, 1))
        return ("" if reached else "This is as far back as is remembered.\n") + self._here()

    def _reverse(self, _: str) -> str:
        return (
            self._here()
            if self.debugger.run_back()
            else "No breakpoint or watched store comes before this."
        )

    def _last_write(self, place: str) -> str:
        field = self.debugger.names.field(place)
        if not self.debugger.run_back_to_write(place):
            return f"No instruction has stored into {field.name}, as far back as is remembered."
        return f"{self._here()}\nThis is about to store into {reports.field_line(self.debugger, field)}"

    def _here(self) -> str:
        return "\n".join(
            reports.instruction_lines(self.debugger, reports.current_address(self.debugger))
        )

    def _break(self, place: str) -> str:
        debugger = self.debugger
        addresses = [debugger.add_breakpoint(place)] if place else debugger.breakpoints
        lines = [f"Breakpoint at {reports.instruction_line(debugger, at)}" for at in addresses]
        lines += [] if place else [f"Watching {name}" for name in debugger.watches]
        return "\n".join(lines) or "There are no breakpoints or watches."

    def _watch(self, argument: str) -> str:
        place, _, length = _field_words(argument)
        self.debugger.add_watch(place, length)
        return f"Watching {reports.field_line(self.debugger, self.debugger.names.field(place, None, length))}"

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
        return reports.field_line(self.debugger, self.debugger.names.field(*_field_words(argument)))

    def _set(self, argument: str) -> str:
        forms = "|".join(FORMS)
        words = re.fullmatch(
            rf"(\S+)\s+(?:(?:as\s+)?({forms})\s+)?(?:=\s+)?(.+)", argument, re.IGNORECASE | re.ASCII
        )
        if not words:
            raise ValueError(f"the form of this command is: {self.table['set'].usage}")
        place, form, value = words[1], words[2] and words[2].lower(), words[3]
        form = form or ("text" if value.startswith('"') else None)
        field = self.debugger.names.field(place, form)
        self.debugger.set(place, _unquoted(value), form)
        return reports.field_line(self.debugger, field)

    def _jump(self, place: str) -> str:
        self.machine.ic = self.debugger.names.address(place)
        return self._here()

    def _where(self, _: str) -> str:
        operands = reports.operand_lines(self.debugger, reports.current_address(self.debugger))
        return "\n".join([self._here(), *operands])

    def _list(self, place: str) -> str:
        address = (
            self.debugger.names.address(place) if place else reports.current_address(self.debugger)
        )
        return reports.source_report(self.debugger, address)

    def _profile(self, argument: str) -> str | None:
        if argument.lower() in _ON_OFF:
            self.debugger.profiling = _ON_OFF[argument.lower()]
        elif argument.lower() == "clear":
            self.machine.watch.clear_profile()
        else:
            return reports.profile_report(self.debugger, _count(argument, 10))
        return None


def _unquoted(text: str) -> str:
    """Quotes keep the blanks at either end. The 1620's keyboard has none of its own."""
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def _count(text: str, default: int) -> int:
    if text and not re.fullmatch("[0-9]{1,15}", text):
        raise ValueError(f"expected a number, not {text[:40]!r}")
    return int(text) if text else default


def _choice(text: str, choices: dict[str, bool]) -> bool:
    if text.lower() not in choices:
        raise ValueError(f"expected {' or '.join(choices)}, not {text[:40]!r}")
    return choices[text.lower()]


def _field_words(argument: str) -> tuple[str, str | None, int | None]:
    """FIELD [as] [FORM] [LENGTH]"""
    place, *rest = re.sub(r"(?i)^line\s+", ":", argument).split()
    rest = [word.lower() for word in rest if word.lower() != "as"]
    length = _count(rest.pop(), 0) if rest and rest[-1].isdigit() else None
    return place, " ".join(rest) or None, length
