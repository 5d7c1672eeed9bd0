"""The `ibm1620 lsp` command, which an editor starts as its language server for SPS and FORTRAN."""

from importlib.util import find_spec

import click

from cards.errors import UserError
from ibm1620.cli import examples


@click.command(epilog=examples("ibm1620 lsp"))
@click.option("--stdio", is_flag=True, expose_value=False, help="Ignored; some editors add it.")
def lsp() -> None:
    """Serve an editor as its language server for SPS and FORTRAN.

    The editor starts this command, and talks to it on standard input and output. It gets
    diagnostics, hover, definitions, references, renaming, completion and formatting.
    """
    if not find_spec("pygls"):
        raise UserError(
            'the language server needs the lsp extra: in the checkout, pip install ".[lsp]"'
        )
    import logging

    from ibm1620.editing.server import server

    # pygls would log a traceback for each refused edit. The editor is told of every error anyway.
    logging.getLogger("pygls").addHandler(logging.NullHandler())
    server.start_io()
