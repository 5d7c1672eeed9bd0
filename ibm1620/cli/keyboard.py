"""The keyboard while a program runs: Ctrl-C is the STOP key, and Alt-1 to Alt-4 flip the switches.

Only POSIX terminals and the Windows console can be read without waiting. Elsewhere, press
Ctrl-C and use the switch command.
"""

import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from ibm1620.cli.terminal import Terminal

SWITCH_KEYS_HINT = ("F1 to F4" if sys.platform == "win32" else "Alt-1 to 4") + " flip switches"
_SWITCH_KEYS = {
    key: number
    for number in range(1, 5)
    for key in (
        f"\x1b{number}",
        f"\x1bO{'PQRS'[number - 1]}",
        f"\x1b[1{number}~",
        f"\0{chr(58 + number)}",
    )
}  # Alt-N, and F1 to F4 as xterm, rxvt and Windows send them.
_SPECIAL_KEY = re.compile("\x1b(?:\\[[0-9;]*.|O.|.)?|[\0\xe0].?")


class Keyboard:
    """Notices the keys that are pressed while the machine runs, without waiting for any."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self.stop_pressed = False

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Within a `with` block, take keys as they are pressed, and make Ctrl-C set `stop_pressed`.

        Ctrl-C raises no exception the first time, so an instruction is never left half done.
        """
        self.stop_pressed = False
        with ExitStack() as undo:
            handler = signal.signal(signal.SIGINT, self._on_interrupt)
            undo.callback(signal.signal, signal.SIGINT, handler)
            if self._terminal.interactive and sys.platform != "win32":
                import termios
                import tty

                modes = termios.tcgetattr(sys.stdin)
                undo.callback(termios.tcsetattr, sys.stdin, termios.TCSANOW, modes)
                tty.setcbreak(sys.stdin, termios.TCSANOW)
            yield

    def _on_interrupt(self, *_: object) -> None:
        if self.stop_pressed:  # The first Ctrl-C had no effect, so output is probably blocked.
            raise KeyboardInterrupt
        self.stop_pressed = True

    def flipped_switches(self) -> list[int]:
        """Return the numbers of the switches whose keys were pressed since the last call.

        Any other keys are kept for the next line that is read.
        """
        keys = _waiting_keys() if self._terminal.interactive else ""
        for key in _SPECIAL_KEY.sub("", keys).replace("\r", "\n"):
            if key in "\b\x7f":
                self._terminal.typed_ahead = self._terminal.typed_ahead[:-1]
            elif key >= " " or key == "\n":
                self._terminal.typed_ahead += key
        return [_SWITCH_KEYS[key] for key in _SPECIAL_KEY.findall(keys) if key in _SWITCH_KEYS]


def _waiting_keys() -> str:
    if sys.platform == "win32":
        import msvcrt

        keys = ""
        while msvcrt.kbhit():
            keys += (key := msvcrt.getwch())
            if key == "\xe0":  # This begins an arrow key, but is also the letter à.
                with suppress(OSError):  # Give à a second half. An arrow's own is not replaced.
                    msvcrt.ungetwch(" ")
            if key in "\0\xe0":  # A special key has a second half, which kbhit does not see.
                keys += msvcrt.getwch()
        return keys
    else:  # noqa: RET505 (mypy needs the else)
        import select

        if not select.select([sys.stdin], [], [], 0)[0]:
            return ""
        return os.read(sys.stdin.fileno(), 4096).decode(errors="ignore")
