"""The `ibm1620 jotto compare` command, which measures the machine's strategies."""

import math
import random
import statistics
from collections.abc import Sequence

import click

from cards.text import count
from ibm1620.cli import examples
from ibm1620.cli.terminal import Terminal, notice
from ibm1620.storage.word_file import read_vocabulary
from programs.jotto.driver import STRATEGIES, JottoBatch, seed_number

LAST_MOVE = 20
_ROW = "{:<8}  {:>6}  {:>12}  {:>14}  {:>4}  {:>9}\n"


@click.group(epilog=examples("ibm1620 jotto compare", "ibm1620 play jotto"))
def jotto() -> None:
    """Measure how well the 1620 plays JOTTO. To play it yourself: ibm1620 play jotto."""


@jotto.command(
    epilog=examples(
        "ibm1620 jotto compare",
        "ibm1620 jotto compare --games 700 --seed 1620 --strategy paper --strategy sieve",
        "ibm1620 jotto compare --words my-words.txt",
    )
)
@click.option(
    "--games",
    type=click.IntRange(1, 1_000_000),
    default=200,
    show_default=True,
    metavar="N",
    help="How many words to hide from each strategy.",
)
@click.option("--seed", metavar="SEED", help="Up to nine digits, to make the run repeatable.")
@click.option("--words", metavar="FILE", help="Your own list of words, one a line.")
@click.option(
    "--add-words",
    metavar="WORDS",
    multiple=True,
    help="Words to add to the vocabulary: between commas, or in a file.",
)
@click.option(
    "--strategy",
    "strategies",
    type=click.Choice(STRATEGIES, case_sensitive=False),
    multiple=True,
    default=STRATEGIES,
    help="A strategy to measure; may be repeated. The default is all of them.",
)
def compare(
    games: int,
    seed: str | None,
    words: str | None,
    add_words: Sequence[str],
    strategies: Sequence[str],
) -> None:
    """Report the mean number of guesses that each strategy needs.

    The SPS program plays in batch on the simulator. Each strategy gets the same hidden words,
    drawn at random from the vocabulary. A word that is not found in 20 moves counts as 20.
    """
    vocabulary = read_vocabulary(words, add_words, notice)
    terminal, number = Terminal(), seed_number(seed)
    hidden = random.Random(number).choices(vocabulary, k=games)
    terminal.paper(f"{count(len(vocabulary), 'word')}, seed {number}\n")
    terminal.paper(
        _ROW.format("strategy", "games", "mean guesses", "standard error", "most", "not found")
    )
    for strategy in dict.fromkeys(strategies):
        batch, results = JottoBatch(vocabulary, seed=number, strategy=strategy), []
        for game, word in enumerate(hidden, 1):
            terminal.status(f"{strategy}: game {game} of {games}")
            results.append(batch.guesses(word))
        terminal.paper(summary_row(strategy, results))


def summary_row(strategy: str, results: Sequence[int | None]) -> str:
    """One strategy's row of the table. A result of None is a word that was not found."""
    guesses = [result or LAST_MOVE for result in results]
    games, mean = len(guesses), f"{statistics.fmean(guesses):.2f}"
    error = f"{statistics.stdev(guesses) / math.sqrt(games):.2f}" if games > 1 else "-"
    return _ROW.format(strategy, games, mean, error, max(guesses), results.count(None))
