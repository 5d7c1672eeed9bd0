"""ibm1620 play"""

import click

from ibm1620.cli import examples
from ibm1620.cli.terminal import Terminal
from ibm1620.cli.ttt_table import TicTacToeTable


@click.command(epilog=examples("ibm1620 play", "ibm1620 play ttt --lessons class.txt"))
@click.argument("game", type=click.Choice(["ttt"]), default="ttt")
@click.option(
    "--lessons", metavar="FILE", help="ttt: keep the lessons here, not in your data folder."
)
@click.option("--tape", is_flag=True, help="ttt: play the paper tape version.")
def play(game: str, lessons: str | None, tape: bool) -> None:
    """Play a game on the 1620: tic-tac-toe, unless you name another.

    The game's SPS source is assembled, loaded through the reader, and run.
    """
    TicTacToeTable(Terminal(), lessons, tape).play()
