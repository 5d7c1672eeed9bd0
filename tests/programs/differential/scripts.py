"""A script is a session played on a game's port. The SPS program must then type the same paper."""

from typing import NamedTuple

from cards.code import FLAG, RECORD_MARK
from programs.game import Game, machine_for

#: What may fill core before the program is loaded.
CLEAR, MARKS, NINES, FLAGGED_ONES = 0, RECORD_MARK, 9, FLAG | 1

_PLAIN_MARKS = str.maketrans("‡≢", "|}")


class Script:
    """Types at a port, and records each answer with what it put on the paper."""

    def __init__(self, model, *, limit, core=MARKS, cards=(), switches=()):
        self.model, self.opening, self.answers = model, model.paper, []
        self.setup = Setup(limit, core, tuple(cards), tuple(switches))

    def type(self, *answers):
        for keys in answers:
            start = len(self.model.paper)
            self.model.type(keys)
            self.answers.append((keys, self.model.paper[start:]))
        return self

    def replay(self, program):
        """Type the answers at the program, and fail at the first difference."""
        game = BareGame(program, self.setup)
        game.start("typewriter")
        _compare(game.paper, self.opening)
        game.expect(self.answers)
        return game


class Setup(NamedTuple):
    limit: int  # The most instructions for one answer. A low one soon ends a mutant's loop.
    core: int = MARKS
    cards: tuple[str, ...] = ()
    switches: tuple[int, ...] = ()


class BareGame(Game):
    """A program put straight into a used core, with O'FLOW and I/O CHECK at STOP."""

    def __init__(self, program, setup):
        machine = machine_for(program)
        super().__init__(machine, program)
        self.instruction_limit = setup.limit
        machine.core = bytes([setup.core]) * machine.memory
        machine.load(program)
        machine.add_cards(setup.cards)
        machine.stop_on_overflow = machine.stop_on_io_check = True
        for switch in setup.switches:
            machine.indicators[switch] = True

    def start(self, expected):
        """Press START, and fail unless the program stops for this reason."""
        self._run_until(expected)

    def expect(self, answers):
        """Type each answer, and fail unless it puts the expected text on the paper."""
        for keys, expected in answers:
            _compare(self.type(keys), expected)


def slips(answer, keys):
    """The answer cut short at each place, or with one of the keys there."""
    for place in range(len(answer) + 1):
        yield answer[:place]
        yield from (answer[:place] + key + answer[place + 1 :] for key in keys)


def _compare(typed, expected):
    typed, expected = typed.translate(_PLAIN_MARKS), expected.translate(_PLAIN_MARKS)
    assert typed == expected, f"the program typed {typed[:400]!r}, and the port {expected!r}"
