"""What every device declares and does. The machine and the front ends know devices only by this."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from cards.media import Medium
from simulator.core import Indicators
from simulator.devices.transfer import Transfer, Wait
from simulator.log import Log
from simulator.saved_state import SavedValue


class FileOption(NamedTuple):
    """An option of `run`, or an action of a script, that names a file for a device."""

    name: str
    help: str
    repeats: bool = False  # Whether the option may be given more than once.


class Download(NamedTuple):
    """How the page asks for a device's `contents`, and the name of the file that it gets."""

    what: str
    file_name: str


class Device:
    """An input or output unit. Each subclass in this folder is part of every machine.

    A device's attributes must be immutable values, which it replaces and never changes. That makes
    a copy of them a snapshot, and so lets the debugger step back.
    """

    #: What messages, stops and saved machines call it.
    name: ClassVar[str]
    #: Its number in Q8-Q9, and the op codes that it can perform.
    number: ClassVar[int]
    operations: ClassVar[tuple[int, ...]]
    #: A second number, by which the binary feature reaches it.
    binary_number: ClassVar[int | None] = None
    #: Whether, while it is `connected`, it takes the place of another device with its number.
    is_substitute: ClassVar[bool] = False

    option: ClassVar[FileOption | None] = None
    #: An option and an action that write `held_media` to files, the first file taking the first.
    save_option: ClassVar[FileOption | None] = None
    #: Its switches that are on or off. Each is the attribute of that name, with _ for -.
    switches: ClassVar[tuple[str, ...]] = ()
    #: The name of a switch that is at STOP or PROGRAM. It is the attribute `stop_on_check`.
    check_switch: ClassVar[str] = ""
    stop_on_check: bool
    download: ClassVar[Download | None] = None
    #: What a status report puts before `status`, if not its name. Devices may share a heading.
    status_heading: ClassVar[str] = ""
    #: Raise this when `save_state` changes. `load_state` must go on reading the earlier versions.
    state_version: ClassVar[int] = 1

    #: Whether a substitute is in use. Other devices can always be reached.
    connected = False
    #: The switch and its setting, such as "write-address on", that an operation is waiting for.
    awaited_switch = ""

    def __repr__(self) -> str:
        status = self.status()
        return f"<{type(self).__name__}: {status}>" if status else f"<{type(self).__name__}>"

    def perform(self, transfer: Transfer) -> Wait | None:
        """Do as much of an operation as possible. After a Wait, this is called again.

        It may raise CheckStop, which stops the machine until RESET.
        """
        raise NotImplementedError

    def is_on(self, switch: str) -> bool:
        """Whether one of its `switches` is on."""
        return bool(getattr(self, switch.replace("-", "_")))

    def set_switch(self, switch: str, on: bool) -> None:
        """Set one of its `switches`."""
        setattr(self, switch.replace("-", "_"), bool(on))

    def status(self) -> str:
        """A few words on its state, for a status report; nothing if there is nothing to say."""
        return ""

    def contents(self) -> Medium:
        """What it has written or now holds. Only a device with a `download` needs this."""
        raise NotImplementedError

    def held_media(self) -> Sequence[Medium]:
        """The media on it that a program may change, for its `save_option`."""
        return ()

    def describe_change(self, number: int) -> str:
        """A sentence that says that a program changed one of `held_media`; or nothing."""
        return ""

    def snapshot(self) -> dict[str, Any]:
        """Its state, for `restore`."""
        return vars(self).copy()

    def restore(self, snapshot: dict[str, Any]) -> None:
        """Return to the state of a snapshot."""
        vars(self).update(snapshot)

    def save_state(self) -> dict[str, Any]:
        """Its state as JSON values, for a saved machine."""
        raise NotImplementedError

    def load_state(self, saved: SavedValue, version: int) -> None:
        """Take the state that `save_state` gave when `state_version` was `version`."""
        raise NotImplementedError


class InputDevice(Device):
    """A device that the user gives a medium to read."""

    medium: ClassVar[type[Medium]]
    action: ClassVar[FileOption]

    def supply(self, medium: Any, indicators: Indicators) -> None:
        """Take a medium from the operator."""
        raise NotImplementedError

    def supply_behind(self, medium: Any, indicators: Indicators) -> None:
        """Take a medium before a run starts, and keep any that it already has."""
        self.supply(medium, indicators)

    def describe_supply(self, medium: Any, file_name: str) -> str:
        """A sentence that says that it has been given this medium."""
        return f"Mounted {file_name} on the {self.name}."


class OutputDevice(Device):
    """A device whose output can go to a file of the user's."""

    medium: ClassVar[type[Medium]]
    #: An option of `run`, and also an action.
    option: ClassVar[FileOption]
    #: Whether, on the command line, it waits until it has been given a file.
    needs_file: ClassVar[bool] = True

    def __init__(self, characters_kept: int) -> None:
        self.ready = True  # False when it has no blank cards, tape or paper.
        self.log = Log(characters_kept, [])

    def connect(self) -> None:
        """Make it ready to write."""
        self.ready = True

    def contents(self) -> Medium:
        """All of its output that is still kept."""
        return self.medium.from_output(self.log.since())

    def describe_output(self, pieces: int) -> str:
        """A sentence that says that it wrote so many pieces; or nothing, if they are no loss."""
        return ""
