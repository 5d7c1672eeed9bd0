"""Running an entry of the library on the page, where all of its output stays in the machine."""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from cards.errors import UserError
from ibm1620.console.settings import RunSettings
from ibm1620.library import running
from ibm1620.library.catalogue import Entry
from ibm1620.library.fetching import fetch_all
from ibm1620.library.monitor.files import prepare_job
from ibm1620.library.monitor.job import JobOptions
from ibm1620.library.monitor.job_cards import JobError
from ibm1620.library.monitor.runner import JobRunner, open_job
from ibm1620.library.running import EntryRunner
from ibm1620.web.protocol import uploaded

NOTES_SHOWN: Final = 200


class _OpeningRunner(EntryRunner):
    """An entry's runner that does the next opening action whenever the machine comes to a stop."""

    def tick(self, seconds: float = 0) -> None:
        super().tick(seconds)
        try:
            while self.is_opening and not (self.busy or self.has_quit):
                self.do_opening_action()
        except UserError:
            self.set_opening([])
            self.failure = "the operator's steps no longer fit the machine; pick the program again"


class PickedEntry:
    """An entry that is ready to tick, with the notes that the command line would have printed."""

    def __init__(self, entry: Entry, names: list[str], data: list[str]) -> None:
        """Get the entry's files, and do any passes. `names` and `data` are the user's uploads."""
        if len(names) != len(data):
            raise UserError("each file needs both a name and its data")
        self.entry, self._has_concluded = entry, False
        self._notes: list[str] = []
        fetch_all(running.files_usually_needed(entry), self._notes.append)
        with TemporaryDirectory() as self._folder:
            files = [
                self._saved(number, *file)
                for number, file in enumerate(zip(names, data, strict=True))
            ]
            try:
                self.runner = self._opened(files)
            except UserError as error:
                raise UserError(self._without_folders(str(error))) from None

    def _saved(self, number: int, name: str, data: str) -> str:
        """Write an upload to a file, which is how the library takes it, and return the path."""
        plain_name = re.sub(r"[^A-Za-z0-9._-]", "_", name)[-100:].strip(".") or "file"
        path = Path(self._folder, str(number), plain_name)
        path.parent.mkdir()
        path.write_bytes(uploaded(plain_name, data))
        return str(path)

    def _without_folders(self, text: str) -> str:
        """The text with only the name of each upload, in place of its path."""
        return re.sub(re.escape(self._folder + os.sep) + r"\d+[/\\]", "", text)

    def _opened(self, files: list[str]) -> EntryRunner | JobRunner:
        """The runner. It has no output files to complete, so it outlives its `with` block."""
        entry, notify = self.entry, self._notes.append
        chosen = RunSettings(files, build=running.build_for(entry), file_commands=False)
        prepared = running.prepare(entry, chosen, notify)
        disks = {"disk": prepared.settings.device_files["disk"]}
        settings = prepared.settings._replace(device_files=disks)
        if entry.is_for_monitor:
            job, settings = prepare_job(settings, JobOptions(settings.build, notify=notify))
            with open_job(job, settings, notify, echo=True) as job_runner:
                return job_runner
        prepared = prepared._replace(settings=settings)
        with running.open_entry(prepared, notify, _OpeningRunner) as runner:
            return runner

    def notes(self) -> list[str]:
        """The latest warnings, explanations and punched results, and how the program ended."""
        runner = self.runner
        self._notes += [piece.text for piece in runner.new_output() if piece.is_notice]
        if isinstance(runner, EntryRunner) and "punch" in self.entry.shows:
            self._notes += map(str.rstrip, runner.outputs.take_unsaved(runner.machine.punch))
        if runner.has_quit and not self._has_concluded:
            self._has_concluded = True
            self._notes += self._conclusion()
        del self._notes[:-NOTES_SHOWN]
        explanations = runner.explanations() if isinstance(runner, EntryRunner) else []
        return [self._without_folders(note) for note in (*explanations, *self._notes)]

    def _conclusion(self) -> list[str]:
        if isinstance(self.runner, JobRunner):
            self.runner.conclude()
            try:
                self.runner.raise_if_failed()
            except JobError as error:
                return [str(error)]
        elif self.runner.failure:
            return [f"It failed: {self.runner.failure}."]
        return ["The program has ended."]
