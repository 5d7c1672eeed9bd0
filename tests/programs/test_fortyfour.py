"""Forty-Four: the published examples, and the SPS program beside its port."""

import re
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assembler import assemble
from programs.fortyfour import port
from programs.fortyfour.driver import FortyFour
from programs.game import LONGEST_ANSWER, shipped_program
from tests.programs.differential.fortyfour import check
from tests.support import ROOT

SOURCE = (ROOT / "programs" / "fortyfour.sps").read_text()
PUBLISHED = ".7058031"
DIGITS = "0123456789"
KEYBOARD = DIGITS + "ABCDEFGHIJKLMNOPQRSTUVWXYZabr .)+$*-/,(=@|}"
RECALLS = [f"R{digit}" for digit in DIGITS]
RIGHT = object()  # Stands for the guess that wins.

guesses = st.text(DIGITS, min_size=4, max_size=4)
seeds = st.builds(
    lambda zeros, digits: "." + ("0" * zeros + digits)[:10],
    st.integers(0, 3),
    st.integers(1, 10**10 - 1).map(lambda number: str(number)[::-1]),
).filter(float)
answers = st.one_of(
    guesses,
    seeds,
    st.just(RIGHT),
    st.sampled_from([*"ABCD", *RECALLS]),
    st.text("0.7R|} ", max_size=14),
    st.text(KEYBOARD, max_size=LONGEST_ANSWER),
)


def lockstep(seed, answers):
    """Type at the program and the port, which must agree on the paper."""
    game, model = FortyFour(seed), port.FortyFour()
    model.type(seed)
    assert game.paper == model.paper
    for answer in answers:
        keys = model.target if answer is RIGHT else answer
        game.type(keys)
        model.type(keys)
        assert game.paper == model.paper
    return game


def counts(game):
    return re.findall(r"= \d{4}   COUNT (\d\d)", game.paper)


def test_the_source_is_clean_cards():
    assert not assemble(SOURCE).warnings
    cards = SOURCE.splitlines()
    assert all(re.fullmatch(r"\d{5}[A-Z0-9 .)+$*/,(=@-]{1,70}", card) for card in cards)
    numbers = [card[:5] for card in cards]
    assert numbers == sorted(set(numbers))


def test_the_program_types_what_the_port_does_in_every_script():
    check(shipped_program("fortyfour.sps"))


def test_the_published_game():
    game = lockstep(PUBLISHED, ["1234", "5678", "1678", "6678", "7230"])
    assert counts(game) == ["00", "33", "33", "44", "44"]
    assert re.findall(r"YOU WIN ON GUESS (\d+)", game.paper) == ["4", "1"]


@pytest.mark.parametrize(
    ("keys", "target"), [(["A"], "6678"), (["D", ".5284163"], "8520"), (["d", "0.5284136"], "8855")]
)
def test_the_published_targets(keys, target):
    assert counts(lockstep(".1234567", [*keys, target])) == ["44"]


def test_repeats_are_matched_one_for_one():
    seed = next(s for n in range(1, 10**5) if target_of(s := f".{n:07}") == "0005")
    assert counts(lockstep(seed, ["0123", "0011", "0000", "5550"])) == ["11", "22", "33", "20"]


def target_of(seed):
    """By exact fractions, which is right for up to seven decimals."""
    exact = Fraction(seed)
    top, bottom = exact.numerator * 10, exact.denominator
    return "".join(str(top * 997**steps // bottom % 10) for steps in range(1, 5))


@pytest.mark.parametrize(
    ("seed", "following"),
    [
        (".1234567891", ".0864187"),  # Three digits are dropped,
        (".0123456789", ".30864186"),  # or two,
        (".0012345678", ".230864097"),  # or one,
        (".0001234567", ".1230863299"),  # or none.
        (".20000005", ".4000499"),  # 199.40004985: a half goes up, though 8 is even.
        (".5005015045", "0"),  # The carry reaches the whole part.
    ],
)
def test_the_product_is_rounded_to_ten_digits(seed, following):
    assert port.step(Decimal(seed)) == Decimal(following)
    lockstep(seed, "C" * 8)


@settings(max_examples=60)
@given(seeds, st.lists(answers, max_size=25))
def test_the_program_and_the_port_agree(seed, answers):
    lockstep(seed, answers)


@settings(max_examples=20)
@given(st.lists(seeds, min_size=5, max_size=10))
def test_they_draw_the_same_digits(seeds):
    lockstep(PUBLISHED, [keys for seed in seeds for keys in ("D", seed, *"CCC", RIGHT)])


@settings(max_examples=25)
@given(st.integers(1, 10**7 - 1), st.permutations(range(4)))
def test_a_shuffled_target_has_all_four_in_common(number, order):
    seed = f".{number:07}"
    target = target_of(seed)
    guess = "".join(target[place] for place in order)
    placed = sum(target[place] == guess[place] for place in range(4))
    assert f"COUNT 4{placed}" in FortyFour(seed).type(guess)


@given(guesses, guesses)
def test_a_count_is_symmetric_and_only_the_target_wins(target, guess):
    common, placed = result = port.count(target, guess)
    assert result == port.count(guess, target) != "43"
    assert placed <= common
    assert (result == "44") == (target == guess)


def test_the_last_ten_guesses_last_until_the_next_first_guess():
    game = lockstep(PUBLISHED, [*(f"{n:04}" for n in range(1, 102)), "6678"])
    assert "YOU WIN ON GUESS 102\n" in game.paper

    def recalled():
        return re.findall(r"WAS (\d+)", "".join(map(game.type, RECALLS)))

    kept = ["0100", "0101", "6678", *(f"00{n}" for n in range(93, 100))]
    assert recalled() == kept
    game.type("123X")
    assert recalled() == kept
    game.type("1111")
    assert recalled() == ["1111"]


def test_bad_typing_is_asked_for_again_and_costs_nothing():
    game = FortyFour(PUBLISHED)
    bad = ["", "123", "12345", "12 4", "123|", "}", "R", "RA", "R10", "AB", "E", "\t" * 30]
    for keys in *bad, "|" * LONGEST_ANSWER, "9" * LONGEST_ANSWER:
        assert game.type(keys).endswith("OR R0 TO R9\nGUESS 1 = ")
    for keys in "1234", "5678", "1678", "6678", "7230":
        game.type(keys)
    assert counts(game) == ["00", "33", "33", "44", "44"]


BAD_SEEDS = ["", "0", ".", ".000", "1", "1.5", "-.5", "00.5", ".5.", ".5|", ".12345678901"]


def test_a_bad_seed_is_asked_for_again():
    game = lockstep(PUBLISHED, ["D", *BAD_SEEDS, "0.5284163000", "8520"])
    assert game.paper.count("TYPE A FRACTION") == len(BAD_SEEDS)
    assert counts(game) == ["44"]


@pytest.mark.parametrize("seed", ["", "0", "1.5", "½", "." + "1" * 99, 0.5])
def test_the_driver_refuses_a_bad_seed(seed):
    with pytest.raises(ValueError, match="a seed must be"):
        FortyFour(seed)


@pytest.mark.parametrize(("seed", "target"), [(".5", "5555"), (".5005015045", "0000")])
def test_a_weak_seed_plays_with_a_warning(seed, target):
    game = lockstep(seed, [target, target, "A"])
    assert counts(game) == ["44", "44"]
    assert game.paper.count("WEAK SEED") == 3


def test_unseeded_games_differ_and_have_the_longest_period():
    drawn = {re.search(r"SEED \.(\d{7})\n", FortyFour().paper)[1] for _ in range(12)}
    assert len(drawn) > 6
    for seed in map(int, drawn):
        back = [
            seed * pow(997, steps, 10**7) % 10**7 == seed for steps in (500_000, 250_000, 10**5)
        ]
        assert back == [True, False, False]
