"""JOTTO: the SPS program against its port, against the rules, and against bad decks."""

import math
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assembler import assemble
from cards.errors import MediaError
from programs.game import SOURCES, shipped_program
from programs.jotto import port
from programs.jotto.driver import STRATEGIES, Jotto, JottoBatch
from programs.jotto.vocabulary import CAPACITY, playable_words, shipped_words
from simulator.cpu import COMPILED
from tests.programs.differential import jotto as differential

SOURCE = (SOURCES / "jotto.sps").read_text()
WORDS = shipped_words()
FEW = ["SNARK", "BLAST", "GLYPH", "RAINS", "RANKS", "EERIE", "QUIET", "REEKS", "LEVEE"]
CLEAN = "THE AUDIT FINDS NOTHING WRONG"

compiled = pytest.mark.skipif(not COMPILED, reason="millions of instructions")
some = settings(max_examples=max(settings().max_examples // 6, 1) if COMPILED else 2)

words = st.text("AEIJRSZ", min_size=5, max_size=5) | st.sampled_from(WORDS)
vocabularies = st.lists(words, min_size=1, max_size=40, unique=True)
seeds = st.integers(0, 10**9 - 1)
strategies = st.sampled_from(STRATEGIES)
junk = st.text("AYNESOZ0569 .-=@|}", max_size=7) | st.text("A9|", min_size=60, max_size=60)


def in_common(one, other):
    return (Counter(one) & Counter(other)).total()


def question(game):
    return game.paper.rpartition("\n")[2].strip()


def last_guess(game):
    return re.findall(r"MY GUESS IS (\w+)", game.paper)[-1]


def same_paper(game, model):
    return game.paper.translate(str.maketrans("‡≢", "|}")) == model.paper


def play(game, word, guesses, *, opens="Y", lies=None):
    """Play one game, with true replies except for `lies`, and return its last two lines.

    When the guesses run out, the last one is repeated.
    """
    game.type(opens)
    while question(game) != "YOUR WORD":
        move = int(re.findall(r"\nMOVE (\d+)", game.paper)[-1])
        if question(game) == "YOUR GUESS":
            game.type(guesses[min(move, len(guesses)) - 1])
        else:
            game.type(str((lies or {}).get(move, in_common(last_guess(game), word))))
    return game.type(word).splitlines()[1:3]


def test_it_assembles_without_warnings_and_keeps_to_its_columns():
    program = assemble(SOURCE, model=1, memory=60_000)
    assert not program.warnings
    assert max(map(len, SOURCE.splitlines())) <= 75
    assert max(program.digits) < program.symbols["WORDS"] - 9
    assert program.symbols["ROOM"] == CAPACITY == port.CAPACITY


def test_one_instruction_types_and_one_reads_the_keys():
    operations = Counter(line[11:15] for line in SOURCE.splitlines() if line[5] != "*")
    assert {op: n for op, n in operations.items() if op.endswith("TY")} == {
        "WATY": 1,
        "RATY": 1,
        "RCTY": 1,
    }


@pytest.mark.parametrize(
    ("hidden", "replies"),
    [
        ("SNARK", {"BLAST": 2, "GLYPH": 0, "RAINS": 4, "RANKS": 5}),
        ("EERIE", {"BLAST": 0, "QUIET": 2, "REEKS": 3, "LEVEE": 3, "EERIE": 5}),
    ],
)
def test_the_replies_in_the_paper(hidden, replies):
    game = Jotto([hidden])
    game.type("Y")
    for guess, reply in replies.items():
        assert f"{guess}   IN COMMON {reply}\n" in game.type(guess)
        game.type("0")


@given(words, words)
def test_recoding_matches_repeats_one_for_one(one, other):
    assert port.common(one, other) == in_common(one, other)


def test_the_logarithm_is_good_to_its_last_place():
    assert all(-1.1 < port.log4(n) - port.ONE * math.log(n, 4) < 0.1 for n in range(1, 4001))


@given(words, vocabularies, st.integers(0, 3000))
def test_the_score_is_the_estimate_of_the_paper(candidate, sample, unsampled):
    remaining = len(sample) + unsampled
    parts = Counter(in_common(candidate, word) for word in sample)
    shares = [parts[reply] / len(sample) for reply in range(5) if parts[reply]]
    estimate = sum(share * (1 + math.log(share * remaining, 4)) for share in shares)
    score = port.score(candidate, sample, remaining)
    assert score / port.ONE / len(sample) == pytest.approx(estimate, abs=2e-4)


def test_the_program_refuses_bad_decks():
    differential.check_bad_decks(shipped_program("jotto.sps"))


@compiled
def test_the_program_types_what_the_port_does_in_every_script():
    differential.check(shipped_program("jotto.sps"))


@some
@given(vocabularies, seeds, strategies, st.randoms(use_true_random=True), st.lists(junk))
def test_program_and_port_type_the_same_paper(vocabulary, seed, strategy, random, slips):
    game = Jotto(vocabulary, seed=seed, strategy=strategy)
    game.machine.stop_on_overflow = True
    model = port.Jotto(vocabulary, seed=seed, strategy=strategy)
    own = random.choice(vocabulary)
    for _ in range(70):
        if random.random() < 0.15:
            keys = random.choice([*slips, *"012345", "QQQQQ", ""])
        elif question(game) == "HOW MANY IN COMMON":
            keys = str(in_common(last_guess(game), own))
        elif question(game) == "YOU FIRST (Y/N)":
            keys = random.choice(["y", "n", "yes", "no"])
        else:
            keys = own if question(game) == "YOUR WORD" else random.choice(vocabulary)
        game.type(keys)
        model.type(keys)
    assert same_paper(game, model)


@compiled
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_they_agree_on_the_whole_vocabulary_and_guess_quickly(strategy):
    game = Jotto(seed=1620, strategy=strategy)
    model = port.Jotto(WORDS, seed=1620, strategy=strategy)
    keys = "N"
    while question(game) != "YOUR WORD":
        before = game.machine.instructions
        game.type(keys)
        model.type(keys)
        assert game.machine.instructions - before < 3_000_000
        guessing = question(game) == "YOUR GUESS"
        keys = "FUZZY" if guessing else str(in_common(last_guess(game), "EERIE"))
    assert same_paper(game, model)


@some
@given(vocabularies, seeds, strategies)
def test_batch_counts_truly_and_loses_no_word(vocabulary, seed, strategy):
    game = JottoBatch(vocabulary, seed=seed, strategy=strategy)
    model = port.Jotto(vocabulary, seed=seed, strategy=strategy, batch=True)
    for hidden in vocabulary[:4]:
        start, possible = len(game.paper), vocabulary
        moves = game.guesses(hidden)
        model.type(hidden)
        rows = re.findall(r"IS (\w+).*\n.* (\d)\n.*LEFT (\d+)", game.paper[start:])
        assert len(rows) == (moves or 20)
        for guess, reply, left in rows:
            assert guess in (possible if strategy == "sieve" else vocabulary)
            assert int(reply) == in_common(guess, hidden)
            possible = [word for word in possible if in_common(guess, word) == int(reply)]
            assert int(left) == len(possible)
    assert same_paper(game, model)


def hidden_word(seed):
    return port.Guesser(FEW, seed, "paper").any_word()


@pytest.mark.parametrize("opens", "YN")
def test_the_results(opens):
    def result(own, guess):
        return play(Jotto(FEW, seed=3), own, [guess], opens=opens)

    probe = Jotto(FEW, seed=3)
    probe.type("N")
    first, hidden = last_guess(probe), hidden_word(3)
    unlike_first = next(word for word in FEW if in_common(word, first) < 5)
    unlike_hidden = next(word for word in FEW if in_common(word, hidden) < 5)
    assert result(first, hidden) == [CLEAN, "A DRAW"]
    assert result(unlike_first, hidden) == [CLEAN, "YOU WIN"]
    assert result(first, unlike_hidden) == [CLEAN, "I WIN"]


def test_twenty_honest_moves_are_a_draw():
    vocabulary = [letter * 5 for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    model = port.Guesser(vocabulary, 1, "sieve")
    hidden = model.any_word()
    for _ in range(20):
        model.sieve(model.guess()[0], 0)
    game, miss = Jotto(vocabulary, seed=1, strategy="sieve"), min(set(vocabulary) - {hidden})
    assert play(game, model.words[0], [miss]) == [CLEAN, "A DRAW"]
    assert re.findall(r"\nMOVE (\d+)", game.paper)[-1] == "20"


@pytest.mark.parametrize(
    ("own", "second_guess", "breach"),
    [
        ("QQQQQ", "XXXXX", "YOUR WORD QQQQQ IS NOT IN THE VOCABULARY"),
        ("GLYPH", "XXXXX", "IN MOVE 2 YOUR GUESS XXXXX IS NOT IN THE VOCABULARY"),
        ("GLYPH", None, r"IN MOVE 1 YOUR REPLY TO \w+ WAS 4 BUT SHOULD BE [015]"),
    ],
)
def test_the_audit_names_the_first_breach(own, second_guess, breach):
    game, hidden = Jotto(FEW, seed=3), hidden_word(3)
    miss = next(word for word in FEW if in_common(word, hidden) < 5)
    lines = play(game, own, [miss, second_guess or miss, hidden], lies={1: 4, 2: 4, 3: 4})
    assert re.fullmatch(breach, lines[0])
    assert lines[1] == "I WIN"
    assert "YOUR REPLIES ARE FISHY" in game.paper


@pytest.mark.parametrize("keys", ["", "6", "YE", "APPLES", "APP1E", "|" * 60, "9" * 60])
def test_bad_typing_is_asked_for_again_and_harms_nothing(keys):
    game, undisturbed = Jotto(FEW, seed=3), Jotto(FEW, seed=3)
    for good in "Y", hidden_word(3), "1", "GLYPH":
        asked = question(game)
        assert re.search(f"\nTYPE .*\n{re.escape(asked)} $", game.type(keys))
        assert game.type(good) == undisturbed.type(good)


def test_without_a_seed_runs_differ():
    assert len({Jotto(FEW).paper for _ in range(3)}) > 1


@pytest.mark.parametrize(
    "arguments", [{"seed": -1}, {"seed": 10**9}, {"strategy": "x"}, {"words": []}, {"words": "a"}]
)
def test_the_driver_refuses_bad_arguments(arguments):
    with pytest.raises(ValueError, match=r"seed|strateg|words"):
        Jotto(**arguments)


def test_the_shipped_deck():
    assert len(WORDS) >= 2688
    assert playable_words(WORDS) == WORDS
    assert not {"BITCH", "WHORE", "CHINK", "FAGOT"} & set(WORDS)


def test_a_list_too_long_for_core_is_refused():
    with pytest.raises(MediaError, match="room for 4,000"):
        playable_words(WORDS + [word[::-1] for word in WORDS])
