"""Reading the JSON of a saved machine, with a check on every value."""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import fields, is_dataclass
from typing import Any, Final, Literal, TypeVar, get_args, get_origin, get_type_hints

from cards.errors import MediaError
from simulator.cpu.c_types import FOREVER
from simulator.log import Log

#: The values that a count or a time may have.
COUNTS: Final = range(FOREVER // 2)

Result = TypeVar("Result")


class SavedValue:
    """One value of a saved machine. It knows its place in the file, for error messages."""

    def __init__(self, value: Any, file_name: str, place: str = "") -> None:
        self.value, self._file_name, self._place = value, file_name, place

    def damaged(self, cause: str) -> MediaError:
        """The error to raise if this value is wrong."""
        return MediaError(self._file_name, f"this saved machine is damaged: {cause}", self._place)

    def needs_later_release(self, what: str) -> MediaError:
        """The error to raise if the file holds something that this release does not know."""
        return MediaError(self._file_name, f"it has {what}, and needs a later ibm1620")

    def __getitem__(self, key: str) -> SavedValue:
        if key not in self.of_type(dict):
            raise self.damaged(f"{key} is missing")
        return SavedValue(self.value[key], self._file_name, f"{self._place}.{key}".lstrip("."))

    def of_type(self, kind: type, allowed: Container[object] | None = None) -> Any:
        """The value, which must have this type, and be one of `allowed` if that is given."""
        if type(self.value) is not kind or (allowed is not None and self.value not in allowed):
            raise self.damaged(f"it cannot be {ascii(self.value)[:40]}")
        return self.value

    def optional(self, kind: type, allowed: Container[object] | None = None) -> Any:
        """The same as `of_type`, but the value may also be None."""
        return None if self.value is None else self.of_type(kind, allowed)

    def number(self, allowed: range = COUNTS) -> int:
        """The value, which must be a whole number in this range."""
        return int(self.of_type(int, allowed))

    def items(self) -> list[SavedValue]:
        """The items of the value, which must be a list."""
        return [SavedValue(item, self._file_name, self._place) for item in self.of_type(list)]

    def list_of(self, kind: type, allowed: Container[object] | None = None) -> list[Any]:
        """The value, which must be a list whose items all pass `of_type`."""
        return [item.of_type(kind, allowed) for item in self.items()]

    def checked(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a function that takes this value. If it raises ValueError, the value is damaged."""
        try:
            return function(*arguments)
        except ValueError as error:
            raise self.damaged(str(error)[:200]) from None

    def as_kind(self, kind: Any) -> Any:
        """The value that `saved_form` gave for something that is annotated as `kind`."""
        options = get_args(kind)
        if get_origin(kind) is Literal:
            return self.of_type(str, options)
        if get_origin(kind) is tuple:
            return tuple(item.as_kind(options[0]) for item in self.items())
        if options:  # A union, of one class and some plain types.
            return self.value if type(self.value) in options else self.as_kind(options[0])
        if kind is Log:
            return self.log(self["limit"].number())
        if members := get_type_hints(kind):
            known = (name for name in self.of_type(dict) if name in members)
            try:
                return kind(**{name: self[name].as_kind(members[name]) for name in known})
            except TypeError:
                raise self.damaged("one of its members is missing") from None
        return self.number() if kind is int else self.of_type(kind)

    def log(
        self, limit: int, encoding: str = "utf-8", check_piece: Callable[[str], str] = str
    ) -> Log:
        """The value as a log that `saved_log` wrote. Its text must fit the encoding."""
        pieces = [self.checked(check_piece, piece) for piece in self["pieces"].list_of(str)]
        self.checked("".join(pieces).encode, encoding)
        return Log(limit, pieces, len(pieces), sum(map(len, pieces)), self["dropped"].number())


def saved_log(log: Log) -> dict[str, Any]:
    """A log as JSON values."""
    return {"dropped": log.dropped, "pieces": log.since()}


def saved_form(value: Any) -> Any:
    """A dataclass, a named tuple, a tuple or a log as JSON values."""
    if isinstance(value, Log):
        return saved_log(value) | {"limit": value.limit}
    if is_dataclass(value) or hasattr(value, "_asdict"):
        names = [one.name for one in fields(value)] if is_dataclass(value) else value._fields
        return {name: saved_form(getattr(value, name)) for name in names}
    return list(map(saved_form, value)) if isinstance(value, tuple) else value
