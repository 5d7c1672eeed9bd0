"""Output as a value, so that a snapshot can keep all that a device has written at no cost."""

from typing import NamedTuple


class Log(NamedTuple):
    """Pieces of output, in order. When they pass `limit` characters, the older half is dropped.

    Logs share one list, which only ever grows; each sees its first `length` pieces.
    """

    limit: int
    shared: list[str]
    length: int = 0
    size: int = 0
    dropped: int = 0

    @property
    def end(self) -> int:
        """How many pieces there have ever been. Give it to `since` later, to get the new ones."""
        return self.dropped + self.length

    def since(self, mark: int = 0) -> list[str]:
        return self.shared[max(mark - self.dropped, 0) : self.length]

    def plus(self, piece: str) -> "Log":
        limit, shared, length, size, dropped = self
        if len(shared) != length:  # The machine was put back, and now goes another way.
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
