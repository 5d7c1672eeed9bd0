"""A device that IBM never made, whole in this one file: a cash register, as device 08."""

from cards.media import Paper
from simulator.cpu.c_types import CheckStop
from simulator.devices.device import Download, FileOption, OutputDevice
from simulator.devices.transfer import WRITE_NUMERIC, no_feed
from simulator.saved_state import saved_log
from simulator.stops import Cause


class Till(OutputDevice):
    """Adds up the amounts that are written to it, and prints each on a receipt."""

    name, number, operations = "till", 8, (WRITE_NUMERIC,)
    medium = Paper
    option = FileOption("receipt", "Add the till's receipt to this file.")
    download = Download("receipt", "receipt.txt")

    def __init__(self):
        super().__init__(characters_kept=1000)
        self.total = 0

    def perform(self, transfer):
        if not self.ready:
            return no_feed("the till has no paper")
        digits, _ = transfer.take_record()
        if max(digits) > 9:
            raise CheckStop(Cause.DEVICE_CHECK, "the till takes no flags")
        amount = int("".join(map(str, digits)))
        self.total += amount
        self.log = self.log.plus(f"${amount}\n")
        return None

    def status(self):
        return f"${self.total} taken"

    def save_state(self):
        return {"total": self.total, "log": saved_log(self.log)}

    def load_state(self, saved, version):
        self.total, self.log = saved["total"].number(), saved["log"].log(self.log.limit)
