"""The `ibm1620 web` command, which serves the browser page."""

import errno
import webbrowser
from importlib.util import find_spec
from threading import Thread

import click

from cards.errors import UserError
from ibm1620.cli import examples
from ibm1620.cli.terminal import notice, write


@click.command(epilog=examples("ibm1620 web", "ibm1620 web --port 8000 --no-browser"))
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=1620,
    metavar="N",
    help="The port: 1620 by default, or 0 for any free one. A browser keeps separate lessons "
    "and sources for each port.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def web(port: int, no_browser: bool) -> None:
    """Open a 1620 in the browser: the games, the console and a workshop.

    The page is served only to this computer, until Ctrl-C.
    """
    if not find_spec("aiohttp"):
        raise UserError('the page needs the web extra: in the checkout, pip install ".[web]"')
    from ibm1620.web.server import Server

    try:
        server = Server(port)
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error})"
        raise UserError(f"port {port} {cause}; choose another with --port") from None

    def announce() -> None:
        write(f"{server.url}\n")
        notice("The 1620 is at that address. Ctrl-C stops it.")
        if not no_browser:  # In a thread, as opening a text-mode browser waits until it exits.
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()

    server.serve(announce)
