"""The language of scripts and of the prompt. One table gives the commands, help and completion."""

import os
import re
from pathlib import Path
from typing import Final, NamedTuple

from cards.errors import UserError
from ibm1620.console.commands.arguments import Action
from ibm1620.console.commands.debugging import Debugging
from ibm1620.console.commands.operating import Operating
from ibm1620.console.operator import Operator
from ibm1620.debug.places import FORMS
from ibm1620.files.reading import typed_path

OPERATING: Final = "Operating"
DEBUGGING: Final = "Debugging"
FILES: Final = "Files"

_USAGE_WIDTH = 27
_ALIASES = {
    "?": "help",
    "b": "break",
    "bt": "backtrace",
    "c": "continue",
    "exit": "quit",
    "n": "next",
    "p": "show",
    "print": "show",
    "q": "quit",
    "s": "step",
    "u": "until",
    "x": "dump",
}


class Command(NamedTuple):
    """One row of the table of commands."""

    group: str
    usage: str
    summary: str
    action: Action

    @property
    def name(self) -> str:
        """The word that calls it."""
        return self.usage.partition(" ")[0]


class Commands:
    """The commands of scripts and of the prompt. Those that name a file are added by `RunFiles`."""

    def __init__(self, operator: Operator) -> None:
        self.debugger = operator.debugger
        self.table: dict[str, Command] = {}
        for row in Operating(operator).rows():
            self.add(OPERATING, *row)
        self.add(OPERATING, "help [COMMAND]", "list the commands", self._help)
        for row in Debugging(self.debugger).rows():
            self.add(DEBUGGING, *row)

    def names_a_file(self, name: str) -> bool:
        """Whether a word is that of a command which reads or writes a file, offered here or not."""
        devices = self.debugger.machine.devices
        options = [one.action for one in devices.inputs] + [one.option for one in devices.outputs]
        options += [one.save_option for one in devices if one.save_option]
        return name in ("save", "reload", *(option.name for option in options))

    def add(self, group: str, usage: str, summary: str, action: Action) -> None:
        """Add a command, whose name is the first word of its usage."""
        command = Command(group, usage, summary, action)
        self.table[command.name] = command

    def parse(self, line: str) -> tuple[Command, str]:
        """The command that a line names, and the rest of the line."""
        word, argument = [*line.split(None, 1), "", ""][:2]
        name = _ALIASES.get(word.lower(), word.lower())
        if name not in self.table and self.names_a_file(name):
            raise UserError(f"{name} cannot name a file here; drop or download it at the console")
        if name not in self.table:
            from difflib import get_close_matches

            close = get_close_matches(name, self.table, 1)
            hint = f"did you mean {close[0]}?" if close else "help lists them"
            raise UserError(f"{word[:40]!r} is not a command; {hint}")
        command, argument = self.table[name], argument.strip()
        wanted = command.usage.partition(" ")[2]
        if (argument and not wanted) or (wanted and not wanted.startswith("[") and not argument):
            raise UserError(f"the form of this command is: {command.usage}")
        return command, argument

    def execute(self, line: str) -> str:
        """Do what a line says, and return the reply, which may be empty."""
        command, argument = self.parse(line)
        return command.action(argument) or ""

    def complete(self, line: str) -> list[str]:
        """The words that could finish the last word of a line."""
        *before, word = line.split(" ")
        command = self.table.get(_ALIASES.get(before[0], before[0])) if before else None
        if command is None or command.usage.startswith("help"):
            return [name for name in self.table if name.startswith(word.lower())]
        if "FILE" in command.usage:
            import glob

            found = glob.glob(glob.escape(typed_path(word)) + "*")  # noqa: PTH207
            return sorted(name + os.sep if Path(name).is_dir() else name for name in found)
        wants_name = len(before) == 1 or "if" in before
        if wants_name and re.search("FIELD|PLACE|PATTERN", command.usage):
            start = re.split(r"[-+*(<>]", word)[-1]  # The last name in a place such as TABLE(I).
            lead, names = word.removesuffix(start), self.debugger.names
            symbols = names.symbols or names.source.field_names()
            return sorted(lead + name for name in symbols if name.startswith(start.upper()))
        choices = (
            FORMS
            if "FORM" in command.usage
            else re.findall("[a-z]+", command.usage.partition(" ")[2])
        )
        return [choice for choice in choices if choice.startswith(word)]

    def _help(self, name: str) -> str:
        chosen = [
            c for word, c in self.table.items() if name in ("", word) or _ALIASES.get(name) == word
        ]
        if not chosen:
            raise UserError(f"{name} is not a command; help alone lists them")
        lines = []
        for group in dict.fromkeys(command.group for command in chosen):
            lines += [group, *(_help_line(c) for c in chosen if c.group == group)]
        return "\n".join(lines)


def _help_line(command: Command) -> str:
    """Return a command's usage and summary. After a long usage, the summary has its own line."""
    if len(command.usage) > _USAGE_WIDTH:
        return f"  {command.usage}\n  {'':{_USAGE_WIDTH}} {command.summary}"
    return f"  {command.usage:{_USAGE_WIDTH}} {command.summary}"
