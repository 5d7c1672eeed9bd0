"""A device's output, kept as a value so that a snapshot can hold all of it at no cost."""

from typing import NamedTuple, Protocol


class Log(NamedTuple):
    """Pieces of output, in order. When they pass `limit` characters, the older half is discarded.

    Logs share one list, which only ever grows; each sees its first `length` pieces.
    """

    limit: int
    shared: list[str]
    length: int = 0
    size: int = 0  # The characters in those pieces.
    dropped: int = 0  # The number of pieces that have been discarded.

    @property
    def end(self) -> int:
        """The number of pieces that have ever been added, counting the discarded ones."""
        return self.dropped + self.length

    def since(self, start: int = 0) -> list[str]:
        """The pieces that were added after `end` had this value."""
        return self.shared[max(start - self.dropped, 0) : self.length]

    def plus(self, piece: str) -> "Log":
        """A log with one more piece. This one is unchanged."""
        limit, shared, length, size, dropped = self
        if len(shared) != length:  # The machine was restored, and now goes another way.
            shared = shared[:length]
        shared.append(piece)
        size += len(piece)
        if size > limit:
            old = 0
            while 2 * (size - len(shared[old])) >= limit:
                size -= len(shared[old])
                old += 1
            shared, dropped = shared[old:], dropped + old
        return Log(limit, shared, len(shared), size, dropped)


class HasLog(Protocol):
    """A device that writes: the typewriter, a punch or the printer."""

    log: Log


class Bookmark:
    """A place in a device's output, for reading what the device writes after it."""

    def __init__(self, device: HasLog, *, at_start: bool = False) -> None:
        self._device = device
        self.position = 0 if at_start else device.log.end

    def new_pieces(self) -> list[str]:
        """What the device has written after the bookmark, which then moves to the end."""
        log = self._device.log
        pieces, self.position = log.since(self.position), log.end
        return pieces

    def new_text(self) -> str:
        """The same as `new_pieces`, joined into one string."""
        return "".join(self.new_pieces())
