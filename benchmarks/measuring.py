"""Runs a whole command, and measures its time and memory. It works only on POSIX."""

import os
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "ibm1620"]


def environment_in(folder):
    """Return an environment that caches bytecode in `folder`, as an installed copy would."""
    return os.environ | {"PYTHONPYCACHEPREFIX": str(folder), "PYTHONDONTWRITEBYTECODE": ""}


def time_command(arguments, environment, prompt=b"", keys=None):
    """Run a command, and return its CPU seconds, its elapsed seconds and its peak megabytes.

    With a `prompt`, elapsed time ends when that is typed. `keys` is a file for standard input.
    """
    began, pipe = time.perf_counter(), subprocess.PIPE
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stdin=keys or pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
        env=environment,
    ) as process:
        paper = b""
        while prompt not in paper:
            more = process.stdout.read1()
            assert more, f"{arguments} ended without {prompt}"
            paper += more
        asked = time.perf_counter()
        if process.stdin:
            process.stdin.close()
        while process.stdout.read1():
            pass
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{arguments} failed"
    clock = (asked if prompt else time.perf_counter()) - began
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, clock, megabytes
