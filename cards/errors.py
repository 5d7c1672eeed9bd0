"""The errors that report a user's mistakes. Every package can import them from here."""

from typing import Literal, NamedTuple, Self


class Remedy(NamedTuple):
    """What a user can do about an error or a notice. Each front end has its own words for it."""

    action: Literal[
        "give-entry",
        "give-pack",
        "give-spelling",
        "keep-lessons-elsewhere",
        "list-library",
        "pass-loader",
        "press-start",
        "store-subprogram",
        "use-monitor",
    ]
    #: What to do it with, such as the name of a subprogram.
    subject: str = ""


class UserError(ValueError):
    """A mistake in what a user gave or asked for. The message names the place and the cause.

    The command line and the page show these as messages. Any other exception is a bug of ours.
    """

    remedy: Remedy | None = None

    def with_remedy(self, remedy: Remedy | None) -> Self:
        """This error, with what the user can do about it."""
        self.remedy = remedy
        return self


class MediaError(UserError):
    """A file cannot be read or written, or does not hold what it must."""

    def __init__(self, name: str, cause: str, place: str = "") -> None:
        super().__init__(f"{name}{', ' if place else ''}{place}: {cause}")
        self.name, self.cause, self.place = name, cause, place

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.name, self.cause, self.place), vars(self)


class OperatorError(UserError):
    """The operator pressed a key or took an action that the machine cannot accept just now."""
