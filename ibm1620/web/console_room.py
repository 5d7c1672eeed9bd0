"""The console's requests. Its machine is also the workshop's."""

import math
from collections.abc import Callable
from copy import copy
from typing import Final, Literal, TypeAlias

from assembler import assemble
from assembler.diagnostics import AssemblyError
from assembler.program import Program
from cards import formats
from cards.errors import MediaError, UserError
from cards.media import CoreImage, Deck, Medium, Tape
from ibm1620.console import startup
from ibm1620.console.runner import Runner
from ibm1620.storage.machine_file import encode_machine
from ibm1620.storage.reading import is_source_name, medium_in
from ibm1620.storage.saved_machine import SavedMachine
from ibm1620.storage.startable import Startable, is_sps, object_in, program_of
from ibm1620.web.protocol import Handler, Message, Replies, download, message, source_in, uploaded
from ibm1620.web.views import Views
from programs.game import GAMES, Game, shipped_program
from programs.jotto.vocabulary import shipped_words
from programs.ttt.lessons import SHIPPED_DECKS, shipped_deck
from simulator.devices.card_unit import CARDS_KEPT
from simulator.devices.device import InputDevice
from simulator.machine import Machine

FRAME: Final = 0.05  # Seconds between reports on a running machine.

Destination: TypeAlias = Literal["any", "start", "data", "tape"]


class ConsoleRoom:
    """The machine that the console and the workshop share, and the requests that operate it."""

    def __init__(self) -> None:
        self._build = startup.Build()
        self._speed = math.inf
        #: Each of these is given every new machine, to fit it with what the visitor has chosen.
        self.on_new_machine: list[Callable[[Machine], None]] = []
        #: Each of these gives the changes in one more view of the machine.
        self.more_views: list[Callable[[], Replies]] = []
        #: Each of these is offered an upload's name and content, and gives None if it declines.
        self.takers: list[Callable[[str, bytes], Replies | None]] = []
        self.install(Machine(), None)

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {
            "key": self.key,
            "type": self.type,
            "command": self.command,
            "speed": self.speed,
            "build": self.build,
            "upload": self.upload,
            "shipped": self.shipped,
            "download": self.download,
        }

    def install(self, machine: Machine, program: Program | None) -> None:
        """Replace the machine with this one."""
        self.install_runner(Runner(machine, program, files=False))

    def install_runner(self, runner: Runner) -> None:
        """Replace the machine with this runner's, at the speed that the visitor has chosen."""
        runner.pace.speed = self._speed
        runner.pace.restart()
        self._runner, self.machine = runner, runner.machine
        self.operator, self.debugger = runner.operator, runner.debugger
        self._views = Views(self.debugger)

    def _new_machine(self, item: "Startable | None") -> Machine:
        """A machine for this program, with the switches as the operator left them."""
        old, machine = self.machine, startup.machine_for(item, self._build)
        if not isinstance(item, SavedMachine):
            for number in range(1, 5):
                machine.indicators[number] = old.indicators[number]
            machine.stop_on_overflow = old.stop_on_overflow
            machine.stop_on_io_check = old.stop_on_io_check
            for equip in self.on_new_machine:
                equip(machine)
        return machine

    def start(self, item: Startable) -> list[str]:
        """Load this on a new machine, ready for START. Return any remarks for the user."""
        machine = self._new_machine(item)
        remarks = startup.start(machine, item)
        self.install(machine, program_of(item))
        return remarks

    def copy_game(self, game: Game) -> None:
        """Replace the machine with a copy of a game's."""
        self.install(copy(game.machine), game.program)
        self.debugger.set_run_target()

    def key(self, name: Literal["reset", "insert", "release", "start", "stop", "load"]) -> None:
        """Press one of the console's keys."""
        if name == "start":
            self.operator.start()
        elif name == "load":
            self.operator.load()
        else:
            if name == "insert":
                self.machine.press_insert()
                self.debugger.set_run_target()  # Forget any count of steps.
            elif name == "reset":
                self.machine.press_reset()
            elif name == "release":
                self.machine.press_release()
            self._runner.pause()

    def type(self, keys: str, release: bool = True) -> None:
        """Type at a read; then, with `release`, press RELEASE and START."""
        (self.operator.type if release else self.operator.press)(keys)

    def command(self, line: str) -> Replies:
        """Do an operator's action or a debugger command."""
        return [message("reply", line=line, text=self._runner.execute(line))]

    def speed(self, times: str) -> None:
        """Set the speed of this machine and of later ones."""
        self._runner.set_speed(times)
        self._speed = self._runner.pace.speed

    def build(self, model: int, memory: int, now: bool = True) -> None:
        """Choose the model and core of later machines; with `now`, also make an empty one."""
        Machine(model, memory)  # It refuses a machine that IBM never made.
        self._build = startup.Build(model, memory)
        if now:
            self.install(self._new_machine(None), None)

    def upload(self, name: str, data: str, to: Destination = "any") -> Replies:
        """Start a file, or give it to a reader. With "any", it is data if a reader is waiting."""
        content, awaited = uploaded(name, data), self.machine.awaited_device
        for take in self.takers if to in ("any", "start") else ():
            if (replies := take(name, content)) is not None:
                return replies
        reader = awaited if isinstance(awaited, InputDevice) else None
        is_data = to == "any" and reader and not is_source_name(name)
        if to in ("any", "start") and not is_data and is_sps(content, name):
            return self._start_source(source_in(content, name), name)
        if to == "start" or (to == "any" and not reader):
            item = object_in(content, name)
            remarks = self.start(item)
            if not isinstance(item, SavedMachine):
                self.debugger.set_run_target()
            return [message("notice", text="; ".join([f"Started {name}", *remarks]) + ".")]
        text_is = Tape if to == "tape" else reader.medium if reader and to == "any" else None
        return self._supply(medium_in(content, name, text_is=text_is), name)

    def _start_source(self, text: str, name: str) -> Replies:
        """Start a source, and send it to the editor, which shows any errors."""
        try:
            self.start(assemble(text, name=name))
        except AssemblyError:
            return [message("source", name=name, text=text, loaded=False)]
        self.debugger.set_run_target()
        return [message("source", name=name, text=text, loaded=True)]

    def _supply(self, medium: Medium, name: str) -> Replies:
        if not (reader := self.machine.devices.reader_of(medium)):
            cause = f"{medium.description} is a program, and cannot be put in a reader"
            raise MediaError(name, cause)
        if (
            isinstance(medium, Deck)
            and self.machine.reader.waiting + len(medium.cards) > CARDS_KEPT
        ):
            raise MediaError(name, f"the hopper holds at most {CARDS_KEPT:,} cards")
        self.operator.supply(medium)
        return [message("notice", text=reader.describe_supply(medium, name))]

    def shipped(self, deck: str) -> Replies:
        """Put a shipped deck in the hopper. A game's deck also gets a new machine of its size."""
        if deck in SHIPPED_DECKS:
            return self._supply(Deck(shipped_deck(deck)), deck)
        if deck == "jotto-words":
            return self._supply(Deck(shipped_words()), deck)
        if deck not in GAMES:
            raise UserError(f"no deck named {deck[:40]!a} is shipped")
        program = shipped_program(f"{deck}.sps")
        self.install(self._new_machine(program), program)
        self.operator.cards(program.deck() + (shipped_words() if deck == "jotto" else []))
        return [message("notice", text="The deck is in the hopper. Press LOAD, and then START.")]

    def download(self, what: str) -> Replies:
        """Send the saved "machine", its "core", or what one of its devices holds, as a file."""
        machine = self.machine
        if what == "machine":
            saved = encode_machine(machine, self.debugger.program)
            return [download("machine.json", saved.encode())]
        if what == "core":
            return [_file_of(CoreImage(bytes(machine.core)), "core.cmem")]
        for device in machine.devices:
            if device.download and device.download.what == what:
                return [_file_of(device.contents(), device.download.file_name)]
        raise UserError(f"the what of download cannot be {what[:40]!a}")

    def changes(self) -> Replies:
        """The views of the machine that have changed since they were last sent."""
        return self._changes(keystroke=0)

    def _changes(self, keystroke: float) -> Replies:
        more = [reply for view in self.more_views for reply in view()]
        return [*self._views.changes(self._runner.busy, keystroke), *more]

    @property
    def delay(self) -> float | None:
        """The seconds until `tick` has something to do; None while the machine is stopped."""
        if not self._runner.busy:
            return None
        ahead = self._runner.delay
        return max(ahead, FRAME) if ahead else 0

    def tick(self) -> Replies:
        """Run the machine for one frame, and return the views that changed."""
        if not self._runner.busy:
            return []
        self._runner.tick(FRAME)
        return self._changes(self._runner.pace.keystroke)


def _file_of(medium: Medium, name: str) -> Message:
    return download(name, formats.encode(medium, name, formats.format_for(type(medium), name)))
