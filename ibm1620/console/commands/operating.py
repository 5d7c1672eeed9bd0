"""The operator's actions, as commands."""

from functools import partial

from cards.errors import UserError
from cards.text import count
from ibm1620.console.commands.arguments import ON_OFF, Rows, parse_choice, parse_count, unquoted
from ibm1620.console.operator import Operator
from ibm1620.debug import reports
from simulator.devices.device import Device

_STOP_PROGRAM = {"stop": True, "program": False}


class Operating:
    """The commands that press the console's keys and set its switches."""

    def __init__(self, operator: Operator) -> None:
        self.operator, self.debugger, self.machine = operator, operator.debugger, operator.machine

    def rows(self) -> Rows:
        """The usage, summary and action of each command."""
        operator, machine = self.operator, self.machine
        return (
            ("start", "press START; so does an empty line, at a halt", lambda _: operator.start()),
            ("type [TEXT]", "type at a read, then RELEASE and START", self._type),
            ("release", "RELEASE and START, to leave a read", lambda _: operator.release()),
            ("insert DIGITS", "RESET, INSERT, type, RELEASE, START", operator.insert),
            ("load", "RESET, and LOAD on the card reader", lambda _: operator.load()),
            ("reset", "press RESET", lambda _: machine.press_reset()),
            ("sce", "press SCE: run one memory cycle of a Model 1", self._single_cycle),
            ("save-key", "press SAVE: the next BB comes back here", lambda _: machine.press_save()),
            (
                "switch N on|off",
                "set switch 1 to 4, or a device's switch by its name",
                self._switch,
            ),
            ("overflow stop|program", "set the O'FLOW switch", self._overflow),
            ("io-check stop|program", "set the I/O CHECK switch", self._io_check),
            ("parity-check stop|program", "set the PARITY switch", self._parity_check),
            *(
                (
                    f"{device.check_switch} stop|program",
                    f"set the {device.name}'s check switch",
                    partial(self._device_check, device),
                )
                for device in machine.devices
                if device.check_switch
            ),
            ("runout", "take the unread cards out of the hopper", self._run_out),
            ("refeed", "move the punched cards to the hopper", self._refeed),
            ("status", "show the switches, indicators and counts", self._status),
        )

    def _type(self, text: str) -> None:
        self.operator.type(unquoted(text))

    def _status(self, _: str) -> str:
        return reports.status_report(self.debugger)

    def _switch(self, argument: str) -> None:
        number, _, setting = " ".join(argument.split()).partition(" ")
        self.operator.switch(
            parse_count(number, 0) if number.isdigit() else number.lower(),
            parse_choice(setting, ON_OFF),
        )

    def _overflow(self, setting: str) -> None:
        self.machine.stop_on_overflow = parse_choice(setting, _STOP_PROGRAM)

    def _io_check(self, setting: str) -> None:
        self.machine.stop_on_io_check = parse_choice(setting, _STOP_PROGRAM)

    def _parity_check(self, setting: str) -> None:
        self.machine.stop_on_parity_check = parse_choice(setting, _STOP_PROGRAM)

    def _single_cycle(self, _: str) -> str:
        told = next(self.machine.cycles(), None)
        self.operator.single_cycle()
        return told.line if told else ""

    def _device_check(self, device: Device, setting: str) -> None:
        device.stop_on_check = parse_choice(setting, _STOP_PROGRAM)

    def _run_out(self, _: str) -> str:
        return f"Took {count(len(self.machine.reader.run_out()), 'card')} out of the hopper."

    def _refeed(self, _: str) -> str:
        if not self.machine.punch.stacker:
            raise UserError("there are no punched cards in the stacker")
        cards = self.machine.punch.take()
        self.machine.add_cards(cards)  # Not by the operator, whose cards `reload` gives again.
        self.operator.device_ready(self.machine.reader)
        return f"Moved {count(len(cards), 'card')} to the hopper."
