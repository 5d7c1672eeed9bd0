"""One tab's process: requests on standard input and replies on standard output, a line for each.

With a process to itself, not even one instruction that takes seconds can hold up another tab.
"""

import json
import os
import signal
import sys
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread

from ibm1620.web.protocol import Message
from ibm1620.web.tab import Tab


def _read(requests: Queue[bytes]) -> None:
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)  # The server has gone.


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _send(replies: list[Message]) -> None:
    sys.stdout.buffer.writelines(json.dumps(reply).encode() + b"\n" for reply in replies)
    sys.stdout.buffer.flush()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends this.
    requests, tab = Queue[bytes](maxsize=8), Tab()
    Thread(target=_read, args=[requests], daemon=True).start()
    _send(tab.greeting())
    while True:
        with suppress(Empty):
            _send(tab.receive(_parsed(requests.get(timeout=tab.delay))))
        _send(tab.tick())


if __name__ == "__main__":
    try:
        main()
    except BrokenPipeError:
        os._exit(0)
