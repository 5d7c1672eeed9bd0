"""The disk drives on the page. A visitor's packs stay mounted when the machine is replaced."""

from weakref import WeakKeyDictionary

from cards import formats
from cards.errors import UserError
from cards.media import DiskPack
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.protocol import Handler, Message, Replies, download, message, uploaded
from simulator.machine import Machine


class DiskUnit:
    """The requests that mount, remove and download packs, and the view of the drives."""

    def __init__(self, console: ConsoleRoom) -> None:
        self._console = console
        # The names of the packs, by drive, on each machine that was given the visitor's packs.
        self._names: WeakKeyDictionary[Machine, dict[int, str]] = WeakKeyDictionary()
        self._holder = console.machine  # The latest such machine to have been on the console.
        self._names[self._holder] = {}
        self._sent = self._view()
        console.on_new_machine.append(self.move_packs_to)
        console.more_views.append(self._changes)
        console.takers.append(self._take_pack)

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {"mount": self.mount, "unmount": self.unmount, "download-pack": self.download}

    @property
    def own_packs(self) -> list[DiskPack]:
        """The packs that the visitor has mounted, as programs have left them."""
        return self._holder.disk.packs

    def move_packs_to(self, machine: Machine) -> None:
        """Give a new machine the visitor's packs, and the disk's switches as they were left."""
        old, new = self._holder.disk, machine.disk
        new.drives = tuple(drive._replace(cylinder=0) for drive in old.drives)
        new.stop_on_check = old.stop_on_check
        for switch in old.switches:
            new.set_switch(switch, old.is_on(switch))
        self._names[machine] = dict(self._names[self._holder])

    def mount(self, name: str = "", data: str = "") -> Replies:
        """Put an uploaded pack, or else a blank one, on the next drive."""
        if not name:
            return self._mount(DiskPack(), "a blank pack")
        medium = formats.read(uploaded(name, data), name, text_is=DiskPack)
        if not isinstance(medium, DiskPack):
            raise UserError(f"{name} is not a disk pack")
        return self._mount(medium, name)

    def _take_pack(self, name: str, content: bytes) -> Replies | None:
        if formats.detect_format(content, name) not in formats.formats_of(DiskPack):
            return None
        pack = formats.read(content, name)
        assert isinstance(pack, DiskPack)
        return self._mount(pack, name)

    def _mount(self, pack: DiskPack, name: str) -> Replies:
        machine = self._console.machine
        self._console.operator.supply(pack)
        self._names.setdefault(machine, {})[len(machine.disk.drives) - 1] = name
        return [message("notice", text=machine.disk.describe_supply(pack, name))]

    def unmount(self) -> None:
        """Take the pack off the last drive."""
        disk = self._console.machine.disk
        if not disk.drives:
            raise UserError("no pack is mounted")
        disk.drives = disk.drives[:-1]

    def download(self, drive: int) -> Replies:
        """Send the pack on a drive as a file."""
        packs, name = self._console.machine.disk.packs, f"disk-{drive}.zip"
        if drive not in range(len(packs)):
            raise UserError("that drive has no pack")
        return [download(name, formats.encode(packs[drive], name, "zipped-pack"))]

    def _view(self) -> Message:
        machine = self._console.machine
        disk, names = machine.disk, self._names.get(machine, {})
        drives = [
            {"name": names.get(number, "the program’s pack"), "cylinder": arm, "changed": changed}
            for number, (_, arm, changed) in enumerate(disk.drives)
        ]
        switches = {name: disk.is_on(name) for name in disk.switches}
        return message("disks", drives=drives, switches=switches, stop_on_check=disk.stop_on_check)

    def _changes(self) -> Replies:
        if self._console.machine in self._names:
            self._holder = self._console.machine
        old, self._sent = self._sent, self._view()
        return [] if old == self._sent else [self._sent]
