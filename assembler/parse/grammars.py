"""Making a parser from a Lark grammar, with its tables kept between runs."""

from pathlib import Path
from typing import Any

from lark import Lark

from cards.folders import cache_folder


def parser_for(grammar: Path, **options: Any) -> Lark:
    """Return an LALR parser. The options are Lark's."""
    cache = _cache_file(f"{grammar.stem}.tables")
    return Lark(grammar.read_text(encoding="utf-8"), parser="lalr", cache=cache, **options)


def _cache_file(name: str) -> str | bool:
    """Return the file where Lark may keep its tables. It rebuilds them if stale or damaged.

    They are a pickle, which is not safe to load from Lark's default, the shared temporary folder.
    """
    try:
        folder = cache_folder()
        folder.mkdir(parents=True, exist_ok=True)
        return str(folder / name)
    except (OSError, RuntimeError):
        return False
