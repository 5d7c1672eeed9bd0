"""Reads and writes the terminal: typewriter paper on standard output, notices on standard error."""

import codecs
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Self, TextIO

from cards.errors import UserError
from cards.text import decode_text, split_lines
from ibm1620.files import streams

LONGEST_LINE = 100_000  # Bytes of standard input. A 1620 cannot hold so many characters.

_ASCII_FOR = dict(zip("‡≢Ж▮█●·│─┼└¶\u0336▁▂▃▄▅▆▇", "|}###o.|-++$<___####", strict=True))
_FLAGGED = re.compile("(.)\u0305")
_ERASE_LINE, _LINE_UP = "\r\x1b[2K", "\x1b[A"
_SAVE_CURSOR, _RESTORE_CURSOR = "\x1b7", "\x1b8"


def _ascii_substitutes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_ASCII_FOR.get(c, "?") for c in error.object[error.start : error.end]), error.end


def prepare_streams() -> None:
    """Set up the standard streams, so that a character they cannot encode is written in ASCII."""
    codecs.register_error("ibm1620", _ascii_substitutes)
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        stream = getattr(sys, name)
        if stream is None:  # It was closed before we started.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            if sys.platform == "win32":
                from ibm1620.cli.windows import prepare_stream

                stream = prepare_stream(stream, mode)
                setattr(sys, name, stream)
            stream.reconfigure(errors="replace" if mode == "r" else "ibm1620")


def write(text: str, stream: TextIO | None = None) -> None:
    """Write and flush text, by default to standard output. Without Unicode, a flag becomes ~."""
    stream = stream or sys.stdout
    if "\u0305" in text and not (stream.encoding or "").lower().startswith("utf"):
        text = _FLAGGED.sub(r"~\1", text)
    if stream is sys.stdout:
        streams.note_text(text)
    stream.write(text)
    stream.flush()


def notice(text: str) -> None:
    """Write a line to standard error, and ignore any failure to write it.

    In a file or a pipe that standard output goes to as well, it starts a line of its own.
    """
    with suppress(OSError):
        if streams.joins_standard_output(sys.stderr) and not sys.stderr.isatty():
            streams.end_line()
        write(text + "\n", sys.stderr)


def write_report(text: str, outputs: Iterable[str | None]) -> None:
    """Write a command's report, such as the table of `test`, to standard output.

    If one of its output files is standard output, as `-` is, the report goes to standard error.
    """
    if any(name and streams.descriptor_of(name) == 1 for name in outputs):
        notice(text)
    else:
        write(f"{text}\n")


def styled(text: str, codes: str) -> str:
    """Return text wrapped in these ANSI style codes, or unchanged if NO_COLOR is set."""
    return text if os.environ.get("NO_COLOR") else f"\x1b[{codes}m{text}\x1b[0m"


def piped_lines() -> Iterator[str]:
    """Yield the lines of standard input as they arrive, in any encoding that an editor saves."""
    stream = sys.stdin.buffer
    data = stream.readline(LONGEST_LINE)
    if b"\0" in data:  # UTF-16, whose line ends cannot be found byte by byte.
        yield from split_lines(
            decode_text(data + stream.read(100 * LONGEST_LINE), "standard input")
        )
        return
    while data:
        if len(data) == LONGEST_LINE:
            raise UserError(f"standard input: a line may have at most {LONGEST_LINE:,} bytes")
        yield from split_lines(decode_text(data, "standard input"))
        data = stream.readline(LONGEST_LINE)


class Terminal:
    """Shows paper, notices and prompts on one screen, and keeps each on lines of its own."""

    def __init__(self) -> None:
        self.interactive = sys.stdin.isatty()
        self.on_screen = sys.stdout.isatty()
        self._shows_both = self.on_screen or streams.joins_standard_output(sys.stderr)
        self.typed_ahead = ""
        self._line = ""  # The unfinished last line of the paper.
        self._line_interrupted = False  # Whether something else has been shown since that line.
        self._status = ""
        self._piped = piped_lines()
        if self.interactive:
            with suppress(ImportError):
                import readline

                readline.set_completer_delims(" ")
                editline = "libedit" in (readline.__doc__ or "")
                readline.parse_and_bind("bind ^I rl_complete" if editline else "tab: complete")

    def paper(self, text: str) -> None:
        """Show what the typewriter has typed. If a notice cut into its line, repeat that line."""
        if not text:
            return
        self.status("")
        shown = text
        if self._line_interrupted:
            shown = text[1:] if text[0] == "\n" else self._line + text
        self._line, self._line_interrupted = (self._line + text).rpartition("\n")[2][-1000:], False
        write(shown)

    def notice(self, text: str) -> None:
        """Write a notice to standard error, starting on a new line of the screen."""
        self.leave_line()
        notice(text)

    def picture(self, lines: list[str]) -> None:
        """Show the lines of a picture, but only if standard output is a screen."""
        if self.on_screen:
            self.leave_line()
            write("\n".join(lines) + "\n")

    def leave_line(self) -> None:
        """Clear the status line, and move below any unfinished line that a notice would join."""
        self.status("")
        if self._shows_both and self._line and not self._line_interrupted:
            streams.end_line()
            self._line_interrupted = True

    def status(self, text: str) -> None:
        """Show a temporary line, which the next output replaces. An empty text clears it."""
        if sys.stderr.isatty() and text != self._status:
            if not self._status:
                self.leave_line()
            write(_ERASE_LINE + text, sys.stderr)
            self._status = text

    @contextmanager
    def showing_progress(self) -> Iterator[Self]:
        """Clear the status line at the end of a block, however the block ends."""
        try:
            yield self
        finally:
            self.status("")

    def read_keys(self, complete: Callable[[str], list[str]] | None = None) -> str | None:
        """Read a line for the 1620's typewriter, or return None at the end of input.

        The user types at the end of the paper. The line is then erased, as the machine echoes it.
        """
        if not (self.interactive and self.on_screen):
            return self.read_command(self._line, complete)
        self.status("")
        write(_ERASE_LINE)
        if not self._line:
            write("\n" + _LINE_UP + _SAVE_CURSOR)  # Scroll now, so that the saved place stays true.
        line = self._input(self._line, complete)
        if line == self._line == "":
            write(_RESTORE_CURSOR + _ERASE_LINE)  # Only some readlines go down from an empty line.
        elif line is not None:
            rows = 1 + len(self._line + line) // (os.get_terminal_size().columns or 80)
            write((_LINE_UP + _ERASE_LINE) * rows + self._line)
        self._line_interrupted = False
        return line

    def read_command(
        self, prompt: str, complete: Callable[[str], list[str]] | None = None
    ) -> str | None:
        """Read a line at a prompt, or return None at the end of input."""
        if not self.interactive:
            return next(self._piped, None)
        self.leave_line()
        if not self.on_screen:
            write(prompt, sys.stderr)
        line = self._input(prompt if self.on_screen else "", complete)
        if line is None:
            notice("")
        return line

    def _input(self, prompt: str, complete: Callable[[str], list[str]] | None) -> str | None:
        ahead, enter, self.typed_ahead = self.typed_ahead.partition("\n")
        if enter:
            if self.on_screen:
                write(prompt + ahead + "\n")
            return ahead
        if readline := sys.modules.get("readline"):

            def completion(_: str, number: int) -> str | None:
                line = readline.get_line_buffer()[: readline.get_endidx()]
                words = complete(line) if complete else []
                return words[number] if number < len(words) else None

            readline.set_completer(completion)
            readline.set_startup_hook(lambda: readline.insert_text(ahead))
        try:
            return input(prompt) if readline else ahead + input(prompt + ahead)
        except EOFError:
            return None
