"""The library's shelves: listing the programs, and putting one on the console."""

from collections.abc import Sequence
from typing import Final

from assembler.diagnostics import Diagnostic
from cards.errors import UserError
from ibm1620.files.source_lines import JobError
from ibm1620.library.catalogue import Entry, files_usually_needed, find_entry, library_entries
from ibm1620.library.fetching import Library, local_copy
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.jobs import notices_of
from ibm1620.web.library_files import file_view
from ibm1620.web.panel import Panel
from ibm1620.web.protocol import Handler, Message, Replies, message, uploaded

NOTES_SHOWN: Final = 200


class ShelfRoom(Panel):
    """The requests of the library's room, and the guide to the program that was picked."""

    def __init__(self, console: ConsoleRoom) -> None:
        self._console = console

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {"shelf": self.shelf, "pick": self.pick}

    def shelf(self) -> Replies:
        """List the programs."""
        return [message("shelf", entries=[_entry_view(entry) for entry in library_entries()])]

    def pick(self, entry: str, names: list[str] = [], data: list[str] = []) -> Replies:  # noqa: B006 (they are never changed)
        """Run a program on the console. The user's files are a source, and then its data."""
        if len(names) != len(data):
            raise UserError("each file needs both a name and its data")
        chosen = find_entry(entry)
        Library(lambda _: None, downloads=False).fetch(
            *files_usually_needed(chosen)
        )  # All at once.
        self._console.run([*map(uploaded, names, data)], chosen)
        return [message("picked")]

    def views(self) -> Replies:
        """The guide to the library's program on the console, with any results that it punched."""
        runner, supervisor = self._console.runner, self._console.runner.supervisor
        if not runner.plan.entry_name:
            return [message("guide", title="", how="", notes=[])]
        entry, notes, punched = (
            find_entry(runner.plan.entry_name),
            notices_of(runner),
            runner.machine.punch.log,
        )
        if "punch" in supervisor.shown_devices:
            notes += map(str.rstrip, punched.since(punched.end - NOTES_SHOWN))
        if supervisor.is_over:
            notes.append(_conclusion(supervisor.problems if supervisor.has_failed else ()))
        title = f"{entry.name}: {entry.summary}"
        return [message("guide", title=title, how=_how(entry), notes=notes[-NOTES_SHOWN:])]


def _conclusion(problems: Sequence[Diagnostic | str]) -> str:
    if not problems:
        return "The program has ended."
    return (
        f"It failed: {problems[0]}." if isinstance(problems[0], str) else str(JobError(*problems))
    )


def _how(entry: Entry) -> str:
    return entry.how_on_page or entry.how


def _entry_view(entry: Entry) -> Message:
    lacking = [file for file in files_usually_needed(entry) if not local_copy(file, lambda _: None)]
    return {
        "name": entry.name,
        "shelf": entry.shelf,
        "summary": entry.summary,
        "credit": entry.credit,
        "how": _how(entry),
        "takes_source": bool(entry.system and not entry.source),
        "downloads": [file_view(file) for file in lacking],
    }
