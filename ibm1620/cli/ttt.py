"""The `ibm1620 ttt` commands: train, explain and verify."""

import os
import signal
import sys
from collections import Counter
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice

import click

from cards import formats
from cards.errors import MediaError
from cards.media import Deck
from cards.text import count
from ibm1620.cli import FAILED, examples
from ibm1620.cli.terminal import Terminal, notice, write
from ibm1620.console import startup
from ibm1620.debug.reports import duration
from ibm1620.storage import streams, writing
from ibm1620.storage.lesson_file import lesson_medium, read_lessons
from ibm1620.storage.startable import program_of, read_startable
from programs.ttt.driver import ttt_program
from programs.ttt.lab import analysis, charts, training, verifying
from programs.ttt.lessons import SHIPPED_DECKS, shipped_deck, without_repeats
from programs.ttt.port import Verdict


@click.group(
    epilog=examples(
        "ibm1620 ttt train -o deck.txt", "ibm1620 ttt explain deck.txt", "ibm1620 ttt verify"
    )
)
def ttt() -> None:
    """Train the tic-tac-toe learner, explain its lessons, or verify it.

    A DECK is a file of lessons, or one of novice, half-trained, trained and unbeatable.
    """


def _print_lines(*lines: str) -> None:
    write("".join(line + "\n" for line in lines))


@ttt.command(
    epilog=examples(
        "ibm1620 ttt train -o deck.txt --svg curve.svg",
        "ibm1620 ttt train --opponent random --games 5000 -o deck.txt",
    )
)
@click.option("-o", "--output", metavar="DECK", required=True, help="Where to write the cards.")
@click.option(
    "--opponent",
    type=click.Choice(training.OPPONENTS),
    default="hunter",
    help="hunter wins whenever it can, until it cannot; random plays any free square.",
)
@click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help="Stop after N games (default: 1000 for random, no limit for hunter).",
)
@click.option("--seed", type=int, help="Make the random opponent repeatable.")
@click.option(
    "--lessons", metavar="DECK", help="Start from these lessons. They come first in the output."
)
@click.option("--svg", metavar="FILE", help="Also write the learning curve to this SVG file.")
def train(
    output: str,
    opponent: str,
    games: int | None,
    seed: int | None,
    lessons: str | None,
    svg: str | None,
) -> None:
    """Have an opponent play the program on the 1620, and keep the cards that it punches."""
    writing.refuse_overwriting([output, svg], [lessons])
    deck = without_repeats(read_lessons(lessons)) if lessons else []
    if games:
        games = min(games, sys.maxsize)  # The most that islice accepts.
    played = islice(training.hunter(deck.copy()), games)
    if opponent == "random":
        played = islice(training.random_player(deck.copy(), seed), games or 1000)
    terminal, results, microseconds = Terminal(), Counter[str](), 0
    points = [_curve_point(deck)]
    for game in played:
        deck += game.punched
        results[game.result] += 1
        microseconds += game.microseconds
        points.append(_curve_point(deck) if game.punched else points[-1])
        if game.punched or results.total() % 100 == 0:
            terminal.status(f"Game {results.total():,}: {count(len(deck), 'lesson')}")
    terminal.status("")
    form = formats.format_by_name(output)
    medium = lesson_medium(deck, formats.FORMATS[form].medium)
    contents = [(output, formats.encode(medium, output, form))]
    if svg:
        contents.append((svg, charts.curve_svg(points).encode()))
    writing.write_all(contents)
    ways = points[-1].ways_to_win
    rest_unreachable = ways and opponent == "hunter" and not games
    summary = (
        *charts.curve_lines(points),
        f"In {count(results.total(), 'game')} it won {results['I WIN']}, "
        f"tied {results['TIE GAME']} and lost {results['YOU WIN']}.",
        f"{output} has {count(len(deck), 'card')}, which leave {count(ways, 'way')} to beat it"
        + (", all hidden by its random number." if rest_unreachable else "."),
        f"A real 1620 would have taken {duration(microseconds)}, most of it typing.",
    )
    if any(streams.descriptor_of(name) == 1 for name, _ in contents):
        notice("\n".join(summary))
    else:
        _print_lines(*summary)


def _curve_point(deck: list[str]) -> charts.Point:
    return charts.Point(len(deck), len(analysis.ways_to_win(analysis.mistakes_of(deck))))


@ttt.command(epilog=examples("ibm1620 ttt explain novice", "ibm1620 ttt explain my-lessons.txt"))
@click.argument("deck")
def explain(deck: str) -> None:
    """Show each lesson of DECK as a board, and what is left to learn."""
    cards = read_lessons(deck)
    explained, mistakes = analysis.explain(cards), analysis.mistakes_of(cards)
    if cards:
        _print_lines(
            "X is the person and O the machine. [O] is the play that it will not make again."
        )
        _print_lines(
            "Above each board are the card's number and the moves, in the squares that you type.",
            "",
        )
        _print_lines(*charts.boards(explained))
    repeats = sum(lesson.is_repeat for lesson in explained)
    idle = sum(bool(lesson.remark) for lesson in explained) - repeats
    ends = Counter(verdict for _, verdict in analysis.games(mistakes))
    left = analysis.lessons_needed(mistakes)
    _print_lines(
        f"{count(len(cards), 'card')}: {len(cards) - repeats - idle} useful, "
        f"{repeats} repeated, {idle} teaching nothing.",
        f"Of {ends.total():,} possible games it wins {ends[Verdict.WIN]:,}, "
        f"ties {ends[Verdict.TIE]:,} and loses {ends[Verdict.LOST]} "
        f"(with no lessons, {len(analysis.ways_to_win())}).",
        f"It has {len(left)} of its {len(analysis.lessons_needed())} mistakes left to unlearn"
        + (". Each of these games ends in one:" if left else ": it cannot be beaten."),
    )
    moves = [analysis.to_typed(analysis.bad_play(lesson) or lesson.plays) for lesson in left]
    _print_lines(
        *(
            "".join(f"  {game:6}" for game in moves[at : at + 10]).rstrip()
            for at in range(0, len(moves), 10)
        )
    )


@ttt.command(
    epilog=examples(
        "ibm1620 ttt verify",
        "ibm1620 ttt verify my-lessons.txt",
        "ibm1620 ttt verify --against tic.txt",
    )
)
@click.argument("deck", required=False)
@click.option(
    "--against",
    metavar="FILE",
    help="Check this object deck or source instead of the shipped program.",
)
def verify(deck: str | None, against: str | None) -> None:
    """Check the SPS program against its Python port, exhaustively.

    It plays every line open to the person, from every state of the random generator: with DECK, or
    else with no lessons and with each shipped deck. It also says whether each can be beaten.
    """
    program = _object_deck(against) if against else ttt_program().deck()
    decks = {deck: without_repeats(read_lessons(deck))} if deck else _every_deck()
    work = {name: verifying.starts(program, cards) for name, cards in decks.items()}
    terminal, every = Terminal(), [start for starts in work.values() for start in starts]
    findings = _check_in_parallel(every, terminal)
    for name, starts in work.items():
        finding = verifying.combined(list(islice(findings, len(starts))))
        terminal.status("")
        if finding.difference:
            _print_lines(*_difference_lines(name, finding.difference))
            findings.close()
            raise click.exceptions.Exit(FAILED)
        _print_lines(
            f"{name}: the same moves and cards in {finding.games:,} games, "
            f"from {len(starts)} states of the generator.",
            f"  {_describe_best_win(decks[name], finding.win)}",
        )
    findings.close()


def _every_deck() -> dict[str, list[str]]:
    return {"no lessons": []} | {name: shipped_deck(name) for name in SHIPPED_DECKS}


def _object_deck(name: str) -> list[str]:
    item = read_startable(name)
    if isinstance(item, Deck):
        return startup.without_title(item.cards)
    if program := program_of(item):
        return program.deck()
    raise MediaError(name, "--against takes a deck of cards, or a source")


def _check_in_parallel(
    starts: list[verifying.Start], terminal: Terminal
) -> Generator[verifying.Finding, None, None]:
    workers = min(os.cpu_count() or 1, 8)
    pool = ProcessPoolExecutor(
        workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        for done, finding in enumerate(pool.map(verifying.check, starts), 1):
            terminal.status(f"Checked {done} of {len(starts)} states ({done / len(starts):.0%})")
            yield finding
    finally:
        pool.shutdown(cancel_futures=True)


def _keys_to_play(games: tuple[str, ...]) -> str:
    return "; then ".join(" ".join(keys) for keys in games)


def _difference_lines(name: str, difference: verifying.Difference) -> list[str]:
    games = _keys_to_play((*difference.before, difference.keys))
    return [
        f"{name}: they DIFFER "
        + (f"in this game. After loading, play {games}" if games else "before the first move"),
        f"  the port:    {difference.expected}",
        f"  the program: {difference.found}",
    ]


def _describe_best_win(cards: list[str], win: tuple[str, ...] | None) -> str:
    ways = len(analysis.ways_to_win(analysis.mistakes_of(cards)))
    if win:
        keys = _keys_to_play(win)
        return f"It can be beaten ({count(ways, 'way')} left). After loading, play {keys}"
    if ways:
        return (
            f"It cannot be beaten, but only because its random number hides {count(ways, 'way')}."
        )
    return "It cannot be beaten, whatever it draws."
