"""Ending tidily when the command is told to end, or loses its terminal."""

import os
import signal
import sys

_ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]
_PATIENCE = 5  # Seconds for finishing the files, in case an output is a pipe that no one reads.


def exit_tidily_on_signals() -> None:
    """Make these signals raise SystemExit, so that outputs are finished and drafts removed."""
    for number in _ENDING_SIGNALS:
        if signal.getsignal(number) is signal.SIG_DFL:  # Under nohup, SIGHUP stays ignored.
            signal.signal(number, _exit)


def _exit(number: int, _: object) -> None:
    for other in _ENDING_SIGNALS:  # A second signal must not cut the tidying short.
        signal.signal(other, signal.SIG_IGN)
    from threading import Timer

    status = 128 + number
    deadline = Timer(_PATIENCE, os._exit, [status])
    deadline.daemon = True
    deadline.start()
    sys.exit(status)
