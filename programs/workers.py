"""Runs jobs in other processes: side by side, and where a user's Python can do no harm.

A worker is a new Python, which reads jobs from one pipe and writes what they yield to another.
It ends when the first pipe closes, so it cannot outlive this process, even after a kill.
"""

import os
import pickle
import re
import subprocess
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Final, Generic, NamedTuple, TypeVar

from cards.errors import MediaError
from cards.text import count

T = TypeVar("T")

PATIENCE = 10  # Seconds that one call of a user's Python may take.
MESSAGE: Final = b"message "  # Starts each line that holds a pickle. Others tell of a crash.
_MOST_WORKERS: Final = 8
_PRINTS_SHOWN: Final = 5


class Job(NamedTuple, Generic[T]):
    """A function that yields results. It is pickled, so it may be a `partial`, but no lambda."""

    function: Callable[[], Iterable[T]]
    user_file: str = ""  # The Python file of the user's that it runs, if any.


def run_jobs(
    jobs: Sequence[Job[T]], notify: Callable[[str], None] = warnings.warn
) -> Generator[T, None, None]:
    """Run jobs side by side, and yield their results as if they had run one after another.

    A job's exception is raised here. Closing the generator ends the workers.
    Only the first five lines that a user's Python prints are shown, through `notify`. A blank line
    is skipped, and so is the same text again from the same place.
    """
    replies = [SimpleQueue[tuple[str, Any]]() for _ in jobs]
    waiting, prints = deque(zip(jobs, replies, strict=True)), list[str]()
    workers: list[_Worker] = []
    try:
        for _ in range(min(len(jobs), os.cpu_count() or 1, _MOST_WORKERS)):
            workers.append(_Worker(waiting))
        for queue in replies:
            for kind, value in iter(queue.get, ("done", None)):
                if kind == "raised":
                    raise value
                if kind == "yielded":
                    yield value
                elif value not in prints and len(prints) < _PRINTS_SHOWN:
                    prints.append(value)
                    is_last = len(prints) == _PRINTS_SHOWN
                    notify(value + ("\nWhatever else it prints is not shown." if is_last else ""))
    finally:
        waiting.clear()
        for worker in workers:
            worker.end()


class _Worker:
    """A process, and a thread that gives it the waiting jobs and queues its replies."""

    def __init__(self, waiting: deque[tuple[Job[Any], SimpleQueue[tuple[str, Any]]]]) -> None:
        self._waiting = waiting
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "programs.worker_process", str(PATIENCE)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.fspath, sys.path))},
            start_new_session=True,  # Ctrl-C and Ctrl-Z are for the command alone.
        )
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def end(self) -> None:
        self._process.kill()
        self._process.wait()

    def _serve(self) -> None:
        with suppress(IndexError, OSError), self._process:
            while self._run(*self._waiting.popleft()):
                pass

    def _run(self, job: Job[Any], replies: SimpleQueue[tuple[str, Any]]) -> bool:
        """Have the process do one job. Return whether it is fit to do another."""
        assert self._process.stdin and self._process.stdout
        last_words = ""
        try:
            with suppress(OSError):  # It has ended, and what it wrote says why.
                self._process.stdin.write(encode_message(job))
                self._process.stdin.flush()
            for line in self._process.stdout:
                if not line.startswith(MESSAGE):
                    last_words += line.decode(errors="replace")
                    continue
                replies.put(reply := decode_message(line))
                if reply[0] in ("done", "raised"):
                    return True
            raise _explain_end(job.user_file, last_words, self._process.wait())
        except Exception as error:
            replies.put(("raised", error))
            return False


def encode_message(value: object) -> bytes:
    """Turn a value into one line, for a pipe between a worker and its command."""
    return MESSAGE + pickle.dumps(value).hex().encode() + b"\n"


def decode_message(line: bytes) -> Any:
    """Return the value in a line that `encode_message` made."""
    return pickle.loads(bytes.fromhex(line.removeprefix(MESSAGE).decode()))


def _explain_end(user_file: str, last_words: str, status: int) -> Exception:
    """The error for a worker that has ended in the middle of a job."""
    if not user_file:
        return ChildProcessError(0, f"it ended with status {status}\n{last_words}", "a worker")
    spelling = user_file.encode("ascii", "backslashreplace").decode()  # As faulthandler has it.
    line = re.search(rf'File "{re.escape(spelling)}", (line \d+)', last_words)
    cause = f"the process that ran it ended suddenly, with status {status}"
    if last_words.startswith("Timeout"):
        cause = (
            f"it ran for {count(PATIENCE, 'second')} without returning. Is this an endless loop?"
        )
    return MediaError(user_file, cause, line[1] if line else "")
