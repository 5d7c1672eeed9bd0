"""A file that is dropped on the console: started, or given to a reader or a drive."""

from typing import Literal, TypeAlias

from assembler.diagnostics import AssemblyError
from cards.errors import UserError
from cards.media import Deck, DiskPack, Tape
from cards.text import count
from ibm1620.debug import startup
from ibm1620.files.input_file import InputFile, kind_by_name
from ibm1620.files.recognition import Kind
from ibm1620.files.recognition.decks import cards_before_loader
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.drives import OwnPack
from ibm1620.web.panel import Panel
from ibm1620.web.protocol import Handler, Replies, message, source_in, uploaded
from ibm1620.web.works import opened
from ibm1620.web.workshop_room import WorkshopRoom
from programs.game import GAMES, shipped_program
from programs.jotto.vocabulary import shipped_words
from programs.ttt.lessons import SHIPPED_DECKS, shipped_deck
from simulator.devices.device import InputDevice

Destination: TypeAlias = Literal["any", "start", "data", "tape"]

_NEVER_DATA = (Kind.SAVED_MACHINE, Kind.CORE_IMAGE, Kind.FORTRAN, Kind.JOB_DECK, Kind.OBJECT_DECK)


class Uploads(Panel):
    """The requests that bring the console a file, or one of the shipped decks."""

    def __init__(self, console: ConsoleRoom, workshop: WorkshopRoom) -> None:
        self._console, self._workshop = console, workshop

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {"upload": self.upload, "shipped": self.shipped}

    def upload(self, name: str, data: str, to: Destination = "any") -> Replies:
        """Start a file, or give it to a reader. With "any", it is data if a reader is waiting."""
        file, console = uploaded(name, data), self._console
        if file.data and file.medium_type is DiskPack:
            own = OwnPack(name, file.medium_of(DiskPack))
            return [message("notice", text=console.drives.mount(own))]
        if file.kind is Kind.WORK:
            return [opened(file)]
        awaited = None if console.runner.supervisor.is_over else console.machine.awaited_device
        reader = awaited if isinstance(awaited, InputDevice) else None
        if to == "start" or (to == "any" and not (reader and self._may_be_data(file))):
            return self._start(file)
        medium = file.medium(
            Tape if to == "tape" else reader.medium if reader and to == "any" else None
        )
        is_to_be_loaded = not reader and not console.machine.reader.waiting
        if is_to_be_loaded and isinstance(medium, Deck) and cards_before_loader(medium.cards):
            console.supply(deck := Deck(startup.without_title(medium.cards)), name)
            put = f"Put {count(len(deck.cards), 'card')} in the hopper"
            return [
                message("notice", text="; ".join([put, *startup.remarks_on(medium.cards)]) + ".")
            ]
        return console.supply(medium, name)

    def _may_be_data(self, file: InputFile) -> bool:
        """Whether a file that is dropped while a reader waits is meant for that reader.

        SPS is data for a loaded deck, such as IBM's assembler. It replaces another source.
        """
        if file.kind is Kind.SPS:
            return not self._console.debugger.program
        return not (file.kind in _NEVER_DATA and file.found.is_sure)

    def _start(self, file: InputFile) -> Replies:
        """Start a file. A source also goes to the editor, which keeps it and shows any errors."""
        if file.kind is Kind.FORTRAN:
            name = file.name if kind_by_name(file.name) is Kind.FORTRAN else f"{file.name}.f"
            yield message("source", name=name, text=source_in(file), loaded=False)
            yield from self._workshop.run_fortran(InputFile.of_text(name, file.text))
        elif file.kind is Kind.SPS:
            source = message("source", name=file.name, text=source_in(file), loaded=True)
            try:
                self._console.run([file])
            except AssemblyError:
                source["loaded"] = False
            yield source
        elif file.kind is Kind.DATA and file.found.faults:
            raise file.wrong_file("a program")
        else:
            runner = self._console.run([file])
            started = f"Started {file.name}" + (
                " under Monitor I" if runner.plan.route == "monitor" else ""
            )
            yield message("notice", text="; ".join([started, *runner.remarks]) + ".")

    def shipped(self, deck: str) -> Replies:
        """Put a shipped deck in the hopper. A game's deck also gets a new machine of its size."""
        console = self._console
        if deck in SHIPPED_DECKS:
            return console.supply(Deck(shipped_deck(deck)), deck)
        if deck == "jotto-words":
            return console.supply(Deck(shipped_words()), deck)
        if deck not in GAMES:
            raise UserError(f"no deck named {deck[:40]!a} is shipped")
        program = shipped_program(f"{deck}.sps")
        console.install(console.empty_machine(program))
        console.operator.cards(program.deck() + (shipped_words() if deck == "jotto" else []))
        return [message("notice", text="The deck is in the hopper. Press LOAD, and then START.")]
