"""The catalogue of surviving software, which is read from catalogue.toml."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from cards.errors import UserError


class LibraryFile(NamedTuple):
    """A file in a public repository, at a fixed commit."""

    #: The repository's name on GitHub, as OWNER/NAME.
    repository: str
    commit: str
    path: str
    sha256: str

    @property
    def name(self) -> str:
        """The file's name, without its folders."""
        return self.path.rpartition("/")[2]


class Entry(NamedTuple):
    """One surviving program: what it is, whose it is, and where its files are."""

    name: str
    summary: str
    credit: str
    files: Mapping[str, LibraryFile]


@cache
def _entries() -> dict[str, Entry]:
    tables = tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text("utf-8"))
    commits = tables.pop("commits")
    return {name: _entry(name, table, commits) for name, table in tables.items()}


def _entry(name: str, table: dict[str, Any], commits: Mapping[str, str]) -> Entry:
    repository = table["repository"]
    files = {
        key: LibraryFile(repository, commits[repository], **file)
        for key, file in table["files"].items()
    }
    return Entry(name, table["summary"], table["credit"], files)


def find_entry(name: str) -> Entry:
    """The catalogue's entry with this name."""
    if name not in _entries():
        raise UserError(f"the library has no {name!r}")
    return _entries()[name]
