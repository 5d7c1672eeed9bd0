"""The process that `workers.py` starts. It does each job, and watches any user's Python in it."""

import faulthandler
import io
import os
import signal
import sys
import threading
import time
import traceback
from queue import SimpleQueue
from types import FrameType
from typing import Any, Final

from programs.workers import Job, decode_message, encode_message

_PRINTS_SENT: Final = 20
_LONGEST_PRINT: Final = 200  # Characters.


class WorkerProcess(io.TextIOBase):
    """Does jobs. It also stands in for standard output, to learn which line prints what."""

    def __init__(self, patience: float) -> None:
        self._patience, self._user_file = patience, ""
        self._unfinished_line, self._prints = "", set[str]()
        self._jobs = SimpleQueue[bytes]()
        # The two pipes move to new numbers, out of the reach of `input` and `os.write`.
        self._from_command = os.fdopen(os.dup(0), "rb")
        self._to_command = os.fdopen(os.dup(1), "wb")
        for standard_stream in 0, 1, 2:
            os.dup2(os.open(os.devnull, os.O_RDWR), standard_stream)

    def serve(self) -> None:
        """Do jobs until the command ends."""
        sys.stdout = sys.stderr = self
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        faulthandler.enable(self._to_command)
        for task in self._receive_jobs, self._watch_user_code:
            threading.Thread(target=task, daemon=True).start()
        for line in iter(self._jobs.get, None):
            try:
                job: Job[Any] = decode_message(line)
                self._user_file = job.user_file
                for result in job.function():
                    self._send("yielded", result)
                self._send("done", None)
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                self._send("raised", error)

    def write(self, text: str) -> int:
        """Send the command the first few different lines that are printed, each with its place."""
        if len(self._prints) < _PRINTS_SENT and (frames := self._user_frames()):
            *lines, self._unfinished_line = (self._unfinished_line + text).split("\n")
            if len(self._unfinished_line) > _LONGEST_PRINT:
                lines, self._unfinished_line = [*lines, self._unfinished_line], ""
            place = f"{self._user_file}, line {frames[0].f_lineno}"
            for line in filter(None, lines):
                words = f"{place}, prints {line[:_LONGEST_PRINT]!r}"
                if words not in self._prints and len(self._prints) < _PRINTS_SENT:
                    self._prints.add(words)
                    self._send("printed", words)
        return len(text)

    def _send(self, kind: str, value: object) -> None:
        self._to_command.write(encode_message((kind, value)))
        self._to_command.flush()

    def _receive_jobs(self) -> None:
        for line in self._from_command:
            self._jobs.put(line)
        os._exit(0)

    def _watch_user_code(self) -> None:
        """Keep putting off the end of this process, unless one call of the user's code goes on.

        faulthandler's timer needs no help from Python, so it ends any kind of loop or wait.
        """
        last_call = None
        while True:
            call = next(reversed(self._user_frames()), None)
            if call is None or call is not last_call:
                faulthandler.dump_traceback_later(self._patience, file=self._to_command, exit=True)
            last_call = call
            time.sleep(self._patience / 50)

    def _user_frames(self) -> list[FrameType]:
        """The calls of the user's code that are under way, innermost first."""
        innermost = sys._current_frames()[threading.main_thread().ident or 0]
        frames = (frame for frame, _ in traceback.walk_stack(innermost))
        return [frame for frame in frames if frame.f_code.co_filename == self._user_file]


if __name__ == "__main__":
    WorkerProcess(float(sys.argv[1])).serve()
