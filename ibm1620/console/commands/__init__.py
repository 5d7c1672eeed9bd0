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
from ibm1620.storage.reading import read_deck, read_tape, typed_path
from ibm1620.storage.writing import refuse_overwriting

OPERATING: Final = "Operating"
DEBUGGING: Final = "Debugging"
FILES: Final = "Files"

_SHORT = {"b": "break", "c": "continue", "n": "next", "p": "show", "q": "quit", "s": "step"}
_SHORT |= {"?": "help", "exit": "quit", "print": "show"}


class Command(NamedTuple):
    group: str
    usage: str
    summary: str
    action: Action


class Commands:
    """Without `files`, no command can read or write one."""

    def __init__(self, operator: Operator, *, files: bool = True) -> None:
        self.operator, self.debugger, self.machine = operator, operator.debugger, operator.machine
        self.spelling = "standard"
        self.folder = Path()  # A second place to look for the files that a script names.
        self.inputs: list[str] = []  # Files that must not be written over.
        self.table: dict[str, Command] = {}
        for row in Operating(operator).rows():
            self.add(OPERATING, *row)
        self.add(OPERATING, "help [COMMAND]", "list the commands", self._help)
        for row in Debugging(self.debugger).rows():
            self.add(DEBUGGING, *row)
        if files:
            self.add(FILES, "cards FILE", "add cards to the hopper", self._cards)
            self.add(FILES, "tape FILE", "mount a tape on the reader", self._tape)
            self.add(FILES, "save FILE", "save the machine, for run or debug to resume", self._save)

    def add(self, group: str, usage: str, summary: str, action: Action) -> None:
        self.table[usage.partition(" ")[0]] = Command(group, usage, summary, action)

    def parse(self, line: str) -> tuple[Command, str]:
        """The command that a line names, and the rest of the line."""
        word, argument = [*line.split(None, 1), "", ""][:2]
        name = _SHORT.get(word.lower(), word.lower())
        if name in ("cards", "tape", "save") and name not in self.table:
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
            raise UserError(f"{name} is not a command; help alone lists them")
        lines = []
        for group in dict.fromkeys(command.group for command in chosen):
            lines += [group, *(f"  {c.usage:27} {c.summary}" for c in chosen if c.group == group)]
        return "\n".join(lines)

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
        from ibm1620.storage.machine_file import save_machine

        name = typed_path(argument)
        refuse_overwriting([name], self.inputs)
        save_machine(name, self.machine, self.debugger.program)
        return f"Saved in {name}."
