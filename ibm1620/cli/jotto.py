"""The `ibm1620 jotto` commands: copy the program, and compare strategies and changed programs."""

import math
import random
import shlex
import statistics
from collections.abc import Sequence
from contextlib import closing
from functools import partial

import click

from cards.text import count, printable
from ibm1620.cli import FAILED, examples
from ibm1620.cli.games.changed import assemble_changed
from ibm1620.cli.terminal import Terminal, notice, write
from ibm1620.games.word_file import read_vocabulary
from programs.copying import copy_jotto
from programs.game import shipped_program
from programs.jotto.driver import STRATEGIES, seed_number
from programs.jotto.port import LAST_MOVE
from programs.jotto.tournament import Foul, play_in_batch, play_refereed
from programs.workers import Job, run_jobs

_ROW = "{:<8}  {:>6}  {:>12}  {:>14}  {:>4}  {:>9}\n"


@click.group(epilog=examples("ibm1620 jotto compare", "ibm1620 jotto copy mine"))
def jotto() -> None:
    """Measure how well the 1620 plays JOTTO, or change it. To play: ibm1620 play jotto."""


@jotto.command(epilog=examples("ibm1620 jotto copy mine"))
@click.argument("folder")
def copy(folder: str) -> None:
    """Write jotto.sps in FOLDER, for you to change. No file is replaced."""
    source = shlex.quote(copy_jotto(folder).as_posix())
    write(
        f"Wrote {source}. Change the program, and play it:\n"
        f"  ibm1620 play jotto --source {source}\n"
        "Then enter it in a tournament with the shipped one:\n"
        f"  ibm1620 jotto compare --source {source} --strategy paper\n"
    )


@jotto.command(
    epilog=examples(
        "ibm1620 jotto compare",
        "ibm1620 jotto compare --games 700 --seed 1620 --strategy paper --strategy sieve",
        "ibm1620 jotto compare --words my-words.txt",
        "ibm1620 jotto compare --source mine/jotto.sps --source theirs/jotto.sps --strategy best",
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
@click.option(
    "--source",
    "sources",
    metavar="FILE",
    multiple=True,
    help="Hold a tournament of this changed SPS source and the shipped one; may be repeated.",
)
def compare(
    games: int,
    seed: str | None,
    words: str | None,
    add_words: Sequence[str],
    strategies: Sequence[str],
    sources: Sequence[str],
) -> None:
    """Report the mean number of guesses that each strategy needs.

    The SPS program plays on the simulator. Each strategy gets the same hidden words, drawn at
    random from the vocabulary. A word that is not found in 20 moves counts as 20.

    In a tournament a referee keeps the words secret, and disqualifies a program that breaks a rule.
    """
    vocabulary, number = read_vocabulary(words, add_words, notice), seed_number(seed)
    hidden = random.Random(number).choices(vocabulary, k=games)
    programs = [("shipped", shipped_program("jotto.sps"))]
    programs += [(printable(name), assemble_changed(name)) for name in dict.fromkeys(sources)]
    entries = [(*each, strategy) for strategy in dict.fromkeys(strategies) for each in programs]
    play = play_refereed if sources else play_in_batch
    jobs = [
        Job(partial(play, program, strategy, vocabulary, number, hidden))
        for _, program, strategy in entries
    ]
    width, fouls = max(len(name) for name, _ in programs), []

    def first_column(name: str) -> str:
        return f"{name:{width}}  " if sources else ""

    headings = "strategy", "games", "mean guesses", "standard error", "most", "not found"
    with Terminal().showing_progress() as terminal, closing(run_jobs(jobs)) as outcomes:
        terminal.paper(f"{count(len(vocabulary), 'word')}, seed {number}\n")
        terminal.paper(first_column("program") + _ROW.format(*headings))
        for name, _, strategy in entries:
            results: list[int | None] = []
            while len(results) < games and not isinstance(outcome := next(outcomes), Foul):
                results.append(outcome)
                terminal.status(f"{first_column(name)}{strategy}: game {len(results)} of {games}")
            if isinstance(outcome, Foul):
                terminal.paper(f"{first_column(name)}{strategy:8}  disqualified\n")
                fouls.append(f"{name}, as {strategy}, {outcome}\n")
            else:
                terminal.paper(first_column(name) + summary_row(strategy, results))
        terminal.paper("".join(fouls))
    if fouls:
        raise click.exceptions.Exit(FAILED)


def summary_row(strategy: str, results: Sequence[int | None]) -> str:
    """One strategy's row of the table. A result of None is a word that was not found."""
    guesses = [result or LAST_MOVE for result in results]
    games, mean = len(guesses), f"{statistics.fmean(guesses):.2f}"
    error = f"{statistics.stdev(guesses) / math.sqrt(games):.2f}" if games > 1 else "-"
    return _ROW.format(strategy, games, mean, error, max(guesses), results.count(None))
