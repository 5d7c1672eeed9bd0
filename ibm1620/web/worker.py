"""The process that runs one tab's machine. It reads requests and writes replies as lines of JSON.

Each tab has a process of its own, so that a slow instruction in one cannot hold up another.
"""

import errno
import json
import os
import signal
import sys
from queue import Empty, Queue
from threading import Thread

from ibm1620.web.protocol import Message
from ibm1620.web.tab import Tab


def _read_requests(requests: Queue[bytes]) -> None:
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)  # The server has closed the pipe.


def _json_or_none(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _send(replies: list[Message]) -> None:
    sys.stdout.buffer.writelines(json.dumps(reply).encode() + b"\n" for reply in replies)
    sys.stdout.buffer.flush()


def main() -> None:
    """Answer requests, and run the tab's machine between them, until the server closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C, the server ends this process.
    requests, tab = Queue[bytes](maxsize=8), Tab()
    Thread(target=_read_requests, args=[requests], daemon=True).start()
    _send(tab.greeting())
    while True:
        try:
            request = requests.get(timeout=tab.delay)
        except Empty:
            _send(tab.tick())
        else:
            _send(tab.receive(_json_or_none(request)))


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # A closed pipe, on POSIX and Windows.
            raise
        os._exit(0)
