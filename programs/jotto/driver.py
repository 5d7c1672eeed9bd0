"""The driver of JOTTO on the 1620. It follows the game only by reading the typed paper."""

import random
import re
from collections.abc import Iterable
from typing import Final

from assembler.program import Program
from cards.errors import UserError
from programs.game import FileName, Game, machine_for, program_to_play
from programs.jotto.vocabulary import playable_words, shipped_words, with_words_added

STRATEGIES: Final = ("paper", "sieve", "best", "book")
SEED_LIMIT: Final = 10**9

_SIEVE_SWITCH, _BEST_SWITCH, _BATCH_SWITCH, _BOOK_SWITCH = 1, 2, 3, 4


def seed_number(seed: int | str | None) -> int:
    """Check a seed and return it as a number. For None, return a random seed."""
    if seed is None:
        return random.SystemRandom().randrange(SEED_LIMIT)
    if not re.fullmatch("[0-9]{1,9}", str(seed)):
        raise UserError(f"a seed is a whole number of 1 to 9 digits, not {seed!r}")
    return int(seed)


class Jotto(Game):
    """JOTTO, freshly loaded on a 1620 with `words` or the shipped deck, and asking who goes first.

    `words` are read like the lines of a word list, and `add_words` go after them.
    `strategy` is "paper", "sieve", "best" or "book".
    `program` is a changed program to run: assembled, or the path of its source.
    """

    instruction_limit = 60_000_000  # In batch, one answer starts a whole game.
    _batch = False

    def __init__(
        self,
        words: Iterable[str] | None = None,
        *,
        seed: int | str | None = None,
        strategy: str = "paper",
        add_words: Iterable[str] = (),
        program: Program | FileName | None = None,
    ) -> None:
        if strategy not in STRATEGIES:
            raise UserError(f"the strategies are {', '.join(STRATEGIES)}, not {strategy!r}")
        if isinstance(words, str):
            raise UserError("words must be a list of words, not one string")
        known = shipped_words() if words is None else playable_words(words)
        self.words = with_words_added(known, add_words)
        number = seed_number(seed)
        program = program_to_play(program, "jotto.sps")
        super().__init__(machine_for(program, least_memory=60_000), program)
        self._load(program.deck())
        self.machine.reader.run_out()
        self.machine.add_cards(self.words)
        self.machine.indicators[_SIEVE_SWITCH] = strategy == "sieve"
        self.machine.indicators[_BEST_SWITCH] = strategy == "best"
        self.machine.indicators[_BOOK_SWITCH] = strategy == "book"
        self.machine.indicators[_BATCH_SWITCH] = self._batch
        self._run_until("typewriter")
        self.type(str(number))


class JottoBatch(Jotto):
    """JOTTO with switch 3 on: the program is told the hidden word, and scores its own guesses."""

    _batch = True

    def guesses(self, hidden: str) -> int | None:
        """Play one game. Return the number of guesses it took, or None if it ran out of moves."""
        if not re.fullmatch("[A-Za-z]{5}", hidden):
            raise UserError(f"a hidden word has five letters, unlike {hidden!r}")
        found = re.search(r"FOUND IN MOVE (\d+)", self.type(hidden))
        return int(found[1]) if found else None
