"""The Pygments lexers named `sps` and `fortran-ii`.

Pygments imports this whenever it searches for a lexer of any language, so the assembler is not
imported until there is something to colour.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import Any, ClassVar

from pygments.lexer import Lexer
from pygments.token import _TokenType


class SpsLexer(Lexer):
    """Colours the IBM 1620's SPS, in card columns or in free form."""

    name = "IBM 1620 SPS"
    aliases: ClassVar = ["sps"]
    filenames: ClassVar = ["*.sps"]
    tokens_module = "ibm1620.notebook.tokens"

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"stripnl": False, **options})  # Keep blank lines at both ends.

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        """Yield the index, the kind and the text of each token."""
        index = 0
        for kind, piece in import_module(self.tokens_module).tokens(text):
            yield index, kind, piece
            index += len(piece)


class FortranLexer(SpsLexer):
    """Colours the IBM 1620's FORTRAN. It leaves *.f to Pygments' lexer of later FORTRANs."""

    name = "IBM 1620 FORTRAN II-D"
    aliases: ClassVar = ["fortran-ii"]
    filenames: ClassVar = []
    tokens_module = "ibm1620.notebook.fortran_tokens"
