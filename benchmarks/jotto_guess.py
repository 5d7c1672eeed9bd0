"""Measures how long JOTTO's slowest guess takes: python benchmarks/jotto_guess.py

Each strategy plays 20 games on the shipped words, with honest replies. Every answer is timed.
"""

import random
import time
from collections import Counter

import ibm1620
from programs.jotto.vocabulary import shipped_words

GAMES = 20


def answer_to(paper, hidden):
    """Return the honest answer to the last question on the paper, given the hidden word."""
    before, _, question = paper.rpartition("\n")
    if question.startswith("HOW MANY"):
        guess = before.rpartition("MY GUESS IS ")[2][:5]
        return str((Counter(guess) & Counter(hidden)).total())
    return "N" if question.startswith("YOU FIRST") else hidden


def slowest(strategy):
    """Play the games with one strategy, and return a line that gives its slowest answer's time."""
    game, seconds, microseconds = ibm1620.Jotto(seed=1620, strategy=strategy), 0, 0
    for hidden in random.Random(1620).sample(shipped_words(), GAMES):
        typed = ""
        while "I HAVE HIDDEN" not in typed:
            began, clock = time.perf_counter(), game.machine.microseconds
            typed = game.type(answer_to(game.paper, hidden))
            seconds = max(seconds, time.perf_counter() - began)
            microseconds = max(microseconds, game.machine.microseconds - clock)
    return f"{strategy:6} {seconds:6.3f} s here, {microseconds / 60e6:5.1f} min on a 1620"


if __name__ == "__main__":
    for name in "sieve", "paper", "best", "book":
        print(slowest(name))
