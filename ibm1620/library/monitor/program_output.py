"""Joining what a program types and what it prints into one text, in the order of their writing."""

_LONGEST_SPACING = 3  # Lines. The printer moves further only to skip, as to a new page.


class ProgramOutput:
    """Turns each piece that a device writes into text for one shared page.

    A program may begin a line by moving the paper, as FORTRAN does, or end one so. Either way, no
    blank line comes of the first move, or of a change from one device to the other.
    """

    def __init__(self) -> None:
        self._column = 0
        self._is_blank = True  # Whether nothing has been written yet.
        self._writer = ""  # The device whose text is on the unfinished line.
        self._has_line: set[str] = set()  # Devices whose next line feed is still to be shown.

    def add(self, device: str, piece: str) -> str:
        """The text to show for a piece of a device's output."""
        text = self.end_line() if device != self._writer else ""
        if piece.startswith("\r"):  # The printer prints again on the same line.
            piece = piece[1:]
            if piece[: self._column].strip():
                text += self.end_line()
            piece = piece[self._column :]
        elif not piece.strip("\n") and len(piece) > _LONGEST_SPACING:
            piece = "" if self._is_blank else "\n\n"
        if device not in self._has_line:
            piece = piece.removeprefix("\n")
        self._has_line.add(device)
        self._writer = device
        _, line_feed, last_line = piece.rpartition("\n")
        self._column = len(last_line) + (0 if line_feed else self._column)
        self._is_blank = self._is_blank and not piece
        return text + piece

    def end_line(self) -> str:
        """The line feed that ends an unfinished line, if there is one."""
        if not self._column:
            return ""
        self._column = 0
        self._has_line.discard(self._writer)
        return "\n"

    def leave_out_line(self, device: str) -> None:
        """Note that text which is not to be shown is on a device's line, so that it is no blank."""
        if not self._column:
            self._has_line.discard(device)

    def begin_program(self) -> None:
        """Note that another program starts, whose first line feed on each device is not shown."""
        self._has_line.clear()
