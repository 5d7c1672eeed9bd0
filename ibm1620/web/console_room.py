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
from cards.text import count
from ibm1620.console import startup
from ibm1620.console.runner import Runner
from ibm1620.identification import Kind, recognise
from ibm1620.identification.decks import cards_before_loader
from ibm1620.storage.machine_file import encode_machine
from ibm1620.storage.reading import medium_in
from ibm1620.storage.saved_machine import SavedMachine
from ibm1620.storage.startable import Startable, is_sps, object_in, program_of
from ibm1620.web.machine_state import has_output, is_as_new, is_unused, lacks_tables
from ibm1620.web.protocol import (
    LARGEST_UPLOAD,
    Handler,
    Message,
    Replies,
    download,
    message,
    source_in,
    uploaded,
)
from ibm1620.web.set_aside import SetAside
from ibm1620.web.views import Views
from programs.game import GAMES, Game, shipped_program
from programs.jotto.vocabulary import shipped_words
from programs.ttt.lessons import SHIPPED_DECKS, shipped_deck
from simulator.devices.card_unit import CARDS_KEPT
from simulator.devices.device import InputDevice
from simulator.isa import MULTIPLY_TABLE, TABLES
from simulator.machine import Machine

FRAME: Final = 0.05  # Seconds between reports on a running machine.

Destination: TypeAlias = Literal["any", "start", "data", "tape"]
Key: TypeAlias = Literal["reset", "insert", "release", "start", "stop", "sie", "load"]

# What to do on the page with each kind of file that is no program.
_ADVICE_ON_PAGE = {
    Kind.LESSONS: "To play against them, drop the file on the game of tic-tac-toe",
    Kind.DATA: "To give it to a program, drop it on the hopper",
}
_NEVER_DATA = (Kind.SAVED_MACHINE, Kind.CORE_IMAGE)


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
        self._set_aside = SetAside()
        self._undo: tuple[int, str] | None = None  # A number in that list, and what to say of it.
        self._bench_sent: Message | None = None
        self._use(Runner(Machine(), files=False))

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
            "bring-back": self.bring_back,
            "tables": self.tables,
        }

    def install(self, machine: Machine, program: Program | None) -> None:
        """Replace the machine with this one."""
        self.install_runner(Runner(machine, program, files=False))

    def install_runner(self, runner: Runner, *, is_another_try: bool = False) -> None:
        """Replace the machine with this runner's. The old one is set aside, to be brought back."""
        if not is_as_new(self.machine):
            number = self._set_aside.add_machine(self._runner)
            old, new = self.debugger.program, runner.debugger.program
            is_another_try |= bool(old and new and old.name == new.name)
            if self.machine.punch.stacked or not is_another_try:
                self._undo = number, "The old machine is set aside."
        self._use(runner)

    def _use(self, runner: Runner) -> None:
        runner.pace.speed = self._speed
        runner.pace.restart()
        self._runner, self.machine = runner, runner.machine
        self.operator, self.debugger = runner.operator, runner.debugger
        self._views = Views(runner)

    def bring_back(self, number: int) -> Replies:
        """Put a machine that was set aside on the console again, or cards in the hopper."""
        thing = self._set_aside.get(number)
        if isinstance(thing, Deck):
            replies = self._supply(thing, "the cards")
            self._set_aside.remove(number)
            return replies
        self._set_aside.remove(number)
        self.install_runner(thing)
        self._undo = None
        return [message("notice", text="The earlier machine is back, stopped where it was.")]

    def offer_undo(self, replies: list[Message]) -> None:
        """If a request has set something aside, add that to the notice among its replies."""
        if self._undo:
            (number, words), self._undo = self._undo, None
            if replies and replies[-1]["type"] == "notice":
                words = f"{replies.pop()['text']} {words}"
            replies.append(message("notice", text=words, undo=number))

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

    def key(self, name: Key, keys: str = "") -> None:
        """Press one of the console's keys, after typing any `keys`. A typo stops both."""
        if keys:
            self.operator.press(keys)
        if name == "start":
            self.operator.start()
        elif name == "sie":
            self.operator.check_can_start()
            self.debugger.set_run_target(steps=1)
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
        machine, cards, steps = self.machine, self.machine.reader.hopper, self.machine.steps
        text = self._runner.execute(line)
        if cards and not machine.reader.waiting and machine.steps == steps:
            words = f"Took {count(len(cards), 'card')} out of the hopper."
            self._undo = self._set_aside.add_cards(cards), words
        return [message("reply", line=line, text=text)]

    def tables(self) -> Replies:
        """Put the arithmetic tables in core, as a loader does."""
        self.machine.core.write(MULTIPLY_TABLE, TABLES)
        return [message("notice", text="The arithmetic tables are now at 00100-00399.")]

    def speed(self, times: str) -> Replies:
        """Set the speed of this machine, of what it is still typing, and of later machines."""
        self._runner.set_speed(times)
        self._speed, keystroke = self._runner.pace.speed, self._runner.pace.keystroke
        return [message("typed", sheet="typewriter", text="", fresh=False, keystroke=keystroke)]

    def build(self, model: int, memory: int, now: bool = True) -> Replies:
        """Choose the model and core of later machines; with `now`, also make an empty one.

        Without `now`, a machine that has not been used yet is rebuilt, and keeps its media.
        """
        Machine(model, memory)  # It refuses a machine that IBM never made.
        self._build = startup.Build(model, memory)
        if now:
            self.install(self._new_machine(None), None)
        elif is_unused(old := self.machine):
            program = self.debugger.program
            self._use(Runner(self._new_machine(program), program, files=False))
            self.operator.cards(old.reader.hopper)
            if old.tape_reader.tape:
                self.operator.tape(old.tape_reader.tape)
        else:
            text = (
                f"The machine in use stays a {_size_of(old)}, even for LOAD and INSERT. "
                "Your choice applies to a new machine, and to the next file that you start."
            )
            return [message("notice", text=text)]
        return [message("notice", text=f"This is now a {_size_of(self.machine)}.")]

    def upload(self, name: str, data: str, to: Destination = "any") -> Replies:
        """Start a file, or give it to a reader. With "any", it is data if a reader is waiting."""
        content, awaited = uploaded(name, data), self.machine.awaited_device
        for take in self.takers if to in ("any", "start") else ():
            if (replies := take(name, content)) is not None:
                return replies
        reader = awaited if isinstance(awaited, InputDevice) else None
        if to == "any" and not (reader and self._may_be_data(content, name)):
            to = "start"
        if to == "start" and is_sps(content, name):
            return self._start_source(source_in(content, name), name)
        if to == "start":
            item = _object_in(content, name)
            remarks = self.start(item)
            if not isinstance(item, SavedMachine):
                self.debugger.set_run_target()
            return [message("notice", text="; ".join([f"Started {name}", *remarks]) + ".")]
        text_is = Tape if to == "tape" else reader.medium if reader and to == "any" else None
        medium = medium_in(content, name, text_is=text_is)
        is_to_be_loaded = not reader and not self.machine.reader.waiting
        if is_to_be_loaded and isinstance(medium, Deck) and cards_before_loader(medium.cards):
            self._supply(deck := Deck(startup.without_title(medium.cards)), name)
            put = f"Put {count(len(deck.cards), 'card')} in the hopper"
            text = "; ".join([put, *startup.remarks_on(medium.cards)])
            return [message("notice", text=f"{text}.")]
        return self._supply(medium, name)

    def _may_be_data(self, content: bytes, name: str) -> bool:
        """Whether a file that is dropped while a reader waits is meant for that reader.

        A source is data for a loaded deck, such as IBM's assembler. It replaces another source.
        """
        if self.debugger.program and is_sps(content, name):
            return False
        found = recognise(content, name)
        return not (found.kind in _NEVER_DATA and found.is_sure)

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
            if len(saved) > LARGEST_UPLOAD:
                raise UserError("the machine is too full for one file: download its cards or paper")
            return [download("machine.json", saved.encode())]
        if what == "core":
            return [_file_of(CoreImage(bytes(machine.core)), "core.cmem")]
        for device in machine.devices:
            if device.download and device.download.what == what:
                medium = device.contents()
                if medium.is_empty or (hasattr(device, "log") and not device.log.end):
                    raise UserError(
                        f"there is nothing to download: the {device.name} has no output"
                    )
                return [_file_of(medium, device.download.file_name)]
        raise UserError(f"the what of download cannot be {what[:40]!a}")

    def changes(self) -> Replies:
        """The views of the machine that have changed since they were last sent."""
        return self._changes(keystroke=0)

    def _changes(self, keystroke: float) -> Replies:
        more = [reply for view in self.more_views for reply in view()]
        return [*self._views.changes(self._runner.busy, keystroke), *more, *self._bench_changes()]

    def _bench_changes(self) -> Replies:
        """What is set aside, whether leaving would lose work, and whether tables are needed."""
        busy = self._runner.busy
        bench = message(
            "bench",
            set_aside=self._set_aside.descriptions(),
            has_work=busy or has_output(self.machine) or self._set_aside.has_punched_cards,
            lacks_tables=lacks_tables(self.machine),
        )
        is_new, self._bench_sent = bench != self._bench_sent, bench
        return [bench] if is_new else []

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


def _object_in(content: bytes, name: str) -> Medium | SavedMachine:
    """What can be started from a file. A refusal gives advice that fits the page."""
    try:
        return object_in(content, name)
    except MediaError:
        found = recognise(content, name)
        if found.kind not in _ADVICE_ON_PAGE:
            raise
        more = f" ({found.faults[0]})" if found.faults else f". {_ADVICE_ON_PAGE[found.kind]}"
        raise MediaError(name, f"this is {found.words}. It cannot be started{more}") from None


def _size_of(machine: Machine) -> str:
    return f"Model {machine.model} with {machine.memory:,} digits"


def _file_of(medium: Medium, name: str) -> Message:
    return download(name, formats.encode(medium, name, formats.format_for(type(medium), name)))
