"""The library's shelves: listing the programs, and putting one on the console."""

from typing import TYPE_CHECKING

from ibm1620.library.catalogue import Entry, find_entry, library_entries
from ibm1620.library.fetching import local_copy
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.library_files import file_view
from ibm1620.web.protocol import Handler, Message, Replies, message

if TYPE_CHECKING:
    from ibm1620.web.picked_entry import PickedEntry

_NO_GUIDE = message("guide", title="", how="", notes=[])


class ShelfRoom:
    """The requests of the library's room, and the guide to the program that was picked."""

    def __init__(self, console: ConsoleRoom) -> None:
        self._console = console
        self._run: PickedEntry | None = None
        self._guide = _NO_GUIDE

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {"shelf": self.shelf, "pick": self.pick}

    def shelf(self) -> Replies:
        """List the programs."""
        return [message("shelf", entries=[_entry_view(entry) for entry in library_entries()])]

    def pick(self, entry: str, names: list[str] = [], data: list[str] = []) -> Replies:  # noqa: B006 (they are never changed)
        """Run a program on the console. The user's files are a source, and then its data."""
        from ibm1620.web.picked_entry import PickedEntry

        self._run = PickedEntry(find_entry(entry), names, data)
        self._console.install_runner(self._run.runner)
        return [message("picked")]

    def changes(self) -> Replies:
        """The guide to the program on the console, if it has changed since it was last sent."""
        run, guide = self._run, _NO_GUIDE
        if run and run.runner.machine is self._console.machine:
            title = f"{run.entry.name}: {run.entry.summary}"
            guide = message("guide", title=title, how=_how(run.entry), notes=run.notes())
        old, self._guide = self._guide, guide
        return [] if guide == old else [guide]


def _how(entry: Entry) -> str:
    return entry.how_on_page or entry.how


def _entry_view(entry: Entry) -> Message:
    from ibm1620.library.running import files_usually_needed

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
