"""Ways to play the program and its port in lockstep, from which the trials are made."""

import random
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Final

from programs.ttt.lab import search
from programs.ttt.lab.search import FinishedGame, free_keys
from programs.ttt.port import INSIDE, Plays
from programs.ttt.proof.lockstep import Lockstep

STATES_PLAYED: Final = 25  # Of the random generator. A larger one is left to the seeded trials.
LESSON_LENGTH: Final = 6


def positions(pair: Lockstep, most_plays: int = 9) -> Iterator[Plays]:
    """Walk every line of this game, and pause wherever the person is to play, or it has ended."""
    yield pair.model.plays
    if len(pair.model.plays) < most_plays:
        for key in pair.each(free_keys(pair.model)):
            if pair.do(key):
                yield from positions(pair, most_plays) if pair.in_game else [pair.model.plays]


def every_game(pair: Lockstep, most_plays: int = 9) -> None:
    """Play every game from here; or every beginning, until the board has so many plays."""
    for _ in positions(pair, most_plays):
        pass


def routes_to_states(pair: Lockstep) -> list[str]:
    """The keys that lead to each state in which the generator can begin a game, nearest first.

    If it has more than `STATES_PLAYED`, there is one more route than that.
    """
    ahead = islice(search.states_ahead(pair.model), STATES_PLAYED + 1)
    return ["".join(games) for games, _ in ahead]


def attack_from_each_state(pair: Lockstep, attacks: list[str]) -> None:
    """Do as `attack` does, from each state of the generator."""
    for keys in pair.each(routes_to_states(pair)):
        if pair.play(keys):
            attack(pair, attacks)


def outcomes(games: Iterable[FinishedGame]) -> list[str]:
    """The keys of a shortest game for each different thing that these games leave behind."""
    found: dict[object, str] = {}
    for keys, _, after in sorted(games, key=lambda game: len(game.keys)):
        found.setdefault((search.state_of(after), *after.punched), keys)
    return list(found.values())


def earliest_defeats(pair: Lockstep) -> tuple[str, list[str]]:
    """The keys that lead to the first game that it can lose, and those of each defeat in it."""
    for games, position in islice(search.states_ahead(pair.model), STATES_PLAYED):
        if defeats := outcomes(search.wins(position)):
            return "".join(games), defeats
    return "", []


def attack(pair: Lockstep, attacks: Iterable[str]) -> None:
    """Begin a game as each of these won games began, to see whether their lessons are heeded."""
    for keys in pair.each(dict.fromkeys(keys[:-1][:3] for keys in attacks)):
        pair.play(keys)


def finish_game(pair: Lockstep, chance: random.Random) -> None:
    """Play free squares at random to the end of a game."""
    while pair.do(chance.choice(free_keys(pair.model))) and pair.in_game:
        pass


def defeats_in_a_row(pair: Lockstep) -> Iterator[str]:
    """Beat it in one new way after another. Yield the keys of each win after playing it."""
    beginnings = search.beginnings_of(pair.rules.ways_to_win())
    while True:
        plans = (
            ("".join(games), win)
            for games, position in islice(search.states_ahead(pair.model), STATES_PLAYED)
            for win in search.wins(position, beginnings.__contains__)
        )
        if not (plan := next(plans, None)):
            return
        detour, win = plan
        if not pair.play(detour + win.keys):
            return
        beginnings.remove(win.plays)
        yield win.keys


def early_turns(pair: Lockstep) -> list[tuple[str, Plays]]:
    """The keys and plays of each point in a game from here, at which a lesson could apply."""
    turns, reached = [], [("", pair.model)]
    for keys, game in reached:
        for key in free_keys(game) if len(game.plays) + 1 < LESSON_LENGTH else ():
            turns.append((keys + key, (*game.plays, INSIDE[key])))
            if len((later := search.copy_after_key(game, key)).plays) > len(game.plays):
                reached.append((keys + key, later))
    return turns
