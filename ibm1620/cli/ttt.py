"""The `ibm1620 ttt` commands: copy, train, compare, explain and verify."""

import shlex
from collections import Counter

import click

from assembler.program import Program
from cards import formats
from cards.deck_files import as_deck
from cards.errors import MediaError
from cards.media import Deck
from cards.text import count, duration
from ibm1620.cli import FAILED, examples
from ibm1620.cli.games.changed import assemble_changed
from ibm1620.cli.terminal import Terminal, notice, write, write_report
from ibm1620.cli.ttt_verify import debug_command, describe_agreement, describe_difference
from ibm1620.debug import startup
from ibm1620.files.input_file import InputFile
from ibm1620.files.user_files import UserFiles
from ibm1620.games.lesson_file import lesson_medium, read_lessons
from programs.copying import copy_ttt
from programs.game import SOURCES
from programs.ttt.driver import ttt_program
from programs.ttt.lab import charts, comparing
from programs.ttt.lab.explaining import explain_deck
from programs.ttt.lab.oracle import read_oracle
from programs.ttt.lab.training import OPPONENTS, Course, Training, run_courses
from programs.ttt.lessons import SHIPPED_DECKS, shipped_deck, without_repeats
from programs.ttt.proof import verifying
from programs.ttt.proof.subject import subject_of
from programs.workers import run_jobs

_SOURCE = click.option("--source", metavar="FILE", help="Run this changed SPS source.")
_ORACLE = click.option(
    "--oracle", metavar="FILE.py", help="Run this changed Python port, in place of the shipped one."
)
_OPPONENT = click.option(
    "--opponent",
    type=click.Choice(OPPONENTS),
    default="hunter",
    help="hunter wins whenever it can, until it cannot; random plays any free square.",
)
_GAMES = click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help="Stop after N games (default: 1000 for random, no limit for hunter).",
)
_SEED = click.option("--seed", type=int, help="Make the random opponent repeatable.")


@click.group(
    epilog=examples(
        "ibm1620 ttt train -o deck.txt", "ibm1620 ttt explain deck.txt", "ibm1620 ttt verify"
    )
)
def ttt() -> None:
    """Train the tic-tac-toe learner, explain its lessons, verify it, or change and compare it.

    A DECK is a file of lessons, or one of novice, half-trained, trained and unbeatable.
    """


def _print_lines(*lines: str) -> None:
    write("".join(line + "\n" for line in lines))


def _program(source: str | None) -> Program:
    return ttt_program() if source is None else assemble_changed(source)


@ttt.command(epilog=examples("ibm1620 ttt copy mine"))
@click.argument("folder")
def copy(folder: str) -> None:
    """Write ttt.sps and its Python port in FOLDER, for you to change. No file is replaced."""
    source, port = (shlex.quote(path.as_posix()) for path in copy_ttt(folder))
    learner = f"./{folder}" if folder == comparing.SHIPPED else folder
    _print_lines(
        f"Wrote {source} and {port}. Change the program, and play it:",
        f"  ibm1620 play --source {source}",
        "Then change the port to match, and check that the two agree:",
        f"  ibm1620 ttt verify --source {source} --oracle {port}",
        "Then see how well it learns:",
        f"  ibm1620 ttt compare shipped {shlex.quote(learner)}",
    )


@ttt.command(
    epilog=examples(
        "ibm1620 ttt train -o deck.txt --svg curve.svg",
        "ibm1620 ttt train --opponent random --games 5000 -o deck.txt",
    )
)
@click.option("-o", "--output", metavar="DECK", required=True, help="Where to write the cards.")
@_OPPONENT
@_GAMES
@_SEED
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
    (files := UserFiles(notice, [lessons, source, oracle])).claim(output, svg)
    deck = without_repeats(read_lessons(lessons)) if lessons else []
    course = Course(_program(source), read_oracle(oracle), deck, opponent, games, seed)
    with Terminal().showing_progress() as terminal:
        (training,) = run_courses([course], terminal.notice, terminal.status)
    form = formats.format_by_name(output)
    medium = lesson_medium(training.deck, formats.FORMATS[form].medium)
    contents = [(output, formats.encode(medium, output, form))]
    if svg:
        cards = [len(deck), *(game.cards for game in training.games)]
        curves = [charts.Curve(count(cards[-1], "lesson"), cards)]
        if training.ways:
            curves.append(
                charts.Curve(f"{count(training.ways[-1], 'way')} to beat it", training.ways)
            )
        contents.append((svg, charts.chart_svg("The 1620 learns tic-tac-toe", curves).encode()))
    if training.mismatch:
        notice(
            f"The ways to beat it are not counted. They would come from {training.mismatch}. "
            "--oracle names a port that matches."
        )
    elif source and not oracle:
        notice("The ways to beat it are counted by the shipped port; --oracle names your own.")
    files.write_all(contents)
    write_report("\n".join(_describe_training(training, output)), [output, svg])


def _describe_training(training: Training, output: str) -> list[str]:
    results, ways = Counter(game.result for game in training.games), training.ways
    lines = charts.bar_chart(charts.Curve("Ways to beat it", ways)) if ways else []
    lines.append(
        f"In {count(results.total(), 'game')} it won {results['I WIN']}, "
        f"tied {results['TIE GAME']} and lost {results['YOU WIN']}."
    )
    left = f", which leave {count(ways[-1], 'way')} to beat it" if ways else ""
    hidden = ", all hidden by its random number" if training.is_safe and ways[-1] else ""
    lines.append(f"{output} has {count(len(training.deck), 'card')}{left}{hidden}.")
    if training.unlearned:
        lines.append(f"It {training.describe_unlearned()}")
    if training.is_full and not training.is_safe:
        lines.append("Its memory is full, so it can learn no more.")
    time = duration(sum(game.microseconds for game in training.games))
    return [*lines, f"A real 1620 would have taken {time}, most of it typing."]


@ttt.command(
    epilog=examples(
        "ibm1620 ttt compare shipped mine --svg curves.svg",
        "ibm1620 ttt compare shipped mine theirs --opponent random --seeds 10 --csv games.csv",
    )
)
@click.argument("learners", metavar="LEARNER...", nargs=-1, required=True)
@_OPPONENT
@_GAMES
@_SEED
@click.option(
    "--seeds",
    type=click.IntRange(1, comparing.MOST_SEEDS),
    default=1,
    metavar="N",
    help="Play the random opponent with N seeds in a row, and give the means.",
)
@click.option("--csv", metavar="FILE", help="Also write a row for each game to this CSV file.")
@click.option("--svg", metavar="FILE", help="Also write the learning curves to this SVG file.")
def compare(
    learners: tuple[str, ...],
    opponent: str,
    games: int | None,
    seed: int | None,
    seeds: int,
    csv: str | None,
    svg: str | None,
) -> None:
    """Train each LEARNER against the same opponent and seeds, and show the results together.

    A LEARNER is a folder that ttt copy wrote, or shipped.
    """
    files = UserFiles(notice, [name for each in learners for name in comparing.files_of(each)])
    files.claim(csv, svg)
    with Terminal().showing_progress() as terminal:
        comparison = comparing.compare_ttt(
            learners,
            opponent=opponent,
            games=games,
            seed=seed,
            seeds=seeds,
            notify=terminal.notice,
            progress=terminal.status,
        )
    outputs = (csv, comparison.csv), (svg, comparison.svg)
    files.write_all((name, make().encode()) for name, make in outputs if name)
    write_report(str(comparison), [csv, svg])


@ttt.command(
    epilog=examples(
        "ibm1620 ttt explain novice", "ibm1620 ttt explain mine/deck.txt --oracle mine/port.py"
    )
)
@click.argument("deck")
@_ORACLE
def explain(deck: str, oracle: str | None) -> None:
    """Show each lesson of DECK as a board, and what is left to learn."""
    cards = read_lessons(deck)
    (found,) = run_jobs([read_oracle(oracle).job(explain_deck, cards)], notice)
    if cards:
        _print_lines(
            "X is the person and O the machine. [O] is the play that it will not make again.",
            "Above each board are the card's number and the moves, in the squares that you type.",
            "",
            *charts.boards(found.lessons),
        )
    repeats = sum(lesson.is_repeat for lesson in found.lessons)
    idle = sum(bool(lesson.remark) for lesson in found.lessons) - repeats
    ends, left = found.results, found.mistakes_left
    safe = "." if ends["LOST"] else ": it cannot be beaten."
    _print_lines(
        f"These are the rules of {oracle}."
        if oracle
        else "These are the shipped learner's rules. For a changed one, give its port as --oracle.",
        f"{count(len(cards), 'card')}: {len(cards) - repeats - idle} useful, "
        f"{repeats} repeated, {idle} teaching nothing.",
        f"Of {ends.total():,} possible games it wins {ends['WIN']:,}, ties {ends['TIE']:,} "
        f"and loses {ends['LOST']:,} (with no lessons, {found.ways_at_first:,}).",
        f"It has {len(left)} of its {found.mistakes_at_first} mistakes left to unlearn"
        + (". Each of these games ends in one:" if left else safe),
        *_in_rows(left),
    )
    if found.lost_for_ever:
        games = count(len(found.lost_for_ever), "game")
        _print_lines(f"It cannot learn to avoid {games} that it loses:")
        _print_lines(*_in_rows(found.lost_for_ever))


def _in_rows(games: list[str]) -> list[str]:
    width = max([6, *map(len, games)])
    across = 80 // (width + 2)
    rows = (games[at : at + across] for at in range(0, len(games), across))
    return ["".join(f"  {game:{width}}" for game in row).rstrip() for row in rows]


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
@click.option("--no-tape", is_flag=True, help="Leave out the paper tape version of the source.")
def verify(
    deck: str | None, against: str | None, source: str | None, oracle: str | None, no_tape: bool
) -> None:
    """Check that the SPS program does all that its Python port does, and say what was covered.

    It plays every game from each state of the random generator: with DECK, or else with no lessons
    and with each shipped deck. It also tries series of games, wrong entries, made-up decks, a full
    memory, the brainwash and the tape version.
    """
    if against and source:
        raise click.UsageError("Give --source or --against, not both.")
    subject = subject_of(_read_program(against) if against else _program(source), tape=not no_tape)
    named = {deck: without_repeats(read_lessons(deck))} if deck else _every_deck()
    decks = {name: tuple(as_deck(cards)) for name, cards in named.items()}
    with Terminal().showing_progress() as terminal:
        port = read_oracle(oracle)
        finding = verifying.verify(subject, port, decks, terminal.notice, terminal.status)
    if not finding.difference:
        return _print_lines(*describe_agreement(subject, finding))
    _print_lines(*describe_difference(finding.difference, decks))
    file = against or source or str(SOURCES / "ttt.sps")
    try:
        command = debug_command(subject, file, finding.difference)
        _print_lines("To open the debugger there:", f"  {command}")
    except MediaError as error:
        notice(f"The debugger's script was not written: {error}")
    raise click.exceptions.Exit(FAILED)


def _every_deck() -> dict[str, list[str]]:
    return {"no lessons": []} | {name: shipped_deck(name) for name in SHIPPED_DECKS}


def _read_program(name: str) -> Program | list[str]:
    item = InputFile.read(name).startable()
    if isinstance(item, Deck):
        return startup.without_title(item.cards)
    if program := startup.program_of(item):
        return program
    raise MediaError(name, "--against takes a deck of cards, or a source")
