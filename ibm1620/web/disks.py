"""The disk drives' requests and their view."""

import gzip
from base64 import b64encode
from itertools import zip_longest

from cards import formats
from cards.errors import UserError
from cards.media import DiskPack
from ibm1620.files.stored_programs import stored_programs
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.drives import OwnPack
from ibm1620.web.panel import Panel
from ibm1620.web.protocol import Handler, Replies, download, message, uploaded


class DiskUnit(Panel):
    """Mounts, removes and downloads packs, and gives the page each one to keep for a reload."""

    def __init__(self, console: ConsoleRoom) -> None:
        self._console, self._drives = console, console.drives
        self._kept: list[OwnPack] = []  # As the page has them.

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {
            "mount": self.mount,
            "unmount": self._drives.unmount,
            "download-pack": self.download,
        }

    def mount(
        self, name: str = "", data: str = "", drive: int = -1, changed: bool = False
    ) -> Replies:
        """Put an uploaded pack, or else a blank one, on a drive; by default, on the next."""
        file = uploaded(name, data) if name else None
        if file and not file.data:
            raise UserError(f"{name} is empty, so it is not a disk pack")
        pack = file.medium(DiskPack) if file else DiskPack()
        if not isinstance(pack, DiskPack):
            raise UserError(f"{name} is not a disk pack")
        own = OwnPack(name or "a blank pack", pack, changed)
        return [message("notice", text=self._drives.mount(own, None if drive == -1 else drive))]

    def download(self, drive: int) -> Replies:
        """Send the pack on a drive as a file."""
        self._drives.take_changes()
        packs, name = self._drives.packs(), f"disk-{drive}.zip"
        if drive not in range(len(packs)):
            raise UserError("that drive has no pack")
        return [download(name, formats.encode(packs[drive], name, "zipped-pack"))]

    def news(self) -> Replies:
        """Each of the visitor's packs that has changed, once the machine has stopped."""
        if not self._console.runner.busy:
            self._drives.take_changes()
        kept, self._kept = self._kept, list(self._drives.own)
        for drive, (old, new) in enumerate(zip_longest(kept, self._kept)):
            if not new:
                yield message("pack", drive=drive, name="", data=None, changed=False)
            elif new != old:
                data = b64encode(gzip.compress(new.pack.digits, 6, mtime=0)).decode()
                yield message("pack", drive=drive, name=new.name, data=data, changed=new.is_changed)

    def views(self) -> Replies:
        """What is in each drive, and the disk's switches."""
        disk, packs = self._console.machine.disk, self._drives.packs()
        drives = [
            {
                "name": self._name_in(number),
                "cylinder": arm,
                "changed": changed,
                "on_loan": number in self._drives.on_loan,
                "programs": sorted(stored_programs(packs[number])),
            }
            for number, (_, arm, changed) in enumerate(disk.drives)
        ]
        switches = {name: disk.is_on(name) for name in disk.switches}
        return [
            message("disks", drives=drives, switches=switches, stop_on_check=disk.stop_on_check)
        ]

    def _name_in(self, number: int) -> str:
        own = "".join(one.name for one in self._drives.own[number : number + 1])
        if number not in self._drives.on_loan:
            return own
        return "the program’s pack" + (own and f", for this run only, in place of {own}")
