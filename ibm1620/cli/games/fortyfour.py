"""Forty-Four in the terminal: its instructions, and the commands `new` and `rcl`."""

from assembler.program import Program
from ibm1620.cli.games.screen import GameScreen
from ibm1620.cli.terminal import Terminal
from programs.fortyfour.driver import FortyFour

WELCOME = """\
The 1620 hides four digits, repeats allowed. Type four digits and press Enter.
The count says how many of yours it has, then how many are in the right place:
31 means three are right, and one of those is in place. 44 wins.
You can also type: new, help, quit."""


class FortyFourScreen(GameScreen):
    """The screen of Forty-Four."""

    help = """\
  four digits       guess: the count is digits in common, then digits in place
  R2, or rcl 2      recall guess 2; the last ten are kept, so R0 is guess 10
  A                 start the published game, with the seed .7058031
  B, or new         give up this target, and hide another
  C                 show one random digit
  D                 start with a seed of your own, which it then asks for
  help, quit"""

    def __init__(
        self, terminal: Terminal, seed: str | None, program: Program | None = None
    ) -> None:
        super().__init__(terminal, FortyFour(seed, program=program))
        self.commands |= {"new": self.new_target, "rcl": self.recall}

    def play(self) -> None:
        """Explain the rules, and then play until the person quits."""
        self.terminal.notice(WELCOME)
        super().play()

    def new_target(self, _: str) -> None:
        """Give up this target and hide another, as the calculator's B key does."""
        self.answer("B")

    def recall(self, digit: str) -> None:
        """Show an earlier guess, as the calculator's RCL key does."""
        self.answer(f"R{digit}")
