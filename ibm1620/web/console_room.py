"""The console's requests. Its machine is also the workshop's."""

import math
from collections.abc import Sequence
from copy import copy
from operator import or_
from pathlib import Path
from typing import Final, Literal, TypeAlias

from assembler.program import Program
from cards import formats
from cards.errors import MediaError, UserError
from cards.media import CoreImage, Deck, Medium
from cards.text import count
from ibm1620.console.plan import Plan, Setup, switches_from
from ibm1620.console.runner import Runner, after_passes
from ibm1620.console.supervisor import Notice
from ibm1620.debug.startup import Build, build_for
from ibm1620.files.input_file import InputFile
from ibm1620.files.machine_file import encode_machine
from ibm1620.files.reading import read_raw_bytes
from ibm1620.files.saved_machine import SavedMachine
from ibm1620.launch import Choices, plan
from ibm1620.library.catalogue import Entry, find_entry
from ibm1620.library.fetching import Library
from ibm1620.web.drives import Drives
from ibm1620.web.machine_state import has_output, is_as_new, is_unused, lacks_tables
from ibm1620.web.panel import Panel
from ibm1620.web.protocol import Handler, Message, Replies, download, message
from ibm1620.web.set_aside import SetAside
from ibm1620.web.views import Views
from programs.game import Game
from simulator.devices.card_unit import CARDS_KEPT
from simulator.isa import MULTIPLY_TABLE, TABLES
from simulator.machine import Machine

FRAME: Final = 0.05  # Seconds between reports on a running machine.
#: A compiler's passes that take longer than so many seconds go on the console, where STOP works.
PATIENCE: Final = 0.5

Key: TypeAlias = Literal[
    "reset", "insert", "release", "start", "stop", "sie", "sce", "save", "load"
]


class ConsoleRoom(Panel):
    """The machine that the console and the workshop share, and the requests that operate it."""

    def __init__(self) -> None:
        self._build, self._speed = Build(), math.inf
        #: Whether device 02 is the plotter on each new machine.
        self.wants_plotter = False
        self._set_aside = SetAside()
        self._undo: tuple[int, str] | None = None  # A number in that list, and what to say of it.
        self._keystroke = 0.0  # The seconds for each character that the latest frame typed.
        self.drives = Drives(first := Runner(Plan(), interval=10_000))
        self._use(first)

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {
            "key": self.key,
            "type": self.type,
            "command": self.command,
            "speed": self.speed,
            "build": self.build,
            "download": self.download,
            "bring-back": self.bring_back,
            "tables": self.tables,
        }

    def run(
        self, files: Sequence[InputFile], entry: Entry | None = None, switches: str = ""
    ) -> Runner:
        """Start a file with its data, or an entry of the library, on a new machine.

        Without `switches`, they stay as the operator left them, and an entry turns on its own.
        """
        told: list[str] = []
        left_on = switches_from(switches) if switches else self._operators_switches()
        wanted = switches_from(entry.machine.switches if entry else "0000")
        setup = Setup([*map(or_, left_on, wanted)])
        told += (
            f"Program switch {number} is on, as you left it."
            for number, on in enumerate(left_on, 1)
            if entry and on and not wanted[number - 1]
        )
        # A demonstration stores programs of its own, so it must not have the visitor's pack.
        pack = None if entry and (entry.source or not files) else self.drives.monitor_pack
        choices = Choices(
            setup=setup, usual_build=self._build, monitor_pack=pack, with_listing=not entry
        )
        run = plan(files, choices, Library(told.append, read_by_name, downloads=False), entry)
        run = after_passes(run._replace(notices=[*map(Notice, told), *run.notices]), PATIENCE)
        self.install(runner := self._runner_for(run))
        if isinstance(run.start, SavedMachine) and run.route == "machine":
            runner.pause()
        return runner

    def _operators_switches(self) -> list[bool]:
        """The program switches that are on, apart from those that the library turned on."""
        name = self.runner.plan.entry_name
        its_own = switches_from(find_entry(name).machine.switches if name else "0000")
        return [self.machine.indicators[n] and not own for n, own in enumerate(its_own, 1)]

    def empty_machine(self, program: Program | None) -> Runner:
        """A new machine with nothing in core, that is large enough for a program."""
        build = build_for(program, self._build) if program else self._build
        return self._runner_for(Plan(build=build, program=program))

    def _runner_for(self, run: Plan) -> Runner:
        """A runner. A plain program's has the switches as the operator left them."""
        old, interval = self.machine, 10_000 if run.route != "monitor" else 1_000_000
        if isinstance(run.start, SavedMachine):
            return Runner(run._replace(setup=Setup()), interval=interval, echo=True)
        runner = Runner(run, interval=interval, echo=True)
        if run.route == "machine":
            switches = run.setup.switches or self._operators_switches()
            checks = {old.disk.check_switch: old.disk.stop_on_check}
            setup = Setup(switches, old.stop_on_overflow, old.stop_on_io_check, checks)
            setup._replace(has_plotter=self.wants_plotter).apply(runner.machine)
            runner.machine.stop_on_parity_check = old.stop_on_parity_check
            for switch in old.disk.switches:
                runner.machine.disk.set_switch(switch, old.disk.is_on(switch))
        return runner

    def install(self, runner: Runner) -> None:
        """Replace the machine with this runner's. The old one is set aside, to be brought back."""
        if not is_as_new(self.machine):
            number = self._set_aside.add_machine(self.runner)
            is_another_try = runner.plan.name and runner.plan.name == self.runner.plan.name
            if not is_another_try:
                self._undo = number, "The old machine is set aside."
            elif self.machine.punch.stacked:
                self._undo = number, "The last run, with the cards that it punched, is set aside."
        self._use(runner)

    def _use(self, runner: Runner) -> None:
        runner.pace.speed = self._speed if runner.plan.pass_limit is None else math.inf
        runner.pace.restart()
        self.runner, self.machine = runner, runner.machine
        self.operator, self.debugger = runner.operator, runner.debugger
        self._views = Views(runner)
        self.drives.move_to(runner)

    def bring_back(self, number: int) -> Replies:
        """Put a machine that was set aside on the console again, or cards in the hopper."""
        thing = self._set_aside.get(number)
        if isinstance(thing, Deck):
            replies = self.supply(thing, "the cards")
            self._set_aside.remove(number)
            return replies
        self._set_aside.remove(number)
        self.install(thing)
        self._undo = None
        packs = " Your packs are as they are now." if self.drives.own else ""
        return [
            message("notice", text=f"The earlier machine is back, stopped where it was.{packs}")
        ]

    def offer_undo(self, replies: list[Message]) -> None:
        """If a request has set something aside, add that to the notice among its replies."""
        if self._undo:
            (number, words), self._undo = self._undo, None
            if replies and replies[-1]["type"] == "notice":
                words = f"{replies.pop()['text']} {words}"
            replies.append(message("notice", text=words, undo=number))

    def copy_game(self, game: Game) -> None:
        """Replace the machine with a copy of a game's."""
        twin = SavedMachine(copy(game.machine), game.program)
        self.install(self._runner_for(Plan(twin, program=game.program)))
        self.debugger.take_history(game.earlier_starts())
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
        elif name == "sce" and not self.runner.busy:
            self.operator.single_cycle()
        elif name == "save":
            if self.runner.busy or self.machine.unfinished is not None:
                raise UserError("SAVE works only when the machine is stopped between instructions")
            self.machine.press_save()
        elif name == "load":
            self.operator.load()
        else:
            if name == "insert":
                if self.machine.within:
                    raise UserError("INSERT does nothing within an instruction, until RESET")
                self.machine.press_insert()
                self.debugger.set_run_target()  # Forget any count of steps.
            elif name == "reset":
                self.machine.press_reset()
            elif name == "release":
                self.machine.press_release()
            self.runner.pause()

    def type(self, keys: str, release: bool = True) -> None:
        """Type at a read; then, with `release`, press RELEASE and START."""
        (self.operator.type if release else self.operator.press)(keys)

    def command(self, line: str) -> Replies:
        """Do an operator's action or a debugger command."""
        machine, cards, steps = self.machine, self.machine.reader.hopper, self.machine.steps
        text = self.runner.execute(line)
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
        self.runner.set_speed(times)
        self._speed, keystroke = self.runner.pace.speed, self.runner.pace.keystroke
        return [message("typed", sheet="typewriter", text="", fresh=False, keystroke=keystroke)]

    def build(self, model: int, memory: int, now: bool = True) -> Replies:
        """Choose the model and core of later machines; with `now`, also make an empty one.

        Without `now`, a machine that has not been used yet is rebuilt, and keeps its media.
        """
        Machine(model, memory)  # It refuses a machine that IBM never made.
        self._build = Build(model, memory)
        if now:
            self.install(self.empty_machine(None))
        elif is_unused(old := self.machine):
            self._use(self.empty_machine(self.debugger.program))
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

    def supply(self, medium: Medium, name: str) -> Replies:
        """Give cards or a tape to the reader that takes them."""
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

    def download(self, what: str) -> Replies:
        """Send the saved "machine", its "core", or what one of its devices holds, as a file."""
        machine = self.machine
        if what == "machine":
            return [
                download("machine.json", encode_machine(machine, self.debugger.program).encode())
            ]
        if what == "core":
            return [_file_of(CoreImage(bytes(machine.core)), "core.cmem")]
        for device in machine.devices:
            if device.download and device.download.what == what:
                medium = device.contents()
                if medium.is_empty or (hasattr(device, "log") and not device.log.end):
                    raise UserError(
                        f"there is nothing to download: the {device.name} has no output"
                    )
                file = _file_of(medium, device.download.file_name)
                if not (hasattr(device, "log") and device.log.dropped):
                    return [file]
                text = f"The {device.name} has written more than is kept, so this lacks its start."
                return [file, message("notice", text=text)]
        raise UserError(f"the what of download cannot be {what[:40]!a}")

    def news(self) -> Replies:
        """What has been typed and printed."""
        keystroke, self._keystroke = self._keystroke, 0
        return self._views.new_paper(keystroke)

    def views(self) -> Replies:
        """The machine, what is set aside, and whether leaving would lose work."""
        bench = message(
            "bench",
            set_aside=self._set_aside.descriptions(),
            has_work=self.runner.busy
            or has_output(self.machine)
            or self._set_aside.has_punched_cards,
            lacks_tables=lacks_tables(self.machine),
        )
        return [*self._views.of_machine(), bench]

    @property
    def delay(self) -> float | None:
        """The seconds until `tick` has something to do; None while the machine is stopped."""
        if not self.runner.busy:
            return None
        ahead = self.runner.delay
        return max(ahead, FRAME) if ahead else 0

    def tick(self) -> None:
        """Run the machine for one frame. After a compiler's passes, start what it has made."""
        self.runner.tick(FRAME)
        self._keystroke = self.runner.pace.keystroke
        if sequel := self.runner.sequel:
            self._use(self._runner_for(sequel))


def read_by_name(path: Path) -> InputFile:
    """A file of the library, under a name that says nothing of the server's folders."""
    return InputFile(path.name, read_raw_bytes(path))


def _size_of(machine: Machine) -> str:
    return f"Model {machine.model} with {machine.memory:,} digits"


def _file_of(medium: Medium, name: str) -> Message:
    return download(name, formats.encode(medium, name, formats.format_for(type(medium), name)))
