"""The input and output units. To add one, put a subclass of `Device` in a new module here."""

import os
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import TypeVar

from cards.media import Medium
from simulator.devices.device import Device, InputDevice, OutputDevice
from simulator.devices.transfer import Transfer

Kind = TypeVar("Kind", bound=Device)


@cache
def device_types() -> list[type[Device]]:
    """Every kind of device that a module of this package defines, in the order of their numbers."""
    files = (name for folder in __path__ for name in os.listdir(folder))  # noqa: PTH208
    modules = sorted(name.removesuffix(".py") for name in files if name.endswith(".py"))
    found = {
        value: None
        for module in modules
        if module.isidentifier() and module != "__init__"
        for value in vars(import_module(f"{__name__}.{module}")).values()
        if isinstance(value, type) and issubclass(value, Device) and hasattr(value, "number")
    }
    return sorted(found, key=lambda kind: (kind.number, kind.is_substitute))


class Devices:
    """The devices of one machine: one of each kind."""

    def __init__(self, has_binary_feature: bool) -> None:
        self._by_name = {kind.name: kind() for kind in device_types()}
        self._by_number: dict[int, list[Device]] = {}
        for device in self:
            self._by_number.setdefault(device.number, []).insert(0, device)  # Substitutes first.
        self._plain_numbers = {
            device.binary_number: device.number for device in self if has_binary_feature
        }
        self.inputs = [device for device in self if isinstance(device, InputDevice)]
        self.outputs = [device for device in self if isinstance(device, OutputDevice)]

    def __iter__(self) -> Iterator[Device]:
        return iter(self._by_name.values())

    def named(self, name: str | None) -> Device | None:
        """The device with this name, such as the one that a stop is waiting for."""
        return self._by_name.get(name or "")

    def of_type(self, kind: type[Kind]) -> Kind:
        """The device of this class."""
        device = self._by_name[kind.name]
        assert isinstance(device, kind)
        return device

    def reader_of(self, medium: Medium) -> InputDevice | None:
        """The device that reads this medium, if any does."""
        return next((device for device in self.inputs if isinstance(medium, device.medium)), None)

    def addressed_by(self, transfer: Transfer) -> Device | None:
        """The connected device that an operation's Q8-Q9 names."""
        number = transfer.device
        if transfer.width == 2:  # Binary tape is read and punched by RA and WA alone.
            number = self._plain_numbers.get(number, number)
        for device in self._by_number.get(number, ()):
            if not device.is_substitute or device.connected:
                return device
        return None
