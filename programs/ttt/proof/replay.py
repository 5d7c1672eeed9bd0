"""Writes the debugger's script that takes a program to where it first differs from its port."""

from collections.abc import Callable, Iterable, Iterator
from typing import Final

from programs.game import GameError
from programs.ttt.proof.series import NEW_GAME, Cards, Difference, Step
from programs.ttt.proof.subject import ProfiledGame, Subject
from simulator.devices.device import Device
from simulator.stops import Reason

_STEPS_INTO_A_LOOP: Final = 200_000


class _Arrived(Exception):
    """The program has reached the instruction at which it goes wrong."""


class _Rehearsal(ProfiledGame):
    """Does a series again, to find the first instruction whose output or stop is wrong."""

    starts = 0  # How often the machine has been started since it was loaded.
    is_watching = False

    def watch_for_more_than(self, characters: int, cards: int) -> None:
        """From now on, raise `_Arrived` at any output beyond this much, or at a wrong stop."""
        new_output = self.bookmark()

        def is_wrong(_: Device, address: int) -> bool:
            nonlocal characters, cards
            text, punched = new_output()
            characters, cards = characters - len(text), cards - len(punched)
            if min(characters, cards) < 0:
                raise _Arrived(address)
            return False

        self.is_watching, self.machine.watch.after_transfer = True, is_wrong

    def _run_until(self, expected: Reason) -> None:
        self.starts += 1
        if not self.is_watching:
            return super()._run_until(expected)
        stop = self.machine.run(_STEPS_INTO_A_LOOP)
        if stop.reason == "limit":
            self.machine.run(1)
        if stop.reason != expected:
            raise _Arrived(stop.address)
        return None


def debugger_script(
    subject: Subject, difference: Difference, file_of: Callable[[Cards], str]
) -> list[str]:
    """The actions that lead to just before the first wrong output or stop.

    `file_of` writes some lessons to a file, as cards or as tape, and returns its name.
    """
    series = difference.series
    try:
        game = _Rehearsal(subject, series.tape)
    except GameError:  # It does not even load.
        return []
    game.starts = 0
    try:
        for number, step in enumerate([None, *series.steps]):
            if number == len(series.steps):
                game.watch_for_more_than(*difference.agreed)
            if step is None:
                game.start_afresh(series.lessons)
            else:
                game.take(step)
        address = game.machine.stop.address  # Something is missing, and it has come to its read.
    except _Arrived as arrival:
        (address,) = arrival.args
    runs = game.machine.watch.profile().get(address, (1, 0))[0]
    loading = [] if game.program else ["continue", "runout"]
    first = ["continue" if game.program else "start"]
    actions = [first, *_actions_to_feed(series.lessons, series.tape, file_of)]
    for step in series.steps:
        actions += _actions(game, step, file_of)
    lines = [line for group in actions[: game.starts] for line in group]
    if game.program and address == game.program.as_loaded.entry and runs == 1:
        return []
    return [*loading, f"break {address:05d} after {runs - 1}", *lines, "delete"]


def _actions(
    game: ProfiledGame, step: Step, file_of: Callable[[Cards], str]
) -> Iterable[list[str]]:
    """The lines for a step, in a group for each time that the machine is started."""
    if isinstance(step, str):
        return [[f"type {step}" if step.isalnum() else f'type "{step}"']]
    branch = [f"insert {game.branch_to(step.label)}"]
    if step == NEW_GAME:
        return [branch]
    return [["runout", *branch], *_actions_to_feed(step.cards, game.tape, file_of)]


def _actions_to_feed(
    cards: Cards, tape: bool, file_of: Callable[[Cards], str]
) -> Iterator[list[str]]:
    if not cards:
        yield ["switch 1 off", "start"]
    elif tape:
        yield ["switch 1 on", f"tape {file_of(cards)}", "start"]
        yield ["switch 1 off", "release"]
    else:
        yield ["switch 1 on", f"cards {file_of(cards)}", "start"]
