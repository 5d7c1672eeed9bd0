"""ibm1620 identify"""

import sys

import click

from cards.errors import MediaError
from ibm1620.cli import WRONG_CALL, examples
from ibm1620.cli.terminal import notice, write


@click.command(epilog=examples("ibm1620 identify deck.txt", "ibm1620 identify deck.crd hello.sps"))
@click.argument("names", metavar="FILE...", nargs=-1, required=True)
def identify(names: tuple[str, ...]) -> None:
    """Say what each file is, and how to run it.

    It goes by the content, not the name. It also says what machine a program needs, and what is
    wrong with the file.
    """
    from ibm1620.recovery import examining

    status = 0
    for name in names:
        try:
            write(f"{examining.identify(name)}\n")
        except MediaError as error:
            notice(f"error: {error}")
            status = WRONG_CALL
    sys.exit(status)
