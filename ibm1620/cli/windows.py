"""Makes the standard streams on Windows behave as they do on other systems."""

import errno
import io
import os
import sys
from typing import Any

_ESCAPE_SEQUENCES = 4  # The bit of a console's mode that turns them on.


class _RedirectedFile(io.FileIO):
    """A file, a pipe or NUL, in the place of the console."""

    def isatty(self) -> bool:
        """Return False. Windows says True of NUL, as it does of any character device."""
        return False

    def write(self, data: Any) -> int:
        """Write bytes. Windows calls a closed pipe an invalid argument, so that error is mended."""
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise


def prepare_stream(stream: io.TextIOWrapper, mode: str) -> io.TextIOWrapper:
    """Return the stream to use in place of a standard one. Redirected output becomes UTF-8."""
    if _prepare_console(stream.fileno(), mode):
        return stream
    file = _RedirectedFile(stream.fileno(), mode, closefd=False)
    return io.TextIOWrapper(
        io.BufferedReader(file) if mode == "r" else io.BufferedWriter(file),
        encoding=stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8",
        line_buffering=stream.line_buffering,
    )


def _prepare_console(descriptor: int, mode: str) -> bool:
    """Return whether this is a console. If it is one for output, turn on its escape sequences."""
    if sys.platform == "win32" and os.isatty(descriptor):
        import ctypes
        import msvcrt

        handle, console_mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        if ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(console_mode)):
            if mode == "w":
                wanted = console_mode.value | _ESCAPE_SEQUENCES
                ctypes.windll.kernel32.SetConsoleMode(handle, wanted)
            return True
    return False
