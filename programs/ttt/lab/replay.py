"""Writes the debugger's script that takes a program to where it first differs from its port."""

from collections.abc import Sequence
from typing import Final

from assembler.program import Program
from programs.ttt.driver import TicTacToe
from programs.ttt.lab.oracle import Oracle
from programs.ttt.lab.search import copy_after_key
from programs.ttt.lab.verifying import Difference
from simulator.isa import INSTRUCTION_LENGTH
from simulator.log import Bookmark

_STEPS_INTO_A_LOOP: Final = 10_000


def debugger_script(
    program: Program, oracle: Oracle, lessons: Sequence[str], difference: Difference
) -> list[str]:
    """The actions that lead from the program's entry to the difference.

    The lessons must be in the hopper. If they differ before the first move, it stays at the entry.
    """
    script = ["switch 1 on"] if lessons else []
    if not difference.keys:
        return script
    *earlier, last = list("".join(difference.before) + difference.keys)
    game = TicTacToe(lessons, program=program)
    with oracle.reporting_errors():
        model = oracle.new_game(lessons)
        for key in earlier:
            game.exchange(key)
            model.type(key)
        model = copy_after_key(model, last)
    after_read = game.machine.stop.address + INSTRUCTION_LENGTH
    script += ["continue", "start", *(f"type {key}" for key in earlier)]
    script += [f"break {after_read}", f"type {last}", "delete"]
    steps = _steps_that_agree(game, last, model.paper, model.punched)
    return [*script, f"step {steps}"] if steps else script


def _steps_that_agree(game: TicTacToe, key: str, paper: str, cards: list[str]) -> int:
    """Type a key, and count the instructions before the first that stops or has wrong output."""
    machine = game.machine
    typed, punched = Bookmark(machine.typewriter), Bookmark(machine.punch)
    machine.type(key)
    machine.press_release()
    snapshot = machine.snapshot()
    never_stops = machine.run(game.instruction_limit).reason == "limit"
    machine.restore(snapshot)
    limit = _STEPS_INTO_A_LOOP if never_stops else game.instruction_limit
    text, pieces = "", list[str]()
    for steps in range(limit):
        stop = machine.run(1)
        text += typed.new_text()
        pieces += punched.new_pieces()
        if stop.needs_operator or not paper.startswith(text) or pieces != cards[: len(pieces)]:
            return steps
    return limit
