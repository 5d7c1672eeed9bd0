"""Joining what a program types and what it prints into one text, in the order of their writing."""

from dataclasses import dataclass, field

from ibm1620.console.supervisor import Notes
from simulator.devices.typewriter import PAPER_KEPT, Typewriter
from simulator.log import Log

_LONGEST_SPACING = 3  # Lines. The printer moves further only to skip, as to a new page.


def new_log() -> Log:
    """An empty log of paper."""
    return Log(PAPER_KEPT, [])


@dataclass
class ProgramOutput(Notes):
    """Keeps what each device writes, and the text of one page that they share.

    A program may begin a line by moving the paper, as FORTRAN does, or end one so. Either way, no
    blank line comes of the first move, or of a change from one device to the other.
    """

    typed: Log = field(default_factory=new_log)
    printed: Log = field(default_factory=new_log)
    page: Log = field(default_factory=new_log)
    column: int = 0
    writer: str = ""  # The device whose text is on the unfinished line.
    has_line: tuple[str, ...] = ()  # Devices whose next line feed is still to be shown.

    def add(self, device: str, piece: str) -> None:
        """Take a piece of a device's output."""
        if device == Typewriter.name:
            self.typed = self.typed.plus(piece)
        else:
            self.printed = self.printed.plus(piece)
        if device != self.writer:
            self.end_line()
        if piece.startswith("\r"):  # The printer prints again on the same line.
            if piece[1 : self.column + 1].strip():
                self.end_line()
            piece = piece[self.column + 1 :]
        elif not piece.strip("\n") and len(piece) > _LONGEST_SPACING:
            piece = "\n\n" if self.page.end else ""
        if device not in self.has_line:
            piece, self.has_line = piece.removeprefix("\n"), (*self.has_line, device)
        _, line_feed, last_line = piece.rpartition("\n")
        self.writer, self.column = device, len(last_line) + (0 if line_feed else self.column)
        if piece:
            self.page = self.page.plus(piece)

    def end_line(self) -> None:
        """End an unfinished line, if there is one."""
        if self.column:
            self.page, self.column = self.page.plus("\n"), 0
            self.drop_line_feed(self.writer)

    def drop_line_feed(self, device: str) -> None:
        """Leave out a device's next line feed, if it would only make a blank line."""
        if not self.column:
            self.has_line = tuple(one for one in self.has_line if one != device)
