"""What the card compilers share: reading a source, a pass with no one watching, and its errors."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from assembler.diagnostics import AssemblyError, Diagnostic, Severity
from cards.deck_files import read_text_deck
from cards.errors import MediaError
from cards.media import Deck
from cards.text import split_lines
from ibm1620.console import startup
from ibm1620.storage.reading import read_text

_LONGEST_PASS = 20_000_000  # Instructions. The largest program that fits in core takes far fewer.
_SLICE = 10  # Instructions. No compiler reads a card and types an error about it in so few.


class Source(NamedTuple):
    """A user's program as cards, and the line of its file that each card came from."""

    name: str
    cards: list[str]
    lines: list[int]

    def diagnostic(
        self, card: int, code: str, message: str, hint: str = "", severity: Severity = "error"
    ) -> Diagnostic:
        """An error or a warning that points at the whole of one card. Cards count from 0."""
        text = self.cards[card].rstrip()
        width = len(text.lstrip())
        column = len(text) - width + 1
        line = self.lines[card]
        return Diagnostic(self.name, line, column, width, severity, code, message, hint, text)

    def without(self, pattern: str) -> "Source":
        """The source without the cards that start with a pattern."""
        kept = [number for number, card in enumerate(self.cards) if not re.match(pattern, card)]
        return Source(self.name, [self.cards[n] for n in kept], [self.lines[n] for n in kept])

    def error(self, card: int, code: str, message: str, hint: str = "") -> AssemblyError:
        """The exception for a source with this one error."""
        return AssemblyError([self.diagnostic(card, code, message, hint)])


def read_source(name: str, spelling: str, untab: Callable[[str], str] = str.expandtabs) -> Source:
    """A source in upper case, without its blank lines. `untab` takes the tabs out of a line."""
    text = "".join(untab(line) + "\n" for line in split_lines(read_text(name)))
    cards = read_text_deck(text, name, spelling)
    lines = [number for number, card in enumerate(cards, 1) if card.strip()]
    if not lines:
        raise MediaError(name, "the file is empty")
    return Source(name, [cards[number - 1] for number in lines], lines)


class Translator:
    """A machine with a compiler in it. It notes which card of the source each message is about."""

    def __init__(self, compiler: Deck, source: Source, build: startup.Build, switches: str) -> None:
        self.machine = startup.machine_for(compiler, build)
        self.machine.typewriter.width = 999  # So that no message is broken at the margin.
        for number, digit in enumerate(switches, 1):
            self.machine.indicators[number] = digit == "1"
        self._source = source
        self._typed_about: list[tuple[int, str]] = []
        #: The last card of the source that has been read, from 0.
        self.card = 0
        startup.start(self.machine, compiler)
        self.machine.run(_LONGEST_PASS)

    def run_pass(self, behind: Sequence[str] = (), *, reads_ahead: int = 0) -> None:
        """Put the source in the hopper, with any cards behind it, and run until the next stop.

        `reads_ahead` is the number of cards that the compiler reads past the one it works on.
        """
        machine, count = self.machine, len(self._source.cards)
        machine.add_cards([*self._source.cards, *behind])
        typed: dict[int, str] = defaultdict(str)
        for _ in range(_LONGEST_PASS // _SLICE):
            paper_end = machine.typewriter.log.end
            stop = machine.run(_SLICE)
            typed[self.card] += "".join(machine.typewriter.log.since(paper_end))
            cards_read = count + len(behind) - machine.reader.waiting
            self.card = min(max(cards_read - reads_ahead, 1), count) - 1
            if stop.needs_operator:
                break
        self._typed_about += typed.items()

    def errors(self, pattern: str, causes: Mapping[str, str]) -> list[Diagnostic]:
        """A diagnostic for each message. The pattern's group is its code, a key of `causes`."""
        found = {
            (card, code)
            for card, typed in self._typed_about
            for code in re.findall(pattern, self._without_echo(card, typed), re.MULTILINE)
        }
        return [
            self._source.diagnostic(
                card, code.lower().replace(" ", "-"), causes.get(code, "the statement was refused")
            )
            for card, code in sorted(found)
        ]

    def _without_echo(self, card: int, typed: str) -> str:
        return typed.replace(self._source.cards[card].strip(), "", 1)

    def has_halted_at(self, address: int) -> bool:
        """Whether the machine is at this halt."""
        return (self.machine.stop.reason, self.machine.stop.address) == ("halt", address)

    def stuck_error(self, hint: str = "") -> AssemblyError:
        """The error for a compiler that broke down without giving a message."""
        message = "this statement could not be translated"
        return self._source.error(self.card, "stopped", message, hint or str(self.machine.stop))

    @property
    def paper(self) -> str:
        """All that the compiler has typed."""
        return "".join(self.machine.typewriter.log.since())

    @property
    def punched(self) -> Deck:
        """All that the compiler has punched."""
        return Deck(list(self.machine.punch.stacker))
