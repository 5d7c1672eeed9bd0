"""Forty-Four on the 1620. The driver loads the program and types its first seed."""

import secrets

from assembler.program import Program
from cards.errors import UserError
from programs.game import FileName, Game, GameError, machine_for, program_to_play


def fresh_seed() -> str:
    """A random seed of seven decimals ending in 1, 3, 7 or 9. These have the longest period."""
    return f".{secrets.randbelow(1_000_000):06}{secrets.choice('1379')}"


class FortyFour(Game):
    """Forty-Four, freshly loaded on a 1620 and waiting for the first guess.

    `seed` is the text to type, such as ".7058031". Without one, each game differs.
    `program` is a changed program to run: assembled, or the path of its source.
    """

    def __init__(
        self, seed: str | None = None, *, program: Program | FileName | None = None
    ) -> None:
        if not isinstance(seed, str | None):
            raise UserError(f"a seed must be text, such as '.7058031', not {seed!r}")
        program = program_to_play(program, "fortyfour.sps")
        super().__init__(machine_for(program), program)
        self._load(program.deck())
        self._run_until("typewriter")
        try:
            self.type(fresh_seed() if seed is None else seed)
        except GameError:
            raise
        except UserError:
            pass  # It could not even be typed, so the program is still asking.
        if self.paper.endswith("\nSEED "):
            raise UserError(
                "a seed must be a fraction between 0 and 1 with up to ten decimals, "
                f"such as .7058031, not {seed!r}"
            )
