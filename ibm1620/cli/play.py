"""The `ibm1620 play` command, which starts a game in the terminal."""

import click

from ibm1620.cli import examples
from ibm1620.cli.terminal import Terminal

_OPTIONS_OF = {
    "ttt": ("lessons", "tape"),
    "fortyfour": ("seed",),
    "jotto": ("seed", "words", "add_words", "strategy"),
}


@click.command(
    epilog=examples(
        "ibm1620 play",
        "ibm1620 play ttt --lessons class.txt",
        "ibm1620 play fortyfour --seed .7058031",
        "ibm1620 play jotto --strategy best",
    )
)
@click.argument("game", type=click.Choice(list(_OPTIONS_OF), case_sensitive=False), default="ttt")
@click.option(
    "--lessons",
    metavar="FILE",
    help="ttt: keep the lessons here, not in your data folder; or "
    "start from novice, half-trained, trained or unbeatable.",
)
@click.option("--tape", is_flag=True, help="ttt: play the paper tape version.")
@click.option("--seed", metavar="SEED", help="fortyfour, jotto: make the game repeatable.")
@click.option("--words", metavar="FILE", help="jotto: your own list of words.")
@click.option(
    "--add-words",
    metavar="WORDS",
    multiple=True,
    help="jotto: words to add to the vocabulary: between commas, or in a file.",
)
@click.option(
    "--strategy",
    type=click.Choice(["paper", "sieve", "best", "book"]),
    help="jotto: how the machine guesses (default: paper).",
)
@click.option("--source", metavar="FILE", help="Play this changed SPS source of the game.")
@click.pass_context
def play(
    context: click.Context,
    game: str,
    lessons: str | None,
    tape: bool,
    seed: str | None,
    words: str | None,
    add_words: tuple[str, ...],
    strategy: str | None,
    source: str | None,
) -> None:
    """Play a game on the 1620: tic-tac-toe, unless you name another.

    The game's SPS source is assembled, loaded through the reader, and run.
    """
    for name, value in context.params.items():
        if value not in (None, False, ()) and name not in ("game", "source", *_OPTIONS_OF[game]):
            raise click.UsageError(f"--{name.replace('_', '-')} is not an option of {game}.")
    program = None
    if source is not None:
        from ibm1620.cli.games.changed import assemble_changed

        program = assemble_changed(source, tape=tape)
    if game == "fortyfour":
        from ibm1620.cli.games.fortyfour import FortyFourScreen

        FortyFourScreen(Terminal(), seed, program).play()
    elif game == "jotto":
        from ibm1620.cli.games.jotto import JottoScreen

        JottoScreen(Terminal(), seed, words, add_words, strategy or "paper", program).play()
    else:
        from ibm1620.cli.games.ttt import TicTacToeScreen

        TicTacToeScreen(Terminal(), lessons, tape, program).play()
