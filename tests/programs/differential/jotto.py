"""JOTTO against its port, and against bad decks. The quickest scripts come first."""

import random
import re
from functools import cache
from itertools import cycle, islice

from cards.code import VALUE
from programs.game import LONGEST_ANSWER
from programs.jotto import port
from programs.jotto.driver import STRATEGIES, Jotto, JottoBatch
from programs.jotto.vocabulary import shipped_words
from tests.programs.differential.scripts import (
    CLEAR,
    FLAGGED_ONES,
    MARKS,
    NINES,
    BareGame,
    Script,
    Setup,
    slips,
)

FEW = ["SNARK", "BLAST", "GLYPH", "RAINS", "RANKS", "EERIE", "QUIET", "REEKS", "ZZZZZ"]
UNRELATED = [letter * 5 for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
# Against the first of these, they get the replies 5 to 0.
STEPS = ["ABCDE", "ABCDF", "ABCFG", "ABFGH", "AFGHI", "FGHIJ"]
# With so many copies of each of STEPS, the best score is just below, at or just above
# the point where the prediction changes. They were found by a search.
EDGES = {
    "paper": [(18, 17, 3, 3, 1, 1), (4, 4, 4, 4), (23, 11, 7, 7, 7, 4), (129, 70, 19, 70, 50)],
    "best": [(12, 8, 1, 1, 1, 1), (42, 30, 20, 14, 5, 1), (38, 9, 7, 6, 3)],
}
BAD_CARDS = ["FOUR", "SIXSIX", "AB]DE", "AB|DE", "ABCDE|", "AB1DE", "ABCD0", "ABC@E", "ABCDE."]


def check(program):
    """Raise AssertionError or GameError unless the program types just what the port does."""
    for script in quick_scripts():
        script.replay(program)
    check_bad_decks(program)
    check_book(program)
    for script in slow_scripts():
        script.replay(program)
    check_halt(program, ["SNARK"] * 4001, "TOO MANY WORDS. I HAVE ROOM FOR 4000")
    check_halt(program, [""] * 10_233 + ["FOUR"], "CARD 10234 IS NOT A FIVE-LETTER WORD")


@cache
def quick_scripts():
    return [
        *(batch(FEW, strategy, ["EERIE", "ZZAZZ", "ZZZZZ"]) for strategy in STRATEGIES),
        every_ending(),
        bad_answers(),
        *(new_script(FEW, "sieve").type("135792468"[:length], "N") for length in range(1, 10)),
        *(batch(FEW, "paper", ["RAINS"], core=core) for core in (CLEAR, NINES, FLAGGED_ONES)),
        twenty_moves(),
    ]


@cache
def slow_scripts():
    words = shipped_words()
    full = [*islice(cycle(words), port.CAPACITY)]
    return [
        *(edge(strategy, counts) for strategy in EDGES for counts in EDGES[strategy]),
        *(batch(words[::90], strategy, words[:900:90]) for strategy in STRATEGIES),
        *(batch(words[:size], "paper", words[:3]) for size in (103, 120, 200, 201)),
        *(batch(words[::15], strategy, words[:1]) for strategy in STRATEGIES),
        last_candidate("best", known=60, possible=12, tried=60),
        last_candidate("best", known=700, possible=100, tried=300),
        last_candidate("best", known=1700, possible=19, tried=1578, is_beyond=True),
        last_candidate("book", known=800, possible=50, tried=800),
        last_candidate("book", known=800, possible=51, tried=588),
        last_candidate("book", known=800, possible=51, tried=588, is_beyond=True),
        new_script(["SNARK", *words], "book").type("1", "N"),
        batch(words, "book", ["LYMPH", "FUZZY"], core=CLEAR),
        *(new_script(full, strategy).type("1", "N", "2", "QQQQQ") for strategy in STRATEGIES),
    ]


@cache
def switches(strategy, is_batch):
    """The program switches that the driver turns on."""
    game = (JottoBatch if is_batch else Jotto)(["SNARK"], seed=0, strategy=strategy)
    return [number for number in range(1, 5) if game.machine.indicators[number]]


def new_script(words, strategy, *, is_batch=False, core=MARKS, cards=None):
    model = port.Jotto(words, strategy=strategy, batch=is_batch)
    limit = min(60_000 * len(words), 10_000_000)
    on = switches(strategy, is_batch)
    return Script(model, limit=limit, core=core, cards=cards or words, switches=on)


def batch(words, strategy, hidden, core=MARKS):
    return new_script(words, strategy, is_batch=True, core=core).type("987654321", *hidden)


def last_guess(script):
    return script.model.paper.rpartition("MY GUESS IS ")[2][:5]


def play(script, opens, word, guesses, lie_in=0):
    """Play a game, with true replies except in the move `lie_in`."""
    script.type(opens)
    while not (paper := script.model.paper).endswith("YOUR WORD "):
        move = int(re.match(r"\d+", paper.rpartition("\nMOVE ")[2])[0])
        reply = port.common(last_guess(script), word) + (move == lie_in)
        script.type(guesses[move - 1] if paper.endswith("YOUR GUESS ") else str(reply % 6))
    script.type(word)


def every_ending():
    """Short games, some with a lie or an unknown word, on a deck with blanks and remarks."""
    cards = ["", *FEW[:-1], "      REMARK", "ZZZZZ |REMARK", ""]
    script, chance = new_script(FEW, "sieve", cards=cards).type("0"), random.Random(5)
    for opens in islice(cycle(["Y", "N", "YES", "NO"]), 40):
        word, *guesses = chance.choices([*FEW, "ALIEN"], k=21)
        play(script, opens, word, guesses, chance.choice([0, 0, 0, 1, 2, 3]))
    for ending in "A DRAW", "YOU WIN", "WRONG\nI WIN", "BUT SHOULD", "GUESS ALIEN IS", "ALIEN IS":
        assert ending in script.model.paper, ending
    return script


def twenty_moves():
    """Games that last to the end: honest, or with a lie or an unknown word in the last move."""
    script = new_script(UNRELATED, "sieve").type("1")
    for lie_in, last in (0, "AAAAA"), (20, "AAAAA"), (0, "ALIEN"):
        guesser = script.model.guesser
        ahead = port.Guesser(guesser.words, guesser.state, "sieve")
        for _ in range(20):
            ahead.sieve(ahead.guess()[0], 0)
        play(script, "Y", ahead.words[0], ["AAAAA"] * 19 + [last], lie_in)
    assert script.model.paper.count("\nMOVE 20") == 3
    return script


def bad_answers():
    """At each question, every small slip in a good answer. Then the good answer."""
    script = new_script(FEW, "sieve")
    for answer, form, keys in [
        ("123456789", port.SEED, " Z0|}"),
        ("YES", port.YES_OR_NO, " 9XZRT|"),
        ("SNARK", port.WORD, " @0-A|}"),
        ("2", port.REPLY, " Z069|"),
    ]:
        longest = [key * LONGEST_ANSWER for key in "A9|"]
        others = [*slips("NO", keys + "MNOP"), *slips("Y", keys), "0YES", "NES", "YO"]
        wrong = [*longest, *slips(answer, keys), *others]
        script.type(*(keys for keys in wrong if not re.fullmatch(form.pattern, keys)), answer)
    return script


def edge(strategy, counts):
    """A first guess in a vocabulary that has so many copies of each of STEPS."""
    words = [word for word, count in zip(STEPS, counts, strict=False) for _ in range(count)]
    return new_script(words, strategy).type("1", "N")


def last_candidate(strategy, known, possible, tried, is_beyond=False):
    """The best word is the last that the wider search tries for its second guess, or the next."""
    words = [*islice(cycle(UNRELATED[:5]), possible), *["ZZZZZ"] * (known - possible)]
    for seed in range(100):
        ahead = port.Guesser(words, seed, strategy)
        ahead.any_word()  # It hides one.
        ahead.sieve(ahead.guess()[0], 0)
        for _ in range(possible):  # It deals the sample.
            ahead.draw(1)
        place = (ahead.draw(known) + tried - 1 + is_beyond) % known
        changed = [*words[:place], "ZAABC", *words[place + 1 :]]
        script = new_script(changed, strategy).type(str(seed), "N", "0", "QQQQQ")
        guesser = script.model.guesser
        if (guesser.remaining, guesser.words[place]) == (possible, "ZAABC"):
            assert (last_guess(script) == "ZAABC") != is_beyond
            return script
    raise ValueError("with every seed, the first move disturbs the best word")


@cache
def book_scripts():
    """For each entry of the opening book, a script whose last two answers lead to it."""
    words, scripts = shipped_words(), {}
    for replies in sorted(port.opening_book()):
        answers = [keys for reply in replies for keys in (reply, "QQQQQ")]
        scripts[replies] = new_script(words, "book").type("1", "N", *answers)
    return scripts


def check_book(program):
    """Reach each entry from a snapshot of the one before."""
    first, *others = book_scripts().items()
    game = first[1].replay(program)
    snapshots, seed_end = {"": game.machine.snapshot()}, program.symbols["SEED"]
    for replies, script in others:
        game.machine.restore(snapshots[replies[:-1]])
        game.expect(script.answers[-2:])
        snapshots[replies] = game.machine.snapshot()
        # A search may find the book's word too. It takes a random number, and the book does not.
        seed = [digit & VALUE for digit in game.machine.core.read(seed_end - 9, 10)]
        assert seed == [*map(int, f"{script.model.guesser.state:010}")]


def check_bad_decks(program):
    check_halt(program, [""], "THE DECK HAS NO WORDS")
    for card in *BAD_CARDS, *(" " * column + key for column in range(6) for key in ".A"):
        check_halt(program, ["SNARK", "", card, "BLAST"], "CARD 3 IS NOT A FIVE-LETTER WORD")


def check_halt(program, cards, message):
    """The program must refuse the deck and halt, and START must not lead on."""
    game = BareGame(program, Setup(2_000 + 200 * len(cards), cards=cards))
    for _ in range(2):
        game.start("halt")
        assert game.paper == f"\n{message}"
