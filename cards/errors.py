"""The errors that report a user's mistakes. Every package can import them from here."""


class UserError(ValueError):
    """A mistake in what a user gave or asked for. The message names the place and the cause.

    The command line and the page show these as messages. Any other exception is a bug of ours.
    """


class MediaError(UserError):
    """A file cannot be read or written, or does not hold what it must."""

    def __init__(self, name: str, cause: str, place: str = "") -> None:
        super().__init__(f"{name}{', ' if place else ''}{place}: {cause}")
        self.name, self.cause, self.place = name, cause, place

    def __reduce__(self) -> tuple[type["MediaError"], tuple[str, str, str]]:
        return type(self), (self.name, self.cause, self.place)


class OperatorError(UserError):
    """The operator pressed a key or took an action that the machine cannot accept just now."""
