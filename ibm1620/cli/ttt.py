"""The `ibm1620 ttt` commands: copy, train, explain and verify."""

import shlex
from collections import Counter

import click

from assembler.program import Program
from cards import formats
from cards.errors import MediaError
from cards.media import Deck
from cards.text import count
from ibm1620.cli import FAILED, examples
from ibm1620.cli.games.changed import assemble_changed
from ibm1620.cli.terminal import Terminal, notice, write
from ibm1620.cli.ttt_verify import verify_decks
from ibm1620.console import startup
from ibm1620.debug.reports import duration
from ibm1620.storage import streams, writing
from ibm1620.storage.lesson_file import lesson_medium, read_lessons
from ibm1620.storage.startable import program_of, read_startable
from programs.ttt.driver import ttt_program
from programs.ttt.lab import analysis, charts, training
from programs.ttt.lab.copying import copy_ttt
from programs.ttt.lab.oracle import Oracle, read_oracle
from programs.ttt.lessons import SHIPPED_DECKS, check_lessons, shipped_deck, without_repeats
from programs.ttt.port import Verdict

_SOURCE = click.option("--source", metavar="FILE", help="Run this changed SPS source.")
_ORACLE = click.option(
    "--oracle", metavar="FILE.py", help="Run this changed Python port, in place of the shipped one."
)


@click.group(
    epilog=examples(
        "ibm1620 ttt train -o deck.txt", "ibm1620 ttt explain deck.txt", "ibm1620 ttt verify"
    )
)
def ttt() -> None:
    """Train the tic-tac-toe learner, explain its lessons, verify it, or copy it to change.

    A DECK is a file of lessons, or one of novice, half-trained, trained and unbeatable.
    """


def _print_lines(*lines: str) -> None:
    write("".join(line + "\n" for line in lines))


def _changed_program(source: str | None) -> Program | None:
    return None if source is None else assemble_changed(source)


@ttt.command(epilog=examples("ibm1620 ttt copy mine"))
@click.argument("folder")
def copy(folder: str) -> None:
    """Write ttt.sps and its Python port in FOLDER, for you to change. No file is replaced."""
    source, port = (shlex.quote(path.as_posix()) for path in copy_ttt(folder))
    _print_lines(
        f"Wrote {source} and {port}. Change the program, and play it:",
        f"  ibm1620 play --source {source}",
        "Then change the port to match, and check that the two agree:",
        f"  ibm1620 ttt verify --source {source} --oracle {port}",
    )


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
@_SOURCE
@_ORACLE
def train(
    output: str,
    opponent: str,
    games: int | None,
    seed: int | None,
    lessons: str | None,
    svg: str | None,
    source: str | None,
    oracle: str | None,
) -> None:
    """Have an opponent play the program on the 1620, and keep the cards that it punches."""
    writing.refuse_overwriting([output, svg], [lessons, source, oracle])
    deck = without_repeats(read_lessons(lessons)) if lessons else []
    program, port = _changed_program(source), read_oracle(oracle)
    played = training.training_games(deck.copy(), program, port, opponent, games, seed)
    terminal, results, microseconds = Terminal(), Counter[str](), 0
    points = [_curve_point(deck, port)]
    for game in played:
        deck += game.punched
        if source and game.punched and not oracle:  # The shipped port must be able to read them.
            check_lessons(deck, f"the cards that {source} punched")
        results[game.result] += 1
        microseconds += game.microseconds
        points.append(_curve_point(deck, port) if game.punched else points[-1])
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
    if source and not oracle:
        notice("The ways to beat it are counted by the shipped port; --oracle names your own.")
    if any(streams.descriptor_of(name) == 1 for name, _ in contents):
        notice("\n".join(summary))
    else:
        _print_lines(*summary)


def _curve_point(deck: list[str], oracle: Oracle) -> charts.Point:
    return charts.Point(len(deck), len(oracle.ways_to_win(deck)))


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
        "ibm1620 ttt verify --source mine/ttt.sps --oracle mine/port.py",
    )
)
@click.argument("deck", required=False)
@click.option(
    "--against",
    metavar="FILE",
    help="Check this object deck or source instead of the shipped program.",
)
@_SOURCE
@_ORACLE
def verify(deck: str | None, against: str | None, source: str | None, oracle: str | None) -> None:
    """Check the SPS program against its Python port, exhaustively.

    It plays every line open to the person, from every state of the random generator: with DECK, or
    else with no lessons and with each shipped deck. It also says whether each can be beaten.
    """
    if against and source:
        raise click.UsageError("Give --source or --against, not both.")
    program = _read_program(against) if against else _changed_program(source) or ttt_program()
    decks = {deck: without_repeats(read_lessons(deck))} if deck else _every_deck()
    if not verify_decks(program, read_oracle(oracle), decks):
        raise click.exceptions.Exit(FAILED)


def _every_deck() -> dict[str, list[str]]:
    return {"no lessons": []} | {name: shipped_deck(name) for name in SHIPPED_DECKS}


def _read_program(name: str) -> Program | list[str]:
    item = read_startable(name)
    if isinstance(item, Deck):
        return startup.without_title(item.cards)
    if program := program_of(item):
        return program
    raise MediaError(name, "--against takes a deck of cards, or a source")
