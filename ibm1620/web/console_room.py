"""The machine that the console and the workshop share, worked by the same operator as `run`."""

import math
import time
from typing import Final, Literal, TypeAlias

from assembler import assemble
from assembler.diagnostics import AssemblyError
from assembler.program import Program
from cards import formats
from cards.errors import MediaError, UserError
from cards.image_files import CoreImage
from cards.text import count
from ibm1620.console import startup
from ibm1620.console.commands import Commands
from ibm1620.console.operator import Operator
from ibm1620.console.pacing import Pace, parse_speed
from ibm1620.storage.machine_file import encode_machine
from ibm1620.storage.reading import is_source_name
from ibm1620.web.protocol import Handler, Replies, download, message, source_in, uploaded
from ibm1620.web.views import Views
from programs.game import GAMES, Game, shipped_program
from programs.jotto.vocabulary import shipped_words
from programs.ttt.lessons import SHIPPED_DECKS, shipped_deck
from simulator.devices.card_unit import CARDS_KEPT
from simulator.machine import Machine

FRAME: Final = 0.05  # Seconds between reports on a running machine.

Destination: TypeAlias = Literal["any", "start", "data", "tape"]

_READERS = ("card reader", "tape reader")


class ConsoleRoom:
    def __init__(self) -> None:
        self._build = startup.Build()
        self._speed = math.inf
        self.install(Machine(), None)

    def handlers(self) -> dict[str, Handler]:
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
        self.machine, self.operator = machine, Operator(machine, program)
        self.debugger = self.operator.debugger
        self._commands = Commands(self.operator, files=False)
        self._pace, self._views = Pace(machine, self._speed), Views(self.debugger)
        self._busy = False  # Running; or stopped, but sooner than a 1620 of this speed could have.

    def _new_machine(self, item: "startup.Startable | None") -> Machine:
        """Switches stay as the operator left them."""
        old, machine = self.machine, startup.machine_for(item, self._build)
        if not isinstance(item, startup.SavedMachine):
            for number in range(1, 5):
                machine.indicators[number] = old.indicators[number]
            machine.stop_on_overflow = old.stop_on_overflow
            machine.stop_on_io_check = old.stop_on_io_check
        return machine

    def start(self, item: startup.Startable) -> list[str]:
        """Put a new machine on the bench, ready for START. Return anything worth telling."""
        machine = self._new_machine(item)
        remarks = list(startup.start(machine, item))
        self.install(machine, startup.program_of(item))
        return remarks

    def copy(self, game: Game) -> None:
        machine = Machine(game.machine.model, game.machine.memory)
        machine.restore(game.machine.snapshot())
        self.install(machine, game.program)
        self.debugger.set_run_target()

    def key(self, name: Literal["reset", "insert", "release", "start", "stop", "load"]) -> None:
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
            self.debugger.running = self._busy = False

    def type(self, keys: str, release: bool = True) -> None:
        (self.operator.type if release else self.operator.press)(keys)

    def command(self, line: str) -> Replies:
        steps, reply = self.machine.steps, self._commands.execute(line)
        self._busy &= self.machine.steps == steps
        return [message("reply", line=line, text=reply)]

    def speed(self, times: str) -> None:
        self._pace.speed = self._speed = parse_speed(times)
        self._pace.restart()

    def build(self, model: int, memory: int, now: bool = True) -> None:
        Machine(model, memory)  # It refuses a machine that IBM never made.
        self._build = startup.Build(model, memory)
        if now:
            self.install(self._new_machine(None), None)

    def upload(self, name: str, data: str, to: Destination = "any") -> Replies:
        """For "any", a file is data if a reader is waiting, and otherwise is started."""
        content, waiting = uploaded(name, data), self.machine.stop.device
        if to in ("any", "start") and is_source_name(name):
            return self._start_source(source_in(content, name), name)
        if to == "start" or (to == "any" and waiting not in _READERS):
            item = startup.object_in(content, name)
            remarks = self.start(item)
            if not isinstance(item, startup.SavedMachine):
                self.debugger.set_run_target()
            return [message("notice", text="; ".join([f"Started {name}", *remarks]) + ".")]
        is_tape = to == "tape" or (to == "any" and waiting == "tape reader")
        return self._add(
            formats.read(content, name, text_format="ascii-tape" if is_tape else None), name
        )

    def _start_source(self, text: str, name: str) -> Replies:
        """The page puts it in the editor, which is where its errors are shown, if it has any."""
        try:
            self.start(assemble(text, name=name))
        except AssemblyError:
            return [message("source", name=name, text=text, loaded=False)]
        self.debugger.set_run_target()
        return [message("source", name=name, text=text, loaded=True)]

    def _add(self, medium: formats.Medium, name: str) -> Replies:
        if isinstance(medium, CoreImage):
            raise MediaError(name, "a core image is a program, and cannot be put in a reader")
        if isinstance(medium, bytes):
            self.operator.tape(medium)
            return [message("notice", text=f"Mounted {name} on the tape reader.")]
        if self.machine.reader.waiting + len(medium) > CARDS_KEPT:
            raise MediaError(name, f"the hopper holds at most {CARDS_KEPT:,} cards")
        self.operator.cards(medium)
        return [message("notice", text=f"Put {count(len(medium), 'card')} in the hopper.")]

    def shipped(self, deck: str) -> Replies:
        """A game's object deck gets a machine of its own size, and waits for the LOAD key."""
        if deck in SHIPPED_DECKS:
            return self._add(shipped_deck(deck), deck)
        if deck == "jotto-words":
            return self._add(shipped_words(), deck)
        if deck not in GAMES:
            raise UserError(f"no deck named {deck[:40]!a} is shipped")
        program = shipped_program(f"{deck}.sps")
        self.install(self._new_machine(program), program)
        self.operator.cards(program.deck() + (shipped_words() if deck == "jotto" else []))
        return [message("notice", text="The deck is in the hopper. Press LOAD, and then START.")]

    def download(
        self, what: Literal["paper", "cards", "tape", "printout", "core", "machine"]
    ) -> Replies:
        machine = self.machine
        match what:
            case "paper":
                name, content = "paper.txt", machine.paper.encode()
            case "printout":
                name, content = "printout.txt", machine.printer.paper.encode()
            case "cards":
                name, content = "cards.txt", formats.encode(machine.punch.stacker, what, "cards")
            case "tape":
                name, content = "punched.pt", machine.tape_punch.tape
            case "core":
                image = CoreImage(bytes(machine.core))
                name, content = "core.cmem", formats.encode(image, what, "core")
            case "machine":
                name, content = (
                    "machine.json",
                    encode_machine(machine, self.debugger.program).encode(),
                )
        return [download(name, content)]

    def news(self) -> Replies:
        """What a request has changed. If it has set the machine going, its time counts from now."""
        if self.debugger.running and not self._busy:
            self._busy = True
            self._pace.restart()
        return self._views.changes(self._busy, keystroke=0)

    @property
    def delay(self) -> float | None:
        if not self._busy:
            return None
        ahead = self._pace.due - time.monotonic()
        return max(ahead, FRAME) if ahead > 0 else 0

    def tick(self) -> Replies:
        if not self._busy:
            return []
        pace, end = self._pace, time.monotonic() + FRAME
        while self.debugger.running and pace.due <= time.monotonic() < end:
            self.debugger.advance(microseconds=pace.slice)
        self._busy = self.debugger.running or pace.due > time.monotonic()
        return self._views.changes(self._busy, pace.keystroke)
