"""What the program and the port are put through. Each trial returns words for what it covered.

A trial is given the two in lockstep, and the deck of lessons that the user named, if any.
"""

import random
from collections.abc import Callable, Iterable
from itertools import islice, permutations, product
from typing import Final, NamedTuple, TypeVar

from cards.code import COLUMNS
from cards.text import count
from programs.game import LONGEST_ANSWER
from programs.ttt.lab import search
from programs.ttt.lab.search import free_keys
from programs.ttt.lessons import shipped_deck
from programs.ttt.port import FLAGGED, INSIDE, SQUARES, Lesson, Plays
from programs.ttt.proof.lockstep import Lockstep
from programs.ttt.proof.playing import (
    LESSON_LENGTH,
    STATES_PLAYED,
    attack,
    attack_from_each_state,
    defeats_in_a_row,
    earliest_defeats,
    early_turns,
    every_game,
    finish_game,
    outcomes,
    positions,
    routes_to_states,
)
from programs.ttt.proof.series import NEW_GAME, Cards, brainwash, keys_of
from simulator.isa import Op

T = TypeVar("T")

SEED: Final = 1620

_DIGITS_AND_MARKS: Final = "0123456789 |}"
_KEYBOARD: Final = _DIGITS_AND_MARKS + "ABCDEFGHIJKLMNOPQRSTUVWXYZ.)+$*-/,(=@"
_MOST_LESSONS: Final = 20_000  # More than any core can hold.
_MOST_OUTCOMES: Final = 40  # Of one game. A learner with more has too many for every pair.
_MOST_DEFEATS: Final = 120


class DeckResult(NamedTuple):
    """What playing every game, from each state of the generator, has shown of one deck."""

    games: int
    states: int
    has_more_states: bool
    ways: int  # To beat it, by the port's rules.
    win: tuple[str, ...] | None  # The keys of the shortest series that ends in the person's win.


def _keyboard(pair: Lockstep) -> str:
    """The keys to try at the read where the program is waiting. A numeric one takes no letters."""
    is_numeric = pair.game.operation_at(pair.game.machine.stop.address) == Op.RN
    return _DIGITS_AND_MARKS if is_numeric else _KEYBOARD


def _made_up_card(start: Plays, early: bool) -> str:
    """A sound lesson that begins with these plays."""
    return Lesson((*start, *sorted(SQUARES.difference(start)))[:LESSON_LENGTH], early).card(0)


def _cards_to_forbid(plays: Plays, squares: Iterable[int], early: bool) -> Cards:
    return tuple(_made_up_card((*plays, square), early) for square in sorted(squares))


def first_game(pair: Lockstep, deck: Cards) -> str:
    """Find a fault that one game can show, before any that needs two."""
    pair.load(deck)
    every_game(pair)
    return ""


def every_state(pair: Lockstep, deck: Cards) -> DeckResult | str:
    """Play every game from each state of the generator."""
    if not pair.load(deck):
        return ""
    routes, games, wins = routes_to_states(pair), 0, []
    for keys in pair.each(states := routes[:STATES_PLAYED]):
        for _ in islice(positions(pair), 1, None) if pair.play(keys) else ():
            games += not pair.in_game
            if not pair.in_game and search.has_lost(pair.model):
                wins.append(tuple(map(keys_of, pair.series().games)))
    win = min(wins, key=lambda games: (len(games), len(games[-1])), default=None)
    return DeckResult(games, len(states), routes != states, len(pair.rules.ways_to_win(deck)), win)


def wrong_entries(pair: Lockstep, deck: Cards) -> str:
    """Check that a wrong entry is refused, and that the game goes on as if it had not been."""
    pair.load(deck)
    for _ in positions(pair):
        free = free_keys(pair.model)
        for entry in *(key for key in INSIDE if key not in free), "0", "", free[0] * 2:
            pair.do(entry)
    keys = _keyboard(pair)
    for entry in *keys, *map("".join, product(keys, repeat=2)):
        if entry not in INSIDE:
            pair.do(entry)
    for length, key in product(range(3, LONGEST_ANSWER + 1), "5|"):
        pair.do(key * length)
    every_game(pair, most_plays=5)
    return (
        "at every turn of a first game: each taken square, 0, nothing, and a doubled key\n"
        f"at the first turn: each {'key' if keys == _KEYBOARD else 'digit, blank and mark'}, "
        f"each two of them, and each length up to {LONGEST_ANSWER}"
    )


def after_one_defeat(pair: Lockstep, deck: Cards) -> str:
    """Check what a defeat does to the next game."""
    pair.load(deck)
    detour, defeats = earliest_defeats(pair)
    for keys in pair.each(defeats[:_MOST_OUTCOMES]):
        if pair.play(detour + keys):
            every_game(pair)
    which = "each" if len(defeats) <= _MOST_OUTCOMES else str(_MOST_OUTCOMES)
    earliest = count(len(defeats), "earliest defeat")
    return f"{which} of its {earliest}, and then every next game" if defeats else ""


def after_two_games(pair: Lockstep, deck: Cards) -> str:
    """Check that a lesson is heeded in a third game, whichever of two games taught it."""
    pair.load(deck)
    pairs, were_all = 0, True
    for first in pair.each((firsts := outcomes(search.endings(pair.model)))[:_MOST_OUTCOMES]):
        seconds = outcomes(search.endings(pair.model)) if pair.play(first) else []
        were_all &= max(len(firsts), len(seconds)) <= _MOST_OUTCOMES
        for second in pair.each(seconds[:_MOST_OUTCOMES]):
            if pair.play(second):
                pairs += 1
                attack(pair, [first, second])
    which = f"{'all' if were_all else 'the first'} {pairs:,} outcomes"
    return f"{which} of the first two games, then both openings again"


def at_the_console(pair: Lockstep, deck: Cards) -> str:
    """Check the two branches that the operator may make."""
    pair.load(deck)
    chance = random.Random(SEED)
    for _ in positions(pair):
        for branch in pair.each([NEW_GAME, brainwash()]):
            if pair.do(branch):
                finish_game(pair, chance)
    return "a new game and a brainwash, at every turn and at every end of a first game"


def fresh_starts(pair: Lockstep, deck: Cards) -> str:
    """Check that it reads the cards that it has punched, and forgets when it should."""
    pair.load(deck)
    detour, defeats = earliest_defeats(pair)
    for keys in defeats:
        if pair.load(deck) and pair.play(detour + keys):
            cards = tuple(pair.model.punched)
            for branch in pair.each([NEW_GAME, brainwash(), brainwash(cards)]):
                if pair.do(branch):
                    attack(pair, [keys])
            if pair.load(deck + cards) and pair.play(detour):
                attack(pair, [keys])
    trained = tuple(shipped_deck("trained"))
    for old, new in (trained, ()), ((), trained), (trained[::2], trained[1::2]):
        if pair.load(old) and pair.do(brainwash(new)):
            every_game(pair, most_plays=6)
    return "after each of them: a brainwash, or loading again, with its card" if defeats else ""


def forbidding_decks(pair: Lockstep, _: Cards) -> str:
    """Check decks that leave one free square, or none. Forced plays must take no notice of them."""
    pair.load()
    turns = early_turns(pair)
    for keys, plays in turns:
        free, early = SQUARES.difference(plays), len(plays) + 1 < LESSON_LENGTH
        decks = [_cards_to_forbid(plays, free, early)]
        if pair.rules.is_choice(plays):
            decks += [_cards_to_forbid(plays, free - {square}, early) for square in free]
            decks.append(_cards_to_forbid(plays, sorted(free)[1:], not early))
        for cards in decks:
            if pair.load(cards):
                pair.play(keys)
    return (
        f"at each of {len(turns)} early turns of a first game: "
        "decks that forbid all free squares, or all but one"
    )


def full_memory(pair: Lockstep, _: Cards) -> str:
    """Check the last lesson that fits and the one after it, both read and learned."""
    capacity, longest = pair.rules.capacity, "90|" * (LONGEST_ANSWER // 3)
    pair.load()
    next(defeats_in_a_row(pair), "")
    defeat, lesson = pair.series().steps, tuple(pair.model.punched)
    if not 0 < capacity < _MOST_LESSONS:
        pair.leave_out(f"a full memory, since the port's CAPACITY is {capacity}")
        return ""
    starts = random.Random(SEED).sample(list(permutations(sorted(SQUARES), 6)), capacity + 200)
    filler = tuple(_made_up_card(start, early=False) for start in starts)
    full, one_short = filler[:capacity], filler[: capacity - 1]
    for cards in one_short + lesson, full + lesson, lesson + filler:
        if pair.load(cards):
            pair.do(longest)
            pair.play(defeat)
    attacks = []
    pair.load(one_short)
    for keys in islice(defeats_in_a_row(pair), 2):
        attacks.append(keys)
        pair.do(longest)
        attack_from_each_state(pair, attacks)
    next(defeats_in_a_row(pair), "")
    for cards in filler, full, full, ():  # The sequence number reaches its fifth digit.
        pair.do(brainwash(cards))
    next(defeats_in_a_row(pair), "")
    ways = "read from cards, and learned in play" if len(attacks) == 2 else "read from cards"
    return f"lesson {capacity:,}, which is the last to fit, and the next: {ways}"


def many_defeats(pair: Lockstep, deck: Cards) -> str:
    """Check that each lesson lasts, however many follow."""
    pair.load(deck)
    attacks = []
    for keys in islice(defeats_in_a_row(pair), _MOST_DEFEATS):
        attacks.append(keys)
        attack(pair, attacks)
    attack_from_each_state(pair, attacks)
    defeats = count(len(attacks), "defeat")
    return f"{defeats} in a row, with every lost opening tried after each" if attacks else ""


def dense_decks(pair: Lockstep, _: Cards, decks: int = 150) -> str:
    """Check decks that forbid several squares, with repeated cards, over several games."""
    pair.load()
    chance, turns = random.Random(SEED), early_turns(pair)
    turns = [turn for turn in turns if pair.rules.is_choice(turn[1])] or turns
    for _deck in range(decks):
        keys, plays = chance.choice(turns)
        starts = [plays[:n] for n in range(len(plays), 0, -2)]
        cards = [
            _made_up_card((*start, chance.choice(sorted(SQUARES.difference(start)))), early)
            for start in starts
            for early in chance.choices([True, False], k=chance.randrange(14))
        ]
        pair.load(chance.sample(cards, len(cards)))
        for _game in range(6):
            if pair.play(keys) and pair.in_game:
                finish_game(pair, chance)
    return f"{decks} made-up decks that forbid several squares, with repeated cards"


def untidy_cards(pair: Lockstep, _: Cards) -> str:
    """Check that a blank card does no harm, and that only the lesson on a card is read."""
    first, second, *rest = novice = shipped_deck("novice")
    decks = {
        "other punching": (first[:6], second.replace(" ", "0"), *(c[:7] + "9" * 73 for c in rest)),
        "blank cards": ("", *novice[:5], "", *novice[5:], ""),
    }
    if pair.game.program:  # Our source mends such a card. An object deck need not.
        decks["no flag in column 1"] = tuple(f"{FLAGGED.index(c[0])}{c[1:]}" for c in novice)
    tried = []
    for kind, deck in decks.items():
        try:
            pair.rules.new_game(card.ljust(COLUMNS) for card in deck)
        except (LookupError, ValueError) as error:
            pair.leave_out(f"a deck with {kind}, at which the port raises {error!r}")
            continue
        pair.load(deck)
        every_game(pair, most_plays=5)
        next(defeats_in_a_row(pair), "")
        tried.append(f"with {kind}")
    return f"decks {', '.join(tried)}" if tried else ""


def long_sessions(pair: Lockstep, deck: Cards, games: int = 1200) -> str:
    """Check one long day with no brainwash, and then days with all kinds of steps mixed."""
    chance, trained = random.Random(SEED), shipped_deck("trained")
    for day, length in enumerate([games, *[games // 12] * 4]):
        pair.load(chance.sample(trained, 30) if day % 2 else deck)
        for _ in range(length):
            for _key in range(chance.randrange(3)):
                pair.do(chance.choice("123456789"))
            luck = chance.random()
            if luck < 0.2:
                size = chance.choice([0, 1, 1, 2, 3, LONGEST_ANSWER])
                pair.do("".join(chance.choices(_keyboard(pair), k=size)))
            elif luck < 0.25:
                pair.do(NEW_GAME)
            elif luck < 0.3 and day:
                pair.do(brainwash(tuple(chance.sample(trained, chance.choice([0, 1, 40])))))
            elif luck < 0.6 and pair.in_game:
                pair.play(next((win.keys for win in search.wins(pair.model)), ""))
            finish_game(pair, chance)
    return "long sessions of wins, random play, wrong entries, new games and brainwashes"


def on_tape(pair: Lockstep, deck: Cards) -> str:
    """Check the paper tape version, in the trials that read and punch the most."""
    first_game(pair, deck)
    fresh_starts(pair, deck)
    full_memory(pair, deck)
    dense_decks(pair, deck, decks=30)
    long_sessions(pair, deck, games=240)
    return "the tape version: first games, brainwashes, a full memory, made-up decks and sessions"


class Trial(NamedTuple):
    """A trial, and how the report is to speak of it."""

    run: Callable[[Lockstep, Cards], str | DeckResult]
    is_exhaustive: bool
    tape: bool = False


#: Those that need the fewest games come first.
TRIALS: Final = (
    Trial(first_game, is_exhaustive=True),
    Trial(wrong_entries, is_exhaustive=True),
    Trial(at_the_console, is_exhaustive=True),
    Trial(after_one_defeat, is_exhaustive=True),
    Trial(fresh_starts, is_exhaustive=True),
    Trial(every_state, is_exhaustive=True),
    Trial(after_two_games, is_exhaustive=True),
    Trial(forbidding_decks, is_exhaustive=True),
    Trial(full_memory, is_exhaustive=False),
    Trial(untidy_cards, is_exhaustive=False),
    Trial(dense_decks, is_exhaustive=False),
    Trial(many_defeats, is_exhaustive=False),
    Trial(long_sessions, is_exhaustive=False),
    Trial(on_tape, is_exhaustive=False, tape=True),
)


def trials_with(decks: list[T]) -> list[tuple[Trial, T]]:
    """Each trial and its deck: all of them with the first, and `every_state` with the others."""
    first, *others = decks
    again = Trial(every_state, is_exhaustive=True)
    return [*((trial, first) for trial in TRIALS), *((again, deck) for deck in others)]
